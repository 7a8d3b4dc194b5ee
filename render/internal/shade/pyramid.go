package shade

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A Pyramid is a picture in floats, with ever smaller and more blurred copies of it.
type Pyramid struct {
	// Texels holds the levels row by row, the picture first.
	Texels []math3d.Vec4
	levels []level
}

type level struct{ first, width, height, _ int32 }

// Resize makes room for a picture.
func (p *Pyramid) Resize(width, height int) {
	p.levels = p.levels[:0]
	size := 0
	for {
		p.levels = append(p.levels, level{first: int32(size), width: int32(width), height: int32(height)})
		size += width * height
		if width*height == 1 {
			break
		}
		width, height = (width+1)/2, (height+1)/2
	}
	p.Texels = slices.Grow(p.Texels[:0], size)[:size]
}

// Levels returns the number of levels.
func (p *Pyramid) Levels() int { return len(p.levels) }

// Rows returns a level's height.
func (p *Pyramid) Rows(level int) int { return int(p.levels[level].height) }

// ReduceRow computes some columns of a level's row from the level before, with the weights 1, 3, 3, 1.
//
//lanes:kernel ReduceRow
func reduceRowLanes(p *Pyramid, number, row, left, right int) {
	from, to := p.levels[number-1], p.levels[number]
	end := min(right, int(to.width))
	for i := range lanes.Each(end - left) {
		column := int32(min(left+i, end-1))
		u, v := (float32(column)+0.5)/float32(to.width), (float32(row)+0.5)/float32(to.height)
		p.Texels[to.first+int32(row)*to.width+column] = p.blurred(u, v, from, 0.75)
	}
}

// blurred averages four bilinear samples that lie reach texels from (u, v).
func (p *Pyramid) blurred(u, v float32, l level, reach float32) math3d.Vec4 {
	du, dv := reach/float32(l.width), reach/float32(l.height)
	var sum math3d.Vec4
	for k := int32(0); k < 4; k++ {
		sum = sum.Add(p.bilinear(mad(du, float32(k&1*2-1), u), mad(dv, float32(k&2-1), v), l))
	}
	return sum.Scale(0.25)
}

func (p *Pyramid) trilinear(u, v, detail float32) math3d.Vec4 {
	last := int32(len(p.levels) - 1)
	detail = lanes.Clamp(detail, 0, float32(last))
	fine := int32(detail)
	a, b := p.bilinear(u, v, p.levels[fine]), p.bilinear(u, v, p.levels[min(fine+1, last)])
	return a.Add(b.Sub(a).Scale(detail - float32(fine)))
}

func (p *Pyramid) bilinear(u, v float32, l level) math3d.Vec4 {
	x := lanes.Clamp(mad(u, float32(l.width), -0.5), 0, float32(l.width-1))
	y := lanes.Clamp(mad(v, float32(l.height), -0.5), 0, float32(l.height-1))
	left, top := int32(x), int32(y)
	right, bottom := min(left+1, l.width-1), min(top+1, l.height-1)
	upper, lower := l.first+top*l.width, l.first+bottom*l.width
	across, down := x-float32(left), y-float32(top)
	a := p.Texels[upper+left].Scale(1 - across).Add(p.Texels[upper+right].Scale(across))
	b := p.Texels[lower+left].Scale(1 - across).Add(p.Texels[lower+right].Scale(across))
	return a.Scale(1 - down).Add(b.Scale(down))
}
