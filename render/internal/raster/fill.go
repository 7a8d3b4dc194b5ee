package raster

import (
	"math/bits"

	"github.com/facet/facet/internal/lanes"
)

// fill rasterizes the live triangles, and reports whether any reached the tile.
func (t *Tile) fill(in *triangles, live uint32) bool {
	if t.Sink != nil {
		return t.list(in, live)
	}
	return fillSolid(t, in, live)
}

// fillSolid writes triangles to the samples that they win.
//
//lanes:kernel fillSolid
func fillSolidLanes(t *Tile, in *triangles, live uint32) bool {
	live, small := t.setUpTriangles(in, live)
	if bits.OnesCount32(small) < fewestSmall || len(t.Peeled) > 0 {
		small = 0
	} else {
		for sample := range len(t.Samples) {
			t.rasterizeSmall(in, small, sample)
		}
	}
	for large := live &^ small; large != 0; large &= large - 1 {
		k := bits.TrailingZeros32(large)
		if blocks := t.findBlocks(k); len(t.Peeled) > 0 {
			t.rasterizeBlocks(k, in.id[k], blocks, len(t.Samples), true)
		} else if len(t.Samples) == 1 {
			t.rasterizeBlocks(k, in.id[k], blocks, 1, false)
		} else {
			t.rasterizeBlocks(k, in.id[k], blocks, len(t.Samples), false)
		}
	}
	return live != 0
}

// A triangle is small if it lies within smallSide pixels each way, or half of that where pixels have
// several samples. It takes fewestSmall of them in a packet to beat drawing each by blocks.
const smallSide, fewestSmall = 4, 2

// smallPixels lists the samples that the small triangles of a packet cover.
type smallPixels struct {
	index, depth, id [(smallSide*smallSide + 1) * Fanout]int32
}

// rasterizeSmall writes small triangles. Its lanes are triangles, not pixels, since a block would be
// nearly empty.
func (t *Tile) rasterizeSmall(in *triangles, small uint32, sample int) {
	s, list, n := &t.setup, &t.small, 0
	for i := range lanes.Each(Fanout) {
		r := t.pixelBounds(Rect{s.minX[i], s.minY[i], s.maxX[i], s.maxY[i]}, t.Samples[sample], t.Samples[sample])
		r.Bottom = lanes.Select(small>>uint32(i)&1 != 0 && r.Left <= r.Right, r.Bottom, r.Top-1)
		for y := r.Top; lanes.Any(y <= r.Bottom); y++ {
			edges := s.edgesAt(i, r.Left, y)
			for x, right := r.Left, lanes.Select(y <= r.Bottom, r.Right, r.Left-1); lanes.Any(x <= right); x++ {
				v := pixelValues{edges, s.sharedDepth(i, float32(x), float32(y))}
				inside := x <= right && s.signsAt(i, sample, v) >= 0
				lanes.Append(list.index[:], n, pixelIndex(x, y), inside)
				lanes.Append(list.depth[:], n, s.depthAt(i, sample, v.depth), inside)
				n = lanes.Append(list.id[:], n, in.id[i], inside)
				for e := range 3 {
					edges[e] += s.a[e][i]
				}
			}
		}
	}
	for k := range n {
		t.Target[sample].Write(int(list.index[k]), list.depth[k], list.id[k], true)
	}
}

// A blockList has the blocks that a triangle may cover: the index and place of each one's first pixel,
// and the triangle's edge values there.
type blockList struct {
	first [maxBlocks]int32
	x, y  [maxBlocks]float32
	edges [3][maxBlocks]int32
}

const maxBlocks = Blocks*Blocks + blocksAtOnce + lanes.Widest

// findBlocks fills t.blocks for triangle k, and returns their number. Its lanes are the blocks of the
// triangle's box, most of which a sliver misses.
func (t *Tile) findBlocks(k int) (n int) {
	s, list := &t.setup, &t.blocks
	r, shift := s.blockBox(k)
	for i := range lanes.Each(int(r.Bottom-r.Top+1) << shift) {
		x, y, edges, reached := s.blockIn(k, r, shift, i)
		for e := range 3 {
			lanes.Append(list.edges[e][:], n, edges[e], reached)
		}
		lanes.Append(list.x[:], n, float32(x), reached)
		lanes.Append(list.y[:], n, float32(y), reached)
		n = lanes.Append(list.first[:], n, y<<6|x<<2, reached)
	}
	return n
}

// blockBox returns the blocks of triangle k's box, and the power of two that its rows are padded to.
func (s *setup) blockBox(k int) (r Rect, shift uint32) {
	r = Rect{s.left[k], s.top[k], s.right[k], s.bottom[k]}.Blocks()
	return r, uint32(bits.Len32(uint32(r.Right - r.Left)))
}

// blockIn returns the first pixel of block i in triangle k's box, the edges' values there, and whether
// the triangle may cover some of the block.
func (s *setup) blockIn(k int, r Rect, shift uint32, i int) (x, y int32, edges [3]int32, reached bool) {
	x, y = (r.Left+int32(i)&(1<<shift-1))<<2, (r.Top+int32(i)>>shift)<<2
	edges = s.edgesAt(k, x, y)
	signs := (s.right[k] - x) | (s.bottom[k] - y)
	for e := range 3 {
		signs |= edges[e] + s.blockC[e][k]
	}
	return x, y, edges, signs >= 0
}

// blockValues returns the index of pixel i of listed block n, and triangle k's values there. Each is a
// sum of two parts, of which one is the same for all lanes and the other for all blocks.
func (t *Tile) blockValues(k, n, i int) (pixel int, v pixelValues) {
	list, x, y := &t.blocks, int32(i)&3, int32(i)>>2
	v = pixelValues{t.setup.edgesAt(k, x, y), t.setup.sharedDepth(k, list.x[n]+float32(x), list.y[n]+float32(y))}
	for e := range 3 {
		v.edges[e] += list.edges[e][n]
	}
	return int(list.first[n]) + i, v
}

// rasterizeBlocks writes triangle k to the samples that it wins in the listed blocks.
func (t *Tile) rasterizeBlocks(k int, id int32, blocks, samples int, peeled bool) {
	s, target := &t.setup, t.Target
	for i := range lanes.Each(BlockPixels) {
		for n := range blocks {
			pixel, v := t.blockValues(k, n, i)
			for sample := range samples {
				depth, covers := s.depthAt(k, sample, v.depth), s.signsAt(k, sample, v) >= 0
				if peeled {
					covers = covers && t.Peeled[sample].Hides(pixel, depth, id)
				}
				target[sample].Write(pixel, depth, id, covers)
			}
		}
	}
}

// Write puts a surface into a pixel, if it covers that and is in front of what is there.
func (b *VisibilityBuffer) Write(pixel int, depth, id int32, covers bool) {
	oldDepth, oldID := b.Depth[pixel], b.ID[pixel]
	wins := covers && InFront(depth, id, oldDepth, oldID)
	b.Depth[pixel], b.ID[pixel] = lanes.Select(wins, depth, oldDepth), lanes.Select(wins, id, oldID)
}

// Hides reports whether what a pixel holds is in front of a surface.
func (b *VisibilityBuffer) Hides(pixel int, depth, id int32) bool {
	return InFront(b.Depth[pixel], b.ID[pixel], depth, id)
}

// InFront reports whether one surface is in front of another. At equal depths the later one is:
// the shift gives -1 just if id is the greater, which adds 1 to its depth and so turns > into >=.
func InFront(depth, id, otherDepth, otherID int32) bool {
	return depth-(otherID-id)>>31 > otherDepth
}
