package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A watch tells when a file, or a sidecar of the same name, has been written. A nil watch never does.
type watch struct {
	changed atomic.Bool
	cancel  context.CancelFunc
}

// quietTime is how long a file must be left alone to count as saved.
const quietTime = 200 * time.Millisecond

// newWatch watches the file's folder, since many programs save by renaming a new file over the old.
func newWatch(ctx context.Context, name string, wake func()) (*watch, error) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	folder, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := folder.Add(filepath.Dir(name)); err != nil {
		folder.Close()
		return nil, err
	}
	w := new(watch)
	ctx, w.cancel = context.WithCancel(ctx)
	go func() {
		defer folder.Close()
		var quiet <-chan time.Time
		for {
			select {
			case e := <-folder.Events:
				ours := stem(e.Name) == stem(name) && (filepath.Ext(e.Name) == filepath.Ext(name) || isSidecar(e.Name))
				if ours && e.Has(fsnotify.Write|fsnotify.Create) {
					quiet = time.After(quietTime)
				}
			case <-folder.Errors: //nolint:errcheck // events were lost, and the next save brings more
			case <-quiet:
				w.changed.Store(true)
				wake()
			case <-ctx.Done():
				return
			}
		}
	}()
	return w, nil
}

// fired reports whether the file has changed since the last call.
func (w *watch) fired() bool { return w != nil && w.changed.Swap(false) }

func (w *watch) stop() {
	if w != nil {
		w.cancel()
		w.changed.Store(false)
	}
}

// stem returns a file's name without its folder and extension.
func stem(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }

// isSidecar reports whether a file is of a kind that comes with a model.
func isSidecar(name string) bool {
	return slices.Contains([]string{".bin", ".mtl", ".png", ".jpg", ".jpeg", ".webp"}, strings.ToLower(filepath.Ext(name)))
}
