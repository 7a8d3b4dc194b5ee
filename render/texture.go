package render

import (
	"cmp"
	"image"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/texture"
)

// Wrap says what a texture shows outside [0, 1].
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// TextureFilter says how a texture is read between texels, or between levels of detail.
type TextureFilter uint8

// The filters.
const (
	Linear TextureFilter = iota
	Nearest
	// NoMipmaps, as a texture's MipFilter, always reads the full-size image.
	NoMipmaps
)

// A Texture is an image and the way to sample it; by default it repeats and is filtered
// trilinearly. Maps of color read the image as sRGB, and other maps as plain numbers. Change it
// only while nothing renders it, and then call [Texture.Changed].
type Texture struct {
	Image                           image.Image
	WrapU, WrapV                    Wrap
	MagFilter, MinFilter, MipFilter TextureFilter
	// LinearColor makes maps of color read the image as linear light, not as sRGB.
	LinearColor bool
	// Encoded, if set, returns the PNG or JPEG file that an image was decoded from, or nil if it knows
	// of none. Loaders set it so that a saved scene keeps those bytes, and [Texture.Changed] clears it.
	Encoded func(image.Image) ([]byte, error)

	version   derived.Version
	packings  prepared.Packings
	peakAlpha [2]derived.Cache[float32] // among a few texels, and among all
}

// Changed tells the renderer that the texture's fields or pixels have changed.
func (t *Texture) Changed() {
	t.version++
	t.Encoded = nil
}

func (t *Texture) sampler() texture.Sampler {
	return texture.Sampler{
		WrapU: texture.Wrap(t.WrapU), WrapV: texture.Wrap(t.WrapV),
		Mag: texture.Filter(t.MagFilter), Min: texture.Filter(t.MinFilter), Mip: texture.Filter(t.MipFilter),
	}
}

// A Map lays a texture on a surface. The zero value is no map.
type Map struct {
	Texture *Texture
	// UVSet is 0 or 1.
	UVSet int
	// Transform, if set, moves the coordinates.
	Transform *UVTransform
}

// A UVTransform scales, then rotates, then offsets texture coordinates (KHR_texture_transform).
// The zero value changes nothing.
type UVTransform struct {
	Offset   math3d.Vec2
	Rotation float32
	Scale    math3d.Vec2 // zero means (1, 1)
}

// NewUVTransform returns a transform that only offsets coordinates.
func NewUVTransform(offset math3d.Vec2) *UVTransform {
	return &UVTransform{Offset: offset, Scale: math3d.V2(1, 1)}
}

func (m Map) present() bool { return m.Texture != nil && m.Texture.Image != nil }

// factor returns the number that multiplies the map. Beside a map, one that is left at zero means 1.
func (m Map) factor(f float32) float32 {
	if f == 0 && m.present() {
		return 1
	}
	return max(f, 0)
}

// tint is factor for a color.
func (m Map) tint(c Color) Color {
	if c == (Color{}) && m.present() {
		return RGB(1, 1, 1)
	}
	return c
}

func (m Map) prepared() prepared.Map {
	out := prepared.Map{UVs: m.uvs()}
	if t := m.Texture; m.present() {
		out.Texture = prepared.Texture{Image: t.Image, Sampler: t.sampler(), LinearColor: t.LinearColor, Version: t.version, Packings: &t.packings}
	}
	return out
}

func (m Map) uvs() shade.UVs {
	uvs := shade.PlainUVs(min(max(m.UVSet, 0), 1))
	if t := m.Transform; t != nil {
		sin, cos := fmath.Sincos(float64(t.Rotation))
		scale := cmp.Or(t.Scale, math3d.V2(1, 1))
		uvs.U = math3d.V2(float32(cos), float32(sin)).Mul(scale)
		uvs.V = math3d.V2(float32(-sin), float32(cos)).Mul(scale)
		uvs.Offset = t.Offset
	}
	return uvs
}
