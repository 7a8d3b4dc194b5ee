//go:build cgo

package window

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/facet/facet/engine"
)

func init() { runtime.LockOSThread() }

// A Window is an [engine.Display] on the desktop. One may be open at a time.
type Window struct {
	handle *glfw.Window // nil once closed
	screen screen
	opened time.Time
	events []engine.Event // not yet polled

	cursorX, cursorY float64 // as GLFW last reported them

	woken   atomic.Bool
	closing sync.Mutex // keeps Wake from calling a library that has shut down
}

var isOpen atomic.Bool

// Open opens a window. Close it when done.
func Open(options Options) (*Window, error) {
	size := cmp.Or(options.Size, image.Pt(1280, 720))
	if size.X <= 0 || size.Y <= 0 {
		return nil, fmt.Errorf("a window cannot be %d×%d", size.X, size.Y)
	}
	if isOpen.Swap(true) {
		return nil, errors.New("a window is open already")
	}
	w := &Window{opened: time.Now()}
	if err := w.create(options.Title, size); err != nil {
		isOpen.Store(false)
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	w.listen()
	return w, nil
}

func (w *Window) create(title string, size image.Point) (err error) {
	if err := start(); err != nil {
		return err
	}
	defer func() {
		// The binding panics on errors that it does not expect, a lack of pixel formats among them.
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
		if err != nil {
			glfw.Terminate()
			err = fmt.Errorf("it needs OpenGL 4.1: %w", err)
		}
	}()
	// The bindings are 4.1's, but only 3.2 is called. Drivers give their newest version anyway, and
	// GLX finds every function by name, so asking for less lets older drivers work on X11.
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 2)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	glfw.WindowHint(glfw.OpenGLForwardCompatible, glfw.True)
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	if w.handle, err = glfw.CreateWindow(size.X, size.Y, title, nil, nil); w.handle == nil {
		return cmp.Or(err, errors.New("the window system refused")) // the binding only logs such errors
	}
	w.handle.MakeContextCurrent()
	glfw.SwapInterval(1)
	return w.screen.create()
}

// start starts GLFW. With no display, glfw.Init reports success and the next call panics.
func start() (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("there is no display")
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.DefaultWindowHints()
	return nil
}

// Poll appends the events since the last call to dst, as [engine.Display] describes.
func (w *Window) Poll(dst []engine.Event, wait time.Duration) (events []engine.Event, now time.Duration) {
	began := time.Now()
	if w.handle == nil {
		return append(dst, engine.Event{Kind: engine.CloseEvent}), began.Sub(w.opened)
	}
	glfw.PollEvents()
	for !w.woken.Swap(false) && len(w.events) == 0 {
		left := wait - time.Since(began)
		if left <= 0 {
			break
		}
		glfw.WaitEventsTimeout(min(left, time.Hour).Seconds())
	}
	dst = append(dst, w.events...)
	w.events = w.events[:0]
	return dst, time.Since(w.opened)
}

// Show stretches a picture over the window, ignoring its alpha.
func (w *Window) Show(img *image.NRGBA) error {
	if w.handle == nil {
		return errors.New("the window is closed")
	}
	if err := w.screen.upload(img); err != nil {
		return err
	}
	w.repaint()
	return nil
}

func (w *Window) repaint() {
	w.screen.draw(w.handle.GetFramebufferSize())
	w.handle.SwapBuffers()
}

// Wake ends the wait of a Poll in progress, or else of the next. Any goroutine may call it, even
// after Close.
func (w *Window) Wake() {
	w.closing.Lock()
	defer w.closing.Unlock()
	if w.handle != nil && !w.woken.Swap(true) {
		glfw.PostEmptyEvent()
	}
}

// CaptureCursor hides the cursor and keeps it in the window, or frees it. [engine.Run] calls it for
// [engine.Loop.CaptureCursor]. The cursor is free while another window has the keyboard.
func (w *Window) CaptureCursor(captured bool) {
	if w.handle == nil {
		return
	}
	mode := glfw.CursorNormal
	if captured {
		mode = glfw.CursorDisabled
	}
	w.handle.SetInputMode(glfw.CursorMode, mode)
	w.cursorX, w.cursorY = w.handle.GetCursorPos()
}

// SetTitle changes the window's title.
func (w *Window) SetTitle(title string) {
	if w.handle != nil {
		w.handle.SetTitle(title)
	}
}

// Clipboard returns the text that was last copied, in any program, or "".
func (w *Window) Clipboard() string {
	if w.handle == nil {
		return ""
	}
	return glfw.GetClipboardString()
}

// SetClipboard copies a text, for any program to paste.
func (w *Window) SetClipboard(text string) {
	if w.handle != nil {
		glfw.SetClipboardString(text)
	}
}

// Close closes the window, if it is open.
func (w *Window) Close() {
	w.closing.Lock()
	defer w.closing.Unlock()
	if w.handle != nil {
		w.handle.Destroy()
		w.handle = nil
		glfw.Terminate()
		isOpen.Store(false)
	}
}
