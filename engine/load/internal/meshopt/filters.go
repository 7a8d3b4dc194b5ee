package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// A filter turns decoded elements, in place, from a form that packs well into their final one.
type filter func(data []byte, stride int)

// filter returns the format's filter, or nil for none.
func (f Format) filter() (filter, error) {
	var apply filter
	fits := f.Stride == 4 || f.Stride == 8
	switch f.Filter {
	case "", "NONE":
		return nil, nil
	case "OCTAHEDRAL":
		apply = octahedral
	case "QUATERNION":
		apply, fits = quaternion, f.Stride == 8
	case "EXPONENTIAL":
		apply, fits = exponential, true
	case "COLOR":
		apply = color
	default:
		return nil, fmt.Errorf("unknown filter %q", f.Filter)
	}
	if !fits || f.Mode != "ATTRIBUTES" {
		return nil, fmt.Errorf("filter %s does not suit mode %s with a stride of %d", f.Filter, f.Mode, f.Stride)
	}
	return apply, nil
}

// octahedral unfolds points on a flattened octahedron into unit vectors.
func octahedral(data []byte, stride int) {
	size := stride / 4
	full := float64(int(1)<<(8*size-1) - 1)
	for e := range slices.Chunk(data, stride) {
		v := signed(e)
		x, y := float64(v[0]), float64(v[1])
		z := float64(v[2]) - math.Abs(x) - math.Abs(y)
		x -= math.Copysign(min(z, 0), x)
		y -= math.Copysign(min(z, 0), y)
		scale := full / max(math.Sqrt(float64(x*x)+float64(y*y)+float64(z*z)), 1)
		for i, c := range [3]float64{x, y, z} {
			put(e, i, size, round(c*scale, -full, full))
		}
	}
}

// quaternion restores the largest part of each rotation from the other three.
func quaternion(data []byte, stride int) {
	const full = math.MaxInt16
	for e := range slices.Chunk(data, stride) {
		v := signed(e)
		largest, one := int(v[3]&3), float64(v[3]|3)
		rest := 1.0
		for i := range 3 {
			c := float64(v[i]) / (one * math.Sqrt2)
			rest -= float64(c * c)
			put(e, (largest+1+i)%4, 2, round(c*full, -full, full))
		}
		put(e, largest, 2, round(math.Sqrt(max(rest, 0))*full, -full, full))
	}
}

// exponential turns an 8-bit exponent over a 24-bit integer into a float.
func exponential(data []byte, _ int) {
	for e := range slices.Chunk(data, 4) {
		v := int32(binary.LittleEndian.Uint32(e))
		power := math.Float32frombits(uint32(max(v>>24, -127)+127) << 23)
		put(e, 0, 4, math.Float32bits(power*float32(v<<8>>8)))
	}
}

// color turns YCoCg into RGB. The highest bit that is set in alpha marks the precision.
func color(data []byte, stride int) {
	size := stride / 4
	full := int32(1)<<(8*size) - 1
	for e := range slices.Chunk(data, stride) {
		v := signed(e)
		y, co, cg := v[0]&full, v[1], v[2]
		one := int32(1)<<bits.Len32(uint32(v[3]&full|1)) - 1
		alpha := v[3] & (one >> 1)
		for i, c := range [4]int32{y + co - cg, y + cg, y - co - cg, alpha<<1 | alpha&1} {
			put(e, i, size, round(float64(c)*float64(full)/float64(one), 0, float64(full)))
		}
	}
}

// signed reads an element of four 8-bit or 16-bit numbers.
func signed(e []byte) (v [4]int32) {
	for i := range v {
		if len(e) == 4 {
			v[i] = int32(int8(e[i]))
		} else {
			v[i] = int32(int16(binary.LittleEndian.Uint16(e[2*i:])))
		}
	}
	return v
}

func round(v, low, high float64) uint32 { return uint32(int32(math.Round(min(max(v, low), high)))) }
