package save

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/qmuntal/gltf"
)

// An accessorKey is a list of the scene's, by its place in memory, and what it is written as.
type accessorKey struct {
	first  unsafe.Pointer
	length int
	use    string
}

// shared returns the accessor of a list for some use, which build makes only the first time.
func shared[T any](w *writer, list []T, use string, build func() int) int {
	return w.accessors.get(accessorKey{unsafe.Pointer(unsafe.SliceData(list)), len(list), use}, build)
}

// floatsOf views values that are made of float32s as those.
func floatsOf[T any](values []T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0]))/4)
}

// mapped returns what a function makes of each value.
func mapped[T, U any](values []T, f func(T) U) []U {
	out := make([]U, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

// finite returns 0 for what glTF forbids: NaN and infinity.
func finite(v float32) float32 {
	if v-v != 0 {
		return 0
	}
	return v
}

func appendFloats(data []byte, numbers []float32) []byte {
	data = slices.Grow(data, 4*len(numbers))
	for _, v := range numbers {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(finite(v)))
	}
	return data
}

var accessorTypes = map[int]gltf.AccessorType{1: gltf.AccessorScalar, 2: gltf.AccessorVec2, 3: gltf.AccessorVec3, 4: gltf.AccessorVec4, 16: gltf.AccessorMat4}

// addAccessor adds elements of width numbers each, in a view of their own.
func (w *writer) addAccessor(data []byte, component gltf.ComponentType, width int, target gltf.Target) int {
	w.views = append(w.views, data)
	return add(&w.doc.Accessors, &gltf.Accessor{
		BufferView:    new(add(&w.doc.BufferViews, &gltf.BufferView{Target: target})),
		ComponentType: component, Type: accessorTypes[width], Count: len(data) / component.ByteSize() / width,
	})
}

func (w *writer) addFloats(numbers []float32, width int, target gltf.Target) int {
	return w.addAccessor(appendFloats(nil, numbers), gltf.ComponentFloat, width, target)
}

// addBounded is addFloats for positions and times, whose accessors must have their range.
func (w *writer) addBounded(numbers []float32, width int, target gltf.Target) int {
	i := w.addFloats(numbers, width, target)
	a := w.doc.Accessors[i]
	a.Min, a.Max = slices.Repeat([]float64{math.Inf(1)}, width), slices.Repeat([]float64{math.Inf(-1)}, width)
	for element := range slices.Chunk(numbers, width) {
		for k, v := range element {
			a.Min[k], a.Max[k] = min(a.Min[k], float64(finite(v))), max(a.Max[k], float64(finite(v)))
		}
	}
	return i
}

func addAttribute[T any](w *writer, values []T) int {
	return w.addFloats(floatsOf(values), int(unsafe.Sizeof(values[0]))/4, gltf.TargetArrayBuffer)
}

func (w *writer) addShorts(numbers []uint16, width int, target gltf.Target) int {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // it fails only for other types
	return w.addAccessor(data, gltf.ComponentUshort, width, target)
}

func (w *writer) addIndices(indices []uint32) int {
	if slices.Max(indices) < math.MaxUint16 { // which itself would restart a strip
		return w.addShorts(mapped(indices, func(i uint32) uint16 { return uint16(i) }), 1, gltf.TargetElementArrayBuffer)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, indices) // it fails only for other types
	return w.addAccessor(data, gltf.ComponentUint, 1, gltf.TargetElementArrayBuffer)
}
