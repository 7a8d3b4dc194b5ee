package world

import (
	"cmp"
	"math"

	"github.com/facet/facet/math3d"
)

// ClosestPoint returns the point of the triangles that is nearest to p, if there is one within the
// given distance. Zero is no limit.
func (s Snapshot) ClosestPoint(p math3d.Vec3, within float32, f *Filter) (nearest Hit) {
	if !p.IsFinite() {
		return Hit{}
	}
	// The boxes seem a little nearer than they are, so that rounding cannot decide a tie.
	distance := func(b math3d.Box) float32 { return b.ClosestPoint(p).Sub(p).Len() * (1 - 1.0/(1<<20)) }
	within = min(cmp.Or(within, infinity), math.MaxFloat32)
	s.search(f, &within, distance, func(b *Body) {
		c, ok := b.Index().ClosestPoint(b.WorldFromMesh, p, cmp.Or(within, math.SmallestNonzeroFloat32))
		if ok && nearest.take(b.HitAt(c.Triangle, c.Distance, c.Point, c.Barycentric)) {
			within = c.Distance
		}
	})
	return nearest
}

// Sweep moves a capsule in a straight line, and returns the first point that it touches, with the
// distance that it got and the unit direction from there toward its axis.
func (s Snapshot) Sweep(c math3d.Capsule, motion math3d.Vec3, f *Filter) (first Hit, normal math3d.Vec3) {
	length, bounds := motion.Len(), c.Bounds()
	if !(length > 0 && length < infinity && bounds.Min.IsFinite() && bounds.Max.IsFinite()) {
		return Hit{}, math3d.Vec3{}
	}
	// The capsule's box meets another when its displacement enters their difference.
	way, free := math3d.Ray{Direction: motion.Normalize()}, length
	arrival := func(b math3d.Box) float32 {
		difference := math3d.Box{Min: b.Min.Sub(bounds.Max), Max: b.Max.Sub(bounds.Min)}
		if enter, _, ok := way.IntersectBox(difference.Grow(rounding(b) + rounding(bounds))); ok {
			return enter
		}
		return infinity
	}
	s.search(f, &free, arrival, func(b *Body) {
		impact, touches := b.Index().Sweep(b.WorldFromMesh, c, motion)
		if touches && first.take(b.HitAt(impact.Triangle, impact.T*length, impact.Point, math3d.Vec3{})) {
			_, first.Barycentric = b.WorldTriangle(impact.Triangle).ClosestPoint(impact.Point)
			normal, free = impact.Normal, first.Distance
		}
	})
	return first, normal
}
