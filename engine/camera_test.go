package engine

import (
	"image"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
)

func TestKnownCameraRays(t *testing.T) {
	bounds := image.Rect(0, 0, 4, 2)
	ray := Camera{FOV: math.Pi / 2, Near: 1}.Ray(3, 0, bounds)
	wantNear(t, "the point on the near plane", ray.Line().At(ray.Near), v3(1.5, 0.5, -1), 1e-6)
	ray = Camera{OrthoHeight: 4, Rotation: math3d.Euler(math.Pi/2, 0, 0)}.Ray(3, 0, bounds)
	wantNear(t, "the orthographic origin", ray.Origin, v3(0, 1, -3), 1e-6)
	wantNear(t, "the orthographic direction", ray.Direction, v3(-1, 0, 0), 1e-6)
}

func TestRaysProjectionsAndMatricesAgree(t *testing.T) {
	w := newWorld(5, 5)
	for i := range rounds(400) {
		c := lookingAt(w.point(10), w.point(1))
		c.FOV, c.OrthoHeight, c.MinAspect = w.between(0.2, 2), float32(i%2*7), float32(i%3)
		bounds := image.Rect(0, 0, 20+w.random.IntN(300), 20+w.random.IntN(300)).Add(image.Pt(-7, 40))
		if i%4 == 0 {
			c.Intrinsics = Intrinsics{FX: w.between(100, 400), FY: w.between(100, 400), CX: w.between(-20, 200), CY: w.between(-20, 200), Size: image.Pt(200, 150).Mul(i % 8 / 4)}
		}
		pixel := bounds.Min.Add(image.Pt(w.random.IntN(bounds.Dx()), w.random.IntN(bounds.Dy())))
		want := v3(float32(pixel.X)+0.5, float32(pixel.Y)+0.5, 0)
		point := c.Ray(pixel.X, pixel.Y, bounds).Line().At(w.between(3, 30))

		p, depth := c.Project(point, bounds)
		wantNear(t, "the projected point", v3(p.X, p.Y, depth+c.ViewFromWorld().Point(point).Z), want, 0.01)

		clip := c.ClipFromView(w.Scene, bounds).Mul(c.ViewFromWorld()).MulVec4(math3d.V4(point.X, point.Y, point.Z, 1))
		p = v2(1+clip.X/clip.W, 1-clip.Y/clip.W).Mul(vec2(bounds.Size())).Scale(0.5).Add(vec2(bounds.Min))
		wantNear(t, "the point by the matrices", v3(p.X, p.Y, 0), want, 0.01)

		own := image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))}
		if !c.Frustum(own, bounds).Contains(point) || c.Frustum(own.Add(image.Pt(i%2, 1-i%2)), bounds).Contains(point) {
			t.Fatalf("the point is not in the frustum of pixel %v alone", pixel)
		}
	}
}

func TestAnOpenCVCameraDrawsWhereItsMatricesSay(t *testing.T) {
	k, r, shift := [9]float64{140, 0, 31.25, 0, 90, 58, 0, 0, 1}, [9]float64{0.8, 0, -0.6, 0, -1, 0, -0.6, 0, -0.8}, [3]float64{0.3, -0.2, 5}
	bounds := image.Rect(0, 0, 120, 80)
	c, err := OpenCVCamera(k, r, shift, bounds.Size())
	check(t, err)
	s, renderer := sceneOf(NewNode("", NewSphere(1, 24, nil))), withBuffers()
	picture(t, renderer, s, c, 120, 80)
	hits, disputed := 0, 0
	for i, id := range renderer.Buffers.IDs {
		hit, ok := s.Pick(c.Ray(i%120, i/120, bounds))
		if ok != (id.Instance >= 0) {
			disputed++
		} else if ok {
			hits++
			var v [3]float64
			for row := range v {
				v[row] = r[3*row]*float64(hit.Point.X) + r[3*row+1]*float64(hit.Point.Y) + r[3*row+2]*float64(hit.Point.Z) + shift[row]
			}
			got := v3(float32(k[0]*v[0]/v[2]+k[2]), float32(k[4]*v[1]/v[2]+k[5]), float32(v[2]))
			wantNear(t, "OpenCV's pixel and depth", got, v3(float32(i%120), float32(i/120), renderer.Buffers.Depth[i]), 0.01)
		}
	}
	if hits < 1000 || disputed > 3 {
		t.Errorf("the picture and the picks agree on %d pixels of the ball, and not on %d", hits, disputed)
	}
	r[4] = 1
	if _, err := OpenCVCamera(k, r, shift, bounds.Size()); err == nil {
		t.Error("a mirror should be refused")
	}
}

func TestTheDefaultViewIsLitAlikeForAnyUp(t *testing.T) {
	s := sceneOf(NewNode("", NewSphere(1, 64, nil)))
	want := picture(t, new(Renderer), s, Frame(s), 32, 32).NRGBAAt(13, 13).G
	for _, s.Up = range []math3d.Vec3{{Y: -1}, {Z: 1}, {X: -1}} {
		if got := picture(t, new(Renderer), s, Frame(s), 32, 32).NRGBAAt(13, 13).G; max(got, want)-min(got, want) > 3 {
			t.Errorf("with up along %v the ball is %d, not %d", s.Up, got, want)
		}
	}
}

func TestFrameFitsABallAndNotItsBox(t *testing.T) {
	s, r := sceneOf(nodeAt("", NewSphere(3, 48, nil), v3(7, 8, 9))), withBuffers()
	picture(t, r, s, Frame(s), 100, 100)
	covered := func(x int) bool { return r.Buffers.IDs[50*100+x].Instance >= 0 }
	if covered(1) || !covered(6) || !covered(93) || covered(98) {
		t.Errorf("the middle row shows %v", r.Buffers.IDs[5000:5100])
	}
}

func TestFrameSeesEverythingAtAnyScale(t *testing.T) {
	for _, scale := range []float32{1e-12, 1e-3, 1, 1e5, 1e12} {
		for _, up := range []math3d.Vec3{{}, {Z: 1}, {Y: -1}} {
			w := newWorld(6, 5)
			w.Up = up
			w.Root().SetScale(one.Scale(scale))
			w.Root().SetPosition(v3(100*scale, 0, 0))
			c := Frame(w.Scene)
			if top := c.turn(v3(0, 1, 0)); top.Dot(upOr(up)) < 0.9 {
				t.Errorf("for an up of %v, the picture's top is %v", up, top)
			}
			for _, bounds := range []image.Rectangle{image.Rect(0, 0, 100, 400), image.Rect(0, 0, 400, 100)} {
				seen := math3d.EmptyBox()
				for _, facet := range facetsOf(w.Scene, Filter{}) {
					p, depth := c.Project(facet.A, bounds)
					seen = seen.Extend(v3(p.X, p.Y, depth/scale))
				}
				all := math3d.Box{Max: v3(float32(bounds.Dx()), float32(bounds.Dy()), infinity)}
				if size := seen.Size(); all.Union(seen) != all || max(size.X, size.Y) < 40 {
					t.Errorf("at a scale of %g, the scene takes %v of %v", scale, seen, bounds)
				}
			}
		}
	}
}
