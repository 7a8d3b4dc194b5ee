// Package window shows an engine's pictures on the desktop, and reports what the user does there.
// OpenGL only copies the finished picture to the screen.
//
//	w, err := window.Open(window.Options{Title: "Hello"})
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer w.Close()
//	err = engine.Run(ctx, w, frame)
//
// Window systems want to be called from a program's first thread. Importing the package keeps the
// main goroutine on it; call [Open], [engine.Run] and all methods but [Window.Wake] from there.
//
// This is the only package that needs cgo. Without cgo it still builds, and Open returns an error.
package window

import (
	"errors"
	"image"

	"github.com/facet/facet/engine"
)

// ErrUnavailable is wrapped by the errors of [Open] that mean that there can be no window here:
// there is no display or no OpenGL, or the program was built without cgo.
var ErrUnavailable = errors.New("cannot open a window")

// Options describe a new window. The zero value works.
type Options struct {
	Title string
	// Size is in pixels of an ordinary screen: a HiDPI screen gives more. Zero means 1280×720.
	Size image.Point
}

var _ engine.Display = (*Window)(nil)
