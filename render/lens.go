package render

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/math3d"
)

// A lens is a [View] for a picture of some size: the camera's, or a light's.
type lens struct {
	raster.View
	eye               math3d.Vec3
	right, down, back math3d.Vec3
	// scale is the pixels for each unit, at distance 1 if the view is in perspective.
	scale float32
	// fromEye takes offsets from the eye to picture space.
	fromEye raster.Rows
}

func newLens(v View, width, height int) lens {
	q := v.Rotation.Normalize()
	l := lens{
		View: raster.View{Width: width, Height: height, Near: v.Near, Far: v.Far, Samples: raster.Pattern(1)},
		eye:  v.Eye, right: q.Rotate(math3d.V3(1, 0, 0)), down: q.Rotate(math3d.V3(0, -1, 0)), back: q.Rotate(math3d.V3(0, 0, 1)),
	}
	if v.OrthoHeight > 0 {
		l.scale = float32(height) / v.OrthoHeight
	} else {
		l.Perspective, l.scale = 1, float32(float64(height)/2/fmath.Tan(float64(v.FOV)/2))
	}
	l.fromEye = raster.Linear(l.right.Scale(l.scale), l.down.Scale(l.scale), l.back.Neg())
	return l
}

// from returns the transform to picture space of offsets from origin.
func (l *lens) from(origin math3d.Vec3) raster.Rows {
	shift := raster.RowsOf(new(math3d.Translation(origin)), l.eye)
	return l.fromEye.Mul(&shift)
}

// appendSections appends planes of the world in picture space.
func (l *lens) appendSections(dst, planes []math3d.Plane) []math3d.Plane {
	for _, p := range planes {
		n := p.Normal
		dst = append(dst, math3d.Plane{Normal: math3d.V3(n.Dot(l.right)/l.scale, n.Dot(l.down)/l.scale, -n.Dot(l.back)), D: p.D + n.Dot(l.eye)})
	}
	return dst
}

// rays returns the transform from a pixel (x, y, 1) to the direction in which it looks. An
// orthographic view would see one point of the sky, so it borrows a perspective.
func (l *lens) rays() raster.Rows {
	focal := l.scale
	if l.Perspective == 0 {
		focal = float32(l.Height)
	}
	x, y := l.right, l.down
	corner := x.Scale(float32(1-l.Width) / 2).Add(y.Scale(float32(1-l.Height) / 2)).Sub(l.back.Scale(focal))
	return raster.Linear(math3d.V3(x.X, y.X, corner.X), math3d.V3(x.Y, y.Y, corner.Y), math3d.V3(x.Z, y.Z, corner.Z))
}

// step returns the width in pixels over which textures are filtered. Where a pixel is shaded four
// times, that is half a level sharper than their spacing, since averaging them filters too.
func (l *lens) step() float32 {
	if len(l.Samples) > shadedTogether {
		return math.Sqrt2 / 4
	}
	return 1
}

// aim sets up the camera.
func (r *Renderer) aim(size image.Point) {
	r.camera = newLens(r.frame.View, size.X, size.Y)
	r.camera.Samples = raster.Pattern(cmp.Or(r.Samples, 4))
}

func (v View) check() error {
	q := v.Rotation
	switch {
	case !v.Eye.IsFinite() || !math3d.V4(q.X, q.Y, q.Z, q.W).IsFinite():
		return fmt.Errorf("render: the view's eye %v or rotation %v is not finite", v.Eye, q)
	case !(v.Near < v.Far):
		return fmt.Errorf("render: the view's near distance %v is not less than its far distance %v", v.Near, v.Far)
	case v.OrthoHeight > 0:
		if !math3d.V2(v.OrthoHeight, v.Far-v.Near).IsFinite() {
			return fmt.Errorf("render: an orthographic view's height %v and distances %v to %v must be finite", v.OrthoHeight, v.Near, v.Far)
		}
	case !(v.FOV > 0 && v.FOV < math.Pi && v.Near > 0):
		return fmt.Errorf("render: a perspective view needs an angle between 0 and π and a positive near distance, not %v and %v", v.FOV, v.Near)
	}
	return nil
}
