package render_test

import (
	"testing"

	"github.com/facet/facet/render"
)

// A translucent sheet or solid does not hide a light from its own near side, and other things do.
func TestLightFromBehindPassesWithShadowsOn(t *testing.T) {
	wax := &render.Material{BaseColor: white, Roughness: 1, DiffuseTransmission: &render.DiffuseTransmission{Strength: 1}}
	shapes := map[string]*render.Primitive{"sheet": rectangle(wax, -1, -1, 1, 1, 0), "ball": ball(wax, v3(0, 0, 0), 1)}
	lights := map[string][]render.PlacedLight{
		"sun":  {sun(v3(0.1, 0.1, 1), 2)},
		"lamp": {{Light: render.Light{Kind: render.PointLight, Intensity: 50}, Position: v3(0.3, 0, -5)}},
	}
	night := evenSky(t, 0)
	for shapeName, shape := range shapes {
		for lightName, light := range lights {
			for _, softness := range []float32{0, 1} {
				brightness := func(shadows bool, primitives ...*render.Primitive) int {
					f := frame(lookAt(v3(0, 0, 6), v3(0, 0, 0)), primitives...)
					f.Environment, f.Lights = night, light
					o := plain
					o.Shadows, o.Softness = shadows, softness
					return int(draw(t, o, f, 17, 17).NRGBAAt(8, 8).G)
				}
				want, lit := brightness(false, shape), brightness(true, shape)
				hidden := brightness(true, shape, rectangle(matte(white), -3, -3, 3, 3, -1.5))
				if want < 128 || lit < want-2 || hidden > 8 {
					t.Errorf("%s under a %s of softness %v: %d without shadows, %d with, and %d behind a wall", shapeName, lightName, softness, want, lit, hidden)
				}
			}
		}
	}
}
