//go:build !linux

package texture

func allocate(n int) []uint32 { return make([]uint32, n) }
