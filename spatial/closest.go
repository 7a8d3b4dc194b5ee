package spatial

import (
	"math"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Closest is the point of a tree's triangles that is nearest to another point.
type Closest struct {
	Triangle    int
	Distance    float32
	Point       math3d.Vec3
	Barycentric math3d.Vec3
}

// ClosestPoint returns the point nearest to p of the triangles as worldFromTree places them, if
// there is one within the given distance, which may be infinite. Ties go to the lowest triangle.
func (o *Octree) ClosestPoint(worldFromTree math3d.Mat4, p math3d.Vec3, within float32) (Closest, bool) {
	best := Closest{Triangle: maxTriangles, Distance: min(within, math.MaxFloat32)}
	o.search(&best.Distance, func(cell math3d.Box) float32 {
		return o.place(cell, &worldFromTree).ClosestPoint(p).Sub(p).Len()
	}, func(i int, t math3d.Triangle) {
		t = t.Transform(worldFromTree)
		if t.Bounds().ClosestPoint(p).Sub(p).Len() > best.Distance {
			return
		}
		point, barycentric := t.ClosestPoint(p)
		c := Closest{i, point.Sub(p).Len(), point, barycentric}
		if c.Distance < best.Distance || c.Distance == best.Distance && i < best.Triangle {
			best = c
		}
	})
	if best.Triangle == maxTriangles {
		return Closest{}, false
	}
	return best, true
}

// Impact is a moving capsule's first contact with a tree's triangles.
type Impact struct {
	Triangle int
	math3d.Contact
}

// Sweep returns the earliest [math3d.Capsule.Sweep] against the triangles as worldFromTree places
// them. Ties go to the lowest triangle.
func (o *Octree) Sweep(worldFromTree math3d.Mat4, capsule math3d.Capsule, motion math3d.Vec3) (Impact, bool) {
	best := Impact{maxTriangles, math3d.Contact{T: 1}}
	bounds := capsule.Bounds()
	bounds = bounds.Grow(float32(trace.Padding * (trace.Longest(bounds.Min.Abs().Max(bounds.Max.Abs())) + motion.Len())))
	// The capsule's box meets another when its displacement enters their difference.
	arrival := func(box math3d.Box) float32 {
		difference := math3d.Box{Min: box.Min.Sub(bounds.Max), Max: box.Max.Sub(bounds.Min)}
		if enter, _, ok := (math3d.Ray{Direction: motion}).IntersectBox(difference); ok {
			return enter
		}
		return infinity
	}
	o.search(&best.T, func(cell math3d.Box) float32 {
		return arrival(o.place(cell, &worldFromTree))
	}, func(i int, t math3d.Triangle) {
		t = t.Transform(worldFromTree)
		if arrival(t.Bounds()) > best.T {
			return
		}
		contact, ok := capsule.Sweep(motion, t)
		if ok && (contact.T < best.T || contact.T == best.T && i < best.Triangle) {
			best = Impact{i, contact}
		}
	})
	if best.Triangle == maxTriangles {
		return Impact{}, false
	}
	return best, true
}

// search is branch and bound. It passes to try the triangles of every cell whose lowest possible
// cost is within the limit, cheapest cell first. Try lowers the limit as it finds better ones.
func (o *Octree) search(limit *float32, lowest func(math3d.Box) float32, try func(int, math3d.Triangle)) {
	if !o.isEmpty() && lowest(o.tree.Bounds) <= *limit {
		o.searchFrom(o.tree.Root, limit, lowest, try)
	}
}

func (o *Octree) searchFrom(at trace.Link, limit *float32, lowest func(math3d.Box) float32, try func(int, math3d.Triangle)) {
	if at.Count > 0 {
		o.tree.EachInLeaf(at, func(i int, t math3d.Triangle) bool {
			try(i, t)
			return true
		})
		return
	}
	n := &o.tree.Nodes[at.Index]
	var costs [eight]float32
	for i, child := range &n.Children {
		if child != (trace.Link{}) {
			costs[i] = lowest(n.Box(i))
		}
	}
	for left := n.Children; ; {
		next := -1
		for i, child := range left {
			if child != (trace.Link{}) && costs[i] <= *limit && (next < 0 || costs[i] < costs[next]) {
				next = i
			}
		}
		if next < 0 {
			return
		}
		o.searchFrom(left[next], limit, lowest, try)
		left[next] = trace.Link{}
	}
}
