package gltf

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/facet/facet/engine/load/internal/meshopt"
)

// A view is a buffer view's bytes, decompressed. A stride of zero means no gaps.
type view struct {
	data   []byte
	stride int
}

// view returns buffer view i. Buffers are read only when a view needs them, so those that stand in
// for compressed data never are.
func (l *loader) view(i int) (view, error) {
	v, err := at(l.doc.BufferViews, i, "buffer view")
	if err != nil {
		return view{}, err
	}
	data, err := l.views.get(i, func(int) ([]byte, error) {
		for _, name := range []string{"KHR_meshopt_compression", "EXT_meshopt_compression"} {
			var c compressedView
			if ok, err := extension(v.Extensions, name, &c); err != nil {
				return nil, err
			} else if ok {
				return l.decompress(c)
			}
		}
		return l.slice(v.Buffer, v.ByteOffset, v.ByteLength)
	})
	return view{data, v.ByteStride}, within("buffer view", i, err)
}

type compressedView struct {
	Buffer, ByteOffset, ByteLength int
	meshopt.Format
}

func (l *loader) decompress(c compressedView) ([]byte, error) {
	data, err := l.slice(c.Buffer, c.ByteOffset, c.ByteLength)
	if err != nil {
		return nil, err
	}
	size, err := c.Size(len(data))
	if err == nil {
		err = l.charge(int64(size))
	}
	if err == nil {
		data, err = c.Decode(l.src.Context(), data)
	}
	if err != nil {
		return nil, fmt.Errorf("meshopt: %w", err)
	}
	return data, nil
}

// slice returns a part of a buffer.
func (l *loader) slice(buffer, offset, length int) ([]byte, error) {
	if _, err := at(l.doc.Buffers, buffer, "buffer"); err != nil {
		return nil, err
	}
	data, err := l.buffers.get(buffer, l.readBuffer)
	if err != nil {
		return nil, within("buffer", buffer, err)
	}
	if offset < 0 || length < 0 || offset > len(data) || length > len(data)-offset {
		return nil, fmt.Errorf("%d bytes at offset %d do not fit in buffer %d, which has %d", length, offset, buffer, len(data))
	}
	return data[offset : offset+length], nil
}

func (l *loader) readBuffer(i int) (data []byte, err error) {
	b := l.doc.Buffers[i]
	switch uri := l.dataURI(b.URI); {
	case uri != nil:
		data, err = l.decodeDataURI(uri)
	case b.URI != "":
		if data, err = l.readSibling(b.URI); err != nil {
			err = fmt.Errorf("%q: %w", b.URI, err)
		}
	case i == 0:
		data, err = l.readBinaryChunk()
	default:
		err = errors.New("it has no URI")
	}
	if err == nil && len(data) < b.ByteLength {
		err = fmt.Errorf("it is cut short: it claims %d bytes and has %d", b.ByteLength, len(data))
	}
	return data, err
}

func (l *loader) readSibling(uri string) ([]byte, error) {
	name, err := l.src.Find(l.file.Name, uri)
	if err != nil {
		return nil, err
	}
	return l.files.get(name, func(name string) ([]byte, error) {
		f, err := l.src.Open(name)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		return f.ReadAll()
	})
}

// releaseBuffers lets the images that are still being decoded have the memory of the buffers beside
// the file. One that a fallback image needs is read again, which a binary chunk cannot be.
func (l *loader) releaseBuffers() error {
	maps.DeleteFunc(l.buffers, func(i int, _ []byte) bool { return l.doc.Buffers[i].URI != "" })
	l.files, l.views = nil, nil
	return nil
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
