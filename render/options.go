package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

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
	// Backdrop is a neutral gray gradient.
	Backdrop Background = iota
	// Solid is [Options].BackgroundColor, which is transparent unless set.
	Solid
	// Sky is the environment.
	Sky
)

// Options say how a frame is drawn. The zero value gives a good picture.
type Options struct {
	Shading Shading
	// Samples is 1, 4 or 16 for each pixel. Zero means 4. With 16, each pixel is shaded eight times.
	Samples int
	// Exposure multiplies all light before tone mapping. Zero means 1, or what Metering chooses.
	Exposure        float32
	Metering        Metering
	Lighting        Lighting
	Paint           Paint
	ToneMap         ToneMap
	Background      Background
	BackgroundColor Color
	// Shadows makes lights cast shadows. Without lights, the environment's main light does. Glass
	// and blended surfaces let their share of the light through.
	Shadows bool
	// Softness widens the lights, so that shadows are sharp at contact and blur with distance. At 1
	// a light spans about 20°, as a studio's softbox does, and the limit is 4. With any softness, the
	// ground's shadow fades out near the casters, and before the picture's border.
	Softness float32
	// Ground puts an unseen floor under the casters, which only catches shadows.
	Ground bool
	// Anisotropy, from 2 to 16, keeps textures sharp on slanted surfaces such as floors: it is how
	// many times as long as wide a pixel's filter may be. Zero means 1, which is trilinear filtering.
	// It has nothing to do with the [Anisotropy] of a material.
	Anisotropy int
	// Occlusion dims the environment's light where nearby surfaces hide it. Nearby is about a fifth
	// of the picture's shorter side, so it suits a scene of any size. Only what shows casts it.
	// Point clouds are also shaded by their depth (eye-dome lighting), which shows their shape.
	Occlusion bool
	// Edges draws dark lines on outlines, steps, creases of over 30° and the borders between instances.
	Edges bool
	// Fog fades distant surfaces into the background.
	Fog Fog
	// Caps closes the cuts of sections through solids, with a hatching for each part. In
	// [Buffers], a cap has the ID of its part's first instance, and the primitive -1.
	Caps bool
	// Threads is the number of goroutines that draw. Zero means all cores. It changes no pixel.
	Threads int
	// MemoryBytes bounds an estimate of what a frame takes beyond the scene, the picture and a few MiB
	// for each thread: prepared meshes and textures, shadow maps and passes. Zero is no bound.
	MemoryBytes int64
	// Buffers, if set, receives what each pixel's center shows.
	Buffers *Buffers
}

// Fog fades surfaces smoothly into whatever background is behind them, a transparent one included.
// It leaves helpers and [Buffers] alone. The zero value is no fog.
type Fog struct {
	// Start is the distance from the eye where it begins, and from End on it hides everything.
	Start, End float32
}

var (
	shadingNames = []string{"pbr", "unlit", "gouraud", "flat", "wireframe", "normals"}
	toneMapNames = []string{"neutral", "aces", "none"}
)

// String returns the mode's name in lower case.
func (s Shading) String() string { return nameOf(s, shadingNames) }

// MarshalText returns the mode's name.
func (s Shading) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText sets the mode from its name, in any letter case.
func (s *Shading) UnmarshalText(name []byte) error { return setByName(s, shadingNames, name) }

// String returns "neutral", "aces" or "none".
func (t ToneMap) String() string { return nameOf(t, toneMapNames) }

// MarshalText returns the tone map's name.
func (t ToneMap) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText sets the tone map from its name, in any letter case.
func (t *ToneMap) UnmarshalText(name []byte) error { return setByName(t, toneMapNames, name) }

func nameOf[T ~uint8](v T, names []string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprint(uint8(v))
}

func setByName[T ~uint8](v *T, names []string, name []byte) error {
	i := slices.Index(names, strings.ToLower(string(name)))
	if i < 0 {
		return fmt.Errorf("%q is not one of %s", name, strings.Join(names, ", "))
	}
	*v = T(i)
	return nil
}

func (o *Options) check() error {
	switch {
	case o.Samples != 0 && raster.Pattern(o.Samples) == nil:
		return fmt.Errorf("render: %d samples: use 1, 4 or 16", o.Samples)
	case o.Shading > Normals || o.ToneMap > NoToneMap || o.Background > Sky:
		return fmt.Errorf("render: unknown option among shading %v, tone map %v and background %d", o.Shading, o.ToneMap, o.Background)
	case o.Anisotropy < 0 || o.Anisotropy > 16:
		return fmt.Errorf("render: anisotropy %d is not from 1 to 16", o.Anisotropy)
	case !(o.Softness >= 0 && o.Softness <= 4):
		return fmt.Errorf("render: softness %v is not from 0 to 4", o.Softness)
	case o.Fog != Fog{} && !(o.Fog.Start < o.Fog.End && o.Fog.End > 0 && o.Fog.End-o.Fog.Start <= math.MaxFloat32):
		return fmt.Errorf("render: fog from %v to %v must end at a finite, positive distance beyond its start", o.Fog.Start, o.Fog.End)
	case o.MemoryBytes < 0:
		return fmt.Errorf("render: a bound of %d bytes is negative", o.MemoryBytes)
	case o.Metering.Mode > MeterEverything || o.Lighting.Daylight > DaylightAlways:
		return fmt.Errorf("render: unknown option among metering mode %d and daylight %d", o.Metering.Mode, o.Lighting.Daylight)
	case !math3d.V3(o.Lighting.Intensity, o.Lighting.Rotation, o.Lighting.BuiltInRotation).IsFinite() || o.Lighting.Intensity < 0:
		return fmt.Errorf("render: the lighting's intensity and rotations must be finite, and the first not negative: %+v", o.Lighting)
	case !(o.Exposure >= 0):
		return fmt.Errorf("render: exposure %v is not positive", o.Exposure)
	}
	return nil
}
