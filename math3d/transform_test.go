package math3d

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"
)

func sameMatrix(t *testing.T, what string, got, want Mat4) {
	t.Helper()
	for i := range got {
		about(t, fmt.Sprintf("%s, element %d", what, i), got[i], want[i])
	}
}

func TestRotationsTurnTheRightWay(t *testing.T) {
	const quarter = math.Pi / 2
	forward := V3(0, 0, -1)
	near(t, "X about Z", AxisAngle(V3(0, 0, 5), quarter).Rotate(V3(1, 0, 0)), V3(0, 1, 0))
	near(t, "yaw", Euler(quarter, 0, 0).Rotate(forward), V3(-1, 0, 0))
	near(t, "pitch", Euler(0, quarter, 0).Rotate(forward), V3(0, 1, 0))
	near(t, "roll, pitch, then yaw", Euler(quarter, quarter, quarter).Rotate(V3(1, 0, 0)), V3(1, 0, 0))
	near(t, "the zero value", Quat{}.Mul(Quat{}.Inverse()).Rotate(forward), forward)
	equal(t, "the zero value's matrix", Rotation(Quat{}), Identity())
	equal(t, "a broken rotation, normalized", Quat{X: nan}.Normalize(), Quat{W: 1})
}

func TestQuaternionsAgreeWithMatrices(t *testing.T) {
	d := newDice()
	for range 500 {
		q, r, v := d.quat(), d.quat(), d.vec()
		near(t, "rotated", q.Rotate(v), Rotation(q).Point(v))
		near(t, "rotated and back", q.Inverse().Rotate(q.Rotate(v)), v)
		sameMatrix(t, "product", Rotation(q.Mul(r)), Rotation(q).Mul(Rotation(r)))
		sameMatrix(t, "inverse", Rotation(q.Inverse()), Rotation(q).Transpose())
	}
}

func TestSlerp(t *testing.T) {
	halfway := Quat{0, 0, .7071, -.7071}.Slerp(Quat{W: 1}, 0.5)
	near(t, "the short way", halfway.Rotate(V3(1, 0, 0)), V3(.70711, -.70711, 0))
	d := newDice()
	for i := range 500 {
		q, axis, share, angle := d.quat(), d.vec(), abs(d.number()), 3*d.number()/float32(int(1)<<(i%20))
		got := q.Slerp(q.Mul(AxisAngle(axis, angle)), share)
		sameMatrix(t, "constant speed", Rotation(got), Rotation(q.Mul(AxisAngle(axis, angle*share))))
	}
}

func TestLookRotation(t *testing.T) {
	d := newDice()
	for range 500 {
		forward, up := d.vec(), d.vec()
		q := LookRotation(forward, up)
		near(t, "forward", q.Rotate(V3(0, 0, -1)), forward.Normalize())
		near(t, "right", q.Rotate(V3(1, 0, 0)), forward.Cross(up).Normalize())
	}
	for _, along := range []Vec3{{X: 1}, {Y: 1}, {Y: -1}, {Z: 1}} {
		near(t, "forward, along up", LookRotation(along, along).Rotate(V3(0, 0, -1)), along)
	}
	near(t, "right, looking down", LookRotation(V3(0, -1, 0), Vec3{}).Rotate(V3(1, 0, 0)), V3(1, 0, 0))
	equal(t, "no direction", LookRotation(Vec3{}, Vec3{}), Quat{W: 1})
}

func TestComposeAndDecompose(t *testing.T) {
	d := newDice()
	for i := range 800 {
		// Every choice of axes is scaled to nothing in turn.
		keep := Box{Max: V3(1, 1, 1)}.Corner(i % 8)
		translation, rotation, scale := d.vec(), d.quat(), d.vec().Mul(keep)
		if i%5 == 0 {
			rotation = Euler(float32(d.IntN(4))*math.Pi/2, float32(d.IntN(4))*math.Pi/2, 0)
		}
		m := Compose(translation, rotation, scale)
		sameMatrix(t, "composed", m, Translation(translation).Mul(Rotation(rotation)).Mul(Scaling(scale)))
		sameMatrix(t, "decomposed", Compose(m.Decompose()), m)
	}
}

func TestInverse(t *testing.T) {
	d := newDice()
	for range 200 {
		for _, m := range []Mat4{d.affine(), Perspective(1, 1.5, 1, 10).Mul(d.affine())} {
			inverse, ok := m.Inverse()
			equal(t, "invertible", ok, true)
			sameMatrix(t, "product", m.Mul(inverse), Identity())
			about(t, "product of determinants", m.Det()*inverse.Det(), 1)
		}
	}
	for _, s := range scales {
		m := Scaling(V3(-s, s, s))
		inverse, _ := m.Inverse()
		equal(t, "inverse of a scaling", inverse, Scaling(V3(-1/s, 1/s, 1/s)))
		equal(t, "mirrors", m.Mirrors(), true)
	}
	for _, m := range []Mat4{{}, Scaling(V3(1, 0, 1)), Translation(V3(nan, 0, 0)), Scaling(V3(inf, 1, 1))} {
		inverse, ok := m.Inverse()
		equal(t, "invertible", ok || inverse != Mat4{}, false)
	}
	equal(t, "finite", [2]bool{Identity().IsFinite(), Mat4{15: nan}.IsFinite()}, [2]bool{true, false})
}

func TestNormalsStayOutsideInMirrors(t *testing.T) {
	d := newDice()
	for range 500 {
		m, face := d.affine(), Triangle{B: V3(1, 0, 0), C: V3(0, 1, 0)}.Transform(Rotation(d.quat()))
		want := face.Transform(m).Normal()
		if m.Det() < 0 {
			want = want.Neg()
		}
		near(t, "normal", m.Normal(face.Normal()), want)
		near(t, "edge", m.Vector(face.B), m.Point(face.B).Sub(m.Point(face.A)))
	}
}

func TestProjectionsFillTheClipCube(t *testing.T) {
	project := func(m Mat4, x, y, z float32) Vec3 {
		clip := m.MulVec4(V4(x, y, z, 1))
		return clip.XYZ().Scale(1 / clip.W)
	}
	perspective, orthographic := Perspective(math.Pi/2, 2, 1, 10), Orthographic(8, 4, 1, 10)
	near(t, "near corner", project(perspective, -2, -1, -1), V3(-1, -1, -1))
	near(t, "far corner", project(perspective, 20, 10, -10), V3(1, 1, 1))
	near(t, "the horizon", project(Perspective(1, 1, 1, inf), 0, 0, -1e9), V3(0, 0, 1))
	near(t, "near corner", project(orthographic, -4, -2, -1), V3(-1, -1, -1))
	near(t, "far corner", project(orthographic, 4, 2, -10), V3(1, 1, 1))
}

// The checksum is the same on every processor only if nothing is fused.
func TestSameBitsEverywhere(t *testing.T) {
	d, sum := newDice(), sha256.New()
	add := func(results ...any) { fmt.Fprintln(sum, results...) }
	for range 100 {
		m, q, v, w, face := d.affine().Mul(d.affine()), d.quat(), d.vec(), d.vec(), d.triangle()
		plane, line := PlaneAt(v, w), Line3{d.vec(), d.vec()}
		add(m.Inverse())
		add(m.Decompose())
		add(m.Point(v), m.Normal(v), q.Slerp(d.quat(), 0.3).Rotate(v), LookRotation(v, w), v.Cross(w), v.Lerp(w, 0.3))
		add(d.box().Transform(m), NewFrustum(Perspective(1, 2, 0.1, 9).Mul(m)).ClipPolygon(nil, []Vec3{face.A, face.B, face.C}))
		add(plane.IntersectLine(line))
		add(plane.IntersectPlane(plane.Preimage(m)))
		add(line.ClosestToLine(Line3{v, w}))
		add(Line2{V2(v.X, v.Y), V2(w.X, w.Y)}.Intersect(Line2{V2(v.Z, w.Z), V2(w.Y, v.X)}))
		add(face.ClosestPoint(v))
		add(Capsule{v, w, 0.1}.Sweep(d.vec(), face))
	}
	equal(t, "checksum", fmt.Sprintf("%x", sum.Sum(nil)[:8]), "f4e094e248ed9f11")
}
