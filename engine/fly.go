package engine

import (
	"cmp"
	"math"

	"github.com/facet/facet/math3d"
)

// Fly moves a camera freely. W, A, S and D or the arrows move it, E and Q raise and lower it, Shift
// makes it faster, and a left or right drag looks around.
type Fly struct {
	// Speed is in units a second. Zero means 1.
	Speed float32
	// Up stays upright. Zero means +Y.
	Up math3d.Vec3
}

// Update moves the camera by one frame's input, and reports whether it moved or a key is moving it.
func (f *Fly) Update(c *Camera, in *Input) bool {
	turned := lookAround(c, in, f.Up)
	right, ahead, pace := steering(in)
	way := c.turn(math3d.V3(right, 0, -ahead)).Add(upOr(f.Up).Scale(in.Axis('Q', 'E'))).Normalize()
	c.Position = c.Position.Add(way.Scale(cmp.Or(f.Speed, 1) * pace * in.Elapsed))
	return turned || way != math3d.Vec3{}
}

func lookAround(c *Camera, in *Input, up math3d.Vec3) bool {
	dragged := (in.Down(MouseLeft) || in.Down(MouseRight)) && !in.Down(KeyControl) && in.Motion != math3d.Vec2{}
	if dragged {
		angles := dragAngles(in, math.Pi/2)
		c.swivel(up, angles.X, angles.Y)
	}
	return dragged
}

// steering reads the keys that flying and walking share.
func steering(in *Input) (right, ahead, pace float32) {
	pace = 1
	if in.Down(KeyShift) {
		pace = 3
	}
	return cmp.Or(in.Axis('A', 'D'), in.Axis(KeyLeft, KeyRight)), cmp.Or(in.Axis('S', 'W'), in.Axis(KeyDown, KeyUp)), pace
}
