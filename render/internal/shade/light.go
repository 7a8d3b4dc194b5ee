package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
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

// incidence returns the unit vector to the light, and the share of its radiance that arrives.
func (l *Light) incidence(position vec3) (toward vec3, share float32) {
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

// A ball holds the positions of a batch.
type ball struct {
	center vec3
	radius float32
}

//lanes:kernel enclose
func encloseLanes(around *ball, b *Batch) {
	box := raster.NoBox()
	for i := range lanes.Each(b.Len) {
		box = raster.Extend(box, b.Position.At(i), b.Position.At(i))
	}
	low, high := raster.AcrossLanes(box)
	center, size := low.Add(high).Scale(0.5), high.Sub(low)
	// The radius errs outward by more than any rounding.
	around.center, around.radius = center, mad(lanes.Sqrt(size.Dot(size)), 0.51, mad(greatest(center.Abs()), 0x1p-20, 1e-30))
}

// misses reports whether a local light is sure to give nothing to all that is in a ball.
func (l *Light) misses(around ball) bool {
	toward := l.Position.Sub(around.center)
	distance := toward.Len()
	if gap := distance - around.radius; gap > 0 && square(gap)*l.InverseRangeSquared > 1.001 {
		return true
	}
	if l.ConeScale == 0 {
		return false
	}
	// The ball's center is this far outside the cone's side.
	cosine, along := -l.ConeOffset/l.ConeScale, toward.Dot(l.Toward)
	outside := float32(cosine*toward.Cross(l.Toward).Len()) - float32(along*lanes.Sqrt(1-square(cosine)))
	return cosine > 0 && outside > mad(distance, 0.002, around.radius)
}

// addLight adds one light to b.Light. If shadowed, b.visibility holds its shadow, and if tinted, b.hue too.
//
//lanes:kernel addLight
func addLightLanes(b *Batch, s *Scene, l *Light, m *Material, shadowed, tinted bool) {
	for i := range lanes.Each(b.Len) {
		toward, share := l.incidence(b.Position.At(i))
		if shadowed {
			share *= b.visibility[i]
		}
		if !lanes.Any(share > 0) {
			continue
		}
		light := b.layersDirect(i, s, m, toward)
		if tinted {
			light = light.Mul(b.hue.At(i))
		}
		before := b.Light.At(i)
		b.Light.Set(i, lanes.Select(share > 0, before.Add(light.Mul(l.Radiance).Scale(share)), before))
	}
}

// FindUnshadowed sets out to the share of the direct light that reaches each fragment, or to 1 if
// shadows are not wanted.
func (b *Batch) FindUnshadowed(out *lanes.Floats, s *Scene, mesh *Mesh, shadows bool) {
	var blocked, all lanes.Floats
	add := func(l *Light) {
		if l.Shadow != nil {
			b.castShadow(s, mesh, l, bothSides)
		}
		sumBlocked(b, l, &blocked, &all, l.Shadow != nil)
	}
	if shadows {
		add(&s.Key)
		for k := range s.Lights {
			add(&s.Lights[k])
		}
	}
	for i := range b.Len {
		out[i] = 1 - saturate(blocked[i]/all[i])
	}
}

//lanes:kernel sumBlocked
func sumBlockedLanes(b *Batch, l *Light, blocked, all *lanes.Floats, shadowed bool) {
	for i := range lanes.Each(b.Len) {
		_, share := l.incidence(b.Position.At(i))
		arriving := float32(share * luminance(l.Radiance))
		all[i] += arriving
		if shadowed {
			blocked[i] = mad(arriving, 1-b.visibility[i], blocked[i])
		}
	}
}
