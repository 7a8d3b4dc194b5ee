package engine

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Text is a way to write on a picture, in Go Mono. The zero value writes small white letters.
type Text struct {
	// Size is the font's size in pixels, up to 1024. Zero means 14.
	Size float32
	// Color is white if nil.
	Color color.Color
	// Background, if set, fills a panel behind the text, with a margin of half the size.
	Background color.Color
}

// Draw writes s, which may have several lines, with its top left corner at a point. It returns the
// rectangle that the text and its panel take.
func (t Text) Draw(dst draw.Image, at image.Point, s string) image.Rectangle {
	face := t.face()
	area := image.Rectangle{Min: at, Max: at.Add(t.measure(face, s))}
	if t.Background != nil {
		draw.Draw(dst, area, image.NewUniform(t.Background), image.Point{}, draw.Over)
	}
	pen := font.Drawer{Dst: dst, Src: image.White, Face: face}
	if t.Color != nil {
		pen.Src = image.NewUniform(t.Color)
	}
	baseline := at.Y + t.margin() + face.Metrics().Ascent.Ceil()
	for line := range strings.Lines(s) {
		pen.Dot = fixed.P(at.X+t.margin(), baseline)
		pen.DrawString(printable.Replace(line))
		baseline += t.lineHeight()
	}
	return area
}

var printable = strings.NewReplacer("\r", "", "\n", "", "\t", "    ")

// Measure returns the size of the rectangle that [Text.Draw] would take.
func (t Text) Measure(s string) image.Point { return t.measure(t.face(), s) }

func (t Text) measure(face font.Face, s string) (size image.Point) {
	for line := range strings.Lines(s) {
		size.X = max(size.X, font.MeasureString(face, printable.Replace(line)).Ceil())
		size.Y += t.lineHeight()
	}
	return size.Add(image.Pt(2, 2).Mul(t.margin()))
}

func (t Text) size() int { return min(max(floor(cmp.Or(t.Size, 14)+0.5), 1), 1024) }

func (t Text) lineHeight() int { return (5*t.size() + 3) / 4 }

func (t Text) margin() int {
	if t.Background == nil {
		return 0
	}
	return t.size() / 2
}

var goMono = sync.OnceValue(func() *opentype.Font { return must(opentype.Parse(gomono.TTF)) })

// face returns a new face, since goroutines cannot share one.
func (t Text) face() font.Face {
	return must(opentype.NewFace(goMono(), &opentype.FaceOptions{Size: float64(t.size()), DPI: 72, Hinting: font.HintingFull}))
}

// must is for calls on the built-in font, which no input can make fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
