// Package archive reads the zip files that 3MF and SOG models come in, within a load's limits.
package archive

import (
	"bytes"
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
	for _, entry := range reader.File {
		a.entries[Fold(entry.Name)] = entry
	}
	return a
}

// Fold evens out the ways to spell a part's name, which is a URI in which letter case does not count.
func Fold(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		name = plain
	}
	return strings.ToLower(path.Clean("/" + strings.ReplaceAll(name, `\`, "/")))
}

// Has reports whether there is a part of this name.
func (a *Archive) Has(name string) bool { return a.entries[Fold(name)] != nil }

// Open returns a part, once the size that it declares is known to be within the limits. No more than
// that is unpacked.
func (a *Archive) Open(name string) *source.File {
	entry := a.entries[Fold(name)]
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
