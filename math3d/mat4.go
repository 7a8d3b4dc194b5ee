package math3d

import "github.com/facet/facet/internal/fmath"

// Mat4 is a transform, stored column by column: row r of column c is at index 4c + r.
type Mat4 [16]float32

// Identity returns the transform that changes nothing.
func Identity() Mat4 { return Mat4{0: 1, 5: 1, 10: 1, 15: 1} }

// Translation returns the transform that moves by v.
func Translation(v Vec3) Mat4 { return Mat4{0: 1, 5: 1, 10: 1, 12: v.X, 13: v.Y, 14: v.Z, 15: 1} }

// Scaling returns the transform that scales each axis by a component of v.
func Scaling(v Vec3) Mat4 { return Mat4{0: v.X, 5: v.Y, 10: v.Z, 15: 1} }

// Rotation returns the transform that rotates by q.
func Rotation(q Quat) Mat4 { return Compose(Vec3{}, q, Vec3{1, 1, 1}) }

// Compose returns the transform that scales, then rotates, then translates.
func Compose(translation Vec3, rotation Quat, scale Vec3) Mat4 {
	v, w := rotation.parts()
	twice := v.Scale(2 / (v.Dot(v) + float64(w*w)))
	x, y, z, t := twice.Scale(v.X), twice.Scale(v.Y), twice.Scale(v.Z), twice.Scale(w)
	sx, sy, sz := float64(scale.X), float64(scale.Y), float64(scale.Z)
	return Mat4{
		float32(sx * (1 - y.Y - z.Z)), float32(sx * (x.Y + t.Z)), float32(sx * (x.Z - t.Y)), 0,
		float32(sy * (x.Y - t.Z)), float32(sy * (1 - x.X - z.Z)), float32(sy * (y.Z + t.X)), 0,
		float32(sz * (x.Z + t.Y)), float32(sz * (y.Z - t.X)), float32(sz * (1 - x.X - y.Y)), 0,
		translation.X, translation.Y, translation.Z, 1,
	}
}

// Decompose undoes [Compose]. A mirror comes back as a negative scale in X, and shear is lost.
func (m Mat4) Decompose() (translation Vec3, rotation Quat, scale Vec3) {
	x, y, z := m.column(0), m.column(1), m.column(2)
	scale = fmath.Vec3{X: x.Len(), Y: y.Len(), Z: z.Len()}.Narrow()
	if m.Mirrors() {
		x, scale.X = x.Scale(-1), -scale.X
	}
	// An axis scaled to nothing has lost its direction: any that is square to the others will do.
	axes := [3]fmath.Vec3{x.Normalize(), y.Normalize(), z.Normalize()}
	for i := range axes {
		next, last := axes[(i+1)%3], axes[(i+2)%3]
		others := [...]fmath.Vec3{next.Cross(last), next.Add(last).Cross(fmath.Vec3{Z: 1}), {X: 1}}
		for _, other := range others {
			if axes[i] == (fmath.Vec3{}) {
				axes[i] = other.Normalize()
			}
		}
	}
	return Vec3{m[12], m[13], m[14]}, quatFromAxes(axes[0], axes[1], axes[2]), scale
}

// column returns the first three rows of column c.
func (m *Mat4) column(c int) fmath.Vec3 { return Vec3{m[4*c], m[4*c+1], m[4*c+2]}.wide() }

// Mul returns the transform that applies n and then m.
func (m Mat4) Mul(n Mat4) (product Mat4) {
	for c := 0; c < 16; c += 4 {
		x, y, z, w := n[c], n[c+1], n[c+2], n[c+3]
		product[c] = float32(m[0]*x) + float32(m[4]*y) + float32(m[8]*z) + float32(m[12]*w)
		product[c+1] = float32(m[1]*x) + float32(m[5]*y) + float32(m[9]*z) + float32(m[13]*w)
		product[c+2] = float32(m[2]*x) + float32(m[6]*y) + float32(m[10]*z) + float32(m[14]*w)
		product[c+3] = float32(m[3]*x) + float32(m[7]*y) + float32(m[11]*z) + float32(m[15]*w)
	}
	return product
}

// Vector transforms a direction, which translation does not move.
func (m Mat4) Vector(v Vec3) Vec3 {
	return Vec3{
		float32(m[0]*v.X) + float32(m[4]*v.Y) + float32(m[8]*v.Z),
		float32(m[1]*v.X) + float32(m[5]*v.Y) + float32(m[9]*v.Z),
		float32(m[2]*v.X) + float32(m[6]*v.Y) + float32(m[10]*v.Z),
	}
}

// Point transforms a point. It ignores the bottom row: for a projection, use [Mat4.MulVec4].
func (m Mat4) Point(p Vec3) Vec3 {
	return Vec3{
		float32(m[0]*p.X) + float32(m[4]*p.Y) + float32(m[8]*p.Z) + m[12],
		float32(m[1]*p.X) + float32(m[5]*p.Y) + float32(m[9]*p.Z) + m[13],
		float32(m[2]*p.X) + float32(m[6]*p.Y) + float32(m[10]*p.Z) + m[14],
	}
}

// MulVec4 returns the product of m and the column v.
func (m Mat4) MulVec4(v Vec4) Vec4 {
	return Vec4{m.row(0).Dot(v), m.row(1).Dot(v), m.row(2).Dot(v), m.row(3).Dot(v)}
}

func (m *Mat4) row(r int) Vec4 { return Vec4{m[r], m[4+r], m[8+r], m[12+r]} }

// Normal transforms a surface's normal by the inverse transpose, and returns it at length 1.
// The outside of a solid stays outside in a mirror.
func (m Mat4) Normal(n Vec3) Vec3 {
	x, y, z, w := m.column(0), m.column(1), m.column(2), n.wide()
	w = y.Cross(z).Scale(w.X).Add(z.Cross(x).Scale(w.Y)).Add(x.Cross(y).Scale(w.Z))
	if m.Mirrors() {
		w = w.Scale(-1)
	}
	return w.Normalize().Narrow()
}

// Mirrors reports whether m reverses the winding of triangles. Unlike the sign of [Mat4.Det], it
// is right where the determinant is too small for a float32.
func (m Mat4) Mirrors() bool { return m.column(0).Cross(m.column(1)).Dot(m.column(2)) < 0 }

// Transpose swaps rows and columns.
func (m Mat4) Transpose() (t Mat4) {
	for i, value := range m {
		t[i%4*4+i/4] = value
	}
	return t
}

// minors holds the 2×2 minors of a matrix's left and right pairs of columns, as four vectors
// (Lengyel, Foundations of Game Engine Development, volume 1).
type minors struct{ s, t, u, v fmath.Vec3 }

func (m *Mat4) minors() minors {
	a, b, c, d := m.column(0), m.column(1), m.column(2), m.column(3)
	return minors{
		a.Cross(b), c.Cross(d),
		a.Scale(float64(m[7])).Sub(b.Scale(float64(m[3]))),
		c.Scale(float64(m[15])).Sub(d.Scale(float64(m[11]))),
	}
}

func (k *minors) det() float64 { return k.s.Dot(k.v) + k.t.Dot(k.u) }

// Det returns the determinant.
func (m Mat4) Det() float32 {
	k := m.minors()
	return float32(k.det())
}

// Inverse returns the transform that undoes m. If there is none that is finite, it returns the
// zero matrix and false.
func (m Mat4) Inverse() (Mat4, bool) {
	a, b, c, d, k := m.column(0), m.column(1), m.column(2), m.column(3), m.minors()
	rows := [4]fmath.Vec3{
		b.Cross(k.v).Add(k.t.Scale(float64(m[7]))),
		k.v.Cross(a).Sub(k.t.Scale(float64(m[3]))),
		d.Cross(k.u).Add(k.s.Scale(float64(m[15]))),
		k.u.Cross(c).Sub(k.s.Scale(float64(m[11]))),
	}
	last := [4]float64{-b.Dot(k.t), a.Dot(k.t), -d.Dot(k.s), c.Dot(k.s)}
	var inverse Mat4
	scale := 1 / k.det()
	for r := range rows {
		row := rows[r].Scale(scale).Narrow()
		inverse[r], inverse[4+r], inverse[8+r], inverse[12+r] = row.X, row.Y, row.Z, float32(last[r]*scale)
		if !inverse.row(r).IsFinite() {
			return Mat4{}, false
		}
	}
	return inverse, true
}

// IsFinite reports whether no element is infinite or NaN.
func (m Mat4) IsFinite() bool {
	return m.row(0).IsFinite() && m.row(1).IsFinite() && m.row(2).IsFinite() && m.row(3).IsFinite()
}
