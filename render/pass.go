package render

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// A pass rasterizes parts through a lens, and does something with each tile.
type pass struct {
	lens
	parts []part
	// skip, if set, leaves parts out.
	skip func(*part) bool
	// cutoff, if set, turns blended surfaces into masks that are cut off there.
	cutoff float32
	// counted adds what is drawn to the frame's statistics.
	counted bool
	// finish runs for each tile, once its solid surfaces are known.
	finish func(*worker)
}

// A draw is a part as a pass sees it.
type draw struct {
	raster.Draw
	*part
	handedness float32
	alphaMode  AlphaMode
}

// passes is the memory that one pass after another uses.
type passes struct {
	pass     pass
	step     func(r *Renderer, worker, piece int)
	draws    []draw
	reaches  []raster.Footprint // of the draws, side by side for binning
	rows     [][]binned         // for each row of tiles
	sections []math3d.Plane
	seen     []atomic.Uint32

	pyramid *shade.Pyramid // the one being reduced
	level   int
}

// binned is a draw that may show in some tiles of a row.
type binned struct {
	nearest, draw int32
	first, last   int16 // columns
}

// placeChunk is how many parts are worth waking a worker for.
const placeChunk = 256

func (r *Renderer) run(p pass) {
	r.sections = p.appendSections(r.sections[:0], r.frame.Sections)
	p.Sections, r.scene.Perspective = r.sections, p.Perspective
	r.pass = p
	if n := len(p.parts); n > 0 && p.counted {
		r.seen = resized(r.seen, int(p.parts[n-1].endID())/raster.Fanout/32+1)
		clear(r.seen)
	}
	r.draws, r.reaches = resized(r.draws, max(len(r.draws), len(p.parts))), resized(r.reaches, len(p.parts))
	r.rows = resized(r.rows, tiles(p.Height))
	for len(r.workers) < min(parallel.Workers(r.Threads), len(r.rows)*tiles(p.Width)) {
		r.workers = append(r.workers, nil) // each is made by the goroutine that first uses it
	}

	r.each((len(p.parts)+placeChunk-1)/placeChunk, (*Renderer).place)
	r.each((len(r.rows)+r.rowsAtOnce()-1)/r.rowsAtOnce(), (*Renderer).bin)
	r.each(len(r.rows)*tiles(p.Width), (*Renderer).drawTile)
	for _, w := range r.workers {
		if w != nil {
			r.failIn(w.failure)
			r.stats.Drawn += w.tile.Drawn
			w.failure, w.tile.Drawn = nil, 0
		}
	}
}

func tiles(pixels int) int { return (pixels + raster.Size - 1) / raster.Size }

// each runs step for every piece, on all workers.
func (r *Renderer) each(pieces int, step func(r *Renderer, worker, piece int)) {
	if r.err == nil {
		r.step = step
		r.fail(r.group.Run(r.ctx, r.Threads, pieces, (*stepper)(r)))
	}
}

// A stepper is a renderer as a job, which keeps Do out of the API.
type stepper Renderer

// Do runs a piece of the current step.
func (s *stepper) Do(worker, piece int) { s.step((*Renderer)(s), worker, piece) }

// place makes draws of a chunk of the parts.
func (r *Renderer) place(_, chunk int) {
	p := &r.pass
	for i := chunk * placeChunk; i < min((chunk+1)*placeChunk, len(p.parts)); i++ {
		d := &r.draws[i]
		r.reaches[i].Rect = raster.NoRect()
		if p.skip == nil || !p.skip(&p.parts[i]) {
			if *d = r.drawOf(&p.parts[i]); p.Locate(&d.Draw) {
				r.reaches[i] = d.Footprint
			}
		}
	}
}

func (r *Renderer) drawOf(p *part) draw {
	m, fromMesh := p.program, raster.RowsOf(&p.instance.WorldFromMesh, r.pass.eye)
	d := draw{part: p, handedness: 1, alphaMode: m.AlphaMode, Draw: raster.Draw{
		Geometry: &p.shape.Geometry, FromMesh: r.pass.fromEye.Mul(&fromMesh), FirstID: p.firstID,
		DepthOffset: lanes.Clamp(m.DepthOffset, 0, 1), Uncut: p.instance.Helper,
	}}
	if p.instance.WorldFromMesh.Mirrors() {
		d.handedness = -1
	}
	if d.alphaMode == Blend && r.pass.cutoff > 0 {
		d.alphaMode = Mask
	}
	width := m.Width
	switch {
	case p.wired:
		d.Edges = 3
	case p.shape.topology == Lines:
		d.Edges, width = 1, cmp.Or(width, 1.5)
	case p.shape.topology == Points:
		d.Edges, width = 1, cmp.Or(width, 2)
	case !m.DoubleSided && m.shading != silhouette:
		d.Facing = d.handedness
	}
	if d.Edges > 0 {
		d.Radius = lanes.Clamp(width/2, 0, raster.MaxRadius)
	}
	if r.pass.counted && !p.shape.Segments && p.instance != &r.ground.instance {
		d.Seen = r.seen
	}
	return d
}

// rowsAtOnce is how many rows of tiles are binned in one piece of work.
func (r *Renderer) rowsAtOnce() int { return 1 + 16*placeChunk/(len(r.reaches)+1) }

// bin lists the draws of some rows of tiles, nearest first, so that they hide those after them.
func (r *Renderer) bin(_, piece int) {
	for y := piece * r.rowsAtOnce(); y < min((piece+1)*r.rowsAtOnce(), len(r.rows)); y++ {
		row := r.rows[y][:0]
		for i, f := range r.reaches {
			if int(f.Top) < (y+1)*raster.Size && int(f.Bottom) >= y*raster.Size {
				row = append(row, binned{f.Nearest, int32(i), int16(f.Left / raster.Size), int16(f.Right / raster.Size)})
			}
		}
		slices.SortFunc(row, func(a, b binned) int { return cmp.Or(cmp.Compare(b.nearest, a.nearest), cmp.Compare(a.draw, b.draw)) })
		r.rows[y] = row
	}
}

func (r *Renderer) drawTile(number, tile int) {
	if r.workers[number] == nil {
		r.workers[number] = new(worker)
	}
	w, columns := r.workers[number], tiles(r.pass.Width)
	w.Renderer = r
	w.rasterize(tile%columns, tile/columns)
	r.pass.finish(w)
}
