package batch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/facet/facet/cmd/viewer/internal/report"
)

// A result is what there is to say of one model among many.
type result struct {
	line     []any // JSON objects, whose fields make one
	warnings []string
	err      error
}

// runMany works on several small models at once, or on fewer large ones, and reports in their order.
func (b *Batch) runMany(ctx context.Context) error {
	if err := b.config.ShareEnv(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	crew := newCrew(b.config)
	defer crew.dismiss(cap(crew.seats))
	var group sync.WaitGroup
	defer group.Wait() // for the unfinished files to be removed
	defer cancel()
	results := make(chan chan result, 1024) // how far the work may run ahead of a slow model
	group.Go(func() {
		defer close(results)
		b.dispatch(ctx, crew, &group, results)
	})

	bar, failed := newBar(b.stderr, len(b.models)), 0
	defer bar.Close()
	for _, m := range b.models {
		next, ok := <-results
		if !ok {
			break
		}
		r := <-next
		if r.err != nil && ctx.Err() != nil {
			break
		}
		_ = bar.Clear() // a bar that cannot be drawn spoils no file
		for _, warning := range r.warnings {
			report.Warning(b.stderr, m.file+": "+warning)
		}
		if r.err != nil {
			failed++
			fmt.Fprintln(b.stderr, "viewer:", report.Plain(m.file+": "+strings.TrimPrefix(r.err.Error(), m.file+": ")))
		}
		if err := report.JSON(b.stdout, r.line...); err != nil {
			return err
		}
		_ = bar.Add(1)
	}
	if failed > 0 && ctx.Err() == nil {
		return fmt.Errorf("%d of %d models failed", failed, len(b.models))
	}
	return ctx.Err()
}

// dispatch starts each model as soon as it can have its seats, and sends on a channel that will get
// its result.
func (b *Batch) dispatch(ctx context.Context, crew *crew, group *sync.WaitGroup, results chan<- chan result) {
	for _, m := range b.models {
		done := make(chan result, 1)
		turn := crew.await(crew.seatsFor(m.file))
		select {
		case results <- done:
		case <-ctx.Done():
			turn.end()
			return
		}
		group.Go(func() {
			defer turn.end()
			done <- b.runOne(ctx, m, turn)
		})
	}
}

func (b *Batch) runOne(ctx context.Context, m model, turn *turn) (r result) {
	head := struct {
		Model    string              `json:"model"`
		Outputs  []string            `json:"outputs,omitzero"`
		Skipped  bool                `json:"skipped,omitzero"`
		Picks    []report.PickResult `json:"picks,omitzero"`
		Warnings []string            `json:"warnings"`
		Error    string              `json:"error,omitzero"`
	}{Model: m.file}
	j := b.job(m)
	j.warn = func(warning string) { r.warnings = append(r.warnings, warning) }
	j.answer = func(value any) error {
		switch v := value.(type) {
		case report.PickResult:
			head.Picks = append(head.Picks, v)
		case report.InfoResult:
			v.Warnings = nil // the head has them, with those of the pictures
			r.line = append(r.line, v)
		default:
			r.line = append(r.line, v)
		}
		return nil
	}
	if r.err = m.err; r.err == nil {
		r.err = turn.run(ctx, j)
	}
	if r.err != nil {
		head.Error = r.err.Error()
	} else {
		head.Outputs, head.Skipped = j.outputs, len(j.outputs) > 0 && len(j.takes) == 0
	}
	head.Warnings = append([]string{}, r.warnings...)
	r.line = slices.Insert(r.line, 0, any(head))
	return r
}
