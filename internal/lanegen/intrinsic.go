package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

var intrinsicOps = map[string]op{
	"min": opMin, "max": opMax, "lanes.Min": opMin, "lanes.Max": opMax, "lanes.Least": opMin, "lanes.Greatest": opMax,
	"lanes.MulHigh16": opMulHigh16, "lanes.ShiftLeft16": opShl16,
	"lanes.Sqrt": opSqrt, "lanes.Floor": opFloor, "lanes.Round": opRound,
	"lanes.Any": opAny, "lanes.All": opAll, "lanes.Bits": opBits,
	"math/bits.TrailingZeros32": opTrailingZeros, "math/bits.TrailingZeros64": opTrailingZeros,
	"math/bits.Len32": opLeadingZeros, "math/bits.OnesCount32": opOnesCount,
}

// intrinsic compiles a call of a function that is not inlined, and reports whether name is one.
func (c *compiler) intrinsic(name string, e *ast.CallExpr, operands []operand) (operand, bool) {
	var v *value
	switch args, o, k := slices.Concat(operands...), intrinsicOps[name], c.kindOf(e); name {
	case "min", "max", "lanes.Min", "lanes.Max", "lanes.MulHigh16", "lanes.ShiftLeft16":
		if k.float && !strings.HasPrefix(name, "lanes.") {
			c.fail("use lanes.Min and lanes.Max for floats")
		}
		if o == opShl16 && args[1].op != opConst {
			c.fail("the count must be a constant")
		}
		v = args[0]
		for _, next := range args[1:] {
			v = c.binary(o, k, v, next)
		}
	case "lanes.Sqrt", "lanes.Floor", "lanes.Round":
		v = c.unary(o, args[0])
	case "lanes.MulAdd":
		v = c.compute(opMulAdd, vector, floatKind, args...)
	case "lanes.Any", "lanes.All", "lanes.Bits":
		v = c.across(o, args[0])
	case "lanes.Least", "lanes.Greatest":
		v = c.extreme(o, k, args[0])
	case "lanes.First":
		v = pick(k.float, c.spread, func(v *value) *value { return c.first(k, v) })(args[0])
	case "lanes.Select":
		var result operand
		for i, l := range c.leaves(c.typeOf(e), region{}) {
			result = append(result, c.choose(l.kind, args[0], operands[1][i], operands[2][i]))
		}
		return result, true
	case "lanes.Append":
		v = c.appendLanes(c.pointee(args[0]), c.typeOf(e.Args[0]).Underlying().(*types.Slice).Elem(), args[2], args[3], args[4])
	case "lanes.Nearby":
		v = c.nearby(c.pointee(args[0]), c.typeOf(e), args[2])
	case "lanes.Prefetch":
		p := c.pointee(args[0])
		if p.base == nil || p.lanes != nil {
			c.fail("lanes.Prefetch needs a uniform address in memory")
		}
		c.access(operation{op: opPrefetch, class: nothing}, p, leaf{})
		return nil, true
	case "(*sync/atomic.Pointer[T]).Load":
		// What is read through the pointer depends on this load, which orders the two on all targets.
		return c.load(c.pointee(args[0]), c.typeOf(e)), true
	case "math.Float32bits":
		v = c.settle(k, args[0])
	case "math.Float32frombits":
		v = c.vector(args[0])
	case "math/bits.TrailingZeros32", "math/bits.TrailingZeros64", "math/bits.Len32", "math/bits.OnesCount32":
		if !args[0].uniform {
			c.fail("the argument must be uniform")
		}
		if v = c.compute(o, scalar, c.kindOf(e.Args[0]), args[0]); o == opLeadingZeros {
			v = c.binary(opSub, intKind, c.integer(32), v)
		}
	default:
		return nil, false
	}
	return operand{v}, true
}

// nearby loads a vector from the first lane's index on, and lets each lane pick from it.
func (c *compiler) nearby(list place, item types.Type, i *value) *value {
	if i.uniform {
		return c.load(c.element(list, item, int32Kind, i), item)[0]
	}
	first := c.convert(int32Kind, intKind, c.first(int32Kind, i))
	selector := c.binary(opSub, int32Kind, i, c.spread(i))
	if c.arch == "arm64" { // it selects bytes
		selector = c.binary(opMul, int32Kind, selector, c.integer(0x04040404))
		selector = c.binary(opAdd, int32Kind, selector, c.integer(0x03020100))
	}
	window := c.load(c.element(list, item, intKind, c.consecutive(first)), item)[0]
	return c.compute(opPick, vector, kind{}, window, selector)
}

func (c *compiler) appendLanes(list place, item types.Type, n, v, keep *value) *value {
	if !n.uniform || !c.active.is(1) {
		c.fail("lanes.Append needs a uniform length, and must not be under a varying condition")
	}
	kept := c.across(opBits, keep)
	packed := c.emit(operation{op: opCompress, class: vector}, c.vector(v), c.mask(keep), kept)
	c.store(c.element(list, item, intKind, c.consecutive(n)), item, operand{packed})
	return c.binary(opAdd, intKind, n, c.compute(opOnesCount, scalar, uint32Kind, kept))
}
