package app

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A view is all that decides a picture's pixels.
type view struct {
	scene   *engine.Scene
	edits   int
	camera  engine.Camera
	options render.Options
	size    image.Point
}

// A picture is a rendering of a view.
type picture struct {
	view    view
	quality quality
	image   image.NRGBA
	hasIDs  bool
	buffers render.Buffers
	stats   engine.Stats
	took    time.Duration
}

// A painter keeps a picture of the scene. A view that changes is drawn at once, as well as time
// allows. One that rests is then refined beside the event loop, so input never waits for that.
type painter struct {
	renderer     engine.Renderer
	pace         pace
	shown, spare picture
	changedAt    float64
	failed       bool
	refining     *job[struct{}] // it owns renderer and spare
}

// settleTime is how many seconds a view must rest to be worth refining.
const settleTime = 0.12

// update moves on toward the best picture of v, with IDs if they are wanted. It returns in how
// many seconds to call it again, or zero if that can wait for a change or for wake.
func (p *painter) update(ctx context.Context, v view, wantIDs bool, now float64, wake func()) (wait float64, err error) {
	if v != p.shown.view {
		p.stopRefining()
		err = p.render(ctx, &p.shown, v, p.pace.quality, wantIDs)
		p.pace.record(p.shown.took, v.options.Samples)
		p.changedAt, p.failed = now, err != nil
	} else if p.refining.finished() {
		if err = p.refining.err; err == nil {
			p.shown, p.spare = p.spare, p.shown
			p.pace = pace{} // each movement learns afresh, so that a slow spell is soon forgotten
			p.pace.record(p.shown.took, v.options.Samples)
		}
		p.refining, p.failed = nil, err != nil
	}
	if p.failed || p.refining != nil || p.shown.quality == best && (p.shown.hasIDs || !wantIDs) {
		return 0, err
	}
	if wait = p.changedAt + settleTime - now; wait > 0 {
		return wait, nil
	}
	p.refining = start(ctx, wake, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, p.render(ctx, &p.spare, v, best, wantIDs)
	})
	return 0, nil
}

func (p *painter) stopRefining() {
	p.refining.stop()
	p.refining = nil
}

func (p *painter) render(ctx context.Context, dst *picture, v view, q quality, withIDs bool) error {
	resize(&dst.image, q.size(v.size))
	p.renderer.Options = v.options
	if q != best {
		p.renderer.Samples = 1
	}
	if withIDs {
		p.renderer.Buffers = &dst.buffers
	}
	began := time.Now()
	err := p.renderer.Render(ctx, &dst.image, v.scene, v.camera)
	dst.view, dst.quality, dst.hasIDs = v, q, withIDs && err == nil
	dst.stats, dst.took = p.renderer.Stats(), time.Since(began)
	return err
}

// resize gives a picture another size, in its old memory if that will do.
func resize(img *image.NRGBA, size image.Point) {
	bytes := 4 * size.X * size.Y
	*img = image.NRGBA{Pix: slices.Grow(img.Pix[:0], bytes)[:bytes], Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}
}

// stretch copies the picture over all of dst, repeating pixels if it is smaller.
func (p *picture) stretch(dst *image.NRGBA) {
	from, to := p.image.Rect.Size(), dst.Rect.Size()
	if from == to {
		copy(dst.Pix, p.image.Pix)
		return
	}
	step, last := from.X<<16/to.X, -1
	for y := range to.Y {
		row, source := dst.Pix[y*dst.Stride:][:4*to.X], (2*y+1)*from.Y/(2*to.Y)
		if source == last {
			copy(row, dst.Pix[(y-1)*dst.Stride:])
			continue
		}
		line := p.image.Pix[source*p.image.Stride:]
		for x := range to.X {
			*(*[4]byte)(row[4*x:]) = [4]byte(line[4*((x*step+step/2)>>16):])
		}
		last = source
	}
}
