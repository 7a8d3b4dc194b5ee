package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// This file lists what the material layers keep, and stacks them. Each layer's formulas are in a
// file of its own.

// A Slot is one number of a material that may vary over its surface.
type Slot int

// The slots. A color takes three.
const (
	BaseColor Slot = iota
	_
	_
	Alpha
	Roughness
	Metallic
	NormalX
	NormalY
	Occlusion
	Emissive
	_
	_
	SpecularColor
	_
	_
	Specular
	Clearcoat
	ClearcoatRoughness
	ClearcoatNormalX
	ClearcoatNormalY
	SheenColor
	_
	_
	SheenRoughness
	AnisotropyX
	AnisotropyY
	Anisotropy
	Transmission
	Thickness
	Iridescence
	FilmThickness
	DiffuseTransmission
	DiffuseTransmissionColor
	_
	_
	// Spare is a color and an alpha for a custom shader's own textures.
	Spare
	_
	_
	_
	SlotCount
)

// LayerConstants are the numbers of a material that are the same all over its surface.
type LayerConstants struct {
	// F0 is the dielectric's reflectance, head on.
	F0                                float32
	IOR, FilmIOR                      float32
	NormalScale, ClearcoatNormalScale float32
	// AnisotropyRotation is the cosine and sine of the rotation of anisotropy.
	AnisotropyRotation math3d.Vec2
	// Absorption is the base-2 logarithm of the light that a unit of distance leaves.
	Absorption vec3
	// Dispersion is 20 divided by the Abbe number.
	Dispersion float32
	// Volume is set if the surface has a thickness.
	Volume bool
}

// layerScratch is what the layers work out once for each fragment, and use for every light.
type layerScratch struct {
	clearcoatNormal, anisotropyDirection Vectors
	// behind is the light that the refracted ray meets, and transmittance the share that the
	// volume leaves of it.
	behind, transmittance Vectors
	// Unfilled is the share of white in behind that stands in for a missing background, and once the
	// batch is lit, in Light.
	Unfilled lanes.Floats
	// These are the thin film's reflectances over each kind of base.
	filmOnDielectric, filmOnMetal Vectors
	translucent                   translucency
}

// prepareLayers runs the layers' own stages, before any light is added.
func (b *Batch) prepareLayers(s *Scene, m *Material, mesh *Mesh) {
	if m.Has(Transmission) {
		refract(b, s, m, mesh)
	}
	if m.Has(Iridescence) {
		interfere(b, m)
	}
	if m.Has(DiffuseTransmission) {
		b.prepareTranslucency(s, m, mesh)
	}
}

// layersDirect returns what fragment i sends to the eye of one lux from a direction.
func (b *Batch) layersDirect(i int, s *Scene, m *Material, toLight vec3) vec3 {
	a, surface := anglesOf(b.Normal.At(i), b.View.At(i), toLight), b.surface(m, i)
	lobe := ggx(a.nl, a.nv, a.nh, surface.roughness)
	if m.Has(Anisotropy) {
		lobe = anisotropicGGX(a, b.anisotropyDirection.At(i), surface.roughness, b.Slots[Anisotropy][i])
	}
	r := b.fresnel(i, m, surface, a)
	body := surface.base.Scale(a.nl * (1 / math.Pi) * r.entering(surface))
	if m.Has(DiffuseTransmission) {
		body = b.translucentDirect(i, m, surface, a, body)
	}
	if m.Has(Transmission) {
		body = b.transmissionDirect(i, m, surface, a, body)
	}
	light := r.reflected(surface).Scale(lobe * a.nl).Add(body)

	if m.Has(SheenColor) {
		light = b.sheenDirect(i, s, a, light)
	}
	if m.Has(Clearcoat) {
		light = b.clearcoatDirect(i, a, light)
	}
	return light
}

// fresnel returns what the microfacets that reflect a punctual light toward the eye return of it.
func (b *Batch) fresnel(i int, m *Material, s surface, a angles) reflectance {
	grazing := schlick(saturate(dot(a.view, a.half)))
	r := reflectance{mixVectors(s.f0, gray(s.f90), grazing), mixVectors(s.base, gray(1), grazing)}
	if m.Has(Iridescence) {
		r = b.underFilm(i, r)
	}
	return r
}

// layersEnvironment returns what fragment i sends to the eye of the environment's light and of its
// own. Diffuse and specular are the environment's averages over the base layer's two lobes, and
// unshadowed is the share of it that arrives.
func (b *Batch) layersEnvironment(i int, s *Scene, m *Material, diffuse, specular vec3, unshadowed float32) vec3 {
	surface := b.surface(m, i)
	r := surface.albedo(m, b.brdf[0][i], b.brdf[1][i])
	if m.Has(Iridescence) {
		r = b.underFilm(i, r)
	}
	light := specular.Mul(r.reflected(surface))
	if m.Has(DiffuseTransmission) {
		diffuse = diffuse.Scale(1 - b.Slots[DiffuseTransmission][i])
		light = madVector(b.translucentEnvironment(i, m), r.entering(surface), light)
	}
	if m.Has(Transmission) {
		diffuse = b.transmissionEnvironment(i, diffuse, surface.base.Scale(r.entering(surface)))
	}
	light = madVector(diffuse.Mul(surface.base), r.entering(surface), light)

	if m.Has(SheenColor) {
		light = b.sheenEnvironment(i, s, light, unshadowed)
	}
	underCoat := float32(1)
	if m.Has(Clearcoat) {
		light, underCoat = b.clearcoatEnvironment(i, s, light)
	}
	if m.Has(Occlusion) {
		light = light.Scale(b.Slots[Occlusion][i])
	}
	if m.Has(Emissive) {
		light = light.Add(b.Color(Emissive, i).Scale(underCoat))
	}
	return light
}
