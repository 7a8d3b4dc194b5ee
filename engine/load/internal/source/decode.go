package source

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"

	// The formats that textures come in.
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"
)

// densest is the most pixels that a byte can hold, in the formats that have such a bound.
var densest = map[string]int64{
	"png":  1032 * 8, // deflate's best ratio, at one bit a pixel
	"jpeg": 64 * 8,   // one bit a block
	"bmp":  8,
}

// decodeImage checks the size that an image claims, then decodes it.
func (s *Source) decodeImage(r io.Reader, size int64) (img image.Image, err error) {
	// No caller could recover from a decoder's panic on this goroutine.
	defer func() {
		if p := recover(); p != nil {
			img, err = nil, fmt.Errorf("the image is broken: %v", p)
		}
	}()
	var head bytes.Buffer
	config, format, err := image.DecodeConfig(io.TeeReader(r, &head))
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("it is not a PNG, JPEG, WebP, BMP, GIF or TIFF image")
	}
	if err != nil {
		return nil, err
	}
	if err := s.Limits.CheckPixels(config.Width, config.Height); err != nil {
		return nil, err
	}
	pixels := int64(config.Width) * int64(config.Height)
	if most := densest[format]; most > 0 && pixels/most > size {
		return nil, fmt.Errorf("%d bytes cannot hold %dx%d pixels", size, config.Width, config.Height)
	}
	if err := s.Reserve(pixels * bytesPerPixel(config.ColorModel)); err != nil {
		return nil, err
	}
	if img, _, err = image.Decode(bufio.NewReaderSize(io.MultiReader(&head, r), 32<<10)); err != nil {
		return nil, err
	}
	if img.Bounds().Empty() {
		return nil, errors.New("the image has no pixels")
	}
	if format == "webp" {
		toFullRange(img)
	}
	return img, nil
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
