package gltf

import (
	"cmp"
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/draco"
	"github.com/facet/facet/engine/load/internal/fail"
)

// A component is the type of an accessor's numbers.
type component int

const (
	int8s    component = 5120
	uint8s   component = 5121
	int16s   component = 5122
	uint16s  component = 5123
	uint32s  component = 5125
	float32s component = 5126
)

// size returns a number's bytes, or 0 if the type is unknown.
func (c component) size() int {
	switch c {
	case int8s, uint8s:
		return 1
	case int16s, uint16s:
		return 2
	case uint32s, float32s:
		return 4
	}
	return 0
}

func (c component) unsigned() bool { return c == uint8s || c == uint16s || c == uint32s }

// An elementType is what a user of an accessor needs its elements to be.
type elementType struct {
	kind gltf.AccessorType
	// fraction reads integers as normalized even where the file forgets to say so.
	fraction bool
	// color also takes three numbers for a VEC4, whose fourth is then 1.
	color bool
}

// An accessorUse is an accessor read as one type of element.
type accessorUse struct {
	accessor int
	elementType
}

// A stridedView is elements in a buffer, known to lie inside it, or else in a decoded attribute.
type stridedView struct {
	data      []byte
	stride    int
	component component
	decoded   *draco.Attribute
}

// checkedView checks that count elements of n numbers are present in a buffer view.
func (l *loader) checkedView(viewIndex, offset, count, n int, c component) stridedView {
	data, size := l.view(viewIndex), n*c.size()
	stride := cmp.Or(l.doc.BufferViews[viewIndex].ByteStride, size)
	if stride < size {
		fail.With("the stride of buffer view %d is %d, less than an element's %d bytes", viewIndex, stride, size)
	}
	// The last element needs its own bytes only, not a whole stride.
	room := len(data) - offset
	if offset < 0 || room < 0 || count > 0 && (room < size || count-1 > (room-size)/stride) {
		fail.With("%d elements at offset %d do not fit in buffer view %d, which has %d bytes", count, offset, viewIndex, len(data))
	}
	return stridedView{data: data[offset:], stride: stride, component: c}
}

// integer returns number k of element i of a view of unsigned integers.
func (r *stridedView) integer(i, k int) uint32 {
	if d := r.decoded; d != nil {
		if v := d.Values[i*d.Components+k]; v >= 0 && v < 1<<32 {
			return uint32(v)
		}
		return math.MaxUint32
	}
	switch at := i * r.stride; r.component {
	case uint8s:
		return uint32(r.data[at+k])
	case uint16s:
		return uint32(binary.LittleEndian.Uint16(r.data[at+2*k:]))
	default:
		return binary.LittleEndian.Uint32(r.data[at+4*k:])
	}
}

// floats reads element i into dst.
func (r *stridedView) floats(dst []float32, i int, normalized bool) {
	if d := r.decoded; d != nil {
		copy(dst, d.Values[i*d.Components:])
		for k := 0; normalized && d.One != 1 && k < len(dst); k++ {
			dst[k] = max(dst[k]/d.One, -1)
		}
		return
	}
	src := r.data[i*r.stride:]
	if r.component == float32s {
		for k := range dst {
			dst[k] = math.Float32frombits(binary.LittleEndian.Uint32(src[4*k:]))
		}
		return
	}
	for k := range dst {
		var v, one float32
		switch r.component {
		case int8s:
			v, one = float32(int8(src[k])), math.MaxInt8
		case int16s:
			v, one = float32(int16(binary.LittleEndian.Uint16(src[2*k:]))), math.MaxInt16
		default:
			v, one = float32(r.integer(i, k)), float32(uint64(1)<<(8*r.component.size())-1)
		}
		if normalized {
			v = max(v/one, -1)
		}
		dst[k] = v
	}
}

// accessor returns accessor i, with a count that is safe to compute with.
func (l *loader) accessor(i int) *accessor {
	a := at(l.doc.Accessors, i, "accessor")
	if a.Count < 0 || int64(a.Count) > math.MaxUint32 {
		fail.With("accessor %d cannot have %d elements", i, a.Count)
	}
	return a
}

// floats returns an accessor's numbers. All who ask for them share them.
func (l *loader) floats(i int, s elementType) []float32 {
	return l.decodedFloats.get(accessorUse{i, s}, func(accessorUse) []float32 {
		a := l.accessor(i)
		defer fail.In("accessor", i)
		normalized := a.Normalized || s.fraction
		out := decode(l, a, s, func(r *stridedView, dst []float32, e int) { r.floats(dst, e, normalized) })
		if s.color && a.Type == gltf.AccessorVec3 {
			for k := 3; k < len(out); k += 4 {
				out[k] = 1
			}
		}
		return out
	})
}

// integers is like floats, for indices and joints.
func (l *loader) integers(i int, s elementType) []uint32 {
	return l.decodedIntegers.get(accessorUse{i, s}, func(accessorUse) []uint32 {
		a := l.accessor(i)
		if !a.ComponentType.unsigned() && a.Count > 0 {
			fail.With("accessor %d has component type %d, where unsigned integers are needed", i, a.ComponentType)
		}
		defer fail.In("accessor", i)
		return decode(l, a, s, func(r *stridedView, dst []uint32, e int) {
			for k := range dst {
				dst[k] = r.integer(e, k)
			}
		})
	})
}

// regroup views numbers as values that are made of them, without a copy.
func regroup[T any, N float32 | uint32](numbers []N) []T {
	n := len(numbers) * 4 / int(unsafe.Sizeof(*new(T)))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&numbers[0])), n)
}

// decode checks an accessor against the bytes present, then reads each element with read: first
// those of its buffer view, or zeros if it has none, and then the sparse ones over them.
func decode[T any](l *loader, a *accessor, s elementType, read func(r *stridedView, dst []T, i int)) []T {
	if a.Count == 0 { // it may lack all else
		return []T{}
	}
	dense, width := l.denseView(a, s), s.kind.Components()
	l.charge(int64(a.Count) * int64(width) * 4)
	out := make([]T, a.Count*width)
	decodeInto(l, a, dense, out, width, read)
	return out
}

// denseView checks an accessor's type, and returns its elements other than the sparse ones.
func (l *loader) denseView(a *accessor, s elementType) stridedView {
	if a.Type != s.kind && (!s.color || a.Type != gltf.AccessorVec3) {
		fail.With("it is a %v, where a %v is needed", a.Type, s.kind)
	}
	if a.ComponentType.size() == 0 {
		fail.With("unknown component type %d", a.ComponentType)
	}
	if a.BufferView == nil {
		return stridedView{decoded: a.decoded}
	}
	return l.checkedView(*a.BufferView, a.ByteOffset, a.Count, a.Type.Components(), a.ComponentType)
}

// decodeInto is the reading of [decode]. The elements lie width numbers apart in out.
func decodeInto[T any](l *loader, a *accessor, dense stridedView, out []T, width int, read func(r *stridedView, dst []T, i int)) {
	n := a.Type.Components()
	for i := 0; (a.BufferView != nil || a.decoded != nil) && i < a.Count; i++ {
		l.src.Poll(i)
		read(&dense, out[i*width:][:n], i)
	}
	if a.Sparse == nil {
		return
	}
	places, values := l.sparse(a)
	for i := range a.Sparse.Count {
		l.src.Poll(i)
		place := places.integer(i, 0)
		if int64(place) >= int64(a.Count) {
			fail.With("sparse index %d is past its %d elements", place, a.Count)
		}
		read(&values, out[int(place)*width:][:n], i)
	}
}

// sparse returns where an accessor's sparse elements go, and their values.
func (l *loader) sparse(a *accessor) (places, values stridedView) {
	defer fail.In("sparse")
	s := a.Sparse
	if s.Count < 0 || s.Count > a.Count {
		fail.With("%d elements of %d cannot be replaced", s.Count, a.Count)
	}
	if !s.Indices.ComponentType.unsigned() {
		fail.With("indices cannot have component type %d", s.Indices.ComponentType)
	}
	return l.checkedView(s.Indices.BufferView, s.Indices.ByteOffset, s.Count, 1, s.Indices.ComponentType),
		l.checkedView(s.Values.BufferView, s.Values.ByteOffset, s.Count, a.Type.Components(), a.ComponentType)
}
