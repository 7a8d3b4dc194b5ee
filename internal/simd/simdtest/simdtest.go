// Package simdtest helps to test kernels.
package simdtest

import (
	"testing"
	"unsafe"

	"github.com/facet/facet/internal/simd"
)

// EachLevel runs test as a subtest at every supported level. The level belongs to the whole
// process, so no other test may run in parallel.
func EachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer simd.Set(simd.Current())
	comparing.Add(1)
	defer comparing.Add(-1)
	for _, level := range simd.Supported() {
		simd.Set(level)
		t.Run(level.String(), test)
	}
}

// Guarded returns n zeroed elements that end where touching memory faults, on systems that can
// arrange it. They last until the test ends, and the collector does not see pointers in them.
func Guarded[T any](t testing.TB, n int) []T {
	t.Helper()
	size := n * int(unsafe.Sizeof(*new(T)))
	memory := guarded(t, size+1)
	return elements[T](memory[len(memory)-max(size, 1):], n)
}

// GuardedStart is like [Guarded], but the fault lies just before the first element.
func GuardedStart[T any](t testing.TB, n int) []T {
	t.Helper()
	return elements[T](guarded(t, n*int(unsafe.Sizeof(*new(T)))+1), n)
}

func guarded(t testing.TB, size int) []byte {
	t.Helper()
	guarding.Add(1)
	t.Cleanup(func() { guarding.Add(-1) })
	return fenced(t, size)
}

func elements[T any](memory []byte, n int) []T {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}
