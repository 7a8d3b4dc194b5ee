package engine

import (
	"image"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func unlit(r, g, b float32) *render.Material {
	return &render.Material{BaseColor: render.RGB(r, g, b), Unlit: true}
}

// twoCards returns a mesh of a white triangle at the origin, and a yellow one at x = 2.
func twoCards() *render.Mesh {
	mesh := trianglesMesh(unlit(1, 1, 1), v3(-1, -1, 0), v3(1, -1, 0), v3(0, 1, 0))
	mesh.Primitives = append(mesh.Primitives, trianglesMesh(unlit(1, 1, 0), v3(1, -1, 0), v3(3, -1, 0), v3(2, 1, 0)).Primitives...)
	return mesh
}

// colorAt returns what a renderer shows, on a transparent background, when it looks down -Z at x and y.
func colorAt(t *testing.T, r *Renderer, s *Scene, x, y float32) color.NRGBA {
	t.Helper()
	r.Background = render.Solid
	return picture(t, r, s, lookingAt(v3(x, y, 1), v3(x, y, 0)), 3, 3).NRGBAAt(1, 1)
}

func TestOneInstanceDiffersFromTheOthers(t *testing.T) {
	mesh := twoCards()
	changed, other, group := NewNode("changed", mesh), nodeAt("other", mesh, v3(0, 5, 0)), NewNode("", nil)
	check(t, group.Add(changed))
	s := sceneOf(group, other)
	want := func(what string, left, right color.NRGBA) {
		t.Helper()
		var got []color.NRGBA
		for i := range 4 {
			got = append(got, colorAt(t, &Renderer{}, s, float32(i%2*2), float32(i/2*5)))
		}
		if !slices.Equal(got, []color.NRGBA{left, right, {255, 255, 255, 255}, {255, 255, 0, 255}}) || changed.Mesh() != mesh {
			t.Errorf("%s: the colors are %v", what, got)
		}
	}
	group.SetTint(render.RGB(0, 1, 1))
	want("a tint from above", color.NRGBA{0, 255, 255, 255}, color.NRGBA{0, 255, 0, 255})
	changed.SetTint(render.Color{R: 1, G: 1, A: 0.2})
	want("two tints", color.NRGBA{0, 255, 0, 51}, color.NRGBA{0, 255, 0, 51})
	group.SetTint(render.Color{})
	changed.SetTint(render.Color{})

	blue := unlit(0, 0, 1)
	check(t, changed.SetOverride(1, render.Override{Material: blue}))
	check(t, changed.SetOverride(0, render.Override{Tint: render.RGB(0, 0, 0)}))
	want("overrides", color.NRGBA{0, 0, 0, 255}, color.NRGBA{0, 0, 255, 255})
	if hit, _ := s.Pick(Ray{Origin: v3(2, 0, 1), Direction: v3(0, 0, -1)}); hit.Material != blue {
		t.Errorf("a pick finds the material %v", hit.Material)
	}
	clone := changed.Clone()
	check(t, changed.SetOverride(0, render.Override{}))
	check(t, changed.SetOverride(1, render.Override{Hidden: true}))
	want("a hidden primitive", color.NRGBA{255, 255, 255, 255}, color.NRGBA{})
	if clone.Override(1).Material != blue || changed.SetOverride(2, render.Override{}) == nil || group.SetOverride(0, render.Override{}) == nil {
		t.Error("a clone shares its overrides, or a primitive that does not exist takes one")
	}
}

func TestQueriesMissAHiddenPrimitive(t *testing.T) {
	for _, weights := range [][]float32{nil, {1}} {
		mesh := twoCards()
		n := NewNode("", mesh)
		n.SetWeights(weights)
		s, ray := sceneOf(n, nodeAt("twin", mesh, v3(0, 0, -4))), Ray{Origin: v3(2, 0, 1), Direction: v3(0, 0, -1)}
		for _, hidden := range []bool{true, false} {
			check(t, n.SetOverride(1, render.Override{Hidden: hidden}))
			hit, _ := s.Raycast(ray, Filter{})
			closest, _ := s.ClosestPoint(v3(2.5, 0, 0.1), 10, Filter{})
			got := []bool{hit.Node != n, closest.Primitive == 0, n.Bounds().Max.X == 1}
			if slices.Contains(got, !hidden) || hit.Primitive != 1 || s.Counts().Triangles != 4 {
				t.Errorf("with weights %v and hidden %v: %v", weights, hidden, got)
			}
		}
	}
}

func TestAModelsTopPassesItsMaterialOn(t *testing.T) {
	model, s := sceneOf(NewNode("", twoCards())), NewScene()
	s.Place(model).SetMaterial(unlit(1, 0, 0))
	if placed, own := colorAt(t, &Renderer{}, s, 0, 0), colorAt(t, &Renderer{}, model, 0, 0); placed.G != 0 || own.G != 255 {
		t.Errorf("the copy is %v, and the model %v", placed, own)
	}
}

func TestAVariantKeepsAMeshThatWasSet(t *testing.T) {
	own, red, other := twoCards(), twoCards(), twoCards()
	n := NewNode("", own)
	n.SetVariants([]Variant{{"red", red}})
	for i, step := range []struct {
		set, want *render.Mesh
		variant   string
	}{{other, other, "red"}, {other, other, ""}, {nil, nil, "red"}, {own, red, "red"}, {red, own, ""}} {
		n.SetMesh(step.set)
		if check(t, n.UseVariant(step.variant)); n.Mesh() != step.want {
			t.Errorf("step %d leaves the wrong mesh", i)
		}
	}
}

func TestInsertAndAttach(t *testing.T) {
	a, b, c := NewNode("a", nil), NewNode("b", nil), nodeAt("c", nil, v3(1, 2, 3))
	s := sceneOf(a, b)
	for _, step := range []struct {
		index int
		node  *Node
		want  string
	}{{1, c, "acb"}, {0, b, "bac"}, {2, b, "acb"}, {3, b, ""}, {-1, b, ""}, {0, nil, ""}} {
		if err := s.Root().Insert(step.index, step.node); (err != nil) != (step.want == "") || err == nil && names(s.Root()) != step.want {
			t.Errorf("inserting at %d gives %q and %v", step.index, names(s.Root()), err)
		}
	}
	a.SetMatrix(math3d.Compose(v3(4, 0, 1), math3d.Euler(1, 2, 3), v3(1, -2, 3)))
	id, before := c.ID(), c.WorldMatrix()
	check(t, a.Attach(c))
	for _, p := range []math3d.Vec3{{}, {X: 1}, {Y: 1}, {Z: 1}} {
		wantNear(t, "a point of the attached node", c.WorldMatrix().Point(p), before.Point(p), 1e-5)
	}
	b.SetScale(v3(1, 0, 1))
	if b.Attach(c) == nil || c.Attach(a) == nil || c.Parent() != a || c.ID() != id {
		t.Error("attaching to a flat node or to a child should fail, and no attaching change an ID")
	}
}

func TestAFilterTakesHelpers(t *testing.T) {
	s := NewScene()
	for i, name := range []string{"shown", "hidden", "helper", "both"} {
		n := nodeAt(name, twoCards(), v3(0, 0, float32(i)))
		n.SetHidden(i&1 != 0)
		n.SetHelper(i&2 != 0)
		check(t, s.Add(n))
	}
	for want, f := range map[string]Filter{"shown": {}, "hidden": {Hidden: true}, "helper": {Helpers: true}, "both": {Hidden: true, Helpers: true}} {
		hit, _ := s.Raycast(Ray{Origin: v3(0, 0, 9), Direction: v3(0, 0, -1)}, f)
		closest, _ := s.ClosestPoint(v3(0, 0, 9), 99, f)
		if hit.Node.Name != want || closest.Node.Name != want {
			t.Errorf("want %s, and got %s and %s", want, hit.Node.Name, closest.Node.Name)
		}
	}
}

func TestOmittedNodesAreAsIfHidden(t *testing.T) {
	roof := NewNode("", nil)
	check(t, roof.Add(nodeAt("", NewBox(v3(4, 1, 4), nil), v3(0, 3, 0))))
	s := sceneOf(roof, NewNode("", NewBox(one, nil)))
	draw := func(omit ...*Node) *image.NRGBA {
		r, bounds, camera := &Renderer{Options: Studio.Options(), Omit: omit}, image.Rect(0, 0, 24, 24), lookingAt(one, v3(0, 0, 0))
		_, err := r.Fit(t.Context(), &camera, s, bounds, Framing{Margin: 0.2})
		check(t, err)
		camera.Near, camera.Far = 0.1, 100
		return picture(t, r, s, camera, 24, 24)
	}
	whole, omitted := draw(), draw(roof, nil, NewNode("stranger", nil))
	if roof.SetHidden(true); !reflect.DeepEqual(omitted, draw()) || reflect.DeepEqual(omitted, whole) {
		t.Error("omitting a node does not give the picture that hiding it does")
	}
}

func TestHiddenAndGhostedPrimitivesHaveNoCaps(t *testing.T) {
	mesh := NewBox(v3(4, 4, 1), nil)
	mesh.Primitives = append(mesh.Primitives, NewBox(v3(1, 1, 0.5), nil).Primitives...)
	n := NewNode("", mesh)
	s, r := sceneOf(n), &Renderer{Options: render.Options{Caps: true}}
	s.Sections = []math3d.Plane{{Normal: v3(0, 0, -1)}}
	for _, o := range []render.Override{{Hidden: true}, {}, {Tint: render.Color{R: 1, A: 0.1}}} {
		check(t, n.SetOverride(0, o))
		inner, outer := colorAt(t, r, s, 0, 0), colorAt(t, r, s, 1.5, 0)
		if (outer.A == 255) != (o == render.Override{}) || inner.A != 255 && o != (render.Override{}) {
			t.Errorf("with %+v, the caps are %v and %v", o, inner, outer)
		}
		if hit, _ := s.PickWith(Ray{Origin: v3(1.5, 0, 1), Direction: v3(0, 0, -1)}, Filter{Caps: true}); hit.Cap != (outer.A == 255) {
			t.Errorf("with %+v, a pick of the outer box gives %+v", o, hit)
		}
	}
	for _, o := range []render.Override{{}, n.Override(0)} {
		check(t, n.SetOverride(1, o))
		if hit, _ := s.PickWith(Ray{Origin: v3(0, 0, 1), Direction: v3(0, 0, -1)}, Filter{Caps: true}); hit.Cap != (o == render.Override{}) {
			t.Errorf("with %+v, a pick gives %+v", o, hit)
		}
	}
}
