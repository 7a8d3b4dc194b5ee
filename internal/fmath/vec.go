package fmath

import "math"

// Vec3 is a float64 vector, for the steps of float32 geometry that would overflow or cancel.
type Vec3 struct{ X, Y, Z float64 }

// Widen converts a float32 vector, such as a math3d.Vec3.
func Widen(v struct{ X, Y, Z float32 }) Vec3 { return Vec3{float64(v.X), float64(v.Y), float64(v.Z)} }

// Narrow rounds v to a float32 vector, which is assignable to a math3d.Vec3.
func (v Vec3) Narrow() struct{ X, Y, Z float32 } {
	return struct{ X, Y, Z float32 }{float32(v.X), float32(v.Y), float32(v.Z)}
}

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns s·v.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// Abs returns the magnitude of each component.
func (v Vec3) Abs() Vec3 { return Vec3{math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)} }

// Dot returns v · w.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// Cross returns v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Normalize returns v at length 1, or zero if v has no direction.
func (v Vec3) Normalize() Vec3 {
	length := v.Len()
	if !(length > 0 && length <= math.MaxFloat64) {
		return Vec3{}
	}
	return v.Scale(1 / length)
}

// MeetPlane is the one routine for a line against a plane, which intersections, clipping, sections
// and sweeps share: t = -(N·P0 + D) / (N·V). The line starts at height N·P0 + D above the plane,
// and climbs at rate N·V. The caller gives both, so that the signs it has judged by are those used.
func MeetPlane(origin, direction Vec3, height, rate float64) (point Vec3, t float64) {
	t = -height / rate
	return origin.Add(direction.Scale(t)), t
}
