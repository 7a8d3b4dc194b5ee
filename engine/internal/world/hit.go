package world

import (
	"cmp"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Hit is a point on an element of a body. The zero value is none.
type Hit struct {
	Body *Body
	// Primitive is an index within the body's mesh, and Triangle one within the primitive.
	Primitive, Triangle int
	Distance            float32
	Point, Barycentric  math3d.Vec3
	Topology            render.Topology
}

// HitAt returns a hit on the triangle that the body's index knows by a number.
func (b *Body) HitAt(number int, distance float32, point, barycentric math3d.Vec3) Hit {
	primitive, triangle := b.Geometry.Triangles.Locate(number)
	return Hit{Body: b, Primitive: primitive, Triangle: triangle, Distance: distance, Point: point, Barycentric: barycentric}
}

// setOnRay puts a zero hit where a ray meets a body. It sets the fields one by one, since a copy of
// a struct that was just built has to wait for the stores.
func (h *Hit) setOnRay(b *Body, ray *math3d.Ray, found *trace.Hit) {
	h.Primitive, h.Triangle = b.Geometry.Triangles.Locate(found.Triangle)
	h.Body, h.Distance, h.Point, h.Barycentric = b, found.T, ray.At(found.T), found.Barycentric
}

// take makes h another hit, if that comes before it or h is none, and reports whether it did.
func (h *Hit) take(other Hit) bool {
	better := h.Body == nil || compareHits(other, *h) < 0
	if better {
		*h = other
	}
	return better
}

// compareHits orders hits by their distance, and then by their elements.
func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Body.Slot, b.Body.Slot),
		cmp.Compare(a.Topology, b.Topology), a.Primitive-b.Primitive, a.Triangle-b.Triangle)
}

// A Surface is what a mesh says about a point of it, in world space.
type Surface struct {
	Normal, FaceNormal math3d.Vec3
	UV                 math3d.Vec2
	Corners            math3d.Triangle
	Material           *render.Material
}

// Surface describes the point of a triangle with some weights. It reports false if the mesh has no
// such triangle.
func (b *Body) Surface(primitive, triangle int, w math3d.Vec3) (s Surface, ok bool) {
	source, material := b.source(primitive)
	if source == nil || b.Geometry.Err != nil || primitive >= len(b.Mesh.Primitives) {
		return s, false
	}
	p := b.Mesh.Primitives[primitive]
	if uint(triangle) >= uint(p.Len()) {
		return s, false
	}
	// A list may have been cut short with no call of Changed.
	corners := p.Corners(triangle)
	last := int(max(corners[0], corners[1], corners[2]))
	if last >= len(p.Positions) {
		return s, false
	}
	local := triangleOf(p.Positions, corners)
	s.Corners, s.Material = local.Transform(b.WorldFromMesh), material
	corner := fmath.Widen(local.A)
	s.FaceNormal = b.worldNormal(fmath.Widen(local.B).Sub(corner).Cross(fmath.Widen(local.C).Sub(corner)))
	if scan := b.scan(primitive); scan != nil && last < len(scan.centers) {
		s.FaceNormal = b.worldNormal(fmath.Widen(gaussian.Normal(scan.splats.Scales[last], scan.splats.Rotations[last])))
	} else if last < len(p.Normals) {
		s.Normal = b.worldNormal(fmath.Widen(triangleOf(p.Normals, corners).At(w)))
	}
	if s.Normal == (math3d.Vec3{}) {
		s.Normal = s.FaceNormal
	}
	if uv := p.UVs[0]; last < len(uv) {
		s.UV = uv[corners[0]].Scale(w.X).Add(uv[corners[1]].Scale(w.Y)).Add(uv[corners[2]].Scale(w.Z))
	}
	return s, true
}

// worldNormal is [math3d.Mat4.Normal], by way of the inverse that the body has anyway.
func (b *Body) worldNormal(n fmath.Vec3) math3d.Vec3 {
	if b.flat {
		return b.WorldFromMesh.Normal(n.Normalize().Narrow())
	}
	if rows := &b.space.Rows; b.space.Turns {
		n = fmath.Widen(rows[0]).Scale(n.X).Add(fmath.Widen(rows[1]).Scale(n.Y)).Add(fmath.Widen(rows[2]).Scale(n.Z))
	}
	return n.Normalize().Add(fmath.Vec3{}).Narrow() // adding zero turns -0 into 0
}

func triangleOf(vertices []math3d.Vec3, corners [3]uint32) math3d.Triangle {
	return math3d.Triangle{A: vertices[corners[0]], B: vertices[corners[1]], C: vertices[corners[2]]}
}
