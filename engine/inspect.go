package engine

import (
	"context"
	"iter"
	"math"

	"github.com/facet/facet/engine/internal/topology"
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// An Inspection measures triangles as a solid, in the world's units, and says what keeps them from
// being one. Corners at one place count as one, whatever their normals or materials.
type Inspection struct {
	// Size is that of the bounds.
	Size math3d.Vec3
	// Volume leaves out cavities, and is right in spite of flipped faces. Where solids overlap, each
	// counts. It is zero if there are open edges.
	Area, Volume float64
	// Watertight says that there are triangles, and that each edge borders exactly two.
	Watertight bool
	// Shells counts the sets of triangles that are joined by edges. A cavity is one too.
	Shells int
	// OpenEdges border one triangle, and NonManifoldEdges more than two.
	OpenEdges, NonManifoldEdges int
	// FlippedFaces face into a closed shell's solid, or the other way from most of an open shell.
	FlippedFaces int

	parts []inspectedPart
}

type inspectedPart struct {
	*topology.Report
	worldFromPart math3d.Mat4
}

// Inspect is [Node.Inspect] for the whole scene.
func (s *Scene) Inspect(ctx context.Context) (*Inspection, error) { return s.root.Inspect(ctx) }

// Inspect measures the node and all below it as they are posed, but for hidden nodes and helpers.
// Sections do not count. A mesh that is closed, or that several nodes share, is a part in itself.
// The other meshes are taken together, since exporters split a solid by its groups or faces.
func (n *Node) Inspect(ctx context.Context) (*Inspection, error) {
	in := &Inspection{Size: n.Bounds().Size()}
	var meshes []*world.Geometry
	places := map[*world.Geometry][]math3d.Mat4{}
	for at := range n.shownBodies() {
		mesh := at.Geometry
		if places[mesh] = append(places[mesh], at.WorldFromMesh); len(places[mesh]) == 1 {
			meshes = append(meshes, mesh)
		}
	}
	var pooled []math3d.Triangle
	var origin math3d.Vec3 // of pooled, which keeps its precision far from the world's
	for _, mesh := range meshes {
		triangles := appendTriangles(nil, mesh, math3d.Identity())
		in.Area += areaAt(triangles, places[mesh])
		report, err := topology.Examine(ctx, triangles)
		if err != nil {
			return nil, err
		}
		if len(report.Open) == 0 || len(places[mesh]) > 1 || len(meshes) == 1 {
			in.add(&report, places[mesh]...)
			continue
		}
		if pooled == nil {
			origin = places[mesh][0].Point(math3d.Vec3{})
		}
		pooled = appendTriangles(pooled, mesh, math3d.Translation(origin.Neg()).Mul(places[mesh][0]))
	}
	report, err := topology.Examine(ctx, pooled)
	if err != nil {
		return nil, err
	}
	in.add(&report, math3d.Translation(origin))
	if in.OpenEdges > 0 {
		in.Volume = 0
	}
	in.Watertight = in.Shells > 0 && in.OpenEdges+in.NonManifoldEdges == 0
	return in, nil
}

func (in *Inspection) add(r *topology.Report, places ...math3d.Mat4) {
	for _, m := range places {
		x, y, z := axesOf(&m)
		in.Volume += float64(r.Volume * math.Abs(x.Dot(y.Cross(z))))
		in.Shells += r.Shells
		in.OpenEdges += len(r.Open)
		in.NonManifoldEdges += r.NonManifold
		in.FlippedFaces += len(r.Flipped)
		if len(r.Open)+len(r.Flipped) > 0 {
			in.parts = append(in.parts, inspectedPart{r, m})
		}
	}
}

// Open yields the two ends of each open edge, in world space.
func (in *Inspection) Open() iter.Seq2[math3d.Vec3, math3d.Vec3] {
	return func(yield func(a, b math3d.Vec3) bool) {
		for _, p := range in.parts {
			for _, edge := range p.Open {
				if !yield(p.worldFromPart.Point(edge[0]), p.worldFromPart.Point(edge[1])) {
					return
				}
			}
		}
	}
}

// Flipped yields each flipped face, in world space.
func (in *Inspection) Flipped() iter.Seq[math3d.Triangle] {
	return func(yield func(math3d.Triangle) bool) {
		for _, p := range in.parts {
			for _, t := range p.Flipped {
				if !yield(t.Transform(p.worldFromPart)) {
					return
				}
			}
		}
	}
}

// appendTriangles appends a mesh's finite triangles, moved by m. A mirror keeps their fronts.
func appendTriangles(list []math3d.Triangle, g *world.Geometry, m math3d.Mat4) []math3d.Triangle {
	mirrors := m.Mirrors()
	for i := range g.Triangles.Len() {
		t := g.Triangles.Triangle(i).Transform(m)
		if mirrors {
			t.B, t.C = t.C, t.B
		}
		if t.IsFinite() {
			list = append(list, t)
		}
	}
	return list
}

// areaAt sums the triangles' area at each of the places. Only a place that stretches them unevenly
// has to visit them again.
func areaAt(triangles []math3d.Triangle, places []math3d.Mat4) (total float64) {
	area := func(m math3d.Mat4) (sum float64) {
		for _, t := range triangles {
			sum += float64(math3d.Triangle{B: m.Vector(t.B.Sub(t.A)), C: m.Vector(t.C.Sub(t.A))}.Area())
		}
		return sum
	}
	own := area(math3d.Identity())
	for _, m := range places {
		x, y, z := axesOf(&m)
		square := x.Dot(x)
		uneven := fmath.Vec3{X: x.Dot(y), Y: y.Dot(z), Z: z.Dot(x)}.Len() + math.Abs(y.Dot(y)-square) + math.Abs(z.Dot(z)-square)
		if uneven <= square/(1<<20) {
			total += float64(own * square)
		} else {
			total += area(m)
		}
	}
	return total
}

// axesOf returns where m takes the three unit vectors.
func axesOf(m *math3d.Mat4) (x, y, z fmath.Vec3) {
	axis := func(i int) fmath.Vec3 { return fmath.Widen(math3d.V3(m[4*i], m[4*i+1], m[4*i+2])) }
	return axis(0), axis(1), axis(2)
}
