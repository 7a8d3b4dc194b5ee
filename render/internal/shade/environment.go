package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
)

// probeEnvironment looks up what addEnvironment needs for every surface. Its loops are short, so
// that the processor can overlap their long chains of dependent steps.
//
//lanes:kernel probeEnvironment
func probeEnvironmentLanes(b *Batch, s *Scene, m *Material) {
	env := s.Environment
	for i := range lanes.Each(b.Len) {
		normal, view, roughness := b.Normal.At(i), b.View.At(i), saturate(b.Slots[Roughness][i])
		reflected := reflect(view, normal)
		if m.Has(Anisotropy) {
			reflected = reflect(view, b.bentNormal(i, normal, view, roughness))
		}
		// The rougher the surface, the nearer to the normal is the middle of its lobe.
		b.reflected.Set(i, mixVectors(reflected, normal, square(square(roughness))))
		b.brdf[0][i] = clampedCosine(normal, view)
	}
	for i := range lanes.Each(b.Len) {
		b.probe.AimSpecular(i, s.toEnvironment(b.reflected.At(i)), b.Slots[Roughness][i])
	}
	for i := range lanes.Each(b.Len) {
		b.probe.AimDiffuse(i, s.toEnvironment(b.Normal.At(i)))
	}
	for i := range lanes.Each(b.Len) {
		b.brdf[0][i], b.brdf[1][i] = env.BRDF(b.brdf[0][i], b.Slots[Roughness][i])
	}
	for i := range lanes.Each(b.Len) {
		b.specular.Set(i, b.probe.Specular(env, i))
	}
	for i := range lanes.Each(b.Len) {
		b.diffuse.Set(i, b.probe.Diffuse(env, i))
	}
}

// addEnvironment starts b.Light with the environment's light, by the split-sum approximation, and
// the surface's own. If keyed, b.visibility holds the shadow of the environment's main light, and
// if occluded, b.open holds the ambient occlusion.
//
//lanes:kernel addEnvironment
func addEnvironmentLanes(b *Batch, s *Scene, m *Material, keyed, occluded bool) {
	for i := range lanes.Each(b.Len) {
		normal, specular, diffuse := b.Normal.At(i), b.specular.At(i), b.diffuse.At(i)
		dimming := float32(1)
		if keyed {
			share, seen := s.keyShare(normal, diffuse), gray(b.visibility[i])
			if s.Key.Shadow.Tinted {
				seen = seen.Mul(b.hue.At(i))
			}
			left := madVector(seen, share, gray(1-share))
			// A sharp reflection holds the main light only where it points at it.
			aim := square(square(saturate(b.reflected.At(i).Dot(s.Key.Toward))))
			diffuse, specular = diffuse.Mul(left), specular.Mul(mixVectors(gray(1), left, mix(aim, 1, saturate(b.Slots[Roughness][i]))))
			dimming = left.Y
			if m.Has(DiffuseTransmission) {
				b.shadowBehind(i, s)
			}
		}
		if occluded {
			diffuse, specular, dimming = diffuse.Scale(b.open[i]), specular.Scale(b.open[i]), dimming*b.open[i]
		}
		b.Light.Set(i, b.layersEnvironment(i, s, m, diffuse, specular, dimming))
	}
}

// keyShare returns how much of a surface's diffuse light comes from the main light. Some always
// stays, standing for what the scene itself bounces into a shadow.
func (s *Scene) keyShare(normal, diffuse vec3) float32 {
	direct := luminance(s.Key.Radiance) * lanes.Max(dot(normal, s.Key.Toward), 0)
	return lanes.Clamp(direct/(math.Pi*luminance(diffuse)), 0, 0.9)
}
