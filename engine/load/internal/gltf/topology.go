package gltf

import (
	"slices"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/render"
)

// A mode says how a primitive's vertices are joined.
type mode int

const (
	points mode = iota
	lines
	lineLoop
	lineStrip
	triangles
	triangleStrip
	triangleFan
)

func (p *primitive) mode() mode {
	if p.Mode == nil {
		return triangles
	}
	return *p.Mode
}

// topology returns what the mode draws, and the number of corners that each of those has.
func (m mode) topology() (render.Topology, int) {
	switch m {
	case points:
		return render.Points, 1
	case lines, lineLoop, lineStrip:
		return render.Lines, 2
	default:
		return render.Triangles, 3
	}
}

func (m mode) isList() bool { return m == points || m == lines || m == triangles }

// elements returns the number of points, lines or triangles that n vertices make.
func (m mode) elements(n int) int {
	_, corners := m.topology()
	switch {
	case m.isList() || n < corners:
		return n / corners
	case m == lineLoop:
		return n
	default:
		return n - corners + 1
	}
}

// corner returns which of n vertices is corner k of element i of a strip, a fan or a loop.
func (m mode) corner(i, k, n int) int {
	switch {
	case m == triangleFan && k == 2:
		return 0
	case m == triangleFan:
		return i + 1 + k
	case m == triangleStrip && i%2 == 1 && k > 0:
		return i + 3 - k // every other triangle turns around, to face the same way
	default:
		return (i + k) % n
	}
}

// list writes indices out as a plain list. Nil indices, given or returned, are all the vertices.
func (l *loader) list(m mode, indices []uint32, vertices int) []uint32 {
	n := vertices
	if indices != nil {
		n = len(indices)
	}
	_, corners := m.topology()
	length := m.elements(n) * corners
	if m.isList() && indices != nil {
		return indices[:length:length]
	}
	if m.isList() && length == n {
		return nil
	}
	l.charge(4 * int64(length))
	out := make([]uint32, length)
	for i := range out {
		l.src.Poll(i)
		v := i
		if !m.isList() {
			v = m.corner(i/corners, i%corners, n)
		}
		if out[i] = uint32(v); indices != nil {
			out[i] = indices[v]
		}
	}
	return out
}

const primitiveRestart = "KHR_mesh_primitive_restart"

// restartIndex returns the index that ends one strip, fan or loop and starts the next: the greatest
// of its type. Without the extension, it does so only if it can be no vertex.
func (l *loader) restartIndex(p *primitive, vertices int) (index uint32, ok bool) {
	if p.Indices == nil || p.mode().isList() {
		return 0, false
	}
	index = uint32(uint64(1)<<(8*l.accessor(*p.Indices).ComponentType.size()) - 1)
	return index, int64(index) >= int64(vertices) || l.restarts
}

// listRuns is list for indices that restart.
func (l *loader) listRuns(m mode, indices []uint32, restart uint32) []uint32 {
	out := []uint32{}
	for len(indices) > 0 {
		end := slices.Index(indices, restart)
		if end < 0 {
			end = len(indices)
		}
		out, indices = append(out, l.list(m, indices[:end], 0)...), indices[min(end+1, len(indices)):]
	}
	return out
}

// compact checks indices, and renumbers them if they leave vertices out. It then also returns the
// vertices that are kept. Exporters often give all primitives one great list of vertices, which
// would make each as large as the whole, in its bounds and in the time that it takes.
func (l *loader) compact(indices []uint32, vertices int) (renumbered, kept []uint32) {
	if len(l.renumbering) < vertices {
		l.renumbering = make([]uint32, vertices)
	}
	used := make([]uint32, 0, min(len(indices), vertices))
	defer func() {
		for _, v := range used {
			l.renumbering[v] = 0
		}
	}()
	for i, v := range indices {
		l.src.Poll(i)
		if int64(v) >= int64(vertices) {
			fail.With("index %d is past its %d vertices", v, vertices)
		}
		if l.renumbering[v] == 0 {
			used = append(used, v)
			l.renumbering[v] = uint32(len(used))
		}
	}
	if len(used) == vertices {
		return indices, nil
	}
	renumbered = gather(l, l.renumbering, indices)
	for i := range renumbered {
		renumbered[i]--
	}
	return renumbered, used
}
