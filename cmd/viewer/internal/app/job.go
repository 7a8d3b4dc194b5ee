package app

import "context"

// A job is work that goes on beside the event loop. A nil job is none.
type job[T any] struct {
	cancel context.CancelFunc
	done   chan struct{}
	value  T
	err    error
}

// start begins a job, which calls wake when it ends.
func start[T any](ctx context.Context, wake func(), work func(context.Context) (T, error)) *job[T] {
	ctx, cancel := context.WithCancel(ctx)
	j := &job[T]{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer cancel()
		j.value, j.err = work(ctx)
		close(j.done)
		wake()
	}()
	return j
}

// finished reports whether the job's value and error may be read.
func (j *job[T]) finished() bool {
	if j == nil {
		return false
	}
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// abandon tells the job to stop, and does not wait.
func (j *job[T]) abandon() {
	if j != nil {
		j.cancel()
	}
}

// stop tells the job to stop, and waits until it has.
func (j *job[T]) stop() {
	if j != nil {
		j.cancel()
		<-j.done
	}
}

// An analysis works something out from the model's shape, beside the event loop, and again whenever
// that shape has changed and come to rest.
type analysis[T any] struct {
	value    T
	ready    bool
	job      *job[T]
	reshapes int // the document's, when the work began
}

// update takes in a finished result, or starts the work if there is none.
func (a *analysis[T]) update(s *session, work func(context.Context) (T, error)) {
	switch {
	case a.reshapes != s.doc.reshapes:
		*a = analysis[T]{reshapes: s.doc.reshapes} // the change has stopped the job
		s.again(settleTime)
	case a.job.finished():
		if a.job.err != nil {
			s.fail(a.job.err)
		}
		a.value, a.ready, a.job = a.job.value, true, nil
	case a.job == nil && !a.ready:
		a.job = start(s.ctx, s.window.Wake, work)
	}
}

func (a *analysis[T]) stop() {
	a.job.stop()
	a.job = nil
}
