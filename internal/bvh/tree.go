// Package bvh indexes boxes that move: a bounding volume hierarchy with eight children to a node,
// side by side so that a ray tests them at once. It stays shallow as an R-tree does (Guttman,
// "R-trees"): a full node splits, and only the root's split adds a level.
package bvh

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

const (
	width = 8
	// A tree is built with at most builtHeight levels, and again before it grows past maxHeight.
	builtHeight, maxHeight = 12, 16
	// roaming is how far a box may stray, in its own sizes, before it is worth finding it a new place.
	roaming = 2
)

// A Tree holds a finite box for each of some small keys. The zero value is empty. Changes show in
// searches after [Tree.Flush].
type Tree struct {
	nodes  []node // the first is the root, unless count is 0
	bounds math3d.Box
	count  int // of the keys that do not wait

	growth  int     // levels added since the last rebuild
	free    []int32 // unused nodes
	leaves  []leaf  // by key
	pending []int32 // keys that wait for a place
	items   []item  // room for rebuild
}

// A node's children are keys or nodes.
type node struct {
	// Each box is exactly the union of the keys' below, whatever the tree's history.
	low, high [3][width]float32
	children  [width]int32 // an index in nodes, or ^key
	count     int32
	at        slot     // in its parent
	_         [6]int32 // fills four cache lines
}

// A slot is where a child hangs: its parent's index times width, plus its lane.
type slot int32

const (
	absent  slot = -1
	waiting slot = -2
)

type leaf struct {
	at   slot
	home math3d.Box // where it was when it was given its place in the tree
}

// An item is a child with its box.
type item struct {
	child int32
	box   math3d.Box
}

func (n *node) box(lane int) math3d.Box {
	return math3d.Box{
		Min: math3d.Vec3{X: n.low[0][lane], Y: n.low[1][lane], Z: n.low[2][lane]},
		Max: math3d.Vec3{X: n.high[0][lane], Y: n.high[1][lane], Z: n.high[2][lane]},
	}
}

func (n *node) setBox(lane int, b *math3d.Box) {
	n.low[0][lane], n.low[1][lane], n.low[2][lane] = b.Min.X, b.Min.Y, b.Min.Z
	n.high[0][lane], n.high[1][lane], n.high[2][lane] = b.Max.X, b.Max.Y, b.Max.Z
}

// Bounds returns the union of the boxes.
func (t *Tree) Bounds() math3d.Box {
	if t.count == 0 {
		return math3d.EmptyBox()
	}
	return t.bounds
}

// Remove takes a key out, if it is there.
func (t *Tree) Remove(key int32) { t.Set(key, math3d.EmptyBox()) }

// Flush finds places for the keys that wait. It writes nothing if there are none.
func (t *Tree) Flush() {
	if len(t.pending) == 0 {
		return
	}
	if len(t.pending) > t.count {
		t.rebuild()
	}
	for _, key := range t.pending {
		if l := t.leaves[key]; l.at == waiting {
			t.insert(item{^key, l.home})
		}
	}
	if t.growth > maxHeight-builtHeight {
		t.rebuild()
	}
	t.pending = t.pending[:0]
}

// Set adds or moves a key's box. A key that is still near its home is refitted. One that is new, or
// has gone far, waits for [Tree.Flush].
func (t *Tree) Set(key int32, box math3d.Box) {
	// Adding zero turns -0 into 0, so that a union's bits do not depend on its order.
	box = math3d.Box{Min: box.Min.Add(math3d.Vec3{}), Max: box.Max.Add(math3d.Vec3{})}
	for int(key) >= len(t.leaves) {
		t.leaves = append(t.leaves, leaf{at: absent})
	}
	l := &t.leaves[key]
	if l.at >= 0 && !box.IsEmpty() && extent(l.home.Union(box)) <= roaming*extent(l.home) {
		t.nodes[l.at/width].setBox(int(l.at%width), &box)
		t.refit(int32(l.at / width))
		return
	}
	if l.at >= 0 {
		t.count--
		t.detach(l.at)
	}
	if box.IsEmpty() {
		l.at = absent
		return
	}
	if l.at != waiting {
		t.pending = append(t.pending, key)
	}
	*l = leaf{at: waiting, home: box}
}

// detach takes a child from its parent, and a parent that is left empty from its own.
func (t *Tree) detach(at slot) {
	index := int32(at / width)
	n := &t.nodes[index]
	n.count--
	if n.count == 0 && index != 0 {
		t.free = append(t.free, index)
		t.detach(n.at)
		return
	}
	if last := int(n.count); int(at%width) != last {
		t.put(at, item{n.children[last], n.box(last)})
	}
	t.refit(index)
}

// refit restores the boxes from a node upward, as far as they change.
func (t *Tree) refit(index int32) {
	for index != 0 {
		box, at := t.union(index), t.nodes[index].at
		index = int32(at / width)
		if t.nodes[index].box(int(at%width)) == box {
			return
		}
		t.nodes[index].setBox(int(at%width), &box)
	}
	t.bounds = t.union(0)
}

func (t *Tree) union(index int32) math3d.Box {
	box := math3d.EmptyBox()
	extend(&box, &t.nodes[index])
	return box
}

// extendLanes adds a node's children to box.
//
//lanes:kernel extend width=8
func extendLanes(box *math3d.Box, n *node) {
	for lane := range lanes.Each(width) {
		b := lanes.Select(int32(lane) < n.count, n.box(lane), *box)
		least := math3d.Vec3{X: lanes.Least(b.Min.X), Y: lanes.Least(b.Min.Y), Z: lanes.Least(b.Min.Z)}
		greatest := math3d.Vec3{X: lanes.Greatest(b.Max.X), Y: lanes.Greatest(b.Max.Y), Z: lanes.Greatest(b.Max.Z)}
		*box = box.Union(math3d.Box{Min: least, Max: greatest})
	}
}

// insert adds a key beside those that a greedy descent finds. The tree must not be empty.
func (t *Tree) insert(key item) {
	var index int32
	for next := int32(0); next >= 0; {
		index = next
		n, least := &t.nodes[index], float32(0)
		for lane := range int(n.count) {
			// The size of the union leads the key to small neighbors, and its growth to near ones.
			box := n.box(lane)
			both := extent(box.Union(key.box))
			if cost := both + (both - extent(box)); lane == 0 || cost < least {
				least, next = cost, n.children[lane]
			}
		}
	}
	t.count++
	t.attach(index, key)
}

// attach gives a node one more child. If it is full, it shares its children with a new sibling.
func (t *Tree) attach(index int32, child item) {
	n := &t.nodes[index]
	if n.count < width {
		n.count++
		t.put(slot(index*width+n.count-1), child)
		t.refit(index)
		return
	}
	all := [width + 1]item{width: child}
	for lane := range width {
		all[lane] = item{n.children[lane], n.box(lane)}
	}
	lower, upper := divide(all[:])
	sibling := t.fill(t.newNode(), upper.items)
	if index == 0 {
		t.growth++
		t.bounds = t.fill(0, []item{t.fill(t.newNode(), lower.items), sibling}).box
		return
	}
	at := t.nodes[index].at
	t.put(at, t.fill(index, lower.items))
	t.attach(int32(at/width), sibling)
}

func (t *Tree) newNode() int32 {
	if last := len(t.free) - 1; last >= 0 {
		index := t.free[last]
		t.free = t.free[:last]
		return index
	}
	t.nodes = append(t.nodes, node{})
	return int32(len(t.nodes) - 1)
}

// fill replaces a node's children, and returns the node as a child for another.
func (t *Tree) fill(index int32, children []item) item {
	t.nodes[index].count = int32(len(children))
	for lane, child := range children {
		t.put(slot(index*width)+slot(lane), child)
	}
	return item{index, t.union(index)}
}

// put stores a child, and tells it where it is.
func (t *Tree) put(at slot, it item) {
	n := &t.nodes[at/width]
	n.children[at%width] = it.child
	n.setBox(int(at%width), &it.box)
	if it.child < 0 {
		t.leaves[^it.child].at = at
	} else {
		t.nodes[it.child].at = at
	}
}

// extent measures a box. Unlike its area, this neither overflows nor vanishes for thin boxes.
func extent(b math3d.Box) float32 {
	return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z)
}
