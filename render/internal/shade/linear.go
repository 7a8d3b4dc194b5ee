package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// Sums of floats would depend on their order, and one integer has too little range for light. So
// [Linear] light is summed as three digits of 20 bits each, which reach from 2⁻³⁰ to 2⁴⁰.
const (
	brightestLinear = 1 << 39
	// middleDigit is what the middle digit counts in.
	middleDigit = 1.0 / (1 << 10)
)

func floorVector(v vec3) vec3 {
	return vec3{X: lanes.Floor(v.X), Y: lanes.Floor(v.Y), Z: lanes.Floor(v.Z)}
}

// digitsOf splits light that is measured in middle digits.
func digitsOf(light vec3) (coarse, middle, fine vec3) {
	coarse = floorVector(light.Scale(1.0 / one))
	light = light.Sub(coarse.Scale(one))
	middle = floorVector(light)
	return coarse, middle, light.Sub(middle).Scale(one)
}

// addLinear adds fragment i's light, with a weight in fixed point.
func (c *ColorBuffer) addLinear(b *Batch, i int, light vec3, weight float32, lit bool) {
	coarse, middle, fine := digitsOf(clampVector(light, 0, brightestLinear).Scale(weight * (1 / middleDigit / one)))
	if lanes.Any(greatest(coarse) > 0) {
		c.coarse.add(b, i, coarse, 0)
	}
	c.sums.add(b, i, middle, weight)
	c.fine.add(b, i, fine, lanes.Select(lit, weight, 0))
}

// takeLinear joins the digits of pixel i, given the middle ones, and clears them. It also returns
// how much of the pixel's alpha is lit.
func (c *ColorBuffer) takeLinear(i int, middle math3d.Vec4) (sum math3d.Vec4, lit float32) {
	fine, coarse := c.fine.take(i), c.coarse.take(i)
	light := coarse.XYZ().Scale(one).Add(middle.XYZ().Add(fine.XYZ().Scale(1.0 / one)))
	return withAlpha(light.Scale(one*middleDigit), middle.W), fine.W
}

// Develop fills a tile's color buffer from what [Resolve] made of [Linear] light.
//
//lanes:kernel Develop
func developLanes(c *ColorBuffer, picture []math3d.Vec4, toned []float32, toneMap ToneMap, t *raster.Tile) {
	for i := range lanes.Each(raster.Pixels) {
		x, y, inside := pixelOf(t, i)
		at := y*int32(t.Width) + x
		alpha := saturate(picture[at].W)
		light := picture[at].XYZ().Scale(1 / lanes.Max(alpha, 1.0/one))
		weight := lanes.Select(inside, float32(alpha*one), 0)
		color := mixVectors(display(light, 1, Clip), display(light, 1, toneMap), toned[at]).Scale(weight)
		c.sums.addAt(i, color, weight)
	}
}
