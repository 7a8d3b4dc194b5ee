package raster

import (
	"cmp"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
)

// Surfaces with alpha cannot be written to the visibility buffer before their alpha is known. Their
// fragments that pass the depth test are listed instead, and handed to a [Sink] a few at a time.

// A Sink takes the fragments of a tile's draws.
type Sink interface {
	// Take may write to the tile's target, and so hide later fragments. It reports whether drawing
	// should go on.
	Take(f *Listed) bool
}

// Listed are fragments of one draw, triangle by triangle.
type Listed struct {
	// Location and ID are as in [Fragments].
	Location, ID []int32
	Len          int
	// Depth has each fragment's depth, if the tile lists each sample by itself. If not, the first
	// PiecesLen of Pieces say where the fragments lie.
	Depth     []int32
	Pieces    []Piece
	PiecesLen int
}

// SampleOf returns the number of the sample at a location, if the tile lists each by itself.
func SampleOf(location int32) int32 { return location >> 12 & (maxSamples - 1) }

// A Key is a place in the order of [InFront].
type Key struct{ Depth, ID int32 }

// Compare orders keys from back to front.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Depth, other.Depth), cmp.Compare(k.ID, other.ID))
}

// A Slab is the keys that are behind Front, and not behind Back. The zero value is all keys.
type Slab struct{ Front, Back Key }

func (s *Slab) holds(depth, id int32) bool {
	return (s.Front.ID == 0 || InFront(s.Front.Depth, s.Front.ID, depth, id)) && !InFront(s.Back.Depth, s.Back.ID, depth, id)
}

// listedAtOnce is how many fragments gather before the sink takes them. More would fill its batches
// better, and fewer would hide more of what follows.
const listedAtOnce = 4 * lanes.Batch

func (t *Tile) list(in *triangles, live uint32) (reached bool) {
	f := &t.listed
	if size := listedAtOnce + Pixels*len(t.Samples) + blocksAtOnce*BlockPixels + 2*lanes.Widest; len(f.ID) < size {
		for _, list := range [...]*[]int32{&f.Location, &f.ID, &f.Depth} {
			*list = make([]int32, size)
		}
		f.Pieces = make([]Piece, listedAtOnce+maxBlocks)
	}
	live = setUp(t, in, live)
	reached = live != 0
	for live != 0 && !t.refused {
		if t.EachSample {
			live = listFragments(t, in, live)
		} else {
			live = listPieces(t, in, live)
		}
		if f.Len >= listedAtOnce {
			t.flush()
		}
	}
	return reached
}

func (t *Tile) flush() {
	if f := &t.listed; f.Len > 0 {
		if !t.EachSample {
			centerFragments(f.Location, f.Len)
		}
		pad(f.Location, f.ID, f.Len)
		t.refused = !t.Sink.Take(f)
		f.Len, f.PiecesLen = 0, 0
	}
}

//lanes:kernel setUp
func setUpLanes(t *Tile, in *triangles, live uint32) uint32 {
	live, _ = t.setUpTriangles(in, live)
	return live
}

// listFragments lists triangles until there are enough fragments, and returns those that are left.
//
//lanes:kernel listFragments
func listFragmentsLanes(t *Tile, in *triangles, live uint32) uint32 {
	n := t.listed.Len
	for ; live != 0 && n < listedAtOnce; live &= live - 1 {
		k := bits.TrailingZeros32(live)
		n = t.listSamples(n, k, in.id[k], t.findBlocks(k))
	}
	t.listed.Len = n
	return live
}

// listSamples appends a fragment for each sample that triangle k would win.
func (t *Tile) listSamples(n, k int, id int32, blocks int) int {
	s, f, first := &t.setup, &t.listed, n
	for i := range lanes.Each(BlockPixels) {
		for b := range blocks {
			pixel, v := t.blockValues(k, b, i)
			for sample := range len(t.Samples) {
				target, depth := &t.Target[sample], s.depthAt(k, sample, v.depth)
				wins := s.signsAt(k, sample, v) >= 0 && InFront(depth, id, target.Depth[pixel], target.ID[pixel])
				if len(t.Peeled) > 0 {
					wins = wins && t.Peeled[sample].Hides(pixel, depth, id)
				}
				lanes.Append(f.Location, n, t.Samples[sample].location()|int32(sample)<<12|int32(pixel), wins)
				n = lanes.Append(f.Depth, n, depth, wins)
			}
		}
	}
	for i := range lanes.Each(n - first) {
		f.ID[first+i] = id
	}
	return n
}
