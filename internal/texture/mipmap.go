package texture

import "github.com/facet/facet/internal/lanes"

// shrinkRow writes row y of the level to, averaging the area of from that each texel covers.
func (s *Sheet) shrinkRow(dst []uint32, from, to level, y int) {
	shrink(s, dst, from.start+int32(2*y+1)*from.pitch()+1, from.width, from.height, int32(y), int(to.width))
}

// coverage returns how much of texel i of the next level is texels 2i, 2i+1 and 2i+2 of size. The
// third counts only if size is odd. A size of 1 is as one of 2, since the border repeats the texel.
func coverage(i, size int32) [3]float32 {
	if !uneven(size) {
		return [3]float32{0.5, 0.5, 0}
	}
	half, each := size>>1, 1/float32(size)
	return [3]float32{float32(half-i) * each, float32(half) * each, float32(i+1) * each}
}

func uneven(size int32) bool { return size&1 == 1 && size > 1 }

// shrink writes the n texels of row y, from the rows at address first of a level of the given size.
//
//lanes:kernel shrink
func shrinkLanes(s *Sheet, dst []uint32, first, width, height, y int32, n int) {
	twoWords := s.hasColor && s.hasData
	down := coverage(y, height)
	for i := range lanes.Each(n) {
		x := int32(min(i, n-1)) // lanes past the end do the last texel again
		across := coverage(x, width)
		var sum average
		for row := range int32(3) {
			if row < 2 || uneven(height) {
				address := first + row*(width+2) + 2*x
				left, middle := neighbors(s.words, address, twoWords)
				sum = sum.add(left, across[0]*down[row]).add(middle, across[1]*down[row])
				if uneven(width) {
					_, right := neighbors(s.words, address+1, twoWords)
					sum = sum.add(right, across[2]*down[row])
				}
			}
		}
		if twoWords {
			dst[2*x], dst[2*x+1] = sum.light.word(), sum.dataWord()
		} else {
			dst[x] = lanes.Select(s.hasColor, sum.light.word(), sum.dataWord())
		}
	}
}

// average is a weighted sum of texels. Unlike [taps] it drops no fractions, which would add up
// from level to level.
type average struct {
	light light
	bytes [4]float32
}

func (a average) add(t texel, weight float32) average {
	a.light = a.light.plus(weighLight(t.color, weight))
	for k := range 4 {
		a.bytes[k] += float32(float32(byteAt(t.data, k)) * weight)
	}
	return a
}

func (a average) dataWord() uint32 {
	return uint32(lanes.Round(a.bytes[0]) | lanes.Round(a.bytes[1])<<8 | lanes.Round(a.bytes[2])<<16 | lanes.Round(a.bytes[3])<<24)
}
