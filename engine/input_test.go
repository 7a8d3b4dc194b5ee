package engine

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
)

func TestLettersAreUpperCase(t *testing.T) {
	in := Input{Held: []Key{'W', 'Z', 'A'}}
	if !in.Down(KeyW) || !in.Down(KeyZ) || !in.DownAt(KeyA) || in.Down(KeyX) {
		t.Errorf("KeyA, KeyW and KeyZ are %c, %c and %c", KeyA, KeyW, KeyZ)
	}
}

func TestFlyingGoesByTheKeysPlaces(t *testing.T) {
	for _, c := range []struct {
		label, place Key
		want         math3d.Vec3
	}{
		{'Z', 'W', v3(0, 0, -1)}, {'Q', 'A', v3(-1, 0, 0)}, {'A', 'Q', v3(0, -1, 0)}, {'W', 'Z', v3(0, 0, 0)}, // French
		{'O', 'S', v3(0, 0, 1)}, {'E', 'D', v3(1, 0, 0)}, // Dvorak
		{'W', 0, v3(0, 0, -1)},
	} {
		var camera Camera
		play(t, 61, func(l *Loop) {
			if new(Fly).Update(&camera, &l.Input); !l.Down(c.label) {
				t.Fatalf("%c does not go by its label", c.label)
			}
		}, Event{Kind: PressEvent, Key: c.label, Place: c.place})
		if camera.Position.Sub(c.want).Len() > 1e-4 {
			t.Errorf("%c at %q flew to %v, want %v", c.label, c.place, camera.Position, c.want)
		}
	}
}

func TestTypedTextKeepsItsOrderWithEditingKeys(t *testing.T) {
	typed := func(s string) Event { return Event{Kind: TextEvent, Text: s} }
	var field []rune
	play(t, 1, func(l *Loop) {
		if l.Pressed(KeyBackspace) && len(field) > 0 {
			field = field[:len(field)-1]
		}
		field = append(field, []rune(l.Text)...)
	}, press('E'), typed("é"), typed("é"), press(KeyBackspace), typed("t"), release('E'), typed("É!"))
	if string(field) != "étÉ!" {
		t.Errorf("got %q", string(field))
	}
}

func TestACapturedCursorLooksAroundAndComesBack(t *testing.T) {
	script := &Script{Size: image.Pt(800, 600), Frames: [][]Event{
		{moveTo(10, 20)},
		{{Kind: MotionEvent, Motion: v2(600, 0)}, {Kind: MotionEvent, Motion: v2(600, 0)}},
		{press(MouseLeft)}, {{Kind: MotionEvent, Motion: v2(600, 0)}}, {release(MouseLeft)},
		{press(KeyEscape)}, {moveTo(11, 20)},
	}}
	var camera Camera
	var got []string
	check(t, Run(t.Context(), script, func(l *Loop) error {
		new(Fly).Update(&camera, &l.Input)
		got = append(got, fmt.Sprint(script.Captured, l.Pixel(), l.Motion.X, l.Clicks))
		l.CaptureCursor(!l.Pressed(KeyEscape))
		return nil
	}))
	want := []string{
		"false (10,20) 10 0", "true (400,300) 1200 0", "true (400,300) 0 0", "true (400,300) 600 0",
		"true (400,300) 0 1", "true (400,300) 0 0", "false (11,20) 1 0",
	}
	if !slices.Equal(got, want) || script.Captured {
		t.Errorf("got %q,\nwant %q; captured at the end: %v", got, want, script.Captured)
	}
	if camera.Forward().Sub(v3(-1, 0, 0)).Len() > 1e-4 { // a quarter turn for each height of the display
		t.Errorf("the camera faces %v", camera.Forward())
	}
}

func TestLettersAreKeysInEitherCase(t *testing.T) {
	in := Input{Places: map[Key]Key{}}
	var keys tracker
	keys.read(&in, []Event{{Kind: PressEvent, Key: KeyR}, {Kind: PressEvent, Key: 'ö'}}, 0)
	if !in.Down('r') || !in.Pressed('r') || !in.DownAt('r') || in.Axis('q', 'r') != 1 || !in.Down('Ö') || in.Down('q') {
		t.Errorf("the keys that are held are %q", in.Held)
	}
	if keys.read(&in, []Event{{Kind: ReleaseEvent, Key: 'r'}}, 0); in.Down(KeyR) || !in.Released('r') {
		t.Errorf("after a release, the keys that are held are %q", in.Held)
	}
}
