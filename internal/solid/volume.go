package solid

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// Measure returns the area of all the triangles, and the volume of the solid, in which what overlaps
// counts once. That is 0 if the solid is not closed, in the sense of [Mesh.Closed].
func (s *Solid) Measure(ctx context.Context) (area, volume float64, err error) {
	var looseArea, looseVolume, sum float64
	for i, p := range s.Parts {
		own, scale := s.surfaces().instances[i].worldArea(), math.Abs(p.inside.scale)
		area, looseArea = area+own, looseArea+float64(own*p.looseArea)/cmp.Or(p.given.area, 1)
		sum, looseVolume = sum+float64(scale*p.boundary.volume), looseVolume+float64(scale*p.looseVolume)
	}
	if !closed(area, looseArea, sum, looseVolume) {
		return area, 0, ctx.Err()
	}
	var overlapping []*instance
	for _, p := range s.Parts {
		if s.boundaries.overlapsAnother(p.inside) {
			overlapping = append(overlapping, p.inside)
			continue
		}
		own, err := p.union.Get(ctx, 0, func(own *float64) error {
			if *own = p.boundary.volume; !p.simple {
				*own = newSet(inPlace(p.boundary)).union(ctx)
			}
			return ctx.Err()
		})
		if err != nil {
			return 0, 0, err
		}
		volume += float64(math.Abs(p.inside.scale) * *own)
	}
	return area, volume + newSet(overlapping...).union(ctx), ctx.Err()
}

// union returns the volume where the winding number w is positive. That is the shells' volumes, less
// what they count more than once. The latter is estimated as a share of something that is known
// exactly: of what pairs of shells have in common, or if that is too much work, of the whole.
func (c *instanceSet) union(ctx context.Context) float64 {
	const mostTriangles = 4096
	sum, triangles := 0.0, 0
	for _, in := range c.instances {
		sum, triangles = sum+float64(math.Abs(in.scale)*in.volume), triangles+len(in.triangles)
	}
	known, weight := sum, func(w int) int { return w }
	if triangles <= mostTriangles {
		square, _ := product(ctx, c, c)
		known, weight = (square-sum)/2, func(w int) int { return w * (w - 1) / 2 }
	}
	if known <= rounding*sum {
		return sum
	}
	return sum - float64(known*ratio(ctx, c.box, c, newSet(), func(w, _ int) (int, int) { return w - step(w), weight(w) }))
}

// step is 1 for a winding number that is inside, and else 0.
func step(winding int) int { return min(max(winding, 0), 1) }

// overlap returns the volume that two solids share. It means nothing once ctx has ended.
func overlap(ctx context.Context, a, b *Solid) float64 {
	region, ok := common(a.boundaries.box, b.boundaries.box)
	if !ok {
		return 0
	}
	volume, area := product(ctx, a.boundaries, b.boundaries)
	// Faces that rest on each other are apart, or in each other, by their rounding.
	if volume <= tolerance(region)*(area+float64(tolerance(region)*magnitude(region))) {
		return 0
	}
	if len(a.Parts) == 1 && a.Parts[0].simple && len(b.Parts) == 1 && b.Parts[0].simple {
		return volume
	}
	return float64(volume * ratio(ctx, region, a.boundaries, b.boundaries, func(v, w int) (int, int) { return step(v) * step(w), v * w }))
}

// product returns the integral of the product of two sets' winding numbers, and the area of the
// first one's surface within the second.
//
// A closed surface's winding number is a signed sum of the columns above its triangles. So the integral
// is a sum over the pairs of triangles that lie one above the other, of the volume between them. That
// changes smoothly with every vertex, so faces that coincide are no special case.
func product(ctx context.Context, a, b *instanceSet) (volume, area float64) {
	sums := make([]struct{ volume, area float64 }, len(a.instances))
	_ = parallel.For(ctx, len(sums), func(i int) { // the caller asks ctx itself
		for k := range b.tree().Where(a.instances[i].box.Overlaps) {
			other := b.instances[k]
			above := other.box
			above.Max.Z = math.MaxFloat32
			a.instances[i].near(above, func(_ int32, t triangle) {
				if !parallel.Stopped(ctx.Done()) {
					volume, area := other.under(t)
					sums[i].volume, sums[i].area = sums[i].volume+volume, sums[i].area+math.Abs(area)
				}
			})
		}
	})
	for _, s := range sums {
		volume, area = volume+s.volume, area+s.area
	}
	return volume, area
}

// under returns the volume of the closed surface that is under a triangle, negated if that faces down,
// and the area of the triangle that is within it.
func (in *instance) under(t triangle) (volume, area float64) {
	below := boxOf(t[:]...)
	below.Min.Z = -math.MaxFloat32
	in.near(below, func(_ int32, u triangle) {
		floor := u.plane()
		if math.Abs(floor.normal.Z) < coincident {
			return
		}
		sign := math.Copysign(1, floor.normal.Z)
		floor.normal = floor.normal.Scale(1 / floor.normal.Z)
		var room [2][8]vec
		piece := floor.clip(room[0][:0], t[:])
		for edge := 0; edge < 3 && len(piece) > 0; edge++ {
			piece = u.wall(edge, vec{Z: sign}).clip(room[1-edge%2][:0], piece)
		}
		for i := 2; i < len(piece); i++ {
			slice := triangle{piece[0], piece[i-1], piece[i]}.vectorArea()
			heights := floor.height(piece[0]) + floor.height(piece[i-1]) + floor.height(piece[i])
			volume, area = volume-float64(sign*slice.Z*heights), area-float64(sign*slice.Len())
		}
	})
	return volume / 3, area
}

// clip appends what is over the plane of a convex polygon.
func (p plane) clip(dst, polygon []vec) []vec {
	from := polygon[len(polygon)-1]
	before := p.height(from)
	for _, to := range polygon {
		after := p.height(to)
		if before > 0 != (after > 0) {
			dst = append(dst, meet(from, to, before, after))
		}
		if after > 0 {
			dst = append(dst, to)
		}
		from, before = to, after
	}
	return dst
}

// integrands are two functions of two sets' winding numbers.
type integrands func(a, b int) (over, under int)

// A tally is their integrals along some lines, and how many crossings those had.
type tally struct {
	over, under float64
	crossings   int
}

// ratio estimates the first integral over the second, where both are 0 outside a region. It follows
// lines along Z that are spread evenly, and doubles them until it settles. So it is exact if the
// integrands keep one ratio.
func ratio(ctx context.Context, region math3d.Box, a, b *instanceSet, f integrands) float64 {
	const fewest, most, settled = 1 << 10, 1 << 17, 1e-4 // lines or crossings
	var total tally
	estimate := 1.0
	for done := 0; done < most && total.crossings < most && ctx.Err() == nil; {
		lines := make([]tally, max(done, fewest))
		_ = parallel.For(ctx, len(lines), func(i int) { // the caller asks ctx itself
			// These multiples of the plastic number's powers fill a square most evenly.
			x, y := float64(uint32(done+i+1)*3242174889)/(1<<32), float64(uint32(done+i+1)*2447445414)/(1<<32)
			size := fmath.Widen(region.Size())
			start := fmath.Widen(region.Min).Add(vec{X: float64(x * size.X), Y: float64(y * size.Y)})
			lines[i] = integrate(start, size.Z, [2]*instanceSet{a, b}, f)
		})
		for _, line := range lines {
			total = tally{total.over + line.over, total.under + line.under, total.crossings + line.crossings}
		}
		done += len(lines)
		if earlier := estimate; total.under != 0 {
			estimate = total.over / total.under
			if math.Abs(estimate-earlier) < settled && total.crossings > 4*fewest {
				break
			}
		}
	}
	return estimate
}

// integrate follows one line through the instances that are up to a height above its start.
func integrate(start vec, height float64, sets [2]*instanceSet, f integrands) (line tally) {
	type crossing struct {
		z         float64
		step, set int
	}
	list := []crossing{{z: start.Z}}
	for which, c := range sets {
		for k := range c.tree().Where(boxOf(start, start.Add(vec{Z: height})).Overlaps) {
			c.instances[k].cross(start, func(z float64, step int) { list = append(list, crossing{z, step, which}) })
		}
	}
	slices.SortFunc(list[1:], func(a, b crossing) int { return cmp.Compare(a.z, b.z) })
	var windings [2]int
	for i := len(list) - 1; i > 0; i-- {
		windings[list[i].set] += list[i].step
		over, under := f(windings[0], windings[1])
		length := list[i].z - list[i-1].z
		line = tally{line.over + float64(float64(over)*length), line.under + float64(float64(under)*length), line.crossings + 1}
	}
	return line
}
