package spatial

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

var (
	v3  = math3d.V3
	nan = float32(math.NaN())
)

func tri(a, b, c math3d.Vec3) math3d.Triangle { return math3d.Triangle{A: a, B: b, C: c} }

func rayTo(from, to math3d.Vec3) math3d.Ray { return math3d.Ray(math3d.Line3Through(from, to)) }

// dice draws the same test data on every processor.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) number() float32  { return float32(d.IntN(1<<24)-1<<23) / (1 << 23) }
func (d dice) share() float32   { return float32(d.IntN(1<<24)) / (1 << 24) }
func (d dice) vec() math3d.Vec3 { return v3(d.number(), d.number(), d.number()) }

// around returns a point in a box, or as far again outside it.
func (d dice) around(b math3d.Box) math3d.Vec3 {
	return b.Center().Add(d.vec().Scale(trace.Longest(b.Size())))
}

// on returns a vertex of t, a point on an edge or one within it.
func (d dice) on(t math3d.Triangle) math3d.Vec3 {
	edge := t.A.Lerp(t.B, d.share())
	return [...]math3d.Vec3{t.C, edge, edge.Lerp(t.C, d.share())}[d.IntN(3)]
}

// trials returns n, or a tenth of it in a short run.
func trials(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// sheet joins a grid of points with 2·side² triangles.
func sheet(side int, at func(i, j int) math3d.Vec3) []math3d.Triangle {
	mesh := make([]math3d.Triangle, 0, 2*side*side)
	for i := range side {
		for j := range side {
			a, c := at(i, j), at(i+1, j+1)
			mesh = append(mesh, tri(a, at(i+1, j), c), tri(c, at(i, j+1), a))
		}
	}
	return mesh
}

// ring is a closed, bumpy torus about Z. The circle of radius 1 runs inside it.
func ring(side int) []math3d.Triangle {
	sin, cos := make([]float32, side), make([]float32, side)
	for i := range side {
		s, c := fmath.Sincos(2 * math.Pi * float64(i) / float64(side))
		sin[i], cos[i] = float32(s), float32(c)
	}
	return sheet(side, func(i, j int) math3d.Vec3 {
		i, j = i%side, j%side
		out, thickness := v3(cos[i], sin[i], 0), 0.4+float32(0.05*sin[(7*i+3*j)%side])
		return out.Add(out.Scale(cos[j]).Add(v3(0, 0, sin[j])).Scale(thickness))
	})
}

// soup is n loose triangles in a cube, most of them small.
func soup(d dice, n int, size float32) (mesh []math3d.Triangle) {
	for range n {
		a, s := d.vec(), size/float32(1+d.IntN(30))
		mesh = append(mesh, tri(a, a.Add(d.vec().Scale(s)), a.Add(d.vec().Scale(s))))
	}
	return mesh
}

// storeys is walls and floors that lie exactly in the planes at which cells divide.
func storeys(side int) (mesh []math3d.Triangle) {
	for level := 0; level <= side; level += side / 2 {
		k := float32(level)
		mesh = append(mesh, sheet(side, func(i, j int) math3d.Vec3 { return v3(float32(i), float32(j), k) })...)
		mesh = append(mesh, sheet(side, func(i, j int) math3d.Vec3 { return v3(k, float32(i), float32(j)) })...)
	}
	return mesh
}

// fan is n slivers that share a vertex, which no division can part.
func fan(n int) (mesh []math3d.Triangle) {
	rim := func(i int) math3d.Vec3 { return v3(float32(i)/float32(n), 1, float32(n-i)/float32(n)) }
	for i := range n {
		mesh = append(mesh, tri(math3d.Vec3{}, rim(i), rim(i+1)))
	}
	return mesh
}

func moved(mesh []math3d.Triangle, scale float32, offset math3d.Vec3) (result []math3d.Triangle) {
	m := math3d.Compose(offset, math3d.Quat{}, v3(scale, scale, scale))
	for _, t := range mesh {
		result = append(result, t.Transform(m))
	}
	return result
}

// eachMesh runs test on meshes that each strain an octree in their own way.
func eachMesh(t *testing.T, test func(t *testing.T, mesh []math3d.Triangle, tree *Octree)) {
	t.Helper()
	d := newDice()
	broken := soup(d, 600, 1)
	for i := 0; i < len(broken); i += 5 {
		broken[i].B = [...]math3d.Vec3{broken[i].A, broken[i].A.Lerp(broken[i].C, 0.3), {X: nan}, {Y: infinity}}[i%4]
	}
	for _, c := range []struct {
		name string
		mesh []math3d.Triangle
	}{
		{"ring", ring(24)},
		{"soup", soup(d, 1000, 2)},
		{"storeys", storeys(8)},
		{"fan", fan(500)},
		{"one leaf", soup(d, 5, 20)},
		{"twice over", append(ring(12), ring(12)...)},
		{"tiny", moved(ring(16), 1e-18, math3d.Vec3{})},
		{"huge", moved(ring(16), 1e18, math3d.Vec3{})},
		{"far away", moved(ring(16), 1, v3(1e5, -3e5, 2e4))},
		{"ring in a stadium", append(ring(16), moved(ring(4), 1e4, math3d.Vec3{})...)},
		{"broken", broken},
	} {
		t.Run(c.name, func(t *testing.T) { test(t, c.mesh, build(t, c.mesh)) })
	}
}

func build(t testing.TB, mesh []math3d.Triangle) *Octree {
	t.Helper()
	tree, err := Build(t.Context(), mesh)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}
