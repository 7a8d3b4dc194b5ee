package bvh

import (
	"slices"

	"github.com/facet/facet/math3d"
)

// rebuild makes the tree anew from all its keys, waiting or not.
func (t *Tree) rebuild() {
	t.pending = t.pending[:0]
	t.items = t.items[:0]
	for key := range t.leaves {
		l := &t.leaves[key]
		if l.at >= root {
			l.home = t.nodes[l.at].box
		}
		if l.at != absent {
			center := l.home.Center()
			t.items = append(t.items, item{[3]float32{center.X, center.Y, center.Z}, int32(key)})
		}
	}
	t.count = len(t.items)
	t.nodes, t.parents, t.free = slices.Grow(t.nodes[:0], 2*t.count), t.parents[:0], t.free[:0]
	t.newPair()
	if t.count > 0 {
		t.build(root, t.items)
	}
}

type item struct {
	center [3]float32
	key    int32
}

// build halves the items along the axis on which they spread the most.
func (t *Tree) build(at int32, items []item) {
	if len(items) == 1 {
		t.put(at, node{box: t.leaves[items[0].key].home, child: ^items[0].key})
		return
	}
	spread := math3d.EmptyBox()
	for i := range items {
		c := &items[i].center
		spread = spread.Extend(math3d.V3(c[0], c[1], c[2]))
	}
	axis, size := 0, spread.Size()
	if size.Z > max(size.X, size.Y) {
		axis = 2
	} else if size.Y > size.X {
		axis = 1
	}
	half, pair := len(items)/2, t.newPair()
	partition(items, half, axis)
	t.build(pair, items[:half])
	t.build(pair+1, items[half:])
	t.put(at, t.over(pair))
}

// partition puts the k lowest items first, by Hoare's selection.
func partition(items []item, k, axis int) {
	seed := uint32(len(items))
	for low, high := 0, len(items)-1; low < high; {
		seed = seed*1664525 + 1013904223 // scattered pivots keep regular layouts from taking quadratic time
		pivot := items[low+int(seed>>8)%(high-low+1)].center[axis]
		i, j := low, high
		for i <= j {
			for items[i].center[axis] < pivot {
				i++
			}
			for items[j].center[axis] > pivot {
				j--
			}
			if i <= j {
				items[i], items[j] = items[j], items[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
}
