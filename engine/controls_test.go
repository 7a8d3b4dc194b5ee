package engine

import (
	"image"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
)

var screen = image.Pt(800, 600)

func TestOrbitTurns(t *testing.T) {
	for name, c := range map[string]struct {
		held   []Key
		motion math3d.Vec2
		want   math3d.Vec3
	}{
		"a drag right":         {[]Key{MouseLeft}, v2(150, 0), v3(-5, 0, 0)},
		"a drag over the pole": {[]Key{MouseLeft}, v2(0, 5000), v3(0, 5, 0)},
		"a drag with Control":  {[]Key{MouseLeft, KeyControl}, v2(150, 0), v3(0, 0, 5)},
		"a move":               {nil, v2(150, 0), v3(0, 0, 5)},
	} {
		o, camera := Orbit{Target: one}, Camera{Position: v3(1, 1, 6)}
		moved := o.Update(&camera, &Input{Size: screen, Held: c.held, Motion: c.motion})
		wantNear(t, "after "+name+", the eye", camera.Position.Sub(one), c.want, 1e-4)
		wantNear(t, "after "+name+", the direction", camera.Forward(), c.want.Neg().Normalize(), 1e-4)
		if moved != (c.want != v3(0, 0, 5)) {
			t.Errorf("after %s, Update gives %v", name, moved)
		}
	}
}

func TestPanAndZoomKeepThePointUnderTheCursor(t *testing.T) {
	for _, in := range []Input{
		{Held: []Key{MouseRight}, Motion: v2(70, -30)},
		{Held: []Key{MouseMiddle}, Motion: v2(70, -30)},
		{Held: []Key{MouseLeft, KeyShift}, Motion: v2(70, -30)},
		{Wheel: 3},
		{Wheel: -2},
	} {
		for _, orthoHeight := range []float32{0, 4} {
			o, c := Orbit{Target: one}, lookingAt(v3(3, 4, 5), one)
			in.Size, in.Cursor, c.OrthoHeight = screen, v2(600, 150), orthoHeight
			grabbed, _, _ := math3d.PlaneAt(o.Target, c.Forward()).IntersectLine(c.RayAt(in.Cursor.Sub(in.Motion), in.Bounds()).Line())
			right := c.turn(v3(1, 0, 0))
			before, _ := c.Project(grabbed.Add(right), in.Bounds())
			o.Update(&c, &in)
			p, _ := c.Project(grabbed, in.Bounds())
			beside, _ := c.Project(grabbed.Add(right), in.Bounds())
			growth := (beside.X - p.X) / (before.X - in.Cursor.X + in.Motion.X)
			if p.Sub(in.Cursor).Len() > 0.01 || abs(growth-float32(math.Pow(0.85, float64(-in.Wheel)))) > 1e-3 {
				t.Errorf("%+v: the point went to %v, and things grew by %v", in, p, growth)
			}
		}
	}
}

func TestZoomComesBackFromItsLimits(t *testing.T) {
	o, c := Orbit{Target: v3(100, 0, 0)}, Camera{Position: v3(100, 0, 5)}
	for _, wheel := range []float32{5, -5, 5, -5} {
		turns := 0
		for turns < 1000 && o.Update(&c, &Input{Size: screen, Cursor: v2(400, 300), Wheel: wheel}) {
			turns++
		}
		if turns < 5 || turns == 1000 || !c.Position.IsFinite() {
			t.Fatalf("%d turns of %v led to %v", turns, wheel, c.Position)
		}
	}
}

func TestFly(t *testing.T) {
	for _, c := range []struct {
		held []Key
		want math3d.Vec3
	}{
		{nil, v3(0, 0, 0)},
		{[]Key{'W'}, v3(-1, 0, 0)},
		{[]Key{KeyDown}, v3(1, 0, 0)},
		{[]Key{'D', KeyShift}, v3(0, 0, -3)},
		{[]Key{'A', 'E'}, v3(0, 1, 1).Normalize()},
		{[]Key{'W', 'S', 'Q'}, v3(0, -1, 0)},
	} {
		f, camera := Fly{Speed: 2}, Camera{Rotation: math3d.Euler(math.Pi/2, 0, 0)}
		if f.Update(&camera, &Input{Size: screen, Held: c.held, Elapsed: 0.5}) != (c.held != nil) {
			t.Errorf("Update's result is wrong for %q", c.held)
		}
		wantNear(t, "the camera", camera.Position, c.want, 1e-5)
	}
	var camera Camera
	new(Fly).Update(&camera, &Input{Size: screen, Held: []Key{MouseRight}, Motion: v2(600, 0)})
	wantNear(t, "after a drag, the direction", camera.Forward(), v3(1, 0, 0), 1e-5)
}

func TestWalk(t *testing.T) {
	block := func(size, center math3d.Vec3) *Node { return nodeAt("", NewBox(size, nil), center) }
	ramp := func(degrees float32) *Node {
		n := nodeAt("", NewPlane(20, 40, nil), v3(0, 0, -2))
		n.SetRotation(math3d.Euler(0, degrees*math.Pi/180, 0))
		return n
	}
	slanted := block(v3(80, 9, 0.01), v3(0, 0, -2))
	slanted.SetRotation(math3d.Euler(-math.Pi/4, 0, 0))
	forward := []Event{press('W')}
	// In three seconds the walker goes 6 along -Z. Its eyes are 2 high and its radius is 0.3.
	for name, c := range map[string]struct {
		obstacle  *Node
		events    []Event
		start     float32
		want      math3d.Vec3
		tolerance float32
	}{
		"on the flat":       {nil, forward, 2, v3(0, 2, -6), 0.01},
		"after a fall":      {nil, nil, 12, v3(0, 2, 0), 0.01},
		"after a jump":      {nil, []Event{moveTo(1, 1), press(KeySpace)}, 2, v3(0, 2, 0), 0.01},
		"at a wall":         {block(v3(9, 9, 2), v3(0, 0, -3)), forward, 2, v3(0, 2, -1.7), 0.01},
		"at a low beam":     {block(v3(9, 1, 2), v3(0, 2.5, -3)), forward, 2, v3(0, 2, -1.7), 0.01},
		"along a wall":      {slanted, forward, 2, v3(-2.21, 2, -3.79), 0.02},
		"up a step":         {block(v3(9, 0.8, 8), v3(0, 0, -6)), forward, 2, v3(0, 2.4, -6), 0.01},
		"down a step":       {block(v3(9, 0.8, 4), v3(0, 0, 0)), forward, 2.4, v3(0, 2, -6), 0.01},
		"up a gentle slope": {ramp(30), forward, 2, v3(0, 2+4*0.5774, -6), 0.02},
		"at a steep slope":  {ramp(65), forward, 2, v3(0, 2, -2), 0.4},
	} {
		s := sceneOf(NewNode("floor", NewPlane(99, 99, nil)))
		if c.obstacle != nil {
			check(t, s.Add(c.obstacle))
		}
		w, camera, highest := Walk{Height: 2, Speed: 2}, Camera{Position: v3(0, c.start, 0)}, float32(0)
		moving := true
		play(t, 181, func(l *Loop) {
			moving = w.Update(&camera, &l.Input, s)
			highest = max(highest, camera.Position.Y)
		}, c.events...)
		wantNear(t, name+", the walker", camera.Position, c.want, c.tolerance)
		if jumped := name == "after a jump"; jumped && (highest < 2.9 || moving || !w.Grounded()) {
			t.Errorf("the jump reached %v, and then moving is %v", highest, moving)
		}
	}
}

func TestWalkHoversOverNothing(t *testing.T) {
	var (
		w      Walk
		camera Camera
	)
	if w.Update(&camera, &Input{Elapsed: 1}, NewScene()) || w.Grounded() {
		t.Errorf("the walker went to %v", camera.Position)
	}
}
