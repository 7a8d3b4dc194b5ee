package scenes

import (
	"context"
	"image"
	"image/color"
	"math"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// hash returns a number from 0 to 1 that looks random, but follows from x and y.
func hash(x, y int) float32 {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77 + 1
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>13) * 0x297a2d39
	return float32(float32(h>>8) / (1 << 24))
}

// cell splits a coordinate into its whole and fractional parts.
func cell(x float32) (int, float32) {
	whole := float32(math.Floor(float64(x)))
	return int(whole), float32(x) - whole
}

// noise wanders between 0 and 1. Its largest features are 1 wide, and each octave adds finer ones.
func noise(x, y float32, octaves int) float32 {
	sum, weight := float32(0.5), float32(0.5)
	for range octaves {
		i, right := cell(x)
		j, down := cell(y)
		right, down = ramp(0, 1, right), ramp(0, 1, down)
		value := mix(mix(hash(i, j), hash(i+1, j), right), mix(hash(i, j+1), hash(i+1, j+1), right), down)
		sum, weight = mad(value-0.5, weight, sum), weight/2
		x, y = mad(1.6, x, 1.2*y), mad(1.6, y, -1.2*x) // turned, so that the grids do not line up
	}
	return sum
}

// picture returns a square map of colors, with u and v from 0 to 1.
func picture(side int, at func(u, v float32) render.Color) render.Map {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	// A square root is near enough to the sRGB curve for a pattern.
	encode := func(x float32) uint8 { return uint8(255 * math.Sqrt(float64(min(max(x, 0), 1)))) }
	eachRow(side, func(y int) {
		for x := range side {
			c := at((float32(x)+0.5)/float32(side), (float32(y)+0.5)/float32(side))
			img.SetNRGBA(x, y, color.NRGBA{R: encode(c.R), G: encode(c.G), B: encode(c.B), A: 255})
		}
	})
	return render.Map{Texture: &render.Texture{Image: img}}
}

// eachRow shares the rows of a picture among the cores.
func eachRow(rows int, fill func(row int)) {
	_ = parallel.For(context.Background(), rows, fill) // only a context could stop it
}

// relief returns the normal map of a surface whose height is in the units of u and v.
func relief(side int, height func(u, v float32) float32) render.Map {
	step := 1 / float32(side)
	return picture(side, func(u, v float32) render.Color {
		here := height(u, v)
		n := v3(here-height(u+step, v), height(u, v+step)-here, step).Normalize().Add(v3(1, 1, 1)).Scale(0.5)
		n = n.Mul(n) // to undo the encoding
		return render.RGB(n.X, n.Y, n.Z)
	})
}

// repeat lays a map several times across and down.
func repeat(m render.Map, across, down float32) render.Map {
	m.Transform = &render.UVTransform{Scale: math3d.V2(across, down)}
	return m
}

// marble is polished stone with veins.
func marble(stone, vein uint32) *render.Material {
	m, light, dark := paint(0xffffff, 0.2), hex(stone), hex(vein)
	m.BaseColorMap = picture(256, func(u, v float32) render.Color {
		u = abs(u - 0.5) // mirrored, so that it wraps around a cylinder
		return blend(dark, light, mix(0.3, 1, ramp(-0.01, 0.07, abs(noise(mad(9, u, 3*v), 4*v, 5)-0.5))))
	})
	return m
}
