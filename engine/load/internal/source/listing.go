package source

import (
	"io/fs"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A listing finds a directory's entries by their exact and their folded names.
type listing struct{ exact, folded map[string]fs.DirEntry }

// fold evens out letter case, and the two ways in which systems spell accents.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// list lists a directory, once in a load.
func (f folder) list(dir string) *listing {
	known, _ := f.listings.Load(dir)
	l, ok := known.(*listing)
	if ok {
		return l
	}
	if f.host {
		l = largeFolders.list(realPath(dir))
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
var largeFolders listingCache

// A listingCache keeps a large folder's listing for many times as long as that took to read, and so
// holds listing to a small share of the time. A folder's time of change is of no use here, since a
// series of loads may well write its results there. Only names in another letter case can be missed.
type listingCache struct{ kept sync.Map }

func (c *listingCache) list(dir string) *listing {
	const largeFolder, lifetime = 200, 20 // entries, and times the reading
	if l, ok := c.kept.Load(dir); ok {
		return l.(*listing)
	}
	start := time.Now()
	l := readListing(hostFS{}, dir)
	if len(l.exact) >= largeFolder {
		c.kept.Store(dir, l)
		time.AfterFunc(lifetime*time.Since(start), func() { c.kept.Delete(dir) })
	}
	return l
}
