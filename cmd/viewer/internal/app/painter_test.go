package app

import (
	"bytes"
	"image"
	"testing"
	"time"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

func TestPaceGivesUpSamplesAndThenPixels(t *testing.T) {
	for _, c := range []struct {
		fixed, full float64 // milliseconds for the geometry, and for all pixels at one sample
		want        quality
	}{{1, 5, best}, {1, 18, 1}, {1, 36, 2}, {1, 80, 3}, {1, 900, roughest}, {18, 20, 3}, {200, 20, best}, {100, 80, 3}} {
		for _, p := range []pace{{}, {quality: roughest}} {
			for frame := range 60 {
				took := c.fixed + c.full*p.quality.cost(4)
				if frame > 8 && p.quality != c.want && p.quality != c.want+1 {
					t.Fatalf("%+v: frame %d has quality %d and takes %v ms", c, frame, p.quality, took)
				}
				p.record(time.Duration(took*1e6), 4)
			}
		}
	}
}

func TestARoughPictureIsRefinedAtRest(t *testing.T) {
	d := sitDown(t)
	d.click(onLeft)
	d.moveTo(math3d.Vec2{})
	d.rest()
	fine := d.screen
	d.press('1')
	d.painter.pace.quality = 3
	d.do(engine.Event{Kind: engine.PressEvent, Key: engine.KeyEnter})
	equal(t, "the size while moving", d.painter.shown.image.Rect.Size(), image.Pt(320, 150))
	for _, p := range []image.Point{{0, 0}, {321, 221}, {639, 150}} {
		equal(t, "a stretched pixel", d.screen.NRGBAAt(p.X, p.Y), d.painter.shown.image.NRGBAAt(p.X/2, p.Y/2))
	}
	d.rest()
	equal(t, "the picture is as fine as before", bytes.Equal(d.screen.Pix, fine.Pix), true)
}

func TestAnEditStopsTheRefining(t *testing.T) {
	d := sitDown(t)
	d.click(onLeft)
	d.rest()
	d.painter.pace.quality = roughest
	d.do(engine.Event{Kind: engine.WheelEvent, Wheel: 1})
	d.now += time.Second
	d.tick()
	equal(t, "refining", d.painter.refining != nil, true)
	d.press(engine.KeyDelete) // the race detector sees any overlap
	d.rest()
	equal(t, "triangles in the picture", d.painter.shown.stats.Drawn+d.painter.shown.stats.Culled, 24)
}

func TestAnySizeAndScale(t *testing.T) {
	d := sitDown(t)
	d.click(onLeft)
	d.press('H')
	d.press('P')
	d.press('Y')
	for _, size := range []image.Point{{1, 1}, {0, 0}, {3, 500}, {800, 600}} {
		d.do(engine.Event{Kind: engine.ResizeEvent, Size: size, Scale: 2})
		d.rest()
	}
	equal(t, "the picture", d.painter.shown.image.Rect.Size(), image.Pt(800, 600))
	d.press('H')
	d.press('P')
	d.press('Y')
	d.press(engine.KeyEscape)
	d.click(onRight)
	equal(t, "the selection", names(d.selection.parts), "Right")
}
