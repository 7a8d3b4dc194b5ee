package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
)

// mad returns a*b + c, and madVector v*t + w.
func mad(a, b, c float32) float32 { return lanes.MulAdd(a, b, c) }

func madVector(v vec3, t float32, w vec3) vec3 {
	return vec3{X: mad(v.X, t, w.X), Y: mad(v.Y, t, w.Y), Z: mad(v.Z, t, w.Z)}
}

func dot(a, b vec3) float32 { return mad(a.X, b.X, mad(a.Y, b.Y, a.Z*b.Z)) }

// floatOf and bitsOf turn the bits of a float into it and back. The rasterizer keeps depths as their bits.
func floatOf(bits int32) float32 { return math.Float32frombits(uint32(bits)) }

func bitsOf(x float32) int32 { return int32(math.Float32bits(x)) }

func square(x float32) float32 { return float32(x * x) }

func saturate(x float32) float32 { return lanes.Clamp(x, 0, 1) }

// smoothstep rises from 0 to 1 as t does, and is level at both ends.
func smoothstep(t float32) float32 {
	t = saturate(t)
	return float32(square(t) * mad(t, -2, 3))
}

func mix(a, b, t float32) float32 { return mad(b-a, t, a) }

func mixVectors(a, b vec3, t float32) vec3 { return madVector(b.Sub(a), t, a) }

func gray(x float32) vec3 { return vec3{X: x, Y: x, Z: x} }

func greatest(v vec3) float32 { return lanes.Max(v.X, lanes.Max(v.Y, v.Z)) }

func least(v vec3) float32 { return lanes.Min(v.X, lanes.Min(v.Y, v.Z)) }

func luminance(c vec3) float32 { return dot(c, vec3{X: 0.2126, Y: 0.7152, Z: 0.0722}) }

func clampVector(v vec3, lo, hi float32) vec3 {
	return vec3{X: lanes.Clamp(v.X, lo, hi), Y: lanes.Clamp(v.Y, lo, hi), Z: lanes.Clamp(v.Z, lo, hi)}
}

// normalize scales v to length 1. The zero vector stays zero.
func normalize(v vec3) vec3 { return v.Scale(1 / lanes.Sqrt(lanes.Max(dot(v, v), 1e-36))) }

// reflect returns v reflected about the unit vector n, so that both point away from the surface.
// A smoothed or mapped normal may face away from v. The ray then goes straight on, as at a grazing
// angle, and does not bring light from behind the surface.
func reflect(v, n vec3) vec3 { return madVector(n, 2*lanes.Max(dot(n, v), 0), v.Neg()) }

// exp2 returns 2ˣ within 4 parts in a million.
func exp2(x float32) float32 {
	x = lanes.Clamp(x, -100, 100)
	whole := lanes.Floor(x)
	f := x - whole
	fraction := mad(mad(mad(mad(0.0136976736, f, 0.0516904472), f, 0.241638296), f, 0.692966188), f, 1.0000037)
	return float32(fraction * math.Float32frombits(uint32(int32(whole)+127)<<23))
}

// log2 returns the logarithm of a positive x within 2 millionths.
func log2(x float32) float32 {
	bits := math.Float32bits(lanes.Max(x, 1e-30))
	f := math.Float32frombits(bits&0x7fffff|0x3f800000) - 1
	p := mad(mad(mad(mad(mad(-0.0256913195, f, 0.121003575), f, -0.276543126), f, 0.456523506), f, -0.71779173), f, 1.44249541)
	return mad(p, f, float32(int32(bits>>23)-127))
}

// cosTurns returns the cosine of x whole turns within 2 millionths.
func cosTurns(x float32) float32 {
	t := lanes.Abs(x-lanes.Floor(x)-0.5) - 0.25 // the cosine is the sine of t turns
	t2 := square(t)
	return float32(t * mad(mad(mad(-70.9869145, t2, 81.3401032), t2, -41.337123), t2, 6.2831639))
}
