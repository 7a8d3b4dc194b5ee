package solid

import (
	"iter"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// A tree finds the items of a list by their boxes.
type tree struct{ bvh.Tree }

func newTree[T any](items []T, boxOf func(T) math3d.Box) *tree {
	t := new(tree)
	for i, item := range items {
		t.Set(int32(i), boxOf(item))
	}
	t.Flush()
	return t
}

// where yields the indices of the boxes that pass a test, which all boxes around them must pass too.
func (t *tree) where(passes func(math3d.Box) bool) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		var limit float32
		t.Search(&limit, func(b math3d.Box) float32 {
			if passes(b) {
				return 0
			}
			return 1
		}, func(i int32) {
			if !yield(i) {
				limit = -1
			}
		})
	}
}

// A cloud is points under a tree.
type cloud struct {
	points []vec
	*tree
}

func newCloud(points []vec) cloud {
	return cloud{points, newTree(points, func(p vec) math3d.Box { return boxOf(p) })}
}

// near yields the indices of the points that are within a reach of the segment from a to b.
func (c cloud) near(a, b vec, reach float64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		direction, length, bounds := b.Sub(a).Normalize(), b.Sub(a).Len(), boxOf(a, b)
		distance := func(p vec) float64 {
			return p.Sub(a).Sub(direction.Scale(min(max(p.Sub(a).Dot(direction), 0), length))).Len()
		}
		slack := float32(reach + tolerance(bounds))
		bounds = bounds.Grow(slack)
		passes := func(box math3d.Box) bool {
			return bounds.Overlaps(box) && float32(distance(fmath.Widen(box.Center())))-slack <= box.Size().Len()
		}
		for i := range c.where(passes) {
			if distance(c.points[i]) <= reach && !yield(i) {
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

// group sorts items into the sets that their indices are in, and keeps their order.
func group[T any](items []T, f forest) (sets [][]T) {
	setOf := make([]int, len(f))
	for i, item := range items {
		first := f.find(int32(i))
		if int(first) == i {
			setOf[i], sets = len(sets), append(sets, nil)
		}
		sets[setOf[first]] = append(sets[setOf[first]], item)
	}
	return sets
}
