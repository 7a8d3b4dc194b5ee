package app

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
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

// A navigator moves the camera.
type navigator struct {
	*session
	home     setup.Shot
	mode     mode
	captured bool    // the cursor is, in a flight or a walk
	speed    float32 // the wheel's notches in a flight or a walk
	stature  float32 // how many times the walker has doubled in height
	walk     engine.Walk
	cameras  int // how many times the user has asked for a camera of the file
}

var arrows = []engine.Key{engine.KeyLeft, engine.KeyRight, engine.KeyUp, engine.KeyDown}

// steers reports whether the mode has taken a key over. Letters go by their places, so that on some
// keyboards they take over a shortcut.
func (n *navigator) steers(key engine.Key) bool {
	letter := strings.ContainsRune("WASDQE", rune(n.in.Places[key])) && !n.in.Down(engine.KeyControl)
	return n.mode == walking && key == engine.KeySpace || n.mode != orbiting && (letter || slices.Contains(arrows, key))
}

// update moves the camera by the keys, and by the mouse if that is free.
func (n *navigator) update(withMouse bool) {
	in, from := *n.in, n.doc.Camera.Position
	n.captured = n.captured && n.mode != orbiting
	defer func() {
		if n.doc.Camera.Position != from { // a file's camera has limits that suit its own place alone
			n.doc.Camera.Near, n.doc.Camera.Far = 0, 0
		}
	}()
	if !withMouse {
		in.Motion, in.Wheel = math3d.Vec2{}, 0
	}
	if in.Down(engine.KeyControl) {
		in.Wheel = 0 // it moves the section
	}
	if n.mode == orbiting {
		orbit := engine.Orbit{Target: n.doc.Target, Up: n.doc.Scene.Up}
		orbit.Update(&n.doc.Camera, &in)
		n.doc.Target = orbit.Target
		return
	}
	n.speed = min(max(n.speed+in.Wheel, -24), 24)
	factor := float32(math.Exp2(float64(n.speed) / 4))
	if in.Wheel != 0 {
		n.say("Speed ×%.2g", factor)
	}
	var moving bool
	if n.mode == flying {
		moving = (&engine.Fly{Speed: factor * n.doc.size() / 6, Up: n.doc.Scene.Up}).Update(&n.doc.Camera, &in)
	} else {
		growing := n.grow()
		n.walk.Height, n.walk.Speed, n.walk.Up = n.eyeHeight(), factor*2*n.eyeHeight(), n.doc.Scene.Up
		moving = n.walk.Update(&n.doc.Camera, &in, n.doc.Scene) || growing
	}
	if moving {
		n.again(0)
	}
}

// eyeHeight is a person's in a model that could be a place in meters, however wide. In one too small
// for that, or so tall that its unit must be smaller, it suits the size.
func (n *navigator) eyeHeight() float32 {
	const person, smallestPlace, tallestPlace = 1.7, 8, 1000
	eye, size, tall := float32(person), n.doc.size(), n.doc.extent.Size().Dot(n.doc.Scene.Up.Abs())
	if size < smallestPlace || tall > tallestPlace && tall > size/10 {
		eye = size / 25
	}
	return eye * float32(math.Exp2(float64(n.stature)))
}

// grow lets E and Q correct that guess, and reports whether either is held.
func (n *navigator) grow() bool {
	larger, smaller, before := n.in.DownAt('E'), n.in.DownAt('Q'), n.eyeHeight()
	if larger {
		n.stature = min(n.stature+2*n.in.Elapsed, 12)
	} else if smaller {
		n.stature = max(n.stature-2*n.in.Elapsed, -12)
	}
	n.doc.Camera.Position = n.doc.Camera.Position.Add(n.doc.Scene.Up.Scale(n.eyeHeight() - before))
	return larger || smaller
}

func (n *navigator) toggleCapture() {
	if n.mode == orbiting {
		n.setMode(flying)
	}
	n.captured = !n.captured
}

func (n *navigator) nextMode() {
	if n.shift() {
		n.setMode((n.mode + modes - 1) % modes)
	} else {
		n.setMode((n.mode + 1) % modes)
	}
}

func (n *navigator) setMode(m mode) {
	if m == n.mode {
		return
	}
	n.mode = m
	if m == orbiting {
		n.doc.Shot = setup.ShotFrom(n.doc.Camera, n.doc.Scene.Bounds())
		return
	}
	n.doc.SetOrtho(false)
	if m == walking {
		n.land()
	}
}

// land stands the camera on the ground below it, or else on the floor or the roof in the middle of
// the model, or else on the nearest surface.
func (n *navigator) land() {
	up, middle, seen := n.doc.Scene.Up, n.doc.Scene.Bounds().Center(), engine.Filter{Visible: true}
	ground, found := n.doc.Scene.ClosestPoint(n.doc.Camera.Position, math.MaxFloat32, seen)
	for _, from := range []math3d.Vec3{n.doc.Camera.Position, middle, middle.Add(up.Scale(n.doc.size()))} {
		if below, ok := n.groundBelow(from); ok {
			ground, found = below, true
			break
		}
	}
	if found {
		n.doc.Camera.Position = ground.Point.Add(up.Scale(n.eyeHeight()))
	}
	right := n.doc.Camera.Rotation.Normalize().Rotate(math3d.V3(1, 0, 0))
	n.doc.Camera.Rotation, n.walk = math3d.LookRotation(up.Cross(right), up), engine.Walk{}
}

// groundBelow returns what is straight below a point. From high up, that may be a roof or a tree, so
// it prefers a place nearby that is much lower, and can be flown to.
func (n *navigator) groundBelow(from math3d.Vec3) (ground engine.Hit, found bool) {
	const tries, goldenAngle = 200, 2.4 // which spreads them evenly over a disc
	up, eye, seen := n.doc.Scene.Up, n.eyeHeight(), engine.Filter{Visible: true}
	ground, found = n.doc.Scene.Raycast(engine.Ray{Origin: from, Direction: up.Neg()}, seen)
	if !found || ground.Distance < 3*eye {
		return ground, found
	}
	across := math3d.V3(up.Y, up.Z, up.X) // up is an axis
	for i := 1; i <= tries; i++ {
		way, distance := math3d.AxisAngle(up, goldenAngle*float32(i)).Rotate(across), 2*eye*float32(math.Sqrt(float64(i)))
		other, ok := n.doc.Scene.Raycast(engine.Ray{Origin: from.Add(way.Scale(distance)), Direction: up.Neg()}, seen)
		if ok && other.Distance > ground.Distance+2*eye && !n.doc.Scene.RaycastAny(engine.Ray{Origin: from, Direction: way, Far: distance}, seen) {
			ground = other
		}
	}
	return ground, true
}

func (n *navigator) goHome() { n.doc.Shot, n.mode = n.home, orbiting }

func (n *navigator) lookFrom(view string) {
	n.doc.Camera.Rotation = setup.ViewRotation(view, n.doc.Scene.Up)
	n.mode = orbiting
	n.doc.FitScene(n.doc.Scene)
	n.say("View: %s", view)
}

// looksFrom reports whether the camera is turned as in a standard view.
func (n *navigator) looksFrom(view string) bool {
	return setup.ViewRotation(view, n.doc.Scene.Up) == n.doc.Camera.Rotation
}

func (n *navigator) orbitAbout(point math3d.Vec3) {
	n.setMode(orbiting)
	n.doc.Target = point
	n.say("Orbiting about %s", triple(point))
}

// focus frames a box or, if that is empty, all that shows.
func (n *navigator) focus(box math3d.Box) {
	n.mode = orbiting
	if box.IsEmpty() {
		n.doc.FitScene(n.doc.Scene)
	} else {
		n.doc.Fit(box)
	}
}

func (n *navigator) toggleOrtho() {
	n.setMode(orbiting)
	ortho := n.doc.Camera.OrthoHeight > 0
	n.toggle("Orthographic", &ortho)
	n.doc.SetOrtho(ortho)
}

func (n *navigator) nextCamera() {
	cameras := n.doc.Scene.Cameras()
	if len(cameras) == 0 {
		n.say("The model has no cameras")
		return
	}
	i := n.cameras % len(cameras)
	n.doc.Shot, n.mode = setup.ShotFrom(cameras[i], n.doc.Scene.Bounds()), orbiting
	n.cameras++
	n.say("Camera %s", cmp.Or(cameras[i].Name, fmt.Sprint(i)))
}

// drawGizmo shows which way the axes point, in a square that ends at a corner, and returns that square.
// A click on the end of an axis looks from there.
func (n *navigator) drawGizmo(c *hud.Canvas, corner image.Point) image.Rectangle {
	const radius, arm, tip = 44, 32, 9
	area := image.Rectangle{corner, corner}.Inset(-c.Pixels(radius)).Sub(image.Pt(1, 1).Mul(c.Pixels(radius)))
	center := math3d.V2(float32(area.Min.X+area.Max.X), float32(area.Min.Y+area.Max.Y)).Scale(0.5)
	c.Disc(hud.Faded(hud.Dark, 50), center, radius)
	toward := func(view string) math3d.Vec3 { return setup.ViewRotation(view, n.doc.Scene.Up).Rotate(axes[2]) }
	seen := func(view string) math3d.Vec3 { return n.doc.Camera.ViewFromWorld().Vector(toward(view)) }
	views := []string{"front", "back", "right", "left", "top", "bottom"}
	slices.SortStableFunc(views, func(a, b string) int { return cmp.Compare(seen(a).Z, seen(b).Z) })
	for _, view := range views {
		axis := slices.IndexFunc(axes[:], func(axis math3d.Vec3) bool { return toward(view).Abs().Dot(axis) > 0.5 })
		end := center.Add(math3d.V2(seen(view).X, -seen(view).Y).Scale(float32(c.Pixels(arm))))
		pixel := image.Pt(int(end.X+0.5), int(end.Y+0.5))
		w := hud.Widget{Tip: "View: " + view, Color: hud.Dark, Bold: true, Centered: true, Click: func() { n.lookFrom(view) }}
		if axis >= 0 && toward(view).Dot(axes[axis]) > 0 {
			c.Stroke(hud.Axes[axis], 2, center, end)
			c.Stamp(hud.Axes[axis], tip)(pixel)
			w.Text = "XYZ"[axis : axis+1]
		} else {
			c.Stamp(hud.Faded(hud.Axes[max(axis, 0)], 130), tip-2)(pixel)
		}
		c.Place(w, image.Rectangle{pixel, pixel}.Inset(-c.Pixels(tip+1)))
	}
	return area
}
