package engine

import (
	"encoding/json"
	"sync/atomic"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Node is a place in a scene, relative to its parent. It may hold a mesh, a light and a camera.
// Make one with [NewNode].
type Node struct {
	// Name need not be unique.
	Name string
	// Extras is the JSON of a glTF node's extras, or on the root its scene's, or nil. Copies share it.
	Extras json.RawMessage
	// FileIndex is the node's index in its glTF file, or -1 if it is no node of one.
	FileIndex int
	// Data is for the program's own use. Copies get the same value.
	Data any

	// What a move reads lies together, from the end of membership to the start of attributes.
	membership
	parent, first, last, prev, next *Node
	rest                            map[Path][]float32 // what animations have overwritten
	attributes

	custom *customProperty // set if this node is a stand-in from AddProperty
	serial uint64
	origin origin
}

// attributes are what a node's setters set, and a clone copies.
type attributes struct {
	position, scale math3d.Vec3
	rotation        math3d.Quat
	matrix          *math3d.Mat4 // if set, it stands for the three above
	remainder       math3d.Vec3  // what position cannot hold of a precise one

	hidden, helper, shadowless bool
	tint                       render.Color
	mesh                       *render.Mesh
	appearance                 render.Appearance // its Tint includes those above
	hiddenPrimitives           string            // see world.Geometry

	material   *render.Material
	skin       *Skin
	weights    []float32
	light      *render.Light
	camera     *Camera
	variants   []Variant
	ownMesh    *render.Mesh // what it shows in no variant
	properties []*Node      // the stand-ins that AddProperty made
}

// A membership is what a scene keeps in each of its nodes.
type membership struct {
	id   int32
	slot int32 // index in scene.nodes, and in scene.world

	solids    [2]atomic.Pointer[assembly] // without and with what is hidden
	palette   *palette                    // of its skin, or nil
	user      int32                       // index in geometry.users
	geometry  *geometry                   // of its mesh, or nil
	followers []*palette                  // scene.followers of the node, which would be slow to look up

	world        math3d.Mat4
	scene        *Scene
	depth        int32       // number of ancestors
	queued       bool        // in scene.moved, or its parent is queued
	stale        bool        // in scene.stale
	castsNothing bool        // it or a node above is shadowless
	layer        world.Layer // its flags, joined with those of all above it
}

// NewNode returns a node at its parent's origin. The mesh may be nil, or shared with other nodes.
func NewNode(name string, mesh *render.Mesh) *Node {
	n := &Node{Name: name, FileIndex: -1, serial: serials.Add(1)}
	n.id, n.mesh, n.scale, n.rotation = -1, mesh, math3d.V3(1, 1, 1), math3d.Quat{W: 1}
	return n
}

// ID returns the number that [Scene.Node] and [render.Buffers] know the node by, or -1 outside a
// scene. A scene numbers nodes as they join it, and never uses a number twice.
func (n *Node) ID() int32 { return n.id }

// Position returns the node's place in its parent's space.
func (n *Node) Position() math3d.Vec3 { return n.position }

// SetPosition moves the node.
func (n *Node) SetPosition(p math3d.Vec3) {
	n.position, n.remainder, n.matrix = p, math3d.Vec3{}, nil
	n.touch()
}

// SetPrecisePosition is [Node.SetPosition] for a place far out, as in map coordinates, where float32
// has steps of up to a meter. The rest shows once a node above has moved the place near the origin.
func (n *Node) SetPrecisePosition(x, y, z float64) {
	p := fmath.Vec3{X: x, Y: y, Z: z}
	n.SetPosition(p.Narrow())
	n.remainder = p.Sub(fmath.Widen(n.position)).Narrow()
}

// PrecisePosition is [Node.Position] with the rest of what [Node.SetPrecisePosition] was given.
func (n *Node) PrecisePosition() (x, y, z float64) {
	p := fmath.Widen(n.position).Add(fmath.Widen(n.remainder))
	return p.X, p.Y, p.Z
}

// Rotation returns how the node is turned in its parent's space.
func (n *Node) Rotation() math3d.Quat { return n.rotation }

// SetRotation turns the node.
func (n *Node) SetRotation(q math3d.Quat) {
	n.rotation, n.matrix = q, nil
	n.touch()
}

// LookAt turns the node so that its -Z points at a place in the world and its +Y is toward up, as a
// camera's or a light's should. A glTF model's front is +Z: have it look away from its target.
func (n *Node) LookAt(target, up math3d.Vec3) {
	up = upOr(up)
	if n.parent != nil {
		parentFromWorld, ok := n.parent.WorldMatrix().Inverse()
		if !ok {
			return
		}
		target, up = parentFromWorld.Point(target), parentFromWorld.Vector(up)
	}
	if target != n.position {
		n.SetRotation(math3d.LookRotation(target.Sub(n.position), up))
	}
}

// Scale returns how the node is stretched along its own axes.
func (n *Node) Scale() math3d.Vec3 { return n.scale }

// SetScale stretches the node. A negative factor mirrors it, and zero flattens it.
func (n *Node) SetScale(s math3d.Vec3) {
	n.scale, n.matrix = s, nil
	n.touch()
}

// Matrix returns the transform from the node's space to its parent's.
func (n *Node) Matrix() math3d.Mat4 {
	if n.matrix != nil {
		return *n.matrix
	}
	return math3d.Compose(n.position, n.rotation, n.scale)
}

// SetMatrix sets position, rotation and scale at once. A shear lasts until one of them is set.
func (n *Node) SetMatrix(parentFromNode math3d.Mat4) {
	if n.matrix == nil {
		n.matrix = new(math3d.Mat4)
	}
	*n.matrix, n.remainder = parentFromNode, math3d.Vec3{}
	n.position, n.rotation, n.scale = parentFromNode.Decompose()
	n.touch()
}

// WorldMatrix returns the transform from the node's space to the world's.
func (n *Node) WorldMatrix() math3d.Mat4 {
	if n.scene == nil {
		return n.chainedMatrix()
	}
	n.scene.updatePlaces()
	return n.world
}

// chainedMatrix works out the world matrix without a scene's help.
func (n *Node) chainedMatrix() math3d.Mat4 {
	m := n.Matrix()
	for p := n.parent; p != nil; p = p.parent {
		m = p.Matrix().Mul(m)
	}
	return m
}

// WorldPosition returns where the node's origin is in the world.
func (n *Node) WorldPosition() math3d.Vec3 { return n.WorldMatrix().Point(math3d.Vec3{}) }

// Mesh returns the node's mesh, or nil.
func (n *Node) Mesh() *render.Mesh { return n.mesh }

// SetMesh replaces the node's mesh.
func (n *Node) SetMesh(m *render.Mesh) {
	n.mesh = m
	n.touch()
}

// Hidden returns what [Node.SetHidden] set.
func (n *Node) Hidden() bool { return n.hidden }

// SetHidden takes the node and all below it, lights too, out of pictures, bounds and queries. A
// [Filter] can still ask for them.
func (n *Node) SetHidden(hidden bool) {
	n.hidden = hidden
	n.touch()
}

// Helper returns what [Node.SetHelper] set.
func (n *Node) Helper() bool { return n.helper }

// SetHelper marks the node and all below it as a grid, a highlight or the like. It is drawn as
// [render.Instance] describes, and is left out of bounds, counts and queries.
func (n *Node) SetHelper(helper bool) {
	n.helper = helper
	n.touch()
}

// Shadowless returns what [Node.SetShadowless] set.
func (n *Node) Shadowless() bool { return n.shadowless }

// SetShadowless keeps the meshes of the node and of all below it from casting shadows, as suits a sky
// dome or a lamp's bulb. They still receive them. A light has a Shadowless field of its own.
func (n *Node) SetShadowless(shadowless bool) {
	n.shadowless = shadowless
	n.touch()
}

// Light returns the node's light, or nil.
func (n *Node) Light() *render.Light { return n.light }

// SetLight puts a light at the node, shining along its -Z. Its fields may change between frames.
func (n *Node) SetLight(l *render.Light) {
	if s := n.scene; s != nil {
		s.lights.set(n, l != nil)
	}
	n.light = l
}

// Camera returns the node's camera, or nil. [Scene.Cameras] gives it in world space.
func (n *Node) Camera() *Camera { return n.camera }

// SetCamera attaches a camera, whose position and rotation are then relative to the node.
func (n *Node) SetCamera(c *Camera) { n.camera = c }

// touch queues the node and all below it for the scene's next update.
func (n *Node) touch() {
	if s := n.scene; s != nil && !n.queued {
		n.queued = true
		if n.parent == nil || !n.parent.queued {
			s.moved = append(s.moved, n)
		}
		s.invalidate()
	}
}
