package prepared

import (
	"errors"
	"fmt"
	"sync"
)

// ErrLimit is render.ErrLimit.
var ErrLimit = errors.New("drawing takes too much memory")

// An Allowance is the memory that one frame may use. What it finds kept from earlier frames counts
// too. A nil one has no limit.
type Allowance struct {
	mu          sync.Mutex
	limit, used int64
	counted     map[any]bool
}

// NewAllowance returns an allowance of some bytes, or nil for zero.
func NewAllowance(bytes int64) *Allowance {
	if bytes == 0 {
		return nil
	}
	return &Allowance{limit: bytes, counted: map[any]bool{}}
}

// Spend counts the bytes of a thing, once, before they are allocated. It fails beyond the limit.
func (a *Allowance) Spend(thing any, bytes int64) error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.counted[thing] {
		a.counted[thing], a.used = true, a.used+bytes
	}
	if a.used > a.limit {
		return fmt.Errorf("%w: more than the %d bytes of MemoryBytes", ErrLimit, a.limit)
	}
	return nil
}
