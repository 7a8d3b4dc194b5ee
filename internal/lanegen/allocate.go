package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Registers are allocated in one pass over the blocks. When they run out, the value whose next use
// is farthest gives way (Braun and Hack, "Register Spilling and Live-Range Splitting for SSA-Form
// Programs").

// An assignment says where values are at one point.
type assignment struct {
	held  [registerClasses][]*value
	saved map[*value]bool // in their slots
}

func (s assignment) clone() assignment {
	for in, values := range s.held {
		s.held[in] = slices.Clone(values)
	}
	s.saved = maps.Clone(s.saved)
	return s
}

// find returns the register that holds v, or -1.
func (s assignment) find(v *value) int {
	for _, values := range s.held {
		if r := slices.Index(values, v); r >= 0 {
			return r
		}
	}
	return -1
}

type allocator struct {
	*function
	backend
	live  liveness
	spans map[*value]span

	entries, exits []assignment // by block
	lines          [][]string   // by block
	slots          map[*value]int
	frameSize      int

	births    map[*value]birth
	savedOnce map[*value]bool   // values that are in their slots for all their lives
	feeds     map[*value]*value // the phi that a value is an argument of
	wishes    map[*value]int    // the register that would save a move

	// The current point.
	assignment
	block   *block
	pending map[*value][]int // the positions of the block's remaining uses
	locked  []*value
}

// A birth is the empty line after a value's instruction, where it can still be spilled.
type birth struct{ line, register int }

func allocate(f *function, b backend) *allocator {
	n := len(f.blocks)
	a := &allocator{
		function: f, backend: b, live: f.findLiveness(),
		entries: make([]assignment, n), exits: make([]assignment, n), lines: make([][]string, n),
		slots: map[*value]int{}, births: map[*value]birth{}, savedOnce: map[*value]bool{},
		feeds: map[*value]*value{}, wishes: map[*value]int{},
	}
	a.spans = f.findSpans(a.live)
	for _, b := range f.blocks {
		for _, phi := range b.phis {
			for _, arg := range phi.args {
				if a.feeds[arg] == nil && !arg.resident() {
					a.feeds[arg] = phi
				}
			}
		}
	}
	for _, b := range f.blocks {
		a.allocateBlock(b)
	}
	for _, b := range f.blocks {
		if len(b.succs) == 1 {
			a.connect(b, b.succs[0])
		}
	}
	return a
}

func (a *allocator) classOf(v *value) class {
	return pick(v.class == mask && !a.hasMasks, vector, v.class)
}

func (a *allocator) write(text string) { a.lines[a.block.index] = append(a.lines[a.block.index], text) }

func (a *allocator) allocateBlock(b *block) {
	a.block, a.pending = b, map[*value][]int{}
	a.enter(b)
	a.entries[b.index] = a.clone()
	for _, phi := range b.phis {
		a.born(phi)
	}
	for _, v := range b.values {
		for _, need := range v.needs() {
			a.pending[need] = append(a.pending[need], v.position)
		}
	}
	for _, v := range b.values {
		a.allocateValue(v)
	}
	a.exits[b.index] = a.assignment
}

func (a *allocator) born(v *value) {
	if r := a.find(v); r >= 0 {
		a.births[v] = birth{len(a.lines[a.block.index]), r}
		a.write("")
	} else {
		a.savedOnce[v] = true
	}
}

func (a *allocator) nextUse(v *value) int {
	if uses := a.pending[v]; len(uses) > 0 {
		return uses[0]
	}
	if distance, live := a.live.out[a.block.index][v]; live {
		return a.block.end + distance
	}
	return never
}

var placeholder = regexp.MustCompile(`%[A-Z]?[0-9dtb]`)

func (a *allocator) allocateValue(v *value) {
	text, args := v.code.text, slices.Clone(v.args)
	inMemory := func(arg *value) bool {
		return v.code.memory && a.find(arg) < 0 && (!a.isBroadcast(arg) || strings.Contains(text, "%b"))
	}
	if v.code.swapped != "" && (inMemory(args[0]) && !inMemory(args[1]) || v.code.tied && a.diesAt(args[1], v)) {
		text, args[0], args[1] = v.code.swapped, args[1], args[0]
	}
	folded := min(1, len(args)-1)
	if folded < 0 || !inMemory(args[folded]) || slices.Index(args, args[folded]) != folded || a.worthLoading(args[folded], v) {
		folded = -1
	}
	a.locked = slices.Clone(args)
	for i, arg := range args {
		if i != folded && arg.class != stack {
			a.bring(arg, v.position)
		}
	}
	operands, suffix := make([]string, len(args)), ""
	for i, arg := range args {
		if i == folded && arg.resident() {
			operands[i], suffix = a.home(arg, a.bringBase(arg, v.position)), pick(a.isBroadcast(arg), ".BCST", "")
		} else if i == folded || arg.class == stack {
			operands[i] = a.slotOf(arg)
		}
	}
	temporary := -1
	if strings.Contains(text, "%t") || strings.Contains(text, "%Xt") {
		temporary = a.vacate(vector, nil, v.position)
		a.held[vector][temporary] = v
		a.locked = append(a.locked, v)
	}
	before := a.clone()
	result := a.placeResult(v, args)
	if temporary >= 0 {
		a.held[vector][temporary] = nil
	}
	a.write(placeholder.ReplaceAllStringFunc(text, func(p string) string {
		view := pick(len(p) == 3, p[1], 0)
		switch which := p[len(p)-1]; {
		case which == 'b':
			return suffix
		case which == 't':
			return a.name(vector, temporary, view)
		case which == 'd' && v.class == stack:
			return a.slotOf(v)
		case which == 'd':
			return a.name(a.classOf(v), result, view)
		case operands[which-'0'] != "":
			return operands[which-'0']
		default:
			return a.name(a.classOf(args[which-'0']), before.find(args[which-'0']), view)
		}
	}))
	a.born(v)
}

// isBroadcast reports whether v's home holds one number for all lanes.
func (a *allocator) isBroadcast(v *value) bool {
	return v.resident() && v.uniform && (v.op != opConst || a.hasMasks)
}

// worthLoading reports whether v is needed again so soon that it should take a free register.
func (a *allocator) worthLoading(v, user *value) bool {
	const soon, spare = 24, 3
	free := 0
	for _, held := range a.held[vector] {
		free += pick(held == nil, 1, 0)
	}
	uses := a.pending[v]
	return len(uses) > 2 && uses[2]-user.position < soon && free > spare
}

func (a *allocator) diesAt(v, user *value) bool {
	_, live := a.live.out[a.block.index][v]
	return !live && slices.Max(a.pending[v]) == user.position
}

// placeResult frees the registers that v uses for the last time, and finds one for v.
func (a *allocator) placeResult(v *value, args []*value) (register int) {
	in := a.classOf(v)
	if v.code.tied {
		from := a.find(args[0])
		if register = from; !a.diesAt(args[0], v) {
			register = a.vacate(in, v, v.position)
			a.write(a.move(in, from, register))
		}
	}
	for _, need := range v.needs() {
		a.pending[need] = a.pending[need][1:]
	}
	for _, need := range v.needs() {
		if r := a.find(need); r >= 0 && a.nextUse(need) == never {
			a.held[a.classOf(need)][r] = nil
		}
	}
	if in >= registerClasses {
		return -1
	}
	if !v.code.tied {
		a.locked = []*value{v}
		register = a.vacate(in, v, v.position)
	}
	a.hold(v, register)
	return register
}

func (a *allocator) hold(v *value, register int) {
	a.held[a.classOf(v)][register], a.wishes[v] = v, register
	if _, wished := a.wishes[a.feeds[v]]; a.feeds[v] != nil && !wished {
		a.wishes[a.feeds[v]] = register
	}
}

// bring makes sure that v is in a register.
func (a *allocator) bring(v *value, position int) {
	if a.find(v) >= 0 {
		return
	}
	base := a.bringBase(v, position)
	r := a.vacate(a.classOf(v), v, position)
	if v.resident() {
		a.write(a.fetch(v, base, r))
	} else {
		a.write(a.reload(a.classOf(v), a.slotOf(v), r))
	}
	a.hold(v, r)
}

func (a *allocator) bringBase(v *value, position int) string {
	if v.base() == nil {
		return ""
	}
	a.bring(v.base(), position)
	return a.name(scalar, a.find(v.base()), 0)
}

// free returns the best free register for v, or -1.
func (a *allocator) free(in class, v *value) int {
	for _, wisher := range []*value{v, a.feeds[v], a.feeds[a.feeds[v]]} {
		if r, wished := a.wishes[wisher]; wished && a.classOf(wisher) == in && a.held[in][r] == nil {
			return r
		}
	}
	// The registers that the loop starts with will be wanted back.
	if l := a.block.loop; l != nil && a.entries[l.header.index].saved != nil {
		for r, held := range a.held[in] {
			if held == nil && a.entries[l.header.index].held[in][r] == nil {
				return r
			}
		}
	}
	return slices.Index(a.held[in], nil)
}

// vacate returns a register for v, and spills if it must.
func (a *allocator) vacate(in class, v *value, position int) int {
	if r := a.free(in, v); r >= 0 {
		return r
	}
	best, farthest := -1, -1
	for r, held := range a.held[in] {
		// What is in memory already leaves without a store.
		distance := (a.nextUse(held) - position) * pick(a.inMemory(held), 2, 1)
		if distance > farthest && !slices.Contains(a.locked, held) {
			best, farthest = r, distance
		}
	}
	a.save(a.held[in][best])
	a.held[in][best] = nil
	return best
}

func (a *allocator) inMemory(v *value) bool { return v.resident() || a.savedOnce[v] || a.saved[v] }

// save makes sure that v is in memory. What comes from outside a loop is stored outside it.
func (a *allocator) save(v *value) {
	switch l := a.block.loop; {
	case a.inMemory(v):
	case l != nil && !l.holds(v.block):
		a.lines[v.block.index][a.births[v].line] = a.spill(a.classOf(v), a.births[v].register, a.slotOf(v))
		a.savedOnce[v] = true
	default:
		a.write(a.spill(a.classOf(v), a.find(v), a.slotOf(v)))
		a.saved[v] = true
	}
}

func (a *allocator) sizeOf(v *value) int {
	return pick(a.classOf(v) == vector || v.class == stack, 4*a.lanes, 8)
}

// slotOf returns v's place in the frame, which it shares with values that are live at other times.
func (a *allocator) slotOf(v *value) string {
	if _, placed := a.slots[v]; !placed {
		size, own, taken := a.sizeOf(v), a.spans[v], map[int]bool{}
		for w, offset := range a.slots {
			if s := a.spans[w]; s.from <= own.to && own.from <= s.to {
				for at := offset; at < offset+a.sizeOf(w); at += 8 {
					taken[at/size] = true
				}
			}
		}
		i := 0
		for taken[i] {
			i++
		}
		a.slots[v], a.frameSize = i*size, max(a.frameSize, (i+1)*size)
	}
	return a.slot(a.slots[v])
}
