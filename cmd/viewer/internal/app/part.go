package app

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A part is what can be selected, hidden or ghosted.
type part = setup.Part

// isSolid reports whether any of a node's own mesh is not ghosted.
func isSolid(n *engine.Node) bool { return !allGhosted(setup.Primitives(n)) }

func allGhosted(parts []part) bool {
	return !slices.ContainsFunc(parts, func(p part) bool { return !p.Ghosted() })
}

// partAt returns a hit's primitive, or its node if that has no other.
func partAt(h engine.Hit) part {
	if len(h.Node.Mesh().Primitives) > 1 {
		return part{Node: h.Node, Primitive: h.Primitive}
	}
	return setup.Whole(h.Node)
}

// materialOf returns what a part is drawn with. It is nil for the default, and for a node that has
// more primitives than one, or none.
func materialOf(p part) *render.Material {
	if !p.IsPrimitive() && len(setup.Primitives(p.Node)) != 1 {
		return nil
	}
	return cmp.Or(p.Node.Material(), p.Node.Mesh().Primitives[max(p.Primitive, 0)].Material)
}

// label returns a node's name, or that of a primitive's material.
func label(p part) string {
	if p.IsPrimitive() {
		return cmp.Or(materialOf(p), new(render.Material)).Name
	}
	return cmp.Or(report.Label(p.Node), fmt.Sprint("node ", p.Node.ID()))
}

// describe names a part's node, and its primitive.
func describe(p part) string {
	name := brief(label(setup.Whole(p.Node)), 60)
	if p.IsPrimitive() {
		name += fmt.Sprint(", primitive ", p.Primitive)
	}
	return name
}

func boundsOf(p part) math3d.Box {
	if !p.IsPrimitive() {
		return p.Node.Bounds()
	}
	if p.Hidden() {
		return math3d.EmptyBox()
	}
	mesh, worldFromMesh := p.Node.PosedMesh()
	box, primitive := math3d.EmptyBox(), mesh.Primitives[p.Primitive]
	for i := range primitive.Len() {
		for _, corner := range primitive.Corners(i) {
			if position := primitive.Positions[corner]; position.IsFinite() {
				box = box.Extend(worldFromMesh.Point(position))
			}
		}
	}
	return box
}

// A surfaceSet holds parts, and with each node all those below it.
type surfaceSet map[part]bool

func surfacesOf(parts ...part) surfaceSet {
	set := surfaceSet{}
	for _, p := range parts {
		if !p.IsPrimitive() && !set[p] {
			for n := range p.Node.All() {
				set[setup.Whole(n)] = true
			}
		}
		set[p] = true
	}
	return set
}

func (s surfaceSet) holds(p part) bool { return s[p] || s[setup.Whole(p.Node)] }

// partOf returns what a pixel of the ID buffer shows. Its Node is nil for nothing.
func (d *document) partOf(id render.SurfaceID) part {
	return part{Node: d.Scene.Node(id.Instance), Primitive: int(id.Primitive)}
}

// shownNodes yields the model's nodes whose meshes are drawn.
func shownNodes(root *engine.Node) iter.Seq[*engine.Node] {
	return func(yield func(*engine.Node) bool) {
		unseen := map[*engine.Node]bool{}
		for n := range root.All() {
			if n.Hidden() || n.Helper() || unseen[n.Parent()] {
				unseen[n] = true
			} else if n.Mesh() != nil && !yield(n) {
				return
			}
		}
	}
}
