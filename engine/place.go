package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// A placer is what one worker finds out of date while it works out world matrices.
type placer struct {
	nodes    []*Node
	palettes []*palette
	_        [80]byte // keeps workers off each other's cache lines
}

// updatePlaces makes the world matrices right, and leaves the dearer work to [Scene.snapshot].
func (s *Scene) updatePlaces() {
	if !s.placed.Load() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.place(0)
	}
}

// place works out the world matrices of the moved nodes and all below them, each once.
func (s *Scene) place(threads int) {
	if s.placed.Load() {
		return
	}
	s.boundsKnown = false
	const worthThreads = 1024 // moved nodes
	if len(s.moved) < worthThreads {
		threads = 1
	}
	threads = parallel.Workers(threads)
	s.placers = resized(s.placers, threads)
	tops := slices.DeleteFunc(s.moved, func(n *Node) bool { return n.scene != s || n.parent != nil && n.parent.queued })
	slices.SortFunc(tops, func(a, b *Node) int { return cmp.Compare(a.depth, b.depth) })
	// Nodes of one depth have nothing below them in common.
	for rest := tops; len(rest) > 0; {
		count := 0
		level := rest[:0]
		for depth := rest[0].depth; count < len(rest) && rest[count].depth == depth; count++ {
			if n := rest[count]; n.queued { // a node that was added again is listed twice
				n.queued, level = false, append(level, n)
			}
		}
		_ = s.eachNode.run(context.Background(), threads, level, 32, placeAllBelow) // it cannot end
		rest = rest[count:]
	}
	for i := range s.placers {
		p := &s.placers[i]
		s.stale, s.stalePalettes = append(s.stale, p.nodes...), append(s.stalePalettes, p.palettes...)
		p.nodes, p.palettes = emptied(p.nodes), emptied(p.palettes)
	}
	s.moved = emptied(tops)
	s.placed.Store(true)
}

func placeAllBelow(worker int, top *Node) {
	found := &top.scene.placers[worker]
	for n := top; n != nil; n = n.successor(top) {
		n.place()
		if !n.stale && (n.mesh != nil || n.geometry != nil) {
			n.stale, found.nodes = true, append(found.nodes, n)
		}
		for _, p := range n.followers {
			if !p.stale.Load() && !p.stale.Swap(true) {
				found.palettes = append(found.palettes, p)
			}
		}
	}
}

func (n *Node) place() {
	n.queued = false
	n.world, n.layer, n.appearance.Tint, n.castsNothing = n.Matrix(), world.Shown, n.tint, n.shadowless
	if p := n.parent; p != nil {
		n.world, n.layer = p.world.Mul(n.world), p.layer
		n.appearance.Tint, n.castsNothing = n.tint.Tinted(p.appearance.Tint), n.shadowless || p.castsNothing
		if n.remainder != (math3d.Vec3{}) {
			n.world = math3d.Translation(p.world.Vector(n.remainder)).Mul(n.world)
		}
	}
	if n.hidden {
		n.layer |= world.Hidden
	}
	if n.helper {
		n.layer |= world.Helper
	}
}
