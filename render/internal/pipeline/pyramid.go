package pipeline

import (
	"image"
	"math"

	"github.com/facet/facet/render/internal/shade"
)

// A pyramid is a picture whose smaller levels are computed on all cores.
type pyramid struct {
	shade.Pyramid
	level int             // that being computed
	stale image.Rectangle // its texels that need it
}

// reduce computes the levels from the picture.
func (p *pyramid) reduce(r *Runner) {
	p.reduceAround(r, image.Rect(0, 0, math.MaxInt32, math.MaxInt32))
}

// reduceAround brings the levels up to date with some pixels of the picture.
func (p *pyramid) reduceAround(r *Runner, changed image.Rectangle) {
	const reach = 2 // of the filter, with rounding
	for p.level, p.stale = 1, changed; p.level < p.Levels(); p.level++ {
		p.stale = image.Rectangle{p.stale.Min.Div(2), p.stale.Max.Div(2)}.Inset(-reach).Intersect(image.Rect(0, 0, math.MaxInt32, p.Rows(p.level)))
		r.EachRow(p.stale.Dy(), p)
	}
}

func (p *pyramid) Row(y int) {
	shade.ReduceRow(&p.Pyramid, p.level, p.stale.Min.Y+y, p.stale.Min.X, p.stale.Max.X)
}
