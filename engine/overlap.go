package engine

import (
	"cmp"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// ClosestPoint returns the point of the scene that is nearest to p, if there is one within the
// given distance. Zero is no limit.
func (s *Scene) ClosestPoint(p math3d.Vec3, within float32, f Filter) (nearest Hit, found bool) {
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, &f)
	nearest = s.hit(s.snapshot().ClosestPoint(p, within, &filter))
	return nearest, nearest.Node != nil
}

// InBox returns the nodes that have a triangle in or touching a box, in the order of their IDs.
func (s *Scene) InBox(box math3d.Box, f Filter) []*Node { return s.overlap(spatial.Box(box), f) }

// InSphere is [Scene.InBox] for a sphere.
func (s *Scene) InSphere(sphere math3d.Sphere, f Filter) []*Node {
	return s.overlap(spatial.Sphere(sphere), f)
}

// InFrustum is [Scene.InBox] for a frustum, such as [Camera.Frustum] gives for a rectangle.
func (s *Scene) InFrustum(frustum math3d.Frustum, f Filter) []*Node {
	return s.overlap(spatial.NewConvex(frustum[:]...), f)
}

func (s *Scene) overlap(shape spatial.Shape, f Filter) (nodes []*Node) {
	filter := s.filter(&f)
	s.snapshot().Overlap(shape, &filter, func(b *world.Body, _ int) (more bool) {
		nodes = append(nodes, s.nodes[b.Slot])
		return false
	})
	slices.SortFunc(nodes, byID)
	return nodes
}

// A WorldTriangle is a posed triangle of a scene.
type WorldTriangle struct {
	Node *Node
	// Primitive is an index within the node's mesh, and Triangle one within the primitive.
	Primitive, Triangle int
	// Corners are in world space, and in the mesh's order, which a mirror makes clockwise.
	Corners math3d.Triangle
}

// TrianglesInBox returns the triangles that are in or touch a box, each once and whole, in the
// order of their nodes' IDs and then in their meshes' own.
func (s *Scene) TrianglesInBox(box math3d.Box, f Filter) []WorldTriangle {
	return s.trianglesIn(spatial.Box(box), f)
}

// TrianglesInFrustum is [Scene.TrianglesInBox] for a frustum.
func (s *Scene) TrianglesInFrustum(frustum math3d.Frustum, f Filter) []WorldTriangle {
	return s.trianglesIn(spatial.NewConvex(frustum[:]...), f)
}

func (s *Scene) trianglesIn(shape spatial.Shape, f Filter) (found []WorldTriangle) {
	filter := s.filter(&f)
	s.snapshot().Overlap(shape, &filter, func(b *world.Body, number int) (more bool) {
		primitive, triangle := b.Geometry.Triangles.Locate(number)
		found = append(found, WorldTriangle{s.nodes[b.Slot], primitive, triangle, b.WorldTriangle(number)})
		return true
	})
	order := func(a, b WorldTriangle) int {
		return cmp.Or(byID(a.Node, b.Node), a.Primitive-b.Primitive, a.Triangle-b.Triangle)
	}
	slices.SortFunc(found, order)
	return slices.CompactFunc(found, func(a, b WorldTriangle) bool { return order(a, b) == 0 })
}

// Touches reports whether a posed triangle of the node, or of one below it, shares a point with one
// of other or below that. A mesh that is wholly inside another does not touch it: see
// [Node.Encloses]. Hidden nodes count, but not helpers or nodes outside a scene.
func (n *Node) Touches(other *Node) bool {
	for a, aBox := range n.withMeshes(world.Hidden) {
		for b, bBox := range other.withMeshes(world.Hidden) {
			if aBox.Overlaps(bBox) && a.body().Touches(b.body()) {
				return true
			}
		}
	}
	return false
}
