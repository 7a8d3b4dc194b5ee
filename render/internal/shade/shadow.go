package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
)

// A Shadow is the depths that a light sees, in one or more square maps.
type Shadow struct {
	// Maps holds a point light's six faces (+X, -X, +Y, -Y, +Z, -Z). Of fewer maps, a position
	// uses the last that reaches it, or else the first.
	Maps []ShadowMap
	// Number counts the frame's shadows from 0.
	Number int
	// Perspective is 1 for a light with a position, and 0 for a directional one.
	Perspective float32
	// Slack is the distance by which rounding may have moved a depth.
	Slack float32
	// Size is a map's side, a power of two. Depths holds the maps one below the other, as package
	// raster draws them, with their rows Stride apart.
	Size, Stride int32
	Depths       []float32
	// Tinted is set if any of the maps has a tint. Those of the others are nil.
	Tinted bool
	Tints  [6]*Pyramid

	// Spread is the light's radius over its distance. If it is not 0, Blockers holds a pyramid for
	// each map, with levels from 1 to Levels.
	Spread      float32
	Blockers    []Blockers
	Levels      int
	levels      [12]level
	pyramidSize int32
}

// A ShadowMap is one view from a light.
type ShadowMap struct {
	// FromWorld takes positions to the map's picture space.
	FromWorld raster.Rows
	// A distance z has the depth (DepthA*z + DepthB) / w, and a texel there is Texel*w wide.
	DepthA, DepthB, Texel float32
	// Reach is how far the map serves along the eye's direction.
	Reach float32
	// These bound the texels that have been drawn. All is lit beyond them.
	Left, Top, Right, Bottom float32
}

// ShadowBorder is the number of texels that filtering and offsets may reach beyond a position.
const ShadowBorder = 6

// choose returns the map for a position, and its number.
func (s *Shadow) choose(scene *Scene, position, toward vec3) (index int32, m ShadowMap) {
	if len(s.Maps) == 6 {
		x, y, z := lanes.Abs(toward.X), lanes.Abs(toward.Y), lanes.Abs(toward.Z)
		index = lanes.Select(y >= z, lanes.Select(toward.Y < 0, int32(2), 3), lanes.Select(toward.Z < 0, int32(4), 5))
		index = lanes.Select(x >= y && x >= z, lanes.Select(toward.X < 0, int32(0), 1), index)
	} else {
		distance := -position.Dot(scene.Backward)
		for k := 1; k < len(s.Maps); k++ {
			index = lanes.Select(distance <= s.Maps[k].Reach, int32(k), index)
		}
	}
	if lanes.All(index == lanes.First(index)) {
		return index, s.Maps[lanes.First(index)]
	}
	return index, s.Maps[index]
}

// litSides say from where a light counts for a surface.
type litSides uint8

const (
	frontSide litSides = iota
	// nearlyFront allows for a normal that will lean toward the light.
	nearlyFront
	bothSides
	// throughMesh is bothSides, where the mesh itself hides no light from behind.
	throughMesh
)

func (m *Material) litSides() litSides {
	switch {
	case m.Has(DiffuseTransmission):
		return throughMesh
	case m.Has(Transmission):
		return bothSides
	case m.Has(Clearcoat):
		return nearlyFront
	}
	return frontSide
}

// castShadow sets b.visibility to the share of a light that each fragment sees, wherever it counts, and
// if the shadow is tinted, b.hue to the color of that.
func (b *Batch) castShadow(scene *Scene, mesh *Mesh, l *Light, sides litSides) {
	upsampled := sides <= nearlyFront && scene.Screen != nil && len(scene.Screen.Shadows) > 0
	if upsampled {
		upsampleShadow(b, scene.Screen, scene.Screen.Shadows[l.Shadow.Number])
	}
	b.findVisibility(scene, mesh, l, sides, upsampled)
	if s := l.Shadow; s.Tinted {
		b.hue = White
		for k, tint := range s.Tints[:len(s.Maps)] {
			if tint != nil {
				tintShadow(b, scene, l, s, tint, int32(k))
			}
		}
	}
}

// findVisibility looks into the light's maps: if upsampled, only for the fragments that want it.
func (b *Batch) findVisibility(scene *Scene, mesh *Mesh, l *Light, sides litSides, upsampled bool) {
	if findShadow(b, scene, mesh, l, l.Shadow, sides, upsampled) && l.Shadow.Spread > 0 {
		softenShadow(b, scene, l, l.Shadow)
	}
}

// shadowLookups say where a batch reads a light's maps.
type shadowLookups struct {
	wanted             lanes.Ints // 1 for the fragments that do
	first              lanes.Ints // the top left texel
	right, down, depth lanes.Floats
	slack              lanes.Floats // how near a blocker may be and not count
}

// unshadowed is a depth that nothing lies in front of.
const unshadowed = math.MaxFloat32

// findShadow compares with 3×3 texels under a smooth filter (percentage-closer filtering, PCF). Each
// step is a loop of its own, so that the processor can overlap one vector's waits with the next. It
// reports whether any fragment wanted to know.
//
//lanes:kernel findShadow
func findShadowLanes(b *Batch, scene *Scene, mesh *Mesh, l *Light, s *Shadow, sides litSides, upsampled bool) bool {
	at, anyWanted := &b.shadowLookups, uint32(0)
	leastCosine := lanes.Select(sides == frontSide, 0, lanes.Select(sides == nearlyFront, float32(-0.3), -2))
	for i := range lanes.Each(b.Len) {
		position, face := b.Position.At(i), b.face.At(i)
		toward, share := l.incidence(position)
		wanted := i < b.Len && share > 0 && dot(b.Normal.At(i), toward) > leastCosine
		if upsampled {
			wanted = wanted && at.wanted[i] != 0
		} else {
			b.visibility[i] = 0
		}
		at.wanted[i] = lanes.Select(wanted, int32(1), 0)
		anyWanted |= lanes.Bits(wanted)
		if !lanes.Any(wanted) {
			continue
		}
		index, m := s.choose(scene, position, toward)

		// Lifting the position off its triangle by the filter's reach times the sine of the light's
		// angle clears the triangle's plane under every tap. All is in texels, so scale has no say.
		texel := m.Texel * mix(1, m.FromWorld.Point(position).Z, s.Perspective)
		cosine, slack := face.Dot(toward), s.Slack
		// A facet that faces away from the light while its smooth normal faces it is in its neighbor's
		// shadow, which the round surface that they stand for would not be (the terminator problem).
		smooth := b.Smooth.At(i)
		if past := cosine*face.Dot(smooth) < 0 && smooth.Dot(toward) > 0; lanes.Any(past) {
			slack += lanes.Select(past, float32(2.5*b.facetWidth(mesh, i)), 0)
		}
		if sides == throughMesh {
			slack += b.wayThrough(i, l, toward)
		}
		at.slack[i] = slack
		lift := mad(2.2, lanes.Sqrt(saturate(1-square(cosine))), 0.3)
		position = position.Add(face.Scale(lanes.Select(cosine < 0, -lift, lift) * texel)).Add(toward.Scale(mad(texel, 0.5, slack)))

		p := m.FromWorld.Point(position)
		overW := float32(1)
		if s.Perspective != 0 {
			overW = 1 / p.Z
		}
		size := float32(s.Size)
		x, y := mad(p.X, overW, mad(size, 0.5, -1)), mad(p.Y, overW, mad(size, 0.5, -1))
		inside := overW > 0 && lanes.Min(x-m.Left, y-m.Top) >= 0 && lanes.Min(m.Right-x, m.Bottom-y) >= 3
		x, y = lanes.Clamp(x, 0, size-3), lanes.Clamp(y, 0, size-3)
		at.first[i], at.right[i], at.down[i] = (index*s.Size+int32(y))*s.Stride+int32(x), x-lanes.Floor(x), y-lanes.Floor(y)
		at.depth[i] = lanes.Select(inside, lanes.Max(mad(p.Z, m.DepthA, m.DepthB)*overW, 0), unshadowed)
	}
	for i := range lanes.Each(b.Len) {
		if !lanes.Any(at.wanted[i] != 0) {
			continue
		}
		var blocked float32
		if depth := at.depth[i]; lanes.Any(depth < unshadowed) {
			across, down := quadraticSpline(at.right[i]), quadraticSpline(at.down[i])
			for row := range 3 {
				taps := [4]float32(s.Depths[row*int(s.Stride):][at.first[i]:]) // four are one load
				var sum float32
				for k := range 3 {
					sum += lanes.Select(taps[k] > depth, across[k], 0)
				}
				blocked = mad(sum, down[row], blocked)
			}
		}
		b.visibility[i] = lanes.Select(at.wanted[i] != 0, saturate(1-blocked), b.visibility[i])
	}
	return anyWanted != 0
}

// facetWidth returns about the least height of fragment i's triangle, in the world.
func (b *Batch) facetWidth(m *Mesh, i int) float32 {
	p, run := &b.runs.position, b.runs.of[i]
	toB := m.WorldFromMesh.Vector(vec3{X: p[0].toB.at(run), Y: p[1].toB.at(run), Z: p[2].toB.at(run)})
	toC := m.WorldFromMesh.Vector(vec3{X: p[0].toC.at(run), Y: p[1].toC.at(run), Z: p[2].toC.at(run)})
	area := toB.Cross(toC)
	return lanes.Clamp(lanes.Sqrt(area.Dot(area)/lanes.Max(toB.Dot(toB), toC.Dot(toC))), 0, 1e18)
}

// quadraticSpline returns the B-spline's weights for three taps, at t across the middle one.
func quadraticSpline(t float32) [3]float32 {
	return [3]float32{float32(square(1-t) * 0.5), mad(t, 1-t, 0.5), float32(square(t) * 0.5)}
}
