package engine

import (
	"bytes"
	"slices"
	"sync"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// worms returns a row of skinned bodies along X, each with its own joints, and their clips.
func worms(count, segments int) (s *Scene, bodies []*Node, clips []*Animation) {
	model, clip := newWorm(segments)
	s = NewScene()
	for i := range count {
		clone := model.Root().Clone()
		clone.SetPosition(v3(5*float32(i), 0, 0))
		_ = s.Add(clone)
		bodies, clips = append(bodies, clone.Find("worm")), append(clips, clip.Retarget(model.Root(), clone))
	}
	return s, bodies, clips
}

func deformedAmong(nodes []*Node) (indices []int) {
	for i, n := range nodes {
		if n.scene.snapshot().IsPosed(n.slot) {
			indices = append(indices, i)
		}
	}
	return indices
}

func TestOnlyWhatIsSeenOrQueriedIsSkinned(t *testing.T) {
	s, bodies, clips := worms(8, 8)
	bodies[1].SetHidden(true)
	expect := func(when string, want ...int) {
		t.Helper()
		if got := deformedAmong(bodies); !slices.Equal(got, want) {
			t.Errorf("%s, %v are skinned, want %v", when, got, want)
		}
	}
	for _, clip := range clips {
		clip.Apply(0.4)
	}
	picture(t, new(Renderer), s, Camera{Position: v3(5, 4, 20), OrthoHeight: 12}, 200, 200)
	expect("after a picture", 0, 2)
	if hit, _ := s.Raycast(Ray{Origin: v3(30, 4, 9), Direction: v3(0, 0, -1)}, Filter{}); hit.Node != bodies[6] {
		t.Errorf("the ray hit %+v", hit)
	}
	expect("after a ray", 0, 2, 6)
	clips[2].Apply(0.9)
	s.Counts()
	expect("after one has moved", 0, 6)
}

// skinned places a node's vertices by the definition, in the world.
func skinned(n *Node) (points []math3d.Vec3) {
	for _, p := range n.Mesh().Primitives {
		for i, position := range p.Positions {
			for k, target := range p.Targets {
				position = position.Add(target.Positions[i].Scale(n.Weights()[k]))
			}
			var sum math3d.Vec3
			for k, weight := range p.Influences[0][i].Weights {
				joint := p.Influences[0][i].Joints[k]
				sum = sum.Add(n.Skin().Joints[joint].chainedMatrix().Mul(n.Skin().InverseBinds[joint]).Point(position).Scale(weight))
			}
			points = append(points, sum)
		}
	}
	return points
}

func TestPosesFollowEveryChangeAndStayInTheirBoxes(t *testing.T) {
	s, bodies, _ := worms(3, 6)
	w, p := newWorld(8, 0), bodies[0].Mesh().Primitives[0]
	p.Targets = make([]render.MorphTarget, 2)
	for range p.Positions {
		p.Targets[0].Positions, p.Targets[1].Positions = append(p.Targets[0].Positions, w.point(2)), append(p.Targets[1].Positions, v3(0, 0, 3))
	}
	bodies[0].Mesh().Changed()
	skins := []*Skin{bodies[0].Skin(), bodies[1].Skin(), bodies[2].Skin()}
	for _, n := range bodies {
		n.SetWeights([]float32{0, 0})
	}
	for round := range rounds(600) {
		n := bodies[w.random.IntN(3)]
		switch skin := n.Skin(); w.random.IntN(8) {
		case 0:
			n.SetWeights([]float32{w.between(-2, 2), w.between(-2, 2)})
		case 1:
			n.SetSkin(skins[w.random.IntN(3)])
		case 2:
			skin.Joints[w.random.IntN(9)] = skins[0].Joints[w.random.IntN(9)]
			n.SetSkin(skin)
		case 3:
			parent := n.Parent()
			n.Remove()
			check(t, parent.Add(n))
		case 4:
			p.Influences[0][round%2].Weights = [...][4]float32{{.1, .4, .4, .1}, {2, 0, 0, 0}, {.2}, {2, -1}, {0, 1}}[w.random.IntN(5)]
			n.Mesh().Changed()
		case 5:
			w.move(n)
		default:
			w.move(skin.Joints[w.random.IntN(3)])
		}
		if round%3 == 0 {
			_ = s.update(canceled(), 0)
			continue
		}
		for _, n := range bodies {
			mesh, m := n.PosedMesh()
			for i, want := range skinned(n) {
				got := m.Point(mesh.Primitives[0].Positions[i])
				if wantNear(t, "a vertex", got, want, 1e-4*(1+want.Len())); !n.body().Box.Contains(got) && slices.Contains(p.Indices, uint32(i)) || t.Failed() {
					t.Fatalf("round %d: %v should be in %v", round, got, n.body().Box)
				}
			}
		}
	}
	for _, n := range bodies[1:] {
		n.SetSkin(bodies[0].Skin())
	}
	if s.snapshot(); len(s.palettes) != 1 {
		t.Errorf("one skin has %d palettes", len(s.palettes))
	}
	if s.Root().Remove(); len(s.palettes)+len(s.followers)+len(s.geometries) != 0 {
		t.Error("the scene holds on to what has left it")
	}
}

func TestACrowdIsTheSameOnAnyThreads(t *testing.T) {
	var want []byte
	for _, threads := range []int{1, 5} {
		s, _, clips := worms(150, 4)
		for i, clip := range clips {
			clip.Apply(float32(i) / 150)
		}
		var all sync.WaitGroup
		var got [2][]byte
		for i := range got {
			all.Go(func() {
				got[i] = picture(t, &Renderer{Options: render.Options{Threads: threads}}, s, Camera{Position: v3(375, 4, 20), OrthoHeight: 12}, 1000, 16).Pix
			})
		}
		if all.Wait(); want == nil {
			want = got[0]
		}
		if !bytes.Equal(got[0], want) || !bytes.Equal(got[1], want) {
			t.Errorf("%d threads draw another picture", threads)
		}
	}
}

func TestASkinKeepsItsNodesMirroringAndScale(t *testing.T) {
	for _, scale := range []math3d.Vec3{v3(-1, 1, 1), v3(2, 2, -2), v3(0.5, 0.5, 0.5)} {
		glass := &render.Material{BaseColor: render.Color{R: 1, G: 0.8, B: 0.3, A: 1}, Roughness: 0.4}
		mesh, joint := NewTorus(1, 0.4, 12, glass), NewNode("", nil)
		p := mesh.Primitives[0]
		p.Influences = [][]render.Influence{slices.Repeat([]render.Influence{{Weights: [4]float32{1}}}, len(p.Positions))}
		parent, n := NewNode("", nil), NewNode("", mesh)
		check(t, parent.Add(joint, n))
		parent.SetScale(scale)
		s, c := sceneOf(parent), lookingAt(v3(1, 4, 5), v3(0, 0, 0))
		ray := Ray{Origin: v3(scale.X, 9, 0.05), Direction: v3(0, -1, 0)}
		rigid, _ := s.Pick(ray)
		want := picture(t, new(Renderer), s, c, 64, 64)
		n.SetSkin(&Skin{Joints: []*Node{joint}})
		got, ok := s.Pick(ray)
		wantNear(t, "the picked point", got.Point, rigid.Point, 1e-5)
		wantNear(t, "its normal", got.Normal, rigid.Normal, 1e-4)
		if _, m := n.PosedMesh(); !ok || m.Det() != n.WorldMatrix().Det() {
			t.Errorf("scaled by %v: picked is %v, and the mesh is placed by %v", scale, ok, m)
		}
		for i, value := range picture(t, new(Renderer), s, c, 64, 64).Pix {
			if abs(float32(value)-float32(want.Pix[i])) > 2 {
				t.Fatalf("scaled by %v: byte %d is %d, and %d when rigid", scale, i, value, want.Pix[i])
			}
		}
	}
}

func TestPosingAndPickingAllocatesNothing(t *testing.T) {
	s, _, clips := worms(2, 32)
	var time float32
	if n := testing.AllocsPerRun(5, func() {
		time += 0.1
		clips[0].Apply(time)
		if _, ok := s.Pick(Ray{Origin: v3(0, 2, 9), Direction: v3(0, 0, -1)}); !ok {
			t.Error("nothing was picked")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestBoundsOfManyTurnedInstances(t *testing.T) {
	w, mesh := newWorld(9, 0), NewSphere(1, 24, nil)
	p := mesh.Primitives[0]
	p.Positions[40].X, p.Indices = nan, p.Indices[:len(p.Indices)/6*3] // half of the vertices are now unused
	want, corners := math3d.EmptyBox(), []math3d.Vec3{}
	for range 60 {
		n := NewNode("", mesh)
		w.move(n)
		n.SetPosition(n.Position().Mul(v3(1, 0, 1)))
		check(t, w.Add(n))
		for _, index := range p.Indices {
			want = want.Extend(n.Matrix().Point(p.Positions[index]))
		}
		for _, position := range p.Positions {
			corners = append(corners, n.Matrix().Point(position))
		}
		if got := w.Bounds(); got != want {
			t.Fatalf("the bounds are %v, want %v", got, want)
		}
	}
	var farthest float32
	for _, corner := range corners {
		if d := corner.Sub(want.Center()).Len(); d > farthest {
			farthest = d
		}
	}
	if got := w.radius(); got > farthest || got < 0.9*farthest {
		t.Errorf("the radius is %v, want %v", got, farthest)
	}
}
