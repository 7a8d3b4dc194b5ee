package math3d

import (
	"math"
	"strconv"

	"github.com/facet/facet/internal/fmath"
)

// rounding is the relative size below which a product is taken for zero: a few roundings of the
// float32 numbers that went into it.
const rounding = 0x1p-22

// Meeting says how a line meets another line or a plane, or how two planes meet.
type Meeting int

const (
	// Parallel means that they never meet.
	Parallel Meeting = iota
	// Crossing means that they cross, and for lines that they do so within every segment.
	Crossing
	// CrossingOutside means that they cross only on a segment's extension.
	CrossingOutside
	// Coincident means that lines are collinear, a line lies in the plane, or planes are the same.
	Coincident
)

// String returns the outcome in words.
func (m Meeting) String() string {
	names := [...]string{"parallel", "crossing", "crossing outside", "coincident"}
	if m < 0 || int(m) >= len(names) {
		return "Meeting(" + strconv.Itoa(int(m)) + ")"
	}
	return names[m]
}

func crossingAt(t float32) Meeting {
	if t >= 0 && t <= 1 {
		return Crossing
	}
	return CrossingOutside
}

// Line2 is the line p(t) = Origin + t·Direction in the plane. Its segment is t in [0, 1].
type Line2 struct{ Origin, Direction Vec2 }

// Line2Through returns the line whose segment runs from p0 to p1.
func Line2Through(p0, p1 Vec2) Line2 { return Line2{p0, p1.Sub(p0)} }

// At returns the point p(t).
func (l Line2) At(t float32) Vec2 { return l.Origin.Add(l.Direction.Scale(t)) }

// Intersect returns where l and m cross, with the point's parameter on each. These are zero if
// the lines are [Parallel] or [Coincident]. A line with no direction crosses no other.
func (l Line2) Intersect(m Line2) (point Vec2, tl, tm float32, meeting Meeting) {
	p, v := l.Origin.inSpace().wide(), l.Direction.inSpace().wide()
	q, w := m.Origin.inSpace().wide(), m.Direction.inSpace().wide()
	gap := q.Sub(p)
	if !areParallel(v, w) {
		det := v.Cross(w).Z
		t := gap.Cross(w).Z / det
		tl, tm = float32(t), float32(gap.Cross(v).Z/det)
		at := p.Add(v.Scale(t)).Narrow()
		return Vec2{at.X, at.Y}, tl, tm, max(crossingAt(tl), crossingAt(tm))
	}
	if w.Len() > v.Len() {
		v = w
	}
	normal := fmath.Vec3{X: -v.Y, Y: v.X}
	if p == q || v.Len() > 0 && math.Abs(normal.Dot(gap)) <= rounding*normal.Abs().Dot(p.Abs().Add(q.Abs())) {
		return Vec2{}, 0, 0, Coincident
	}
	return Vec2{}, 0, 0, Parallel
}

func areParallel(v, w fmath.Vec3) bool { return !(v.Cross(w).Len() > rounding*v.Len()*w.Len()) }

// Line3 is the line p(t) = Origin + t·Direction in space. Its segment is t in [0, 1].
type Line3 struct{ Origin, Direction Vec3 }

// Line3Through returns the line whose segment runs from p0 to p1.
func Line3Through(p0, p1 Vec3) Line3 { return Line3{p0, p1.Sub(p0)} }

// At returns the point p(t).
func (l Line3) At(t float32) Vec3 { return l.Origin.Add(l.Direction.Scale(t)) }

// ClosestToPoint returns the parameter of the line's point nearest to p. Clamp it to [0, 1] for the
// segment's.
func (l Line3) ClosestToPoint(p Vec3) float32 {
	if l.Direction == (Vec3{}) {
		return 0
	}
	v := l.Direction.wide()
	return float32(p.wide().Sub(l.Origin.wide()).Dot(v) / v.Dot(v))
}

// ClosestToLine returns the parameters at which l and m come nearest. Parallel lines are equally
// near everywhere: it then returns one such pair, and false.
func (l Line3) ClosestToLine(m Line3) (tl, tm float32, unique bool) {
	v, w := l.Direction.wide(), m.Direction.wide()
	if m.Direction == (Vec3{}) {
		return l.ClosestToPoint(m.Origin), 0, false
	}
	if areParallel(v, w) {
		return 0, m.ClosestToPoint(l.Origin), false
	}
	gap, n := m.Origin.wide().Sub(l.Origin.wide()), v.Cross(w)
	return float32(gap.Cross(w).Dot(n) / n.Dot(n)), float32(gap.Cross(v).Dot(n) / n.Dot(n)), true
}

// Ray is the half of a [Line3] where t ≥ 0. If Direction has length 1, t is a distance.
type Ray struct{ Origin, Direction Vec3 }

// At returns the point Origin + t·Direction.
func (r Ray) At(t float32) Vec3 { return Line3(r).At(t) }

// Transform returns r under m. It does not normalize the direction, so each point keeps its t.
func (r Ray) Transform(m Mat4) Ray { return Ray{m.Point(r.Origin), m.Vector(r.Direction)} }

// IntersectPlane returns the t at which r crosses p, and whether it does.
func (r Ray) IntersectPlane(p Plane) (t float32, ok bool) {
	_, t, meeting := p.IntersectLine(Line3(r))
	if meeting == Parallel || meeting == Coincident || !(t >= 0) {
		return 0, false
	}
	return t, true
}

// IntersectBox returns the range of t over which r is in b, and whether there is one.
func (r Ray) IntersectBox(b Box) (enter, exit float32, ok bool) {
	lo, hi := 0.0, math.Inf(1)
	slab := func(origin, direction, least, greatest float32) bool {
		if direction == 0 {
			return least <= origin && origin <= greatest
		}
		t0 := (float64(least) - float64(origin)) / float64(direction)
		t1 := (float64(greatest) - float64(origin)) / float64(direction)
		lo, hi = max(lo, min(t0, t1)), min(hi, max(t0, t1))
		return lo <= hi
	}
	if b.IsEmpty() ||
		!slab(r.Origin.X, r.Direction.X, b.Min.X, b.Max.X) ||
		!slab(r.Origin.Y, r.Direction.Y, b.Min.Y, b.Max.Y) ||
		!slab(r.Origin.Z, r.Direction.Z, b.Min.Z, b.Max.Z) {
		return 0, 0, false
	}
	return float32(lo), float32(hi), true
}
