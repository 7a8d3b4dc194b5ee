package model

import (
	"path"
	"slices"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// bytesPerPrimitive is about what a primitive takes besides its vertices.
const bytesPerPrimitive = 512

// Gray is the color of what has none.
var Gray = render.Color{R: 0.6, G: 0.6, B: 0.6, A: 1}

// Name returns a file's name without its folder and extension.
func Name(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// Scene uses up the model, whose corners must all be indices of its positions. Each object becomes
// a node, with a primitive for each material and topology whose elements are in the order they were
// added. A part whose material is nil or past the end of materials is gray, or its vertices' color.
func (m *Model) Scene(materials []*render.Material) *engine.Scene {
	meshes, scene := m.meshes(materials), engine.NewScene()
	for i, name := range m.objects {
		if m.Poll(i); len(meshes[i].Primitives) > 0 {
			meshes[i].Name = name
			node := engine.NewNode(name, &meshes[i])
			node.SetPosition(m.origin)
			fail.On(scene.Add(node))
		}
	}
	return scene
}

// SplatScene is [Model.Scene] for a model whose positions are the centers of splats.
func (m *Model) SplatScene(splats *render.Splats) *engine.Scene {
	m.Recenter()
	p := &render.Primitive{Topology: render.Points, Positions: m.Positions, Splats: splats}
	node, scene := engine.NewNode(m.objects[0], &render.Mesh{Name: m.objects[0], Primitives: []*render.Primitive{p}}), engine.NewScene()
	node.SetPosition(m.origin)
	fail.On(scene.Add(node))
	return scene
}

// Mesh is [Model.Scene] for a model without named objects. The mesh is to be placed at origin.
func (m *Model) Mesh(materials []*render.Material) (mesh *render.Mesh, origin math3d.Vec3) {
	meshes := m.meshes(materials)
	return &meshes[0], m.origin
}

// meshes returns a mesh for each object.
func (m *Model) meshes(materials []*render.Material) []render.Mesh {
	if m.elements == 0 {
		fail.With("the file has no geometry")
	}
	m.prepare(materials)
	x := indexer{Model: m, base: 1}
	meshes := make([]render.Mesh, len(m.objects))
	gray, white := Material(Gray), Material(White)
	gray.Placeholder = true
	oneSided := map[*render.Material]*render.Material{}
	for topology, l := range m.lists() {
		parts, spans := m.parts(l)
		for _, part := range parts {
			m.Reserve(bytesPerPrimitive)
			p := x.primitive(l, spans[part])
			p.Topology, p.Material = render.Topology(topology), gray
			if int(part.Material) < len(materials) && materials[part.Material] != nil {
				p.Material = materials[part.Material]
			} else if p.Colors != nil {
				p.Material = white
			}
			if part.oneSided {
				if oneSided[p.Material] == nil {
					front := *p.Material
					front.DoubleSided, oneSided[p.Material] = false, &front
				}
				p.Material = oneSided[p.Material]
			}
			meshes[part.Object].Primitives = append(meshes[part.Object].Primitives, p)
		}
	}
	return meshes
}

func (m *Model) lists() [3]*List {
	return [...]*List{render.Triangles: &m.Faces, render.Lines: &m.Lines, render.Points: &m.Points}
}

// prepare brings the positions, triangles and normals into their final form.
func (m *Model) prepare(materials []*render.Material) {
	m.Recenter()
	if slices.ContainsFunc(m.Positions, func(p math3d.Vec3) bool { return !p.IsFinite() }) {
		m.Warn("some vertices are NaN or infinite, and what uses them is not drawn")
	}
	if m.sidesMayDiffer(materials) {
		m.separateBackToBack()
	}
	m.triangulate()
	for _, l := range m.lists() {
		if len(l.Corners) == 0 {
			continue
		}
		m.normalize(l.Normals.Values)
		if l == &m.Faces && len(l.Normals.Values) > 0 {
			m.alignNormals()
		}
		switch {
		case l.hasNormals():
		case l == &m.Faces && !m.Flat:
			m.completeNormals()
		default:
			l.Normals = Attribute[math3d.Vec3]{}
		}
	}
}

// span returns the corners of run i.
func (l *List) span(i int) span {
	if i+1 < len(l.runs) {
		return span{l.runs[i].start, l.runs[i+1].start}
	}
	return span{l.runs[i].start, uint32(len(l.Corners))}
}

// parts returns a list's parts in the order they first appear, and the corners of each.
func (m *Model) parts(l *List) ([]Part, map[Part][]span) {
	var parts []Part
	spans := map[Part][]span{}
	for i, r := range l.runs {
		m.Poll(i)
		if spans[r.Part] == nil {
			parts = append(parts, r.Part)
		}
		spans[r.Part] = append(spans[r.Part], l.span(i))
	}
	return parts, spans
}
