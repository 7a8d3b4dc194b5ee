package main

import (
	"fmt"
	"slices"
	"strings"
)

// assemble returns the assembly of a kernel for one target.
func (p *program) assemble(k *kernel, t *target) (text string, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = fmt.Errorf("%s (in kernel %s)", r, k.name)
		default:
			panic(r)
		}
	}()
	f := p.translate(k, t)
	f.optimize()
	constants := &pool{symbol: k.fn.Name() + "<>"}
	b := t.backend(f, constants)
	f.selectInstructions(b)
	a := allocate(f, b)

	prologue, epilogue, frame := b.frame(a.frameSize)
	var out strings.Builder
	fmt.Fprintf(&out, "%vTEXT ·%s(SB), 0, $%d-%d\n", constants, k.symbol(t), frame, k.argumentSize)
	for line := range strings.SplitSeq(strings.Join(slices.Concat([]string{prologue}, a.layOut(), []string{epilogue}), "\n"), "\n") {
		if line != "" {
			out.WriteString(pick(strings.HasSuffix(line, ":"), "", "\t") + b.finish(line) + "\n")
		}
	}
	return out.String(), nil
}

// layOut returns the blocks' lines with labels and jumps, leaving out blocks that only jump.
func (a *allocator) layOut() (lines []string) {
	idle := func(b *block) bool {
		return b.index > 0 && len(b.succs) == 1 && b.succs[0] != b && strings.Join(a.lines[b.index], "") == ""
	}
	blocks := slices.DeleteFunc(slices.Clone(a.blocks), idle)
	destination := func(b *block) int {
		for idle(b) {
			b = b.succs[0]
		}
		return slices.Index(blocks, b)
	}
	jumps, labelled := make([][]string, len(blocks)), map[int]bool{}
	for i, b := range blocks {
		jump := func(condition string, opposite bool, to int) {
			if condition != "" || to != i+1 {
				jumps[i], labelled[to] = append(jumps[i], fmt.Sprintf("%s b%d", a.jump(condition, opposite), to)), true
			}
		}
		switch len(b.succs) {
		case 1:
			jump("", false, destination(b.succs[0]))
		case 2:
			yes, no := destination(b.succs[0]), destination(b.succs[1])
			opposite := yes == i+1
			jump(b.values[len(b.values)-1].code.condition, opposite, pick(opposite, no, yes))
			jump("", false, pick(opposite, yes, no))
		}
	}
	for i, b := range blocks {
		if labelled[i] {
			lines = append(lines, fmt.Sprintf("b%d:", i))
		}
		lines = slices.Concat(lines, a.lines[b.index], jumps[i])
	}
	return lines
}

// opposites pairs the condition codes, which amd64 and arm64 spell alike.
var opposites = map[string]string{
	"EQ": "NE", "NE": "EQ", "LT": "GE", "GE": "LT", "LE": "GT", "GT": "LE",
	"CS": "CC", "CC": "CS", "LS": "HI", "HI": "LS",
}

// comparison returns the operands of a scalar comparison with any constant last, and its condition
// code. below is the code for unsigned "less".
func comparison(v *value, below string) (a, b *value, condition string) {
	a, b = v.args[0], v.args[1]
	codes := map[op]string{opEqual: "EQ", opNotEqual: "NE", opLess: "LT", opLessEqual: "LE"}
	if !v.kind.signed {
		codes[opLess], codes[opLessEqual] = below, "LS"
	}
	if a.op != opConst {
		return a, b, codes[v.op]
	}
	codes[opLess], codes[opLessEqual] = opposites[codes[opLessEqual]], opposites[codes[opLess]]
	return b, a, codes[v.op]
}

// after returns the code that sets the flags and then runs text, whose arguments come first.
func (flags instruction) after(text string, args ...*value) instruction {
	shifted := placeholder.ReplaceAllStringFunc(flags.text, func(p string) string {
		if last := p[len(p)-1]; last <= '9' {
			return p[:len(p)-1] + string(last+byte(len(args)))
		}
		return p
	})
	return code(shifted+"\n"+text, append(args, flags.args...)...)
}
