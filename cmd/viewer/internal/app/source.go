package app

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"
)

// A source is the files of a model or an environment, which are loaded again when they change.
type source struct {
	load    *job[func()] // it gives a function that puts what it loaded in place
	watcher *job[struct{}]
	names   []string
}

// begin starts a load, in place of any that is under way.
func (src *source) begin(s *session, load func(context.Context) (install func(), err error)) {
	src.load.abandon()
	src.load = start(s.ctx, s.window.Wake, load)
}

// follow takes in a load that has finished, and calls reload if the files have been saved.
func (src *source) follow(s *session, reload func()) error {
	if j := src.load; j.finished() {
		src.load = nil
		if j.err != nil {
			s.again(0) // the files may have been mended meanwhile
			return j.err
		}
		j.value()
	}
	if src.load == nil && src.watcher.finished() {
		src.watch(s, src.names...) // before the load, so that no save is missed
		reload()
	}
	return nil
}

// quietTime is how often a watcher looks, and so how long files must be left alone to count as saved.
const quietTime = 250 * time.Millisecond

// watch starts a job that finishes when one of some files has been saved, and the first is there. It
// looks them up by name again and again. A system's notifications would not do: they stop when a
// folder above is renamed or made anew, or a link is pointed elsewhere.
func (src *source) watch(s *session, names ...string) {
	src.watcher.abandon()
	src.watcher, src.names = nil, names
	if len(names) == 0 {
		return
	}
	loaded := statAll(names)
	src.watcher = start(s.ctx, s.window.Wake, func(ctx context.Context) (struct{}, error) {
		for last, tick := loaded, time.Tick(quietTime); ; {
			select {
			case <-ctx.Done():
				return struct{}{}, ctx.Err()
			case <-tick:
			}
			now := statAll(names)
			if now[0] != nil && slices.EqualFunc(now, last, unchanged) && !slices.EqualFunc(now, loaded, unchanged) {
				return struct{}{}, nil
			}
			last = now
		}
	})
}

// statAll describes files, with nil for those that are missing.
func statAll(names []string) []fs.FileInfo {
	infos := make([]fs.FileInfo, len(names))
	for i, name := range names {
		if info, err := os.Stat(name); err == nil && !info.IsDir() { // one that is missing may yet come
			infos[i] = info
		}
	}
	return infos
}

func unchanged(a, b fs.FileInfo) bool {
	return a == b || os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
