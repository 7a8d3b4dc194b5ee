package math3d

import (
	"math"
	"math/rand/v2"
	"testing"
)

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))

	// scales are the sizes of model at which a fixed epsilon, or float32 products, would fail.
	scales = []float32{0x1p-60, 0x1p-13, 1, 0x1p13, 0x1p60}
)

// dice draws the same test data on every processor.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) number() float32    { return float32(d.IntN(1<<24)-1<<23) / (1 << 23) }
func (d dice) vec() Vec3          { return Vec3{d.number(), d.number(), d.number()} }
func (d dice) triangle() Triangle { return Triangle{d.vec(), d.vec(), d.vec()} }
func (d dice) quat() Quat         { return AxisAngle(d.vec(), 3*d.number()) }
func (d dice) box() Box           { return EmptyBox().Extend(d.vec()).Extend(d.vec()) }

// affine returns a well-conditioned transform, a mirror half of the time.
func (d dice) affine() Mat4 {
	scale := d.vec().Add(V3(2, 2, 2))
	if d.IntN(2) == 0 {
		scale.X = -scale.X
	}
	return Compose(d.vec(), d.quat(), scale)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

const tolerance = 2e-5

func about(t *testing.T, what string, got, want float32) {
	t.Helper()
	if !(abs(got-want) <= tolerance*max(1, abs(want))) {
		t.Fatalf("%s is %v, want about %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance*max(1, want.Len())) {
		t.Fatalf("%s is %v, want about %v", what, got, want)
	}
}

func TestVec2(t *testing.T) {
	v, w := V2(3, -4), V2(1, 2)
	equal(t, "results",
		[...]Vec2{v.Add(w), v.Sub(w), v.Mul(w), v.Scale(2), v.Neg(), v.Min(w), v.Max(w), v.Abs(), v.Lerp(w, 0.5), v.Normalize()},
		[...]Vec2{{4, -2}, {2, -6}, {3, -8}, {6, -8}, {-3, 4}, {1, -4}, {3, 2}, {3, 4}, {2, -1}, {0.6, -0.8}})
	equal(t, "dot, cross and length", V3(v.Dot(w), v.Cross(w), v.Len()), V3(-5, 10, 5))
}

func TestVec3(t *testing.T) {
	v, w := V3(2, -3, 6), V3(1, 2, 4)
	equal(t, "results",
		[...]Vec3{v.Add(w), v.Sub(w), v.Mul(w), v.Scale(2), v.Neg(), v.Min(w), v.Max(w), v.Abs(), v.Lerp(w, 0.5), v.Cross(w)},
		[...]Vec3{{3, -1, 10}, {1, -5, 2}, {2, -6, 24}, {4, -6, 12}, {-2, 3, -6}, {1, -3, 4}, {2, 2, 6}, {2, 3, 6}, {1.5, -0.5, 5}, {-24, -2, 7}})
	equal(t, "dot", v.Dot(w), 20)
	for _, s := range []float32{0x1p-100, 1, 0x1p100} {
		equal(t, "length", v.Scale(s).Len(), 7*s)
		near(t, "direction", v.Scale(s).Normalize(), v.Scale(1.0/7))
	}
}

func TestVec4(t *testing.T) {
	v, w := V4(1, 2, 3, 4), V4(5, 6, 7, -8)
	equal(t, "results",
		[...]Vec4{v.Add(w), v.Sub(w), v.Mul(w), v.Scale(2), v.Lerp(w, 0.25)},
		[...]Vec4{{6, 8, 10, -4}, {-4, -4, -4, 12}, {5, 12, 21, -32}, {2, 4, 6, 8}, {2, 3, 4, 1}})
	equal(t, "dot", v.Dot(w), 6)
}

func TestVectorsThatAreNotFinite(t *testing.T) {
	equal(t, "finite", V4(math.MaxFloat32, math.MaxFloat32, 0, 0).IsFinite(), true)
	equal(t, "direction of zero", Vec3{}.Normalize(), Vec3{})
	equal(t, "Min", V3(1, 2, 3).Min(V3(nan, 0, nan)), V3(1, 0, 3))
	equal(t, "Max", V3(1, 2, 3).Max(V3(nan, 5, nan)), V3(1, 5, 3))
	for _, bad := range []float32{nan, inf, -inf} {
		equal(t, "finite", V2(0, bad).IsFinite() || V3(0, 0, bad).IsFinite() || V4(0, 0, 0, bad).IsFinite(), false)
		equal(t, "direction", V3(1, bad, 0).Normalize(), Vec3{})
	}
}

func TestLerpIsExactAtItsEnds(t *testing.T) {
	d := newDice()
	for range 1000 {
		v, w := d.vec(), d.vec().Scale(1e9)
		equal(t, "ends and constant", [3]Vec3{v.Lerp(w, 0), v.Lerp(w, 1), v.Lerp(v, d.number())}, [3]Vec3{v, w, v})
	}
}
