// Package parallel spreads numbered pieces of work over the processor's cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Job is work in numbered pieces.
type Job interface {
	// Do does one piece. No two calls run with the same worker number at once.
	Do(worker, piece int)
}

// Workers returns the number of workers to use for a request of threads, where 0 is all cores.
func Workers(threads int) int {
	if threads > 0 {
		return threads
	}
	return runtime.GOMAXPROCS(0)
}

// A Group runs one job at a time, and allocates nothing after its first. It keeps no goroutine
// between jobs. The zero value is ready to use.
type Group struct {
	job     Job
	pieces  int
	stop    <-chan struct{}
	next    atomic.Int64
	started atomic.Int64
	done    sync.WaitGroup
	helper  func() // kept, because a go statement with arguments allocates
}

// Run does the job's pieces on [Workers](threads) workers, the caller among them. Once ctx ends,
// it starts no more pieces and returns the context's error.
func (g *Group) Run(ctx context.Context, threads, pieces int, job Job) error {
	if g.helper == nil {
		g.helper = func() {
			defer g.done.Done()
			g.work(int(g.started.Add(1)))
		}
	}
	g.job, g.pieces, g.stop = job, pieces, ctx.Done()
	g.next.Store(0)
	g.started.Store(0)
	for range min(Workers(threads), pieces) - 1 {
		g.done.Add(1)
		go g.helper()
	}
	g.work(0)
	g.done.Wait()
	g.job = nil
	return ctx.Err()
}

func (g *Group) work(worker int) {
	for !Stopped(g.stop) {
		piece := int(g.next.Add(1)) - 1
		if piece >= g.pieces {
			return
		}
		g.job.Do(worker, piece)
	}
}

// Stopped reports, without waiting or locking, whether a context's Done channel is closed.
func Stopped(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// Func is a function as a [Job].
type Func func(worker, piece int)

// Do calls f.
func (f Func) Do(worker, piece int) { f(worker, piece) }

// For runs f for each of the pieces on all cores, for callers that may allocate.
func For(ctx context.Context, pieces int, f func(piece int)) error {
	return new(Group).Run(ctx, 0, pieces, Func(func(_, piece int) { f(piece) }))
}
