package output

import (
	"fmt"
	"io"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// LinearFormats are those that hold light, not a display's colors.
var LinearFormats = []string{".pfm", ".hdr", ".npy"}

// Linear encodes a picture in one of [LinearFormats]. Those without alpha have it over black.
func Linear(w io.Writer, format string, picture *render.LinearImage) error {
	size := picture.Rect.Size()
	switch format {
	case ".npy":
		return engine.WriteLinear(w, picture)
	case ".pfm":
		colors := make([]math3d.Vec3, len(picture.Pix))
		for i, p := range picture.Pix {
			colors[i] = p.XYZ()
		}
		return pfm(w, "PF", size.X, colors)
	}
	// Radiance's RGBE, without run lengths: three mantissas share the exponent of the largest.
	data := fmt.Appendf([]byte(hdrMark), "FORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", size.Y, size.X)
	for _, p := range picture.Pix {
		var rgbe [4]byte
		if largest := max(p.X, p.Y, p.Z); largest > 1e-32 {
			_, exponent := math.Frexp(float64(largest))
			mantissa := func(x float32) byte { return byte(math.Ldexp(float64(max(x, 0)), 8-exponent)) }
			rgbe = [4]byte{mantissa(p.X), mantissa(p.Y), mantissa(p.Z), byte(exponent + 128)}
		}
		data = append(data, rgbe[:]...)
	}
	_, err := w.Write(data)
	return err
}
