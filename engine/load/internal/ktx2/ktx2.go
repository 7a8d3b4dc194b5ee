// Package ktx2 decodes the Basis Universal textures that glTF holds in KTX2 files: ETC1S, and UASTC
// with or without Zstandard. It reads uncompressed pixels too, and follows the KTX 2.0 and Khronos
// Data Format specifications. Only the full-size level is read, since the renderer makes its own
// mipmaps.
package ktx2

import (
	"context"
	"encoding/binary"
	"image"
	"math"

	"github.com/klauspost/compress/zstd"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/internal/parallel"
)

const (
	// Magic starts every KTX2 file.
	Magic = "\xabKTX 20\xbb\r\n\x1a\n"
	// HeaderSize is how much of a file [Size] needs.
	HeaderSize = 104
)

// The color models of a data format descriptor, and the supercompression schemes.
const (
	modelETC1S = 163
	modelUASTC = 166

	schemeNone      = 0
	schemeBasisLZ   = 1
	schemeZstandard = 2
)

// A header is the start of a file, up to the first entry in its index of levels.
type header struct {
	Magic                              [12]byte
	VulkanFormat, TypeSize             uint32
	Width, Height, Depth               uint32
	Layers, Faces, Levels, Scheme      uint32
	DescriptorOffset, DescriptorLength uint32
	MetadataOffset, MetadataLength     uint32
	GlobalOffset, GlobalLength         uint64
	LevelOffset, LevelLength           uint64
	UncompressedLength                 uint64
}

func readHeader(data []byte) *header {
	h := new(header)
	if _, err := binary.Decode(data, binary.LittleEndian, h); err != nil {
		fail.With("the KTX2 file ends within its header")
	}
	switch {
	case h.Depth > 0 || h.Layers > 1 || h.Faces > 1:
		fail.With("the KTX2 file holds a volume, an array or a cube map, not one picture")
	case h.Width == 0 || h.Height == 0 || max(h.Width, h.Height) > math.MaxInt32-3:
		fail.With("a KTX2 picture cannot be %dx%d", h.Width, h.Height)
	}
	return h
}

// Size returns the width and height that a file claims.
func Size(head []byte) (_ image.Point, err error) {
	defer fail.Catch(&err)
	h := readHeader(head)
	return image.Pt(int(h.Width), int(h.Height)), nil
}

// Memory returns the bytes that decoding takes: the result, and the level that it is made from. The
// header must have a valid [Size].
func Memory(head []byte) int64 {
	h := readHeader(head)
	return int64(h.grid().blocks()) * int64(16*4+max(uastcBlockSize, 16*plainFormats[h.VulkanFormat].texelSize()))
}

func (h *header) grid() grid {
	return grid{width: int(h.Width), height: int(h.Height), columns: int(h.Width+3) / 4, rows: int(h.Height+3) / 4}
}

// section returns a part of the file, which is called name in an error.
func section(data []byte, offset, length uint64, name string) []byte {
	if size := uint64(len(data)); offset > size || length > size-offset {
		fail.With("the KTX2 file is cut short or broken: its %s needs %d bytes at %d, of %d", name, length, offset, size)
	}
	return data[offset : offset+length]
}

// Decode returns a file's picture. The caller has judged its [Size] and [Memory].
func Decode(ctx context.Context, data []byte) (img *image.NRGBA, err error) {
	defer fail.Catch(&err)
	h := readHeader(data)
	descriptor := section(data, uint64(h.DescriptorOffset), uint64(max(h.DescriptorLength, modelAt+1)), "format descriptor")
	level, model, g := section(data, h.LevelOffset, h.LevelLength, "picture"), descriptor[modelAt], h.grid()
	plain, isPlain := plainFormats[h.VulkanFormat]
	switch {
	case model == modelETC1S && h.Scheme == schemeBasisLZ:
		img = decodeETC1S(ctx, g, section(data, h.GlobalOffset, h.GlobalLength, "global data"), level, max(h.Levels, 1))
	case model == modelUASTC && h.Scheme == schemeZstandard:
		img = decodeUASTC(ctx, g, decompress(level, g.blocks()*uastcBlockSize))
	case model == modelUASTC && h.Scheme == schemeNone:
		img = decodeUASTC(ctx, g, level)
	case isPlain && h.Scheme == schemeZstandard:
		img = plain.decode(ctx, g, decompress(level, g.width*g.height*plain.texelSize()))
	case isPlain && h.Scheme == schemeNone:
		img = plain.decode(ctx, g, level)
	default:
		fail.With("the KTX2 file is not ETC1S, UASTC or plain pixels: it has Vulkan format %d, color model %d and supercompression %d",
			h.VulkanFormat, model, h.Scheme)
	}
	if at := greenAt(descriptor); at > 0 {
		toRedGreen(img, at)
	}
	return img, nil
}

// decompress expands Zstandard data, and stops with an error if that makes more than size bytes.
func decompress(data []byte, size int) []byte {
	defer fail.In("the KTX2 file's Zstandard data is broken")
	decoder := fail.Or(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)))
	defer decoder.Close()
	return fail.Or(decoder.DecodeAll(data, make([]byte, 0, size)))
}

// A grid is a picture's size in pixels, and in the blocks of 4x4 that cover it.
type grid struct{ width, height, columns, rows int }

func (g grid) blocks() int { return g.columns * g.rows }

// A block is 4x4 texels in reading order, each with red in its low byte and alpha in its high one.
type block [16]uint32

// paint makes the picture from its blocks, on all cores.
func (g grid) paint(ctx context.Context, decode func(index int, texels *block)) *image.NRGBA {
	// Whole blocks are written, and what hangs over the edges is left outside the rectangle.
	stride := 16 * g.columns
	img := &image.NRGBA{Pix: make([]byte, 4*g.rows*stride), Stride: stride, Rect: image.Rect(0, 0, g.width, g.height)}
	fail.On(parallel.For(ctx, g.rows, func(row int) {
		var texels block
		for column := range g.columns {
			decode(row*g.columns+column, &texels)
			for y := range 4 {
				line := img.Pix[(4*row+y)*stride+16*column:][:16]
				binary.LittleEndian.PutUint64(line, uint64(texels[4*y])|uint64(texels[4*y+1])<<32)
				binary.LittleEndian.PutUint64(line[8:], uint64(texels[4*y+2])|uint64(texels[4*y+3])<<32)
			}
		}
	}))
	return img
}
