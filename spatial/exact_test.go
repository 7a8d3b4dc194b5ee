package spatial

// Geometry on integers, to judge the floating-point tests by. Coordinates stay within 2¹⁸, so no
// product overflows.

import (
	"math"
	"slices"

	"github.com/facet/facet/math3d"
)

type point struct{ x, y, z int64 }

func (p point) sub(q point) point { return point{p.x - q.x, p.y - q.y, p.z - q.z} }
func (p point) dot(q point) int64 { return p.x*q.x + p.y*q.y + p.z*q.z }
func (p point) vec() math3d.Vec3  { return v3(float32(p.x), float32(p.y), float32(p.z)) }

func (p point) cross(q point) point {
	return point{p.y*q.z - p.z*q.y, p.z*q.x - p.x*q.z, p.x*q.y - p.y*q.x}
}

type (
	exactTriangle [3]point
	exactBox      [2]point
)

func (t exactTriangle) triangle() math3d.Triangle { return tri(t[0].vec(), t[1].vec(), t[2].vec()) }
func (b exactBox) box() math3d.Box                { return math3d.Box{Min: b[0].vec(), Max: b[1].vec()} }
func (b exactBox) corner(i int) point             { return point{b[i&1].x, b[i>>1&1].y, b[i>>2].z} }

func (b exactBox) grow(by int64) exactBox {
	return exactBox{b[0].sub(point{by, by, by}), b[1].sub(point{-by, -by, -by})}
}

func (d dice) point(reach int64) point {
	return point{d.Int64N(2*reach+1) - reach, d.Int64N(2*reach+1) - reach, d.Int64N(2*reach+1) - reach}
}

// exactTriangle returns a segment, a point or a triangle flat in some view, a third of the time.
func (d dice) exactTriangle(reach int64) exactTriangle {
	t := exactTriangle{d.point(reach), d.point(reach), d.point(reach)}
	switch step := d.point(reach / 4); d.IntN(15) {
	case 0, 1:
		t[1], t[2] = t[0].sub(step), t[0].sub(step).sub(step).sub(step)
	case 2:
		t[d.IntN(3)] = t[d.IntN(3)]
	case 3:
		t[1], t[2] = t[0], t[0]
	case 4:
		t[1].x, t[1].y = t[0].x, t[0].y
	}
	return t
}

func (d dice) exactBox(reach int64) exactBox {
	lo := d.point(reach / 2)
	return exactBox{lo, lo.sub(point{-1 - d.Int64N(reach), -1 - d.Int64N(reach), -1 - d.Int64N(reach)})}
}

// hullOverlaps is the separating-axis theorem for the convex hull of some points. It tries the
// box's normals, that of every three points, and each line between two points across each of the
// box's edges. For a triangle these are the 13 axes.
func (b exactBox) hullOverlaps(points ...point) bool {
	units := []point{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	axes := append(make([]point, 0, 25), units...)
	for i, p := range points {
		for j, q := range points[:i] {
			for _, unit := range units {
				axes = append(axes, q.sub(p).cross(unit))
			}
			for _, r := range points[:j] {
				axes = append(axes, q.sub(p).cross(r.sub(p)))
			}
		}
	}
	return !slices.ContainsFunc(axes, func(axis point) bool {
		var above, below int
		lo, hi := int64(math.MaxInt64), int64(math.MinInt64)
		for i := range 8 {
			at := axis.dot(b.corner(i))
			lo, hi = min(lo, at), max(hi, at)
		}
		for _, p := range points {
			if at := axis.dot(p); at > hi {
				above++
			} else if at < lo {
				below++
			}
		}
		return max(above, below) == len(points)
	})
}

// bruteForceOverlaps looks for a vertex in the box, a triangle's edge through a face of the box, or
// an edge of the box through the triangle. The box must not be flat.
func (b exactBox) bruteForceOverlaps(t exactTriangle) bool {
	for _, p := range t {
		if b.box().Contains(p.vec()) {
			return true
		}
	}
	for i := range 8 {
		for axis := range 3 {
			corner, along, across := b.corner(i), b.corner(i^1<<axis), b.corner(i^1<<((axis+1)%3))
			halfFace := exactTriangle{corner, along, across}
			if t.piercedBy(corner, along) ||
				halfFace.piercedBy(t[0], t[1]) || halfFace.piercedBy(t[1], t[2]) || halfFace.piercedBy(t[2], t[0]) {
				return true
			}
		}
	}
	return false
}

// piercedBy reports whether the segment from p to q meets t, and does not lie in its plane.
func (t exactTriangle) piercedBy(p, q point) bool {
	side := func(a, b, c, d point) int64 { return min(max(b.sub(a).cross(c.sub(a)).dot(d.sub(a)), -1), 1) }
	u, v, w := side(p, q, t[0], t[1]), side(p, q, t[1], t[2]), side(p, q, t[2], t[0])
	return side(t[0], t[1], t[2], p) != side(t[0], t[1], t[2], q) && (min(u, v, w) >= 0 || max(u, v, w) <= 0)
}
