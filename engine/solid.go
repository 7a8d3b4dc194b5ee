package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/solid"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Encloses reports whether a point of the world is inside, or on, the solid that the posed meshes of
// the node and of those below it bound. Hidden nodes count, but not helpers or nodes outside a scene.
func (n *Node) Encloses(point math3d.Vec3) bool {
	s, err := n.solid(context.Background(), world.Hidden)
	return err == nil && s.Encloses(point)
}

// SignedDistance returns how far a point is from the nearest of the triangles that [Node.Encloses]
// takes, negated if they enclose it. It is infinite if there are none.
func (n *Node) SignedDistance(point math3d.Vec3) float32 {
	s, err := n.solid(context.Background(), world.Hidden)
	if err != nil {
		return infinity
	}
	return s.SignedDistance(point)
}

// A Clearance says how near two nodes come, in the world's units.
type Clearance struct {
	Nodes [2]*Node
	// Distance is between Points, one on each node. It is zero if the nodes touch to within rounding,
	// or if one is inside the other, and infinite if either has no triangles.
	Distance float32
	Points   [2]math3d.Vec3
	// Overlap is the volume that their solids share, which is zero if they only rest on each other.
	Overlap float64
}

// Clearance measures between what [Node.Encloses] takes of two nodes. Like [Node.Inspect], it fails
// if ctx ends or a node is in no scene.
func (n *Node) Clearance(ctx context.Context, other *Node) (Clearance, error) {
	a, errA := n.solid(ctx, world.Hidden)
	b, errB := other.solid(ctx, world.Hidden)
	if err := cmp.Or(errA, errB); err != nil {
		return Clearance{}, err
	}
	gap := solid.Between(ctx, a, b, infinity)
	if err := ctx.Err(); err != nil {
		return Clearance{}, err
	}
	return Clearance{[2]*Node{n, other}, gap.Distance, gap.Points, gap.Overlap}, nil
}

// Clashes returns the clearance of each two parts, from the node down, that are at most gap apart, in
// the order of their IDs. A part is a node's own mesh, unless it is hidden or a helper. One that is
// split over several nodes, as [Node.Inspect] describes, goes by the first.
func (n *Node) Clashes(ctx context.Context, gap float32) ([]Clearance, error) {
	s, err := n.solid(ctx, world.Shown)
	if err != nil {
		return nil, err
	}
	clashes, err := s.Clashes(ctx, gap)
	var list []Clearance
	for _, c := range clashes {
		list = append(list, Clearance{[2]*Node{n.scene.Node(c.IDs[0]), n.scene.Node(c.IDs[1])}, c.Distance, c.Points, c.Overlap})
	}
	return list, err
}

// A Section is where a plane cuts a solid, in the world's units.
type Section struct {
	// Loops are closed polylines, whose last points lead back to their first. Seen from the plane's
	// negative side, an outline runs counter-clockwise and a hole clockwise.
	Loops [][]math3d.Vec3
	// Area is inside the loops, and Length along them.
	Area, Length float64
}

// Section cuts the solid that [Node.Inspect] measures, and returns what caps would cover if the plane
// were the scene's only section. Parts that overlap or abut have one outline. A face on the plane
// counts if its solid is on the positive side.
func (n *Node) Section(ctx context.Context, plane math3d.Plane) (section Section, err error) {
	s, err := n.solid(ctx, world.Shown)
	if err == nil {
		section.Loops, section.Area, section.Length, err = s.Section(ctx, plane)
	}
	return section, err
}

// An assembly is a solid, and the count of its scene's changes when it was made.
type assembly struct {
	*solid.Solid
	changes uint64
}

// solid returns that of the node and all below it. The layer is Shown, or Hidden to take those too.
func (n *Node) solid(ctx context.Context, layer world.Layer) (*solid.Solid, error) {
	if n == nil || n.scene == nil {
		return nil, errors.New("engine: a node must be in a scene to be measured")
	}
	return n.assemble(ctx, &n.solids[layer], layer, func(body *world.Body) *render.Mesh { return body.Geometry.Shown })
}

// assemble is [Node.solid] of what meshOf takes of each node. The result is kept until the scene changes.
func (n *Node) assemble(ctx context.Context, cache *atomic.Pointer[assembly], layer world.Layer, meshOf func(*world.Body) *render.Mesh) (*solid.Solid, error) {
	if err := n.scene.update(ctx, 0); err != nil {
		return nil, err
	}
	kept := cache.Load()
	if kept != nil && kept.changes == n.scene.changes {
		return kept.Solid, nil
	}
	placed, err := n.placedMeshes(ctx, layer, meshOf)
	if err != nil {
		return nil, err
	}
	earlier := n.keptSolids(nil, layer)
	if kept != nil && !slices.Contains(earlier, kept.Solid) {
		earlier = append(earlier, kept.Solid)
	}
	s, err := solid.Assemble(ctx, placed, earlier...)
	if err == nil {
		cache.Store(&assembly{s, n.scene.changes})
	}
	return s, err
}

// keptSolids appends the node's last solid or, if it has none, the nearest ones below it.
func (n *Node) keptSolids(solids []*solid.Solid, layer world.Layer) []*solid.Solid {
	if kept := n.solids[layer].Load(); kept != nil {
		return append(solids, kept.Solid)
	}
	for child := range n.Children() {
		solids = child.keptSolids(solids, layer)
	}
	return solids
}

// placedMeshes mends the meshes from the node down, and lists them as a picture has them.
func (n *Node) placedMeshes(ctx context.Context, layer world.Layer, meshOf func(*world.Body) *render.Mesh) ([]solid.Placed, error) {
	var nodes []*Node
	for at := range n.withMeshes(layer) {
		nodes = append(nodes, at)
	}
	slices.SortFunc(nodes, byID)
	placed := make([]solid.Placed, len(nodes))
	return placed, parallel.For(ctx, len(nodes), func(i int) {
		body := nodes[i].body()
		mesh, _ := solid.OfMesh(ctx, meshOf(body)) // For returns the same error
		placed[i] = solid.Placed{Mesh: mesh, WorldFromMesh: body.WorldFromMesh, ID: body.ID}
	})
}
