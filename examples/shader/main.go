// Shader shows a ring whose pixels a Go function colors: glowing bands drift over lit metal.
//
//	go run ./examples/shader
package main

import (
	"context"
	"log"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/window"
	"github.com/facet/facet/render"
)

// bands is a render.Shader. All cores call Shade at once, so its fields change only between frames.
type bands struct{ time float64 }

func (s *bands) Shade(b *render.Batch) {
	for i := range b.Pixels {
		p := &b.Pixels[i]
		wave := math.Sin(2*math.Pi*float64(9*p.UV.X+2*p.UV.Y) - 3*s.time)
		glow := float32(max(0, 4*wave-3))
		p.Emissive = render.RGB(0.1*glow, 1.2*glow, 2*glow)
		p.Roughness += 0.5 * glow
	}
	b.Light() // the built-in lighting, with what was changed above
}

func main() {
	shader := new(bands)
	steel := &render.Material{BaseColor: render.RGB(0.12, 0.13, 0.18), Metallic: 1, Roughness: 0.2, Shader: shader}
	scene := engine.NewScene()
	if err := scene.Add(engine.NewNode("Ring", engine.NewTorus(1, 0.4, 96, steel))); err != nil {
		log.Fatal(err)
	}

	var renderer engine.Renderer
	camera, orbit := engine.Frame(scene), engine.NewOrbit(scene)
	err := window.Run(context.Background(), window.Options{Title: "Shader"}, func(l *engine.Loop) error {
		shader.time = l.Time
		orbit.Update(&camera, &l.Input)
		return renderer.Render(context.Background(), l.Canvas(), scene, camera)
	})
	if err != nil {
		log.Fatal(err)
	}
}
