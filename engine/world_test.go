package engine

import (
	"context"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// This file holds what the tests share: random scenes, and their triangles found without an index.

var (
	v2, v3 = math3d.V2, math3d.V3
	one    = v3(1, 1, 1)
)

func abs(x float32) float32 { return max(x, -x) }

func wantNear(t *testing.T, what string, got, want math3d.Vec3, tolerance float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rounds returns n, or a tenth of it for a short test.
func rounds(n int) int {
	if testing.Short() {
		return (n + 9) / 10
	}
	return n
}

func nodeAt(name string, mesh *render.Mesh, position math3d.Vec3) *Node {
	n := NewNode(name, mesh)
	n.SetPosition(position)
	return n
}

func sceneOf(nodes ...*Node) *Scene {
	s := NewScene()
	if err := s.Add(nodes...); err != nil {
		panic(err)
	}
	return s
}

func trianglesMesh(m *render.Material, corners ...math3d.Vec3) *render.Mesh {
	return meshOf("triangles", &render.Primitive{Positions: corners, Material: m})
}

func lookingAt(eye, target math3d.Vec3) Camera {
	c := Camera{Position: eye}
	c.LookAt(target, math3d.Vec3{})
	return c
}

func picture(t testing.TB, r *Renderer, s *Scene, c Camera, width, height int) *image.NRGBA {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	check(t, r.Render(t.Context(), img, s, c))
	return img
}

// A testWorld is a scene that changes at random. It is the same on every processor.
type testWorld struct {
	*Scene
	random *rand.Rand
	meshes []*render.Mesh
	spare  []*Node // removed, and free to come back
}

func newWorld(seed uint64, nodes int) *testWorld {
	w := &testWorld{Scene: NewScene(), random: rand.New(rand.NewPCG(seed, 1))}
	twoSided := &render.Material{DoubleSided: true}
	parts := NewTorus(1, 0.3, 8, nil)
	parts.Primitives = append(parts.Primitives, &render.Primitive{},
		NewPlane(3, 3, twoSided).Primitives[0], NewCylinder(0.4, 0, 3, 5, nil).Primitives[0])
	w.meshes = []*render.Mesh{NewBox(v3(1, 2, 1.5), nil), NewSphere(1, 10, nil), NewPlane(2, 2, nil), parts}
	for range nodes {
		w.add()
	}
	return w
}

// between returns a number from low to high.
func (w *testWorld) between(low, high float32) float32 {
	return low + float32(w.random.Float32()*(high-low))
}

func (w *testWorld) point(reach float32) math3d.Vec3 {
	return v3(w.between(-reach, reach), w.between(-reach, reach), w.between(-reach, reach))
}

func (w *testWorld) ray() Ray {
	origin := w.point(12)
	return Ray{Origin: origin, Direction: w.point(4).Sub(origin).Normalize()}
}

func (w *testWorld) anyNode() *Node {
	nodes := slices.Collect(w.Root().All())
	return nodes[w.random.IntN(len(nodes))]
}

func (w *testWorld) anyMesh() *render.Mesh { return w.meshes[w.random.IntN(len(w.meshes))] }

func (w *testWorld) add() {
	n, parent := NewNode("", w.anyMesh()), w.Root()
	if w.random.IntN(3) == 0 {
		parent = w.anyNode()
	}
	w.move(n)
	_ = parent.Add(n)
}

func (w *testWorld) move(n *Node) {
	n.SetPosition(w.point(4))
	n.SetRotation(math3d.AxisAngle(w.point(1), w.between(0, 6)))
	scale := one.Add(w.point(0.4))
	if w.random.IntN(4) == 0 {
		scale.Y = -scale.Y
	}
	n.SetScale(scale)
}

// change makes a few of all the changes that a program can make.
func (w *testWorld) change() {
	for range 1 + w.random.IntN(6) {
		n := w.anyNode()
		if n == w.Root() {
			w.add()
			continue
		}
		switch w.random.IntN(12) {
		case 0:
			w.add()
		case 1:
			n.Remove()
			w.spare = append(w.spare, n)
		case 2:
			_ = n.Add(w.spare...)
			w.spare = nil
		case 3:
			_ = w.anyNode().Add(n) // which refuses a cycle
		case 4:
			n.SetHidden(!n.Hidden() && w.random.IntN(2) == 0)
		case 5:
			n.SetHelper(!n.Helper() && w.random.IntN(4) == 0)
		case 6:
			n.SetMesh(w.anyMesh())
		case 7:
			mesh := w.anyMesh()
			at := &mesh.Primitives[0].Positions[w.random.IntN(4)]
			*at = at.Add(w.point(0.3))
			mesh.Changed()
		case 8:
			n.SetPosition(n.Position().Add(w.point(0.1)))
		case 9:
			n.WorldMatrix() // which updates a part of the scene
		default:
			w.move(n)
		}
	}
}

// A facet is a triangle in the world.
type facet struct {
	math3d.Triangle
	node             *Node
	primitive, index int
	mirrored         bool
}

func (f facet) is(h Hit) bool {
	return f.node == h.Node && f.primitive == h.Primitive && f.index == h.Triangle
}

// facetsOf lists the triangles that pass a filter, using nothing that the scene derives.
func facetsOf(s *Scene, f Filter) (facets []facet) {
	var walk func(n *Node, worldFromParent math3d.Mat4)
	walk = func(n *Node, worldFromParent math3d.Mat4) {
		if n.Helper() || n.Hidden() && !f.Hidden {
			return
		}
		m := worldFromParent.Mul(n.Matrix())
		if n.Mesh() != nil && (f.Accept == nil || f.Accept(n)) {
			for i, p := range n.Mesh().Primitives {
				for j := range p.Len() {
					c := p.Corners(j)
					t := math3d.Triangle{A: p.Positions[c[0]], B: p.Positions[c[1]], C: p.Positions[c[2]]}
					facets = append(facets, facet{t.Transform(m), n, i, j, m.Det() < 0})
				}
			}
		}
		for child := range n.Children() {
			walk(child, m)
		}
	}
	walk(s.Root(), math3d.Identity())
	return facets
}

// eachState calls test for many states of a changing world, with each kind of filter in turn.
func eachState(t *testing.T, test func(w *testWorld, f Filter, facets []facet)) {
	filters := []Filter{{}, {Hidden: true}, {Accept: func(n *Node) bool { return n.ID()%3 != 0 }}}
	w := newWorld(1, 20)
	for round := range rounds(150) {
		w.change()
		f := filters[round%len(filters)]
		if test(w, f, facetsOf(w.Scene, f)); t.Failed() {
			t.Fatalf("in round %d", round)
		}
	}
}

var nan = float32(math.NaN())

func canceled() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

var white = render.Color{R: 1, G: 1, B: 1, A: 1}

func triangleOf(vertices []math3d.Vec3, corners [3]uint32) math3d.Triangle {
	return math3d.Triangle{A: vertices[corners[0]], B: vertices[corners[1]], C: vertices[corners[2]]}
}
