// Pick opens a window on a built-in scene. Drag to orbit, and click to light up and name a node.
//
//	go run ./examples/pick
package main

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"log"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/window"
	"github.com/facet/facet/render"
	"github.com/facet/facet/scenes"
)

func main() {
	stage, err := scenes.Load("materials")
	if err != nil {
		log.Fatal(err)
	}
	var (
		scene, camera = stage.Scene, stage.Camera
		orbit         = engine.Orbit{Target: stage.Target}
		renderer      = engine.Renderer{Options: stage.Options}
		glow          = &render.Material{Emissive: render.RGB(1, 0.3, 0), Roughness: 0.4}
		caption       = "Click on something"
		unselect      = func() {}
	)
	err = window.Run(context.Background(), window.Options{Title: "Pick"}, func(l *engine.Loop) error {
		orbit.Update(&camera, &l.Input)
		if l.Clicks > 0 {
			unselect()
			caption = "Nothing"
			if hit, ok := scene.Pick(camera.RayAt(l.Cursor, l.Bounds())); ok {
				own := hit.Node.Material()
				hit.Node.SetMaterial(glow)
				unselect = func() { hit.Node.SetMaterial(own) }
				caption = fmt.Sprintf("%s, triangle %d, %.2f away", hit.Node.Name, hit.Triangle, hit.Distance)
			}
		}
		if err := renderer.Render(context.Background(), l.Canvas(), scene, camera); err != nil {
			return err
		}
		engine.Text{Size: 18 * l.Scale, Background: color.Black}.Draw(l.Canvas(), image.Pt(12, 12), caption)
		l.Idle(engine.Forever) // nothing moves until the user does something
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
}
