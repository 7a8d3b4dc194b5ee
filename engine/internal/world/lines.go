package world

import "github.com/facet/facet/math3d"

// A Tolerance says how near a ray must pass a line or a point to hit it: within Radius, plus Spread
// times the distance along the ray.
type Tolerance struct{ Radius, Spread float32 }

// lineAndPointHits passes a segment's hits on lines and points to take, which may shorten it. One may
// come more than once.
func (s Snapshot) lineAndPointHits(segment Segment, f *Filter, take func(Hit) (far float32)) {
	k := cone{segment, f.LinesAndPoints}
	s.search(f, &k.Far, k.distance, func(b *Body) {
		list := &b.Geometry.LinesAndPoints
		for number, t := range b.Within(list, k.overlaps) {
			if hit, ok := k.meet(t, f.Sections); ok {
				hit.Primitive, hit.Triangle = list.Locate(number)
				hit.Body, hit.Topology = b, b.Geometry.topologies[hit.Primitive]
				if b.scan(hit.Primitive) == nil {
					k.Far = take(hit)
				}
			}
		}
	})
}

// A cone is a segment with a tolerance.
type cone struct {
	Segment
	Tolerance
}

func (t Tolerance) radiusAt(distance float32) float32 { return t.Radius + float32(t.Spread*distance) }

// distance returns a bound below which the cone meets nothing in b.
func (k *cone) distance(b math3d.Box) float32 {
	farthest := b.Max.Sub(k.Origin).Max(k.Origin.Sub(b.Min)).Len()
	slack := float32((farthest + k.Origin.Len()) / (1 << 20))
	if enter, _, ok := k.IntersectBox(b.Grow(k.radiusAt(farthest) + slack)); ok {
		return enter
	}
	return infinity
}

func (k *cone) overlaps(b math3d.Box) bool { return k.distance(b) <= k.Far }

// meet returns the hit on the line from t.A to t.B, which may be a point, where it is nearest the ray.
func (k *cone) meet(t math3d.Triangle, sections []math3d.Plane) (Hit, bool) {
	line, ray := math3d.Line3Through(t.A, t.B), math3d.Line3(k.Ray)
	from, to := float32(0), float32(1)
	for _, section := range sections {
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
