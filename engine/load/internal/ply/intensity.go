package ply

import (
	"math"
	"slices"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/render"
)

// showIntensities colors a cloud in grays by the strength of its returns, if it has no colors or, as
// converters write for none, only black. Scanners agree on no range, so the grays span the cloud's
// own, but for the hundredth at each end, where reflectors and dropouts are.
func (r *reader) showIntensities() {
	m, c := r.model, &r.vertexColors
	if len(m.Points.Corners) == 0 || c.varied || len(c.values) > 0 && c.values[0] != (render.Color{A: c.values[0].A}) {
		return
	}
	var sample []float32
	for i := 0; i < len(r.intensities); i += 1 + len(r.intensities)>>16 {
		if math.Abs(float64(r.intensities[i])) <= math.MaxFloat32 {
			sample = append(sample, r.intensities[i])
		}
	}
	slices.Sort(sample)
	if len(sample) == 0 || sample[0] == sample[len(sample)-1] {
		return
	}
	low, high := sample[len(sample)/100], sample[len(sample)-1-len(sample)/100]
	*c = colors{full: 1}
	for _, value := range r.intensities {
		const darkest = 0.15 // which still shows a shape's shading
		gray := darkest + float32((1-darkest)*model.Unit((value-low)/(high-low)))
		c.values = model.Append(m, c.values, render.RGB(gray, gray, gray))
	}
}
