package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
)

// readStep bounds one read, so that a load notices the end of its context soon.
const readStep = 4 << 20

// A File is an open regular file. Reading it reports progress, fails once the load's context ends,
// and stops at Size.
type File struct {
	// Name is the file's path, with slashes. References inside the file are relative to it.
	Name string
	// Size is the number of bytes present, which claims are checked against.
	Size int64

	source *Source
	file   fs.File
	left   int64
}

// Open opens the file of exactly this name, which has slashes. The caller must close it.
func (s *Source) Open(name string) (*File, error) {
	f, err := s.open(name)
	if err == nil {
		s.progress.add(0, f.Size)
	}
	return f, err
}

// OpenSibling opens the file that the file named from refers to as ref; see [Source.Find].
func (s *Source) OpenSibling(from, ref string) (*File, error) {
	name, err := s.Find(from, ref)
	if err != nil {
		return nil, err
	}
	return s.Open(name)
}

func (s *Source) open(name string) (*File, error) {
	if err := s.Err(); err != nil {
		return nil, err
	}
	target, info, err := s.folder.resolve(name, false)
	if err != nil {
		return nil, err
	}
	if err := check(info.Size(), "bytes in one file", "FileBytes", s.Limits.FileBytes); err != nil {
		return nil, err
	}
	file, err := s.folder.fsys.Open(target)
	if err != nil {
		return nil, withoutPath(err)
	}
	return &File{Name: name, Size: info.Size(), source: s, file: file, left: info.Size()}, nil
}

// Read implements [io.Reader].
func (f *File) Read(p []byte) (int, error) {
	if err := f.source.Err(); err != nil {
		return 0, err
	}
	if f.left <= 0 {
		return 0, io.EOF
	}
	n, err := f.file.Read(p[:min(int64(len(p)), f.left, readStep)])
	f.left -= int64(n)
	f.source.progress.add(int64(n), 0)
	return n, err
}

// Close closes the file. Nothing was written, so nothing can be lost.
func (f *File) Close() { _ = f.file.Close() }

// ReadAll returns the rest of the file, and counts it against the limit on memory.
func (f *File) ReadAll() ([]byte, error) {
	if err := f.source.Reserve(f.left); err != nil {
		return nil, err
	}
	if f.left < 0 || f.left > math.MaxInt {
		return nil, fmt.Errorf("%d bytes do not fit in memory", f.left)
	}
	data := make([]byte, f.left)
	_, err := io.ReadFull(f, data)
	return data, err
}

// withoutPath drops the system call and the path from an error: callers name the file as the user
// knows it, and a server's folders stay private.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
