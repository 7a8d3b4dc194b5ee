package setup

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine/save"
)

// SavesModel says whether the output is the model, and not a picture of it.
func (c *Config) SavesModel() bool {
	return slices.Contains(save.Extensions(), output.Format(c.Output))
}

// WriteModel writes what the stage shows in a format of package save, and names what that cannot hold.
func (s *Stage) WriteModel(ctx context.Context, w io.Writer, format string) (warnings []string, err error) {
	return save.Options{OnlyVisible: true}.Write(ctx, w, format, s.Scene)
}

// Save is [Stage.WriteModel] to a file that the user chose, which appears whole or not at all. If
// there is one of that name, be it the model's own, the error matches [fs.ErrExist] unless replace is
// set. A file that the model names is never replaced.
func (s *Stage) Save(ctx context.Context, name string, replace bool) (warnings []string, err error) {
	guard := output.NewGuard(false)
	for i, file := range s.config.ModelFiles(ctx) {
		if i > 0 {
			guard.Keep(file, "a file that the model names")
		}
	}
	if err := guard.Check(name); err != nil {
		return nil, err
	}
	if _, err := os.Lstat(name); err == nil && !replace {
		return nil, fmt.Errorf("%s: %w", name, fs.ErrExist)
	}
	err = output.WriteFile(name, func(w io.Writer) (err error) {
		warnings, err = s.WriteModel(ctx, w, output.Format(name))
		return err
	})
	return warnings, err
}
