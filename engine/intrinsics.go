package engine

import (
	"errors"
	"image"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// Intrinsics describe a calibrated camera, in pixels.
type Intrinsics struct {
	// FX and FY are the focal lengths across and down. Both are positive.
	FX, FY float32
	// CX and CY are the principal point, from the picture's top left corner: the first pixel's
	// center is at 0.5, where OpenCV has 0.
	CX, CY float32
	// Size, if set, is that of the picture which they were measured in. A picture of another size
	// then shows the same view, resized.
	Size image.Point
	// Distortion shows in pictures, their buffers, rays and projections.
	Distortion Distortion
}

// OpenCVCamera returns the camera that OpenCV describes by K, R and t, for pictures of a size: a
// point p of the world falls on the pixel K(Rp + t). The matrices are given row by row. It fails if
// K has skew, or if R is no rotation. Put a lens's coefficients in the result's [Distortion].
func OpenCVCamera(k, r [9]float64, t [3]float64, size image.Point) (Camera, error) {
	row := func(i int) fmath.Vec3 { return fmath.Vec3{X: r[3*i], Y: r[3*i+1], Z: r[3*i+2]} }
	right, down, forward := row(0), row(1), row(2)
	if !(k[0] > 0 && k[4] > 0) || k[1] != 0 || k[3] != 0 || [3]float64(k[6:]) != [3]float64{0, 0, 1} {
		return Camera{}, errors.New("engine: K must be [fx 0 cx, 0 fy cy, 0 0 1], with positive focal lengths")
	}
	miss := right.Cross(down).Sub(forward).Len() + down.Cross(forward).Sub(right).Len() + max(1-down.Len(), down.Len()-1)
	if !(miss < 0.01) {
		return Camera{}, errors.New("engine: R is not a rotation")
	}
	return Camera{
		Position:   right.Scale(-t[0]).Sub(down.Scale(t[1])).Sub(forward.Scale(t[2])).Narrow(),
		Rotation:   math3d.LookRotation(forward.Narrow(), down.Scale(-1).Narrow()),
		Intrinsics: Intrinsics{FX: float32(k[0]), FY: float32(k[4]), CX: float32(k[2] + 0.5), CY: float32(k[5] + 0.5), Size: size},
	}, nil
}

func (c Camera) calibrated() bool { return c.Intrinsics != Intrinsics{} && c.OrthoHeight <= 0 }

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
