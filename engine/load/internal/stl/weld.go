package stl

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/math3d"
)

// weldBatch is the most corners that are welded at once.
const weldBatch = 3 * 256

// A welder gives equal points one position in a model. It is a hash table with linear probing that
// holds only indices: a map would take several times the memory and the time.
type welder struct {
	model *model.Model
	slots []uint32 // 1 + the index of a position, or 0
	// The seeds are random, so that no file can be made to collide. No result depends on them.
	seeds [2]uint64
}

// newWelder empties the model's positions, and expects those of a closed surface.
func newWelder(m *model.Model, triangles int) *welder {
	m.Positions = model.Grow[math3d.Vec3](m, nil, triangles/2+triangles/16)
	w := &welder{model: m, seeds: [2]uint64{rand.Uint64(), rand.Uint64()}}
	w.resize(triangles + triangles/4 + 2*weldBatch)
	return w
}

func (w *welder) resize(slots int) {
	table := model.Grow[uint32](w.model, nil, slots)
	w.slots = table[:cap(table)]
	positions := w.model.Positions
	w.model.InBatches(len(positions), func(start, end int) {
		for i := start; i < end; i++ {
			w.slots[w.find(positions[i], w.home(positions[i]))] = uint32(i + 1)
		}
	})
}

// key returns a point's bits, with -0 as 0.
func key(p math3d.Vec3) (xy uint64, z uint32) {
	return uint64(math.Float32bits(p.X+0))<<32 | uint64(math.Float32bits(p.Y+0)), math.Float32bits(p.Z + 0)
}

// home returns the slot where the search for p starts.
func (w *welder) home(p math3d.Vec3) int {
	xy, z := key(p)
	high, low := bits.Mul64(xy^w.seeds[0], uint64(z)^w.seeds[1])
	high, low = bits.Mul64(high^low, 0x9e3779b97f4a7c15)
	slot, _ := bits.Mul64(high^low, uint64(len(w.slots)))
	return int(slot)
}

// find returns the slot that holds p, or the free one where it belongs.
func (w *welder) find(p math3d.Vec3, slot int) int {
	xy, z := key(p)
	for w.slots[slot] != 0 {
		if otherXY, otherZ := key(w.model.Positions[w.slots[slot]-1]); otherXY == xy && otherZ == z {
			break
		}
		if slot++; slot == len(w.slots) {
			slot = 0
		}
	}
	return slot
}

// weld sets corners to the indices of points, of which there are at most weldBatch.
func (w *welder) weld(corners []uint32, points []math3d.Vec3) {
	m := w.model
	if len(m.Positions)+len(points) > len(w.slots)/3*2 {
		w.resize(2 * len(w.slots))
	}
	if m.Err() != nil {
		return
	}
	// Loads that do not wait for one another miss the cache together, not one by one.
	var homes [weldBatch]int
	for i, p := range points {
		homes[i] = w.home(p)
	}
	for i := range points {
		corners[i] = w.slots[homes[i]]
	}
	for i, p := range points {
		if corners[i] == 0 || m.Positions[corners[i]-1] != p {
			slot := w.find(p, homes[i])
			if w.slots[slot] == 0 {
				m.Positions = model.Append(m, m.Positions, p)
				w.slots[slot] = uint32(len(m.Positions))
			}
			corners[i] = w.slots[slot]
		}
		corners[i]--
	}
}
