//go:build !cgo

package window

import (
	"fmt"
	"image"
	"time"

	"github.com/facet/facet/engine"
)

// A Window is an [engine.Display] on the desktop. There is none in a build without cgo.
type Window struct{}

var errNoCgo = fmt.Errorf("%w: this program was built without cgo", ErrUnavailable)

// Open fails, since this build has no cgo.
func Open(Options) (*Window, error) { return nil, errNoCgo }

// Poll reports that the window is closed.
func (*Window) Poll(dst []engine.Event, _ time.Duration) (events []engine.Event, now time.Duration) {
	return append(dst, engine.Event{Kind: engine.CloseEvent}), 0
}

// Show fails.
func (*Window) Show(*image.NRGBA) error { return errNoCgo }

// Wake does nothing.
func (*Window) Wake() {}

// CaptureCursor does nothing.
func (*Window) CaptureCursor(bool) {}

// SetTitle does nothing.
func (*Window) SetTitle(string) {}

// Clipboard returns "".
func (*Window) Clipboard() string { return "" }

// SetClipboard does nothing.
func (*Window) SetClipboard(string) {}

// Close does nothing.
func (*Window) Close() {}
