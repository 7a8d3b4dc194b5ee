package engine

import (
	"image"
	"io"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// odd returns a plain number, or now and then one that a program's bug would make.
func (w *testWorld) odd() float32 {
	numbers := [...]float32{nan, infinity, -infinity, 0, 1e-42, 3e38, -3e38, 1e19}
	if i := w.random.IntN(5 * len(numbers)); i < len(numbers) {
		return numbers[i]
	}
	return w.between(-4, 4)
}

func (w *testWorld) oddPoint() math3d.Vec3 { return v3(w.odd(), w.odd(), w.odd()) }

func (w *testWorld) oddCamera() Camera {
	c := lookingAt(w.oddPoint(), w.oddPoint())
	*[...]*float32{&c.FOV, &c.OrthoHeight, &c.MinAspect, &c.Near, &c.Far, &c.Rotation.W}[w.random.IntN(6)] = w.odd()
	return c
}

func TestAddingToNothingIsRefused(t *testing.T) {
	if n := NewNode("", nil); new(Scene).Add(n) == nil || NewScene().Find("missing").Add(n) == nil {
		t.Error("there is no error")
	}
}

func TestOddQueriesFindNothingOdd(t *testing.T) {
	w, found := newGallery(6), 0
	for range rounds(1500) {
		f := Filter{Visible: w.random.IntN(2) == 0}
		w.Sections = []math3d.Plane{{Normal: w.oddPoint(), D: w.odd()}}[:w.random.IntN(2)]
		ray := Ray{Origin: w.oddPoint(), Direction: w.oddPoint(), Near: w.odd(), Far: w.odd()}
		capsule, motion := math3d.Capsule{A: w.oddPoint(), B: w.oddPoint(), Radius: w.odd()}, w.oddPoint()
		picked, _ := w.Pick(ray)
		nearest, _ := w.Raycast(ray, f)
		closest, _ := w.ClosestPoint(ray.Origin, ray.Far, f)
		contact, _ := w.Sweep(capsule, motion, f)
		for i, hit := range append([]Hit{picked.Hit, nearest, closest, contact.Hit}, w.RaycastAll(ray, f)...) {
			if !hit.Point.IsFinite() || !hit.Barycentric.IsFinite() || !(hit.Distance >= 0 && hit.Distance < infinity) {
				t.Fatalf("query %d, of %+v or of %+v by %v, found %+v", i, ray, capsule, motion, hit)
			}
			if hit.Node != nil {
				found++
			}
		}
		if moved := w.Slide(capsule, motion, f); !moved.IsFinite() {
			t.Fatalf("%+v slid by %v for %v", capsule, moved, motion)
		}
		if w.RaycastAny(ray, f) != (nearest.Node != nil) {
			t.Fatalf("for %+v, RaycastAny and Raycast disagree", ray)
		}
		w.InBox(math3d.Box{Min: capsule.A, Max: capsule.B}, f)
		w.InSphere(math3d.Sphere{Center: capsule.A, Radius: capsule.Radius}, f)
		w.InFrustum(w.oddCamera().Frustum(image.Rect(0, 0, 2, 2), image.Rect(0, 0, 4, 4)), f)
	}
	if found < rounds(250) {
		t.Errorf("only %d queries found anything", found)
	}
}

// TestOddNumbersLeaveNoTrace also shows that none of them reaches a panic.
func TestOddNumbersLeaveNoTrace(t *testing.T) {
	w, r, plain := newGallery(7), withBuffers(), lookingAt(v3(3, 4, 14), v3(0, 0, 0))
	want := picture(t, r, w.Scene, plain, 32, 32)
	worm, clip := newWorm(6)
	top, img := detached(worm), image.NewNRGBA(image.Rect(0, 0, 9, 7))
	for round := range rounds(180) {
		m := &render.Material{BaseColor: render.Color{R: w.odd(), A: w.odd()}, Roughness: w.odd(), Width: w.odd(), AlphaMode: render.AlphaMode(round % 4)}
		n := nodeAt("", []*render.Mesh{
			NewBox(w.oddPoint(), m), NewSphere(w.odd(), 4, m), NewCylinder(w.odd(), w.odd(), w.odd(), 3, m), NewTorus(w.odd(), w.odd(), 3, m),
			NewHeightField(w.odd(), w.odd(), 2, 2, func(_, _ float32) float32 { return w.odd() }, m), NewLines([]math3d.Vec3{w.oddPoint(), w.oddPoint()}, m),
		}[round%6], w.oddPoint())
		n.SetScale(w.oddPoint())
		n.SetLight(&render.Light{Kind: render.LightKind(round % 5), Intensity: w.odd(), Range: w.odd(), InnerCone: w.odd(), OuterCone: w.odd()})
		check(t, w.Add(n, top))
		clip.Blend(w.odd(), w.odd())
		w.Up, r.Shadows, r.Ground = w.oddPoint(), round%30 == 0, round%30 == 1

		c := w.oddCamera()
		in := Input{Size: img.Rect.Max, Elapsed: w.odd(), Wheel: w.odd(), Cursor: v2(w.odd(), w.odd()), Motion: v2(w.odd(), w.odd()), Held: []Key{'W', MouseLeft}}
		for _, c := range []Camera{c, plain, Frame(w.Scene)} {
			if r.Render(t.Context(), img, w.Scene, c) == nil && round%30 == 2 {
				check(t, WriteNPZ(io.Discard, r.Buffers, w.Scene, c))
			}
			w.Pick(c.RayAt(in.Cursor, img.Rect))
		}
		(&Walk{Height: w.odd(), Speed: w.odd(), Up: w.Up}).Update(&c, &in, w.Scene)
		NewOrbit(w.Scene).Update(&c, &in)
		new(Fly).Update(&c, &in)
		Text{Size: min(w.odd(), 20)}.Draw(img, in.Pixel(), "\xff\x00")
		n.Remove()
		top.Remove()
	}
	w.Up, r.Shadows, r.Ground = math3d.Vec3{}, false, false
	if got := picture(t, r, w.Scene, plain, 32, 32); string(got.Pix) != string(want.Pix) {
		t.Error("the scene or the renderer has changed")
	}
}
