package shade

import "github.com/facet/facet/internal/lanes"

// This file is KHR_materials_transmission, _volume and _dispersion, which replace the base layer's
// diffuse lobe.

// blur returns how much a rough surface scatters the light that it lets through. At an index of
// refraction of 1 it does not.
func (m *Material) blur(roughness float32) float32 {
	return float32(roughness * saturate(mad(m.IOR, 2, -2)))
}

// transmittance returns the share of the light that is left after a distance in the material's volume.
func (m *Material) transmittance(distance float32) vec3 {
	absorbed := m.Absorption.Scale(distance)
	return vec3{X: exp2(absorbed.X), Y: exp2(absorbed.Y), Z: exp2(absorbed.Z)}
}

// transmissionDirect blends the diffuse light with what passes of a punctual light behind the
// surface: the lobe that the light's mirror image would reflect, less what it does reflect and
// what the volume absorbs.
func (b *Batch) transmissionDirect(i int, m *Material, s surface, a angles, diffuse vec3) vec3 {
	image := anglesOf(a.normal, a.view, a.toLight.Sub(a.normal.Scale(2*a.normal.Dot(a.toLight))))
	lobe := ggx(image.nl, image.nv, image.nh, m.blur(s.roughness)) * image.nl * b.fresnel(i, m, s, image).entering(s)
	return mixVectors(diffuse, s.base.Mul(b.transmittance.At(i)).Scale(lobe), b.Slots[Transmission][i])
}

// transmissionEnvironment blends the diffuse light with what shows through the surface. The caller
// multiplies both by tint.
func (b *Batch) transmissionEnvironment(i int, diffuse, tint vec3) vec3 {
	b.Unfilled[i] *= least(tint.Mul(b.transmittance.At(i))) * b.Slots[Transmission][i]
	return mixVectors(diffuse, b.behind.At(i).Mul(b.transmittance.At(i)), b.Slots[Transmission][i])
}

// LetBackgroundThrough trades the white that glass has passed for transparency. Alpha has no color, so the
// rest of the tint stays, as it looks before white. A highlight is as opaque as it is bright.
//
//lanes:kernel LetBackgroundThrough
func letBackgroundThroughLanes(b *Batch, s *Scene) {
	for i := range lanes.Each(b.Len) {
		light := b.Light.At(i).Scale(s.Exposure)
		passed := saturate(lanes.Min(b.Unfilled[i], least(light)))
		light = light.Sub(gray(passed))
		alpha := lanes.Clamp(lanes.Max(1-passed, greatest(light)), 1.0/one, 1)
		b.Light.Set(i, light.Scale(1/(alpha*s.Exposure)))
		b.Weight[i] *= alpha
	}
}

// refract sets b.behind, b.Unfilled and b.transmittance. With dispersion, red and blue each follow a
// ray of their own.
//
//lanes:kernel refract
func refractLanes(b *Batch, s *Scene, m *Material, mesh *Mesh) {
	for i := range lanes.Each(b.Len) {
		light, unfilled, distance := b.followRay(i, s, m, mesh, m.IOR)
		b.behind.Set(i, light)
		b.Unfilled[i] = unfilled
		b.transmittance.Set(i, m.transmittance(distance))
	}
	// By the Abbe number's definition, the indices of red and blue are (IOR-1)/Abbe apart.
	halfSpread := float32((m.IOR - 1) * m.Dispersion * (0.5 / 20))
	for channel := 0; channel <= 2 && halfSpread > 0; channel += 2 {
		ior := lanes.Max(mad(halfSpread, float32(channel-1), m.IOR), 1)
		for i := range lanes.Each(b.Len) {
			light, _, _ := b.followRay(i, s, m, mesh, ior)
			b.behind[channel][i] = lanes.Select(channel == 0, light.X, light.Z)
		}
	}
}

// followRay follows the refracted ray for the surface's thickness, and looks that place up in the
// picture of what is behind. Where that picture is empty, the ray sees white.
func (b *Batch) followRay(i int, s *Scene, m *Material, mesh *Mesh, ior float32) (light vec3, unfilled, distance float32) {
	normal, view, thickness := b.Normal.At(i), b.View.At(i), b.Slots[Thickness][i]
	ratio, cosine := 1/ior, normal.Dot(view)
	inside := lanes.Sqrt(saturate(1 - float32(square(ratio)*(1-square(cosine)))))
	direction := normal.Scale(mad(ratio, cosine, -inside)).Sub(view.Scale(ratio))
	path := direction.Mul(mesh.Scale).Scale(thickness)

	picture := s.RefractionSource.levels[0]
	width, height := float32(picture.width), float32(picture.height)
	p := s.PictureFromWorld.Point(b.Position.At(i).Add(path))
	w := mix(1, p.Z, s.Perspective)
	blur := m.blur(saturate(b.Slots[Roughness][i]))
	// A lobe's angle grows as α does. How far behind the surface things are is not known, so the
	// widest lobe is taken to cover a quarter of the picture's height, at any resolution.
	pixels := float32(square(blur) * height * 0.25)
	seen := s.RefractionSource.trilinear(p.X/(w*width)+0.5, p.Y/(w*height)+0.5, float32(0.5*log2(1+square(pixels))))
	unfilled = saturate(1 - seen.W)
	return seen.XYZ().Add(gray(unfilled)).Scale(1 / s.Exposure), unfilled, lanes.Sqrt(path.Dot(path))
}
