package solid

import (
	"iter"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// newTree indexes the items of a list by their boxes.
func newTree[T any](items []T, boxOf func(T) math3d.Box) *bvh.Tree {
	t := new(bvh.Tree)
	for i, item := range items {
		t.Set(int32(i), boxOf(item))
	}
	t.Flush()
	return t
}

// A cloud is points under a tree.
type cloud struct {
	points []vec
	*bvh.Tree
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
		for i := range c.Where(passes) {
			if distance(c.points[i]) <= reach && !yield(i) {
				return
			}
		}
	}
}
