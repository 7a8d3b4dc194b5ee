package solid

import (
	"cmp"
	"maps"
	"slices"
)

// A patch is faces that are joined by edges which border just two.
type patch struct {
	faces []int32
	area  float64
	// sign is 1, or -1 if the whole patch is to be turned, or 0 if it bounds nothing.
	sign int32
	// border has the edges along which the patch's own faces do not cancel.
	border []flow
}

// A flow is how many more faces run along an edge one way than the other. An edge is known by its
// lowest half-edge.
type flow struct{ edge, count int32 }

// A quilt is a net's patches.
type quilt struct {
	*net
	patches []patch
	patchOf []int32
	flipped []bool // each face, within its patch
	// For each edge in a border, these are the patches that have it, and the sum of their flows.
	users map[int32][]int32
	flows map[int32]int32
}

// quilt finds the patches. Neighbors that agree run along their common edge in opposite directions.
// Of a patch's two windings, the rarer one is the flipped one.
func (n *net) quilt() *quilt {
	q := &quilt{net: n, patchOf: slices.Repeat([]int32{-1}, len(n.faces)), flipped: make([]bool, len(n.faces))}
	order := make([]int32, 0, len(n.faces))
	for first := range int32(len(n.faces)) {
		if q.patchOf[first] >= 0 {
			continue
		}
		id, start, against, area := int32(len(q.patches)), len(order), 0, 0.0
		q.patchOf[first], order = id, append(order, first)
		for i := start; i < len(order); i++ {
			f := order[i]
			if q.flipped[f] {
				against++
			}
			t := n.triangle(f)
			area += t.area()
			for h := 3 * f; h < 3*f+3; h++ {
				if twin := n.ring[h]; n.ring[twin] == h && q.patchOf[twin/3] < 0 {
					q.patchOf[twin/3], q.flipped[twin/3] = id, q.direction(h) == q.direction(twin)
					order = append(order, twin/3)
				}
			}
		}
		for _, f := range order[start:] {
			q.flipped[f] = q.flipped[f] != (2*against > len(order)-start)
		}
		q.patches = append(q.patches, patch{faces: order[start:], area: area, sign: 1})
	}
	q.findBorders()
	return q
}

// direction is 1 if a half-edge runs toward its higher vertex once its face agrees with its patch,
// and else -1.
func (q *quilt) direction(h int32) int32 {
	if from, to := q.ends(h); from < to != q.flipped[h/3] {
		return 1
	}
	return -1
}

// turned reports whether a face has to be reversed.
func (q *quilt) turned(f int32) bool { return q.flipped[f] != (q.patches[q.patchOf[f]].sign < 0) }

// mended returns a face the right way round.
func (q *quilt) mended(f int32) triangle {
	t := q.triangle(f)
	if q.turned(f) {
		t[1], t[2] = t[2], t[1]
	}
	return t
}

// pinhole is the largest hole that is filled, as a share of the area of the patch around it.
const pinhole = 0.01

// fillPinholes closes each small circuit of edges whose flows do not cancel with a fan. That is the rim
// of a hole, or of a flap such as scanners leave. It returns the new patches.
func (q *quilt) fillPinholes() *quilt {
	type step struct {
		from, to int32
		around   float64 // the area of the largest patch there
	}
	var steps []step
	for _, edge := range slices.Sorted(maps.Keys(q.users)) {
		from, to := q.ends(edge)
		s, count := step{from: min(from, to), to: max(from, to)}, q.flows[edge]
		if count < 0 {
			s.from, s.to, count = s.to, s.from, -count
		}
		for _, i := range q.users[edge] {
			s.around = max(s.around, q.patches[i].area)
		}
		for range count {
			steps = append(steps, s)
		}
	}
	circuits := newForest(len(steps))
	stepAt := make([]int32, len(q.vertices)) // one more than the last that was seen there
	for i, s := range steps {
		for _, v := range [...]int32{s.from, s.to} {
			if stepAt[v] > 0 {
				circuits.join(int32(i), stepAt[v]-1)
			}
			stepAt[v] = int32(i) + 1
		}
	}
	for _, circuit := range circuits.sets() {
		var center vec
		var around, area float64
		for _, i := range circuit {
			center, around = center.Add(q.vertices[steps[i].from].Scale(1/float64(len(circuit)))), max(around, steps[i].around)
		}
		for _, i := range circuit {
			area += (&triangle{q.vertices[steps[i].from], q.vertices[steps[i].to], center}).area()
		}
		if area < pinhole*around {
			for _, i := range circuit {
				q.add(face{[3]int32{steps[i].to, steps[i].from, int32(len(q.vertices))}, -1})
			}
			q.vertices = append(q.vertices, center)
		}
	}
	if len(q.faces) == len(q.patchOf) {
		return q
	}
	q.link()
	return q.quilt()
}

// balance gives the patches signs with which the flows along every edge cancel, so that what is left
// is closed. It returns the sets of patches that close together.
func (q *quilt) balance() [][]int32 {
	users, flows, excess := q.users, q.flows, int32(0)
	// setSign returns how the sum of the flows' sizes has changed in all.
	setSign := func(p *patch, sign int32) int32 {
		for _, f := range p.border {
			old := flows[f.edge]
			flows[f.edge] += (sign - p.sign) * f.count
			excess += max(flows[f.edge], -flows[f.edge]) - max(old, -old)
		}
		p.sign = sign
		return excess
	}
	var bordered []*patch
	for i := range q.patches {
		if p := &q.patches[i]; len(p.border) > 0 {
			bordered = append(bordered, p)
		}
	}
	// A fin, a double or an inner wall is smaller than the solid that it spoils.
	slices.SortStableFunc(bordered, func(a, b *patch) int { return cmp.Compare(a.area, b.area) })
	for _, p := range bordered {
		kept, dropped, turned := excess, setSign(p, 0), setSign(p, -1)
		if kept <= min(dropped, turned) {
			setSign(p, 1)
		} else if dropped <= turned {
			setSign(p, 0)
		}
	}
	// What still does not cancel is open, and so is what it closed.
	for queue := bordered; len(queue) > 0; queue = queue[1:] {
		for _, f := range queue[0].border {
			if flows[f.edge] != 0 {
				for _, i := range users[f.edge] {
					setSign(&q.patches[i], 0)
					queue = append(queue, &q.patches[i])
				}
				delete(users, f.edge)
			}
		}
	}
	together := newForest(len(q.patches))
	for _, list := range users {
		list = slices.DeleteFunc(list, func(i int32) bool { return q.patches[i].sign == 0 })
		for _, i := range list {
			together.join(i, list[0])
		}
	}
	return slices.DeleteFunc(together.sets(), func(set []int32) bool { return q.patches[set[0]].sign == 0 })
}

// findBorders fills in the patches' borders, and users and flows.
func (q *quilt) findBorders() {
	for last, edge := range q.ring {
		plain := q.ring[edge] == int32(last) && q.direction(edge) != q.direction(int32(last))
		if edge > int32(last) || plain { // a ring ascends but for one step
			continue
		}
		for h, more := edge, true; more; h, more = q.ring[h], h != int32(last) {
			p := &q.patches[q.patchOf[h/3]]
			if len(p.border) == 0 || p.border[len(p.border)-1].edge != edge {
				p.border = append(p.border, flow{edge: edge})
			}
			p.border[len(p.border)-1].count += q.direction(h)
		}
	}
	q.users, q.flows = map[int32][]int32{}, map[int32]int32{}
	for i := range q.patches {
		p := &q.patches[i]
		p.border = slices.DeleteFunc(p.border, func(f flow) bool { return f.count == 0 })
		for _, f := range p.border {
			q.users[f.edge] = append(q.users[f.edge], int32(i))
			q.flows[f.edge] += f.count
		}
	}
}
