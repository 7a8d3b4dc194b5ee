package solid

import (
	"cmp"
	"slices"
)

// A patch is faces that are joined by edges which border just two.
type patch struct {
	faces []int32
	// border has the edges along which its faces do not cancel.
	border []flow
	area   float64
	// sheet says that its border spans a good share of its area, so that it cannot be a solid by itself.
	sheet bool
}

// A flow is how many more faces run along an edge toward its higher vertex than toward its lower.
type flow struct {
	edge  edge
	count int32
}

// An edge is its lower and its higher vertex.
type edge [2]int32

func (n *net) flow(h int32) flow {
	from, to := n.ends(h)
	return flow{edge{min(from, to), max(from, to)}, int32(cmp.Compare(to, from))}
}

// cancel adds up the flows along each edge, and leaves out those that come to nothing.
func cancel(flows []flow) []flow {
	slices.SortFunc(flows, func(a, b flow) int { return slices.Compare(a.edge[:], b.edge[:]) })
	for i := 1; i < len(flows); i++ {
		if flows[i].edge == flows[i-1].edge {
			flows[i].count, flows[i-1].count = flows[i].count+flows[i-1].count, 0
		}
	}
	return slices.DeleteFunc(flows, func(f flow) bool { return f.count == 0 })
}

// patches finds them, and makes the faces of each agree: neighbors run along their common edge in
// opposite directions. Of a patch's two windings, the rarer one is the flipped one.
func (n *net) patches() (patches []*patch) {
	taken := make([]bool, len(n.faces))
	for first := range n.faces {
		if taken[first] {
			continue
		}
		taken[first] = true
		p, flipped, span := &patch{faces: []int32{int32(first)}}, 0, vec{}
		for i := 0; i < len(p.faces); i++ {
			f := p.faces[i]
			area := widen(triangleAt(n.vertices, n.faces[f].wound())).vectorArea()
			p.area, span = p.area+area.Len(), span.Add(area)
			for h := 3 * f; h < 3*f+3; h++ {
				twin := n.ring[h]
				paired, agrees := n.ring[twin] == h, n.flow(h) != n.flow(twin)
				if paired && !taken[twin/3] {
					taken[twin/3], n.faces[twin/3].flipped, p.faces = true, !agrees, append(p.faces, twin/3)
				} else if !paired || !agrees {
					p.border = append(p.border, n.flow(h))
				}
			}
			if n.faces[f].flipped {
				flipped++
			}
		}
		if 2*flipped > len(p.faces) {
			n.turn(p)
		}
		p.border, p.sheet = cancel(p.border), span.Len() > p.area/10
		patches = append(patches, p)
	}
	return patches
}

// turn reverses a patch.
func (n *net) turn(p *patch) {
	for _, f := range p.faces {
		n.faces[f].flipped = !n.faces[f].flipped
	}
	for i := range p.border {
		p.border[i].count *= -1
	}
}

// balance turns sheets, or sets them aside, where the flows along the edges then cancel better. It
// returns the sets of patches that hang together, in which one that was set aside is alone.
func (n *net) balance(patches []*patch) [][]*patch {
	flows := map[edge]int32{}
	// add counts a patch some more times, and returns how much that adds to the flows' sizes.
	add := func(p *patch, times int32) (growth int32) {
		for _, f := range p.border {
			old, sum := flows[f.edge], flows[f.edge]+times*f.count
			flows[f.edge], growth = sum, growth+max(sum, -sum)-max(old, -old)
		}
		return growth
	}
	for _, p := range patches {
		add(p, 1)
	}
	// A fin, a double or an inner wall is smaller than the solid that it spoils.
	slices.SortStableFunc(patches, func(a, b *patch) int { return cmp.Compare(a.area, b.area) })
	together, users := newForest(len(patches)), map[edge]int32{}
	for i, p := range patches {
		aside := add(p, -1)
		switch turned := aside + add(p, -1); {
		case !p.sheet || min(aside, turned) >= 0:
			add(p, 2)
		case turned < aside:
			n.turn(p)
		default:
			add(p, 1)
			continue
		}
		for _, f := range p.border {
			if other, ok := users[f.edge]; ok {
				together.join(int32(i), other)
			}
			users[f.edge] = int32(i)
		}
	}
	return group(patches, together)
}
