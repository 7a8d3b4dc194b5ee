package output

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Depth encodes depths in a [Format]. A PNG is for looking at: 16-bit gray, from white at the
// nearest surface to nearly black at the farthest, and black where there is none.
func Depth(w io.Writer, format string, b *render.Buffers) error {
	switch format {
	case ".npy":
		return engine.WriteDepth(w, b)
	case ".pfm":
		return pfm(w, "Pf", b.Width, b.Depth)
	}
	near, far := math.Inf(1), math.Inf(-1)
	for i, d := range b.Depth {
		if b.IDs[i].Instance >= 0 {
			near, far = min(near, float64(d)), max(far, float64(d))
		}
	}
	return gray(w, b, func(i int) uint16 {
		if share := (float64(b.Depth[i]) - near) / (far - near); share > 0 {
			return math.MaxUint16 - uint16(share*0xe000)
		}
		return math.MaxUint16
	})
}

// MetricDepth encodes a 16-bit PNG of depths times a scale, as depth cameras do: 0 stands for no
// surface, and for a depth that does not fit. It returns the greatest depth and whether any was lost,
// and fails if all were.
func MetricDepth(w io.Writer, b *render.Buffers, scale float32) (far float32, lost bool, err error) {
	values, kept := make([]uint16, len(b.Depth)), false
	for i, depth := range b.Depth {
		if !(depth > 0 && depth <= math.MaxFloat32) {
			continue
		}
		far = max(far, depth)
		if value := math.Round(float64(depth) * float64(scale)); value >= 1 && value <= math.MaxUint16 {
			values[i], kept = uint16(value), true
		} else {
			lost = true
		}
	}
	if lost && !kept {
		return far, lost, fmt.Errorf("at a scale of %g no depth is within the 1 to 65535 that a PNG holds: use --depth-scale %s", scale, DepthScaleFor(far))
	}
	return far, lost, gray(w, b, func(i int) uint16 { return values[i] })
}

// DepthScaleFor returns the greatest power of ten that, as a scale, keeps a depth within a PNG.
func DepthScaleFor(far float32) string {
	return strconv.FormatFloat(math.Pow10(int(math.Floor(math.Log10(math.MaxUint16/float64(far))))), 'f', -1, 32)
}

// Normals encodes normals in a [Format]. A PNG has -1 to 1 as 0 to 255, and is transparent where
// there is no surface.
func Normals(w io.Writer, format string, b *render.Buffers) error {
	switch format {
	case ".npy":
		return engine.WriteNormals(w, b)
	case ".pfm":
		return pfm(w, "PF", b.Width, b.Normals)
	}
	picture := image.NewNRGBA(image.Rect(0, 0, b.Width, b.Height))
	for i, n := range b.Normals {
		if b.IDs[i].Instance >= 0 && n.IsFinite() {
			n = n.Scale(127.5).Add(math3d.V3(128, 128, 128))
			picture.SetNRGBA(i%b.Width, i/b.Width, color.NRGBA{uint8(n.X), uint8(n.Y), uint8(n.Z), 255})
		}
	}
	return PNG(w, picture)
}

// IDs encodes IDs in a [Format]. A PNG is 16-bit gray with the nodes' IDs, and 0 where there is no surface.
func IDs(w io.Writer, format string, b *render.Buffers) error {
	if format == ".npy" {
		return engine.WriteIDs(w, b)
	}
	if slices.ContainsFunc(b.IDs, func(id render.SurfaceID) bool { return id.Instance > math.MaxUint16 }) {
		return fmt.Errorf("a PNG holds node IDs up to %d: use .npy", math.MaxUint16)
	}
	return gray(w, b, func(i int) uint16 { return uint16(b.IDs[i].Instance) })
}

// gray writes a 16-bit PNG with a value for each pixel that shows a surface.
func gray(w io.Writer, b *render.Buffers, value func(pixel int) uint16) error {
	picture := image.NewGray16(image.Rect(0, 0, b.Width, b.Height))
	for i, id := range b.IDs {
		if id.Instance >= 0 {
			picture.SetGray16(i%b.Width, i/b.Width, color.Gray16{Y: value(i)})
		}
	}
	return pngMark.write(w, func(w io.Writer) error { return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) })
}

// pfm writes a Portable Float Map, whose rows run upward. The scale's sign says little-endian.
func pfm[T float32 | math3d.Vec3](w io.Writer, magic string, width int, pixels []T) error {
	_, err := fmt.Fprintf(w, "%s\n%d %d\n-1.0\n", magic, width, len(pixels)/width)
	for end := len(pixels); end > 0 && err == nil; end -= width {
		err = binary.Write(w, binary.LittleEndian, pixels[end-width:end])
	}
	return err
}
