package solid

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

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
	pieces []Placed
	inside *instance // of the boundary
}

// newPart mends several pieces into one mesh. That has the first one's origin, to keep its precision
// far from the world's. An earlier part, which may be nil, spares it work. The part is nil if ctx ends.
func newPart(ctx context.Context, earlier *Part, pieces ...Placed) *Part {
	if earlier != nil && slices.Equal(earlier.pieces, pieces) {
		return earlier
	}
	p := pieces[0]
	if len(pieces) > 1 {
		origin := p.WorldFromMesh.Point(math3d.Vec3{})
		var vertices []math3d.Vec3
		var triangles []Corners
		for _, piece := range pieces {
			in, first := newInstance(piece.given, math3d.Translation(origin.Neg()).Mul(piece.WorldFromMesh)), int32(len(vertices))
			for _, v := range in.vertices {
				vertices = append(vertices, in.point(v).Narrow())
			}
			for _, c := range in.triangles {
				triangles = append(triangles, Corners{first + c[0], first + c[1], first + c[2]}.reversedIf(in.scale < 0))
			}
		}
		mesh, err := Mend(ctx, vertices, triangles, cmp.Or(earlier, new(Part)).Mesh)
		if err != nil {
			return nil
		}
		p.Mesh, p.WorldFromMesh = mesh, math3d.Translation(origin)
	}
	return &Part{p, pieces, newInstance(p.boundary, p.WorldFromMesh)}
}

// A Solid is the union of some parts. Goroutines may share it.
type Solid struct {
	// Parts are in the order of their IDs.
	Parts []*Part

	boundaries *instanceSet        // one for each part
	surfaces   func() *instanceSet // each part's triangles as they came
	open       []Placed            // the meshes that might have been pieces
	openParts  []*Part             // what became of them
}

func newSolid(parts ...*Part) *Solid {
	slices.SortStableFunc(parts, func(a, b *Part) int { return int(a.ID - b.ID) })
	each := func(instanceOf func(*Part) *instance) *instanceSet {
		list := make([]*instance, len(parts))
		for i, p := range parts {
			list[i] = instanceOf(p)
		}
		return newSet(list...)
	}
	return &Solid{
		Parts:      parts,
		boundaries: each(func(p *Part) *instance { return p.inside }),
		surfaces: sync.OnceValue(func() *instanceSet {
			return each(func(p *Part) *instance { return newInstance(p.given, p.WorldFromMesh) })
		}),
	}
}

// Assemble makes a solid of meshes. Exporters split a surface by its groups, materials or faces, so
// meshes whose open edges meet are one part, as are a mesh and one that is a cavity in it. Earlier
// solids of some of the meshes, which may be nil, spare it work. It fails only if ctx ends.
func Assemble(ctx context.Context, meshes []Placed, earlier ...*Solid) (*Solid, error) {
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
			parts = append(parts, newPart(ctx, nil, p))
		}
	}
	openParts, err := joinPieces(ctx, open, earlier)
	if err != nil {
		return nil, err
	}
	parts = joinCavities(ctx, append(parts, openParts...))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s := newSolid(parts...)
	s.open, s.openParts = open, openParts
	return s, nil
}

// joinPieces makes parts of open meshes.
func joinPieces(ctx context.Context, open []Placed, earlier []*Solid) ([]*Part, error) {
	known := map[int32]*Part{}
	for _, s := range earlier {
		if s == nil {
			continue
		}
		if slices.Equal(open, s.open) {
			return s.openParts, nil
		}
		for _, p := range s.openParts {
			known[p.ID] = p
		}
	}
	sets := group(open, seams(ctx, open))
	parts := make([]*Part, len(sets))
	return parts, parallel.For(ctx, len(sets), func(i int) { parts[i] = newPart(ctx, known[sets[i][0].ID], sets[i]...) })
}

// seams joins each piece to the meshes that have open edges along its own. A piece is not closed, and
// a quarter of its open edges meet others: parts with cracks that merely rest on each other stay apart.
func seams(ctx context.Context, meshes []Placed) forest {
	type rim struct {
		a, b  vec
		width float64
		mesh  int32
	}
	var rims []rim
	var middles []vec
	for i := 0; i < len(meshes) && len(meshes) > 1; i++ {
		in := newInstance(meshes[i].given, meshes[i].WorldFromMesh)
		width := max(crack*float64(in.box.Size().Len()), 2*float64(in.slack))
		for _, ends := range meshes[i].Open {
			a, b := in.point(ends[0]), in.point(ends[1])
			rims, middles = append(rims, rim{a, b, crackBeside(a, b, width), int32(i)}), append(middles, a.Add(b).Scale(0.5))
		}
	}
	cloud, together := newCloud(middles), newForest(len(meshes))
	met, neighbors := make([]bool, len(rims)), map[[2]int32]bool{}
	for k := 0; k < len(rims) && ctx.Err() == nil; k++ {
		r := rims[k]
		for i := range cloud.near(r.a, r.b, r.width) {
			other := rims[i]
			if other.mesh != r.mesh && math.Abs(r.b.Sub(r.a).Normalize().Dot(other.b.Sub(other.a).Normalize())) > 0.99 {
				met[k], met[i], neighbors[[2]int32{r.mesh, other.mesh}] = true, true, true
			}
		}
	}
	meeting := make([]int, len(meshes))
	for k, r := range rims {
		if met[k] {
			meeting[r.mesh]++
		}
	}
	isPiece := func(i int32) bool { return !meshes[i].Closed() && 4*meeting[i] >= len(meshes[i].Open) }
	for pair := range neighbors {
		if isPiece(pair[0]) || isPiece(pair[1]) {
			together.join(pair[0], pair[1])
		}
	}
	return together
}

// joinCavities makes each part that faces inward a piece of one that is around it, if there is one.
func joinCavities(ctx context.Context, parts []*Part) []*Part {
	outward := newSolid(slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool { return p.inverted })...)
	cavities := map[int32][]Placed{}
	parts = slices.DeleteFunc(parts, func(p *Part) bool {
		if !p.inverted || ctx.Err() != nil {
			return true
		}
		host := outward.boundaries.around(p.inside)
		cavities[host] = append(cavities[host], p.pieces...)
		return host >= 0
	})
	for i, p := range outward.Parts {
		if pieces := cavities[int32(i)]; pieces != nil {
			p = newPart(ctx, nil, slices.Concat(p.pieces, pieces)...)
		}
		parts = append(parts, p)
	}
	return parts
}
