package render_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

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

// The truth is the share of rays to a disc of light that meet a ball. The rest of the darkness, which
// the ground has without shadows too, is taken out.
func TestSoftShadowOnTheGroundAgreesWithRays(t *testing.T) {
	const side = 96
	center := v3(0, 1, 0)
	lamp := render.PlacedLight{Light: render.Light{Kind: render.PointLight, Intensity: 100}, Position: v3(-4, 12, 1)}
	for name, light := range map[string]render.PlacedLight{"sun": sun(v3(0.4, -1, -0.2), 3), "lamp": lamp} {
		for _, alpha := range []float32{1, 0.5} {
			f := frame(lookAt(v3(1, 6, 4), v3(0, 0, 0)))
			// Two specks widen the ground, whose shadows end near the casters.
			f.Casters = frame(f.View, ball(&render.Material{BaseColor: faded(white, alpha), AlphaMode: render.Blend}, center, 1),
				ball(nil, v3(-2, 0.01, -2), 0.001), ball(nil, v3(2, 0.01, 2), 0.001)).Instances
			f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{light}
			o := plain
			o.Ground, o.Softness = true, 1
			contact := draw(t, o, f, side, side)
			o.Shadows = true
			img, darkest := draw(t, o, f, side, side), 0.0
			for p := range pixels(img.Rect.Inset(side / 6)) {
				slope := 2 * float32(math.Tan(float64(f.View.FOV/2))) / side
				along := f.View.Rotation.Rotate(v3((float32(p.X)+0.5-side/2)*slope, (side/2-0.5-float32(p.Y))*slope, -1))
				at, toward := f.View.Eye.Sub(along.Scale(f.View.Eye.Y/along.Y)), light.Direction.Neg()
				if light.Kind == render.PointLight {
					toward = light.Position.Sub(at)
				}
				got := 1 - (255-float64(img.NRGBAAt(p.X, p.Y).A))/(255-float64(contact.NRGBAAt(p.X, p.Y).A))
				if want := float64(alpha) * shareHidden(center.Sub(at), toward); math.Abs(got-want) > 0.25 {
					t.Fatalf("under the %s, with alpha %v, pixel %v loses %.2f, want %.2f", name, alpha, p, got, want)
				}
				darkest = max(darkest, got)
			}
			if math.Abs(darkest-float64(alpha)) > 0.05 {
				t.Errorf("under the %s, with alpha %v, the umbra loses %.2f", name, alpha, darkest)
			}
		}
	}
}

// shareHidden returns how much of a light of 20° a ball of radius 1 hides from the origin.
func shareHidden(center, toward math3d.Vec3) (share float64) {
	const rays = 64
	turn := math3d.LookRotation(toward, v3(1, 0, 0))
	for i := range rays {
		radius := math.Tan(math.Pi/18) * math.Sqrt((float64(i)+0.5)/rays)
		sin, cos := math.Sincos(float64(i) * math.Pi * (3 - math.Sqrt(5)))
		if ray := turn.Rotate(v3(float32(radius*cos), float32(radius*sin), -1)).Normalize(); center.Cross(ray).Len() < 1 {
			share += 1.0 / rays
		}
	}
	return share
}

func TestASmallFootHasAContactShadow(t *testing.T) {
	v := fromAbove(0.5)
	v.Eye.Y = 0.001
	f := frame(v)
	f.Casters = frame(v, floor(nil, 0.5, 1.5), ball(nil, v3(0, 0.04, 0), 0.04)).Instances
	o := plain
	o.Ground = true
	img := draw(t, o, f, 128, 128)
	if beside, away := img.NRGBAAt(65, 64).A, img.NRGBAAt(80, 64).A; int(beside) < int(away)+50 {
		t.Errorf("the ground's alpha is %d beside a foot, and %d away from it", beside, away)
	}
}

func TestContactShadowFollowsAlpha(t *testing.T) {
	v := fromAbove(1)
	v.Eye.Y = -0.0001
	under := func(alpha float32) float32 {
		f, o := frame(v), plain
		f.Casters = frame(v, floor(&render.Material{BaseColor: faded(white, alpha), AlphaMode: render.Blend}, 0, 3)).Instances
		o.Ground = true
		return float32(draw(t, o, f, 64, 64).NRGBAAt(32, 32).A)
	}
	if ghost, solid := under(0.25), under(1); ghost < solid/5 || ghost > solid/3 {
		t.Errorf("the shadow's alpha is %v under a ghost, and %v under a solid", ghost, solid)
	}
}

func TestSoftGroundEndsBeforeThePictureDoes(t *testing.T) {
	f := frame(lookAt(v3(0, 2, 1), v3(0, 0, 0)))
	f.Casters = frame(f.View, floor(nil, 0, 3), floor(nil, 0.2, 3)).Instances
	o := plain
	o.Ground, o.Shadows, o.Softness = true, true, 1
	img := draw(t, o, f, 80, 60)
	for p := range pixels(img.Rect) {
		if !p.In(img.Rect.Inset(1)) {
			wantPixel(t, img, p.X, p.Y, color.NRGBA{}, 3)
		}
	}
	if alpha := img.NRGBAAt(40, 30).A; alpha < 180 {
		t.Errorf("in the middle, the shadow's alpha is %d", alpha)
	}
	f.View = lookAt(v3(0, -2, 1), v3(0, 0, 0))
	wantPixel(t, draw(t, o, f, 80, 60), 40, 30, color.NRGBA{}, 0) // from below
}
