package gltf

import (
	"bytes"
	"encoding/json"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
)

// MentionFiles mentions the file of every "uri". It looks only at the JSON's strings, so it also finds
// those of extensions that are not supported, and of a document that is broken.
func MentionFiles(src *source.Source, f *source.File) {
	text := (&loader{src: src, file: f}).readJSON()
	if bytes.IndexByte(text[:min(len(text), 4)], 0) >= 0 { // UTF-16; any other text needs no copy
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	var previous []byte
	for count := 0; ; count++ {
		start := bytes.IndexByte(text, '"')
		if src.Poll(count); start < 0 {
			return
		}
		between, token := text[:start], text[start:start+tokenLength(text[start:])]
		if bytes.EqualFold(previous, []byte(`"uri"`)) && string(bytes.TrimSpace(between)) == ":" && !isDataURI(token[1:]) {
			var uri string
			if json.Unmarshal(token, &uri) != nil {
				uri = string(bytes.Trim(token, `"`)) // such as a Windows path whose backslashes are not escaped
			}
			src.Mention(f.Name, uri)
			fail.On(src.Err())
		}
		previous, text = token, text[start+len(token):]
	}
}
