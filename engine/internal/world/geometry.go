package world

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// A Geometry is what is derived from one mesh, for all the bodies that show it.
type Geometry struct {
	Mesh *render.Mesh
	// Hidden has a byte that is not zero for each primitive that bounds and queries leave out.
	Hidden  string
	Shown   *render.Mesh // the mesh without those
	Version uint64       // the mesh's, when it was measured

	Err        error // why the mesh cannot be drawn
	Bounds     math3d.Box
	Elements   [render.Points + 1]int // by topology
	Splats     int                    // among the points
	topologies []render.Topology      // of each primitive

	// Each has a list for every primitive, which is empty if that is of the other kind. In place of
	// splats, the second has points that outline their subject.
	Triangles, LinesAndPoints spatial.Mesh
	// Vertices holds them as points, in use or not.
	Vertices spatial.Mesh

	bounder poseBounder
	scans   []*scan
	octree  atomic.Pointer[trace.Tree] // of the triangles, once a ray has found it built
}

// Measure finds the bounds and counts of a new or changed mesh, and what bounds its poses.
func (g *Geometry) Measure() {
	g.measure(g.Mesh.Validate())
	if g.Err == nil {
		g.bounder.measure(g.Mesh)
	}
}

// measure is all that a posed copy needs of that. With an error, the geometry is empty.
func (g *Geometry) measure(err error) {
	g.Shown, g.Version, g.Err = g.Mesh, g.Mesh.Version(), err
	g.Bounds, g.Elements, g.topologies = math3d.EmptyBox(), [len(g.Elements)]int{}, g.topologies[:0]
	g.scans, g.Splats = nil, 0
	g.octree.Store(nil)
	g.Triangles.Reset()
	g.LinesAndPoints.Reset()
	g.Vertices.Reset()
	if err != nil {
		return
	}
	if g.Hidden != "" {
		g.Shown = &render.Mesh{Primitives: slices.Clone(g.Mesh.Primitives)}
	}
	for i, p := range g.Mesh.Primitives {
		topology, holder, other := min(p.Topology, render.Points), &g.Triangles, &g.LinesAndPoints
		if topology != render.Triangles {
			holder, other = other, holder
		}
		g.Elements[topology] += p.Len()
		if p.Splats != nil {
			g.Splats += p.Len()
		}
		g.topologies = append(g.topologies, topology)
		if i < len(g.Hidden) && g.Hidden[i] != 0 {
			p = new(render.Primitive)
			g.Shown.Primitives[i] = p
		}
		positions := p.Positions
		if p.Splats != nil {
			s := &scan{primitive: i, centers: positions, splats: *p.Splats}
			g.scans, positions = append(g.scans, s), s.subject()
		}
		holder.Add(positions, p.Indices, 3-int(topology))
		other.Add(nil, nil, 3)
		g.Vertices.Add(positions, nil, 1)
	}
	g.Bounds = g.Shown.Bounds()
}

// tree returns the index for one ray's search of the triangles.
func (g *Geometry) tree() *trace.Tree {
	tree := g.octree.Load()
	if tree != nil {
		return tree
	}
	tree = (*trace.Tree)(unsafe.Pointer(g.Triangles.Index())) // an Octree is nothing but its Tree
	if tree.Source == nil {
		g.octree.Store(tree)
	}
	return tree
}
