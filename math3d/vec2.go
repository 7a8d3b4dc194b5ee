package math3d

// Vec2 is a point or a direction in the plane.
type Vec2 struct{ X, Y float32 }

// V2 returns the vector (x, y).
func V2(x, y float32) Vec2 { return Vec2{x, y} }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Mul multiplies v and w component by component.
func (v Vec2) Mul(w Vec2) Vec2 { return Vec2{float32(v.X * w.X), float32(v.Y * w.Y)} }

// Scale returns s·v.
func (v Vec2) Scale(s float32) Vec2 { return Vec2{float32(v.X * s), float32(v.Y * s)} }

// Neg returns -v.
func (v Vec2) Neg() Vec2 { return Vec2{-v.X, -v.Y} }

// Dot returns v · w.
func (v Vec2) Dot(w Vec2) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) }

// Cross returns v × w, which is positive if w lies counter-clockwise of v.
func (v Vec2) Cross(w Vec2) float32 { return float32(v.X*w.Y) - float32(v.Y*w.X) }

// Len returns the length of v.
func (v Vec2) Len() float32 { return v.inSpace().Len() }

// Normalize returns v at length 1, or zero if v is zero or not finite.
func (v Vec2) Normalize() Vec2 {
	unit := v.inSpace().Normalize()
	return Vec2{unit.X, unit.Y}
}

// Lerp returns the point a share t of the way from v to w: exactly v at 0 and w at 1.
func (v Vec2) Lerp(w Vec2, t float32) Vec2 { return Vec2{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t)} }

// Min returns the lesser of each component. It passes over a NaN in w.
func (v Vec2) Min(w Vec2) Vec2 { return Vec2{lesser(v.X, w.X), lesser(v.Y, w.Y)} }

// Max returns the greater of each component. It passes over a NaN in w.
func (v Vec2) Max(w Vec2) Vec2 { return Vec2{greater(v.X, w.X), greater(v.Y, w.Y)} }

// Abs returns the magnitude of each component.
func (v Vec2) Abs() Vec2 { return Vec2{abs(v.X), abs(v.Y)} }

// IsFinite reports whether no component is infinite or NaN.
func (v Vec2) IsFinite() bool { return v.inSpace().IsFinite() }

func (v Vec2) inSpace() Vec3 { return Vec3{v.X, v.Y, 0} }
