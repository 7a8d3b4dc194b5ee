package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A Ground is a floor that shows only how much darker the scene makes it, as a view sees it. That is
// laid over the background. The zero value is none.
type Ground struct {
	// These are a [GroundBake]'s.
	Darkness []float32
	Side     int32
	// FromPicture takes a pixel (x, y, 1) to a texel (u·w, v·w, w), where w is positive if the floor shows.
	FromPicture raster.Rows
	// WorldFromTexel takes (u, v, 0) to a position.
	WorldFromTexel raster.Rows
	// Corner is the picture's last pixel. The darkness ends within 1/Fade pixels of its sides.
	Corner, Fade math3d.Vec2
}

// Misses reports whether the ground is sure not to show in a tile.
func (g *Ground) Misses(t *raster.Tile) bool {
	reach := math3d.V4(-1, -1, -1, -1)
	for k := range 4 {
		p := g.FromPicture.Vector(vec3{X: float32(t.X + k%2*raster.Size), Y: float32(t.Y + k/2*raster.Size), Z: 1})
		far := float32(p.Z * float32(g.Side))
		reach = math3d.V4(max(reach.X, p.X), max(reach.Y, p.Y), max(reach.Z, far-p.X), max(reach.W, far-p.Y))
	}
	return min(reach.X, reach.Y, reach.Z, reach.W) <= 0
}

// over darkens the background of the picture's pixel (x, y).
func (g *Ground) over(back math3d.Vec4, s *Scene, x, y float32) math3d.Vec4 {
	p := g.FromPicture.Vector(vec3{X: x, Y: y, Z: 1})
	inside := lanes.Min(p.X, p.Y) > 0 && lanes.Max(p.X, p.Y) < p.Z*float32(g.Side)
	if lanes.Any(inside) {
		texel := p.Scale(1 / p.Z)
		darkness := float32(readSlab(g.Darkness, g.Side, texel.X, texel.Y) * fadeInside(x, y, g.Corner, g.Fade))
		if s.Fog.End > 0 {
			position := g.WorldFromTexel.Point(texel)
			darkness *= s.Fog.Visibility(-position.Dot(s.toEye(position)))
		}
		darkness = lanes.Select(inside, darkness, 0)
		back = back.Scale(1 - darkness).Add(math3d.Vec4{W: darkness})
	}
	return back
}

// fadeInside is 0 outside a rectangle from the origin to a corner, and rises to 1 inside, at some rates.
func fadeInside(x, y float32, corner, rates math3d.Vec2) float32 {
	return float32(smoothstep(float32((lanes.Min(x, corner.X-x)+0.5)*rates.X)) * smoothstep(float32((lanes.Min(y, corner.Y-y)+0.5)*rates.Y)))
}

// A GroundBake works out the darkness of a floor, with as many texels as the nearest slab.
type GroundBake struct {
	Slabs
	// FromTexel takes (u, v, 0) to an offset from the floor's center, and PictureFromTexel to the
	// picture space of the slabs.
	FromTexel, PictureFromTexel raster.Rows
	Up                          vec3
	// Fade is one over the number of texels, along each side, within which the darkness ends.
	Fade     math3d.Vec2
	Darkness []float32
	light    []float32 // all that reaches the floor. Until the end, Darkness is what it loses.
}

// Start leaves the floor with an even light that casts no shadow.
func (g *GroundBake) Start(side int32, ambient float32) {
	g.Clear(side)
	if len(g.light) != len(g.cover[0]) {
		g.light, g.Darkness = make([]float32, len(g.cover[0])), make([]float32, len(g.cover[0]))
	}
	clear(g.Darkness)
	for i := range g.light {
		g.light[i] = ambient
	}
}

// LightOnFloor splits the environment's light on a floor into that of a main light, if it has a
// direction, and the rest.
func (s *Scene) LightOnFloor(up vec3, key Light) (main Light, rest float32) {
	diffuse, lit := s.Environment.Specular(s.toEnvironment(up), 1), Scene{Key: key}
	all := float32(math.Pi * luminance(diffuse))
	direct := float32(all * lit.keyShare(up, diffuse))
	return Light{Toward: key.Toward, Radiance: gray(direct / max(up.Dot(key.Toward), 1e-6))}, all - direct
}

// hidden returns what the blurred slabs hold for a texel of the floor.
func (g *GroundBake) hidden(texel vec3) float32 {
	p, middle := g.PictureFromTexel.Point(texel), float32(float32(g.Side-1)/2)
	overW := 1 / mix(1, p.Z, g.Perspective)
	return lanes.Select(overW > 0, readSlab(g.blurred[0], g.Side, mad(p.X, overW, middle), mad(p.Y, overW, middle)), 0)
}

// LightGround adds a light, whose position is measured from the floor's center, to a row. If it is
// shadowed, the slabs are those that it sees.
//
//lanes:kernel LightGround
func lightGroundLanes(g *GroundBake, l *Light, y int, shadowed bool) {
	for x := range lanes.Each(int(g.Side)) {
		at, texel := x+int(slabIndex(g.Side, 0, int32(y))), vec3{X: float32(x), Y: float32(y)}
		toward, share := l.incidence(g.FromTexel.Point(texel))
		light := lanes.Clamp(share*luminance(l.Radiance)*dot(toward, g.Up), 0, 1e30)
		g.light[at] += light
		if shadowed {
			g.Darkness[at] = mad(light, g.hidden(texel), g.Darkness[at])
		}
	}
}

// FinishGround completes a row of the darkness, with slabs of the contact.
//
//lanes:kernel FinishGround
func finishGroundLanes(g *GroundBake, y int) {
	for x := range lanes.Each(int(g.Side)) {
		at, texel := x+int(slabIndex(g.Side, 0, int32(y))), vec3{X: float32(x), Y: float32(y)}
		fade := fadeInside(texel.X, texel.Y, math3d.Vec2{X: float32(g.Side - 1), Y: float32(g.Side - 1)}, g.Fade)
		g.Darkness[at] = mix(saturate(g.Darkness[at]/g.light[at]), 1, g.hidden(texel)) * fade
	}
}

// CatchShadows makes a batch of white floor black, with the light that it loses as its alpha. That is
// for hard shadows, which are finer than a bake.
func (b *Batch) CatchShadows(s *Scene, m *Material, mesh *Mesh) {
	b.Illuminate(s, m, mesh, false)
	b.saved = b.Light
	b.Illuminate(s, m, mesh, true)
	darken(b)
}

//lanes:kernel darken
func darkenLanes(b *Batch) {
	for i := range lanes.Each(b.Len) {
		b.Slots[Alpha][i] = saturate(1 - luminance(b.Light.At(i))/luminance(b.saved.At(i)))
		b.Light.Set(i, vec3{})
	}
}
