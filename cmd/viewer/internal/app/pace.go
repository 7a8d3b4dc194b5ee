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

// cost guesses the time for a frame's pixels, as a share of that at full size with one sample.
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
	quality quality // for the next frame
	last    quality
	seconds [len(scales)]float64 // what a frame should take at each quality
}

// record takes the time of a frame that was drawn at p.quality.
func (p *pace) record(took time.Duration, samples int) {
	now, seconds, drift := p.quality, max(took, 1).Seconds(), 1.0
	if before := p.seconds[now]; now == p.last && before > 0 {
		seconds = (2*before + seconds) / 3 // one slow frame is no trend
		drift = seconds / before
	}
	// Another quality takes as long if geometry is all the work, and in proportion if pixels are.
	// One that is untried gets the more hopeful figure, and so gets tried.
	for q := range roughest + 1 {
		scaled := seconds * q.cost(samples) / now.cost(samples)
		p.seconds[q] = min(max(p.seconds[q]*drift, min(seconds, scaled)), max(seconds, scaled))
	}
	// Pixels are given up only while that gains something.
	goal := max(budget.Seconds(), 1.25*p.seconds[roughest])
	for p.last, p.quality = now, best; p.quality < roughest; p.quality++ {
		// Going back up takes some slack, or the picture would flicker between two qualities.
		if s := p.seconds[p.quality]; s <= 0.9*goal || s <= goal && p.quality >= now {
			break
		}
	}
}
