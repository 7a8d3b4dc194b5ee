package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
)

// ScreenSpace holds the light that is costly to find and changes slowly, at the texels of a small
// picture of the view. A fragment takes it from those of the four texels around it that lie on its own
// surface (joint bilateral upsampling).
type ScreenSpace struct {
	DepthMap
	// These are shaped like the depths. Open is the share of the environment's light that ambient
	// occlusion leaves, and is empty if there is none. Slopes say how the depth of a texel's triangle
	// changes across and down. On a ledge that is a texel wide, its neighbors could not tell.
	Normals []int32
	Open    []float32
	Slopes  [2][]float32
	// Axes are the picture's directions across and down, each divided by its scale.
	Axes [2]vec3
	// Texels hold depths, normals and Open side by side, in rows of Width+1, with one row more.
	Texels []ScreenTexel
	// Shadows has a list that is shaped like Texels for each [Shadow], if they are soft.
	Shadows [][]float32
}

// A ScreenTexel is a depth, and a word with a normal in its low bytes and the open share in the high one.
type ScreenTexel struct {
	depth float32
	word  int32
}

// Occludes reports whether s, which may be nil, holds ambient occlusion.
func (s *ScreenSpace) Occludes() bool { return s != nil && len(s.Open) > 0 }

// packNormal puts a unit vector into three bytes, with zero at 128.
func packNormal(n vec3) int32 {
	n = madVector(clampVector(n, -1, 1), 127, gray(128))
	return lanes.Round(n.X) | lanes.Round(n.Y)<<8 | lanes.Round(n.Z)<<16
}

// InPicture returns the picture's pixel of a tile's fragment i.
func (b *Batch) InPicture(t *raster.Tile, i int) (x, y int) {
	column, row := raster.Position(b.Location[i] & (raster.Pixels - 1))
	return t.X + int(column), t.Y + int(row)
}

// Note stores the normals of an interpolated batch of the small picture, and the scene's soft shadows there.
func (s *ScreenSpace) Note(b *Batch, t *raster.Tile, scene *Scene, mesh *Mesh) {
	noteSurfaces(s, b, t, mesh)
	if len(s.Shadows) == 0 {
		return
	}
	b.Normal = b.Smooth
	note := func(l *Light) {
		if l.Shadow != nil {
			b.findVisibility(scene, mesh, l, nearlyFront, false)
			noteShadow(s, s.Shadows[l.Shadow.Number], b, t)
		}
	}
	note(&scene.Key)
	for k := range scene.Lights {
		note(&scene.Lights[k])
	}
}

// noSlope is that of a point.
const noSlope = math.MaxFloat32

//lanes:kernel noteSurfaces
func noteSurfacesLanes(s *ScreenSpace, b *Batch, t *raster.Tile, mesh *Mesh) {
	for i := range lanes.Each(b.Len) {
		face, at := b.face.At(i), s.Index(b.InPicture(t, i))
		facing := dot(face, lanes.Select(s.Perspective != 0, b.Position.At(i), b.View.At(i)))
		scale := lanes.Select(s.Perspective != 0, s.DepthB, s.DepthA) / facing
		var slopes [2]float32
		for k := range 2 {
			slopes[k] = lanes.Select(mesh.Segments, noSlope, lanes.Clamp(dot(face, s.Axes[k])*scale, -1, 1))
		}
		if i < b.Len {
			s.Normals[at], s.Slopes[0][at], s.Slopes[1][at] = packNormal(b.Smooth.At(i)), slopes[0], slopes[1]
		}
	}
}

//lanes:kernel noteShadow
func noteShadowLanes(s *ScreenSpace, shadow []float32, b *Batch, t *raster.Tile) {
	for i := range lanes.Each(b.Len) {
		if x, y := b.InPicture(t, i); i < b.Len {
			shadow[y*(s.Width+1)+x] = b.visibility[i]
		}
	}
}

// PackTexels fills a row of Texels.
//
//lanes:kernel PackTexels
func packTexelsLanes(s *ScreenSpace, y int) {
	for x := range lanes.Each(s.Width + 1) {
		at, open := s.Index(x, y), float32(1)
		if len(s.Open) > 0 {
			open = s.Open[at]
		}
		depth := s.Depths[at]
		texel := ScreenTexel{depth, lanes.Select(depth > 0, s.Normals[at]|lanes.Round(open*255)<<24, 0)}
		if x <= s.Width {
			s.Texels[y*(s.Width+1)+x] = texel
		}
	}
}

// upsampling says how the fragments of a batch read a [ScreenSpace].
type upsampling struct {
	first               lanes.Ints // the top left one of four texels
	across, down, scale lanes.Floats
	depth               lanes.Floats
	weights             [4]lanes.Floats
	// match is the sum of the weights: near 1 if the texels lie on the fragment's surface, and near 0 if none does.
	match lanes.Floats
}

// upsample fills b.upsampling and b.open. A texel counts by how near it lies to the fragment's plane,
// and by how alike their normals are. That keeps a surface's shade off the others in an anti-aliased
// pixel, and off the other side of a crease.
//
//lanes:kernel upsample
func upsampleLanes(b *Batch, s *ScreenSpace, m *Material) {
	u := &b.upsampling
	for i := range lanes.Each(b.Len) {
		x, y, depth := s.locate(b.Position.At(i))
		u.first[i], u.across[i], u.down[i] = int32(y)*int32(s.Width+1)+int32(x), x-lanes.Floor(x), y-lanes.Floor(y)
		u.depth[i], u.scale[i] = depth, s.pixelsPerDepth(depth)*lanes.Max(dot(b.Smooth.At(i), b.View.At(i)), 0.05)
	}
	for i := range lanes.Each(b.Len) {
		const sharpness = 10 // a tenth of a texel off the plane halves a weight
		normal, across, down := b.Smooth.At(i), u.across[i], u.down[i]
		tilt, scale := s.FromWorld.Vector(normal).Scale(sharpness/s.Scale.Y), float32(u.scale[i]*sharpness)
		corner := mad(tilt.X, -across, mad(tilt.Y, -down, float32(-u.depth[i]*scale)))
		// Its product with a texel's bytes, as they stand in the word, is how far the normals are apart.
		const strictness = 48.0 / 127
		against := vec3{X: normal.X * -strictness, Y: normal.Y * (-strictness / 0x100), Z: normal.Z * (-strictness / 0x10000)}
		alike := mad(normal.X+normal.Y+normal.Z, 128*strictness, 127*strictness)
		var open float32
		for r := range 2 {
			pair := [2]ScreenTexel(s.Texels[r*(s.Width+1):][u.first[i]:])
			for k := range 2 {
				word := pair[k].word
				apart := mad(pair[k].depth, scale, [2]float32{corner, corner + tilt.X}[k]+[2]float32{0, tilt.Y}[r])
				turned := mad(float32(word&0xff), against.X, mad(float32(word&0xff00), against.Y, mad(float32(word&0xff0000), against.Z, alike)))
				weight := mad([2]float32{1 - across, across}[k], [2]float32{1 - down, down}[r], 0.01) / mad(apart, apart, mad(turned, turned, 1))
				weight = lanes.Select(word != 0, lanes.Max(weight, 1e-20), 0)
				u.weights[2*r+k][i], open = weight, mad(float32(int32(uint32(word)>>24)), weight, open)
			}
		}
		b.open[i] = open
	}
	for i := range lanes.Each(b.Len) {
		total := u.weights[0][i] + u.weights[1][i] + u.weights[2][i] + u.weights[3][i]
		// What the picture leaves out, such as a pane, is left open.
		doubt := lanes.Select(m.Has(Transmission) || b.Slots[Alpha][i] < SolidAlpha, float32(0.02), 1e-7)
		open := mad(b.open[i], 1.0/255, doubt) / (total + doubt)
		if m.Has(Occlusion) {
			open /= b.Slots[Occlusion][i] // the material's map stands for the same, so the darker one counts
		}
		b.open[i], u.match[i] = saturate(open), total
	}
}

// SolidAlpha is the alpha from which a blended surface is in a [ScreenSpace].
const SolidAlpha = 0.5

// upsampleShadow sets b.visibility, and marks the fragments that must look for themselves: those that
// no texel stands for, and those where the shadow's edge is sharper than the texels can show.
//
//lanes:kernel upsampleShadow
func upsampleShadowLanes(b *Batch, s *ScreenSpace, shadow []float32) {
	const leastMatch, mostVariance = 0.02, 0.015
	u := &b.upsampling
	for i := range lanes.Each(b.Len) {
		var sum, squares float32
		for r := range 2 {
			pair := [2]float32(shadow[r*(s.Width+1):][u.first[i]:])
			for k := range 2 {
				weighted := float32(pair[k] * u.weights[2*r+k][i])
				sum, squares = sum+weighted, mad(weighted, pair[k], squares)
			}
		}
		share := 1 / lanes.Max(u.match[i], leastMatch)
		mean := float32(sum * share)
		sure := u.match[i] >= leastMatch && float32(squares*share)-square(mean) < mostVariance
		b.visibility[i], b.shadowLookups.wanted[i] = saturate(mean), lanes.Select(sure, int32(0), 1)
	}
}
