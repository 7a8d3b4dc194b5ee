package load

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/gltf"
	"github.com/facet/facet/engine/load/internal/obj"
	"github.com/facet/facet/engine/load/internal/ply"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/stl"
)

// meshFormats are those that hold a single scene, by extension.
var meshFormats = map[string]func(*source.Source, *source.File) (*engine.Scene, error){
	".obj": obj.Load, ".ply": ply.Load, ".stl": stl.Load,
}

// signatures tell formats by their first bytes, in this order.
var signatures = []struct {
	extension string
	pattern   *regexp.Regexp
}{
	{".gltf", regexp.MustCompile(`^(glTF|\x{feff}?\s*\{)`)},
	{".ply", regexp.MustCompile(`^\x{feff}?\s*(?i:ply)\s`)},
	{".stl", regexp.MustCompile(`^\x{feff}?\s*(?i:solid)\b`)},
	{".obj", regexp.MustCompile(`(^\x{feff}?|[\r\n])[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])`)},
}

// webPage matches what a browser saves from a link to a model's page.
var webPage = regexp.MustCompile(`^\x{feff}?\s*(?i:<!doctype html|<html)`)

// model reads a file with the reader of its format.
func (o Options) model(src *source.Source, f *source.File) (scene *engine.Scene, err error) {
	format, err := formatOf(f)
	switch read := meshFormats[format]; {
	case err != nil:
	case read == nil:
		scene, err = gltf.Load(src, f, o.Scene)
	case o.Scene != "" && o.Scene != "0":
		err = fmt.Errorf("no scene %q: only glTF files have several", o.Scene)
	default:
		scene, err = read(src, f)
	}
	if err != nil {
		return nil, err
	}
	scene.Warnings = src.Warnings()
	return scene, nil
}

// formatOf returns the usual extension of a file's format.
func formatOf(f *source.File) (string, error) {
	if f.Size == 0 {
		return "", errors.New("the file is empty")
	}
	head, err := f.Peek(4096)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(string(head), "version https://git-lfs") {
		return "", errors.New(`the file is a Git LFS pointer, not the model: run "git lfs pull"`)
	}
	if webPage.Match(head) {
		return "", errors.New("the file is a web page, not the model: download the raw file")
	}
	extension := strings.ToLower(path.Ext(f.Name))
	if extension == ".gltf" || extension == ".glb" || meshFormats[extension] != nil {
		return extension, nil
	}
	if stl.CountExplains(head, f.Size) {
		return ".stl", nil
	}
	for _, s := range signatures {
		if s.pattern.Match(head) {
			return s.extension, nil
		}
	}
	return "", errors.New("it is not a glTF, GLB, OBJ, STL or PLY file")
}
