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

// A listingCache holds the listing of large folders to a small share of the time. It reads a folder
// anew whenever that share allows, so only in a long series of loads is a listing ever old. A folder's
// time of change is of no use here, since such a series may well write its results there.
type listingCache struct {
	mutex     sync.Mutex
	kept      map[string]*listing
	paidUntil time.Time // when the listing done so far will be within its share
}

const (
	largeFolder  = 200 // entries
	keptFolders  = 16
	timePerShare = 20          // listing takes a twentieth of the time,
	credit       = time.Second // and may be ahead of that by this much
)

func (c *listingCache) list(dir string) *listing {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	start := time.Now()
	if l := c.kept[dir]; l != nil && c.paidUntil.Sub(start) > credit {
		return l
	}
	l := readListing(hostFS{}, dir)
	delete(c.kept, dir)
	if len(l.exact) < largeFolder {
		return l
	}
	if c.kept == nil || len(c.kept) == keptFolders {
		c.kept = map[string]*listing{}
	}
	if c.paidUntil.Before(start) {
		c.paidUntil = start
	}
	c.kept[dir], c.paidUntil = l, c.paidUntil.Add(timePerShare*time.Since(start))
	return l
}
