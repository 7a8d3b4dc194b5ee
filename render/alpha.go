package render

import (
	"cmp"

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

// cutoff returns the least alpha at which a surface that is not opaque counts as being there.
func (m *Material) cutoff() float32 {
	if m.AlphaMode == Mask {
		return cmp.Or(m.AlphaCutoff, 0.5)
	}
	return pipeline.LeastAlpha
}
