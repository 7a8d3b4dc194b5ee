package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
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
	trusted  bool
	listings *sync.Map // a directory's name to its *listing
}

// A listing finds a directory's entries by their exact and their folded names.
type listing struct{ exact, folded map[string]fs.DirEntry }

func newFolder(fsys fs.FS) folder {
	if fsys == nil {
		return folder{fsys: hostFS{}, trusted: true, listings: new(sync.Map)}
	}
	return folder{fsys: fsys, listings: new(sync.Map)}
}

// resolve returns the name under which a regular file can be opened. In a confined folder it
// follows symbolic links itself, because a file system such as [os.DirFS] follows them anywhere.
func (f folder) resolve(name string, anyCase bool) (string, fs.FileInfo, error) {
	name = path.Clean(name)
	if !f.trusted && path.IsAbs(name) {
		return "", nil, ErrOutside
	}
	start := filepath.VolumeName(name)
	if f.trusted && path.IsAbs(name[len(start):]) {
		start = filepath.ToSlash(start) + "/"
	} else {
		start = ""
	}
	at, rest := path.Clean(start), strings.Split(name[len(start):], "/")
	var info fs.FileInfo
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		if !f.trusted && (next == ".." || strings.HasPrefix(next, "../")) {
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
// in a trusted folder does it follow a symbolic link.
func (f folder) stat(name string, anyCase bool) (string, fs.FileInfo, error) {
	dir, base := path.Dir(name), path.Base(name)
	var info fs.FileInfo
	var err error
	if _, seesLinks := f.fsys.(fs.ReadLinkFS); seesLinks || f.trusted {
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

func (f folder) list(dir string) *listing {
	known, _ := f.listings.Load(dir)
	if l, ok := known.(*listing); ok {
		return l
	}
	l := &listing{exact: map[string]fs.DirEntry{}, folded: map[string]fs.DirEntry{}}
	entries, _ := fs.ReadDir(f.fsys, dir) // what cannot be listed has no matches
	for _, entry := range entries {
		l.exact[entry.Name()] = entry
		l.folded[fold(entry.Name())] = entry
	}
	f.listings.Store(dir, l)
	return l
}

// fold evens out letter case, and the two ways in which systems spell accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// hostFS is all of this computer's files, by relative or absolute path.
type hostFS struct{}

func (hostFS) Open(name string) (fs.File, error)     { return os.Open(name) }
func (hostFS) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
