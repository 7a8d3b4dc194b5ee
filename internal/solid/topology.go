package solid

import (
	"context"
	"slices"
)

// A topology says how a surface's triangles join. It holds no coordinates, so it can serve the same
// triangles again once their vertices have moved.
type topology struct {
	triangles []Corners // as they came
	welds     []int32

	open        []edge
	nonManifold int
	seeds       []int32 // a vertex of each patch
	shells      []shell
	// exact says that welding alone paired all edges, so that no distance had a say in the rest.
	exact bool
}

// A shell is patches that hang together, with a lid on each of their holes.
type shell struct {
	patches int
	faces   []face
	// triangles has the faces the right way round, and then the lids. Those are fans, each around
	// its first corner.
	triangles []Corners
}

// fits reports whether t, which may be nil, was made for the same triangles and welds.
func (t *topology) fits(triangles []Corners, welds []int32) bool {
	return t != nil && slices.Equal(t.triangles, triangles) && slices.Equal(t.welds, welds)
}

// newTopology fails only if ctx ends.
func newTopology(ctx context.Context, given *surface, welds []int32) (*topology, error) {
	n := newNet(given, welds)
	t := &topology{triangles: given.triangles, welds: welds, exact: len(n.open()) == 0}
	// The narrowest cracks go first, so that a wider reach cannot mistake one neighbor for another.
	for _, width := range []float64{2 * tolerance(given.bounds), crack * float64(given.bounds.Size().Len())} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n.zip(width)
	}
	for h, next := range n.ring {
		if from, to := n.ends(next); next == int32(h) {
			t.open = append(t.open, edge{from, to})
		} else if next < int32(h) && n.ring[next] != int32(h) { // a ring ascends but for one step
			t.nonManifold, t.exact = t.nonManifold+1, false
		}
	}
	patches := n.patches()
	for _, p := range patches {
		t.seeds = append(t.seeds, n.faces[p.faces[0]].corners[0])
	}
	circuits := newForest(len(n.vertices))
	for _, set := range n.balance(patches) {
		t.shells = append(t.shells, n.shell(set, circuits))
	}
	return t, nil
}

// shell closes each circuit of edges whose flows do not cancel with a fan. That is the rim of a hole, or
// of a flap such as scanners leave. It borrows a forest in which no vertices are joined.
func (n *net) shell(patches []*patch, circuits forest) shell {
	s := shell{patches: len(patches)}
	var rim []flow
	for _, p := range patches {
		rim = append(rim, p.border...)
		s.faces, s.triangles = slices.Grow(s.faces, len(p.faces)), slices.Grow(s.triangles, len(p.faces)+len(p.border))
		for _, f := range p.faces {
			s.faces, s.triangles = append(s.faces, n.faces[f]), append(s.triangles, n.faces[f].wound())
		}
	}
	rim = cancel(rim)
	for _, f := range rim {
		circuits.join(f.edge[0], f.edge[1])
	}
	for _, f := range rim {
		lid := Corners{circuits.find(f.edge[0]), f.edge[0], f.edge[1]}.reversedIf(f.count > 0)
		for range max(f.count, -f.count) {
			s.triangles = append(s.triangles, lid)
		}
	}
	for _, f := range rim {
		circuits[f.edge[0]], circuits[f.edge[1]] = f.edge[0], f.edge[1]
	}
	return s
}
