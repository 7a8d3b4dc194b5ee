package draco

import (
	"math"

	"github.com/facet/facet/engine/load/internal/fail"
)

// The ways to store an attribute's values.
const (
	rawCoding = iota
	integerCoding
	quantizedCoding
	normalCoding // two integers, a point on an unfolded octahedron
)

// A numberType is one of the types that glTF allows an attribute.
type numberType struct {
	size   int
	one    float32
	decode func(bits uint32) float32
}

const float32Type = 9

var numberTypes = map[int]numberType{
	1:           {1, math.MaxInt8, func(v uint32) float32 { return float32(int8(v)) }},
	2:           {1, math.MaxUint8, func(v uint32) float32 { return float32(uint8(v)) }},
	3:           {2, math.MaxInt16, func(v uint32) float32 { return float32(int16(v)) }},
	4:           {2, math.MaxUint16, func(v uint32) float32 { return float32(uint16(v)) }},
	5:           {4, math.MaxInt32, func(v uint32) float32 { return float32(int32(v)) }},
	6:           {4, math.MaxUint32, func(v uint32) float32 { return float32(v) }},
	float32Type: {4, 1, math.Float32frombits},
}

// An attribute is an Attribute while it is decoded.
type attribute struct {
	Attribute
	numberType
	isPosition    bool
	float, signed bool // neither is set for unsigned integers
	coding        int
	order         *order  // nil if the values are in the order of the points
	count         int     // of the values
	integers      []int32 // the values as they are stored
}

// readAttributes reads the groups of attributes. Those of one group share an order.
func (d *decoder) readAttributes() {
	groups := make([][]*attribute, d.byte())
	orders := make([]*order, len(groups))
	for i := 0; d.table != nil && i < len(groups); i++ {
		const perVertex = 0
		table, seams, element, method := d.table, d.byte(), d.byte(), d.byte()
		if element != perVertex {
			if seams >= len(d.seamTables) {
				fail.With("an attribute has seams %d, and there are %d sets", seams, len(d.seamTables))
			}
			table = d.seamTables[seams]
		}
		orders[i] = d.order(table, method)
	}
	d.mesh.Attributes = map[int]*Attribute{}
	for i := range groups {
		for range d.count() {
			groups[i] = append(groups[i], d.readDescription(orders[i]))
		}
		for k := 0; !d.inTree && k < len(groups[i]); k++ {
			groups[i][k].coding = d.byte()
		}
	}
	for _, group := range groups {
		if d.inTree {
			d.readKDTree(group)
			continue
		}
		for _, a := range group {
			d.readIntegers(a)
		}
		for _, a := range group {
			d.spread(a, d.readValues(a))
		}
	}
}

func (d *decoder) readDescription(o *order) *attribute {
	const position = 0
	meaning, typeNumber, components := d.byte(), d.byte(), d.byte()
	d.byte() // whether it is normalized, which glTF's accessor says too
	a := &allocate[attribute](d, 1)[0]
	*a = attribute{numberType: numberTypes[typeNumber], isPosition: meaning == position, order: o, count: d.mesh.Points}
	a.float, a.signed = typeNumber == float32Type, typeNumber != float32Type && typeNumber%2 == 1
	if a.Components, a.One = components, a.one; a.size == 0 || components == 0 || components > maxComponents {
		fail.With("an attribute cannot have %d components of type %d", components, typeNumber)
	}
	if int64(a.count)*int64(components) > maxCount {
		fail.With("an attribute has over %d numbers", maxCount)
	}
	if o != nil {
		a.count = len(o.corners)
	}
	d.mesh.Attributes[d.count()] = &a.Attribute
	return a
}

// readIntegers reads an attribute's values as they are stored.
func (d *decoder) readIntegers(a *attribute) {
	components := a.Components
	switch {
	case a.coding == rawCoding:
		a.integers = d.plainIntegers(a.count*components, a.size)
		return
	case a.coding == normalCoding && components == 3:
		components = 2
	case a.coding != integerCoding && a.coding != quantizedCoding:
		fail.With("an attribute of %d components cannot have coding %d", components, a.coding)
	}
	scheme, transform := int8(d.byte()), wrapTransform
	if scheme != noPrediction {
		transform = d.byte()
	}
	if compressed := d.byte(); compressed != 0 {
		a.integers = d.symbols(a.count, components)
	} else {
		a.integers = d.plainIntegers(a.count*components, d.byte())
	}
	if transform != octahedronTransform { // whose corrections are never negative
		for i, v := range a.integers {
			a.integers[i] = int32(uint32(v)>>1) ^ -(v & 1)
		}
	}
	if scheme != noPrediction {
		d.applyPredictions(a, components, scheme, transform)
	}
	if a.isPosition && components == 3 && d.positions == nil {
		d.positions = a
	}
}

func (d *decoder) plainIntegers(n, size int) []int32 {
	if size < 1 || size > 4 {
		fail.With("an integer cannot have %d bytes", size)
	}
	data := d.bytes(n * size)
	out := allocate[int32](d, n)
	for i := range out {
		out[i] = int32(littleEndian(data[i*size:][:size]))
	}
	return out
}

// readValues reads what it takes to undo the quantization, and returns the values in their order.
func (d *decoder) readValues(a *attribute) []float32 {
	values := allocate[float32](d, a.count*a.Components)
	switch a.coding {
	case quantizedCoding:
		var least [maxComponents]float32
		for k := range a.Components {
			least[k] = d.float32()
		}
		step := d.float32() / float32(d.quantizationSteps(1))
		for k := range a.Components {
			for i := k; i < len(values); i += a.Components {
				values[i] = float32(float32(a.integers[i])*step) + least[k]
			}
		}
	case normalCoding:
		scale := 2 / float32(d.quantizationSteps(2)-1)
		for i := range a.count {
			d.poll(i)
			*(*[3]float32)(values[3*i:]) = unitVector(a.integers[2*i], a.integers[2*i+1], scale)
		}
	default:
		for i, v := range a.integers {
			values[i] = a.decode(uint32(v))
		}
	}
	return values
}

// quantizationSteps reads a number of bits, and returns the greatest integer that they hold.
func (d *decoder) quantizationSteps(leastBits int) int32 {
	bits := d.byte()
	if bits < leastBits || bits > 30 {
		fail.With("values cannot be quantized to %d bits", bits)
	}
	return 1<<bits - 1
}

// spread gives each point its value.
func (d *decoder) spread(a *attribute, values []float32) {
	if a.Values = values; a.order == nil {
		return
	}
	n := a.Components
	a.Values = allocate[float32](d, d.mesh.Points*n)
	for point, c := range d.pointCorners {
		d.poll(point)
		copy(a.Values[point*n:][:n], values[int(a.order.valueAt[c])*n:])
	}
}
