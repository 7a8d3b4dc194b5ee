package render

import "github.com/facet/facet/math3d"

// A Frame is all that one picture shows.
type Frame struct {
	View      View
	Instances []Instance
	// Casters are the instances that cast shadows, those out of view included. If it is nil,
	// Instances do.
	Casters []Instance
	Lights  []PlacedLight
	// Environment lights the scene from all sides. If it is nil, a built-in studio does.
	Environment *Environment
	// Sections cut away all that is on the negative side of any of them.
	Sections []math3d.Plane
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
}

// An Instance is a mesh at a place.
type Instance struct {
	Mesh          *Mesh
	WorldFromMesh math3d.Mat4
	// Material, if set, replaces the materials of all the mesh's primitives.
	Material *Material
	// ID is what [Buffers] report for the instance's pixels.
	ID int32
	// Helper marks a grid, a highlight or the like: it casts no shadow, is not cut by sections,
	// keeps its look in every shading mode and stays out of [Buffers].
	Helper bool
}

// LightKind is the shape of a light.
type LightKind uint8

// The kinds of light.
const (
	Directional LightKind = iota
	Point
	Spot
)

// A Light is a punctual light as KHR_lights_punctual defines it.
type Light struct {
	Kind  LightKind
	Color Color
	// Intensity is in lux for a directional light, and in candela for the others.
	Intensity float32
	// Range is where a point or spot light has faded out. Zero is no limit.
	Range float32
	// InnerCone and OuterCone are the angles from a spot's axis between which it fades.
	InnerCone, OuterCone float32
}

// A PlacedLight is a light in world space.
type PlacedLight struct {
	Light
	Position math3d.Vec3
	// Direction is the way that the light travels.
	Direction math3d.Vec3
}

// Shading is a way to color surfaces.
type Shading uint8

// The shading modes.
const (
	// PBR lights every pixel by its material.
	PBR Shading = iota
	// Unlit shows base colors.
	Unlit
	// Gouraud lights the corners of each triangle, and blends between them.
	Gouraud
	// Flat lights each triangle by its own normal.
	Flat
	// Wireframe shows the edges of all triangles.
	Wireframe
	// Normals shows world-space normals, with -1 to 1 as 0 to 255.
	Normals
)

// ToneMap is a way to fit light into a display's range.
type ToneMap uint8

// The tone maps.
const (
	// Neutral is Khronos PBR Neutral, which keeps base colors true.
	Neutral ToneMap = iota
	// ACES is Stephen Hill's fit of the film curve, after a gain of 1/0.6.
	ACES
	// NoToneMap clips.
	NoToneMap
)

// Background is what shows where no surface does.
type Background uint8

// The backgrounds.
const (
	// Backdrop is a neutral grey gradient.
	Backdrop Background = iota
	// Solid is [Options].BackgroundColor, which is transparent unless set.
	Solid
	// Sky is the environment.
	Sky
)

// Options say how a frame is drawn. The zero value gives a good picture.
type Options struct {
	Shading Shading
	// Samples is 1, 4 or 16 for each pixel. Zero means 4.
	Samples int
	// Exposure multiplies all light before tone mapping. Zero means 1.
	Exposure        float32
	ToneMap         ToneMap
	Background      Background
	BackgroundColor Color
	// Shadows makes lights cast shadows. Without lights, the environment's main light does.
	Shadows bool
	// Ground puts an unseen floor, facing +Y, under the casters, which only catches shadows.
	Ground bool
	// Threads is the number of goroutines that draw. Zero means all cores. It changes no pixel.
	Threads int
	// Buffers, if set, receives what each pixel's centre shows.
	Buffers *Buffers
}

// Buffers describe the nearest surface at each pixel's centre, row by row, never blended. The
// renderer sizes them to the picture.
type Buffers struct {
	Width, Height int
	// Depth is the distance along the view's direction, and +Inf where there is no surface.
	Depth []float32
	// Normals are unit vectors in world space, before normal maps, and zero where there is no surface.
	Normals []math3d.Vec3
	// IDs are -1 throughout where there is no surface.
	IDs []SurfaceID
}

// A SurfaceID names a triangle, line or point of a frame.
type SurfaceID struct {
	// Instance is the instance's ID.
	Instance int32
	// Primitive is an index within the mesh, and Triangle one within the primitive.
	Primitive, Triangle int32
}

// Stats count the work of a frame.
type Stats struct {
	// Triangles is how many the frame's instances hold, and Drawn how many of them were left
	// after groups that are out of view or hidden had been culled.
	Triangles, Drawn int
}
