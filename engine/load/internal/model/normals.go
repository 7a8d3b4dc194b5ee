package model

import (
	"math"
	"sync/atomic"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// Cosines of the angles between two faces' normals.
const (
	// An edge is hard from 35°: a chamfer and an icosahedron are, a 12-sided cylinder is not.
	cosCrease     = 0.8191520442889918
	cosHalfCrease = 0.9537169507482269
	// Within a smoothing group only a fold is, such as the rim of a sheet with a front and a back.
	cosFold = -0.95
)

// unit returns v's direction and length, or zeros if it has no length or is not finite.
func unit(v fmath.Vec3) (fmath.Vec3, float64) {
	if length := math.Sqrt(v.Dot(v)); length > 0 && length <= math.MaxFloat64 {
		return v.Scale(1 / length), length
	}
	return fmath.Vec3{}, 0
}

// normalize gives the file's normals unit length, and zeroes those that have no direction.
func (m *Model) normalize(normals []math3d.Vec3) {
	m.InBatches(len(normals), func(start, end int) {
		for i := start; i < end; i++ {
			n, _ := unit(fmath.Widen(normals[i]))
			normals[i] = n.Narrow()
		}
	})
}

// hasNormal reports whether the file gives a corner a normal that can be used.
func (l *List) hasNormal(corner int) bool {
	i := l.Normals.at(uint32(corner), l.Corners[corner])
	return i < uint32(len(l.Normals.Values)) && l.Normals.Values[i] != math3d.Vec3{}
}

// hasNormals reports whether every corner has one.
func (m *Model) hasNormals(l *List) bool {
	all := len(l.Normals.Values) > 0
	m.InBatches(len(l.Corners), func(start, end int) {
		for corner := start; corner < end && all; corner++ {
			all = l.hasNormal(corner)
		}
	})
	return all
}

// completeNormals makes the normals that faces lack, and keeps the file's own.
func (m *Model) completeNormals() {
	l := &m.Faces
	made := m.makeNormals()
	if len(l.Normals.Values) == 0 {
		l.Normals = made
		return
	}
	given := len(l.Normals.Values)
	index := zeros[uint32](m, len(l.Corners))
	m.InBatches(len(index), func(start, end int) {
		for corner := start; corner < end; corner++ {
			if l.hasNormal(corner) {
				index[corner] = l.Normals.at(uint32(corner), l.Corners[corner])
			} else {
				index[corner] = uint32(given) + made.at(uint32(corner), l.Corners[corner])
			}
		}
	})
	if values := Grow(m, l.Normals.Values, len(made.Values)); m.err == nil {
		l.Normals = Attribute[math3d.Vec3]{append(values, made.Values...), index}
	}
}

// makeNormals returns a normal for every corner of the faces. Most vertices are smooth all round
// and get the mean of their faces' normals, which takes no knowledge of neighbors. The rest are
// split along their hard edges.
func (m *Model) makeNormals() Attribute[math3d.Vec3] {
	means := m.meanNormals()
	creased := m.findCreases(means)
	if m.err != nil {
		return Attribute[math3d.Vec3]{}
	}
	return m.splitCreases(means, creased)
}

// weight scales a face's cross product for the normal at one of its corners, given the length of the cross
// product of the two edges there and their dot product. Weighting by area keeps a large face flat
// beside a small fillet, and by angle makes the way that quads were split not matter. The angle is
// a stand-in that runs from 0 to 2 and needs no arc tangent.
func weight(cross, dot float64) float64 { return 1 - dot/(math.Abs(dot)+cross) }

func (m *Model) meanNormals() []math3d.Vec3 {
	sums := zeros[math3d.Vec3](m, len(m.Positions))
	positions, corners := m.Positions, m.Faces.Corners
	m.InBatches(len(corners)/3, func(start, end int) {
		for t := corners[3*start : 3*end]; len(t) >= 3; t = t[3:] {
			a, b, c := fmath.Widen(positions[t[0]]), fmath.Widen(positions[t[1]]), fmath.Widen(positions[t[2]])
			ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
			normal := ab.Cross(bc)
			if cross := math.Sqrt(normal.Dot(normal)); cross > 0 {
				sums[t[0]] = sums[t[0]].Add(normal.Scale(weight(cross, -ca.Dot(ab))).Narrow())
				sums[t[1]] = sums[t[1]].Add(normal.Scale(weight(cross, -ab.Dot(bc))).Narrow())
				sums[t[2]] = sums[t[2]].Add(normal.Scale(weight(cross, -bc.Dot(ca))).Narrow())
			}
		}
	})
	m.normalize(sums)
	return sums
}

func (m *Model) group(triangle uint32) uint32 {
	if triangle < uint32(len(m.groups)) {
		return m.groups[triangle]
	}
	return 0
}

// A bitSet is a set of positions that many goroutines may add to.
type bitSet []atomic.Uint32

func (s bitSet) has(i uint32) bool { return s[i/32].Load()>>(i%32)&1 != 0 }

func (s bitSet) add(i uint32) { s[i/32].Or(1 << (i % 32)) }

// findCreases returns the positions that may be on a hard edge: where smoothing groups meet, or a
// face leans from the mean by half the crease angle. A mean that overflowed is zero, and is found too.
func (m *Model) findCreases(means []math3d.Vec3) bitSet {
	positions, corners := m.Positions, m.Faces.Corners
	creased := bitSet(zeros[atomic.Uint32](m, len(positions)/32+1))
	var groups []uint32 // of one face at each position
	if len(m.groups) > 0 {
		groups = zeros[uint32](m, len(positions))
		m.InBatches(len(corners), func(start, end int) {
			for corner := start; corner < end; corner++ {
				groups[corners[corner]] = m.group(uint32(corner / 3))
			}
		})
	}
	if m.err != nil {
		return nil
	}
	triangles := len(corners) / 3
	m.OK(parallel.For(m.source.Context(), (triangles+batch-1)/batch, func(piece int) {
		for i := piece * batch; i < min((piece+1)*batch, triangles); i++ {
			t := corners[3*i : 3*i+3]
			a := fmath.Widen(positions[t[0]])
			normal := fmath.Widen(positions[t[1]]).Sub(a).Cross(fmath.Widen(positions[t[2]]).Sub(a))
			least := math.Sqrt(normal.Dot(normal)) * cosHalfCrease
			for _, p := range t {
				if normal.Dot(fmath.Widen(means[p])) < least || groups != nil && groups[p] != m.group(uint32(i)) {
					creased.add(p)
				}
			}
		}
	}))
	return creased
}
