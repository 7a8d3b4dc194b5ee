package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/ibl"
	"github.com/facet/facet/render/internal/raster"
)

// A Scene is what all the batches of a picture share.
type Scene struct {
	// Perspective is 1 for a perspective view, and 0 for an orthographic one.
	Perspective float32
	// Backward is the unit vector against the view's direction.
	Backward vec3
	// PictureFromWorld takes positions to pixels from the picture's center, as package raster does.
	PictureFromWorld raster.Rows

	Environment *ibl.Environment
	// EnvironmentFromWorld turns directions into the environment's own, if Tilted.
	EnvironmentFromWorld raster.Rows
	Tilted               bool
	Lights               []Light
	// Key is the environment's main light if that casts shadows. It adds no light of its own.
	Key Light

	// RefractionSource is the picture of what is behind the nearest glass: exposed, but not tone-mapped.
	RefractionSource *Pyramid
	// SeeThrough says that it leaves the background out, which then shows by the glass's alpha.
	SeeThrough bool

	// Screen, if set, holds ambient occlusion and soft shadows.
	Screen *ScreenSpace
	// Fog is none if its End is 0.
	Fog Fog

	Exposure float32
	ToneMap  ToneMap
}

// fades reports whether a fragment may let the background through, and yet hide what is behind it.
func (s *Scene) fades() bool { return s.Fog.End > 0 || s.SeeThrough }

func (s *Scene) toEye(position vec3) vec3 {
	if s.Perspective == 0 {
		return s.Backward
	}
	return normalize(position.Neg())
}

func (s *Scene) toEnvironment(direction vec3) vec3 {
	if s.Tilted {
		return s.EnvironmentFromWorld.Vector(direction)
	}
	return direction
}

// Illuminate sets b.Light to all that the batch's surfaces reflect, let through and give off.
func (b *Batch) Illuminate(s *Scene, m *Material, mesh *Mesh, shadows bool) {
	b.prepareLayers(s, m, mesh)
	if s.Screen != nil {
		upsample(b, s.Screen, m)
	}
	keyed := shadows && s.Key.Shadow != nil
	if keyed {
		b.castShadow(s, mesh, &s.Key, m.litSides())
	}
	probeEnvironment(b, s, m)
	addEnvironment(b, s, m, keyed, s.Screen.Occludes())
	var around ball
	for i := range s.Lights {
		light := &s.Lights[i]
		if light.Local && around.radius == 0 {
			enclose(&around, b)
		}
		if light.Local && light.misses(around) {
			continue
		}
		shadowed := shadows && light.Shadow != nil
		if shadowed {
			b.castShadow(s, mesh, light, m.litSides())
		}
		addLight(b, s, light, m, shadowed, shadowed && light.Shadow.Tinted)
	}
}

// IlluminateCorners lights the three corners of each fragment's triangle and blends between them.
func (b *Batch) IlluminateCorners(s *Scene, m *Material, mesh *Mesh) {
	clear(b.saved[:])
	for mesh.Corner = 1; mesh.Corner <= 3; mesh.Corner++ {
		interpolate(b, mesh, s)
		bendNormals(b, m)
		b.Illuminate(s, m, mesh, true)
		addCorner(b)
	}
	mesh.Corner, b.Light = 0, b.saved
}

//lanes:kernel addCorner
func addCornerLanes(b *Batch) {
	for i := range lanes.Each(b.Len) {
		b.saved.Set(i, b.saved.At(i).Add(b.Light.At(i).Scale(b.corner[i])))
	}
}

// ShowUnlit sets b.Light to the base color, plus the emission if the material has any.
//
//lanes:kernel ShowUnlit
func showUnlitLanes(b *Batch, m *Material) {
	for i := range lanes.Each(b.Len) {
		light := b.Color(BaseColor, i)
		if m.Has(Emissive) {
			light = light.Add(b.Color(Emissive, i))
		}
		b.Light.Set(i, light)
	}
}

// ShowNormals sets b.Light so that the picture's bytes are the normals' components.
//
//lanes:kernel ShowNormals
func showNormalsLanes(b *Batch) {
	for i := range lanes.Each(b.Len) {
		n := b.Normal.At(i).Scale(0.5).Add(gray(0.5))
		b.Light.Set(i, math3d.Vec3{X: decodeSRGB(n.X), Y: decodeSRGB(n.Y), Z: decodeSRGB(n.Z)})
	}
}

// Fog is a render.Fog.
type Fog struct{ Start, End float32 }

// Visibility returns how much shows of what is at a distance.
func (f *Fog) Visibility(distance float32) float32 {
	return smoothstep((f.End - distance) / (f.End - f.Start))
}

// FadeInFog takes from each fragment's weight what the scene's fog hides. The fragment hides as
// much as before, so it is the background that fills in the rest.
//
//lanes:kernel FadeInFog
func fadeInFogLanes(b *Batch, s *Scene) {
	for i := range lanes.Each(b.Len) {
		b.Weight[i] *= s.Fog.Visibility(-b.Position.At(i).Dot(b.View.At(i)))
	}
}
