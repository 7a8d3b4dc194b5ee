package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/math3d"
)

// A placement is one of the file's nodes in the scene. A node with several parents, which the
// specification forbids and some exporters write, has one under each.
type placement struct {
	node      *engine.Node
	meshNodes []*engine.Node // those that hold its mesh: the node itself, or its instances
	mesh      *loadedMesh
}

// chooseScene returns the nodes that a scene lists. A file without scenes shows all that it has.
func (l *loader) chooseScene(which string) []int {
	scenes := l.doc.Scenes
	if which == "" && len(scenes) == 0 {
		return l.allNodes()
	}
	if which == "" {
		return l.useScene(*cmp.Or(l.doc.Scene, new(0)))
	}
	if i := slices.IndexFunc(scenes, func(s *gltf.Scene) bool { return s.Name == which }); i >= 0 {
		return l.useScene(i)
	}
	i, err := strconv.Atoi(which)
	if err != nil || i < 0 || i >= len(scenes) {
		var known []string
		for i, s := range scenes[:min(len(scenes), 20)] {
			known = append(known, fmt.Sprintf("%d %q", i, s.Name))
		}
		if len(known) < len(scenes) {
			known = append(known, fmt.Sprintf("and %d more", len(scenes)-len(known)))
		}
		fail.With("no scene %q: the model has %s", which, cmp.Or(strings.Join(known, ", "), "none"))
	}
	return l.useScene(i)
}

// useScene gives the root the extras of scene i, and returns its nodes.
func (l *loader) useScene(i int) []int {
	scene := at(l.doc.Scenes, i, "scene")
	l.scene.Root().Extras = l.extras(item{"scenes", i}, scene.Extras)
	return scene.Nodes
}

// allNodes lists every node. If there are none, it makes one for each mesh.
func (l *loader) allNodes() []int {
	if len(l.doc.Nodes) == 0 {
		for i, m := range l.doc.Meshes {
			l.doc.Nodes = append(l.doc.Nodes, &gltf.Node{
				Name: m.Name, Mesh: &i, Matrix: gltf.DefaultMatrix, Rotation: gltf.DefaultRotation, Scale: gltf.DefaultScale,
			})
		}
	}
	all := make([]int, len(l.doc.Nodes))
	for i := range all {
		all[i] = i
	}
	return all
}

// addNode adds node i and all below it, which validateScene has checked.
func (l *loader) addNode(parent *engine.Node, i int) {
	in := l.doc.Nodes[i]
	l.charge(nodeBytes + int64(len(in.Extensions))*nodeBytes)
	n := newNode(in)
	fail.On(parent.Add(n))
	l.furnish(n, i)
	for _, child := range in.Children {
		l.addNode(n, child)
	}
}

// newNode returns a node with just the name and transform of the file's.
func newNode(in *gltf.Node) *engine.Node {
	n := engine.NewNode(in.Name, nil)
	place := in.Translation[:]
	if in.Matrix != gltf.DefaultMatrix {
		n.SetMatrix(affine(narrow(in.Matrix[:])))
		place = in.Matrix[12:]
	} else {
		t, r, s := narrow(place), narrow(in.Rotation[:]), narrow(in.Scale[:])
		n.SetPosition(math3d.V3(t[0], t[1], t[2]))
		n.SetRotation(math3d.Quat{X: r[0], Y: r[1], Z: r[2], W: r[3]}.Normalize())
		n.SetScale(math3d.V3(s[0], s[1], s[2]))
	}
	const far = 1 << 13 // from here on, a float32 has steps of a thousandth
	if p := n.Position(); p.Len() >= far && p.IsFinite() {
		n.SetPrecisePosition(place[0], place[1], place[2])
	}
	return n
}

// affine returns a matrix with the last row that glTF demands. Exporters leave rounding there.
func affine(numbers []float32) math3d.Mat4 {
	m := math3d.Mat4(numbers)
	m[3], m[7], m[11], m[15] = 0, 0, 0, 1
	return m
}

func narrow(numbers []float64) []float32 {
	out := make([]float32, len(numbers))
	for i, v := range numbers {
		out[i] = float32(v)
	}
	return out
}

func (l *loader) attachMesh(p *placement, in *gltf.Node) {
	p.mesh = l.meshes.get(*in.Mesh, l.readMesh)
	p.meshNodes = l.addInstances(p.node, in, p.mesh.Mesh)
	weights := in.Weights
	if weights == nil {
		weights = l.doc.Meshes[*in.Mesh].Weights
	}
	weights = weights[:min(len(weights), p.mesh.targets)]
	if !slices.ContainsFunc(weights, func(w float64) bool { return w != 0 }) {
		weights = nil // the mesh can be drawn as it is
	}
	for _, holder := range p.meshNodes {
		// Each node that can bend its mesh may come to have a copy of its own.
		if p.mesh.targets > 0 || in.Skin != nil {
			l.charge(p.mesh.bytes + 4*int64(p.mesh.targets))
		}
		holder.SetMesh(p.mesh.Mesh)
		holder.SetVariants(p.mesh.variants)
		holder.SetWeights(narrow(weights))
	}
}

// furnish gives n what the file's node i holds.
func (l *loader) furnish(n *engine.Node, i int) {
	defer fail.In("node", i)
	in, p := l.doc.Nodes[i], placement{node: n}
	n.FileIndex, n.Extras = i, l.extras(item{"nodes", i}, in.Extras)
	if in.Mesh != nil {
		l.attachMesh(&p, in)
	}
	if in.Camera != nil {
		n.SetCamera(l.camera(*in.Camera))
	}
	var lit struct{ Light *int }
	if extension(in.Extensions, punctual, &lit) && lit.Light != nil {
		n.SetLight(at(l.lights, *lit.Light, "light"))
	}
	visibility := struct{ Visible bool }{true}
	extension(in.Extensions, "KHR_node_visibility", &visibility)
	n.SetHidden(!visibility.Visible)
	l.placed[i] = append(l.placed[i], p)
}
