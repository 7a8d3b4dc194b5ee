package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/render"
)

// A geometry is what a scene derives from one mesh, for all the nodes that show it.
type geometry struct {
	world.Geometry
	measured bool
	users    []*Node
	bounder  poseBounder
}

// A geometryKey is what nodes must have in common to share a geometry.
type geometryKey struct {
	mesh   *render.Mesh
	hidden string
}

func (g *geometry) key() geometryKey { return geometryKey{g.Mesh, g.Hidden} }

// measureAtRest measures a node's own mesh, unless a sync that was cut short has.
func (g *geometry) measureAtRest() {
	if g.measured || len(g.users) == 0 {
		return
	}
	g.Measure(g.Mesh.Validate())
	if g.Err == nil {
		g.bounder.measure(g.Mesh)
	}
	g.measured = true
}

// geometryOf returns a mesh's geometry, which is queued to be measured if it is new, or nil.
func (s *Scene) geometryOf(key geometryKey) *geometry {
	g := s.geometries[key]
	if g == nil && key.mesh != nil {
		g = &geometry{Geometry: world.Geometry{Mesh: key.mesh, Hidden: key.hidden}}
		s.geometries[key], s.unmeasured = g, append(s.unmeasured, g)
	}
	return g
}

// setGeometry makes n a user of g, and forgets its old geometry if no other node uses that.
func (s *Scene) setGeometry(n *Node, g *geometry) {
	b := &n.binding
	if old := b.geometry; old == g {
		return
	} else if old != nil {
		last := len(old.users) - 1
		old.users[b.user], old.users[last].binding.user = old.users[last], b.user
		old.users[last], old.users = nil, old.users[:last]
		if last == 0 && s.geometries[old.key()] == old {
			delete(s.geometries, old.key())
		}
	}
	if b.geometry = g; g != nil {
		b.user, g.users = int32(len(g.users)), append(g.users, n)
	}
}
