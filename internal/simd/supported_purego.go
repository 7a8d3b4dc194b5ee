//go:build purego

package simd

// Supported lists the levels that this build and processor can run, best first.
func Supported() []Level { return []Level{None} }
