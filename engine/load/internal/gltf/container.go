package gltf

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
)

// split returns a file's JSON, and the binary chunk if it is a GLB file that has one. It goes by
// the bytes present, since the length in the header is often a little off.
func split(file []byte) (text, bin []byte, err error) {
	const header, chunkHeader = 12, 8
	if !bytes.HasPrefix(file, []byte("glTF")) {
		return file, nil, nil
	}
	if len(file) < header+chunkHeader {
		return nil, nil, errors.New("the file is cut short inside its GLB header")
	}
	if version := binary.LittleEndian.Uint32(file[4:]); version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d is not supported, only version 2", version)
	}
	for rest := file[header:]; len(rest) >= chunkHeader && bin == nil; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeader])
		rest = rest[chunkHeader:]
		if size > int64(len(rest)) {
			if text == nil {
				return nil, nil, fmt.Errorf("the file is cut short: its JSON chunk claims %d bytes and has %d", size, len(rest))
			}
			size = int64(len(rest)) // the buffer's own length says whether anything is missing
		}
		switch {
		case text == nil && kind != "JSON":
			return nil, nil, errors.New("the first GLB chunk is not JSON")
		case text == nil:
			text = rest[:size]
		case kind == "BIN\x00":
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	return text, bin, nil
}

// decodeDataURI returns the bytes of a data URI, whatever media type it names.
func (l *loader) decodeDataURI(uri []byte) ([]byte, error) {
	mediaType, payload, ok := bytes.Cut(uri, []byte(","))
	if !ok {
		return nil, errors.New("its data URI has no comma")
	}
	if err := l.src.Reserve(int64(len(payload))); err != nil {
		return nil, err
	}
	if bytes.IndexByte(payload, '%') >= 0 {
		text, err := url.PathUnescape(string(payload))
		if err != nil {
			return nil, fmt.Errorf("its data URI is broken: %w", err)
		}
		payload = []byte(text)
	}
	if !bytes.HasSuffix(bytes.ToLower(mediaType), []byte(";base64")) {
		return payload, nil
	}
	data, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(payload, "=\r\n"))
	if err != nil {
		return nil, fmt.Errorf("its data URI is broken: %w", err)
	}
	return data, nil
}
