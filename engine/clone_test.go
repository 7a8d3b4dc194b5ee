package engine

import (
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// newRig returns a model with two limbs of two bones, and a clip that moves bone i to x = i + 1.
func newRig(names ...string) (*Scene, []*Node) {
	var bones []*Node
	clip := &Animation{Name: "run"}
	for i, name := range names {
		bones = append(bones, NewNode(name, NewBox(one, nil)))
		clip.Channels = append(clip.Channels, Channel{bones[i], PositionPath, Step, []float32{0}, []float32{float32(i + 1), 0, 0}})
	}
	_, _ = bones[0].Add(bones[1]), bones[2].Add(bones[3])
	s := sceneOf(bones[0], bones[2])
	s.Animations = []*Animation{clip}
	return s, bones
}

func TestRetargetFindsTheBonesOfAnEditedCopy(t *testing.T) {
	names := []string{"arm", "hand", "leg", "foot"}
	clone := func(s *Scene) *Node { return s.Root().Clone() }
	hat := func(bones []*Node) { _ = bones[0].Add(NewNode("hat", nil)) }
	reload := func(names ...string) func(*Scene) *Node {
		return func(*Scene) *Node { s, _ := newRig(names...); return s.Root() }
	}
	all := []float32{1, 2, 3, 4}
	for name, c := range map[string]struct {
		copy func(*Scene) *Node
		edit func(bones []*Node)
		want []float32
	}{
		"with a hat":           {clone, hat, all},
		"less a hand":          {clone, func(b []*Node) { b[1].Remove(); hat(b) }, []float32{1, 0, 3, 4}},
		"renamed and moved":    {clone, func(b []*Node) { b[1].Name, b[3].Name = "foot", "hand"; _ = b[3].Add(b[0]) }, all},
		"of a copy":            {func(s *Scene) *Node { return clone(s).Clone() }, hat, all},
		"loaded again":         {reload(names...), hat, all},
		"under other names":    {reload("a", "b", "c", "d"), func([]*Node) {}, all},
		"of a root that moved": {func(s *Scene) *Node { root := detached(s); sceneOf(root); return root.Clone() }, hat, all},
	} {
		s, originals := newRig(names...)
		top := c.copy(s)
		bones := slices.Collect(top.All())[1:]
		c.edit(bones)
		s.Animations[0].Retarget(s.Root(), top).Apply(0)
		for i, bone := range bones {
			if bone.Position().X != c.want[i] || originals[i].Position().X != 0 {
				t.Errorf("a copy %s: bone %d is at %v, and its original at %v", name, i, bone.Position(), originals[i].Position())
			}
		}
	}
}

func TestRetargetPassesOverARider(t *testing.T) {
	s, _ := newRig("arm", "hand", "leg", "foot")
	horse, rider := s.Root().Clone(), s.Root().Clone()
	leg := horse.Find("leg")
	check(t, leg.Add(rider))
	if s.Animations[0].Retarget(s.Root(), horse).Apply(0); leg.Position().X != 3 || rider.Find("leg").Position().X != 0 {
		t.Errorf("the horse's leg is at %v, and the rider's at %v", leg.Position(), rider.Find("leg").Position())
	}
}

func TestPlace(t *testing.T) {
	model, bones := newRig("arm", "hand", "leg", "foot")
	s := NewScene()
	a, b := s.Place(model), s.Place(model)
	b.SetPosition(v3(0, 9, 0))
	b.FindAnimation("run").Apply(0)
	wantNear(t, "the runner's foot", b.Find("foot").WorldPosition(), v3(7, 9, 0), 0)
	if a.Find("foot").Position().X != 0 || bones[3].Position().X != 0 || s.Counts().Instances != 8 || model.Counts().Instances != 4 {
		t.Errorf("the copies are not apart: the scene has %+v", s.Counts())
	}

	down := Ray{Origin: v3(1, 20, 0), Direction: v3(0, -1, 0)}
	check(t, s.Add(nodeAt("floor", NewPlane(9, 9, nil), v3(0, -3, 0))))
	if hit, _ := s.Raycast(down, Except(a.Node)); !b.Contains(hit.Node) {
		t.Errorf("the ray hits %v", hit.Node)
	}
	if hit, _ := s.Raycast(down, Except(a.Node, nil, b.Node)); hit.Node != s.Find("floor") {
		t.Errorf("the ray hits %v", hit.Node)
	}
	gold := new(render.Material)
	if b.SetMaterialAll(gold); b.Find("foot").Material() != gold || a.Find("foot").Material() != nil {
		t.Error("the material did not reach just the one model's nodes")
	}
}

func TestClipsDrivePropertiesAndVisibility(t *testing.T) {
	model, bones := newRig("arm", "hand", "leg", "foot")
	light := &render.Light{Intensity: 2}
	intensity := model.Root().AddProperty("intensity", []float32{2}, func(v []float32) { light.Intensity = v[0] })
	model.Animations = []*Animation{clipOf(
		Channel{intensity, PropertyPath, Linear, []float32{0, 2}, []float32{0, 20}},
		Channel{bones[0], VisiblePath, Step, []float32{0, 1}, []float32{1, 0}},
		Channel{bones[2], PropertyPath, Step, []float32{0}, []float32{1}}, // it is no stand-in
	)}
	s := NewScene()
	placed := s.Place(model)
	clip, arm := placed.Animations[0], placed.Find("arm")
	if clip.Blend(0.6, 0.5); light.Intensity != 4 || arm.Hidden() {
		t.Errorf("blended, the intensity is %v and hidden is %v", light.Intensity, arm.Hidden())
	}
	if allocs := testing.AllocsPerRun(3, func() { clip.Apply(1) }); light.Intensity != 10 || !arm.Hidden() || allocs > 0 {
		t.Errorf("the intensity is %v and hidden is %v, after %v allocations", light.Intensity, arm.Hidden(), allocs)
	}
	if s.ResetPose(); light.Intensity != 2 || arm.Hidden() {
		t.Errorf("at rest, the intensity is %v and hidden is %v", light.Intensity, arm.Hidden())
	}
}

func TestNodeLookAt(t *testing.T) {
	parent, n := nodeAt("", nil, v3(1, 2, 3)), nodeAt("", nil, v3(0, 1, 0))
	parent.SetRotation(math3d.Euler(1, 2, 3))
	parent.SetScale(v3(2, -1, 5))
	check(t, parent.Add(n))
	target := v3(-4, 0, 7)
	n.LookAt(target, math3d.Vec3{})
	n.LookAt(n.WorldPosition().Add(target.Sub(n.WorldPosition()).Scale(3)), v3(0, 1, 0))
	forward := n.WorldMatrix().Vector(v3(0, 0, -1)).Normalize()
	wantNear(t, "-Z", forward, target.Sub(n.WorldPosition()).Normalize(), 1e-5)
	wantNear(t, "the side of +Y", n.WorldMatrix().Vector(v3(0, 1, 0)).Cross(forward).Normalize(), v3(0, 1, 0).Cross(forward).Normalize(), 1e-5)
}

func TestPlaceStandsAModelUpright(t *testing.T) {
	model, _ := newRig("arm", "hand", "leg", "foot")
	model.Up = v3(0, 0, 1)
	check(t, model.Add(nodeAt("top", nil, v3(1, 0, 2))))
	placed := NewScene().Place(model)
	wantNear(t, "the top", placed.Find("top").WorldPosition(), v3(1, 2, 0), 1e-5)
	placed.LookAt(v3(0, 0, 1), v3(0, 1, 0))
	wantNear(t, "the top, turned about", placed.Find("top").WorldPosition(), v3(-1, 2, 0), 1e-5)
	if model.Animations[0].Retarget(model.Root(), placed.Node).Apply(0); placed.Find("leg").Position().X != 3 {
		t.Errorf("a clip for the copy put its leg at %v", placed.Find("leg").Position())
	}
	wantNear(t, "the top in the model", model.Find("top").WorldPosition(), v3(1, 0, 2), 0)
}
