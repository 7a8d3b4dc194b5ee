package gltf

import (
	"maps"
	"strconv"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/meshopt"
	"github.com/facet/facet/engine/load/internal/source"
)

// view returns the bytes of buffer view i, decompressed. Buffers are read only when a view needs
// them, so those that stand in for compressed data never are.
func (l *loader) view(i int) []byte {
	v := at(l.doc.BufferViews, i, "buffer view")
	return l.views.get(i, func(int) []byte {
		defer fail.In("buffer view", i)
		var c compressedView
		if extension(v.Extensions, "KHR_meshopt_compression", &c) || extension(v.Extensions, "EXT_meshopt_compression", &c) {
			return l.decompress(c)
		}
		return l.slice(v.Buffer, v.ByteOffset, v.ByteLength)
	})
}

type compressedView struct {
	Buffer, ByteOffset, ByteLength int
	meshopt.Format
}

func (l *loader) decompress(c compressedView) []byte {
	data := l.slice(c.Buffer, c.ByteOffset, c.ByteLength)
	defer fail.In("meshopt")
	l.charge(int64(fail.Or(c.Size(len(data)))))
	return fail.Or(c.Decode(l.src.Context(), data))
}

// slice returns a part of a buffer.
func (l *loader) slice(buffer, offset, length int) []byte {
	data := l.buffers.get(buffer, l.readBuffer)
	if offset < 0 || length < 0 || offset > len(data) || length > len(data)-offset {
		fail.With("%d bytes at offset %d do not fit in buffer %d, which has %d", length, offset, buffer, len(data))
	}
	return data[offset : offset+length]
}

func (l *loader) readBuffer(i int) (data []byte) {
	b := at(l.doc.Buffers, i, "buffer")
	defer fail.In("buffer", i)
	switch uri := l.dataURI(b.URI); {
	case uri != nil:
		data = l.decodeDataURI(uri)
	case b.URI != "":
		file := l.readSibling(b.URI)
		data = file.data
		l.places.set(i, file.place)
	case i == 0:
		data = l.readBinaryChunk()
	default:
		fail.With("it has no URI")
	}
	if len(data) < b.ByteLength {
		fail.With("it is cut short: it claims %d bytes and has %d", b.ByteLength, len(data))
	}
	return data
}

// A sibling is a buffer in a file of its own.
type sibling struct {
	place source.Place
	data  []byte
}

func (l *loader) readSibling(uri string) sibling {
	defer fail.In(strconv.Quote(uri))
	return l.files.get(fail.Or(l.src.Find(l.file.Name, uri)), func(name string) sibling {
		f := l.src.Open(name)
		defer f.Close()
		return sibling{f.Place(), f.ReadAll()}
	})
}

// releaseBuffers lets the images that are still being decoded have the memory of the buffers beside
// the file. One that a fallback image needs is read again, which a binary chunk cannot be.
func (l *loader) releaseBuffers() {
	l.heldExtras = nil // they lie in the file's bytes
	maps.DeleteFunc(l.buffers, func(i int, _ []byte) bool { return l.doc.Buffers[i].URI != "" })
	l.files, l.views = nil, nil
}

// inputBytes returns the size of the file and of the buffers beside it, without reading them.
func (l *loader) inputBytes() int64 {
	total, counted := l.file.Size, map[string]bool{}
	for _, b := range l.doc.Buffers {
		if b.URI == "" || l.dataURI(b.URI) != nil {
			continue
		}
		if name, err := l.src.Find(l.file.Name, b.URI); err == nil && !counted[name] {
			total, counted[name] = total+l.src.Size(name), true
		}
	}
	return total
}

// dataURI returns the text of uri if it holds its data itself, and otherwise nil.
func (l *loader) dataURI(uri string) []byte {
	if number, ok := strings.CutPrefix(uri, heldURI); ok {
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(l.uris) {
			return l.uris[i]
		}
	}
	if text := []byte(uri); isDataURI(text) {
		return text
	}
	return nil
}
