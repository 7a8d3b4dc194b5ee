package engine

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Surrounds reports whether a point is indoors: whether the scene shows in over three quarters of
// the directions from it. That holds in a room or a courtyard, and not close to a model's outside.
func (s *Scene) Surrounds(point math3d.Vec3) bool {
	if s.snapshot().Triangles(world.Shown) == 0 || !s.snapshot().Extent(world.Shown).Contains(point) {
		return false
	}
	const directions = 26 // toward the faces, edges and corners of a cube
	open := 0
	for i := range 27 {
		d := math3d.V3(float32(i%3-1), float32(i/3%3-1), float32(i/9-1))
		if d != (math3d.Vec3{}) && !s.RaycastAny(Ray{Origin: point, Direction: d.Normalize()}, Filter{Visible: true}) {
			open++
		}
	}
	return 4*open < directions
}

// hasLights reports whether any of the scene's lights shine under a lighting.
func (s *Scene) hasLights(l render.Lighting) bool {
	return !l.NoLights && slices.ContainsFunc(s.lights, func(n *Node) bool { return n.layer&world.Hidden == 0 })
}

// lighting returns the renderer's Lighting, with daylight as its environment if that is due.
func (r *Renderer) lighting(s *Scene, eye math3d.Vec3) render.Lighting {
	l := r.Lighting
	builtIn := l.Environment == nil && s.Environment == nil && s.EnvironmentIntensity == 0 && !s.hasLights(l)
	if builtIn && (l.Daylight == render.DaylightAlways || l.Daylight == render.DaylightIndoors && s.Surrounds(eye)) {
		l.Environment = daylight()
		l.Rotation += s.EnvironmentRotation
	}
	l.Daylight = render.NoDaylight
	return l
}

// evenLight has no highlight and no dark side, and gives faces that meet at right angles
// different shades: the top is brightest, then the front and back, then the sides.
var evenLight = sync.OnceValue(func() *render.Environment {
	return environmentOf(func(d math3d.Vec3) float32 {
		return d.Dot(math3d.V3(-0.03, 0.45, 0.04)) + d.Mul(d).Dot(math3d.V3(0.26, 0.78, 1.18))
	})
})

// daylight is a sun overhead, which reaches down into courtyards, streets and rooms without a ceiling.
// The rest stands for what walls bounce, and differs by direction so that shade has form too.
var daylight = sync.OnceValue(func() *render.Environment {
	return environmentOf(func(d math3d.Vec3) float32 {
		bounce := d.Dot(math3d.V3(0.04, 0.12, 0.1)) + d.Mul(d).Dot(math3d.V3(0.6, 0.32, 0.3))
		return bounce + float32(22*fmath.Pow(float64(max(d.Y, 0)), 64))
	})
})

// environmentOf returns an environment whose white light from each unit direction is a smooth function.
func environmentOf(radiance func(direction math3d.Vec3) float32) *render.Environment {
	const width, height = 64, 32
	var rgb []float32
	for i := range width * height {
		radius, y := fmath.Sincos(math.Pi * (float64(i/width) + 0.5) / height)
		z, x := fmath.Sincos(2 * math.Pi * ((float64(i%width-width/2) + 0.5) / width))
		light := radiance(math3d.V3(float32(radius*x), float32(y), float32(radius*z)))
		rgb = append(rgb, light, light, light)
	}
	environment, _ := render.NewEnvironment(context.Background(), width, height, rgb) // only a context or a size could fail it
	return environment
}
