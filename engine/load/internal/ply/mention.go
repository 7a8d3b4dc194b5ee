package ply

import (
	"strings"

	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
)

// MentionFiles mentions the textures that the header names, even if the rest of it is broken.
func MentionFiles(src *source.Source, f *source.File) {
	for s := scan.New(f); s.Next(); s.SkipLine() {
		keyword := string(s.Keyword())
		if keyword == "end_header" {
			return
		}
		if keyword == "comment" && string(s.Keyword()) == "texturefile" {
			src.Mention(f.Name, strings.Trim(s.Rest(), `"`))
		}
	}
}
