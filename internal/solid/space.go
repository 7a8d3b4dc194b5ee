package solid

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

const (
	// rounding is how far a few float32 operations move a point, for coordinates of size 1.
	rounding = 0x1p-21
	// coincident is the same for many float64 operations.
	coincident = 0x1p-40
)

// magnitude returns a box's largest coordinate, with which rounding grows.
func magnitude(b math3d.Box) float64 {
	reach := b.Min.Abs().Max(b.Max.Abs())
	return float64(max(reach.X, reach.Y, reach.Z))
}

// tolerance returns how far rounding may have moved a point in a box.
func tolerance(b math3d.Box) float64 { return float64(rounding * magnitude(b)) }

// boxOf returns a box around some points. As rounding keeps their order, boxes that should overlap do.
func boxOf(points ...vec) math3d.Box {
	b := math3d.EmptyBox()
	for _, p := range points {
		b = b.Extend(p.Narrow())
	}
	return b
}

// boxGap returns the distance between two boxes.
func boxGap(a, b math3d.Box) float32 {
	return math3d.Vec3{}.Max(a.Min.Sub(b.Max)).Max(b.Min.Sub(a.Max)).Len()
}

// common returns the box that two share, and whether it has a volume.
func common(a, b math3d.Box) (shared math3d.Box, ok bool) {
	shared = math3d.Box{Min: a.Min.Max(b.Min), Max: a.Max.Min(b.Max)}
	size := shared.Size()
	return shared, min(size.X, size.Y, size.Z) > 0
}

type vec = fmath.Vec3

// A triangle's corners run counter-clockwise, seen from outside.
type triangle [3]vec

func widen(t math3d.Triangle) triangle {
	return triangle{fmath.Widen(t.A), fmath.Widen(t.B), fmath.Widen(t.C)}
}

// from returns t measured from a point nearby, and so loses no precision far from the world's origin.
func (t triangle) from(origin vec) math3d.Triangle {
	return math3d.Triangle{A: t[0].Sub(origin).Narrow(), B: t[1].Sub(origin).Narrow(), C: t[2].Sub(origin).Narrow()}
}

func (t triangle) distance(p vec) float32 {
	nearest, _ := t.from(p).ClosestPoint(math3d.Vec3{})
	return nearest.Len()
}

// vectorArea is normal to t, and as long as its area.
func (t triangle) vectorArea() vec { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Scale(0.5) }

func (t triangle) area() float64 { return t.vectorArea().Len() }

func (t triangle) plane() plane { return plane{t[0], t.vectorArea().Normalize()} }

// wall returns the plane through one of t's edges and along a direction. It faces t if that does.
func (t triangle) wall(edge int, direction vec) plane {
	return plane{t[edge], direction.Cross(t[(edge+1)%3].Sub(t[edge]))}
}

// A plane measures heights in units of its normal's length.
type plane struct{ point, normal vec }

func (p plane) height(v vec) float64 { return p.normal.Dot(v.Sub(p.point)) }

// meet returns where the line from a to b meets a plane, over which they have the given heights.
func meet(a, b vec, heightA, heightB float64) vec {
	point, _ := fmath.MeetPlane(a, b.Sub(a), heightA, heightB-heightA)
	return point
}

// cuts reports whether the plane passes through a box.
func (p plane) cuts(b math3d.Box) bool {
	low, high := fmath.Widen(b.Min), fmath.Widen(b.Max)
	return math.Abs(p.height(low)+p.height(high)) <= p.normal.Abs().Dot(high.Sub(low))
}
