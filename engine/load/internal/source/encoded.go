package source

import (
	"bytes"
	"errors"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A Place is where some bytes lie in one of this computer's files, as that was when it was opened.
// The zero value is no place.
type Place struct {
	// Offset counts from the start of the file.
	Offset int64

	path string
	info fs.FileInfo
}

// Place returns that of the next byte, if the file is one of this computer's.
func (f *File) Place() Place {
	path, err := filepath.Abs(f.Name)
	if f.info == nil || !f.source.folder.host || err != nil {
		return Place{}
	}
	return Place{f.Size - f.left, path, f.info}
}

// read reads the bytes again after the load. It takes no other file than the one that was admitted.
func (p Place) read(n int64) ([]byte, error) {
	now, err := os.Stat(p.path)
	if err != nil || !os.SameFile(now, p.info) || now.Size() != p.info.Size() || !now.ModTime().Equal(p.info.ModTime()) {
		return nil, errors.New("its file has changed or gone since it was loaded")
	}
	file, err := os.Open(p.path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer file.Close()
	data := make([]byte, n)
	_, err = file.ReadAt(data, p.Offset)
	return data, withoutPath(err)
}

// encoded returns the Encoded field for textures of a decoded image. Few scenes are ever saved, so
// bytes that can be read again are not held until they are asked for. From then on they are, since
// the save may replace their file.
func (img *Image) encoded() func(image.Image) ([]byte, error) {
	if img.reread != nil || img.format != "png" && img.format != "jpeg" {
		return img.reread
	}
	place, size, decoded := img.Place, img.bytes, img.pixels
	read := sync.OnceValues(func() ([]byte, error) { return place.read(size) })
	if place.info == nil {
		f := img.open()
		defer f.Close()
		f.quiet = true
		img.source.Reserve(size)
		data := bytes.Clone(f.ReadAll()) // it may be part of a larger buffer, or the caller's
		read = func() ([]byte, error) { return data, nil }
	}
	img.reread = func(of image.Image) ([]byte, error) {
		if of != decoded {
			return nil, nil
		}
		return read()
	}
	return img.reread
}
