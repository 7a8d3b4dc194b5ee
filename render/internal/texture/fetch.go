package texture

import "github.com/facet/facet/internal/lanes"

const (
	// fullWeight is what the weights of a sample's eight taps add up to. Each may round up by a
	// half, and their sum still fits in 16 bits.
	fullWeight = 1<<16 - 8
	// byteGain is what filtering multiplies a byte by, before each tap drops its fraction.
	byteGain = fullWeight / 256.0
	// fullByte is the least that 255 filters to, after all rounding.
	fullByte = 255*(fullWeight-4)/256 - 8
)

// Fetch filters the first n pixels of f, which a packed texture of the same addressing has located. It gives
// linear color and data from 0 to 1, and a normal's components from -1 to 1. It does not touch
// color or data if the packed texture has none; otherwise it writes to all of their arrays.
func (s *Packed) Fetch(f *Footprint, color *[3]lanes.Floats, data *[4]*lanes.Floats, n int) {
	if f.addressing != s.addressing || n > f.n {
		panic("texture: the footprint was not located for this fetch") // the kernels check no bounds
	}
	fetch(s, f, color, data, n)
}

// fetch has a loop of its own for each kind of texel and of filter, since their arguments are constants.
//
//lanes:kernel fetch
func fetchLanes(s *Packed, f *Footprint, color *[3]lanes.Floats, data *[4]*lanes.Floats, n int) {
	for _, stretched := range [2]bool{false, true} {
		switch {
		case stretched != f.stretched:
		case !s.hasData:
			s.fetchTexels(f, color, data, n, stretched, true, false)
		case !s.hasColor:
			s.fetchTexels(f, color, data, n, stretched, false, true)
		default:
			s.fetchTexels(f, color, data, n, stretched, true, true)
		}
	}
}

func (s *Packed) fetchTexels(f *Footprint, color *[3]lanes.Floats, data *[4]*lanes.Floats, n int, stretched, hasColor, hasData bool) {
	words, twoWords := s.words, hasColor && hasData
	for i := range lanes.Each(n) {
		f.prefetch(lanes.First(i), words, lanes.Select(twoWords, 2, 1))
		var sum taps
		if stretched {
			sum = f.probes.filter(i, words, twoWords)
		} else {
			sum = f.filter(i, words, twoWords)
		}
		if hasColor {
			sum.storeColor(color, i)
		}
		if hasData {
			sum.storeData(s, data, i)
		}
	}
}

// prefetch asks for the texels of the block of pixels that is some way ahead of pixel i, and at the
// start of a batch for those before it too. A block's two diagonals touch most of its cache lines.
func (f *Footprint) prefetch(i int, words []uint32, size int) {
	const side, block, ahead = 4, 16, 3 * 16
	const cached = 1 << 15 // words of a texture that stays in the cache anyway
	if i&(block-1) != 0 || len(words) <= cached {
		return
	}
	for k, end := lanes.Select(i == 0, 0, i+ahead), min(i+ahead+block, f.n); k < end; k += block {
		for row := range side {
			for _, column := range [2]int{row, side - 1 - row} {
				at := k + row*side + column
				fine, coarse := int(f.fine.corner[at])*size, int(f.coarse.corner[at])*size
				lanes.Prefetch(&words[fine])
				lanes.Prefetch(&words[fine+pitch*size])
				lanes.Prefetch(&words[coarse])
				lanes.Prefetch(&words[coarse+pitch*size])
			}
		}
	}
}

// taps is a weighted sum of texels. The generator drops the half that a kernel does not store.
type taps struct {
	light     light
	even, odd uint32 // bytes 0 and 2, and 1 and 3, in 16 bits each
}

func (a taps) add(t texel, weight float32) taps {
	twice := uint32(lanes.Round(weight)) * 0x10001
	return taps{
		light: a.light.add(t.color, weight),
		even:  a.even + lanes.MulHigh16(lanes.ShiftLeft16(t.data, 8), twice),
		odd:   a.odd + lanes.MulHigh16(t.data&0xff00ff00, twice),
	}
}

// filter sums the taps of pixel i. Those of no weight add exactly nothing, so may be left out.
func (f *Footprint) filter(i int, words []uint32, twoWords bool) taps {
	coarse := float32(f.blend[i] * fullWeight)
	sum := taps{}.addSquare(words, twoWords, f.fine.at(i), fullWeight-coarse)
	if lanes.Any(coarse > 0) {
		sum = sum.addSquare(words, twoWords, f.coarse.at(i), coarse)
	}
	return sum
}

func (a taps) addSquare(words []uint32, twoWords bool, q square, weight float32) taps {
	lower := float32(weight * q.down)
	return a.addRow(words, twoWords, q, weight-lower).addRow(words[lanes.Select(twoWords, 2*pitch, pitch):], twoWords, q, lower)
}

func (a taps) addRow(words []uint32, twoWords bool, q square, weight float32) taps {
	left, right := neighbors(words, q.corner, twoWords)
	share := float32(weight * q.right)
	return a.add(left, weight-share).add(right, share)
}

func (a taps) storeColor(color *[3]lanes.Floats, i int) {
	// The scale errs upwards by more than the sum can round down, so that white is exactly 1.
	const scale = (1 + 0x1p-20) / fullWeight
	color[0][i] = lanes.Min(a.light.r*(scale/redField/redField), 1)
	color[1][i] = lanes.Min(a.light.g*(scale/greenField/greenField), 1)
	color[2][i] = lanes.Min(a.light.b*(scale/blueField/blueField), 1)
}

func (a taps) storeData(s *Packed, data *[4]*lanes.Floats, i int) {
	sums := [4]uint32{a.even & 0xffff, a.odd & 0xffff, a.even >> 16, a.odd >> 16}
	for k := range 4 {
		data[k][i] = lanes.Clamp(lanes.MulAdd(float32(int32(sums[k])), s.scale[k], s.bias[k]), -1, 1)
	}
}

// decoding returns the scale and bias that turn a filtered byte into the part's number.
func (p Part) decoding() (scale, bias float32) {
	if p >= NormalX {
		return 1 / (byteGain * normalUnit), -float32(normalZero) / normalUnit
	}
	return 1.0 / fullByte, 0
}
