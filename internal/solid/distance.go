package solid

import (
	"context"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

var infinity = float32(math.Inf(1))

// Encloses reports whether a point is inside the solid, or on it to within rounding.
func (s *Solid) Encloses(point math3d.Vec3) bool {
	for k := range s.boundaries.tree().Where(math3d.Box{Min: point, Max: point}.Overlaps) {
		in := s.boundaries.instances[k]
		inside := in.winding(fmath.Widen(point)) > 0
		if !inside {
			in.skim(math3d.Box{Min: point, Max: point}, func(_ int32, t triangle) {
				inside = inside || t.distance(fmath.Widen(point)) <= in.slack
			})
		}
		if inside {
			return true
		}
	}
	return false
}

// SignedDistance returns how far a point is from the nearest of all the triangles, negated inside.
func (s *Solid) SignedDistance(point math3d.Vec3) float32 {
	distance := infinity
	s.surfaces().search(&distance, func(b math3d.Box) float32 { return b.ClosestPoint(point).Sub(point).Len() }, func(t triangle) {
		distance = min(distance, t.distance(fmath.Widen(point)))
	})
	if distance > 0 && s.Encloses(point) {
		return -distance
	}
	return distance
}

// A Gap is the shortest way between two solids, and the volume that they share.
type Gap struct {
	Distance float32
	Points   [2]math3d.Vec3
	Overlap  float64
	IDs      [2]int32 // only for [Solid.Clashes]
}

// Between returns the gap between two solids. Its distance is 0 if they touch to within rounding or if
// one is inside the other, and infinite if it is past a limit. It means nothing once ctx has ended.
func Between(ctx context.Context, a, b *Solid, limit float32) Gap {
	gap := nearest(ctx, a.surfaces(), b.surfaces(), limit)
	for _, pair := range [...][2]*Solid{{a, b}, {b, a}} {
		for _, p := range pair[0].Parts {
			for _, seed := range p.topology.seeds {
				if point := p.WorldFromMesh.Point(p.given.vertices[seed]); gap.Distance > 0 && pair[1].Encloses(point) {
					gap = Gap{Points: [2]math3d.Vec3{point, point}}
				}
			}
		}
	}
	if gap.Distance == 0 {
		gap.Overlap = overlap(ctx, a, b)
	}
	return gap
}

// nearest is [Between] for the triangles alone.
func nearest(ctx context.Context, a, b *instanceSet, limit float32) Gap {
	gap := Gap{Distance: infinity}
	touching := float32(min(tolerance(a.box), tolerance(b.box)))
	limit = max(limit, touching)
	a.search(&limit, func(box math3d.Box) float32 { return boxGap(box, b.box) }, func(t triangle) {
		if parallel.Stopped(ctx.Done()) {
			limit = -1
		}
		bounds := boxOf(t[:]...)
		b.search(&limit, func(box math3d.Box) float32 { return boxGap(box, bounds) }, func(u triangle) {
			if separates(t, u, float64(limit)) || separates(u, t, float64(limit)) {
				return
			}
			from, to := t.from(t[0]).ClosestPoints(u.from(t[0]))
			points := [2]math3d.Vec3{t[0].Add(fmath.Widen(from)).Narrow(), t[0].Add(fmath.Widen(to)).Narrow()}
			if d := to.Sub(from).Len(); d <= touching {
				gap, limit = Gap{Points: [2]math3d.Vec3{points[0], points[0]}}, -1
			} else if d <= limit {
				// Parallel faces tie all over, and no tie is worth a visit.
				gap, limit = Gap{Distance: d, Points: points}, d*(1-rounding)
			}
		})
	})
	return gap
}

// separates reports whether a triangle's plane, or one through its edges, shows that another is
// farther away than a limit.
func separates(t, other triangle, limit float64) bool {
	behind := func(p plane) bool {
		return max(p.height(other[0]), p.height(other[1]), p.height(other[2])) < -limit*p.normal.Len()
	}
	up := t.vectorArea()
	return behind(plane{t[0], up}) || behind(plane{t[0], up.Scale(-1)}) ||
		behind(t.wall(0, up)) || behind(t.wall(1, up)) || behind(t.wall(2, up))
}

// Clashes returns the gaps between the solid's parts that are within a limit, in order. It fails only
// if ctx ends.
func (s *Solid) Clashes(ctx context.Context, limit float32) ([]Gap, error) {
	surfaces := s.surfaces()
	gaps := make([][]Gap, len(s.Parts))
	err := parallel.For(ctx, len(s.Parts), func(i int) {
		own, in := newSolid(s.Parts[i]), surfaces.instances[i]
		for _, j := range slices.Sorted(surfaces.tree().Where(in.box.Grow(max(limit, in.slack)).Overlaps)) {
			if other := s.Parts[j]; int(j) > i && ctx.Err() == nil {
				if gap := Between(ctx, own, newSolid(other), limit); gap.Distance < infinity {
					gap.IDs = [2]int32{s.Parts[i].ID, other.ID}
					gaps[i] = append(gaps[i], gap)
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(gaps...), nil
}
