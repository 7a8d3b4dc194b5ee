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
	// heads has each block's last entry. They count from 1, and 0 ends a list.
	heads [raster.Blocks * raster.Blocks]int32
	// pieces are all that were listed. Those that are not wholly clear have an entry, and its colors.
	pieces  []raster.Piece
	entries []entry
	colors  []blockColors
	used    int  // of entries and colors
	grouped bool // some entry has a group

	// shaded has the fragments whose pieces are yet to be added, as in blockColors.
	shaded [5][]float32

	// The entries of one block, while it is blended.
	depths, ids, unsorted, ranks, order []int32
	layers                              []layer
	_                                   [32]byte // up to a whole vector, which aligns what follows
}

type entry struct {
	middle      raster.Key
	next, piece int32
	group, lit  int32
}

// blockColors has rows of a number for each pixel of a block: premultiplied red, green and blue, and two more.
type blockColors [5][raster.BlockPixels]float32

const (
	// opacityRow is how much a fragment hides of what is behind it, and alphaRow how much of the
	// background. The second is there only if the scene fades.
	opacityRow = 3
	alphaRow   = 4
)

// Len returns the number of pieces.
func (a *ABuffer) Len() int { return len(a.pieces) }

// AddFragments keeps a shaded batch, which is that of the listed fragments from first on.
func (a *ABuffer) AddFragments(b *Batch, first int, s *Scene, f *Finish) {
	for k := range a.shaded {
		a.shaded[k] = atLeast(a.shaded[k], first+b.Len+lanes.Widest)
	}
	addFragments(a, b, first, s, f)
}

// atLeast returns s with n or more elements.
func atLeast[T any](s []T, n int) []T {
	if len(s) >= n {
		return s
	}
	return slices.Concat(s, make([]T, n))
}

//lanes:kernel addFragments
func addFragmentsLanes(a *ABuffer, b *Batch, first int, s *Scene, f *Finish) {
	exposure, toneMap := lanes.Select(f.Lit, s.Exposure, 1), lanes.Select(f.Lit, s.ToneMap, Clip)
	for i := range lanes.Each(b.Len) {
		alpha, weight := saturate(b.Slots[Alpha][i]), saturate(b.Weight[i])
		var light vec3
		if s.ToneMap == Linear {
			light = clampVector(b.Light.At(i).Scale(exposure), 0, brightestLinear)
		} else {
			light = display(b.Light.At(i), exposure, toneMap)
		}
		light, opacity := light.Scale(alpha*weight), lanes.Select(f.Additive, 0, alpha)
		for k, x := range [5]float32{light.X, light.Y, light.Z, opacity, opacity * weight} {
			a.shaded[k][first+i] = x
		}
	}
}

// AddPieces keeps the pieces of the fragments that were last added. If they have a group, they blend
// only once where they overlap. If not, what is wholly opaque of them is written to target too, to hide
// what is behind it.
func (a *ABuffer) AddPieces(pieces []raster.Piece, s *Scene, f *Finish, group int32, target []raster.VisibilityBuffer) {
	first, n := len(a.pieces), a.used+len(pieces)
	a.pieces, a.entries, a.colors = append(a.pieces, pieces...), atLeast(a.entries, n), atLeast(a.colors, n)
	addPieces(a, first, s, f, group, target)
	a.grouped = a.grouped || group != 0
}

//lanes:kernel addPieces
func addPiecesLanes(a *ABuffer, first int, s *Scene, f *Finish, group int32, target []raster.VisibilityBuffer) {
	used := a.used
	for k := first; k < len(a.pieces); k++ {
		p, colors, visible := &a.pieces[k], &a.colors[used], uint32(0)
		for i := range lanes.Each(raster.BlockPixels) {
			at, present := p.Fragment(i)
			var values [4]float32
			for row := range 4 {
				values[row] = lanes.Nearby(a.shaded[row], at)
				colors[row][i] = values[row]
			}
			if s.fades() {
				colors[alphaRow][i] = lanes.Nearby(a.shaded[alphaRow], at)
			}
			visible |= lanes.Bits(present && values[0]+values[1]+values[2]+values[opacityRow] > 0)
			if opaque := present && values[opacityRow] == 1; lanes.Any(opaque) && group == 0 {
				pixel, x, y := raster.InBlock(p.Block, i)
				for sample := range 4 {
					if sample < len(target) {
						target[sample].Write(pixel, p.Depth(x, y, sample), p.Middle.ID, opaque && p.Shows(i, sample))
					}
				}
			}
		}
		if visible != 0 {
			a.entries[used] = entry{middle: p.Middle, next: a.heads[p.Block], piece: int32(k), group: group, lit: lanes.Select(f.Lit, int32(1), 0)}
			used++
			a.heads[p.Block] = int32(used)
		}
	}
	a.used = used
}

// Median returns a key that has about half of the pieces in front of it. It is that of a sample that shows.
func (a *ABuffer) Median() raster.Key {
	keys := make([]raster.Key, len(a.pieces))
	for k, p := range a.pieces {
		for at := range 4 * raster.BlockPixels {
			if i, sample := at/4, at%4; p.Shows(i, sample) {
				_, x, y := raster.InBlock(p.Block, i)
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
