// Package pipeline holds the passes that turn a [Frame] into pictures.
//
// A frame does not change once it is made. A pass is a type whose Draw method takes a [Runner], the
// frame and the outputs of earlier passes, and returns its own output. It keeps only that output's
// memory from frame to frame, and returns at once if the frame does not need it. Most passes
// rasterize items through a camera, and differ in what they do with each finished tile.
package pipeline

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/splat"
)

// A Frame is all that one picture shows, in the kernels' terms.
type Frame struct {
	Camera Camera
	// Items are what the camera draws, and Casters what the lights and the ground do.
	Items, Casters []Item
	// Splats is nil if there are none. They cast no shadows.
	Splats *splat.View
	// Transmissive is set if any of the items lets light through.
	Transmissive bool
	// CasterBounds is the box around the casters.
	CasterBounds Bounds
	// Sections are in world space.
	Sections []math3d.Plane

	// Scene is what shading needs that no pass makes. The [ShadowPass] chooses among Lights.
	Scene  shade.Scene
	Lights []Light
	// LightsCorners is set if light is found at the corners of triangles, which may be out of view.
	LightsCorners bool
	// LightingNeeds are the attributes that the lights read of a surface.
	LightingNeeds shade.Needs
	Background    shade.Background
	// WorldFromEnvironment turns the environment's directions into the world's.
	WorldFromEnvironment math3d.Quat

	Shadows bool
	// Softness is that of render.Options.
	Softness float32
	Floor    Floor
	// These are the options of the same names.
	Occlusion, Edges bool
}

// An Item is one primitive of one instance, from whichever side it is seen.
type Item struct {
	Geometry      *prepared.Geometry
	Program       *prepared.Program
	WorldFromMesh *math3d.Mat4
	// Shader, if set, colors its fragments.
	Shader Shader
	// Cutout, if set, gives the alpha of its alpha test.
	Cutout Shader
	// Cap is set for an item that closes a section.
	Cap *Cap
	// Instance and Primitive name it in the buffers.
	Instance, Primitive int32
	// FirstID numbers its triangles among the frame's, which settles ties of depth.
	FirstID int32
	// PointWidth, if set, is the least width of its points, in the world's units.
	PointWidth float32
	// Helper items are not cut by sections, and stay out of the buffers.
	Helper bool
	// Wireframe draws the edges of its triangles.
	Wireframe bool
}

// EndID is the first ID that a later item may take.
func (it *Item) EndID() int32 { return it.FirstID + int32(it.Geometry.Packets())*raster.Fanout }

func (it *Item) bounds() math3d.Box { return it.Geometry.Bounds().Transform(*it.WorldFromMesh) }

// A Light is a punctual light, with what its shadow needs to know.
type Light struct {
	shade.Light
	// Origin is its position in the world.
	Origin math3d.Vec3
	// Cone is a spot's outer angle, and 0 for other lights.
	Cone float32
	// Range is where a light with a position has faded out, or 0.
	Range      float32
	Shadowless bool
}

// Bounds is a box around items.
type Bounds struct{ math3d.Box }

// Add makes the bounds hold a box, unless that is at no finite place.
func (b *Bounds) Add(box math3d.Box) {
	if box.Min.IsFinite() && box.Max.IsFinite() {
		b.Box = b.Union(box)
	}
}

// Diagonal is the box's size, and 0 if it has none that can be drawn.
func (b Bounds) Diagonal() float32 {
	if d := b.Size().Len(); !b.IsEmpty() && d < 1e30 {
		return d
	}
	return 0
}

// span returns the range of the box along a direction, from origin.
func (b Bounds) span(origin, direction math3d.Vec3) (low, high float32) {
	middle, reach := b.Center().Sub(origin).Dot(direction), b.Size().Scale(0.5).Dot(direction.Abs())
	return middle - reach, middle + reach
}
