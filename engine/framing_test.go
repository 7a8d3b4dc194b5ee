package engine

import (
	"image"
	"math"
	"slices"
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

func TestTheStudioCentersTheModelItself(t *testing.T) {
	cloud := &render.Primitive{Topology: render.Points, Positions: NewSphere(1, 60, nil).Primitives[0].Positions}
	cloud.Positions = append(cloud.Positions, v3(2000, 50, 0), v3(-300, 900, 1500), v3(0, -200, -2000))
	for name, mesh := range map[string]*render.Mesh{"post": NewBox(v3(1, 20, 1), nil), "slab": NewBox(v3(9, 1, 4), nil), "cloud": meshOf("", cloud)} {
		s, r := sceneOf(NewNode("", mesh)), withBuffers()
		c, err := r.Present(t.Context(), Studio, s, image.Rect(0, 0, 100, 100))
		check(t, err)
		picture(t, r, s, c, 100, 100)
		var shown image.Rectangle
		for i, id := range r.Buffers.IDs {
			if id.Instance >= 0 {
				shown = shown.Union(image.Rect(i%100, i/100, i%100+1, i/100+1))
			}
		}
		if span := max(shown.Dx(), shown.Dy()); span < 85 || span > 91 || middle(shown).Sub(math3d.V2(50, 50)).Len() > 1.5 {
			t.Errorf("the %s covers %v", name, shown)
		}
	}
}

func TestWhatDoesNotShowDecidesNeitherFramingNorGround(t *testing.T) {
	white, faint := render.RGB(1, 1, 1), image.NewNRGBA(image.Rect(0, 0, 2, 2))
	faint.Pix[3] = 100
	card := func(m render.Material) *Node { return nodeAt("", NewPlane(900, 900, &m), v3(0, -3, 0)) }
	cleared, shrunk, cut := card(render.Material{BaseColor: white, AlphaMode: render.Blend}), card(render.Material{}), nodeAt("", NewBox(one, nil), v3(9, -3, 0))
	p := cleared.Mesh().Primitives[0]
	p.Colors = slices.Repeat([]render.Color{{R: 1}}, len(p.Positions))
	shrunk.SetScale(math3d.Vec3{})
	ball := func(others ...*Node) *Scene {
		s := sceneOf(append([]*Node{NewNode("", NewSphere(1, 12, nil))}, others...)...)
		s.Sections = []math3d.Plane{math3d.PlaneAt(v3(5, 0, 0), v3(-1, 0, 0))}
		return s
	}
	want := presented(t, Studio, ball(), 32)
	for name, n := range map[string]*Node{
		"a clear color":  card(render.Material{BaseColor: render.Color{R: 1}, AlphaMode: render.Blend}),
		"a clear map":    card(render.Material{BaseColor: white, AlphaMode: render.Blend, BaseColorMap: render.Map{Texture: &render.Texture{Image: image.NewNRGBA(faint.Rect)}}}),
		"a mask":         card(render.Material{BaseColor: white, AlphaMode: render.Mask, BaseColorMap: render.Map{Texture: &render.Texture{Image: faint}}}),
		"clear vertices": cleared, "a scale of zero": shrunk, "a section": cut,
	} {
		for i, got := range presented(t, Studio, ball(n), 32).Pix {
			if abs(float32(got)-float32(want.Pix[i])) > 2 {
				t.Errorf("with %s, pixel %d has %d for %d", name, i/4, got, want.Pix[i])
				break
			}
		}
	}
}

func TestOneTexelMakesASurfaceShow(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 70, 70))
	m := render.NewTexturedMaterial(img)
	m.AlphaMode = render.Mask
	p := NewPlane(1, 1, m).Primitives[0]
	before := p.Shows(m)
	img.Pix[img.PixOffset(41, 67)+3] = 200
	m.BaseColorMap.Texture.Changed()
	if before || !p.Shows(m) {
		t.Errorf("it shows without the texel: %v, and with it: %v", before, p.Shows(m))
	}
}

func TestATiltedModelStandsOnTheGround(t *testing.T) {
	for _, up := range []math3d.Vec3{{Y: 1}, {Z: -1}} {
		// The darkness of the ground under a ball tells how far below it that is.
		shadow := func(turn float32) float32 {
			ball := NewNode("", NewSphere(1, 48, nil))
			ball.SetRotation(math3d.AxisAngle(v3(1, 0, 0), turn))
			s, r := sceneOf(ball), &Renderer{Options: render.Options{Ground: true, Background: render.Solid}}
			s.Up = up
			c := Camera{Position: v3(9, 0, 0).Add(up), OrthoHeight: 4}
			c.LookAt(up.Neg(), up)
			img := picture(t, r, s, c, 40, 40)
			return float32(img.NRGBAAt(20, 21).A)
		}
		if upright, tilted := shadow(0), shadow(math.Pi/4); upright < 60 || tilted < 0.8*upright {
			t.Errorf("with %v up, the ground at the ball's foot has an alpha of %v, and of %v if it is tilted", up, upright, tilted)
		}
	}
}
