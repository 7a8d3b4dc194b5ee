package app

import (
	"bytes"
	"fmt"
	"image"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A desk is a window with a test at it. The viewer runs one frame at a time, by the desk's clock.
type desk struct {
	*app
	*document     // as of the last frame
	t             *testing.T
	out, errors   bytes.Buffer
	title, copied string
	screen        *image.NRGBA
	result        error // of the viewer, once it has ended
	ended         bool

	events  []engine.Event
	now     time.Duration
	asked   time.Duration // the wait of the last Poll
	woken   chan struct{}
	yield   func(time.Duration) bool
	advance func() (time.Duration, bool)
}

func (d *desk) Poll(dst []engine.Event, wait time.Duration) ([]engine.Event, time.Duration) {
	if !d.yield(wait) {
		d.events = []engine.Event{{Kind: engine.CloseEvent}}
	}
	return append(dst, d.events...), d.now
}

func (d *desk) Show(img *image.NRGBA) error {
	d.screen = &image.NRGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
	return nil
}

func (d *desk) Wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

func (d *desk) SetTitle(title string)    { d.title = title }
func (d *desk) SetClipboard(text string) { d.copied = text }
func (d *desk) Clipboard() string        { return d.copied }
func (d *desk) CaptureCursor(bool)       {}

// box returns an OBJ object.
func box(name string, low, high math3d.Vec3) string {
	s := "o " + name + "\n"
	for i := range 8 {
		v := math3d.Box{Min: low, Max: high}.Corner(i)
		s += fmt.Sprintf("v %g %g %g\n", v.X, v.Y, v.Z)
	}
	return s + "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n"
}

// yard is two blocks on a floor.
var yard = box("Floor", math3d.V3(-6, -1, -6), math3d.V3(6, 0, 6)) +
	box("Left", math3d.V3(-4, 0, -1), math3d.V3(-2, 3, 1)) + box("Right", math3d.V3(2, 0, -1), math3d.V3(4, 3, 1))

// Points on the blocks' fronts.
var onLeft, onRight = math3d.V3(-3, 1.2, 1), math3d.V3(3, 1.2, 1)

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// sitDown starts the viewer on yard.obj, or on what args name, in a folder of its own.
func sitDown(t *testing.T, args ...string) *desk {
	t.Chdir(t.TempDir())
	write(t, "yard.obj", yard)
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		args = append(args, "yard.obj", "--eye=0,6,14", "--target=0,1,0")
	}
	c, err := setup.Parse(append([]string{"--look=plain"}, args...))
	if err != nil {
		t.Fatal(err)
	}
	d := &desk{t: t, woken: make(chan struct{}, 1)}
	d.app = newApp(d, &d.out, &d.errors)
	next, stop := iter.Pull(func(yield func(time.Duration) bool) {
		d.yield = yield
		d.result = d.run(t.Context(), c)
	})
	t.Cleanup(stop)
	d.advance = next
	d.tick()
	d.do(engine.Event{Kind: engine.ResizeEvent, Size: image.Pt(640, 300), Scale: 0.5})
	d.rest()
	return d
}

// tick runs one frame.
func (d *desk) tick(events ...engine.Event) {
	d.events, d.now = events, d.now+time.Second/60
	wait, running := d.advance()
	d.asked, d.ended, d.document = wait, !running, d.doc
}

// do gives each event a frame, and waits for a save that it starts.
func (d *desk) do(events ...engine.Event) {
	for _, e := range events {
		for d.tick(e); d.saving != nil; d.tick() {
			d.awaitWake()
		}
	}
}

// rest lets time pass until the viewer has nothing left to do.
func (d *desk) rest() {
	d.t.Helper()
	for frames := 0; !d.ended; frames++ {
		switch {
		case frames == 1000:
			d.t.Fatal("the viewer never goes idle")
		case d.files.model.load != nil || d.files.env.load != nil || d.painter.refining != nil || d.inspector.result.job != nil || d.clashes.result.job != nil:
			d.awaitWake()
		case d.asked == engine.Forever:
			return
		default:
			d.now += d.asked
		}
		d.tick()
	}
}

func (d *desk) awaitWake() {
	d.t.Helper()
	select {
	case <-d.woken:
	case <-time.After(2 * time.Minute):
		d.t.Fatal("nothing woke the viewer")
	}
}

// until lets the viewer answer what wakes it, until something has come about.
func (d *desk) until(done func() bool) {
	d.t.Helper()
	for d.rest(); !done(); d.rest() {
		d.awaitWake()
		d.tick()
	}
}

// hold does something while keys are down.
func (d *desk) hold(keys []engine.Key, meanwhile func()) {
	for _, k := range keys {
		d.do(engine.Event{Kind: engine.PressEvent, Key: k})
	}
	meanwhile()
	for _, k := range slices.Backward(keys) {
		d.do(engine.Event{Kind: engine.ReleaseEvent, Key: k})
	}
}

// press presses keys together.
func (d *desk) press(keys ...engine.Key) { d.holdFor(0, keys...) }

func (d *desk) holdFor(frames int, keys ...engine.Key) {
	d.hold(keys, func() {
		for range frames {
			d.tick()
		}
	})
}

func (d *desk) moveTo(p math3d.Vec2) { d.do(engine.Event{Kind: engine.MoveEvent, Cursor: p}) }

// click clicks where a point of the world shows, too long after any other click to double it.
func (d *desk) click(point math3d.Vec3, modifiers ...engine.Key) {
	d.clickAt(d.project(point), modifiers...)
}

func (d *desk) clickAt(p math3d.Vec2, modifiers ...engine.Key) {
	d.now += time.Second
	d.moveTo(p)
	d.press(append(modifiers, engine.MouseLeft)...)
}

func (d *desk) dragBetween(from, to math3d.Vec2, keys ...engine.Key) {
	d.moveTo(from)
	d.hold(keys, func() {
		d.moveTo(from.Lerp(to, 0.5))
		d.moveTo(to)
	})
}

func (d *desk) drop(names ...string) {
	d.do(engine.Event{Kind: engine.DropEvent, Files: names})
	d.rest()
}

func names(parts []part) (s string) {
	for _, p := range parts {
		s += describe(p) + " "
	}
	return strings.TrimSpace(s)
}

// shown names the nodes that have anything to draw.
func (d *desk) shown() string {
	var parts []part
	for n := range shownNodes(d.Scene.Root()) {
		if own := setup.Primitives(n); len(own) > 1 || !own[0].Hidden() {
			parts = append(parts, setup.Whole(n))
		}
	}
	return names(parts)
}

// words returns all that the panels say, in the order that it is drawn in.
func (d *desk) words() (s string) {
	for _, area := range d.canvas.Areas {
		if area.Text != "" {
			s += strings.TrimSpace(area.Text) + " "
		}
	}
	return s
}

// area returns the topmost widget that has a text, or whose tip starts so.
func (d *desk) area(label string) image.Rectangle {
	d.t.Helper()
	for _, area := range slices.Backward(d.canvas.Areas) {
		if area.Text == label || area.Tip == label || strings.HasPrefix(area.Tip, label+"  (") {
			return area.Rectangle
		}
	}
	d.t.Fatalf("the window shows no %q, only: %s", label, d.words())
	return image.Rectangle{}
}

func center(r image.Rectangle) math3d.Vec2 {
	return math3d.V2(float32(r.Min.X+r.Max.X), float32(r.Min.Y+r.Max.Y)).Scale(0.5)
}

// push clicks widgets, one after another.
func (d *desk) push(labels ...string) {
	d.t.Helper()
	for _, label := range labels {
		d.clickAt(center(d.area(label)))
	}
}

// beside returns the place of the first widget that meets a condition, in the row of a label.
func (d *desk) beside(label string, meets func(hud.Widget) bool) image.Rectangle {
	d.t.Helper()
	row := d.area(label)
	for _, area := range d.canvas.Areas {
		if area.Min.Y == row.Min.Y && meets(area.Widget) {
			return area.Rectangle
		}
	}
	d.t.Fatalf("no such widget is beside %q", label)
	return image.Rectangle{}
}

// pushIcon clicks an icon in the row of a label.
func (d *desk) pushIcon(label string, icon *hud.Icon) {
	d.t.Helper()
	d.clickAt(center(d.beside(label, func(w hud.Widget) bool { return w.Icon == icon })))
}

// write types a text, with its keys.
func (d *desk) write(text string) {
	for _, r := range text {
		d.tick(engine.Event{Kind: engine.PressEvent, Key: engine.Key(r)}, engine.Event{Kind: engine.TextEvent, Text: string(r)})
		d.tick(engine.Event{Kind: engine.ReleaseEvent, Key: engine.Key(r)})
	}
}

// accents counts the pixels of the screen that have the color of a selection.
func (d *desk) accents() (n int) {
	for p := d.screen.Pix; len(p) > 0; p = p[4:] {
		if p[0] > 200 && p[1] > 130 && p[1] < 200 && p[2] < 130 {
			n++
		}
	}
	return n
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want math3d.Vec3, within float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func mentions(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("no %q in %q", word, text)
		}
	}
}
