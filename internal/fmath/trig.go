// Package fmath is float64 arithmetic that gives the same bits on every processor.
//
// The standard library's functions use assembly on some processors and fused multiply-adds on
// others. These use only unfused IEEE operations. Their relative error is below 1e-13 for the
// arguments that graphics meets, and they treat NaN, infinities and zeros as package math does.
package fmath

import "math"

// horner evaluates c[0] + c[1]·x + c[2]·x² + ...
func horner(x float64, c []float64) float64 {
	sum := c[len(c)-1]
	for i := len(c) - 2; i >= 0; i-- {
		sum = float64(sum*x) + c[i]
	}
	return sum
}

// Taylor series in x², of sin(x)/x, cos(x) and atan(x)/x.
var (
	sinSeries = [...]float64{
		1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800,
		-1.0 / 1307674368000,
	}
	cosSeries = [...]float64{
		1, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600,
		-1.0 / 87178291200, 1.0 / 20922789888000,
	}
	atanSeries = [...]float64{
		1, -1.0 / 3, 1.0 / 5, -1.0 / 7, 1.0 / 9, -1.0 / 11, 1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19,
	}
)

// Sincos returns the sine and cosine of x. Beyond |x| = 1e8 its error grows as 1e-16·|x|.
func Sincos(x float64) (sin, cos float64) {
	// π/2 in three parts, of which the first two have exact products with the number of quarters.
	const (
		high   = 0x1.921fb5p0
		middle = 0x1.110b46p-26
		low    = math.Pi/2 - high - middle
	)
	if math.Abs(x) > 1e8 {
		x = math.Mod(x, 2*math.Pi)
	}
	if x == 0 || math.IsNaN(x) {
		return x, x + 1
	}
	quarters := math.RoundToEven(x * (2 / math.Pi))
	x = x - float64(quarters*high) - float64(quarters*middle) - float64(quarters*low)
	sin, cos = float64(x*horner(x*x, sinSeries[:])), horner(x*x, cosSeries[:])
	switch int(quarters) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	sin, _ := Sincos(x)
	return sin
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	_, cos := Sincos(x)
	return cos
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	sin, cos := Sincos(x)
	return sin / cos
}

// Atan2 returns the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	var angle float64
	switch ay, ax := math.Abs(y), math.Abs(x); {
	case ay == 0 && ax == 0:
	case ay == ax:
		angle = math.Pi / 4
	case ay < ax:
		angle = atan(ay / ax)
	default:
		angle = math.Pi/2 - atan(ax/ay)
	}
	if math.Signbit(x) {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atan takes x in [0, 1]. It halves the angle twice, so that a short series is enough.
func atan(x float64) float64 {
	for range 2 {
		x /= 1 + math.Sqrt(1+float64(x*x))
	}
	return float64(4 * x * horner(x*x, atanSeries[:]))
}

// Acos returns the arccosine of x.
func Acos(x float64) float64 { return Atan2(math.Sqrt((1-x)*(1+x)), x) }
