package load

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/gltf"
	"github.com/facet/facet/engine/load/internal/obj"
	"github.com/facet/facet/engine/load/internal/ply"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/splat"
)

// mentioners go through the files that a model names, for the formats that can name any.
var mentioners = map[string]func(*source.Source, *source.File){
	".gltf": gltf.MentionFiles, ".glb": gltf.MentionFiles, ".obj": obj.MentionFiles, ".ply": ply.MentionFiles,
	".sog": splat.MentionSOG,
}

// IsModel reports whether a file that is met in a folder is one to load: if it has one of the
// [Extensions], or is the meta.json of an unpacked SOG, which only its first bytes tell.
func (o Options) IsModel(ctx context.Context, name string) bool {
	if !strings.EqualFold(filepath.Base(name), splat.SOGIndex) {
		return slices.Contains(Extensions(), strings.ToLower(filepath.Ext(name)))
	}
	o.Progress = nil
	isIndex, err := run(ctx, o, name, (*source.Source).Open, func(_ *source.Source, f *source.File) *bool {
		return new(sogIndex.Match(headOf(f)))
	})
	return err == nil && *isIndex
}

// Files returns the paths that a model depends on, for a program that watches them or must not write
// over them: its own, and then those of the files that it names, used or not. Where a file is missing
// or may not be read, they are all the places where a load looks for it, in any letter case.
//
// It is far quicker than a load. Of a broken model it returns what it can make out, and no error.
func (o Options) Files(ctx context.Context, name string) []string {
	o.Progress = nil
	files := []string{filepath.Clean(name)}
	_, _ = run(ctx, o, name, (*source.Source).Open, func(src *source.Source, f *source.File) *struct{} {
		_ = fail.Try(func() {
			if mention := mentioners[formatOf(f)]; mention != nil {
				mention(src, f)
			}
		})
		for _, file := range src.Mentioned() {
			files = append(files, filepath.FromSlash(file))
		}
		return nil
	})
	return files
}
