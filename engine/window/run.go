package window

import (
	"context"

	"github.com/facet/facet/engine"
)

// Run opens a window, calls [engine.Run] on it, and closes it.
func Run(ctx context.Context, options Options, frame func(*engine.Loop) error) error {
	w, err := Open(options)
	if err != nil {
		return err
	}
	defer w.Close()
	return engine.Run(ctx, w, frame)
}
