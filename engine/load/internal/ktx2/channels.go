package ktx2

import (
	"context"
	"image"

	"github.com/facet/facet/engine/load/internal/fail"
)

// A plainFormat is an uncompressed one: some unsigned, normalized channels of one or two bytes.
type plainFormat struct{ channels, size int }

// plainFormats are by their numbers in Vulkan. Those of one byte come as linear and as sRGB.
var plainFormats = map[uint32]plainFormat{
	9: {1, 1}, 15: {1, 1}, 16: {2, 1}, 22: {2, 1}, 23: {3, 1}, 29: {3, 1}, 37: {4, 1}, 43: {4, 1},
	70: {1, 2}, 77: {2, 2}, 84: {3, 2}, 91: {4, 2},
}

func (f plainFormat) texelSize() int { return f.channels * f.size }

// decode keeps each channel's high byte. A single channel is gray, as it is from Basis Universal.
func (f plainFormat) decode(ctx context.Context, g grid, data []byte) *image.NRGBA {
	if need := g.width * g.height * f.texelSize(); len(data) < need {
		fail.With("the KTX2 file has %d bytes of pixels, and its picture needs %d", len(data), need)
	}
	return g.paint(ctx, func(i int, texels *block) {
		for t := range texels {
			x, y := min(i%g.columns*4+t%4, g.width-1), min(i/g.columns*4+t/4, g.height-1)
			c := [4]uint32{3: 0xff}
			for k := range f.channels {
				c[k] = uint32(data[(y*g.width+x)*f.texelSize()+(k+1)*f.size-1])
			}
			if f.channels == 1 {
				c[1], c[2] = c[0], c[0]
			}
			texels[t] = c[0] | c[1]<<8 | c[2]<<16 | c[3]<<24
		}
	})
}

// Places in a data format descriptor. A sample describes a channel, and each takes 16 bytes.
const modelAt, firstChannelAt, secondChannelAt = 12, 31, 47

// greenAt returns which byte of a Basis picture's pixels has the second of just two channels, or 0 if
// it has other channels.
func greenAt(descriptor []byte) int {
	const etc1sGGG, uastcRRRG, uastcRG = 4, 5, 6
	is := func(model byte, at int, channel byte) bool {
		return len(descriptor) > at && descriptor[modelAt] == model && descriptor[at]&15 == channel
	}
	switch {
	case is(modelETC1S, secondChannelAt, etc1sGGG), is(modelUASTC, firstChannelAt, uastcRRRG):
		return 3
	case is(modelUASTC, firstChannelAt, uastcRG):
		return 1
	}
	return 0
}

// toRedGreen makes a picture of two channels what a graphics card reads from one: opaque, and
// without blue. In a normal map, that tells the renderer to work Z out.
func toRedGreen(img *image.NRGBA, greenAt int) {
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		p[1], p[2], p[3] = p[greenAt], 0, 0xff
	}
}
