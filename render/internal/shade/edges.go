package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// Edges are found in the picture, so they follow whatever shows: outlines of round surfaces, cuts,
// holes in masks, and where parts pierce each other. The same sample of four neighboring pixels
// makes a square, and the pixel nearest to its middle is on a line if the surface breaks between two
// of its corners. Doing that for each sample anti-aliases the lines.
type Edges struct {
	// These hold one sample of a tile.
	depths, ids edgePlane
	// breaks holds how surely the surface breaks between a pixel and the next, across and down.
	breaks [2]edgePlane
	ink    edgePlane

	Projection
	_ [36]byte // up to a whole vector
}

// EdgeReach is how far from a pixel the samples lie that decide its line.
const EdgeReach = 2

// An edgePlane holds a tile's pixels from edgeMargin on, so that a neighbor can be read without a check.
// A float stands there as its bits.
type edgePlane = [edgeMargin + raster.Pixels + edgeMargin]int32

const edgeMargin = (raster.Blocks + 2) * raster.BlockPixels

// Surfaces hold one sample of a tile: each pixel's normal in the three low bytes, and its part in the
// high one. Part 0 has no lines, and a negative part has faint ones.
type Surfaces = edgePlane

// neighbor returns what a plane holds right of and below pixel i of the block that starts at first.
// It is one of up to four plain loads, by whether each step leaves the block.
func neighbor(p *edgePlane, first, i, right, down int) int32 {
	at := edgeMargin + first + right + 4*down + i
	nextColumn, nextRow := lanes.Select(right < 0, -1, 1)*(raster.BlockPixels-4), lanes.Select(down < 0, -1, 1)*(raster.Blocks-1)*raster.BlockPixels
	leavesColumn, leavesRow := right != 0 && (i&3+right)&^3 != 0, down != 0 && (i>>2+down)&^3 != 0
	return lanes.Select(leavesRow,
		lanes.Select(leavesColumn, p[at+nextColumn+nextRow], p[at+nextRow]),
		lanes.Select(leavesColumn, p[at+nextColumn], p[at]))
}

// PackSurfaces gives the samples of a batch's fragments their normals, and a number for their part.
//
//lanes:kernel PackSurfaces
func packSurfacesLanes(surfaces []Surfaces, solid []raster.VisibilityBuffer, b *Batch, part int32) {
	for i := range lanes.Each(b.Len) {
		packed := packNormal(b.Smooth.At(i)) | part<<24
		if start, ok := b.run(i); ok {
			for s := range len(solid) {
				to := &surfaces[s][edgeMargin+start+i]
				*to = lanes.Select(solid[s].ID[start+i] == b.ID[i], packed, *to)
			}
			continue
		}
		// A sample that is not the fragment's is written to the margin, which is never looked at.
		pixel := b.Location[i] & (raster.Pixels - 1)
		for s := range len(solid) {
			surfaces[s][lanes.Select(solid[s].ID[pixel] == b.ID[i], edgeMargin+pixel, 0)] = packed
		}
	}
}

// Find inks a tile's lines, unless they are darker already. If there are transmittances, those dim them.
func (e *Edges) Find(c *ColorBuffer, t *raster.Tile, fog *Fog, surfaces []Surfaces, transmittances []raster.Transmittance) {
	found := false
	for s, offset := range t.Samples {
		copy(e.depths[edgeMargin:], t.Target[s].Depth[:])
		copy(e.ids[edgeMargin:], t.Target[s].ID[:])
		if !findBreaks(e, t, fog, &surfaces[s]) {
			continue
		}
		if !found {
			clear(e.ink[:])
		}
		found = true
		var passed []float32
		if len(transmittances) > 0 {
			passed = transmittances[s][:]
		}
		addInk(e, lanes.Select(offset.X > 0, -1, 0), lanes.Select(offset.Y > 0, -1, 0), passed, 1/float32(len(t.Samples)))
	}
	if found {
		thinOutInk(c, e)
	}
}

// findBreaks fills e.breaks, and reports whether there are any.
//
//lanes:kernel findBreaks
func findBreaksLanes(e *Edges, t *raster.Tile, fog *Fog, surfaces *Surfaces) bool {
	found := uint32(0)
	for down := range 2 {
		right, last := 1-down, lanes.Select(down == 0, t.Last.X, t.Last.Y)
		for i := range lanes.Each(raster.BlockPixels) {
			for first := 0; first < raster.Pixels; first += raster.BlockPixels {
				var sure float32
				if differs := e.ids[edgeMargin+first+i] != neighbor(&e.ids, first, i, right, down); lanes.Any(differs) {
					x, y := raster.Position(int32(first + i))
					along := lanes.Select(down == 0, x, y)
					var line fourSamples
					for k := range 4 {
						line.depths[k] = floatOf(neighbor(&e.depths, first, i, (k-1)*right, (k-1)*down))
						line.surfaces[k] = neighbor(surfaces, first, i, (k-1)*right, (k-1)*down)
					}
					line.extend(along == 0, along+1 == last)
					sure = e.breaksIn(line, differs && along < last && x <= t.Last.X && y <= t.Last.Y)
					if fog.End > 0 {
						sure *= fog.Visibility(e.distance(t.X+int(x), t.Y+int(y), lanes.Max(line.depths[1], line.depths[2])))
					}
					found |= lanes.Bits(sure > 0)
				}
				e.breaks[down][edgeMargin+first+i] = bitsOf(sure)
			}
		}
	}
	return found != 0
}

// fourSamples lie in a row or a column. The question is whether the surface breaks between the middle two.
type fourSamples struct {
	depths   [4]float32
	surfaces [4]int32
}

// extend continues the middle two in place of an outer one that the tile does not have.
func (l *fourSamples) extend(lacksFirst, lacksLast bool) {
	if lacksFirst {
		l.depths[0], l.surfaces[0] = mad(l.depths[1], 2, -l.depths[2]), l.surfaces[1]
	}
	if lacksLast {
		l.depths[3], l.surfaces[3] = mad(l.depths[2], 2, -l.depths[1]), l.surfaces[2]
	}
}

// squaredTurn returns the square of how far apart the normals of two surfaces are, which is nearly their angle.
func squaredTurn(a, b int32) float32 {
	x, y, z := float32(a&255-b&255), float32(a&0xff00-b&0xff00), float32(a&0xff0000-b&0xff0000)
	return mad(square(x), 1.0/(127*127), mad(square(y), 0x1p-16/(127*127), float32(square(z)*(0x1p-32/(127*127)))))
}

const (
	// creaseTurn is the turn from which there is a crease: just over the 30° of a twelve-sided prism.
	creaseTurn = 0.54
	// leastStep is the height in pixels from which a step in a flat surface has a line.
	leastStep = 0.05
	// leastRoundStep is added to that on a round surface, whose slivers would pass for steps.
	leastRoundStep = 0.5
	// faintInk is the cover of a faint line.
	faintInk = 0.2
)

// breaksIn returns how surely the surface breaks, or 0 unless it may. It judges by the samples before
// and after, since a surface that is merely round or rough turns and rises there too.
func (e *Edges) breaksIn(l fourSamples, may bool) (sure float32) {
	first, second := l.surfaces[1], l.surfaces[2]
	nearest := lanes.Max(l.depths[1], l.depths[2])
	pixel := e.depthOfPixel(nearest)
	before, rise, after := l.depths[1]-l.depths[0], l.depths[2]-l.depths[1], l.depths[3]-l.depths[2]
	turn := squaredTurn(first, second)

	// Where a surface bends, its rise is between those on either side. At a step it is not.
	excess := lanes.Max(rise-lanes.Max(before, after), lanes.Min(before, after)-rise)
	if (l.surfaces[0]^first)<<8|(first^second)|(second^l.surfaces[3])<<8 == 0 {
		// Two steps side by side would pass for a slope, were the faces not all parallel.
		excess = lanes.Max(excess, lanes.Abs(rise)-mad(lanes.Min(lanes.Abs(before), lanes.Abs(after)), 4, pixel))
	}
	slack := mad(lanes.Max(lanes.Abs(before), lanes.Abs(after)), 0.25, mad(nearest, 0x1p-20, float32(pixel*leastStep))) // with the rounding of depths
	borders := first>>24 != second>>24
	part := lanes.Select(rise > 0, second, first) >> 24 // a line is the nearer surface's
	may = may && (borders || turn > creaseTurn*creaseTurn || excess > slack) && part != 0
	if lanes.Any(may) {
		turnBefore, turnAfter := lanes.Sqrt(squaredTurn(l.surfaces[0], first)), lanes.Sqrt(squaredTurn(second, l.surfaces[3]))
		slack = mad(mad(lanes.Max(turnBefore, turnAfter), 4, lanes.Select(turnBefore+turnAfter > 0, float32(leastRoundStep), 0)), pixel, slack)
		crease := mad(lanes.Min(turnBefore, turnAfter), -2, lanes.Sqrt(turn)-creaseTurn) * 20
		sure = lanes.Select(may, lanes.Select(borders, 1, saturate(lanes.Max(crease, excess/slack-1))), 0)
		sure *= lanes.Select(part < 0, float32(faintInk), 1)
	}
	return sure
}

// inTile returns what a plane holds for a neighbor, or 0 if that is beside the tile.
func inTile(p *edgePlane, first, i, right, down int) float32 {
	x, _ := raster.Position(int32(first + i))
	return lanes.Select((x+int32(right))&^(raster.Size-1) == 0, floatOf(neighbor(p, first, i, right, down)), 0)
}

// addInk adds one sample's share of the lines. A pixel's square starts right of and below it.
//
//lanes:kernel addInk
func addInkLanes(e *Edges, right, down int, passed []float32, share float32) {
	for i := range lanes.Each(raster.BlockPixels) {
		for first := 0; first < raster.Pixels; first += raster.BlockPixels {
			// A line through a square crosses two of its sides, so three of them find it.
			top, bottom := inTile(&e.breaks[0], first, i, right, down), inTile(&e.breaks[0], first, i, right, down+1)
			ink := lanes.Max(lanes.Max(top, bottom), inTile(&e.breaks[1], first, i, right, down))
			if len(passed) > 0 {
				ink *= passed[first+i]
			}
			e.ink[edgeMargin+first+i] = bitsOf(mad(ink, share, floatOf(e.ink[edgeMargin+first+i])))
		}
	}
}

// thinOutInk hands the ink to a color buffer. Where lines are too close to tell apart, they fade, so
// that fine detail does not turn black.
//
//lanes:kernel thinOutInk
func thinOutInkLanes(c *ColorBuffer, e *Edges) {
	for i := range lanes.Each(raster.BlockPixels) {
		for first := 0; first < raster.Pixels; first += raster.BlockPixels {
			ink := floatOf(e.ink[edgeMargin+first+i])
			if lanes.Any(ink > 0) {
				// A line by itself passes through two of these neighbors at most.
				crowd := inTile(&e.ink, first, i, -1, -2) + inTile(&e.ink, first, i, 2, -1) + inTile(&e.ink, first, i, -2, 1) + inTile(&e.ink, first, i, 1, 2)
				ink *= mad(saturate(mad(crowd, 0.6, -1.1)), -0.7, 1)
			}
			c.ink[first+i] = lanes.Max(ink, lanes.Select(c.inked, c.ink[first+i], 0))
		}
	}
	c.inked = true
}

// underInk returns a pixel with its line. Mixing in linear light would make a dark line look fainter
// where it is spread over two pixels, so the cover counts as if in sRGB.
func underInk(p math3d.Vec4, ink float32) math3d.Vec4 {
	const inkLight = 0.006
	left := square(1 - ink)
	alpha := mix(p.W, 1, ink)
	return withAlpha(p.XYZ().Scale(left).Add(gray(inkLight).Scale(alpha-float32(p.W*left))), alpha)
}
