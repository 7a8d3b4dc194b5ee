package engine

import (
	"sync/atomic"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// A shape is what a scene derives from one mesh, for all the nodes that show it.
type shape struct {
	mesh    *render.Mesh
	version uint64
	users   []*Node

	err      error // why the mesh cannot be drawn
	bounds   math3d.Box
	elements [render.Points + 1]int // by topology
	starts   []int                  // how many triangles come before each primitive, and in all
	guesses  []int32                // the primitive of the first of each guessEvery triangles

	tree     atomic.Pointer[spatial.Octree] // nil until a query needs it
	building chan struct{}                  // a lock that a context can give up on
}

func newShape(mesh *render.Mesh) *shape { return &shape{mesh: mesh, building: make(chan struct{}, 1)} }

func (sh *shape) triangles() int { return sh.elements[render.Triangles] }

// measure takes stock of a new or changed mesh, or of why it is broken.
func (sh *shape) measure(err error) {
	sh.version, sh.err = sh.mesh.Version(), err
	sh.bounds, sh.elements = math3d.EmptyBox(), [len(sh.elements)]int{}
	sh.starts, sh.guesses = append(sh.starts[:0], 0), sh.guesses[:0]
	sh.tree.Store(nil)
	if err != nil {
		return
	}
	sh.bounds = sh.mesh.Bounds()
	for i, p := range sh.mesh.Primitives {
		sh.elements[min(p.Topology, render.Points)] += p.Len()
		sh.starts = append(sh.starts, sh.triangles())
		for len(sh.guesses)*guessEvery < sh.triangles() {
			sh.guesses = append(sh.guesses, int32(i))
		}
	}
}

const guessEvery = 64

// locate finds the primitive that holds the mesh's triangle with a number.
func (sh *shape) locate(number int) (primitive, triangle int) {
	primitive = int(sh.guesses[uint(number)/guessEvery])
	for sh.starts[primitive+1] <= number {
		primitive++
	}
	return primitive, number - sh.starts[primitive]
}

// shapeFor returns the up-to-date shape that a node should have, or nil.
func (s *Scene) shapeFor(n *Node) *shape {
	switch {
	case n.mesh == nil:
		return nil
	case n.pose != nil:
		if !n.pose.current(n) {
			n.pose.apply(n)
		}
		return n.pose.shape
	}
	sh := s.shapes[n.mesh]
	if sh == nil {
		sh = newShape(n.mesh)
		sh.measure(n.mesh.Validate())
		s.shapes[n.mesh] = sh
	}
	return sh
}

// setShape makes n a user of sh, and forgets its old shape if no other node uses that.
func (s *Scene) setShape(n *Node, sh *shape) {
	b := &n.body
	if old := b.shape; old == sh {
		return
	} else if old != nil {
		last := len(old.users) - 1
		old.users[b.user], old.users[last].body.user = old.users[last], b.user
		old.users[last], old.users = nil, old.users[:last]
		if last == 0 && s.shapes[old.mesh] == old {
			delete(s.shapes, old.mesh)
		}
	}
	if b.shape = sh; sh != nil {
		b.user, sh.users = int32(len(sh.users)), append(sh.users, n)
	}
}
