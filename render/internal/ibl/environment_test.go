package ibl

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
)

// slow skips a test that takes minutes under emulation. There, the golden pictures of package scenes
// show that environments come out the same.
func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
}

func diffuseOf(e *Environment, n math3d.Vec3) math3d.Vec3 {
	var p Probe
	p.AimDiffuse(0, n)
	return p.Diffuse(e, 0)
}

func TestLobesMatchBruteForce(t *testing.T) {
	slow(t)
	p := room()
	e := p.environment(t)
	diffuse := func(d math3d.Vec3, _ float32) math3d.Vec3 { return diffuseOf(e, d) }
	for _, c := range []struct {
		name           string
		lookup         func(math3d.Vec3, float32) math3d.Vec3
		distribution   func(nDotH, roughness float64) float64
		roughness      float32
		typical, worst float32
	}{
		{"diffuse", diffuse, func(_, _ float64) float64 { return 1 }, 0, 0.006, 0.02},
		{"specular", e.Specular, ggx, 0.125, 0.006, 0.08},
		{"specular", e.Specular, ggx, 0.25, 0.005, 0.02},
		{"specular", e.Specular, ggx, 0.375, 0.005, 0.03},
		{"specular", e.Specular, ggx, 0.5, 0.005, 0.03},
		{"specular between levels", e.Specular, ggx, 0.55, 0.015, 0.05},
		{"specular", e.Specular, ggx, 0.875, 0.006, 0.02},
		{"sheen", e.Sheen, charlie, 0.5, 0.01, 0.03},
		{"sheen", e.Sheen, charlie, 1, 0.01, 0.04},
	} {
		directions := randomDirections(60)
		var typical, worst float32
		for _, d := range directions {
			m := mismatch(c.lookup(d.Scale(7), c.roughness), p.mean(d, prefilter(c.distribution, c.roughness)))
			typical, worst = typical+m/float32(len(directions)), max(worst, m)
		}
		if !(typical <= c.typical && worst <= c.worst) {
			t.Errorf("%s at roughness %v: off by %.3f on average and %.3f at worst", c.name, c.roughness, typical, worst)
		}
	}
}

func TestWhiteFurnace(t *testing.T) {
	slow(t)
	want := math3d.V3(1, 0.7, 3)
	e := paint(1, 1, func(math3d.Vec3) math3d.Vec3 { return want }).environment(t)
	for i, d := range randomDirections(2000) {
		roughness := float32(i%101) / 100
		for _, got := range []math3d.Vec3{diffuseOf(e, d), e.Specular(d, roughness), e.Sheen(d, roughness), e.Sky(d)} {
			if !(mismatch(got, want) < 0.004) {
				t.Fatalf("toward %v at roughness %v: got %v, want %v", d, roughness, got, want)
			}
		}
	}
	// A cone of 30° gives π sin²30°.
	if k := e.Key; k.Direction.Y < 0.99 || mismatch(k.Irradiance, want.Scale(math.Pi/4)) > 0.03 {
		t.Errorf("key is %+v, want a disc of 30° overhead", k)
	}
}

func TestSkyAndMirrorFollowTheSource(t *testing.T) {
	slow(t)
	p := room()
	e := p.environment(t)
	for i, d := range p.directions {
		want := math3d.V3(p.rgb[3*i], p.rgb[3*i+1], p.rgb[3*i+2])
		if got := e.Sky(d.Scale(0.01)); !(mismatch(got, want) < 0.06) {
			t.Fatalf("pixel (%d, %d) is %v, want %v", i%p.width, i/p.width, got, want)
		}
	}

	// Stripes one degree wide, which only a sharp mirror tells apart.
	stripe := func(d math3d.Vec3) float64 { return math.Sin(180 * math.Acos(float64(d.Y))) }
	e = paint(4, 1440, func(d math3d.Vec3) math3d.Vec3 { return math3d.V3(1, float32(1+stripe(d)), 1) }).environment(t)
	for _, d := range randomDirections(2000) {
		if got, want := float64(e.Specular(d, 0).Y), 1+stripe(d); math.Abs(got-want) > 0.4 {
			t.Fatalf("mirror toward %v is %v, want %v", d, got, want)
		}
	}
}

func TestTinySun(t *testing.T) {
	slow(t)
	const sky, width, height = 0.01, 512, 256
	// The middle of a face, an edge, a corner and a pole of the cube.
	for _, pixel := range [][2]int{{256, 127}, {320, 110}, {64, 77}, {9, 1}} {
		p := paint(width, height, func(math3d.Vec3) math3d.Vec3 { return math3d.V3(sky, sky, sky) })
		i := pixel[1]*width + pixel[0]
		sun := p.directions[i]
		p.rgb[3*i+1] += float32(10 / p.areas[pixel[1]]) // an irradiance of 10, in green
		e := p.environment(t)

		if k := e.Key; k.Direction.Dot(sun) < 0.9999 || math.Abs(float64(k.Irradiance.Y)-10) > 0.2 {
			t.Errorf("sun at %v: key is %+v", sun, k)
		}
		for level := range roughestLevel + 1 {
			roughness := float32(level) / roughestLevel
			var energy float64
			for j, step := 0, 1+level/2*2; j < len(p.directions); j += step { // wider lobes need fewer samples
				energy += float64(e.Specular(p.directions[j], roughness).Y-sky) * p.areas[j/width] * float64(step)
			}
			if math.Abs(energy-10) > 0.5 {
				t.Errorf("sun at %v, roughness %v: energy is %.2f, want 10", sun, roughness, energy)
			}
		}
		// Away from the sun, every lobe must fall steadily, and never below the sky.
		aside := sun.Cross(math3d.V3(0.3, 0.5, 0.8)).Normalize()
		for roughness := float32(0.1); roughness < 1; roughness += 0.1 {
			before := float32(math.Inf(1))
			for angle := 0.1; angle < math.Pi; angle += 0.02 {
				got := e.Specular(sun.Scale(float32(math.Cos(angle))).Add(aside.Scale(float32(math.Sin(angle)))), roughness).Y
				if got > before*1.01 || got < sky*0.999 {
					t.Fatalf("sun at %v, roughness %v: %v follows %v at angle %.2f", sun, roughness, got, before, angle)
				}
				before = got
			}
		}
	}
}

func TestKeyIsTheBrightestLamp(t *testing.T) {
	lamp, want := math3d.V3(0.6, 0.64, 0.48), 25*math.Pi*(1-0.97*0.97) // a cone gives π sin² of its radiance
	if k := room().environment(t).Key; k.Direction.Dot(lamp) < 0.999 || math.Abs(float64(k.Irradiance.Y)/want-1) > 0.15 {
		t.Errorf("key is %+v, want %.3f of green from %v", k, want, lamp)
	}
}

func TestNoSeams(t *testing.T) {
	e := room().environment(t)
	for i, d := range randomDirections(3000) {
		// Move to an edge, and look from just either side of it.
		c := [3]float32{d.X, d.Y, d.Z}
		one, other := c, c
		a, b := i%3, (i+1)%3
		sign := func(x float32) float32 { return float32(math.Copysign(1, float64(x))) }
		one[a], one[b], other[a], other[b] = sign(c[a])*1.000001, sign(c[b]), sign(c[a]), sign(c[b])*1.000001
		roughness := float32(i%17) / 16
		left, right := e.Specular(math3d.V3(one[0], one[1], one[2]), roughness), e.Specular(math3d.V3(other[0], other[1], other[2]), roughness)
		if mismatch(left, right) > 0.002 {
			t.Fatalf("at %v, roughness %v: %v meets %v", one, roughness, left, right)
		}
	}
}

var oddValues = []float32{0, 1, -1, 1e-42, 1e-25, math.MaxFloat32, float32(math.Inf(1)), float32(math.Inf(-1)), float32(math.NaN())}

func TestOddValuesAreHarmless(t *testing.T) {
	slow(t)
	p := paint(5, 3, func(math3d.Vec3) math3d.Vec3 { return math3d.Vec3{} })
	copy(p.rgb[7:], oddValues)
	black := paint(2, 1, func(math3d.Vec3) math3d.Vec3 { return math3d.Vec3{} })
	n := len(oddValues)
	for _, e := range []*Environment{p.environment(t), black.environment(t), Studio()} {
		if k := e.Key; !k.Irradiance.IsFinite() || !(math.Abs(float64(k.Direction.Len())-1) < 1e-5) {
			t.Errorf("key is %+v", k)
		}
		for i := range n * n * n * n {
			d, roughness := math3d.V3(oddValues[i%n], oddValues[i/n%n], oddValues[i/n/n%n]), oddValues[i/n/n/n]
			scale, bias := e.BRDF(d.X, roughness)
			albedos := math3d.V3(scale, bias, e.SheenAlbedo(d.X, roughness))
			for _, got := range []math3d.Vec3{diffuseOf(e, d), e.Specular(d, roughness), e.Sheen(d, roughness), e.Sky(d), albedos} {
				if !got.IsFinite() || got != got.Abs() {
					t.Fatalf("toward %v at roughness %v: got %v", d, roughness, got)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range [][3]int{{0, 1, 0}, {-1, -1, 3}, {2, 2, 11}, {2, 2, 13}, {MaxSide + 1, 1, 3 * (MaxSide + 1)}} {
		if _, err := New(t.Context(), c[0], c[1], make([]float32, c[2])); err == nil {
			t.Errorf("%dx%d with %d values was accepted", c[0], c[1], c[2])
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, 1, 1, make([]float32, 3)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestSameAtEveryLevelAndWorkerCount(t *testing.T) {
	slow(t)
	p := room()
	want, wantStudio := p.environment(t), Studio()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	simdtest.EachLevel(t, func(t *testing.T) {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + 1)
		if got, err := New(t.Context(), p.width, p.height, p.rgb); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("the room differs (error: %v)", err)
		}
		if !reflect.DeepEqual(newStudio().inGray(), wantStudio) || !slices.Equal(ggxTable(), want.albedo.ggx) {
			t.Error("the studio or the albedo table differs")
		}
	})
}

func TestKernelsStayBetweenGuardPages(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		type albedos = [albedoColumns]ggxAlbedo
		samples := (*[ggxSamples]spoke)(spokes(ggxSamples, 0, math.Pi))
		keepsWithin(t, func(r *albedos) { integrateGGX(r[:], samples, 0.5) }, func(r *albedos) { integrateGGXLanes(r[:], samples, 0.5) }, func(*albedos) {})
		s, ends := &studio{newSoftBox(math3d.V3(1, 0, 0), 0.5, 0.5, 3)}, &[2]math3d.Vec3{{X: 1, Z: -1}, {X: 1, Z: 1}}
		type row = [mirrorSide]cell
		keepsWithin(t, func(r *row) { paintRow(s, r[:], ends, 0) }, func(r *row) { paintRowLanes(s, r[:], ends, 0) }, func(*row) {})
		for _, lights := range [][]light{simdtest.Guarded[light](t, 3), simdtest.GuardedStart[light](t, 3)} {
			for i := range lights {
				lights[i] = light{cell{math3d.V3(1, 2, float32(i)), 1}, texelDirection(0, i, i, 3), 1}
			}
			keepsWithin(t, func(x *tile) { convolve(x, lights, 3) }, func(x *tile) { convolveLanes(x, lights, 3) }, func(x *tile) {
				x.aim(4, 0, 0, 0, tileSide)
			})
		}
	})
}

// keepsWithin runs a kernel on a value at either edge of memory, and compares it with its Go source.
func keepsWithin[T any](t *testing.T, kernel, source, setUp func(*T)) {
	t.Helper()
	want := new(T)
	setUp(want)
	source(want)
	for _, got := range []*T{&simdtest.Guarded[T](t, 1)[0], &simdtest.GuardedStart[T](t, 1)[0]} {
		setUp(got)
		if kernel(got); !reflect.DeepEqual(got, want) {
			t.Errorf("the kernel for %T differs from its source", got)
		}
	}
}

func TestStudio(t *testing.T) {
	e := Studio()
	directions := randomDirections(20000)
	var brightest float32
	for _, d := range directions {
		c := e.Sky(d)
		if c.Y < 0.1 || mismatch(c, math3d.V3(c.Y, c.Y, c.Y)) > 0.004 {
			t.Fatalf("toward %v it is %v, want a gray that is not dark", d, c)
		}
		brightest = max(brightest, diffuseOf(e, d).Y)
	}
	if brightest < 1 || brightest > 1.35 {
		t.Errorf("white shines with up to %v, want a little over 1", brightest)
	}
	if d := e.Key.Direction; d.X > -0.3 || d.Y < 0.5 || d.Z < 0.3 {
		t.Errorf("key light is toward %v, want above front-left", d)
	}
}

func TestGraySquaresHoldTheLightOfTexels(t *testing.T) {
	texels, squares := newStudio().Scaled(3), Studio().Scaled(3)
	for i, d := range randomDirections(20000) {
		roughness := float32(i%21) / 20
		for _, pair := range [][2]math3d.Vec3{
			{squares.Specular(d, roughness), texels.Specular(d, roughness)},
			{squares.Sheen(d, roughness), texels.Sheen(d, roughness)},
		} {
			if got, want := pair[0], pair[1].Y; mismatch(got, math3d.V3(want, want, want)) > 0.001 {
				t.Fatalf("toward %v at roughness %v: got %v, want %v", d, roughness, got, want)
			}
		}
	}
}

func BenchmarkNew(b *testing.B) {
	p := paint(2048, 1024, math3d.Vec3.Abs)
	for b.Loop() {
		if _, err := New(b.Context(), p.width, p.height, p.rgb); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkStudio measures all that the first default render waits for.
func BenchmarkStudio(b *testing.B) {
	for b.Loop() {
		newStudio().inGray()
		ggxTable()
		sheenTable()
	}
}
