package obj

import (
	"cmp"
	"fmt"
	"image"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/render"
)

// bytesPerMaterial is about what a material takes, from its description to its layers.
const bytesPerMaterial = 2048

var (
	trailingComment = regexp.MustCompile(`\s#.*`)
	// Where one name of several ends, since names may hold spaces.
	libraryEnd = regexp.MustCompile(`(?i)(\.mtl"?)\s+`)
)

// A library finds the materials that an OBJ file uses. It reads the MTL files last, because a file
// may name them anywhere, and keeps only what is used.
type library struct {
	source *source.Source
	model  *model.Model
	file   string

	lines   []string          // what follows each mtllib
	names   []string          // of the materials in use, by number; the first is none
	numbers map[string]uint32 // the reverse

	read      map[string]bool
	described map[string]*description // by every spelling that may match a name in use
	miscoded  string                  // a material's name that is not UTF-8, which may be why one is not found
}

func newLibrary(src *source.Source, m *model.Model, file string) *library {
	return &library{
		source: src, model: m, file: file, names: []string{""}, numbers: map[string]uint32{"": 0},
		read: map[string]bool{}, described: map[string]*description{},
	}
}

// mention notes an mtllib statement. Some exporters repeat it for each object.
func (l *library) mention(line string) {
	if len(l.lines) == 0 || l.lines[len(l.lines)-1] != line {
		l.lines = model.Append(l.model, l.lines, line)
	}
}

// use returns the number of the material with this name.
func (l *library) use(name string) uint32 {
	number, known := l.numbers[name]
	if !known {
		l.source.Reserve(bytesPerMaterial)
		number = uint32(len(l.names))
		l.names, l.numbers[name] = append(l.names, name), number
	}
	return number
}

// spellings returns a name as it is, and as it is matched when that fails.
func spellings(name string) [2]string {
	loose := trailingComment.ReplaceAllString(name, "")
	return [2]string{name, "\n" + strings.ToLower(strings.Join(strings.Fields(strings.Trim(loose, `"`)), " "))}
}

// materials returns the materials by number, with nil for one that is not defined.
func (l *library) materials() []*render.Material {
	for _, name := range l.names[1:] {
		for _, spelling := range spellings(name) {
			l.described[spelling] = nil
		}
		fail.On(l.source.Err())
	}
	complete := l.readAll()
	descriptions := make([]*description, len(l.names))
	for i, name := range l.names[1:] {
		keys := spellings(name)
		d := cmp.Or(l.described[keys[0]], l.described[keys[1]])
		if descriptions[i+1] = d; d != nil {
			d.startImages(l.source)
		} else if complete && name != "(null)" && !strings.EqualFold(name, "default") && name != "None" {
			l.source.Warn("material %q is not defined", name)
			l.source.CheckName(name)
			l.source.CheckName(l.miscoded)
		}
		fail.On(l.source.Err())
	}
	l.revealInvisible(descriptions)
	materials := make([]*render.Material, len(l.names))
	textures := &textures{l.source, map[derivation]image.Image{}}
	for i, d := range descriptions {
		if l.source.Poll(i); d != nil {
			materials[i] = d.material(textures)
		}
	}
	return materials
}

// revealInvisible deals with "d 0". Some exporters write it for all that is opaque, taking d for
// transparency. Beside materials that show, it is taken at its word, as for a collision shape.
func (l *library) revealInvisible(descriptions []*description) {
	anyShows := slices.ContainsFunc(descriptions, func(d *description) bool { return d != nil && d.opacity() > 0 })
	for _, d := range descriptions {
		switch {
		case d == nil || d.opacity() > 0:
		case anyShows:
			l.source.Warn(`material %q has "d 0", and is invisible`, d.name)
		default:
			l.source.Warn(`every material has "d 0", which would show nothing: they are drawn opaque`)
			delete(d.values, "d")
		}
	}
}

// unquote takes the quotes and escapes off a file's name.
func unquote(ref string) string { return strings.ReplaceAll(strings.Trim(ref, "\" \t"), `\ `, " ") }

// libraryRefs returns the MTL files that follow an OBJ file's mtllib.
func libraryRefs(src *source.Source, file, line string) (refs []string) {
	if _, err := src.Find(file, line); err != nil {
		line = libraryEnd.ReplaceAllString(trailingComment.ReplaceAllString(line, ""), "$1\n")
	}
	for ref := range strings.SplitSeq(line, "\n") {
		if ref = unquote(ref); ref != "" {
			refs = append(refs, ref)
		}
	}
	return refs
}

// readAll reads the MTL files, and reports whether all were there.
func (l *library) readAll() (complete bool) {
	complete = true
	for _, line := range l.lines {
		for _, ref := range libraryRefs(l.source, l.file, line) {
			if !l.source.Optional(fmt.Sprintf("material library %q is left out", ref), func() { l.readFile(ref) }) {
				complete = false
			}
		}
	}
	if !complete {
		// People rename a model and its library together, and the line inside stays as it was.
		if err := fail.Try(func() { l.readFile(model.Name(l.file) + ".mtl") }); l.source.Fatal(err) {
			fail.On(err)
		}
	}
	return complete
}

func (l *library) readFile(ref string) {
	name := fail.Or(l.source.Find(l.file, ref))
	if l.read[name] {
		return
	}
	l.read[name] = true
	f := l.source.Open(name)
	defer f.Close()

	s := scan.New(f)
	s.Wavefront = true
	blender := strings.Contains(string(s.Ahead(len("# Blender"))), "Blender")
	var d *description // nil while the material is not in use
	for ; s.Next(); s.SkipLine() {
		keyword := string(s.Keyword())
		if keyword == "newmtl" {
			d = l.define(&description{name: s.Rest(), file: name, blender: blender})
		} else if d != nil {
			if err := d.set(keyword, s.Rest()); err != nil {
				l.source.Warn("%s: line %d is ignored: %v", path.Base(name), s.Line(), err)
			}
		}
	}
}

// define returns d if it is the first material to match a name in use, or else nil.
func (l *library) define(d *description) (wanted *description) {
	if !utf8.ValidString(d.name) {
		l.miscoded = d.name
	}
	for _, spelling := range spellings(d.name) {
		if earlier, inUse := l.described[spelling]; inUse && earlier == nil {
			l.described[spelling], wanted = d, d
		}
	}
	return wanted
}
