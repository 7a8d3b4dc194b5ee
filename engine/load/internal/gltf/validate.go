package gltf

import (
	"cmp"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/fail"
)

// A declaredSize is what the JSON says that a node and all below it hold. A shared part counts each
// time it is used.
type declaredSize struct{ nodes, elements, depth int64 }

// A validator walks a scene by its JSON alone. It visits each node and mesh once, however often
// they are used, so a file that multiplies them is refused at the cost of its own size.
type validator struct {
	*loader
	sizes     []declaredSize // for each node
	open      []bool         // the node is being visited
	child     []bool         // the node is below another of the scene
	elements  cache[int, int64]
	accessors map[int]bool // those counted in bytes
	bytes     int64
}

// validateScene checks the trees under the roots against the limits, and asks for their images. It
// returns the roots less those that are listed twice or are below another, as some exporters write.
func (l *loader) validateScene(roots []int) (kept []int) {
	n := len(l.doc.Nodes)
	l.usedMeshes = nil
	s := validator{loader: l, sizes: make([]declaredSize, n), open: make([]bool, n), child: make([]bool, n), accessors: map[int]bool{}}
	for _, root := range roots {
		s.visit(root, 1)
	}
	var total declaredSize
	for _, root := range roots {
		if !s.child[root] {
			s.child[root], kept = true, append(kept, root)
			s.add(&total, s.sizes[root])
		}
	}
	bytes := s.bytes + total.nodes*nodeBytes
	fail.On(l.src.Limits.CheckExpansion(bytes, l.input), l.src.Limits.CheckMemory(bytes))
	for _, i := range l.usedMeshes {
		l.eachPrimitive(i, func(_ int, p *primitive) { l.material(p.Material) })
	}
	return kept
}

func (s *validator) add(total *declaredSize, c declaredSize) {
	*total = declaredSize{total.nodes + c.nodes, total.elements + c.elements, max(total.depth, c.depth)}
	limits := &s.src.Limits
	fail.On(s.src.Err(), limits.CheckNodes(total.nodes), limits.CheckTriangles(total.elements), limits.CheckNesting(total.depth))
}

// visit works out the size of node i, which is at this depth.
func (s *validator) visit(i int, depth int64) {
	node := at(s.doc.Nodes, i, "node")
	if s.open[i] {
		fail.With("node %d is below itself: the nodes form a cycle", i)
	}
	if s.sizes[i].nodes > 0 {
		return
	}
	fail.On(s.src.Limits.CheckNesting(depth))
	own, total := s.own(i), declaredSize{}
	s.open[i] = true
	for _, child := range node.Children {
		s.visit(child, depth+1)
		s.add(&total, s.sizes[child])
		s.child[child] = true
	}
	total.depth++
	s.add(&total, own)
	s.open[i], s.sizes[i] = false, total
}

// own returns the size of node i without its children.
func (s *validator) own(i int) declaredSize {
	defer fail.In("node", i)
	node := s.doc.Nodes[i]
	if node.Mesh == nil {
		return declaredSize{nodes: 1}
	}
	elements := s.elements.get(*node.Mesh, s.mesh)
	attributes, count := s.instancing(node)
	if attributes == nil {
		return declaredSize{nodes: 1, elements: elements}
	}
	// The product fits, unless the limits have been lifted far beyond any memory.
	fail.On(s.src.Limits.CheckNodes(int64(count)), s.src.Limits.CheckTriangles(elements))
	return declaredSize{nodes: 1 + int64(count), elements: elements * int64(count)}
}

// mesh returns how many triangles, lines and points mesh i declares.
func (s *validator) mesh(i int) (total int64) {
	at(s.doc.Meshes, i, "mesh")
	s.usedMeshes = append(s.usedMeshes, i)
	s.eachPrimitive(i, func(_ int, p *primitive) {
		position, ok := p.Attributes[gltf.POSITION]
		if !ok {
			return
		}
		counted := *cmp.Or(p.Indices, &position)
		total += int64(p.mode().elements(s.accessor(counted).Count))
		s.count(counted)
		for _, attributes := range slices.Concat(p.Targets, []gltf.PrimitiveAttributes{p.Attributes}) {
			for _, accessor := range attributes {
				s.count(accessor)
			}
		}
	})
	s.bytes += total * elementBytes
	return total
}

// count adds an accessor's decoded size, once. One that is not valid is its reader's to report.
func (s *validator) count(i int) {
	var a *accessor
	if fail.Try(func() { a = s.accessor(i) }) == nil && !s.accessors[i] {
		s.accessors[i] = true
		s.bytes += int64(a.Count) * int64(a.Type.Components()) * 4
	}
}

// About how many bytes the engine keeps for each of these, for drawing and picking too.
const (
	nodeBytes      = 700
	primitiveBytes = 512
	channelBytes   = 128
	jointBytes     = 64 // of one skinned node
	elementBytes   = 48 // a triangle, line or point of a mesh, even if its vertices are shared
	vertexBytes    = 40 // of a posed copy
)

// charge counts bytes that are about to be made against the limits. As accessors, meshes and nodes
// can be shared, the file's size alone bounds neither them nor the time that they take.
func (l *loader) charge(bytes int64) {
	l.made += bytes
	fail.On(l.src.Limits.CheckExpansion(l.made, l.input))
	l.src.Reserve(bytes)
}
