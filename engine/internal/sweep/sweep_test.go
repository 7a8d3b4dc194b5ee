package sweep

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/math3d"
)

// gap samples the capsule's axis, which shares no code with the sweep.
func gap(c math3d.Capsule, shift math3d.Vec3, t math3d.Triangle) float32 {
	least := float32(math.Inf(1))
	for i := range 101 {
		p := c.A.Lerp(c.B, float32(i)/100).Add(shift)
		q, _ := t.ClosestPoint(p)
		least = min(least, p.Sub(q).Len())
	}
	return least - c.Radius
}

func TestAgainstSampling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() math3d.Vec3 {
		return math3d.V3(random.Float32()*2-1, random.Float32()*2-1, random.Float32()*2-1)
	}
	const slack = 2e-3
	hits := 0
	for i := range 400 {
		triangle := math3d.Triangle{A: point(), B: point(), C: point()}
		c := math3d.Capsule{A: point().Scale(2), Radius: 0.1 + random.Float32()/4}
		c.B = c.A.Add(point().Scale(float32(i % 2)))
		if i%7 == 0 {
			triangle.C = triangle.B
		}
		if gap(c, math3d.Vec3{}, triangle) < slack {
			continue
		}
		motion := point().Sub(c.A).Scale(1.5)
		touch, ok := Capsule(c, motion, triangle)
		free := float32(1)
		if ok {
			hits++
			free = touch.Fraction
			if g := gap(c, motion.Scale(free), triangle); g < -slack || g > slack {
				t.Fatalf("case %d: the gap at the touch is %v", i, g)
			}
			center := touch.Point.Add(touch.Normal.Scale(c.Radius)).Sub(motion.Scale(free))
			if on, _ := (math3d.Triangle{A: c.A, B: c.B, C: c.B}).ClosestPoint(center); on.Sub(center).Len() > 1e-4 {
				t.Fatalf("case %d: the normal does not lead to the axis", i)
			}
		}
		for step := range 30 {
			if g := gap(c, motion.Scale(free*float32(step)/29), triangle); g < -slack {
				t.Fatalf("case %d: passed %v into the triangle", i, -g)
			}
		}
	}
	if hits < 100 {
		t.Fatalf("only %d cases touched", hits)
	}
}

func TestStartingInContact(t *testing.T) {
	floor := math3d.Triangle{A: math3d.V3(-9, 0, 9), B: math3d.V3(9, 0, 9), C: math3d.V3(0, 0, -9)}
	sunk := math3d.Capsule{A: math3d.V3(0, 0.75, 0), B: math3d.V3(0, 2, 0), Radius: 1}
	touch, ok := Capsule(sunk, math3d.V3(1, -1, 0), floor)
	if want := (Touch{Normal: math3d.V3(0, 1, 0), Depth: 0.25}); !ok || touch != want {
		t.Errorf("going deeper: got %+v, %v, want %+v", touch, ok, want)
	}
	for _, motion := range []math3d.Vec3{{X: 1}, {Y: 1}, {}} {
		if touch, ok := Capsule(sunk, motion, floor); ok {
			t.Errorf("moving by %v was stopped: %+v", motion, touch)
		}
	}
	point := math3d.Capsule{A: math3d.V3(0, -1, 0), B: math3d.V3(0, -1, 0)}
	if touch, ok := Capsule(point, math3d.V3(0, 4, 0), floor); !ok || touch.Fraction != 0.25 || touch.Normal.Y != -1 {
		t.Errorf("a point from below: got %+v, %v", touch, ok)
	}
}
