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
		if radius := gaussian.Cutoff * max(scale.X, scale.Y, scale.Z); radius > 0 && radius < infinity {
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

// A crossing is where a ray passes the densest place of a splat.
type crossing struct {
	Hit
	order, alpha float64
}

// splatHit returns where the splats along a segment have become half opaque, if they do. They add up
// in the order of their centers, as in a picture.
func (s Snapshot) splatHit(segment Segment, f *Filter) Hit {
	var all []crossing
	s.Search(f, &segment.Far, (&cone{Segment: segment}).distance, func(b *Body) {
		for _, scan := range b.Geometry.scans {
			all = scan.appendCrossings(all, b, segment)
		}
	})
	slices.SortFunc(all, func(a, b crossing) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.Body.Slot, b.Body.Slot), a.Primitive-b.Primitive, a.Triangle-b.Triangle)
	})
	passed := 1.0
	for _, c := range slices.Compact(all) { // a center may be in several cells
		passed = float64(passed * (1 - c.alpha))
		if passed <= gaussian.Solid {
			return c.Hit
		}
	}
	return Hit{}
}

func (s *scan) appendCrossings(all []crossing, b *Body, segment Segment) []crossing {
	classes, tint := s.sizeClasses(), cmp.Or(b.Override(s.primitive).Tint, render.RGB(1, 1, 1))
	// In the ray's space, it is the Z axis.
	rayFromWorld := math3d.Rotation(math3d.LookRotation(segment.Direction.Neg(), math3d.V3(0, 1, 0)).Inverse())
	m := rayFromWorld.Mul(b.WorldFromMesh)
	stretch := math3d.V2(math3d.V3(m[0], m[4], m[8]).Len(), math3d.V3(m[1], m[5], m[9]).Len()).Len() // at most, across the ray
	for k := range classes {
		class := &classes[k]
		tube := cone{Segment: segment, Tolerance: Tolerance{Radius: class.radius * stretch}}
		tube.Far += tube.Radius
		for number, center := range b.Within(&class.centers, tube.OverlapsBox) {
			i, offset := class.splats[number], rayFromWorld.Vector(center.A.Sub(segment.Origin))
			if math3d.V2(offset.X, offset.Y).Len() > tube.Radius {
				continue
			}
			a := gaussian.Axes(s.splats.Scales[i], s.splats.Rotations[i])
			square, distance := closestApproach(fmath.Widen(offset), m.Vector(a[0]), m.Vector(a[1]), m.Vector(a[2]))
			if !(square <= gaussian.Cutoff*gaussian.Cutoff && offset.Z > 0 && distance >= segment.Near && distance <= segment.Far) {
				continue
			}
			if alpha := float64(float64(min(s.splats.Opacities[i]*tint.A, 1)) * fmath.Exp(-square/2)); alpha >= gaussian.Faintest {
				hit := Hit{b, s.primitive, int(i), distance, segment.At(distance), math3d.V3(1, 0, 0), render.Points}
				all = append(all, crossing{hit, float64(offset.Z), alpha})
			}
		}
	}
	return all
}

// closestApproach returns the least squared Mahalanobis distance from the Z axis to a splat with a center
// and three axes, and the Z where that is. It inverts only the splat's outline, so a flat one will do.
func closestApproach(center fmath.Vec3, a, b, c math3d.Vec3) (square float64, z float32) {
	xs, ys, zs := fmath.Widen(math3d.V3(a.X, b.X, c.X)), fmath.Widen(math3d.V3(a.Y, b.Y, c.Y)), fmath.Widen(math3d.V3(a.Z, b.Z, c.Z))
	// In the space where the splat is a unit ball, the axis runs along this.
	along := xs.Cross(ys)
	nearest := ys.Scale(center.X).Sub(xs.Scale(center.Y)).Cross(along).Scale(-1 / along.Dot(along))
	return nearest.Dot(nearest), float32(center.Z + zs.Dot(nearest))
}
