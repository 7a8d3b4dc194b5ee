package texture

import (
	"os"
	"syscall"
	"unsafe"
)

// allocate returns n words, on huge pages if the system has some to give. Those take far fewer
// faults to fill, and a frame's scattered reads miss the address cache far less.
func allocate(n int) []uint32 {
	const hugePage = 2 << 20
	words := make([]uint32, n)
	if 4*n >= hugePage {
		start := unsafe.Pointer(unsafe.SliceData(words))
		toPage := -uintptr(start) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(unsafe.Slice((*byte)(start), 4*n)[toPage:], syscall.MADV_HUGEPAGE) // only advice
	}
	return words
}
