package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// errFenced is [ErrOutside] on this computer's own files, where the user can do something about it.
var errFenced = fmt.Errorf("%w; the viewer's --root, or Options.Root, sets that folder", ErrOutside)

// A Fence says which of this computer's files a model may read. It goes by real paths, which are
// absolute and have no links in them, so no spelling of a name leads past it.
type Fence struct {
	folders []string // each with all that is below it
	parent  string   // of the model's folder; its "textures" folder may be read
	store   string   // where links may lead, if the model's own file is one
	model   string   // the user chose it, so it may be anywhere
	base    string   // what a model without a name is taken to lie in

	survey func() // fills in the folders, which most models never need
}

// Within returns a fence around one folder, which the model must be in too.
func Within(root string) (*Fence, error) {
	if _, err := os.Stat(root); err != nil {
		return nil, fmt.Errorf("the root folder: %w", err)
	}
	return &Fence{folders: []string{realPath(root)}, base: filepath.ToSlash(root), survey: func() {}}, nil
}

// Around returns the fence of a model that has no root: its own folder, a "textures" folder beside
// that, and one more folder unless that is empty.
func Around(model, more string) *Fence {
	f := &Fence{model: filepath.ToSlash(model)}
	f.survey = sync.OnceFunc(func() {
		dir := filepath.Dir(model)
		f.folders, f.parent = []string{realPath(dir)}, realPath(filepath.Join(dir, ".."))
		if more != "" {
			f.folders = append(f.folders, realPath(more))
		}
		if _, err := os.Readlink(model); err == nil {
			if file := realPath(model); file != "" {
				f.store = filepath.Dir(file)
			}
		}
	})
	return f
}

// admit returns a folder that may be read and the named file's path in it, or else an error. The
// file need not exist, so that the error tells nothing of what is outside.
func (f *Fence) admit(name string) (folder, path string, err error) {
	f.survey()
	file := realPath(name)
	folder = f.holder(file)
	if folder == "" && below(f.store, file) != "" {
		// Only a link may lead to the store, so the name must start out inside.
		for dir := filepath.Dir(name); folder == ""; dir = filepath.Dir(dir) {
			if f.holder(realPath(dir)) != "" {
				folder = f.store
			} else if dir == filepath.Dir(dir) || filepath.Base(dir) == ".." {
				break
			}
		}
	}
	if folder == "" {
		return "", "", errFenced
	}
	return folder, below(folder, file), nil
}

// holder returns the folder that may be read and has a real path in it, or "".
func (f *Fence) holder(file string) string {
	for _, folder := range f.folders {
		if below(folder, file) != "" {
			return folder
		}
	}
	if first, _, _ := strings.Cut(below(f.parent, file), string(filepath.Separator)); strings.EqualFold(first, "textures") {
		return filepath.Join(f.parent, first)
	}
	return ""
}

// open opens a file that may be read. The system holds it to its folder, in case a link has been
// put in its way since it was admitted.
func (f *Fence) open(name string) (fs.File, error) {
	folder, path, err := f.admit(name)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(folder, path)
}

// below returns the path from a folder down to a file, or "" if there is none.
func below(folder, file string) string {
	if path, err := filepath.Rel(folder, file); err == nil && folder != "" && filepath.IsLocal(path) {
		return path
	}
	return ""
}

// realPath returns the real path of a file, or where it would be if it is missing. It returns "" if
// a link on the way cannot be followed.
func realPath(name string) string {
	if name = filepath.Clean(name); !filepath.IsAbs(name) {
		// The working folder may itself be known by a link, which ".." does not lead back through.
		start, err := os.Getwd()
		if start, _ = filepath.EvalSymlinks(start); err != nil || start == "" {
			return ""
		}
		if filepath.VolumeName(name) == "" && !os.IsPathSeparator(name[0]) {
			name = filepath.Join(start, name)
		} else if name, err = filepath.Abs(name); err != nil { // Windows' C:a and \a
			return ""
		}
	}
	missing := ""
	for ; name != filepath.Dir(name); name = filepath.Dir(name) {
		if _, err := os.Lstat(name); err == nil {
			break
		}
		missing = filepath.Join(filepath.Base(name), missing)
	}
	present, err := filepath.EvalSymlinks(name)
	if err != nil {
		return ""
	}
	return filepath.Join(present, missing)
}
