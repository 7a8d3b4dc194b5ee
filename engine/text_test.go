package engine

import (
	"bytes"
	"image"
	"image/color"
	"testing"
)

func TestTextFillsItsRectangleAndNoMore(t *testing.T) {
	const message = "Facet jqÅ\nline two|"
	for _, text := range []Text{{}, {Size: 31, Color: color.NRGBA{R: 255, A: 255}, Background: color.Black}} {
		img := image.NewNRGBA(image.Rect(0, 0, 300, 140))
		area := text.Draw(img, image.Pt(10, 20), message)
		var ink image.Rectangle
		for y := range img.Rect.Dy() {
			for x := range img.Rect.Dx() {
				if img.NRGBAAt(x, y).R > 128 && img.NRGBAAt(x, y).A > 128 {
					ink = ink.Union(image.Rect(x, y, x+1, y+1))
				}
			}
		}
		if !ink.In(area) || ink.Dx() < area.Dx()*3/4 || ink.Dy() < area.Dy()/2 || area.Size() != text.Measure(message) {
			t.Errorf("%+v: the letters take %v of %v", text, ink, area)
		}
		if panel := img.NRGBAAt(10, 20).A != 0; panel != (text.Background != nil) {
			t.Errorf("%+v: the corner is %v", text, img.At(10, 20))
		}
	}
}

func TestTextLineEndsAndTabs(t *testing.T) {
	a, b := image.NewNRGBA(image.Rect(0, 0, 90, 40)), image.NewNRGBA(image.Rect(0, 0, 90, 40))
	Text{}.Draw(a, image.Pt(-3, 0), "one\r\n\ttwo\r\n")
	Text{}.Draw(b, image.Pt(-3, 0), "one\n    two")
	if !bytes.Equal(a.Pix, b.Pix) {
		t.Error("line ends or tabs show")
	}
}

func BenchmarkTextPanel(b *testing.B) {
	img, page := image.NewNRGBA(image.Rect(0, 0, 1280, 720)), string(bytes.Repeat([]byte("The quick brown fox jumps over the lazy dog.\n"), 30))
	for b.Loop() {
		Text{Background: color.NRGBA{A: 200}}.Draw(img, image.Point{}, page)
	}
}
