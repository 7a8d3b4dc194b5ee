package main

import (
	"image"
	"path/filepath"
	"slices"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
)

var screen = image.Rect(0, 0, 240, 200)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestASessionIsSaved(t *testing.T) {
	scene, cube := engine.NewScene(), engine.NewBox(math3d.V3(1, 1, 1), nil)
	for i, name := range []string{"Crate", "Cart", "Rubbish"} {
		n := engine.NewNode(name, cube)
		n.SetPosition(math3d.V3(float32(3*i), 0, 0))
		n.Extras = []byte(`{"mass":4}`)
		check(t, scene.Add(n))
	}
	scene.Find("Cart").SetRotation(math3d.Euler(1, 0, 0))
	e, err := newEditor(scene, filepath.Join(t.TempDir(), "edited.glb"))
	check(t, err)

	// play sends each event in a frame of its own, and returns the last picture.
	play := func(events ...engine.Event) *image.NRGBA {
		script := &engine.Script{Size: screen.Max, Frames: slices.Collect(slices.Chunk(events, 1))}
		check(t, engine.Run(t.Context(), script, e.frame))
		return script.Picture
	}
	to := func(x, y float32) engine.Event {
		at, _ := e.camera.Project(math3d.V3(x, y, 0), screen)
		return engine.Event{Kind: engine.MoveEvent, Cursor: at}
	}
	press := func(key engine.Key) engine.Event { return engine.Event{Kind: engine.PressEvent, Key: key} }
	down, up := press(engine.MouseLeft), engine.Event{Kind: engine.ReleaseEvent, Key: engine.MouseLeft}

	picture, green := play(to(0, 0), down, up), map[bool]int{} // by whether it is in the minimap
	for i := range screen.Dx() * screen.Dy() {
		if x, y := i%screen.Dx(), i/screen.Dx(); int(picture.NRGBAAt(x, y).G) > int(picture.NRGBAAt(x, y).R)+40 {
			green[x >= 180 && y >= 150]++
		}
	}
	if e.status != `Crate {"mass":4}` || green[false] == 0 || green[true] > 0 {
		t.Errorf("the status is %q, and the upright handle covers %v", e.status, green)
	}
	play(press(engine.KeyD), to(0, 1), down, to(0, 2), to(0, 3), up) // lifts a copy by 2
	play(to(3, 0), press(engine.KeyP))
	play(to(6, 0), down, up, press(engine.KeyX), press(engine.KeyS))

	saved, err := load.File(e.output)
	check(t, err)
	copied := saved.Find("Cart").Find("Crate")
	if saved.Counts().Instances != 3 || saved.Find("Rubbish") != nil || copied == nil {
		t.Fatalf("the file has %+v", saved.Counts())
	}
	if at := copied.WorldPosition(); at.Sub(math3d.V3(0, 2, 0)).Len() > 0.05 || string(copied.Extras) != `{"mass":4}` {
		t.Errorf("the copy is at %v, with extras %s", at, copied.Extras)
	}
}
