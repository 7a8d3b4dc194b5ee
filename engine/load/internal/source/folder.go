package source

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
)

const maxLinks = 40

var (
	// ErrOutside is the error for a path that leaves the folder that a load is confined to.
	ErrOutside = errors.New("it is outside the folder that may be read")
	// Opening a pipe or a device could wait forever.
	errIrregular = errors.New("it is not a regular file")
)

// A folder is the files that a load may read.
type folder struct {
	fsys     fs.FS
	host     bool      // fsys is this computer's, and follows links itself
	fence    *Fence    // may be nil
	listings *sync.Map // a directory's name to its *listing
}

func newFolder(fsys fs.FS, fence *Fence) folder {
	if fsys == nil {
		return folder{fsys: hostFS{}, host: true, fence: fence, listings: new(sync.Map)}
	}
	return folder{fsys: fsys, listings: new(sync.Map)}
}

// fenced reports whether the fence decides if a file may be read.
func (f folder) fenced(name string) bool {
	return f.fence != nil && path.Clean(name) != path.Clean(f.fence.model)
}

// resolve returns the name under which a regular file that may be read can be opened.
func (f folder) resolve(name string, anyCase bool) (string, fs.FileInfo, error) {
	found, info, err := f.walk(name, anyCase)
	if name = cmp.Or(found, name); f.fenced(name) {
		if _, _, err := f.fence.admit(name); err != nil {
			return "", nil, err
		}
	}
	return found, info, err
}

// open opens a file by the name that resolve gave.
func (f folder) open(name string) (fs.File, error) {
	if f.fenced(name) {
		return f.fence.open(name)
	}
	return f.fsys.Open(name)
}

// walk follows a path to a regular file. But for this computer's own, it follows a file system's
// symbolic links itself, because one such as [os.DirFS] follows them anywhere.
func (f folder) walk(name string, anyCase bool) (string, fs.FileInfo, error) {
	name = path.Clean(name)
	if !f.host && path.IsAbs(name) {
		return "", nil, ErrOutside
	}
	start := filepath.VolumeName(name)
	if f.host && path.IsAbs(name[len(start):]) {
		start = filepath.ToSlash(start) + "/"
	} else {
		start = ""
	}
	at, rest := path.Clean(start), strings.Split(name[len(start):], "/")
	var info fs.FileInfo
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		if !f.host && (next == ".." || strings.HasPrefix(next, "../")) {
			return "", nil, ErrOutside
		}
		if info != nil && !info.IsDir() && info.Mode()&fs.ModeSymlink == 0 {
			return "", nil, fs.ErrNotExist
		}
		var err error
		if next, info, err = f.stat(next, anyCase); err != nil {
			return "", nil, withoutPath(err)
		}
		rest = rest[1:]
		if info.Mode()&fs.ModeSymlink == 0 {
			at = next
			continue
		}
		target, err := fs.ReadLink(f.fsys, next)
		if links++; err != nil || links > maxLinks {
			return "", nil, errors.New("it is behind a symbolic link that cannot be followed")
		}
		if path.IsAbs(filepath.ToSlash(target)) || filepath.VolumeName(target) != "" {
			return "", nil, ErrOutside
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	if !info.Mode().IsRegular() {
		return "", nil, errIrregular
	}
	return at, info, nil
}

// stat describes a file without opening it, and returns its name as the directory spells it. Only
// on the host does it follow a symbolic link.
func (f folder) stat(name string, anyCase bool) (string, fs.FileInfo, error) {
	dir, base := path.Dir(name), path.Base(name)
	var info fs.FileInfo
	var err error
	if _, seesLinks := f.fsys.(fs.ReadLinkFS); seesLinks || f.host {
		info, err = fs.Lstat(f.fsys, name)
	} else if entry := f.list(dir).exact[base]; entry != nil {
		info, err = entry.Info()
	} else {
		info, err = fs.Stat(f.fsys, name) // not every file system can list
	}
	if err != nil && anyCase {
		if entry := f.list(dir).folded[fold(base)]; entry != nil {
			return f.stat(path.Join(dir, entry.Name()), false)
		}
	}
	return name, info, err
}

// hostFS is all of this computer's files, by relative or absolute path.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error)     { return os.Open(name) }
func (hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
