package engine

import (
	"cmp"
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// Orbit moves a camera about a point. A left drag turns; a right, middle or Shift+left drag pans;
// the wheel zooms toward the cursor. A drag with Control is left to the program.
type Orbit struct {
	// Target is the point that the camera turns about. It need not be in the middle of the picture.
	Target math3d.Vec3
	// Up stays upright. Zero means +Y.
	Up math3d.Vec3
}

// NewOrbit returns an orbit about the middle of the scene.
func NewOrbit(s *Scene) *Orbit { return &Orbit{Target: s.Bounds().Center(), Up: s.Up} }

// Update moves the camera by one frame's input, and reports whether it moved.
func (o *Orbit) Update(c *Camera, in *Input) bool {
	before := *c
	if left := in.Down(MouseLeft); in.Motion != (math3d.Vec2{}) && !in.Down(KeyControl) {
		if in.Down(MouseRight) || in.Down(MouseMiddle) || left && in.Down(KeyShift) {
			o.pan(c, in)
		} else if left {
			angles := dragAngles(in, 2*math.Pi)
			o.Turn(c, angles.X, angles.Y)
		}
	}
	if in.Wheel != 0 {
		o.zoom(c, in)
	}
	return *c != before
}

// Turn swings the camera about the target: by yaw about Up, counter-clockwise from above, and by
// pitch toward looking up, as far as straight up or down.
func (o *Orbit) Turn(c *Camera, yaw, pitch float32) {
	arm := c.Rotation.Normalize().Inverse().Rotate(c.Position.Sub(o.Target))
	c.swivel(o.Up, yaw, pitch)
	c.Position = o.Target.Add(c.turn(arm))
}

// unproject returns the vector from the camera to the point at the target's depth that shows at p.
func (o *Orbit) unproject(c *Camera, p math3d.Vec2, in *Input) math3d.Vec3 {
	depth := o.Target.Sub(c.Position).Dot(c.Forward())
	p = c.offset(p, in.Bounds())
	if c.OrthoHeight <= 0 {
		p = p.Scale(max(depth, -depth))
	}
	return c.turn(math3d.V3(p.X, p.Y, -depth))
}

func (o *Orbit) pan(c *Camera, in *Input) {
	shift := o.unproject(c, in.Cursor.Sub(in.Motion), in).Sub(o.unproject(c, in.Cursor, in))
	c.Position, o.Target = c.Position.Add(shift), o.Target.Add(shift)
}

// zoom scales the eye and the target about the point under the cursor, so that it stays there.
func (o *Orbit) zoom(c *Camera, in *Input) {
	const notch = 0.85
	factor := float32(fmath.Pow(notch, float64(min(max(in.Wheel, -20), 20))))
	toPivot := o.unproject(c, in.Cursor, in)
	zoomed, target := *c, o.Target.Lerp(c.Position.Add(toPivot), 1-factor)
	size := o.Target.Sub(c.Position).Len() * factor
	if c.OrthoHeight > 0 { // coming nearer would only cut into the scene
		zoomed.OrthoHeight *= factor
		zoomed.Position, size = target.Add(c.Position.Sub(o.Target)), zoomed.OrthoHeight
	} else {
		zoomed.Position = c.Position.Add(toPivot.Scale(1 - factor))
	}
	// Stop where float32 could no longer tell the eye from the target, or find the way back.
	if factor < 1 && size > max(target.Len()/(1<<16), 1e-18) || factor > 1 && size < 1e18 {
		*c, o.Target = zoomed, target
	}
}

// dragAngles turns the cursor's motion into yaw and pitch, given the angle for the display's height.
func dragAngles(in *Input, perHeight float32) math3d.Vec2 {
	return in.Motion.Scale(-perHeight / float32(max(in.Size.Y, 1)))
}

// swivel turns the camera on the spot, and never over the top.
func (c *Camera) swivel(up math3d.Vec3, yaw, pitch float32) {
	up = upOr(up)
	now := float32(fmath.Atan2(float64(c.Forward().Dot(up)), float64(c.turn(math3d.V3(0, 1, 0)).Dot(up))))
	// A camera that is past a limit, being rolled, may come back but go no further.
	pitch = min(max(pitch, min(-math.Pi/2-now, 0)), max(math.Pi/2-now, 0))
	c.Rotation = math3d.AxisAngle(up, yaw).Mul(c.Rotation).Mul(math3d.AxisAngle(math3d.V3(1, 0, 0), pitch))
}

// upOr returns up at length 1, or +Y for zero.
func upOr(up math3d.Vec3) math3d.Vec3 {
	if up == (math3d.Vec3{}) {
		return math3d.V3(0, 1, 0)
	}
	return up.Normalize()
}

// Fly moves a camera freely. W, A, S and D or the arrows move it, E and Q raise and lower it, Shift
// makes it faster, and a left or right drag, or a captured cursor, looks around. The letters are
// those of a US keyboard: other layouts use the keys in the same places.
type Fly struct {
	// Speed is in units a second. Zero means 1.
	Speed float32
	// Up stays upright. Zero means +Y.
	Up math3d.Vec3
}

// Update moves the camera by one frame's input, and reports whether it moved or a key is moving it.
func (f *Fly) Update(c *Camera, in *Input) bool {
	turned := lookAround(c, in, f.Up)
	right, ahead := in.Steering()
	way := c.turn(math3d.V3(right, 0, -ahead)).Add(upOr(f.Up).Scale(keyAxis(in.DownAt, KeyQ, KeyE))).Normalize()
	c.Position = c.Position.Add(way.Scale(cmp.Or(f.Speed, 1) * pace(in) * in.Elapsed))
	return turned || way != math3d.Vec3{}
}

func lookAround(c *Camera, in *Input, up math3d.Vec3) bool {
	dragging := (in.Down(MouseLeft) || in.Down(MouseRight)) && !in.Down(KeyControl)
	turned := (dragging || in.Captured) && in.Motion != math3d.Vec2{}
	if turned {
		angles := dragAngles(in, math.Pi/2)
		c.swivel(up, angles.X, angles.Y)
	}
	return turned
}

// pace is the factor on the speed of a flight or a walk.
func pace(in *Input) float32 {
	if in.Down(KeyShift) {
		return 3
	}
	return 1
}

// Walk moves a camera as the eyes of a [Character]: it follows the ground, climbs steps, slides
// along walls and falls. The keys and the mouse are as for [Fly], and Space jumps. With nothing at
// all below it, it hovers.
type Walk struct {
	// Height is the eyes' height over the ground, which sets the body's size and gravity too. Zero
	// means 1.7.
	Height float32
	// Speed is in units a second. Zero means twice the height.
	Speed float32
	// Up is against gravity. Zero means +Y.
	Up math3d.Vec3
	// Filter chooses what is solid.
	Filter Filter

	body Character // for its state of falling: its place is the camera's
}

// The walker's measures, in heights of its eyes.
const (
	walkRadius    = 0.15
	walkStep      = 0.25
	walkGravity   = 6   // a second squared
	walkJumpSpeed = 2.5 // a second
)

// Update moves the camera by one frame's input, and reports whether it moved or is about to.
func (w *Walk) Update(c *Camera, in *Input, s *Scene) bool {
	up, height, b := upOr(w.Up), cmp.Or(w.Height, 1.7), &w.body
	turned := lookAround(c, in, up)

	b.Position, b.Up, b.Filter, b.hovers = c.Position.Sub(up.Scale(height)), up, w.Filter, true
	b.Height, b.Radius = (1+walkRadius)*height, walkRadius*height
	b.StepHeight, b.Gravity = walkStep*height, walkGravity*height
	if in.Pressed(KeySpace) {
		b.Jump(walkJumpSpeed * height)
	}
	right, ahead := in.Steering()
	forward := up.Cross(c.turn(math3d.V3(1, 0, 0))).Normalize()
	way := forward.Scale(ahead).Add(forward.Cross(up).Scale(right)).Normalize()
	moved := b.Move(s, way.Scale(cmp.Or(w.Speed, 2*height)*pace(in)), in.Elapsed)
	c.Position = c.Position.Add(moved)
	return turned || way != math3d.Vec3{} || moved != math3d.Vec3{} || b.rising != 0
}

// Grounded reports whether the walker stood on something after the last update.
func (w *Walk) Grounded() bool { return w.body.grounded }
