package math3d

// Vec4 is a point in homogeneous coordinates, or any four numbers.
type Vec4 struct{ X, Y, Z, W float32 }

// V4 returns the vector (x, y, z, w).
func V4(x, y, z, w float32) Vec4 { return Vec4{x, y, z, w} }

// XYZ returns v without its W.
func (v Vec4) XYZ() Vec3 { return Vec3{v.X, v.Y, v.Z} }

// Add returns v + w.
func (v Vec4) Add(w Vec4) Vec4 { return Vec4{v.X + w.X, v.Y + w.Y, v.Z + w.Z, v.W + w.W} }

// Sub returns v - w.
func (v Vec4) Sub(w Vec4) Vec4 { return Vec4{v.X - w.X, v.Y - w.Y, v.Z - w.Z, v.W - w.W} }

// Mul multiplies v and w component by component.
func (v Vec4) Mul(w Vec4) Vec4 {
	return Vec4{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z), float32(v.W * w.W)}
}

// Scale returns s·v.
func (v Vec4) Scale(s float32) Vec4 {
	return Vec4{float32(v.X * s), float32(v.Y * s), float32(v.Z * s), float32(v.W * s)}
}

// Dot returns v · w.
func (v Vec4) Dot(w Vec4) float32 { return v.XYZ().Dot(w.XYZ()) + float32(v.W*w.W) }

// Lerp returns the point a share t of the way from v to w: exactly v at 0 and w at 1.
func (v Vec4) Lerp(w Vec4, t float32) Vec4 {
	return Vec4{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t), lerp(v.Z, w.Z, t), lerp(v.W, w.W, t)}
}

// IsFinite reports whether no component is infinite or NaN.
func (v Vec4) IsFinite() bool { return v.XYZ().IsFinite() && v.W-v.W == 0 }
