package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/texture"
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
	// Segments is set for lines and points, and Points for the latter.
	Segments, Points bool
	// MixColorsInSRGB is as in a render.Primitive.
	MixColorsInSRGB bool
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

// A barycentricsArray has an entry for each fragment of a batch.
type barycentricsArray struct{ b, c lanes.Floats }

func (p *barycentricsArray) at(i int) barycentrics      { return barycentrics{p.b[i], p.c[i]} }
func (p *barycentricsArray) set(i int, to barycentrics) { p.b[i], p.c[i] = to.b, to.c }

// hits say where the fragments lie on their triangles, and how that moves from pixel to pixel.
type hits struct {
	at, right, down barycentricsArray
	side            lanes.Floats // -1 where a double-sided triangle shows its back, and 1 elsewhere
}

// Interpolate finds each fragment on its triangle, and fills in the attributes that m needs.
func Interpolate(b *Batch, m *Mesh, s *Scene, mat *Material) {
	findRuns(b, m, s, mat)
	interpolate(b, m, s)
	if m.MixColorsInSRGB {
		mixInSRGB(b)
	}
}

// mixInSRGB interpolates the vertex colors again, by their sRGB values.
//
//lanes:kernel mixInSRGB
func mixInSRGBLanes(b *Batch) {
	for k := range 3 {
		for i := range lanes.Each(b.Len) {
			color, run, at := &b.runs.color[k], b.runs.of[i], b.hits.at.at(i)
			atA := encodeSRGBFinely(color.at(run, barycentrics{}))
			atB, atC := encodeSRGBFinely(color.at(run, barycentrics{b: 1})), encodeSRGBFinely(color.at(run, barycentrics{c: 1}))
			b.tint[k][i] = decodeSRGB(mad(atB-atA, at.b, mad(atC-atA, at.c, atA)))
		}
	}
}

// Each step is a short loop of its own. In one long loop the processor could not overlap one
// vector's wait for a division with the next one's work.
//
//lanes:kernel interpolate
func interpolateLanes(b *Batch, m *Mesh, s *Scene) {
	b.findBarycentrics(m)
	for set := range len(b.Coords) {
		if m.Needs&(NeedUV<<set) != 0 {
			b.findCoords(&b.Coords[set], b.runs.uvSet(m, set))
		}
	}
	for k := range lanes.Select(len(m.Colors) > 0, len(b.tint), 0) {
		for i := range lanes.Each(b.Len) {
			b.tint[k][i] = b.runs.color[k].at(b.runs.of[i], b.hits.at.at(i))
		}
	}
	if m.Needs&NeedNormal == 0 {
		return
	}
	for i := range lanes.Each(b.Len) {
		position := m.WorldFromMesh.Point(b.runs.position.at(b.runs.of[i], b.hits.at.at(i)))
		if m.Needs&NeedPosition != 0 {
			b.Position.Set(i, position)
		}
		b.View.Set(i, s.toEye(position))
	}
	b.findNormals(m)
	if m.Needs&NeedTangent != 0 {
		b.findTangents(m)
	}
}

func (b *Batch) findBarycentrics(m *Mesh) {
	h, r := &b.hits, &b.runs
	for i := range lanes.Each(b.Len) {
		x, y := raster.Unpack(b.Location[i])
		second, third, area := r.second.at(r.of[i]), r.third.at(r.of[i]), r.area.at(r.of[i])
		scale := 1 / onPlane(area, x, y)
		// Snapping can leave a sample a hair outside, which for a sliver is far in these units.
		at := barycentrics{saturate(onPlane(second, x, y) * scale), saturate(onPlane(third, x, y) * scale)}
		at.c = lanes.Min(at.c, 1-at.b) // shadow maps are drawn only where triangles are
		if m.Needs&(NeedUV|NeedSecondUV) != 0 {
			step := scale * m.Step
			h.right.set(i, barycentrics{mad(-at.b, area.X, second.X) * step, mad(-at.c, area.X, third.X) * step})
			h.down.set(i, barycentrics{mad(-at.b, area.Y, second.Y) * step, mad(-at.c, area.Y, third.Y) * step})
		}
		if m.Corner != 0 {
			at = b.moveToCorner(i, at, m.Corner)
		}
		h.at.set(i, at)
		h.side[i] = lanes.Select(m.DoubleSided && scale*m.Handedness > 0, float32(-1), 1)
	}
}

func onPlane(p vec3, x, y float32) float32 { return mad(p.X, x, mad(p.Y, y, p.Z)) }

func (b *Batch) findCoords(c *texture.Coords, uv *[2]varying) {
	h, u, v := &b.hits, &uv[0], &uv[1]
	for i := range lanes.Each(b.Len) {
		run, at, right, down := b.runs.of[i], h.at.at(i), h.right.at(i), h.down.at(i)
		c.U[i], c.DuDx[i], c.DuDy[i] = u.at(run, at), u.along(run, right), u.along(run, down)
		c.V[i], c.DvDx[i], c.DvDy[i] = v.at(run, at), v.along(run, right), v.along(run, down)
	}
}

func (b *Batch) findNormals(m *Mesh) {
	r := &b.runs
	for i := range lanes.Each(b.Len) {
		normal := m.NormalFromMesh.Vector(r.normal.at(r.of[i], b.hits.at.at(i)))
		usable := m.HasNormals && dot(normal, normal) > 1e-30
		if m.Needs&NeedFace != 0 || !lanes.All(usable) {
			face := m.NormalFromMesh.Vector(r.face.at(r.of[i]))
			b.face.Set(i, normalize(face))
			normal = lanes.Select(usable, normal, face)
		}
		side := b.hits.side[i]
		if m.Points { // a scan's normals tell its slope, but seldom which side is out
			side = lanes.Select(dot(normal, b.View.At(i)) < 0, float32(-1), 1)
		}
		b.Smooth.Set(i, normalize(normal).Scale(side))
	}
}

func (b *Batch) findTangents(m *Mesh) {
	r := &b.runs
	for i := range lanes.Each(b.Len) {
		normal, tangent := b.Smooth.At(i), m.WorldFromMesh.Vector(r.tangent.at(r.of[i], b.hits.at.at(i)))
		b.Tangent.Set(i, madVector(normal, -dot(normal, tangent), tangent))
	}
	for i := range lanes.Each(b.Len) {
		tangent := normalize(b.Tangent.At(i))
		b.Tangent.Set(i, tangent.Scale(b.hits.side[i]))
		b.Bitangent.Set(i, b.Smooth.At(i).Cross(tangent).Scale(lanes.Select(r.sign.at(r.of[i]) < 0, -m.Handedness, m.Handedness)))
	}
}

// moveToCorner returns the barycentrics of a corner, and notes that corner's weight at p.
func (b *Batch) moveToCorner(i int, p barycentrics, corner int) barycentrics {
	switch corner {
	case 1:
		b.corner[i] = 1 - p.b - p.c
		return barycentrics{}
	case 2:
		b.corner[i] = p.b
		return barycentrics{b: 1}
	}
	b.corner[i] = p.c
	return barycentrics{c: 1}
}

// PositionSteps returns how far fragment i's position moves over the width of the texture filter,
// rightward and downward in the picture. The batch must have texture coordinates.
func (b *Batch) PositionSteps(m *Mesh, i int) (right, down vec3) {
	toB, toC := b.runs.position.edges(int(b.runs.of[i]))
	step := func(p barycentrics) vec3 { return m.WorldFromMesh.Vector(toB.Scale(p.b).Add(toC.Scale(p.c))) }
	return step(b.hits.right.at(i)), step(b.hits.down.at(i))
}
