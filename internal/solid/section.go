package solid

import (
	"context"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// knifeOf returns where a section cuts what is in a box. That is a hair into the side that it keeps,
// so a face that lies on the section is cut away, however it was rounded.
func knifeOf(section math3d.Plane, b math3d.Box) plane {
	normal := fmath.Widen(section.Normal)
	return plane{normal.Normalize().Scale(tolerance(b) - float64(section.D)/normal.Len()), normal.Normalize()}
}

// A trace is the segment in which a plane cuts a triangle of an instance.
type trace struct {
	ends     [2]vec
	instance *instance
	triangle int32
}

// slice appends the triangles' traces. They close into loops, which run counter-clockwise around the
// inside as seen from behind the plane.
func (in *instance) slice(traces []trace, knife plane) []trace {
	if !knife.cuts(in.box) {
		return traces
	}
	for i := range int32(len(in.triangles)) {
		t := in.triangle(i)
		heights := [3]float64{knife.height(t[0]), knife.height(t[1]), knife.height(t[2])}
		var ends [2]vec
		for from, to := range [...]int{1, 2, 0} {
			// Both triangles of an edge start from its lower end, and so find the same point.
			if a, b := heights[from], heights[to]; a <= 0 && b > 0 {
				ends[0] = meet(t[from], t[to], a, b)
			} else if a > 0 && b <= 0 {
				ends[1] = meet(t[to], t[from], b, a)
			}
		}
		if ends[0] != ends[1] {
			traces = append(traces, trace{ends, in, i})
		}
	}
	return traces
}

// Outline returns the ends of the segments in which a section cuts the part, measured from an origin.
// They wind around the points of its cap a positive number of times, seen from the side that is cut away.
func (p *Part) Outline(section math3d.Plane, origin math3d.Vec3) (ends []math3d.Vec3) {
	for _, s := range p.inside.slice(nil, knifeOf(section, p.inside.box)) {
		ends = append(ends, s.ends[0].Sub(fmath.Widen(origin)).Narrow(), s.ends[1].Sub(fmath.Widen(origin)).Narrow())
	}
	return ends
}

// Capped returns the IDs of the parts whose caps on a section hold a point of it.
func (s *Solid) Capped(section math3d.Plane, point math3d.Vec3) (ids []int32) {
	p := fmath.Widen(point)
	around := boxOf(p).Grow(float32(1024 * tolerance(s.boundaries.box))) // the point may come from afar
	for i := range s.boundaries.tree().Where(around.Overlaps) {
		knife := knifeOf(section, s.Parts[i].inside.box)
		if s.Parts[i].inside.winding(p.Sub(knife.normal.Scale(knife.height(p)))) > 0 {
			ids = append(ids, s.Parts[i].ID)
		}
	}
	return ids
}

// Section returns the outline of the solid's cut as closed loops, with the area inside and its length.
// It fails only if ctx ends.
func (s *Solid) Section(ctx context.Context, section math3d.Plane) (loops [][]math3d.Vec3, area, length float64, err error) {
	bounds := math3d.EmptyBox()
	for _, in := range s.boundaries.instances {
		if knifeOf(section, in.box).cuts(in.box) {
			bounds = bounds.Union(in.box)
		}
	}
	knife, hair := knifeOf(section, bounds), tolerance(bounds)
	var traces []trace
	for _, in := range s.boundaries.instances {
		traces = in.slice(traces, knife)
	}
	exposed := make([][][2]vec, len(traces))
	if err := parallel.For(ctx, len(traces), func(i int) { exposed[i] = s.trim(traces[i], float64(coincident*magnitude(bounds))) }); err != nil {
		return nil, 0, 0, err
	}
	for _, loop := range chain(slices.Concat(exposed...), 4*hair) {
		for i, p := range loop {
			next := loop[(i+1)%len(loop)]
			area, length = area+triangle{loop[0], next, p}.vectorArea().Dot(knife.normal), length+next.Sub(p).Len()
		}
		var points []math3d.Vec3
		for _, p := range corners(loop, hair/16) {
			points = append(points, p.Sub(knife.normal.Scale(hair)).Narrow())
		}
		if points = slices.Compact(points); len(points) > 2 {
			loops = append(loops, points)
		}
	}
	return loops, area, length, nil
}

// trim returns the stretches of a trace that have the solid just behind them, and not just in front.
// Where faces coincide within a margin, only the first one's count.
func (s *Solid) trim(own trace, margin float64) (stretches [][2]vec) {
	if len(s.Parts) == 1 && s.Parts[0].Shells == 1 {
		return [][2]vec{own.ends}
	}
	in, start, end := own.instance, own.ends[0], own.ends[1]
	outward, shares := in.triangle(own.triangle).plane().normal.Scale(margin), []float64{0, 1}
	var earlier []triangle
	passed := false // its own instance
	for _, k := range slices.Sorted(s.boundaries.tree().Where(boxOf(start, end).Overlaps)) {
		other := s.boundaries.instances[k]
		passed = passed || other == in
		other.near(boxOf(start, end), func(i int32, t triangle) {
			face := t.plane()
			a, b := face.height(start), face.height(end)
			if min(a, b) < -margin && max(a, b) > margin {
				shares = append(shares, a/(a-b))
			} else if max(a, -a, b, -b) <= margin && face.normal.Dot(outward) > 0 && (!passed || other == in && i < own.triangle) {
				earlier = append(earlier, t)
			}
		})
	}
	slices.Sort(shares)
	shares = slices.Compact(shares)
	at := func(share float64) vec { return start.Add(end.Sub(start).Scale(share)) }
	for i, share := range shares[1:] {
		middle := at((shares[i] + share) / 2)
		covers := func(t triangle) bool { return t.distance(middle) <= in.slack/4 }
		if s.boundaries.winding(middle.Add(outward)) <= 0 && s.boundaries.winding(middle.Sub(outward)) > 0 && !slices.ContainsFunc(earlier, covers) {
			stretches = append(stretches, [2]vec{at(shares[i]), at(share)})
		}
	}
	return stretches
}

// chain links segments into loops, each to the one that starts nearest to its end, within a reach.
func chain(segments [][2]vec, reach float64) (loops [][]vec) {
	starts := make([]vec, len(segments))
	for i, s := range segments {
		starts[i] = s[0]
	}
	cloud, used := newCloud(starts), make([]bool, len(segments))
	for first := range int32(len(segments)) {
		var loop []vec
		for at := first; !used[at]; {
			used[at], loop = true, append(loop, starts[at])
			end := segments[at][1]
			at = first
			for i := range cloud.near(end, end, reach) {
				if !used[i] && starts[i].Sub(end).Len() < starts[at].Sub(end).Len() {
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

// corners keeps the points at which a loop bends by more than a distance. It works in place, so the
// last point is judged against the first that was kept.
func corners(loop []vec, bend float64) []vec {
	kept, last := loop[:0], loop[len(loop)-1]
	for i, p := range loop {
		if p.Sub(last).Cross(loop[(i+1)%len(loop)].Sub(last).Normalize()).Len() > bend {
			kept, last = append(kept, p), p
		}
	}
	return kept
}
