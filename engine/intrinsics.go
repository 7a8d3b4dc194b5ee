package engine

import (
	"errors"
	"image"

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
