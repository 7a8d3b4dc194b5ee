package render_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/facet/facet/internal/simd"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var (
	v3                      = math3d.V3
	white, red, green, blue = render.RGB(1, 1, 1), render.RGB(1, 0, 0), render.RGB(0, 1, 0), render.RGB(0, 0, 1)

	// plain shows light as it is, on a transparent background.
	plain = render.Options{Samples: 1, Background: render.Solid, ToneMap: render.NoToneMap}
)

// draw renders f at every SIMD level, each with another number of threads, and returns the picture
// if all agree.
func draw(t *testing.T, o render.Options, f *render.Frame, width, height int) *image.NRGBA {
	t.Helper()
	defer simd.Set(simd.Current())
	var first *image.NRGBA
	for i, level := range simd.Supported() {
		simd.Set(level)
		img, r := image.NewNRGBA(image.Rect(0, 0, width, height)), render.Renderer{Options: o}
		r.Threads = 1 + 2*i
		if err := r.Render(t.Context(), img, f); err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = img
		} else if !bytes.Equal(first.Pix, img.Pix) {
			t.Fatalf("%v gives other bytes than %v", level, simd.Supported()[0])
		}
	}
	return first
}

// screen returns a view in which the point (x, -y, z) is at pixel (x, y), for z within ±100.
func screen(width, height int) render.View {
	return render.View{
		Eye: v3(float32(width)/2, -float32(height)/2, 100), Rotation: math3d.Quat{W: 1},
		OrthoHeight: float32(height), Far: 200,
	}
}

func lookAt(eye, target math3d.Vec3) render.View {
	return render.View{
		Eye: eye, Rotation: math3d.LookRotation(target.Sub(eye), v3(0, 1, 0)),
		FOV: math.Pi / 4, Near: target.Sub(eye).Len() / 100, Far: float32(math.Inf(1)),
	}
}

// frame has an instance for each primitive, numbered from 0.
func frame(v render.View, primitives ...*render.Primitive) *render.Frame {
	f := &render.Frame{View: v}
	for i, p := range primitives {
		mesh := &render.Mesh{Primitives: []*render.Primitive{p}}
		f.Instances = append(f.Instances, render.Instance{Mesh: mesh, WorldFromMesh: math3d.Translation(v3(0, 0, 0)), ID: int32(i)})
	}
	return f
}

func unlit(c render.Color) *render.Material {
	m := &render.Material{BaseColor: c, Unlit: true, DoubleSided: true}
	if c.A < 1 {
		m.AlphaMode = render.Blend
	}
	return m
}

func faded(c render.Color, alpha float32) render.Color {
	c.A = alpha
	return c
}

// matte reflects by Lambert's law alone.
func matte(c render.Color) *render.Material {
	return &render.Material{BaseColor: c, Roughness: 1, Specular: &render.Specular{}}
}

func triangles(m *render.Material, corners ...math3d.Vec3) *render.Primitive {
	return &render.Primitive{Positions: corners, Material: m}
}

// quad joins four corners counter-clockwise, the first at the texture's top left.
func quad(m *render.Material, a, b, c, d math3d.Vec3) *render.Primitive {
	return &render.Primitive{
		Positions: []math3d.Vec3{a, b, c, d}, Indices: []uint32{0, 1, 2, 0, 2, 3}, Material: m,
		UVs: [2][]math3d.Vec2{{{}, {Y: 1}, {X: 1, Y: 1}, {X: 1}}},
	}
}

// rectangle covers pixels of a [screen].
func rectangle(m *render.Material, left, top, right, bottom, z float32) *render.Primitive {
	return quad(m, v3(left, -top, z), v3(left, -bottom, z), v3(right, -bottom, z), v3(right, -top, z))
}

// floor is a square that faces +Y.
func floor(m *render.Material, y, reach float32) *render.Primitive {
	return quad(m, v3(-reach, y, -reach), v3(-reach, y, reach), v3(reach, y, reach), v3(reach, y, -reach))
}

func ball(m *render.Material, center math3d.Vec3, radius float32) *render.Primitive {
	const steps = 24
	p := &render.Primitive{Material: m}
	for row := range uint32(steps + 1) {
		for column := range uint32(steps + 1) {
			u, v := float32(column)/steps, float32(row)/steps
			sinU, cosU := math.Sincos(2 * math.Pi * float64(column%steps) / steps)
			sinV, cosV := math.Sincos(math.Pi * float64(v))
			n := v3(float32(sinV*sinU), float32(cosV), float32(sinV*cosU))
			p.Positions, p.Normals = append(p.Positions, center.Add(n.Scale(radius))), append(p.Normals, n)
			p.UVs[0] = append(p.UVs[0], math3d.V2(u, v))
			if at := row*(steps+1) + column; row < steps && column < steps {
				p.Indices = append(p.Indices, at, at+steps+1, at+steps+2, at, at+steps+2, at+1)
			}
		}
	}
	return p
}

// texels is a sharp texture with the given rows.
func texels(width int, colors ...color.NRGBA) *render.Texture {
	img := image.NewNRGBA(image.Rect(0, 0, width, len(colors)/width))
	for i, c := range colors {
		img.SetNRGBA(i%width, i/width, c)
	}
	return &render.Texture{Image: img, MagFilter: render.Nearest, WrapU: render.Clamp, WrapV: render.Clamp}
}

var evenSkies = map[float32]*render.Environment{}

// evenSky has the same radiance in all directions.
func evenSky(t *testing.T, radiance float32) *render.Environment {
	t.Helper()
	if evenSkies[radiance] == nil {
		sky, err := render.NewEnvironment(t.Context(), 1, 1, []float32{radiance, radiance, radiance})
		if err != nil {
			t.Fatal(err)
		}
		evenSkies[radiance] = sky
	}
	return evenSkies[radiance]
}

// encoded is the pixel for a linear color, by IEC 61966-2-1.
func encoded(r, g, b, a float64) color.NRGBA {
	curve := func(x float64) uint8 {
		if x > 0.0031308 {
			return uint8(math.Round(255 * (1.055*math.Pow(min(x, 1), 1/2.4) - 0.055)))
		}
		return uint8(math.Round(255 * 12.92 * x))
	}
	return color.NRGBA{curve(r), curve(g), curve(b), uint8(math.Round(255 * a))}
}

func gray(x float64) color.NRGBA { return encoded(x, x, x, 1) }

func distance(a, b color.NRGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

func wantPixel(t *testing.T, img *image.NRGBA, x, y int, want color.NRGBA, tolerance int) {
	t.Helper()
	if got := img.NRGBAAt(x, y); distance(got, want) > tolerance {
		t.Fatalf("pixel (%d, %d) is %v, want %v within %d", x, y, got, want, tolerance)
	}
}

// wantCovered checks that exactly the pixels of r are drawn.
func wantCovered(t *testing.T, img *image.NRGBA, r image.Rectangle) {
	t.Helper()
	for p := range pixels(img.Rect) {
		if got := img.NRGBAAt(p.X, p.Y).A > 0; got != p.In(r) {
			t.Fatalf("pixel %v: drawn is %v, want exactly %v", p, got, r)
		}
	}
}

func pixels(r image.Rectangle) func(yield func(image.Point) bool) {
	return func(yield func(image.Point) bool) {
		for i := range r.Dx() * r.Dy() {
			if !yield(r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))) {
				return
			}
		}
	}
}
