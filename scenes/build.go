package scenes

import (
	"image/color"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const degree = math.Pi / 180

var (
	v2, v3 = math3d.V2, math3d.V3
	up     = v3(0, 1, 0)
)

// place adds a node to the scene.
func (s *Stage) place(name string, mesh *render.Mesh, position math3d.Vec3) *engine.Node {
	n := engine.NewNode(name, mesh)
	n.SetPosition(position)
	_ = s.Scene.Add(n) // a new node cannot be refused
	return n
}

// shine adds a light that points at the origin.
func (s *Stage) shine(name string, light render.Light, from math3d.Vec3) {
	n := s.place(name, nil, from)
	n.SetRotation(math3d.LookRotation(from.Neg(), up))
	n.SetLight(&light)
}

// look aims the camera. A picture narrower than 3:2 loses nothing at its sides.
func (s *Stage) look(eye, target math3d.Vec3, fov float32) {
	s.Camera, s.Target = engine.Camera{Position: eye, FOV: fov, MinAspect: 1.5}, target
	s.Camera.LookAt(target, up)
}

// hex returns the sRGB color 0xRRGGBB.
func hex(rgb uint32) render.Color {
	return render.SRGB(color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255})
}

func paint(rgb uint32, roughness float32) *render.Material {
	return &render.Material{BaseColor: hex(rgb), Roughness: roughness}
}

func metal(rgb uint32, roughness float32) *render.Material {
	return &render.Material{BaseColor: hex(rgb), Metallic: 1, Roughness: roughness}
}

func lacquer(rgb uint32) *render.Material {
	return &render.Material{BaseColor: hex(rgb), Metallic: 0.3, Roughness: 0.45, Clearcoat: &render.Clearcoat{Strength: 1, Roughness: 0.03}}
}

func velvet(rgb, sheen uint32) *render.Material {
	return &render.Material{BaseColor: hex(rgb), Roughness: 1, Sheen: &render.Sheen{Color: hex(sheen), Roughness: 0.45}}
}

func glass(rgb uint32, roughness, thickness float32) *render.Material {
	return &render.Material{BaseColor: hex(0xffffff), Roughness: roughness, Transmission: &render.Transmission{
		Strength: 1, Thickness: thickness, AttenuationColor: hex(rgb), AttenuationDistance: thickness,
	}}
}

// mad returns a*b + c, rounded twice on every processor. Some would fuse the plain expression.
func mad(a, b, c float32) float32 { return float32(a*b) + float32(c) }

// mix returns the number a share t of the way from a to b.
func mix(a, b, t float32) float32 { return mad(b-a, t, a) }

// blend is mix for colors.
func blend(a, b render.Color, t float32) render.Color {
	return render.RGB(mix(a.R, b.R, t), mix(a.G, b.G, t), mix(a.B, b.B, t))
}

// brighten scales a color's light.
func brighten(c render.Color, gain float32) render.Color {
	return render.RGB(float32(c.R*gain), float32(c.G*gain), float32(c.B*gain))
}

// ramp eases from 0 at x = from to 1 at x = to.
func ramp(from, to, x float32) float32 {
	t := min(max((float32(x)-from)/(to-from), 0), 1)
	return float32(t * t * mad(-2, t, 3))
}

func abs(x float32) float32 { return max(x, -x) }

// circle returns the point of the unit circle that is some turns from +X.
func circle(turns float32) (x, y float32) {
	sin, cos := fmath.Sincos(2 * math.Pi * float64(turns))
	return float32(cos), float32(sin)
}

// graft turns and moves the primitives of part into whole.
func graft(whole, part *render.Mesh, wholeFromPart math3d.Mat4) {
	for _, p := range part.Primitives {
		for i := range p.Positions {
			p.Positions[i], p.Normals[i] = wholeFromPart.Point(p.Positions[i]), wholeFromPart.Vector(p.Normals[i])
		}
	}
	whole.Primitives = append(whole.Primitives, part.Primitives...)
}

// stack is graft without a turn.
func stack(whole, part *render.Mesh, offset math3d.Vec3) {
	graft(whole, part, math3d.Translation(offset))
}
