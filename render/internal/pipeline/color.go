package pipeline

import (
	"encoding/binary"
	"image"
	imagedraw "image/draw"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// ColorPass draws the picture. Each tile finds what its samples see, shades that, and stores its
// pixels: in the caller's own memory, if the image is of a usual type.
type ColorPass struct {
	pix    []uint8
	stride int
	format shade.Format
	spare  image.NRGBA
	light  LinearPicture // what Develop shows
}

// Draw fills dst, and returns the number of triangles that survived culling.
func (p *ColorPass) Draw(r *Runner, f *Frame, l Lighting, dst imagedraw.Image) (drawn int) {
	job := paintJob(f, l)
	job.counted = true
	return p.fill(r, job, dst)
}

// Develop fills dst with a picture of the frame that is there already, through the frame's tone map.
func (p *ColorPass) Develop(r *Runner, f *Frame, light LinearPicture, dst imagedraw.Image) {
	p.light = light
	p.fill(r, rasterJob{frame: f, camera: f.Camera, scene: f.Scene}, dst)
}

func (p *ColorPass) fill(r *Runner, job rasterJob, dst imagedraw.Image) (drawn int) {
	defer func() { p.pix, p.light = nil, LinearPicture{} }()
	switch img := dst.(type) {
	case *image.NRGBA:
		p.pix, p.stride, p.format = img.Pix, img.Stride, shade.Format{}
	case *image.RGBA:
		p.pix, p.stride, p.format = img.Pix, img.Stride, shade.Format{Premultiplied: true}
	case *image.NRGBA64:
		p.pix, p.stride, p.format = img.Pix, img.Stride, shade.Format{Deep: true}
	case *image.RGBA64:
		p.pix, p.stride, p.format = img.Pix, img.Stride, shade.Format{Premultiplied: true, Deep: true}
	default:
		if p.spare.Rect != dst.Bounds() {
			p.spare = *image.NewNRGBA(dst.Bounds())
		}
		drawn = p.fill(r, job, &p.spare)
		imagedraw.Draw(dst, p.spare.Rect, &p.spare, p.spare.Rect.Min, imagedraw.Src)
		return drawn
	}
	job.output = p
	return r.rasterize(job)
}

// noBackground is for a picture that holds its own.
var noBackground shade.Background

func (p *ColorPass) store(t tile) {
	r, background, painted := &t.raster, &noBackground, true
	left, width := int(r.Own.Left), int(r.Own.Right-r.Own.Left)+1
	columns, step := int(r.Own.Right)/4+1, 16
	if p.light.Pixels != nil {
		shade.Develop(&t.colors, p.light.Pixels, p.light.toned, t.pass.scene.ToneMap, r)
	} else {
		background, painted = t.paint(&t.pass.background)
	}
	if !painted && !background.Sky && background.Ground.Misses(r) {
		columns, step = 1, 0 // in an empty tile, one column of blocks stands for all
	}
	shade.Encode(&t.colors, background, &t.pass.scene, r, columns, &p.format)
	if cpu.IsBigEndian {
		for i, pixel := range t.colors.Encoded {
			t.colors.Encoded[i], t.colors.EncodedRest[i] = bits.ReverseBytes32(pixel), bits.ReverseBytes32(t.colors.EncodedRest[i])
		}
	}
	for y := int(r.Own.Top); y <= int(r.Own.Bottom); y++ {
		row, from := p.pix[(r.Y+y)*p.stride:], raster.Index(0, y)
		if p.format.Deep {
			copyDeepRow(row[8*(r.X+left):][:8*width], &t.colors, from, left, step)
		} else {
			copyRow(row[4*(r.X+left):][:4*width], bytesOf(t.colors.Encoded[from:]), 4*left, 4*step)
		}
	}
}

func copyDeepRow(row []uint8, c *shade.ColorBuffer, from, skip, step int) {
	for x := range len(row) / 8 {
		at := from + (x+skip)/4*step + (x+skip)%4
		binary.NativeEndian.PutUint32(row[8*x:], c.Encoded[at])
		binary.NativeEndian.PutUint32(row[8*x+4:], c.EncodedRest[at])
	}
}

// copyRow copies a row of a tile's blocks, which has 16 bytes in each and then goes on step bytes
// later. It leaves out the first skip of them, which are fewer than 16.
func copyRow(row, blocks []byte, skip, step int) {
	if skip > 0 {
		row, blocks = row[copy(row, blocks[skip:16]):], blocks[step:]
	}
	at, from := 0, 0
	for ; at+16 <= len(row); at, from = at+16, from+step {
		*(*[16]byte)(row[at : at+16]) = [16]byte(blocks[from : from+16])
	}
	if at < len(row) {
		copy(row[at:], blocks[from:])
	}
}

func bytesOf[T uint32 | int32 | float32](words []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}
