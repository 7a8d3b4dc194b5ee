package engine

import (
	"cmp"

	"github.com/facet/facet/math3d"
)

// Walk moves a camera as a person's eyes: it follows the ground, climbs steps, slides along walls
// and falls. The keys and the mouse are as for [Fly], and Space jumps. With nothing at all below
// it, it hovers.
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

	rising   float32 // the speed along Up
	grounded bool
}

// The body's measures, in heights. It is a capsule that floats one step over the ground.
const (
	bodyRadius = 0.15
	stepHeight = 0.25
	gravity    = 6   // a second squared
	jumpSpeed  = 2.5 // a second
	climbSpeed = 4   // a second, which smooths a step
)

// minGrip is the cosine of the steepest slope that holds the feet, about 50°.
const minGrip = 0.64

// Update moves the camera by one frame's input, and reports whether it moved or is about to.
func (w *Walk) Update(c *Camera, in *Input, s *Scene) bool {
	const longestFrame = 0.1 // so that a stall does not become a leap
	up, height, elapsed := upOr(w.Up), cmp.Or(w.Height, 1.7), min(in.Elapsed, longestFrame)
	turned, start := lookAround(c, in, up), c.Position

	right, ahead, pace := steering(in)
	forward := up.Cross(c.turn(math3d.V3(1, 0, 0))).Normalize()
	way := forward.Scale(ahead).Add(forward.Cross(up).Scale(right)).Normalize()
	w.move(c, s, height, way.Scale(cmp.Or(w.Speed, 2*height)*pace*elapsed))

	if w.grounded && in.Pressed(KeySpace) {
		w.rising, w.grounded = jumpSpeed*height, false
	}
	w.settle(c, s, height, elapsed)
	return turned || way != math3d.Vec3{} || c.Position != start || w.rising != 0
}

// Grounded reports whether the walker stood on something after the last update.
func (w *Walk) Grounded() bool { return w.grounded }

func (w *Walk) move(c *Camera, s *Scene, height float32, motion math3d.Vec3) (moved math3d.Vec3) {
	hips := c.Position.Sub(upOr(w.Up).Scale((1 - stepHeight - bodyRadius) * height))
	moved = s.Slide(math3d.Capsule{A: hips, B: c.Position, Radius: bodyRadius * height}, motion, w.Filter)
	c.Position = c.Position.Add(moved)
	return moved
}

// settle keeps the feet on the ground, or lets the body fall.
func (w *Walk) settle(c *Camera, s *Scene, height, elapsed float32) {
	up := upOr(w.Up)
	ground, found := s.Raycast(Ray{Origin: c.Position, Direction: up.Neg()}, w.Filter)
	if !found && w.rising <= 0 {
		w.rising, w.grounded = 0, false
		return
	}
	w.rising -= float32(gravity * height * elapsed)
	fall := float32(-w.rising * elapsed)
	reach := fall
	if w.grounded { // going down stairs or a slope is not falling
		reach = max(fall, float32(stepHeight*height))
	}
	if gap := ground.Distance - height; found && w.rising <= 0 && gap <= reach {
		if grip := ground.Surface().FaceNormal.Dot(up); max(grip, -grip) >= minGrip {
			limit := max(fall, float32(climbSpeed*height*elapsed))
			if max(gap, -gap) > skinOf(math3d.Capsule{A: c.Position, Radius: height}) {
				w.move(c, s, height, up.Scale(-min(max(gap, -limit), limit)))
			}
			w.rising, w.grounded = 0, true
			return
		}
	}
	// A ceiling ends a jump, and a cleft too narrow for the body holds it.
	fell := -w.move(c, s, height, up.Scale(-fall)).Dot(up)
	blocked := fall != 0 && fell/fall < 0.1
	if w.grounded = blocked && fall > 0; blocked {
		w.rising = 0
	}
}
