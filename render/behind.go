package render

import (
	"slices"

	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
)

func transmits(p *part) bool { return p.program.look.Has(shade.Transmission) }

// drawBehind draws the picture that transmissive surfaces refract: all but themselves, as light.
func (r *Renderer) drawBehind() {
	if !slices.ContainsFunc(r.programs.inUse(), func(p *program) bool { return p.look.Has(shade.Transmission) }) {
		return
	}
	l, s := r.camera, &r.scene
	l.Samples = raster.Pattern(1)
	s.Behind.Resize(l.Width, l.Height)

	exposure, toneMap := s.Exposure, s.ToneMap
	s.Exposure, s.ToneMap = 1, shade.Keep
	r.run(pass{lens: l, parts: r.parts, skip: transmits, finish: func(w *worker) {
		w.paint()
		shade.Develop(&w.canvas, &w.background, &w.scene, &w.tile)
	}})
	s.Exposure, s.ToneMap = exposure, toneMap
	r.reduce(&s.Behind)
}

// reduce computes a pyramid's levels from its picture.
func (r *Renderer) reduce(p *shade.Pyramid) {
	const rows = 32
	r.pyramid = p
	for r.level = 1; r.level < p.Levels(); r.level++ {
		r.each((p.Rows(r.level)+rows-1)/rows, func(r *Renderer, _, piece int) {
			for y := piece * rows; y < min((piece+1)*rows, r.pyramid.Rows(r.level)); y++ {
				shade.ReduceRow(r.pyramid, r.level, y)
			}
		})
	}
}
