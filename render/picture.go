package render

import (
	"encoding/binary"
	"fmt"
	"image"
	imagedraw "image/draw"

	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
)

// These limits keep a pixel's position exact in a float32, and its number within a lane.
const (
	maxSide   = 1 << 16
	maxPixels = 1 << 28
)

func checkSize(size image.Point) error {
	if max(size.X, size.Y) > maxSide || int64(size.X)*int64(size.Y) > maxPixels {
		return fmt.Errorf("render: a picture of %dx%d is too large: the limit is %d pixels a side and %d in all", size.X, size.Y, maxSide, maxPixels)
	}
	return nil
}

// A picture is where finished pixels go: the caller's own memory, if its image is of a usual type.
type picture struct {
	pix           []uint8
	stride        int
	premultiplied bool
	spare         image.NRGBA
	indirect      bool
}

func (p *picture) open(dst imagedraw.Image) {
	p.premultiplied, p.indirect = false, false
	switch img := dst.(type) {
	case *image.NRGBA:
		p.pix, p.stride = img.Pix, img.Stride
	case *image.RGBA:
		p.pix, p.stride, p.premultiplied = img.Pix, img.Stride, true
	default:
		if p.spare.Rect != dst.Bounds() {
			p.spare = *image.NewNRGBA(dst.Bounds())
		}
		p.pix, p.stride, p.indirect = p.spare.Pix, p.spare.Stride, true
	}
}

func (p *picture) close(dst imagedraw.Image) {
	if p.pix = nil; p.indirect {
		imagedraw.Draw(dst, p.spare.Rect, &p.spare, p.spare.Rect.Min, imagedraw.Src)
	}
}

// storePixels paints the tile and puts it into the picture.
func (w *worker) storePixels() {
	t, p := &w.tile, &w.picture
	width := int(t.Last.X) + 1
	// In an empty tile, one column of blocks stands for all.
	columns, step := (width+3)/4, 16
	if !w.paint() && !w.background.Sky {
		columns, step = 1, 0
	}
	shade.Encode(&w.canvas, &w.background, &w.scene, t, columns, p.premultiplied)
	for y := range int(t.Last.Y) + 1 {
		row, from := p.pix[(t.Y+y)*p.stride+4*t.X:][:4*width], raster.Index(0, y)
		for ; len(row) >= 16; row, from = row[16:], from+step {
			four := w.canvas.Encoded[from:][:4]
			binary.LittleEndian.PutUint64(row, uint64(four[0])|uint64(four[1])<<32)
			binary.LittleEndian.PutUint64(row[8:], uint64(four[2])|uint64(four[3])<<32)
		}
		for ; len(row) > 0; row, from = row[4:], from+1 {
			binary.LittleEndian.PutUint32(row, w.canvas.Encoded[from])
		}
	}
}
