package solid

import "iter"

// A tree is a bounding volume hierarchy over numbered boxes. Its nodes are in depth-first order, and
// each leaf is one box.
type tree []node

type node struct {
	box
	next int32 // the first node that is not below this one
	item int32 // a leaf's number, or else -1
}

func newTree(count int, boxOf func(int) box) tree {
	leaves := make([]node, count)
	for i := range leaves {
		leaves[i] = node{box: boxOf(i), item: int32(i)}
	}
	t := make(tree, 0, 2*count)
	if count > 0 {
		t.add(leaves)
	}
	return t
}

// add appends a subtree. It halves the longest side of the box around the leaves' centers.
func (t *tree) add(leaves []node) {
	at := len(*t)
	*t = append(*t, leaves[0])
	if len(leaves) > 1 {
		centers := noBox
		for i := range leaves {
			centers = centers.with(leaves[i].center())
		}
		axis, size := vec{X: 1}, centers.size()
		if size.Z > max(size.X, size.Y) {
			axis = vec{Z: 1}
		} else if size.Y > size.X {
			axis = vec{Y: 1}
		}
		lower, middle := 0, centers.center().Dot(axis)
		for i := range leaves {
			if leaves[i].center().Dot(axis) < middle {
				leaves[i], leaves[lower] = leaves[lower], leaves[i]
				lower++
			}
		}
		if lower == 0 || lower == len(leaves) {
			lower = len(leaves) / 2
		}
		t.add(leaves[:lower])
		second := len(*t)
		t.add(leaves[lower:])
		(*t)[at] = node{box: (*t)[at+1].union((*t)[second].box), item: -1}
	}
	(*t)[at].next = int32(len(*t))
}

// search yields the numbers of the boxes that pass a test, which all boxes around them must pass too.
func (t tree) search(passes func(*box) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < len(t); {
			n := &t[i]
			if i++; !passes(&n.box) {
				i = int(n.next)
			} else if n.item >= 0 && !yield(int(n.item)) {
				return
			}
		}
	}
}

// A forest is disjoint sets of numbers, each known by its lowest.
type forest []int32

func newForest(count int) forest {
	f := make(forest, count)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) find(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f forest) join(i, j int32) {
	i, j = f.find(i), f.find(j)
	f[max(i, j)] = min(i, j)
}

// sets lists the sets in the order of their lowest numbers, each in ascending order.
func (f forest) sets() (sets [][]int32) {
	setOf := make([]int, len(f))
	for i := range int32(len(f)) {
		first := f.find(i)
		if first == i {
			setOf[i], sets = len(sets), append(sets, nil)
		}
		sets[setOf[first]] = append(sets[setOf[first]], i)
	}
	return sets
}
