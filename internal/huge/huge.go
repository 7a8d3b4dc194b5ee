// Package huge allocates large slices on huge pages where the system has them. Those take far fewer
// faults to fill, and scattered reads miss the address cache far less.
package huge

import "unsafe"

const pageSize = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(s[0]); size >= pageSize {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}
