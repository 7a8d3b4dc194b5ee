package engine

import (
	"bytes"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func TestMeteringUndoesTheUnitsOfLight(t *testing.T) {
	// A matte card square to a sun of some lux gives off albedo × lux / π.
	for _, lux := range []float32{0.01, 3, 1e5} {
		for _, albedo := range []float32{0.3, 0.8} {
			got, err := new(Renderer).Meter(t.Context(), sunlitCard(albedo, lux), Camera{Position: v3(0, 0, 5)}, image.Rect(0, 0, 640, 480))
			check(t, err)
			if want := math.Pi / lux; abs(got/want-1) > 0.02 {
				t.Errorf("an albedo of %v under %v lux is exposed by %v, want %v", albedo, lux, got, want)
			}
		}
	}
}

// sunlitCard is a matte red face toward +Z, lit only by a sun that is square to it.
func sunlitCard(albedo, lux float32) *Scene {
	sun := NewNode("", nil)
	sun.SetLight(&render.Light{Intensity: lux})
	s := sceneOf(NewNode("", NewBox(one, &render.Material{BaseColor: render.RGB(albedo, 0, 0), Specular: &render.Specular{}})), sun)
	s.EnvironmentIntensity = -1
	return s
}

func TestNoLookBlowsAPictureOut(t *testing.T) {
	sky, err := render.NewEnvironment(t.Context(), 1, 1, []float32{100, 100, 100})
	check(t, err)
	for _, look := range looks {
		for name, env := range map[string]*render.Environment{"a lamp": nil, "a sky": sky} {
			s, r := lampScene(54351), &Renderer{Options: look.Options()}
			s.Find("Cube").SetMaterial(&render.Material{BaseColor: render.RGB(0.8, 0.1, 0.05), Roughness: 1})
			if env != nil {
				s.Find("Lamp").SetLight(nil)
				r.Lighting.Environment = env
			}
			img := picture(t, r, s, Frame(s), 64, 64)
			for _, face := range []math3d.Vec3{{X: 0.5}, {Y: 0.5}, {Z: 0.5}} {
				at, _ := Frame(s).Project(face, img.Rect)
				if p := img.NRGBAAt(int(at.X), int(at.Y)); p.R < 80 || p.B > 120 {
					t.Errorf("under %s, the %s look makes a red face %v", name, look, p)
				}
			}
		}
	}
}

func TestThePlainLookLeavesAloneWhatIsNotBlownOut(t *testing.T) {
	glowing := lampScene(10)
	glowing.Find("Cube").SetMaterial(&render.Material{Emissive: render.RGB(50, 20, 5)})
	for name, s := range map[string]*Scene{"dim": sunlitCard(0.8, 0.2), "bright": sunlitCard(0.8, 7), "glowing": glowing} {
		if !bytes.Equal(presented(t, Plain, s, 24).Pix, picture(t, new(Renderer), s, Frame(s), 24, 24).Pix) {
			t.Errorf("the %s picture has changed", name)
		}
	}

	s, r, light := sunlitCard(0.5, 1000*math.Pi), new(Renderer), render.NewLinearImage(image.Rect(0, 0, 9, 9))
	_, err := r.Present(t.Context(), Plain, s, light.Rect)
	check(t, err)
	check(t, r.Render(t.Context(), light, s, Camera{Position: v3(0, 0, 2)}))
	if got := light.Pix[light.PixOffset(4, 4)].X; abs(got-500) > 10 || r.Metering.Held > 0.01 {
		t.Errorf("the linear light is %v, want 500, and other pictures are exposed by %v", got, r.Metering.Held)
	}
}

func TestPresentHoldsItsExposure(t *testing.T) {
	s, r, c := sunlitCard(0.5, 1000), new(Renderer), Camera{Position: v3(0, 0, 2)}
	_, err := r.Present(t.Context(), Plain, s, image.Rect(0, 0, 9, 9))
	check(t, err)
	red := func(r *Renderer, lux float32) uint8 {
		return picture(t, r, sunlitCard(0.5, lux), c, 9, 9).NRGBAAt(4, 4).R
	}
	unheld := &Renderer{Options: Plain.Options()}
	if held, metered, first := red(r, 250), red(unheld, 250), red(r, 1000); held > first-50 || abs(float32(metered)-float32(first)) > 2 {
		t.Errorf("a red of %d under a quarter of the light is %d if held, and %d if metered", first, held, metered)
	}
}

// hall is a dark gray room 4 wide and 6 high, whose floor is 1 below the origin, made of the given walls.
func hall(walls ...math3d.Vec3) *Scene {
	s := NewScene()
	for _, side := range walls {
		size := v3(4.2, 6.2, 4.2).Mul(one.Sub(side.Abs())).Add(side.Abs().Scale(0.1))
		_ = s.Add(nodeAt("", NewBox(size, &render.Material{BaseColor: render.RGB(0.15, 0.15, 0.15), Roughness: 1}), side.Mul(v3(2, 3, 2)).Add(v3(0, 2, 0)))) // it is new
	}
	return s
}

var hallSides = []math3d.Vec3{{Y: -1}, {Z: -1}, {X: 1}, {X: -1}, {Z: 1}, {Y: 1}}

func TestSurrounds(t *testing.T) {
	unseen := sceneOf(NewNode("", NewBox(v3(9, 9, 9), &render.Material{BaseColor: render.Color{R: 1}, AlphaMode: render.Blend, DoubleSided: true})))
	for name, test := range map[string]struct {
		scene *Scene
		want  bool
	}{
		"a room": {hall(hallSides...), true}, "a courtyard": {hall(hallSides[:5]...), true},
		"a floor and a wall": {hall(hallSides[:2]...), false}, "an unseen box": {unseen, false}, "nothing": {NewScene(), false},
	} {
		if got := test.scene.Surrounds(v3(0.1, -0.2, 0.3)); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheLooksLightInteriors(t *testing.T) {
	c := lookingAt(v3(0, 0, 1.5), v3(0, -0.5, -2))
	shoot := func(s *Scene, o render.Options) *image.NRGBA { return picture(t, &Renderer{Options: o}, s, c, 33, 33) }
	for _, look := range []Look{Studio, Technical} {
		if got := shoot(hall(hallSides...), look.Options()).NRGBAAt(16, 12).G; got < 110 || got > 170 {
			t.Errorf("%s: a wall of a dark room is %d, and not about middle gray", look, got)
		}
	}
	courtyard, studio := hall(hallSides[:5]...), Studio.Options()
	studio.Exposure = 1
	sunny := shoot(courtyard, studio)
	studio.Lighting.Daylight = render.NoDaylight
	if floor, without := sunny.NRGBAAt(16, 30).G, shoot(courtyard, studio).NRGBAAt(16, 30).G; floor < without+15 {
		t.Errorf("a courtyard's floor is %d in daylight, and %d without", floor, without)
	}
}

func TestMeteringAllocatesNothingInASteadyFrame(t *testing.T) {
	s, r, img := hall(hallSides...), &Renderer{Options: Studio.Options()}, image.NewNRGBA(image.Rect(0, 0, 16, 16))
	check(t, s.BuildOctrees(t.Context(), nil))
	frame := func() { check(t, r.Render(t.Context(), img, s, Camera{})) }
	frame()
	first := slices.Clone(img.Pix)
	if n := testing.AllocsPerRun(3, frame); n > 0 || !bytes.Equal(img.Pix, first) {
		t.Errorf("a frame allocates %v times, or differs from the first", n)
	}
}
