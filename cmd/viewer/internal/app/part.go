package app

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A part is what can be selected, hidden or ghosted.
type part setup.Part

const wholeNode = setup.WholeNode

func (p part) hidden() bool { return setup.Part(p).Hidden() }

func (p part) ghosted() bool { return setup.Part(p).Ghosted() }

// isSolid reports whether any of a node's own mesh is not ghosted.
func isSolid(n *engine.Node) bool {
	for i := range primitives(n) {
		if !(part{n, i}).ghosted() {
			return true
		}
	}
	return false
}

// primitives counts those of a node's mesh.
func primitives(n *engine.Node) int {
	if n.Mesh() == nil {
		return 0
	}
	return len(n.Mesh().Primitives)
}

// partAt returns a hit's primitive, or its node if that has no other.
func partAt(h engine.Hit) part {
	if primitives(h.Node) > 1 {
		return part{h.Node, h.Primitive}
	}
	return part{h.Node, wholeNode}
}

// material returns what the part is drawn with. It is nil for the default, and for a node that has
// more primitives than one, or none.
func (p part) material() *render.Material {
	if p.Primitive == wholeNode && primitives(p.Node) != 1 {
		return nil
	}
	return cmp.Or(p.Node.Material(), p.Node.Mesh().Primitives[max(p.Primitive, 0)].Material)
}

// label returns a node's name, or that of a primitive's material.
func (p part) label() string {
	if p.Primitive == wholeNode {
		return cmp.Or(report.Label(p.Node), fmt.Sprint("node ", p.Node.ID()))
	}
	return cmp.Or(p.material(), new(render.Material)).Name
}

func (p part) String() string {
	name := brief(part{p.Node, wholeNode}.label(), 60)
	if p.Primitive != wholeNode {
		name += fmt.Sprint(", primitive ", p.Primitive)
	}
	return name
}

func (p part) bounds() math3d.Box {
	if p.Primitive == wholeNode {
		return p.Node.Bounds()
	}
	if p.hidden() {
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

// A surfaceSet holds parts by the numbers that the ID buffer has: a node's, and a primitive's or
// [wholeNode].
type surfaceSet map[[2]int32]bool

func surfacesOf(parts ...part) surfaceSet {
	set := surfaceSet{}
	for _, p := range parts {
		if key := [2]int32{p.Node.ID(), int32(p.Primitive)}; p.Primitive != wholeNode || set[key] {
			set[key] = true
			continue
		}
		for n := range p.Node.All() {
			set[[2]int32{n.ID(), wholeNode}] = true
		}
	}
	return set
}

func (s surfaceSet) shows(id render.SurfaceID) bool {
	return s[[2]int32{id.Instance, wholeNode}] || s[[2]int32{id.Instance, id.Primitive}]
}

func (s surfaceSet) holds(p part) bool {
	return s.shows(render.SurfaceID{Instance: p.Node.ID(), Primitive: int32(p.Primitive)})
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
