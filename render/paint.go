package render

import "cmp"

// Paint changes the materials of whatever is drawn, but for helpers. The zero value changes nothing.
type Paint struct {
	// Surfaces and Lines, if set, make plastic of that color out of the primitives that have no
	// colors of their own, and no material but a placeholder. Points count as surfaces.
	Surfaces, Lines Color
	// PointSize, if set, is the width of all points in pixels.
	PointSize float32
}

// A repaint is what a [Paint] changes of one material. A zero color or width stays as it is.
type repaint struct {
	of    *Material
	color Color
	width float32
}

// A painter makes a frame's repainted materials, and keeps their memory for the next.
type painter struct {
	paint     Paint
	byRepaint map[repaint]*Material
	all       []*Material
}

// materialOf returns the material that one of an instance's primitives is drawn with.
func (p *painter) materialOf(in *Instance, primitive *Primitive) *Material {
	r := repaint{of: in.materialOf(primitive)}
	if in.Material == nil && len(primitive.Colors) == 0 && (primitive.Material == nil || primitive.Material.Placeholder) {
		r.color = p.paint.Surfaces
		if primitive.Topology == Lines {
			r.color = p.paint.Lines
		}
	}
	if primitive.Topology == Points {
		r.width = p.paint.PointSize
	}
	if in.Helper || r == (repaint{of: r.of}) {
		return r.of
	}
	if m := p.byRepaint[r]; m != nil {
		return m
	}
	if p.byRepaint == nil {
		p.byRepaint = map[repaint]*Material{}
	}
	if len(p.byRepaint) == len(p.all) {
		p.all = append(p.all, new(Material))
	}
	m := p.all[len(p.byRepaint)]
	*m, p.byRepaint[r] = r.material(), m
	return m
}

func (r repaint) material() Material {
	m := *r.of
	if r.color != (Color{}) {
		m = Material{BaseColor: r.color, Roughness: 0.45, DoubleSided: m.DoubleSided, Width: m.Width}
		if r.color.A < 1 {
			m.AlphaMode = Blend
		}
	}
	m.Width = cmp.Or(r.width, m.Width)
	return m
}

// reset lets go of the frame's materials.
func (p *painter) reset() {
	for _, m := range p.all[:len(p.byRepaint)] {
		*m = Material{}
	}
	clear(p.byRepaint)
}
