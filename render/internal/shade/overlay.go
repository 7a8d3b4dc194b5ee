package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// An Overlay is what Gaussian splats lay over a block of pixels. Unlike all else, it blends with what
// is behind it in the display's encoding, as the splats were trained to.
type Overlay struct {
	color [4][raster.BlockPixels]float32 // premultiplied
	// Passed is the share of light that comes through. In fog, that is less than alpha leaves.
	Passed [raster.BlockPixels]float32
}

// Set changes the color of pixel i.
func (o *Overlay) Set(i int, c math3d.Vec4) {
	o.color[0][i], o.color[1][i], o.color[2][i], o.color[3][i] = c.X, c.Y, c.Z, c.W
}

func (o *Overlay) at(i int) math3d.Vec4 {
	return math3d.Vec4{X: o.color[0][i], Y: o.color[1][i], Z: o.color[2][i], W: o.color[3][i]}
}

// Splats are those of a tile.
type Splats interface {
	// FindInFront fills an overlay with the splats between a piece and the eye.
	FindInFront(p *raster.Piece, o *Overlay)
}

// Overlays join a tile's splats with its surfaces. Each surface is seen through the splats in front of
// it, as through a fog, so splats never enter the [ABuffer].
type Overlays struct {
	// Blocks lie over the solid surfaces and the background.
	Blocks [raster.Blocks * raster.Blocks]Overlay
	// blended sums the blended surfaces with the splats before them, in linear light, and lit how
	// much of that is meant for the tone map. They are all zero between tiles.
	blended [raster.Blocks * raster.Blocks]Overlay
	lit     [raster.Pixels]float32
	inFront Overlay

	Splats Splats
	// Linear says that the splats' colors are linear light, and blend as such.
	Linear bool
	_      [47]byte // up to a whole vector, which aligns what follows
}

// ToDisplay encodes linear light as sRGB, with no upper bound.
func ToDisplay(c vec3) vec3 {
	return vec3{X: encodeUnbounded(c.X), Y: encodeUnbounded(c.Y), Z: encodeUnbounded(c.Z)}
}

// join adds a color of splats and the linear light that shows through them. Both are premultiplied.
func (o *Overlays) join(splats, behind math3d.Vec4) math3d.Vec4 {
	covered := splats.W > 0
	if o.Linear || !lanes.Any(covered) {
		return behind.Add(lanes.Select(covered, splats, math3d.Vec4{}))
	}
	c, alpha := splats.XYZ(), splats.W+behind.W
	if shines := greatest(behind.XYZ()) > 0; lanes.Any(shines) {
		c = madVector(ToDisplay(behind.XYZ().Scale(1/lanes.Max(behind.W, 1.0/one))), behind.W, c)
	}
	c = c.Scale(1 / lanes.Max(alpha, 1.0/one))
	c = vec3{X: decodeSRGB(c.X), Y: decodeSRGB(c.Y), Z: decodeSRGB(c.Z)}
	return lanes.Select(covered, withAlpha(c.Scale(alpha), alpha), behind)
}

// sumLayers takes the place of the function of that name, in a tile with splats.
func (o *Overlays) sumLayers(a *ABuffer, s *Scene, n int, share float32) {
	for k := range n {
		o.Splats.FindInFront(a.piece(k), &o.inFront)
		addLayer(o, a, s, k, share)
	}
}

//lanes:kernel addLayer
func addLayerLanes(o *Overlays, a *ABuffer, s *Scene, k int, share float32) {
	block := int(a.piece(k).Block)
	for i := range lanes.Each(raster.BlockPixels) {
		own, weight := a.color(s, k, i).Scale(o.inFront.Passed[i]), a.layers[k].weight(i)*share
		o.blended[block].Set(i, o.blended[block].at(i).Add(o.join(o.inFront.at(i).Scale(a.value(opacityRow, k, i)), own).Scale(weight)))
		if s.ToneMap == Linear {
			o.lit[block*raster.BlockPixels+i] += float32(a.value(litRow, k, i) * o.inFront.Passed[i] * weight)
		}
	}
}

// Composite completes a color buffer, which holds the solid surfaces, with the background, the splats
// and the blended surfaces.
//
//lanes:kernel Composite
func compositeLanes(o *Overlays, c *ColorBuffer, g *Background, s *Scene, t *raster.Tile) {
	for block := 0; block < int(t.Last.Y>>2+1)*raster.Blocks; block++ {
		if block&(raster.Blocks-1) > int(t.Last.X>>2) {
			continue
		}
		for i := range lanes.Each(raster.BlockPixels) {
			pixel := block*raster.BlockPixels + i
			solid, lit := c.sums.take(pixel), float32(0)
			if s.ToneMap == Linear {
				solid, lit = c.takeLinear(pixel, solid)
			}
			splats, blended := o.Blocks[block].at(i), o.blended[block].at(i)
			x, y := raster.Position(int32(pixel))
			before := splats.W + blended.W
			behind := g.over(withAlpha(solid.XYZ(), solid.W+before), s, x+int32(t.X), y+int32(t.Y))
			behind.W = lanes.Max(behind.W-before, 0)
			if g.Sky {
				lit += behind.W - solid.W
			}
			c.addToPixel(pixel, o.join(splats, behind).Add(blended), lit+o.lit[pixel], s.ToneMap)
			o.blended[block].Set(i, math3d.Vec4{})
			o.lit[pixel] = 0
		}
	}
}
