package output

import (
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
)

// A GIF collects the frames of a looping animation. All share one palette, and the dither is
// ordered, so that what stands still does not flicker.
type GIF struct {
	// Seconds is how long each frame shows.
	Seconds float64

	counts  map[rgb]int
	colors  []rgb
	palette color.Palette // colors, then transparent
	mixes   map[rgb]mix
	frames  []*image.Paletted
}

// A mix stands for a color: of 64 pixels, share take the second palette entry and the rest the first.
type mix struct{ first, second, share uint8 }

// Sample counts a picture's colors toward the palette. All calls come before the first [GIF.Add].
func (g *GIF) Sample(picture *image.NRGBA) {
	if g.counts == nil {
		g.counts = map[rgb]int{}
	}
	for p := picture.Pix; len(p) > 0; p = p[4:] {
		if p[3] >= 128 {
			g.counts[rgb(p)]++
		}
	}
}

// Add appends a frame. Pixels that are less than half covered become transparent.
func (g *GIF) Add(picture *image.NRGBA) {
	if g.palette == nil {
		g.colors, g.mixes = quantize(g.counts, 255), map[rgb]mix{}
		for _, c := range g.colors {
			g.palette = append(g.palette, color.RGBA{c[0], c[1], c[2], 255})
		}
		g.palette = append(g.palette, color.Transparent)
	}
	frame := image.NewPaletted(picture.Rect, g.palette)
	for i := range frame.Pix {
		p := picture.Pix[4*i:]
		if p[3] < 128 {
			frame.Pix[i] = uint8(len(g.colors))
		} else if m := g.mix(rgb(p)); bayer(i%frame.Stride, i/frame.Stride) < m.share {
			frame.Pix[i] = m.second
		} else {
			frame.Pix[i] = m.first
		}
	}
	g.frames = append(g.frames, frame)
}

// mix pairs the entry nearest to c with one on the other side of c.
func (g *GIF) mix(c rgb) mix {
	m, ok := g.mixes[c]
	if ok {
		return m
	}
	m.first = nearest(g.colors, c.wide())
	first := g.colors[m.first].wide()
	miss := c.wide().minus(first)
	m.second = nearest(g.colors, wide{first[0] + 3*miss[0], first[1] + 3*miss[1], first[2] + 3*miss[2]})
	if step := g.colors[m.second].wide().minus(first); m.second != m.first {
		m.share = uint8(max(0, 64*miss.dot(step)/step.dot(step)))
	}
	g.mixes[c] = m
	return m
}

// bayer returns a pixel's threshold, from 0 to 63.
func bayer(x, y int) (threshold uint8) {
	for bit := range 3 {
		threshold = threshold<<2 | uint8((x^y)>>bit&1<<1|y>>bit&1)
	}
	return threshold
}

// Encode writes the frames, of which there is at least one.
func (g *GIF) Encode(w io.Writer) error {
	size := g.frames[0].Rect.Size()
	all := gif.GIF{
		Config:          image.Config{ColorModel: g.palette, Width: size.X, Height: size.Y},
		BackgroundIndex: uint8(len(g.colors)),
	}
	// Delays are in hundredths of a second, and browsers slow down any below two, so a faster
	// sequence loses frames. Rounding each frame's start keeps the whole length right.
	length := max(math.Round(float64(len(g.frames))*min(100*g.Seconds, 65535)), 2)
	kept := int(min(float64(len(g.frames)), length/2))
	start := func(frame int) int { return int(math.Round(length * float64(frame) / float64(kept))) }
	for i := range kept {
		all.Image = append(all.Image, g.frames[i*len(g.frames)/kept])
		all.Delay = append(all.Delay, start(i+1)-start(i))
		all.Disposal = append(all.Disposal, gif.DisposalBackground)
	}
	return gifMark.write(w, func(w io.Writer) error { return gif.EncodeAll(w, &all) })
}
