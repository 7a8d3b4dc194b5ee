package pipeline

import (
	"context"
	"fmt"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/render/internal/prepared"
)

// A Runner spreads the passes of one frame after another over the cores. After a frame's first
// failure it does nothing, so that passes need not check. The zero value is ready to start.
type Runner struct {
	budget  parallel.Budget
	memory  *prepared.Allowance
	group   parallel.Group
	workers []*worker // each is made by the goroutine that first uses it
	bins    bins
	bands   bands
	err     error
}

// Start begins a frame. All of its work, preparing meshes and textures included, shares the threads
// and the memory.
func (r *Runner) Start(ctx context.Context, threads int, memory *prepared.Allowance) {
	r.budget.Start(ctx, threads)
	r.workers, r.memory, r.err = prepared.Resized(r.workers, r.budget.Threads()), memory, nil
}

// Finish lets go of all that the frame referred to.
func (r *Runner) Finish() {
	r.budget.Context, r.memory = nil, nil
	r.bins.release()
	r.bands = bands{}
	for i, w := range r.workers {
		if w != nil && w.busy {
			r.workers[i] = nil // a panic has left its tile half drawn
		} else if w != nil {
			w.release()
		}
	}
}

// Context returns the frame's context, which is also its budget of threads.
func (r *Runner) Context() context.Context { return &r.budget }

// Err returns the frame's first failure.
func (r *Runner) Err() error { return r.err }

// Fail notes a fault of the frame's contents, if err is one, and reports whether the frame has
// failed. A context that has ended is taken for the cause.
func (r *Runner) Fail(err error) bool {
	if err != nil && r.err == nil {
		r.err = r.budget.Err()
		if r.err == nil {
			r.err = fmt.Errorf("render: %w", err)
		}
	}
	return r.err != nil
}

// Each does every piece of a job, on all of the frame's threads.
func (r *Runner) Each(pieces int, job parallel.Job) {
	if r.err == nil {
		r.err = r.group.Run(&r.budget, len(r.workers), pieces, job)
	}
}

// A RowJob is work on a picture that is done a row at a time.
type RowJob interface{ Row(y int) }

// bands is the job that does a RowJob in pieces that are worth waking a worker for.
type bands struct {
	RowJob
	rows int
}

const rowsPerBand = 16

// EachRow does every row of a job, on all of the frame's threads.
func (r *Runner) EachRow(rows int, job RowJob) {
	r.bands = bands{job, rows}
	r.Each(pieces(rows, rowsPerBand), &r.bands)
}

func (b *bands) Do(_, band int) {
	for y := band * rowsPerBand; y < min((band+1)*rowsPerBand, b.rows); y++ {
		b.Row(y)
	}
}
