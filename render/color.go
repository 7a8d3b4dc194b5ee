package render

import (
	"image/color"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// A Color is linear light, with an alpha that is not premultiplied.
type Color struct{ R, G, B, A float32 }

// RGB returns an opaque color from linear values.
func RGB(r, g, b float32) Color { return Color{r, g, b, 1} }

// SRGB returns the color that shows as c in a picture.
func SRGB(c color.Color) Color {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	linear := func(b uint8) float32 { return float32(fmath.FromSRGB(float64(b) / 255)) }
	return Color{linear(n.R), linear(n.G), linear(n.B), float32(n.A) / 255}
}

func (c Color) rgb() math3d.Vec3 { return math3d.V3(c.R, c.G, c.B) }

func (c Color) rgba() math3d.Vec4 { return math3d.V4(c.R, c.G, c.B, c.A) }
