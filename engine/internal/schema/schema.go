// Package schema is what reading and writing glTF have in common: above all, which member of which
// extension is which field of a [render.Material].
package schema

import (
	"cmp"
	"math"

	"github.com/facet/facet/render"
)

// The extensions that are not layers, and that both sides have code for.
const (
	AnimationPointer = "KHR_animation_pointer"
	EmissiveStrength = "KHR_materials_emissive_strength"
	Punctual         = "KHR_lights_punctual"
	Splatting        = "KHR_gaussian_splatting"
	Variants         = "KHR_materials_variants"
)

const (
	// AlmostZero stands for a file's zero in the renderer's fields where zero itself means a default.
	// It is negative, so a layer of this strength is switched off and costs nothing.
	AlmostZero = -1e-12
	// LiningOffset is the depth offset of a double-sided material that is drawn from its front only,
	// because other faces lie at its back. It lets that front win over their backs.
	LiningOffset = 1e-4
	// PlaceholderName is what a saved file calls the gray of surfaces that came without a material.
	PlaceholderName = "Facet placeholder"
)

// An Object is a JSON object in a material. A reader fills the fields that it is given from the
// members of those names, and a writer does the reverse. A missing number is fallback.
type Object interface {
	Number(name string, field *float32, limit Limit, fallback float64)
	// Factor is a number that multiplies a texture.
	Factor(name string, field *float32, limit Limit, fallback float64, texture string, m *render.Map)
	// Color is red, green and blue. M is the map that it multiplies, if there can be one.
	Color(name string, field *render.Color, fallback float64, m *render.Map)
	// Texture reports whether there is one.
	Texture(name string, m *render.Map) bool
	// ScaledTexture is a texture that holds a factor of its own.
	ScaledTexture(name string, m *render.Map, factorName string, factor *float32, limit Limit)
	// Shows reports whether what a factor governs is to be gone through.
	Shows(factor float32) bool
}

// A Target says what a KHR_animation_pointer names. The stand-in for that property has it as its Data.
type Target struct {
	// Item is the *render.Material, *render.Light or *engine.Camera, and Path leads on from it.
	Item any
	Path string
	// Value returns the present numbers of any of the item's properties, or nil.
	Value func(path string) []float32
}

// A Limit brings a number into a property's valid range.
type Limit = func(float64) float32

// Unit is the limit from 0 to 1.
func Unit(v float64) float32 { return float32(min(max(v, 0), 1)) }

// Positive is the limit from 0 up.
func Positive(v float64) float32 { return Finite(max(v, 0)) }

// Finite is the limit of a float32.
func Finite(v float64) float32 { return float32(min(max(v, -math.MaxFloat32), math.MaxFloat32)) }

// Nonzero changes a limit for a field in which zero means the default.
func Nonzero(limit Limit) Limit {
	return func(v float64) float32 { return cmp.Or(limit(v), AlmostZero) }
}

func refractiveIndex(v float64) float32 {
	const mirror = 1e4 // stands for 0, by which glTF means an infinite index
	return float32(min(max(cmp.Or(v, mirror), 1), mirror))
}

// PlainGray is the color that the renderer gives to a nil material.
var PlainGray = render.RGB(0.8, 0.8, 0.8)

// Brightest returns the greatest of a color's channels.
func Brightest(c render.Color) float32 { return max(c.R, c.G, c.B) }
