package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An operand is the leaves of a Go value.
type operand = []*value

func (c *compiler) typeOf(e ast.Expr) types.Type { return c.concrete(c.info.TypeOf(e)) }
func (c *compiler) kindOf(e ast.Expr) kind       { return kindOf(c.typeOf(e)) }

func (c *compiler) single(e ast.Expr) *value {
	values := c.expr(e)
	if len(values) != 1 {
		c.fail("a number is needed here")
	}
	return values[0]
}

// exprs evaluates a list, or a call with several results.
func (c *compiler) exprs(list []ast.Expr) (all []operand) {
	for _, e := range list {
		values := c.expr(e)
		tuple, several := c.typeOf(e).(*types.Tuple)
		if !several {
			all = append(all, values)
		}
		for v := range tuple.Variables() {
			n := c.leafCount(v.Type())
			all, values = append(all, values[:n]), values[n:]
		}
	}
	return all
}

func (c *compiler) expr(e ast.Expr) operand {
	defer c.at(e)()
	switch known := c.info.Types[e]; {
	case known.Value != nil:
		return operand{c.literal(c.kindOf(e), known.Value)}
	case known.IsNil():
		c.fail("kernels can only compare with nil")
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expr(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return c.load(c.locate(e), c.typeOf(e))
	case *ast.CompositeLit:
		return c.composite(e)
	case *ast.CallExpr:
		return c.call(e)
	case *ast.SliceExpr:
		return c.slice(e)
	case *ast.UnaryExpr:
		return operand{c.unaryExpr(e)}
	case *ast.BinaryExpr:
		return operand{c.binaryExpr(e)}
	}
	c.fail("kernels cannot use this expression")
	return nil
}

func (c *compiler) literal(k kind, v constant.Value) *value {
	switch {
	case k.boolean:
		return c.truth(constant.BoolVal(v))
	case k.float:
		x, _ := constant.Float32Val(v)
		return c.float(x)
	case k.size == 0:
		c.fail("kernels cannot use this type")
	case k.signed:
		n, _ := constant.Int64Val(constant.ToInt(v))
		return c.integer(n)
	}
	n, _ := constant.Uint64Val(constant.ToInt(v))
	return c.integer(int64(n))
}

// locate returns where e is. What has no address is put in a new variable.
func (c *compiler) locate(e ast.Expr) place {
	defer c.at(e)()
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.variable(c.info.Uses[e])
	case *ast.StarExpr:
		return c.pointee(c.single(e.X))
	case *ast.IndexExpr:
		items, item, count := c.sequence(e.X)
		i := c.single(e.Index)
		if i.op == opConst && count.op == opConst && uint64(i.imm) >= uint64(count.imm) {
			c.fail("this index is out of range")
		}
		return c.element(items, item, c.kindOf(e.Index), i)
	case *ast.SelectorExpr:
		switch selection := c.info.Selections[e]; {
		case selection == nil:
			return c.variable(c.info.Uses[e.Sel])
		case selection.Kind() == types.FieldVal:
			p, _ := c.descend(e.X, selection.Index())
			return p
		}
		c.fail("kernels cannot use method values")
	}
	return c.allocate(c.typeOf(e), c.expr(e))
}

func (c *compiler) variable(o types.Object) place {
	if p, local := c.locals[o]; local {
		return p
	}
	if _, ok := o.(*types.Var); !ok {
		c.fail("kernels cannot use function values")
	}
	symbol := strings.NewReplacer(".", "·", "/", "∕").Replace(o.Pkg().Path() + "." + o.Name())
	return c.pointee(c.emit(operation{op: opSymbol, uniform: true, name: symbol}))
}

// descend follows a path of fields from e.
func (c *compiler) descend(e ast.Expr, path []int) (place, types.Type) {
	p, t := c.locate(e), c.typeOf(e)
	for _, i := range path {
		p, t = c.indirect(p, t)
		p, t = c.field(p, t, i), t.Underlying().(*types.Struct).Field(i).Type()
	}
	return p, t
}

// indirect follows the pointer at p, if it is one.
func (c *compiler) indirect(p place, t types.Type) (place, types.Type) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return c.pointee(c.load(p, t)[0]), pointer.Elem()
	}
	return p, t
}

// sequence returns the elements of an array, a pointer to one, or a slice.
func (c *compiler) sequence(e ast.Expr) (first place, item types.Type, count *value) {
	p, t := c.indirect(c.locate(e), c.typeOf(e))
	switch u := t.Underlying().(type) {
	case *types.Array:
		return p, u.Elem(), c.integer(u.Len())
	case *types.Slice:
		slice := c.load(p, t)
		return c.pointee(slice[0]), u.Elem(), slice[1]
	}
	c.fail("an array or a slice is needed here")
	return
}

func (c *compiler) slice(e *ast.SliceExpr) operand {
	p, item, count := c.sequence(e.X)
	if e.High != nil {
		count = c.convert(c.kindOf(e.High), intKind, c.single(e.High))
	}
	if e.Low != nil {
		low, k := c.single(e.Low), c.kindOf(e.Low)
		p, count = c.element(p, item, k, low), c.binary(opSub, intKind, count, c.convert(k, intKind, low))
	}
	return operand{c.pointer(p), count}
}

func (c *compiler) composite(e *ast.CompositeLit) operand {
	t := c.typeOf(e)
	p, next := c.allocate(t, nil), 0
	for _, element := range e.Elts {
		pair, keyed := element.(*ast.KeyValueExpr)
		if keyed {
			element = pair.Value
		}
		switch u := t.Underlying().(type) {
		case *types.Struct:
			if keyed {
				next = slices.IndexFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return f.Name() == pair.Key.(*ast.Ident).Name })
			}
			c.store(c.field(p, t, next), u.Field(next).Type(), c.expr(element))
		case *types.Array:
			if keyed {
				next = int(c.single(pair.Key).imm)
			}
			c.store(c.element(p, u.Elem(), intKind, c.integer(int64(next))), u.Elem(), c.expr(element))
		default:
			c.fail("kernels can only build structs and arrays")
		}
		next++
	}
	return c.load(p, t)
}

func (c *compiler) unaryExpr(e *ast.UnaryExpr) *value {
	if e.Op == token.AND {
		return c.pointer(c.locate(e.X))
	}
	switch v, k := c.single(e.X), c.kindOf(e); {
	case e.Op == token.NOT:
		return c.not(v)
	case e.Op == token.XOR:
		return c.binary(opXor, k, v, c.integer(k.wrap(-1)))
	case e.Op == token.SUB && k.float:
		return c.onBits(opXor, v, 1<<31)
	case e.Op == token.SUB:
		return c.binary(opSub, k, c.integer(0), v)
	case e.Op == token.ADD:
		return v
	}
	c.fail("kernels cannot use channels")
	return nil
}

func (c *compiler) binaryExpr(e *ast.BinaryExpr) *value {
	switch e.Op {
	case token.LAND, token.LOR:
		return c.shortCircuit(pick(e.Op == token.LAND, opAnd, opOr), c.single(e.X), func() *value { return c.single(e.Y) })
	case token.EQL, token.NEQ:
		if c.info.Types[e.Y].IsNil() {
			return c.operate(e.Op, pointerKind, c.expr(e.X)[0], c.integer(0))
		}
		a, b, result := c.expr(e.X), c.expr(e.Y), c.truth(e.Op == token.EQL)
		for i, l := range c.leaves(c.typeOf(e.X), region{}) {
			if !strings.HasPrefix(l.field, "_ ") {
				result = c.binary(pick(e.Op == token.EQL, opAnd, opOr), boolKind, result, c.operate(e.Op, l.kind, a[i], b[i]))
			}
		}
		return result
	}
	return c.operate(e.Op, c.kindOf(e.X), c.single(e.X), c.single(e.Y))
}

var operators = map[token.Token]op{
	token.ADD: opAdd, token.SUB: opSub, token.MUL: opMul, token.QUO: opDiv,
	token.AND: opAnd, token.OR: opOr, token.XOR: opXor, token.AND_NOT: opAndNot, token.SHL: opShl, token.SHR: opShr,
	token.LSS: opLess, token.GTR: opLess, token.LEQ: opLessEqual, token.GEQ: opLessEqual,
	token.EQL: opEqual, token.NEQ: opNotEqual,
}

func (c *compiler) operate(operator token.Token, k kind, a, b *value) *value {
	switch {
	case operator == token.GTR || operator == token.GEQ:
		a, b = b, a
	case operator == token.REM || operator == token.QUO && !k.float:
		return c.divide(k, a, b, operator == token.REM)
	}
	return c.binary(operators[operator], k, a, b)
}

// shortCircuit is && or ||. It does without a branch where the right side is cheap and harmless.
func (c *compiler) shortCircuit(o op, left *value, right func() *value) *value {
	const cheap = 8
	if left.uniform && left.op != opConst {
		undo, b, from, before := c.checkpoint(), c.block, len(c.block.values), slices.Clone(c.vars)
		v := right()
		if c.block == b && len(b.values)-from <= cheap && slices.Equal(before, c.vars[:len(before)]) &&
			!slices.ContainsFunc(b.values[from:], func(v *value) bool { return v.op >= opLoad && !v.readsParam() }) {
			return c.binary(o, boolKind, left, v)
		}
		undo()
	}
	result := c.slot(boolKind, c.truth(o == opOr))
	c.branch(pick(o == opAnd, left, c.not(left)), func() { v := right(); c.vars[result] = v }, func() {})
	return c.vars[result]
}
