package threemf

import (
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Multiproperties lay colors and textures over one another. Colors alone blend into a corner's color.
// With a texture, the layers are baked into a copy of it.

// mostLayers is how many are blended, and mostBakes how many copies of one texture there may be.
const mostLayers, mostBakes = 6, 16

// A layer is a texture, or else a color.
type layer struct {
	texture  *texture
	color    render.Color
	multiply bool
}

// A stack is layers from the bottom up.
type stack struct {
	layers     [mostLayers]layer
	count      int
	onMaterial bool     // the first layer is a base or composite material
	top        *texture // whose coordinates the textures share
}

// A bake is a material that shows a stack with textures.
type bake struct {
	stack
	material uint32
}

// addMulti adds the property that layers make. Indices that are left out are 0.
func (r *partReader) addMulti(indices []float64) {
	var s stack
	var places [mostLayers]property
	top := noProperty
	for i, id := range r.group.sources[:min(len(r.group.sources), mostLayers)] {
		index := uint32(0)
		if i < len(indices) {
			index = model.Index(indices[i])
		}
		g, p := r.groups[model.Index(id)], r.property(model.Index(id), index)
		if p.material == unpainted {
			continue
		}
		l := layer{texture: g.texture, multiply: i > 0 && i <= len(r.group.methods) && r.group.methods[i-1] == "multiply"}
		if l.texture != nil && p.uv != model.None {
			s.top, top = l.texture, p
		} else {
			l.texture, l.color = nil, r.palette.colorOf(p)
		}
		s.onMaterial = s.onMaterial || s.count == 0 && g.isMaterial
		s.layers[s.count], places[s.count] = l, p
		s.count++
	}
	if s.count == 0 {
		r.addProperty(noProperty)
		return
	}
	if s.top == nil {
		r.addColor(s.blend(nil))
		return
	}
	// A product needs no copy for each color: that can stay with the corner.
	product := !s.onMaterial && !slices.ContainsFunc(s.layers[1:s.count], func(l layer) bool { return !l.multiply })
	for i, p := range places[:s.count] {
		switch l := &s.layers[i]; {
		case l.texture == nil && product:
			top.color, l.color = p.color, model.White
		case l.texture != nil && r.palette.uvs[p.uv] != r.palette.uvs[top.uv]:
			r.src.Warn("layered textures have different coordinates: only the top one is drawn")
			*l = layer{}
		}
	}
	top.material = r.bakedMaterial(&s)
	r.addProperty(top)
}

func (r *partReader) bakedMaterial(s *stack) uint32 {
	t := s.top
	i := slices.IndexFunc(t.bakes, func(b bake) bool { return b.stack == *s })
	switch {
	case i >= 0:
		return t.bakes[i].material
	case len(t.bakes) == mostBakes:
		r.src.Warn("a texture is layered with more than %d colors: the first stands in for the rest", mostBakes)
		return t.bakes[0].material
	}
	r.src.Reserve(2 * bytesPerEntity)
	t.bakes = append(t.bakes, bake{*s, r.palette.add(model.Material(model.Gray))})
	return t.bakes[len(t.bakes)-1].material
}

// blend returns the color of a stack, in linear light, by chapter 5 of the materials extension.
func (s *stack) blend(texel func(*texture) render.Color) render.Color {
	var ground math3d.Vec3
	var sum math3d.Vec4
	for i, l := range s.layers[:s.count] {
		if l.texture != nil {
			l.color = texel(l.texture)
		}
		switch c := math3d.V4(l.color.R, l.color.G, l.color.B, l.color.A); {
		case i == 0:
			ground, sum = c.XYZ(), math3d.V4(c.X, c.Y, c.Z, 1)
		case i == 1 && s.onMaterial: // the layers above a material are blended first, and then put on it
			sum = c
		case l.multiply:
			sum = math3d.V4(float32(sum.X*c.X), float32(sum.Y*c.Y), float32(sum.Z*c.Z), float32(sum.W*c.W))
		default:
			sum = sum.Scale(1 - c.W).Add(math3d.V4(c.X, c.Y, c.Z, 1).Scale(c.W))
		}
	}
	if s.onMaterial {
		ground = ground.Scale(1 - sum.W).Add(sum.XYZ().Scale(sum.W))
		return render.RGB(ground.X, ground.Y, ground.Z)
	}
	return render.RGB(sum.X, sum.Y, sum.Z)
}

// encodingSteps are enough to tell the darkest levels of sRGB apart.
const encodingSteps = 1 << 14

var encoding = sync.OnceValue(func() *[encodingSteps + 1]uint8 {
	var table [encodingSteps + 1]uint8
	for i := range table {
		table[i] = uint8(float64(255*fmath.ToSRGB(float64(i)/encodingSteps)) + 0.5)
	}
	return &table
})

// baked returns the stack as one map, of the top texture's size. A decal, which has nothing outside
// its image, gets a border of what lies below it.
func (s *stack) baked(src *source.Source) render.Map {
	size, border := s.top.sampler.Image.Bounds().Size(), s.top.border
	if s.layers[0].texture == s.top {
		border = image.Point{}
	}
	whole, table := size.Add(border.Mul(2)), encoding()
	encode := func(light float32) uint8 { return table[int(float32(model.Unit(light)*encodingSteps)+0.5)] }
	img := model.Paint(src, whole, func(at image.Point) color.NRGBA {
		c := s.blend(func(t *texture) render.Color { return t.texel(at.Sub(border), size) })
		return color.NRGBA{R: encode(c.R), G: encode(c.G), B: encode(c.B), A: 255}
	})
	t := s.top.sampler
	share := func(of image.Point) math3d.Vec2 {
		return math3d.V2(float32(of.X)/float32(whole.X), float32(of.Y)/float32(whole.Y))
	}
	return render.Map{
		Texture:   &render.Texture{Image: img, WrapU: t.WrapU, WrapV: t.WrapV, MagFilter: t.MagFilter, MinFilter: t.MinFilter},
		Transform: &render.UVTransform{Offset: share(border), Scale: share(size)},
	}
}

// texel returns the linear color at a place in the image, were it stretched to size. Outside it, and
// in an image that cannot be had, that is clear.
func (t *texture) texel(at, size image.Point) render.Color {
	img := t.sampler.Image
	if img == nil || !at.In(image.Rectangle{Max: size}) {
		return render.Color{}
	}
	c := model.Texel(img, at, size)
	return model.Linear(render.Color{R: float32(c.R), G: float32(c.G), B: float32(c.B), A: float32(c.A) / 255}, 255)
}
