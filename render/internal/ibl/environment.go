// Package ibl prepares image-based light, and looks it up for the shading kernels.
//
// Reflection follows the split-sum approximation (Karis, "Real Shading in Unreal Engine 4"): the
// environment is blurred ahead of time for a ladder of roughnesses, and a table holds how much of
// that light a surface returns.
//
// The lookups keep to the rules of package lanes, so that kernels can inline them. Directions need
// not be of unit length, and every argument, zero and NaN included, gives a finite result.
package ibl

import (
	"context"
	"fmt"

	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// MaxSide is the greatest width or height of an environment's picture.
const MaxSide = 1 << 15

// An Environment is the light that arrives from far away. It does not change once made.
type Environment struct {
	// Key is the strongest light in it.
	Key Key

	cubes  []texel      // all levels, as cube.go lays them out
	grays  []graySquare // in place of cubes, if all the light is gray and dim
	sky    panorama     // empty if the mirror level is as sharp as the source
	albedo *albedoTables
	gain   float32 // multiplies all light that is looked up, unless it is zero
}

// Scaled returns the environment with its light multiplied by gain. The two share their memory.
func (e *Environment) Scaled(gain float32) Environment {
	scaled := *e
	if gain != 1 {
		scaled.gain = min(max(gain, darkest), brightest)
		scaled.Key.Irradiance = e.Key.Irradiance.Scale(scaled.gain)
	}
	return scaled
}

// amplify applies the gain of [Environment.Scaled].
func (e *Environment) amplify(light math3d.Vec3) math3d.Vec3 {
	if e.gain != 0 {
		return light.Scale(e.gain)
	}
	return light
}

// New prepares an equirectangular picture of linear RGB triples, top row first. The direction
// (x, y, z) is at u = 0.5 + atan2(z, x)/2π, v = acos(y)/π. Values that are negative, infinite or
// NaN count as black. The result does not refer to rgb.
func New(ctx context.Context, width, height int, rgb []float32) (*Environment, error) {
	if width < 1 || height < 1 || width > MaxSide || height > MaxSide {
		return nil, fmt.Errorf("environment is %dx%d, but each side must be from 1 to %d", width, height, MaxSide)
	}
	if want := 3 * int64(width) * int64(height); int64(len(rgb)) != want {
		return nil, fmt.Errorf("environment of %dx%d needs %d values, not %d", width, height, want, len(rgb))
	}
	sky, err := newPanorama(ctx, width, height, rgb)
	if err != nil {
		return nil, err
	}
	e := &Environment{sky: sky}
	return e, e.prepare(ctx, fineDepth, func(face int, cells *faceCells) { sky.project(ctx.Done(), face, cells) })
}

// prepare makes every level from the light that paint puts on each face of a cube, through a light
// tree of the given depth.
func (e *Environment) prepare(ctx context.Context, depth int, paint func(face int, cells *faceCells)) error {
	e.cubes = huge.Make[texel](cubeTexels)
	e.albedo = sharedAlbedo()
	tree := new(lightTree)
	err := parallel.For(ctx, faces, func(face int) {
		cells := new(faceCells)
		paint(face, cells)
		mirror := e.face(0, face)
		for i := range cells {
			mirror[i] = pack(cells[i].radiance())
		}
		tree[face].gather(cells, face, 0, 0, mirrorSide, depth)
	})
	if err != nil {
		return err
	}
	if err := e.blur(ctx, tree, depth); err != nil {
		return err
	}
	e.stitch()
	e.Key = e.findKey(tree)
	return nil
}

// Specular returns the radiance around the reflected direction r, averaged over the GGX lobe of a
// perceptual roughness.
func (e *Environment) Specular(r math3d.Vec3, roughness float32) math3d.Vec3 {
	at := locate(r)
	level, blend := levelOf(roughness)
	radiance := e.sample(at, level)
	if lanes.Any(blend > 0) { // the commonest roughnesses, 0, 1/2 and 1, lie on a level
		radiance = mix(radiance, e.sample(at, level+1), blend)
	}
	return radiance
}

// levelOf returns the level just below a roughness, and the weight of the next.
func levelOf(roughness float32) (level, blend float32) {
	position := float32(lanes.Clamp(roughness, 0, 1) * roughestLevel)
	return lanes.Floor(position), position - lanes.Floor(position)
}

// Sheen returns the radiance around the reflected direction r, averaged over the Charlie lobe of a
// sheen roughness.
func (e *Environment) Sheen(r math3d.Vec3, roughness float32) math3d.Vec3 {
	at := locate(r)
	// Below roughness 1/2 the lobe is a thin ring, which would draw circles around bright lights.
	smoother := e.sample(at, halfSheenLevel)
	rougher := e.sample(at, fullSheenLevel)
	return mix(smoother, rougher, lanes.Clamp(float32(2*roughness)-1, 0, 1))
}

// Sky returns the radiance from direction d, as sharp as the source.
func (e *Environment) Sky(d math3d.Vec3) math3d.Vec3 {
	if e.sky.stride == 0 {
		return e.sample(locate(d), 0)
	}
	return e.amplify(e.sky.toward(d))
}
