package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/math3d"
)

// Needs says which attributes the later stages will read.
type Needs uint32

// The attributes. Vertex colors always come, if there are any.
const (
	NeedUV Needs = 1 << iota
	NeedSecondUV
	NeedNormal // and View
	NeedPosition
	NeedTangent
	NeedFace
)

// Attributes are what a primitive's vertices hold besides a [raster.Vertex]. Each list is empty or
// has an entry for every vertex.
type Attributes struct {
	Tangents, Colors []math3d.Vec4
	SecondUVs        []math3d.Vec2
	HasNormals       bool
	// Segments is set for lines and points.
	Segments bool
}

// A Mesh is a draw as interpolation sees it.
type Mesh struct {
	Geometry *raster.Geometry
	Attributes
	FirstID int32
	Needs   Needs

	TileFromMesh, WorldFromMesh raster.Rows
	// NormalFromMesh takes normals to the world, without changing their size by much.
	NormalFromMesh raster.Rows
	// Handedness is -1 if WorldFromMesh mirrors, and 1 if not.
	Handedness float32
	// Step is the width in pixels over which textures are filtered.
	Step float32
	// InverseSize is one over the geometry's size, which keeps products of edges in range.
	InverseSize float32
	// Scale is WorldFromMesh's along each of the mesh's axes.
	Scale       vec3
	DoubleSided bool
	// Corner, if 1 to 3, asks for the attributes at that corner of each fragment's triangle.
	Corner int
}

// A place is a point of a triangle, by the weights of its second and third corners.
type place struct{ b, c float32 }

func (p place) of(a, b, c vec3) vec3 { return a.Add(b.Sub(a).Scale(p.b)).Add(c.Sub(a).Scale(p.c)) }

func (p place) along(toB, toC float32) float32 { return float32(toB*p.b) + float32(toC*p.c) }

// places hold a place for each fragment of a batch.
type places struct{ b, c lanes.Floats }

func (p *places) at(i int) place      { return place{p.b[i], p.c[i]} }
func (p *places) set(i int, to place) { p.b[i], p.c[i] = to.b, to.c }

// hits say where the fragments lie on their triangles.
type hits struct {
	a, b, c         lanes.Ints   // the triangle's corners
	toB, toC        Vectors      // its edges, in the mesh
	at, right, down places       // the fragment, and how that moves from pixel to pixel
	area            lanes.Floats // negative for a counter-clockwise triangle
}

// Interpolate finds each fragment on its triangle, and fills in the attributes that m needs. It
// works from the mesh's own vertices, so clipped triangles are no special case.
//
// Each step is a short loop of its own. In one long loop the processor could not overlap one
// vector's wait for memory or for a division with the next one's work.
//
//lanes:kernel Interpolate
func interpolateLanes(b *Batch, m *Mesh, s *Scene, mat *Material) {
	b.findCorners(m)
	b.findPlaces(m, s.Perspective)
	if m.Needs&NeedUV != 0 {
		b.findCoords(m, 0, false)
	}
	if m.Needs&NeedSecondUV != 0 {
		b.findCoords(m, 1, len(m.SecondUVs) > 0)
	}
	if len(m.Colors) > 0 {
		b.findTints(m)
	}
	if m.Needs&NeedNormal == 0 {
		return
	}
	for i := range lanes.Each(b.Len) {
		position := m.WorldFromMesh.Point(b.Position.At(i))
		b.Position.Set(i, position)
		b.View.Set(i, s.toEye(position))
	}
	b.findNormals(m)
	if m.Needs&NeedTangent != 0 {
		b.findTangents(m, &mat.TangentUVs)
	}
}

// same reports whether a vector lies within one triangle, where broadcasts replace the loads.
func (b *Batch) same(i int) bool { return lanes.All(b.ID[i] == lanes.First(b.ID[i])) }

func (b *Batch) findCorners(m *Mesh) {
	h := &b.hits
	for i := range lanes.Each(b.Len) {
		var t raster.Corners
		if id := b.ID[i] - m.FirstID; b.same(i) {
			t = m.Geometry.Triangles[lanes.First(id)]
		} else {
			t = m.Geometry.Triangles[id]
		}
		h.a[i], h.b[i], h.c[i] = t.A, t.B, t.C
	}
}

// findPlaces also leaves the fragments' positions in the mesh in b.Position.
func (b *Batch) findPlaces(m *Mesh, perspective float32) {
	h := &b.hits
	for i := range lanes.Each(b.Len) {
		va, vb, vc := fetch(b, i, m.Geometry.Vertices)
		b.Position.Set(i, va.Position)
		h.toB.Set(i, vb.Position.Sub(va.Position))
		h.toC.Set(i, vc.Position.Sub(va.Position))
	}
	for i := range lanes.Each(b.Len) {
		h.locate(i, m, b.Position.At(i), b.Spot[i], perspective)
	}
	if m.Needs&NeedNormal == 0 {
		return
	}
	for i := range lanes.Each(b.Len) {
		if m.Corner != 0 {
			h.at.set(i, b.moveToCorner(i, h.at.at(i), m.Corner))
		}
		b.Position.Set(i, b.Position.At(i).Add(h.toB.At(i).Scale(h.at.b[i])).Add(h.toC.At(i).Scale(h.at.c[i])))
	}
}

// uvs returns a triangle's first coordinates, and those of its edges.
func (b *Batch) uvs(i int, m *Mesh, second bool) (origin, toB, toC math3d.Vec2) {
	if second {
		origin, toB, toC = fetch(b, i, m.SecondUVs)
	} else {
		va, vb, vc := fetch(b, i, m.Geometry.Vertices)
		origin, toB, toC = va.UV, vb.UV, vc.UV
	}
	return origin, toB.Sub(origin), toC.Sub(origin)
}

func (b *Batch) findCoords(m *Mesh, set int, second bool) {
	c, h := &b.Coords[set], &b.hits
	for i := range lanes.Each(b.Len) {
		origin, toB, toC := b.uvs(i, m, second)
		at, right, down := h.at.at(i), h.right.at(i), h.down.at(i)
		c.U[i], c.V[i] = origin.X+at.along(toB.X, toC.X), origin.Y+at.along(toB.Y, toC.Y)
		c.DuDx[i], c.DvDx[i] = right.along(toB.X, toC.X), right.along(toB.Y, toC.Y)
		c.DuDy[i], c.DvDy[i] = down.along(toB.X, toC.X), down.along(toB.Y, toC.Y)
	}
}

func (b *Batch) findTints(m *Mesh) {
	for i := range lanes.Each(b.Len) {
		at := b.hits.at.at(i)
		ca, cb, cc := fetch(b, i, m.Colors)
		c := at.of(ca.XYZ(), cb.XYZ(), cc.XYZ())
		b.tint[0][i], b.tint[1][i], b.tint[2][i] = c.X, c.Y, c.Z
		b.tint[3][i] = ca.W + at.along(cb.W-ca.W, cc.W-ca.W)
	}
}

// side is -1 where a fragment shows the back of its triangle, and 1 elsewhere.
func (b *Batch) side(i int, m *Mesh) float32 {
	if !m.DoubleSided {
		return 1
	}
	return lanes.Select(b.hits.area[i]*m.Handedness > 0, float32(-1), 1)
}

func (b *Batch) findNormals(m *Mesh) {
	h := &b.hits
	for i := range lanes.Each(b.Len) {
		va, vb, vc := fetch(b, i, m.Geometry.Vertices)
		b.Smooth.Set(i, h.at.at(i).of(va.Normal, vb.Normal, vc.Normal))
	}
	for i := range lanes.Each(b.Len) {
		normal := m.NormalFromMesh.Vector(b.Smooth.At(i))
		usable := m.HasNormals && normal.Dot(normal) > 1e-30
		if m.Needs&NeedFace != 0 || !lanes.All(usable) {
			face := m.NormalFromMesh.Vector(h.toB.At(i).Scale(m.InverseSize).Cross(h.toC.At(i).Scale(m.InverseSize)))
			b.face.Set(i, unit(face))
			normal = lanes.Select(usable, normal, face)
		}
		b.Smooth.Set(i, unit(normal.Scale(b.side(i, m))))
	}
}

func (b *Batch) findTangents(m *Mesh, follow *UVs) {
	h, signs := &b.hits, &b.Bitangent[0]
	for i := range lanes.Each(b.Len) {
		var tangent vec3
		if len(m.Tangents) > 0 {
			ta, tb, tc := fetch(b, i, m.Tangents)
			tangent, signs[i] = h.at.at(i).of(ta.XYZ(), tb.XYZ(), tc.XYZ()), ta.W
		} else {
			_, uvB, uvC := b.uvs(i, m, follow.Set == 1 && len(m.SecondUVs) > 0)
			tangent, signs[i] = tangentFromUVs(h.toB.At(i), h.toC.At(i), follow.vector(uvB), follow.vector(uvC))
		}
		b.Tangent.Set(i, tangent)
	}
	for i := range lanes.Each(b.Len) {
		normal, tangent := b.Smooth.At(i), m.WorldFromMesh.Vector(b.Tangent.At(i))
		b.Tangent.Set(i, unit(tangent.Sub(normal.Scale(normal.Dot(tangent)))))
	}
	for i := range lanes.Each(b.Len) {
		tangent := b.Tangent.At(i)
		b.Tangent.Set(i, tangent.Scale(b.side(i, m)))
		b.Bitangent.Set(i, b.Smooth.At(i).Cross(tangent).Scale(lanes.Select(signs[i] < 0, -m.Handedness, m.Handedness)))
	}
}

// fetch returns what a list holds for the corners of fragment i's triangle.
func fetch[T any](b *Batch, i int, list []T) (T, T, T) {
	h := &b.hits
	if first := lanes.First(i); b.same(i) {
		return list[h.a[first]], list[h.b[first]], list[h.c[first]]
	}
	return list[h.a[i]], list[h.b[i]], list[h.c[i]]
}

// locate solves a + β·toB + γ·toC = 0 in homogeneous coordinates centered on the fragment, which
// is correct in perspective and on either side of the eye.
func (h *hits) locate(i int, m *Mesh, a vec3, spot int32, perspective float32) {
	_, x, y := raster.Unpack(spot)
	a, toB, toC := m.TileFromMesh.Point(a), m.TileFromMesh.Vector(h.toB.At(i)), m.TileFromMesh.Vector(h.toC.At(i))
	if perspective == 0 {
		a.Z, toB.Z, toC.Z = 1, 0, 0
	}
	fragment := math3d.Vec2{X: x, Y: y}
	p, e, f := centered(a, fragment), centered(toB, fragment), centered(toC, fragment)
	var at, right, down place
	var area float32
	if m.Segments {
		at.b = saturate(-p.Dot(e) / e.Dot(e))
	} else {
		area = e.Cross(f)
		scale := 1 / area
		// Snapping can leave a sample a hair outside, which for a sliver is far in these units.
		at = place{saturate(f.Cross(p) * scale), saturate(p.Cross(e) * scale)}
		scale *= (a.Z + at.along(toB.Z, toC.Z)) * m.Step
		right, down = place{f.Y * scale, -e.Y * scale}, place{-f.X * scale, e.X * scale}
	}
	h.at.set(i, at)
	h.right.set(i, right)
	h.down.set(i, down)
	h.area[i] = area
}

func centered(v vec3, on math3d.Vec2) math3d.Vec2 {
	return math3d.Vec2{X: v.X, Y: v.Y}.Sub(on.Scale(v.Z))
}

// moveToCorner returns the place of a corner, and notes that corner's weight at p.
func (b *Batch) moveToCorner(i int, p place, corner int) place {
	switch corner {
	case 1:
		b.corner[i] = 1 - p.b - p.c
		return place{}
	case 2:
		b.corner[i] = p.b
		return place{b: 1}
	}
	b.corner[i] = p.c
	return place{c: 1}
}

// tangentFromUVs returns the direction in which U grows, and the sign that makes the bitangent
// point up the image, where V falls.
func tangentFromUVs(toB, toC vec3, uvB, uvC math3d.Vec2) (tangent vec3, sign float32) {
	area := uvB.Cross(uvC)
	scale := lanes.Select(lanes.Abs(area) > 1e-20, 1/area, 0)
	return toB.Scale(uvC.Y).Sub(toC.Scale(uvB.Y)).Scale(scale), -area
}
