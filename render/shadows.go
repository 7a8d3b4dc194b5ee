package render

import (
	"math"
	"slices"
	"unsafe"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// The sides of shadow maps. A smaller map gives a softer edge, which suits a broad light.
const (
	sunMapSide   = 2048
	keyMapSide   = 1024
	spotMapSide  = 1024
	pointMapSide = 512
)

// mapSide shrinks a map with a small picture, which could not show its detail, so that a lower
// resolution makes the whole frame cheaper.
func (r *Renderer) mapSide(full int32) int32 {
	const least = 512
	for longest := max(r.camera.Width, r.camera.Height); longest < 900 && full > least; longest *= 2 {
		full /= 2
	}
	return full
}

// maxShadows is how many lights cast shadows, which bounds their memory. Later ones only shine.
const maxShadows = 16

// cascades are the radii, relative to the casters' diagonal, of the spheres before the eye for
// which a directional light has finer maps.
var cascades = [...]float32{1.0 / 24, 1.0 / 5}

type shadows struct {
	bounds math3d.Box // of the casters
	all    [maxShadows]shade.Shadow
	depths []float32 // of the map being drawn
}

func (s *shadows) bound(casters []Instance) {
	s.bounds = math3d.EmptyBox()
	for i := range casters {
		if c := &casters[i]; c.Mesh != nil && !c.Helper {
			if box := c.Mesh.Bounds().Transform(c.WorldFromMesh); box.Min.IsFinite() && box.Max.IsFinite() {
				s.bounds = s.bounds.Union(box)
			}
		}
	}
}

// diagonal is the casters' size, and 0 if they have none.
func (s *shadows) diagonal() float32 {
	if d := s.bounds.Size().Len(); !s.bounds.IsEmpty() && d < 1e30 {
		return d
	}
	return 0
}

// span returns the range of the casters along a direction, from origin.
func (s *shadows) span(origin, direction math3d.Vec3) (low, high float32) {
	middle, reach := s.bounds.Center().Sub(origin).Dot(direction), s.bounds.Size().Scale(0.5).Dot(direction.Abs())
	return middle - reach, middle + reach
}

func (r *Renderer) drawShadows() {
	if !r.Shadows || r.shadows.diagonal() == 0 {
		return
	}
	s := &r.scene
	for i, l := range r.frame.Lights[:min(len(s.Lights), maxShadows)] {
		shadow := &r.shadows.all[i]
		if l.Kind == DirectionalLight {
			r.castFromAfar(shadow, l.Direction, r.mapSide(sunMapSide))
		} else {
			r.castFromPoint(shadow, l)
		}
		s.Lights[i].Shadow = shadow
	}
	if len(s.Lights) == 0 {
		key := s.Environment.Key
		s.Key = shade.Light{Toward: r.frame.uprightToWorld().Rotate(key.Direction), Radiance: key.Irradiance, Shadow: &r.shadows.all[0]}
		r.castFromAfar(s.Key.Shadow, s.Key.Toward.Neg(), r.mapSide(keyMapSide))
	}
}

func (r *Renderer) castFromAfar(s *shade.Shadow, direction math3d.Vec3, side int32) {
	*s = shade.Shadow{Size: side, Maps: s.Maps[:0], Depths: s.Depths[:0]}
	box, diagonal := r.shadows.bounds, r.shadows.diagonal()
	v := View{Eye: box.Center(), Rotation: math3d.LookRotation(direction, math3d.V3(0, 1, 0)), Near: -diagonal, Far: diagonal}
	right, up := v.Rotation.Rotate(math3d.V3(1, 0, 0)), v.Rotation.Rotate(math3d.V3(0, 1, 0))
	widening := 2 * float32(side) / float32(side-2*shade.ShadowBorder)

	for _, share := range cascades {
		radius := float32(diagonal * share)
		center := r.camera.eye.Sub(r.camera.back.Scale(0.8 * radius))
		if box.ClosestPoint(center).Sub(center).Len() >= radius {
			continue
		}
		// The map moves by whole texels, so that edges do not crawl when the camera moves.
		near, texel := v, radius*widening/float32(side)
		for _, axis := range [...]math3d.Vec3{right, up} {
			near.Eye = near.Eye.Add(axis.Scale(lanes.Floor(center.Sub(v.Eye).Dot(axis)/texel+0.5) * texel))
		}
		near.OrthoHeight = radius * widening
		m := r.addMap(s, near)
		m.Center, m.Radius = center.Sub(r.camera.eye), radius
	}
	_, halfWidth := r.shadows.span(v.Eye, right)
	_, halfHeight := r.shadows.span(v.Eye, up)
	v.OrthoHeight = max(halfWidth, halfHeight, diagonal/1024) * widening
	r.addMap(s, v)
}

// widestSpot is the greatest cone that one map serves well.
const widestSpot = math.Pi / 3

func (r *Renderer) castFromPoint(s *shade.Shadow, l PlacedLight) {
	*s = shade.Shadow{Perspective: 1, Size: r.mapSide(spotMapSide), Maps: s.Maps[:0], Depths: s.Depths[:0]}
	look := func(direction math3d.Vec3, halfAngle float64) {
		slope := fmath.Tan(halfAngle) * float64(s.Size) / float64(s.Size-2*shade.ShadowBorder)
		r.addMap(s, View{
			Eye: l.Position, Rotation: math3d.LookRotation(direction, math3d.V3(0, 1, 0)), FOV: float32(2 * fmath.Atan2(slope, 1)),
			Near: r.shadows.diagonal() / (1 << 16), Far: float32(math.Inf(1)),
		})
	}
	if l.Kind == SpotLight && l.OuterCone > 0 && l.OuterCone <= widestSpot {
		look(l.Direction, float64(l.OuterCone))
		return
	}
	s.Cube, s.Size = true, pointMapSide
	for _, face := range [...]math3d.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
		look(face, math.Pi/4)
	}
}

// addMap draws the casters' depths as a view sees them.
func (r *Renderer) addMap(s *shade.Shadow, v View) *shade.ShadowMap {
	side := int(s.Size)
	l := newLens(v, side, side)
	m := shade.ShadowMap{FromWorld: l.from(r.camera.eye), Texel: 1 / l.scale}
	m.DepthA, m.DepthB = l.DepthMapping(0)
	s.Maps, s.Depths = append(s.Maps, m), slices.Grow(s.Depths, side*side)[:len(s.Depths)+side*side]
	r.shadows.depths = s.Depths[len(s.Depths)-side*side:]
	r.run(pass{lens: l, parts: r.casters, cutoff: 0.5, finish: func(w *worker) { w.storeDepths(w.shadows.depths) }})
	return &s.Maps[len(s.Maps)-1]
}

// storeDepths puts a whole tile's depths into a map, with 0 where there is no surface.
func (w *worker) storeDepths(depths []float32) {
	t := &w.tile
	for y := range raster.Size {
		row := depths[(t.Y+y)*t.Width+t.X:][:raster.Size]
		if len(w.shown) == 0 {
			clear(row)
			continue
		}
		from := w.solid[0].Depth[raster.Index(0, y):]
		for x := range raster.Blocks {
			*(*[4]int32)(unsafe.Pointer(&row[4*x])) = [4]int32(from[16*x:])
		}
	}
}
