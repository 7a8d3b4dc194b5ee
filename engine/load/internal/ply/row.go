package ply

import (
	"encoding/binary"
	"io"
	"math"
	"math/bits"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
)

// A row holds the last row read, by role.
type row struct {
	numbers [roleCount]float64
	indices []uint32 // model.None for a negative one
	uvs     []float64
}

// readRow reads the element's next row into r.row.
func (r *reader) readRow(e *element) {
	for i := range e.properties {
		p := &e.properties[i]
		if p.length.size == 0 {
			r.row.numbers[p.role] = r.number(p.kind)
			continue
		}
		length := r.number(p.length)
		if !(length >= 0 && length <= float64(min(r.size, math.MaxInt32))) {
			r.fail("a list cannot have %v items", length)
			return
		}
		if p.role == indices {
			r.readIndices(int(length), p.kind)
			continue
		}
		if p.role == faceUVs {
			r.row.uvs = r.row.uvs[:0]
		}
		for n := int(length); n > 0 && r.ok(); n-- {
			if value := r.number(p.kind); p.role == faceUVs {
				r.row.uvs = model.Append(r.model, r.row.uvs, value)
			}
		}
	}
}

func (r *reader) readIndices(n int, k kind) {
	list := r.row.indices[:0]
	if r.encoding != ascii && k.size == 4 && !k.float && n <= min(cap(list), scan.MaxWord/4) {
		// Most of a binary file is such lists, so they are read whole.
		list = list[:n]
		data := r.text.Bytes(4 * n)
		for i := range list {
			if list[i] = binary.LittleEndian.Uint32(data[4*i:]); r.encoding == bigEndian {
				list[i] = bits.ReverseBytes32(list[i])
			}
		}
	}
	for len(list) < n && r.ok() {
		list = model.Append(r.model, list, index(r.number(k)))
	}
	r.row.indices = list
}

// index converts a number to an index. What is none gives model.None, as -1 does in binary.
func index(number float64) uint32 {
	if number >= 0 && number < model.None && number == math.Trunc(number) {
		return uint32(number)
	}
	return model.None
}

// number reads one number. In text the kind does not matter, nor where the lines end.
func (r *reader) number(k kind) float64 {
	if r.encoding == ascii {
		if !r.text.Next() {
			r.model.OK(io.ErrUnexpectedEOF)
			return 0
		}
		return r.text.Float()
	}
	var raw uint64
	switch data := r.text.Bytes(k.size); len(data) {
	case 1:
		raw = uint64(data[0])
	case 2:
		raw = uint64(binary.LittleEndian.Uint16(data))
	case 4:
		raw = uint64(binary.LittleEndian.Uint32(data))
	default:
		raw = binary.LittleEndian.Uint64(data)
	}
	spare := (64 - 8*k.size) & 63
	if r.encoding == bigEndian {
		raw = bits.ReverseBytes64(raw) >> spare
	}
	switch {
	case k.float && k.size == 4:
		return float64(math.Float32frombits(uint32(raw)))
	case k.float:
		return math.Float64frombits(raw)
	case k.signed:
		return float64(int64(raw<<spare) >> spare)
	}
	return float64(int64(raw))
}
