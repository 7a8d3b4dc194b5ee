package render_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Without other light, a stronger environment is a longer exposure.
func TestEnvironmentIntensityScalesAllItsLight(t *testing.T) {
	m := &render.Material{BaseColor: red, Roughness: 0.4, Clearcoat: &render.Clearcoat{}, Sheen: &render.Sheen{Color: green, Roughness: 0.5}}
	f := frame(lookAt(v3(1, 2, 4), v3(0, 0, 0)), ball(m, v3(0, 0, 0), 1), floor(nil, -1, 2))
	o := plain
	o.Background, o.Shadows, o.Exposure = render.Sky, true, 0.3
	want := draw(t, o, f, 32, 32)
	o.Exposure, f.EnvironmentIntensity = 1, 0.3
	got := draw(t, o, f, 32, 32)
	o.Lighting.NoEnvironment = true
	dark := draw(t, o, f, 32, 32)
	for p := range pixels(got.Rect) {
		wantPixel(t, got, p.X, p.Y, want.NRGBAAt(p.X, p.Y), 1)
		wantPixel(t, dark, p.X, p.Y, color.NRGBA{A: 255}, 0)
	}
}

// Turning the environment and the eye together about a ball changes nothing.
func TestEnvironmentRotationIsCounterClockwiseAboutUp(t *testing.T) {
	for _, up := range []math3d.Vec3{{Y: 1}, {Z: 1}} {
		o, f := plain, frame(lookAt(v3(4, 1, 1), v3(0, 0, 0)), ball(matte(white), v3(0, 0, 0), 1))
		o.Background, o.Shadows, f.Up = render.Sky, true, up
		want := draw(t, o, f, 32, 32)
		turn := math3d.AxisAngle(up, math.Pi/2)
		f.View.Eye, f.View.Rotation = turn.Rotate(f.View.Eye), turn.Mul(f.View.Rotation)
		f.Instances[0].WorldFromMesh, f.EnvironmentRotation = math3d.Compose(v3(0, 0, 0), turn, v3(1, 1, 1)), math.Pi/2
		got := draw(t, o, f, 32, 32)
		for p := range pixels(got.Rect) {
			wantPixel(t, got, p.X, p.Y, want.NRGBAAt(p.X, p.Y), 6)
		}
	}
}
