package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Hit is where a ray meets a triangle.
type Hit struct {
	Triangle    int         // its index
	T           float32     // the ray's parameter: a distance if its direction has length 1
	Barycentric math3d.Vec3 // the weights of the triangle's A, B and C
	Front       bool        // whether the ray meets the counter-clockwise face
}

// RayOptions narrows a ray query. The zero value takes every hit from the ray's origin on.
type RayOptions struct {
	// Near and Far bound T, both inclusive. A Far of 0 means no limit.
	Near, Far float32

	// Accept, if not nil, can refuse a hit, such as one on a back face or in a hole of an alpha
	// mask. It is asked in no set order, and may be asked about a triangle again.
	Accept func(Hit) bool
}

// IntersectTriangle returns where ray meets either face of t, exactly as an [Octree] would.
func IntersectTriangle(ray math3d.Ray, t math3d.Triangle) (Hit, bool) {
	if hit, ok := trace.Intersect(ray, t); ok && hit.T >= 0 && hit.T < infinity {
		return Hit(hit), true
	}
	return Hit{}, false
}

// Nearest returns the hit with the least T, and of several such the lowest triangle.
//
// Ray queries are watertight: no ray slips between triangles that share an edge or a vertex.
// They never hit a triangle edge-on, and a ray that is not finite or has no direction hits nothing.
func (o *Octree) Nearest(ray math3d.Ray, options RayOptions) (Hit, bool) {
	var r trace.Ray
	o.cast(&r, ray, options)
	return Hit(r.Hit), r.Found()
}

// Any reports whether ray hits anything. It is quicker than [Octree.Nearest].
func (o *Octree) Any(ray math3d.Ray, options RayOptions) (found bool) {
	r := trace.Ray{Any: true}
	o.cast(&r, ray, options)
	return r.Found()
}

// All appends to dst one hit for each triangle that ray meets, in order of T and then of triangle.
func (o *Octree) All(dst []Hit, ray math3d.Ray, options RayOptions) []Hit {
	first, accept := len(dst), options.Accept
	o.cast(new(trace.Ray), ray, RayOptions{options.Near, options.Far, func(hit Hit) bool {
		if accept == nil || accept(hit) {
			dst = append(dst, hit)
		}
		return false // which keeps the ray at its length
	}})
	// A triangle gives the same hit in every leaf that holds it.
	slices.SortFunc(dst[first:], func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.T, b.T), cmp.Compare(a.Triangle, b.Triangle))
	})
	return dst[:first+len(slices.Compact(dst[first:]))]
}

// cast takes a new r through the tree.
func (o *Octree) cast(r *trace.Ray, ray math3d.Ray, options RayOptions) {
	r.World, r.Asks = ray, options.Accept != nil
	r.Near, r.Far = options.Near, min(cmp.Or(options.Far, infinity), math.MaxFloat32)
	if r.Near <= r.Far {
		r.Cast(&o.tree, new(trace.Space), 0, func(hit trace.Hit) bool { return options.Accept(Hit(hit)) })
	}
}
