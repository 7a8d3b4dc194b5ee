package model

import (
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// maxShared is how many of the faces on one edge are tried as a neighbor. There is one, unless the
// surface branches there.
const maxShared = 4

// A wedge is the corner of one triangle at the position that is being split.
type wedge struct {
	normal  fmath.Vec3 // the triangle's: of unit length, or zero
	sum     fmath.Vec3 // the weighted normals of the sector, in its root
	next    uint32     // the position that the triangle goes to from here
	from    uint32     // and the one that it comes from
	sibling uint32     // an earlier wedge that comes from the same position, or None
	parent  uint32     // toward the root of its sector
	group   uint32
	index   uint32 // of the sector's position, in its root
}

// A splitter divides the triangles around a position into sectors that are joined by smooth edges,
// in time linear in their number.
type splitter struct {
	*Model
	normals  []math3d.Vec3 // at each position
	wedges   []wedge
	arrivals []uint32 // for each position, the last wedge that comes from it; may be left over
}

// splitCreases gives each smooth sector around the creased positions a position of its own, and
// returns the normal at each position.
func (m *Model) splitCreases(means []math3d.Vec3, creased bitSet) []math3d.Vec3 {
	if m.err != nil || !creased.any() {
		return means
	}
	s := splitter{Model: m, normals: means, arrivals: Zeros[uint32](m, len(m.Positions))}
	around, ends := m.cornersAround(creased)
	start := uint32(0)
	for position, end := range ends {
		if end > start && m.err == nil {
			s.split(uint32(position), around[start:end])
		}
		start = end
	}
	return s.normals
}

// duplicate adds a copy of a position with another normal, and returns its index.
func (s *splitter) duplicate(position uint32, normal math3d.Vec3) uint32 {
	m, l := s.Model, &s.Faces
	l.Normals.duplicate(m, position, math3d.Vec3{})
	l.UVs.duplicate(m, position, math3d.Vec2{})
	l.Colors.duplicate(m, position, White)
	s.normals, s.arrivals = Append(m, s.normals, normal), Append(m, s.arrivals, 0)
	m.Positions = Append(m, m.Positions, m.Positions[position])
	return uint32(len(m.Positions) - 1)
}

// duplicate gives the next position the value of an earlier one, if values go by position.
func (a *Attribute[T]) duplicate(m *Model, position uint32, missing T) {
	if a.Index == nil && len(a.Values) > 0 {
		if a.Values = Pad(m, a.Values, len(m.Positions), missing); m.err == nil {
			a.Values = Append(m, a.Values, a.Values[position])
		}
	}
}

// cornersAround sorts the corners at the chosen positions by position, and returns where each
// position's corners end.
func (m *Model) cornersAround(chosen bitSet) (around, ends []uint32) {
	corners := m.Faces.Corners
	ends = Zeros[uint32](m, len(m.Positions))
	m.InBatches(len(corners), func(start, end int) {
		for _, p := range corners[start:end] {
			if chosen.has(p) {
				ends[p]++
			}
		}
	})
	total := uint32(0)
	for p, count := range ends {
		ends[p], total = total, total+count
	}
	around = Zeros[uint32](m, int(total))
	m.InBatches(len(corners), func(start, end int) {
		for i, p := range corners[start:end] {
			if chosen.has(p) {
				around[ends[p]] = uint32(start + i)
				ends[p]++
			}
		}
	})
	return around, ends
}

func (s *splitter) split(position uint32, corners []uint32) {
	s.wedges = Grow(s.Model, s.wedges[:0], len(corners))
	s.InBatches(len(corners), func(start, end int) {
		for _, corner := range corners[start:end] {
			s.addWedge(corner)
		}
	})
	s.InBatches(len(corners), func(start, end int) {
		for i := start; i < end; i++ {
			s.join(uint32(i))
		}
	})
	// The first sector keeps the position, which also serves the triangles that have no area.
	first := true
	s.InBatches(len(corners), func(start, end int) {
		for i := start; i < end; i++ {
			root := &s.wedges[s.root(uint32(i))]
			if root.normal == (fmath.Vec3{}) {
				continue
			}
			if root.index == None {
				normal, length := unit(root.sum)
				if length == 0 {
					normal = root.normal
				}
				if first {
					root.index, s.normals[position], first = position, normal.Narrow(), false
				} else {
					root.index = s.duplicate(position, normal.Narrow())
				}
			}
			s.Faces.Corners[corners[i]] = root.index
		}
	})
}

func (s *splitter) addWedge(corner uint32) {
	triangle, k := corner/3, corner%3
	t := s.Faces.Corners[3*triangle:]
	next, from := t[(k+1)%3], t[(k+2)%3]
	p := fmath.Widen(s.Positions[t[k]])
	out, back := fmath.Widen(s.Positions[next]).Sub(p), fmath.Widen(s.Positions[from]).Sub(p)
	normal, cross := unit(out.Cross(back))
	i := uint32(len(s.wedges))
	s.wedges = append(s.wedges, wedge{
		normal: normal, sum: normal.Scale(cross * weight(cross, out.Dot(back))),
		next: next, from: from, sibling: s.lastFrom(from), parent: i, group: s.group(triangle), index: None,
	})
	s.arrivals[from] = i
}

// lastFrom returns the last wedge that comes from a position, or None.
func (s *splitter) lastFrom(position uint32) uint32 {
	if i := s.arrivals[position]; i < uint32(len(s.wedges)) && s.wedges[i].from == position {
		return i
	}
	return None
}

// join merges a wedge's sector with that across its outgoing edge, if the edge is smooth.
func (s *splitter) join(i uint32) {
	w := &s.wedges[i]
	least := cosCrease
	if w.group != 0 {
		least = cosFold
	}
	for j, tries := s.lastFrom(w.next), 0; j != None && tries < maxShared; j, tries = s.wedges[j].sibling, tries+1 {
		other := &s.wedges[j]
		if other.group != w.group || w.normal == (fmath.Vec3{}) || other.normal == (fmath.Vec3{}) || w.normal.Dot(other.normal) < least {
			continue
		}
		if a, b := s.root(i), s.root(j); a != b {
			s.wedges[a].parent = b
			s.wedges[b].sum = s.wedges[b].sum.Add(s.wedges[a].sum)
		}
	}
}

func (s *splitter) root(i uint32) uint32 {
	w := s.wedges
	for w[i].parent != i {
		w[i].parent = w[w[i].parent].parent
		i = w[i].parent
	}
	return i
}
