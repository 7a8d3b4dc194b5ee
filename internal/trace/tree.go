// Package trace takes rays through octrees, one by one or in packets.
//
// Package spatial builds the trees and has the public queries. The layout and the kernels are here
// so that the engine can join them to its own index of meshes in one kernel.
package trace

import (
	"math/bits"
	"sync/atomic"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

const (
	// Width is the number of a node's children, of a block's triangles, and so of a single ray's lanes.
	Width = 8
	// MaxDepth is that of the deepest cell. Its children would be no larger than their padding.
	MaxDepth = 20
	// Padding widens a box, relative to the size of the numbers in a test, by more than the test's
	// rounding can add up to: sixteen roundings of a float32.
	Padding = 0x1p-20
	// Underflow is more than products lose by falling out of a float32's range.
	Underflow = 0x1p-120
	// MaxCoordinate keeps sums of coordinates finite.
	MaxCoordinate = 1e36
)

// A Tree is an octree as kernels read it. The zero value is empty.
type Tree struct {
	Bounds math3d.Box
	Root   Link
	Nodes  []Node
	Blocks []Block

	// A tree with a Source only stands in for an octree. It has no blocks: its leaves hold triangles
	// by number, and Spent counts how many have been read.
	Source interface {
		Triangle(number int) math3d.Triangle
	}
	Spent *atomic.Int64
}

// A Link leads to Count triangles, in the blocks from Index on, if Count is positive. Otherwise it
// leads to Nodes[Index], whose children are cells if Count is 0. If it is negative, the cell is a
// leaf of -Count triangles, and the node's children are groups of those.
type Link struct {
	Index uint32
	Count int32
}

// Present returns a bit for each triangle in the first block of a leaf.
func (l Link) Present() uint32 { return 1<<min(l.Count, Width) - 1 }

// Rest returns a leaf without its first block.
func (l Link) Rest() Link { return Link{l.Index + 1, l.Count - Width} }

// A Node holds its children's bounds side by side. Bits 0, 1 and 2 of a child's number say that it
// is the upper one in X, Y and Z. A missing child has empty bounds.
type Node struct {
	bounds   [6 * Width]float32 // rows of Min.X, Min.Y, Min.Z, Max.X, Max.Y, Max.Z
	Children [Width]Link
}

// A Block holds triangles side by side.
type Block struct {
	a, b, c [3 * Width]float32 // rows of X, Y, Z
	Numbers [Width]uint32
}

// Column reads one lane's vector from rows of X, Y and Z.
func Column(rows []float32, lane int) math3d.Vec3 {
	return math3d.Vec3{X: rows[lane], Y: rows[Width+lane], Z: rows[2*Width+lane]}
}

// SetColumn writes what [Column] reads.
func SetColumn(rows []float32, lane int, v math3d.Vec3) {
	rows[lane], rows[Width+lane], rows[2*Width+lane] = v.X, v.Y, v.Z
}

// Box returns a child's bounds.
func (n *Node) Box(child int) math3d.Box {
	return math3d.Box{Min: Column(n.bounds[:], child), Max: Column(n.bounds[3*Width:], child)}
}

// Set sets a child.
func (n *Node) Set(child int, to Link, bounds math3d.Box) {
	SetColumn(n.bounds[:], child, bounds.Min)
	SetColumn(n.bounds[3*Width:], child, bounds.Max)
	n.Children[child] = to
}

// Triangle returns the one in a lane.
func (b *Block) Triangle(lane int) math3d.Triangle {
	return math3d.Triangle{A: Column(b.a[:], lane), B: Column(b.b[:], lane), C: Column(b.c[:], lane)}
}

// Set puts a triangle in a lane.
func (b *Block) Set(lane int, number uint32, t math3d.Triangle) {
	b.Numbers[lane] = number
	SetColumn(b.a[:], lane, t.A)
	SetColumn(b.b[:], lane, t.B)
	SetColumn(b.c[:], lane, t.C)
}

// EachInLeaf yields a leaf's triangles with their numbers, and reports whether yield took them all.
func (t *Tree) EachInLeaf(leaf Link, yield func(int, math3d.Triangle) bool) bool {
	if t.Source != nil {
		t.Spent.Add(int64(max(leaf.Count, 0)) + 1) // a cell costs about as much as a triangle
		for i := int(leaf.Index); i < int(leaf.Index)+int(leaf.Count); i++ {
			if t := t.Source.Triangle(i); Usable(t.A) && Usable(t.B) && Usable(t.C) && !yield(i, t) {
				return false
			}
		}
		return true
	}
	for i := range int(leaf.Count) {
		b, lane := &t.Blocks[int(leaf.Index)+i/Width], i%Width
		if !yield(int(b.Numbers[lane]), b.Triangle(lane)) {
			return false
		}
	}
	return true
}

// Cheapest returns the child with the least cost within a limit, or -1, and the others that are
// within it. Both sets of children have a bit for each.
func Cheapest(costs *[Width]float32, children uint32, limit float32) (cheapest int, others uint32) {
	for cheapest = -1; children != 0; children &= children - 1 {
		if i := bits.TrailingZeros32(children) % Width; costs[i] <= limit {
			others |= 1 << i
			if cheapest < 0 || costs[i] < costs[cheapest] {
				cheapest = i
			}
		}
	}
	return cheapest, others &^ (1 << max(cheapest, 0))
}

// Usable reports whether a tree takes triangles with a vertex at p.
func Usable(p math3d.Vec3) bool {
	return lanes.Abs(p.X) <= MaxCoordinate && lanes.Abs(p.Y) <= MaxCoordinate && lanes.Abs(p.Z) <= MaxCoordinate
}

// Slack bounds how far rounding can move a hit off its triangle, for a ray from origin.
func (t *Tree) Slack(origin math3d.Vec3) float32 {
	farthest := Longest(Greater(t.Bounds.Max.Sub(origin), origin.Sub(t.Bounds.Min)))
	// Padding counts twice, since t comes from weights in float32. The second term lets the slack
	// survive being added to the origin.
	return float32(2*Padding*farthest) + float32(0x1p-23*Longest(origin.Abs()))
}

// Longest returns the greatest component.
func Longest(size math3d.Vec3) float32 { return lanes.Max(lanes.Max(size.X, size.Y), size.Z) }

// Lesser is [math3d.Vec3.Min], in one instruction for each component.
func Lesser(v, w math3d.Vec3) math3d.Vec3 {
	return math3d.Vec3{X: lanes.Min(v.X, w.X), Y: lanes.Min(v.Y, w.Y), Z: lanes.Min(v.Z, w.Z)}
}

// Greater is [math3d.Vec3.Max] in the same way.
func Greater(v, w math3d.Vec3) math3d.Vec3 {
	return math3d.Vec3{X: lanes.Max(v.X, w.X), Y: lanes.Max(v.Y, w.Y), Z: lanes.Max(v.Z, w.Z)}
}
