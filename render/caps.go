package render

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"

	"github.com/facet/facet/internal/solid"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
)

// capMaterials tell neighboring parts apart as a drawing does: by tint and by the slant of their
// hatching. They are mostly emissive, so that a cut reads whichever way it faces.
var capMaterials = sync.OnceValue(func() (materials []*Material) {
	stripes := image.NewGray(image.Rect(0, 0, 16, 1))
	for x := range stripes.Pix {
		stripes.Pix[x] = 255
	}
	copy(stripes.Pix, []uint8{140, 140, 140})
	hatching := &Texture{Image: stripes}
	const linesAcross = 110
	for i, tint := range []Color{
		RGB(0.85, 0.38, 0.22), RGB(0.25, 0.5, 0.8), RGB(0.85, 0.68, 0.25), RGB(0.3, 0.62, 0.42),
		RGB(0.6, 0.4, 0.75), RGB(0.25, 0.65, 0.68), RGB(0.8, 0.42, 0.55),
	} {
		m := Map{Texture: hatching, Transform: &UVTransform{Rotation: math.Pi / 4 * float32(1-i%2*2), Scale: math3d.V2(linesAcross, linesAcross)}}
		half := colorOf(tint.rgb().Scale(0.5), 1)
		materials = append(materials, &Material{BaseColor: half, BaseColorMap: m, Emissive: half, EmissiveMap: m, Roughness: 1})
	}
	return materials
})

// A cutter finds the cuts of sections through a frame's solids, and keeps them until either changes.
// It refers to nothing of the caller's.
type cutter struct {
	placed, last []solid.Placed
	remainders   []remainder // by instance
	solid        *solid.Solid
	sections     []math3d.Plane
	cuts         []cut

	// These are set while it is a job.
	ctx       context.Context
	instances []Instance
}

// A cut is where a section runs through a part.
type cut struct {
	pipeline.Cap
	square Instance
}

// addCaps adds an item for each cut.
func (b *frameBuilder) addCaps(run *pipeline.Runner, o *Options, f *Frame) {
	if !o.Caps || o.Shading == Wireframe || len(f.Sections) == 0 {
		b.cutter = cutter{}
		return
	}
	out := &b.frame
	b.cutter.update(run, f.casters(), f.Sections[:min(len(f.Sections), pipeline.MaxCappedSections)])
	for i := range b.cutter.cuts {
		c, first := &b.cutter.cuts[i], len(out.Items)
		out.Items = b.appendItems(run, out.Items, &c.square, prepared.Model(o.Shading))
		if first < len(out.Items) {
			out.Items[first].Cap, out.Items[first].Primitive = &c.Cap, -1
		}
	}
}

func (c *cutter) update(run *pipeline.Runner, instances []Instance, sections []math3d.Plane) {
	c.ctx, c.instances, c.placed = run.Context(), instances, prepared.Resized(c.placed, len(instances))
	c.remainders = prepared.Resized(c.remainders, len(instances))
	run.Each(len(instances), c)
	c.ctx, c.instances = nil, nil
	c.placed = slices.DeleteFunc(c.placed, func(p solid.Placed) bool { return p.Mesh == nil })
	if run.Err() != nil {
		return
	}
	if c.solid == nil || !slices.Equal(c.placed, c.last) {
		assembled, err := solid.Assemble(run.Context(), c.placed, c.solid)
		if run.Fail(err) {
			return
		}
		c.solid, c.last, c.sections = assembled, append(c.last[:0], c.placed...), c.sections[:0]
	}
	if !slices.Equal(c.sections, sections) {
		c.sections, c.cuts = append(c.sections[:0], sections...), c.cuts[:0]
		for k := range sections {
			c.cut(k)
		}
	}
}

// Do mends one instance's mesh.
func (c *cutter) Do(_, i int) {
	in := &c.instances[i]
	c.placed[i] = solid.Placed{WorldFromMesh: in.WorldFromMesh, ID: in.ID}
	if in.Mesh != nil && !in.Helper && in.WorldFromMesh.IsFinite() {
		whole, _ := in.Mesh.mend(c.ctx) // it fails only when ctx ends, which the runner notes
		c.placed[i].Mesh = c.remainders[i].of(c.ctx, in, whole)
	}
}

// A remainder is the solid of an instance without its hidden and ghosted primitives, whose caps
// would cover what they are meant to reveal.
type remainder struct {
	whole, rest *solid.Mesh
	omitted     []bool
}

// of returns the remainder of an instance whose whole mesh is mended, or nil if there is none.
func (r *remainder) of(ctx context.Context, in *Instance, whole *solid.Mesh) *solid.Mesh {
	if in.Appearance == nil || whole == nil {
		return whole
	}
	r.omitted = prepared.Resized(r.omitted, len(in.Mesh.Primitives))
	for i, was := range r.omitted {
		o := in.Override(i)
		r.omitted[i] = o.Hidden || o.Tint != (Color{}) && o.Tint.A < 1
		if r.omitted[i] != was {
			r.rest = nil
		}
	}
	switch {
	case !slices.Contains(r.omitted, true):
		return whole
	case !slices.Contains(r.omitted, false):
		return nil
	case r.whole != whole || r.rest == nil:
		var kept Mesh
		for i, p := range in.Mesh.Primitives {
			if !r.omitted[i] {
				kept.Primitives = append(kept.Primitives, p)
			}
		}
		r.whole = whole
		r.rest, _ = kept.mend(ctx)
	}
	return r.rest
}

// cut adds one section's cuts. They all draw the very same square, so that parts that overlap have
// equal depths there, and one of them wins cleanly.
func (c *cutter) cut(k int) {
	section, first, all := c.sections[k].Normalize(), len(c.cuts), math3d.EmptyBox()
	squareAround := func(box math3d.Box) math3d.Mat4 {
		reach := box.Size().Len() * 0.501
		return math3d.Compose(section.ClosestPoint(box.Center()), math3d.Upright(section.Normal.Neg()), math3d.V3(reach, reach, reach))
	}
	for _, part := range c.solid.Parts {
		origin, box := part.WorldFromMesh.Point(math3d.Vec3{}), math3d.EmptyBox()
		outline := part.Outline(c.sections[k], origin)
		for _, p := range outline {
			box = box.Extend(p.Add(origin))
		}
		if len(outline) > 0 {
			material := capMaterials()[uint32(part.ID)%uint32(len(capMaterials()))]
			c.cuts, all = append(c.cuts, cut{
				pipeline.Cap{Section: k, Outline: outline, Origin: origin, Around: squareAround(box)},
				Instance{Mesh: &squareMesh, Material: material, ID: part.ID},
			}), all.Union(box)
		}
	}
	square := squareAround(all)
	for i := range c.cuts[first:] {
		c.cuts[first+i].square.WorldFromMesh = square
	}
}
