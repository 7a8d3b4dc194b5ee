package ply

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/splat"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// The columns of Gaussian splats, as the training code of Kerbl and others (2023) writes them, and
// of PlayCanvas's compressed form. That keeps each number as a share of its chunk's range.
var (
	splatColumns  = strings.Fields("x y z f_dc_0 f_dc_1 f_dc_2 rot_0 rot_1 rot_2 rot_3 scale_0 scale_1")
	packedColumns = strings.Fields("packed_position packed_rotation packed_scale packed_color")
	chunkColumns  = strings.Fields(`min_x min_y min_z max_x max_y max_z min_scale_x min_scale_y min_scale_z
		max_scale_x max_scale_y max_scale_z min_r min_g min_b max_r max_g max_b`)
)

const splatsPerChunk = 256

// element returns the first element of a name, or an empty one.
func (h *header) element(name string) *element {
	if i := slices.IndexFunc(h.elements, func(e *element) bool { return e.name == name }); i >= 0 {
		return h.elements[i]
	}
	return new(element)
}

// hasColumns reports whether the element has properties of these names, and no lists.
func (e *element) hasColumns(names ...string) bool {
	lacks := func(name string) bool {
		return !slices.ContainsFunc(e.properties, func(p property) bool { return p.name == name })
	}
	return !slices.ContainsFunc(names, lacks) && !slices.ContainsFunc(e.properties, func(p property) bool { return p.length.size > 0 })
}

// holdsSplats reports whether the vertices are Gaussian splats, and not the corners of faces.
func (h *header) holdsSplats() bool {
	v := h.element("vertex")
	return h.element("face").count == 0 && (v.hasColumns(splatColumns...) || v.hasColumns(packedColumns...))
}

// higherColumns returns the names of an element's harmonics above the constant one, which come one
// channel after another, and their degree.
func (e *element) higherColumns() (names []string, degree int) {
	const most = 72 // for degree 4
	for name := "f_rest_0"; len(names) < most && e.hasColumns(name); name = "f_rest_" + strconv.Itoa(len(names)) {
		names = append(names, name)
	}
	return names, int(math.Sqrt(float64(len(names)/3+1))) - 1
}

func setHigher(colors []math3d.Vec3, values []float64) {
	perChannel := len(values) / 3
	for k := range colors[1:] {
		colors[1+k] = math3d.V3(float32(values[k]), float32(values[perChannel+k]), float32(values[2*perChannel+k]))
	}
}

func (r *reader) readSplats() *engine.Scene {
	r.checkSize(r.file.Size)
	vertex := r.element("vertex")
	colored := vertex
	if vertex.hasColumns(packedColumns...) {
		colored = r.element("sh")
	}
	higher, degree := colored.higherColumns()
	if higher != nil && colored.count != vertex.count {
		fail.With("the header has harmonics for %d of its %d splats", colored.count, vertex.count)
	}
	s := splat.New(r.model, vertex.count, degree, r.file.Size)
	var chunks []float64
	for _, e := range r.elements[:max(slices.Index(r.elements, vertex), slices.Index(r.elements, colored))+1] {
		switch {
		case e == vertex && e == colored:
			r.readPlainSplats(s, e, higher)
		case e == vertex:
			r.readPackedSplats(s, e, chunks)
		case e == colored && higher != nil:
			r.eachRow(e, higher, nil, func(i int, values []float64) {
				for k, level := range values {
					values[k] = (level - 127.5) / 32
				}
				setHigher(s.Colors(i), values)
			})
		case e.name == "chunk" && e.hasColumns(chunkColumns[:12]...):
			r.eachRow(e, chunkColumns, []float64{15: 1, 1, 1}, func(_ int, values []float64) { // early files have no range of colors
				chunks = append(model.Grow(r.model, chunks, len(values)), values...)
			})
		case e.drawn():
			fail.With("the splats come after a %s element", e.name)
		default:
			r.readElement(e)
		}
	}
	// These are what Brush, Postshot and Nerfstudio write.
	s.Antialiased = slices.Contains(r.comments, "splatrendermode: mip") || slices.Contains(r.comments, "postshot.anti_aliasing=1")
	if slices.Contains(r.comments, "vertical axis: z") {
		return s.Scene(math3d.V3(0, 0, 1))
	}
	return s.Scene(splat.Down)
}

func (r *reader) readPlainSplats(s *splat.Scan, e *element, higher []string) {
	const color, rotation, scale, logit, opacity, rest = 3, 6, 10, 13, 14, 15 // places in columns
	columns := slices.Concat(splatColumns, []string{"scale_2", "opacity", "opacity_linear"}, higher)
	flatAndOpaque := []float64{scale + 2: math.Inf(-1), logit: math.Inf(1)} // 2D splats have no third scale
	isLinear := e.hasColumns(columns[opacity])
	r.eachRow(e, columns, flatAndOpaque, func(i int, v []float64) {
		s.AddPosition(v[0], v[1], v[2])
		s.Rotations[i] = splat.WXYZ([4]float64(v[rotation:]))
		s.Scales[i] = splat.Vec(func(axis int) float64 { return fmath.Exp(v[scale+axis]) })
		if !isLinear {
			v[opacity] = 1 / (1 + fmath.Exp(-v[logit]))
		}
		s.Opacities[i] = float32(min(max(v[opacity], 0), 1))
		s.Colors(i)[0] = splat.Vec(func(channel int) float64 { return v[color+channel] })
		setHigher(s.Colors(i), v[rest:])
	})
}

func (r *reader) readPackedSplats(s *splat.Scan, e *element, chunks []float64) {
	if n := int64(len(chunks) / len(chunkColumns)); n*splatsPerChunk < e.count {
		fail.With("%d compressed splats need more than the %d chunks that come before them", e.count, n)
	}
	// share returns a field of a packed number, as a share of its greatest value.
	share := func(packed float64, shift, bits int) float64 {
		return float64(int64(packed)>>shift&(1<<bits-1)) / float64(int64(1)<<bits-1)
	}
	shifts, widths := [...]int{21, 11, 0}, [...]int{11, 10, 11} // of a vector's fields
	r.eachRow(e, packedColumns, nil, func(i int, v []float64) {
		position, rotation, scale, color := v[0], v[1], v[2], v[3]
		ranges := chunks[i/splatsPerChunk*len(chunkColumns):]
		within := func(low int, t float64) float64 { return splat.Lerp(ranges[low], ranges[low+3], t) }
		s.Positions = append(s.Positions, splat.Vec(func(k int) float64 { return within(k, share(position, shifts[k], widths[k])) }))
		s.Scales[i] = splat.Vec(func(k int) float64 { return fmath.Exp(within(6+k, share(scale, shifts[k], widths[k]))) })
		s.Colors(i)[0] = splat.Vec(func(k int) float64 { return splat.Coefficient(within(12+k, share(color, 24-8*k, 8))) })
		s.Opacities[i] = float32(share(color, 0, 8))
		others := splat.Vec(func(k int) float64 { return splat.Lerp(-1, 1, share(rotation, 20-10*k, 10)) })
		s.Rotations[i] = splat.WXYZ(splat.SmallestThree(int(int64(rotation)>>30&3), others))
	})
}

// eachRow reads an element that has no lists, and gives use the named columns of each row. One that
// is missing has its value in defaults, or else 0.
func (r *reader) eachRow(e *element, names []string, defaults []float64, use func(i int, values []float64)) {
	for k := range e.properties {
		p := &e.properties[k]
		p.role = unused
		if slices.Contains(names, p.name) {
			p.role = firstColumn + role(slices.Index(names, p.name))
		}
	}
	r.row = row{}
	values := r.row.numbers[firstColumn:][:len(names)]
	copy(values, defaults)
	r.readRows(e, func(i int) { use(i, values) })
}
