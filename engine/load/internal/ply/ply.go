// Package ply reads PLY files, as text and in both byte orders: faces, triangle strips, edges,
// point clouds and Gaussian splats.
package ply

import (
	"cmp"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
)

type reader struct {
	*header
	source       *source.Source
	text         *scan.Scanner
	model        *model.Model
	file         *source.File
	layout       layout
	warnedOfRows bool

	vertices uint32 // as the header counts them, since faces may come first
	row      row
	face     model.Face

	normals                              []math3d.Vec3
	uvs                                  []math3d.Vec2
	intensities                          []float32
	lastUVs                              []uint32 // for each vertex, the last of the UVs that faces gave it
	vertexColors, faceColors, edgeColors colors
}

// Load reads a PLY file.
func Load(src *source.Source, f *source.File) *engine.Scene {
	r := &reader{source: src, text: scan.New(f), model: model.New(src, model.Name(f.Name)), file: f}
	r.header = readHeader(src, r.text)
	if r.holdsSplats() {
		return r.readSplats()
	}
	elements := r.elementsToRead()
	var images []*source.Image
	for _, ref := range r.textures {
		images = append(images, src.ImageFile(f.Name, ref))
	}
	for _, e := range elements {
		r.readElement(e)
	}
	if r.encoding == ascii && len(elements) == len(r.elements) && r.text.Next() {
		src.Warn("what follows the header's count of rows, from line %d on, is ignored", r.text.Line())
	}
	r.model.PointsIfBare()
	r.showIntensities()
	return r.model.Scene(r.materials(images))
}

// elementsToRead checks the header's claims, and returns the elements up to the last that is drawn.
func (r *reader) elementsToRead() []*element {
	var vertex *element
	var count int64
	end := 0
	for i, e := range r.elements {
		switch {
		case !e.drawn():
			if e.name == "face" && e.count > 0 {
				r.source.Warn("the faces have no list of vertex_indices, and are left out")
			}
			continue
		case e.name != "vertex":
			count += e.count
		case vertex != nil:
			fail.With("the header has two vertex elements")
		default:
			vertex = e
		}
		end = i + 1
	}
	if vertex == nil || !vertex.has(x, y) {
		fail.With("the header has no vertex element with x and y")
	}
	if vertex.has(splatRed, splatBlue) && count == 0 {
		r.source.Warn("Gaussian splats that lack their scales or rotations are drawn as points")
	}
	r.vertices = uint32(vertex.count)
	r.checkSize(r.file.Size)
	fail.On(r.source.Limits.CheckTriangles(cmp.Or(count, vertex.count)))
	return r.elements[:end]
}

func (r *reader) fail(format string, args ...any) {
	if r.encoding == ascii {
		r.text.Fail(format, args...)
	}
	fail.With(format, args...)
}

func (r *reader) readElement(e *element) {
	m := r.model
	add := func(*element) {}
	switch {
	case len(e.properties) == 0:
		return
	case !e.drawn():
	case e.name == "vertex":
		add, m.Positions = r.addVertex, model.Grow(m, m.Positions, int(e.count))
	case e.name == "face":
		// A row of three corners takes four bytes or more.
		add, m.Faces.Corners = r.addFace, model.Grow(m, m.Faces.Corners, int(min(3*e.count, r.file.Size/4*3, 1<<31-1)))
	case e.name == "tristrips":
		add = r.addStrips
	default:
		add = r.addEdge
	}
	r.row, r.face = row{}, model.Face{}
	r.readRows(e, func(int) { add(e) })
}

func (r *reader) addVertex(e *element) {
	m, n := r.model, &r.row.numbers
	m.AddPosition(n[x], n[y], n[z])
	if e.has(nx, nz) {
		r.normals = model.Append(m, r.normals, math3d.V3(float32(n[nx]), float32(n[ny]), float32(n[nz])))
	}
	if e.has(intensity, intensity) {
		r.intensities = model.Append(m, r.intensities, float32(n[intensity]))
	}
	if e.has(u, v) {
		r.uvs = model.Append(m, r.uvs, model.UV(n[u], n[v]))
	}
	if e.has(red, blue) {
		r.vertexColors.add(m, e, &r.row)
	} else if e.has(splatRed, splatBlue) {
		r.vertexColors.values = model.Append(m, r.vertexColors.values, splatColor(&r.row))
	}
}

// checkIndices fails unless the indices are all of vertices.
func (r *reader) checkIndices(list []uint32) {
	for _, i := range list {
		if i >= r.vertices {
			r.fail("there is no vertex %d: the file has %d, counted from 0", int32(i), r.vertices)
		}
	}
}

func (r *reader) addFace(e *element) {
	m, f := r.model, &r.face
	f.Positions, f.UVs, f.Colors = r.row.indices, f.UVs[:0], f.Colors[:0]
	r.checkIndices(f.Positions)
	if len(r.row.uvs) == 2*len(f.Positions) {
		for i, position := range f.Positions {
			f.UVs = append(f.UVs, r.cornerUV(position, model.UV(r.row.uvs[2*i], r.row.uvs[2*i+1])))
		}
	}
	if e.has(red, blue) {
		f.Colors = model.Pad(m, f.Colors, len(f.Positions), r.faceColors.addOnce(m, e, &r.row))
	}
	if e.has(textureNumber, textureNumber) {
		m.Part.Material = min(model.Index(r.row.numbers[textureNumber]), uint32(len(r.textures)))
	}
	m.AddFace(f)
}

// cornerUV returns the index of a UV that a face gives its corner. Faces repeat the UV of a vertex
// that they share, and with the same index they go on sharing it.
func (r *reader) cornerUV(position uint32, uv math3d.Vec2) uint32 {
	m, values := r.model, &r.model.Faces.UVs.Values
	r.lastUVs = model.Pad(m, r.lastUVs, int(r.vertices), model.None)
	if last := r.lastUVs[position]; last == model.None || (*values)[last] != uv {
		r.lastUVs[position] = uint32(len(*values))
		*values = model.Append(m, *values, uv)
	}
	return r.lastUVs[position]
}

// addStrips adds triangle strips, in which -1 starts anew. Triangles that repeat a vertex only link
// one strip to the next, and are left out.
func (r *reader) addStrips(*element) {
	list, length := r.row.indices, 0
	for i, c := range list {
		r.source.Poll(i)
		if length++; c == model.None {
			length = 0
		}
		if length < 3 {
			continue
		}
		a, b := list[i-2], list[i-1]
		if length%2 == 0 {
			a, b = b, a
		}
		if a != b && b != c && c != a {
			r.checkIndices(list[i-2 : i+1])
			r.model.AddTriangles([]uint32{a, b, c})
		}
	}
}

func (r *reader) addEdge(e *element) {
	m, ends := r.model, r.row.indices
	if !e.has(indices, indices) {
		ends = []uint32{model.Index(r.row.numbers[vertex1]), model.Index(r.row.numbers[vertex2])}
	}
	r.checkIndices(ends)
	start := len(m.Lines.Corners)
	m.AddLine(ends)
	if e.has(red, blue) {
		list := model.Pad(m, m.Lines.Colors.Index, start, model.None)
		m.Lines.Colors.Index = model.Pad(m, list, len(m.Lines.Corners), r.edgeColors.addOnce(m, e, &r.row))
	}
}
