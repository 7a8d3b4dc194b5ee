package render

import (
	"cmp"
	"context"
)

// Paint changes the materials of whatever is drawn, but for helpers. The zero value changes nothing.
type Paint struct {
	// Surfaces and Lines, if set, make plastic of that color out of the primitives that have no
	// colors of their own or from a tint, and no material but a placeholder. Points count as surfaces.
	Surfaces, Lines Color
	// PointSize, if set, is the width of all points in pixels.
	PointSize float32
	// SolidClouds widens the points of a cloud to its [Mesh.PointWidth], up to 128 pixels, so that it
	// hides what is behind it. PointSize overrules it.
	SolidClouds bool
}

// PointWidth returns how wide the points of the mesh's sparsest cloud must be to leave no gaps, in the
// mesh's units. Sprites, splats and primitives of under 256 points are no clouds.
func (m *Mesh) PointWidth() (width float32) {
	for i, p := range m.Primitives {
		if p != nil && p.Topology == Points && !p.hasSprites() && p.Splats == nil {
			if geometries, err := m.prepare(context.Background()); err == nil {
				width = max(width, geometries[i].PointWidth())
			}
		}
	}
	return width
}

// A repaint is what a [Paint] and a tint change of one material. What is zero changes nothing.
type repaint struct {
	of           *Material
	color, tint  Color
	width        float32
	vertexColors bool // set only with a tint
}

// materialOf returns the material that an instance's primitive i is drawn with, or nil if it is hidden.
func (b *frameBuilder) materialOf(in *Instance, i int) *Material {
	primitive, o := in.Mesh.Primitives[i], in.Override(i)
	if o.Hidden {
		return nil
	}
	r := repaint{of: cmp.Or(o.Material, primitive.Material, &plainMaterial), tint: o.Tint}
	colored := o.Material != nil || len(primitive.Colors) > 0
	if o.Tint != (Color{}) {
		r.vertexColors, colored = len(primitive.Colors) > 0, colored || o.Tint.rgb() != RGB(1, 1, 1).rgb()
	}
	if !in.Helper && !colored && (primitive.Material == nil || primitive.Material.Placeholder) {
		r.color = b.paint.Surfaces
		if primitive.Topology == Lines {
			r.color = b.paint.Lines
		}
	}
	if !in.Helper && primitive.Topology == Points {
		r.width = b.paint.PointSize
	}
	if r == (repaint{of: r.of}) {
		return r.of
	}
	return b.repainted.get(r, repaint.apply)
}

// apply makes m the repainted material.
func (r repaint) apply(m *Material) {
	*m = *r.of
	if r.color != (Color{}) {
		*m = Material{BaseColor: r.color, Roughness: 0.45, DoubleSided: m.DoubleSided, Width: m.Width}
		if r.color.A < 1 {
			m.AlphaMode = Blend
		}
	}
	if r.tint != (Color{}) {
		base := cmp.Or(m.baseColor(r.vertexColors), clearBlack)
		if m.AlphaMode == Opaque {
			base.A = 1
		}
		m.BaseColor = base.Tinted(r.tint)
		if r.tint.A < 1 {
			m.AlphaMode, m.Cutout = max(m.AlphaMode, Blend), nil
		}
	}
	m.Width = cmp.Or(r.width, m.Width)
}
