package solid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/math3d"
)

// Package engine tests what solids answer. These tests are about the work that is spared.

// torus returns a ring of 2n² triangles around Z, whose seams have their vertices twice. It is lifted by
// a wave, and its volume does not depend on that.
func torus(n int, wave float64) (vertices []math3d.Vec3, triangles []Corners) {
	for i := range (n + 1) * (n + 1) {
		row, column := i/(n+1), i%(n+1)
		u, v := 2*math.Pi*float64(row%n)/float64(n), 2*math.Pi*float64(column%n)/float64(n)
		r := 2 + math.Cos(v)
		vertices = append(vertices, math3d.V3(float32(r*math.Cos(u)), float32(r*math.Sin(u)), float32(math.Sin(v)+wave*math.Sin(u))))
		if a, b := int32(i), int32(i+n+1); row < n && column < n {
			triangles = append(triangles, Corners{a, b, b + 1}, Corners{a, b + 1, a + 1})
		}
	}
	return vertices, triangles
}

func mended(t testing.TB, vertices []math3d.Vec3, triangles []Corners, earlier *Mesh) *Mesh {
	m, err := Mend(t.Context(), slices.Clone(vertices), slices.Clone(triangles), earlier)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func assembled(t testing.TB, earlier *Solid, meshes ...*Mesh) *Solid {
	var placed []Placed
	for i, m := range meshes {
		placed = append(placed, Placed{m, math3d.Identity(), int32(i)})
	}
	s, err := Assemble(t.Context(), placed, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAnEditGivesWhatANewMeshWould(t *testing.T) {
	const n = 12
	for name, c := range map[string]struct {
		edit   func(vertices []math3d.Vec3, triangles []Corners)
		reused bool
	}{
		"bent": {func(v []math3d.Vec3, _ []Corners) {
			waved, _ := torus(n, 0.7)
			copy(v, waved)
		}, true},
		"inside out": {func(v []math3d.Vec3, _ []Corners) {
			for i := range v {
				v[i].X *= -1
			}
		}, true},
		"torn":       {func(v []math3d.Vec3, _ []Corners) { v[n].Z++ }, false},
		"pinched":    {func(v []math3d.Vec3, _ []Corners) { v[n+3] = v[n+4] }, false},
		"not finite": {func(v []math3d.Vec3, _ []Corners) { v[n+3].X = infinity }, false},
		"flipped":    {func(_ []math3d.Vec3, t []Corners) { t[5] = t[5].reversedIf(true) }, false},
	} {
		vertices, triangles := torus(n, 0)
		before := mended(t, vertices, triangles, nil)
		c.edit(vertices, triangles)
		got, want := mended(t, vertices, triangles, before), mended(t, vertices, triangles, nil)
		if reused := got.topology == before.topology; reused != c.reused {
			t.Errorf("%s: reuse is %v", name, reused)
		}
		if got.boundary.volume != want.boundary.volume || !slices.Equal(got.Open, want.Open) || !slices.Equal(got.Flipped, want.Flipped) {
			t.Errorf("%s: the volume is %v, not %v, or the faults differ", name, got.boundary.volume, want.boundary.volume)
		}
	}
}

func TestAnEditCanCloseACrack(t *testing.T) {
	const n = 12
	vertices, triangles := torus(n, 0)
	var m *Mesh
	for _, width := range []float32{0.5, 1e-4, 0.5} {
		for i := range n + 1 {
			vertices[i].Y = width
		}
		if m = mended(t, vertices, triangles, m); m.Closed() != (width < 0.1) || m.Closed() != (len(m.Open) == 0) {
			t.Errorf("a crack of %v leaves %d open edges", width, len(m.Open))
		}
	}
}

func TestAPoseKeepsThePatchOnAPinhole(t *testing.T) {
	vertices, triangles := torus(16, 0)
	rest := mended(t, vertices, triangles[1:], nil)
	vertices, _ = torus(16, 0.7)
	posed, err := rest.Posed(t.Context(), vertices, triangles[1:])
	if err != nil || posed.topology != rest.topology || len(posed.Open) != 3 || !posed.Closed() {
		t.Fatalf("got %+v, %v", posed, err)
	}
	if s := assembled(t, nil, posed); !s.Encloses(math3d.V3(0, 2, 1.5)) || s.Encloses(math3d.V3(0, 2, -0.5)) {
		t.Error("the solid has not moved")
	}
}

func TestPiecesAreJoinedOnce(t *testing.T) {
	vertices, triangles := torus(8, 0)
	a, b := mended(t, vertices, triangles[:64], nil), mended(t, vertices, triangles[64:], nil)
	stray := mended(t, []math3d.Vec3{{X: 9}, {X: 10}, {X: 9, Y: 1}}, []Corners{{0, 1, 2}}, nil)
	below := assembled(t, nil, a, b)
	if above := assembled(t, below, a, b, stray); len(above.Parts) != 2 || above.Parts[0] != below.Parts[0] || !above.Parts[0].Closed() {
		t.Errorf("got %+v", above.Parts)
	}
}

func TestPointsAreInsideAlikeBeforeAndAfterTheTree(t *testing.T) {
	vertices, triangles := torus(32, 0)
	m, random := mended(t, vertices, triangles, nil), rand.New(rand.NewPCG(1, 2))
	s, built, build := assembled(t, nil, m), -1, m.boundary.tree
	for i := range 1000 {
		m.boundary.tree = func() *bvh.Tree {
			if built < 0 {
				built = i
			}
			return build()
		}
		p := math3d.V3(6*random.Float32()-3, 6*random.Float32()-3, 2*random.Float32()-1)
		depth := 1 - math3d.V2(math3d.V2(p.X, p.Y).Len()-2, p.Z).Len()
		if max(depth, -depth) > 0.03 && s.Encloses(p) != (depth > 0) {
			t.Errorf("question %d is wrong about %v", i, p)
		}
	}
	if built < 10 {
		t.Errorf("the tree was built for question %d", built)
	}
}

// BenchmarkEncloses asks once about a mesh of 50,000 triangles that is new, or has just been edited.
func BenchmarkEncloses(b *testing.B) {
	vertices, triangles := torus(158, 0)
	for name, earlier := range map[string]*Mesh{"new": nil, "edited": mended(b, vertices, triangles, nil)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				assembled(b, nil, mended(b, vertices, triangles, earlier)).Encloses(math3d.V3(2, 0, 0))
			}
		})
	}
}
