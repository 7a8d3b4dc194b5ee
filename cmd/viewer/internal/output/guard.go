package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Guard knows which files a run must not write: its inputs, and those that another of its outputs
// has claimed. It goes by what a name leads to, however that is spelled or linked. Any goroutine may
// use it.
type Guard struct {
	// Overwrite lets an output replace a photograph.
	Overwrite bool

	mutex   sync.Mutex
	real    realPaths
	present map[stamp][]input
	missing map[string][]input // by folded real path, since a loader takes a file in any letter case
	claims  map[string]Claim   // by real path
}

// An input is a file to keep.
type input struct {
	info       fs.FileInfo // nil if it is missing
	what       string      // it is to the run
	photograph bool
}

// A stamp narrows the search for a file, since [os.SameFile] can only compare two.
type stamp struct{ size, changed int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// NewGuard returns a guard that knows no file yet.
func NewGuard(overwrite bool) *Guard {
	return &Guard{Overwrite: overwrite, real: realPaths{}, present: map[stamp][]input{}, missing: map[string][]input{}, claims: map[string]Claim{}}
}

// Keep protects a file, which is what to the run, and returns when it was last changed. If it is
// missing its place is protected, since a picture put there would be taken for it.
func (g *Guard) Keep(name, what string) (changed time.Time) { return g.keep(name, input{what: what}) }

// KeepPhotograph protects a file unless the viewer made it, and reports whether it exists.
func (g *Guard) KeepPhotograph(name, what string) bool {
	return !g.keep(name, input{what: what, photograph: true}).IsZero()
}

// KeepOpen protects a file that is open, such as the one that standard output is sent to.
func (g *Guard) KeepOpen(file *os.File, what string) {
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		g.keep("", input{info: info, what: what})
	}
}

func (g *Guard) keep(name string, in input) (changed time.Time) {
	if in.info == nil {
		in.info, _ = os.Stat(name) // what cannot be seen is kept by its place
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if in.info == nil {
		place := fold(g.real.of(name))
		g.missing[place] = append(g.missing[place], in)
		return time.Time{}
	}
	if in.info.IsDir() { // no output can replace it, and each changes it
		return time.Time{}
	}
	g.present[stampOf(in.info)] = append(g.present[stampOf(in.info)], in)
	return in.info.ModTime()
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// inputAt returns the input that an output would replace or be taken for, if any. Old is nil if
// there is no such file yet. A photograph comes last, since --overwrite would not help with the others.
func (g *Guard) inputAt(name string, old fs.FileInfo) (found *input) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	candidates := g.missing[fold(g.real.of(name))]
	if old != nil {
		candidates = append(candidates[:len(candidates):len(candidates)], g.present[stampOf(old)]...)
	}
	for _, in := range candidates {
		switch {
		case in.info != nil && !os.SameFile(in.info, old):
		case !in.photograph:
			return &in
		case old != nil && old.Mode().IsRegular() && old.Size() > 0 && !isMarked(name):
			found = &in
		}
	}
	return found
}

// Check refuses to write a file if that would lose something, or is bound to fail.
func (g *Guard) Check(name string) error {
	old, err := os.Stat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(name, err)
	}
	switch in := g.inputAt(name, old); {
	case in != nil && !in.photograph && old == nil:
		err = fmt.Errorf("it would be taken for %s, which is missing; choose another name", in.what)
	case in != nil && !in.photograph:
		err = fmt.Errorf("it is %s; choose another name", in.what)
	case in != nil && !g.Overwrite:
		err = fmt.Errorf("it is %s; choose another name, or replace it with --overwrite", in.what)
	case old != nil && old.IsDir():
		err = errors.New("it is a folder")
	case old != nil && old.Mode().IsRegular() && isProtected(name, old):
		err = errors.New("it is write-protected")
	default:
		return nil
	}
	return cannotWrite(name, err)
}

// isProtected reports whether a file is marked read-only, which binds even the superuser here, or
// belongs to someone else. Renaming a new file over it would heed neither.
func isProtected(name string, info fs.FileInfo) bool {
	if info.Mode()&0o200 == 0 {
		return true
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err == nil {
		file.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

// Done reports whether a file is a finished output of a model that was last changed at some time.
func (g *Guard) Done(name string, changed time.Time) bool {
	old, err := os.Stat(name)
	return err == nil && old.Mode().IsRegular() && old.Size() > 0 && !old.ModTime().Before(changed) && g.inputAt(name, old) == nil
}

// A Claim is one output of a run.
type Claim struct {
	Model, Pattern string
	Subject
}

// Claim gives a file to an output. If another has it already, it returns that one and false.
func (g *Guard) Claim(name string, c Claim) (holder Claim, ok bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	place := g.real.of(name)
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		place = fold(place)
	}
	holder, taken := g.claims[place]
	if !taken {
		holder, g.claims[place] = c, c
	}
	return holder, holder == c
}

// realPaths finds where names lead, and remembers that for their folders.
type realPaths map[string]string

// of returns the absolute path, with no links in it, of the file that writing to a name would write.
// Unlike [filepath.EvalSymlinks], it does not need the file, its folders or a link's target to exist.
func (r realPaths) of(name string) string { return r.follow(name, 40) }

func (r realPaths) follow(name string, linksLeft int) string {
	dir, base := filepath.Split(name) // which cleans nothing: ".." after a link leads to its target's parent
	folder, known := r[dir]
	if !known {
		trimmed := strings.TrimRightFunc(dir, func(c rune) bool { return filepath.ToSlash(string(c)) == "/" })
		if dir == "" {
			folder, _ = os.Getwd() // without one, no relative name can be written either
			folder, _ = filepath.EvalSymlinks(folder)
		} else if trimmed == filepath.VolumeName(dir) {
			folder, _ = filepath.Abs(dir)
		} else {
			folder = r.follow(trimmed, linksLeft)
		}
		r[dir] = folder
	}
	name = filepath.Join(folder, base)
	target, err := os.Readlink(name)
	if err != nil || linksLeft == 0 {
		return name
	}
	if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return r.follow(target, linksLeft-1)
}
