package pipeline

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A rasterJob asks for items to be rasterized through a camera.
type rasterJob struct {
	frame  *Frame
	camera Camera
	items  []Item
	// scene is the light that tiles are shaded with, and background what shows behind them.
	scene      shade.Scene
	background shade.Background
	// skip, if set, leaves items out.
	skip func(*Item) bool
	// blendCutoff, if set, turns blended surfaces into masks that are cut off there, and leaves
	// additive ones out.
	blendCutoff float32
	// unoccluded takes all surfaces for blended ones, so that none hides another.
	unoccluded bool
	// tiles, if set, are the only ones to draw. Boxes then holds the box of each item, in the world.
	tiles *tileSet
	boxes []math3d.Box
	// apron is how many pixels each tile draws beyond its own on every side, to know their neighbors.
	apron int
	// peel, if set, takes the nearest surfaces of glass away.
	peel *peeling
	// counted asks for the number of triangles that survive culling.
	counted bool
	output  tileOutput
}

// A tileOutput is what a pass does with each tile, once its visibility buffer is complete.
type tileOutput interface{ store(t tile) }

// A draw is an item as one camera sees it.
type draw struct {
	raster.Draw
	item       *Item
	handedness float32
	alphaMode  prepared.AlphaMode
}

// bins are a job's draws, sorted into rows of tiles. Tiles only read them.
type bins struct {
	rasterJob
	ctx        context.Context
	memory     *prepared.Allowance
	draws      []draw
	footprints []raster.Footprint // of the draws, side by side for binning
	rows       [][]binned
	taken      []atomic.Int32 // how many tiles of each row
	sections   []math3d.Plane
	seen       []atomic.Uint32
}

// binned is a draw that may show in some tiles of a row.
type binned struct {
	nearest, draw int32
	first, last   int16 // columns
}

// placeChunk is how many items are worth waking a worker for.
const placeChunk = 256

// rasterize does a job. If that is counted, it returns the number of triangles drawn.
func (r *Runner) rasterize(job rasterJob) (drawn int) {
	b := &r.bins
	job.camera = job.camera.centered()
	b.sections = job.camera.appendSections(b.sections[:0], job.frame.Sections)
	job.camera.Sections, job.scene.Perspective, job.scene.Backward = b.sections, job.camera.Perspective, job.camera.Back
	b.rasterJob, b.ctx, b.memory = job, r.Context(), r.memory
	n := len(job.items)
	if n > 0 && job.counted {
		b.seen = prepared.Resized(b.seen, int(job.items[n-1].EndID())/raster.Fanout/32+1)
		clear(b.seen)
	}
	b.draws, b.footprints = prepared.Resized(b.draws, max(len(b.draws), n)), prepared.Resized(b.footprints, n)
	b.rows = prepared.Resized(b.rows, job.tilesOver(job.camera.Height))
	b.taken = prepared.Resized(b.taken, len(b.rows))
	clear(b.taken)

	r.Each(pieces(n, placeChunk), (*placing)(b))
	r.Each(pieces(len(b.rows), b.rowsAtOnce()), (*binning)(b))
	r.Each(len(b.rows)*min(len(r.workers), job.tilesOver(job.camera.Width)), (*tiling)(r))
	for _, w := range r.workers {
		if w != nil {
			r.Fail(w.failure)
			drawn += w.raster.Drawn
			w.failure, w.raster.Drawn = nil, 0
		}
	}
	return drawn
}

func (b *bins) release() {
	clear(b.draws)
	b.rasterJob, b.ctx, b.memory, b.draws = rasterJob{}, nil, nil, b.draws[:0]
}

// pieces returns how many pieces of a size it takes to hold n.
func pieces(n, size int) int { return (n + size - 1) / size }

// wants reports whether the job asks for any tile of a row from column first to last.
func (job *rasterJob) wants(row, first, last int) bool {
	return job.tiles == nil || job.tiles[row]>>first<<(31+first-last) != 0
}

func tiles(pixels int) int { return pieces(pixels, raster.Size) }

// spacing is the distance from one tile to the next.
func (job *rasterJob) spacing() int { return raster.Size - 2*job.apron }

// tilesOver returns how many tiles it takes to cover a side of the picture.
func (job *rasterJob) tilesOver(pixels int) int {
	return max(pieces(pixels-2*job.apron, job.spacing()), 1)
}

// placing is the job that makes draws of a chunk of the items.
type placing bins

func (p *placing) Do(_, chunk int) {
	b := (*bins)(p)
	for i := chunk * placeChunk; i < min((chunk+1)*placeChunk, len(b.items)); i++ {
		b.footprints[i].Rect = raster.NoRect()
		if b.leavesOut(i) {
			continue
		}
		d := &b.draws[i]
		*d = b.drawOf(&b.items[i])
		if b.camera.Locate(&d.Draw) && (d.item.Cap == nil || d.item.Cap.narrow(&b.camera, &d.Draw)) {
			b.footprints[i] = d.Footprint
		}
	}
}

func (job *rasterJob) leavesOut(i int) bool {
	if job.tiles != nil && job.tiles.count(job.camera.pixelsOf(job.boxes[i], 0)) == 0 {
		return true
	}
	it := &job.items[i]
	return job.skip != nil && job.skip(it) || job.blendCutoff > 0 && it.Program.Finish.Additive
}

func (b *bins) drawOf(it *Item) draw {
	p, fromMesh := it.Program, raster.RowsOf(it.WorldFromMesh, b.camera.Eye)
	d := draw{item: it, handedness: 1, alphaMode: p.AlphaMode, Draw: raster.Draw{
		Geometry: &it.Geometry.Geometry, FromMesh: b.camera.PictureFromEye.Mul(&fromMesh), FirstID: it.FirstID,
		DepthOffset: lanes.Clamp(p.DepthOffset, 0, 1),
	}}
	if it.Helper {
		d.Uncut = math.MaxUint64
	} else if it.Cap != nil {
		d.Uncut = 1 << it.Cap.Section
	}
	if it.WorldFromMesh.Mirrors() {
		d.handedness = -1
	}
	if b.unoccluded {
		d.alphaMode = prepared.Blend
	} else if b.blendCutoff > 0 && (d.alphaMode == prepared.Blend || p.Translucent) {
		d.alphaMode = prepared.Mask
	}
	width := p.Width
	switch {
	case it.Wireframe:
		d.Edges = 3
	case it.Geometry.Corners == 2:
		d.Edges, width = 1, cmp.Or(width, 1.5)
	case it.Geometry.Corners == 1:
		d.Edges, d.Points, d.Spread, width = 1, true, it.PointWidth/2*b.camera.Scale, cmp.Or(width, 2)
	case !p.DoubleSided && p.Model != prepared.DepthOnly,
		b.peel != nil && transmits(it) && p.Surface.Volume: // its thickness stands for the whole way through
		d.Facing = d.handedness
	}
	if d.Edges > 0 {
		d.Radius = lanes.Clamp(width/2, 0, raster.MaxRadius)
	}
	if b.counted && !it.Geometry.Segments && p.Model != prepared.ShadowCatcher && it.Cap == nil {
		d.Seen = b.seen
	}
	return d
}

// rowsAtOnce is how many rows of tiles are binned in one piece of work.
func (b *bins) rowsAtOnce() int { return 1 + 16*placeChunk/(len(b.footprints)+1) }

// binning is the job that lists the draws of some rows of tiles, nearest first, so that they hide
// those after them.
type binning bins

func (job *binning) Do(_, piece int) {
	b := (*bins)(job)
	for y := piece * b.rowsAtOnce(); y < min((piece+1)*b.rowsAtOnce(), len(b.rows)); y++ {
		row, spacing := b.rows[y][:0], b.spacing()
		for i, f := range b.footprints {
			if int(f.Top) >= y*spacing+raster.Size || int(f.Bottom) < y*spacing {
				continue
			}
			if first, last := (int(f.Left)-2*b.apron)/spacing, int(f.Right)/spacing; b.wants(y, first, last) {
				row = append(row, binned{f.Nearest, int32(i), int16(first), int16(last)})
			}
		}
		slices.SortFunc(row, func(a, b binned) int { return cmp.Or(cmp.Compare(b.nearest, a.nearest), cmp.Compare(a.draw, b.draw)) })
		b.rows[y] = row
	}
}

// tiling is the job that draws what is left of a row of tiles. Neighbors in a row share texels and
// pages of the picture, so a worker keeps a row to itself until the others come around to it again.
type tiling Runner

func (r *tiling) Do(number, piece int) {
	if r.workers[number] == nil {
		r.workers[number] = new(worker)
	}
	t, row, stop := tile{r.workers[number], &r.bins}, piece%len(r.bins.rows), r.bins.ctx.Done()
	for !parallel.Stopped(stop) {
		column := int(t.pass.taken[row].Add(1)) - 1
		if column >= t.pass.tilesOver(t.pass.camera.Width) {
			return
		}
		if t.pass.wants(row, column, column) && (t.pass.peel == nil || t.pass.peel.changes(column, row)) {
			t.busy = true
			t.rasterize(column, row)
			t.pass.output.store(t)
			t.busy = false
		}
	}
}
