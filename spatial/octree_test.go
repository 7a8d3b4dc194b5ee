package spatial

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

func TestEveryPointOfATriangleIsInALeafThatHoldsIt(t *testing.T) {
	eachMesh(t, func(t *testing.T, mesh []math3d.Triangle, tree *Octree) {
		leaves, bounds := make([][]math3d.Box, len(mesh)), math3d.EmptyBox()
		tree.walk(func(c Cell, at trace.Link) bool {
			for i := range func(yield func(int, math3d.Triangle) bool) { tree.tree.EachInLeaf(at, yield) } {
				leaves[i] = append(leaves[i], c.Bounds.Grow(tree.tree.Slack(math3d.Vec3{})))
			}
			return true
		})
		d := newDice()
		for i, triangle := range mesh {
			if !triangle.IsFinite() {
				continue
			}
			bounds = bounds.Union(triangle.Bounds())
			for range 10 {
				if p := d.on(triangle); !slices.ContainsFunc(leaves[i], func(b math3d.Box) bool { return b.Contains(p) }) {
					t.Fatalf("%v of triangle %d is in none of %v", p, i, leaves[i])
				}
			}
		}
		if tree.Bounds() != bounds {
			t.Errorf("bounds are %v, want %v", tree.Bounds(), bounds)
		}
	})
}

func TestTrianglesThatCannotBePartedDoNotBlowUp(t *testing.T) {
	one := []math3d.Triangle{tri(v3(0, 0, 0), v3(1, 0, 1), v3(0, 1, .3))}
	for _, mesh := range [][]math3d.Triangle{
		slices.Repeat(one, 9), slices.Repeat(one, 5000), make([]math3d.Triangle, 5000), fan(5000), soup(newDice(), 5000, 100),
	} {
		held := 0
		build(t, mesh).Walk(func(c Cell) bool { held += c.Triangles; return true })
		if held < len(mesh) || held > 12*len(mesh) {
			t.Errorf("leaves hold %d copies of %d triangles", held, len(mesh))
		}
	}
}

func TestSameTreeAtEveryLevelAndThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	mesh := slices.Concat(ring(100), soup(newDice(), 3000, 1), storeys(8))
	first := build(t, mesh)
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, threads := range []int{1, 2, 7} {
			if runtime.GOMAXPROCS(threads); !reflect.DeepEqual(build(t, mesh), first) {
				t.Errorf("%d threads build another tree", threads)
			}
		}
	})
}

// answers runs every kind of query.
func answers(tree *Octree, mesh []math3d.Triangle) string {
	d, sum := newDice(), sha256.New()
	for range 200 {
		ray := d.rayAt(mesh, tree.Bounds())
		closest, _ := tree.ClosestPoint(math3d.Identity(), d.vec(), 1)
		impact, _ := tree.Sweep(math3d.Identity(), math3d.Capsule{Radius: 0.1}, d.vec())
		fmt.Fprintln(sum, tree.All(nil, ray, RayOptions{}), closest, impact, tree.Overlap(nil, math3d.Identity(), Sphere{d.vec(), 0.1}))
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}

func TestSameAnswersOnEveryProcessorAndGoroutine(t *testing.T) {
	mesh := ring(24)
	tree := build(t, mesh)
	simdtest.EachLevel(t, func(t *testing.T) {
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				if got, want := answers(tree, mesh), "c71b9de83458e0d6"; got != want {
					t.Errorf("checksum %s, want %s", got, want)
				}
			})
		}
		all.Wait()
	})
}

func TestQueriesDoNotAllocate(t *testing.T) {
	tree, ray, same := build(t, ring(24)), rayTo(v3(3, 0.1, 0.1), math3d.Vec3{}), math3d.Identity()
	hits, indices := make([]Hit, 0, 100), make([]int, 0, 10000)
	shapes := []Shape{Box{Max: v3(1, 1, 1)}, Sphere{Radius: 1}, NewConvex(math3d.Plane{Normal: v3(1, 1, 1)})}
	simdtest.EachLevel(t, func(t *testing.T) {
		if n := testing.AllocsPerRun(3, func() {
			asked := 0
			tree.Nearest(ray, RayOptions{Accept: func(Hit) bool { asked++; return asked > 1 }})
			tree.Any(ray, RayOptions{})
			tree.All(hits, ray, RayOptions{})
			tree.ClosestPoint(same, ray.Origin, infinity)
			tree.Sweep(same, math3d.Capsule{Radius: 0.1}, ray.Origin)
			IntersectTriangle(ray, math3d.Triangle{})
			for _, shape := range shapes {
				tree.Overlap(indices, same, shape)
			}
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

// wild returns a vector in which some components are extreme.
func (d dice) wild() math3d.Vec3 {
	pick := func() float32 {
		if d.IntN(3) > 0 {
			return d.number()
		}
		extremes := [...]float32{0, nan, infinity, math.MaxFloat32, 1e36, 1e20, 1e-20, 1e-38, 1e-45}
		return extremes[d.IntN(len(extremes))] * float32(1-2*d.IntN(2))
	}
	return v3(pick(), pick(), pick())
}

func guardedCopy[T any](s []T, guarded func(testing.TB, int) []T, t *testing.T) []T {
	return append(guarded(t, len(s))[:0], s...)
}

func TestWildInputStaysInBounds(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d := newDice()
		for round := range 8 {
			mesh := ring(16)
			for range round / 2 * 40 {
				mesh = append(mesh, tri(d.wild(), d.wild(), d.vec()))
			}
			tree, nodes, blocks := build(t, mesh), simdtest.Guarded[trace.Node], simdtest.Guarded[trace.Block]
			if round%2 == 1 {
				nodes, blocks = simdtest.GuardedStart[trace.Node], simdtest.GuardedStart[trace.Block]
			}
			tree.tree.Nodes, tree.tree.Blocks = guardedCopy(tree.tree.Nodes, nodes, t), guardedCopy(tree.tree.Blocks, blocks, t)
			for i := range trials(3000) {
				ray, limits := math3d.Ray{Origin: d.wild(), Direction: d.wild()}, d.wild()
				for _, hit := range tree.All(nil, ray, RayOptions{Near: -limits.X, Far: limits.Y}) {
					if !ray.Origin.IsFinite() || !ray.Direction.IsFinite() || !hit.Barycentric.Scale(hit.T).IsFinite() || !mesh[hit.Triangle].IsFinite() {
						t.Fatalf("%v hits %v", ray, hit)
					}
				}
				if i%50 > 0 {
					continue
				}
				m := math3d.Compose(d.wild(), math3d.Quat{}, d.wild())
				if c, ok := tree.ClosestPoint(m, d.wild(), infinity); ok && !c.Point.IsFinite() {
					t.Fatalf("the closest point is %v", c)
				}
				if c, ok := tree.Sweep(m, math3d.Capsule{A: d.wild(), B: d.wild(), Radius: limits.Z}, d.wild()); ok && !c.Point.Add(c.Normal).IsFinite() {
					t.Fatalf("the contact is %v", c)
				}
				for _, found := range tree.Overlap(nil, m, NewConvex(math3d.PlaneAt(d.wild(), d.wild()), math3d.PlaneAt(d.wild(), d.wild()))) {
					if !mesh[found].Transform(m).IsFinite() {
						t.Fatalf("%v overlaps", mesh[found])
					}
				}
			}
		}
	})
}

func TestEmptyTrees(t *testing.T) {
	for _, tree := range []*Octree{{}, build(t, nil), build(t, []math3d.Triangle{{A: v3(nan, 0, 0)}, {B: v3(0, 2e36, 0)}})} {
		checkRay(t, tree, rayTo(v3(1, 1, 1), math3d.Vec3{}), RayOptions{}, nil)
		_, near := tree.ClosestPoint(math3d.Identity(), math3d.Vec3{}, infinity)
		_, touched := tree.Sweep(math3d.Identity(), math3d.Capsule{Radius: 1}, v3(1, 0, 0))
		if near || touched || tree.Overlap(nil, math3d.Identity(), NewConvex()) != nil || !tree.Bounds().IsEmpty() {
			t.Errorf("%v holds something", tree)
		}
	}
}

// fuse is a context that ends once it has been asked for its error often enough.
type fuse struct {
	context.Context
	cancel func()
	left   atomic.Int32
}

func (f *fuse) Err() error {
	err := f.Context.Err()
	if f.left.Add(-1) == 0 {
		f.cancel()
	}
	return err
}

// BenchmarkCancel measures how soon it stops.
func TestBuildEndsWithItsContext(t *testing.T) {
	mesh := ring(64)
	for looks := int32(0); ; looks++ {
		f := new(fuse)
		f.Context, f.cancel = context.WithCancel(t.Context())
		if f.left.Store(looks); looks == 0 {
			f.cancel()
		}
		tree, err := Build(f, mesh)
		f.cancel()
		if err == nil && looks > 1 && reflect.DeepEqual(tree, build(t, mesh)) {
			return
		}
		if tree != nil || !errors.Is(err, context.Canceled) {
			t.Fatalf("a build that was cancelled at step %d gives a tree: %v, and %v", looks, tree != nil, err)
		}
	}
}
