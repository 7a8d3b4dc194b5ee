package math3d

import (
	"math"

	"github.com/facet/facet/internal/fmath"
)

// Vec3 is a point or a direction in space.
type Vec3 struct{ X, Y, Z float32 }

// V3 returns the vector (x, y, z).
func V3(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Mul multiplies v and w component by component.
func (v Vec3) Mul(w Vec3) Vec3 {
	// Here and throughout, converting a product keeps Go from fusing it with a later sum.
	return Vec3{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z)}
}

// Scale returns s·v.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Neg returns -v.
func (v Vec3) Neg() Vec3 { return Vec3{-v.X, -v.Y, -v.Z} }

// Dot returns v · w.
func (v Vec3) Dot(w Vec3) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z) }

// Cross returns v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Len returns the length of v.
func (v Vec3) Len() float32 { return float32(v.wide().Len()) }

// Normalize returns v at length 1, or zero if v is zero or not finite.
func (v Vec3) Normalize() Vec3 { return v.wide().Normalize().Narrow() }

// Lerp returns the point a share t of the way from v to w: exactly v at 0 and w at 1.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 {
	return Vec3{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t), lerp(v.Z, w.Z, t)}
}

// Min returns the lesser of each component. It passes over a NaN in w.
func (v Vec3) Min(w Vec3) Vec3 { return Vec3{lesser(v.X, w.X), lesser(v.Y, w.Y), lesser(v.Z, w.Z)} }

// Max returns the greater of each component. It passes over a NaN in w.
func (v Vec3) Max(w Vec3) Vec3 {
	return Vec3{greater(v.X, w.X), greater(v.Y, w.Y), greater(v.Z, w.Z)}
}

// Abs returns the magnitude of each component.
func (v Vec3) Abs() Vec3 { return Vec3{abs(v.X), abs(v.Y), abs(v.Z)} }

// IsFinite reports whether no component is infinite or NaN.
func (v Vec3) IsFinite() bool { return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0 }

func (v Vec3) wide() fmath.Vec3 { return fmath.Widen(v) }

// lerp is exact at both ends, and constant where a equals b.
func lerp(a, b, t float32) float32 {
	return float32(float64(float64(a)*(1-float64(t))) + float64(float64(b)*float64(t)))
}

func lesser(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
