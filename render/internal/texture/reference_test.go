package texture

import (
	"image"
	"math"
)

// plane is one level of one channel, for a sampler written straight from OpenGL's specification.
type plane struct {
	width, height int
	values        []float64
}

// pyramid returns all the levels of what value makes of each pixel's channels, from 0 to 1.
func pyramid(img *image.NRGBA, value func(c [4]float64) float64) []plane {
	p := plane{width: img.Rect.Dx(), height: img.Rect.Dy()}
	for i := 0; i < len(img.Pix); i += 4 {
		var c [4]float64
		for k := range c {
			c[k] = float64(img.Pix[i+k]) / 255
		}
		p.values = append(p.values, value(c))
	}
	levels := []plane{p}
	for p.width > 1 || p.height > 1 {
		p = p.halved()
		levels = append(levels, p)
	}
	return levels
}

func (p plane) halved() plane {
	// share is how much of cell i of n is cell j of m.
	share := func(i, n, j, m int) float64 { return float64(max(min((i+1)*m, (j+1)*n)-max(i*m, j*n), 0)) / float64(m) }
	q := plane{width: max(p.width/2, 1), height: max(p.height/2, 1)}
	q.values = make([]float64, q.width*q.height)
	for i := range q.values {
		x, y := i%q.width, i/q.width
		for row := 2 * y; row < min(2*y+4, p.height); row++ {
			for col := 2 * x; col < min(2*x+4, p.width); col++ {
				q.values[i] += p.values[row*p.width+col] * share(x, q.width, col, p.width) * share(y, q.height, row, p.height)
			}
		}
	}
	return q
}

func (p plane) at(s Sampler, x, y float64) float64 {
	index := func(i, size int, mode Wrap) int {
		switch mode {
		case Clamp:
			return min(max(i, 0), size-1)
		case Mirror:
			i = (i%(2*size) + 2*size) % (2 * size)
			return min(i, 2*size-1-i)
		default:
			return (i%size + size) % size
		}
	}
	return p.values[index(int(math.Floor(y)), p.height, s.WrapV)*p.width+index(int(math.Floor(x)), p.width, s.WrapU)]
}

func (p plane) sample(s Sampler, filter Filter, u, v float64) float64 {
	x, y := u*float64(p.width), v*float64(p.height)
	if filter == Nearest {
		return p.at(s, x, y)
	}
	x, y = x-0.5, y-0.5
	a, b := x-math.Floor(x), y-math.Floor(y)
	return (1-a)*(1-b)*p.at(s, x, y) + a*(1-b)*p.at(s, x+1, y) + (1-a)*b*p.at(s, x, y+1) + a*b*p.at(s, x+1, y+1)
}

func detailOf(p plane, c *Coords, i int) float64 {
	w, h := float64(p.width), float64(p.height)
	return math.Log2(max(
		math.Hypot(float64(c.DuDx[i])*w, float64(c.DvDx[i])*h),
		math.Hypot(float64(c.DuDy[i])*w, float64(c.DvDy[i])*h)))
}

func referenceSample(levels []plane, s Sampler, c *Coords, i int) float64 {
	u, v, detail := float64(c.U[i]), float64(c.V[i]), detailOf(levels[0], c, i)
	at := func(l float64) float64 { return levels[min(int(l), len(levels)-1)].sample(s, s.Min, u, v) }
	switch {
	case detail <= 0:
		return levels[0].sample(s, s.Mag, u, v)
	case s.Mip == NoMipmaps:
		return at(0)
	case s.Mip == Nearest:
		return at(math.Ceil(detail+0.5) - 1)
	}
	fine, blend := math.Modf(detail)
	return (1-blend)*at(fine) + blend*at(fine+1)
}

func decodeSRGB(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}

func (p Part) reference(c [4]float64) float64 {
	if p < NormalX {
		return c[p]
	}
	if c[2] == 0 {
		return (2*c[p-NormalX] - 1) / max(math.Hypot(2*c[0]-1, 2*c[1]-1), 1)
	}
	return (2*c[p-NormalX] - 1) / math.Hypot(2*c[0]-1, math.Hypot(2*c[1]-1, 2*c[2]-1))
}
