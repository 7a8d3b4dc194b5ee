package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A ColorBuffer sums a tile's fragments. They are tone-mapped first, so that a bright one leaves no
// fringe, and summed in fixed point, so that their order changes no bit.
type ColorBuffer struct {
	// sums holds premultiplied red, green, blue and alpha. It is all zero between tiles.
	sums planes
	// Encoded holds the finished pixels, with red in the low byte. With 16 bits to a channel, it
	// holds red and green, and EncodedRest blue and alpha.
	Encoded, EncodedRest [raster.Pixels]uint32
	// fine and coarse extend sums for [Linear] light.
	fine, coarse planes
	// ink is how much of each pixel lines cover, if the tile is inked.
	ink   [raster.Pixels]float32
	inked bool
	_     [63]byte // up to a whole vector, which aligns what follows a color buffer
}

// planes hold four sums for each pixel of a tile.
type planes [4][raster.Pixels + 3*lanes.Widest]int32

// one is 1 in a color buffer's fixed point.
const one = 1 << 20

// A Finish says how a batch's light goes onto a color buffer.
type Finish struct {
	// Lit puts it through the scene's exposure and tone map.
	Lit bool
	// Additive makes blended fragments hide nothing.
	Additive bool
}

// run returns the first pixel of the vector of fragments at i, and whether the others follow it
// one by one. If they do not, the caller takes them singly, since two may share a pixel.
func (b *Batch) run(i int) (first int, consecutive bool) {
	start := b.Location[i]&0xffff - int32(i)
	return int(lanes.First(start)), lanes.All(start == lanes.First(start))
}

// Accumulate adds a lit batch of solid fragments to the color buffer.
//
//lanes:kernel Accumulate
func accumulateLanes(c *ColorBuffer, b *Batch, s *Scene, f *Finish) {
	exposure, toneMap := lanes.Select(f.Lit, s.Exposure, 1), lanes.Select(f.Lit, s.ToneMap, Clip)
	for i := range lanes.Each(b.Len) {
		weight := b.Weight[i] * one
		if s.ToneMap == Linear {
			c.addLinear(b, i, b.Light.At(i).Scale(exposure), weight, f.Lit)
			continue
		}
		light := display(b.Light.At(i), exposure, toneMap).Scale(weight)
		c.sums.add(b, i, light, weight)
	}
}

// add adds a color and one more number to the pixel of fragment i.
func (p *planes) add(b *Batch, i int, color vec3, fourth float32) {
	if start, ok := b.run(i); ok {
		p.addAt(start+i, color, fourth)
		return
	}
	for k, x := range [4]float32{color.X, color.Y, color.Z, fourth} {
		b.sums[k][i] = lanes.Round(x)
	}
	for j, end := lanes.First(i), min(lanes.Greatest(i)+1, b.Len); j < end; j++ {
		for k := range 4 {
			p[k][b.Location[j]&0xffff] += b.sums[k][j]
		}
	}
}

func (p *planes) addAt(pixel int, color vec3, fourth float32) {
	for k, x := range [4]float32{color.X, color.Y, color.Z, fourth} {
		p[k][pixel] += lanes.Round(x)
	}
}

// addToPixel adds a premultiplied color, of whose alpha some is lit.
func (c *ColorBuffer) addToPixel(pixel int, color math3d.Vec4, lit float32, toneMap ToneMap) {
	if toneMap != Linear {
		c.sums.addAt(pixel, clampVector(color.XYZ(), 0, brightest).Scale(one), color.W*one)
		return
	}
	coarse, middle, fine := digitsOf(clampVector(color.XYZ(), 0, brightestLinear).Scale(1 / middleDigit))
	c.coarse.addAt(pixel, coarse, 0)
	c.sums.addAt(pixel, middle, color.W*one)
	c.fine.addAt(pixel, fine, lit*one)
}

// take returns the sums of pixel i, and clears them.
func (p *planes) take(i int) math3d.Vec4 {
	sum := math3d.Vec4{X: float32(p[0][i]), Y: float32(p[1][i]), Z: float32(p[2][i]), W: float32(p[3][i])}
	for k := range 4 {
		p[k][i] = 0
	}
	return sum.Scale(1.0 / one)
}

// A Background is what shows through a color buffer.
type Background struct {
	// Top is the premultiplied color of the picture's first row, and Step what each row adds.
	Top, Step math3d.Vec4
	// Sky, if set, shows the environment instead, along the direction that Rays makes of (x, y, 1).
	Sky  bool
	Rays raster.Rows
	// Ground darkens either.
	Ground Ground
}

// Opaque reports whether nothing would show through the background.
func (g *Background) Opaque() bool { return g.Sky || g.Top.W == 1 }

// over completes the sum of the picture's pixel (x, y) with its background.
func (g *Background) over(sum math3d.Vec4, s *Scene, x, y int32) math3d.Vec4 {
	if lanes.All(sum.W >= 1) {
		return sum
	}
	back := g.Top.Add(g.Step.Scale(float32(y)))
	if g.Sky {
		direction := s.toEnvironment(g.Rays.Vector(vec3{X: float32(x), Y: float32(y), Z: 1}))
		back = withAlpha(display(s.Environment.Sky(direction), s.Exposure, s.ToneMap), 1)
	}
	if len(g.Ground.Darkness) > 0 {
		back = g.Ground.over(back, s, float32(x), float32(y))
	}
	return sum.Add(back.Scale(lanes.Max(1-sum.W, 0)))
}

func withAlpha(c vec3, alpha float32) math3d.Vec4 {
	return math3d.Vec4{X: c.X, Y: c.Y, Z: c.Z, W: alpha}
}

// pixelOf returns the picture's pixel that a tile stores at i. Outside the picture, it returns the
// nearest one. It is inside if it is the tile's own.
func pixelOf(t *raster.Tile, i int) (x, y int32, inside bool) {
	x, y = raster.Position(int32(i))
	return int32(t.X) + min(x, t.Last.X), int32(t.Y) + min(y, t.Last.Y), x >= t.Own.Left && y >= t.Own.Top && x <= t.Own.Right && y <= t.Own.Bottom
}

// A Format is a way to store pixels.
type Format struct {
	Premultiplied bool
	// Deep gives each channel 16 bits, with the high byte first, in place of 8.
	Deep bool
}

// Encode finishes the first columns of a tile's blocks as sRGB, and clears them.
//
//lanes:kernel Encode
func encodeLanes(c *ColorBuffer, g *Background, s *Scene, t *raster.Tile, columns int, format *Format) {
	for row := 0; row <= int(t.Last.Y>>2); row++ {
		start := row * raster.Size * 4
		for k := range lanes.Each(columns * 16) {
			x, y := raster.Position(int32(start + k))
			p := g.over(c.sums.take(start+k), s, x+int32(t.X), y+int32(t.Y))
			if c.inked {
				p = underInk(p, c.ink[start+k])
			}
			color, alpha := p.XYZ(), lanes.Min(p.W, 1)
			if lanes.Any(alpha < 1) {
				color = color.Scale(1 / lanes.Max(alpha, 1.0/one))
			}
			color = clampVector(color, 0, 1)
			if format.Deep {
				color = vec3{X: encodeSRGBFinely(color.X), Y: encodeSRGBFinely(color.Y), Z: encodeSRGBFinely(color.Z)}
				color = color.Scale(lanes.Select(format.Premultiplied, alpha, 1))
				c.Encoded[start+k], c.EncodedRest[start+k] = bigEndian(color.X, color.Y), bigEndian(color.Z, alpha)
				continue
			}
			color = vec3{X: encodeSRGB(color.X), Y: encodeSRGB(color.Y), Z: encodeSRGB(color.Z)}
			if format.Premultiplied {
				color = color.Scale(alpha * (254.9 / 255)) // never above alpha, whatever the curve's error
			}
			c.Encoded[start+k] = uint32(lanes.Round(color.X) | lanes.Round(color.Y)<<8 | lanes.Round(color.Z)<<16 | lanes.Round(alpha*255)<<24)
		}
	}
	c.inked = false
}

// bigEndian packs two channels from 0 to 1 into 16 bits each, with the high bytes first in memory.
func bigEndian(first, second float32) uint32 {
	both := uint32(lanes.Round(first*0xffff) | lanes.Round(second*0xffff)<<16)
	return both>>8&0x00ff00ff | both<<8&0xff00ff00
}

// Resolve finishes a tile into a picture of premultiplied linear light, and clears it. If toned is
// not empty, it receives the share of each pixel that is meant for the tone map.
//
//lanes:kernel Resolve
func resolveLanes(picture []math3d.Vec4, toned []float32, c *ColorBuffer, g *Background, s *Scene, t *raster.Tile) {
	for i := range lanes.Each(raster.Pixels) {
		x, y, inside := pixelOf(t, i)
		sum, lit := c.sums.take(i), float32(0)
		if s.ToneMap == Linear {
			sum, lit = c.takeLinear(i, sum)
		}
		if g.Sky {
			lit += lanes.Max(1-sum.W, 0)
		}
		p, at := g.over(sum, s, x, y), y*int32(t.Width)+x
		if c.inked {
			p = underInk(p, c.ink[i])
		}
		if inside {
			picture[at] = p
		}
		if len(toned) > 0 {
			if inside {
				toned[at] = saturate(lit / p.W)
			}
		}
	}
	c.inked = false
}
