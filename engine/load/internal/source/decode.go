package source

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"

	// The formats that textures come in.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"github.com/facet/facet/engine/load/internal/jpeg"
)

// densest is the most pixels that a byte can hold, in the formats that have such a bound.
var densest = map[string]int64{
	"png":  1032 * 8, // deflate's best ratio, at one bit a pixel
	"jpeg": 64 * 8,   // one bit a block
	"bmp":  8,
}

// measure checks the size that an image claims, and reserves its memory.
func (img *Image) measure(f *File) error {
	f.quiet = true
	config, format, err := image.DecodeConfig(f)
	if errors.Is(err, image.ErrFormat) {
		return errors.New("it is not a PNG, JPEG, WebP, BMP, GIF or TIFF image")
	}
	if err != nil {
		return err
	}
	if err := img.source.Limits.CheckPixels(config.Width, config.Height); err != nil {
		return err
	}
	pixels := int64(config.Width) * int64(config.Height)
	if most := densest[format]; most > 0 && pixels/most > f.Size {
		return fmt.Errorf("%d bytes cannot hold %dx%d pixels", f.Size, config.Width, config.Height)
	}
	img.source.progress.add(0, f.Size)
	img.format, img.size, img.bytes = format, image.Pt(config.Width, config.Height), f.Size
	img.work = pixels + 16*f.Size // a byte of input takes about as long as 16 pixels
	return img.source.Reserve(pixels * bytesPerPixel(config.ColorModel))
}

func (img *Image) decode() error {
	if img.format == "jpeg" {
		if err := img.read(img.decodeJPEG); !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return img.read(img.decodeAny)
}

func (img *Image) decodeJPEG(f *File) (err error) {
	img.pixels, err = jpeg.Decode(img.source.ctx, f, img.size, img.source.Reserve)
	return err
}

func (img *Image) decodeAny(f *File) error {
	pixels, format, err := image.Decode(f)
	if err != nil {
		return err
	}
	if pixels.Bounds().Empty() {
		return errors.New("the image has no pixels")
	}
	if format == "webp" {
		toFullRange(pixels)
	}
	img.pixels = pixels
	return nil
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
