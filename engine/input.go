package engine

import (
	"cmp"
	"image"
	"slices"
	"time"
	"unicode"

	"github.com/facet/facet/math3d"
)

// A Key is a key or a mouse button. One that prints is its unshifted character, with letters in
// upper case: 'W' or [KeyW], '1', '['. In a call or an [Event], 'w' means the same key.
// Left and right modifiers are one key, as are a digit and its keypad twin.
//
// A key goes by its label, which suits shortcuts. For keys chosen by where they lie, see
// [Input.DownAt] and [Input.Steering], and for writing, [Input].Text.
type Key rune

// KeySpace is the space bar.
const KeySpace Key = ' '

// The letters.
const (
	KeyA Key = 'A' + iota
	KeyB
	KeyC
	KeyD
	KeyE
	KeyF
	KeyG
	KeyH
	KeyI
	KeyJ
	KeyK
	KeyL
	KeyM
	KeyN
	KeyO
	KeyP
	KeyQ
	KeyR
	KeyS
	KeyT
	KeyU
	KeyV
	KeyW
	KeyX
	KeyY
	KeyZ
)

// The buttons, and the keys that do not print.
const (
	MouseLeft Key = -1 - iota
	MouseRight
	MouseMiddle
	KeyShift
	KeyControl
	KeyAlt
	KeySuper
	KeyEnter
	KeyEscape
	KeyTab
	KeyBackspace
	KeyDelete
	KeyInsert
	KeyLeft
	KeyRight
	KeyUp
	KeyDown
	KeyPageUp
	KeyPageDown
	KeyHome
	KeyEnd
	KeyF1
	KeyF2
	KeyF3
	KeyF4
	KeyF5
	KeyF6
	KeyF7
	KeyF8
	KeyF9
	KeyF10
	KeyF11
	KeyF12
)

// upper returns the key as [Input] lists it.
func (k Key) upper() Key { return Key(unicode.ToUpper(rune(k))) }

// in reports whether the key is among some, in either case.
func (k Key) in(keys []Key) bool {
	return slices.ContainsFunc(keys, func(other Key) bool { return other.upper() == k.upper() })
}

func (k Key) isButton() bool { return k == MouseLeft || k == MouseRight || k == MouseMiddle }

// EventKind says what happened.
type EventKind uint8

// The kinds of event, each with the fields that it uses.
const (
	PressEvent   EventKind = iota // Key and Place; a held key's repeats are ignored
	ReleaseEvent                  // Key
	MoveEvent                     // Cursor
	WheelEvent                    // Wheel
	ResizeEvent                   // Size and Scale
	DropEvent                     // Files
	CloseEvent                    // it ends [Run]
	TextEvent                     // Text
	MotionEvent                   // Motion, which a captured cursor reports in place of a position
)

// An Event is one thing that the user did, as a [Display] reports it. The fields are as in [Input].
type Event struct {
	Kind   EventKind
	Key    Key
	Cursor math3d.Vec2
	Wheel  float32
	Size   image.Point
	Scale  float32
	Files  []string
	// Place is the key that a US keyboard has where Key lies. Zero means Key itself.
	Place  Key
	Text   string
	Motion math3d.Vec2
}

// Input is what the user is doing in one frame. It is plain data, so a test can write its own.
type Input struct {
	// Size is the display's, in the framebuffer's pixels.
	Size image.Point
	// Scale is how much larger than usual to draw text and the like: 2 on most HiDPI screens.
	Scale float32
	// Time is the seconds since the first frame, and Elapsed those since the last. After
	// [Loop.Idle], Elapsed is at most a sixtieth, so that nothing jumps.
	Time    float64
	Elapsed float32

	// Cursor is in the framebuffer's pixels from the top left. Motion is how far it went this frame.
	Cursor, Motion math3d.Vec2
	// Wheel is the notches that it turned this frame, positive away from the user.
	Wheel float32
	// Held are the keys and buttons that are down. Presses and Releases changed this frame.
	Held, Presses, Releases []Key
	// Clicks is 1 when the left button comes up where it went down, and 2 when it does so again soon.
	Clicks int
	// Dropped are the paths of the files dropped on the display this frame.
	Dropped []string

	// Text is what was typed this frame, with the keyboard's layout, accents and repeats applied.
	// It comes after any of the Presses that do not print, such as [KeyBackspace].
	Text string
	// Places holds the [Event].Place of each key's last press.
	Places map[Key]Key
	// Captured is what [Loop.CaptureCursor] set before this frame.
	Captured bool
}

// Down reports whether a key or button is held.
func (in *Input) Down(k Key) bool { return k.in(in.Held) }

// DownAt reports whether the key is held that lies where a US keyboard has the given one:
// DownAt(KeyW) means Z on a French keyboard.
func (in *Input) DownAt(place Key) bool {
	return slices.ContainsFunc(in.Held, func(k Key) bool { return cmp.Or(in.Places[k], k).upper() == place.upper() })
}

// Steering returns -1, 0 or 1 for each way that the arrows point, or the keys that lie where a US
// keyboard has W, A, S and D.
func (in *Input) Steering() (right, ahead float32) {
	return cmp.Or(keyAxis(in.DownAt, KeyA, KeyD), in.Axis(KeyLeft, KeyRight)),
		cmp.Or(keyAxis(in.DownAt, KeyS, KeyW), in.Axis(KeyDown, KeyUp))
}

// Pressed reports whether a key or button went down this frame.
func (in *Input) Pressed(k Key) bool { return k.in(in.Presses) }

// Released reports whether a key or button came up this frame.
func (in *Input) Released(k Key) bool { return k.in(in.Releases) }

// Axis returns -1 while only the first of two keys is held, 1 while only the second is, and else 0.
func (in *Input) Axis(minus, plus Key) (value float32) { return keyAxis(in.Down, minus, plus) }

func keyAxis(down func(Key) bool, minus, plus Key) (value float32) {
	if down(minus) {
		value--
	}
	if down(plus) {
		value++
	}
	return value
}

// Bounds returns the display's pixels.
func (in *Input) Bounds() image.Rectangle { return image.Rectangle{Max: in.Size} }

// Pixel returns the pixel under the cursor.
func (in *Input) Pixel() image.Point { return image.Pt(floor(in.Cursor.X), floor(in.Cursor.Y)) }

const (
	clickSlop       = 4 // pixels at a scale of 1
	doubleClickTime = 400 * time.Millisecond
)

// A tracker turns events into frames of input.
type tracker struct {
	cursor               math3d.Vec2 // as last reported, which the input does not show while it is captured
	pressedAt, clickedAt math3d.Vec2
	dragged              bool
	doubleUntil          time.Duration
}

// read starts a frame and takes events into it. It leaves for a later frame those that would hide
// the order of things, so that a slow frame sees a tap, a shortcut or a drag as a fast one does.
func (t *tracker) read(in *Input, events []Event, now time.Duration) (taken int) {
	in.Motion, in.Wheel, in.Clicks, in.Dropped, in.Text = math3d.Vec2{}, 0, 0, nil, ""
	in.Presses, in.Releases = in.Presses[:0], in.Releases[:0]
	for ; taken < len(events) && !mustWait(in, events[taken]); taken++ {
		t.take(in, events[taken], now)
	}
	in.Cursor = t.cursor
	if in.Captured {
		in.Cursor = middle(in.Bounds())
	}
	return taken
}

// mustWait reports whether a frame that took e as well could no longer tell which came first.
func mustWait(in *Input, e Event) bool {
	keyed := len(in.Presses)+len(in.Releases) > 0
	pointed := in.Motion != math3d.Vec2{} || in.Wheel != 0
	switch e.Kind {
	case PressEvent:
		return pointed || len(in.Releases) > 0 || in.Text != "" && e.Key < 0
	case ReleaseEvent:
		return pointed || keyed
	case MoveEvent, MotionEvent:
		return in.Wheel != 0 || slices.ContainsFunc(in.Presses, Key.isButton) ||
			slices.ContainsFunc(in.Releases, Key.isButton)
	case CloseEvent:
		return true
	default:
		return false
	}
}

func (t *tracker) take(in *Input, e Event, now time.Duration) {
	slop := clickSlop * in.Scale
	e.Key, e.Place = e.Key.upper(), e.Place.upper()
	switch {
	case e.Kind == PressEvent && !in.Down(e.Key):
		in.Held, in.Presses = append(in.Held, e.Key), append(in.Presses, e.Key)
		in.Places[e.Key] = cmp.Or(e.Place, e.Key)
		if e.Key == MouseLeft {
			t.pressedAt, t.dragged = t.cursor, false
		}
	case e.Kind == ReleaseEvent && in.Down(e.Key):
		in.Held = slices.DeleteFunc(in.Held, func(k Key) bool { return k == e.Key })
		in.Releases = append(in.Releases, e.Key)
		if e.Key != MouseLeft || t.dragged {
			return
		}
		if now < t.doubleUntil && t.cursor.Sub(t.clickedAt).Len() <= slop {
			in.Clicks, t.doubleUntil = 2, 0
		} else {
			in.Clicks, t.doubleUntil, t.clickedAt = 1, now+doubleClickTime, t.cursor
		}
	case e.Kind == MoveEvent:
		t.cursor, in.Motion = e.Cursor, in.Motion.Add(e.Cursor.Sub(t.cursor))
		t.dragged = t.dragged || t.cursor.Sub(t.pressedAt).Len() > slop
	case e.Kind == MotionEvent:
		in.Motion = in.Motion.Add(e.Motion)
	case e.Kind == TextEvent:
		in.Text += e.Text
	case e.Kind == WheelEvent:
		in.Wheel += e.Wheel
	case e.Kind == ResizeEvent:
		in.Size = image.Pt(max(e.Size.X, 0), max(e.Size.Y, 0))
		if e.Scale > 0 {
			in.Scale = e.Scale
		}
	case e.Kind == DropEvent:
		in.Dropped = append(in.Dropped, e.Files...)
	}
}
