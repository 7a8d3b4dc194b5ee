package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/url"

	"github.com/facet/facet/engine/load/internal/fail"
)

const glbHeader, chunkHeader = 12, 8

// readJSON returns the JSON of a file of either kind. The rest of a GLB file stays unread until the
// JSON has passed the limits. It goes by the bytes present, since the length in the header is often
// a little off.
func (l *loader) readJSON() []byte {
	head := l.file.Peek(glbHeader + chunkHeader)
	if !bytes.HasPrefix(head, []byte("glTF")) {
		return l.file.ReadAll()
	}
	if len(head) < glbHeader+chunkHeader {
		fail.With("the file is cut short inside its GLB header")
	}
	if version := binary.LittleEndian.Uint32(head[4:]); version != 2 {
		refuseVersion(fmt.Sprint("GLB version ", version), version == 1)
	}
	l.file.Take(glbHeader)
	kind, size := l.nextChunk()
	if kind != "JSON" {
		fail.With("the first GLB chunk is not JSON")
	}
	if size > l.file.Left() {
		fail.With("the file is cut short: its JSON chunk claims %d bytes and has %d", size, l.file.Left())
	}
	return l.file.Take(size)
}

// readBinaryChunk goes on where readJSON stopped.
func (l *loader) readBinaryChunk() []byte {
	for {
		if l.file.Left() < chunkHeader {
			fail.With("it has no URI, and the file has no binary chunk")
		}
		kind, size := l.nextChunk()
		l.places.set(0, l.file.Place())
		// The buffer's own length says whether anything is missing.
		if data := l.file.Take(min(size, l.file.Left())); kind == "BIN\x00" {
			return data
		}
	}
}

func (l *loader) nextChunk() (kind string, size int64) {
	head := l.file.Take(chunkHeader)
	return string(head[4:]), int64(binary.LittleEndian.Uint32(head))
}

// decodeDataURI returns the bytes of a data URI, whatever media type it names.
func (l *loader) decodeDataURI(uri []byte) []byte {
	mediaType, payload, ok := bytes.Cut(uri, []byte(","))
	if !ok {
		fail.With("its data URI has no comma")
	}
	l.src.Reserve(int64(len(payload)))
	defer fail.In("its data URI is broken")
	if bytes.IndexByte(payload, '%') >= 0 {
		payload = []byte(fail.Or(url.PathUnescape(string(payload))))
	}
	if !bytes.HasSuffix(bytes.ToLower(mediaType), []byte(";base64")) {
		return payload
	}
	return fail.Or(base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(payload, "=\r\n")))
}
