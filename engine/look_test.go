package engine

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"slices"
	"sync"
	"testing"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// lampScene is a cube without a material under a lamp of some candela.
func lampScene(intensity float32) *Scene {
	lamp := nodeAt("Lamp", nil, v3(4, 6, 3))
	lamp.SetLight(&render.Light{Kind: render.PointLight, Intensity: intensity})
	return sceneOf(NewNode("Cube", NewBox(one, nil)), lamp)
}

// presented returns a picture of the scene in a look.
func presented(t *testing.T, look Look, s *Scene, side int) *image.NRGBA {
	r, img := new(Renderer), image.NewNRGBA(image.Rect(0, 0, side, side))
	c, err := r.Present(t.Context(), look, s, img.Rect)
	if err = cmp.Or(err, r.Render(t.Context(), img, s, c)); err != nil {
		t.Error(err)
	}
	return img
}

var looks = []Look{Plain, Studio, Technical}

func TestPresentingChangesNoScene(t *testing.T) {
	model, a, b := lampScene(100), NewScene(), NewScene()
	a.Place(model)
	b.Place(model)
	shoot := func(s *Scene) []byte { return picture(t, new(Renderer), s, Frame(s), 24, 24).Pix }
	before := shoot(a)
	for _, look := range looks {
		presented(t, look, a, 24)
		if !bytes.Equal(shoot(a), before) || !bytes.Equal(shoot(b), before) {
			t.Errorf("the %v look changed the scene, or another with its model", look)
		}
	}
}

func TestOneSceneShowsInManyLooksAtOnce(t *testing.T) {
	shared := lampScene(5e4)
	var all sync.WaitGroup
	for _, look := range looks {
		want := presented(t, look, lampScene(5e4), 24).Pix
		for range 3 {
			all.Go(func() {
				if !bytes.Equal(presented(t, look, shared, 24).Pix, want) {
					t.Errorf("the %v look differs from that of a scene of its own", look)
				}
			})
		}
	}
	all.Wait()
}

func TestOptionsAreTheWholeLook(t *testing.T) {
	for _, look := range looks {
		s, r := lampScene(5e4), new(Renderer)
		c, err := r.Present(t.Context(), look, s, image.Rect(0, 0, 24, 24))
		check(t, err)
		got := picture(t, &Renderer{Options: look.Options()}, s, c, 24, 24).Pix
		if !bytes.Equal(got, picture(t, r, s, c, 24, 24).Pix) || bytes.Equal(got, picture(t, new(Renderer), s, c, 24, 24).Pix) {
			t.Errorf("the options of the %v look should draw what Present sets up", look)
		}
	}
}

func TestAFailedPresentChangesNothing(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for look, ctx := range map[Look]context.Context{"studoi": t.Context(), Studio: ended} {
		r := Renderer{Options: Technical.Options()}
		if _, err := r.Present(ctx, look, lampScene(1), image.Rect(0, 0, 8, 8)); err == nil || r.Options != Technical.Options() {
			t.Errorf("%s: the error is %v, and the options %+v", look, err, r.Options)
		}
	}
}

func TestTheStudioNeitherBurnsNorLosesItsShadows(t *testing.T) {
	s, r := lampScene(5e4), withBuffers()
	s.Find("Lamp").SetPosition(v3(-4, 6, -3))
	c, err := r.Present(t.Context(), Studio, s, image.Rect(0, 0, 64, 64))
	check(t, err)
	img := picture(t, r, s, c, 64, 64)
	for i, id := range r.Buffers.IDs {
		if red := img.Pix[4*i]; id.Instance >= 0 && (red < 50 || red > 245) {
			t.Fatalf("pixel %d of the cube has a red of %d", i, red)
		}
	}
}

func TestPresentKeepsTheBoundOnMemory(t *testing.T) {
	r := Renderer{Options: render.Options{MemoryBytes: 1 << 30}}
	_, err := r.Present(t.Context(), Studio, lampScene(1), image.Rect(0, 0, 8, 8))
	if err != nil || r.MemoryBytes != 1<<30 {
		t.Errorf("the bound is now %d, and the error %v", r.MemoryBytes, err)
	}
}

func TestTheTechnicalLightTellsFacesApart(t *testing.T) {
	s, r, bounds := lampScene(1e6), new(Renderer), image.Rect(0, 0, 64, 64)
	_, err := r.Present(t.Context(), Technical, s, bounds)
	check(t, err)
	for corner := range 8 {
		from := s.Bounds().Corner(corner)
		c := lookingAt(from.Scale(6), v3(0, 0, 0))
		img := picture(t, r, s, c, 64, 64)
		var shades [3]int
		for i, axis := range [...][3]float32{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
			p, _ := c.Project(from.Mul(v3(axis[0], axis[1], axis[2])), bounds)
			shades[i] = int(img.NRGBAAt(int(p.X), int(p.Y)).G)
		}
		for i, shade := range shades {
			if step := shade - shades[(i+1)%3]; max(step, -step) < 6 || shade < 100 || shade > 235 {
				t.Errorf("the faces at %v have the shades %v", from, shades)
			}
		}
	}
}

// inkOf returns how dark each pixel is of a white, unlit scene on white, with edges.
func inkOf(t *testing.T, s *Scene, c Camera, side int) (ink []float32) {
	r := &Renderer{Options: render.Options{Edges: true, Background: render.Solid, BackgroundColor: render.RGB(1, 1, 1)}}
	for n := range s.Root().All() {
		n.SetMaterial(&render.Material{BaseColor: render.RGB(1, 1, 1), Unlit: true})
	}
	for p := picture(t, r, s, c, side, side).Pix; len(p) > 0; p = p[4:] {
		ink = append(ink, 1-float32(p[0])/255)
	}
	return ink
}

func TestEdgesLieOnAllThatShowAndNoOthers(t *testing.T) {
	const side = 120
	s, bounds := sceneOf(NewNode("", NewBox(one, nil))), image.Rect(0, 0, side, side)
	c, box := lookingAt(v3(1.9, 1.3, 2.2), v3(0, 0, 0)), s.Bounds()
	ink, near := inkOf(t, s, c, side), make([]bool, side*side)
	for corner := 1; corner < 8; corner++ { // the three edges from corner 0 are hidden
		for axis := 1; axis < 8; axis *= 2 {
			for step := 0; step <= 100 && corner&axis == 0; step++ {
				p, _ := c.Project(box.Corner(corner).Lerp(box.Corner(corner|axis), float32(step)/100), bounds)
				at := int(p.Y)*side + int(p.X)
				for k := range 25 {
					near[at+(k/5-2)*side+k%5-2] = true
				}
				if ink[at] < 0.25 { // one of the four samples
					t.Fatalf("an edge passes through %v, which has %.2f of ink", p, ink[at])
				}
			}
		}
	}
	partial := 0
	for at, dark := range ink {
		if dark > 0 && !near[at] {
			t.Fatalf("(%d, %d) has ink and no edge", at%side, at/side)
		} else if dark > 0.1 && dark < 0.7 {
			partial++
		}
	}
	if partial < 200 {
		t.Errorf("only %d pixels are partly covered", partial)
	}
}

func TestCrowdedEdgesDoNotTurnBlack(t *testing.T) {
	s, fin := NewScene(), NewBox(v3(1, 40, 1), nil)
	for i := range 40 {
		check(t, s.Add(nodeAt("", fin, v3(float32(i)-19.5, 0, float32(i%2)))))
	}
	if ink := inkOf(t, s, Camera{Position: v3(0, 0, 50), OrthoHeight: 40}, 32)[16*32+16]; ink < 0.1 || ink > 0.5 {
		t.Errorf("fins under a pixel wide have %.2f of ink", ink)
	}
}

func TestALookPaintsOnlyWhatHasNoColor(t *testing.T) {
	red := &render.Material{BaseColor: render.RGB(1, 0, 0)}
	tinted, overridden, helper := NewBox(one, nil), NewNode("", NewBox(one, nil)), NewNode("", NewBox(one, nil))
	tinted.Primitives[0].Colors = slices.Repeat([]render.Color{red.BaseColor}, len(tinted.Primitives[0].Positions))
	overridden.SetMaterial(red)
	helper.SetHelper(true)
	paint := render.Paint{Surfaces: render.RGB(0, 1, 0), Lines: render.RGB(0, 0, 1)}
	for name, test := range map[string]struct {
		node *Node
		want render.Color // zero if it keeps its own
	}{
		"no material":     {NewNode("", NewBox(one, nil)), paint.Surfaces},
		"a placeholder":   {NewNode("", NewBox(one, &render.Material{Placeholder: true})), paint.Surfaces},
		"a line":          {NewNode("", NewLines([]math3d.Vec3{{X: -1}, {X: 1}}, nil)), paint.Lines},
		"a material":      {node: NewNode("", NewBox(one, red))},
		"vertex colors":   {node: NewNode("", tinted)},
		"a node's choice": {node: overridden},
		"a helper":        {node: helper},
	} {
		s := sceneOf(test.node)
		middle := func(p render.Paint) render.Color {
			r := &Renderer{Options: render.Options{Shading: render.Unlit, Paint: p}}
			return render.SRGB(picture(t, r, s, Camera{Position: v3(0, 0, 3)}, 9, 9).NRGBAAt(4, 4))
		}
		if got, want := middle(paint), cmp.Or(test.want, middle(render.Paint{})); got != want {
			t.Errorf("%s: the color is %v, want %v", name, got, want)
		}
	}
}

func TestOcclusionShowsAStepInACloud(t *testing.T) {
	const side = 100
	for _, scale := range []float32{1e-4, 1, 1e4} {
		cloud := &render.Primitive{Topology: render.Points, Material: &render.Material{BaseColor: render.RGB(0.5, 0.5, 0.5), Unlit: true}}
		for i := range side * side { // the right half stands 10 pixels nearer
			cloud.Positions = append(cloud.Positions, v3(float32(i%side)-49.5, float32(i/side)-49.5, float32(i%side/50*10)).Scale(scale))
		}
		s := sceneOf(NewNode("", &render.Mesh{Primitives: []*render.Primitive{cloud}}))
		img := picture(t, &Renderer{Options: render.Options{Occlusion: true}}, s, Camera{Position: v3(0, 0, 99*scale), OrthoHeight: side * scale}, side, side)
		if far, foot, top := img.NRGBAAt(15, 50).G, img.NRGBAAt(47, 50).G, img.NRGBAAt(53, 50).G; far != top || foot > far-30 {
			t.Errorf("at a scale of %v, the step's foot is %d, its top %d and the plain %d", scale, foot, top, far)
		}
	}
}

// The truth is the lines of a solid box in the open.
func TestEdgesShowOnTranslucentPartsAndBehindGlass(t *testing.T) {
	const side = 80
	c, white := lookingAt(v3(1.9, 1.3, 2.2), v3(0, 0, 0)), render.RGB(1, 1, 1)
	lines := func(box, shell *render.Material) (dark []bool) {
		s := sceneOf(NewNode("", NewBox(one, box)))
		if shell != nil {
			s = sceneOf(NewNode("", NewBox(one, box)), NewNode("", NewBox(v3(40, 40, 1.2), shell)))
		}
		r := &Renderer{Options: render.Options{Edges: true, Background: render.Solid, BackgroundColor: white}}
		for p := picture(t, r, s, c, side, side).Pix; len(p) > 0; p = p[4:] {
			dark = append(dark, p[0] < 190)
		}
		return dark
	}
	solid, veil := &render.Material{BaseColor: white, Unlit: true}, &render.Material{BaseColor: render.Color{R: 1, G: 1, B: 1, A: 0.25}, Unlit: true, AlphaMode: render.Blend}
	want := lines(solid, nil)
	for name, got := range map[string][]bool{
		"translucent":   lines(veil, nil),
		"behind a veil": lines(solid, veil),
		"behind glass":  lines(solid, &render.Material{BaseColor: white, Transmission: &render.Transmission{Strength: 1}}),
	} {
		all, kept, extra := 0, 0, 0
		for i := range want {
			all, kept, extra = all+lanes.Select(want[i], 1, 0), kept+lanes.Select(want[i] && got[i], 1, 0), extra+lanes.Select(got[i] && !want[i], 1, 0)
		}
		if all < 100 || kept < all*7/10 || extra > all/2 {
			t.Errorf("%s: %d of %d pixels of lines are left, and %d others are dark", name, kept, all, extra)
		}
	}
	veil.BaseColor.A = 0.1
	if slices.Contains(lines(veil, nil), true) {
		t.Error("a ghost has dark lines")
	}
}
