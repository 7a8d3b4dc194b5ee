package bvh

import (
	"iter"
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Search visits the keys whose boxes are no farther than *limit, roughly nearest first. The
// visitor may lower the limit; one below all distances ends the search.
func (t *Tree) Search(limit *float32, distance func(math3d.Box) float32, visit func(key int32)) {
	t.search(0, limit, visit, func(n *node) (distances [width]float32, near uint32) {
		for lane := range int(n.count) {
			distances[lane] = distance(n.box(lane))
		}
		return distances, 1<<n.count - 1
	})
}

// Where yields the keys whose boxes pass a test, which all boxes around them must pass too.
func (t *Tree) Where(passes func(math3d.Box) bool) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if t.count > 0 {
			t.where(&t.nodes[0], passes, yield)
		}
	}
}

func (t *Tree) where(n *node, passes func(math3d.Box) bool, yield func(int32) bool) (more bool) {
	for lane, child := range n.children[:n.count] {
		if passes(n.box(lane)) && (child < 0 && !yield(^child) || child >= 0 && !t.where(&t.nodes[child], passes, yield)) {
			return false
		}
	}
	return true
}

// SearchPacket visits the keys whose boxes some ray of a packet meets, roughly nearest first. The
// visitor may shorten the rays.
func (t *Tree) SearchPacket(p *trace.Packet, visit func(key int32)) {
	if key := t.loneKey(); key >= 0 { // the visitor tests its box anyway
		visit(key)
		return
	}
	t.search(0, &p.Farthest, visit, func(n *node) (distances [width]float32, near uint32) {
		near = meetPacket(&distances, n, p)
		return distances, near
	})
}

// meetPacketLanes returns a bit for each child that some ray meets, and says when the first one does.
//
//lanes:kernel meetPacket
func meetPacketLanes(distances *[width]float32, n *node, p *trace.Packet) (met uint32) {
	for i := range lanes.Each(trace.PacketSize) {
		for lane := 0; lane < int(n.count); lane++ {
			if first, ok := p.Enters(i, n.box(lane)); lanes.Any(ok) {
				least := lanes.Least(lanes.Select(ok, first, math.MaxFloat32))
				if met>>lane&1 != 0 {
					least = lanes.Min(least, distances[lane])
				}
				distances[lane], met = least, met|1<<lane
			}
		}
	}
	return met
}

// search goes down from a node. Measure returns its children's distances, and a bit for each that has one.
func (t *Tree) search(index int32, limit *float32, visit func(int32), measure func(*node) ([width]float32, uint32)) {
	if t.count == 0 {
		return
	}
	n := &t.nodes[index]
	distances, met := measure(n)
	for nearest, left := trace.Cheapest(&distances, met, *limit); nearest >= 0; nearest, left = trace.Cheapest(&distances, left, *limit) {
		if n.children[nearest] < 0 {
			visit(^n.children[nearest])
		} else {
			t.search(n.children[nearest], limit, visit, measure)
		}
	}
}

// Cull sets the bit in marks of each key whose box is not wholly outside a plane of the frustum, or
// of every key if that is nil.
func (t *Tree) Cull(f *math3d.Frustum, marks []uint64) {
	if t.count > 0 {
		t.cull(0, f, lanes.Select[uint8](f == nil, 0, 1<<len(f)-1), marks)
	}
}

// cull tests only the planes that have a bit in cutting, which are those that cut the node's box.
func (t *Tree) cull(index int32, f *math3d.Frustum, cutting uint8, marks []uint64) {
	n := &t.nodes[index]
children:
	for lane, child := range n.children[:n.count] {
		still := cutting
		for rest := cutting; rest != 0; rest &= rest - 1 {
			i, box := bits.TrailingZeros8(rest), n.box(lane)
			if f[i].ExcludesBox(box) {
				continue children
			}
			if child >= 0 && f[i].Flip().ExcludesBox(box) {
				still &^= 1 << i
			}
		}
		if child >= 0 {
			t.cull(child, f, still, marks)
		} else {
			marks[^child/64] |= 1 << (^child % 64)
		}
	}
}
