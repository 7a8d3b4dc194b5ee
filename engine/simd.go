package engine

import "github.com/facet/facet/internal/simd"

// SIMD returns the instruction set in use: "avx512", "avx2", "neon" or "none". It starts as the
// best that the processor has.
func SIMD() string { return simd.Current().String() }

// SetSIMD makes the whole process use the named instruction set, or says which there are to choose
// from. All give the same pictures and picks.
func SetSIMD(level string) error { return simd.Use(level) }
