package simdtest

import (
	"reflect"
	"testing"
	"unsafe"
)

// GuardAll moves every slice of numbers that root leads to, in unexported fields too, so that it
// ends as a [Guarded] one does, or if atStart begins as a [GuardedStart] one. It returns how many it
// moved, and puts them back when the test ends. It does not look into maps or interfaces.
func GuardAll(t testing.TB, root any, atStart bool) int {
	t.Helper()
	g := guard{t: t, atStart: atStart, seen: map[place]bool{}}
	g.walk(reflect.ValueOf(root))
	return g.moved
}

type guard struct {
	t       testing.TB
	atStart bool
	seen    map[place]bool
	moved   int
}

type place struct {
	address unsafe.Pointer
	of      reflect.Type
}

func (g *guard) walk(v reflect.Value) {
	if isNumbers(v.Type()) {
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if at := (place{v.UnsafePointer(), v.Type()}); !v.IsNil() && !g.seen[at] {
			g.seen[at] = true
			g.walk(v.Elem())
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			g.walk(field)
		}
	case reflect.Array, reflect.Slice:
		if isNumbers(v.Type().Elem()) {
			g.move(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem())
			return
		}
		for i := range v.Len() {
			g.walk(v.Index(i))
		}
	default:
	}
}

func (g *guard) move(slice reflect.Value) {
	if slice.Len() == 0 {
		return
	}
	size, allocate := slice.Len()*int(slice.Type().Elem().Size()), Guarded[byte]
	if g.atStart {
		allocate = GuardedStart[byte]
	}
	moved := reflect.SliceAt(slice.Type().Elem(), unsafe.Pointer(&allocate(g.t, size)[0]), slice.Len())
	reflect.Copy(moved, slice)
	old := reflect.ValueOf(slice.Interface())
	g.t.Cleanup(func() { slice.Set(old) })
	slice.Set(moved)
	g.moved++
}

func isNumbers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isNumbers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if !isNumbers(field.Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() <= reflect.Complex128
	}
}
