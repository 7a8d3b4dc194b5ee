// Package simd chooses the instruction set that the kernels run on.
package simd

//go:generate go run -C ../lanegen .

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// Level is an instruction set.
type Level int32

// The levels. All give the same results.
const (
	None Level = iota
	NEON
	AVX2
	AVX512
)

// String returns the level's name, as [Use] takes it.
func (l Level) String() string { return [...]string{"none", "neon", "avx2", "avx512"}[l] }

var current atomic.Int32

func init() { Set(Supported()[0]) }

// Current returns the level in use.
func Current() Level { return Level(current.Load()) }

// Set makes the whole process use l, which must be one of [Supported].
func Set(l Level) { current.Store(int32(l)) }

// Use sets the level with the given name, if this build and processor have it.
func Use(name string) error {
	levels := Supported()
	i := slices.IndexFunc(levels, func(l Level) bool { return l.String() == name })
	if i < 0 {
		return fmt.Errorf("SIMD level %q is not available here: choose from %v", name, levels)
	}
	Set(levels[i])
	return nil
}

// Observer hears, if it is set, of each kernel that runs as plain Go although it has assembly. Tests learn
// from it which kernels they reach.
var Observer func(kernel string)

// RunsPlain tells the observer.
func RunsPlain(kernel string) {
	if Observer != nil {
		Observer(kernel)
	}
}
