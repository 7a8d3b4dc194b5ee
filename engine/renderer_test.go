package engine

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func withBuffers() *Renderer {
	return &Renderer{Options: render.Options{Samples: 1, Buffers: new(render.Buffers)}}
}

// stencil returns a material with square holes.
func stencil(mode render.AlphaMode) *render.Material {
	img := image.NewNRGBA(image.Rect(0, 0, 8, 8))
	for i := range 64 {
		if x, y := i%8, i/8; (x/2+y/2)%3 != 0 {
			img.SetNRGBA(x, y, color.NRGBA{200, 100, 50, 255})
		}
	}
	texture := &render.Texture{Image: img, MipFilter: render.NoMipmaps}
	return &render.Material{BaseColor: white, BaseColorMap: render.Map{Texture: texture}, AlphaMode: mode, DoubleSided: true}
}

// newGallery returns a world with all that decides whether a triangle shows.
func newGallery(seed uint64) *testWorld {
	w := newWorld(seed, 25)
	masked := stencil(render.Mask)
	for id := range int32(8) {
		w.Node(1 + id).SetMaterial([]*render.Material{masked, {DoubleSided: true, BaseColor: white}}[id%2])
	}
	w.Node(9).SetScale(v3(2, 0, 2))
	w.Node(9).SetMesh(w.meshes[2])
	arm, clip := newArm()
	arm.Root().SetScale(v3(-3, 3, 3))
	arm.Find("arm").SetMaterial(&render.Material{DoubleSided: seed%2 == 0})
	_ = w.Add(detached(arm))
	clip.Apply(1.3)
	return w
}

func idOf(h Hit) render.SurfaceID {
	if h.Node == nil {
		return render.SurfaceID{Instance: -1, Primitive: -1, Triangle: -1}
	}
	return render.SurfaceID{Instance: h.Node.ID(), Primitive: int32(h.Primitive), Triangle: int32(h.Triangle)}
}

// pickNearby reports whether a pick within the rasterizer's snapping of a pixel's center finds id.
func pickNearby(s *Scene, c Camera, x, y int, bounds image.Rectangle, id render.SurfaceID) bool {
	const snap = 1.0 / 128
	for i := range 25 {
		p := v2(float32(i%5-2), float32(i/5-2)).Scale(snap / 2).Add(v2(float32(x)+0.5, float32(y)+0.5))
		if got, _ := s.Pick(c.RayAt(p, bounds)); idOf(got.Hit) == id {
			return true
		}
	}
	return false
}

// onMaskBorder reports whether a ray meets one of some triangles at the rim of a stencil's square,
// nearer to it than the renderer's 8-bit texture filter can tell.
func onMaskBorder(s *Scene, ray Ray, ids ...render.SurfaceID) bool {
	onRim := func(u float32) bool { return 2*math.Abs(math.Remainder(float64(4*u), 1)) < 1.0/256 }
	return slices.ContainsFunc(s.RaycastAll(ray, Filter{}), func(h Hit) bool {
		at := h.Surface()
		return slices.Contains(ids, idOf(h)) && at.Material != nil && at.Material.AlphaMode == render.Mask && (onRim(at.UV.X) || onRim(at.UV.Y))
	})
}

func TestPicksAgreeWithThePicture(t *testing.T) {
	r, hits, excused := withBuffers(), 0, 0
	for round := range rounds(40) {
		w := newGallery(uint64(round))
		w.change()
		c := lookingAt(w.point(float32(3+round%4*4)), w.point(1))
		if round%3 == 1 {
			c.OrthoHeight = 12
		}
		if round%5 == 2 {
			c.Near, c.Far = w.between(0.1, 3)-float32(c.OrthoHeight/3), w.between(6, 14)
		}
		for range (round + 1) % 3 {
			w.Sections = append(w.Sections, math3d.PlaneAt(w.point(2), w.point(3)))
		}
		r.Samples = []int{1, 4, 1, 16}[round%4]
		bounds := picture(t, r, w.Scene, c, 131, 97).Rect
		for i, want := range r.Buffers.IDs {
			x, y := i%bounds.Dx(), i/bounds.Dx()
			got, ok := w.Pick(c.Ray(x, y, bounds))
			_, depth := c.Project(got.Point, bounds)
			depthError := abs(depth - r.Buffers.Depth[i])
			if idOf(got.Hit) != want {
				tie := ok && depthError < 1e-3
				if excused++; !tie && !pickNearby(w.Scene, c, x, y, bounds, want) && !onMaskBorder(w.Scene, c.Ray(x, y, bounds), want, idOf(got.Hit)) {
					t.Fatalf("round %d, pixel %d,%d: the picture shows %v and the pick finds %v", round, x, y, want, idOf(got.Hit))
				}
				continue
			}
			if facing := -got.FaceNormal.Dot(c.Ray(x, y, bounds).Direction); ok && facing > 0.2 {
				if hits++; depthError > 0.01 || got.Normal.Dot(r.Buffers.Normals[i]) < 0.99 {
					t.Fatalf("round %d, pixel %d,%d: the picture has depth %v and normal %v, and the pick %v and %v",
						round, x, y, r.Buffers.Depth[i], r.Buffers.Normals[i], depth, got.Normal)
				}
			}
		}
	}
	if hits < rounds(50_000) || excused > hits/100 {
		t.Errorf("%d hits agreed, and %d lay on an edge or a tie", hits, excused)
	}
}

func TestAMirroredTriangleKeepsItsFront(t *testing.T) {
	n, lamp := NewNode("", trianglesMesh(nil, v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0))), NewNode("", nil)
	lamp.SetLight(&render.Light{Color: white, Intensity: 2})
	s, r := sceneOf(n, lamp), withBuffers()
	unmirrored := picture(t, r, s, lookingAt(v3(0.25, 0.25, 2), v3(0.25, 0.25, 0)), 1, 1)
	n.SetScale(v3(-1, 1, 1))
	for _, z := range []float32{2, -2} {
		c := lookingAt(v3(-0.25, 0.25, z), v3(-0.25, 0.25, 0))
		img := picture(t, r, s, c, 1, 1)
		hit, picked := s.Pick(c.Ray(0, 0, img.Rect))
		if seen := r.Buffers.IDs[0].Instance == n.ID(); seen != (z > 0) || picked != seen {
			t.Errorf("from z = %v, seen is %v and picked is %v", z, seen, picked)
		}
		if picked && (hit.Normal != v3(0, 0, 1) || !bytes.Equal(img.Pix, unmirrored.Pix)) {
			t.Errorf("the normal is %v, and the color %v, not %v", hit.Normal, img.Pix, unmirrored.Pix)
		}
	}
}

func TestAFloorThatPassesBehindTheEye(t *testing.T) {
	s := sceneOf(NewNode("", trianglesMesh(nil, v3(-1000, 0, 10), v3(1000, 0, 10), v3(0, 0, -1000))))
	for _, c := range []Camera{{Near: 0.1, Far: 2000}, {}} {
		r := withBuffers()
		c.Position, c.FOV = v3(0, 1, 0), math.Pi/2
		bounds := picture(t, r, s, c, 100, 100).Rect
		for i, id := range r.Buffers.IDs {
			if _, picked := s.Pick(c.Ray(i%100, i/100, bounds)); picked != (i >= 5000) || picked != (id.Instance >= 0) {
				t.Fatalf("pixel %d: picked is %v, and the picture shows %v", i, picked, id)
			}
		}
	}
}

func TestCullingChangesNoPixel(t *testing.T) {
	w, culled := newGallery(1), 0
	check(t, w.Add(nodeAt("", NewLines([]math3d.Vec3{{}, one}, &render.Material{BaseColor: white, Width: 20}), v3(3, 0, 0))))
	r := Renderer{Options: render.Options{Shadows: true}}
	for round := range rounds(30) {
		w.change()
		c := lookingAt(w.point(5), w.point(5))
		got := picture(t, &r, w.Scene, c, 200, 160)
		var composer Renderer
		composer.Options = r.Options
		check(t, composer.compose(t.Context(), w.Scene, c, got.Rect))
		frame, want := composer.frame, image.NewNRGBA(got.Rect)
		frame.Instances = nil
		for _, n := range w.nodes {
			if n.body() != nil && n.layer&world.Hidden == 0 {
				frame.Instances = append(frame.Instances, n.body().Instance)
			}
		}
		check(t, (&render.Renderer{Options: r.Options}).Render(t.Context(), want, &frame))
		if culled += len(frame.Instances) - r.Stats().Instances; !bytes.Equal(got.Pix, want.Pix) {
			t.Fatalf("round %d: the pictures differ", round)
		}
	}
	if culled == 0 {
		t.Error("nothing was culled")
	}
}

func TestStatsAndHiddenLights(t *testing.T) {
	box, lamp := NewBox(one, nil), NewNode("", nil)
	hidden := NewNode("", box)
	hidden.SetHidden(true)
	s, r := sceneOf(nodeAt("", box, v3(0, 0, -3)), nodeAt("behind", box, v3(0, 0, 30)), hidden), new(Renderer)
	unlit := picture(t, r, s, Camera{}, 9, 9)
	if got := r.Stats(); got != (Stats{Instances: 1, Drawn: 12, Culled: 12}) {
		t.Errorf("got %+v", got)
	}
	lamp.SetLight(&render.Light{Color: white, Intensity: 3})
	for _, parent := range []*Node{s.Root(), hidden} {
		check(t, parent.Add(lamp))
		if same := bytes.Equal(picture(t, r, s, Camera{}, 9, 9).Pix, unlit.Pix); same != parent.Hidden() {
			t.Errorf("a lamp whose parent's Hidden is %v does the opposite", parent.Hidden())
		}
	}
}

func TestAModelLooksTheSameAtAnyScale(t *testing.T) {
	w, r := newGallery(2), withBuffers()
	want := picture(t, r, w.Scene, Frame(w.Scene), 64, 64)
	for _, scale := range []float32{0x1p-30, 0x1p-10, 0x1p30} {
		w.Root().SetScale(one.Scale(scale))
		if got := picture(t, r, w.Scene, Frame(w.Scene), 64, 64); !bytes.Equal(got.Pix, want.Pix) {
			t.Errorf("the picture differs at a scale of %g", scale)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	w := newGallery(3)
	worm, clip := newWorm(16)
	check(t, w.Add(detached(worm)))
	var (
		r      = Renderer{Options: render.Options{Shadows: true, Ground: true}}
		camera = Frame(w.Scene)
		walk   Walk
		walker Camera
		img    = image.NewNRGBA(image.Rect(0, 0, 96, 64))
		in     = Input{Size: img.Rect.Max, Held: []Key{'W'}, Elapsed: 0.01}
		still  = Filter{Accept: func(n *Node) bool { return n.Skin() == nil }} // a new pose needs a new octree
		frame  float32
	)
	walk.Filter = still
	check(t, w.BuildOctrees(t.Context(), nil))
	cycle := func() {
		for frame = 0; frame < 4; frame++ {
			clip.Apply(frame / 4)
			w.Node(1).SetPosition(v3(3*frame, 0, 0))
			walk.Update(&walker, &in, w.Scene)
			check(t, r.Render(t.Context(), img, w.Scene, camera))
			ray := camera.Ray(48, 32, img.Rect)
			hit, _ := w.Raycast(ray, still)
			hit.Surface()
			w.RaycastAny(ray, still)
			w.ClosestPoint(one, infinity, still)
			w.Slide(ballAt(v3(0, 9, 0), 1), v3(1, -20, 0), still)
		}
	}
	cycle()
	if got := testing.AllocsPerRun(5, cycle); got != 0 {
		t.Errorf("four frames allocate %v times", got)
	}
	if got := testing.AllocsPerRun(5, func() { w.Pick(camera.Ray(48, 32, img.Rect)) }); got != 0 {
		t.Errorf("a pick allocates %v times", got)
	}
}

// TestManyReaders is at its sharpest under -race. The readers are the first to see each change.
func TestManyReaders(t *testing.T) {
	type reading struct {
		pixels string
		pick   Surface
		bounds math3d.Box
		nearby int
		place  math3d.Mat4
	}
	w, elsewhere := newGallery(4), NewBox(one, nil)
	worm, clip := newWorm(12)
	top, camera := detached(worm), lookingAt(v3(3, 4, 14), v3(0, 0, 0))
	check(t, w.Add(top))
	read := func(r *Renderer, first int) (got reading) {
		img := image.NewNRGBA(image.Rect(0, 0, 48, 32))
		for i := range 5 {
			switch (first + i) % 5 {
			case 0:
				if err := r.Render(t.Context(), img, w.Scene, camera); err != nil {
					t.Error(err)
				}
			case 1:
				got.pick, _ = w.Pick(camera.Ray(24, 16, img.Rect))
			case 2:
				got.bounds = w.Bounds()
			case 3:
				got.nearby = len(w.InSphere(math3d.Sphere{Radius: 4}, Filter{}))
			case 4:
				got.place = top.WorldMatrix()
			}
		}
		got.pixels = string(img.Pix)
		return got
	}
	renderers, readings := make([]Renderer, 7), make([]reading, 7)
	for round := range rounds(40) {
		w.change()
		clip.Apply(w.between(0, 1))
		var all sync.WaitGroup
		for i := range readings {
			all.Go(func() { readings[i] = read(&renderers[i], i) })
		}
		all.Go(elsewhere.Changed)
		all.Wait()
		want := read(new(Renderer), 0)
		for i, got := range readings {
			if got != want {
				t.Fatalf("round %d: reader %d saw something else", round, i)
			}
		}
	}
}

func TestAnEndedContextLosesNothing(t *testing.T) {
	var r Renderer
	w, camera := newGallery(5), lookingAt(v3(3, 4, 14), v3(0, 0, 0))
	img := image.NewNRGBA(image.Rect(0, 0, 32, 32))
	if err := r.Render(canceled(), img, w.Scene, camera); !errors.Is(err, context.Canceled) || len(w.stale) == 0 {
		t.Errorf("got %v, with %d nodes left to do", err, len(w.stale))
	}
	if !bytes.Equal(picture(t, &r, w.Scene, camera, 32, 32).Pix, picture(t, new(Renderer), newGallery(5).Scene, camera, 32, 32).Pix) {
		t.Error("the next picture is wrong")
	}
}

func TestWronglyBuiltMeshesAreNamed(t *testing.T) {
	three := []math3d.Vec3{{}, {X: 1}, {Y: 1}}
	for name, p := range map[string]*render.Primitive{
		"no primitive":       nil,
		"an index too high":  {Positions: three, Indices: []uint32{0, 1, 3}},
		"too few normals":    {Positions: three, Normals: three[:2]},
		"too few UVs":        {Positions: three, UVs: [2][]math3d.Vec2{1: {{}}}},
		"too few colors":     {Positions: three, Colors: []render.Color{white}},
		"too few influences": {Positions: three, Influences: [][]render.Influence{{{}}}},
		"a short target":     {Positions: three, Targets: []render.MorphTarget{{Positions: three[:1]}}},
	} {
		for _, weights := range [][]float32{nil, {1}} {
			var r Renderer
			n := NewNode(name, meshOf("", p))
			n.SetWeights(weights)
			s := sceneOf(n, NewNode("", NewBox(one, nil)))
			askEverything(t, s)
			err := r.Render(t.Context(), image.NewNRGBA(image.Rect(0, 0, 4, 4)), s, Frame(s))
			if err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s: got %v", name, err)
			}
			n.Mesh().Primitives[0] = &render.Primitive{Positions: three}
			n.Mesh().Changed()
			if picture(t, &r, s, Frame(s), 4, 4); s.Counts().Triangles != 13 {
				t.Errorf("%s: mended, the scene has %+v", name, s.Counts())
			}
		}
	}
}

// askEverything runs each query, and checks that what it finds is finite.
func askEverything(t *testing.T, s *Scene) {
	t.Helper()
	c, bounds := Frame(s), image.Rect(0, 0, 3, 3)
	ray, f := c.Ray(1, 1, bounds), Filter{Hidden: true}
	picked, _ := s.Pick(ray)
	closest, _ := s.ClosestPoint(one, infinity, f)
	contact, _ := s.Sweep(ballAt(v3(0, 9, 0), 1), v3(0, -20, 0), f)
	for _, hit := range append(s.RaycastAll(ray, f), picked.Hit, closest, contact.Hit) {
		if !hit.Point.IsFinite() || !hit.Surface().Normal.IsFinite() {
			t.Errorf("found %+v", hit.Surface())
		}
	}
	s.InFrustum(c.Frustum(bounds, bounds), f)
	s.InBox(s.Bounds(), f)
	if moved := s.Slide(ballAt(one, 1), one.Neg(), f); !moved.IsFinite() {
		t.Errorf("slid by %v", moved)
	}
}

func TestOddScenesStillDrawTheRest(t *testing.T) {
	for name, spoil := range map[string]func(n *Node, p *render.Primitive, bad float32){
		"position": func(n *Node, _ *render.Primitive, bad float32) { n.SetPosition(v3(bad, 0, 0)) },
		"rotation": func(n *Node, _ *render.Primitive, bad float32) { n.SetRotation(math3d.Quat{X: bad}) },
		"scale":    func(n *Node, _ *render.Primitive, bad float32) { n.SetScale(one.Scale(bad)) },
		"matrix":   func(n *Node, _ *render.Primitive, bad float32) { n.SetMatrix(math3d.Mat4{0: 1, 3: bad, 5: bad, 10: 1}) },
		"vertex":   func(_ *Node, p *render.Primitive, bad float32) { p.Positions[5].X = bad },
		"normal":   func(_ *Node, p *render.Primitive, bad float32) { p.Normals[5] = one.Scale(bad) },
		"UV":       func(_ *Node, p *render.Primitive, bad float32) { p.UVs[0][5].X = bad },
		"weight": func(n *Node, p *render.Primitive, bad float32) {
			p.Targets = []render.MorphTarget{{Positions: p.Normals}}
			n.SetWeights([]float32{bad, bad})
		},
		"influence": func(n *Node, p *render.Primitive, bad float32) {
			p.Influences = [][]render.Influence{make([]render.Influence, len(p.Positions))}
			p.Influences[0][5].Weights[0] = bad
			n.SetSkin(&Skin{Joints: []*Node{nil, NewNode("", nil)}})
		},
	} {
		for _, bad := range []float32{nan, infinity, -infinity, 0, 1e-42, 3e38} {
			odd, good := NewNode("", NewBox(one, stencil(render.Mask))), nodeAt("", NewBox(one, nil), v3(0, 5, 0))
			spoil(odd, odd.Mesh().Primitives[0], bad)
			s, r := sceneOf(odd, good), withBuffers()
			r.Shadows, r.Ground = true, true
			askEverything(t, s)
			picture(t, r, s, lookingAt(v3(0, 0, 3), v3(0, 0, 0)), 9, 9)
			c := lookingAt(v3(0, 5, 3), good.Position())
			hit, _ := s.Pick(c.Ray(0, 0, picture(t, r, s, c, 1, 1).Rect))
			if huge := bad == 3e38; !huge && (hit.Node != good || r.Buffers.IDs[0].Instance != good.ID()) {
				t.Errorf("beside a %s of %v, a box is picked as %v and drawn as %v", name, bad, idOf(hit.Hit), r.Buffers.IDs[0])
			}
		}
	}
}

func TestOddViews(t *testing.T) {
	empty, r := NewScene(), withBuffers()
	askEverything(t, empty)
	r.Shadows, r.Ground = true, true
	for _, c := range []Camera{Frame(empty), {OrthoHeight: 1}} {
		if picture(t, r, empty, c, 1, 1); r.Buffers.IDs[0].Instance != -1 {
			t.Errorf("an empty scene shows %v", r.Buffers.IDs)
		}
	}
	s := sceneOf(NewNode("", NewBox(one, &render.Material{DoubleSided: true})))
	for name, c := range map[string]Camera{
		"inside":         lookingAt(v3(0, 0, 0), v3(0, 0, 0)),
		"straight above": lookingAt(v3(0, 1, 0), v3(0, 0, 0)),
		"straight below": lookingAt(v3(0, -1, 0), v3(0, 0, 0)),
	} {
		hit, _ := s.Pick(c.Ray(0, 0, picture(t, r, s, c, 1, 1).Rect))
		if hit.Distance != 0.5 || abs(r.Buffers.Depth[0]-0.5) > 1e-5 {
			t.Errorf("from %s, the distance is %v and the depth %v", name, hit.Distance, r.Buffers.Depth)
		}
	}
	img := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	for _, c := range []Camera{{Position: v3(nan, 0, 0)}, {FOV: 45}, {FOV: -1}, {FOV: nan}, {Near: 2, Far: 1}, {OrthoHeight: infinity}} {
		if s.Pick(c.Ray(0, 0, img.Rect)); r.Render(t.Context(), img, s, c) == nil {
			t.Errorf("%+v is not refused", c)
		}
	}
	if r.Render(t.Context(), img, nil, Camera{}) == nil || r.Render(t.Context(), nil, s, Camera{}) == nil {
		t.Error("a nil scene or picture is not refused")
	}
}
