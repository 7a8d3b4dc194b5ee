package render

import (
	"cmp"
	"image"
)

// AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The alpha modes.
const (
	// Opaque ignores alpha.
	Opaque AlphaMode = iota
	// Mask leaves holes where alpha is below the cut-off.
	Mask
	// Blend lets what is behind show through, in the right order at every sample.
	Blend
	// Additive adds the surface's light, times its alpha, to what is behind it, and hides none of
	// that: for sparks, fire and glows. It casts no shadow, and picks and [Buffers] pass through it.
	// Over a transparent background it has no alpha to show with.
	Additive
)

// A Material is glTF's metallic-roughness model with its extensions. Each map multiplies the
// factor beside it, and shows as it is if that is left at zero: to switch a map off, remove it.
// The zero value is smooth black plastic; a nil layer costs nothing. Fields may change between frames.
type Material struct {
	Name string
	// Placeholder marks what a loader gives to surfaces that have no material, for [Paint] to color.
	Placeholder bool

	// BaseColor, left at zero, is white under a map or vertex colors, and otherwise black.
	BaseColor    Color
	BaseColorMap Map

	Metallic, Roughness float32
	// MetallicRoughnessMap has roughness in green and metalness in blue. It shows as it is if both
	// factors are zero.
	MetallicRoughnessMap Map

	NormalMap Map
	// NormalScale scales the normal map's tilt. Zero means 1.
	NormalScale float32

	// OcclusionMap dims the environment's light by its red channel.
	OcclusionMap Map
	// OcclusionStrength is how much of the occlusion map applies. Zero means 1.
	OcclusionStrength float32

	// Emissive is the light that the surface gives off. It may exceed 1.
	Emissive    Color
	EmissiveMap Map

	AlphaMode AlphaMode
	// AlphaCutoff is the least alpha that [Mask] draws. Zero means 0.5.
	AlphaCutoff float32
	DoubleSided bool

	// Unlit shows the base color as it is, without light or tone mapping.
	Unlit bool
	// IOR is the index of refraction. Zero means 1.5.
	IOR float32

	Specular     *Specular
	Clearcoat    *Clearcoat
	Sheen        *Sheen
	Anisotropy   *Anisotropy
	Iridescence  *Iridescence
	Transmission *Transmission
	// DiffuseTransmission shows the light that falls on the far side.
	DiffuseTransmission *DiffuseTransmission
	// SpecularGlossiness replaces metalness and roughness; BaseColor is then the diffuse color.
	SpecularGlossiness *SpecularGlossiness

	// Width is the width of lines and points in pixels. Zero means 1.5 for lines and 2 for points.
	Width float32
	// DepthOffset lets decals and highlights win over what they lie on: depths are compared as if
	// the surface were nearer by this fraction of its distance. At 1 it is in front of everything.
	DepthOffset float32

	// Shader, if set, colors the material's pixels.
	Shader Shader
	// Cutout, if set, cuts holes in a material whose AlphaMode is [Mask]: the alpha of the colors that
	// it gives is what meets the cut-off. It runs for each sample, and for shadows and [Buffers] too,
	// with no light to ask for. Picks do not see its holes.
	Cutout Shader
}

// NewTexturedMaterial returns a half-rough plastic that shows an image in its own colors.
func NewTexturedMaterial(img image.Image) *Material {
	return &Material{BaseColor: RGB(1, 1, 1), BaseColorMap: Map{Texture: &Texture{Image: img}}, Roughness: 0.5}
}

// baseColor returns what multiplies the base color's map, and the vertices' colors if there are any.
func (m *Material) baseColor(vertexColors bool) Color {
	if vertexColors {
		return cmp.Or(m.BaseColor, RGB(1, 1, 1))
	}
	return m.BaseColorMap.tint(m.BaseColor)
}
