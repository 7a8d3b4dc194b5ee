package pipeline

import (
	"fmt"
	"iter"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/splat"
)

// A worker is the scratch memory of one goroutine, which stays in its core's cache.
type worker struct {
	// These are large and come first, where they are aligned for vectors.
	batch   shade.Batch
	colors  shade.ColorBuffer
	edges   shade.Edges
	weights lanes.Floats // of listed fragments
	aBuffer shade.ABuffer
	raster  raster.Tile

	solid            []raster.VisibilityBuffer // the nearest surfaces that hide what is behind them
	shown            []patch                   // what solid may hold
	blended, glass   []*draw
	peeled, unglazed []raster.VisibilityBuffer // the farthest glass that is peeled, and solid without any glass
	transmittances   []raster.Transmittance    // of the blended surfaces, if there are any
	piecesPerBlock   int                       // in the last region that was blended
	mostPerBlock     int                       // in any region of the frame

	splats   *splat.Tile     // made when a frame first has any
	overlays *shade.Overlays // theirs, if the tile that is being painted has any

	surfaces  []shade.Surfaces // for each sample, if there are edges
	alphaTest alphaTest
	blending  blending
	sampling  sampling
	slabs     *shade.SlabTile
	stencil   stencil
	fragments raster.Fragments
	mesh      shade.Mesh

	call    ShaderCall
	failure error
	busy    bool // in the middle of a tile
}

// release lets go of all that the last tile referred to.
func (w *worker) release() {
	w.mostPerBlock = 0
	w.mesh, w.blending, w.sampling = shade.Mesh{}, blending{}, sampling{}
	w.raster.Release()
	if w.splats != nil {
		w.splats.Release()
	}
}

// A tile is a worker at work on one tile of a pass. It writes only the worker's memory and its own
// part of the pass's output.
type tile struct {
	*worker
	pass *bins
}

// A patch is the blocks of a tile where a draw may show.
type patch struct {
	*draw
	blocks raster.Rect
}

// rasterize finds the solid surface that each sample of a tile sees.
func (t tile) rasterize(column, row int) {
	r := &t.raster
	r.Start(&t.pass.camera.View, column*t.pass.spacing(), row*t.pass.spacing())
	r.LeaveApron(int32(t.pass.apron))
	t.solid = prepared.Resized(t.solid, len(r.Samples))
	r.Target, r.Stop = t.solid, t.pass.ctx.Done()
	t.shown, t.blended, t.glass, t.transmittances = t.shown[:0], t.blended[:0], t.glass[:0], t.transmittances[:0]

	cleared := false
	for _, b := range t.pass.rows[row] {
		if column < int(b.first) || column > int(b.last) || t.stopped() {
			continue
		}
		if !cleared {
			r.Clear(t.solid)
			cleared = true
		}
		switch d := &t.pass.draws[b.draw]; {
		case t.pass.peel != nil && transmits(d.item):
			t.glass = append(t.glass, d)
		case d.alphaMode == prepared.Blend && d.item.Cap == nil:
			t.blended = append(t.blended, d)
		default:
			t.drawSolid(d, t.pass.blendCutoff)
			if d.item.Program.Translucent { // what is not solid of it goes to a tint
				t.blended = append(t.blended, d)
			}
		}
	}
	if len(t.glass) > 0 {
		t.peelGlass(column, row)
	}
}

// drawSolid adds a draw to the solid surfaces. A blended one is taken for a mask that is cut off at blendCutoff.
func (t tile) drawSolid(d *draw, blendCutoff float32) {
	var blocks raster.Rect
	switch {
	case d.item.Cap != nil:
		blocks = t.drawCap(d)
	case d.alphaMode == prepared.Opaque:
		blocks = t.raster.Draw(&d.Draw)
	default:
		blocks = t.drawMasked(d, blendCutoff)
	}
	if !blocks.Empty() {
		t.shown = append(t.shown, patch{d, blocks})
	}
}

func (t tile) stopped() bool { return parallel.Stopped(t.raster.Stop) }

// noInputs stand in for inputs that cannot be linked, while the frame fails.
var noInputs prepared.Inputs

// linked returns some inputs of an item, ready to use.
func (t tile) linked(it *Item, inputs *prepared.Inputs) *prepared.Inputs {
	if err := inputs.Link(t.pass.ctx, t.pass.memory); err != nil {
		if t.failure == nil {
			t.failure = fmt.Errorf("material %q: %w", it.Program.Name, err)
		}
		return &noInputs
	}
	return inputs
}

// batches yields the fragments that a patch has in buffers, up to together of them at a time, with
// t.mesh ready to interpolate.
func (t tile) batches(p patch, buffers []raster.VisibilityBuffer, together int) iter.Seq[*shade.Batch] {
	return func(yield func(*shade.Batch) bool) {
		f, b, ready := &t.fragments, &t.batch, false
		for s := 0; s < len(buffers); s += together {
			samples := raster.Samples{
				Buffers: buffers[s:min(s+together, len(buffers))], Offsets: t.raster.Samples[s:],
				Transmittances: t.transmittances[min(s, len(t.transmittances)):], Share: 1 / float32(len(buffers)),
			}
			f.Collect(&p.Draw, p.blocks, samples)
			if f.Len > 0 && !ready {
				t.useMesh(p.draw)
				ready = true
			}
			for first := 0; first < f.Len && !t.stopped(); first += lanes.Batch {
				b.Location, b.ID, b.Weight, b.Len = f.Location[first:], f.ID[first:], f.Weight[first:], min(f.Len-first, lanes.Batch)
				if !yield(b) {
					return
				}
			}
		}
	}
}

// useMesh readies t.mesh for a draw.
func (t tile) useMesh(d *draw) {
	it, m := d.item, &t.mesh
	*m = shade.Mesh{
		Geometry: d.Geometry, Attributes: it.Geometry.Attributes, FirstID: d.FirstID, InverseSize: it.Geometry.InverseSize,
		TileFromMesh: t.raster.FromMesh(&d.Draw), WorldFromMesh: raster.RowsOf(it.WorldFromMesh, t.pass.camera.Eye),
		Step: t.pass.camera.filterWidth(), Handedness: d.handedness, DoubleSided: it.Program.DoubleSided && d.Edges != 1,
	}
	m.NormalFromMesh = m.WorldFromMesh.ForNormals()
	m.Segments = d.Edges == 1
	m.HasNormals = m.HasNormals && (it.Program.Model != prepared.Flat || m.Segments)
	if it.Program.Translucent || transmits(it) {
		placed := it.WorldFromMesh
		axis := func(i int) float32 { return math3d.V3(placed[i], placed[i+1], placed[i+2]).Len() }
		m.Scale = math3d.V3(axis(0), axis(4), axis(8))
	}
}
