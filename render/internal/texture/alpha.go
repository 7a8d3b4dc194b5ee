package texture

import "image"

// AlphaAt returns the alpha that a magnified packed texture of img would show at u and v, without packing
// one. An empty image is opaque.
func AlphaAt(img image.Image, s Sampler, u, v float32) float32 {
	bounds := img.Bounds()
	if checkSize(bounds.Size()) != nil {
		return 1
	}
	x0, x1, right := around(u, bounds.Dx(), s.WrapU, s.Mag)
	y0, y1, down := around(v, bounds.Dy(), s.WrapV, s.Mag)
	var a, b, c, d uint32
	if straight, ok := img.(*image.NRGBA); ok { // as PNG files have it
		upper, lower := straight.Pix[y0*straight.Stride:], straight.Pix[y1*straight.Stride:]
		a, b, c, d = uint32(upper[4*x0+3]), uint32(upper[4*x1+3]), uint32(lower[4*x0+3]), uint32(lower[4*x1+3])
	} else {
		at := func(x, y int) uint32 { return alphaOf(img, bounds.Min.X+x, bounds.Min.Y+y) }
		a, b, c, d = at(x0, y0), at(x1, y0), at(x0, y1), at(x1, y1)
	}
	mix := func(a, b, t float32) float32 { return a + float32((b-a)*t) }
	return mix(mix(float32(a), float32(b), right), mix(float32(c), float32(d), right), down) / 255
}

// alphaOf returns a pixel's alpha in 8 bits. For the standard library's images it allocates nothing.
func alphaOf(img image.Image, x, y int) uint32 {
	switch img.(type) {
	case *image.NRGBA, *image.RGBA, *image.NRGBA64, *image.RGBA64, *image.NYCbCrA, *image.YCbCr, *image.Gray, *image.Gray16,
		*image.Alpha, *image.Alpha16, *image.CMYK, *image.Paletted: // not a type that embeds one, and has its own At
		return (uint32(img.(image.RGBA64Image).RGBA64At(x, y).A) + 128) / 257
	}
	return pixelOf(img.At(x, y)) >> 24
}

// PeakAlpha returns the greatest alpha among every step-th texel of every step-th row. An empty
// image is opaque.
func PeakAlpha(img image.Image, step int) float32 {
	if checkSize(img.Bounds().Size()) != nil {
		return 1
	}
	bounds, peak := img.Bounds(), uint32(0)
	for y := bounds.Min.Y; y < bounds.Max.Y && peak < 255; y += step {
		for x := bounds.Min.X; x < bounds.Max.X; x += step {
			peak = max(peak, alphaOf(img, x, y))
		}
	}
	return float32(peak) / 255
}

// around returns the two of size texels that u lies between, and the weight of the second.
func around(u float32, size int, mode Wrap, filter Filter) (first, second int, weight float32) {
	x := float32(wrap(u, mode)*float32(size)) + 0.5 // as in between, whose multiply-add is slow in plain Go
	i := int(x)
	weight = x - float32(i)
	if filter == Nearest {
		weight = nearest(weight)
	}
	before, after := beyond(size, mode)
	return bordered(i, size, before, after), bordered(i+1, size, before, after), weight
}
