package hud

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A Widget is a label, a button, a slider or a row of other widgets, by which of its fields are set.
type Widget struct {
	// Icon or Text is what it shows, in Color. Zero means [Bright].
	Icon  *Icon
	Text  string
	Color color.NRGBA
	Bold  bool
	// KeepEnd shortens a text that does not fit at its start, as suits a path.
	KeepEnd bool
	// Centered puts the text in the middle, and Filled a plate behind it.
	Centered, Filled bool
	// Ruled draws a line along its top.
	Ruled bool
	// On shows it as switched on, or selected.
	On bool
	// Parts lie side by side in it.
	Parts []Widget
	// Width is in points. Zero means what it needs. The parts that Stretch share what the others leave.
	Width   float32
	Stretch bool

	// Tip shows beside it, and Hover is called, while the cursor is over it.
	Tip   string
	Hover func()
	Click func()
	// Share, from 0 to 1, makes it a bar that is so full, and Slide makes that bar a slider.
	Share *float32
	Slide func(share float32)

	drag  func(cursor math3d.Vec2)
	wheel func(notches float32)
}

// An Area is the place of a widget that has been drawn.
type Area struct {
	image.Rectangle
	Widget
}

// The space beside a text, and the radius of a widget's corners, in points.
const textMargin, cornerRadius = 6, 5

// width returns the pixels that a widget needs in a row of some height.
func (c *Canvas) width(w Widget, height int) (sum int) {
	switch {
	case w.Width > 0:
		return c.Pixels(w.Width)
	case w.Icon != nil:
		return height
	case w.Text != "":
		return c.text(w, math.MaxInt).Rect.Dx() + 2*c.Pixels(textMargin)
	}
	for _, part := range w.Parts {
		sum += c.width(part, height)
	}
	return sum
}

// Place draws a widget in a rectangle.
func (c *Canvas) Place(w Widget, r image.Rectangle) {
	c.Areas = append(c.Areas, Area{r, w})
	paint, plate := cmp.Or(w.Color, Bright), r.Inset(c.Pixels(1))
	if w.Ruled {
		c.Box(Faded(Bright, 36), image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+max(c.Pixels(0.7), 1)), 0)
	}
	if w.On {
		paint = Accent
		c.Box(Faded(Accent, 48), plate, cornerRadius)
	} else if w.Filled {
		c.Box(Faded(Bright, 20), plate, cornerRadius)
	}
	if w.Click != nil && r == c.mouse.over.Rectangle {
		c.Box(Faded(Bright, 28), plate, cornerRadius)
	}
	show := func(mask *image.Alpha, x int) {
		at := image.Pt(x, (r.Min.Y+r.Max.Y)/2)
		draw.DrawMask(c.dst, mask.Rect.Add(at), image.NewUniform(paint), image.Point{}, mask, mask.Rect.Min, draw.Over)
	}
	switch margin := c.Pixels(textMargin); {
	case w.Icon != nil:
		show(c.icon(w.Icon), (r.Min.X+r.Max.X)/2)
	case w.Centered:
		mask := c.text(w, r.Dx())
		show(mask, (r.Min.X+r.Max.X-mask.Rect.Dx())/2)
	case w.Text != "":
		show(c.text(w, r.Dx()-2*margin), r.Min.X+margin)
	case w.Share != nil:
		c.bar(w, r)
	}
	c.placeParts(w.Parts, r)
}

func (c *Canvas) placeParts(parts []Widget, r image.Rectangle) {
	spare, stretching := r.Dx(), 0
	for _, part := range parts {
		if part.Stretch {
			stretching++
		} else {
			spare -= c.width(part, r.Dy())
		}
	}
	for _, part := range parts {
		width := max(spare, 0) / max(stretching, 1)
		if !part.Stretch {
			width = min(c.width(part, r.Dy()), r.Dx())
		}
		c.Place(part, image.Rect(r.Min.X, r.Min.Y, r.Min.X+width, r.Max.Y))
		r.Min.X += width
	}
}

// bar draws the widget that was placed last as a bar or a slider.
func (c *Canvas) bar(w Widget, r image.Rectangle) {
	const knob = 6
	y, half, margin := (r.Min.Y+r.Max.Y)/2, c.Pixels(2), c.Pixels(textMargin+knob)
	track := image.Rect(r.Min.X+margin, y-half, r.Max.X-margin, y+half)
	x := track.Min.X + int(min(max(*w.Share, 0), 1)*float32(track.Dx()))
	c.Box(Faded(Bright, 50), track, 2)
	c.Box(Accent, image.Rect(track.Min.X, y-half, x, y+half), 2)
	if w.Slide == nil {
		return
	}
	c.Stamp(Bright, knob)(image.Pt(x, y))
	c.Areas[len(c.Areas)-1].drag = func(cursor math3d.Vec2) {
		w.Slide(min(max((cursor.X-float32(track.Min.X))/float32(max(track.Dx(), 1)), 0), 1))
	}
}

// mouse is what the mouse does with the widgets.
type mouse struct {
	over, held Area            // the innermost control under the cursor, and that on which the left button went down
	pressed    image.Rectangle // the place of the last one held, until the cursor has left it
	taken      bool            // by the widgets, and not by what lies behind them
}

// Follow lets the mouse work the widgets of the last frame, and reports whether it is theirs. A drag
// stays with whichever side it began on.
func (c *Canvas) Follow(in *engine.Input) (taken bool) {
	m, under := &c.mouse, c.areasAt(in.Pixel())
	buttons := []engine.Key{engine.MouseLeft, engine.MouseRight, engine.MouseMiddle}
	dragging := slices.ContainsFunc(buttons, func(k engine.Key) bool { return in.Down(k) && !in.Pressed(k) || in.Released(k) })
	if !dragging {
		m.taken, m.held = len(under) > 0 && !in.Captured, Area{}
	}
	if !in.Pixel().In(m.pressed) {
		m.pressed = image.Rectangle{}
	}
	m.over = Area{}
	if !m.taken {
		return false
	}
	for _, a := range under {
		if m.over.Empty() && (a.Click != nil || a.drag != nil || a.Tip != "") {
			m.over = a
		}
		if a.Hover != nil {
			a.Hover()
		}
		if a.wheel != nil {
			a.wheel(in.Wheel)
		}
	}
	if in.Pressed(engine.MouseLeft) {
		m.held, m.pressed = m.over, m.over.Rectangle
	}
	if m.held.drag != nil && (in.Pressed(engine.MouseLeft) || in.Down(engine.MouseLeft) && in.Motion != math3d.Vec2{}) {
		m.held.drag(in.Cursor)
	}
	if m.held.Click != nil && in.Released(engine.MouseLeft) && in.Pixel().In(m.held.Rectangle) {
		m.held.Click()
	}
	return true
}

// Forget drops a drag or a click that is under way, since what it would change is gone.
func (c *Canvas) Forget() { c.mouse.held = Area{} }

// areasAt returns the areas that hold a pixel, from the innermost out to the panel that they are on.
func (c *Canvas) areasAt(pixel image.Point) (under []Area) {
	for _, a := range slices.Backward(c.Areas) {
		if !pixel.In(a.Rectangle) {
			continue
		}
		under = append(under, a)
		if a.wheel != nil {
			break
		}
	}
	return under
}
