package render_test

import (
	"fmt"
	"image"
	"image/color"
	"math"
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

func TestGroundIsOnlyASoftShadow(t *testing.T) {
	v := fromAbove(1)
	v.Eye.Y = 0.01
	f := frame(v)
	f.Casters = frame(v, ball(nil, v3(0, 1, 0), 1)).Instances
	o := plain
	o.Ground = true
	img := draw(t, o, f, 64, 64)
	if got := img.NRGBAAt(32, 32); got.A < 128 || got.R != 0 {
		t.Errorf("under the ball the ground is %v", got)
	}
	for x := 33; x < 64; x++ {
		if fall := int(img.NRGBAAt(x-1, 32).A) - int(img.NRGBAAt(x, 32).A); fall < 0 || fall > 64 {
			t.Errorf("alpha falls by %d at column %d", fall, x)
		}
	}
	wantPixel(t, img, 63, 32, color.NRGBA{}, 0)
}
