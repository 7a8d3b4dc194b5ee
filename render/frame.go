package render

import (
	"fmt"
	"image"
	"math"

	"github.com/facet/facet/math3d"
)

// A Frame is all that one picture shows.
type Frame struct {
	View      View
	Instances []Instance
	// Casters are the instances that cast shadows and make up the solids that caps close, those out
	// of view included. If it is nil, Instances do.
	Casters []Instance
	Lights  []PlacedLight
	// Environment lights the scene from all sides. If it is nil, a built-in studio does.
	Environment *Environment
	// EnvironmentIntensity multiplies its light. Zero means 1: for none, set [Lighting].NoEnvironment.
	EnvironmentIntensity float32
	// EnvironmentRotation turns it about Up, in radians, counter-clockwise as seen from above.
	EnvironmentRotation float32
	// Up is the direction of the environment's zenith, and that which the ground faces. Zero is +Y.
	Up math3d.Vec3
	// Sections cut away all that is on the negative side of any of them.
	Sections []math3d.Plane
	// Partial says that the picture will be joined to others, so no shadow fades at its border.
	Partial bool
}

// A View is where a picture is seen from. Its width follows from the picture's shape.
type View struct {
	Eye math3d.Vec3
	// Rotation turns a view that looks down -Z, with +Y up.
	Rotation math3d.Quat
	// FOV is the vertical angle of a perspective view.
	FOV float32
	// OrthoHeight, if positive, makes the view orthographic and this high.
	OrthoHeight float32
	// Near and Far are distances along the view's direction. Far may be infinite, and Near must be
	// positive, in a perspective view only.
	Near, Far float32
	// Stretch widens the picture's contents by a factor: it is a calibrated camera's fx over its fy.
	// Zero means 1.
	Stretch float32
	// Shift moves the principal point, where the view's direction meets the picture, right of and
	// below the center, by shares of the picture's width and height.
	Shift math3d.Vec2
}

// An Instance is a mesh at a place.
type Instance struct {
	Mesh          *Mesh
	WorldFromMesh math3d.Mat4
	// Material, if set, replaces the materials of all the mesh's primitives.
	Material *Material
	// Appearance, if set, tints the instance or changes single primitives.
	Appearance *Appearance
	// ID is what [Buffers] report for the instance's pixels.
	ID int32
	// Helper marks a grid, a highlight or the like: it casts no shadow, is not cut by sections,
	// keeps its look in every shading mode and stays out of [Buffers].
	Helper bool
	// Shadowless keeps the instance from casting shadows, on the ground too. It still receives them.
	Shadowless bool
}

// LightKind is the shape of a light.
type LightKind uint8

// The kinds of light.
const (
	DirectionalLight LightKind = iota
	PointLight
	SpotLight
)

// A Light is a punctual light as KHR_lights_punctual defines it.
type Light struct {
	Kind LightKind
	// Color multiplies the intensity. The zero value means white.
	Color Color
	// Intensity is in lux for a directional light, and in candela for the others. Zero is dark.
	Intensity float32
	// Range is where a point or spot light has faded out. Zero is no limit.
	Range float32
	// InnerCone and OuterCone are the angles from a spot's axis between which it fades. An OuterCone
	// of zero means 45°, or InnerCone if that is wider.
	InnerCone, OuterCone float32
	// Shadowless lets the light shine through everything, which costs far less.
	Shadowless bool
}

// NewSpotLight returns a white spot of some candela that reaches an angle from its axis, and fades
// over the last quarter of that.
func NewSpotLight(intensity, angle float32) *Light {
	return &Light{Kind: SpotLight, Intensity: intensity, InnerCone: 0.75 * angle, OuterCone: angle}
}

// A PlacedLight is a light in world space.
type PlacedLight struct {
	Light
	Position math3d.Vec3
	// Direction is the way that the light travels. Zero means -Z.
	Direction math3d.Vec3
}

// Stats count the work of a frame.
type Stats struct {
	// Triangles is how many the frame's instances hold, and Drawn how many of them were left
	// after groups that are out of view or hidden had been culled.
	Triangles, Drawn int
}

func (f *Frame) up() math3d.Vec3 {
	if up := f.Up.Normalize(); up.IsFinite() && up != (math3d.Vec3{}) {
		return up
	}
	return math3d.V3(0, 1, 0)
}

func (f *Frame) casters() []Instance {
	if f.Casters == nil {
		return f.Instances
	}
	return f.Casters
}

// check reports what makes no sense in the frame, for a picture of some size.
func (f *Frame) check(size image.Point) error {
	// These limits keep a pixel's position exact in a float32, and its number within a lane.
	const maxSide, maxPixels = 1 << 16, 1 << 28
	v, q := f.View, f.View.Rotation
	switch {
	case max(size.X, size.Y) > maxSide || int64(size.X)*int64(size.Y) > maxPixels:
		return fmt.Errorf("render: a picture of %dx%d is too large: the limit is %d pixels a side and %d in all", size.X, size.Y, maxSide, maxPixels)
	case !math3d.V2(f.EnvironmentIntensity, f.EnvironmentRotation).IsFinite():
		return fmt.Errorf("render: the environment's intensity %v and rotation %v must be finite", f.EnvironmentIntensity, f.EnvironmentRotation)
	case !v.Eye.IsFinite() || !math3d.V4(q.X, q.Y, q.Z, q.W).IsFinite():
		return fmt.Errorf("render: the view's eye %v or rotation %v is not finite", v.Eye, q)
	case !(v.Stretch >= 0) || !math3d.V3(v.Stretch, v.Shift.X, v.Shift.Y).IsFinite():
		return fmt.Errorf("render: the view's stretch %v must be positive, and it and the shift %v finite", v.Stretch, v.Shift)
	case !(v.Near < v.Far):
		return fmt.Errorf("render: the view's near distance %v is not less than its far distance %v", v.Near, v.Far)
	case v.OrthoHeight > 0:
		if !math3d.V2(v.OrthoHeight, v.Far-v.Near).IsFinite() {
			return fmt.Errorf("render: an orthographic view's height %v and distances %v to %v must be finite", v.OrthoHeight, v.Near, v.Far)
		}
	case !(v.FOV > 0 && v.FOV < math.Pi && v.Near > 0):
		return fmt.Errorf("render: a perspective view needs an angle between 0 and π and a positive near distance, not %v and %v", v.FOV, v.Near)
	}
	return nil
}
