package spatial

// Until a mesh has an octree, a bounding volume hierarchy (BVH) stands in for it. Its leaves are
// runs of consecutive triangles, read where they lie. Since nothing is sorted, it takes one pass.
//
// It is laid out as a heap. Of slots that number the nodes and then the runs, node i's children
// are the eight from 8i + 1 on.

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

const (
	runLength  = 4 * eight // triangles in a leaf
	runsAtOnce = 1 << 14   // about a millisecond's work; much less is not worth waking a thread for
)

// refit puts o's boxes around m's triangles as they now are.
func (m *Mesh) refit(o *Octree) error {
	m.spent.Store(0)
	leaves := (m.size + runLength - 1) / runLength
	inner := max((leaves+eight-3)/(eight-1), 1) // each node takes one slot and offers eight
	*o = Octree{trace.Tree{Source: m, Spent: &m.spent, Nodes: slices.Grow(o.tree.Nodes[:0], inner)[:inner]}}
	err := m.group.Run(context.Background(), 0, (eight*inner+1-inner+runsAtOnce-1)/runsAtOnce, runFitter{o})
	for i := inner - 1; i > 0; i-- {
		o.setSlot(i, trace.Link{Index: uint32(i)}, union(&o.tree.Nodes[i]))
	}
	o.tree.Bounds = union(&o.tree.Nodes[0])
	return err
}

type runFitter struct{ *Octree }

// Do bounds a batch of runs, and empties the slots after the last.
func (o runFitter) Do(_, piece int) {
	mesh := o.tree.Source.(*Mesh)
	for run := piece * runsAtOnce; run < (piece+1)*runsAtOnce && len(o.tree.Nodes)+run <= eight*len(o.tree.Nodes); run++ {
		first, end := run*runLength, min((run+1)*runLength, mesh.size)
		o.setSlot(len(o.tree.Nodes)+run, trace.Link{Index: uint32(first), Count: int32(end - first)}, mesh.bounds(first, end))
	}
}

func (o *Octree) setSlot(slot int, child trace.Link, bounds math3d.Box) {
	if bounds.IsEmpty() {
		child = trace.Link{}
	}
	o.tree.Nodes[(slot-1)/eight].Set((slot-1)%eight, child, bounds)
}

func union(n *trace.Node) math3d.Box {
	box := n.Box(0)
	for child := 1; child < eight; child++ {
		box = box.Union(n.Box(child))
	}
	return box
}

// bounds returns the box around the usable vertices of the triangles with a range of numbers.
func (m *Mesh) bounds(first, end int) math3d.Box {
	box := math3d.EmptyBox()
	for first < end {
		list, i := m.Locate(first)
		l := &m.lists[list]
		count := min(end, l.end) - first
		box = box.Union(l.bounds(i*l.corners, count*l.corners))
		first += count
	}
	return box
}

// bounds returns the box around the usable vertices at n corners from first on.
func (l *list) bounds(first, n int) math3d.Box {
	var rows [2][eight]float32
	done := n >= 3 && boundCorners(&rows, unsafe.Slice(&l.positions[0].X, 3*len(l.positions)), l.indices, first, n)
	box := math3d.Box{Min: math3d.V3(rows[0][0], rows[0][1], rows[0][2]), Max: math3d.V3(rows[1][0], rows[1][1], rows[1][2])}
	if done && trace.Usable(box.Min) && trace.Usable(box.Max) {
		return box
	}
	box = math3d.EmptyBox()
	for corner := first; corner < first+n; corner++ {
		if p := l.vertex(corner); trace.Usable(p) {
			box = box.Extend(p)
		}
	}
	return box
}

// boundCornersLanes finds the least and greatest coordinates of three or more corners, with a lane
// for each axis, so that a vertex is one load. It gives up at one so near the end that the load would
// run past.
//
//lanes:kernel boundCorners width=8
func boundCornersLanes(rows *[2][eight]float32, coordinates []float32, indices []uint32, first, n int) bool {
	for axis := range lanes.Each(3) {
		least, greatest := float32(math.MaxFloat32), float32(-math.MaxFloat32)
		// A turn takes three corners. Of lines and points, the last turn may take some again.
		for next := first; next < first+n; next += 3 {
			i := min(next, first+n-3)
			a, b, c := int64(i), int64(i+1), int64(i+2)
			if len(indices) > 0 {
				a, b, c = int64(indices[i]), int64(indices[i+1]), int64(indices[i+2])
			}
			if 3*max(a, b, c) > int64(len(coordinates)-eight) {
				return false
			}
			p, q, r := coordinates[3*int(a)+axis], coordinates[3*int(b)+axis], coordinates[3*int(c)+axis]
			least = lanes.Min(r, lanes.Min(q, lanes.Min(p, least)))
			greatest = lanes.Max(r, lanes.Max(q, lanes.Max(p, greatest)))
		}
		rows[0][axis], rows[1][axis] = least, greatest
	}
	return true
}
