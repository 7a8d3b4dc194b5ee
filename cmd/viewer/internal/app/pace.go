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
	quality quality
	seconds float64 // what recent frames took
	last    quality // of those frames
	// gains holds how many times as fast each quality proved as the one before it, or zero if that
	// is untried. Where the time goes into geometry, fewer pixels gain next to nothing.
	gains [len(scales)]float64
}

// record takes the time of a frame that was drawn at p.quality.
func (p *pace) record(took time.Duration, samples int) {
	q, seconds := p.quality, max(took, 1).Seconds()
	switch {
	case p.seconds == 0:
	case q == p.last:
		seconds = (2*p.seconds + seconds) / 3 // one slow frame is no trend
	case q == p.last-1:
		p.gains[p.last] = min(seconds/p.seconds, q.cost(samples)/p.last.cost(samples))
	case q == p.last+1:
		p.gains[q] = min(p.seconds/seconds, p.last.cost(samples)/q.cost(samples))
	}
	p.seconds, p.last = seconds, q
	for p.quality < roughest && seconds*p.quality.cost(samples)/q.cost(samples) > budget.Seconds() {
		p.quality++
	}
	// Going back up takes some slack, or the picture would flicker between two qualities.
	if q > best && seconds*max(p.gains[q], 1) < 0.9*budget.Seconds() {
		p.quality--
	}
}
