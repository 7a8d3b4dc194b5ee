package splat

import (
	"math"

	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

const (
	// opaque is the share of light below which none passes. A pixel is checked after each group of splats.
	opaque = 1.0 / 512
	group  = 4

	noDepth = -math.MaxFloat32
)

// A stack is the splats in front of some depth at a pixel, blended.
type stack struct {
	color          vec3
	passed, fogged float32
	// depth is the least of theirs, or if a surface is sought, that of the splat with this number.
	depth  float32
	number int32
}

func (s stack) premultiplied() math3d.Vec4 {
	return math3d.Vec4{X: s.color.X, Y: s.color.Y, Z: s.color.Z, W: 1 - s.passed - s.fogged}
}

// A mode says how much there is to do. It is a constant, so each is compiled by itself.
type mode int

const (
	colorsOnly mode = iota // nothing hides, cuts or fogs a splat
	withDepths
	seekingSurface
)

// blend stacks those of the block's n splats that are in front of a depth, at the strip's pixel i of a column.
func (t *Tile) blend(n, column, i int, behind float32, m mode) stack {
	x, y := float32(int32(t.x+4*column)+int32(i)&3), float32(int32(t.y+4*t.stripRow)+int32(i)>>2)
	ellipses, block, cut := t.view.ellipses, t.block, t.cuts()
	var least, greatest float32
	if m != colorsOnly {
		least, greatest = t.view.uncutDepths(x, y)
		if len(t.peeled) > 0 { // where there is no glass, these bits are a NaN's, which Min passes over
			greatest = lanes.Min(math.Float32frombits(uint32(t.peeled[0].Depth[t.pixel(column, i)])), greatest)
		}
	}
	s := stack{passed: 1, depth: math.MaxFloat32}
	for k := 0; k < n && lanes.Any(s.passed > 0); k += group {
		for j := range group {
			e := &ellipses[block[k+j]]
			u, v := mad(e.ux, x, mad(e.uy, y, e.u0)), mad(e.vy, y, e.v0)
			r := mad(u, u, mad(v, v, -vertex))
			shows, depth := r < e.limit, mad(e.depthU, u, mad(e.depthV, v, e.depth))
			if m != colorsOnly {
				shows = shows && depth > behind
				if cut {
					shows = shows && (e.helper != 0 || depth >= least && depth <= greatest)
				}
			}
			if m == seekingSurface {
				shows = shows && e.helper == 0 && s.passed > gaussian.Solid
				s.depth, s.number = lanes.Select(shows, depth, s.depth), lanes.Select(shows, block[k+j], s.number)
			}
			falloff := mad(r, r, lowest)
			for range 3 {
				falloff *= falloff
			}
			alpha := lanes.Select(shows, falloff*e.opacity, 0)
			weight := alpha * s.passed
			s.color, s.passed = addTerm(s.color, e.color, weight), mad(-alpha, s.passed, s.passed)
			if m == withDepths {
				s.fogged, s.depth = mad(e.fogged, weight, s.fogged), lanes.Select(shows, lanes.Min(depth, s.depth), s.depth)
			}
		}
		s.passed = lanes.Select(s.passed > lanes.Select(m == seekingSurface, float32(gaussian.Solid), opaque), s.passed, 0)
	}
	return s
}

// cuts reports whether sections or peeled glass take splats away.
func (t *Tile) cuts() bool { return len(t.view.sections)+len(t.peeled) > 0 }

// uncutDepths returns the depths between which the sections leave a pixel's ray alone.
func (v *View) uncutDepths(x, y float32) (least, greatest float32) {
	least, greatest = noDepth, -noDepth
	for k := range len(v.sections) {
		p := &v.sections[k]
		side := mad(p.Normal.X, x, mad(p.Normal.Y, y, p.D))
		switch {
		case p.Normal.Z > 0:
			least = lanes.Max(-side/p.Normal.Z, least)
		case p.Normal.Z < 0:
			greatest = lanes.Min(-side/p.Normal.Z, greatest)
		default:
			greatest = lanes.Select(side < 0, noDepth, greatest)
		}
	}
	return least, greatest
}

func solidDepth(b *raster.VisibilityBuffer, pixel int) float32 {
	return lanes.Select(b.ID[pixel] != 0, math.Float32frombits(uint32(b.Depth[pixel])), noDepth)
}

// farthest returns the least depth among a pixel's samples.
func farthest(solid []raster.VisibilityBuffer, pixel int) float32 {
	depth := lanes.Select(len(solid) > 0, float32(-noDepth), noDepth)
	for s := range len(solid) {
		depth = lanes.Min(solidDepth(&solid[s], pixel), depth)
	}
	return depth
}

// listVisible lists a block's splats, without those that solid surfaces hide from all its samples.
func (t *Tile) listVisible(column int, solid []raster.VisibilityBuffer) int {
	depth := float32(-noDepth)
	for i := range lanes.Each(raster.BlockPixels) {
		depth = lanes.Min(farthest(solid, t.pixel(column, i)), depth)
	}
	return t.listBlock(column, lanes.Least(depth))
}

// pixel returns the tile's index of the strip's pixel i of a column.
func (t *Tile) pixel(column, i int) int {
	return (t.stripRow*raster.Blocks+column)*raster.BlockPixels + i
}

// Blend fills the overlays with the splats in front of the solid surfaces, dimmed by each sample's
// transmittance, and then dims that by them. Both lists are empty if the tile has only splats.
func (t *Tile) Blend(solid []raster.VisibilityBuffer, transmittances []raster.Transmittance) {
	for row := range int(t.last.Y)/4 + 1 {
		t.useStrip(row)
		blendStrip(t, solid, transmittances)
	}
}

//lanes:kernel blendStrip
func blendStripLanes(t *Tile, solid []raster.VisibilityBuffer, transmittances []raster.Transmittance) {
	plain, share := !t.cuts() && !(t.view.camera.Fog.End > 0), 1/float32(len(solid))
	for column := 0; column <= int(t.last.X>>2); column++ {
		n, overlay := t.listVisible(column, solid), &t.Blocks[t.stripRow*raster.Blocks+column]
		for i := range lanes.Each(raster.BlockPixels) {
			pixel, nearest := t.pixel(column, i), float32(noDepth)
			for s := range len(solid) {
				nearest = lanes.Max(solidDepth(&solid[s], pixel), nearest)
			}
			var all stack
			if plain && lanes.All(nearest == noDepth) {
				all = t.blend(n, column, i, noDepth, colorsOnly)
			} else {
				all = t.blend(n, column, i, farthest(solid, pixel), withDepths)
			}
			sum := lanes.Select(len(solid) == 0, all.premultiplied(), math3d.Vec4{})
			for s := range len(solid) {
				// Samples see the same splats, unless one lies between their surfaces.
				own, depth := all, solidDepth(&solid[s], pixel)
				if lanes.Any(depth >= all.depth) {
					own = t.blend(n, column, i, depth, withDepths)
				}
				sum = sum.Add(own.premultiplied().Scale(transmittances[s][pixel] * share))
				transmittances[s][pixel] *= own.passed
			}
			overlay.Set(i, sum)
		}
	}
}

// FindInFront implements [shade.Splats].
func (t *Tile) FindInFront(p *raster.Piece, o *shade.Overlay) {
	t.useStrip(int(p.Block) / raster.Blocks)
	blendInFront(t, p, o)
}

//lanes:kernel blendInFront
func blendInFrontLanes(t *Tile, p *raster.Piece, o *shade.Overlay) {
	column, least := int(p.Block)&(raster.Blocks-1), float32(-noDepth)
	for i := range lanes.Each(raster.BlockPixels) {
		least = lanes.Min(pieceDepth(p, i), least)
	}
	n := t.listBlock(column, lanes.Least(least))
	for i := range lanes.Each(raster.BlockPixels) {
		s := t.blend(n, column, i, pieceDepth(p, i), withDepths)
		o.Set(i, s.premultiplied())
		o.Passed[i] = s.passed
	}
}

func pieceDepth(p *raster.Piece, i int) float32 {
	_, x, y := raster.InBlock(int32(p.Block), i)
	return math.Float32frombits(uint32(p.Depth(x, y, 0)))
}

// FindSurface finds the splat by which each pixel has become half opaque in front of the solid
// surfaces, if there are any, and its depth there. Where there is none, the number is 0.
func (t *Tile) FindSurface(solid []raster.VisibilityBuffer) {
	for row := range int(t.last.Y)/4 + 1 {
		t.useStrip(row)
		findSurface(t, solid)
	}
}

//lanes:kernel findSurface
func findSurfaceLanes(t *Tile, solid []raster.VisibilityBuffer) {
	for column := 0; column <= int(t.last.X>>2); column++ {
		n := t.listVisible(column, solid)
		for i := range lanes.Each(raster.BlockPixels) {
			pixel := t.pixel(column, i)
			s := t.blend(n, column, i, farthest(solid, pixel), seekingSurface)
			t.Depths[pixel], t.Numbers[pixel] = s.depth, lanes.Select(s.passed > 0, 0, s.number)
		}
	}
}
