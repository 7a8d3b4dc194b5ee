package polygon

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
)

// An outline has whole coordinates, so that the tests' arithmetic is exact.
type outline [][2]int64

func area(a, b, c [2]int64) int64 { return (b[0]-a[0])*(c[1]-a[1]) - (b[1]-a[1])*(c[0]-a[0]) }

// place lays the outline in the plane that is normal to an axis.
func (o outline) place(axis int) (positions []math3d.Vec3, corners []uint32) {
	for i, p := range o {
		var v [3]float32
		v[(axis+1)%3], v[(axis+2)%3] = float32(p[0]), float32(p[1])
		positions, corners = append(positions, math3d.V3(v[0], v[1], v[2])), append(corners, uint32(i))
	}
	return positions, corners
}

// touching returns two edges that meet where they should not, by where they start.
func (o outline) touching() (i, j int, found bool) {
	on := func(a, b, p [2]int64) bool {
		return area(a, b, p) == 0 && (a[0]-p[0])*(b[0]-p[0])+(a[1]-p[1])*(b[1]-p[1]) <= 0
	}
	for j := range o {
		for i := range j {
			a, b, c, d := o[i], o[i+1], o[j], o[(j+1)%len(o)]
			next, around := j == i+1, (j+1)%len(o) == i
			if area(a, b, c)*area(a, b, d) < 0 && area(c, d, a)*area(c, d, b) < 0 ||
				!next && (on(a, b, c) || on(c, d, b)) || !around && (on(a, b, d) || on(c, d, a)) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// check asserts that the triangles' edges cancel but for the outline's. If none is then wound the
// wrong way, they cover each point as often as the outline winds around it: once, or not at all.
func (o outline) check(t *testing.T, axis int, covered bool) *Triangulator {
	t.Helper()
	var triangulator Triangulator
	positions, corners := o.place(axis)
	triangles := triangulator.Triangulate(t.Context(), positions, corners)
	if len(triangles) != len(o)-2 {
		t.Fatalf("%d corners gave %d triangles", len(o), len(triangles))
	}
	edges := map[[2]int32]int{}
	add := func(a, b int32) { edges[[2]int32{a, b}]++; edges[[2]int32{b, a}]-- }
	for i := range int32(len(o)) {
		add((i+1)%int32(len(o)), i)
	}
	var least, most int64
	for _, c := range triangles {
		add(c[0], c[1])
		add(c[1], c[2])
		add(c[2], c[0])
		a := area(o[c[0]], o[c[1]], o[c[2]])
		least, most = min(least, a), max(most, a)
	}
	for edge, count := range edges {
		if count != 0 {
			t.Fatalf("edge %v is left over: %v", edge, o[:min(len(o), 50)])
		}
	}
	if covered && least < 0 && most > 0 {
		t.Fatalf("triangles wind both ways: %v", o[:min(len(o), 50)])
	}
	return &triangulator
}

func TestOutlinesFromEveryStart(t *testing.T) {
	for name, o := range map[string]outline{
		"dart":            {{0, 0}, {2, 1}, {4, 0}, {2, 4}},
		"points on edges": {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 1}, {0, 2}, {0, 1}},
		"repeated points": {{0, 0}, {0, 0}, {2, 1}, {2, 1}, {2, 1}, {4, 0}, {2, 4}, {0, 0}},
		"spike":           {{0, 0}, {4, 0}, {4, 2}, {9, 2}, {4, 2}, {4, 4}, {2, 1}, {0, 4}},
		"hole":            {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}},
		"two holes": {
			{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {5, 5}, {5, 7}, {7, 7}, {7, 5}, {5, 5},
			{3, 3}, {3, 1}, {1, 1},
		},
		"pinched": {{0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {2, 4}, {2, 2}, {0, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			for range 2 {
				for start := range o {
					slices.Concat(o[start:], o[:start]).check(t, start%3, true)
				}
				slices.Reverse(o)
			}
		})
	}
}

func TestRandomOutlines(t *testing.T) {
	random, simple := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 1000 {
		o, grid := make(outline, 4+random.IntN(30)), int64(8)<<random.IntN(8)
		for i := range o {
			o[i] = [2]int64{random.Int64N(grid), random.Int64N(grid)}
		}
		o.check(t, round%3, false)
		for range 200 { // reversing what lies between two edges that cross untangles them
			i, j, found := o.touching()
			if !found {
				o.check(t, round%3, true)
				simple++
				break
			}
			slices.Reverse(o[i+1 : j+1])
		}
	}
	if simple < 500 {
		t.Errorf("only %d outlines were simple", simple)
	}
}

func TestConvexPolygonsStayFans(t *testing.T) {
	positions, corners := outline{{0, 0}, {9, 0}, {10, 1}, {9, 2}, {0, 2}}.place(2)
	got := new(Triangulator).Triangulate(t.Context(), positions, corners)
	if want := [][3]int32{{0, 1, 2}, {0, 2, 3}, {0, 3, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCornersThatAreNotFinite(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.MaxFloat32} {
		positions, corners := large["comb"](40).place(2)
		positions[7].X = float32(bad)
		if got := new(Triangulator).Triangulate(t.Context(), positions, corners); len(got) != len(corners)-2 {
			t.Errorf("%v: %d triangles of %d corners", bad, len(got), len(corners))
		}
	}
}

func polar(radius, angle float64) [2]int64 {
	return [2]int64{int64(radius * math.Cos(angle)), int64(radius * math.Sin(angle))}
}

// large makes outlines of about n corners on which plain ear clipping is quadratic or worse.
var large = map[string]func(n int) (o outline){
	"comb": func(n int) (o outline) {
		for x := range int64(n / 4) {
			o = append(o, [][2]int64{{2 * x, 1}, {2 * x, 1000}, {2*x + 1, 1000}, {2*x + 1, 1}}...)
		}
		return append(o, [2]int64{int64(n), 0}, [2]int64{0, 0})
	},
	"gear": func(n int) (o outline) {
		for i := range n {
			o = append(o, polar(float64(8e6-i%2*1e5), 2*math.Pi*float64(i)/float64(n)))
		}
		return o
	},
	"spiral": func(n int) (o outline) {
		for i := range n {
			along := float64(min(i, n-1-i)) / float64(n)
			o = append(o, polar(1e6+1e7*along+float64(2*i/n)*1e5, 200*along))
		}
		return o
	},
	"tangle": func(n int) (o outline) {
		random := rand.New(rand.NewPCG(3, 4))
		for range n {
			o = append(o, [2]int64{random.Int64N(1e6), random.Int64N(1e6)})
		}
		return o
	},
}

func TestWorkGrowsWithSize(t *testing.T) {
	for name, build := range large {
		t.Run(name, func(t *testing.T) {
			small, big := build(2000).check(t, 2, name != "tangle"), build(20000).check(t, 2, name != "tangle")
			t.Logf("steps for each corner: %d, then %d", small.tree.steps/2000, big.tree.steps/20000)
			if big.tree.steps > 40*small.tree.steps {
				t.Errorf("ten times the corners took %d steps, up from %d", big.tree.steps, small.tree.steps)
			}
		})
	}
}

func TestStopsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	positions, corners := large["gear"](1000).place(2)
	if got := new(Triangulator).Triangulate(ctx, positions, corners); len(got) > 0 {
		t.Errorf("went on for %d triangles", len(got))
	}
}

func FuzzTriangulate(f *testing.F) {
	f.Add([]byte{0, 0, 2, 1, 4, 0, 2, 4}, uint8(255))
	f.Add([]byte{0, 0, 9, 0, 9, 9, 0, 9, 0, 0, 3, 3, 3, 6, 6, 6, 6, 3, 3, 3}, uint8(15))
	f.Add([]byte{0, 1, 0, 7, 1, 7, 1, 1, 2, 1, 2, 7, 3, 7, 3, 1, 4, 1, 4, 7, 5, 7, 5, 1, 6, 1, 7, 0, 0, 0}, uint8(7))
	f.Fuzz(func(t *testing.T, data []byte, mask uint8) {
		var o outline
		for ; len(data) >= 2 && len(o) < 200; data = data[2:] {
			o = append(o, [2]int64{int64(data[0] & mask), int64(data[1] & mask)})
		}
		if len(o) >= 3 {
			_, _, touches := o.touching()
			o.check(t, len(o)%3, !touches)
		}
	})
}

func BenchmarkTriangulate(b *testing.B) {
	for _, name := range []string{"comb", "gear", "spiral", "tangle"} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				var t Triangulator
				positions, corners := large[name](n).place(2)
				for b.Loop() {
					t.Triangulate(b.Context(), positions, corners)
				}
				b.ReportMetric(float64(t.tree.steps)/float64(n), "steps/corner")
			})
		}
	}
}
