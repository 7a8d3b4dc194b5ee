package main

import (
	"fmt"
	"strings"
	"testing"
)

// sheet is a cloud of 20×20 points over the card's square. More gives the rest of a row, by its column.
func sheet(properties string, more func(column int) any) string {
	text := "ply\nformat ascii 1.0\nelement vertex 400\n"
	for name := range strings.FieldsSeq("x y z " + properties) {
		text += "property float " + name + "\n"
	}
	text += "end_header\n"
	for i := range 400 {
		text += fmt.Sprintln(float64(i%20)/10-0.95, float64(i/20)/10-0.95, 0, more(i%20))
	}
	return text
}

func TestALookShowsACloudSolidWithItsIntensity(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{
		"lidar.ply": sheet("scalar_Intensity", func(column int) any { return column*100 - 2000 }),
		"black.ply": sheet("red green blue intensity", func(column int) any { return fmt.Sprint("0 0 0 ", column) }),
		"red.ply":   sheet("red green blue intensity", func(column int) any { return fmt.Sprint("1 0 0 ", column) }),
	})
	const view = " --size 200x200 --eye 0,0,1 --target 0,0,0 --fov 90 --occlusion=false --ground=false" + unbacked
	for line, want := range map[string][3]bool{ // solid, brighter to the right, and gray
		"lidar.ply --look studio": {true, true, true}, "black.ply --point-size auto": {true, true, true},
		"red.ply --look technical": {true, false, false}, "red.ply --look technical --point-size 2": {},
	} {
		picture := decode(t, succeed(t, line+view+"-o -"))
		left, right := pixel(picture, 25, 105), pixel(picture, 175, 105)
		if got := [3]bool{pixel(picture, 100, 100).A == 255, int(right.R) > int(left.R)+100, right.R == right.G}; got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
	if line := succeed(t, "lidar.ply --look studio --pick 100,100"+view); !strings.Contains(line, `"normal":null`) {
		t.Errorf("between the points of a solid cloud, the pick is %s", line)
	}
}
