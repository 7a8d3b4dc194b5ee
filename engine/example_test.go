package engine_test

import (
	"context"
	"fmt"
	"image"
	"log"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// crate returns a scene with a box that reaches from -1 to 1.
func crate() *engine.Scene {
	scene := engine.NewScene()
	if err := scene.Add(engine.NewNode("Crate", engine.NewBox(math3d.V3(2, 2, 2), nil))); err != nil {
		log.Fatal(err)
	}
	return scene
}

// Draw a scene, and ask what a pixel shows.
func Example() {
	scene := crate()
	camera := engine.Frame(scene)
	img := image.NewNRGBA(image.Rect(0, 0, 160, 90))

	var r engine.Renderer
	if err := r.Render(context.Background(), img, scene, camera); err != nil {
		log.Fatal(err)
	}
	if hit, ok := scene.Pick(camera.Ray(80, 45, img.Bounds())); ok {
		fmt.Println(hit.Node.Name, hit.Normal)
	}
	// Output: Crate {0 0 1}
}

func ExampleNode() {
	car, wheel := engine.NewNode("Car", nil), engine.NewNode("Wheel", engine.NewTorus(0.3, 0.1, 24, nil))
	wheel.SetPosition(math3d.V3(1, 0, 2))
	if err := car.Add(wheel); err != nil {
		log.Fatal(err)
	}
	car.SetPosition(math3d.V3(10, 0, 0))
	fmt.Println(car.Find("Wheel").WorldPosition())
	// Output: {11 0 2}
}

func ExampleCamera_Project() {
	camera := engine.Camera{Position: math3d.V3(0, 0, 5), OrthoHeight: 4}
	pixel, depth := camera.Project(math3d.V3(1, 1, 0), image.Rect(0, 0, 128, 128))
	fmt.Println(pixel, depth)
	// Output: {96 32} 5
}

func ExampleRenderer_buffers() {
	scene := crate()
	var buffers render.Buffers
	r := engine.Renderer{Options: render.Options{Buffers: &buffers}}
	img := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	if err := r.Render(context.Background(), img, scene, engine.Camera{Position: math3d.V3(0, 0, 5)}); err != nil {
		log.Fatal(err)
	}
	middle := 32*buffers.Width + 32
	fmt.Printf("%s at depth %.1f\n", scene.Node(buffers.IDs[middle].Instance).Name, buffers.Depth[middle])
	// Output: Crate at depth 4.0
}

func ExampleScene_RaycastAll() {
	ray := engine.Ray{Origin: math3d.V3(0.5, 0.25, 5), Direction: math3d.V3(0, 0, -1)}
	for _, hit := range crate().RaycastAll(ray, engine.Filter{}) {
		fmt.Println(hit.Distance, hit.Point)
	}
	// Output:
	// 4 {0.5 0.25 1}
	// 6 {0.5 0.25 -1}
}

// A ball that is thrown slantwise at a wall goes on along it.
func ExampleScene_Slide() {
	center := math3d.V3(-0.5, 0, 2)
	ball := math3d.Capsule{A: center, B: center, Radius: 0.5}
	center = center.Add(crate().Slide(ball, math3d.V3(1, 0, -2), engine.Filter{}))
	fmt.Printf("%.1f %.1f\n", center.X, center.Z)
	// Output: 0.5 1.5
}

func ExampleAnimation() {
	lift := engine.NewNode("Lift", nil)
	clip := engine.Animation{Channels: []engine.Channel{{
		Node: lift, Path: engine.PositionPath, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 8, 0},
	}}}
	clip.Apply(0.5)
	fmt.Println(lift.Position())
	// Output: {0 2 0}
}

// A script drives the same function that a window would.
func ExampleRun() {
	script := &engine.Script{Size: image.Pt(64, 64), Frames: make([][]engine.Event, 31)}
	script.Frames[1] = []engine.Event{{Kind: engine.PressEvent, Key: 'W'}}

	camera, fly := engine.Camera{}, engine.Fly{Speed: 4}
	err := engine.Run(context.Background(), script, func(l *engine.Loop) error {
		fly.Update(&camera, &l.Input)
		return nil
	})
	fmt.Printf("%.1f %v\n", camera.Position.Z, err)
	// Output: -2.0 <nil>
}
