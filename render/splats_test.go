package render_test

import (
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// randomSplats are n splats of all shapes, up to a size, in the cube from -1 to 1.
func randomSplats(n, coefficients int, size float32) *render.Primitive {
	random := rand.New(rand.NewPCG(uint64(n), 21))
	vector := func() math3d.Vec3 { return v3(random.Float32(), random.Float32(), random.Float32()) }
	signed := func() math3d.Vec3 { return vector().Scale(2).Sub(v3(1, 1, 1)) }
	p, s := &render.Primitive{Topology: render.Points}, new(render.Splats)
	for range n {
		q := signed()
		p.Positions, s.Scales = append(p.Positions, signed()), append(s.Scales, vector().Mul(vector()).Scale(size))
		s.Rotations, s.Opacities = append(s.Rotations, math3d.Quat{X: q.X, Y: q.Y, Z: q.Z, W: random.Float32()}), append(s.Opacities, random.Float32())
		for k := range coefficients {
			s.Harmonics = append(s.Harmonics, signed().Scale(1/float32(min(k+1, 3))))
		}
	}
	p.Splats = s
	return p
}

// The picture has several tiles, and ends within a block.
const splatsWide, splatsHigh = 75, 69

var ahead = lookAt(v3(0, 0, 4), v3(0, 0, 0))

func onColor(c render.Color) render.Options {
	return render.Options{Background: render.Solid, BackgroundColor: c}
}

// wantPicture compares a picture with the pixels that want returns. A few may be off by more, where
// rounding decides whether a splat has ended.
func wantPicture(t *testing.T, img *image.NRGBA, want func(x, y int) color.NRGBA) {
	t.Helper()
	off := 0
	for p := range pixels(img.Rect) {
		if w := want(p.X, p.Y); distance(img.NRGBAAt(p.X, p.Y), w) > 1 {
			if off++; off > 25 {
				t.Fatalf("over 25 pixels are off: %v is %v, want %v", p, img.NRGBAAt(p.X, p.Y), w)
			}
		}
	}
}

func opaqueLight(c fmath.Vec3) color.NRGBA { return encoded(c.X, c.Y, c.Z, 1) }

func TestSplatsMatchPlainFormulas(t *testing.T) {
	back := render.RGB(0.1, 0.3, 0.8)
	for name, c := range map[string]struct {
		coefficients int
		change       func(*render.Frame, *render.Splats)
	}{
		"third band":   {16, func(*render.Frame, *render.Splats) {}},
		"orthographic": {9, func(f *render.Frame, _ *render.Splats) { f.View.OrthoHeight, f.View.Near, f.View.Far = 3, -2, 9 }},
		"by distance":  {1, func(_ *render.Frame, s *render.Splats) { s.SortByDistance = true }},
		"antialiased":  {1, func(_ *render.Frame, s *render.Splats) { s.Antialiased = true }},
		"linear":       {1, func(_ *render.Frame, s *render.Splats) { s.Linear = true }},
		"instances": {4, func(f *render.Frame, _ *render.Splats) {
			place := math3d.Compose(v3(0.3, 0, 0.1), math3d.Euler(1, 2, 3), v3(-0.5, 1, 0.7))
			f.Instances = append(f.Instances, render.Instance{Mesh: f.Instances[0].Mesh, WorldFromMesh: place, ID: 7})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p, o := randomSplats(301, c.coefficients, 0.25), onColor(back)
			f := frame(lookAt(v3(2, 1, 3.5), v3(0, 0, 0)), p)
			c.change(f, p.Splats)
			// None of these may change a splat.
			o.Exposure, o.ToneMap, o.Occlusion, o.Edges, o.Shadows, o.Ground = 3, render.ACES, true, true, true, true
			o.Buffers = new(render.Buffers)
			splats, wrong, solid := plainSplats(f, splatsWide, splatsHigh), 0, 0
			wantPicture(t, draw(t, o, f, splatsWide, splatsHigh), func(x, y int) color.NRGBA {
				want, at := blendPlainly(splats, f.View.OrthoHeight == 0, x, y, 0, 100), y*splatsWide+x
				if o.Buffers.IDs[at] != want.id {
					wrong++
				} else if want.id.Instance >= 0 {
					solid++
					if got := o.Buffers.Depth[at]; math.Abs(float64(got)-want.depth) > 1e-3 {
						t.Fatalf("the depth at (%d, %d) is %v, want %v", x, y, got, want.depth)
					}
				}
				if p.Splats.Linear {
					return opaqueLight(want.color.Add(fmath.Widen(v3(back.R, back.G, back.B)).Scale(want.passed)))
				}
				return opaqueLight(want.over(back))
			})
			if wrong > 20 || solid < 300 {
				t.Errorf("%d pixels have the wrong ID, and %d a splat's", wrong, solid)
			}
		})
	}
}

func TestSplatsMixWithSurfacesAndSections(t *testing.T) {
	back, pane, wall := render.RGB(0.6, 0.6, 0.1), render.RGB(0.1, 0.9, 0.9), render.RGB(0.9, 0.1, 0.2)
	square := func(c render.Color, right, z float32) *render.Primitive {
		return quad(unlit(c), v3(-9, 9, z), v3(-9, -9, z), v3(right, -9, z), v3(right, 9, z))
	}
	for _, orthoHeight := range []float32{0, 3} {
		// The wall ends in the middle of a pixel, and so covers half of its samples.
		f := frame(ahead, randomSplats(200, 1, 0.3), square(wall, 0, -0.25), square(faded(pane, 0.4), 9, 0.25))
		f.View.OrthoHeight, f.View.Far = orthoHeight, 9
		f.Sections = []math3d.Plane{{Normal: v3(0, 0, -1), D: 0.75}, {Normal: v3(0, 0, 1), D: 0.75}}
		splats := plainSplats(f, splatsWide, splatsHigh)
		wantPicture(t, draw(t, onColor(back), f, splatsWide, splatsHigh), func(x, y int) color.NRGBA {
			upTo := func(far float64) plainPixel { return blendPlainly(splats, orthoHeight == 0, x, y, 3.25, far) }
			behind := upTo(4.75).over(back)
			if x < splatsWide/2 {
				behind = upTo(4.25).over(wall)
			} else if x == splatsWide/2 { // the samples are joined in the display's encoding
				a, b := upTo(4.25), upTo(4.75)
				share := float32(a.passed / (a.passed + b.passed))
				c := v3(back.R, back.G, back.B).Lerp(v3(wall.R, wall.G, wall.B), share)
				behind = plainPixel{color: a.color.Add(b.color).Scale(0.5), passed: (a.passed + b.passed) / 2}.over(render.RGB(c.X, c.Y, c.Z))
			}
			return opaqueLight(upTo(3.75).over(pane).Scale(0.4).Add(behind.Scale(0.6)))
		})
	}
}

// disc is one flat splat that faces +Z, with an sRGB color.
func disc(center math3d.Vec3, size, opacity float32, c math3d.Vec3) *render.Primitive {
	return &render.Primitive{Topology: render.Points, Positions: []math3d.Vec3{center}, Splats: &render.Splats{
		Scales: []math3d.Vec3{{X: size, Y: size}}, Rotations: make([]math3d.Quat, 1), Opacities: []float32{opacity},
		Harmonics: []math3d.Vec3{c.Sub(v3(0.5, 0.5, 0.5)).Scale(2 * math.SqrtPi)},
	}}
}

func TestSplatsKeepTheirColorInEveryOutput(t *testing.T) {
	f := frame(ahead, disc(v3(0, 0, 0), 50, 0.6, v3(0.2, 0.4, 0.8)))
	want := color.NRGBA{51, 102, 204, 153}
	o := onColor(render.Color{})
	wantPixel(t, draw(t, o, f, 9, 9), 4, 4, want, 0)

	r, img, light := render.Renderer{Options: o}, image.NewNRGBA(image.Rect(0, 0, 9, 9)), render.NewLinearImage(image.Rect(0, 0, 9, 9))
	r.Effects = []render.Effect{func(*render.Picture) {}}
	if err := errors.Join(r.Render(t.Context(), img, f), r.Render(t.Context(), light, f)); err != nil {
		t.Fatal(err)
	}
	wantPixel(t, img, 4, 4, want, 0)
	if got := light.Pix[40]; math.Abs(float64(got.Z)-0.6*fmath.FromSRGB(0.8)) > 1e-3 {
		t.Errorf("the linear light is %v", got)
	}

	tinted := frame(ahead, f.Instances[0].Mesh.Primitives[0], disc(v3(0, 0, 1), 50, 1, v3(1, 1, 1)))
	tinted.Instances[0].Appearance = &render.Appearance{Tint: render.Color{G: 1, B: 1, A: 1.0 / 3}}
	tinted.Instances[1].Appearance = &render.Appearance{Overrides: []render.Override{{Hidden: true}}}
	wantPixel(t, draw(t, o, tinted, 9, 9), 4, 4, color.NRGBA{0, 102, 204, 51}, 0)

	// Half way through a fog, half of the background fills in, however many splats there are.
	o.Fog = render.Fog{Start: 3, End: 5}
	f.Instances = append(f.Instances, f.Instances[0])
	wantPixel(t, draw(t, o, f, 9, 9), 4, 4, color.NRGBA{51, 102, 204, 107}, 1)

	// Beside splats of the usual kind, linear ones keep their color too.
	linear := disc(v3(0, 0, 1), 50, 1, v3(0.2, 0.2, 0.2))
	linear.Splats.Linear = true
	wantPixel(t, draw(t, plain, frame(ahead, f.Instances[0].Mesh.Primitives[0], linear), 9, 9), 4, 4, gray(0.2), 1)
}

func TestSplatsHideLinesAndTheToneMapOfWhatIsBehind(t *testing.T) {
	lit := matte(faded(white, 0.5))
	lit.AlphaMode = render.Blend
	f := frame(ahead, disc(v3(0, 0, 2), 99, 1, v3(0.2, 0.4, 1)), ball(lit, v3(-0.6, 0, 0), 0.5), ball(matte(red), v3(0.6, 0, 0), 0.5))
	r, img := render.Renderer{Options: render.Options{Edges: true}}, image.NewNRGBA(image.Rect(0, 0, 40, 40))
	r.Effects = []render.Effect{func(*render.Picture) {}}
	if err := r.Render(t.Context(), img, f); err != nil {
		t.Fatal(err)
	}
	for p := range pixels(img.Rect) {
		wantPixel(t, img, p.X, p.Y, color.NRGBA{51, 102, 255, 255}, 0)
	}
}

func TestGlassShowsOnlyTheSplatsBehindIt(t *testing.T) {
	glass := &render.Material{BaseColor: white, IOR: 1, Transmission: &render.Transmission{Strength: 1}}
	f := frame(ahead, disc(v3(0, 0, 1), 99, 0.5, v3(1, 0, 0)), disc(v3(0, 0, -1), 99, 1, v3(0, 0, 1)),
		quad(glass, v3(-9, 9, 0), v3(-9, -9, 0), v3(9, -9, 0), v3(9, 9, 0)))
	wantPixel(t, draw(t, plain, f, 9, 9), 4, 4, color.NRGBA{128, 0, 128, 255}, 2)
}

func TestFlatSplatIsItsPlaneInTheBuffers(t *testing.T) {
	p, o := disc(v3(0, 0, 0), 1, 1, v3(1, 1, 1)), plain
	p.Splats.Rotations[0], o.Buffers = math3d.AxisAngle(v3(0, 1, 0), 4), new(render.Buffers)
	f := frame(ahead, p, disc(v3(0, 0, 2), 9, 1, v3(1, 0, 0)))
	f.Instances[1].Helper = true
	draw(t, o, f, 41, 41)
	normal, ray := p.Splats.Rotations[0].Rotate(v3(0, 0, -1)), v3(5*float32(math.Tan(math.Pi/8))/20.5, 0, -1)
	depth, at := -4*normal.Z/normal.Dot(ray), 20*41+25
	if b := o.Buffers; math.Abs(float64(b.Depth[at]-depth)) > 0.01 || b.Normals[at].Sub(normal).Len() > 1e-5 {
		t.Errorf("the depth is %v and the normal %v, want %v and %v", b.Depth[at], b.Normals[at], depth, normal)
	}
}

func TestSplatListsAreChecked(t *testing.T) {
	f := frame(ahead, disc(v3(1, 0, 0), 2, 1, v3(1, 1, 1)))
	if got, want := f.Instances[0].Mesh.Bounds(), (math3d.Box{Min: v3(-5, -6, 0), Max: v3(7, 6, 0)}); got != want {
		t.Errorf("the bounds are %v, want %v", got, want)
	}
	draw(t, plain, f, 4, 4)
	f.Instances[0].Mesh.Primitives[0].Splats.Harmonics = nil // with no call of Changed
	if err := new(render.Renderer).Render(t.Context(), image.NewNRGBA(image.Rect(0, 0, 4, 4)), f); err == nil {
		t.Error("splats without harmonics are drawn")
	}
}
