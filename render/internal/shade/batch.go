// Package shade turns fragments into colors, a [Batch] at a time. Each stage is a kernel that reads
// and writes the batch's arrays: interpolation, maps, light, and last the [ColorBuffer].
//
// Directions are the world's, and positions are relative to the eye, which keeps their precision
// far from the origin. The reflection model is that of the glTF 2.0 specification, appendix B.
package shade

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/ibl"
	"github.com/facet/facet/render/internal/texture"
)

type vec3 = math3d.Vec3

// Ones is 1 for each fragment of a batch.
var Ones = lanes.Floats(slices.Repeat([]float32{1}, lanes.Batch))

// Vectors holds a vector or a color for each fragment of a batch.
type Vectors [3]lanes.Floats

// White is 1 in each of the three.
var White = Vectors{Ones, Ones, Ones}

// At returns fragment i's vector.
func (v *Vectors) At(i int) vec3 { return vec3{X: v[0][i], Y: v[1][i], Z: v[2][i]} }

// Set changes fragment i's vector.
func (v *Vectors) Set(i int, to vec3) { v[0][i], v[1][i], v[2][i] = to.X, to.Y, to.Z }

// A Batch is up to [lanes.Batch] fragments of one draw, on their way through the stages.
type Batch struct {
	// Coords are the two sets of texture coordinates.
	Coords [2]texture.Coords
	// Position is where the surface is, and View the unit vector from there to the eye.
	Position, View Vectors
	// Smooth is the interpolated normal, and Normal that after the normal map.
	Smooth, Normal     Vectors
	Tangent, Bitangent Vectors
	// Slots hold the material's values.
	Slots [SlotCount]lanes.Floats
	// Light is what the surface sends to the eye.
	Light Vectors

	runs                         runs
	hits                         hits
	footprint                    texture.Footprint
	moved                        texture.Coords
	unused                       lanes.Floats
	probe                        ibl.Probe
	shadowLookups                shadowLookups
	receivers                    receivers
	upsampling                   upsampling
	reflected, specular, diffuse Vectors
	brdf                         [2]lanes.Floats

	face       Vectors // the triangle's own normal
	tint       [4]lanes.Floats
	visibility lanes.Floats
	hue        Vectors
	open       lanes.Floats // the share of the environment that ambient occlusion leaves
	corner     lanes.Floats
	saved      Vectors
	sums       [4]lanes.Ints

	layerScratch

	// Location, ID and Weight are the fragments, as package raster lists them. There are Len of them,
	// repeats up to a whole vector, and one more ID that may be anything.
	Location, ID []int32
	Weight       []float32
	Len          int
	_            [48]byte // up to a whole vector, which aligns what follows a batch
}

// Color returns the color in the three slots from first on.
func (b *Batch) Color(first Slot, i int) vec3 {
	return vec3{X: b.Slots[first][i], Y: b.Slots[first+1][i], Z: b.Slots[first+2][i]}
}

// SetColor changes the three slots from first on.
func (b *Batch) SetColor(first Slot, i int, to vec3) {
	b.Slots[first][i], b.Slots[first+1][i], b.Slots[first+2][i] = to.X, to.Y, to.Z
}
