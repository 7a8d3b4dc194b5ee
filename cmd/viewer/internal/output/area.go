package output

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// An area is a hidden folder in which files wait for their names. Its owner holds a lock on a file
// beside it, which the system frees if the owner is killed. So other runs, which may be writing to
// the same folder, can tell an area that was left behind from one that is in use.
type area struct {
	path string
	lock *flock.Flock
	made []string // the folders that were made for it
}

const areaPrefix, lockSuffix = ".facet-", ".lock"

var lockName = regexp.MustCompile(`^(\.facet-[A-Z2-7]{26})\.lock$`)

// staging is the state of all the process's areas. It is locked while any of them changes.
var staging = struct {
	sync.Mutex
	open  map[string]*area // by path
	swept map[string]bool  // folders
}{open: map[string]*area{}, swept: map[string]bool{}}

// Abandon removes the staged files of all sets, for a process that is about to exit. Any attempt to
// stage or commit a file then waits for ever.
func Abandon() {
	staging.Lock()
	closeAreas(staging.open)
}

// openArea makes an area in a folder, and the folder if it is missing.
func openArea(folder string) (a *area, err error) {
	sweep(folder)
	var made []string
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); err == nil {
			break
		}
		made = append(made, dir)
	}
	// Another run may take the lock for one that was left behind, or remove a folder that it had made.
	for range 4 {
		a = &area{path: filepath.Join(folder, areaPrefix+rand.Text()), made: made}
		if err = a.open(); err == nil {
			staging.open[a.path] = a
			return a, nil
		}
		closeAreas(map[string]*area{"": a})
	}
	return nil, err
}

func (a *area) open() error {
	a.lock = flock.New(a.path+lockSuffix, flock.SetFlag(os.O_CREATE|os.O_RDWR)) // NFS locks only what is open for writing
	if err := os.MkdirAll(filepath.Dir(a.path), 0o777); err != nil {
		return err
	}
	locked, noLocks := a.lock.TryLock() // where there are no locks, nobody sweeps
	if _, gone := os.Lstat(a.lock.Path()); noLocks == nil && (!locked || gone != nil) {
		return errors.New("another run keeps removing its temporary files")
	}
	return os.Mkdir(a.path, 0o777)
}

// remove removes the lock last, so that whatever a kill leaves can still be swept.
func (a *area) remove() {
	os.RemoveAll(a.path)
	removed := os.Remove(a.lock.Path()) == nil
	_ = a.lock.Unlock() // it ends with the process at the latest
	if !removed {       // Windows removes no open file
		os.Remove(a.lock.Path())
	}
}

// closeAreas removes areas, and then the folders that were made for them and are still empty.
func closeAreas(areas map[string]*area) {
	var made []string
	for _, a := range areas {
		a.remove()
		delete(staging.open, a.path)
		made = append(made, a.made...)
	}
	slices.Sort(made)
	for _, dir := range slices.Backward(made) {
		os.Remove(dir)
	}
}

// Sweep removes what killed runs have left beside some files. Writing a file does so too.
func Sweep(names ...string) {
	staging.Lock()
	defer staging.Unlock()
	for _, name := range names {
		sweep(filepath.Dir(name))
	}
}

// sweep looks at each folder once, since it may be large.
func sweep(folder string) {
	if staging.swept[folder] {
		return
	}
	staging.swept[folder] = true
	entries, _ := os.ReadDir(folder) // a folder that is missing has nothing left in it
	for _, entry := range entries {
		if match := lockName.FindStringSubmatch(entry.Name()); match != nil && entry.Type().IsRegular() {
			left := area{path: filepath.Join(folder, match[1])}
			left.lock = flock.New(left.path+lockSuffix, flock.SetFlag(os.O_RDWR))
			if free, _ := left.lock.TryLock(); free {
				left.remove()
			}
		}
	}
}
