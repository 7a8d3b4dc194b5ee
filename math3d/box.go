package math3d

import "math"

// Box is an axis-aligned box that includes its faces. Its zero value holds just the origin, so
// start from [EmptyBox] to bound something.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds nothing, and adds nothing to a union.
func EmptyBox() Box {
	inf := math.Float32frombits(0x7f800000)
	return Box{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// IsEmpty reports whether b holds no point.
func (b Box) IsEmpty() bool { return !ordered(b.Min, b.Max) }

func ordered(v, w Vec3) bool { return v.X <= w.X && v.Y <= w.Y && v.Z <= w.Z }

// Extend returns the least box that holds b and p.
func (b Box) Extend(p Vec3) Box { return Box{b.Min.Min(p), b.Max.Max(p)} }

// Union returns the least box that holds b and c.
func (b Box) Union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Grow moves every face of b outwards by margin.
func (b Box) Grow(margin float32) Box {
	m := Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Center returns the middle of b, or zero if b is empty.
func (b Box) Center() Vec3 {
	if b.IsEmpty() {
		return Vec3{}
	}
	return b.Min.Scale(0.5).Add(b.Max.Scale(0.5))
}

// Size returns the lengths of b's sides, or zero if b is empty.
func (b Box) Size() Vec3 {
	if b.IsEmpty() {
		return Vec3{}
	}
	return b.Max.Sub(b.Min)
}

// Corner returns one of the eight corners. Bits 0, 1 and 2 of i choose Max in X, Y and Z.
func (b Box) Corner(i int) Vec3 {
	ends := [2]Vec3{b.Min, b.Max}
	return Vec3{ends[i&1].X, ends[i>>1&1].Y, ends[i>>2&1].Z}
}

// Contains reports whether p is in b.
func (b Box) Contains(p Vec3) bool { return ordered(b.Min, p) && ordered(p, b.Max) }

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return ordered(b.Min, c.Max) && ordered(c.Min, b.Max) && !b.IsEmpty() && !c.IsEmpty()
}

// ClosestPoint returns the point of b nearest to p. The box must not be empty.
func (b Box) ClosestPoint(p Vec3) Vec3 { return p.Max(b.Min).Min(b.Max) }

// Transform returns the bounds of b's corners under m. Rounding included, they hold m.Point(p) for
// every p in b.
func (b Box) Transform(m Mat4) Box {
	if b.IsEmpty() {
		return EmptyBox()
	}
	x, y, z := Vec3{m[0], m[1], m[2]}, Vec3{m[4], m[5], m[6]}, Vec3{m[8], m[9], m[10]}
	x0, y0, z0 := x.Scale(b.Min.X), y.Scale(b.Min.Y), z.Scale(b.Min.Z)
	x1, y1, z1 := x.Scale(b.Max.X), y.Scale(b.Max.Y), z.Scale(b.Max.Z)
	t := Vec3{m[12], m[13], m[14]}
	return Box{
		x0.Min(x1).Add(y0.Min(y1)).Add(z0.Min(z1)).Add(t),
		x0.Max(x1).Add(y0.Max(y1)).Add(z0.Max(z1)).Add(t),
	}
}

// Sphere is a solid ball.
type Sphere struct {
	Center Vec3
	Radius float32
}

// Bounds returns the least box that holds s.
func (s Sphere) Bounds() Box { return Box{s.Center, s.Center}.Grow(s.Radius) }

// Contains reports whether p is in s.
func (s Sphere) Contains(p Vec3) bool { return p.Sub(s.Center).Len() <= s.Radius }

// Capsule is all that lies within Radius of the segment from A to B. With A equal to B it is a
// sphere.
type Capsule struct {
	A, B   Vec3
	Radius float32
}

// Bounds returns the least box that holds c.
func (c Capsule) Bounds() Box { return Box{c.A, c.A}.Extend(c.B).Grow(c.Radius) }
