package render

import (
	"slices"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
)

// Surfaces with alpha are drawn by depth peeling (Everitt, "Interactive Order-Independent
// Transparency"): each round finds, for every sample, the nearest one behind the last round's.
// That needs no sorting and no lists, and is right where surfaces cross.

// peel draws the next layer of draws that lies before the solid surfaces, and lists what it may hold
// in w.peeled.
func (w *worker) peel(draws []*draw, first bool) {
	t, blocks := &w.tile, raster.NoRect()
	for _, d := range draws {
		blocks = blocks.Union(t.Reach(&d.Draw).Blocks())
	}
	w.layer, w.front, w.peeled = resized(w.front, len(w.solid)), w.layer, w.peeled[:0]
	if blocks.Empty() || parallel.Stopped(t.Stop) {
		return
	}
	for s := range w.layer {
		w.layer[s].CopyRows(&w.solid[s], blocks)
	}
	if t.Target, t.Front = w.layer, w.front; first {
		t.Front = nil
	}
	for _, d := range draws {
		if blocks := t.Draw(&d.Draw); !blocks.Empty() {
			w.peeled = append(w.peeled, patch{d, blocks})
		}
	}
}

// cutMasks adds to the solid surfaces the samples of masked ones whose alpha reaches their cut-off.
// It tests each sample, so holes are anti-aliased like any other edge.
func (w *worker) cutMasks() {
	opaque := len(w.shown)
	for first, holes := true, len(w.masked) > 0; holes; first = false {
		w.peel(w.masked, first)
		holes = false
		for _, p := range w.peeled {
			alpha, cutoff, found := &p.program.alpha, p.program.cutoff(w.pass.cutoff), false
			for b := range w.batches(p, w.layer, 1) {
				m := w.ready(p.program, alpha)
				w.mesh.Needs = alpha.needs
				shade.Interpolate(b, &w.mesh, &w.scene, m)
				b.Surface(m, &w.mesh)
				s := w.samples.First
				holes, found = shade.Stencil(b, &w.layer[s], &w.solid[s], cutoff) || holes, true
			}
			if !found {
				continue
			}
			if i := slices.IndexFunc(w.shown[opaque:], func(q patch) bool { return q.draw == p.draw }); i >= 0 {
				w.shown[opaque+i].blocks = w.shown[opaque+i].blocks.Union(p.blocks)
			} else {
				w.shown = append(w.shown, p)
			}
		}
	}
}

// blendLayers paints the blended surfaces, and if there are any, notes in w.veils how much of each
// sample's light passes them.
func (w *worker) blendLayers() {
	for first, found := true, len(w.blended) > 0; found; first = false {
		w.peel(w.blended, first)
		if first && len(w.peeled) > 0 {
			w.veils = resized(w.veils, len(w.solid))
			shade.ClearVeils(w.veils)
		}
		found = false
		for _, p := range w.peeled {
			for b := range w.batches(p, w.layer, shadedTogether) {
				w.shade(p.draw)
				shade.Deposit(&w.canvas, b, &w.scene, &p.program.finish)
				shade.Veil(b, w.samples.Planes, w.samples.Veils)
				found = true
			}
		}
	}
}
