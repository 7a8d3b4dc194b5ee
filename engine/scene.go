package engine

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Scene is a tree of nodes and what surrounds them. Make one with [NewScene].
type Scene struct {
	// Animations are the clips that came with the scene. Nothing plays them but [Animation.Apply].
	Animations []*Animation
	// Environment lights the scene from all sides. If it is nil, a built-in studio does.
	Environment *render.Environment
	// EnvironmentIntensity multiplies its light. Zero means 1: for none, set [render.Lighting].NoEnvironment.
	EnvironmentIntensity float32
	// EnvironmentRotation turns it about Up, in radians, counter-clockwise as seen from above.
	EnvironmentRotation float32
	// Sections cut all that is on the negative side of any of them from pictures and picks.
	Sections []math3d.Plane
	// Up is the direction that cameras and controls keep upright: +Y in a new scene, and if zero.
	Up math3d.Vec3
	// Warnings name what a loader could not use.
	Warnings []string

	root   *Node
	nextID int32
	// The slots hold the nodes in the order of their IDs, which is the order that they are drawn in.
	nodes  []*Node // nil where one was removed
	ids    []int32
	world  world.World // read it through [Scene.snapshot]
	holes  int
	lights nodeSet
	posed  nodeSet

	// Readers bring the rest up to date under mu, unless the two atomics say that it is.
	placed atomic.Bool   // the world matrices are right
	synced atomic.Uint64 // all is right if this is one more than derived.Edits
	mu     sync.Mutex

	moved         []*Node // their world matrices, and those below, are out of date
	stale         []*Node // their bodies are out of date
	changes       uint64  // counts the bodies that were placed or removed
	meshEdits     uint64  // derived.Edits when the geometries were last checked
	geometries    map[geometryKey]*geometry
	unmeasured    []*geometry
	palettes      map[*Skin]*palette
	followers     map[*Node][]*palette // those that each joint moves
	stalePalettes []*palette
	broken        nodeSet // their meshes cannot be drawn
	bounds        math3d.Box
	boundsKnown   bool
	knownRadius   float32 // what radius returns, or zero if it is not known

	capped [2]atomic.Pointer[assembly] // the solids that caps close, without and with what is hidden

	placers      []placer // by worker
	eachNode     forEach[*Node]
	eachGeometry forEach[*geometry]
	eachPalette  forEach[*palette]
}

// NewScene returns an empty scene.
func NewScene() *Scene {
	s := &Scene{Up: math3d.V3(0, 1, 0), geometries: map[geometryKey]*geometry{}, palettes: map[*Skin]*palette{}, followers: map[*Node][]*palette{}}
	s.newRoot()
	return s
}

func (s *Scene) newRoot() {
	s.root = NewNode("", nil)
	s.adopt(s.root)
}

// Root returns the node that all others are below.
func (s *Scene) Root() *Node { return s.root }

// Add adds nodes to the root, as [Node.Add] does.
func (s *Scene) Add(nodes ...*Node) error { return s.root.Add(nodes...) }

// Find returns the first node that has the name, or nil.
func (s *Scene) Find(name string) *Node { return s.root.Find(name) }

// Node returns the node that has the ID, or nil.
func (s *Scene) Node(id int32) *Node {
	if slot, ok := slices.BinarySearch(s.ids, id); ok {
		return s.nodes[slot]
	}
	return nil
}

// Cameras returns the nodes' cameras in world space, in the order of [Node.All]. One without a
// name takes its node's.
func (s *Scene) Cameras() []Camera {
	var cameras []Camera
	for n := range s.root.All() {
		if n.camera != nil {
			c := n.camera.transformed(n.WorldMatrix())
			c.Name = cmp.Or(c.Name, n.Name)
			cameras = append(cameras, c)
		}
	}
	return cameras
}

// Counts say how much a scene holds.
type Counts struct {
	// Nodes leaves out the root, and Instances is how many nodes have a mesh.
	Nodes, Instances int
	// Triangles, Lines and Points count a shared mesh again for each instance.
	Triangles, Lines, Points int
	// Splats is how many of the points are Gaussian splats.
	Splats          int
	Lights, Cameras int
}

// Counts counts all but the helpers, hidden or not.
func (s *Scene) Counts() Counts {
	s.snapshot() // which measures the meshes
	var c Counts
	for n := range s.root.All() {
		if n.layer&world.Helper != 0 {
			continue
		}
		if n != s.root {
			c.Nodes++
		}
		if geometry := n.geometry; geometry != nil {
			c.Instances++
			c.Triangles += geometry.Elements[render.Triangles]
			c.Lines += geometry.Elements[render.Lines]
			c.Points += geometry.Elements[render.Points]
			c.Splats += geometry.Splats
		}
		if n.light != nil {
			c.Lights++
		}
		if n.camera != nil {
			c.Cameras++
		}
	}
	return c
}

// adopt takes in top and all below it. They may be in the scene already, under another parent.
func (s *Scene) adopt(top *Node) {
	for n := range top.All() {
		if n.parent != nil {
			n.depth = n.parent.depth + 1
		}
		if n.scene == s {
			continue
		}
		n.scene, n.id, n.slot = s, s.nextID, s.world.Add()
		s.nextID++
		n.followers = s.followers[n]
		s.nodes, s.ids = append(s.nodes, n), append(s.ids, n.id)
		s.lights.set(n, n.light != nil)
		s.posed.set(n, n.isPosed())
	}
	top.queued = false // it may have been so only through its old parent
	top.touch()
}

// release lets go of top and all below it.
func (s *Scene) release(top *Node) {
	for n := range top.All() {
		s.world.Clear(n.slot)
		n.leaveGeometry()
		n.leavePalette()
		s.lights.set(n, false)
		s.posed.set(n, false)
		s.broken.set(n, false)
		s.nodes[n.slot] = nil
		s.holes++
		s.changes++
		n.membership = membership{id: -1}
	}
	if s.holes > len(s.nodes)/2 {
		s.compact()
	}
	s.invalidate()
}

// compact closes the holes among the slots, and drops removed nodes from the queues.
func (s *Scene) compact() {
	s.world.Compact(func(slot world.Slot) bool { return s.nodes[slot] != nil })
	s.nodes = slices.DeleteFunc(s.nodes, s.lacks)
	s.ids, s.holes = s.ids[:len(s.nodes)], 0
	for slot, n := range s.nodes {
		n.slot, s.ids[slot] = world.Slot(slot), n.id
	}
	s.moved = slices.DeleteFunc(s.moved, s.lacks)
	s.stale = slices.DeleteFunc(s.stale, s.lacks)
}

func (s *Scene) lacks(n *Node) bool { return n == nil || n.scene != s }

// A nodeSet holds some of a scene's nodes in the order of their IDs.
type nodeSet []*Node

func (set *nodeSet) set(n *Node, member bool) {
	i, found := slices.BinarySearchFunc(*set, n, byID)
	if member && !found {
		*set = slices.Insert(*set, i, n)
	} else if found && !member {
		*set = slices.Delete(*set, i, i+1)
	}
}

func byID(a, b *Node) int { return cmp.Compare(a.id, b.id) }
