// Package model collects the polygons, lines and points of an OBJ, STL, PLY or 3MF file, and turns
// them into a scene: it recenters, triangulates, makes normals and gives each primitive its vertices.
package model

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// None is the index of a value that a corner lacks. Any index out of range means the same.
const None = math.MaxUint32

// Index converts a file's number to an index. What is none, such as -1, gives [None].
func Index(number float64) uint32 {
	if number >= 0 && number < None && number == float64(uint32(number)) {
		return uint32(number)
	}
	return None
}

// A Model is the geometry of one file. Its methods fail at a limit, or once the context ends.
type Model struct {
	*source.Source
	Positions            []math3d.Vec3
	Faces, Lines, Points List
	// Part is where elements that are added now belong.
	Part Part
	// Flat leaves out the normals that faces lack, and they are drawn flat.
	Flat bool

	residuals []math3d.Vec3 // what rounding took from each position; may be shorter
	origin    math3d.Vec3   // of Positions, in the file's coordinates
	objects   []string
	groups    []uint32 // each triangle's smoothing group; may be shorter
	polygons  []span   // of Faces.Corners: the fans that stand for faces with more than three corners
	elements  int64
}

// A Part is the elements of one object that have one material.
type Part struct {
	// Object is a result of [Model.AddObject], or 0 for what the file does not name.
	Object uint32
	// Material is a place in the list that is given to [Model.Scene].
	Material uint32

	oneSided bool // its faces have others at their backs
}

// A List holds triangles, lines or points.
type List struct {
	// Corners are indices of the model's positions.
	Corners []uint32
	Normals Attribute[math3d.Vec3]
	UVs     Attribute[math3d.Vec2]
	Colors  Attribute[render.Color]

	runs []run
}

// An Attribute gives corners a value.
type Attribute[T any] struct {
	Values []T
	// Index picks each corner's value, and may stop short. If it is nil, the position's index does.
	Index []uint32
}

// at returns the index of the value of a corner that has the given position.
func (a *Attribute[T]) at(corner, position uint32) uint32 {
	switch {
	case a.Index == nil:
		return position
	case corner < uint32(len(a.Index)):
		return a.Index[corner]
	}
	return None
}

type span struct{ start, end uint32 }

// A run is the corners from start up to the next run, which all belong to one part.
type run struct {
	Part
	start uint32
}

// New returns an empty model. What the file does not name is called name.
func New(src *source.Source, name string) *Model {
	m := &Model{Source: src}
	m.AddObject(name)
	return m
}

// Grow returns s with room for n more items, counted against the limit on memory.
func Grow[T any](m *Model, s []T, n int) []T {
	if n <= cap(s)-len(s) {
		return s
	}
	if n > math.MaxInt32-len(s) {
		fail.With("the model has more than 2^31 vertices or corners")
	}
	size := max(len(s)+n, 2*cap(s))
	m.Reserve(int64(size-cap(s)) * int64(unsafe.Sizeof(s[0])))
	return append(huge.Make[T](size)[:0], s...)
}

// Append is append, counted against the limit on memory.
func Append[T any](m *Model, s []T, value T) []T {
	if len(s) == cap(s) {
		s = Grow(m, s, 1)
	}
	return append(s, value)
}

// Pad lengthens s to n items with copies of value.
func Pad[T any](m *Model, s []T, n int, value T) []T {
	for s = Grow(m, s, n-len(s)); len(s) < n; {
		s = append(s, value)
	}
	return s
}

// Zeros is make, counted against the limit on memory.
func Zeros[T any](m *Model, n int) []T { return Grow[T](m, nil, n)[:n] }

// A bitSet is a set of indices that many goroutines may add to.
type bitSet []atomic.Uint32

// newBitSet returns an empty set for indices under n.
func (m *Model) newBitSet(n int) bitSet { return Zeros[atomic.Uint32](m, n/32+1) }

func (s bitSet) has(i uint32) bool { return s[i/32].Load()>>(i%32)&1 != 0 }

func (s bitSet) any() bool {
	for i := range s {
		if s[i].Load() != 0 {
			return true
		}
	}
	return false
}

func (s bitSet) add(i uint32) { s[i/32].Or(1 << (i % 32)) }
