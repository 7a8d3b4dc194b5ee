package scenes

import (
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// splats stands in for a scan: a lawn and toadstools of Gaussian splats, with a ball of triangles among them.
func splats(s *Stage) {
	lawn, toadstool := newScan(), newScan()
	for i := range 9000 {
		at := outward(i, squareRoot(float32(i)/9000)*1.5)
		green := blend(hex(0x2f5d1e), hex(0x9cb548), mix(noise(3*at.X, 3*at.Z, 3), hash(i, 0), 0.3))
		if i%3 == 0 {
			addSplat(lawn, at, up, v3(0.04, 0.04, 0.002), brighten(green, 0.5), 0)
			continue
		}
		lean, height := v3(hash(i, 1)-0.5, 1.5, hash(i, 2)-0.5).Normalize(), mix(0.015, 0.04, hash(i, 3))
		addSplat(lawn, at.Add(lean.Scale(height)), lean, v3(0.005, 0.005, height), green, 0)
	}
	for i := range 4000 {
		t := float32(float32(i) / 4000)
		stem, dome := outward(i, 1), onDome(i, t)
		if i%3 == 0 {
			at := stem.Scale(mix(0.15, 0.09, t)).Add(up.Scale(0.7 * t))
			addSplat(toadstool, at, stem, v3(0.02, 0.02, 0.002), brighten(hex(0xeadfc4), mix(1, 0.3, t)), 0)
		}
		red := hex(0xc92a16)
		for spot := range 20 {
			red = blend(red, hex(0xfff4dc), ramp(0.13, 0.09, dome.Sub(onDome(spot, float32(spot+2)/22)).Len()))
		}
		addSplat(toadstool, dome.Mul(v3(0.5, 0.32, 0.5)).Add(v3(0, 0.6, 0)), dome.Mul(v3(0.32, 0.5, 0.32)).Normalize(), v3(0.014, 0.014, 0.002), red, 0.2)
	}
	s.place("Lawn", lawn, v3(0, 0, 0))
	s.place("Toadstool", toadstool, v3(-0.25, 0, -0.2))
	small := s.place("Small toadstool", toadstool, v3(0.55, 0, 0.25))
	small.SetScale(v3(0.55, 0.55, 0.55))
	small.SetRotation(math3d.Euler(1, 0, -15*degree))
	s.place("Ball", engine.NewSphere(0.18, 48, lacquer(0x2457c5)), v3(-0.45, 0.16, 0.65))
	s.look(v3(1.1, 1.3, 2.9), v3(0, 0.22, 0), 32*degree)
}

// outward returns the point of a sunflower's seed i on a circle about Y, which spreads points evenly.
func outward(i int, radius float32) math3d.Vec3 {
	x, z := circle(float32(i) / (math.Phi * math.Phi))
	return v3(x, 0, z).Scale(radius)
}

// onDome is outward for the upper half of the unit sphere.
func onDome(i int, height float32) math3d.Vec3 {
	return outward(i, squareRoot(1-float32(height*height))).Add(up.Scale(height))
}

func squareRoot(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func newScan() *render.Mesh {
	return &render.Mesh{Primitives: []*render.Primitive{{Topology: render.Points, Splats: new(render.Splats)}}}
}

// addSplat adds a splat whose third axis is its normal. Its color has a light baked in, as a photograph's
// does, and a sheen that shows where it is seen from the side.
func addSplat(scan *render.Mesh, center, normal, scale math3d.Vec3, c render.Color, sheen float32) {
	p, light := scan.Primitives[0], mad(0.35, normal.Dot(v3(-0.4, 0.8, 0.45)), 0.65)
	coefficient := func(x float32) float32 { return float32((fmath.ToSRGB(float64(x*light)) - 0.5) * 2 * math.SqrtPi) }
	white, s := v3(sheen, sheen, sheen), p.Splats
	p.Positions, s.Scales, s.Opacities = append(p.Positions, center), append(s.Scales, scale), append(s.Opacities, 0.95)
	s.Rotations = append(s.Rotations, math3d.LookRotation(normal, up))
	// The first band's harmonics are -y, z and -x of the direction from the eye.
	s.Harmonics = append(s.Harmonics, v3(coefficient(c.R), coefficient(c.G), coefficient(c.B)), white.Scale(-normal.Y), white.Scale(normal.Z), white.Scale(-normal.X))
}
