package model

import (
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/polygon"
	"github.com/facet/facet/math3d"
)

// A Face is a polygon, as indices for each of its corners. Only Positions is required.
type Face struct {
	Positions, Normals, UVs, Colors []uint32
	// Group guides the making of normals. Faces are smooth toward those of the same group only; in
	// group 0, only across shallow edges.
	Group uint32
}

// UV returns texture coordinates that the file counts from the image's bottom left.
func UV(u, v float64) math3d.Vec2 { return math3d.V2(float32(u), float32(1-v)) }

// AddObject starts a named object, which becomes a node if it gets elements, and returns its number.
func (m *Model) AddObject(name string) uint32 {
	fail.On(m.Limits.CheckNodes(int64(len(m.objects))))
	m.objects = Append(m, m.objects, name)
	return uint32(len(m.objects) - 1)
}

// AddPosition adds a vertex. Detail that a float32 cannot hold is kept for [Model.Recenter].
func (m *Model) AddPosition(x, y, z float64) {
	p := math3d.V3(float32(x), float32(y), float32(z))
	lost := math3d.V3(float32(x-float64(p.X)), float32(y-float64(p.Y)), float32(z-float64(p.Z)))
	if lost != (math3d.Vec3{}) {
		m.residuals = Append(m, Pad(m, m.residuals, len(m.Positions), math3d.Vec3{}), lost)
	}
	m.Positions = Append(m, m.Positions, p)
}

// Begin announces n triangles, lines or points of the current part, whose corners the caller then
// appends to the list.
func (m *Model) Begin(l *List, n int) {
	if len(l.runs) == 0 || l.runs[len(l.runs)-1].Part != m.Part {
		l.runs = Append(m, l.runs, run{m.Part, uint32(len(l.Corners))})
	}
	if m.elements += int64(n); m.elements > m.Limits.Triangles {
		fail.On(m.Limits.CheckTriangles(m.elements))
	}
}

// AddFace adds a polygon of n corners as n-2 triangles. Its positions need not be known yet.
func (m *Model) AddFace(f *Face) {
	if len(f.Positions) < 3 {
		m.Warn("faces with fewer than three corners are left out")
		return
	}
	l := &m.Faces
	start := len(l.Corners)
	m.Begin(l, len(f.Positions)-2)
	l.Corners = m.addFan(l.Corners, start, f.Positions)
	if len(f.Normals) > 0 {
		l.Normals.Index = m.addFan(l.Normals.Index, start, f.Normals)
	}
	if len(f.UVs) > 0 {
		l.UVs.Index = m.addFan(l.UVs.Index, start, f.UVs)
	}
	if len(f.Colors) > 0 {
		l.Colors.Index = m.addFan(l.Colors.Index, start, f.Colors)
	}
	if f.Group != 0 {
		m.groups = Pad(m, Pad(m, m.groups, start/3, 0), len(l.Corners)/3, f.Group)
	}
	if len(f.Positions) > 3 {
		m.polygons = Append(m, m.polygons, span{uint32(start), uint32(len(l.Corners))})
	}
}

// AddTriangles adds triangles that have only positions, three for each.
func (m *Model) AddTriangles(corners []uint32) { m.addAll(&m.Faces, corners, len(corners)/3) }

// ReplaceTriangles removes the faces, which must have only positions, and calls add to put something in
// the place of each triangle. The current part is then that triangle's.
func (m *Model) ReplaceTriangles(add func(corners [3]uint32)) {
	old := m.Faces
	m.Faces, m.elements = List{}, m.elements-int64(len(old.Corners)/3)
	for i, r := range old.runs {
		m.Part = r.Part
		for first := r.start; first < old.span(i).end; first += 3 {
			add([3]uint32(old.Corners[first:]))
		}
	}
}

func (m *Model) addAll(l *List, corners []uint32, elements int) {
	if elements > 0 {
		m.Begin(l, elements)
		l.Corners = append(Grow(m, l.Corners, len(corners)), corners...)
	}
}

// addFan puts the triangles around a polygon's first corner at list[start:].
func (m *Model) addFan(list []uint32, start int, polygon []uint32) []uint32 {
	if n := 3 * (len(polygon) - 2); len(list) < start || cap(list) < start+n {
		list = Grow(m, Pad(m, list, start, None), n)
	}
	for i := 2; i < len(polygon); i++ {
		list = append(list, polygon[0], polygon[i-1], polygon[i])
	}
	return list
}

// AddLine adds the segments between one position and the next.
func (m *Model) AddLine(positions []uint32) {
	for i := 1; i < len(positions); i++ {
		m.addAll(&m.Lines, positions[i-1:i+1], 1)
	}
}

// AddPoints adds a point at each position.
func (m *Model) AddPoints(positions []uint32) { m.addAll(&m.Points, positions, len(positions)) }

// PointsIfBare makes each position a point if the model has no elements.
func (m *Model) PointsIfBare() {
	if m.elements == 0 && len(m.Positions) > 0 {
		m.Begin(&m.Points, len(m.Positions))
		m.Points.Corners = Zeros[uint32](m, len(m.Positions))
		for i := range m.Points.Corners {
			m.Points.Corners[i] = uint32(i)
		}
	}
}

// bytesPerCorner is about what a [polygon.Triangulator] needs for each corner of a polygon.
const bytesPerCorner = 192

// triangulate replaces each polygon's fan with triangles that cover the polygon, in the same place.
func (m *Model) triangulate() {
	l := &m.Faces
	lists := [][]uint32{l.Corners, l.Normals.Index, l.UVs.Index, l.Colors.Index}
	var largest uint32
	for _, fan := range m.polygons {
		largest = max(largest, (fan.end-fan.start)/3)
	}
	m.Reserve(int64(largest) * bytesPerCorner)
	ctx := m.Context()
	m.InParallel(len(m.polygons), func(start, end int) {
		var triangulator polygon.Triangulator
		var outline []uint32
		for _, fan := range m.polygons[start:end] {
			fail.On(ctx.Err())
			outline = unfan(outline, l.Corners[fan.start:fan.end])
			triangles := triangulator.Triangulate(ctx, m.Positions, outline)
			for _, list := range lists {
				if int(fan.end) > len(list) {
					continue
				}
				outline = unfan(outline, list[fan.start:fan.end])
				for j, t := range triangles {
					corners := list[int(fan.start)+3*j:]
					corners[0], corners[1], corners[2] = outline[t[0]], outline[t[1]], outline[t[2]]
				}
			}
		}
	})
	m.polygons = nil
}

// unfan returns the polygon that a fan was made from, in outline's memory.
func unfan(outline, fan []uint32) []uint32 {
	outline = append(outline[:0], fan[0], fan[1])
	for i := 2; i < len(fan); i += 3 {
		outline = append(outline, fan[i])
	}
	return outline
}
