package solid

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// Placed is a mesh in the world, with a number that the caller knows it by.
type Placed struct {
	*Mesh
	WorldFromMesh math3d.Mat4
	ID            int32
}

// A Part is a mesh that stands by itself, or one that was mended from pieces. It has the first one's ID.
type Part struct {
	Placed
	Pieces []Placed
	inside *instance // of the skin; nil if it holds nothing
}

func newPart(p Placed, pieces ...Placed) *Part {
	part := &Part{Placed: p, Pieces: pieces}
	if in := newInstance(p.skin, p.WorldFromMesh); len(in.triangles) > 0 && in.scale != 0 {
		part.inside = in
	}
	return part
}

// joined mends pieces into one part. It has the first one's origin, to keep its precision far from
// the world's.
func joined(ctx context.Context, pieces []Placed) (*Part, error) {
	origin := pieces[0].WorldFromMesh.Point(math3d.Vec3{})
	var triangles []math3d.Triangle
	for _, p := range pieces {
		in := newInstance(p.given, math3d.Translation(origin.Neg()).Mul(p.WorldFromMesh))
		for i := range in.triangles {
			triangles = append(triangles, new(in.triangle(i)).narrow())
		}
	}
	mesh, err := Mend(ctx, triangles)
	if err != nil {
		return nil, err
	}
	return newPart(Placed{mesh, math3d.Translation(origin), pieces[0].ID}, pieces...), nil
}

// A Solid is the union of some parts. Goroutines may share it.
type Solid struct {
	// Parts are in the order of their IDs.
	Parts []*Part

	open      []Placed // the meshes that might have been pieces
	openParts []*Part  // what became of them
	filled    []*Part  // those that hold anything, as skins has them
	skins     *crowd
	surfaces  func() *crowd // all the triangles, as they came
}

func newSolid(parts ...*Part) *Solid {
	slices.SortStableFunc(parts, func(a, b *Part) int { return int(a.ID - b.ID) })
	s := &Solid{Parts: parts}
	var skins []*instance
	for _, p := range parts {
		if p.inside != nil {
			s.filled, skins = append(s.filled, p), append(skins, p.inside)
		}
	}
	s.skins = newCrowd(skins...)
	s.skins.simple = len(skins) == 1 && s.filled[0].simple
	s.surfaces = sync.OnceValue(func() *crowd {
		var surfaces []*instance
		for _, p := range parts {
			for _, piece := range p.Pieces {
				surfaces = append(surfaces, newInstance(piece.given, piece.WorldFromMesh))
			}
		}
		return newCrowd(surfaces...)
	})
	return s
}

// Assemble makes a solid of meshes. Exporters split a surface by its groups, materials or faces, so
// meshes whose open edges meet are one part, as are a mesh and one that is a cavity in it. An earlier
// solid, which may be nil, spares it work on what has not changed. It fails only if ctx ends.
func Assemble(ctx context.Context, meshes []Placed, earlier *Solid) (*Solid, error) {
	// An open mesh that is repeated past this many triangles is foliage or the like, and too dear.
	const mostRepeated = 1 << 16
	copied := map[*Mesh]int{}
	for _, p := range meshes {
		copied[p.Mesh] += len(p.given.triangles)
	}
	var parts []*Part
	var open []Placed
	for _, p := range meshes {
		if len(p.Open) > 0 && copied[p.Mesh] <= max(len(p.given.triangles), mostRepeated) {
			open = append(open, p)
		} else if len(p.given.triangles) > 0 {
			parts = append(parts, newPart(p, p))
		}
	}
	if earlier == nil || !slices.Equal(open, earlier.open) {
		earlier = &Solid{open: open}
		sets := seams(ctx, open).sets()
		earlier.openParts = make([]*Part, len(sets))
		err := parallel.For(ctx, len(sets), func(i int) {
			var pieces []Placed
			for _, k := range sets[i] {
				pieces = append(pieces, open[k])
			}
			if earlier.openParts[i] = newPart(pieces[0], pieces[0]); len(pieces) > 1 {
				earlier.openParts[i], _ = joined(ctx, pieces) // For returns the same error
			}
		})
		if err != nil {
			return nil, err
		}
	}
	s, err := newSolid(append(parts, earlier.openParts...)...).withCavities(ctx)
	if err != nil {
		return nil, err
	}
	s.open, s.openParts = open, earlier.openParts
	return s, nil
}

// seams joins the meshes that have open edges along each other.
func seams(ctx context.Context, meshes []Placed) forest {
	type edge struct {
		*segment
		mesh int32
	}
	var edges []edge
	for i := 0; i < len(meshes) && len(meshes) > 1; i++ {
		m, first, bounds := affineOf(meshes[i].WorldFromMesh), len(edges), noBox
		for _, e := range meshes[i].Open {
			bounds = bounds.with(m.point(fmath.Widen(e[0])))
		}
		width := max(crack*bounds.size().Len(), bounds.times(2*rounding))
		edges = slices.Grow(edges, len(meshes[i].Open))[:first+len(meshes[i].Open)]
		for k, e := range meshes[i].Open {
			edges[first+k] = edge{newSegment(m.point(fmath.Widen(e[0])), m.point(fmath.Widen(e[1])), width), int32(i)}
		}
	}
	middle := func(i int) vec { return edges[i].start.Add(edges[i].direction.Scale(edges[i].length / 2)) }
	middles := newTree(len(edges), func(i int) box { return box{middle(i), middle(i)} })
	together := newForest(len(meshes))
	for k := 0; k < len(edges) && ctx.Err() == nil; k++ {
		e := edges[k]
		for i := range middles.search(e.nears) {
			if other := edges[i]; e.passes(middle(i)) && math.Abs(e.direction.Dot(other.direction)) > 0.99 {
				together.join(e.mesh, other.mesh)
			}
		}
	}
	return together
}

// withCavities returns the solid with each part that faces inward joined to one that is around it.
func (s *Solid) withCavities(ctx context.Context) (*Solid, error) {
	cavities, taken := map[*Part][]Placed{}, map[*Part]bool{}
	for _, p := range s.filled {
		for i := range s.skins.tree.search(func(b *box) bool { return p.inverted && !taken[p] && b.holds(&p.inside.box) }) {
			if around := s.filled[i]; !around.inverted && around.inside.surrounds(p.inside) {
				cavities[around], taken[p] = append(cavities[around], p.Pieces...), true
			}
		}
	}
	if len(taken) == 0 {
		return s, ctx.Err()
	}
	parts := slices.DeleteFunc(s.Parts, func(p *Part) bool { return taken[p] })
	for i, p := range parts {
		if cavities[p] != nil {
			var err error
			if parts[i], err = joined(ctx, slices.Concat(p.Pieces, cavities[p])); err != nil {
				return nil, err
			}
		}
	}
	return newSolid(parts...), nil
}

// Encloses reports whether a point is inside the solid, or on it to within rounding.
func (s *Solid) Encloses(point math3d.Vec3) (inside bool) {
	p := fmath.Widen(point)
	around := box{p, p}.grown(s.skins.box.times(rounding))
	for i := range s.skins.tree.search(around.touches) {
		in := s.skins.instances[i]
		if inside = in.winding(p) > 0; !inside {
			margin := in.box.times(rounding)
			in.near(new(box{p, p}.grown(margin)), func(i int) { inside = inside || new(in.triangle(i)).distance(p) <= margin })
		}
		if inside {
			break
		}
	}
	return inside
}
