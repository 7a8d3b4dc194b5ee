package app

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A mode is a way to move the camera.
type mode int

const (
	orbiting mode = iota
	flying
	walking
	modes
)

type navigator struct {
	home    setup.Shot
	extent  math3d.Box // the model's bounds as loaded, which set the scale of things
	mode    mode
	speed   float32 // the wheel's notches in a flight or a walk
	walk    engine.Walk
	cameras int // how many times the user has asked for a camera of the file
}

// size returns the length of the model's diagonal.
func (n *navigator) size() float32 { return cmp.Or(n.extent.Size().Len(), 1) }

// steers reports whether the mode has taken a key over.
func (n *navigator) steers(key engine.Key) bool {
	return n.mode == walking && key == engine.KeySpace ||
		n.mode != orbiting && slices.Contains([]engine.Key{engine.KeyLeft, engine.KeyRight, engine.KeyUp, engine.KeyDown}, key)
}

func (a *app) navigate() {
	in := *a.in
	if in.Down(engine.KeyControl) {
		in.Wheel = 0 // it moves the section
	}
	if a.mode == orbiting {
		orbit := engine.Orbit{Target: a.Target, Up: a.Scene.Up}
		orbit.Update(&a.Camera, &in)
		a.Target = orbit.Target
		return
	}
	a.speed = min(max(a.speed+in.Wheel, -24), 24)
	haste := float32(math.Exp2(float64(a.speed) / 4))
	if in.Wheel != 0 {
		a.say("Speed ×%.2g", haste)
	}
	var moving bool
	if a.mode == flying {
		moving = (&engine.Fly{Speed: haste * a.size() / 6, Up: a.Scene.Up}).Update(&a.Camera, &in)
	} else {
		a.walk.Height, a.walk.Speed, a.walk.Up = a.eyeHeight(), haste*2*a.eyeHeight(), a.Scene.Up
		moving = a.walk.Update(&a.Camera, &in, a.Scene)
	}
	if moving {
		a.again(0)
	}
}

// eyeHeight is a person's in a model that could be a place in meters, and otherwise suits its size.
func (n *navigator) eyeHeight() float32 {
	if size := n.size(); size < 8 || size > 5000 {
		return size / 25
	}
	return 1.7
}

func (a *app) nextMode() {
	if a.shift() {
		a.setMode((a.mode + modes - 1) % modes)
	} else {
		a.setMode((a.mode + 1) % modes)
	}
}

func (a *app) setMode(m mode) {
	if m == a.mode {
		return
	}
	if a.mode = m; m == orbiting {
		a.Shot = setup.ShotFrom(a.Camera, a.Scene.Bounds())
		return
	}
	a.SetOrtho(false)
	if m == walking {
		a.land()
	}
}

// land stands the camera on what is below it, or else on the floor or the roof in the middle of the
// model, or else on the nearest surface.
func (a *app) land() {
	up, middle, seen := a.Scene.Up, a.Scene.Bounds().Center(), engine.Filter{Visible: true}
	ground, found := a.Scene.ClosestPoint(a.Camera.Position, math.MaxFloat32, seen)
	for _, from := range []math3d.Vec3{a.Camera.Position, middle, middle.Add(up.Scale(a.size()))} {
		if below, ok := a.Scene.Raycast(engine.Ray{Origin: from, Direction: up.Neg()}, seen); ok {
			ground, found = below, true
			break
		}
	}
	if found {
		a.Camera.Position = ground.Point.Add(up.Scale(a.eyeHeight()))
	}
	right := a.Camera.Rotation.Normalize().Rotate(math3d.V3(1, 0, 0))
	a.Camera.Rotation, a.walk = math3d.LookRotation(up.Cross(right), up), engine.Walk{}
}

func (a *app) goHome() { a.Shot, a.mode = a.home, orbiting }

func (a *app) lookFrom(view string) {
	a.Camera.Rotation = setup.ViewRotation(view, a.Scene.Up)
	a.mode = orbiting
	a.FitScene(a.Scene)
	a.say("View: %s", view)
}

// focus frames the selection, or else all that shows.
func (a *app) focus() {
	box := math3d.EmptyBox()
	for _, n := range a.selected {
		box = box.Union(n.Bounds())
	}
	if a.mode = orbiting; box.IsEmpty() {
		a.FitScene(a.Scene)
	} else {
		a.Fit(box)
	}
}

func (a *app) toggleOrtho() {
	a.setMode(orbiting)
	ortho := a.Camera.OrthoHeight > 0
	a.toggle("Orthographic", &ortho)
	a.SetOrtho(ortho)
}

func (a *app) nextCamera() {
	cameras := a.Scene.Cameras()
	if len(cameras) == 0 {
		a.say("The model has no cameras")
		return
	}
	i := a.cameras % len(cameras)
	a.Shot, a.mode = setup.ShotFrom(cameras[i], a.Scene.Bounds()), orbiting
	a.cameras++
	a.say("Camera %s", cmp.Or(cameras[i].Name, fmt.Sprint(i)))
}
