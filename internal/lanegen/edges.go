package main

import (
	"cmp"
	"slices"
)

// enter decides where values are at the beginning of b.
func (a *allocator) enter(b *block) {
	a.assignment = assignment{saved: map[*value]bool{}}
	for in, count := range a.registers {
		a.held[in] = make([]*value, count)
	}
	if len(b.preds) == 0 {
		return
	}
	live := a.live.in[b.index]
	values := slices.DeleteFunc(live.values(), func(v *value) bool { return v.class == stack })
	slices.SortStableFunc(values, func(v, w *value) int { return cmp.Compare(live[v], live[w]) })
	preds := slices.DeleteFunc(slices.Clone(b.preds), func(p *block) bool { return p.index >= b.index })
	// source is what v is called at the end of p.
	source := func(v *value, p *block) *value {
		if v.op == opPhi && v.block == b {
			return v.args[slices.Index(b.preds, p)]
		}
		return v
	}
	// The predecessor with the most in registers has its way.
	inRegisters := func(p *block) (n int) {
		for _, v := range values {
			n += pick(!v.resident() && a.exits[p.index].find(source(v, p)) >= 0, 1, 0)
		}
		return n
	}
	main := slices.MaxFunc(preds, func(p, q *block) int { return inRegisters(p) - inRegisters(q) })
	from := a.exits[main.index]

	var wanted []*value
	if len(preds) < len(b.preds) {
		wanted = a.wantedInLoop(b.loop, values, from)
	} else {
		wanted = slices.DeleteFunc(slices.Clone(values), func(v *value) bool { return !a.wantedAfter(preds, v, from) })
	}
	var room [registerClasses]int
	wanted = slices.DeleteFunc(wanted, func(v *value) bool {
		room[a.classOf(v)]++
		return room[a.classOf(v)] > a.registers[a.classOf(v)]
	})
	for _, stays := range []func(*value) int{from.find, func(v *value) int { return from.find(source(v, main)) }} {
		for _, v := range wanted {
			if r := stays(v); r >= 0 && a.find(v) < 0 && a.held[a.classOf(v)][r] == nil {
				a.hold(v, r)
			}
		}
	}
	for _, v := range wanted {
		if a.find(v) < 0 {
			a.hold(v, a.free(a.classOf(v), v))
		}
	}
	for _, v := range values {
		if a.find(v) < 0 || !slices.ContainsFunc(preds, func(p *block) bool { return source(v, p) != v || !a.exits[p.index].saved[v] }) {
			a.saved[v] = true
		}
	}
}

// wantedAfter reports whether v should be in a register where paths meet.
func (a *allocator) wantedAfter(preds []*block, v *value, main assignment) bool {
	switch l := a.block.loop; {
	case v.op == opPhi && v.block == a.block:
		return true
	case main.find(v) < 0:
		return false
	case l != nil && a.entries[l.header.index].find(v) >= 0:
		return true
	case !v.resident() && !a.savedOnce[v] && !main.saved[v]:
		return true
	}
	return !slices.ContainsFunc(preds, func(p *block) bool { return a.exits[p.index].find(v) < 0 })
}

// wantedInLoop returns the phis, and as many of the values from outside as the loop has room for.
func (a *allocator) wantedInLoop(l *loop, values []*value, from assignment) (wanted []*value) {
	weights := a.weights(l)
	for in := range registerClasses {
		var outside []*value
		for _, v := range values {
			switch {
			case a.classOf(v) != in:
			case v.block == l.header:
				wanted = append(wanted, v)
			case weights[v] > 0 || from.find(v) >= 0 && !v.resident():
				outside = append(outside, v)
			}
		}
		slices.SortStableFunc(outside, func(v, w *value) int { return weights[w] - weights[v] })
		room := a.registers[in] - a.pressure(l, in)
		if len(outside) >= room {
			room -= pick(in == vector, 2, 1) // for the others to pass through
		}
		if in == scalar { // pointers are needed all along, while the peak is brief
			room = max(room, 3)
		}
		wanted = append(wanted, outside[:max(min(room, len(outside)), 0)]...)
	}
	return wanted
}

// A location is a register, or else a slot.
type location struct {
	class    class
	register int
	slot     string
}

type transfer struct{ from, to location }

func (a *allocator) locate(s assignment, v *value) location {
	if r := s.find(v); r >= 0 {
		return location{class: a.classOf(v), register: r}
	}
	return location{class: a.classOf(v), slot: a.slotOf(v)}
}

// connect moves values from where p leaves them to where its successor b expects them.
func (a *allocator) connect(p, b *block) {
	a.block, a.assignment = p, a.exits[p.index]
	entry := a.entries[b.index]
	var transfers []transfer
	var fetched [][2]*value
	var settled []location
	for _, v := range a.live.in[b.index].values() {
		source := v
		if v.op == opPhi && v.block == b {
			source = v.args[slices.Index(b.preds, p)]
		} else if entry.saved[v] || v.class == stack {
			a.save(v)
		}
		switch {
		case entry.find(v) < 0 && source == v:
		case source.resident() && a.find(source) < 0:
			fetched = append(fetched, [2]*value{source, v})
		case a.locate(a.assignment, source) == a.locate(entry, v):
			settled = append(settled, a.locate(entry, v))
		default:
			transfers = append(transfers, transfer{a.locate(a.assignment, source), a.locate(entry, v)})
		}
	}
	settled = a.permute(transfers, settled)
	// Slots go first, while registers are free, and then the pointers that the rest come through.
	rank := func(f [2]*value) int { return pick(entry.find(f[1]) < 0, 0, pick(f[0].op == opParam, 1, 2)) }
	slices.SortStableFunc(fetched, func(f, g [2]*value) int { return rank(f) - rank(g) })
	for _, f := range fetched {
		to, base := a.locate(entry, f[1]), a.registers[scalar]
		if pointer := f[0].base(); pointer != nil {
			if r := entry.find(pointer); r >= 0 && slices.Contains(settled, location{register: r}) {
				base = r
			} else {
				a.write(a.fetch(pointer, "", base))
			}
		}
		a.deliver(to, settled, func(r int) string { return a.fetch(f[0], a.name(scalar, base, 0), r) })
		settled = append(settled, to)
	}
}

// permute makes transfers as if all at once, and adds their destinations to settled.
func (a *allocator) permute(transfers []transfer, settled []location) []location {
	for len(transfers) > 0 {
		busy := slices.Clone(settled)
		for _, t := range transfers {
			busy = append(busy, t.from)
		}
		ready := func(t transfer) bool { return !slices.Contains(busy, t.to) }
		i := slices.IndexFunc(transfers, func(t transfer) bool { return ready(t) && t.to.slot != "" })
		if i < 0 {
			i = slices.IndexFunc(transfers, ready)
		}
		if i >= 0 {
			a.copy(transfers[i], busy)
			settled = append(settled, transfers[i].to)
			transfers = slices.Delete(transfers, i, i+1)
			continue
		}
		// Only cycles are left. One value steps aside.
		blocked := transfers[0].to
		aside := a.unused(blocked.class, busy)
		a.copy(transfer{blocked, aside}, busy)
		for i := range transfers {
			transfers[i].from = pick(transfers[i].from == blocked, aside, transfers[i].from)
		}
	}
	return settled
}

// unused returns a register that is not busy, or else a new slot.
func (a *allocator) unused(in class, busy []location) location {
	for r := range a.registers[in] {
		if l := (location{class: in, register: r}); !slices.Contains(busy, l) {
			return l
		}
	}
	v := a.newValue(operation{class: in})
	a.spans[v] = span{a.block.end, a.block.end}
	return location{class: in, slot: a.slotOf(v)}
}

func (a *allocator) copy(t transfer, busy []location) {
	switch in := t.from.class; {
	case t.from.slot != "":
		a.deliver(t.to, busy, func(r int) string { return a.reload(in, t.from.slot, r) })
	case t.to.slot != "":
		a.write(a.spill(in, t.from.register, t.to.slot))
	default:
		a.write(a.move(in, t.from.register, t.to.register))
	}
}

// deliver fills a location with what load can only put in a register.
func (a *allocator) deliver(to location, busy []location, load func(register int) string) {
	if to.slot == "" {
		a.write(load(to.register))
		return
	}
	through := location{register: a.registers[scalar]}
	if to.class != scalar {
		through = a.unused(to.class, busy)
	}
	if aside := through; aside.slot != "" {
		through = location{class: to.class}
		a.copy(transfer{through, aside}, nil)
		defer a.copy(transfer{aside, through}, nil)
	}
	a.write(load(through.register))
	a.copy(transfer{through, to}, nil)
}
