package source

import (
	"fmt"
	"image"
	"io"
)

// An Image is being decoded in the background. Ask for all of a model's images early, and wait for
// them last.
type Image struct {
	source *Source
	name   string
	done   chan struct{}
	pixels image.Image
	err    error
}

// ImageFile starts to decode the image that the file named from refers to as ref. References to
// the same file share one Image.
func (s *Source) ImageFile(from, ref string) *Image {
	name, err := s.Find(from, ref)
	if err != nil {
		return s.FailedImage(ref, err)
	}
	if img := s.images[name]; img != nil {
		return img
	}
	_, info, err := s.folder.resolve(name, false)
	if err != nil {
		return s.FailedImage(ref, err)
	}
	s.progress.add(0, info.Size())
	s.images[name] = s.startImage(ref, info.Size(), func() (io.Reader, func(), error) {
		f, err := s.open(name)
		if err != nil {
			return nil, nil, err
		}
		return f, f.Close, nil
	})
	return s.images[name]
}

// ImageBytes starts to decode data, which must not change. The name is for warnings.
func (s *Source) ImageBytes(name string, data []byte) *Image {
	s.progress.add(0, int64(len(data)))
	return s.startImage(name, int64(len(data)), func() (io.Reader, func(), error) {
		return &memoryFile{s, data}, func() {}, nil
	})
}

// FailedImage returns an image whose bytes could not be had, because of err.
func (s *Source) FailedImage(name string, err error) *Image {
	img := &Image{source: s, name: name, done: make(chan struct{}), err: err}
	close(img.done)
	return img
}

func (s *Source) startImage(name string, size int64, open func() (io.Reader, func(), error)) *Image {
	img := &Image{source: s, name: name, done: make(chan struct{})}
	s.decoding.Go(func() {
		defer close(img.done)
		s.decoders <- struct{}{}
		defer func() { <-s.decoders }()
		r, closeFile, err := open()
		if err != nil {
			img.err = err
			return
		}
		defer closeFile()
		img.pixels, img.err = s.decodeImage(r, size)
	})
	return img
}

// Wait returns the image in its decoder's own type. One that is missing or broken gives a warning
// and nil. An error, from a limit or the context, ends the load.
func (img *Image) Wait() (image.Image, error) {
	<-img.done
	switch {
	case img.err == nil:
		return img.pixels, nil
	case img.source.Fatal(img.err):
		if err := img.source.Err(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("texture %q: %w", img.name, img.err)
	}
	img.source.Warn("texture %q is left out: %v", img.name, img.err)
	return nil, nil
}

// A memoryFile reads bytes as a [File] would, so that a decoder stops with the context.
type memoryFile struct {
	source *Source
	data   []byte
}

func (m *memoryFile) Read(p []byte) (int, error) {
	if err := m.source.Err(); err != nil {
		return 0, err
	}
	if len(m.data) == 0 {
		return 0, io.EOF
	}
	n := copy(p, m.data)
	m.data = m.data[n:]
	m.source.progress.add(int64(n), 0)
	return n, nil
}
