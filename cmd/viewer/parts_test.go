package main

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
)

// assembly has cards of one mesh at x = -3, 0 and 3. The first, "frame", carries the second, "4".
// A light has the ID 3.
func assembly() string {
	var doc map[string]any
	_ = json.Unmarshal([]byte(card("")), &doc)
	_ = json.Unmarshal([]byte(`{
		"scenes": [{"nodes": [0, 2, 3]}], "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional"}]}},
		"nodes": [
			{"name": "frame", "mesh": 0, "translation": [-3, 0, 0], "rotation": [0, 0, 1, 0], "children": [1]},
			{"name": "4", "mesh": 0, "translation": [-3, 0, 0]},
			{"extensions": {"KHR_lights_punctual": {"light": 0}}},
			{"name": "bolt[1],M8", "mesh": 0, "translation": [3, 0, 0]}]}`), &doc)
	delete(doc, "animations")
	text, _ := json.Marshal(doc)
	return string(text)
}

const overAssembly = "assembly.gltf --size 90x30 --eye 0,0,1.5 --target 0,0,0 --fov 90 -o - --background transparent "

func TestPartsAreHiddenAndGhosted(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"assembly.gltf": assembly()})
	whole := decode(t, succeed(t, overAssembly))
	for flags, want := range map[string]string{
		"--hide frame": "..#", "--hide bolt[1],M8": "##.", "--hide b*[1]*,#2": "#..", "--hide 1:0": ".##", "--hide 2 --hide #4": "#..",
		"--only #2": ".#.", "--only *M8": "..#", "--only frame --hide 2": "#..", "--only 1:0": "#..",
		"--ghost frame": "oo#", "--ghost * --hide #4": "oo.",
	} {
		picture, got := decode(t, succeed(t, overAssembly+flags)), ""
		for _, x := range []int{15, 45, 75} {
			switch p := pixel(picture, x, 15); {
			case p == pixel(whole, x, 15): // and so lit as before
				got += "#"
			case p.A == 0:
				got += "."
			case p.A < 64:
				got += "o"
			}
		}
		if got != want {
			t.Errorf("%s shows %s, want %s", flags, got, want)
		}
	}
	for flags, words := range map[string]string{"--hide fram": `"fram"`, "--only frame,": `""`, "--ghost 99": "99", "--hide 1:1": "1:1", "--hide 4": "'#4'"} {
		if status, _, stderr := viewer(t.Context(), overAssembly+flags); status == 0 || !strings.Contains(stderr, words) {
			t.Errorf("%s ends with %d: %s", flags, status, stderr)
		}
	}
}

func TestExplode(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"assembly.gltf": assembly()})
	for only, center := range map[string]float64{"1:0": -4.5, "#2": 0, "#4": 4.5} {
		var info struct{ Bounds struct{ Min, Max [3]float64 } }
		must(t, json.Unmarshal([]byte(succeed(t, fmt.Sprint("assembly.gltf --info --explode 0.5 --only ", only))), &info))
		if got := (info.Bounds.Min[0] + info.Bounds.Max[0]) / 2; math.Abs(got-center) > 1e-5 {
			t.Errorf("part %s is at %v, want %v", only, got, center)
		}
	}
}

func TestAMoveAddsToAClip(t *testing.T) {
	inFolder(t)
	var info struct{ Bounds struct{ Min [3]float64 } }
	must(t, json.Unmarshal([]byte(succeed(t, "card.gltf --info --time 0.5 --move Card=0,3,0")), &info))
	if want := [3]float64{0, 2, 0}; info.Bounds.Min != want {
		t.Errorf("the card's corner is at %v, want %v", info.Bounds.Min, want)
	}
}

func TestAWhiteGhostShowsInEveryLook(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"white.gltf": strings.Replace(card("Card"), "[1, 0, 0, 1]", "[1, 1, 1, 1]", 1)})
	for _, look := range []string{"plain", "studio", "technical"} {
		picture := decode(t, succeed(t, strings.Replace(facing, "card", "white", 1)+"--ghost Card -o - --look "+look))
		ghost, beside := pixel(picture, 30, 15), pixel(picture, 2, 15)
		if max(int(beside.R)-int(ghost.R), int(ghost.B)-int(beside.B)) < 12 {
			t.Errorf("%s: the ghost is %v on %v", look, ghost, beside)
		}
	}
}
