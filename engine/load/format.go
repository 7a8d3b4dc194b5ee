package load

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/gltf"
	"github.com/facet/facet/engine/load/internal/obj"
	"github.com/facet/facet/engine/load/internal/ply"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/splat"
	"github.com/facet/facet/engine/load/internal/stl"
	"github.com/facet/facet/engine/load/internal/tangent"
	"github.com/facet/facet/engine/load/internal/threemf"
	"github.com/facet/facet/render"
)

// meshFormats are those that hold a single scene, by extension.
var meshFormats = map[string]func(*source.Source, *source.File) *engine.Scene{
	".obj": obj.Load, ".ply": ply.Load, ".stl": stl.Load, ".3mf": threemf.Load,
	".sog": splat.LoadSOG, ".spz": splat.LoadSPZ, ".splat": splat.Load,
}

// Extensions returns the file name extensions of the models that can be loaded, such as ".glb".
func Extensions() []string {
	return append([]string{".gltf", ".glb"}, slices.Sorted(maps.Keys(meshFormats))...)
}

// sogIndex matches the meta.json of an unpacked SOG.
var sogIndex = regexp.MustCompile(`^\s*\{(?s:.*)"(means|quats|sh0|shN)"\s*:\s*\{`)

// signatures tell formats by their first bytes, in this order.
var signatures = []struct {
	extension string
	pattern   *regexp.Regexp
}{
	{".sog", sogIndex},
	{".sog", regexp.MustCompile(`^PK\x03\x04(?s:.{20,26})(meta\.json|\w+\.webp)`)},
	{".spz", regexp.MustCompile(`^(NGSP|\x1f.\x08)`)},
	{".gltf", regexp.MustCompile(`^(glTF|\s*\{)`)},
	{".3mf", regexp.MustCompile(`^PK\x03\x04`)},
	{".ply", regexp.MustCompile(`^\s*(?i:ply)\s`)},
	{".stl", regexp.MustCompile(`^\s*(?i:solid)\b`)},
	{".obj", regexp.MustCompile(`(^|[\r\n])[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])`)},
}

// foreignFormats are known only in order to say what to do with them.
var foreignFormats = []struct {
	name, advice         string
	extension, signature *regexp.Regexp
}{
	{"an FBX", `convert it with "assimp export in.fbx out.glb", or with Blender`,
		regexp.MustCompile(`(?i)\.fbx$`), regexp.MustCompile(`^(Kaydara FBX Binary|; FBX )`)},
	{"a Collada", `convert it with "assimp export in.dae out.glb"`,
		regexp.MustCompile(`(?i)\.dae$`), regexp.MustCompile(`<COLLADA\s`)},
	{"a USD", "import it into Blender, and export it as glTF",
		regexp.MustCompile(`(?i)\.usd[acz]?$`), regexp.MustCompile(`^(#usda |PXR-USDC|PK\x03\x04(?s:.{20,200})\.usd)`)},
	{"a streamed SOG", "open the meta.json in one of its folders, or convert a level with splat-transform",
		regexp.MustCompile(`lod-meta\.json$`), regexp.MustCompile(`^\s*\{(?s:.*)"lodLevels"`)},
	{"a STEP", "open it in FreeCAD or your CAD program, and export it as glTF or 3MF",
		regexp.MustCompile(`(?i)\.(step|stp)$`), regexp.MustCompile(`^\s*ISO-10303-21`)},
}

// webPage matches what a browser saves from a link to a model's page.
var webPage = regexp.MustCompile(`^\s*(?i:<!doctype html|<html)`)

// headOf returns the start of a file, as UTF-8 if it is text.
func headOf(f *source.File) []byte { return scan.Text(f.Peek(4096)) }

// model reads a file with the reader of its format.
func (o Options) model(src *source.Source, f *source.File) *engine.Scene {
	head := headOf(f)
	checkDownload(head)
	var scene *engine.Scene
	if err := fail.Try(func() { scene = o.read(src, f) }); err != nil {
		fail.On(explainForeign(f.Name, head, err))
	}
	var meshes []*render.Mesh
	for node := range scene.Root().All() {
		src.CheckName(node.Name)
		if node.Mesh() != nil {
			meshes = append(meshes, node.Mesh())
		}
	}
	tangent.Complete(src, meshes, nil)
	scene.Warnings = src.Warnings()
	return scene
}

func (o Options) read(src *source.Source, f *source.File) *engine.Scene {
	read := meshFormats[formatOf(f)]
	if read == nil {
		return gltf.Load(src, f, o.Scene)
	}
	if o.Scene != "" && o.Scene != "0" {
		fail.With("no scene %q: only glTF files have several", o.Scene)
	}
	return read(src, f)
}

// checkDownload refuses what a failed download leaves in a model's place.
func checkDownload(head []byte) {
	switch {
	case len(head) == 0:
		fail.With("the file is empty")
	case strings.HasPrefix(string(head), "version https://git-lfs"):
		fail.With(`the file is a Git LFS pointer, not the model: run "git lfs pull"`)
	case webPage.Match(head):
		fail.With("the file is a web page, not the model: download the raw file")
	}
}

// explainForeign replaces the error of a file that could not be read, if its format is the reason.
func explainForeign(name string, head []byte, err error) error {
	for _, f := range foreignFormats {
		if !errors.Is(err, ErrLimit) && (f.signature.Match(head) || f.extension.MatchString(name)) {
			return fmt.Errorf("it is %s file, which is not supported: %s", f.name, f.advice)
		}
	}
	return err
}

// formatOf returns the usual extension of a file's format.
func formatOf(f *source.File) string {
	extension := strings.ToLower(path.Ext(f.Name))
	if slices.Contains(Extensions(), extension) {
		return extension
	}
	if stl.CountExplains(f) {
		return ".stl"
	}
	for _, s := range signatures {
		if s.pattern.Match(headOf(f)) {
			return s.extension
		}
	}
	fail.With("it is not a glTF, GLB, OBJ, STL, PLY, 3MF, SOG or SPZ file")
	return ""
}
