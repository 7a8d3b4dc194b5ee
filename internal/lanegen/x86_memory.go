package main

import (
	"fmt"
	"strings"
)

// address returns the operand for an access, in terms of arguments that are numbered from first.
func (x *x86) address(v *value, first int) (string, []*value) {
	text := fmt.Sprintf("%d(%%%d)", v.imm, first)
	if v.args[1].is(0) {
		return text, v.args[:1:1]
	}
	return fmt.Sprintf("%s(%%%d*%d)", text, first+1, v.scale), v.args[:2:2]
}

// laneAddress returns code that reads a lane's index, and the operand that then is its address.
func (x *x86) laneAddress(v *value, lane int) (prepare, address string) {
	prepare = fmt.Sprintf("MOVLQSX %d+%%1, AX\n", 4*lane)
	if v.indices != nil {
		index := pick(v.args[2].is(0), "", fmt.Sprintf("(%%2*%d)", v.indices.scale))
		prepare = fmt.Sprintf("MOVLQSX %d(%%1)%s, AX\n", v.indices.imm+int64(4*lane), index)
	}
	if v.scale > 8 {
		prepare += fmt.Sprintf("SHLQ $%d, AX\n", log2(v.scale/8))
	}
	return prepare, fmt.Sprintf("%d(%%0)(AX*%d)", v.imm, min(v.scale, 8))
}

func (x *x86) storer(v, data *value) string {
	if data.class == scalar {
		return "MOV" + "BWLQ"[log2(v.kind.size):][:1] + " %0, "
	}
	return pick(v.uniform, "VMOVSS %X0, ", "VMOVUPS %0, ")
}

func (x *x86) lowerAccess(v *value) instruction {
	switch v.op {
	case opStash:
		// Intel's processors forward nothing from the upper half of a 64-byte store, so a load from there would stall.
		return code(pick(x.lanes == 16, "VMOVAPS %Y0, %d\nVEXTRACTF64X4 $1, %0, 32+%d", "VMOVAPS %0, %d"), v.args...)
	case opResult:
		return code(fmt.Sprintf("%s%s+%d(FP)", x.storer(v, v.args[0]), v.name, v.imm), v.args...)
	case opLoad:
		address, args := x.address(v, 0)
		return code(x.loader(v)+" "+address+", %d", args...)
	case opStore:
		address, args := x.address(v, len(v.args)-2)
		text := x.storer(v, v.args[2])
		if len(v.args) > 3 {
			text = pick(x.hasMasks, "VMOVUPS", "VMASKMOVPS") + " %0, %1, "
		}
		return code(text+address, append(v.args[2:], args...)...)
	case opGather:
		return code(x.gather(v), v.usedArgs()...)
	case opScatter:
		return scatter(v, x.lanes, func(lane int, row, active string) string {
			prepare, address := x.laneAddress(v, lane)
			if active != "" {
				prepare = fmt.Sprintf("BTL $%d, %s\nJCC 4(PC)\n", lane, active) + prepare
			}
			return fmt.Sprintf("%s%[2]s %[3]s, %%Xt\n%[2]s %%Xt, %[4]s\n", prepare, x86RowMovers[v.words], row, address)
		})
	}
	address, args := x.address(v, 0)
	return code("PREFETCHT0 "+address, args...)
}

var x86RowMovers = [...]string{1: "VMOVSS", 2: "VMOVSD", 4: "VMOVUPS"}

// gather fills each group of four lanes in the low part of a register, and inserts it.
func (x *x86) gather(v *value) string {
	var text strings.Builder
	insert := pick(x.hasMasks, "VINSERTF32X4", "VINSERTF128")
	for lane := range x.lanes {
		part, word := rowOf(lane, v.words)
		if part != v.part {
			continue
		}
		prepare, address := x.laneAddress(v, lane)
		text.WriteString(prepare)
		group, to := word/4, pick(word < 4, "%Xd", "%Xt")
		switch {
		case v.words == 4 && group >= 2: // in halves, which processors that split wide vectors do faster
			fmt.Fprintf(&text, pick(group == 2, "VMOVUPS %s, %%Xt\n", "VINSERTF32X4 $1, %s, %%Yt, %%Yt\nVINSERTF64X4 $1, %%Yt, %%d, %%d\n"), address)
			continue
		case v.words == 4 && group > 0:
			to = address
		case word%4 == 0:
			fmt.Fprintf(&text, "%s %s, %s\n", x86RowMovers[v.words], address, to)
		case v.words == 2:
			fmt.Fprintf(&text, "VMOVHPS %s, %s, %[2]s\n", address, to)
		default:
			fmt.Fprintf(&text, "VINSERTPS $%d, %s, %s, %[3]s\n", word%4<<4, address, to)
		}
		if group > 0 && (word+v.words)%4 == 0 {
			fmt.Fprintf(&text, "%s $%d, %s, %[4]s, %[4]s\n", insert, group, to, pick(group == 1, "%Yd", "%d"))
		}
	}
	return text.String()
}
