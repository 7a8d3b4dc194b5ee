package jpeg

import (
	"encoding/binary"
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
)

// batchBlocks keeps the batches of three components in the first-level cache.
const batchBlocks = lanes.Widest

// A batch is blocks that are transformed together, one in each lane.
type batch struct {
	coefficients [64][batchBlocks]int32 // in rows; all zeros but for those set
	halfway      [64][batchBlocks]float32
	pixels       [16][batchBlocks]uint32 // four in each, the first in the low byte
	places       [batchBlocks]int        // in the plane
	n            uint
}

// zigzag gives, for each coefficient in the file's order, its place in rows of eight.
var zigzag = func() (order [64]uint8) {
	k := 0
	for diagonal := range 15 {
		for i := max(diagonal-7, 0); i <= min(diagonal, 7); i++ {
			row := i
			if diagonal%2 == 0 {
				row = diagonal - i
			}
			order[k] = uint8(8*row + diagonal - row)
			k++
		}
	}
	return order
}()

// set sets coefficient k, in zigzag order, of the block that is being read.
func (b *batch) set(k int, value int32) { b.coefficients[zigzag[k&63]&63][b.n%batchBlocks] = value }

// commit ends the block that is being read, whose place is in blocks.
func (c *component) commit(x, y int) {
	b := &c.batch
	b.places[b.n] = 8 * (8*y*c.columns + x)
	if b.n++; b.n == batchBlocks {
		c.flush()
	}
}

// flush writes the batch's blocks to the plane.
func (c *component) flush() {
	b := &c.batch
	transformBatch(b, c.steps, int(b.n))
	for i, place := range b.places[:b.n] {
		for row := range 8 {
			binary.LittleEndian.PutUint64(c.plane[place+8*row*c.columns:], uint64(b.pixels[2*row][i])|uint64(b.pixels[2*row+1][i])<<32)
		}
	}
	b.n = 0
}

// transform turns the coefficients of n blocks into pixels, and clears them.
//
//lanes:kernel transformBatch
func transform(b *batch, steps *[64]float32, n int) {
	for i := range lanes.Each(n) {
		for x := 0; x < 8; x++ {
			var column [8]float32
			for y := range 8 {
				column[y] = float32(float32(b.coefficients[8*y+x][i]) * steps[8*y+x])
				b.coefficients[8*y+x][i] = 0
			}
			column = inverseDCT(column)
			for y := range 8 {
				b.halfway[8*y+x][i] = column[y]
			}
		}
		for y := 0; y < 8; y++ {
			var row [8]float32
			for x := range 8 {
				row[x] = b.halfway[8*y+x][i]
			}
			row = inverseDCT(row)
			b.pixels[2*y][i] = level(row[0]) | level(row[1])<<8 | level(row[2])<<16 | level(row[3])<<24
			b.pixels[2*y+1][i] = level(row[4]) | level(row[5])<<8 | level(row[6])<<16 | level(row[7])<<24
		}
	}
}

func level(v float32) uint32 { return uint32(int32(lanes.Clamp(v+128.5, 0, 255))) }

// scales are what inverseDCT needs each frequency to have been multiplied by.
var scales = func() (s [8]float32) {
	s[0] = 1
	for k := 1; k < 8; k++ {
		s[k] = float32(math.Sqrt2 * fmath.Cos(float64(k)*math.Pi/16))
	}
	return s
}()

// inverseDCT is the transform of Arai, Agui and Nakajima, "A Fast DCT-SQ Scheme for Images", which
// needs five products.
func inverseDCT(f [8]float32) [8]float32 {
	const cos2, cos6 = 0.9238795325112867, 0.3826834323650898 // of sixteenths of π

	sum04, diff04, sum26 := f[0]+f[4], f[0]-f[4], f[2]+f[6]
	turn26 := float32((f[2]-f[6])*math.Sqrt2) - sum26
	even0, even1, even2, even3 := sum04+sum26, diff04+turn26, diff04-turn26, sum04-sum26

	sum17, diff17, sum53, diff53 := f[1]+f[7], f[1]-f[7], f[5]+f[3], f[5]-f[3]
	shared := float32((diff53 + diff17) * (2 * cos2))
	odd0 := sum17 + sum53
	odd1 := shared - float32(diff53*(2*(cos2+cos6))) - odd0
	odd2 := float32((sum17-sum53)*math.Sqrt2) - odd1
	odd3 := shared - float32(diff17*(2*(cos2-cos6))) - odd2

	return [8]float32{even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0}
}
