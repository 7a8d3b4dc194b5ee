package solid

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/internal/parallel"
)

// Measure returns the area of all the triangles, and the volume of the solid, in which what overlaps
// counts once. That is 0 if the solid is not closed, in the sense of [Mesh.Closed].
func (s *Solid) Measure(ctx context.Context) (area, volume float64, err error) {
	var all measures
	for _, p := range s.Parts {
		in := newInstance(p.given, p.WorldFromMesh)
		own, scale := in.worldArea(), math.Abs(in.scale)
		if area += own; own > 0 && p.area+p.looseArea > 0 {
			loose := float64(own * (p.looseArea / (p.area + p.looseArea)))
			all.area, all.looseArea = all.area+own-loose, all.looseArea+loose
			all.volume, all.looseVolume = all.volume+float64(scale*p.volume), all.looseVolume+float64(scale*p.looseVolume)
		}
	}
	if !all.closed() {
		return area, 0, ctx.Err()
	}
	var crowded []*instance
	var sum float64
	for i, p := range s.filled {
		alone, scale := true, math.Abs(p.inside.scale)
		for k := range s.skins.tree.search(func(b *box) bool { return alone && b.overlaps(&p.inside.box) }) {
			alone = k == i
		}
		if !alone {
			crowded, sum = append(crowded, p.inside), sum+float64(scale*p.volume)
			continue
		}
		own, err := p.union.Get(ctx, 0, func(own *float64) error {
			if *own = p.volume; !p.simple {
				*own = newCrowd(inPlace(p.skin)).volume(ctx, p.volume)
			}
			return ctx.Err()
		})
		if err != nil {
			return 0, 0, err
		}
		volume += float64(scale * *own)
	}
	return area, volume + newCrowd(crowded...).volume(ctx, sum), ctx.Err()
}

// volume returns that of the crowd's union, given the sum of its shells'. It is exact unless that
// would take too long.
func (c *crowd) volume(ctx context.Context, sum float64) float64 {
	const mostTriangles, mostWork = 1 << 15, 1 << 23
	triangles := 0
	for _, in := range c.instances {
		triangles += len(in.triangles)
	}
	if triangles <= mostTriangles {
		if volume, ok := (&integral{own: c, region: c.box, budget: mostWork}).sum(ctx); ok {
			return volume
		}
	}
	return float64(sum * c.share(ctx))
}

// overlap returns the volume that two solids share. It means nothing once ctx has ended.
func overlap(ctx context.Context, a, b *Solid) float64 {
	region := a.skins.box.intersection(b.skins.box)
	if !region.overlaps(&region) {
		return 0
	}
	first := &integral{own: a.skins, other: b.skins, region: region, budget: math.MaxInt64, shared: true}
	second := &integral{own: b.skins, other: a.skins, region: region, budget: math.MaxInt64}
	one, _ := first.sum(ctx)
	two, _ := second.sum(ctx)
	// Faces that rest on each other are apart, or in each other, by their rounding.
	if one+two <= min(first.area, second.area)*region.times(rounding) {
		return 0
	}
	return one + two
}

// An integral finds a volume from its boundary, by the divergence theorem. It cuts each triangle
// wherever another passes through it, so that each piece is wholly on that boundary or wholly off.
type integral struct {
	// It takes what is on the outside of own, and within other unless that is nil.
	own, other *crowd
	shared     bool // it takes faces that coincide with the other's too
	region     box
	budget     int64
	work       atomic.Int64 // pairs of triangles so far
	area       float64      // of the pieces that counted
}

// sum returns the volume of the cones from the pieces to the region's center, unless it runs out of
// its budget or ctx ends.
func (g *integral) sum(ctx context.Context) (volume float64, ok bool) {
	const batch = 256
	margin := g.region.times(coincident)
	var places []place
	region := g.region.grown(margin)
	for k := range g.own.tree.search(region.touches) {
		g.own.instances[k].near(&region, func(i int) { places = append(places, place{k, i}) })
	}
	sums := make([]struct{ volume, area float64 }, (len(places)+batch-1)/batch)
	err := parallel.For(ctx, len(sums), func(i int) {
		for _, at := range places[i*batch : min((i+1)*batch, len(places))] {
			if g.work.Load() > g.budget || parallel.Stopped(ctx.Done()) {
				return
			}
			t := g.own.instances[at.instance].triangle(at.triangle)
			area, face := g.covered(at, &t, margin), t.plane()
			sums[i].volume -= face.height(g.region.center()) * area / 3
			sums[i].area += area
		}
	})
	for _, s := range sums {
		volume, g.area = volume+s.volume, g.area+s.area
	}
	return volume, err == nil && g.work.Load() <= g.budget
}

// covered returns how much of a triangle's area is on the boundary.
func (g *integral) covered(at place, t *triangle, margin float64) (area float64) {
	face := t.plane()
	if face.normal == (vec{}) || !new(t.bounds().grown(margin)).touches(&g.region) {
		return 0
	}
	exposed := func(polygon []vec, weight int) {
		var cuts []cut
		if !g.own.simple {
			cuts = g.cuts(g.own, &face, polygon, margin)
		}
		g.carve(polygon, cuts, margin, func(piece []vec) {
			if g.own.exposes(at, centerOf(piece), face.normal, margin) {
				for i := 2; i < len(piece); i++ {
					area += float64(float64(weight) * (&triangle{piece[0], piece[i-1], piece[i]}).area())
				}
			}
		})
	}
	if g.other == nil {
		exposed(t[:], 1)
		return area
	}
	g.carve(t[:], g.cuts(g.other, &face, t[:], margin), margin, func(piece []vec) {
		behind, front, _ := g.other.sides(centerOf(piece), face.normal, margin)
		if !g.shared {
			behind = min(behind, front)
		}
		// A lone shell that passes through itself counts twice there, as it does in its own volume.
		if !g.other.simple {
			behind = min(max(behind, 0), 1)
		}
		if behind != 0 {
			exposed(piece, behind)
		}
	})
	return area
}

// A cut is a triangle's plane, and the points where the triangle meets the face that is being carved.
type cut struct {
	plane
	ends []vec
}

// cuts returns those that a crowd's triangles may make in a convex polygon of a face.
func (g *integral) cuts(c *crowd, face *plane, polygon []vec, margin float64) (cuts []cut) {
	bounds, pairs := noBox, int64(0)
	for _, p := range polygon {
		bounds = bounds.with(p)
	}
	c.near(bounds.grown(margin), func(t *triangle) {
		pairs++
		if low, high := face.heights(t[:]); low > margin || high < -margin {
			return
		}
		next := cut{plane: t.plane()}
		if low, high := next.heights(polygon); low >= -margin || high <= margin {
			return
		}
		for i, from := range t {
			to := t[(i+1)%3]
			if a, b := face.height(from), face.height(to); math.Abs(a) <= margin {
				next.ends = append(next.ends, from)
			} else if a < 0 != (b < 0) && math.Abs(b) > margin {
				next.ends = append(next.ends, meet(from, to, a, b))
			}
		}
		for i, from := range polygon {
			edge := plane{from, polygon[(i+1)%len(polygon)].Sub(from).Cross(face.normal).Normalize()}
			if low, _ := edge.heights(next.ends); low > margin {
				return
			}
		}
		cuts = append(cuts, next)
	})
	g.work.Add(pairs)
	return cuts
}

// carve visits the pieces of a convex polygon, as the leaves of a binary space partition by some cuts.
func (g *integral) carve(polygon []vec, cuts []cut, margin float64, visit func([]vec)) {
	cuts = slices.DeleteFunc(cuts, func(c cut) bool {
		low, high := c.heights(polygon)
		return low >= -margin || high <= margin
	})
	if len(cuts) == 0 {
		visit(polygon)
		return
	}
	if g.work.Add(int64(len(cuts))) > g.budget {
		return
	}
	knife := cuts[len(cuts)/2].plane
	for range 2 {
		var piece []vec
		for i, from := range polygon {
			to := polygon[(i+1)%len(polygon)]
			a, b := knife.height(from), knife.height(to)
			if a >= 0 {
				piece = append(piece, from)
			}
			if a < 0 && b > 0 || a > 0 && b < 0 {
				piece = append(piece, meet(from, to, a, b))
			}
		}
		g.carve(piece, slices.DeleteFunc(slices.Clone(cuts), func(c cut) bool {
			_, high := knife.heights(c.ends)
			return high < -margin
		}), margin, visit)
		knife.normal = knife.normal.Scale(-1)
	}
}

// share estimates the volume of the crowd's union over the sum of its shells', along parallel lines
// that are spread evenly. So it is exactly 1 if none of them overlap.
func (c *crowd) share(ctx context.Context) float64 {
	const batch, fewestLines, mostLines, mostCrossings = 32, 1 << 10, 1 << 19, 1 << 19
	type lengths struct {
		union, sum float64
		crossings  int
	}
	u, v := across(skew)
	u, v = u.Scale(u.Abs().Dot(c.box.size())), v.Scale(v.Abs().Dot(c.box.size()))
	var total lengths
	for done := 0; done < mostLines && total.crossings < mostCrossings && ctx.Err() == nil; {
		batches := make([]lengths, max(done, fewestLines)/batch)
		_ = parallel.For(ctx, len(batches), func(i int) { // the caller asks ctx itself
			var list []crossing
			for line := done + i*batch; line < done+(i+1)*batch; line++ {
				// These multiples of the plastic number's powers fill a square most evenly.
				x, y := float64(int32(uint32(line)*3242174889))/(1<<32), float64(int32(uint32(line)*2447445414))/(1<<32)
				r := ray{c.box.center().Add(u.Scale(x)).Add(v.Scale(y)), skew, math.Inf(-1)}
				list = list[:0]
				for k := range c.tree.search(r.meets()) {
					c.instances[k].cross(r, func(x crossing) { list = append(list, x) })
				}
				slices.SortFunc(list, func(a, b crossing) int { return cmp.Compare(a.t, b.t) })
				for k, winding := 1, 0; k < len(list); k++ {
					length := list[k].t - list[k-1].t
					if winding -= list[k-1].step; winding > 0 {
						batches[i].union += length
					}
					batches[i].sum += float64(float64(winding) * length)
				}
				batches[i].crossings += len(list)
			}
		})
		for _, b := range batches {
			total = lengths{total.union + b.union, total.sum + b.sum, total.crossings + b.crossings}
		}
		done += batch * len(batches)
	}
	return cmp.Or(total.union, 1) / cmp.Or(total.sum, 1)
}
