package render

import (
	"iter"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// A worker draws one tile after another, in memory that stays in its core's cache.
type worker struct {
	// These are large and come first, where they are aligned for vectors.
	batch  shade.Batch
	canvas shade.Canvas
	tile   raster.Tile

	*Renderer
	solid        []raster.Plane // the nearest surfaces that hide what is behind them
	layer, front []raster.Plane // the translucent surfaces being peeled, and those before
	veils        []raster.Veil

	masked, blended []*draw
	shown, peeled   []patch        // what solid and layer may hold
	samples         raster.Samples // those being shaded
	fragments       raster.Fragments
	mesh            shade.Mesh

	custom   Batch
	sampling steps
	failure  error
}

// A patch is the blocks of a tile where a draw may show.
type patch struct {
	*draw
	blocks raster.Rect
}

// rasterize finds the solid surface that each sample of a tile sees.
func (w *worker) rasterize(column, row int) {
	t := &w.tile
	t.Start(&w.pass.View, column*raster.Size, row*raster.Size)
	w.solid = resized(w.solid, len(t.Samples))
	t.Target, t.Front, t.Stop = w.solid, nil, w.ctx.Done()
	w.shown, w.masked, w.blended, w.veils = w.shown[:0], w.masked[:0], w.blended[:0], w.veils[:0]

	cleared := false
	for _, b := range w.rows[row] {
		if column < int(b.first) || column > int(b.last) || parallel.Stopped(t.Stop) {
			continue
		}
		if !cleared {
			t.Clear(w.solid)
			cleared = true
		}
		switch d := &w.draws[b.draw]; d.alphaMode {
		case Mask:
			w.masked = append(w.masked, d)
		case Blend:
			w.blended = append(w.blended, d)
		default:
			if blocks := t.Draw(&d.Draw); !blocks.Empty() {
				w.shown = append(w.shown, patch{d, blocks})
			}
		}
	}
	w.cutMasks()
}

// shadedTogether is how many samples share a fragment. Sixteen are thus shaded a quarter of a pixel
// at a time, which also smooths textures and highlights.
const shadedTogether = 4

// paint shades the tile onto the canvas, front to back, and reports whether it may show anything.
func (w *worker) paint() bool {
	w.blendLayers()
	for _, p := range w.shown {
		for b := range w.batches(p, w.solid, shadedTogether) {
			w.shade(p.draw)
			shade.Deposit(&w.canvas, b, &w.scene, &p.program.finish)
		}
	}
	return len(w.shown)+len(w.veils) > 0
}

// shade finds the light and the alpha of the worker's batch.
func (w *worker) shade(d *draw) {
	b, p, mesh := &w.batch, d.program, &w.mesh
	m := w.ready(p, &p.look)
	if mesh.Needs = p.look.needs; mesh.Needs&shade.NeedNormal != 0 {
		mesh.Needs |= w.lighting
	}
	if d.instance == &w.ground.instance {
		mesh.Needs |= shade.NeedPosition
	}
	shade.Interpolate(b, mesh, &w.scene, m)
	b.Surface(m, mesh)
	switch {
	case d.instance == &w.ground.instance:
		b.CatchShadows(&w.scene, m, mesh, &w.ground.Ground, w.Shadows)
	case p.shading == Normals:
		shade.ShowNormals(b)
	case p.Shader != nil:
		w.runShader(d)
	case p.shading == Unlit:
		b.ShowBaseColor()
	case p.shading == Gouraud:
		b.IlluminateCorners(&w.scene, m, mesh)
	default:
		b.Illuminate(&w.scene, m, mesh, true)
	}
}

// batches yields the fragments that a patch has in planes, up to together of them at a time, with
// w.samples set to those and w.mesh ready to interpolate.
func (w *worker) batches(p patch, planes []raster.Plane, together int) iter.Seq[*shade.Batch] {
	return func(yield func(*shade.Batch) bool) {
		f, b, ready := &w.fragments, &w.batch, false
		for s := 0; s < len(planes); s += together {
			w.samples = raster.Samples{
				First: s, Planes: planes[s:min(s+together, len(planes))], Offsets: w.tile.Samples[s:],
				Veils: w.veils[min(s, len(w.veils)):], Share: 1 / float32(len(planes)),
			}
			if f.Collect(&p.Draw, p.blocks, w.samples); f.Len > 0 && !ready {
				w.useMesh(p.draw)
				ready = true
			}
			for first := 0; first < f.Len && !parallel.Stopped(w.tile.Stop); first += lanes.Batch {
				b.Spot, b.ID, b.Weight, b.Len = f.Spot[first:], f.ID[first:], f.Weight[first:], min(f.Len-first, lanes.Batch)
				if !yield(b) {
					return
				}
			}
		}
	}
}

func (w *worker) useMesh(d *draw) {
	placed := &d.instance.WorldFromMesh
	w.mesh = shade.Mesh{
		Geometry: d.Geometry, Attributes: d.shape.Attributes, FirstID: d.FirstID, InverseSize: d.shape.inverseSize,
		TileFromMesh: w.tile.FromMesh(&d.Draw), WorldFromMesh: raster.RowsOf(placed, w.camera.eye),
		Step: w.pass.step(), Handedness: d.handedness, DoubleSided: d.program.DoubleSided && d.Edges != 1,
	}
	m := &w.mesh
	m.NormalFromMesh = m.WorldFromMesh.ForNormals()
	m.Segments = d.Edges == 1
	m.HasNormals = m.HasNormals && (d.program.shading != Flat || m.Segments)
	if d.program.look.Has(shade.Transmission) {
		axis := func(i int) float32 { return math3d.V3(placed[i], placed[i+1], placed[i+2]).Len() }
		m.Scale = math3d.V3(axis(0), axis(4), axis(8))
	}
}
