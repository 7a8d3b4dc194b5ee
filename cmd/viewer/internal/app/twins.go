package app

import (
	"hash/maphash"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// twins maps the nodes of a model to those that they have become in a new version of it.
type twins map[*engine.Node]*engine.Node

// traits are what a node is recognized by. Its number is no use, since a node that is added or removed
// changes those of the others, and its name may be missing or shared.
type traits struct {
	name  string
	path  uint64 // a hash of the names down to it
	place math3d.Mat4
	shape shape
}

type shape struct {
	bounds   math3d.Box // of its own mesh
	children uint64     // a hash of their names
}

// likenesses each keep some of the traits, from the surest to the least. Zero traits match nothing.
var likenesses = []func(t traits) traits{
	func(t traits) traits { return t },
	func(t traits) traits { return traits{path: t.path, shape: t.shape} },
	func(t traits) traits { return traits{path: t.path, place: t.place} },
	func(t traits) traits { return traits{path: t.path} },
	func(t traits) traits { return traits{name: t.name, shape: t.shape} },
	func(t traits) traits { return traits{name: t.name} },
}

// findTwins pairs the nodes below two roots by each likeness in turn. Nodes that are alike pair up in order.
func findTwins(old, current *engine.Node) twins {
	seed := maphash.MakeSeed()
	olds, currents := traitsBelow(old, seed), traitsBelow(current, seed)
	found, taken := twins{}, map[*engine.Node]bool{}
	for _, likeness := range likenesses {
		free := map[traits][]*engine.Node{}
		for n := range current.All() {
			if t, ok := currents[n]; ok && !taken[n] {
				free[likeness(t)] = append(free[likeness(t)], n)
			}
		}
		delete(free, traits{})
		for n := range old.All() {
			if t, ok := olds[n]; ok && found[n] == nil && len(free[likeness(t)]) > 0 {
				alike := free[likeness(t)]
				found[n], taken[alike[0]], free[likeness(t)] = alike[0], true, alike[1:]
			}
		}
	}
	return found
}

// traitsBelow describes the model's nodes, but not the viewer's own helpers.
func traitsBelow(root *engine.Node, seed maphash.Seed) map[*engine.Node]traits {
	type step struct {
		before uint64
		name   string
	}
	all := map[*engine.Node]traits{}
	for n := range root.All() {
		above, known := all[n.Parent()]
		if n.Helper() || !known && n != root {
			continue
		}
		t := traits{name: report.Label(n), place: n.Matrix()}
		t.path = maphash.Comparable(seed, step{above.path, t.name})
		if n.Mesh() != nil {
			t.shape.bounds = n.Mesh().Bounds()
		}
		for child := range n.Children() {
			t.shape.children = maphash.Comparable(seed, step{t.shape.children, report.Label(child)})
		}
		all[n] = t
	}
	return all
}

// parts returns the twins of those parts that have one.
func (t twins) parts(old []part) (parts []part) {
	for _, p := range old {
		twin := t[p.Node]
		if twin != nil && !p.IsPrimitive() {
			parts = append(parts, setup.Whole(twin))
		} else if twin != nil && twin.Mesh() != nil {
			if i := twinPrimitive(p.Node.Mesh().Primitives, twin.Mesh().Primitives, p.Primitive); i >= 0 {
				parts = append(parts, part{Node: twin, Primitive: i})
			}
		}
	}
	return parts
}

// twinPrimitive returns the new number of a primitive, or -1. It goes by the material's name, or else by
// the place in a mesh that has as many as before.
func twinPrimitive(old, current []*render.Primitive, i int) int {
	name := func(p *render.Primitive) string {
		if p.Material == nil {
			return ""
		}
		return p.Material.Name
	}
	alike := func(p *render.Primitive) bool { return name(p) == name(old[i]) }
	if i < len(current) && alike(current[i]) {
		return i
	}
	if twin := slices.IndexFunc(current, alike); twin >= 0 || len(old) != len(current) {
		return twin
	}
	return i
}
