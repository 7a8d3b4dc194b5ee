package model

import (
	"math"

	"github.com/facet/facet/engine/internal/normals"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/internal/fmath"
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

// Direction returns v's direction and length, or zeros if it has no length or is not finite.
func Direction(v fmath.Vec3) (fmath.Vec3, float64) {
	if length := math.Sqrt(v.Dot(v)); length > 0 && length <= math.MaxFloat64 {
		return v.Scale(1 / length), length
	}
	return fmath.Vec3{}, 0
}

// normalize gives the file's normals unit length, and zeroes those that have no direction.
func (m *Model) normalize(normals []math3d.Vec3) {
	m.InParallel(len(normals), func(start, end int) {
		for i := start; i < end; i++ {
			n, _ := Direction(fmath.Widen(normals[i]))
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
func (l *List) hasNormals() bool {
	for corner := range l.Corners {
		if !l.hasNormal(corner) {
			return false
		}
	}
	return true
}

// completeNormals makes the normals that faces lack, and keeps the file's own. Most vertices are
// smooth all round and get the mean of their faces' normals, which takes no knowledge of neighbors.
// The rest are split along their hard edges.
func (m *Model) completeNormals() {
	l := &m.Faces
	made := m.meanNormals()
	made = m.splitCreases(made, m.findCreases(made))
	given := uint32(len(l.Normals.Values))
	if given == 0 {
		l.Normals = Attribute[math3d.Vec3]{Values: made}
		return
	}
	index := Zeros[uint32](m, len(l.Corners))
	m.InParallel(len(index), func(start, end int) {
		for corner := start; corner < end; corner++ {
			if index[corner] = given + l.Corners[corner]; l.hasNormal(corner) {
				index[corner] = l.Normals.at(uint32(corner), l.Corners[corner])
			}
		}
	})
	l.Normals = Attribute[math3d.Vec3]{append(Grow(m, l.Normals.Values, len(made)), made...), index}
}

// meanNormals returns the mean at each position.
func (m *Model) meanNormals() []math3d.Vec3 {
	sums := Zeros[math3d.Vec3](m, len(m.Positions))
	fail.On(normals.Sum(m.Context(), sums, m.Positions, m.Faces.Corners))
	m.normalize(sums)
	return sums
}

func (m *Model) group(triangle uint32) uint32 {
	if triangle < uint32(len(m.groups)) {
		return m.groups[triangle]
	}
	return 0
}

// findCreases returns the positions that may be on a hard edge: where smoothing groups meet, or a
// face leans from the mean by half the crease angle, or is too small or large for float32 to tell.
func (m *Model) findCreases(means []math3d.Vec3) bitSet {
	positions, corners := m.Positions, m.Faces.Corners
	creased := m.newBitSet(len(positions))
	var groups []uint32 // of one face at each position
	if len(m.groups) > 0 {
		groups = Zeros[uint32](m, len(positions))
		for corner := range corners {
			m.Poll(corner)
			groups[corners[corner]] = m.group(uint32(corner / 3))
		}
	}
	m.InParallel(len(corners)/3, func(start, end int) {
		for i := start; i < end; i++ {
			t := corners[3*i : 3*i+3]
			normal := positions[t[1]].Sub(positions[t[0]]).Cross(positions[t[2]].Sub(positions[t[0]]))
			least := float32(math.Sqrt(float64(normal.Dot(normal)))) * cosHalfCrease
			for _, p := range t {
				smooth := least > 1e-18 && normal.Dot(means[p]) > least
				if !smooth || groups != nil && groups[p] != m.group(uint32(i)) {
					creased.add(p)
				}
			}
		}
	})
	return creased
}

// The renderer tells a face's front by its winding, and turns the normals around on its back. So
// normals must be on the front. Where they are not, the normals change and the winding stays, since
// an inspection has to find the file's flipped faces.

// alignNormals negates the file's normals in the triangles that they point away from.
func (m *Model) alignNormals() {
	// Normals that lie nearly in a face's plane, as on the rim of a thin plate, say nothing of its front.
	const leastLean = 0.3 // for the sum of three
	l := &m.Faces
	against := m.newBitSet(len(l.Corners))
	m.InParallel(len(l.Corners)/3, func(start, end int) {
		for first := 3 * uint32(start); first < 3*uint32(end); first += 3 {
			t := l.Corners[first : first+3]
			var sum math3d.Vec3
			for k, position := range t {
				if i := l.Normals.at(first+uint32(k), position); i < uint32(len(l.Normals.Values)) {
					sum = sum.Add(l.Normals.Values[i])
				}
			}
			a := fmath.Widen(m.Positions[t[0]])
			front := fmath.Widen(m.Positions[t[1]]).Sub(a).Cross(fmath.Widen(m.Positions[t[2]]).Sub(a))
			if lean := front.Dot(fmath.Widen(sum)); lean < 0 && lean*lean > leastLean*leastLean*front.Dot(front) {
				against.add(first)
				against.add(first + 1)
				against.add(first + 2)
			}
		}
	})
	normals := &l.Normals
	if normals.Index != nil {
		m.negateNormals(against, normals.Index, len(normals.Values), func(i uint32) uint32 {
			normals.Values = Append(m, normals.Values, normals.Values[i].Scale(-1))
			return uint32(len(normals.Values) - 1)
		})
		return
	}
	m.negateNormals(against, l.Corners, len(normals.Values), func(position uint32) uint32 {
		twin := m.duplicatePosition(position)
		normals.Values[twin] = normals.Values[position].Scale(-1)
		return twin
	})
}

// negateNormals points the chosen corners' entries in index, which pick among n normals, to their
// opposites. It calls negated once for each normal that needs one, to add it and return its place.
func (m *Model) negateNormals(chosen bitSet, index []uint32, n int, negated func(uint32) uint32) {
	if !chosen.any() {
		return
	}
	opposites := Zeros[uint32](m, n)
	for corner, i := range index {
		if m.Poll(corner); chosen.has(uint32(corner)) && i < uint32(n) {
			if opposites[i] == 0 {
				opposites[i] = negated(i)
			}
			index[corner] = opposites[i]
		}
	}
}
