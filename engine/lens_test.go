package engine

import (
	"errors"
	"image"
	"math"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var lensBounds = image.Rect(0, 0, 96, 72)

func lensCameras() map[string]Camera {
	through := func(focal float32, d Distortion) Camera {
		return Camera{Intrinsics: Intrinsics{FX: focal, FY: focal * 1.04, CX: 46, CY: 37, Size: lensBounds.Max, Distortion: d}}
	}
	return map[string]Camera{
		"barrel":     through(75, Distortion{Radial: [4]float32{-0.25, 0.08}, Tangential: [2]float32{0.015, -0.02}}),
		"pincushion": through(60, Distortion{Radial: [4]float32{1, -1}}),
		"rational":   through(50, Distortion{Radial: [4]float32{0.4, 0.1, 0.01}, Rational: [3]float32{0.7, 0.15, 0.02}}),
		"fisheye":    through(17, Distortion{Radial: [4]float32{0.03, -0.005, 0.0007, -0.0001}, Fisheye: true}), // over 300°
	}
}

// byOpenCV projects a point of the camera's space by the formulas in OpenCV's manual.
func byOpenCV(in Intrinsics, v math3d.Vec3) math3d.Vec2 {
	d := in.Distortion
	x, y := float64(v.X/-v.Z), float64(v.Y/v.Z)
	if d.Fisheye {
		r := math.Hypot(float64(v.X), float64(v.Y))
		theta := math.Atan2(r, float64(-v.Z))
		x, y = theta*float64(v.X)/r, theta*float64(-v.Y)/r
	}
	r2, above, below := x*x+y*y, 1.0, 1.0
	for i, k := range d.Radial {
		above += float64(k) * math.Pow(r2, float64(i+1))
	}
	for i, k := range d.Rational {
		below += float64(k) * math.Pow(r2, float64(i+1))
	}
	p1, p2 := float64(d.Tangential[0]), float64(d.Tangential[1])
	x, y = x*above/below+2*p1*x*y+p2*(r2+2*x*x), y*above/below+p1*(r2+2*y*y)+2*p2*x*y
	return v2(in.CX+in.FX*float32(x), in.CY+in.FY*float32(y))
}

func TestRaysAndProjectionsFollowOpenCV(t *testing.T) {
	for name, c := range lensCameras() {
		part, blind := image.Rect(40, 20, 60, 50), 0
		frustum := c.Frustum(part, lensBounds)
		for i := range lensBounds.Dx() * lensBounds.Dy() {
			pixel := image.Pt(i%lensBounds.Dx(), i/lensBounds.Dx())
			d, center := c.Ray(pixel.X, pixel.Y, lensBounds).Direction, vec2(pixel).Add(v2(0.5, 0.5))
			if d == (math3d.Vec3{}) {
				blind++
				continue
			}
			if p, _ := c.Project(d, lensBounds); p.Sub(center).Len() > 0.01 || byOpenCV(c.Intrinsics, d).Sub(center).Len() > 0.01 {
				t.Fatalf("%s: the ray of %v projects to %v, and by OpenCV to %v", name, center, p, byOpenCV(c.Intrinsics, d))
			}
			if pixel.In(part) && frustum.ExcludesBox(math3d.Box{Min: d, Max: d}) {
				t.Fatalf("%s: the frustum leaves out %v", name, pixel)
			}
		}
		if (blind > 0) != (name == "fisheye") {
			t.Errorf("%s: %d pixels have no ray", name, blind)
		}
	}
}

// ballsAround has glowing balls on all sides of the origin.
func ballsAround() *Scene {
	s, ball := NewScene(), NewSphere(1, 12, &render.Material{BaseColor: render.RGB(1, 1, 1), Unlit: true})
	for i := range 27 {
		if at := math3d.V3(float32(i%3-1), float32(i/3%3-1), float32(i/9-1)); i != 13 {
			_ = s.Add(nodeAt("", ball, at.Normalize().Scale(4))) // it is new
		}
	}
	return s
}

func TestADistortedPictureAndItsBuffersShowWhatTheRaysHit(t *testing.T) {
	s := ballsAround()
	for name, c := range lensCameras() {
		c.Position, c.Rotation = math3d.V3(0.1, 0.2, 0.3), math3d.Euler(0.3, 0.2, 0.1)
		r := Renderer{Options: render.Options{Background: render.Solid, Buffers: new(render.Buffers)}}
		shown, light, b := picture(t, &r, s, c, 96, 72), lightOf(t, &r, s, c, 96, 72), r.Buffers
		var wrong int
		var coverError float32
		for i, id := range b.IDs {
			x, y := i%b.Width, i/b.Width
			hit, found := s.Pick(c.Ray(x, y, lensBounds))
			switch depth := hit.Point.Sub(c.Position).Dot(c.Forward()); {
			case found != (id.Instance >= 0) || found && idOf(hit.Hit) != id:
				wrong++
			case found && (abs(depth-b.Depth[i]) > 0.01 || hit.Normal.Dot(b.Normals[i]) < 0.95):
				t.Fatalf("%s: at %d,%d the depth is %v and the normal %v, want %v and %v", name, x, y, b.Depth[i], b.Normals[i], depth, hit.Normal)
			}
			var cover float32
			for k := range 16 {
				if s.RaycastAny(c.RayAt(v2(float32(x)+float32(k%4)/4+0.125, float32(y)+float32(k/4)/4+0.125), lensBounds), Filter{}) {
					cover += 1.0 / 16
				}
			}
			coverError += abs(cover-light[i].W) / float32(len(light))
			if alpha := float32(shown.NRGBAAt(x, y).A) / 255; abs(alpha-light[i].W) > 0.01 {
				t.Fatalf("%s: at %d,%d alpha is %v, and in linear light %v", name, x, y, alpha, light[i].W)
			}
		}
		if wrong > 3 || coverError > 0.03 {
			t.Errorf("%s: %d IDs are not the picks', and alpha is off by %v on average", name, wrong, coverError)
		}
	}
}

func TestAFaintDistortionKeepsThePictureSharp(t *testing.T) {
	s, c, r := ballsAround(), lensCameras()["barrel"], new(Renderer)
	c.Intrinsics.Distortion = Distortion{}
	want := picture(t, r, s, c, 96, 72)
	c.Intrinsics.Distortion.Radial[0] = 1e-6
	for i, v := range picture(t, r, s, c, 96, 72).Pix {
		if abs(float32(v)-float32(want.Pix[i])) > 4 { // the backdrop's gradient spans a border too
			t.Fatalf("byte %d is %d, want %d", i, v, want.Pix[i])
		}
	}
}

func TestAFisheyeShowsNoSeamsInTheGroundsShadow(t *testing.T) {
	// The camera is under a wide roof, so all the ground nearby is dark.
	roof, foot := NewNode("", NewBox(v3(40, 0.1, 40), nil)), NewNode("", NewBox(v3(0.1, 0.1, 0.1), nil))
	roof.SetPosition(v3(0, 1, 0))
	foot.SetPosition(v3(0, -1, 15))
	r := &Renderer{Options: render.Options{Ground: true, Shadows: true, Softness: 1, Background: render.Solid}}
	img := picture(t, r, sceneOf(roof, foot), lensCameras()["fisheye"], 96, 72)
	for y := 44; y < 68; y++ {
		if alpha := img.NRGBAAt(46, y).A; alpha < 170 {
			t.Errorf("in row %d the shadow's alpha is %d", y, alpha)
		}
	}
}

func TestALensThatMakesNoSenseIsAnError(t *testing.T) {
	s, dst, r := ballsAround(), image.NewNRGBA(lensBounds), new(Renderer)
	for _, spoil := range []func(*Intrinsics){
		func(in *Intrinsics) { in.Distortion.Radial[1] = float32(math.NaN()) },
		func(in *Intrinsics) { in.FX = 0 },
		func(in *Intrinsics) { in.FX, in.CX = 1e12, -3e11 },
		func(in *Intrinsics) { in.FX, in.FY = -in.FX, -in.FY },
	} {
		c := lensCameras()["barrel"]
		spoil(&c.Intrinsics)
		if r.Render(t.Context(), dst, s, c) == nil {
			t.Errorf("%+v is drawn", c.Intrinsics)
		}
	}
	r.MemoryBytes = 1000
	if err := r.Render(t.Context(), dst, s, lensCameras()["barrel"]); !errors.Is(err, render.ErrLimit) {
		t.Errorf("past the bound on memory: %v", err)
	}
}
