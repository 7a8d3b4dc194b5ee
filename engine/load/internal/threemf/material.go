package threemf

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"image"
	"strings"

	"github.com/facet/facet/engine/load/internal/archive"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A palette holds what the properties of all parts stand for.
type palette struct {
	materials []*render.Material
	colors    []render.Color
	uvs       []math3d.Vec2

	solids   map[render.Color]uint32 // the materials that are just a color
	images   map[string]*source.Image
	textures []*texture // that are in use
}

// The first two materials are left to the model, which makes one gray and the other white.
const (
	unpainted = iota
	byCorner  // shows the colors of a triangle's corners
)

func newPalette() palette {
	return palette{materials: []*render.Material{unpainted: nil, byCorner: nil}, solids: map[render.Color]uint32{}, images: map[string]*source.Image{}}
}

// A property is what a corner looks like, as places in the palette. Color and uv may be [model.None].
type property struct {
	material, color, uv uint32
	alpha               float32 // of the color
}

var noProperty = property{material: unpainted, color: model.None, uv: model.None}

// A group is a list of properties, of any of the five kinds.
type group struct {
	properties []property
	isMaterial bool      // they are base or composite materials
	texture    *texture  // that they are coordinates in
	base       uint32    // the ID of the group that composites mix
	sources    []float64 // the indices that composites mix, or the IDs of the layers' groups
	methods    []string  // by which the layers from the second on blend
}

type texture struct {
	path     string
	sampler  *render.Texture
	image    *source.Image
	material uint32
	border   image.Point // 1 along an axis where it does not tile at all
	bakes    []bake      // of the stacks that it is the top texture of
}

func (p *palette) add(m *render.Material) uint32 {
	p.materials = append(p.materials, m)
	return uint32(len(p.materials) - 1)
}

// solid returns a material that is just a color.
func (p *palette) solid(color render.Color) uint32 {
	if p.solids[color] == 0 {
		p.solids[color] = p.add(model.Material(color))
	}
	return p.solids[color]
}

// whole returns a material that gives a whole object the look of a property.
func (p *palette) whole(of property) uint32 {
	if of.material != byCorner {
		return of.material
	}
	return p.solid(p.colors[of.color])
}

// colorOf returns the color of a property, with the alpha that it has as a layer.
func (p *palette) colorOf(of property) render.Color {
	if of.material != byCorner {
		return p.materials[of.material].BaseColor
	}
	c := p.colors[of.color]
	c.A = of.alpha
	return c
}

// awaitTextures gives the materials their images. One whose image cannot be had stays gray.
func (p *palette) awaitTextures(src *source.Source) {
	for _, t := range p.textures {
		t.sampler.Image = t.image.Wait()
	}
	for _, t := range p.textures {
		if t.sampler.Image == nil {
			continue
		}
		m := p.materials[t.material]
		m.BaseColor, m.BaseColorMap.Texture = model.White, src.Share(t.sampler)
		for _, b := range t.bakes {
			m = p.materials[b.material]
			m.BaseColor, m.BaseColorMap = model.White, b.baked(src)
		}
	}
}

func (r *partReader) property(groupID, index uint32) property {
	if g := r.groups[groupID]; g != nil && index < uint32(len(g.properties)) {
		return g.properties[index]
	}
	r.src.Warn("some materials or colors are not defined before they are used, and are left out")
	return noProperty
}

var wraps = map[string]render.Wrap{"mirror": render.Mirror, "clamp": render.Clamp, "none": render.Clamp}

// readResource takes in a tag that may be a texture, a group of properties or one of those.
func (r *partReader) readResource(t *tag) {
	switch string(t.name) {
	case "texture2d":
		sampler := &render.Texture{WrapU: wraps[t.text("tilestyleu")], WrapV: wraps[t.text("tilestylev")]}
		if t.text("filter") == "nearest" {
			sampler.MagFilter, sampler.MinFilter = render.Nearest, render.Nearest
		}
		border := map[string]int{"none": 1}
		r.textures[t.index("id")] = &texture{path: t.text("path"), sampler: sampler, border: image.Pt(border[t.text("tilestyleu")], border[t.text("tilestylev")])}
		r.src.Reserve(bytesPerEntity + int64(len(t.value("path"))))
	case "basematerials", "colorgroup", "texture2dgroup", "compositematerials", "multiproperties":
		r.group = &group{base: t.index("matid"), sources: append(t.numbers("matindices"), t.numbers("pids")...)}
		r.group.isMaterial, r.group.methods = t.is("basematerials") || t.is("compositematerials"), strings.Fields(t.text("blendmethods"))
		if t.is("multiproperties") && len(r.group.sources) > mostLayers {
			r.src.Warn("only the first %d layers of a surface are drawn", mostLayers)
		}
		if r.groups[t.index("id")] = r.group; t.is("texture2dgroup") {
			r.group.texture = r.useTexture(t.index("texid"))
		}
		r.src.Reserve(bytesPerEntity + 8*int64(len(r.group.sources)+2*len(t.value("blendmethods"))))
	case "base":
		m := model.Material(readColor(t, "displaycolor"))
		m.BaseColor.A = cmp.Or(m.BaseColor.A, 1) // CAD programs write 0 for what is opaque
		if m.Name = t.text("name"); m.BaseColor.A < 1 {
			m.AlphaMode = render.Blend
		}
		r.src.Reserve(bytesPerEntity + int64(len(m.Name)))
		r.addProperty(property{material: r.palette.add(m), color: model.None, uv: model.None})
	case "color":
		r.addColor(readColor(t, "color"))
	case "composite":
		r.addColor(r.mix(t.numbers("values")))
	case "tex2coord":
		r.palette.uvs = append(r.palette.uvs, model.UV(t.number("u"), t.number("v")))
		p := noProperty
		if r.group.texture != nil {
			p.material, p.uv = r.group.texture.material, uint32(len(r.palette.uvs)-1)
		}
		r.addProperty(p)
	case "multi":
		r.addMulti(t.numbers("pindices"))
	}
}

func (r *partReader) addProperty(p property) {
	const bytesPerProperty = 64
	r.group.properties = append(r.group.properties, p)
	r.src.Reserve(bytesPerProperty)
}

// addColor adds a color for corners. Its alpha counts only where it is a layer over others.
func (r *partReader) addColor(c render.Color) {
	r.palette.colors = append(r.palette.colors, render.RGB(c.R, c.G, c.B))
	r.addProperty(property{byCorner, uint32(len(r.palette.colors) - 1), model.None, c.A})
}

func readColor(t *tag, name string) render.Color {
	if len(t.value(name)) == 0 {
		return model.Gray
	}
	color, ok := parseColor(t.value(name))
	if !ok {
		t.fail(name, "%.40q is not #RRGGBB or #RRGGBBAA", t.value(name))
	}
	return color
}

// parseColor reads #RRGGBB or #RRGGBBAA.
func parseColor(text []byte) (color render.Color, ok bool) {
	rgba, err := hex.AppendDecode(nil, bytes.TrimPrefix(bytes.TrimSpace(text), []byte("#")))
	if err != nil || len(rgba) < 3 || len(rgba) > 4 {
		return color, false
	}
	rgba = append(rgba, 255)
	return model.Linear(render.Color{R: float32(rgba[0]), G: float32(rgba[1]), B: float32(rgba[2]), A: float32(rgba[3]) / 255}, 255), true
}

// useTexture returns a texture, or nil, and asks for its image.
func (r *partReader) useTexture(id uint32) *texture {
	t, p := r.textures[id], &r.palette
	if t == nil {
		r.src.Warn("texture %d is not defined before it is used, and is left out", int32(id))
		return nil
	}
	if p.images[archive.Fold(t.path)] == nil {
		p.images[archive.Fold(t.path)] = r.src.ImageFrom(t.path, func() []byte { return r.archive.ReadAll(t.path) })
	}
	if t.image == nil {
		t.image, t.material = p.images[archive.Fold(t.path)], p.add(model.Material(model.Gray))
		p.textures = append(p.textures, t)
	}
	return t
}

// mix returns the mean of a composite's base materials. Shares that are all zero count as equal.
func (r *partReader) mix(shares []float64) render.Color {
	var sum math3d.Vec3
	var total float32
	for i, share := range shares[:min(len(shares), len(r.group.sources))] {
		if m := r.palette.materials[r.property(r.group.base, model.Index(r.group.sources[i])).material]; m != nil {
			weight := max(model.Unit(float32(share)), 1e-9)
			sum, total = sum.Add(math3d.V3(m.BaseColor.R, m.BaseColor.G, m.BaseColor.B).Scale(weight)), total+weight
		}
	}
	if total == 0 {
		return model.Gray
	}
	return render.RGB(model.Unit(sum.X/total), model.Unit(sum.Y/total), model.Unit(sum.Z/total))
}
