package world

import (
	"iter"
	"sync/atomic"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// A Body is a posed mesh at its place in the world. It is only to be read.
type Body struct {
	render.Instance
	Slot     Slot
	Geometry *Geometry  // of the posed mesh
	Box      math3d.Box // around it in the world

	rest      *Geometry  // of the mesh before any pose
	pose      *posedCopy // nil if there is none
	indexed   bool       // it is not if there is nothing to see
	layer     Layer
	triangles int // as counted in World.triangles
	scans     int // and in World.scans
	space     trace.Space
	flat      bool // the space is of no use
}

func (b *Body) place(instance *render.Instance, rest *Geometry, pose *Pose) {
	b.Instance, b.rest, b.Geometry = *instance, rest, rest
	if rest == nil {
		b.pose, b.Box = nil, math3d.EmptyBox()
		return
	}
	if pose.Skinned {
		b.WorldFromMesh = skinSpace(&b.WorldFromMesh)
	}
	b.setSpace(&b.WorldFromMesh)
	if !pose.Skinned && len(pose.Weights) == 0 {
		b.pose, b.Mesh, b.Box = nil, rest.Mesh, rest.Bounds.Transform(b.WorldFromMesh)
		return
	}
	b.setPose(pose)
}

func (b *Body) setSpace(m *math3d.Mat4) {
	axis := func(i int) fmath.Vec3 { return fmath.Widen(math3d.V3(m[4*i], m[4*i+1], m[4*i+2])) }
	x, y, z := axis(0), axis(1), axis(2)
	volume := x.Cross(y).Dot(z)
	row := func(u, v fmath.Vec3) math3d.Vec3 { return u.Cross(v).Scale(1 / volume).Narrow() }
	rows := [3]math3d.Vec3{row(y, z), row(z, x), row(x, y)}
	b.space = trace.Space{Origin: math3d.V3(m[12], m[13], m[14]), Rows: rows, Turns: rows != [3]math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}}}

	// Axes that lie nearly in one plane would blow a ray's rounding up.
	const flatness = 1e-3
	square := volume*volume > flatness*flatness*x.Dot(x)*y.Dot(y)*z.Dot(z)
	b.flat = !square || !rows[0].IsFinite() || !rows[1].IsFinite() || !rows[2].IsFinite()
}

// ToMesh brings a ray to the space of a mesh that is not flat, and keeps distances as its parameter.
func (b *Body) ToMesh(ray math3d.Ray) math3d.Ray { return b.space.Bring(ray) }

// target returns the body as the kernel for rays knows it.
func (b *Body) target() bvh.Target {
	if b.Geometry == nil || b.flat {
		return bvh.Target{Octree: &noOctree}
	}
	return bvh.Target{Space: b.space, Octree: &b.Geometry.octree}
}

var noOctree atomic.Pointer[trace.Tree]

// Index returns the tree for one query of the body's triangles, in its mesh's space.
func (b *Body) Index() *spatial.Octree { return b.Geometry.Triangles.Index() }

// WorldTriangle returns the triangle that the body's index knows by a number.
func (b *Body) WorldTriangle(number int) math3d.Triangle {
	return b.Geometry.Triangles.Triangle(number).Transform(b.WorldFromMesh)
}

// Within yields, in world space, the elements of one of the geometry's lists that are in cells
// which pass. They may come more than once.
func (b *Body) Within(list *spatial.Mesh, passes func(math3d.Box) bool) iter.Seq2[int, math3d.Triangle] {
	// Only a literal is inlined, without which the caller's variables would go to the heap.
	return func(yield func(int, math3d.Triangle) bool) {
		list.Index().Triangles(b.WorldFromMesh, passes)(yield)
	}
}

// source returns a primitive of the mesh before any pose, with what it is drawn with. Both are nil
// if the list was cut short with no call of Changed.
func (b *Body) source(primitive int) (*render.Primitive, *render.Material) {
	if uint(primitive) >= uint(len(b.rest.Mesh.Primitives)) {
		return nil, nil
	}
	p := b.rest.Mesh.Primitives[primitive]
	if m := b.Override(primitive).Material; m != nil || p == nil {
		return p, m
	}
	return p, p.Material
}

// AppendShows appends, for each of the geometry's primitives, what [render.Primitive.Shows] says.
func (b *Body) AppendShows(shows []bool) []bool {
	for i := range b.Geometry.topologies {
		p, m := b.source(i)
		shows = append(shows, p != nil && p.Shows(m))
	}
	return shows
}
