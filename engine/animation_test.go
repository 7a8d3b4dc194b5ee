package engine

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func clipOf(channels ...Channel) *Animation { return &Animation{Channels: channels} }

func TestInterpolations(t *testing.T) {
	n := NewNode("", nil)
	keys := []float32{0, 0, 0, 4, 2, 0, 0, 0, 8}
	// From x = 1 to 3, this spline is (x, x², x³).
	spline := []float32{9, 9, 9, 1, 1, 1, 1, 2, 3, 1, 6, 27, 3, 9, 27, 9, 9, 9}
	for _, c := range []struct {
		interpolation Interpolation
		times, values []float32
		want          map[float32]math3d.Vec3
	}{
		{Step, []float32{1, 2, 4}, keys, map[float32]math3d.Vec3{0: {}, 1.99: {}, 2: v3(4, 2, 0), 3.9: v3(4, 2, 0), 9: v3(0, 0, 8)}},
		{Linear, []float32{1, 2, 4}, keys, map[float32]math3d.Vec3{-1: {}, 1.25: v3(1, .5, 0), 3: v3(2, 1, 4), 4: v3(0, 0, 8)}},
		{Linear, []float32{1, 1, 3}, keys, map[float32]math3d.Vec3{1: v3(4, 2, 0), 2: v3(2, 1, 4)}},
		{Cubic, []float32{1, 3}, spline, map[float32]math3d.Vec3{0: one, 1.5: v3(1.5, 2.25, 3.375), 2: v3(2, 4, 8), 5: v3(3, 9, 27)}},
	} {
		clip := clipOf(Channel{n, PositionPath, c.interpolation, c.times, c.values}, Channel{n, ScalePath, c.interpolation, c.times, c.values})
		for time, want := range c.want {
			clip.Apply(time)
			wantNear(t, "the position", n.Position(), want, 1e-5)
			wantNear(t, "the scale", n.Scale(), want, 1e-5)
		}
		if clip.Duration() != slices.Max(c.times) {
			t.Errorf("the duration is %v for keys at %v", clip.Duration(), c.times)
		}
	}
}

func TestRotationsTakeTheShortWayAtASteadyRate(t *testing.T) {
	n := NewNode("", nil)
	clip := clipOf(Channel{n, RotationPath, Linear, []float32{0, 1}, []float32{0, 0, .7071, -.7071, 0, 0, 0, 1}})
	clip.Apply(0.5)
	wantNear(t, "halfway, +X", n.Matrix().Vector(v3(1, 0, 0)), v3(.7071, -.7071, 0), 1e-4)
	clip.Apply(1.0 / 3)
	wantNear(t, "a third of the way, +X", n.Matrix().Vector(v3(1, 0, 0)), v3(.5, -.8660, 0), 1e-4)
}

func TestBlendAndResetPose(t *testing.T) {
	n := nodeAt("", nil, v3(7, 7, 7))
	s := sceneOf(n)
	s.Animations = []*Animation{
		{"left", []Channel{{n, PositionPath, Step, []float32{0}, []float32{-4, 0, 0}}}},
		{"right", []Channel{{n, PositionPath, Step, []float32{0}, []float32{4, 0, 0}}, {n, WeightsPath, Step, []float32{0}, []float32{1, 2}}}},
	}
	s.FindAnimation("left").Apply(0)
	s.FindAnimation("right").Blend(0, 0.25)
	if n.Position() != v3(-2, 0, 0) || !slices.Equal(n.Weights(), []float32{0.25, 0.5}) || s.FindAnimation("up") != nil {
		t.Errorf("the blend is at %v with weights %v", n.Position(), n.Weights())
	}
	if s.ResetPose(); n.Position() != v3(7, 7, 7) || len(n.Weights()) != 0 {
		t.Errorf("the rest pose is at %v with weights %v", n.Position(), n.Weights())
	}
}

func TestBrokenChannelsDoNothing(t *testing.T) {
	n := NewNode("", nil)
	times, three := []float32{0}, []float32{5, 5, 5}
	clipOf(
		Channel{nil, PositionPath, Linear, times, three},
		Channel{n, PositionPath, Linear, nil, three},
		Channel{n, PositionPath, Cubic, times, three},
		Channel{n, RotationPath, Linear, times, three},
		Channel{n, ScalePath, Linear, []float32{0, 1}, three},
		Channel{n, WeightsPath, Linear, times, nil},
		Channel{n, Path(9), Linear, times, three},
	).Apply(0.5)
	if n.Matrix() != math3d.Identity() || n.Weights() != nil {
		t.Errorf("the node has matrix %v and weights %v", n.Matrix(), n.Weights())
	}
}

// newArm returns a strip that runs up from y = 0 to 2, and a clip in which its upper half swings to
// -X in the first second and grows one longer in the next.
func newArm() (*Scene, *Animation) {
	p := &render.Primitive{Indices: []uint32{0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5}, Targets: make([]render.MorphTarget, 1)}
	var influences []render.Influence
	for i := range 6 {
		y := float32(i / 2)
		p.Positions = append(p.Positions, v3(float32(i%2)*0.2-0.1, y, 0))
		p.Targets[0].Positions = append(p.Targets[0].Positions, v3(0, float32(i/4), 0))
		influences = append(influences, render.Influence{Joints: [4]uint16{0, 1}, Weights: [4]float32{1 - y/2, y / 2}})
	}
	p.Influences = [][]render.Influence{influences}
	// Where the skinned node itself is does not matter.
	arm, shoulder, elbow := nodeAt("arm", meshOf("arm", p), v3(50, 0, 0)), NewNode("shoulder", nil), nodeAt("elbow", nil, v3(0, 1, 0))
	_ = shoulder.Add(elbow)
	arm.SetSkin(&Skin{[]*Node{shoulder, elbow}, []math3d.Mat4{math3d.Identity(), math3d.Translation(v3(0, -1, 0))}})
	return sceneOf(arm, shoulder), clipOf(
		Channel{elbow, RotationPath, Linear, []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2}},
		Channel{arm, WeightsPath, Linear, []float32{1, 2}, []float32{0, 1}},
	)
}

func TestBoundsAndPicksFollowThePose(t *testing.T) {
	s, clip := newArm()
	for _, c := range []struct {
		time      float32
		min, max  math3d.Vec3
		hit, miss math3d.Vec2
	}{
		{0, v3(-0.1, 0, 0), v3(0.1, 2, 0), v2(0, 1.9), v2(-0.9, 1)},
		{1, v3(-1, 0, 0), v3(0.1, 1.1, 0), v2(-0.9, 1), v2(0, 1.9)},
		{2, v3(-2, 0, 0), v3(0.1, 1.1, 0), v2(-1.9, 1), v2(0, 1.9)},
		{1.5, v3(-1.5, 0, 0), v3(0.1, 1.1, 0), v2(-1.4, 1), v2(-1.9, 1)},
	} {
		clip.Apply(c.time)
		wantNear(t, "the least corner", s.Bounds().Min, c.min, 1e-6)
		wantNear(t, "the greatest corner", s.Bounds().Max, c.max, 1e-6)
		_, hit := s.Pick(Ray{Origin: v3(c.hit.X, c.hit.Y, 1), Direction: v3(0, 0, -1)})
		_, miss := s.Pick(Ray{Origin: v3(c.miss.X, c.miss.Y, 1), Direction: v3(0, 0, -1)})
		if !hit || miss {
			t.Errorf("at %v s, the picks give %v and %v", c.time, hit, miss)
		}
	}
	s.Find("shoulder").SetPosition(v3(0, 0, 3))
	wantNear(t, "with the shoulder moved, the corner", s.Bounds().Max, v3(0.1, 1.1, 3), 1e-6)
}

func TestPicturesAndShadowsFollowThePose(t *testing.T) {
	s, clip := newArm()
	wall, sun := nodeAt("", NewPlane(9, 9, nil), v3(0, 0, -1)), NewNode("", nil)
	wall.SetRotation(math3d.AxisAngle(v3(1, 0, 0), math.Pi/2))
	sun.SetRotation(math3d.LookRotation(v3(1, -1, -2), math3d.Vec3{}))
	sun.SetLight(&render.Light{Color: white, Intensity: 3})
	check(t, s.Add(wall, sun))
	camera, r := lookingAt(v3(0, 1, 6), v3(0, 1, 0)), Renderer{Options: render.Options{Shadows: true}}
	before := picture(t, &r, s, camera, 96, 96)

	clip.Apply(2)
	arm := s.Find("arm")
	arm.Mesh().Primitives[0].Material = &render.Material{Emissive: white}
	posed := picture(t, &r, s, camera, 96, 96)
	mesh, _ := arm.PosedMesh()
	p := mesh.Primitives[0]
	check(t, s.Add(NewNode("statue", meshOf("", &render.Primitive{
		Positions: slices.Clone(p.Positions), Indices: p.Indices, Material: &render.Material{Emissive: white},
	}))))
	arm.Remove()
	if statue := picture(t, &r, s, camera, 96, 96); !bytes.Equal(posed.Pix, statue.Pix) {
		t.Error("the posed arm does not look like a still mesh of the same shape")
	}
	shadow, _ := camera.Project(v3(-1.5+0.5, 1-0.5, -1), posed.Rect)
	if x, y := int(shadow.X), int(shadow.Y); posed.NRGBAAt(x, y).G >= before.NRGBAAt(x, y).G-10 {
		t.Errorf("where the forearm's shadow falls, %v became %v", before.NRGBAAt(x, y), posed.NRGBAAt(x, y))
	}
}

func TestAClonePosesOnItsOwn(t *testing.T) {
	s, clip := newArm()
	clone := s.Root().Clone()
	clone.SetPosition(v3(10, 0, 0))
	own := clip.Retarget(s.Root(), clone)
	check(t, s.Add(clone))
	own.Apply(2)
	wantNear(t, "the original's corner", s.Find("arm").Bounds().Min, v3(-0.1, 0, 0), 1e-6)
	wantNear(t, "the clone's corner", clone.Bounds().Min, v3(8, 0, 0), 1e-5)
}
