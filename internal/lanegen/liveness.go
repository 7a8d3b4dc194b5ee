package main

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// pastLoop is added to the distance of a use that lies beyond the end of a loop.
	pastLoop = 10_000
	never    = 1 << 30
)

// distances holds the values that are live at a point, and how far off their next uses are.
type distances map[*value]int

func (d distances) note(v *value, distance int) {
	if old, ok := d[v]; !ok || distance < old {
		d[v] = distance
	}
}

func (d distances) values() []*value {
	return slices.SortedFunc(maps.Keys(d), func(a, b *value) int { return cmp.Compare(a.id, b.id) })
}

// base returns the pointer through which a resident is fetched, if there is one.
func (v *value) base() *value {
	if v.resident() && v.op == opLoad {
		return v.args[0]
	}
	return nil
}

// needs returns v's arguments, and the pointers through which they are fetched.
func (v *value) needs() []*value {
	all := slices.Clone(v.args)
	for _, a := range v.args {
		if a.base() != nil {
			all = append(all, a.base())
		}
	}
	return all
}

// liveness is what is live at the ends of each block. A block's phis are live at its beginning.
type liveness struct{ in, out []distances }

func (f *function) findLiveness() liveness {
	live := liveness{make([]distances, len(f.blocks)), make([]distances, len(f.blocks))}
	for changed := true; changed; {
		changed = false
		for _, b := range slices.Backward(f.blocks) {
			out, in := distances{}, distances{}
			for _, s := range b.succs {
				leaves := b.loop != nil && !b.loop.holds(s)
				for v, distance := range live.in[s.index] {
					if v.op != opPhi || v.block != s {
						out.note(v, distance+pick(leaves, pastLoop, 0))
					}
				}
				for _, phi := range s.phis {
					out.note(phi.args[slices.Index(s.preds, b)], live.in[s.index][phi])
				}
			}
			for v, distance := range out {
				in[v] = distance + len(b.values)
			}
			for i, v := range slices.Backward(b.values) {
				delete(in, v)
				for _, a := range v.needs() {
					in[a] = i
				}
			}
			changed = changed || !maps.Equal(in, live.in[b.index])
			live.in[b.index], live.out[b.index] = in, out
		}
	}
	return live
}

// A span is the positions from which and up to which a value may be live.
type span struct{ from, to int }

func (f *function) findSpans(live liveness) map[*value]span {
	spans := map[*value]span{}
	include := func(v *value, position int) {
		s, ok := spans[v]
		spans[v] = span{pick(ok, min(s.from, position), position), max(s.to, position)}
	}
	for _, b := range f.blocks {
		for v := range live.in[b.index] {
			include(v, b.begin)
		}
		for v := range live.out[b.index] {
			include(v, b.end)
		}
		for _, phi := range b.phis {
			for _, p := range b.preds {
				include(phi, p.end)
			}
		}
		for _, v := range b.values {
			for _, a := range append(v.needs(), v) {
				include(a, v.position)
			}
		}
	}
	return spans
}

// pressure returns the most registers of a class that the values computed in l need at once.
func (a *allocator) pressure(l *loop, in class) (most int) {
	for _, b := range a.blocks[l.header.index : l.latch.index+1] {
		live := map[*value]bool{}
		add := func(values []*value) {
			for _, v := range values {
				if a.classOf(v) == in && l.holds(v.block) {
					live[v] = true
				}
			}
			most = max(most, len(live))
		}
		add(a.live.out[b.index].values())
		for _, v := range slices.Backward(b.values) {
			delete(live, v)
			add(v.args)
		}
	}
	return most
}

// weights estimates how often each value is used in one round of l.
func (f *function) weights(l *loop) map[*value]int {
	weights := map[*value]int{}
	for _, b := range f.blocks[l.header.index : l.latch.index+1] {
		weight := pick(f.unavoidable(b.loop.header, b), 3, 1)
		for inner := b.loop; inner != l; inner = inner.outer {
			weight *= 4
		}
		for _, v := range b.values {
			for _, a := range v.needs() {
				weights[a] += weight
			}
		}
	}
	return weights
}
