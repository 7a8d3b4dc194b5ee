package batch

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine/load"
)

// A model is a file that an argument names or holds.
type model struct {
	file   string
	folder string // the argument, if that is a folder
	source string // its path below the argument, with slashes, which outputs are named after
	err    error  // why a folder could not be searched

	changed time.Time // when it, or a file that it names, last did
}

// findModels lists the arguments' models in order, each once. In folders it passes over what is
// hidden, such as the ._ files of macOS.
func findModels(arguments []string) (models []model) {
	seen := map[string]bool{}
	add := func(m model) {
		if strings.EqualFold(path.Base(m.source), "meta.json") { // an unpacked SOG goes by its folder's name
			folder, _ := filepath.Abs(filepath.Dir(m.file)) // without it the name is empty, and made harmless
			m.source = path.Join(path.Dir(path.Dir(m.source)), filepath.Base(folder)+".json")
		}
		if key := filepath.Clean(m.file); !seen[key] {
			seen[key], models = true, append(models, m)
		}
	}
	for _, argument := range arguments {
		if !setup.IsFolder(argument) {
			add(model{file: argument, source: filepath.Base(argument)})
			continue
		}
		found := false
		_ = filepath.WalkDir(argument+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			source, _ := filepath.Rel(argument, file) // file is below argument
			hidden := source != "." && strings.HasPrefix(filepath.Base(source), ".")
			switch {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil || !hidden && !entry.IsDir() && (load.Options{Folder: argument}).IsModel(context.Background(), file):
				add(model{file: filepath.Clean(file), folder: argument, source: filepath.ToSlash(source), err: err})
				found = true
			}
			return nil // so the walk cannot fail
		})
		if !found {
			add(model{file: argument, err: fmt.Errorf("the folder %s has no %s file", argument, strings.Join(load.Extensions(), ", "))})
		}
	}
	return models
}
