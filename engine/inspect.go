package engine

import (
	"context"
	"iter"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/solid"
	"github.com/facet/facet/math3d"
)

// An Inspection measures triangles as a solid, in the world's units, and says what keeps them from
// being one. Corners at one place count as one, whatever their normals or materials, and
// T-junctions and hairline cracks are closed.
type Inspection struct {
	// Size is that of the bounds.
	Size math3d.Vec3
	// Volume leaves out cavities, counts what overlaps once, and is right in spite of flipped faces,
	// stray triangles and pinholes. It is zero if a larger hole leaves a solid open.
	Area, Volume float64
	// Watertight says that there are triangles, and that each edge borders exactly two.
	Watertight bool
	// Shells counts the sets of triangles that are joined by edges. A cavity is one too.
	Shells int
	// OpenEdges border one triangle, and NonManifoldEdges more than two.
	OpenEdges, NonManifoldEdges int
	// FlippedFaces face into a closed shell's solid, or the other way from most of an open shell.
	FlippedFaces int

	parts []*solid.Part
}

// Inspect is [Node.Inspect] for the whole scene.
func (s *Scene) Inspect(ctx context.Context) (*Inspection, error) { return s.root.Inspect(ctx) }

// Inspect measures the node and all below it as they are posed, but for hidden nodes and helpers.
// Sections do not count. Meshes whose open edges meet are taken together, since exporters split a
// solid by its groups or faces. It fails if ctx ends or the node is in no scene.
func (n *Node) Inspect(ctx context.Context) (*Inspection, error) {
	s, err := n.solid(ctx, world.Shown)
	if err != nil {
		return nil, err
	}
	in := &Inspection{Size: n.Bounds().Size(), parts: s.Parts}
	if in.Area, in.Volume, err = s.Measure(ctx); err != nil {
		return nil, err
	}
	for _, p := range s.Parts {
		in.Shells += p.Shells
		in.OpenEdges += len(p.Open)
		in.NonManifoldEdges += p.NonManifold
		in.FlippedFaces += len(p.Flipped)
	}
	in.Watertight = in.Shells > 0 && in.OpenEdges+in.NonManifoldEdges == 0
	return in, nil
}

// Open yields the two ends of each open edge, in world space.
func (in *Inspection) Open() iter.Seq2[math3d.Vec3, math3d.Vec3] {
	return func(yield func(a, b math3d.Vec3) bool) {
		for _, p := range in.parts {
			for _, edge := range p.Open {
				if !yield(p.WorldFromMesh.Point(edge[0]), p.WorldFromMesh.Point(edge[1])) {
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
				if !yield(t.Transform(p.WorldFromMesh)) {
					return
				}
			}
		}
	}
}
