package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// runs holds the triangles of a batch, one for each run of fragments that share it. Vertices are
// thus read and set up once for a run, and a fragment gets its triangle's numbers by a shuffle,
// which costs far less than a load for each lane.
type runs struct {
	// of is the run of each fragment.
	of       lanes.Ints
	triangle [columnSize]int32
	corners  [3][columnSize]int32

	// At (x, y) in the tile, the second and third corners weigh second·r / area·r and
	// third·r / area·r, where r is (x, y, 1). A counter-clockwise triangle has a negative area.
	second, third, area vectorColumn

	position, normal, tangent varyingVector
	uv                        [2][2]varying
	color                     [4]varying
	face                      vectorColumn
	sign                      column // of the bitangent
}

// columnSize leaves room for a vector that starts at the last run, and is no power of two.
const columnSize = lanes.Batch + 2*lanes.Widest

// A column has a number for each run.
type column [columnSize]float32

// at returns the number for a fragment's run.
func (c *column) at(run int32) float32 { return lanes.Nearby(c[:], run) }

type vectorColumn [3]column

func (v *vectorColumn) at(run int32) vec3 {
	return vec3{X: v[0].at(run), Y: v[1].at(run), Z: v[2].at(run)}
}

func (v *vectorColumn) set(k int, to vec3) { v[0][k], v[1][k], v[2][k] = to.X, to.Y, to.Z }

// barycentrics name a point of a triangle, by the weights of its second and third corners.
type barycentrics struct{ b, c float32 }

// A varying is an attribute at each triangle's first corner, and its steps to the other two.
type varying struct{ a, toB, toC column }

func (v *varying) set(k int, a, b, c float32) { v.a[k], v.toB[k], v.toC[k] = a, b-a, c-a }

func (v *varying) at(run int32, p barycentrics) float32 {
	return mad(v.toB.at(run), p.b, mad(v.toC.at(run), p.c, v.a.at(run)))
}

func (v *varying) along(run int32, p barycentrics) float32 {
	return mad(v.toB.at(run), p.b, v.toC.at(run)*p.c)
}

type varyingVector [3]varying

func (v *varyingVector) set(k int, a, b, c vec3) {
	v[0].set(k, a.X, b.X, c.X)
	v[1].set(k, a.Y, b.Y, c.Y)
	v[2].set(k, a.Z, b.Z, c.Z)
}

func (v *varyingVector) at(run int32, p barycentrics) vec3 {
	return vec3{X: v[0].at(run, p), Y: v[1].at(run, p), Z: v[2].at(run, p)}
}

// edges returns the steps from the first corner of triangle k.
func (v *varyingVector) edges(k int) (toB, toC vec3) {
	return vec3{X: v[0].toB[k], Y: v[1].toB[k], Z: v[2].toB[k]}, vec3{X: v[0].toC[k], Y: v[1].toC[k], Z: v[2].toC[k]}
}

// findRuns sets up the batch's triangles for the attributes that m needs.
//
//lanes:kernel findRuns
func findRunsLanes(b *Batch, m *Mesh, s *Scene, mat *Material) {
	r := &b.runs
	n := r.list(b, m)
	for k := range lanes.Each(n) {
		va, vb, vc := fetch(r, k, m.Geometry.Vertices)
		r.position.set(k, va.Position, vb.Position, vc.Position)
		r.uv[0][0].set(k, va.UV.X, vb.UV.X, vc.UV.X)
	}
	for k := range lanes.Each(lanes.Select(m.Needs != 0, n, 0)) {
		va, vb, vc := fetch(r, k, m.Geometry.Vertices)
		r.uv[0][1].set(k, va.UV.Y, vb.UV.Y, vc.UV.Y)
		if m.Needs&NeedNormal != 0 {
			r.normal.set(k, va.Normal, vb.Normal, vc.Normal)
		}
	}
	for k := range lanes.Each(n) {
		r.setPlanes(k, m, s.Perspective)
	}
	for k := range lanes.Each(lanes.Select(m.Needs&NeedSecondUV != 0 && len(m.SecondUVs) > 0, n, 0)) {
		ua, ub, uc := fetch(r, k, m.SecondUVs)
		r.uv[1][0].set(k, ua.X, ub.X, uc.X)
		r.uv[1][1].set(k, ua.Y, ub.Y, uc.Y)
	}
	for k := range lanes.Each(lanes.Select(len(m.Colors) > 0, n, 0)) {
		ca, cb, cc := fetch(r, k, m.Colors)
		r.color[0].set(k, ca.X, cb.X, cc.X)
		r.color[1].set(k, ca.Y, cb.Y, cc.Y)
		r.color[2].set(k, ca.Z, cb.Z, cc.Z)
		r.color[3].set(k, ca.W, cb.W, cc.W)
	}
	for k := range lanes.Each(lanes.Select(m.Needs&NeedNormal != 0, n, 0)) {
		toB, toC := r.position.edges(k)
		r.face.set(k, toB.Scale(m.InverseSize).Cross(toC.Scale(m.InverseSize)))
	}
	for k := range lanes.Each(lanes.Select(m.Needs&NeedTangent != 0, n, 0)) {
		r.setTangents(k, m, &mat.TangentUVs)
	}
}

// list finds the runs and their triangles' corners, and returns how many there are.
func (r *runs) list(b *Batch, m *Mesh) (n int) {
	for i := range lanes.Each(b.Len) {
		ends := b.ID[i] != b.ID[i+1]
		earlierLanes := uint32(0xffff) >> uint32(lanes.Widest-(i-lanes.First(i)))
		r.of[i] = int32(n) + raster.CountBits(lanes.Bits(ends)&earlierLanes)
		n = lanes.Append(r.triangle[:], n, b.ID[i], ends)
	}
	for k := range lanes.Each(lanes.Widest) {
		r.triangle[n+k] = b.ID[b.Len-1] // the last run, and the lanes past it
	}
	n = int(r.of[b.Len-1]) + 1
	for k := range lanes.Each(n) {
		t := m.Geometry.Triangles[r.triangle[k]-m.FirstID]
		r.corners[0][k], r.corners[1][k], r.corners[2][k] = t.A, t.B, t.C
	}
	return n
}

// fetch returns what a list holds for the corners of triangle k.
func fetch[T any](r *runs, k int, list []T) (a, b, c T) {
	return list[r.corners[0][k]], list[r.corners[1][k]], list[r.corners[2][k]]
}

// setPlanes solves a + β·toB + γ·toC = t·(x, y, 1) by Cramer's rule. That is correct in perspective
// and on either side of the eye, so clipped triangles are no special case.
func (r *runs) setPlanes(k int, m *Mesh, perspective float32) {
	toB, toC := r.position.edges(k)
	a := m.TileFromMesh.Point(vec3{X: r.position[0].a[k], Y: r.position[1].a[k], Z: r.position[2].a[k]})
	toB, toC = m.TileFromMesh.Vector(toB), m.TileFromMesh.Vector(toC)
	if perspective == 0 {
		a.Z, toB.Z, toC.Z = 1, 0, 0
	}
	// In units of the triangle's distance, products of three stay in range at any scale.
	scale := 1 / (lanes.Abs(a.Z) + lanes.Abs(toB.Z) + lanes.Abs(toC.Z))
	a, toB, toC = a.Scale(scale), toB.Scale(scale), toC.Scale(scale)
	third := a.Cross(toB)
	if m.Segments {
		toC, third = vec3{X: third.X, Y: third.Y}, vec3{} // square to the line, as the picture shows it
	}
	r.second.set(k, toC.Cross(a))
	r.third.set(k, third)
	r.area.set(k, toB.Cross(toC))
}

// setTangents takes the mesh's tangents. Without them, a tangent is the direction in which U grows,
// and the bitangent points up the image, where V falls.
func (r *runs) setTangents(k int, m *Mesh, follow *UVs) {
	if len(m.Tangents) > 0 {
		ta, tb, tc := fetch(r, k, m.Tangents)
		r.tangent.set(k, ta.XYZ(), tb.XYZ(), tc.XYZ())
		r.sign[k] = ta.W
		return
	}
	uv := r.uvSet(m, follow.Set)
	uvB := follow.vector(math3d.Vec2{X: uv[0].toB[k], Y: uv[1].toB[k]})
	uvC := follow.vector(math3d.Vec2{X: uv[0].toC[k], Y: uv[1].toC[k]})
	area := uvB.Cross(uvC)
	toB, toC := r.position.edges(k)
	tangent := toB.Scale(uvC.Y).Sub(toC.Scale(uvB.Y)).Scale(lanes.Select(lanes.Abs(area) > 1e-20, 1/area, 0))
	r.tangent.set(k, tangent, tangent, tangent)
	r.sign[k] = -area
}

// uvSet returns a set of texture coordinates. The first stands in for a missing second.
func (r *runs) uvSet(m *Mesh, set int) *[2]varying { return &r.uv[min(set, len(m.SecondUVs))] }
