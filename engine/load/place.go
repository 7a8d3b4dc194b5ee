package load

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A place is where a load's files come from.
type place struct {
	fsys  fs.FS  // nil for all of this computer
	name  string // of the first file, with slashes
	close func()
}

func (o Options) locate(name string) (place, error) {
	if o.FS != nil || o.Root == "" {
		return place{o.FS, filepath.ToSlash(name), func() {}}, nil
	}
	root, err := os.OpenRoot(o.Root)
	if err != nil {
		return place{}, fmt.Errorf("the root folder: %w", err)
	}
	return place{root.FS(), filepath.ToSlash(relative(o.Root, name)), func() { _ = root.Close() }}, nil
}

// relative returns the path from root to the named file. If there is none, it returns one that
// leads out of root, which the load refuses.
func relative(root, name string) string {
	if name == "" {
		return ""
	}
	// Either may be reached through a symbolic link, as /tmp is on macOS.
	for _, resolve := range []func(string) (string, error){filepath.Abs, realPath} {
		from, _ := resolve(root) // a failure leaves a path that Rel refuses
		to, _ := resolve(filepath.Dir(name))
		if path, err := filepath.Rel(from, to); err == nil && from != "" && filepath.IsLocal(path) {
			return filepath.Join(path, filepath.Base(name))
		}
	}
	return ".."
}

func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// noFiles is an empty file system.
type noFiles struct{}

func (noFiles) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
