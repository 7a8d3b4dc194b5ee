package hud

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A Row is a line of a card. Texts line up to the right of the labels, but for those that have none.
type Row struct {
	Label, Text string
	// Color is the text's. Zero means [Bright].
	Color color.NRGBA
}

// Heading returns a row that stands out.
func Heading(text string) Row { return Row{Text: text, Color: Accent} }

const (
	fontSize = 13
	margin   = 12 // around the frame, and between cards
)

// Anchor returns a point of the frame within its margins: 0, 0 is the top left and 1, 1 the bottom right.
func (c *Canvas) Anchor(x, y float32) math3d.Vec2 {
	inner := c.dst.Rect.Inset(c.Pixels(margin))
	return math3d.V2(float32(inner.Min.X)+x*float32(inner.Dx()), float32(inner.Min.Y)+y*float32(inner.Dy()))
}

// Card draws columns of rows on a dark panel, with smaller letters if the frame is short of room.
// The point of the card that x and y name, as for [Canvas.Anchor], goes to at, but a card that
// hangs from there (y is 0) moves down until it is clear of earlier ones. Card returns its place.
func (c *Canvas) Card(at math3d.Vec2, x, y float32, columns ...[]Row) image.Rectangle {
	if len(columns[0]) == 0 {
		return image.Rectangle{}
	}
	key := fmt.Sprintf("%v %v %#v", c.scale, c.dst.Rect, columns)
	card := cmp.Or(c.cards[key], c.older[key])
	if card == nil {
		size, room := c.Pixels(fontSize), c.dst.Rect.Inset(c.Pixels(margin)).Size()
		for size > 6 && !layOut(nil, size, columns).In(image.Rectangle{Max: room}) {
			size--
		}
		card = image.NewRGBA(layOut(nil, size, columns))
		radius := float32(size) / 2
		corner := math3d.V2(float32(card.Rect.Dx())-radius, float32(card.Rect.Dy())-radius)
		(&Canvas{dst: card}).Fill(Dark, rounded(math3d.V2(radius, radius), corner, radius))
		layOut(card, size, columns)
	}
	c.cards[key] = card
	corner := image.Pt(int(at.X-x*float32(card.Rect.Dx())), int(at.Y-y*float32(card.Rect.Dy())))
	place := card.Rect.Add(corner)
	if y == 0 {
		for i := 0; i >= 0; {
			if i = slices.IndexFunc(c.hanging, place.Overlaps); i >= 0 {
				place = place.Add(image.Pt(0, c.hanging[i].Max.Y-place.Min.Y))
			}
		}
		c.hanging = append(c.hanging, place.Inset(-c.Pixels(margin/2)))
	}
	draw.Draw(c.dst, place, card, image.Point{}, draw.Over)
	return place
}

// layOut returns the bounds of a card, and writes its text if dst is not nil.
func layOut(dst *image.RGBA, size int, columns [][]Row) (bounds image.Rectangle) {
	write := func(at image.Point, s string, paint color.NRGBA) {
		text := engine.Text{Size: float32(size), Color: paint}
		bounds = bounds.Union(image.Rectangle{Max: at.Add(text.Measure(s))})
		if dst != nil {
			text.Draw(dst, at, s)
		}
	}
	padding, left := image.Pt(size*5/6, size/2), size*5/6
	for _, rows := range columns {
		indent := 0
		for _, row := range rows {
			indent = max(indent, engine.Text{Size: float32(size)}.Measure(row.Label).X+size)
		}
		for i, row := range rows {
			at := image.Pt(left, padding.Y+i*(size*7/5))
			if row.Label != "" {
				write(at, row.Label, Dim)
				at.X += indent
			}
			write(at, row.Text, cmp.Or(row.Color, Bright))
		}
		left = bounds.Max.X + 2*size
	}
	bounds.Max = bounds.Max.Add(padding)
	return bounds
}

// Letter writes a short text about a point.
func (c *Canvas) Letter(paint color.NRGBA, center math3d.Vec2, s string) {
	text := engine.Text{Size: 11 * c.scale, Color: paint}
	size := text.Measure(s)
	text.Draw(c.dst, image.Pt(int(center.X+0.5-float32(size.X)/2), int(center.Y-float32(size.Y)/2)), s)
}

// Wrap breaks a text into rows of at most width letters, between words where it can.
func Wrap(text string, width int, paint color.NRGBA) (rows []Row) {
	for rest := []rune(text); len(rest) > 0; {
		line := string(rest[:min(width, len(rest))])
		if space := strings.LastIndexByte(line, ' '); len(rest) > width && space > 0 {
			line = line[:space+1]
		}
		rows, rest = append(rows, Row{Text: strings.TrimSpace(line), Color: paint}), rest[len([]rune(line)):]
	}
	return rows
}
