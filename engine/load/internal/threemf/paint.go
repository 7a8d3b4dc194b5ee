package threemf

import (
	"strconv"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/render"
)

// A slicer's brush splits triangles at the middles of their sides, again and again, and gives each
// piece a filament. A triangle's attribute holds that tree as hexadecimal digits, last digit first.
// A digit's low two bits count the sides that are split. If none is, its high two bits are the
// filament, where 3 means that more digits follow. Otherwise they say which corner the split starts
// from, and the pieces follow, last piece first.

// splits lists the pieces of a triangle with one, two or three sides split. Points 0 to 2 are its
// corners, from that one on, and 3 to 5 the middles of the sides that leave them.
var splits = [4][][3]uint8{
	1: {{0, 1, 4}, {4, 2, 0}},
	2: {{0, 3, 5}, {3, 1, 5}, {1, 2, 5}},
	3: {{0, 3, 5}, {3, 1, 4}, {4, 2, 5}, {3, 4, 5}},
}

// deepestSplit is far beyond where a float32 tells the pieces apart.
const deepestSplit = 100

// standInFilaments tell the paints apart in a file that does not say what colors they are.
var standInFilaments = []render.Color{
	render.RGB(1, 0.22, 0), render.RGB(0.03, 0.2, 0.8), render.RGB(0.05, 0.5, 0.08), render.RGB(0.7, 0.03, 0.05),
	render.RGB(0.9, 0.7, 0.03), render.RGB(0.35, 0.08, 0.6), render.RGB(0.03, 0.6, 0.6), render.RGB(0.04, 0.04, 0.04),
}

// A painting is the state of reading one triangle's tree.
type painting struct {
	*partReader
	digits []byte
	prusa  bool
	base   uint32 // the material of what is not painted
}

// addPainted adds a triangle's pieces, and reports whether it is painted at all.
func (r *partReader) addPainted(t *tag, corners [3]uint32, base uint32) bool {
	p := painting{partReader: r, digits: t.value("paint_color"), base: base}
	if len(p.digits) == 0 {
		p.digits, p.prusa = t.value("mmu_segmentation"), true
	}
	if len(p.digits) == 0 {
		return false
	}
	r.checkVertices()
	p.addPiece(corners, 0)
	return true
}

// next takes a digit. Past a fault all are 0, which leaves the rest unpainted.
func (p *painting) next() int {
	last := max(len(p.digits)-1, 0)
	digit, err := strconv.ParseUint(string(p.digits[last:]), 16, 4)
	if p.digits = p.digits[:last]; err != nil {
		p.src.Warn("the paint on some triangles is broken, and is partly left out")
		p.digits = nil
	}
	return int(digit)
}

func (p *painting) addPiece(corners [3]uint32, depth int) {
	if depth == deepestSplit {
		p.digits = nil
	}
	digit := p.next()
	sides, rest := digit&3, digit>>2
	if sides == 0 {
		p.object.geometry.Part.Material = p.material(p.readFilament(rest))
		p.addSplinter(corners)
		return
	}
	point := func(k uint8) uint32 {
		from, to := corners[(rest+int(k))%3], corners[(rest+int(k)+1)%3]
		if k < 3 {
			return from
		}
		return p.midpoint(from, to)
	}
	for i := sides; i >= 0; i-- {
		piece := splits[sides][i]
		p.addPiece([3]uint32{point(piece[0]), point(piece[1]), point(piece[2])}, depth+1)
	}
}

// readFilament reads the digits of a high filament. From 17 on, the slicers write them differently.
func (p *painting) readFilament(number int) int {
	for more := number == 3; more; {
		digit := p.next()
		number, more = number+digit, digit == 15
		if p.prusa && digit == 14 {
			return number + p.next() + 16*p.next()
		}
	}
	return number
}

func (p *painting) material(filament int) uint32 {
	switch {
	case filament == 0:
		return p.base
	case len(p.project.filaments) == 0:
		return p.palette.solid(standInFilaments[(filament-1)%len(standInFilaments)])
	}
	return p.project.filament(filament)
}

// A side is two vertices, the lower first.
type side [2]uint32

func sideOf(a, b uint32) side { return side{min(a, b), max(a, b)} }

// midpoint returns the vertex in the middle of a side, which the triangles on it share.
func (r *partReader) midpoint(a, b uint32) uint32 {
	const bytesPerMidpoint = 48
	middle, ok := r.midpoints[sideOf(a, b)]
	if m := r.object.geometry; !ok {
		r.src.Reserve(bytesPerMidpoint)
		middle, r.midpoints[sideOf(a, b)] = uint32(len(m.Positions)), uint32(len(m.Positions))
		p := fmath.Widen(m.Positions[a]).Add(fmath.Widen(m.Positions[b])).Scale(0.5)
		m.AddPosition(p.X, p.Y, p.Z)
	}
	return middle
}

// addSplinter adds a triangle that the file does not spell out, and so counts as its expansion.
func (r *partReader) addSplinter(corners [3]uint32) {
	const bytesPerSplinter = 12
	r.splinters++
	fail.On(r.src.Limits.CheckExpansion(r.splinters*bytesPerSplinter, r.archive.Size))
	r.src.Poll(int(r.splinters))
	r.corners[0] = corners
	r.object.geometry.AddFace(&model.Face{Positions: r.corners[0][:]})
}

// closeSeams splits each triangle where the brush has split its neighbors. Without that the mesh
// would have cracks, and no volume.
func (r *partReader) closeSeams() {
	m := r.object.geometry
	if len(r.midpoints) == 0 || m.Faces.Colors.Index != nil || m.Faces.UVs.Index != nil { // no slicer writes these with paint
		return
	}
	var add func(t [3]uint32)
	add = func(t [3]uint32) {
		for k, a := range t {
			b, c := t[(k+1)%3], t[(k+2)%3]
			if middle, split := r.midpoints[sideOf(a, b)]; split {
				add([3]uint32{a, middle, c})
				add([3]uint32{middle, b, c})
				return
			}
		}
		r.addSplinter(t)
	}
	m.ReplaceTriangles(add)
}
