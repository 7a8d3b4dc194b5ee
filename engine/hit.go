package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Hit is a point on a triangle of a scene, or on what else a [Filter] asks for. Of equally near
// hits, a query gives the one with the lowest node ID, then primitive, then triangle.
type Hit struct {
	Node *Node
	// Primitive is an index within the node's mesh, and Triangle one within the primitive.
	Primitive, Triangle int
	// Distance and Point are in world space.
	Distance float32
	Point    math3d.Vec3
	// Barycentric holds the weights of the triangle's three corners at the point.
	Barycentric math3d.Vec3
	// Topology tells a hit on a line or a point, which Triangle then numbers, with the corners of
	// [render.Primitive.Corners]. Point is on it, and Distance is measured along the ray.
	// A hit on splats is one on points: Triangle numbers the splat that made them half opaque.
	Topology render.Topology
	// Cap marks a hit on the plane where a section cuts the node's mesh. Primitive, Triangle and
	// Barycentric then give the point behind it, where the ray meets the mesh itself.
	Cap bool
}

// A Surface is a hit with what the mesh says about it, in world space.
type Surface struct {
	Hit
	// Normal is blended from the vertices' normals, before any normal map. FaceNormal is the
	// triangle's own, or a cap's. Both have length 1, but are zero for a line or a point that has none.
	// A splat's are along its shortest axis.
	Normal, FaceNormal math3d.Vec3
	// UV is in the first set of texture coordinates, or zero if there is none.
	UV      math3d.Vec2
	Corners math3d.Triangle
	// Material is what the triangle is drawn with, or nil for the default.
	Material *render.Material
}

// Surface looks up the rest of a hit, with normals on the triangle's front. It is a query of the
// scene as it is now: if the triangle has gone, the rest is zero.
func (h Hit) Surface() Surface {
	s := Surface{Hit: h}
	s.describe()
	return s
}

// describe fills in the rest of a surface from its hit.
func (s *Surface) describe() {
	body := s.Node.body()
	if body == nil {
		return
	}
	found, ok := body.Surface(s.Primitive, s.Triangle, s.Barycentric)
	if ok && s.Cap {
		normal := s.Node.scene.sectionAt(s.Point).Normal.Normalize().Neg()
		found.Normal, found.FaceNormal, found.UV = normal, normal, math3d.Vec2{}
	}
	s.Normal, s.FaceNormal, s.UV, s.Corners, s.Material = found.Normal, found.FaceNormal, found.UV, found.Corners, found.Material
}

// hit translates a hit on the scene's snapshot.
func (s *Scene) hit(from world.Hit) (h Hit) {
	if from.Body != nil {
		h.set(s, &from)
	}
	return h
}

// set is [Scene.hit] in place, and not for a miss.
func (h *Hit) set(s *Scene, from *world.Hit) {
	h.Node, h.Primitive, h.Triangle, h.Topology, h.Cap = s.nodes[from.Body.Slot], from.Primitive, from.Triangle, from.Topology, false
	h.Distance, h.Point, h.Barycentric = from.Distance, from.Point, from.Barycentric
}
