package output

import (
	"bytes"
	"io"
	"os"
)

// A mark tells a picture that the viewer made from a photograph. It is the last thing before the end
// of the file, where no editor would leave it, so a picture that someone has worked on has none.
type mark struct{ text, end string }

var (
	// An empty private chunk, of the kind that editors must drop.
	pngMark = mark{"\x00\x00\x00\x00faCT\xc1\x4e\x5f\xff", "\x00\x00\x00\x00IEND\xae\x42\x60\x82"}
	// The others are comments.
	jpegMark = mark{"\xff\xfe\x00\x0eFacet viewer", "\xff\xd9"}
	gifMark  = mark{"\x21\xfe\x0cFacet viewer\x00", "\x3b"}
)

// hdrMark starts a Radiance picture, which has no place for a mark at its end.
const hdrMark = "#?RADIANCE\nSOFTWARE=Facet viewer\n"

// write writes the file that encode makes, with the mark in it.
func (m mark) write(w io.Writer, encode func(io.Writer) error) error {
	var file bytes.Buffer
	if err := encode(&file); err != nil {
		return err
	}
	file.Truncate(file.Len() - len(m.end))
	file.WriteString(m.text + m.end)
	_, err := file.WriteTo(w)
	return err
}

// isMarked reports whether the viewer made a file.
func isMarked(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	holds := func(text string, offset int64, whence int) bool {
		found := make([]byte, len(text))
		if _, err := file.Seek(offset, whence); err == nil {
			_, _ = io.ReadFull(file, found) // what is not read does not match
		}
		return string(found) == text
	}
	for _, m := range []mark{pngMark, jpegMark, gifMark} {
		if tail := m.text + m.end; holds(tail, -int64(len(tail)), io.SeekEnd) {
			return true
		}
	}
	return holds(hdrMark, 0, io.SeekStart)
}
