package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/texture"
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

// A hit is where a fragment lies on its triangle, and how that moves from pixel to pixel.
type hit struct {
	at, right, down place
	area            float32 // negative for a counter-clockwise triangle
}

// Interpolate finds each fragment on its triangle, and fills in the attributes that m needs. It
// works from the mesh's own vertices, so clipped triangles are no special case.
//
//lanes:kernel Interpolate
func interpolateLanes(b *Batch, m *Mesh, s *Scene, mat *Material) {
	for i := range lanes.Each(b.Len) {
		id := b.ID[i] - m.FirstID
		// Where a vector lies within one triangle, broadcasts replace the loads and transposes.
		same := lanes.All(id == lanes.First(id))
		var corners raster.Corners
		if same {
			corners = m.Geometry.Triangles[lanes.First(id)]
		} else {
			corners = m.Geometry.Triangles[id]
		}
		va, vb, vc := fetch(m.Geometry.Vertices, corners, same)
		toB, toC := vb.Position.Sub(va.Position), vc.Position.Sub(va.Position)
		h := m.locate(va.Position, toB, toC, b.Spot[i], s.Perspective)
		if m.Corner != 0 {
			h.at = b.moveToCorner(i, h.at, m.Corner)
		}

		uvB, uvC := vb.UV.Sub(va.UV), vc.UV.Sub(va.UV)
		if m.Needs&NeedUV != 0 {
			h.setCoords(&b.Coords[0], i, va.UV, uvB, uvC)
		}
		if m.Needs&NeedSecondUV != 0 {
			origin, secondB, secondC := va.UV, uvB, uvC
			if len(m.SecondUVs) > 0 {
				origin, secondB, secondC = fetch(m.SecondUVs, corners, same)
				secondB, secondC = secondB.Sub(origin), secondC.Sub(origin)
			}
			h.setCoords(&b.Coords[1], i, origin, secondB, secondC)
			if mat.TangentUVs.Set == 1 {
				uvB, uvC = secondB, secondC
			}
		}
		if len(m.Colors) > 0 {
			ca, cb, cc := fetch(m.Colors, corners, same)
			c := h.at.of(ca.XYZ(), cb.XYZ(), cc.XYZ())
			b.tint[0][i], b.tint[1][i], b.tint[2][i] = c.X, c.Y, c.Z
			b.tint[3][i] = ca.W + h.at.along(cb.W-ca.W, cc.W-ca.W)
		}
		if m.Needs&NeedNormal == 0 {
			continue
		}

		position := m.WorldFromMesh.Point(va.Position.Add(toB.Scale(h.at.b)).Add(toC.Scale(h.at.c)))
		if m.Needs&NeedPosition != 0 {
			b.Position.Set(i, position)
		}
		b.View.Set(i, s.toEye(position))

		side := float32(1)
		if m.DoubleSided {
			side = lanes.Select(h.area*m.Handedness > 0, float32(-1), 1)
		}
		normal := m.NormalFromMesh.Vector(h.at.of(va.Normal, vb.Normal, vc.Normal))
		usable := m.HasNormals && normal.Dot(normal) > 1e-30
		if m.Needs&NeedFace != 0 || !lanes.All(usable) {
			face := m.NormalFromMesh.Vector(toB.Scale(m.InverseSize).Cross(toC.Scale(m.InverseSize)))
			b.face.Set(i, unit(face))
			normal = lanes.Select(usable, normal, face)
		}
		normal = unit(normal.Scale(side))
		b.Smooth.Set(i, normal)

		if m.Needs&NeedTangent != 0 {
			var tangent vec3
			var sign float32
			if len(m.Tangents) > 0 {
				ta, tb, tc := fetch(m.Tangents, corners, same)
				tangent, sign = h.at.of(ta.XYZ(), tb.XYZ(), tc.XYZ()), ta.W
			} else {
				tangent, sign = tangentFromUVs(toB, toC, mat.TangentUVs.vector(uvB), mat.TangentUVs.vector(uvC))
			}
			tangent = m.WorldFromMesh.Vector(tangent)
			tangent = unit(tangent.Sub(normal.Scale(normal.Dot(tangent))))
			b.Tangent.Set(i, tangent.Scale(side))
			b.Bitangent.Set(i, normal.Cross(tangent).Scale(lanes.Select(sign < 0, -m.Handedness, m.Handedness)))
		}
	}
}

func fetch[T any](vertices []T, t raster.Corners, same bool) (a, b, c T) {
	if same {
		return vertices[lanes.First(t.A)], vertices[lanes.First(t.B)], vertices[lanes.First(t.C)]
	}
	return vertices[t.A], vertices[t.B], vertices[t.C]
}

// locate solves a + β·toB + γ·toC = 0 in homogeneous coordinates centered on the fragment, which
// is correct in perspective and on either side of the eye.
func (m *Mesh) locate(a, toB, toC vec3, spot int32, perspective float32) hit {
	_, x, y := raster.Unpack(spot)
	a, toB, toC = m.TileFromMesh.Point(a), m.TileFromMesh.Vector(toB), m.TileFromMesh.Vector(toC)
	if perspective == 0 {
		a.Z, toB.Z, toC.Z = 1, 0, 0
	}
	fragment := math3d.Vec2{X: x, Y: y}
	p, e, f := centered(a, fragment), centered(toB, fragment), centered(toC, fragment)
	if m.Segments {
		return hit{at: place{b: saturate(-p.Dot(e) / e.Dot(e))}}
	}
	area := e.Cross(f)
	scale := 1 / area
	// Snapping can leave a sample a hair outside, which for a sliver is far in these units.
	at := place{saturate(f.Cross(p) * scale), saturate(p.Cross(e) * scale)}
	scale *= (a.Z + at.along(toB.Z, toC.Z)) * m.Step
	return hit{at, place{f.Y * scale, -e.Y * scale}, place{-f.X * scale, e.X * scale}, area}
}

func centered(v vec3, on math3d.Vec2) math3d.Vec2 {
	return math3d.Vec2{X: v.X, Y: v.Y}.Sub(on.Scale(v.Z))
}

func (h hit) setCoords(c *texture.Coords, i int, origin, toB, toC math3d.Vec2) {
	c.U[i], c.V[i] = origin.X+h.at.along(toB.X, toC.X), origin.Y+h.at.along(toB.Y, toC.Y)
	c.DuDx[i], c.DvDx[i] = h.right.along(toB.X, toC.X), h.right.along(toB.Y, toC.Y)
	c.DuDy[i], c.DvDy[i] = h.down.along(toB.X, toC.X), h.down.along(toB.Y, toC.Y)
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
