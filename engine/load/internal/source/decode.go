package source

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"math"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/jpeg"
	"github.com/facet/facet/engine/load/internal/ktx2"
	"github.com/facet/facet/engine/load/internal/tga"
)

// densest is the most pixels that a byte can hold, in the formats that have such a bound.
var densest = map[string]int64{
	"png":  1032 * 8, // deflate's best ratio, at one bit a pixel
	"jpeg": 64 * 8,   // one bit a block
	"bmp":  8,
	"tga":  64, // a run of 128 in two bytes
}

// measure finds an image's format, and checks the size that it claims.
func (img *Image) measure(f *File) {
	f.quiet, img.Place = true, f.Place()
	img.identify(f)
	fail.On(img.source.Limits.CheckPixels(img.size.X, img.size.Y))
	pixels := int64(img.size.X) * int64(img.size.Y)
	if most := densest[img.format]; most > 0 && pixels/most > f.Size {
		fail.With("%d bytes cannot hold %dx%d pixels", f.Size, img.size.X, img.size.Y)
	}
	img.bytes = f.Size
	img.work = pixels + 16*f.Size // a byte of input takes about as long as 16 pixels
}

// identify reads an image's format, size and need of memory from its header.
func (img *Image) identify(f *File) {
	head := bytes.Clone(f.Peek(max(ktx2.HeaderSize, tga.HeaderSize)))
	if bytes.HasPrefix(head, []byte(ktx2.Magic)) {
		img.size = fail.Or(ktx2.Size(head))
		img.format, img.memory = "ktx2", ktx2.Memory(head)
		return
	}
	config, format, err := image.DecodeConfig(f)
	img.format, img.size = format, image.Pt(config.Width, config.Height)
	if size, ok := tga.Size(head); ok && errors.Is(err, image.ErrFormat) {
		img.format, img.size, err = "tga", size, nil
	} else if errors.Is(err, image.ErrFormat) {
		refuseImage(head)
	}
	fail.On(err)
	img.memory = int64(img.size.X) * int64(img.size.Y) * bytesPerPixel(config.ColorModel)
}

// foreignImages are formats that are known only in order to name them. A program may still register
// a decoder for one with package image.
var foreignImages = []struct{ name, signature string }{{"AVIF", "ftypavi"}, {"DDS", "DDS |"}, {"OpenEXR", "v/1\x01"}}

func refuseImage(head []byte) {
	for _, f := range foreignImages {
		if bytes.Contains(head[:min(len(head), 12)], []byte(f.signature)) {
			fail.With("%s images are not supported: convert it to PNG, JPEG or WebP", f.name)
		}
	}
	fail.With("it is not a PNG, JPEG, WebP, KTX2, TGA, BMP, GIF or TIFF image")
}

func (img *Image) decode(f *File) {
	switch s := img.source; img.format {
	case "ktx2":
		img.pixels = fail.Or(ktx2.Decode(s.ctx, f.ReadAll()))
		return
	case "tga":
		img.pixels = fail.Or(tga.Decode(s.ctx, f.ReadAll()))
		return
	case "jpeg":
		if pixels, err := jpeg.Decode(s.ctx, f, img.size, s.Reserve); !errors.Is(err, errors.ErrUnsupported) {
			img.pixels = fail.Or(pixels, err)
			return
		}
		f = f.Reopen()
		defer f.Close()
	}
	pixels, format, err := image.Decode(f)
	if fail.On(err); pixels.Bounds().Empty() {
		fail.With("the image has no pixels")
	}
	if format == "webp" {
		toFullRange(pixels)
	}
	img.pixels = pixels
}

func bytesPerPixel(m color.Model) int64 {
	if m == color.RGBA64Model || m == color.NRGBA64Model {
		return 8
	}
	return 4
}

// toFullRange stretches lossy WebP's luma from 16..235 and chroma from 16..240 to the 0..255 that
// Go's YCbCr types assume.
func toFullRange(img image.Image) {
	var planes *image.YCbCr
	switch img := img.(type) {
	case *image.YCbCr:
		planes = img
	case *image.NYCbCrA:
		planes = &img.YCbCr
	default:
		return
	}
	stretch(planes.Y, 16, 0, 219)
	stretch(planes.Cb, 128, 128, 224)
	stretch(planes.Cr, 128, 128, 224)
}

// stretch moves the level from to the level to, and widens span levels to 255.
func stretch(plane []byte, from, to, span int) {
	var table [256]byte
	for i := range table {
		table[i] = byte(min(max(math.Round(float64((i-from)*255)/float64(span))+float64(to), 0), 255))
	}
	for i, v := range plane {
		plane[i] = table[v]
	}
}
