package engine

import (
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// Distortion is how a real lens bends the picture, in OpenCV's models. The zero value is none.
//
// A point at a distance r from the principal point, in focal lengths, moves outward by the factor
// (1 + Radial[0] r² + Radial[1] r⁴ + …) / (1 + Rational[0] r² + …), and then by the tangential terms.
type Distortion struct {
	// Radial is OpenCV's k1, k2 and k3, or a fisheye's k1 to k4.
	Radial [4]float32
	// Rational is k4, k5 and k6 of OpenCV's rational model.
	Rational [3]float32
	// Tangential is p1 and p2.
	Tangential [2]float32
	// Fisheye makes r the angle from the view's direction, and not its tangent. The view may then be
	// wider than 180°.
	Fisheye bool
}

func (c *Camera) distorted() bool {
	return c.Intrinsics.Distortion != Distortion{} && c.OrthoHeight <= 0
}

// bend applies the terms to a point, whose Y is up where OpenCV's is down.
func (d *Distortion) bend(p math3d.Vec2) math3d.Vec2 {
	rr, tangential := p.Dot(p), math3d.V2(d.Tangential[1], -d.Tangential[0])
	series := func(terms []float32) (sum float32) {
		for _, k := range slices.Backward(terms) {
			sum = float32((sum + k) * rr)
		}
		return 1 + sum
	}
	return p.Scale(series(d.Radial[:])/series(d.Rational[:]) + tangential.Scale(2).Dot(p)).Add(tangential.Scale(rr))
}

// project returns where a point of the camera's space shows, in focal lengths.
func (d *Distortion) project(v math3d.Vec3) math3d.Vec2 {
	p := math3d.V2(v.X, v.Y)
	if d.Fisheye {
		return d.bend(p.Normalize().Scale(float32(fmath.Atan2(float64(p.Len()), float64(-v.Z)))))
	}
	return d.bend(p.Scale(-1 / v.Z))
}

// direction undoes project, by Newton's method. Far out, the terms may fold the picture back on
// itself. Nothing shows beyond that, and the result is zero.
func (d *Distortion) direction(shown math3d.Vec2) math3d.Vec3 {
	const h = 1.0 / 1024 // for the derivatives
	p, step := shown, shown
	for range 32 {
		at := d.bend(p)
		dx, dy := d.bend(p.Add(math3d.V2(h, 0))).Sub(at), d.bend(p.Add(math3d.V2(0, h))).Sub(at)
		miss, area := shown.Sub(at), dx.Cross(dy)
		if !(area > 0 && dx.X > 0) { // the last step went over the fold
			step = step.Scale(0.5)
			p = p.Sub(step)
			continue
		}
		step = math3d.V2(miss.Cross(dy), dx.Cross(miss)).Scale(h / area)
		p = p.Add(step)
		switch {
		case step.Dot(step) > 1e-9:
		case !d.Fisheye:
			return math3d.V3(p.X, p.Y, -1).Normalize()
		case p.Len() <= math.Pi:
			sin, cos := fmath.Sincos(float64(p.Len()))
			p = p.Normalize().Scale(float32(sin))
			return math3d.V3(p.X, p.Y, float32(-cos))
		}
	}
	return math3d.Vec3{}
}
