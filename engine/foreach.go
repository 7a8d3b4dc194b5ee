package engine

import (
	"context"
	"slices"

	"github.com/facet/facet/internal/parallel"
)

// A forEach does something to each item of a list on several cores, and allocates nothing after its
// first run.
type forEach[T any] struct {
	group parallel.Group
	items []T
	size  int // of a piece
	do    func(worker int, item T)
}

// run deals the items out in pieces of at least grain, which should be work worth a goroutine.
func (f *forEach[T]) run(ctx context.Context, threads int, items []T, grain int, do func(worker int, item T)) error {
	const mostPieces = 256
	f.items, f.size, f.do = items, max(grain, len(items)/mostPieces), do
	defer func() { f.items = nil }()
	if len(items) <= grain {
		f.Do(0, 0)
		return nil
	}
	return f.group.Run(ctx, threads, (len(items)+f.size-1)/f.size, f)
}

// Do does a piece.
func (f *forEach[T]) Do(worker, piece int) {
	for _, item := range f.items[piece*f.size : min((piece+1)*f.size, len(f.items))] {
		f.do(worker, item)
	}
}

// emptied returns a list with no items and the same room, which keeps none of them alive.
func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// resized returns a list of n items, in the memory of an old one if that has room.
func resized[T any](list []T, n int) []T { return slices.Grow(list[:0], n)[:n] }
