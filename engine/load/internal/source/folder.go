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
	"time"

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
	host     bool     // fsys is this computer's, and follows links itself
	fence    *Fence   // may be nil
	listings sync.Map // a directory's name to its *listing
}

// fenced reports whether the fence decides if a file may be read.
func (f *folder) fenced(name string) bool {
	return f.fence != nil && path.Clean(name) != path.Clean(f.fence.model)
}

// resolve returns the name under which a regular file that may be read can be opened.
func (f *folder) resolve(name string, anyCase bool) (string, fs.FileInfo, error) {
	found, info, err := f.walk(name, anyCase)
	if name = cmp.Or(found, name); f.fenced(name) {
		if _, _, err := f.fence.admit(name); err != nil {
			return "", nil, err
		}
	}
	return found, info, err
}

// open opens a file by the name that resolve gave.
func (f *folder) open(name string) (fs.File, error) {
	if f.fenced(name) {
		return f.fence.open(name)
	}
	return f.fsys.Open(name)
}

// walk follows a path to a regular file. But for this computer's own, it follows a file system's
// symbolic links itself, because one such as [os.DirFS] follows them anywhere.
func (f *folder) walk(name string, anyCase bool) (string, fs.FileInfo, error) {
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
func (f *folder) stat(name string, anyCase bool) (string, fs.FileInfo, error) {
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

// A listing finds a directory's entries by their exact and their folded names.
type listing struct{ exact, folded map[string]fs.DirEntry }

// fold evens out letter case, and the two ways in which systems spell accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// list lists a directory, once in a load.
func (f *folder) list(dir string) *listing {
	known, _ := f.listings.Load(dir)
	l, ok := known.(*listing)
	if ok {
		return l
	}
	if f.host {
		l = listHostFolder(realPath(dir))
	} else {
		l = readListing(f.fsys, dir)
	}
	f.listings.Store(dir, l)
	return l
}

func readListing(fsys fs.FS, dir string) *listing {
	l := &listing{exact: map[string]fs.DirEntry{}, folded: map[string]fs.DirEntry{}}
	entries, _ := fs.ReadDir(fsys, dir) // what cannot be listed has no matches
	for _, entry := range entries {
		l.exact[entry.Name()] = entry
		l.folded[fold(entry.Name())] = entry
	}
	return l
}

// largeFolders keeps the loading of all of a folder's models from taking the square of their number:
// each that names a missing file must look through that folder for it, in any letter case.
var largeFolders sync.Map

// listHostFolder keeps a large folder's listing for many times as long as that took to read, and so
// holds listing to a small share of the time. A folder's time of change is of no use here, since a
// series of loads may well write its results there. Only names in another letter case can be missed.
func listHostFolder(dir string) *listing {
	const largeFolder, lifetime = 200, 100 // entries, and times the reading
	if l, ok := largeFolders.Load(dir); ok {
		return l.(*listing)
	}
	start := time.Now()
	l := readListing(hostFS{}, dir)
	if len(l.exact) >= largeFolder {
		largeFolders.Store(dir, l)
		time.AfterFunc(lifetime*time.Since(start), func() { largeFolders.Delete(dir) })
	}
	return l
}
