// Package archive reads the zip files that 3MF and SOG models come in, within a load's limits.
package archive

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"net/url"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
)

// bytesPerEntry is about what the zip reader keeps for each file that it lists.
const bytesPerEntry = 512

// An Archive is the zip file that holds a package's parts. No name in it leads to any other file.
type Archive struct {
	// Size is that of the file.
	Size int64

	src      *source.Source
	entries  map[string]*zip.File // by folded name
	top      string               // the folder that holds all of them, as when an unpacked model's is zipped again
	unpacked int64
}

// Open reads the list of the parts in a file of the named format.
func Open(src *source.Source, f *source.File, format string) *Archive {
	data := f.ReadAll()
	const entrySignature = "PK\x01\x02"
	src.Reserve(int64(bytes.Count(data, []byte(entrySignature))) * bytesPerEntry)
	reader, err := zip.NewReader(bytes.NewReader(data), f.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		fail.With("a %s file is a zip archive, and this one is cut short or broken: %w", format, err)
	}
	a := &Archive{src: src, entries: map[string]*zip.File{}, Size: f.Size}
	var common string // the start of all files' names, but for those that macOS adds
	for _, entry := range reader.File {
		name := Fold(entry.Name)
		a.entries[name] = entry
		if entry.Mode().IsDir() || strings.HasPrefix(name, "/__macosx/") {
			continue
		}
		common = cmp.Or(common, name)
		for !strings.HasPrefix(name, common) {
			common = common[:len(common)-1]
		}
	}
	a.top = path.Dir(common)
	return a
}

func (a *Archive) entry(name string) *zip.File {
	return cmp.Or(a.entries[Fold(name)], a.entries[a.top+Fold(name)])
}

// Fold evens out the ways to spell a part's name, which is a URI in which letter case does not count.
func Fold(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Has reports whether there is a part of this name.
func (a *Archive) Has(name string) bool { return a.entry(name) != nil }

// Open returns a part, once the size that it declares is known to be within the limits. No more than
// that is unpacked.
func (a *Archive) Open(name string) *source.File {
	entry := a.entry(name)
	if entry == nil {
		fail.With("the package has no such part")
	}
	size := int64(min(entry.UncompressedSize64, math.MaxInt64/2))
	a.unpacked += size
	fail.On(a.src.Limits.CheckFile(size), a.src.Limits.CheckExpansion(a.unpacked, a.Size))
	const densest = 1032 // Deflate's best ratio
	if size/densest > a.Size {
		fail.With("the archive is broken: it cannot hold a part of %d bytes", size)
	}
	return a.src.Unpacked(&checkedReader{fail.Or(entry.Open()), size}, size)
}

// A checkedReader follows an entry's last byte with one more read, at which its checksum is compared.
type checkedReader struct {
	io.ReadCloser
	left int64
}

func (r *checkedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if r.left -= int64(n); r.left == 0 && err == nil {
		_, err = r.ReadCloser.Read(make([]byte, 1))
	}
	return n, err
}

// ReadAll unpacks a part into memory.
func (a *Archive) ReadAll(name string) []byte {
	f := a.Open(name)
	defer f.Close()
	return f.ReadAll()
}
