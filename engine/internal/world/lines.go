package world

import (
	"slices"

	"github.com/facet/facet/math3d"
)

// A Tolerance says how near a ray must pass a line or a point to hit it: within Radius, plus Spread
// times the distance along the ray.
type Tolerance struct{ Radius, Spread float32 }

// lineAndPointHits passes a segment's hits on lines and points to take, which may shorten it.
func (s Snapshot) lineAndPointHits(segment Segment, f *Filter, take func(Hit) (far float32)) {
	k := &cone{segment, f.LinesAndPoints, slices.Clone(f.Sections)}
	s.Search(f, &k.Far, k.distance, func(b *Body) {
		list := &b.Geometry.LinesAndPoints
		if list.Len() == 0 {
			return
		}
		for _, number := range list.Index().Overlap(nil, b.WorldFromMesh, k) {
			if hit, ok := k.meet(list.Triangle(number).Transform(b.WorldFromMesh)); ok {
				hit.Body = b
				hit.Primitive, hit.Triangle = list.Locate(number)
				hit.Topology = b.Geometry.topologies[hit.Primitive]
				if b.scan(hit.Primitive) == nil {
					k.Far = take(hit)
				}
			}
		}
	})
}

// A cone is a segment with a tolerance, as a [spatial.Shape] for lines and points.
type cone struct {
	Segment
	Tolerance
	sections []math3d.Plane
}

func (t Tolerance) radiusAt(distance float32) float32 { return t.Radius + float32(t.Spread*distance) }

// distance returns a bound below which the cone meets nothing in b.
func (k *cone) distance(b math3d.Box) float32 {
	farthest := b.Max.Sub(k.Origin).Max(k.Origin.Sub(b.Min)).Len()
	rounding := float32((farthest + k.Origin.Len()) / (1 << 20))
	if enter, _, ok := k.Ray.IntersectBox(b.Grow(k.radiusAt(farthest) + rounding)); ok {
		return enter
	}
	return infinity
}

func (k *cone) OverlapsBox(b math3d.Box) bool { return k.distance(b) <= k.Far }

func (k *cone) OverlapsTriangle(t math3d.Triangle) bool {
	_, ok := k.meet(t)
	return ok
}

// meet returns the hit on the line from t.A to t.B, which may be a point, where it is nearest the ray.
func (k *cone) meet(t math3d.Triangle) (Hit, bool) {
	line, ray := math3d.Line3Through(t.A, t.B), math3d.Line3(k.Ray)
	from, to := float32(0), float32(1)
	for _, section := range k.sections {
		var shown bool
		if from, to, shown = section.ClipLine(line, from, to); !shown {
			return Hit{}, false
		}
	}
	share, _, unique := line.ClosestToLine(ray)
	if !unique && line.Direction.Dot(ray.Direction) < 0 { // seen end on, it shows its nearer end
		share = 1
	}
	share = min(max(share, from), to)
	point := t.A.Lerp(t.B, share)
	distance := ray.ClosestToPoint(point)
	ok := distance >= k.Near && distance <= k.Far && point.Sub(ray.At(distance)).Len() <= k.radiusAt(distance)
	return Hit{Distance: distance, Point: point, Barycentric: math3d.V3(1-share, share, 0)}, ok
}
