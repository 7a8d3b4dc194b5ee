package shade

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
)

// An ABuffer keeps shaded translucent fragments until all are there and can be blended in order
// (Carpenter, "The A-buffer, an antialiased hidden surface method"). It has a list of pieces for each
// block, and not of fragments for each pixel, so that one sort serves a whole vector of pixels, and
// no lane loads from an address of its own. The zero value is empty.
type ABuffer struct {
	// heads has each block's last piece, of those that are not wholly clear. They count from 1, and 0 ends a list.
	heads  [raster.Blocks * raster.Blocks]int32
	pieces []raster.Piece
	// shaded has rows of a number for each fragment: premultiplied red, green and blue, and those below.
	shaded [6][]float32
	used   int // of shaded, by the pieces

	// The pieces of one block, while it is blended.
	depths, ids, unsorted, ranks, order []int32
	layers                              []layer

	grouped bool     // some piece has a group
	opaque  bool     // some fragment without a piece yet is
	_       [62]byte // up to a whole vector, which aligns what follows
}

const (
	// opacityRow is how much a fragment hides of what is behind it, and alphaRow how much of the
	// background, if the scene fades.
	opacityRow = 3 + iota
	alphaRow
	// litRow is the alpha that is meant for the tone map, if the light is [Linear].
	litRow
)

// Len returns the number of pieces.
func (a *ABuffer) Len() int { return len(a.pieces) }

// AddFragments keeps a shaded batch, which is that of the listed fragments from first on.
func (a *ABuffer) AddFragments(b *Batch, first int, s *Scene, f *Finish) {
	for k := range a.shaded {
		a.shaded[k] = WithRoom(a.shaded[k], a.used+first+b.Len+lanes.Widest)
	}
	a.opaque = addFragments(a, b, a.used+first, s, f) || a.opaque
}

// WithRoom returns s, or a longer copy, with room for n elements and a vector.
func WithRoom[T any](s []T, n int) []T {
	if missing := n + lanes.Widest - len(s); missing > 0 {
		return slices.Grow(s, missing)[:n+lanes.Widest]
	}
	return s
}

//lanes:kernel addFragments
func addFragmentsLanes(a *ABuffer, b *Batch, first int, s *Scene, f *Finish) (opaque bool) {
	exposure, toneMap := lanes.Select(f.Lit, s.Exposure, 1), lanes.Select(f.Lit || s.ToneMap == Linear, s.ToneMap, Clip)
	for i := range lanes.Each(b.Len) {
		alpha, weight := saturate(b.Slots[Alpha][i]), saturate(b.Weight[i])
		light, opacity := display(b.Light.At(i), exposure, toneMap).Scale(alpha*weight), lanes.Select(f.Additive, 0, alpha)
		for k, x := range [5]float32{light.X, light.Y, light.Z, opacity, opacity * weight} {
			if k != alphaRow || s.fades() {
				a.shaded[k][first+i] = x
			}
		}
		if s.ToneMap == Linear {
			a.shaded[litRow][first+i] = lanes.Select(f.Lit, opacity*weight, 0)
		}
		opaque = opaque || lanes.Any(opacity == 1)
	}
	return opaque
}

// AddPieces keeps the pieces of the fragments that were last added. If they have a group, they blend
// only once where they overlap. If not, what is wholly opaque of them is written to target too, to hide
// what is behind it.
func (a *ABuffer) AddPieces(pieces []raster.Piece, f *Finish, group int32, target []raster.VisibilityBuffer) {
	first := len(a.pieces)
	a.pieces = append(a.pieces, pieces...)
	addPieces(a, first, f, group, target)
	last := &a.pieces[len(a.pieces)-1]
	a.used, a.grouped, a.opaque = int(last.First)+last.Len(), a.grouped || group != 0, false
}

//lanes:kernel addPieces
func addPiecesLanes(a *ABuffer, first int, f *Finish, group int32, target []raster.VisibilityBuffer) {
	opacities := a.shaded[opacityRow]
	for k := first; k < len(a.pieces); k++ {
		p, visible := &a.pieces[k], uint32(0)
		p.First += int32(a.used)
		for i := range lanes.Each(raster.BlockPixels) {
			visible |= lanes.Bits(opacities[int(p.First)+i] > 0) << lanes.First(i)
			if a.opaque && group == 0 {
				pixel, x, y := raster.InBlock(int32(p.Block), i)
				opaque := lanes.Nearby(opacities, p.Fragment(i)) == 1
				for sample := range 4 {
					if sample < len(target) {
						target[sample].Write(pixel, p.Depth(x, y, sample), p.Middle.ID, opaque && p.Shows(i, sample))
					}
				}
			}
		}
		head := &a.heads[p.Block]
		p.Next, p.Group = *head, group
		*head = lanes.Select(visible&(1<<p.Len()-1) != 0 || f.Additive, int32(k+1), *head)
	}
}

// Median returns a key that has about half of the pieces in front of it. It is that of a sample that shows.
func (a *ABuffer) Median() raster.Key {
	keys := make([]raster.Key, len(a.pieces))
	for k, p := range a.pieces {
		for at := range 4 * raster.BlockPixels {
			if i, sample := at/4, at%4; p.Shows(i, sample) {
				_, x, y := raster.InBlock(int32(p.Block), i)
				keys[k] = raster.Key{Depth: max(keys[k].Depth, p.Depth(x, y, sample)), ID: p.Middle.ID}
			}
		}
	}
	slices.SortFunc(keys, raster.Key.Compare)
	return keys[len(keys)/2]
}

// Clear drops all pieces.
func (a *ABuffer) Clear() {
	if a.used > 0 {
		clear(a.heads[:])
	}
	a.pieces, a.used, a.grouped = a.pieces[:0], 0, false
}
