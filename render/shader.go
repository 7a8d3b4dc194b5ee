package render

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/texture"
)

// A Shader colors a material's pixels. Several goroutines call it at once, each with its own batch.
type Shader interface {
	Shade(b *Batch)
}

// ShaderFunc is a function as a [Shader].
type ShaderFunc func(b *Batch)

// Shade calls f.
func (f ShaderFunc) Shade(b *Batch) { f(b) }

// A Batch is up to a couple of hundred visible pixels of one primitive. It is valid during one call.
type Batch struct {
	Pixels []Pixel
	// Instance is the ID of the instance that they show.
	Instance int32

	call     *pipeline.ShaderCall
	sampling *prepared.Inputs

	// What the methods have returned during this call.
	colors  []Color
	vectors []math3d.Vec3
	shadow  lanes.Floats

	probe Pixel // what SampleAt hands to its function
}

// A Pixel is a point of a surface, with its material's maps and factors applied.
type Pixel struct {
	// X and Y count from the picture's top left. In a sub-image, add its Bounds().Min to get the
	// image's own coordinates, which the engine's Camera.Project and Camera.Ray use.
	X, Y int
	// Position, Normal and View, the unit vector toward the eye, are in world space.
	Position, Normal, View math3d.Vec3
	UV                     math3d.Vec2
	BaseColor, Emissive    Color
	Metallic, Roughness    float32

	// Color is the result, and starts as the base color. It is tone-mapped unless the material is
	// unlit. Its alpha counts if the material blends: a mask's holes are cut before the shader runs,
	// unless that is the material's Cutout.
	Color Color
}

// Light sets each pixel's Color as the renderer would, with all lights and shadows, from its
// Normal, BaseColor, Emissive, Metallic and Roughness.
func (b *Batch) Light() {
	if !b.call.Lit {
		return
	}
	in, pixels := b.call.Batch, b.pixels()
	for i, p := range pixels {
		in.Normal.Set(i, p.Normal.Normalize())
		in.SetColor(shade.BaseColor, i, p.BaseColor.rgb())
		in.SetColor(shade.Emissive, i, p.Emissive.rgb())
		in.Slots[shade.Metallic][i], in.Slots[shade.Roughness][i] = p.Metallic, p.Roughness
	}
	in.Illuminate(b.call.Scene, b.call.Material, b.call.Mesh, true)
	for i := range pixels {
		pixels[i].Color = colorOf(in.Light.At(i), pixels[i].BaseColor.A)
	}
}

// Shadow returns the share of the direct light that reaches each pixel past what casts shadows, from
// 0 to 1. Each light counts by its brightness there.
func (b *Batch) Shadow() []float32 {
	b.call.Batch.FindUnshadowed(&b.shadow, b.call.Scene, b.call.Mesh, b.call.Lit)
	return b.shadow[:b.call.Batch.Len]
}

// Tangents returns the unit vectors along which each pixel's U grows and its V falls, square to the
// mesh's own normal: the X and Y of a normal map.
func (b *Batch) Tangents() (tangents, bitangents []math3d.Vec3) {
	c := b.call
	if c.Mesh.Needs&shade.NeedTangent == 0 {
		c.Mesh.Needs |= shade.NeedTangent
		shade.Interpolate(c.Batch, c.Mesh, c.Scene, c.Material)
	}
	tangents, bitangents = extend(&b.vectors, c.Batch.Len), extend(&b.vectors, c.Batch.Len)
	for i := range tangents {
		tangents[i], bitangents[i] = c.Batch.Tangent.At(i), c.Batch.Bitangent.At(i)
	}
	return tangents, bitangents
}

// Sample returns the color of t at each pixel's UV, at the level of detail that suits the mesh's
// own UVs. The result is valid until the shader returns.
func (b *Batch) Sample(t *Texture) []Color {
	coords := &b.call.Batch.Coords[0]
	for i, p := range b.pixels() {
		coords.U[i], coords.V[i] = p.UV.X, p.UV.Y
	}
	return b.sample(t)
}

// SampleAt is [Batch.Sample] at the coordinates that a function gives for each pixel. To find the
// level of detail, it also calls that with the pixel's X, Y, Position and UV moved to where its
// triangle is one step to the right, and one step down.
func (b *Batch) SampleAt(t *Texture, uv func(p *Pixel) math3d.Vec2) []Color {
	in := b.call.Batch
	c, meshCoords := &in.Coords[0], in.Coords[0]
	defer func() { *c = meshCoords }()
	for i, p := range b.pixels() {
		moved := func(x, y int, position math3d.Vec3, by math3d.Vec2) math3d.Vec2 {
			b.probe = p
			b.probe.X, b.probe.Y, b.probe.Position, b.probe.UV = p.X+x, p.Y+y, p.Position.Add(position), p.UV.Add(by)
			return uv(&b.probe)
		}
		stepRight, stepDown := in.PositionSteps(b.call.Mesh, i)
		at := moved(0, 0, math3d.Vec3{}, math3d.Vec2{})
		right := moved(1, 0, stepRight, math3d.V2(c.DuDx[i], c.DvDx[i])).Sub(at)
		down := moved(0, 1, stepDown, math3d.V2(c.DuDy[i], c.DvDy[i])).Sub(at)
		c.U[i], c.V[i], c.DuDx[i], c.DvDx[i], c.DuDy[i], c.DvDy[i] = at.X, at.Y, right.X, right.Y, down.X, down.Y
	}
	return b.sample(t)
}

func (b *Batch) sample(t *Texture) []Color {
	in, m := b.call.Batch, Map{Texture: t}.prepared()
	defer b.sampling.Reset()
	b.sampling.Color(shade.Spare, m, math3d.V3(1, 1, 1))
	b.sampling.Number(shade.Spare+3, m, texture.Alpha, 1, 0)
	b.call.Sample(b.sampling)
	colors := extend(&b.colors, in.Len)
	for i := range colors {
		colors[i] = colorOf(in.Color(shade.Spare, i), in.Slots[shade.Spare+3][i])
	}
	return colors
}

// extend adds n elements to a list, and returns them.
func extend[T any](list *[]T, n int) []T {
	from := len(*list)
	*list = slices.Grow(*list, n)[:from+n]
	return (*list)[from : from+n : from+n]
}

// pixels is Pixels, even if a shader has changed its length.
func (b *Batch) pixels() []Pixel { return b.Pixels[:min(len(b.Pixels), b.call.Batch.Len)] }

func colorOf(c math3d.Vec3, alpha float32) Color { return Color{c.X, c.Y, c.Z, alpha} }

// addShaderInputs makes the inputs fill all of a [Pixel].
func (m *Material) addShaderInputs(in *prepared.Inputs) {
	in.Needs |= shade.NeedUV | shade.NeedNormal | shade.NeedPosition
	if in.Needs&shade.NeedTangent == 0 {
		in.TangentUVs = shade.PlainUVs(0) // for [Batch.Tangents]
	}
	if !in.Has(shade.Roughness) {
		m.addBaseLayer(in)
	}
	if !in.Has(shade.Emissive) {
		in.Color(shade.Emissive, prepared.Map{}, math3d.Vec3{})
	}
}

// Run hands a batch to the material's shader as pixels, and takes their colors back.
func (p *program) Run(c *pipeline.ShaderCall) {
	if c.Scratch == nil {
		c.Scratch = &Batch{sampling: new(prepared.Inputs)}
	}
	in, b := c.Batch, c.Scratch.(*Batch)
	b.Pixels, b.Instance, b.call = prepared.Resized(b.Pixels, in.Len), c.Item.Instance, c
	b.colors, b.vectors = b.colors[:0], b.vectors[:0]
	for i := range b.Pixels {
		x, y := in.InPicture(c.Tile, i)
		base := colorOf(in.Color(shade.BaseColor, i), in.Slots[shade.Alpha][i])
		b.Pixels[i] = Pixel{
			X: x, Y: y,
			Position: in.Position.At(i).Add(c.Eye), Normal: in.Normal.At(i), View: in.View.At(i),
			UV:        math3d.V2(in.Coords[0].U[i], in.Coords[0].V[i]),
			BaseColor: base, Color: base, Emissive: colorOf(in.Color(shade.Emissive, i), 1),
			Metallic: in.Slots[shade.Metallic][i], Roughness: in.Slots[shade.Roughness][i],
		}
	}
	if c.Lit {
		p.material.Shader.Shade(b)
	} else {
		p.material.Cutout.Shade(b)
	}
	for i, p := range b.pixels() {
		in.Light.Set(i, p.Color.rgb())
		in.Slots[shade.Alpha][i] = p.Color.A
	}
}
