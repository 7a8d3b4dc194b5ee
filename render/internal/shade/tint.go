package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// Glass and blended surfaces stop only some of the light, which a map of depths cannot say. A shadow
// map therefore has a tint beside it: a [Pyramid] of the red, green and blue that they take from each
// ray. Its fourth number is the depth of the first of them, times the sum of the others, so that a
// blur does not mix it with the depth of nothing.

// Absorb sets b.Light to the share of the light from the eye that each fragment stops, and its alpha to
// the least of the three. Unless the surface is blended, it is whole from an alpha of cutoff on.
//
//lanes:kernel Absorb
func absorbLanes(b *Batch, m *Material, mesh *Mesh, blended bool, cutoff float32) {
	for i := range lanes.Each(b.Len) {
		alpha, passing := b.Slots[Alpha][i], vec3{}
		if m.Has(Transmission) {
			// A wall that is seen edge on reflects all the light, but is thinner than a texel, and would leave specks.
			grazing := lanes.Clamp(1-lanes.Abs(dot(b.Smooth.At(i), b.View.At(i))), 0, 0.6)
			entering := (1 - mix(m.F0, 1, square(square(grazing))*grazing)) * b.Slots[Transmission][i] * (1 - b.Slots[Metallic][i])
			passing = clampVector(b.Color(BaseColor, i), 0, 1)
			// A ray meets two surfaces of a volume, and each takes half of what the volume does.
			way := b.View.At(i).Mul(mesh.Scale).Scale(b.Slots[Thickness][i])
			whole := passing.Mul(m.transmittance(lanes.Sqrt(dot(way, way))))
			half := vec3{X: lanes.Sqrt(whole.X), Y: lanes.Sqrt(whole.Y), Z: lanes.Sqrt(whole.Z)}
			passing = lanes.Select(b.Slots[Thickness][i] > 0, half, passing).Scale(entering)
		}
		cover := lanes.Select(blended, saturate(alpha), lanes.Select(alpha >= cutoff, float32(1), 0))
		b.Light.Set(i, clampVector(gray(1).Sub(passing), 0, 1).Scale(cover))
		b.Slots[Alpha][i] = saturate(1-greatest(passing)) * cover
	}
}

// AddTint adds a batch that has been through [Absorb] to the texels of a tint, whose fourth numbers are
// plain depths until [FinishTint].
func AddTint(texels []math3d.Vec4, b *Batch, depths []int32, t *raster.Tile) {
	for i := range b.Len {
		x, y := b.InPicture(t, i)
		texel := &texels[y*t.Width+x]
		if taken := b.Light.At(i).Mul(gray(1).Sub(texel.XYZ())); greatest(taken) > 0 {
			*texel = withAlpha(texel.XYZ().Add(taken), max(texel.W, floatOf(depths[i])))
		}
	}
}

// FinishTint weighs the depths of some texels.
func FinishTint(texels []math3d.Vec4) {
	for i, t := range texels {
		texels[i].W *= t.X + t.Y + t.Z
	}
}

func tintDepth(t math3d.Vec4) float32 { return t.W / lanes.Max(t.X+t.Y+t.Z, 1e-9) }

// tintShadow dims b.visibility by the tint of one of a light's maps, where that map serves, and puts the
// color of what is left in b.hue.
//
//lanes:kernel tintShadow
func tintShadowLanes(b *Batch, scene *Scene, l *Light, s *Shadow, tint *Pyramid, number int32) {
	// searched is how many levels from the smallest one the search for blockers reads.
	const searched = 5
	side, shrink := float32(s.Size), float32(tint.levels[0].width)/float32(s.Size)
	for i := range lanes.Each(b.Len) {
		position := b.Position.At(i)
		toward, _ := l.incidence(position)
		index, m := s.choose(scene, position, toward)
		p := m.FromWorld.Point(position)
		overW := 1 / mix(1, p.Z, s.Perspective)
		u, v, depth := p.X*overW/side+0.5, p.Y*overW/side+0.5, float32(mad(p.Z, m.DepthA, m.DepthB)*overW)
		wanted := index == number && b.visibility[i] > 0 && overW > 0 && lanes.Max(lanes.Abs(u-0.5), lanes.Abs(v-0.5)) < 0.5
		if !lanes.Any(wanted) {
			continue
		}
		texelsPerDepth := shrink / (m.Texel * lanes.Select(s.Perspective != 0, depth, -m.DepthA))
		texel, radius := tint.bilinear(u, v, tint.levels[lanes.Select(s.Spread > 0, len(tint.levels)-searched, 0)]), float32(1)
		if wanted = wanted && texel.W > 0; !lanes.Any(wanted) {
			continue
		}
		if s.Spread > 0 {
			radius = lanes.Clamp((tintDepth(texel)-depth)*texelsPerDepth*s.Spread*texelsPerRadius, 1, side)
			texel = tint.trilinear(u, v, log2(radius))
		}
		// A surface is no blocker of its own, however it slopes under the filter.
		bias := radius * (1 + 1/lanes.Max(lanes.Abs(dot(b.Smooth.At(i), toward)), 0.1))
		passing := gray(1).Sub(texel.XYZ().Scale(saturate((tintDepth(texel)-depth)*texelsPerDepth/bias - 1)))
		if most := lanes.Max(greatest(passing), 1e-6); wanted {
			b.visibility[i] *= most
			b.hue.Set(i, clampVector(passing.Scale(1/most), 0, 1))
		}
	}
}
