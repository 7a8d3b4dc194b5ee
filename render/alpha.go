package render

import (
	"cmp"
	"context"
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/texture"
)

// Covers reports whether a point of one of p's triangles is drawn with material m: whether it is
// neither a hole of a mask nor wholly transparent. It reads the full-size image.
func (p *Primitive) Covers(m *Material, triangle int, barycentric math3d.Vec3) bool {
	if m == nil || m.AlphaMode == Opaque || m.AlphaMode == Additive {
		return m == nil || m.AlphaMode == Opaque
	}
	set := m.BaseColorMap.uvs()
	uvs := p.UVs[set.Set]
	if len(uvs) == 0 {
		uvs = p.UVs[0]
	}
	var uv math3d.Vec2
	var tint float32
	weights := [3]float32{barycentric.X, barycentric.Y, barycentric.Z}
	for k, vertex := range p.Corners(triangle) {
		if int(vertex) < len(uvs) {
			uv = uv.Add(uvs[vertex].Scale(weights[k]))
		}
		if int(vertex) < len(p.Colors) {
			tint += float32(p.Colors[vertex].A * weights[k])
		}
	}
	alpha := m.baseColor(len(p.Colors) > 0).A
	if len(p.Colors) > 0 {
		alpha *= tint
	}
	if t := m.BaseColorMap.Texture; m.BaseColorMap.present() {
		alpha *= texture.AlphaAt(t.Image, t.sampler(), set.U.Dot(uv)+set.Offset.X, set.V.Dot(uv)+set.Offset.Y)
	}
	return alpha >= m.cutoff()
}

// Shows reports whether any of p may show with material m. It is false where the material's color,
// its map or all the vertices' colors are so transparent that nothing is left.
func (p *Primitive) Shows(m *Material) bool {
	if m == nil || m.AlphaMode == Opaque || m.Shader != nil || m.Cutout != nil {
		return true
	}
	least := m.cutoff() / m.baseColor(len(p.Colors) > 0).A
	return least <= 1 &&
		(len(p.Colors) == 0 || slices.ContainsFunc(p.Colors, func(c Color) bool { return c.A >= least })) &&
		(!m.BaseColorMap.present() || m.BaseColorMap.Texture.hasAlphaOf(least))
}

// hasAlphaOf reports whether any texel has at least some alpha. Few images need more than a glance.
func (t *Texture) hasAlphaOf(least float32) bool {
	for i, step := range [...]int{32, 1} {
		peak, _ := t.peakAlpha[i].Get(context.Background(), t.version, func(peak *float32) error { // it cannot end
			*peak = texture.PeakAlpha(t.Image, step)
			return nil
		})
		if *peak >= least {
			return true
		}
	}
	return false
}

// cutoff returns the least alpha at which a surface that is not opaque counts as being there.
func (m *Material) cutoff() float32 {
	if m.AlphaMode == Mask {
		return cmp.Or(m.AlphaCutoff, 0.5)
	}
	return pipeline.LeastAlpha
}
