package engine

import (
	"context"
	"iter"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func (s *Scene) invalidate() {
	if s.placed.Load() {
		s.placed.Store(false)
		s.synced.Store(0)
	}
}

// snapshot returns the scene's meshes as they are now placed and posed. It is the way in for all
// that reads them, and the first call after a change brings the scene up to date.
func (s *Scene) snapshot() world.Snapshot {
	if s.synced.Load() <= derived.Edits() {
		_ = s.sync(context.Background(), 0) // it cannot end
	}
	return s.world.Snapshot()
}

// update does what the next snapshot would, on so many threads, unless ctx ends. The next reader then
// takes up what is left.
func (s *Scene) update(ctx context.Context, threads int) error {
	if s.synced.Load() <= derived.Edits() {
		return s.sync(ctx, threads)
	}
	return ctx.Err()
}

// body returns the node's posed mesh in the world, or nil if it has nothing to query.
func (n *Node) body() *world.Body {
	if n == nil || n.scene == nil {
		return nil
	}
	return n.scene.snapshot().Body(n.slot)
}

// withMeshes yields the nodes, from n down, that have something to see and no flag but those of a
// layer. Each comes with a box around it, which takes no posing. Outside a scene there are none.
func (n *Node) withMeshes(layer world.Layer) iter.Seq2[*Node, math3d.Box] {
	return func(yield func(*Node, math3d.Box) bool) {
		if n == nil || n.scene == nil {
			return
		}
		snapshot := n.scene.snapshot()
		for at := range n.All() {
			if box := snapshot.Box(at.slot); !box.IsEmpty() && at.layer&^layer == 0 && !yield(at, box) {
				return
			}
		}
	}
}

// sync brings the world up to date. Its steps alternate between bookkeeping and work on all cores.
//
// Edits of meshes are counted for all scenes together, so an edit elsewhere also leads here, while
// other goroutines may be reading this scene. It must then write nothing that they use.
func (s *Scene) sync(ctx context.Context, threads int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.place(threads)
	s.noticeEdits()
	s.stale = slices.DeleteFunc(s.stale, func(n *Node) bool {
		// A node that left and came back is listed twice.
		keep := n.scene == s && n.stale
		if keep {
			n.stale = false
		}
		return !keep
	})
	for _, n := range s.stale {
		n.stale = true
		s.link(n)
	}
	if err := s.eachGeometry.run(ctx, threads, s.unmeasured, 1, func(_ int, g *geometry) { g.measureAtRest() }); err != nil {
		return err
	}
	s.unmeasured = emptied(s.unmeasured)
	if err := s.eachPalette.run(ctx, threads, s.stalePalettes, 16, func(_ int, p *palette) { p.compute() }); err != nil {
		return err
	}
	for _, p := range s.stalePalettes {
		p.stale.Store(false)
		s.markStale(p.users)
	}
	s.stalePalettes = emptied(s.stalePalettes)
	if err := s.eachNode.run(ctx, threads, s.stale, 128, func(_ int, n *Node) { n.fit() }); err != nil {
		return err
	}
	for _, n := range s.stale {
		n.stale, s.boundsKnown = false, false
		s.changes++
		err := s.world.Index(n.slot, n.layer)
		s.broken.set(n, err != nil && n.layer&world.Hidden == 0)
	}
	s.stale = emptied(s.stale)
	s.world.Flush()
	s.synced.Store(s.meshEdits + 1)
	return ctx.Err()
}

// noticeEdits queues the meshes that have changed, and their nodes.
func (s *Scene) noticeEdits() {
	now := derived.Edits()
	if now == s.meshEdits {
		return
	}
	s.meshEdits = now
	for _, g := range s.geometries {
		if g.measured && g.Version != g.Mesh.Version() {
			g.measured, s.unmeasured = false, append(s.unmeasured, g)
			s.markStale(g.users)
		}
	}
}

func (s *Scene) markStale(nodes []*Node) {
	for _, n := range nodes {
		if !n.stale {
			n.stale, s.stale = true, append(s.stale, n)
		}
	}
}

// link gives a node the geometry of its mesh and the palette of its skin.
func (s *Scene) link(n *Node) {
	key := geometryKey{n.mesh, n.hiddenPrimitives}
	if n.geometry != nil && n.geometry.key() != key {
		n.leaveGeometry()
	}
	if n.mesh != nil && n.geometry == nil {
		s.joinGeometry(n, key)
	}
	if n.mesh != nil && n.skin != nil && n.palette == nil {
		s.joinPalette(n)
	}
}

// fit places a linked node's mesh in the world. It writes nothing of another node's.
func (n *Node) fit() {
	instance := render.Instance{
		WorldFromMesh: n.world, Material: n.material, ID: n.id, Helper: n.layer&world.Helper != 0, Shadowless: n.castsNothing,
	}
	if a := &n.appearance; a.Tint != (render.Color{}) || a.Overrides != nil {
		instance.Appearance = a
	}
	var rest *world.Geometry
	if n.geometry != nil {
		rest = &n.geometry.Geometry
	}
	pose := world.Pose{Weights: n.weights, Skinned: n.skin != nil}
	if n.palette != nil {
		pose.Joints = n.palette.matrices
	}
	n.scene.world.Place(n.slot, &instance, rest, &pose)
}
