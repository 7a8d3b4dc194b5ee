package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"slices"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/render"
)

// An Image is a picture that has been asked for. Ask for all of a model's images before waiting for
// any: all are then held to the limits before one is decoded, and are decoded side by side.
type Image struct {
	// Place is where its bytes can be read again, if anywhere.
	Place Place

	source *Source
	name   string
	open   func() *File
	format string
	size   image.Point
	bytes  int64         // of its file
	memory int64         // that decoding takes
	work   int64         // how long decoding takes, compared with other images
	done   chan struct{} // closed once pixels or err is set
	pixels image.Image
	err    error
	reread func(image.Image) ([]byte, error) // see Image.encoded
}

// ImageFile asks for the image that the file named from refers to as ref. References to the same
// file share one Image.
func (s *Source) ImageFile(from, ref string) *Image {
	name, err := s.Find(from, ref)
	if err != nil || s.images[name] == nil {
		s.images[name] = s.newImage(ref, func() *File { return s.open(fail.Or(name, err)) })
	}
	return s.images[name]
}

// ImageFrom asks for the image whose bytes get returns. If that fails, the image is a broken one.
func (s *Source) ImageFrom(name string, get func() []byte) *Image {
	var data []byte
	err := fail.Try(func() { data = get() })
	return s.newImage(name, func() *File { return s.hold(name, fail.Or(data, err)) })
}

func (s *Source) newImage(name string, open func() *File) *Image {
	img := &Image{source: s, name: name, open: open, done: make(chan struct{})}
	img.read(img.measure)
	s.queued = append(s.queued, img)
	return img
}

// Memory returns the bytes that decoding the image will take, as its header says.
func (img *Image) Memory() int64 { return img.memory }

// read opens the image's file for use, unless the image has an error. A failure becomes its error.
func (img *Image) read(use func(*File)) {
	// Most decoders are other people's code, on goroutines where no caller could recover.
	defer func() {
		if p := recover(); p != nil {
			img.err = fmt.Errorf("the image is broken: %v", p)
		}
	}()
	defer fail.Catch(&img.err)
	if img.err == nil {
		f := img.open()
		defer f.Close()
		use(f)
	}
}

// StartImages starts to decode, in the background, the images that have been asked for. If they are
// over a limit, it fails and decodes none.
func (s *Source) StartImages() {
	for _, img := range s.queued {
		img.failIfFatal(img.err)
	}
	if len(s.queued) == 0 {
		return
	}
	groups := s.groupCopies(s.queued)
	for _, group := range groups {
		if first := group[0]; first.err == nil {
			s.progress.add(0, first.bytes)
			first.failIfFatal(fail.Try(func() { s.Reserve(first.memory) }))
		}
	}
	s.queued = nil
	// With the slowest first, the cores finish together.
	slices.SortStableFunc(groups, func(a, b []*Image) int { return cmp.Compare(b[0].work, a[0].work) })
	s.decoding.Go(func() {
		_ = parallel.For(s.ctx, len(groups), func(i int) { // Wait notices the context itself
			first := groups[i][0]
			first.read(first.decode)
			pixels, err := first.pixels, first.err
			for _, img := range groups[i] {
				img.pixels, img.err = pixels, err
				close(img.done)
			}
		})
	})
}

// groupCopies puts images whose files are equal together, since many exporters write a texture
// again for each material. It reads only files whose size is another's too.
func (s *Source) groupCopies(images []*Image) (groups [][]*Image) {
	ofSize := map[int64]int{}
	for _, img := range images {
		ofSize[img.bytes]++
	}
	digests := make([]string, len(images))
	_ = parallel.For(s.ctx, len(images), func(i int) { // Wait notices the context itself
		if img := images[i]; ofSize[img.bytes] > 1 {
			img.read(func(f *File) {
				f.quiet = true
				hash := sha256.New()
				fail.Or(io.Copy(hash, f))
				digests[i] = string(hash.Sum(nil))
			})
		}
	})
	places := map[string]int{} // in groups, by digest
	for i, img := range images {
		if place, seen := places[digests[i]]; seen && digests[i] != "" {
			groups[place] = append(groups[place], img)
		} else {
			places[digests[i]], groups = len(groups), append(groups, []*Image{img})
		}
	}
	return groups
}

// A textureKey is all that tells one texture from another.
type textureKey struct {
	image       image.Image
	wraps       [2]render.Wrap
	filters     [3]render.TextureFilter
	linearColor bool
}

// Share returns the load's first texture that has the image and the sampling of t, so that the
// renderer prepares equal textures once. The caller must not change the result.
func (s *Source) Share(t *render.Texture) *render.Texture {
	key := textureKey{t.Image, [...]render.Wrap{t.WrapU, t.WrapV}, [...]render.TextureFilter{t.MagFilter, t.MinFilter, t.MipFilter}, t.LinearColor}
	if s.textures[key] == nil {
		s.textures[key] = t
		if from := s.decoded[t.Image]; from != nil {
			t.Encoded = from.encoded()
		}
	}
	return s.textures[key]
}

// Wait is [Image.Pixels] for a texture: one that is missing or broken gives a warning and nil.
func (img *Image) Wait() image.Image {
	pixels, err := img.Pixels()
	if err != nil {
		img.source.Warn("texture %q is left out: %v", img.name, err)
	}
	return pixels
}

// Pixels waits for the image, and returns it in its decoder's own type; equal files give the same
// value. A limit or the context makes it fail.
func (img *Image) Pixels() (image.Image, error) {
	s := img.source
	s.StartImages()
	select {
	case <-s.ctx.Done():
		fail.On(s.Err())
	case <-img.done:
	}
	img.failIfFatal(img.err)
	if img.pixels != nil && s.decoded[img.pixels] == nil {
		s.decoded[img.pixels] = img
	}
	return img.pixels, img.err
}

// failIfFatal fails with an error of the image's if that must end the load.
func (img *Image) failIfFatal(err error) {
	if img.source.Fatal(err) {
		fail.On(img.source.Err(), fmt.Errorf("texture %q: %w", img.name, err))
	}
}
