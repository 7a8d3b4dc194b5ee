package engine

import (
	"testing"

	"github.com/facet/facet/math3d"
)

func TestSweepAgainstBruteForce(t *testing.T) {
	contacts := 0
	eachState(t, func(w *testWorld, f Filter, facets []facet) {
		for _, length := range []float32{0, 1} {
			start := w.point(9)
			capsule := math3d.Capsule{A: start, B: start.Add(w.point(length)), Radius: w.between(0.05, 1)}
			motion, want := w.point(4).Sub(start), infinity
			for _, facet := range facets {
				if contact, ok := capsule.Sweep(motion, facet.Triangle); ok {
					want = min(want, contact.T*motion.Len())
				}
			}
			got, ok := w.Sweep(capsule, motion, f)
			if ok != (want < infinity) || ok && got.Distance != want {
				t.Errorf("%+v by %v: got %+v, want a distance of %v", capsule, motion, got, want)
			} else if ok {
				contacts++
				wantNear(t, "the point", got.Point, got.Surface().Corners.At(got.Barycentric), 1e-4)
			}
		}
	})
	if contacts < rounds(100) {
		t.Errorf("only %d contacts were checked", contacts)
	}
}

func ballAt(center math3d.Vec3, radius float32) math3d.Capsule {
	return math3d.Capsule{A: center, B: center, Radius: radius}
}

func TestSlideInARoom(t *testing.T) {
	s := sceneOf(NewNode("room", NewBox(one.Scale(10), nil)))
	for name, c := range map[string]struct{ from, motion, want math3d.Vec3 }{
		"free":            {v3(0, 0, 0), v3(1, 2, 3), v3(1, 2, 3)},
		"head on":         {v3(0, 0, 0), v3(1000, 0, 0), v3(4, 0, 0)},
		"along a wall":    {v3(3, 0, 0), v3(3, 0, 3), v3(4, 0, 3)},
		"along a crease":  {v3(3, 3, 0), v3(5, 4, 2), v3(4, 4, 2)},
		"into a corner":   {v3(0, 0, 0), v3(9, 20, -7), v3(4, 4, -4)},
		"off a wall":      {v3(4, 0, 0), v3(-1, 0, 0), v3(3, 0, 0)},
		"out of a wall":   {v3(4.5, 0, 0), v3(1, 1, 0), v3(4, 1, 0)},
		"with no motion":  {v3(1, 0, 0), v3(0, 0, 0), v3(1, 0, 0)},
		"with NaN motion": {v3(1, 0, 0), v3(nan, 0, 0), v3(1, 0, 0)},
	} {
		wantNear(t, name, c.from.Add(s.Slide(ballAt(c.from, 1), c.motion, Filter{})), c.want, 0.005)
	}
}

func TestSlidingNeverEntersOrSticks(t *testing.T) {
	const radius, room = 0.4, 6
	w := newWorld(4, 30)
	check(t, w.Add(NewNode("room", NewBox(one.Scale(2*room), nil))))
	clearance := func(p math3d.Vec3) float32 {
		hit, _ := w.ClosestPoint(p, infinity, Filter{})
		return hit.Distance
	}
	var at math3d.Vec3
	var traveled, tried float32
	for step := range rounds(3000) {
		for step%50 == 0 {
			if at = w.point(room - 1); clearance(at) > radius {
				break
			}
		}
		motion := w.point(1.5)
		moved := w.Slide(ballAt(at, radius), motion, Filter{})
		at, traveled, tried = at.Add(moved), traveled+moved.Len(), tried+motion.Len()
		if far := at.Abs(); clearance(at) < 0.999*radius || max(far.X, far.Y, far.Z) > room || moved.Len() > motion.Len()+0.01 {
			t.Fatalf("step %d: went by %v for %v, to %v, which is %v from a surface", step, moved, motion, at, clearance(at))
		}
	}
	if share := traveled / tried; share < 0.5 || share > 0.99 {
		t.Errorf("it went %v of the way", share)
	}
}
