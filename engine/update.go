package engine

import (
	"context"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/render"
)

// A binding ties a node to what it shares with others in its scene.
type binding struct {
	geometry  *geometry  // of the node's mesh, or nil
	user      int32      // index in geometry.users
	followers []*palette // scene.followers of the node, which would be slow to look up
}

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

// snapshotWithin is snapshot on so many threads, unless ctx ends. The next reader then takes up
// what is left.
func (s *Scene) snapshotWithin(ctx context.Context, threads int) (world.Snapshot, error) {
	err := ctx.Err()
	if s.synced.Load() <= derived.Edits() {
		err = s.sync(ctx, threads)
	}
	if err != nil {
		return world.Snapshot{}, err
	}
	return s.world.Snapshot(), nil
}

// body returns the node's posed mesh in the world, or nil if it has nothing to query.
func (n *Node) body() *world.Body {
	if n == nil || n.scene == nil {
		return nil
	}
	return n.scene.snapshot().Body(n.slot)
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
	if g := n.binding.geometry; g == nil || g.key() != key {
		s.setGeometry(n, s.geometryOf(key))
	}
	if n.mesh != nil && n.Skin() != nil && n.pose.palette == nil {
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
	switch g, w := n.binding.geometry, &n.scene.world; {
	case g == nil:
		w.Place(n.slot, &instance, nil, nil)
	case n.pose == nil:
		w.Place(n.slot, &instance, &g.Geometry, nil)
	default:
		pose := world.Pose{Joints: n.pose.joints(), Weights: n.pose.weights, Skinned: n.pose.skin != nil}
		pose.Box, pose.Bounded = g.bounder.bounds(pose.Joints, pose.Weights, g.Bounds)
		if pose.Skinned {
			instance.WorldFromMesh = skinSpace(&n.world)
		} else {
			pose.Box = pose.Box.Transform(n.world)
		}
		w.Place(n.slot, &instance, &g.Geometry, &pose)
	}
}
