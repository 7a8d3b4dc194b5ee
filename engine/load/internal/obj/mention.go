package obj

import (
	"bytes"
	"regexp"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
)

// mapKeyword matches the MTL statements that name an image, drawn or not.
var mapKeyword = regexp.MustCompile(`^(map_.*|bump|norm|disp|decal|refl)$`)

// MentionFiles mentions an OBJ file's MTL files, and the images of all their materials.
func MentionFiles(src *source.Source, f *source.File) {
	seen := map[string]bool{} // lines, since some exporters repeat one for each object
	libraries := map[string]bool{}
	s := scan.New(f)
	for s.Wavefront = true; s.Next(); skipToM(s) {
		if string(s.Keyword()) != "mtllib" {
			continue
		}
		if line := s.Rest(); !seen[line] {
			seen[line] = true
			for _, ref := range libraryRefs(src, f.Name, line) {
				libraries[src.Mention(f.Name, ref)] = true
			}
		}
	}
	if libraries[""] { // as library.readAll does
		libraries[src.Mention(f.Name, model.Name(f.Name)+".mtl")] = true
	}
	delete(libraries, "")
	for name := range libraries {
		_ = fail.Try(func() { mentionImages(src, name) }) // the other libraries still count
	}
}

// skipToM goes on by a line, and by as many more as it can see to have no letter M. Vertices and faces
// have none, and so are passed many times as fast as they could be read.
func skipToM(s *scan.Scanner) {
	ahead, _, _ := bytes.Cut(s.Ahead(scan.MaxWord), []byte("m"))
	ahead, _, _ = bytes.Cut(ahead, []byte("M"))
	s.Bytes(max(bytes.LastIndexAny(ahead, "\r\n"), 0))
	s.SkipLine()
}

func mentionImages(src *source.Source, library string) {
	f := src.Open(library)
	defer f.Close()
	s := scan.New(f)
	for s.Wavefront = true; s.Next(); s.SkipLine() {
		if mapKeyword.Match(s.Keyword()) {
			if m := parseMap(s.Rest()); m.ref != "" {
				src.Mention(library, m.imageRef(src, library))
			}
		}
	}
}
