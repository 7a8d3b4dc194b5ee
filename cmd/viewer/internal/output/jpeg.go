package output

import (
	"image"
	"image/draw"
	"image/jpeg"
	"io"
)

// JPEG encodes a picture over white, since the format has no transparency.
func JPEG(w io.Writer, picture *image.NRGBA) error {
	flat := (*image.RGBA)(picture) // which an opaque picture is, byte for byte
	if !picture.Opaque() {
		flat = image.NewRGBA(picture.Rect)
		draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(flat, flat.Rect, picture, flat.Rect.Min, draw.Over)
	}
	return jpegMark.write(w, func(w io.Writer) error { return jpeg.Encode(w, flat, &jpeg.Options{Quality: 92}) })
}
