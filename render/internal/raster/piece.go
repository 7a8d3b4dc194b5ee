package raster

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
)

// A Piece is what one triangle shows in one block. It has a listed fragment for each pixel where it
// shows, in the pixels' order. Its methods take a pixel's number within the block.
type Piece struct {
	// Middle stands for the whole piece in a sort. It follows from the triangle alone.
	Middle Key
	// First is the number of its first fragment. Next and Group are for whoever keeps it.
	First, Next, Group int32
	// Block is the block's number.
	Block uint16
	// pixels has a bit for each pixel that has a fragment. Each half of samples has the same for a sample.
	pixels  uint16
	samples [2]uint32
	// The triangle's depth, as in a setup.
	depthA, depthB  float32
	depthC          [4]float32
	least, greatest float32
}

func sampleBit(i, sample int) uint32 { return 1 << uint32(i+sample&1*BlockPixels) }

// Shows reports whether the piece shows at a sample of pixel i.
func (p *Piece) Shows(i, sample int) bool { return p.samples[sample>>1]&sampleBit(i, sample) != 0 }

// Hide takes a sample of pixel i from the piece, if it should.
func (p *Piece) Hide(i, sample int, should bool) {
	p.samples[sample>>1] &^= lanes.Bits(should) * sampleBit(lanes.First(i), sample)
}

// Fragment returns the number of pixel i's fragment, or if it has none, of the next.
func (p *Piece) Fragment(i int) int32 { return p.First + CountBits(uint32(p.pixels)&(1<<uint32(i)-1)) }

// Len returns the number of fragments.
func (p *Piece) Len() int { return bits.OnesCount32(uint32(p.pixels)) }

// Depth returns the depth at a sample of the pixel at (x, y) in the tile, to the bit as a visibility
// buffer would hold it.
func (p *Piece) Depth(x, y float32, sample int) int32 {
	return int32(math.Float32bits(lanes.Clamp(lanes.MulAdd(p.depthA, x, p.depthB*y)+p.depthC[sample], p.least, p.greatest)))
}

// InBlock returns the index of a block's pixel i, and its place in the tile.
func InBlock(block int32, i int) (pixel int, x, y float32) {
	return int(block)*BlockPixels + i, float32(block&(Blocks-1)<<2 + int32(i)&3), float32(int32(uint32(block)/Blocks)<<2 + int32(i)>>2)
}

// CountBits counts the ones among the low 16 bits, of which at most 15 may be set.
func CountBits(x uint32) int32 {
	x -= x >> 1 & 0x5555
	x = x&0x3333 + x>>2&0x3333
	return int32(x * 0x1111 >> 12 & 15)
}

// listPieces lists triangles until there are enough fragments, and returns those that are left. It
// finds the blocks of several first, since a loop for each small triangle would end unpredictably.
//
//lanes:kernel listPieces
func listPiecesLanes(t *Tile, in *triangles, live uint32) uint32 {
	s, found := &t.setup, 0
	for ; live != 0 && found < blocksAtOnce; live &= live - 1 {
		k := bits.TrailingZeros32(live)
		r, shift := s.blockBox(k)
		for i := range lanes.Each(int(r.Bottom-r.Top+1) << shift) {
			x, y, _, reached := s.blockIn(k, r, shift, i)
			found = lanes.Append(t.blocks.first[:], found, int32(k)<<16|y<<8|x, reached)
		}
	}
	if limited := t.Slab.Front.ID|t.Slab.Back.ID != 0 || len(t.Peeled) > 0; len(t.Samples) == 4 && !limited {
		t.listBlocks(in, found, 4, false) // the usual case, compiled without branches
	} else {
		t.listBlocks(in, found, len(t.Samples), limited)
	}
	return live
}

// blocksAtOnce is how many blocks are enough to list together.
const blocksAtOnce = 64

// listBlocks appends a fragment for each pixel of the found blocks where their triangles show within
// the slab, and the pieces that they make. In place of a location's offset it leaves a centroid, which
// follows from the triangle's outline alone, and so does not depend on what was drawn before.
func (t *Tile) listBlocks(in *triangles, found, samples int, limited bool) {
	s, f := &t.setup, &t.listed
	n, pieces := f.Len, f.PiecesLen
	for b := range found {
		code := t.blocks.first[b]
		k, left, top := int(code>>16), code&255, code>>8&255
		id, block, first := in.id[k], top<<2|left>>2, n
		var shown [4]uint32
		for i := range lanes.Each(BlockPixels) {
			pixel, x, y := int(block)*BlockPixels+i, left+int32(i)&3, top+int32(i)>>2
			v := pixelValues{s.edgesAt(k, x, y), s.sharedDepth(k, float32(x), float32(y))}
			var inside centroid
			some := false
			for sample := range 4 {
				if sample < samples {
					depth, covers := s.depthAt(k, sample, v.depth), s.signsAt(k, sample, v) >= 0
					shows := covers && !t.Target[sample].Hides(pixel, depth, id)
					if limited {
						shows = shows && t.Slab.holds(depth, id)
						if len(t.Peeled) > 0 {
							shows = shows && t.Peeled[sample].Hides(pixel, depth, id)
						}
					}
					shown[sample] |= lanes.Bits(shows) << lanes.First(i)
					inside, some = inside.add(t.Samples[sample], covers), some || shows
				}
			}
			f.ID[n+i-lanes.First(i)] = id
			n = lanes.Append(f.Location, n, int32(inside)<<12|int32(pixel), some)
		}
		if n == first {
			continue
		}
		middle := lanes.MulAdd(s.depthA[k], float32(left)+1.5, lanes.MulAdd(s.depthB[k], float32(top)+1.5, s.depthC[0][k]))
		f.Pieces[pieces] = Piece{
			Middle: Key{int32(math.Float32bits(lanes.Clamp(middle, s.least[k], s.greatest[k]))), id},
			Block:  uint16(block), First: int32(first), pixels: uint16(shown[0] | shown[1] | shown[2] | shown[3]),
			samples: [2]uint32{shown[0] | shown[1]<<BlockPixels, shown[2] | shown[3]<<BlockPixels},
			depthA:  s.depthA[k], depthB: s.depthB[k], least: s.least[k], greatest: s.greatest[k],
			depthC: [4]float32{s.depthC[0][k], s.depthC[1][k], s.depthC[2][k], s.depthC[3][k]},
		}
		pieces++
	}
	f.Len, f.PiecesLen = n, pieces
}

// centerFragments turns the centroids that listBlocks left into offsets.
//
//lanes:kernel centerFragments
func centerFragmentsLanes(locations []int32, n int) {
	for i := range lanes.Each(n) {
		locations[i] = centroid(locations[i]>>12).location() | locations[i]&(Pixels-1)
	}
}
