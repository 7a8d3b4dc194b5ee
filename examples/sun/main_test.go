package main

import (
	"image"
	"math"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

func TestTheSunKeepsItsHours(t *testing.T) {
	// At 48° north, the solstices have 15.8 and 8.2 hours between the sun's center rising and setting.
	for day, want := range map[int]float64{81: 12, 172: 15.8, 355: 8.2} {
		path := sunPath(48, day)
		if got := step * float64(len(path)); math.Abs(got-want) > step || path[0].X <= 0 || path[len(path)/2].Z <= 0 {
			t.Errorf("day %d has %v hours, want %v, from the east through the south", day, got, want)
		}
	}
}

func TestAWallTakesTheMorning(t *testing.T) {
	// The wall runs from north to south. It has only one side, which faces the sun or does not.
	for _, turn := range []float32{90 * degree, -90 * degree} {
		scene, wall := engine.NewScene(), engine.NewNode("", engine.NewPlane(20, 2000, nil))
		wall.SetRotation(math3d.AxisAngle(math3d.V3(0, 0, 1), turn))
		if err := scene.Add(wall, engine.NewNode("", engine.NewPlane(100, 100, nil))); err != nil {
			t.Fatal(err)
		}
		pixels := inBlocks(8)
		hours, err := sunHours(t.Context(), scene, plan(40), pixels, image.Rect(0, 0, 8, 8), sunPath(0, 81))
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range pixels {
			// At the equator the sun passes overhead, at 15° an hour.
			if want := 12 - math.Atan(10/math.Abs(5*float64(p.X)-17.5))/(15*degree); math.Abs(hours[i]-want) > step {
				t.Errorf("pixel %v has %v hours, want %v", p, hours[i], want)
			}
		}
	}
}
