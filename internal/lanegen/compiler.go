package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// A compiler turns a kernel into a function by interpreting its source, with values for numbers.
// That inlines calls, unrolls short loops and folds constants along the way.
type compiler struct {
	*program
	*function
	*frame
	state
	kernel   *kernel
	kinds    []kind // of each slot of the variables
	active   *value // the lanes that varying conditions have left on
	position token.Pos
}

// A failure is the panic that ends the compilation of a faulty kernel.
type failure string

func (c *compiler) message(text string) string {
	return fmt.Sprintf("%s: %s", c.fset.Position(c.position), text)
}

func (c *compiler) fail(text string) { panic(failure(c.message(text))) }

// at makes messages point to n, until the result is called.
func (c *compiler) at(n ast.Node) func() {
	before := c.position
	c.position = n.Pos()
	return func() { c.position = before }
}

// slot makes a variable of one number.
func (c *compiler) slot(k kind, v *value) int {
	slot := len(c.kinds)
	c.kinds = append(c.kinds, k)
	c.vars = append(append(c.vars, make([]*value, slot-len(c.vars))...), v)
	return slot
}

// allocate makes a variable that holds values, or else zeros.
func (c *compiler) allocate(t types.Type, values operand) place {
	p, leaves := place{slot: len(c.kinds)}, c.leaves(t, region{})
	if values != nil && len(values) != len(leaves) {
		c.fail("kernels cannot use interfaces")
	}
	for _, l := range leaves {
		c.slot(l.kind, c.constant(pick(l.kind.float, vector, scalar), 0))
	}
	copy(c.vars[p.slot:], values)
	return p
}

// noteLayout records that the assembly depends on the layout of t.
func (c *compiler) noteLayout(t types.Type) {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.TypeArgs().Len() == 0 {
		c.kernel.layouts[named] = true
	}
}

// translate returns k as a function.
func (p *program) translate(k *kernel, t *target) *function {
	c := &compiler{program: p, function: &function{target: t, constants: map[operation]*value{}}, frame: &frame{}, kernel: k}
	c.active, c.position = c.truth(true), k.fn.Pos()
	c.resume(state{block: newBlock()})
	var args []operand
	for _, param := range k.params {
		var arg operand
		leaves := c.leaves(param.Type(), region{})
		for i, l := range leaves {
			name := param.name + pick(len(leaves) == 1, "", pick(i == 0, "_base", "_len"))
			in := pick(l.kind.float, vector, scalar)
			arg = append(arg, c.newValue(operation{op: opParam, class: in, kind: l.kind, uniform: true, name: name, imm: param.offset + l.offset}))
		}
		args = append(args, arg)
	}
	for i, v := range c.inline(k.fn, nil, args) {
		if !v.uniform {
			c.fail("a kernel's results must be uniform")
		}
		result := k.results[i]
		c.emit(operation{op: opResult, class: nothing, kind: kindOf(result.Type()), uniform: true, name: result.name, imm: result.offset}, v)
	}
	return c.function
}
