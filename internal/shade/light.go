package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
)

// A Light is a punctual light.
type Light struct {
	// Toward is the unit vector against the light's direction.
	Toward   vec3
	Radiance vec3
	// A Local light has a Position, and fades with distance, range and cone.
	Local                 bool
	Position              vec3
	InverseRangeSquared   float32
	ConeScale, ConeOffset float32
	Shadow                *Shadow
}

// reach returns the unit vector to the light, and the share of its radiance that arrives.
func (l *Light) reach(position vec3) (toward vec3, share float32) {
	if !l.Local {
		return l.Toward, 1
	}
	toward = l.Position.Sub(position)
	squared := lanes.Max(toward.Dot(toward), 1e-30)
	toward = toward.Scale(1 / lanes.Sqrt(squared))
	window := saturate(1 - square(squared*l.InverseRangeSquared))
	cone := square(saturate(mad(toward.Dot(l.Toward), l.ConeScale, l.ConeOffset)))
	return toward, window * cone / squared
}

// addLight adds one light to b.Light. If shadowed, b.visibility holds its shadow.
//
//lanes:kernel addLight
func addLightLanes(b *Batch, s *Scene, l *Light, m *Material, shadowed bool) {
	for i := range lanes.Each(b.Len) {
		toward, share := l.reach(b.Position.At(i))
		if shadowed {
			share *= b.visibility[i]
		}
		if !lanes.Any(share > 0) {
			continue
		}
		normal, view, surface := b.Normal.At(i), b.View.At(i), b.surface(m, i)
		half := unit(toward.Add(view))
		nl, nv, nh := saturate(normal.Dot(toward)), facing(normal, view), saturate(normal.Dot(half))

		lobe := ggx(nl, nv, nh, surface.roughness)
		if m.Has(Anisotropy) {
			lobe = stretchedGGX(normal, b.grain.At(i), view, toward, half, surface.roughness, b.Slots[Anisotropy][i])
		}
		body := float32(nl * (1 / math.Pi))
		if m.Has(Transmission) {
			// A thin wall passes the lobe that the light's mirror image would reflect.
			image := toward.Sub(normal.Scale(2 * normal.Dot(toward)))
			cosine := saturate(normal.Dot(image))
			through := ggx(cosine, nv, saturate(normal.Dot(unit(image.Add(view)))), m.blur(surface.roughness))
			body = mix(body, float32(through*cosine), b.Slots[Transmission][i])
		}
		edge := schlick(saturate(view.Dot(half)))
		gloss, metal := mixVectors(surface.head, gray(surface.grazing), edge), mixVectors(surface.base, gray(1), edge)
		light := mixVectors(gloss, metal, surface.metallic).Scale(lobe * nl).
			Add(surface.base.Scale(body * (1 - surface.metallic) * (1 - greatest(gloss))))

		if m.Has(SheenColor) {
			color, roughness := b.Color(SheenColor, i), saturate(b.Slots[SheenRoughness][i])
			kept := 1 - float32(greatest(color)*s.Environment.SheenAlbedo(nv, roughness))
			light = light.Scale(kept).Add(color.Scale(charlie(nl, nv, nh, roughness) * nl))
		}
		if m.Has(Coat) {
			n := b.coatNormal.At(i)
			cosine := saturate(n.Dot(toward))
			coat := ggx(cosine, facing(n, view), saturate(n.Dot(half)), b.Slots[CoatRoughness][i])
			light = mixVectors(light, gray(float32(coat*cosine)), b.coatShare(i, view))
		}
		before := b.Light.At(i)
		b.Light.Set(i, lanes.Select(share > 0, before.Add(light.Mul(l.Radiance).Scale(share)), before))
	}
}

// width turns perceptual roughness into GGX's α. A floor keeps a point's highlight on a mirror
// finite and visible.
func width(roughness float32) float32 { return square(lanes.Clamp(roughness, 0.045, 1)) }

// ggx is the Trowbridge-Reitz distribution times the height-correlated Smith visibility.
func ggx(nl, nv, nh, roughness float32) float32 {
	a2 := square(width(roughness))
	spread := mad(square(nh), a2, 1-square(nh))
	shadowing := mad(nl, lanes.Sqrt(mad(square(nv), 1-a2, a2)), float32(nv*lanes.Sqrt(mad(square(nl), 1-a2, a2))))
	return a2 / (2 * math.Pi * square(spread) * shadowing)
}

// stretchedGGX is [ggx] made rougher along the grain.
func stretchedGGX(normal, grain, view, toward, half vec3, roughness, strength float32) float32 {
	across := normal.Cross(grain)
	narrow := width(roughness)
	wide := mix(narrow, 1, square(strength))
	nl, nv := saturate(normal.Dot(toward)), facing(normal, view)
	v := vec3{X: wide * grain.Dot(view), Y: narrow * across.Dot(view), Z: nv}
	l := vec3{X: wide * grain.Dot(toward), Y: narrow * across.Dot(toward), Z: nl}
	h := vec3{X: grain.Dot(half) / wide, Y: across.Dot(half) / narrow, Z: normal.Dot(half)}
	shadowing := mad(nl, lanes.Sqrt(v.Dot(v)), float32(nv*lanes.Sqrt(l.Dot(l))))
	return 1 / lanes.Max(2*math.Pi*wide*narrow*square(h.Dot(h))*shadowing, 1e-12)
}

// charlie is Estevez and Kulla's sheen distribution times Ashikhmin's visibility.
func charlie(nl, nv, nh, roughness float32) float32 {
	power := 1 / square(lanes.Max(roughness, 0.07))
	distribution := (2 + power) * exp2(float32(0.5*power*log2(1-square(nh))))
	return distribution / (8 * math.Pi * (nl + nv - float32(nl*nv)))
}
