package math3d

import (
	"math/rand/v2"
	"testing"
)

type whole [3]int64

func (v whole) sub(w whole) whole { return whole{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }
func (v whole) dot(w whole) int64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }
func (v whole) cross(w whole) whole {
	return whole{v[1]*w[2] - v[2]*w[1], v[2]*w[0] - v[0]*w[2], v[0]*w[1] - v[1]*w[0]}
}

// separated looks, in integers, for an axis that parts two triangles. The candidates are normal to
// any two of their edges and the coordinate axes, which covers flat and degenerate pairs too.
func separated(t, u [3]whole) bool {
	edges := []whole{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	for i := range 3 {
		edges = append(edges, t[i].sub(t[(i+1)%3]), u[i].sub(u[(i+1)%3]))
	}
	for i, e := range edges {
		for _, f := range edges[:i] {
			n := e.cross(f)
			a, b, c, p, q, r := n.dot(t[0]), n.dot(t[1]), n.dot(t[2]), n.dot(u[0]), n.dot(u[1]), n.dot(u[2])
			if max(a, b, c) < min(p, q, r) || max(p, q, r) < min(a, b, c) {
				return true
			}
		}
	}
	return false
}

func TestTrianglesOverlapAsSeparatingAxesSay(t *testing.T) {
	random, overlaps := rand.New(rand.NewPCG(5, 6)), [3]int{}
	const rounds = 60_000
	for round := range rounds {
		var corners [6]whole
		var at [6]Vec3
		side, scale := 2+random.Int64N(8), [...]float32{1, 0x1p-60, 0x1p60}[random.IntN(3)]
		for i := range corners {
			c := whole{random.Int64N(side), random.Int64N(side), random.Int64N(side)}
			c[2] = [...]int64{c[2], 1, c[0] - 2*c[1]}[round%3] // anywhere, in a level plane, in a sloped one
			corners[i], at[i] = c, V3(float32(c[0]), float32(c[1]), float32(c[2])).Scale(scale)
		}
		a, b := Triangle{at[0], at[1], at[2]}, Triangle{at[3], at[4], at[5]}
		want := !separated([3]whole(corners[:3]), [3]whole(corners[3:]))
		if a.Overlaps(b) != want {
			t.Fatalf("%v, times %g: overlap is %v", corners, scale, !want)
		}
		if want {
			overlaps[round%3]++
		}
	}
	for _, count := range overlaps {
		equal(t, "both answers came up often", count > rounds/30 && count < rounds*3/10, true)
	}
	equal(t, "a NaN overlaps", Triangle{A: V3(nan, 0, 0)}.Overlaps(Triangle{}), false)
}

func TestNoPointsOfTwoTrianglesAreNearerThanTheirClosest(t *testing.T) {
	d := newDice()
	for range 300 {
		a, b := d.triangle(), d.triangle().Transform(Translation(d.vec()))
		p, q := a.ClosestPoints(b)
		// Both are convex, so points that are each other's nearest are the nearest of all.
		onA, _ := a.ClosestPoint(q)
		onB, _ := b.ClosestPoint(p)
		near(t, "the first point", p, onA)
		near(t, "the second point", q, onB)
		equal(t, "they meet", p.Sub(q).Len() < 1e-6, a.Overlaps(b))
	}
}
