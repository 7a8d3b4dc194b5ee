package render_test

import (
	"cmp"
	"image/color"
	"math"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// This file is the reflection model of glTF 2.0 (appendix B) and of its KHR_materials extensions,
// in float64 and in the specifications' own terms. It shares no code with the renderer. The surface
// faces +Z, with its tangent along +X.

// A triple is a direction or a color.
type triple [3]float64

func tripleOf(c render.Color) triple { return triple{float64(c.R), float64(c.G), float64(c.B)} }
func squared(x float64) float64      { return x * x }
func splat(x float64) triple         { return triple{x, x, x} }

func (a triple) plus(b triple) triple    { return triple{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func (a triple) minus(b triple) triple   { return a.plus(b.scaled(-1)) }
func (a triple) times(b triple) triple   { return triple{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }
func (a triple) scaled(s float64) triple { return a.times(splat(s)) }
func (a triple) dot(b triple) float64    { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a triple) unit() triple            { return a.scaled(1 / max(math.Sqrt(a.dot(a)), 1e-300)) }
func (a triple) greatest() float64       { return max(a[0], a[1], a[2]) }
func (a triple) vec3() math3d.Vec3       { return v3(float32(a[0]), float32(a[1]), float32(a[2])) }

func (a triple) mix(b triple, t float64) triple { return a.scaled(1 - t).plus(b.scaled(t)) }
func (a triple) mirrored(n triple) triple       { return n.scaled(2 * n.dot(a)).minus(a) }

func (a triple) cross(b triple) triple {
	return triple{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

func (a triple) each(f func(float64) float64) triple { return triple{f(a[0]), f(a[1]), f(a[2])} }

// channels returns the one texel of a map as numbers, and ones if there is no map.
func channels(m render.Map) (rgb triple, alpha float64) {
	if m.Texture == nil {
		return splat(1), 1
	}
	c := m.Texture.Image.At(0, 0).(color.NRGBA)
	return triple{float64(c.R), float64(c.G), float64(c.B)}.scaled(1.0 / 255), float64(c.A) / 255
}

func timesChannel(factor float32, m render.Map, channel int) float64 {
	rgb, alpha := channels(m)
	return float64(factor) * append(rgb[:], alpha)[channel]
}

func timesSRGB(factor render.Color, m render.Map) triple {
	rgb, _ := channels(m)
	return tripleOf(factor).times(rgb.each(func(x float64) float64 {
		if x <= 0.04045 {
			return x / 12.92
		}
		return math.Pow((x+0.055)/1.055, 2.4)
	}))
}

func normalFromMap(m render.Map, scale float32) triple {
	if m.Texture == nil {
		return triple{0, 0, 1}
	}
	rgb, _ := channels(m)
	s := float64(cmp.Or(scale, 1))
	return rgb.scaled(2).minus(splat(1)).times(triple{s, s, 1}).unit()
}

// A specSurface is a material with its maps and factors multiplied out.
type specSurface struct {
	base, emissive, normal, f0          triple
	metallic, roughness, f90, occlusion float64

	clearcoat, clearcoatRoughness float64
	clearcoatNormal               triple

	sheenColor     triple
	sheenRoughness float64

	anisotropy          float64
	anisotropyDirection triple

	iridescence, filmIOR, filmThickness float64

	ior, transmission, thickness float64
	transmittance                triple

	diffuseTransmission      float64
	diffuseTransmissionColor triple
}

func specSurfaceOf(m *render.Material) specSurface {
	const r, g, b, a = 0, 1, 2, 3
	s := specSurface{
		base: timesSRGB(m.BaseColor, m.BaseColorMap), emissive: timesSRGB(m.Emissive, m.EmissiveMap),
		metallic: timesChannel(m.Metallic, m.MetallicRoughnessMap, b), roughness: timesChannel(m.Roughness, m.MetallicRoughnessMap, g),
		occlusion: 1 + float64(cmp.Or(m.OcclusionStrength, 1))*(timesChannel(1, m.OcclusionMap, r)-1),
		normal:    normalFromMap(m.NormalMap, m.NormalScale), ior: float64(cmp.Or(m.IOR, 1.5)), f90: 1, transmittance: splat(1),
	}
	s.f0 = splat(squared((1 - s.ior) / (1 + s.ior)))
	if e := m.Specular; e != nil {
		s.f90 = timesChannel(e.Strength, e.StrengthMap, a)
		s.f0 = s.f0.times(timesSRGB(e.Color, e.ColorMap)).each(func(x float64) float64 { return min(x, 1) * s.f90 })
	}
	if e := m.SpecularGlossiness; e != nil {
		s.f0, s.metallic, s.roughness = timesSRGB(e.Specular, e.Map), 0, 1-timesChannel(e.Glossiness, e.Map, a)
	}
	if e := m.Clearcoat; e != nil {
		s.clearcoat, s.clearcoatRoughness = timesChannel(e.Strength, e.StrengthMap, r), timesChannel(e.Roughness, e.RoughnessMap, g)
		s.clearcoatNormal = normalFromMap(e.NormalMap, e.NormalScale)
	}
	if e := m.Sheen; e != nil {
		s.sheenColor, s.sheenRoughness = timesSRGB(e.Color, e.ColorMap), timesChannel(e.Roughness, e.RoughnessMap, a)
	}
	angle := 0.0
	if e := m.Anisotropy; e != nil {
		s.anisotropy, angle = timesChannel(e.Strength, e.Map, b), float64(e.Rotation)
		if rgb, _ := channels(e.Map); e.Map.Texture != nil {
			angle += math.Atan2(2*rgb[g]-1, 2*rgb[r]-1)
		}
	}
	s.anisotropyDirection = s.normal.cross(triple{math.Cos(angle), math.Sin(angle), 0}).cross(s.normal).unit()
	if e := m.Iridescence; e != nil {
		s.iridescence, s.filmIOR = timesChannel(e.Strength, e.StrengthMap, r), float64(cmp.Or(e.IOR, 1.3))
		s.filmThickness = float64(e.MinThickness) + timesChannel(e.Thickness-e.MinThickness, e.ThicknessMap, g)
	}
	if e := m.Transmission; e != nil {
		s.transmission, s.thickness = timesChannel(e.Strength, e.StrengthMap, r), timesChannel(e.Thickness, e.ThicknessMap, g)
		if e.AttenuationDistance > 0 {
			s.transmittance = tripleOf(e.AttenuationColor).each(func(c float64) float64 {
				return math.Pow(c, s.thickness/float64(e.AttenuationDistance))
			})
		}
	}
	if e := m.DiffuseTransmission; e != nil {
		s.diffuseTransmission, s.diffuseTransmissionColor = timesChannel(e.Strength, e.StrengthMap, a), timesSRGB(e.Color, e.ColorMap)
	}
	return s
}

func specFresnel(f0 triple, f90, cosine float64) triple {
	return f0.mix(splat(f90), math.Pow(1-math.Abs(cosine), 5))
}

// filmed blends a reflectance with iridescent_fresnel of KHR_materials_iridescence, over a base
// whose reflectance head on is f0.
func (s specSurface) filmed(plain, f0, v triple) (film triple) {
	if s.iridescence == 0 {
		return plain
	}
	fresnel := func(n1, n2, cosine float64) float64 {
		return specFresnel(splat(squared((n1-n2)/(n1+n2))), 1, cosine)[0]
	}
	cos1 := s.normal.dot(v)
	cos2 := math.Sqrt(1 - (1-cos1*cos1)/(s.filmIOR*s.filmIOR))
	baseIOR := f0.each(func(x float64) float64 { return (1 + math.Sqrt(min(x, 0.9999))) / (1 - math.Sqrt(min(x, 0.9999))) })
	phi := baseIOR.each(func(n float64) float64 {
		if n < s.filmIOR {
			return 2 * math.Pi
		}
		return math.Pi
	})
	r12, rows := fresnel(1, s.filmIOR, cos1), [3]triple{{3.2404542, -1.5371385, -0.4985314}, {-0.9692660, 1.8760108, 0.0415560}, {0.0556434, -0.2040259, 1.0572252}}
	for k := range film {
		r23 := fresnel(s.filmIOR, baseIOR[k], cos2)
		rs := (1 - r12) * (1 - r12) * r23 / (1 - r12*r23)
		film[k] = r12 + rs
		for _, order := range []float64{1, 2} {
			phase := 2 * math.Pi * order * 2 * s.filmIOR * s.filmThickness * cos2 * 1e-9
			gauss := func(axis int, value, position, variance float64) float64 {
				return value * math.Sqrt(2*math.Pi*variance) * math.Cos(position*phase+order*phi[axis]) * math.Exp(-phase*phase*variance) / 1.0685e-7
			}
			xyz := triple{
				gauss(0, 5.4856e-13, 1.6810e6, 4.3278e9) + gauss(0, 9.7470e-14, 2.2399e6, 4.5282e9),
				gauss(1, 4.4201e-13, 1.7953e6, 9.3046e9), gauss(2, 5.2481e-13, 2.2084e6, 6.6121e9),
			}
			film[k] += (rs - (1 - r12)) * math.Pow(r12*r23, order/2) * 2 * rows[k].dot(xyz)
		}
	}
	return plain.mix(film.each(func(x float64) float64 { return min(max(x, 0), 1) }), s.iridescence)
}

// specLobe is the GGX distribution times the height-correlated visibility and the light's cosine,
// with roughness alphaT along the tangent t and alphaB across it.
func specLobe(n, t, v, l triple, alphaT, alphaB float64) float64 {
	if n.dot(l) <= 0 {
		return 0
	}
	b, h := n.cross(t), v.plus(l).unit()
	f := triple{t.dot(h) / alphaT, b.dot(h) / alphaB, n.dot(h)}
	distribution := 1 / (math.Pi * alphaT * alphaB * f.dot(f) * f.dot(f))
	stretched := func(w triple) float64 { return math.Hypot(math.Hypot(alphaT*t.dot(w), alphaB*b.dot(w)), n.dot(w)) }
	return distribution * 0.5 / (n.dot(l)*stretched(v) + n.dot(v)*stretched(l)) * n.dot(l)
}

func specIsotropicLobe(n, v, l triple, roughness float64) float64 {
	return specLobe(n, n.cross(triple{0, 1, 0}).unit(), v, l, roughness*roughness, roughness*roughness)
}

func specCharlie(nh, roughness float64) float64 {
	inverse := 1 / (roughness * roughness)
	return (2 + inverse) * math.Pow(max(1-nh*nh, 0), inverse/2) / (2 * math.Pi)
}

// overHemisphere integrates f over the directions above +Z. It must be even in Y.
func overHemisphere(f func(l triple) float64) (sum float64) {
	const rings, spokes = 64, 48
	for i := range rings {
		sin, cos := math.Sincos((float64(i) + 0.5) / rings * math.Pi / 2)
		for j := range spokes {
			y, x := math.Sincos((float64(j) + 0.5) / spokes * math.Pi)
			sum += f(triple{sin * x, sin * y, cos}) * sin
		}
	}
	return sum * math.Pi * math.Pi / (rings * spokes)
}

func viewAt(nv float64) triple { return triple{math.Sqrt(1 - nv*nv), 0, nv} }

// specSheenAlbedo is the E of KHR_materials_sheen.
func specSheenAlbedo(nv, roughness float64) float64 {
	t := squared(1 - roughness*roughness)
	fit := func(a, b float64) float64 { return a + (b-a)*t }
	curve := func(x float64) float64 {
		return fit(21.5473, 25.3245)/(1+fit(3.82987, 3.32435)*math.Pow(x, fit(0.19823, 0.16801))) + fit(-1.97760, -1.27393)*x + fit(-4.32054, -4.85967)
	}
	middle := curve(0.5)
	lambda := func(cosine float64) float64 {
		if cosine < 0.5 {
			return math.Exp(curve(cosine))
		}
		return math.Exp(2*middle - curve(1-cosine))
	}
	v, masking := viewAt(nv), lambda(nv)
	return overHemisphere(func(l triple) float64 {
		return specCharlie(v.plus(l).unit()[2], roughness) / (4 * nv * (1 + masking + lambda(l[2])))
	})
}

func (s specSurface) clearcoatWeight(v triple) float64 {
	return s.clearcoat * specFresnel(splat(0.04), 1, v.dot(s.clearcoatNormal))[0]
}

func (s specSurface) emitted(v triple) triple { return s.emissive.scaled(1 - s.clearcoatWeight(v)) }

// transmittedRoughness is the roughness that light passing through meets: none at an IOR of 1, and
// all from 1.5 on.
func (s specSurface) transmittedRoughness() float64 { return s.roughness * min(2*s.ior-2, 1) }

// underLight returns the radiance toward v that one lux from l gives.
func (s specSurface) underLight(v, l triple) triple {
	n, h, alpha := s.normal, v.plus(l).unit(), s.roughness*s.roughness
	nl := max(n.dot(l), 0)
	specular := specLobe(n, s.anisotropyDirection, v, l, alpha+(1-alpha)*s.anisotropy*s.anisotropy, alpha)
	fresnel := s.filmed(specFresnel(s.f0, s.f90, v.dot(h)), s.f0, v)
	diffuse := s.base.scaled(nl / math.Pi * (1 - fresnel.greatest()))
	image := l.minus(n.scaled(2 * n.dot(l)))
	entering := 1 - s.filmed(specFresnel(s.f0, s.f90, v.dot(v.plus(image).unit())), s.f0, v).greatest()
	btdf := specIsotropicLobe(n, v, image, s.transmittedRoughness()) * entering
	diffuseBTDF := s.diffuseTransmissionColor.times(s.transmittance).scaled(max(-n.dot(l), 0) / math.Pi * entering)
	diffuse = diffuse.mix(diffuseBTDF, s.diffuseTransmission)
	dielectric := fresnel.scaled(specular).plus(diffuse.mix(s.base.times(s.transmittance).scaled(btdf), s.transmission))
	light := dielectric.mix(s.filmed(specFresnel(s.base, 1, v.dot(h)), s.base, v).scaled(specular), s.metallic)

	if nv := n.dot(v); s.sheenColor != (triple{}) {
		sheen := specCharlie(n.dot(h), s.sheenRoughness) / (4 * (nl + nv - nl*nv)) * nl
		light = light.scaled(1 - s.sheenColor.greatest()*specSheenAlbedo(nv, s.sheenRoughness)).plus(s.sheenColor.scaled(sheen))
	}
	if s.clearcoat > 0 {
		light = light.mix(splat(specIsotropicLobe(s.clearcoatNormal, v, l, s.clearcoatRoughness)), s.clearcoatWeight(v))
	}
	return light.plus(s.emitted(v))
}

// slopedSky grows redder toward +X, greener toward +Y and bluer toward +Z, so its color tells where
// a surface looks. Its average over a round lobe is its value at the lobe's mean direction.
func slopedSky(d triple) triple { return splat(0.5).plus(d.scaled(0.45)) }

// slopedSkyAround averages the sky over the light that a microfacet distribution reflects along d,
// when that is both its normal and the view.
func slopedSkyAround(d triple, distribution func(nh float64) float64) triple {
	const rings = 500
	var sum, weights float64
	for i := range rings {
		angle := (float64(i) + 0.5) / rings * math.Pi / 2
		weight := distribution(math.Cos(angle/2)) * math.Cos(angle) * math.Sin(angle)
		sum, weights = sum+weight*math.Cos(angle), weights+weight
	}
	return slopedSky(d.unit().scaled(sum / weights))
}

func slopedSkyGGX(d triple, roughness float64) triple {
	return slopedSkyAround(d, func(nh float64) float64 { return math.Pow(1+nh*nh*(math.Pow(roughness, 4)-1), -2) })
}

// specAlbedo returns the share of an even sky that a GGX surface reflects, as a function of its
// reflectances. The specification leaves open how light that bounces more than once comes back: this
// is the renderer's way, with up to three bounces.
func specAlbedo(nv, roughness float64) func(f0 triple, f90 float64) triple {
	v := viewAt(nv)
	lobe := func(l triple) float64 { return specIsotropicLobe(triple{0, 0, 1}, v, l, roughness) }
	total := overHemisphere(lobe)
	grazing := overHemisphere(func(l triple) float64 { return lobe(l) * math.Pow(1-v.dot(v.plus(l).unit()), 5) })
	return func(f0 triple, f90 float64) triple {
		return f0.each(func(f0 float64) float64 {
			single, mean := f0*(total-grazing)+f90*grazing, f0+(f90-f0)/21
			lost := single / total * (1 - total)
			return single + lost*total*mean + lost*(1-total)*mean*mean
		})
	}
}

// underSlopedSky returns the radiance toward v by the split-sum approximation: each lobe's albedo,
// times the sky's average over that lobe.
func (s specSurface) underSlopedSky(v triple) triple {
	n, nv := s.normal, s.normal.dot(v)
	across := n.cross(s.anisotropyDirection)
	bent := across.cross(v).cross(across).unit().mix(n, math.Pow(1-s.anisotropy*(1-s.roughness), 4)).unit()
	reflected := slopedSkyGGX(v.mirrored(bent).mix(n, math.Pow(s.roughness, 4)), s.roughness)
	body := slopedSky(n.scaled(2.0/3)).times(s.base).
		mix(slopedSky(n.scaled(-2.0/3)).times(s.diffuseTransmissionColor).times(s.transmittance), s.diffuseTransmission)
	if s.transmission > 0 {
		behind := slopedSky(v.scaled(-1)) // the background
		body = body.mix(behind.times(s.transmittance).times(s.base), s.transmission)
	}
	albedo := specAlbedo(nv, s.roughness)
	gloss, metal := s.filmed(albedo(s.f0, s.f90), s.f0, v), s.filmed(albedo(s.base, 1), s.base, v)
	light := reflected.times(gloss).plus(body.scaled(1-gloss.greatest())).mix(reflected.times(metal), s.metallic)

	if s.sheenColor != (triple{}) {
		e := specSheenAlbedo(nv, s.sheenRoughness)
		sheen := slopedSkyAround(v.mirrored(n), func(nh float64) float64 { return specCharlie(nh, s.sheenRoughness) })
		light = light.scaled(1 - s.sheenColor.greatest()*e).plus(sheen.times(s.sheenColor).scaled(e))
	}
	if s.clearcoat > 0 {
		light = light.mix(slopedSkyGGX(v.mirrored(s.clearcoatNormal), s.clearcoatRoughness), s.clearcoatWeight(v))
	}
	return light.scaled(s.occlusion).plus(s.emitted(v))
}
