package ply

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
)

// A row holds the last row read, by role.
type row struct {
	numbers [math.MaxUint8 + 1]float64
	indices []uint32 // model.None for a negative one
	uvs     []float64
}

// readRows reads each of an element's rows into r.row, and calls use with its number.
func (r *reader) readRows(e *element, use func(i int)) {
	floats := 0 // that binary rows start with
	for r.encoding != ascii && floats < min(len(e.properties), scan.MaxWord/4) && e.properties[floats].isFloat32() {
		floats++
	}
	first := e.properties[0]
	plainFaces := r.encoding != ascii && e.name == "face" && e.drawn() && len(e.properties) == 1 &&
		first.length.size == 1 && first.kind.size == 4 && !first.kind.float
	var i int64
	err := fail.Try(func() {
		for ; i < e.count; i++ {
			if plainFaces && len(r.row.indices) == 3 {
				i += r.readTriangles(e.count - 1 - i)
			}
			if r.encoding == ascii {
				r.readTextRow(e)
			} else {
				r.readFloats(e.properties[:floats])
				r.readRow(e.properties[floats:])
			}
			use(int(i))
		}
	})
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short, or the header's counts are wrong")
	}
	if err != nil {
		fail.With("%.40s %d of %d: %w", source.Safe(e.name), i+1, e.count, err)
	}
}

// readTriangles reads a run of binary faces that are three 32-bit indices and no more, as most of
// a scan is, and returns their number. It stops before any other row, or a wrong index.
func (r *reader) readTriangles(most int64) int64 {
	const rowSize, run = 13, 256
	var corners [3 * run]uint32
	n := 0
	for data := r.text.Ahead(rowSize * int(min(most, run))); len(data) >= rowSize && data[0] == 3; data = data[rowSize:] {
		a, b, c := r.word(data[1:]), r.word(data[5:]), r.word(data[9:])
		if max(a, b, c) >= r.vertices {
			break
		}
		corners[3*n], corners[3*n+1], corners[3*n+2] = a, b, c
		n++
	}
	r.text.Bytes(rowSize * n)
	r.model.AddTriangles(corners[:3*n])
	return int64(n)
}

// readFloats is readRow for binary 32-bit floats, with which most vertices start.
func (r *reader) readFloats(properties []property) {
	data := r.text.Bytes(4 * len(properties))
	for i := range properties {
		r.row.numbers[properties[i].role] = float64(math.Float32frombits(r.word(data[4*i:])))
	}
}

// word decodes 32 bits.
func (r *reader) word(data []byte) uint32 {
	if r.encoding == bigEndian {
		return binary.BigEndian.Uint32(data)
	}
	return binary.LittleEndian.Uint32(data)
}

// readRow reads properties of the next row into r.row.
func (r *reader) readRow(properties []property) {
	for i := range properties {
		p := &properties[i]
		if p.length.size == 0 {
			r.row.numbers[p.role] = r.number(p.kind)
			continue
		}
		length := r.number(p.length)
		if !(length >= 0 && length <= float64(min(r.file.Size, math.MaxInt32))) {
			r.fail("a list cannot have %v items", length)
		}
		if p.role == indices {
			r.readIndices(int(length), p.kind)
			continue
		}
		if p.role == faceUVs {
			r.row.uvs = r.row.uvs[:0]
		}
		for range int(length) {
			if value := r.number(p.kind); p.role == faceUVs {
				r.row.uvs = model.Append(r.model, r.row.uvs, value)
			}
		}
	}
}

func (r *reader) readIndices(n int, k kind) {
	list := r.row.indices[:0]
	for len(list) < n {
		if r.encoding == ascii || k.size != 4 || k.float {
			list = model.Append(r.model, list, model.Index(r.number(k)))
			continue
		}
		data := r.text.Bytes(4 * min(n-len(list), scan.MaxWord/4))
		for list = model.Grow(r.model, list, len(data)/4); len(data) > 0; data = data[4:] {
			list = append(list, r.word(data))
		}
	}
	r.row.indices = list
}

// number reads one number. In text the kind does not matter.
func (r *reader) number(k kind) float64 {
	if r.encoding == ascii {
		if !r.text.More() && !r.continuesBelow() {
			r.failShort()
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
