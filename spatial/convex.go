package spatial

import (
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Convex is a convex polyhedron, such as a frustum, as a [Shape]. It need not be bounded.
//
// Its test against a box has the three steps of the triangle's: the polyhedron's own box, then each
// face from one side, then the silhouette edges of its views along X, Y and Z.
type Convex struct {
	faces []math3d.Plane
	sides []halfSpace // the faces, the silhouette edges drawn out along their views, and its own box
}

// halfSpace is the points p where normal·p + d ≥ 0.
type halfSpace struct {
	normal fmath.Vec3
	d      float64
}

var axes = [3]fmath.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

// NewConvex returns the space that is inside all the planes. For a frustum f, pass f[:]...
func NewConvex(planes ...math3d.Plane) *Convex {
	c := &Convex{faces: slices.Clone(planes)}
	for _, p := range planes {
		c.sides = append(c.sides, halfSpace{fmath.Widen(p.Normal), float64(p.D)})
	}
	faces := c.sides
	var outlines [3][]halfSpace
	for i, f := range faces {
		for _, g := range faces[:i] {
			if !shareEdge(f, g, faces) {
				continue
			}
			for view, axis := range axes {
				if side, ok := silhouette(f, g, axis); ok {
					outlines[view] = append(outlines[view], side)
				}
			}
		}
	}
	for view, outline := range outlines {
		c.sides = append(c.sides, outline...)
		for _, f := range faces {
			if f.normal.Dot(axes[view]) == 0 {
				outline = append(outline, f)
			}
		}
		c.bound(outline, axes[(view+1)%3], axes[(view+2)%3])
	}
	return c
}

// shareEdge reports whether f and g meet at a point that the faces do not cut off. It errs towards
// true, which costs only time.
func shareEdge(f, g halfSpace, faces []halfSpace) bool {
	along := f.normal.Cross(g.normal)
	if along == (fmath.Vec3{}) {
		return true
	}
	point := f.normal.Scale(g.d).Sub(g.normal.Scale(f.d)).Cross(along).Scale(1 / along.Dot(along))
	from, to := math.Inf(-1), math.Inf(1)
	for _, h := range faces {
		depth := h.normal.Dot(point) + h.d + float64(trace.Padding*h.normal.Len()*point.Len())
		switch rate := h.normal.Dot(along); {
		case h == f || h == g:
		case rate > 0:
			from = max(from, -depth/rate)
		case rate < 0:
			to = min(to, -depth/rate)
		case depth < 0:
			return false
		}
	}
	return from <= to
}

// silhouette blends f and g into the half-space through their edge that runs along axis. There is
// one only if, seen along axis, one of them faces the viewer and the other faces away.
func silhouette(f, g halfSpace, axis fmath.Vec3) (halfSpace, bool) {
	a, b := f.normal.Dot(axis), g.normal.Dot(axis)
	if !(a*b < 0) {
		return halfSpace{}, false
	}
	a, b = math.Abs(a), math.Abs(b)
	return halfSpace{f.normal.Scale(b).Add(g.normal.Scale(a)), float64(f.d*b) + float64(g.d*a)}, true
}

// bound adds c's two ends along one axis, as the silhouette of an outline seen along the other.
func (c *Convex) bound(outline []halfSpace, other, axis fmath.Vec3) {
	below, above := halfSpace{axis, math.Inf(1)}, halfSpace{axis.Scale(-1), math.Inf(1)}
	for i, f := range outline {
		for _, g := range outline[:i] {
			side, _ := silhouette(f, g, other)
			switch rate, noise := side.normal.Dot(axis), 0x1p-30*f.normal.Len()*g.normal.Len(); {
			case rate > noise: // which is all that the blend of two opposite sides gives
				below.d = min(below.d, side.d/rate)
			case rate < -noise:
				above.d = min(above.d, side.d/-rate)
			}
		}
	}
	c.sides = append(c.sides, below, above)
}

// OverlapsBox reports whether c and box share a point, to within a millionth of the size of the
// box's coordinates. Unlike a test of the faces alone, it knows a box that lies just off an edge.
// If the planes leave no space at all, it may still be true.
func (c *Convex) OverlapsBox(box math3d.Box) bool {
	if box.IsEmpty() {
		return false
	}
	box = box.Grow(float32(trace.Padding * trace.Longest(box.Min.Abs().Max(box.Max.Abs()))))
	lo, hi := fmath.Widen(box.Min), fmath.Widen(box.Max)
	center, half := lo.Add(hi).Scale(0.5), hi.Sub(lo).Scale(0.5)
	for _, side := range c.sides {
		if side.normal.Dot(center)+side.d+side.normal.Abs().Dot(half) < 0 {
			return false
		}
	}
	return true
}

// OverlapsTriangle reports whether clipping t to c leaves anything.
func (c *Convex) OverlapsTriangle(t math3d.Triangle) bool {
	var scratch [2][16]math3d.Vec3
	polygon := []math3d.Vec3{t.A, t.B, t.C}
	for i, face := range c.faces {
		polygon = face.ClipPolygon(scratch[i%2][:0], polygon)
	}
	return len(polygon) > 0 && t.IsFinite()
}
