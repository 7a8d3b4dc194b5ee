package solid

import (
	"context"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// A Gap is the shortest way between two solids, and the volume that they share.
type Gap struct {
	Distance, Overlap float64
	Points            [2]math3d.Vec3
}

// Between returns the gap between two solids. Its distance is 0 if they touch to within rounding or if
// one is inside the other, and infinite if it is past a limit. It means nothing once ctx has ended.
func Between(ctx context.Context, a, b *Solid, limit float64) Gap {
	gap := nearest(ctx, a, b, limit)
	for _, pair := range [...][2]*Solid{{a, b}, {b, a}} {
		for _, p := range pair[0].Parts {
			place := affineOf(p.WorldFromMesh)
			for _, seed := range p.seeds {
				if point := place.point(seed).Narrow(); gap.Distance > 0 && pair[1].Encloses(point) {
					gap = Gap{Points: [2]math3d.Vec3{point, point}}
				}
			}
		}
	}
	if gap.Distance == 0 {
		gap.Overlap = overlap(ctx, a, b)
	}
	return gap
}

// nearest is [Between] for the triangles alone.
func nearest(ctx context.Context, a, b *Solid, limit float64) Gap {
	gap := Gap{Distance: math.Inf(1)}
	first, second := a.surfaces(), b.surfaces()
	if len(first.tree) == 0 || len(second.tree) == 0 {
		return gap
	}
	touching := min(first.box.times(rounding), second.box.times(rounding))
	limit = max(limit, touching)
	identity := new(affineOf(math3d.Identity()))
	(&descent{[2]tree{first.tree, second.tree}, [2]*affine{identity, identity}, &limit, func(i, j int) {
		p, q := first.instances[i], second.instances[j]
		(&descent{[2]tree{p.tree(), q.tree()}, [2]*affine{&p.toWorld, &q.toWorld}, &limit, func(i, j int) {
			t, u := p.triangle(i), q.triangle(j)
			if parallel.Stopped(ctx.Done()) {
				limit = -1
			}
			if separates(&t, &u, limit) || separates(&u, &t, limit) {
				return
			}
			origin := t[0]
			from, to := t.from(origin).ClosestPoints(u.from(origin))
			if d := fmath.Widen(to).Sub(fmath.Widen(from)).Len(); d <= limit {
				gap.Distance, gap.Points = d, [2]math3d.Vec3{origin.Add(fmath.Widen(from)).Narrow(), origin.Add(fmath.Widen(to)).Narrow()}
				// Parallel faces tie all over, and no tie is worth a visit.
				if limit = float64(d * (1 - rounding)); d <= touching {
					gap.Distance, gap.Points[1], limit = 0, gap.Points[0], -1
				}
			}
		}}).run()
	}}).run()
	return gap
}

// Distance returns how far a point is from the nearest of all the triangles.
func (s *Solid) Distance(point math3d.Vec3) float64 {
	surfaces, limit, p := s.surfaces(), math.Inf(1), fmath.Widen(point)
	if len(surfaces.tree) == 0 {
		return limit
	}
	dot, identity := tree{{box: box{p, p}}}, new(affineOf(math3d.Identity()))
	(&descent{[2]tree{surfaces.tree, dot}, [2]*affine{identity, identity}, &limit, func(i, _ int) {
		in := surfaces.instances[i]
		(&descent{[2]tree{in.tree(), dot}, [2]*affine{&in.toWorld, identity}, &limit, func(i, _ int) {
			limit = lesser(new(in.triangle(i)).distance(p), limit)
		}}).run()
	}}).run()
	return limit
}

// separates reports whether a triangle's plane, or one through its edges, shows that another is
// farther away than a limit.
func separates(t, other *triangle, limit float64) bool {
	face := t.plane()
	if low, high := face.heights(other[:]); low > limit || high < -limit {
		return true
	}
	for i, from := range t {
		edge := plane{from, t[(i+1)%3].Sub(from).Cross(face.normal).Normalize()}
		if low, _ := edge.heights(other[:]); low > limit {
			return true
		}
	}
	return false
}

// A descent visits the pairs of two placed trees' boxes that are within a limit of each other, the
// nearer first. The visitor may lower the limit.
type descent struct {
	trees  [2]tree
	places [2]*affine
	limit  *float64
	visit  func(i, j int)
}

// A pair is a node of each tree, with their boxes in the world.
type pair struct {
	nodes [2]int32
	boxes [2]box
	gap   float64
}

func (d *descent) run() {
	root := pair{boxes: [2]box{{}, d.places[1].box(&d.trees[1][0].box)}}
	d.descend(new(d.with(&root, 0, 0)))
}

// with returns a pair with another node on one side.
func (d *descent) with(p *pair, side int, node int32) pair {
	q := *p
	q.nodes[side], q.boxes[side] = node, d.places[side].box(&d.trees[side][node].box)
	q.gap = q.boxes[0].gap(&q.boxes[1])
	return q
}

func (d *descent) descend(p *pair) {
	if !(p.gap <= *d.limit) {
		return
	}
	a, b := d.trees[0][p.nodes[0]].item, d.trees[1][p.nodes[1]].item
	if a >= 0 && b >= 0 {
		d.visit(int(a), int(b))
		return
	}
	side := 0 // the larger box is the one to open
	if a >= 0 || b < 0 && p.boxes[1].size().Len() > p.boxes[0].size().Len() {
		side = 1
	}
	child := p.nodes[side] + 1
	near, far := d.with(p, side, child), d.with(p, side, d.trees[side][child].next)
	if far.gap < near.gap {
		near, far = far, near
	}
	d.descend(&near)
	d.descend(&far)
}

// A Clash is the gap between two parts.
type Clash struct {
	Gap
	IDs [2]int32
}

// Clashes returns the pairs of the solid's parts that are within a limit of each other, in order. It
// fails only if ctx ends.
func (s *Solid) Clashes(ctx context.Context, limit float64) ([]Clash, error) {
	solids := make([]*Solid, len(s.Parts))
	for i, p := range s.Parts {
		solids[i] = newSolid(p)
	}
	boxes := newTree(len(solids), func(i int) box { return solids[i].surfaces().box })
	var pairs [][2]int
	for i := 0; i < len(solids) && ctx.Err() == nil; i++ {
		own := solids[i].surfaces().box
		reach := own.grown(max(limit, own.times(rounding)))
		for _, j := range slices.Sorted(boxes.search(reach.touches)) {
			if i < j {
				pairs = append(pairs, [2]int{i, j})
			}
		}
	}
	clashes := make([]Clash, len(pairs))
	err := parallel.For(ctx, len(pairs), func(k int) {
		a, b := solids[pairs[k][0]], solids[pairs[k][1]]
		clashes[k] = Clash{Between(ctx, a, b, limit), [2]int32{a.Parts[0].ID, b.Parts[0].ID}}
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(clashes, func(c Clash) bool { return math.IsInf(c.Distance, 1) }), nil
}
