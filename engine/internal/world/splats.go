package world

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// A scan is a primitive of Gaussian splats, as rays see it.
type scan struct {
	primitive int
	centers   []math3d.Vec3
	splats    render.Splats
	classes   derived.Cache[[]sizeClass]
}

// scan returns a primitive's splats, or nil if it has none.
func (b *Body) scan(primitive int) *scan {
	if i := slices.IndexFunc(b.Geometry.scans, func(s *scan) bool { return s.primitive == primitive }); i >= 0 {
		return b.Geometry.scans[i]
	}
	return nil
}

// A sizeClass indexes the centers of the splats that reach up to radius, and over half as far. A ray
// that meets one passes its center within that radius.
type sizeClass struct {
	radius  float32
	splats  []uint32
	centers spatial.Mesh
}

// AppendIndices appends the indices that rays search: the triangles', and the splats'.
func (g *Geometry) AppendIndices(indices []*spatial.Mesh) []*spatial.Mesh {
	indices = append(indices, &g.Triangles)
	for _, s := range g.scans {
		for k := range s.sizeClasses() {
			indices = append(indices, &s.sizeClasses()[k].centers)
		}
	}
	return indices
}

func (s *scan) sizeClasses() []sizeClass {
	classes, _ := s.classes.Get(context.Background(), 0, s.classify) // it cannot end
	return *classes
}

func (s *scan) classify(classes *[]sizeClass) error {
	byExponent := map[int][]uint32{}
	for i, scale := range s.splats.Scales {
		scale = scale.Abs()
		if radius := gaussian.Cutoff * max(scale.X, scale.Y, scale.Z, 1e-30); radius < infinity {
			_, exponent := math.Frexp(float64(radius))
			byExponent[exponent] = append(byExponent[exponent], uint32(i))
		}
	}
	*classes = make([]sizeClass, len(byExponent))
	for i, exponent := range slices.Sorted(maps.Keys(byExponent)) {
		c := &(*classes)[i]
		c.radius, c.splats = float32(math.Ldexp(1, exponent)), byExponent[exponent]
		c.centers.Add(s.centers, c.splats, 1)
	}
	return nil
}

// A Sight is an engine.Sight.
type Sight struct {
	forward math3d.Vec3
	pixel   Tolerance
}

// NewSight returns that of a picture with a direction and a pixel's size.
func NewSight(forward math3d.Vec3, pixel Tolerance) Sight { return Sight{forward, pixel} }

// A crossing is where a ray passes the densest place of a splat.
type crossing struct {
	Hit
	order float32
	alpha float64
}

// splatHit returns where the splats along a segment have become half opaque, if they do. They add up
// in the order of their centers, as in a picture.
func (s Snapshot) splatHit(segment Segment, f *Filter) Hit {
	sight := f.Sight
	if sight.forward.Dot(segment.Direction) < 0.25 { // there is none, or it is a fisheye's
		sight.forward = segment.Direction
	}
	// Blur takes a splat less than two pixels farther.
	k := cone{Segment: segment, Tolerance: Tolerance{float32(2 * sight.pixel.Radius), float32(2 * sight.pixel.Spread)}}
	var all []crossing
	s.search(f, &k.Far, k.distance, func(b *Body) {
		for _, scan := range b.Geometry.scans {
			all = scan.appendCrossings(all, b, k, sight)
		}
	})
	slices.SortFunc(all, func(a, b crossing) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Body.Slot, b.Body.Slot), a.Primitive-b.Primitive, a.Triangle-b.Triangle)
	})
	passed := 1.0
	for _, c := range slices.Compact(all) { // a center may be in several cells
		passed *= 1 - c.alpha
		if passed <= gaussian.Solid {
			return c.Hit
		}
	}
	return Hit{}
}

func (s *scan) appendCrossings(all []crossing, b *Body, ray cone, sight Sight) []crossing {
	classes, tint := s.sizeClasses(), cmp.Or(b.Override(s.primitive).Tint, render.RGB(1, 1, 1))
	// The view's space has Z forward.
	viewFromWorld := math3d.Rotation(math3d.LookRotation(sight.forward.Neg(), math3d.V3(0, 1, 0)).Inverse())
	m, direction := viewFromWorld.Mul(b.WorldFromMesh), viewFromWorld.Vector(ray.Direction)
	var stretch float32 // of lengths, at most
	for _, axis := range [3]math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		stretch = math3d.V2(stretch, m.Vector(axis).Len()).Len()
	}
	for k := range classes {
		class, wider := &classes[k], ray
		wider.Radius += float32(class.radius * stretch)
		wider.Far += wider.Radius
		for number, center := range b.Within(&class.centers, wider.overlaps) {
			i, at := class.splats[number], viewFromWorld.Vector(center.A.Sub(ray.Origin))
			if at.Z <= 0 || at.Cross(direction).Len() > wider.radiusAt(at.Dot(direction)) {
				continue
			}
			falloff, distance := s.cross(i, &m, fmath.Widen(at), fmath.Widen(direction), sight.pixel)
			alpha := float64(float64(min(s.splats.Opacities[i]*tint.A, 1)) * falloff)
			if alpha >= gaussian.Faintest && distance >= ray.Near && distance <= ray.Far {
				hit := Hit{b, s.primitive, int(i), distance, ray.At(distance), math3d.V3(1, 0, 0), render.Points}
				all = append(all, crossing{hit, lanes.Select(s.splats.SortByDistance && sight.pixel.Radius == 0, at.Len(), at.Z), alpha})
			}
		}
	}
	return all
}

// cross returns the share of its opacity that splat i has for a ray from the origin of the view's space,
// and the distance of its densest place along that. It projects the splat as a picture does, so the two
// agree. Only the outline's covariance is inverted, so a flat splat will do.
func (s *scan) cross(i uint32, viewFromMesh *math3d.Mat4, center, direction fmath.Vec3, pixel Tolerance) (falloff float64, distance float32) {
	axes := gaussian.Axes(s.splats.Scales[i], s.splats.Rotations[i])
	a, b, c := viewFromMesh.Vector(axes[0]), viewFromMesh.Vector(axes[1]), viewFromMesh.Vector(axes[2])
	xs, ys, zs := fmath.Widen(math3d.V3(a.X, b.X, c.X)), fmath.Widen(math3d.V3(a.Y, b.Y, c.Y)), fmath.Widen(math3d.V3(a.Z, b.Z, c.Z))
	perspective := lanes.Select(pixel.Spread > 0, 1/center.Z, 0)
	xs, ys = xs.Sub(zs.Scale(center.X*perspective)), ys.Sub(zs.Scale(center.Y*perspective))
	width := pixel.radiusAt(float32(center.Z))
	blur, offset := float64(gaussian.Blur(s.splats.Antialiased)*width*width), direction.Scale(center.Z/direction.Z).Sub(center)

	area, xx, xy, yy := xs.Cross(ys), xs.Dot(xs)+blur, xs.Dot(ys), ys.Dot(ys)+blur
	determinant := area.Dot(area) + float64(blur*(xx+yy-blur))
	solved := fmath.Vec3{X: yy, Y: -xy}.Scale(offset.X).Add(fmath.Vec3{X: -xy, Y: xx}.Scale(offset.Y)).Scale(1 / determinant)
	square := solved.Dot(offset) // of the Mahalanobis distance
	if !(square <= gaussian.Cutoff*gaussian.Cutoff) {
		return 0, 0
	}
	falloff = fmath.Exp(-square / 2)
	if s.splats.Antialiased {
		falloff *= math.Sqrt(area.Dot(area) / determinant)
	}
	deeper := solved.Dot(fmath.Vec3{X: zs.Dot(xs), Y: zs.Dot(ys)})
	deeper /= max(1-float64(deeper*perspective), 0.5) // in perspective, a plane's inverse depth is linear
	return falloff, float32((center.Z + deeper) / direction.Z)
}
