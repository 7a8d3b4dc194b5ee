package pipeline

import (
	"image"
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// RefractionPass draws the picture that glass refracts: the light from behind its nearest surface. It
// starts with the picture behind all glass, and puts the layers back from the farthest on. Each looks
// into the picture so far, and only the tiles that have it are drawn again.
type RefractionPass struct {
	source pyramid
	peel   peeling
	// target is the source's first level, or while glass looks into that, spare.
	target, spare []math3d.Vec4
}

const (
	// maxGlassLayers is how many surfaces of glass show behind each other.
	maxGlassLayers = 6
	// glassAlpha is the alpha from which blended glass shows behind other glass.
	glassAlpha = 0.5
)

func transmits(it *Item) bool { return it.Program.Surface.Has(shade.Transmission) }

// A peeling takes up to a number of glass surfaces from each sample. That of all layers counts each tile's.
type peeling struct {
	layers  int
	counts  []int
	columns int
}

// changes reports whether a tile looks different than with a layer more taken away.
func (p *peeling) changes(column, row int) bool {
	return p.layers == maxGlassLayers || p.counts[row*p.columns+column] > p.layers
}

// Draw returns the picture behind the nearest glass, or nil if the frame has none.
func (p *RefractionPass) Draw(r *Runner, f *Frame, l Lighting) *shade.Pyramid {
	if !f.Transmissive {
		return nil
	}
	l.BehindGlass = &p.source.Pyramid
	job := paintJob(f, l)
	job.camera.Samples, job.peel, job.output = raster.Pattern(min(len(f.Camera.Samples), 4)), &p.peel, p
	// The picture keeps the exposure, which brings light of any unit into the color buffer's range,
	// and to the scale of the unlit colors and the background beside it.
	job.scene.ToneMap = shade.Keep
	p.source.Resize(f.Camera.Width, f.Camera.Height)
	columns := job.tilesOver(f.Camera.Width)
	p.peel, p.target = peeling{maxGlassLayers, zeroed(p.peel.counts, columns*job.tilesOver(f.Camera.Height)), columns}, p.source.Texels
	r.rasterize(job)
	p.source.reduce(r)

	for p.peel.layers = slices.Max(p.peel.counts) - 1; p.peel.layers > 0; p.peel.layers-- {
		p.spare = prepared.Resized(p.spare, f.Camera.Width*f.Camera.Height)
		p.target = p.spare
		r.rasterize(job)
		keep := job
		keep.items, keep.output = nil, (*keeping)(p)
		r.rasterize(keep)
		p.source.reduceAround(r, p.peel.changed(job.spacing()))
	}
	return l.BehindGlass
}

// changed returns the pixels of the tiles that change, which lie spacing apart.
func (p *peeling) changed(spacing int) (pixels image.Rectangle) {
	for i := range p.counts {
		if column, row := i%p.columns, i/p.columns; p.changes(column, row) {
			pixels = pixels.Union(image.Rect(0, 0, raster.Size, raster.Size).Add(image.Pt(column, row).Mul(spacing)))
		}
	}
	return pixels
}

func (p *RefractionPass) store(t tile) {
	background := &t.pass.background
	if t.pass.scene.SeeThrough {
		background = &noBackground
	}
	background, _ = t.paint(background)
	shade.Resolve(p.target, nil, &t.colors, background, &t.pass.scene, &t.raster)
}

// keeping copies the tiles that were drawn again into the source.
type keeping RefractionPass

func (p *keeping) store(t tile) {
	r := &t.raster
	for y := r.Own.Top; y <= r.Own.Bottom; y++ {
		row := (r.Y+int(y))*r.Width + r.X
		copy(p.source.Texels[row:][r.Own.Left:r.Own.Right+1], p.spare[row:][r.Own.Left:])
	}
}

// peelGlass keeps the tile from drawing what is not behind the pass's layers of glass, and adds the next
// layer to its solid surfaces.
func (t tile) peelGlass(column, row int) {
	p, shown := t.pass.peel, len(t.shown)
	t.peeled, t.unglazed = prepared.Resized(t.peeled, len(t.solid)), append(t.unglazed[:0], t.solid...)
	for layer := range maxGlassLayers {
		for _, d := range t.glass {
			t.drawSolid(d, glassAlpha)
		}
		if layer == p.layers {
			return
		}
		t.shown = t.shown[:shown]
		if !raster.Peel(t.peeled, t.solid, t.unglazed, layer == 0) {
			return
		}
		t.raster.Peeled = t.peeled
		if p.layers == maxGlassLayers {
			p.counts[row*p.columns+column]++
		}
	}
}
