package render

import (
	"cmp"
	"errors"
	"image"
	"math"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/ibl"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/splat"
)

// A frameBuilder puts one [Frame] after another into the pipeline's terms, in the same memory.
type frameBuilder struct {
	frame     pipeline.Frame
	triangles int // in the frame's instances
	programs  pool[programKey, program]
	repainted pool[repaint, Material]
	stale     staleMeshes
	splats    splat.View
	wire      Material
	floor     Instance

	paint       Paint
	maxStretch  float32
	environment ibl.Environment // the frame's, at its intensity

	cutter      cutter
	sprites     []*spriteQuads
	spritesUsed int
}

// squareMesh is a white, matte square that faces +Y.
var squareMesh = Mesh{Primitives: []*Primitive{{
	Positions: []math3d.Vec3{{X: -1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}, {X: 1, Z: -1}},
	Indices:   []uint32{0, 1, 2, 0, 2, 3},
	UVs:       [2][]math3d.Vec2{spriteUVs[:]},
	Material:  &Material{BaseColor: RGB(1, 1, 1), Roughness: 1, IOR: 1, AlphaMode: Blend},
}}}

// build returns a frame that is valid until release.
func (b *frameBuilder) build(run *pipeline.Runner, o *Options, f *Frame, size image.Point) *pipeline.Frame {
	out := &b.frame
	out.Camera = pipeline.NewCamera(pipeline.View(f.View), size.X, size.Y)
	out.Camera.Samples = raster.Pattern(cmp.Or(o.Samples, 4))
	out.Sections, out.Shadows, out.Softness = f.Sections, o.Shadows, o.Softness
	b.maxStretch, b.paint = float32(o.Anisotropy), o.Paint
	b.addLight(o, new(o.Lighting.applyTo(*f)))
	b.addBackground(o)
	out.Scene.Fog, out.Occlusion, out.Edges = shade.Fog(o.Fog), o.Occlusion, o.Edges
	if o.Occlusion {
		out.LightingNeeds |= shade.NeedPosition
	}

	b.stale.prepare(run, f.Instances)
	for i := range f.Instances {
		out.Items = b.appendItems(run, out.Items, &f.Instances[i], prepared.Model(o.Shading))
	}
	out.ProjectSplats(run, &b.splats)
	b.triangles = 0
	for i := range out.Items {
		if g := out.Items[i].Geometry; !g.Segments {
			b.triangles += len(g.Triangles)
		}
	}
	b.addCaps(run, o, f)
	if o.Shadows || o.Ground {
		b.addCasters(run, f, o.Ground)
	}
	if o.Ground && out.CasterBounds.Diagonal() > 0 {
		out.Floor = pipeline.NewFloor(out.CasterBounds, f.up(), &out.Camera)
		out.Floor.Partial = f.Partial
		if reach := 4 * out.CasterBounds.Diagonal(); o.Shadows && o.Softness == 0 { // that holds the shadows of a low sun
			place := math3d.Compose(out.Floor.Center, math3d.Upright(f.up()), math3d.V3(reach, reach, reach))
			b.floor = Instance{Mesh: &squareMesh, WorldFromMesh: place, Helper: true}
			out.Items = b.appendItems(run, out.Items, &b.floor, prepared.ShadowCatcher)
		}
	}
	return out
}

// release lets go of the caller's frame and of all that it refers to.
func (b *frameBuilder) release() {
	b.programs.reset((*program).release)
	b.repainted.reset(func(m *Material) { *m = Material{} })
	b.splats.Release()
	clear(b.sprites[b.spritesUsed:])
	b.sprites, b.spritesUsed = b.sprites[:b.spritesUsed], 0
	b.environment = ibl.Environment{}
	old := b.frame
	clear(old.Items)
	clear(old.Casters)
	b.frame = pipeline.Frame{Items: old.Items[:0], Casters: old.Casters[:0], Lights: old.Lights[:0]}
}

// appendItems appends an item for each of an instance's primitives.
func (b *frameBuilder) appendItems(run *pipeline.Runner, items []pipeline.Item, in *Instance, model prepared.Model) []pipeline.Item {
	if in.Mesh == nil || run.Err() != nil {
		return items
	}
	geometries, err := in.Mesh.prepare(run.Context())
	if run.Fail(err) {
		return items
	}
	for i, primitive := range in.Mesh.Primitives {
		g := &geometries[i]
		if primitive != nil && primitive.Splats != nil && model != prepared.DepthOnly {
			b.addSplats(run, in, i)
		}
		if primitive == nil || len(g.Triangles) == 0 {
			continue
		}
		material := b.materialOf(in, i)
		if material == nil || model == prepared.DepthOnly && (g.Segments || material.AlphaMode == Additive || !primitive.Shows(material)) {
			continue
		}
		worldFromMesh := &in.WorldFromMesh
		if primitive.hasSprites() {
			g, worldFromMesh = b.faceSprites(run, primitive, in)
		}
		it := pipeline.Item{
			Geometry: g, WorldFromMesh: worldFromMesh, Instance: in.ID, Primitive: int32(i),
			FirstID: raster.Fanout, Helper: in.Helper,
		}
		if g.Points && b.paint.SolidClouds && b.paint.PointSize == 0 && !in.Helper {
			_, _, scale := worldFromMesh.Decompose()
			it.PointWidth = g.PointWidth() * max(scale.Abs().X, scale.Abs().Y, scale.Abs().Z)
		}
		if n := len(items); n > 0 {
			it.FirstID = items[n-1].EndID()
		}
		if len(g.Triangles) > math.MaxInt32-2*raster.Fanout-int(it.FirstID) {
			run.Fail(errors.New("a frame cannot hold more than 2³¹ triangles"))
			return items
		}
		p := b.programs.get(programKey{b.styleOf(&it, material, model), len(primitive.Colors) > 0}, programKey.compile)
		it.Program, p.Surface.MaxStretch = &p.Program, b.maxStretch
		b.frame.Transmissive = b.frame.Transmissive || p.Surface.Has(shade.Transmission)
		if p.material.Shader != nil {
			it.Shader = p
		}
		if p.material.Cutout != nil {
			it.Cutout = p
		}
		items = append(items, it)
	}
	return items
}

// styleOf returns how an item is drawn in a pass with the given model.
func (b *frameBuilder) styleOf(it *pipeline.Item, m *Material, model prepared.Model) style {
	if model == prepared.DepthOnly || model == prepared.ShadowCatcher {
		return style{m, model}
	}
	if it.Helper {
		model = prepared.PBR
	}
	switch g := it.Geometry; {
	case model == prepared.Wireframe && !g.Segments:
		it.Wireframe = true
		return style{&b.wire, prepared.Unlit}
	case g.Segments && !g.HasNormals && !m.Unlit && model != prepared.Unlit:
		return style{m, prepared.Emitting}
	case g.Segments && (!g.HasNormals || model == prepared.Wireframe), m.Unlit && model != prepared.Normals:
		return style{m, prepared.Unlit}
	}
	return style{m, model}
}
