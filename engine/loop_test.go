package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"
	"time"
)

func press(k Key) Event         { return Event{Kind: PressEvent, Key: k} }
func release(k Key) Event       { return Event{Kind: ReleaseEvent, Key: k} }
func moveTo(x, y float32) Event { return Event{Kind: MoveEvent, Cursor: v2(x, y)} }

// play runs frame for the events, which all come at once, and for a number of frames after them.
func play(t *testing.T, frames int, frame func(*Loop), events ...Event) {
	t.Helper()
	script := &Script{Size: image.Pt(800, 600), Frames: make([][]Event, frames)}
	script.Frames[0] = events
	check(t, Run(t.Context(), script, func(l *Loop) error {
		frame(l)
		return nil
	}))
}

func TestLoopKeepsTimeAndShowsWhatIsDrawn(t *testing.T) {
	resize := func(w, h int) []Event { return []Event{{Kind: ResizeEvent, Size: image.Pt(w, h), Scale: 2}} }
	script := &Script{Size: image.Pt(4, 3), FrameTime: time.Second / 4, Frames: [][]Event{nil, nil, resize(0, 0), resize(8, 6), nil}}
	var got []string
	check(t, Run(t.Context(), script, func(l *Loop) error {
		if got = append(got, fmt.Sprintf("%v %.2f %v×%v", l.Time, l.Elapsed, l.Size, l.Scale)); len(got) < 4 {
			l.Canvas().Set(1, 1, color.Gray{uint8(len(got))})
		}
		return nil
	}))
	want := []string{"0 0.00 (4,3)×1", "0.25 0.25 (4,3)×1", "0.75 0.02 (8,6)×2", "1 0.25 (8,6)×2"}
	if !slices.Equal(got, want) || script.Picture.Rect.Max != image.Pt(8, 6) || script.Picture.NRGBAAt(1, 1).R != 3 {
		t.Errorf("got frames %q and a picture of %v", got, script.Picture.Rect)
	}
}

func TestLoopEnds(t *testing.T) {
	failure := errors.New("failure")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for _, c := range []struct {
		end  func(*Loop) error
		want error
	}{
		{func(l *Loop) error { l.Quit(); return nil }, nil},
		{func(*Loop) error { return failure }, failure},
		{func(*Loop) error { cancel(); return nil }, context.Canceled},
	} {
		frames := 0
		err := Run(ctx, &Script{Size: image.Pt(1, 1), Frames: make([][]Event, 9)}, func(l *Loop) error {
			frames++
			return c.end(l)
		})
		if !errors.Is(err, c.want) || frames != 1 {
			t.Errorf("got %v after %d frames, want %v after one", err, frames, c.want)
		}
	}
}

// A sleeper is a display that waits as a real one does, but only for Wake.
type sleeper struct {
	Script
	woken chan struct{}
}

func (s *sleeper) Wake() { close(s.woken) }

func (s *sleeper) Poll(dst []Event, wait time.Duration) ([]Event, time.Duration) {
	if wait == Forever {
		<-s.woken
	}
	return s.Script.Poll(dst, wait)
}

func TestAContextEndsAnIdleLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	frames := 0
	err := Run(ctx, &sleeper{Script{Size: image.Pt(1, 1), Frames: make([][]Event, 9)}, make(chan struct{})}, func(l *Loop) error {
		frames++
		l.Idle(Forever)
		time.AfterFunc(time.Millisecond, cancel)
		return nil
	})
	if !errors.Is(err, context.Canceled) || frames != 1 {
		t.Errorf("got %v after %d frames", err, frames)
	}
}

func TestASlowFrameMissesNoInput(t *testing.T) {
	var got []string
	click := []Event{press(MouseLeft), release(MouseLeft)}
	play(t, 1, func(l *Loop) {
		switch {
		case l.Pressed('Q'):
			got = append(got, fmt.Sprint("Q with control ", l.Down(KeyControl)))
		case l.Clicks > 0:
			got = append(got, fmt.Sprint(l.Clicks, " clicks at ", l.Pixel()))
		case l.Down(MouseLeft) && l.Motion.X != 0:
			got = append(got, fmt.Sprint("drag by ", l.Motion.X))
		case len(l.Dropped) > 0:
			got = append(got, l.Dropped...)
		}
	}, slices.Concat(
		[]Event{press(KeyControl), press('Q'), press('Q'), release('Q'), release(KeyControl), press('Q'), release('Q'), moveTo(10.5, 20.5)},
		click, click,
		[]Event{moveTo(50, 20)}, click,
		[]Event{press(MouseLeft), moveTo(60, 20), moveTo(80, 20), release(MouseLeft), {Kind: DropEvent, Files: []string{"a.glb"}}},
	)...)
	want := []string{"Q with control true", "Q with control false", "1 clicks at (10,20)", "2 clicks at (10,20)", "1 clicks at (50,20)", "drag by 30", "a.glb"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q,\nwant %q", got, want)
	}
}
