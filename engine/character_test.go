package engine

import (
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func walkFor(c *Character, s *Scene, velocity math3d.Vec3, seconds, rate int) {
	for range seconds * rate {
		c.Move(s, velocity, 1/float32(rate))
	}
}

func TestCharacterStandsStillOnASlope(t *testing.T) {
	for _, degrees := range []float32{0, 10, 30, 48, 60} {
		ramp := NewNode("", NewPlane(999, 999, nil))
		ramp.SetRotation(math3d.Euler(0, degrees*math.Pi/180, 0))
		s, c := sceneOf(ramp), Character{Position: v3(0, 0.3, 0)}
		walkFor(&c, s, math3d.Vec3{}, 1, 60)
		landed := c.Position
		walkFor(&c, s, math3d.Vec3{}, 2, 60)
		if still := c.Position == landed && c.Grounded() && landed.Len() < 0.01; still != (degrees < 50) {
			t.Errorf("on %v°, it landed at %v and went to %v", degrees, landed, c.Position)
		}
	}
}

func TestCharacterClimbsStepsButNotWalls(t *testing.T) {
	for _, rate := range []int{15, 60, 240} {
		for _, speed := range []float32{2, 6} {
			for rise, climbs := range map[float32]bool{0.18: true, 0.35: true, 0.39: false, 0.5: false, 0.8: false} {
				s := sceneOf(NewNode("", NewPlane(99, 99, nil)))
				for i := range 5 {
					check(t, s.Add(nodeAt("", NewBox(v3(9, rise, 40), nil), v3(0, (float32(i)+0.5)*rise, -21-0.4*float32(i)))))
				}
				var c Character
				walkFor(&c, s, v3(0, 5, -speed), 4, rate)
				want := float32(0)
				if climbs {
					want = 5 * rise
				}
				if gap := c.Position.Y - want; max(gap, -gap) > 0.05 || climbs != (c.Position.Z < -4) {
					t.Errorf("steps of %v, speed %v, %d frames a second: it got to %v", rise, speed, rate, c.Position)
				}
			}
		}
	}
}

func TestCharacterJumpsAndFalls(t *testing.T) {
	floor, model := NewNode("", NewPlane(4, 4, nil)), NewNode("", nil)
	floor.SetRotation(math3d.AxisAngle(v3(1, 0, 0), math.Pi/2))
	check(t, model.Add(nodeAt("", NewBox(v3(0.5, 0.5, 1), nil), v3(0, 0, 0.5))))
	s, c := sceneOf(floor, model), Character{Up: v3(0, 0, 1), Gravity: 10, Filter: Except(model)}
	c.Move(s, math3d.Vec3{}, 0.01)
	var highest float32
	for frame := range 300 {
		if frame < 100 {
			c.Jump(5) // only the first is from the ground
		}
		c.Move(s, math3d.Vec3{}, 0.005)
		model.SetPosition(c.Position)
		highest = max(highest, c.Position.Z)
	}
	if highest < 1.22 || highest > 1.25 || !c.Grounded() { // v²/2g
		t.Errorf("the jump reached %v, and ended at %v", highest, c.Position)
	}
	if walkFor(&c, s, v3(4, 0, 0), 2, 60); c.Grounded() || c.Position.Z > -8 {
		t.Errorf("past the edge, it is at %v", c.Position)
	}
}

func slab(size, center math3d.Vec3) *Node { return nodeAt("", NewBox(size, nil), center) }

func TestCharacterCrossesGapsNarrowerThanItsFeet(t *testing.T) {
	for name, c := range map[string]struct {
		bar, gap, depth, tilt float32 // a floor lies at the depth
		holds                 bool
	}{
		"planks":             {0.5, 0.04, 9, 0, true},
		"planks on a floor":  {0.5, 0.2, 0.15, 0, true},
		"planks on a slope":  {0.5, 0.1, 9, 0.4, true},
		"a grate":            {0.002, 0.11, 9, 0, true},
		"a gap of half a m":  {1, 0.5, 9, 0, true},
		"a gap past its hip": {1, 0.7, 9, 0, false},
	} {
		deck := NewNode("", nil)
		deck.SetRotation(math3d.AxisAngle(v3(0, 0, 1), c.tilt))
		check(t, deck.Add(nodeAt("", NewPlane(99, 99, nil), v3(0, -c.depth, 0))))
		for x := -(c.bar + c.gap) / 2; x < 6; x += c.bar + c.gap {
			check(t, deck.Add(slab(v3(c.bar, 0.1, 4), v3(x, -0.05, 0))))
		}
		s, up := sceneOf(deck), deck.Rotation().Rotate(v3(0, 1, 0))
		for _, rate := range []int{15, 144} {
			body, stayed := Character{Position: v3(0, 0.5, 0)}, true
			walkFor(&body, s, math3d.Vec3{}, 1, rate)
			for range 2 * rate {
				stayed = stayed && body.Grounded() && math.Abs(float64(body.Position.Dot(up))) < 0.01
				body.Move(s, v3(2, 0, 0), 1/float32(rate))
			}
			if stayed != c.holds || stayed && body.Position.X < 3.99 {
				t.Errorf("%s at %d frames a second: it got to %v, and stayed on top: %v", name, rate, body.Position, stayed)
			}
		}
	}
}

func TestCharacterDoesNotClimbASkirtingBoard(t *testing.T) {
	s := sceneOf(NewNode("", NewPlane(9, 9, nil)), slab(v3(1, 9, 9), v3(2.5, 0, 0)), slab(v3(1.1, 0.4, 9), v3(2.5, 0, 0)))
	var c Character
	walkFor(&c, s, v3(4, 0, 0), 1, 60)
	wantNear(t, "the feet", c.Position, v3(1.7, 0, 0), 0.01)
}

func TestCharacterRidesWhatItStandsOn(t *testing.T) {
	for name, move := range map[string]func(cabin *Node, time float32){
		"a platform":    func(n *Node, time float32) { n.SetPosition(v3(2*time, 0, 0)) },
		"a train":       func(n *Node, time float32) { n.SetPosition(v3(-90*time, 0, 20*time)) },
		"a lift":        func(n *Node, time float32) { n.SetPosition(v3(0, 60*time, 0)) },
		"a falling one": func(n *Node, time float32) { n.SetPosition(v3(0, -20*time*time, 0)) },
		"a turntable":   func(n *Node, time float32) { n.SetRotation(math3d.AxisAngle(v3(0, 1, 0), 3*time)) },
		"a seesaw":      func(n *Node, time float32) { n.SetRotation(math3d.AxisAngle(v3(0, 0, 1), time/8)) },
	} {
		for _, rate := range []int{8, 30, 240} {
			for _, start := range []math3d.Vec3{v3(1, 0, 0.7), v3(1, 0, 0)} { // the second is over a gap
				cabin := NewNode("", nil)
				check(t, cabin.Add(slab(v3(4, 0.2, 2), v3(0, -0.1, 1.05)), slab(v3(4, 0.2, 2), v3(0, -0.1, -1.05)),
					slab(v3(0.1, 3, 4), v3(2, 1.5, 0)), slab(v3(0.1, 3, 4), v3(-2, 1.5, 0)), slab(v3(4, 0.1, 4), v3(0, 2, 0))))
				s, c := sceneOf(cabin), Character{Position: start}
				for frame := range 2 * rate {
					move(cabin, float32(frame)/float32(rate))
					if c.Move(s, math3d.Vec3{}, 1/float32(rate)); !c.Grounded() {
						t.Fatalf("%s at %d frames a second: it is in the air in frame %d", name, rate, frame)
					}
				}
				wantNear(t, name+": the feet", c.Position, cabin.WorldMatrix().Point(start), 0.02)
			}
		}
	}
}

func TestCharacterRidesAPoseAndKeepsItsSpeedInAJump(t *testing.T) {
	mesh := NewPlane(2, 2, nil)
	p := mesh.Primitives[0]
	p.Targets = []render.MorphTarget{{Positions: slices.Repeat([]math3d.Vec3{v3(20, 12, 0)}, len(p.Positions))}}
	floor := NewNode("", mesh)
	s, c, highest := sceneOf(floor), Character{}, float32(0)
	for frame := range 121 {
		time := float32(frame) / 60
		floor.SetWeights([]float32{time})
		if frame == 20 {
			c.Jump(4)
		}
		c.Move(s, math3d.Vec3{}, 1.0/60)
		highest = max(highest, c.Position.Y-12*time)
	}
	if wantNear(t, "the feet", c.Position, v3(40, 24, 0), 0.02); highest < 0.75 || highest > 0.82 { // v²/2g
		t.Errorf("the jump reached %v over the floor", highest)
	}
}

func TestAWallStopsARide(t *testing.T) {
	belt := slab(v3(99, 0.2, 4), v3(0, -0.1, 0))
	s, c := sceneOf(belt, slab(v3(0.1, 2, 4), v3(3.05, 1.1, 0))), Character{}
	for frame := range 60 {
		belt.SetPosition(v3(float32(frame)/3, -0.1, 0))
		c.Move(s, math3d.Vec3{}, 1.0/60)
	}
	wantNear(t, "the feet", c.Position, v3(2.7, 0, 0), 0.01)
}

func TestCharacterStaysOnTheGroundAgainstSteepSlopes(t *testing.T) {
	for _, degrees := range []float32{51, 55, 62, 75, 89} {
		for _, rate := range []int{12, 60, 240} {
			for name, c := range map[string]struct {
				turns    []float32 // of the slopes, which start 2 from the origin
				velocity math3d.Vec3
				slides   bool
			}{
				"head on":       {[]float32{0}, v3(0, 0, -4), false},
				"aslant":        {[]float32{0}, v3(3, 0, -4), true},
				"into a corner": {[]float32{0.8, -0.8}, v3(1, 0, -6), false},
				"into a wedge":  {[]float32{1.2, -1.2}, v3(0.3, 0, -6), false},
			} {
				s := sceneOf(NewNode("", NewPlane(99, 99, nil)))
				for _, turn := range c.turns {
					slope := nodeAt("", NewPlane(99, 99, nil), math3d.Euler(turn, 0, 0).Rotate(v3(0, 0, -2)))
					slope.SetRotation(math3d.Euler(turn, degrees*math.Pi/180, 0))
					check(t, s.Add(slope))
				}
				var body Character
				for range 2 * rate {
					if body.Move(s, c.velocity, 1/float32(rate)); !body.Grounded() || math.Abs(float64(body.Position.Y)) > 0.01 {
						t.Fatalf("%s at %v° and %d frames a second: it left the ground at %v", name, degrees, rate, body.Position)
					}
				}
				if body.Position.Z > -1.5 || c.slides != (body.Position.X > 5.9) {
					t.Errorf("%s at %v° and %d frames a second: it got to %v", name, degrees, rate, body.Position)
				}
			}
		}
	}
}
