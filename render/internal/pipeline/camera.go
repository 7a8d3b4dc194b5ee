package pipeline

import (
	"cmp"
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A View is a render.View.
type View struct {
	Eye         math3d.Vec3
	Rotation    math3d.Quat
	FOV         float32
	OrthoHeight float32
	Near, Far   float32
	Stretch     float32
	Shift       math3d.Vec2
}

// A Camera is a [View] for a picture of some size: the eye's, or a light's.
type Camera struct {
	raster.View
	Eye               math3d.Vec3
	Right, Down, Back math3d.Vec3
	// Scale is the pixels for each unit, at distance 1 if the view is in perspective.
	Scale float32
	// Stretch multiplies Scale from left to right.
	Stretch float32
	// Principal is where the view's direction meets the picture, in pixels from the center.
	Principal math3d.Vec2
	// PictureFromEye takes offsets from the eye to picture space.
	PictureFromEye raster.Rows
}

// NewCamera returns a camera with one sample for each pixel.
func NewCamera(v View, width, height int) Camera {
	q := v.Rotation.Normalize()
	c := Camera{
		View: raster.View{Width: width, Height: height, Near: v.Near, Far: v.Far, Samples: raster.Pattern(1)},
		Eye:  v.Eye, Right: q.Rotate(math3d.V3(1, 0, 0)), Down: q.Rotate(math3d.V3(0, -1, 0)), Back: q.Rotate(math3d.V3(0, 0, 1)),
	}
	if v.OrthoHeight > 0 {
		c.Scale = float32(height) / v.OrthoHeight
	} else {
		c.Perspective, c.Scale = 1, float32(float64(height)/2/fmath.Tan(float64(v.FOV)/2))
	}
	c.Stretch = cmp.Or(v.Stretch, 1)
	c.setPrincipal(v.Shift.Mul(math3d.V2(float32(width), float32(height))))
	return c
}

// setPrincipal sets Principal, and PictureFromEye with it.
func (c *Camera) setPrincipal(principal math3d.Vec2) {
	c.Principal = principal
	m := raster.Linear(c.Right.Scale(c.Scale*c.Stretch), c.Down.Scale(c.Scale), c.Back.Neg())
	w := c.Divisor(&m)
	c.PictureFromEye = raster.Rows{X: m.X.Add(w.Scale(c.Principal.X)), Y: m.Y.Add(w.Scale(c.Principal.Y)), Z: m.Z}
}

// singleSampled returns the camera with one sample, at each pixel's center.
func (c Camera) singleSampled() Camera {
	c.Samples = raster.Pattern(1)
	return c
}

// shrunk returns the camera for a picture that is some times smaller, with one sample for each pixel.
func (c Camera) shrunk(times int) Camera {
	zoom := 1 / float32(times)
	c.Width, c.Height, c.Scale = pieces(c.Width, times), pieces(c.Height, times), c.Scale*zoom
	c.setPrincipal(c.Principal.Scale(zoom))
	return c.singleSampled()
}

// pictureFrom returns the transform to picture space of offsets from origin.
func (c *Camera) pictureFrom(origin math3d.Vec3) raster.Rows {
	shift := raster.RowsOf(new(math3d.Translation(origin)), c.Eye)
	return c.PictureFromEye.Mul(&shift)
}

// appendSections appends planes of the world in picture space.
func (c *Camera) appendSections(dst, planes []math3d.Plane) []math3d.Plane {
	for _, p := range planes {
		n := p.Normal
		across := math3d.V2(n.Dot(c.Right)/(c.Scale*c.Stretch), n.Dot(c.Down)/c.Scale)
		shift := across.Dot(c.Principal)
		dst = append(dst, math3d.Plane{
			Normal: math3d.V3(across.X, across.Y, -n.Dot(c.Back)-float32(shift*c.Perspective)),
			D:      p.D + n.Dot(c.Eye) - float32(shift*(1-c.Perspective)),
		})
	}
	return dst
}

// Rays returns the transform from a pixel (x, y, 1) to the direction in which it looks. An
// orthographic view would see one point of the sky, so it borrows a perspective.
func (c *Camera) Rays() raster.Rows {
	focal := c.Scale
	if c.Perspective == 0 {
		focal = float32(c.Height)
	}
	x, y := c.Right.Scale(1/c.Stretch), c.Down
	first := math3d.V2(float32(1-c.Width), float32(1-c.Height)).Scale(0.5).Sub(c.Principal)
	corner := x.Scale(first.X).Add(y.Scale(first.Y)).Sub(c.Back.Scale(focal))
	return raster.Linear(math3d.V3(x.X, y.X, corner.X), math3d.V3(x.Y, y.Y, corner.Y), math3d.V3(x.Z, y.Z, corner.Z))
}

// supersampled reports whether each pixel is shaded at several places, as it is with 16 samples.
func (c *Camera) supersampled() bool { return len(c.Samples) > 4 }

// shadedTogether returns how many samples share a fragment. Sixteen are shaded in pairs, which also
// smooths what shading itself aliases: highlights, and textures without mipmaps.
func (c *Camera) shadedTogether() int {
	if c.supersampled() {
		return 2
	}
	return 4
}

// centered returns the camera that puts the mean of a pixel's samples at its center. The standard
// sixteen lie 1/32 of a pixel up and left of it, which would move the whole picture the other way.
func (c Camera) centered() Camera {
	if c.supersampled() {
		c.setPrincipal(c.Principal.Sub(math3d.V2(1.0/32, 1.0/32)))
	}
	return c
}

// filterWidth returns the width in pixels over which textures are filtered: the spacing of the
// places that are shaded.
func (c *Camera) filterWidth() float32 {
	if c.supersampled() {
		return math.Sqrt2 / 4
	}
	return 1
}
