package app

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"
)

// quietTime is how often a watch looks, and so how long files must be left alone to count as saved.
const quietTime = 250 * time.Millisecond

// watch starts a job that finishes when one of some files has been saved, and the first is there. It
// looks them up by name again and again. A system's notifications would not do: they stop when a
// folder above is renamed or made anew, or a link is pointed elsewhere.
func (a *app) watch(names ...string) *job[struct{}] {
	if len(names) == 0 {
		return nil
	}
	loaded := statAll(names)
	return start(a.ctx, a.window.Wake, func(ctx context.Context) (struct{}, error) {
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
