package render_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// fromAbove sees 8×8 units of a floor, from below all that hangs over it.
func fromAbove(scale float32) render.View {
	return render.View{Eye: v3(0, scale/2, 0), Rotation: math3d.LookRotation(v3(0, -1, 0), v3(0, 0, -1)), OrthoHeight: 8 * scale, Far: scale}
}

// A roof of 2×2 at height 1 throws a square that geometry predicts, and the rest of the floor is
// as bright as without shadows.
func TestShadowsFallWhereTheyShouldAtAnyScale(t *testing.T) {
	scales := []float32{1e-3, 1, 1e4}
	if testing.Short() {
		scales = scales[:1]
	}
	for _, scale := range scales {
		lamp := render.PlacedLight{
			Light:    render.Light{Kind: render.PointLight, Color: white, Intensity: 10 * scale * scale, InnerCone: 0.9, OuterCone: 1},
			Position: v3(0, 2*scale, 0), Direction: v3(0, -1, 0),
		}
		spot := lamp
		spot.Kind = render.SpotLight
		for light, shadow := range map[render.PlacedLight]image.Rectangle{
			sun(v3(2, -1, 0), 3): image.Rect(40, 24, 56, 40), lamp: image.Rect(16, 16, 48, 48), spot: image.Rect(16, 16, 48, 48),
		} {
			t.Run(fmt.Sprint(scale, light.Kind), func(t *testing.T) {
				f := frame(fromAbove(scale), floor(matte(white), 0, 4*scale), floor(nil, scale, scale))
				f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{light}
				o := plain
				o.Shadows = true
				lit, shaded := draw(t, plain, f, 64, 64), draw(t, o, f, 64, 64)
				for p := range pixels(lit.Rect) {
					if p.In(shadow.Inset(1)) {
						wantPixel(t, shaded, p.X, p.Y, gray(0), 0)
					} else if !p.In(shadow.Inset(-1)) {
						wantPixel(t, shaded, p.X, p.Y, lit.NRGBAAt(p.X, p.Y), 0)
					}
				}
			})
		}
	}
}

func TestLightPassesTheHolesOfAMask(t *testing.T) {
	roof := &render.Material{BaseColor: white, AlphaMode: render.Mask}
	roof.BaseColorMap.Texture = texels(2, color.NRGBA{A: 255}, color.NRGBA{})
	f := frame(fromAbove(1), floor(matte(white), 0, 4), floor(roof, 1, 1))
	f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(0, -1, 0), math.Pi/2)}
	o := plain
	o.Shadows = true
	img := draw(t, o, f, 64, 64)
	wantPixel(t, img, 28, 32, gray(0), 0)
	wantPixel(t, img, 36, 32, gray(0.5), 1)
}

// The truth is the product of what each pane passes: 96% enters glass head on.
func TestLightPassesPanesByTheirTransmittance(t *testing.T) {
	veil := func(alpha float32) *render.Material {
		return &render.Material{BaseColor: faded(red, alpha), AlphaMode: render.Blend}
	}
	glass := func(c render.Color, strength float32) *render.Material {
		return &render.Material{BaseColor: c, Transmission: &render.Transmission{Strength: strength}}
	}
	volume := &render.Material{BaseColor: white, Transmission: &render.Transmission{
		Strength: 1, Thickness: 2, AttenuationColor: render.RGB(1, 0.5, 0.7), AttenuationDistance: 1,
	}}
	for name, c := range map[string]struct {
		panes []*render.Material
		want  [3]float64
	}{
		"a veil":       {[]*render.Material{veil(0.3)}, [3]float64{0.7, 0.7, 0.7}},
		"two veils":    {[]*render.Material{veil(0.7), veil(0.5)}, [3]float64{0.15, 0.15, 0.15}},
		"a solid veil": {[]*render.Material{veil(1), veil(0.5)}, [3]float64{}},
		"amber":        {[]*render.Material{glass(render.RGB(1, 0.5, 0.1), 1)}, [3]float64{0.96, 0.48, 0.096}},
		"milky":        {[]*render.Material{glass(white, 0.5)}, [3]float64{0.48, 0.48, 0.48}},
		"a volume":     {[]*render.Material{volume, volume}, [3]float64{0.92, 0.92 * 0.25, 0.92 * 0.49}},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range 4 {
				// The pane under the floor must dim nothing.
				f := frame(fromAbove(1), floor(matte(white), 0, 4), floor(veil(0.9), -1, 4))
				for k, m := range c.panes {
					f.Instances = append(f.Instances, frame(f.View, floor(m, 1+float32(k), 1.5)).Instances...)
				}
				lamp := render.PlacedLight{Light: render.Light{Kind: render.PointLight, Intensity: 400 * math.Pi}, Position: v3(0, 20, 0)}
				f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(0, -1, 0), math.Pi), lamp}[i%2:][:1]
				o := plain
				o.Shadows, o.Softness = true, float32(i/2)
				img := draw(t, o, f, 33, 33)
				wantPixel(t, img, 16, 16, encoded(c.want[0], c.want[1], c.want[2], 1), 3)
				wantPixel(t, img, 2, 16, gray(1), 6)
			}
		})
	}
}

func TestAPaneDoesNotShadowItself(t *testing.T) {
	for _, softness := range []float32{0, 1} {
		f := frame(lookAt(v3(0, 2, 2), v3(0, 0, 0)), floor(&render.Material{BaseColor: faded(white, 0.8), AlphaMode: render.Blend}, 0, 1))
		f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(2, -1, 1), 3)}
		o := plain
		o.Shadows, o.Softness = true, softness
		if !bytes.Equal(draw(t, o, f, 32, 32).Pix, draw(t, plain, f, 32, 32).Pix) {
			t.Errorf("with softness %v it does", softness)
		}
	}
}

// A large picture takes its soft shadows from a smaller one. The truth is a picture that is too small
// for that, which finds them for each pixel, and has the same maps.
func TestSoftShadowsOfALargePictureAreThoseOfItsPixels(t *testing.T) {
	f, o := yard(t, 10), plain
	o.Shadows, o.Softness = true, 1
	large, r := image.NewNRGBA(image.Rect(0, 0, 960, 600)), render.Renderer{Options: o}
	strip := image.NewNRGBA(image.Rect(0, 0, 960, 200))
	f.View.OrthoHeight, f.View.Far = 3, 100
	err := r.Render(t.Context(), large, f)
	f.View.OrthoHeight = 1
	if err = errors.Join(err, r.Render(t.Context(), strip, f)); err != nil {
		t.Fatal(err)
	}
	dark, off := 0, 0
	for p := range pixels(strip.Rect) {
		if strip.NRGBAAt(p.X, p.Y).G < 100 {
			dark++
		}
		if distance(strip.NRGBAAt(p.X, p.Y), large.NRGBAAt(p.X, p.Y+200)) > 16 {
			off++
		}
	}
	if dark < 5000 || off > dark/50 {
		t.Errorf("%d pixels are dark, and %d differ", dark, off)
	}
}

func TestEnvironmentCastsShadowsWithoutLights(t *testing.T) {
	f := frame(fromAbove(1), floor(matte(render.RGB(0.4, 0.4, 0.4)), 0, 4), floor(nil, 0.6, 2))
	o := plain
	o.Shadows = true
	lit, shaded := draw(t, plain, f, 32, 32), draw(t, o, f, 32, 32)
	if open, under := lit.NRGBAAt(16, 16).G, shaded.NRGBAAt(16, 16).G; under == 0 || int(under) > int(open)-20 {
		t.Errorf("the floor is %d in the open and %d under a roof", open, under)
	}
	wantPixel(t, shaded, 0, 0, lit.NRGBAAt(0, 0), 0)
}

// yard is a ball of 1 on a floor, seen from nearby with the horizon in view.
func yard(t *testing.T, reach float32) *render.Frame {
	t.Helper()
	f := frame(lookAt(v3(0.5, 1.2, 3), v3(0, 0.3, 0)), floor(matte(white), 0, reach), ball(nil, v3(0, 0.5, 0), 0.5))
	f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(1, -1, 0.3), 3)}
	return f
}

// The truth is a ray from each pixel's point of the floor to the sun.
func TestShadowsFollowTheView(t *testing.T) {
	const side = 96
	o := plain
	o.Shadows = true
	for _, reach := range []float32{10, 5000} {
		for _, height := range []float32{0, 3} {
			f := yard(t, reach)
			v := &f.View
			v.OrthoHeight, v.Far = height, 1e5
			lit, shaded, dark := draw(t, plain, f, side, side), draw(t, o, f, side, side), 0
			for p := range pixels(lit.Rect) {
				across := v3(float32(p.X)+0.5-side/2, side/2-0.5-float32(p.Y), 0).Scale(1.0 / side)
				from, along := v.Eye.Add(v.Rotation.Rotate(across.Scale(height))), v3(0, 0, -1)
				if height == 0 {
					along = along.Add(across.Scale(2 * float32(math.Tan(float64(v.FOV/2)))))
				}
				along = v.Rotation.Rotate(along).Normalize()
				passes := func(from, along math3d.Vec3) float32 { return v3(0, 0.5, 0).Sub(from).Cross(along).Len() }
				if along.Y > -0.01 || passes(from, along) < 0.53 {
					continue
				}
				switch miss := passes(from.Sub(along.Scale(from.Y/along.Y)), f.Lights[0].Direction.Normalize()); {
				case miss < 0.35:
					wantPixel(t, shaded, p.X, p.Y, gray(0), 0)
					dark++
				case miss > 0.65:
					wantPixel(t, shaded, p.X, p.Y, lit.NRGBAAt(p.X, p.Y), 0)
				}
			}
			if dark < 30 {
				t.Errorf("only %d pixels are in shadow", dark)
			}
		}
	}
}

func TestKeptShadowsAreThoseOfANewRenderer(t *testing.T) {
	leaf := &render.Material{BaseColor: white, AlphaMode: render.Mask}
	leaf.BaseColorMap.Texture = texels(2, color.NRGBA{A: 255}, color.NRGBA{A: 100})
	softnesses := []float32{0, 1}
	if testing.Short() {
		softnesses = softnesses[:1]
	}
	for _, softness := range softnesses {
		f := yard(t, 30)
		f.Instances = append(f.Instances, frame(f.View, floor(leaf, 1.3, 0.4)).Instances...)
		f.Lights = append(f.Lights, render.PlacedLight{Light: render.Light{Kind: render.PointLight, Intensity: 4, Range: 6}, Position: v3(0.7, 2, -1)})
		ball := &f.Instances[1]
		kept := render.Renderer{Options: plain}
		kept.Shadows, kept.Softness, kept.Ground = true, softness, true
		var last []byte
		for i, change := range []func(){
			func() {},
			func() { f.View.Eye.X += 0.01 },
			func() { f.View = lookAt(v3(-2, 1, 2), v3(0, 0, 0)) },
			func() { ball.WorldFromMesh = math3d.Translation(v3(0.6, 0, -0.4)) },
			func() {
				for k := range ball.Mesh.Primitives[0].Positions {
					ball.Mesh.Primitives[0].Positions[k].X *= 0.5
				}
				ball.Mesh.Changed()
			},
			func() { leaf.AlphaCutoff = 0.3 },
			func() { leaf.BaseColor.A *= 0.25 },
			func() { leaf.BaseColor.A = 1; leaf.AlphaCutoff = 0.5 },
			func() {
				leaf.BaseColorMap.Texture.Image.(*image.NRGBA).Pix[3] ^= 255
				leaf.BaseColorMap.Texture.Changed()
			},
			func() { leaf.AlphaMode, leaf.BaseColor.A = render.Blend, 0.5 },
			func() { leaf.BaseColor, leaf.Transmission = red, &render.Transmission{Strength: 1} },
			func() { f.Lights[1].Position.X -= 0.5 },
			func() { f.Sections = []math3d.Plane{{Normal: v3(0, -1, 0), D: 0.6}} },
			func() { ball.Shadowless = true },
			func() { ball.Shadowless, f.Lights[0].Shadowless = false, true },
			func() { f.Instances = f.Instances[:1] },
		} {
			change()
			got, want := image.NewNRGBA(image.Rect(0, 0, 64, 64)), image.NewNRGBA(image.Rect(0, 0, 64, 64))
			fresh := render.Renderer{Options: kept.Options}
			if err := errors.Join(kept.Render(t.Context(), got, f), fresh.Render(t.Context(), want, f)); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("with softness %v, change %d leaves an old shadow", softness, i)
			}
			if softness == 0 && bytes.Equal(got.Pix, last) {
				t.Errorf("change %d does not show", i)
			}
			last = got.Pix
		}
	}
}

func TestShadowlessLightsAndInstancesCastNone(t *testing.T) {
	o := plain
	o.Shadows = true
	byLight, byInstance := yard(t, 10), yard(t, 10)
	byLight.Lights[0].Shadowless, byInstance.Instances[1].Shadowless = true, true
	want := draw(t, plain, yard(t, 10), 32, 32)
	if !bytes.Equal(draw(t, o, byLight, 32, 32).Pix, want.Pix) || !bytes.Equal(draw(t, o, byInstance, 32, 32).Pix, want.Pix) {
		t.Error("there is a shadow")
	}
}

// The truth is the share of a disc of light that shows past a roof's straight edge.
func TestSoftShadowsWidenWithDistance(t *testing.T) {
	const side = 128
	for _, height := range []float32{0.02, 0.6, 1.5, 3} {
		roof := quad(nil, v3(-4, height, -4), v3(-4, height, 4), v3(0, height, 4), v3(0, height, -4))
		v := fromAbove(0.25)
		v.Eye.Y, v.Far = 0.01, 1
		f := frame(v, floor(matte(white), 0, 4), roof)
		f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(0, -1, 0), math.Pi)}
		o := plain
		o.Shadows, o.Softness = true, 1
		img := draw(t, o, f, side, side)
		for x := range side {
			share := func(shift float64) float64 {
				d := min(max((float64(x)+0.5-side/2+shift)*2/side/(float64(height)*math.Tan(math.Pi/18)), -1), 1)
				return 0.5 + (d*math.Sqrt(1-d*d)+math.Asin(d))/math.Pi
			}
			got := img.NRGBAAt(x, side/2).G
			if low, high := gray(max(share(-1)-0.1, 0)).G, gray(share(1)+0.1).G; got < low || got > high {
				t.Fatalf("under a roof at %v, column %d is %d, want %d to %d", height, x, got, low, high)
			}
			if x > 0 && got < img.NRGBAAt(x-1, side/2).G {
				t.Fatalf("under a roof at %v, the light falls at column %d", height, x)
			}
		}
	}
}

// The truth is KHR_lights_punctual's formula, summed over all lights.
func TestCulledLightsAreThoseThatDoNotReach(t *testing.T) {
	random, f := rand.New(rand.NewPCG(1, 1)), frame(fromAbove(1), floor(matte(white), 0, 9))
	f.Environment = evenSky(t, 0)
	for i := range 60 {
		l := render.Light{Kind: render.PointLight + render.LightKind(i%2), Intensity: 0.5, Range: 1 + 2*random.Float32(), InnerCone: 0.3, OuterCone: 0.7}
		at := v3(14*random.Float32()-7, 0.7+random.Float32(), 14*random.Float32()-7)
		f.Lights = append(f.Lights, render.PlacedLight{Light: l, Position: at, Direction: v3(random.Float32(), -1, 0).Normalize()})
	}
	img := draw(t, plain, f, 128, 128)
	for p := range pixels(img.Rect) {
		var sum float64
		for _, l := range f.Lights {
			to := l.Position.Sub(v3((float32(p.X)+0.5)/16-4, 0, (float32(p.Y)+0.5)/16-4))
			d := float64(to.Len())
			light := 0.5 * max(1-math.Pow(d/float64(l.Range), 4), 0) / (d * d) * float64(to.Y) / d / math.Pi
			if l.Kind == render.SpotLight {
				light *= math.Pow(min(max((-float64(to.Dot(l.Direction))/d-math.Cos(0.7))/(math.Cos(0.3)-math.Cos(0.7)), 0), 1), 2)
			}
			sum += light
		}
		wantPixel(t, img, p.X, p.Y, gray(sum), 1)
	}
}

// A normal that faces away from the eye must not mirror what is behind its surface.
func TestNormalsThatFaceAwayLeakNoLight(t *testing.T) {
	sky := make([]float32, 3*8*8)
	for i := range 3 * 8 * 2 {
		sky[i] = 1 // overhead only
	}
	hem := rectangle(&render.Material{}, 0, 0, 8, 8, 0)
	hem.Normals = slices.Repeat([]math3d.Vec3{v3(0, -0.8, -0.6)}, 4)
	f := frame(screen(8, 8), hem)
	f.Environment, _ = render.NewEnvironment(t.Context(), 8, 8, sky)
	wantPixel(t, draw(t, plain, f, 8, 8), 4, 4, gray(0), 2)

	// Nor may it be a mirror of what is straight behind: by Schlick's term, black plastic returns 5%.
	f.Environment = evenSky(t, 1)
	wantPixel(t, draw(t, plain, f, 8, 8), 4, 4, gray(0.05), 2)
}

// Maps are drawn only where receivers may look them up, so a lookup beyond that would find what an
// earlier view has left.
func TestShadowsDoNotDependOnEarlierViews(t *testing.T) {
	random, f := rand.New(rand.NewPCG(3, 3)), yard(t, 200)
	somewhere := func(height float32) math3d.Vec3 {
		return v3(40*random.Float32()-20, height*random.Float32(), 40*random.Float32()-20)
	}
	for range 60 {
		f.Instances = append(f.Instances, render.Instance{Mesh: f.Instances[1].Mesh, WorldFromMesh: math3d.Translation(somewhere(3))})
	}
	kept := render.Renderer{Options: plain}
	kept.Shadows, kept.Samples = true, 4
	for i := range 24 {
		f.View = lookAt(somewhere(6).Add(v3(0, 0.2, 0)), somewhere(0))
		f.View.OrthoHeight, f.View.Far = float32(i%3/2)*9, 500
		got := image.NewNRGBA(image.Rect(0, 0, 96, 64))
		if err := kept.Render(t.Context(), got, f); err != nil || !bytes.Equal(got.Pix, draw(t, kept.Options, f, 96, 64).Pix) {
			t.Fatalf("view %d differs from a new renderer's (error: %v)", i, err)
		}
	}
}

// The truth is that a convex solid casts no shadow on the side of it that the light reaches.
func TestCoarseRoundSolidsDoNotShadowThemselves(t *testing.T) {
	const sides = 12
	drum := &render.Primitive{Material: matte(white)}
	for i := range uint32(sides) {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
		n, a, b := v3(float32(sin), 0, float32(cos)), 2*i, 2*((i+1)%sides)
		drum.Positions, drum.Normals = append(drum.Positions, n.Add(v3(0, -2, 0)), n.Add(v3(0, 2, 0))), append(drum.Normals, n, n)
		drum.Indices = append(drum.Indices, a, b, b+1, a, b+1, a+1)
	}
	o := plain
	o.Shadows = true
	for _, z := range []float32{0.05, 0.15, 0.2, 0.4} {
		f := frame(lookAt(v3(0, 0, 3), v3(0, 0, 0)), drum)
		f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(1, 0, z), 3)}
		lit, shaded := draw(t, plain, f, 96, 96), draw(t, o, f, 96, 96)
		for x := range 96 {
			wantPixel(t, shaded, x, 48, lit.NRGBAAt(x, 48), 2)
		}
	}
}
