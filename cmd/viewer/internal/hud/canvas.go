// Package hud draws flat shapes and a user interface over a finished picture. The interface is
// described anew in each frame, as panels of widgets, and the next frame's mouse works what was drawn.
package hud

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/vector"

	"github.com/facet/facet/math3d"
)

// The colors.
var (
	Accent = color.NRGBA{255, 166, 51, 255}
	Bright = color.NRGBA{240, 242, 246, 255}
	Dim    = color.NRGBA{156, 164, 178, 255}
	Alarm  = color.NRGBA{255, 112, 102, 255}
	Dark   = color.NRGBA{31, 34, 41, 255}
	// Axes are for X, Y and Z.
	Axes = [3]color.NRGBA{{240, 82, 92, 255}, {132, 204, 62, 255}, {72, 150, 250, 255}}
)

// Faded returns a color with another alpha.
func Faded(c color.NRGBA, alpha uint8) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, alpha} }

// A Canvas draws on one frame after another. Places are in pixels; widths and sizes are in points,
// which are larger on a HiDPI screen.
type Canvas struct {
	// Mask, if set, chooses the pixels that Fill, Stroke and Disc may paint.
	Mask func(image.Point) bool

	// Areas are where this frame's widgets lie, the topmost last.
	Areas []Area

	dst          *image.RGBA
	scale        float32
	pen          vector.Rasterizer
	coverage     image.Alpha          // of a masked shape
	masks, older map[any]*image.Alpha // the texts, icons and discs of this frame, and of the last
	scrolls      map[string]float32   // the first row in view, by the panel's name
	mouse        mouse
}

// Begin starts a frame. Scale is the pixels in a point.
func (c *Canvas) Begin(frame *image.RGBA, scale float32) {
	c.dst, c.scale, c.Areas = frame, scale, c.Areas[:0]
	c.masks, c.older = map[any]*image.Alpha{}, c.masks
}

// Pixels converts a length in points.
func (c *Canvas) Pixels(points float32) int { return int(points*c.scale + 0.5) }

// Fill paints polygons. Those that overlap must wind the same way.
func (c *Canvas) Fill(paint color.NRGBA, polygons ...[]math3d.Vec2) {
	var area image.Rectangle
	for _, polygon := range polygons {
		for _, p := range polygon {
			if !(p.Len() < 1<<17) { // the rasterizer would walk all the way there
				return
			}
			area = area.Union(image.Rect(int(p.X)-1, int(p.Y)-1, int(p.X)+2, int(p.Y)+2))
		}
	}
	if area = area.Intersect(c.dst.Rect); area.Empty() {
		return
	}
	c.pen.Reset(area.Dx(), area.Dy())
	for _, polygon := range polygons {
		to := c.pen.MoveTo
		for _, p := range polygon {
			to(p.X-float32(area.Min.X), p.Y-float32(area.Min.Y))
			to = c.pen.LineTo
		}
		c.pen.ClosePath()
	}
	if c.Mask == nil {
		c.pen.Draw(c.dst, area, image.NewUniform(paint), image.Point{})
		return
	}
	pixels := area.Dx() * area.Dy()
	c.coverage = image.Alpha{Pix: slices.Grow(c.coverage.Pix[:0], pixels)[:pixels], Stride: area.Dx(), Rect: c.pen.Bounds()}
	c.pen.DrawOp = draw.Src
	c.pen.Draw(&c.coverage, c.coverage.Rect, image.Opaque, image.Point{})
	for i, covered := range c.coverage.Pix {
		if covered != 0 && !c.Mask(area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx()))) {
			c.coverage.Pix[i] = 0
		}
	}
	draw.DrawMask(c.dst, area, image.NewUniform(paint), image.Point{}, &c.coverage, image.Point{}, draw.Over)
}

// Stroke draws a line through two points, or a loop through more.
func (c *Canvas) Stroke(paint color.NRGBA, width float32, points ...math3d.Vec2) {
	var quads [][]math3d.Vec2
	for i, a := range points {
		b := points[(i+1)%len(points)]
		along := b.Sub(a).Normalize().Scale(width * c.scale / 2)
		side := math3d.V2(-along.Y, along.X)
		if i == 0 || len(points) > 2 {
			quads = append(quads, []math3d.Vec2{a.Add(side), b.Add(side), b.Sub(side), a.Sub(side)})
		}
	}
	c.Fill(paint, quads...)
}

// Disc paints a circle.
func (c *Canvas) Disc(paint color.NRGBA, center math3d.Vec2, radius float32) {
	c.Fill(paint, circle(center, radius*c.scale))
}

func circle(center math3d.Vec2, radius float32) (outline []math3d.Vec2) {
	const corners = 48
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / corners)
		outline = append(outline, center.Add(math3d.V2(float32(cos), float32(sin)).Scale(radius)))
	}
	return outline
}

// Stamp returns a function that paints a small disc about a pixel's top left corner, quickly
// enough to trace an outline with.
func (c *Canvas) Stamp(paint color.NRGBA, radius float32) func(image.Point) {
	disc, source := c.disc(radius*c.scale), image.NewUniform(paint)
	return func(p image.Point) {
		draw.DrawMask(c.dst, disc.Rect.Add(p), source, image.Point{}, disc, disc.Rect.Min, draw.Over)
	}
}

// Wash paints a few pixels, with less ado than [Canvas.Box].
func (c *Canvas) Wash(paint color.NRGBA, r image.Rectangle) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for row := c.dst.Pix[c.dst.PixOffset(r.Min.X, y):][:4*r.Dx()]; len(row) > 0; row = row[4:] {
			for i, value := range [...]uint8{paint.R, paint.G, paint.B} {
				row[i] += uint8((int(value) - int(row[i])) * int(paint.A) / 255)
			}
		}
	}
}

// Box paints a rectangle with round corners.
func (c *Canvas) Box(paint color.NRGBA, r image.Rectangle, radius float32) {
	n, source := min(c.Pixels(radius), r.Dx()/2, r.Dy()/2), image.NewUniform(paint)
	inner, disc := r.Inset(n), c.disc(float32(n))
	for _, band := range []image.Rectangle{
		image.Rect(inner.Min.X, r.Min.Y, inner.Max.X, inner.Min.Y),
		image.Rect(r.Min.X, inner.Min.Y, r.Max.X, inner.Max.Y),
		image.Rect(inner.Min.X, inner.Max.Y, inner.Max.X, r.Max.Y),
	} {
		draw.Draw(c.dst, band, source, image.Point{}, draw.Over)
	}
	for x, dx := range map[int]int{-n: inner.Min.X, n: inner.Max.X} {
		for y, dy := range map[int]int{-n: inner.Min.Y, n: inner.Max.Y} {
			quarter := image.Rect(0, 0, x, y)
			draw.DrawMask(c.dst, quarter.Add(image.Pt(dx, dy)), source, image.Point{}, disc, quarter.Min, draw.Over)
		}
	}
}
