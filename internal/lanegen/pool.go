package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
)

// A pool holds the constants of one function.
type pool struct {
	symbol string
	data   []byte
}

// offset returns where data is, at a multiple of alignment.
func (p *pool) offset(data []byte, alignment int) int {
	at := 0
	for ; at < len(p.data); at += alignment {
		if bytes.HasPrefix(p.data[at:], data) {
			return at
		}
	}
	p.data = append(append(p.data, make([]byte, at-len(p.data))...), data...)
	return at
}

// vector returns the offset of the given number of lanes of a constant or an iota.
func (p *pool) vector(v *value, lanes int) int {
	var data []byte
	for lane := range int64(lanes) {
		data = binary.LittleEndian.AppendUint32(data, uint32(v.imm+pick(v.op == opIota, lane, 0)))
	}
	return p.offset(data, len(data))
}

// compressions returns the offset of a table with a row for each mask, which lists the lanes that
// are set. Each lane is listed as a run of the given number of units.
func (p *pool) compressions(lanes, units int) int {
	table := make([]byte, lanes*units<<lanes)
	for set := range 1 << lanes {
		row := table[set*lanes*units:][:0]
		for unit := range lanes * units {
			if set>>(unit/units)&1 != 0 {
				row = append(row, byte(unit))
			}
		}
	}
	return p.offset(table, 16)
}

func (p *pool) String() string {
	if len(p.data) == 0 {
		return ""
	}
	var text strings.Builder
	// The linker aligns a symbol by its size, up to 32 bytes.
	data := append(p.data, make([]byte, -len(p.data)&31)...)
	for at := 0; at < len(data); at += 8 {
		fmt.Fprintf(&text, "DATA %s+%d(SB)/8, $0x%016x%s", p.symbol, at, binary.LittleEndian.Uint64(data[at:]), pick(at%32 == 24, "\n", "; "))
	}
	fmt.Fprintf(&text, "GLOBL %s(SB), RODATA|NOPTR, $%d\n\n", p.symbol, len(data))
	return text.String()
}
