package hud

import (
	"cmp"
	"image"
	"image/color"

	"github.com/facet/facet/math3d"
)

// A Panel is rows of widgets on a dark plate.
type Panel struct {
	// Name tells it from other panels, so that it stays where it was scrolled to.
	Name string
	// Width and RowHeight are in points. Zero means what the rows need, and that of a line of text.
	Width, RowHeight float32
	// Head and Foot are the first and last rows.
	Head, Foot []Widget
	// Row makes each of the Len rows between them, which scroll. It is asked only for those in view.
	Row func(i int) Widget
	Len int
	// MostRows, if set, is how many of those are in view at most.
	MostRows int
	// Reveal, if set, is a row to scroll into view.
	Reveal *int
}

// List returns a panel whose rows all scroll.
func List(name string, width float32, rows ...Widget) Panel {
	return Panel{Name: name, Width: width, Len: len(rows), Row: func(i int) Widget { return rows[i] }}
}

// The height of a row, and the space around a panel's rows, in points.
const rowHeight, padding = 24, 5

// Panel draws a panel in some room, and returns its place. It lies at the room's top left if x and y
// are 0, and at its bottom right if they are 1.
func (c *Canvas) Panel(p Panel, room image.Rectangle, x, y float32) image.Rectangle {
	fixed, height, pad := len(p.Head)+len(p.Foot), max(c.Pixels(cmp.Or(p.RowHeight, rowHeight)), 1), c.Pixels(padding)
	if fixed+p.Len == 0 {
		return image.Rectangle{}
	}
	shown := min(max((room.Dy()-2*pad)/height-fixed, 1), p.Len, cmp.Or(p.MostRows, p.Len))
	first := c.scroll(p, shown)
	rows := append([]Widget{}, p.Head...)
	for i := range shown {
		rows = append(rows, p.Row(first+i))
	}
	rows = append(rows, p.Foot...)

	size := image.Pt(c.Pixels(p.Width), len(rows)*height+2*pad)
	for i := 0; i < len(rows) && p.Width == 0; i++ {
		size.X = max(size.X, c.width(rows[i], height)+2*pad)
	}
	size.X = min(size.X, room.Dx())
	spare := room.Size().Sub(size)
	place := image.Rectangle{Max: size}.Add(room.Min).Add(image.Pt(int(x*float32(spare.X)), int(y*float32(spare.Y))))
	c.Box(color.NRGBA{70, 75, 86, 255}, place, cornerRadius+padding-1)
	c.Box(Dark, place.Inset(max(c.Pixels(0.7), 1)), cornerRadius+padding-2)
	c.Areas = append(c.Areas, Area{place, Widget{wheel: func(notches float32) { c.scrolls[p.Name] -= 3 * notches }}})
	inner := place.Inset(pad)
	for i, row := range rows {
		c.Place(row, image.Rect(inner.Min.X, 0, inner.Max.X, height).Add(image.Pt(0, inner.Min.Y+i*height)))
	}
	if top := inner.Min.Y + len(p.Head)*height; shown < p.Len {
		c.scrollBar(p, image.Rect(inner.Max.X-pad, top, place.Max.X, top+shown*height), first, shown)
	}
	return place
}

// scroll returns the first row in view.
func (c *Canvas) scroll(p Panel, shown int) int {
	if c.scrolls == nil {
		c.scrolls = map[string]float32{}
	}
	at := c.scrolls[p.Name]
	if p.Reveal != nil && (*p.Reveal < int(at) || *p.Reveal >= int(at)+shown) {
		at = float32(*p.Reveal - shown/2)
	}
	c.scrolls[p.Name] = min(max(at, 0), float32(p.Len-shown))
	return int(c.scrolls[p.Name])
}

func (c *Canvas) scrollBar(p Panel, track image.Rectangle, first, shown int) {
	length := max(track.Dy()*shown/p.Len, min(c.Pixels(rowHeight), track.Dy()/2))
	travel, left := track.Dy()-length, track.Max.X-c.Pixels(padding+1)
	top := track.Min.Y + travel*first/(p.Len-shown)
	c.Box(Faded(Bright, 90), image.Rect(left, top, left+c.Pixels(4), top+length), 2)
	c.Areas = append(c.Areas, Area{track, Widget{drag: func(cursor math3d.Vec2) {
		c.scrolls[p.Name] = (cursor.Y - float32(track.Min.Y+length/2)) / float32(max(travel, 1)) * float32(p.Len-shown)
	}}})
}

// Cover shades all that has been drawn, and keeps the mouse from it. Click, which may be nil, takes
// the clicks there.
func (c *Canvas) Cover(shade uint8, click func()) {
	c.Box(color.NRGBA{A: shade}, c.dst.Rect, 0)
	c.Areas = append(c.Areas, Area{c.dst.Rect, Widget{Click: click, wheel: func(float32) {}}})
}

// Label writes a text on a plate above a point. The mouse passes through it.
func (c *Canvas) Label(text string, at math3d.Vec2) {
	w, height, areas := Widget{Text: text, Centered: true}, c.Pixels(rowHeight), c.Areas
	width := min(c.width(w, height)+2*c.Pixels(2), c.dst.Rect.Dx())
	corner := image.Pt(min(max(int(at.X)-width/2, 0), c.dst.Rect.Dx()-width), max(int(at.Y)-height-c.Pixels(padding), 0))
	place := image.Rect(0, 0, width, height).Add(corner)
	c.Box(color.NRGBA{12, 13, 16, 240}, place, cornerRadius)
	c.Place(w, place)
	c.Areas = areas
}

// End finishes a frame, with the tip of the widget under the cursor.
func (c *Canvas) End() {
	over := c.mouse.over
	if over.Tip == "" || over.Rectangle == c.mouse.pressed {
		return
	}
	at := math3d.V2(float32(over.Min.X+over.Max.X)/2, float32(over.Max.Y+c.Pixels(rowHeight+3*padding)))
	if int(at.Y) > c.dst.Rect.Max.Y {
		at.Y = float32(over.Min.Y)
	}
	c.Label(over.Tip, at)
}
