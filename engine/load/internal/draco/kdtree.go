package draco

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/facet/facet/engine/load/internal/fail"
)

// A point cloud may be stored as a k-d tree (after Devillers and Gandoin, "Geometric compression for
// interactive transmission", 2000). All of a point's numbers are its coordinates in one space, which
// is halved again and again, and each cut says how many points fall on either side. The
// specification leaves this coding out, so tests hold it to Draco's own decoder.

// The compression levels from which the counts are entropy coded, each of their bits has a
// probability of its own, and the encoder chooses the axes.
const codedLevel, perBitLevel, chosenAxesLevel = 2, 4, 6

// A kdTree is the state of a walk down the tree.
type kdTree struct {
	*decoder
	level, depth int // of compression; bits in a coordinate

	counts              func(bit int) bool
	leaves, axes, sides func() bool

	corner  []uint32 // of the current cell
	cuts    []int    // along each axis, that made it
	columns []column // where each coordinate goes
	done    int      // points
}

// A column is one component of an attribute.
type column struct {
	*attribute
	component int
}

// readKDTree reads the values of a group of attributes.
func (d *decoder) readKDTree(group []*attribute) {
	const mostAxes = 256
	t := &kdTree{decoder: d, level: d.byte(), depth: int(d.int32())}
	for _, a := range group {
		a.integers, a.coding = allocate[int32](d, a.count*a.Components), integerCoding
		if a.float {
			a.coding = quantizedCoding
		}
		for k := range a.Components {
			t.columns = append(t.columns, column{a, k})
		}
	}
	points, axes := int(d.int32()), len(t.columns)
	if t.level > chosenAxesLevel || uint(t.depth) > 32 || points != d.mesh.Points || axes == 0 || axes > mostAxes {
		fail.With("a k-d tree of level %d cannot have %d points of %d numbers with %d bits", t.level, points, axes, t.depth)
	}
	if points > 0 {
		t.counts = t.readCounts()
		t.leaves, t.axes, t.sides = d.wordBits(), d.wordBits(), d.wordBits()
		t.corner, t.cuts = make([]uint32, axes), make([]int, axes)
		t.readCell(points, 0)
	}
	for _, a := range group {
		if a.float {
			a.Values = d.readValues(a)
		}
	}
	for _, c := range t.columns {
		if c.signed { // it was counted from its least value
			least, size := binary.Varint(d.data)
			if d.bytes(max(size, 1)); size <= 0 {
				fail.With("the data is cut short inside a number")
			}
			for i := c.component; i < len(c.integers); i += c.Components {
				c.integers[i] += int32(least)
			}
		}
	}
	for _, a := range group {
		if !a.float {
			a.Values = d.readValues(a)
		}
	}
}

// wordBits reads a stream of plain bits. They come highest first, in words of 32.
func (d *decoder) wordBits() (next func() bool) {
	data, at := d.bytes(int(min(uint32(d.int32()), maxCount))&^3), 0
	return func() bool {
		if at == 8*len(data) {
			fail.With("the data is cut short inside a run of bits")
		}
		bit := data[at/8^3] << (at % 8) >> 7
		at++
		return bit == 1
	}
}

func (t *kdTree) readCounts() (next func(bit int) bool) {
	switch {
	case t.level < codedLevel:
		plain := t.wordBits()
		return func(int) bool { return plain() }
	case t.level < perBitLevel:
		coded := t.flags()
		return func(int) bool { return coded.read() }
	}
	var coded [32 + 1]flagReader // the last is never used
	for i := range coded {
		coded[i] = t.flags()
	}
	return func(bit int) bool { return coded[bit].read() }
}

// number returns the next n bits of a stream, highest first.
func number(n int, next func(bit int) bool) (v uint32) {
	for bit := range n {
		if v <<= 1; next(bit) {
			v++
		}
	}
	return v
}

// axis returns the one across which a cell of some points is cut.
func (t *kdTree) axis(points, last int) int {
	const few = 64
	switch {
	case t.level < chosenAxesLevel:
		return (last + 1) % len(t.cuts)
	case points < few:
		return slices.Index(t.cuts, slices.Min(t.cuts))
	}
	axis := int(number(4, func(int) bool { return t.axes() }))
	if axis >= len(t.cuts) {
		fail.With("a k-d tree of %d axes has no axis %d", len(t.cuts), axis)
	}
	return axis
}

// readCell reads the points in the current cell, whose last cut was across an axis.
func (t *kdTree) readCell(points, last int) {
	if points == 0 {
		return
	}
	axis := t.axis(points, last)
	if t.cuts[axis] == t.depth || points <= 2 {
		t.readLeaf(points, axis)
		return
	}
	low := points/2 - int(number(bits.Len(uint(points))-1, t.counts))
	if low < 0 {
		fail.With("a cut of a k-d tree has more than its %d points on one side", points)
	}
	if 2*low != points && !t.sides() {
		low = points - low
	}
	t.cuts[axis]++
	half := uint32(1) << (t.depth - t.cuts[axis])
	t.corner[axis] += half
	t.readCell(points-low, axis)
	t.corner[axis] -= half
	t.readCell(low, axis)
	t.cuts[axis]--
}

// readLeaf reads the rest of each point's bits, from an axis on. A cell that cannot be cut has none.
func (t *kdTree) readLeaf(points, first int) {
	for range points {
		t.poll(t.done)
		for k := range t.columns {
			axis := (first + k) % len(t.columns)
			c, v := t.columns[axis], t.corner[axis]
			if t.cuts[first] < t.depth {
				v |= number(t.depth-t.cuts[axis], func(int) bool { return t.leaves() })
			}
			c.integers[t.done*c.Components+c.component] = int32(v)
		}
		t.done++
	}
}
