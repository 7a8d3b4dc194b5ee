package engine

import (
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/render"
)

// A geometry is what a scene derives from one mesh, for all the nodes that show it.
type geometry struct {
	world.Geometry
	measured bool
	users    []*Node
}

// A geometryKey is what nodes must have in common to share a geometry.
type geometryKey struct {
	mesh   *render.Mesh
	hidden string
}

func (g *geometry) key() geometryKey { return geometryKey{g.Mesh, g.Hidden} }

// measureAtRest measures a node's own mesh, unless a sync that was cut short has.
func (g *geometry) measureAtRest() {
	if !g.measured && len(g.users) > 0 {
		g.Measure()
		g.measured = true
	}
}

// joinGeometry makes a node a user of its mesh's geometry, which is queued to be measured if it is new.
func (s *Scene) joinGeometry(n *Node, key geometryKey) {
	g := s.geometries[key]
	if g == nil {
		g = &geometry{Geometry: world.Geometry{Mesh: key.mesh, Hidden: key.hidden}}
		s.geometries[key], s.unmeasured = g, append(s.unmeasured, g)
	}
	n.geometry, n.user, g.users = g, int32(len(g.users)), append(g.users, n)
}

// leaveGeometry undoes joinGeometry, if there is need, and forgets a geometry that no node uses.
func (n *Node) leaveGeometry() {
	g := n.geometry
	if g == nil {
		return
	}
	last := len(g.users) - 1
	g.users[n.user], g.users[last].user = g.users[last], n.user
	n.geometry, g.users = nil, slices.Delete(g.users, last, last+1)
	if last == 0 {
		delete(n.scene.geometries, g.key())
	}
}
