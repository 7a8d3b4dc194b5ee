package model

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// White is the color that changes nothing.
var White = render.Color{R: 1, G: 1, B: 1, A: 1}

// NoColor stands for a vertex that has no color among others that do. It decodes to white.
var NoColor = render.RGB(math.MaxFloat32, math.MaxFloat32, math.MaxFloat32)

// curveSteps is a multiple of 255, so that 8-bit colors fall on the table's entries.
const curveSteps = 255 * 8

var curve = sync.OnceValue(func() *[curveSteps + 2]float32 {
	var table [curveSteps + 2]float32
	for i := range table {
		table[i] = float32(fmath.FromSRGB(float64(min(i, curveSteps)) / curveSteps))
	}
	return &table
})

// Unit clamps v to [0, 1]. NaN gives 0.
func Unit(v float32) float32 {
	if v > 0 {
		return min(v, 1)
	}
	return 0
}

// Linear decodes an sRGB color whose red, green and blue run from 0 to full.
func Linear(c render.Color, full float32) render.Color {
	table := curve()
	decode := func(v float32) float32 {
		place := float32(Unit(v/full) * curveSteps)
		i := int(place)
		return table[i] + float32((table[i+1]-table[i])*(place-float32(i)))
	}
	return render.Color{R: decode(c.R), G: decode(c.G), B: decode(c.B), A: c.A}
}

// DecodeColors makes vertex or face colors linear. Scanners and editors all write sRGB. If full is
// 0, the file does not say whether white is 1, 255 or 65535, and the brightest value decides.
func (m *Model) DecodeColors(colors []render.Color, full float32) {
	if full == 0 {
		full = 1
		for _, c := range colors {
			switch v := max(c.R, c.G, c.B); {
			case v > 256 && v <= 65535:
				full = 65535
			case v > 2 && v <= 256:
				full = max(full, 255)
			}
		}
	}
	for i := range colors {
		m.Poll(i)
		colors[i] = Linear(colors[i], full)
	}
}

// Material returns plain plastic. These formats promise no winding, so it has two sides.
func Material(color render.Color) *render.Material {
	return &render.Material{BaseColor: color, Roughness: 0.6, DoubleSided: true}
}

// Texel returns the pixel at a place in an image, were that stretched to size.
func Texel(picture image.Image, at, size image.Point) color.NRGBA {
	b := picture.Bounds()
	if b.Size() != size {
		at = image.Pt(int(int64(at.X)*int64(b.Dx())/int64(size.X)), int(int64(at.Y)*int64(b.Dy())/int64(size.Y)))
	}
	at = at.Add(b.Min)
	switch img := picture.(type) {
	case *image.NRGBA:
		return img.NRGBAAt(at.X, at.Y)
	case image.RGBA64Image: // unlike At, this allocates nothing
		if p := img.RGBA64At(at.X, at.Y); p.A == 0xffff {
			return color.NRGBA{R: uint8(p.R >> 8), G: uint8(p.G >> 8), B: uint8(p.B >> 8), A: 255}
		}
	}
	return color.NRGBAModel.Convert(picture.At(at.X, at.Y)).(color.NRGBA)
}

// Paint returns an image whose pixels a function gives, on all cores.
func Paint(src *source.Source, size image.Point, pixel func(at image.Point) color.NRGBA) *image.NRGBA {
	src.Reserve(4 * int64(size.X) * int64(size.Y))
	img := image.NewNRGBA(image.Rectangle{Max: size})
	src.InParallel(size.X*size.Y, func(start, end int) {
		for i := start; i < end; i++ {
			at := image.Pt(i%size.X, i/size.X)
			img.SetNRGBA(at.X, at.Y, pixel(at))
		}
	})
	return img
}

// AlmostZero stands for a file's zero, in every format as in glTF.
const AlmostZero = schema.AlmostZero

// UVScale returns a file's scale of texture coordinates as a [render.UVTransform] holds it.
func UVScale(scale math3d.Vec2) math3d.Vec2 { return cmp.Or(scale, math3d.V2(AlmostZero, 0)) }

// BaseColor returns a file's base color as a [render.Material] holds it.
func BaseColor(c render.Color) render.Color { return cmp.Or(c, render.Color{R: AlmostZero}) }
