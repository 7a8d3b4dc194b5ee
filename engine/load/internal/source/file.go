package source

import (
	"errors"
	"io"
	"io/fs"
	"math"

	"github.com/facet/facet/engine/load/internal/fail"
)

// readStep bounds one read, so that a load notices the end of its context soon.
const readStep = 4 << 20

// A File is an open regular file, or bytes in memory. Reading it reports progress, fails once the
// load's context ends, and stops at Size. Only Read returns its error; the other methods fail.
type File struct {
	// Name is the file's path, with slashes. References inside the file are relative to it.
	Name string
	// Size is the number of bytes present, which claims are checked against.
	Size int64

	source *Source
	info   fs.FileInfo   // nil unless it is a file of the folder
	whole  []byte        // of a file in memory
	held   []byte        // what comes next
	file   io.ReadCloser // what comes after that; nil if all is held
	left   int64
	quiet  bool // reading is not progress
}

// Open opens the file of exactly this name, which has slashes, or fails. The caller must close it.
func (s *Source) Open(name string) *File {
	f := s.open(name)
	s.progress.add(0, f.Size)
	return f
}

// OpenBytes returns data, which must not change during the load, as a file.
func (s *Source) OpenBytes(name string, data []byte) *File {
	fail.On(s.Limits.CheckFile(int64(len(data))))
	s.progress.add(0, int64(len(data)))
	return s.hold(name, data)
}

// Unpacked returns the size bytes of an archive's entry as a file. Closing that closes r.
func (s *Source) Unpacked(r io.ReadCloser, size int64) *File {
	s.progress.add(0, size)
	return &File{Size: size, source: s, file: r, left: size}
}

// Reopen returns the file again, from its start. The caller must close it.
func (f *File) Reopen() *File {
	again := f.source.hold(f.Name, f.whole)
	if f.file != nil {
		again = f.source.open(f.Name)
	}
	again.quiet = true
	return again
}

func (s *Source) hold(name string, data []byte) *File {
	return &File{Name: name, Size: int64(len(data)), source: s, whole: data, held: data, left: int64(len(data))}
}

func (s *Source) open(name string) *File {
	target, info, err := s.folder.resolve(name, false)
	fail.On(s.Err(), err)
	fail.On(s.Limits.CheckFile(info.Size()))
	file, err := s.folder.open(target)
	fail.On(withoutPath(err))
	return &File{Name: name, Size: info.Size(), source: s, info: info, file: file, left: info.Size()}
}

// Read implements [io.Reader].
func (f *File) Read(p []byte) (n int, err error) {
	if err := f.source.Err(); err != nil {
		return 0, err
	}
	if f.left <= 0 {
		return 0, io.EOF
	}
	if p = p[:min(int64(len(p)), f.left, readStep)]; len(f.held) > 0 {
		n = copy(p, f.held)
		f.held = f.held[n:]
	} else {
		n, err = f.file.Read(p)
	}
	f.advance(n)
	return n, withoutPath(err)
}

func (f *File) advance(n int) {
	f.left -= int64(n)
	if !f.quiet {
		f.source.progress.add(int64(n), 0)
	}
}

// Left returns the number of bytes that have not been read.
func (f *File) Left() int64 { return f.left }

// Peek returns the next n bytes, or all if there are fewer, and leaves them to be read.
func (f *File) Peek(n int) []byte {
	n = int(min(int64(n), max(f.left, 0)))
	if lacking := n - len(f.held); lacking > 0 {
		more := make([]byte, lacking)
		_, err := io.ReadFull(f.file, more)
		fail.On(withoutPath(err))
		f.held = append(f.held, more...)
	}
	return f.held[:n]
}

// Take returns the next n bytes, which the caller must not change. If it has to allocate them, they
// count against the limit on memory.
func (f *File) Take(n int64) []byte {
	switch {
	case n < 0 || n > f.left:
		fail.On(io.ErrUnexpectedEOF)
	case n <= int64(len(f.held)):
		data := f.held[:n:n]
		f.held = f.held[n:]
		f.advance(len(data))
		return data
	case n > math.MaxInt:
		fail.With("%d bytes do not fit in memory", n)
	}
	f.source.Reserve(n)
	data := make([]byte, n)
	fail.Or(io.ReadFull(f, data))
	return data
}

// ReadAll takes the rest of the file.
func (f *File) ReadAll() []byte { return f.Take(f.left) }

// Close closes the file. Nothing was written, so nothing can be lost.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close()
	}
}

// withoutPath drops the system call and the path from an error: callers name the file as the user
// knows it, and a server's folders stay private.
func withoutPath(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
