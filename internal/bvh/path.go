package bvh

import (
	"math"
	"math/bits"
	"sync/atomic"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
)

// A Path is a ray on its way through a tree, and through the octrees of its keys. Set up the Ray,
// whose Near is not negative, and call [Path.Next].
type Path struct {
	// Inside says that Next has entered its key's octree, which [trace.Ray.Finish] must go on with.
	Inside bool

	// Each entry of the stack is a node's index times 256, plus a bit for each child that is done
	// with. So a zero path has one entry, the whole root.
	top   int32
	stack [maxHeight]uint32
	later [maxHeight]float32 // the path meets none of an entry's other children sooner
	enter [width]uint32      // when the path meets each child of the last node

	trace.Ray
}

// A Target is what a key stands for: an octree, if that has been built, and the way to it.
type Target struct {
	Space  trace.Space
	Octree *atomic.Pointer[trace.Tree]
}

// Next goes on to the keys whose boxes the path meets, roughly nearest first, and searches their
// targets. It returns the next key that needs the caller's help, or -1 if there is no more. Without
// targets, all keys do.
func (p *Path) Next(t *Tree, targets []Target) int32 {
	if p.top < 0 || t.count == 0 {
		return -1
	}
	// A lone key's box would say no more than its octree's root does.
	if key := t.loneKey(); key >= 0 && len(targets) > 0 {
		if octree := targets[key].Octree.Load(); octree != nil {
			p.top, p.Inside = -1, p.Begin(octree, &targets[key].Space, key)
			return lanes.Select(p.Inside, key, -1)
		}
	}
	return advance(p, t, targets)
}

// loneKey returns the only key if that hangs from the root, and otherwise a negative number.
func (t *Tree) loneKey() int32 {
	if t.count != 1 {
		return -1
	}
	return ^t.nodes[0].children[0]
}

// Restart readies the path for another tree.
func (p *Path) Restart() { p.top, p.stack[0], p.later[0] = 0, 0, 0 }

//lanes:kernel advance width=8
func advanceLanes(p *Path, t *Tree, targets []Target) int32 {
	probe := trace.NewProbe(p.World, t.bounds)
	for {
		key := p.nextKey(t, probe)
		p.Inside = false
		if key < 0 || len(targets) == 0 {
			return key
		}
		octree := targets[key].Octree.Load()
		if octree == nil {
			return key
		}
		if p.Enter(octree, &targets[key].Space, key) {
			p.Inside = true
			return key
		}
	}
}

// nextKey returns another key whose box the path meets, or -1.
func (p *Path) nextKey(t *Tree, probe trace.Probe) int32 {
	for top := p.top; top >= 0; top-- {
		if p.later[top] > p.Far {
			continue
		}
		for entry := p.stack[top]; ; {
			n := &t.nodes[entry>>width]
			met := (1<<n.count - 1) &^ entry
			// A node from the stack is tested again for the order of its children, unless one is left.
			if met&(met-1) != 0 || uint8(entry) == 0 {
				met &= p.meet(n, probe)
			}
			if met == 0 {
				break
			}
			lane, second := p.nearest(met)
			if second != math.MaxUint32 {
				p.stack[top], p.later[top] = entry|uint32(^uint8(met))|1<<lane, math.Float32frombits(second)
				top++
			}
			child := n.children[lane]
			if child < 0 {
				p.top = top - 1
				return ^child
			}
			entry = uint32(child) << width
		}
	}
	p.top = -1
	return -1
}

// meet returns a bit for each child whose box the path meets, and notes when it does.
func (p *Path) meet(n *node, probe trace.Probe) (met uint32) {
	for lane := range lanes.Each(width) {
		first, ok := probe.Enters(n.box(lane), p.Near, p.Far)
		met |= lanes.Bits(ok) << lanes.First(lane)
		p.enter[lane] = math.Float32bits(lanes.Abs(first))
	}
	return met
}

// nearest returns which of some children the path meets first, and when it meets the next.
//
// Floats that are not negative sort as their bits do. These branches let the processor guess the
// nearest child from earlier rays, and start on it before the test has come out.
func (p *Path) nearest(children uint32) (lane int, second uint32) {
	first, second := uint32(math.MaxUint32), uint32(math.MaxUint32)
	for ; children != 0; children &= children - 1 {
		i := bits.TrailingZeros32(children)
		if enter := p.enter[i]; enter < first {
			lane, first, second = i, enter, first
		} else {
			second = min(second, enter)
		}
	}
	return lane, second
}
