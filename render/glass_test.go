package render_test

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/facet/facet/render"
)

// clearGlass reflects nothing.
func clearGlass(t render.Transmission) *render.Material {
	t.Strength = 1
	return &render.Material{BaseColor: white, Specular: &render.Specular{}, Transmission: &t}
}

// Clear glass cannot be seen, whatever is behind it and whatever units the light is in.
func TestGlassPassesLightAtAnyExposure(t *testing.T) {
	orange := render.RGB(0.8, 0.4, 0.1)
	for _, exposure := range []float32{1e-5, 0.1, 1, 1e6} {
		glow := render.RGB(orange.R/exposure, orange.G/exposure, orange.B/exposure)
		for name, wall := range map[string]*render.Material{
			"lit": matte(orange), "unlit": unlit(orange), "emissive": {Emissive: glow, Specular: &render.Specular{}}, "background": nil,
		} {
			f := frame(screen(8, 8), rectangle(clearGlass(render.Transmission{}), 0, 0, 8, 8, 0))
			o := plain
			if o.Exposure = exposure; wall != nil {
				f.Instances = append(f.Instances, frame(f.View, rectangle(wall, 0, 0, 8, 8, -5)).Instances...)
			} else {
				o.BackgroundColor = orange
			}
			f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(v3(0, 0, -1), math.Pi/exposure)}
			if got, want := draw(t, o, f, 8, 8).NRGBAAt(4, 4), encoded(0.8, 0.4, 0.1, 1); distance(got, want) > 1 {
				t.Errorf("%s at exposure %v: got %v, want %v", name, exposure, got, want)
			}
		}
	}
}

// Head on, the lobe is 1/(4πα²), of which the surface reflects 4%.
func TestLightBehindFrostedGlass(t *testing.T) {
	passed := 0.96 / (4 * math.Pi * math.Pow(0.6, 4))
	m := &render.Material{BaseColor: white, Roughness: 0.6, Transmission: &render.Transmission{Strength: 1}}
	want := func(want color.NRGBA) {
		t.Helper()
		for _, shadows := range []bool{false, true} {
			o := plain
			o.Shadows, o.BackgroundColor = shadows, render.RGB(0, 0, 0)
			if got := swatch(t, o, m, sun(v3(0, 0, 1), 1)); distance(got, want) > 1 {
				t.Errorf("with shadows %v: got %v, want %v", shadows, got, want)
			}
		}
	}
	want(gray(passed))
	m.Transmission.Thickness, m.Transmission.AttenuationColor, m.Transmission.AttenuationDistance = 1, render.RGB(1, 0.5, 0.1), 0.5
	want(encoded(passed, passed*0.25, passed*0.01, 1))
}

// Through a slanting slab, each color shows the edge of a wall where Snell's law puts it.
func TestDispersionPartsAnEdge(t *testing.T) {
	const width, edge, thickness, ior, dispersion = 64, 32, 40, 1.5, 16
	slab := quad(clearGlass(render.Transmission{Thickness: thickness, Dispersion: dispersion}), v3(0, 0, width), v3(0, -2, width), v3(width, -2, 0), v3(width, 0, 0))
	f := frame(screen(width, 2), slab, rectangle(unlit(white), 0, 0, edge, 2, -50))
	o := plain
	o.BackgroundColor = render.RGB(0, 0, 0)
	img := draw(t, o, f, width, 2)
	for channel := range 3 {
		n := ior + float64(channel-1)*(ior-1)*dispersion/40
		seenAt := edge + thickness*math.Sin(math.Pi/4-math.Asin(math.Sin(math.Pi/4)/n))
		for x := range width {
			if got, want := img.Pix[4*x+channel], gray(min(max(seenAt-float64(x), 0), 1)).R; max(got, want)-min(got, want) > 1 {
				t.Fatalf("channel %d of pixel %d is %d, want %d", channel, x, got, want)
			}
		}
	}
}

// An edge behind frosted glass is as soft in a small picture as in a large one.
func TestFrostIsTheSameAtAnyResolution(t *testing.T) {
	glass, o := clearGlass(render.Transmission{}), plain
	glass.Roughness, o.BackgroundColor = 0.6, render.RGB(0, 0, 0)
	f := frame(screen(64, 64), rectangle(glass, 0, 0, 64, 64, 0), rectangle(unlit(white), 0, 0, 32, 64, -5))
	small, large := draw(t, o, f, 64, 64), draw(t, o, f, 256, 256)
	if beside := small.NRGBAAt(35, 32).R; beside < 50 || beside > 180 {
		t.Errorf("beside the edge the picture is %d, which is no blur", beside)
	}
	for x := range 64 {
		wantPixel(t, small, x, 32, large.NRGBAAt(4*x+2, 128), 8)
	}
}

func TestSixteenSamplesSmoothEdgesBehindGlass(t *testing.T) {
	o := plain
	o.Samples, o.BackgroundColor = 16, render.RGB(0, 0, 0)
	f := frame(screen(8, 8), rectangle(clearGlass(render.Transmission{}), 0, 0, 8, 8, 0), rectangle(unlit(white), 0, 0, 4.5, 8, -5))
	wantPixel(t, draw(t, o, f, 8, 8), 4, 4, gray(0.5), 3)
}

func tintedGlass(c render.Color) *render.Material {
	m := clearGlass(render.Transmission{})
	m.BaseColor = c
	return m
}

// Panes that end one after another cover each part of the picture to another depth, in several tiles.
func TestGlassMultipliesTheTintsOfAllPanes(t *testing.T) {
	const step, width = 24, 7 * 24
	tints := []render.Color{render.RGB(0.7, 1, 1), render.RGB(1, 0.6, 1), render.RGB(1, 1, 0.5), render.RGB(0.5, 1, 0.9), render.RGB(1, 0.4, 0.8), render.RGB(0.6, 0.8, 1)}
	var panes []*render.Primitive
	for i, z := range []float32{3, 0, 5, 1, 4, 2} {
		m := tintedGlass(tints[i])
		m.AlphaMode = render.AlphaMode(i % 3) // opaque, masked and blended
		panes = append(panes, rectangle(m, float32(step*(i+1)), 0, width, 8, z))
	}
	f, o := frame(screen(width, 8), panes...), plain
	o.BackgroundColor = white
	for _, o := range withEachSampleCount(o) {
		img, r, g, b := draw(t, o, f, width, 8), 1.0, 1.0, 1.0
		for i, c := range tints {
			r, g, b = r*float64(c.R), g*float64(c.G), b*float64(c.B)
			for x := step*(i+1) + 1; x < step*(i+2)-1; x++ {
				wantPixel(t, img, x, 4, encoded(r, g, b, 1), 1)
			}
		}
	}
}

// A veil counts once, wherever it hangs among the panes, and a hole in a pane is no layer.
func TestVeilsAndHolesAmongGlass(t *testing.T) {
	holed, o := tintedGlass(blue), plain
	holed.AlphaMode, holed.BaseColor.A, o.BackgroundColor = render.Mask, 0.1, white
	for _, z := range []float32{-1, 1, 3} {
		f := frame(screen(8, 8), rectangle(unlit(render.Color{A: 0.5}), 0, 0, 8, 8, z), rectangle(holed, 0, 0, 8, 8, 4),
			rectangle(tintedGlass(render.RGB(1, 0.5, 1)), 0, 0, 8, 8, 0), rectangle(tintedGlass(render.RGB(1, 1, 0.2)), 0, 0, 8, 8, 2))
		wantPixel(t, draw(t, o, f, 8, 8), 4, 4, encoded(0.5, 0.25, 0.1, 1), 1)
	}
}

// The pane is in one tile, and its blur reaches into others.
func TestFrostBlursGlassAsItDoesPaint(t *testing.T) {
	const width, height = 199, 70
	frosted, o := clearGlass(render.Transmission{}), plain
	frosted.Roughness, o.BackgroundColor = 0.9, white
	behind := func(m *render.Material) *image.NRGBA {
		return draw(t, o, frame(screen(width, height), rectangle(frosted, 0, 0, width, height, 0), rectangle(m, 64, 20, 128, 64, -5)), width, height)
	}
	glass, paint := behind(tintedGlass(red)), behind(unlit(red))
	for p := range pixels(glass.Rect) {
		wantPixel(t, glass, p.X, p.Y, paint.NRGBAAt(p.X, p.Y), 1)
	}
}

// Glass hides of the background what it takes from its darkest color, and before white it has its tint.
func TestGlassLetsATransparentBackgroundThrough(t *testing.T) {
	for _, mode := range []render.AlphaMode{render.Opaque, render.Blend} {
		front := tintedGlass(render.RGB(0.9, 0.8, 0.5))
		front.AlphaMode = mode
		f := frame(screen(12, 4), rectangle(front, 0, 0, 12, 4, 2), rectangle(tintedGlass(render.RGB(0.5, 0.5, 0.5)), 4, 0, 8, 4, 1), rectangle(unlit(white), 8, 0, 12, 4, 0))
		img := draw(t, plain, f, 12, 4)
		wantPixel(t, img, 2, 2, encoded(0.4/0.5, 0.3/0.5, 0, 0.5), 1)
		wantPixel(t, img, 6, 2, encoded(0.2/0.75, 0.15/0.75, 0, 0.75), 1)
		wantPixel(t, img, 10, 2, encoded(0.9, 0.8, 0.5, 1), 1)
		o := plain
		o.BackgroundColor = render.Color{A: 0.5}
		wantPixel(t, draw(t, o, f, 12, 4), 2, 2, encoded(0.4/0.75, 0.3/0.75, 0, 0.75), 1)
	}
}

// Head on, glass reflects 4% of the sky, and a highlight is not clipped to that alpha.
func TestReflectionsShowOnATransparentBackground(t *testing.T) {
	f := frame(screen(4, 4), rectangle(&render.Material{BaseColor: white, Transmission: &render.Transmission{Strength: 1}}, 0, 0, 4, 4, 0))
	f.Environment = evenSky(t, 0.5)
	wantPixel(t, draw(t, plain, f, 4, 4), 2, 2, encoded(0.5, 0.5, 0.5, 0.04), 1)
	f.Lights = []render.PlacedLight{sun(v3(0, 0, -1), 1)}
	wantPixel(t, draw(t, plain, f, 4, 4), 2, 2, gray(1), 0)
}
