package spatial

import (
	"cmp"
	"math"

	"github.com/facet/facet/internal/lanes"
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
// there is one within the given distance. Zero is no limit. Ties go to the lowest triangle.
func (o *Octree) ClosestPoint(worldFromTree math3d.Mat4, p math3d.Vec3, within float32) (Closest, bool) {
	best := Closest{Triangle: maxTriangles, Distance: min(cmp.Or(within, infinity), math.MaxFloat32)}
	try := func(i int, t math3d.Triangle) bool {
		t = t.Transform(worldFromTree)
		if o.tree.Source != nil && distanceToBox(p, t.Bounds()) > best.Distance {
			return true
		}
		point, barycentric := t.ClosestPoint(p)
		c := Closest{i, point.Sub(p).Len(), point, barycentric}
		if c.Distance < best.Distance || c.Distance == best.Distance && i < best.Triangle {
			best = c
		}
		return true
	}
	o.search(&best.Distance, func(n *trace.Node) (distances [eight]float32) {
		childDistances(&distances, &o.tree, n, &worldFromTree, &p)
		return distances
	}, func(leaf trace.Link) {
		if o.tree.Source != nil {
			o.tree.EachInLeaf(leaf, try)
			return
		}
		for ; leaf.Count > 0; leaf = leaf.Rest() {
			k := &o.tree.Blocks[leaf.Index]
			var distances [eight]float32
			triangleDistances(&distances, k, &worldFromTree, &p)
			for lane, left := trace.Cheapest(&distances, leaf.Present(), best.Distance); lane >= 0; {
				try(int(k.Numbers[lane]), k.Triangle(lane))
				lane, left = trace.Cheapest(&distances, left, best.Distance)
			}
		}
	})
	if best.Triangle == maxTriangles {
		return Closest{}, false
	}
	return best, true
}

// childDistancesLanes bounds from below how far p is from each of a node's children, once m has
// placed them.
//
//lanes:kernel childDistances width=8
func childDistancesLanes(distances *[eight]float32, t *trace.Tree, n *trace.Node, m *math3d.Mat4, p *math3d.Vec3) {
	x, y, z := math3d.V3(m[0], m[1], m[2]).Abs(), math3d.V3(m[4], m[5], m[6]).Abs(), math3d.V3(m[8], m[9], m[10]).Abs()
	slack := t.Slack(math3d.Vec3{})
	for i := range lanes.Each(eight) {
		// As in place, this allows for the rounding of transformed vertices.
		box := n.Box(i).Grow(slack)
		center, half := m.Point(box.Min.Add(box.Max).Scale(0.5)), box.Max.Sub(box.Min).Scale(0.5)
		half = x.Scale(half.X).Add(y.Scale(half.Y)).Add(z.Scale(half.Z)).Add(center.Abs().Scale(0x1p-21))
		distances[i] = distanceToBox(*p, math3d.Box{Min: center.Sub(half), Max: center.Add(half)})
	}
}

// triangleDistancesLanes does the same for a block's triangles.
//
//lanes:kernel triangleDistances width=8
func triangleDistancesLanes(distances *[eight]float32, k *trace.Block, m *math3d.Mat4, p *math3d.Vec3) {
	for i := range lanes.Each(eight) {
		t := k.Triangle(i).Transform(*m)
		distances[i] = lanes.Max(distanceToCorners(*p, t), distanceToBox(*p, boundsOf(t)))
	}
}

// distanceToCorners returns how far the nearest corner lies along the way from p to a triangle's
// center, less rounding, or NaN. No point of the triangle is nearer. From afar, that is a much closer
// bound than its box.
func distanceToCorners(p math3d.Vec3, t math3d.Triangle) float32 {
	a, b, c := t.A.Sub(p), t.B.Sub(p), t.C.Sub(p)
	way := a.Add(b).Add(c)
	way = way.Scale(1 / lanes.Sqrt(way.Dot(way)+trace.Underflow))
	size := trace.Longest(a.Abs().Add(b.Abs()).Add(c.Abs()).Add(p.Abs()))
	return lanes.Min(lanes.Min(a.Dot(way), b.Dot(way)), c.Dot(way)) - float32(size*(2*trace.Padding)) - trace.Underflow
}

// distanceToBox errs low, whatever rounds, overflows or underflows.
func distanceToBox(p math3d.Vec3, b math3d.Box) float32 {
	const most = 1e18 // whose square is finite
	gap := trace.Greater(b.Min.Sub(p), p.Sub(b.Max))
	gap = math3d.V3(lanes.Clamp(gap.X, 0, most), lanes.Clamp(gap.Y, 0, most), lanes.Clamp(gap.Z, 0, most))
	return float32(lanes.Sqrt(lanes.Max(gap.Dot(gap)-trace.Underflow, 0)) * (1 - trace.Padding))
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
	try := func(i int, t math3d.Triangle) bool {
		t = t.Transform(worldFromTree)
		if arrival(t.Bounds()) > best.T {
			return true
		}
		contact, ok := capsule.Sweep(motion, t)
		if ok && (contact.T < best.T || contact.T == best.T && i < best.Triangle) {
			best = Impact{i, contact}
		}
		return true
	}
	o.search(&best.T, func(n *trace.Node) (arrivals [eight]float32) {
		for i, child := range &n.Children {
			if child != (trace.Link{}) {
				arrivals[i] = arrival(o.place(n.Box(i), &worldFromTree))
			}
		}
		return arrivals
	}, func(leaf trace.Link) { o.tree.EachInLeaf(leaf, try) })
	if best.Triangle == maxTriangles {
		return Impact{}, false
	}
	return best, true
}

// search is branch and bound. It visits every leaf whose lowest possible cost is within the limit,
// cheapest first. Lowest gives that cost for a node's children, and visit lowers the limit.
func (o *Octree) search(limit *float32, lowest func(*trace.Node) [eight]float32, visit func(leaf trace.Link)) {
	if !o.isEmpty() {
		o.searchFrom(o.tree.Root, limit, lowest, visit)
	}
}

func (o *Octree) searchFrom(at trace.Link, limit *float32, lowest func(*trace.Node) [eight]float32, visit func(trace.Link)) {
	if at.Count > 0 {
		visit(at)
		return
	}
	n := &o.tree.Nodes[at.Index]
	costs := lowest(n)
	for child, left := trace.Cheapest(&costs, 1<<eight-1, *limit); child >= 0; child, left = trace.Cheapest(&costs, left, *limit) {
		if to := n.Children[child]; to != (trace.Link{}) {
			o.searchFrom(to, limit, lowest, visit)
		}
	}
}
