package engine

import (
	"image"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// projected returns the box that a scene's triangles take in a picture, as shares of its sides.
func projected(s *Scene, c Camera, bounds image.Rectangle) math3d.Box {
	box := math3d.EmptyBox()
	for _, facet := range facetsOf(s, Filter{}) {
		for _, corner := range []math3d.Vec3{facet.A, facet.B, facet.C} {
			p, _ := c.Project(corner, bounds)
			box = box.Extend(v3(p.X/float32(bounds.Dx()), p.Y/float32(bounds.Dy()), 0))
		}
	}
	return box
}

func freeShare(box math3d.Box) float32 { return min(box.Min.X, box.Min.Y, 1-box.Max.X, 1-box.Max.Y) }

func TestFitLeavesJustTheMargin(t *testing.T) {
	for i := range rounds(40) {
		w := newWorld(uint64(i), 4)
		w.Root().SetScale(one.Scale([]float32{1e-6, 1, 1e6}[i%3]))
		c, f := lookingAt(w.point(10), w.point(1)), Framing{Margin: w.between(0, 0.3)}
		c.OrthoHeight = float32(i % 2)
		if i%5 == 0 {
			f.Target = new(w.Bounds().Min)
		}
		bounds := image.Rect(0, 0, 50+w.random.IntN(300), 50+w.random.IntN(300))
		target, err := new(Renderer).Fit(t.Context(), &c, w.Scene, bounds, f)
		check(t, err)
		box := projected(w.Scene, c, bounds)
		if abs(freeShare(box)-f.Margin) > 1e-3 {
			t.Errorf("round %d: the scene takes %v, with a margin of %v", i, box, f.Margin)
		}
		middle := box.Center()
		if p, _ := c.Project(target, bounds); f.Target != nil {
			middle = v3(p.X/float32(bounds.Dx()), p.Y/float32(bounds.Dy()), 0)
		}
		wantNear(t, "the middle", middle, v3(0.5, 0.5, 0), 0.01)
	}
}

func TestFitHoldsThroughATurnAndAClip(t *testing.T) {
	box := NewNode("", NewBox(v3(4, 1, 2), nil))
	s, bounds := sceneOf(box), image.Rect(0, 0, 300, 200)
	pose := func(i int) { box.SetPosition(v3(float32(i), 0, 0)) }
	c := Frame(s)
	target, err := new(Renderer).Fit(t.Context(), &c, s, bounds, Framing{Margin: 0.1, Turntable: true, Pose: pose, Poses: 3})
	check(t, err)
	least := infinity
	for i := range 360 {
		pose(i % 3)
		(&Orbit{Target: target}).Turn(&c, math.Pi/180, 0)
		least = min(least, freeShare(projected(s, c, bounds)))
	}
	if abs(least-0.1) > 0.002 {
		t.Errorf("at its nearest the box leaves %v free", least)
	}
}

func TestFitFramesWhatShows(t *testing.T) {
	cloud := &render.Primitive{Topology: render.Points, Positions: NewSphere(1, 40, nil).Primitives[0].Positions}
	cloud.Positions = append(cloud.Positions, v3(900, 0, 0), v3(0, -700, 300))
	cut := sceneOf(NewNode("", NewBox(v3(20, 1, 1), nil)))
	cut.Sections = []math3d.Plane{math3d.PlaneAt(v3(8, 0, 0), v3(1, 0, 0))}
	for name, s := range map[string]*Scene{"strays": sceneOf(NewNode("", meshOf("", cloud))), "section": cut} {
		r, c := &Renderer{Options: render.Options{Background: render.Solid}}, Frame(s)
		_, err := r.Fit(t.Context(), &c, s, image.Rect(0, 0, 100, 100), Framing{Margin: 0.1})
		check(t, err)
		var shown image.Rectangle
		for i, img := 0, picture(t, r, s, c, 100, 100); i < 100*100; i++ {
			if img.Pix[4*i+3] > 4 {
				shown = shown.Union(image.Rect(i%100, i/100, i%100+1, i/100+1))
			}
		}
		if !shown.In(image.Rect(7, 7, 93, 93)) || max(shown.Dx(), shown.Dy()) < 75 {
			t.Errorf("%s: the picture shows %v", name, shown)
		}
	}
}

func TestFitOfAFieldOfInstances(t *testing.T) {
	w, ball := newWorld(1, 0), NewSphere(1, 8, nil)
	for range 500 {
		n := nodeAt("", ball, w.point(200).Mul(v3(1, 0, 1)))
		n.SetRotation(math3d.AxisAngle(w.point(1), 1))
		check(t, w.Add(n))
	}
	c, bounds := Frame(w.Scene), image.Rect(0, 0, 300, 200)
	_, err := new(Renderer).Fit(t.Context(), &c, w.Scene, bounds, Framing{Margin: 0.1})
	check(t, err)
	if free := freeShare(projected(w.Scene, c, bounds)); free < 0.1 || free > 0.11 {
		t.Errorf("%v is free", free)
	}
}

func TestFitOfNextToNothing(t *testing.T) {
	dot := NewNode("", meshOf("", &render.Primitive{Topology: render.Points, Positions: []math3d.Vec3{{X: 5}}}))
	rod := NewNode("", NewLines([]math3d.Vec3{{Z: -1}, {Z: 1}}, nil))
	for i, s := range []*Scene{NewScene(), sceneOf(dot), sceneOf(rod)} {
		for _, c := range []Camera{{}, {OrthoHeight: 1}} {
			r := new(Renderer)
			_, err := r.Fit(t.Context(), &c, s, image.Rect(0, 0, 8, 8), Framing{})
			check(t, err)
			picture(t, r, s, c, 8, 8)
			if _, depth := c.Project(s.Bounds().Max, image.Rect(0, 0, 8, 8)); i > 0 && !(depth > 0) {
				t.Errorf("scene %d is %v ahead of %+v", i, depth, c)
			}
		}
	}
}

func TestTheNearPlaneCutsNothingClose(t *testing.T) {
	s := sceneOf(NewNode("", NewSphere(0.001, 16, nil)), nodeAt("", NewPlane(2e7, 2e7, nil), v3(0, -1000, 0)))
	r := withBuffers()
	picture(t, r, s, Camera{Position: v3(0, 0, 0.005)}, 32, 32)
	if ids := r.Buffers.IDs; ids[16*32+16].Instance != 1 || ids[31*32].Instance != 2 || ids[0].Instance != -1 {
		t.Errorf("the ball, the ground and the sky show %v, %v and %v", ids[16*32+16], ids[31*32], ids[0])
	}
}
