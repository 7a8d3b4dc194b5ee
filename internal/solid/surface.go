package solid

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// Corners are a triangle's vertices, by their indices.
type Corners [3]int32

func (c Corners) reversedIf(reverse bool) Corners {
	if reverse {
		return Corners{c[0], c[2], c[1]}
	}
	return c
}

func triangleAt(vertices []math3d.Vec3, c Corners) math3d.Triangle {
	return math3d.Triangle{A: vertices[c[0]], B: vertices[c[1]], C: vertices[c[2]]}
}

// A surface is triangles, with a tree that is built when it is first needed.
type surface struct {
	vertices  []math3d.Vec3
	triangles []Corners
	bounds    math3d.Box
	area      float64
	// volume means something only if the surface is closed. What faces inward counts against it.
	volume float64
	tree   func() *bvh.Tree

	runs  []math3d.Box // around each runLength triangles in a row
	spent atomic.Int64 // how many boxes [instance.skim] has tested
}

const runLength = 32

func newSurface(vertices []math3d.Vec3, triangles []Corners) *surface {
	s := &surface{vertices: vertices, triangles: triangles, bounds: math3d.EmptyBox()}
	for run := range slices.Chunk(triangles, runLength) {
		box, origin := math3d.EmptyBox(), fmath.Widen(vertices[triangles[0][0]])
		for _, c := range run {
			a, b, c := vertices[c[0]], vertices[c[1]], vertices[c[2]]
			box = math3d.Box{Min: box.Min.Min(a).Min(b).Min(c), Max: box.Max.Max(a).Max(b).Max(c)}
			first := fmath.Widen(a)
			twice := fmath.Widen(b).Sub(first).Cross(fmath.Widen(c).Sub(first))
			s.area, s.volume = s.area+twice.Len(), s.volume+twice.Dot(first.Sub(origin))
		}
		s.runs, s.bounds = append(s.runs, box), s.bounds.Union(box)
	}
	s.area, s.volume = float64(s.area/2), s.volume/6
	s.tree = sync.OnceValue(func() *bvh.Tree { return newTree(triangles, s.boundsOf) })
	return s
}

func (s *surface) boundsOf(c Corners) math3d.Box { return triangleAt(s.vertices, c).Bounds() }

// An instance is a surface at a place in the world.
type instance struct {
	*surface
	worldFromMesh math3d.Mat4
	columns       [4]vec  // of that matrix
	scale         float64 // of volumes; negative in a mirror
	box           math3d.Box
	slack         float32 // how far rounding may move a point
}

func newInstance(s *surface, m math3d.Mat4) *instance {
	in := &instance{surface: s, worldFromMesh: m, box: s.bounds.Transform(m)}
	for i := range in.columns {
		in.columns[i] = fmath.Widen(math3d.V3(m[4*i], m[4*i+1], m[4*i+2]))
	}
	in.scale = in.columns[0].Cross(in.columns[1]).Dot(in.columns[2])
	in.slack = float32(tolerance(in.box.Extend(in.columns[3].Narrow())))
	return in
}

func inPlace(s *surface) *instance { return newInstance(s, math3d.Identity()) }

func (in *instance) point(p math3d.Vec3) vec {
	c := &in.columns
	return c[0].Scale(float64(p.X)).Add(c[1].Scale(float64(p.Y))).Add(c[2].Scale(float64(p.Z))).Add(c[3])
}

// triangle returns one in the world. A mirror keeps its front.
func (in *instance) triangle(i int32) triangle {
	c := in.triangles[i].reversedIf(in.scale < 0)
	return triangle{in.point(in.vertices[c[0]]), in.point(in.vertices[c[1]]), in.point(in.vertices[c[2]])}
}

// worldArea visits the triangles again only if they are stretched unevenly.
func (in *instance) worldArea() (area float64) {
	x, y, z := in.columns[0], in.columns[1], in.columns[2]
	square := x.Dot(x)
	if (vec{X: x.Dot(y), Y: y.Dot(z), Z: z.Dot(x)}).Len()+math.Abs(y.Dot(y)-square)+math.Abs(z.Dot(z)-square) <= 2*rounding*square {
		return float64(in.area * square)
	}
	for i := range int32(len(in.triangles)) {
		area += in.triangle(i).area()
	}
	return area
}

// near visits the triangles whose bounds touch a box.
func (in *instance) near(b math3d.Box, visit func(i int32, t triangle)) {
	b = b.Grow(in.slack)
	for i := range in.tree().Where(func(local math3d.Box) bool { return local.Transform(in.worldFromMesh).Overlaps(b) }) {
		visit(i, in.triangle(i))
	}
}

// skim is near in no set order. It does without the tree until it has spent a quarter of what that
// costs to build, so a mesh that changes all the time and is seldom asked never gets one.
func (in *instance) skim(b math3d.Box, visit func(i int32, t triangle)) {
	if in.spent.Load() > 8*int64(len(in.triangles)) {
		in.near(b, visit)
		return
	}
	b, tested := b.Grow(in.slack), len(in.runs)
	for run, box := range in.runs {
		if !box.Transform(in.worldFromMesh).Overlaps(b) {
			continue
		}
		for i := run * runLength; i < min((run+1)*runLength, len(in.triangles)); i++ {
			if in.boundsOf(in.triangles[i]).Transform(in.worldFromMesh).Overlaps(b) {
				visit(int32(i), in.triangle(int32(i)))
			}
		}
		tested += runLength
	}
	in.spent.Add(int64(tested))
}

// cross visits the places where a ray from p along +Z passes the surface, in no order. The step is 1
// where it leaves, and -1 where it enters. A place on an edge or a vertex comes just once.
func (in *instance) cross(p vec, visit func(z float64, step int)) {
	ray := boxOf(p)
	ray.Max.Z = math.MaxFloat32
	in.skim(ray, func(_ int32, t triangle) {
		a, b, c := t[0].Sub(p), t[1].Sub(p), t[2].Sub(p)
		weights := vec{X: b.Cross(c).Z, Y: c.Cross(a).Z, Z: a.Cross(b).Z}
		if step := side(weights.X, b, c); step == side(weights.Y, c, a) && step == side(weights.Z, a, b) {
			if up := weights.Dot(vec{X: a.Z, Y: b.Z, Z: c.Z}) / (weights.X + weights.Y + weights.Z); up >= 0 {
				visit(p.Z+up, step)
			}
		}
	})
}

// side says on which side of the edge from a to b the origin lies, given their cross product. The
// same edge the other way round always gives the other side.
func side(cross float64, a, b vec) int {
	if cross > 0 || cross == 0 && (a.Y > b.Y || a.Y == b.Y && a.X < b.X) {
		return 1
	}
	return -1
}

// winding returns how many times the closed surface wraps around a point.
func (in *instance) winding(p vec) (winding int) {
	in.cross(p, func(_ float64, step int) { winding += step })
	return winding
}
