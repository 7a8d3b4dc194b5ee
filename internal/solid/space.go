package solid

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

type vec = fmath.Vec3

// A triangle's corners run counter-clockwise, seen from outside.
type triangle [3]vec

func widen(t math3d.Triangle) triangle {
	return triangle{fmath.Widen(t.A), fmath.Widen(t.B), fmath.Widen(t.C)}
}

func (t *triangle) narrow() math3d.Triangle {
	return math3d.Triangle{A: t[0].Narrow(), B: t[1].Narrow(), C: t[2].Narrow()}
}

// from returns t measured from a point nearby, and so loses no precision far from the world's origin.
func (t *triangle) from(origin vec) math3d.Triangle {
	return (&triangle{t[0].Sub(origin), t[1].Sub(origin), t[2].Sub(origin)}).narrow()
}

func (t *triangle) distance(p vec) float64 {
	nearest, _ := t.from(p).ClosestPoint(math3d.Vec3{})
	return fmath.Widen(nearest).Len()
}

// cross is normal to t, and twice its area long.
func (t *triangle) cross() vec { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

func (t *triangle) area() float64 { return float64(t.cross().Len() / 2) }

// cone returns the volume between t and an apex, which is negative if that is in front.
func (t *triangle) cone(apex vec) float64 { return t.cross().Dot(t[0].Sub(apex)) / 6 }

func (t *triangle) bounds() box { return boxAround(t[0], t[1]).with(t[2]) }

func (t *triangle) plane() plane { return plane{t[0], t.cross().Normalize()} }

// A plane has a normal of length 1, or of 0 if it is that of a triangle with no area.
type plane struct{ point, normal vec }

func (p *plane) height(v vec) float64 { return p.normal.Dot(v.Sub(p.point)) }

// heights returns the least and the greatest height of some points.
func (p *plane) heights(points []vec) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, v := range points {
		h := p.height(v)
		low, high = lesser(low, h), greater(high, h)
	}
	return low, high
}

// meet returns where the line from a to b meets a plane, over which they have the given heights.
func meet(a, b vec, heightA, heightB float64) vec {
	point, _ := fmath.MeetPlane(a, b.Sub(a), heightA, heightB-heightA)
	return point
}

// lesser and greater are quicker than min and max, which take care of NaN and -0.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func least(a, b vec) vec { return vec{X: lesser(a.X, b.X), Y: lesser(a.Y, b.Y), Z: lesser(a.Z, b.Z)} }

func greatest(a, b vec) vec {
	return vec{X: greater(a.X, b.X), Y: greater(a.Y, b.Y), Z: greater(a.Z, b.Z)}
}

// A box includes its faces.
type box struct{ low, high vec }

var noBox = box{vec{X: 1, Y: 1, Z: 1}.Scale(1e100), vec{X: 1, Y: 1, Z: 1}.Scale(-1e100)}

func boxAround(a, b vec) box { return box{least(a, b), greatest(a, b)} }

func (b box) with(p vec) box { return box{least(b.low, p), greatest(b.high, p)} }

func (b box) union(c box) box { return box{least(b.low, c.low), greatest(b.high, c.high)} }

func (b box) intersection(c box) box { return box{greatest(b.low, c.low), least(b.high, c.high)} }

func (b box) grown(margin float64) box {
	m := vec{X: margin, Y: margin, Z: margin}
	return box{b.low.Sub(m), b.high.Add(m)}
}

func (b box) center() vec { return b.low.Add(b.high).Scale(0.5) }

func (b box) size() vec { return b.high.Sub(b.low) }

// times returns a share of the largest coordinate, which is how rounding grows.
func (b box) times(share float64) float64 {
	reach := greatest(b.low.Abs(), b.high.Abs())
	return float64(share * max(reach.X, reach.Y, reach.Z))
}

func (b *box) touches(c *box) bool {
	return b.low.X <= c.high.X && c.low.X <= b.high.X && b.low.Y <= c.high.Y && c.low.Y <= b.high.Y &&
		b.low.Z <= c.high.Z && c.low.Z <= b.high.Z
}

// overlaps reports whether two boxes share some volume.
func (b *box) overlaps(c *box) bool {
	size := b.intersection(*c).size()
	return size.X > 0 && size.Y > 0 && size.Z > 0
}

func (b *box) holds(c *box) bool { return b.union(*c) == *b }

// gap returns the distance between two boxes.
func (b *box) gap(c *box) float64 {
	return greatest(greatest(b.low.Sub(c.high), c.low.Sub(b.high)), vec{}).Len()
}

// An affine transform takes p to rows·p + shift.
type affine struct {
	rows  [3]vec
	shift vec
}

func affineOf(m math3d.Mat4) affine {
	row := func(i, step int) vec { return fmath.Widen(math3d.V3(m[i], m[i+step], m[i+2*step])) }
	return affine{[3]vec{row(0, 4), row(1, 4), row(2, 4)}, row(12, 1)}
}

func (m *affine) vector(v vec) vec {
	return vec{X: m.rows[0].Dot(v), Y: m.rows[1].Dot(v), Z: m.rows[2].Dot(v)}
}

func (m *affine) point(p vec) vec { return m.vector(p).Add(m.shift) }

func (m *affine) determinant() float64 { return m.rows[0].Dot(m.rows[1].Cross(m.rows[2])) }

func (m *affine) inverse() (inverse affine) {
	r, scale := &m.rows, 1/m.determinant()
	x, y, z := r[1].Cross(r[2]).Scale(scale), r[2].Cross(r[0]).Scale(scale), r[0].Cross(r[1]).Scale(scale)
	inverse.rows = [3]vec{{X: x.X, Y: y.X, Z: z.X}, {X: x.Y, Y: y.Y, Z: z.Y}, {X: x.Z, Y: y.Z, Z: z.Z}}
	inverse.shift = inverse.vector(m.shift).Scale(-1)
	return inverse
}

func (m *affine) box(b *box) box {
	center, half := m.point(b.center()), b.size().Scale(0.5)
	half = vec{X: m.rows[0].Abs().Dot(half), Y: m.rows[1].Abs().Dot(half), Z: m.rows[2].Abs().Dot(half)}
	return box{center.Sub(half), center.Add(half)}
}

// across returns two unit vectors whose cross product is the given one.
func across(direction vec) (u, v vec) {
	other := vec{X: 1}
	if math.Abs(direction.X) > 0.5 {
		other = vec{Y: 1}
	}
	u = direction.Cross(other).Normalize()
	return u, direction.Cross(u)
}
