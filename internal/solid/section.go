package solid

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// knifeOf returns where a section cuts what is in a box, and whether it does. That is a hair into the
// side that it keeps, so a face that lies on the section is cut away, however it was rounded.
func knifeOf(section math3d.Plane, b *box) (knife plane, cuts bool) {
	normal := fmath.Widen(section.Normal)
	knife.normal = normal.Normalize()
	knife.point = knife.normal.Scale(b.times(rounding) - float64(section.D)/normal.Len())
	return knife, knife.cuts(b)
}

func (p *plane) cuts(b *box) bool {
	return math.Abs(p.height(b.center())) <= p.normal.Abs().Dot(b.size())/2
}

// slice yields each triangle's segment on a plane. They close into loops, which run counter-clockwise
// around the inside as seen from behind the plane.
func (in *instance) slice(knife *plane) iter.Seq2[int, [2]vec] {
	return func(yield func(int, [2]vec) bool) {
		for i := range in.triangles {
			t := in.triangle(i)
			heights := [3]float64{knife.height(t[0]), knife.height(t[1]), knife.height(t[2])}
			var ends [2]vec
			crosses := false
			for from, to := range [...]int{1, 2, 0} {
				// Both triangles of an edge start from its lower end, and so find the same point.
				if a, b := heights[from], heights[to]; a <= 0 && b > 0 {
					ends[0], crosses = meet(t[from], t[to], a, b), true
				} else if a > 0 && b <= 0 {
					ends[1] = meet(t[to], t[from], b, a)
				}
			}
			if crosses && !yield(i, ends) {
				return
			}
		}
	}
}

// Outline returns the ends of the segments in which a section cuts the part, measured from an origin.
// They wind around the points of its cap a positive number of times, seen from the side that is cut away.
func (p *Part) Outline(section math3d.Plane, origin math3d.Vec3) (ends []math3d.Vec3) {
	if p.inside == nil {
		return ends
	}
	if knife, cuts := knifeOf(section, &p.inside.box); cuts {
		for _, s := range p.inside.slice(&knife) {
			ends = append(ends, s[0].Sub(fmath.Widen(origin)).Narrow(), s[1].Sub(fmath.Widen(origin)).Narrow())
		}
	}
	return ends
}

// Capped yields the parts whose caps on a section hold a point of it.
func (s *Solid) Capped(section math3d.Plane, point math3d.Vec3) iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		p := fmath.Widen(point)
		around := box{p, p}.grown(s.skins.box.times(1024 * rounding)) // the point may come from afar
		for i := range s.skins.tree.search(around.touches) {
			in := s.skins.instances[i]
			knife, _ := knifeOf(section, &in.box)
			if in.winding(p.Sub(knife.normal.Scale(knife.height(p)))) > 0 && !yield(s.filled[i]) {
				return
			}
		}
	}
}

// Section returns the outline of the solid's cut as closed loops, with the area inside and its length.
// It fails only if ctx ends.
func (s *Solid) Section(ctx context.Context, section math3d.Plane) (loops [][]math3d.Vec3, area, length float64, err error) {
	bounds := noBox
	for _, in := range s.skins.instances {
		if _, cuts := knifeOf(section, &in.box); cuts {
			bounds = bounds.union(in.box)
		}
	}
	if bounds == noBox {
		return nil, 0, 0, ctx.Err()
	}
	knife, _ := knifeOf(section, &bounds)
	var places []place
	var whole [][2]vec
	for k := range s.skins.tree.search(knife.cuts) {
		for i, segment := range s.skins.instances[k].slice(&knife) {
			places, whole = append(places, place{k, i}), append(whole, segment)
		}
	}
	exposed := make([][][2]vec, len(whole))
	err = parallel.For(ctx, len(whole), func(i int) { exposed[i] = s.skins.trim(places[i], whole[i], bounds.times(coincident)) })
	if err != nil {
		return nil, 0, 0, err
	}
	hair := bounds.times(rounding)
	for _, loop := range chain(slices.Concat(exposed...), 4*hair) {
		var corners []math3d.Vec3
		last := loop[len(loop)-1]
		for i, p := range loop {
			next := loop[(i+1)%len(loop)]
			area, length = area+(&triangle{loop[0], next, p}).cone(loop[0].Sub(knife.normal.Scale(3))), length+next.Sub(p).Len()
			if p.Sub(last).Cross(next.Sub(last).Normalize()).Len() > hair/16 {
				corners, last = append(corners, p.Sub(knife.normal.Scale(hair)).Narrow()), p
			}
		}
		if corners = slices.Compact(corners); len(corners) > 2 {
			loops = append(loops, corners)
		}
	}
	return loops, area, length, nil
}

// trim returns the stretches of a segment on a triangle that are on the outside of the crowd's union.
func (c *crowd) trim(at place, s [2]vec, margin float64) (stretches [][2]vec) {
	if c.simple {
		return [][2]vec{s}
	}
	shares := []float64{0, 1}
	c.near(boxAround(s[0], s[1]).grown(margin), func(t *triangle) {
		face := t.plane()
		if a, b := face.height(s[0]), face.height(s[1]); min(a, b) < -margin && max(a, b) > margin {
			shares = append(shares, a/(a-b))
		}
	})
	slices.Sort(shares)
	shares = slices.Compact(shares)
	normal, way := new(c.instances[at.instance].triangle(at.triangle)).plane().normal, s[1].Sub(s[0])
	for i, share := range shares[1:] {
		stretch := [2]vec{s[0].Add(way.Scale(shares[i])), s[0].Add(way.Scale(share))}
		if c.exposes(at, centerOf(stretch[:]), normal, margin) {
			stretches = append(stretches, stretch)
		}
	}
	return stretches
}

// chain links segments into loops, each to the one that starts nearest to its end, within a reach.
func chain(segments [][2]vec, reach float64) (loops [][]vec) {
	starts := newTree(len(segments), func(i int) box { return box{segments[i][0], segments[i][0]} })
	used := make([]bool, len(segments))
	for first := range segments {
		var loop []vec
		for at := first; !used[at]; {
			used[at], loop = true, append(loop, segments[at][0])
			end := segments[at][1]
			around := box{end, end}.grown(reach)
			at = first
			for i := range starts.search(around.touches) {
				if !used[i] && segments[i][0].Sub(end).Len() < segments[at][0].Sub(end).Len() {
					at = i
				}
			}
			if at == first && end.Sub(loop[0]).Len() > reach {
				loop = append(loop, end)
			}
		}
		if len(loop) > 2 {
			loops = append(loops, loop)
		}
	}
	return loops
}
