// Package output encodes what the viewer renders, and writes files so that nothing is lost: a [Guard]
// says beforehand which may be written, and [Files] puts them in place whole or not at all.
package output

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files is a set of files that appear together, at [Files.Commit], or not at all. The zero value is
// ready to use, and a set can be used again after a commit. Its last use must be [Files.Discard].
type Files struct {
	// Stdout receives the file named "-".
	Stdout io.Writer

	areas  map[string]*area // by the folder that each is in
	staged []staged
}

// A staged file waits in an area. Spare is where the file that it replaces waits, until all are in place.
type staged struct{ temporary, final, spare string }

// Write stages a file beside its final place, and makes the folders that it lacks. Standard output,
// a pipe or a device cannot be staged, and is written at once.
func (s *Files) Write(name string, encode func(io.Writer) error) error {
	return cannotWrite(name, s.write(name, encode))
}

// WriteFile writes one file, which appears whole or not at all.
func WriteFile(name string, encode func(io.Writer) error) error {
	var files Files
	defer files.Discard()
	if err := files.Write(name, encode); err != nil {
		return err
	}
	return files.Commit()
}

// cannotWrite names the file as the user knows it, since a temporary name would only puzzle.
func cannotWrite(name string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	return nil
}

func (s *Files) write(name string, encode func(io.Writer) error) error {
	if name == Stdout {
		return buffered(s.Stdout, encode)
	}
	file, err := s.create(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := buffered(file, encode); err != nil {
		return err
	}
	return file.Close()
}

func (s *Files) create(name string) (*os.File, error) {
	old, err := os.Stat(name)
	if err == nil && !old.Mode().IsRegular() {
		return os.OpenFile(name, os.O_WRONLY, 0)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	final := realPaths{}.of(name)
	dir, base := filepath.Dir(final), filepath.Base(final)

	staging.Lock()
	defer staging.Unlock()
	a := s.areas[dir]
	if a == nil {
		if a, err = openArea(dir); err != nil {
			return nil, err
		}
		if s.areas == nil {
			s.areas = map[string]*area{}
		}
		s.areas[dir] = a
	}
	// With all of its name but the dot, the file fails now if the name is too long, or is another's in a
	// folder that ignores case. Without the dot, no search for pictures finds it half written.
	extension := filepath.Ext(base)
	temporary := filepath.Join(a.path, strings.TrimSuffix(base, extension)+strings.Replace(extension, ".", "~", 1))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	s.staged = append(s.staged, staged{temporary, final, filepath.Join(a.path, rand.Text())})
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return file, nil
}

func buffered(w io.Writer, encode func(io.Writer) error) error {
	b := bufio.NewWriterSize(w, 1<<16)
	if err := encode(b); err != nil {
		return err
	}
	return b.Flush()
}

// Commit gives the staged files their names. If one cannot have its name, all that was there is put back.
func (s *Files) Commit() error {
	staging.Lock()
	defer staging.Unlock()
	for i, f := range s.staged {
		if err := f.place(); err != nil {
			for _, placed := range slices.Backward(s.staged[:i]) {
				placed.takeBack()
			}
			return cannotWrite(f.final, err)
		}
	}
	// The next files will most likely go to the same folders, and an area costs more than a small file.
	used := map[string]*area{}
	for _, f := range s.staged {
		os.Remove(f.spare)
		if dir := filepath.Dir(f.final); s.areas[dir] != nil {
			used[dir] = s.areas[dir]
			delete(s.areas, dir)
		}
	}
	closeAreas(s.areas)
	s.areas, s.staged = used, nil
	return nil
}

func (f staged) place() error {
	if old, err := os.Lstat(f.final); err == nil && old.Mode().IsRegular() {
		// With a second link, the name is never without a file. Not every file system has them.
		if os.Link(f.final, f.spare) != nil {
			if err := os.Rename(f.final, f.spare); err != nil {
				return err
			}
		}
	}
	err := os.Rename(f.temporary, f.final)
	if err != nil {
		_ = os.Rename(f.spare, f.final) // there may be none
	}
	return err
}

func (f staged) takeBack() {
	if errors.Is(os.Rename(f.spare, f.final), fs.ErrNotExist) {
		os.Remove(f.final)
	}
}

// Discard removes the files that have not been committed, and the folders that were made for them.
func (s *Files) Discard() {
	staging.Lock()
	defer staging.Unlock()
	closeAreas(s.areas)
	s.areas, s.staged = nil, nil
}
