package solid

import (
	"sync"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/math3d"
)

// An instanceSet is some instances, with a tree that is built when it is first needed.
type instanceSet struct {
	instances []*instance
	box       math3d.Box
	tree      func() *bvh.Tree
}

func newSet(instances ...*instance) *instanceSet {
	c := &instanceSet{instances: instances, box: math3d.EmptyBox()}
	for _, in := range instances {
		c.box = c.box.Union(in.box)
	}
	c.tree = sync.OnceValue(func() *bvh.Tree {
		return newTree(instances, func(in *instance) math3d.Box { return in.box.Grow(in.slack) })
	})
	return c
}

// search is [bvh.Tree.Search] over all the triangles, with their boxes in the world.
func (c *instanceSet) search(limit *float32, distance func(math3d.Box) float32, visit func(triangle)) {
	c.tree().Search(limit, distance, func(k int32) {
		in := c.instances[k]
		inWorld := func(b math3d.Box) float32 { return distance(b.Transform(in.worldFromMesh).Grow(in.slack)) }
		in.tree().Search(limit, inWorld, func(i int32) { visit(in.triangle(i)) })
	})
}

// winding is the sum of the instances'.
func (c *instanceSet) winding(p vec) (winding int) {
	for k := range c.tree().Where(boxOf(p).Overlaps) {
		winding += c.instances[k].winding(p)
	}
	return winding
}

// overlapsAnother reports whether the box of another instance overlaps that of one.
func (c *instanceSet) overlapsAnother(one *instance) bool {
	for k := range c.tree().Where(one.box.Overlaps) {
		if _, ok := common(one.box, c.instances[k].box); ok && c.instances[k] != one {
			return true
		}
	}
	return false
}

// around returns the index of an instance that surrounds another, to judge by a few of that one's
// triangles, or else -1.
func (c *instanceSet) around(other *instance) int32 {
	for k := range c.tree().Where(func(b math3d.Box) bool { return b.Union(other.box) == b }) {
		inside := true
		for i := 0; i < len(other.triangles) && inside; i += 1 + len(other.triangles)/16 {
			t := other.triangle(int32(i))
			inside = c.instances[k].winding(t[0].Add(t[1]).Add(t[2]).Scale(1.0/3)) != 0
		}
		if inside {
			return k
		}
	}
	return -1
}
