package solid

import (
	"math"
	"sync"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// A surface is triangles, with a tree that is built when it is first needed.
type surface struct {
	triangles []math3d.Triangle
	bounds    box
	area      float64
	tree      func() tree
}

func newSurface(triangles []math3d.Triangle) *surface {
	s := &surface{triangles: triangles, bounds: noBox}
	for _, narrow := range triangles {
		t := widen(narrow)
		s.bounds, s.area = s.bounds.union(t.bounds()), s.area+t.area()
	}
	s.tree = sync.OnceValue(func() tree {
		return newTree(len(triangles), func(i int) box { return new(widen(triangles[i])).bounds() })
	})
	return s
}

// An instance is a surface at a place in the world.
type instance struct {
	*surface
	toWorld, fromWorld affine
	scale              float64 // of volumes; negative in a mirror
	box                box
}

func newInstance(s *surface, worldFromMesh math3d.Mat4) *instance {
	m := affineOf(worldFromMesh)
	return &instance{s, m, m.inverse(), m.determinant(), m.box(&s.bounds)}
}

func inPlace(s *surface) *instance { return newInstance(s, math3d.Identity()) }

// triangle returns one in the world. A mirror keeps its front.
func (in *instance) triangle(i int) triangle {
	t, m := &in.triangles[i], &in.toWorld
	a, b, c := m.point(fmath.Widen(t.A)), m.point(fmath.Widen(t.B)), m.point(fmath.Widen(t.C))
	if in.scale < 0 {
		return triangle{a, c, b}
	}
	return triangle{a, b, c}
}

// worldArea visits the triangles again only if they are stretched unevenly.
func (in *instance) worldArea() (area float64) {
	x, y, z := in.toWorld.rows[0], in.toWorld.rows[1], in.toWorld.rows[2]
	square := x.Dot(x)
	if (vec{X: x.Dot(y), Y: y.Dot(z), Z: z.Dot(x)}).Len()+math.Abs(y.Dot(y)-square)+math.Abs(z.Dot(z)-square) <= 2*rounding*square {
		return float64(in.area * square)
	}
	for i := range in.triangles {
		area += new(in.triangle(i)).area()
	}
	return area
}

// near visits the triangles that may touch a box of the world, and may visit others.
func (in *instance) near(b *box, visit func(i int)) {
	local := in.fromWorld.box(b)
	for i := range in.tree().search(local.touches) {
		visit(i)
	}
}

// A ray is the points origin + t·direction, from t = near on.
type ray struct {
	origin, direction vec
	near              float64
}

// skew is a direction that no model is likely to favor.
var skew = vec{X: 0.4183, Y: 0.5479, Z: 0.7243}.Normalize()

// meets returns a test of whether the ray meets a box. It errs toward yes.
func (r *ray) meets() func(*box) bool {
	o, d := r.origin, vec{X: 1 / r.direction.X, Y: 1 / r.direction.Y, Z: 1 / r.direction.Z}
	return func(b *box) bool {
		t := boxAround(
			vec{X: (b.low.X - o.X) * d.X, Y: (b.low.Y - o.Y) * d.Y, Z: (b.low.Z - o.Z) * d.Z},
			vec{X: (b.high.X - o.X) * d.X, Y: (b.high.Y - o.Y) * d.Y, Z: (b.high.Z - o.Z) * d.Z})
		enter, exit := greater(greater(t.low.X, t.low.Y), greater(t.low.Z, r.near)), lesser(lesser(t.high.X, t.high.Y), t.high.Z)
		return !(enter-exit > math.Abs(exit)*coincident)
	}
}

// A crossing is where a ray passes a triangle. Its step is 1 where the ray leaves, and -1 where it enters.
type crossing struct {
	t              float64
	step, triangle int
}

// cross visits a ray's crossings in no order. One through an edge or a vertex comes just once.
func (in *instance) cross(r ray, visit func(crossing)) {
	r.origin, r.direction = in.fromWorld.point(r.origin), in.fromWorld.vector(r.direction)
	u, v := across(r.direction.Normalize())
	view := affine{rows: [3]vec{u, v, r.direction.Scale(1 / r.direction.Dot(r.direction))}}
	for i := range in.tree().search(r.meets()) {
		t := widen(in.triangles[i])
		a, b, c := view.vector(t[0].Sub(r.origin)), view.vector(t[1].Sub(r.origin)), view.vector(t[2].Sub(r.origin))
		weights := vec{X: b.Cross(c).Z, Y: c.Cross(a).Z, Z: a.Cross(b).Z}
		if step := side(weights.X, b, c); step == side(weights.Y, c, a) && step == side(weights.Z, a, b) {
			if at := weights.Dot(vec{X: a.Z, Y: b.Z, Z: c.Z}) / (weights.X + weights.Y + weights.Z); at >= r.near {
				visit(crossing{at, step, i})
			}
		}
	}
}

// side says on which side of the edge from a to b the origin lies, given their cross product. The
// same edge the other way round always gives the other side.
func side(cross float64, a, b vec) int {
	if cross > 0 || cross == 0 && (a.Y > b.Y || a.Y == b.Y && a.X < b.X) {
		return 1
	}
	return -1
}

// winding returns how many times the closed surface wraps around a point.
func (in *instance) winding(p vec) (winding int) {
	if in.box.touches(&box{p, p}) {
		in.cross(ray{origin: p, direction: skew}, func(c crossing) { winding += c.step })
	}
	return winding
}

// surrounds reports whether another surface lies within this closed one, by a few of its triangles.
func (in *instance) surrounds(other *instance) bool {
	for i := 0; i < len(other.triangles); i += 1 + len(other.triangles)/16 {
		if t := other.triangle(i); in.winding(centerOf(t[:])) == 0 {
			return false
		}
	}
	return true
}

func centerOf(points []vec) (center vec) {
	for _, p := range points[1:] {
		center = center.Add(p.Sub(points[0]))
	}
	return points[0].Add(center.Scale(1 / float64(len(points))))
}

// A crowd is instances under a tree.
type crowd struct {
	instances []*instance
	tree      tree
	box       box
	simple    bool // nothing in it overlaps
}

func newCrowd(instances ...*instance) *crowd {
	c := &crowd{instances: instances, tree: newTree(len(instances), func(i int) box { return instances[i].box }), box: noBox}
	if len(instances) > 0 {
		c.box = c.tree[0].box
	}
	return c
}

// near visits the triangles whose bounds touch a box.
func (c *crowd) near(b box, visit func(*triangle)) {
	var t triangle
	for k := range c.tree.search(b.touches) {
		in := c.instances[k]
		in.near(&b, func(i int) {
			if t = in.triangle(i); new(t.bounds()).touches(&b) {
				visit(&t)
			}
		})
	}
}

// A place names a triangle of a crowd.
type place struct{ instance, triangle int }

// sides returns the winding numbers just behind and in front of a point on a face, within a margin of
// it. Several triangles may lie there and face the same way, of which it returns the first.
func (c *crowd) sides(point, normal vec, margin float64) (behind, front int, first place) {
	first = place{instance: len(c.instances)}
	around := box{point, point}.grown(margin)
	r := ray{point, normal.Add(skew.Scale(0.3)), -margin}
	for k := range c.tree.search(around.touches) {
		c.instances[k].cross(r, func(x crossing) {
			if behind += x.step; x.t > margin {
				front += x.step
			} else if x.step > 0 && (k < first.instance || k == first.instance && x.triangle < first.triangle) {
				first = place{k, x.triangle}
			}
		})
	}
	return behind, front, first
}

// exposes reports whether a point of one of the crowd's triangles is on the outside of their union.
// Where faces coincide, that holds for just one.
func (c *crowd) exposes(at place, point, normal vec, margin float64) bool {
	if c.simple {
		return true
	}
	behind, front, first := c.sides(point, normal, margin)
	return behind > 0 && front <= 0 && first == at
}
