package prepared

import (
	"context"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/texture"
)

// A Map is a texture and the coordinates that it is read at.
type Map struct {
	Texture
	UVs shade.UVs
}

// Present reports whether there is a texture.
func (m *Map) Present() bool { return m.Image != nil }

// matches reports whether two maps are read at the same texels.
func (m *Map) matches(n *Map) bool {
	return m.Sampler == n.Sampler && m.UVs == n.UVs && m.Image.Bounds().Size() == n.Image.Bounds().Size()
}

// Inputs say how a batch gets some of a material's values. They are written with [Inputs.Number],
// [Inputs.Color] and [Inputs.Normal], and completed by [Inputs.Link].
type Inputs struct {
	shade.Material
	// Needs are the attributes that the inputs and their shading read.
	Needs shade.Needs

	mapped  []mappedInput
	version derived.Version
	linked  derived.Cache[struct{}]
}

// A mappedInput is a slot that a map fills: with a part of its image, or with its color.
type mappedInput struct {
	Map
	slot    shade.Slot
	part    texture.Part
	isColor bool
	linked  bool
}

// Reset empties the inputs, and keeps their memory.
func (in *Inputs) Reset() {
	clear(in.mapped) // so that textures can be freed
	clear(in.Lookups)
	in.Material = shade.Material{Lookups: in.Lookups[:0], Factors: in.Factors[:0]}
	in.Needs, in.mapped = 0, in.mapped[:0]
	in.version++
}

// Constant gives a slot one value everywhere.
func (in *Inputs) Constant(slot shade.Slot, value float32) { in.factor(slot, false, value, 0) }

// Number makes a slot scale times a part of m, plus bias. A missing map counts as 1.
func (in *Inputs) Number(slot shade.Slot, m Map, part texture.Part, scale, bias float32) {
	mapped := m.Present() && scale != 0
	if mapped {
		in.mapped = append(in.mapped, mappedInput{Map: m, slot: slot, part: part})
	}
	in.factor(slot, mapped, scale, bias)
}

// Color makes three slots c times the color of m.
func (in *Inputs) Color(slot shade.Slot, m Map, c math3d.Vec3) {
	mapped := m.Present() && c != math3d.Vec3{}
	if mapped {
		in.mapped = append(in.mapped, mappedInput{Map: m, slot: slot, isColor: true})
	}
	for k, scale := range [...]float32{c.X, c.Y, c.Z} {
		in.factor(slot+shade.Slot(k), mapped, scale, 0)
	}
}

// Normal makes two slots the X and Y of a normal map, if there is one.
func (in *Inputs) Normal(slot shade.Slot, m Map) {
	if m.Present() {
		in.Number(slot, m, texture.NormalX, 1, 0)
		in.Number(slot+1, m, texture.NormalY, 1, 0)
		in.UseTangents(m.UVs)
	}
}

// UseTangents asks for tangents. Where a mesh has none, they follow the first call's coordinates.
func (in *Inputs) UseTangents(uvs shade.UVs) {
	if in.Needs&shade.NeedTangent == 0 {
		in.Needs |= shade.NeedTangent
		in.TangentUVs = uvs
	}
}

func (in *Inputs) factor(slot shade.Slot, mapped bool, scale, bias float32) {
	in.Uses |= 1 << slot
	if !mapped {
		scale, bias = 0, scale+bias
	}
	if scale != 1 || bias != 0 {
		in.Factors = append(in.Factors, shade.Factor{Slot: slot, Scale: scale, Bias: bias})
	}
}

// Link gathers the maps into as few lookups as it can, and packs their textures. Any worker calls
// it before it shades, so textures that stay hidden are never packed.
func (in *Inputs) Link(ctx context.Context, memory *Allowance) error {
	_, err := in.linked.Get(ctx, in.version, func(*struct{}) (err error) {
		in.Context = ctx
		for i := range in.mapped {
			for _, alone := range [...]bool{false, true} {
				if !in.mapped[i].linked && err == nil {
					err = in.addLookup(ctx, memory, in.mapped[i:], alone)
				}
			}
		}
		return err
	})
	return err
}

// addLookup tries to make one lookup of the first input and of the others that fit beside it: all
// of them, or if alone only those that read the same texture.
func (in *Inputs) addLookup(ctx context.Context, memory *Allowance, inputs []mappedInput, alone bool) (err error) {
	var textures [5]*Texture
	var parts [4]texture.Part
	var taken uint64
	first := &inputs[0]
	l := shade.Lookup{UVs: first.UVs}
	for i := range inputs {
		switch m := &inputs[i]; {
		case m.linked, i > 0 && (!m.matches(&first.Map) || alone && m.Packings != first.Packings):
			continue
		case m.isColor && textures[0] == nil:
			textures[0], l.Color = &m.Texture, m.slot
		case !m.isColor && l.DataLen < len(l.Data):
			textures[1+l.DataLen], parts[l.DataLen], l.Data[l.DataLen] = &m.Texture, m.part, m.slot
			l.DataLen++
		default:
			continue
		}
		taken |= 1 << i
	}
	if l.Texture, err = pack(ctx, memory, &textures, parts); l.Texture == nil {
		return err
	}
	in.Lookups = append(in.Lookups, l)
	in.Needs |= shade.NeedUV << l.UVs.Set
	for i := range inputs {
		inputs[i].linked = inputs[i].linked || taken>>i&1 != 0
	}
	return nil
}
