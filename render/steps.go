package render

import (
	"context"
	"fmt"
	"sync"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/internal/texture"
	"github.com/facet/facet/math3d"
)

// steps say how a batch gets some of a material's values. They are written with [steps.number],
// [steps.color] and [steps.normal], and completed by [steps.link].
type steps struct {
	shade.Material
	needs   shade.Needs
	inputs  []input
	linking sync.Once
}

// An input is a slot that a map fills: with a part of its image, or with its color.
type input struct {
	Map
	slot    shade.Slot
	part    texture.Part
	isColor bool
	linked  bool
}

func (s *steps) reset() {
	clear(s.inputs) // so that textures can be freed
	clear(s.Lookups)
	*s = steps{Material: shade.Material{Lookups: s.Lookups[:0], Factors: s.Factors[:0]}, inputs: s.inputs[:0]}
}

// number makes a slot scale times a part of m, plus bias. A missing map counts as 1.
func (s *steps) number(slot shade.Slot, m Map, part texture.Part, scale, bias float32) {
	mapped := m.present() && scale != 0
	if mapped {
		s.inputs = append(s.inputs, input{Map: m, slot: slot, part: part})
	}
	s.factor(slot, mapped, scale, bias)
}

// color makes three slots c times the color of m.
func (s *steps) color(slot shade.Slot, m Map, c Color) {
	mapped := m.present() && c.rgb() != math3d.Vec3{}
	if mapped {
		s.inputs = append(s.inputs, input{Map: m, slot: slot, isColor: true})
	}
	for k, scale := range [...]float32{c.R, c.G, c.B} {
		s.factor(slot+shade.Slot(k), mapped, scale, 0)
	}
}

// alpha makes a slot scale times the alpha of m.
func (s *steps) alpha(slot shade.Slot, m Map, scale float32) {
	s.number(slot, m, texture.Alpha, scale, 0)
}

// normal makes two slots the X and Y of a normal map, if there is one.
func (s *steps) normal(slot shade.Slot, m Map) {
	if m.present() {
		s.number(slot, m, texture.NormalX, 1, 0)
		s.number(slot+1, m, texture.NormalY, 1, 0)
		s.useTangents(m)
	}
}

// useTangents asks for tangents, which follow the first map that does so.
func (s *steps) useTangents(m Map) {
	if s.needs&shade.NeedTangent == 0 {
		s.needs |= shade.NeedTangent
		s.TangentUVs = m.uvs()
	}
}

func (s *steps) factor(slot shade.Slot, mapped bool, scale, bias float32) {
	s.Uses |= 1 << slot
	if !mapped {
		scale, bias = 0, scale+bias
	}
	if scale != 1 || bias != 0 {
		s.Factors = append(s.Factors, shade.Factor{Slot: slot, Scale: scale, Bias: bias})
	}
}

// ready completes some steps of a program when a worker first needs them, so that textures that
// stay hidden are never packed.
func (w *worker) ready(p *program, s *steps) *shade.Material {
	s.linking.Do(func() {
		if err := s.link(w.ctx); err != nil {
			w.failure = fmt.Errorf("material %q: %w", p.Name, err)
		}
	})
	return &s.Material
}

// link gathers the inputs into as few lookups as it can, and finds their sheets.
func (s *steps) link(ctx context.Context) error {
	for i := range s.inputs {
		for _, alone := range [...]bool{false, true} {
			if s.inputs[i].linked {
				break
			}
			if err := s.linkFrom(ctx, s.inputs[i:], alone); err != nil {
				return err
			}
		}
	}
	return nil
}

// linkFrom tries to make a lookup of the first input, and of the others that fit beside it.
func (s *steps) linkFrom(ctx context.Context, inputs []input, alone bool) (err error) {
	first := inputs[0]
	var r recipe
	var taken uint64
	l := shade.Lookup{UVs: first.uvs()}
	for i, in := range inputs {
		switch {
		case in.linked, i > 0 && (!in.matches(first.Map) || alone && in.Texture != first.Texture):
			continue
		case in.isColor && r.textures[0] == nil:
			r.textures[0], l.Color = in.Texture, in.slot
		case !in.isColor && l.DataLen < len(l.Data):
			r.textures[1+l.DataLen], r.parts[l.DataLen], l.Data[l.DataLen] = in.Texture, in.part, in.slot
			l.DataLen++
		default:
			continue
		}
		taken |= 1 << i
	}
	if l.Sheet, err = r.sheet(ctx); l.Sheet != nil {
		s.Lookups = append(s.Lookups, l)
		s.needs |= shade.NeedUV << l.UVs.Set
		for i := range inputs {
			inputs[i].linked = inputs[i].linked || taken>>i&1 != 0
		}
	}
	return err
}

func (m Map) present() bool { return m.Texture != nil && m.Texture.Image != nil }

// matches reports whether two maps are read at the same texels.
func (m Map) matches(n Map) bool {
	return m.Texture.sampler() == n.Texture.sampler() && m.uvs() == n.uvs() &&
		m.Texture.Image.Bounds().Size() == n.Texture.Image.Bounds().Size()
}

func (m Map) uvs() shade.UVs {
	uvs := shade.PlainUVs(min(max(m.UVSet, 0), 1))
	if t := m.Transform; t != nil {
		sin, cos := fmath.Sincos(float64(t.Rotation))
		uvs.U = math3d.V2(float32(cos), float32(sin)).Mul(t.Scale)
		uvs.V = math3d.V2(float32(-sin), float32(cos)).Mul(t.Scale)
		uvs.Offset = t.Offset
	}
	return uvs
}
