// Package bvh indexes boxes that move: a bounding volume hierarchy, kept balanced as an AVL tree is.
package bvh

import (
	"math"

	"github.com/facet/facet/math3d"
)

// A Tree holds a finite box for each of some small keys. The zero value is empty. Changes show in
// searches after [Tree.Flush].
type Tree struct {
	// Siblings are neighbors, at 2i and 2i+1, so that they share a cache line.
	nodes   []node
	parents []int32 // of each pair
	free    []int32 // unused pairs
	leaves  []leaf  // by key
	moves   []move  // boxes that wait for Flush
	pending []int32 // keys that wait for a place
	wave    []int32 // room for refit
	count   int     // of the keys that do not wait
	items   []item  // room for rebuild
}

type node struct {
	box    math3d.Box // exactly the union of the leaves below, whatever the tree's history
	child  int32      // the first of a pair, or a leaf's ^key
	height int32
}

type leaf struct {
	at   int32      // an index in nodes, or absent or waiting
	home math3d.Box // where it was when it was given its place in the tree
}

type move struct {
	key int32
	box math3d.Box
}

const (
	waiting = -1
	absent  = 0
	root    = 1
)

// Bounds returns the union of the boxes.
func (t *Tree) Bounds() math3d.Box {
	if t.count == 0 {
		return math3d.EmptyBox()
	}
	return t.nodes[root].box
}

// Only returns the key of a tree that has exactly one.
func (t *Tree) Only() (key int32, ok bool) {
	if t.count != 1 {
		return 0, false
	}
	return ^t.nodes[root].child, true
}

// Set adds or moves a key's box.
func (t *Tree) Set(key int32, box math3d.Box) { t.moves = append(t.moves, move{key, box}) }

// Remove takes a key out, if it is there.
func (t *Tree) Remove(key int32) { t.Set(key, math3d.EmptyBox()) }

// Flush carries out the changes. It writes nothing if there are none.
func (t *Tree) Flush() {
	if len(t.moves) == 0 {
		return
	}
	for i := range t.moves {
		t.sortOut(&t.moves[i])
	}
	t.refit()
	t.moves = t.moves[:0]
	if len(t.pending) > t.count {
		t.rebuild()
	}
	for _, key := range t.pending {
		if l := t.leaves[key]; l.at == waiting {
			t.insert(node{box: l.home, child: ^key})
		}
	}
	t.pending = t.pending[:0]
}

// sortOut takes a key that has gone, or gone far, out of the tree, and queues it if it needs a place.
func (t *Tree) sortOut(m *move) {
	if missing := int(m.key) + 1 - len(t.leaves); missing > 0 {
		t.leaves = append(t.leaves, make([]leaf, missing)...)
	}
	l := &t.leaves[m.key]
	switch {
	case m.box.IsEmpty():
		t.detach(m.key)
	case l.at < root || extent(union(&l.home, &m.box)) > roaming*extent(l.home):
		if l.at != waiting {
			t.detach(m.key)
			t.pending = append(t.pending, m.key)
		}
		*l = leaf{at: waiting, home: m.box}
	}
}

// roaming is how far a box may stray, in its own sizes, before it is worth finding it a new place.
const roaming = 2

func (t *Tree) detach(key int32) {
	at := t.leaves[key].at
	t.leaves[key].at = absent
	if at >= root {
		t.count--
	}
	if at > root {
		parent := t.parents[at/2]
		t.put(parent, t.nodes[at^1])
		t.free = append(t.free, at&^1)
		t.repair(t.parents[parent/2])
	}
}

// refit moves the boxes that kept their places. It climbs from all of them a step at a time, so
// that their cache misses overlap (BenchmarkUpdateAndCull in package engine).
func (t *Tree) refit() {
	wave := t.wave[:0]
	for i := range t.moves {
		m := &t.moves[i]
		if at := t.leaves[m.key].at; at >= root {
			t.nodes[at].box, wave = m.box, append(wave, at)
		}
	}
	for t.wave = wave; len(wave) > 0; {
		next := 0
		for _, at := range wave {
			if at == root {
				continue
			}
			parent := t.parents[at/2]
			box, old := union(&t.nodes[at].box, &t.nodes[at^1].box), &t.nodes[parent].box
			changed := differs(box.Min, old.Min) | differs(box.Max, old.Max)
			*old, wave[next] = box, parent
			next += int(min(changed, 1)) // a branch here would be a guess that fails half the time
		}
		wave = wave[:next]
	}
}

// differs returns zero if a and b have the same bits.
func differs(a, b math3d.Vec3) uint32 {
	bits := math.Float32bits
	return (bits(a.X) ^ bits(b.X)) | (bits(a.Y) ^ bits(b.Y)) | (bits(a.Z) ^ bits(b.Z))
}

// union is [math3d.Box.Union] without branches, for boxes that hold no NaN.
func union(a, b *math3d.Box) math3d.Box {
	return math3d.Box{
		Min: math3d.V3(min(a.Min.X, b.Min.X), min(a.Min.Y, b.Min.Y), min(a.Min.Z, b.Min.Z)),
		Max: math3d.V3(max(a.Max.X, b.Max.X), max(a.Max.Y, b.Max.Y), max(a.Max.Z, b.Max.Z)),
	}
}

// insert pairs n with the leaf that a greedy descent finds. The tree must not be empty.
func (t *Tree) insert(n node) {
	// The size of the union leads n to small neighbors, and its growth to near ones.
	cost := func(i int32) float32 {
		box := &t.nodes[i].box
		both := extent(union(box, &n.box))
		return both + (both - extent(*box))
	}
	at := int32(root)
	for t.nodes[at].child >= 0 {
		at = t.nodes[at].child
		if cost(at+1) < cost(at) {
			at++
		}
	}
	pair := t.newPair()
	t.put(pair, t.nodes[at])
	t.put(pair+1, n)
	t.put(at, node{child: pair})
	t.count++
	t.repair(at)
}

func (t *Tree) newPair() int32 {
	if last := len(t.free) - 1; last >= 0 {
		pair := t.free[last]
		t.free = t.free[:last]
		return pair
	}
	t.nodes, t.parents = append(t.nodes, node{}, node{}), append(t.parents, absent)
	return int32(len(t.nodes) - 2)
}

// put stores a node, and tells what is below it where it is.
func (t *Tree) put(at int32, n node) {
	t.nodes[at] = n
	if n.child < 0 {
		t.leaves[^n.child].at = at
	} else {
		t.parents[n.child/2] = at
	}
}

// repair restores boxes, heights and balance from an inner node upward, as far as they change.
func (t *Tree) repair(at int32) {
	for ; at != absent; at = t.parents[at/2] {
		pair := t.nodes[at].child
		if lean := t.nodes[pair].height - t.nodes[pair+1].height; lean > 1 {
			t.rotate(pair)
		} else if lean < -1 {
			t.rotate(pair + 1)
		}
		n := t.over(pair)
		if n == t.nodes[at] {
			return
		}
		t.nodes[at] = n
	}
}

// rotate swaps the taller child of a node that is too tall with the node's sibling.
func (t *Tree) rotate(tall int32) {
	pair, sibling := t.nodes[tall].child, t.nodes[tall^1]
	a, b, up := t.nodes[pair], t.nodes[pair+1], pair
	if b.height > a.height ||
		b.height == a.height && extent(sibling.box.Union(a.box)) < extent(sibling.box.Union(b.box)) {
		up++
	}
	t.put(tall^1, t.nodes[up])
	t.put(up, sibling)
	t.nodes[tall] = t.over(pair)
}

// over returns the parent that a pair should have.
func (t *Tree) over(pair int32) node {
	a, b := &t.nodes[pair], &t.nodes[pair+1]
	return node{box: union(&a.box, &b.box), child: pair, height: max(a.height, b.height) + 1}
}

// extent measures a box. Unlike its area, this neither overflows nor vanishes for thin boxes.
func extent(b math3d.Box) float32 {
	return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z)
}
