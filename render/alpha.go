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
	a, b, c := p.corners(triangle)
	alpha, colorMap := m.BaseColor.A, &m.BaseColorMap
	if alpha == 0 {
		alpha = m.baseColor(len(p.Colors) > 0).A
	}
	last := int(max(a, b, c))
	if last < len(p.Colors) {
		alpha *= barycentric.Dot(math3d.V3(p.Colors[a].A, p.Colors[b].A, p.Colors[c].A))
	}
	if !colorMap.present() {
		return alpha >= m.cutoff()
	}
	uvs := p.UVs[min(max(colorMap.UVSet, 0), 1)]
	if len(uvs) == 0 {
		uvs = p.UVs[0]
	}
	var uv math3d.Vec2
	if last < len(uvs) {
		uv = uvs[a].Scale(barycentric.X).Add(uvs[b].Scale(barycentric.Y)).Add(uvs[c].Scale(barycentric.Z))
	}
	if colorMap.Transform != nil {
		set := colorMap.uvs()
		uv = math3d.V2(set.U.Dot(uv), set.V.Dot(uv)).Add(set.Offset)
	}
	return alpha*texture.AlphaAt(colorMap.Texture.Image, colorMap.Texture.sampler(), uv.X, uv.Y) >= m.cutoff()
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
