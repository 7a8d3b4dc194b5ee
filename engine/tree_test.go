package engine

import (
	"math"
	"runtime"
	"slices"
	"testing"
	"weak"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func names(top *Node) (all string) {
	for n := range top.All() {
		all += n.Name
	}
	return all
}

func TestAddRemoveAndReparent(t *testing.T) {
	a, b, c, d := NewNode("a", nil), NewNode("b", nil), NewNode("c", nil), NewNode("d", nil)
	s := sceneOf(a, b, c)
	check(t, a.Add(d, c))
	if got := names(s.Root()); got != "adcb" || c.Parent() != a || s.Find("d") != d || s.Find("e") != nil {
		t.Errorf("the tree is %q", got)
	}
	for _, bad := range []*Node{nil, d, a, s.Root()} {
		if d.Add(b, bad) == nil || names(s.Root()) != "adcb" {
			t.Errorf("adding %v to d did not fail, or changed the tree", bad)
		}
	}
	id := c.ID()
	if a.Remove(); names(s.Root()) != "b" || names(a) != "adc" || s.Node(id) != nil || c.ID() != -1 || s.Node(b.ID()) != b {
		t.Errorf("after a removal, the tree is %q", names(s.Root()))
	}
	check(t, s.Add(a))
	if c.ID() == id || s.Node(c.ID()) != c {
		t.Errorf("c came back with ID %d, and had %d", c.ID(), id)
	}
	for child := range a.Children() {
		child.Remove()
	}
	if got := names(s.Root()); got != "ba" {
		t.Errorf("after removing a's children, the tree is %q", got)
	}
}

// detached takes a scene's root from it.
func detached(s *Scene) *Node {
	root := s.Root()
	root.Remove()
	return root
}

func TestAddingAWholeScene(t *testing.T) {
	box := NewNode("box", NewBox(one, nil))
	model, s := sceneOf(box), NewScene()
	model.Bounds()
	top := model.Root()
	top.SetPosition(v3(5, 0, 0))
	if s.Add(top) == nil || model.Counts().Instances != 1 || s.Counts().Nodes != 0 {
		t.Error("adding a scene's root should fail, and change neither scene")
	}
	check(t, s.Add(detached(model)))
	box.SetPosition(v3(0, 2, 0))
	wantNear(t, "the box", s.Bounds().Center(), v3(5, 2, 0), 0)
	if !model.Bounds().IsEmpty() || model.Counts() != (Counts{}) || model.Add(NewNode("", nil)) != nil {
		t.Error("the model's scene is not left empty and usable")
	}
}

func TestWorldMatrixFollowsParents(t *testing.T) {
	parent, child := nodeAt("", nil, v3(10, 0, 0)), nodeAt("", nil, v3(1, 0, 0))
	check(t, parent.Add(child))
	parent.SetRotation(math3d.AxisAngle(v3(0, 0, 1), math.Pi/2))
	parent.SetScale(v3(2, 1, 1))
	wantNear(t, "outside a scene, the child", child.WorldPosition(), v3(10, 2, 0), 1e-6)
	sceneOf(parent)
	wantNear(t, "in a scene, the child", child.WorldPosition(), v3(10, 2, 0), 1e-6)

	shear := math3d.Translation(v3(0, 0, 7))
	shear[1] = 3
	parent.SetMatrix(shear)
	wantNear(t, "under a shear, the child", child.WorldPosition(), v3(1, 3, 7), 0)
	wantNear(t, "the matrix's position", parent.Position(), v3(0, 0, 7), 0)
}

func TestAVeryDeepTree(t *testing.T) {
	const depth = 100_000
	s := NewScene()
	last := s.Root()
	for range depth {
		next := nodeAt("", nil, v3(1, 0, 0))
		check(t, last.Add(next))
		last = next
	}
	last.SetMesh(NewBox(one, nil))
	wantNear(t, "the last node", s.Bounds().Center(), v3(depth, 0, 0), 0)
	wantNear(t, "its clone", sceneOf(s.Root().Clone()).Bounds().Center(), v3(depth, 0, 0), 0)
}

func TestCamerasAreInWorldSpace(t *testing.T) {
	n := nodeAt("crane", nil, v3(1, 2, 3))
	n.SetRotation(math3d.Euler(math.Pi/2, 0, 0))
	n.SetScale(one.Scale(5))
	n.SetCamera(&Camera{FOV: 1})
	cameras := sceneOf(n).Cameras()
	if len(cameras) != 1 || cameras[0].Name != "crane" || cameras[0].FOV != 1 {
		t.Fatalf("got %+v", cameras)
	}
	wantNear(t, "the position", cameras[0].Position, v3(1, 2, 3), 0)
	wantNear(t, "the direction", cameras[0].Forward(), v3(-1, 0, 0), 1e-6)
}

func TestRemovedMeshesAreFreed(t *testing.T) {
	var (
		r      Renderer
		meshes []weak.Pointer[render.Mesh]
	)
	s := sceneOf(NewNode("stays", NewBox(one, nil)))
	for range 20 {
		n := NewNode("", NewSphere(1, 8, nil))
		meshes = append(meshes, weak.Make(n.Mesh()))
		check(t, s.Add(n))
		picture(t, &r, s, Frame(s), 8, 8)
		s.Pick(Ray{Origin: v3(0, 0, 5), Direction: v3(0, 0, -1)})
		n.Remove()
	}
	picture(t, &r, s, Frame(s), 8, 8)
	runtime.GC()
	if i := slices.IndexFunc(meshes, func(m weak.Pointer[render.Mesh]) bool { return m.Value() != nil }); i >= 0 {
		t.Errorf("mesh %d is still held", i)
	}
	if len(s.nodes) > 5 {
		t.Errorf("the scene keeps %d slots for two nodes", len(s.nodes))
	}
	runtime.KeepAlive(&r)
}
