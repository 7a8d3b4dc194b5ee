package trace

// Rays meet triangles by the test of Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection". Space is sheared so that the ray runs along an axis. Triangles that share a vertex
// get the same sheared vertex, so exact signs for their edges leave no crack between them.

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A frame is a ray with the axes renamed, so that its direction is longest in Z.
type frame struct {
	row    [3]int32 // where each axis is among the rows of a node or a block
	origin math3d.Vec3
	shear  math3d.Vec3 // X and Y of the direction, and 1, over its Z
}

// longestAxis goes by the signs of differences, since for scattered rays a branch would be a poor guess.
func longestAxis(direction math3d.Vec3) int32 {
	x, y, z := magnitude(direction.X), magnitude(direction.Y), magnitude(direction.Z)
	return (2 + (z-y)>>31) &^ ((max(y, z) - x) >> 31)
}

// axesAfter returns the other two axes, in turn. The next after 0, 1 and 2 is 1, 2 and 0.
func axesAfter(k int32) (i, j int32) {
	i = int32(1) << k & 3
	return i, 3 - i - k
}

// shearOf takes a direction with its axes renamed.
func shearOf(x, y, z float32) math3d.Vec3 { return math3d.V3(x, y, 1).Scale(1 / z) }

// magnitude returns bits that sort as the sizes of floats do.
func magnitude(x float32) int32 { return int32(math.Float32bits(x)) & math.MaxInt32 }

func signBit(x float32) int32 { return int32(math.Float32bits(x) >> 31) }

// WithSign returns x, negated if the sign bit of y is set.
func WithSign(x, y float32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ math.Float32bits(y)&(1<<31))
}

func pick(rows []float32, row *[3]int32, lane int) math3d.Vec3 {
	return math3d.Vec3{X: rows[int(row[0])+lane], Y: rows[int(row[1])+lane], Z: rows[int(row[2])+lane]}
}

// A shearedTriangle is a triangle as the ray sees it: where its corners lie across the ray, and how
// far along the ray's longest axis. All is measured from the corners to the ray's origin, since that
// way round a load is part of the subtraction.
type shearedTriangle struct {
	a, b, c math3d.Vec2
	depths  math3d.Vec3
}

func (f *frame) sheared(k *Block, lane int) (t shearedTriangle) {
	t.a, t.depths.X = f.shearedCorner(k.a[:], lane)
	t.b, t.depths.Y = f.shearedCorner(k.b[:], lane)
	t.c, t.depths.Z = f.shearedCorner(k.c[:], lane)
	return t
}

func (f *frame) shearedCorner(rows []float32, lane int) (across math3d.Vec2, depth float32) {
	p := f.origin.Sub(pick(rows, &f.row, lane))
	return math3d.Vec2{X: p.X - float32(p.Z*f.shear.X), Y: p.Y - float32(p.Z*f.shear.Y)}, p.Z
}

// sides says on which side of each edge the ray passes. Rounding and overflow can turn a side into
// 0 or NaN, but never into the other side.
func (t shearedTriangle) sides() math3d.Vec3 {
	return math3d.Vec3{X: t.b.Cross(t.c), Y: t.c.Cross(t.a), Z: t.a.Cross(t.b)}
}

// missed reports whether the ray passes the edges on different sides.
func (t shearedTriangle) missed() bool { return least(t.sides()) < 0 && Longest(t.sides()) > 0 }

func least(v math3d.Vec3) float32 { return lanes.Min(lanes.Min(v.X, v.Y), v.Z) }

// A crossing is where a ray's line crosses a triangle.
type crossing struct {
	t       float32
	weights math3d.Vec3
	facing  float32 // its sign bit is set on the front
}

// cross works in float32, and reports whether the crossing is surely inside the triangle. It is not
// sure on an edge, or at extreme sizes.
func (f *frame) cross(t shearedTriangle) (c crossing, sure bool) {
	u, v, w := preciseCross(t.b, t.c), preciseCross(t.c, t.a), preciseCross(t.a, t.b)
	area, z := u+v+w, t.depths
	u, v, w = u/area, v/area, w/area
	c = crossing{(0 - z.X - float32(v*(z.Y-z.X)) - float32(w*(z.Z-z.X))) * f.shear.Z, math3d.V3(u, v, w), WithSign(area, f.shear.Z)}
	return c, lanes.Abs(area) > 0x1p-100 && lanes.Abs(area) < 0x1p100 && least(c.weights) > 0
}

// preciseCross is right to two roundings however much cancels (Kahan's method), and never has the
// wrong sign.
func preciseCross(p, q math3d.Vec2) float32 {
	rounded := float32(p.Y * q.X)
	return lanes.MulAdd(p.X, q.Y, -rounded) + lanes.MulAdd(-p.Y, q.X, rounded)
}

// crossExactly is cross in float64, where the signs are exact. It reports whether the line meets the triangle.
func (f *frame) crossExactly(t shearedTriangle) (c crossing, meets bool) {
	u, v, w := exactCross(t.b, t.c), exactCross(t.c, t.a), exactCross(t.a, t.b)
	area, z := u+v+w, fmath.Widen(t.depths)
	u, v, w = u/area, v/area, w/area
	c.t = float32((0 - z.X - float64(v*(z.Y-z.X)) - float64(w*(z.Z-z.X))) * float64(f.shear.Z))
	c.weights, c.facing = math3d.V3(float32(u), float32(v), float32(w)), WithSign(float32(math.Copysign(1, area)), f.shear.Z)
	return c, u >= 0 && v >= 0 && w >= 0 // with no area, they are NaN or of both signs
}

func exactCross(p, q math3d.Vec2) float64 {
	return float64(float64(p.X)*float64(q.Y)) - float64(float64(p.Y)*float64(q.X))
}

// meet is the whole test, for the first triangle of a block.
func (f *frame) meet(k *Block) (c crossing, meets bool) {
	t := f.sheared(k, 0)
	if t.missed() {
		return c, false
	}
	if c, sure := f.cross(t); sure {
		return c, true
	}
	return f.crossExactly(t)
}

// A Hit is where a ray meets a triangle.
type Hit struct {
	Triangle    int
	T           float32
	Barycentric math3d.Vec3
	Front       bool
}

func (c crossing) hit(number uint32) Hit {
	return Hit{int(number), c.t, c.weights, signBit(c.facing) != 0}
}
