package main

import "math"

// fold returns the result of an operator on constants.
func (c *compiler) fold(o op, k kind, a, b *value) *value {
	switch {
	case o >= opLess && k.float:
		return c.truth(holds(o, a.asFloat(), b.asFloat()))
	case o >= opLess && k.signed:
		return c.truth(holds(o, a.imm, b.imm))
	case o >= opLess:
		return c.truth(holds(o, uint64(a.imm), uint64(b.imm)))
	case k.float:
		if x := calculate(o, a.asFloat(), b.asFloat()); !math.IsNaN(float64(x)) {
			return c.float(x)
		}
		return c.constant(vector, 0x7fc00000) // processors differ in the NaN that they make
	case k.signed:
		return c.integer(k.wrap(calculateBits(o, a.imm, b.imm)))
	}
	return c.integer(k.wrap(int64(calculateBits(o, uint64(a.imm), uint64(b.imm)))))
}

type number interface{ int64 | uint64 | float32 }

func holds[T number](o op, a, b T) bool {
	return map[op]bool{opLess: a < b, opLessEqual: a <= b, opEqual: a == b, opNotEqual: a != b}[o]
}

func calculate[T number](o op, a, b T) T {
	if o == opDiv {
		return a / b
	}
	return map[op]T{opAdd: a + b, opSub: a - b, opMul: a * b, opMin: pick(a < b, a, b), opMax: pick(a > b, a, b)}[o]
}

func calculateBits[T int64 | uint64](o op, a, b T) T {
	result, bitwise := map[op]T{
		opAnd: a & b, opOr: a | b, opXor: a ^ b, opAndNot: a &^ b, opShl: a << uint64(b), opShr: a >> uint64(b),
		opMulHigh16: (a>>16*(b>>16))&0xffff0000 | (a&0xffff)*(b&0xffff)>>16,
		opShl16:     (a&0xffff0000)<<uint64(b) | a<<uint64(b)&0xffff,
	}[o]
	if bitwise {
		return result
	}
	return calculate(o, a, b)
}
