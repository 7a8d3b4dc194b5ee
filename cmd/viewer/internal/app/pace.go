package app

import (
	"image"
	"time"
)

// A quality is a way to draw for less. The first is what the user asked for; the others have one
// sample for each pixel, and fewer and fewer pixels.
type quality int

// scales holds each quality's share of the picture's width and height.
var scales = [...]float64{1, 1, 3.0 / 4, 1.0 / 2, 3.0 / 8, 1.0 / 4}

const (
	best     quality = 0
	roughest         = quality(len(scales) - 1)
)

func (q quality) size(full image.Point) image.Point {
	return image.Pt(max(int(float64(full.X)*scales[q]), 1), max(int(float64(full.Y)*scales[q]), 1))
}

// cost guesses a frame's time, as a share of that of a full-size frame with one sample.
func (q quality) cost(samples int) float64 {
	if q == best {
		return 0.75 + float64(samples)/4
	}
	return scales[q] * scales[q]
}

// budget leaves the rest of a thirtieth of a second for the overlays and the window.
const budget = 25 * time.Millisecond

// A pace chooses the best quality that keeps up with a moving picture.
type pace struct {
	quality quality
	unit    float64 // the recent seconds for a cost of 1
}

// record takes the time of a frame that was drawn at p.quality.
func (p *pace) record(took time.Duration, samples int) {
	unit := took.Seconds() / p.quality.cost(samples)
	if p.unit > 0 {
		unit = (2*p.unit + unit) / 3 // one slow frame is no trend
	}
	p.unit = unit
	for p.quality < roughest && unit*p.quality.cost(samples) > budget.Seconds() {
		p.quality++
	}
	// Going back up takes some slack, or the picture would flicker between two qualities.
	for p.quality > best && unit*(p.quality-1).cost(samples) < 0.8*budget.Seconds() {
		p.quality--
	}
}
