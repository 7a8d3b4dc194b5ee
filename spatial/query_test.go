package spatial

import (
	"slices"
	"testing"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// placed is a mesh in the world, with a point near its surface and a length that suits it.
type placed struct {
	worldFromTree math3d.Mat4
	world         []math3d.Triangle
	point         math3d.Vec3
	size          float32
}

// eachPlacing calls test with transforms that shear, mirror, flatten or do nothing. It reports
// whether the query found something.
func eachPlacing(t *testing.T, test func(t *testing.T, d dice, tree *Octree, p placed) (found bool)) {
	eachMesh(t, func(t *testing.T, mesh []math3d.Triangle, tree *Octree) {
		d, found, size := newDice(), 0, trace.Longest(tree.Bounds().Size())
		for i := range trials(100) {
			p := placed{worldFromTree: math3d.Identity(), size: size / float32(int(2)<<d.IntN(6))}
			if i%3 > 0 {
				stretch := math3d.Scaling(d.vec().Mul(v3(2, 2, float32(i%4))))
				p.worldFromTree = math3d.Translation(d.vec().Scale(size)).Mul(stretch).Mul(math3d.Rotation(math3d.AxisAngle(d.vec(), 1)))
			}
			for _, triangle := range mesh {
				p.world = append(p.world, triangle.Transform(p.worldFromTree))
			}
			p.point = d.on(p.world[d.IntN(len(mesh))]).Add(d.vec().Scale(p.size))
			if test(t, d, tree, p) {
				found++
			}
		}
		if found < trials(20) {
			t.Errorf("only %d queries found anything", found)
		}
	})
}

func TestClosestPointAgreesWithBruteForce(t *testing.T) {
	eachPlacing(t, func(t *testing.T, d dice, tree *Octree, p placed) bool {
		within := [...]float32{p.size / 2, infinity}[d.IntN(2)]
		want, found := Closest{}, false
		for i, triangle := range p.world {
			point, barycentric := triangle.ClosestPoint(p.point)
			distance := point.Sub(p.point).Len()
			if triangle.IsFinite() && p.point.IsFinite() && distance <= within && (!found || distance < want.Distance) {
				want, found = Closest{i, distance, point, barycentric}, true
			}
		}
		if got, ok := tree.ClosestPoint(p.worldFromTree, p.point, within); got != want || ok != found {
			t.Fatalf("closest to %v is %v, want %v", p.point, got, want)
		}
		return found
	})
}

func TestSweepAgreesWithBruteForce(t *testing.T) {
	eachPlacing(t, func(t *testing.T, d dice, tree *Octree, p placed) bool {
		motion := d.vec().Scale(4 * p.size)
		start := p.point.Sub(motion.Scale(0.5))
		capsule := math3d.Capsule{A: start, B: start.Add(d.vec().Scale(p.size * float32(d.IntN(2)))), Radius: p.size * d.share()}
		want, found := Impact{}, false
		for i, triangle := range p.world {
			if contact, ok := capsule.Sweep(motion, triangle); ok && (!found || contact.T < want.T) {
				want, found = Impact{i, contact}, true
			}
		}
		if got, ok := tree.Sweep(p.worldFromTree, capsule, motion); got != want || ok != found {
			t.Fatalf("%v moving by %v meets %v, want %v", capsule, motion, got, want)
		}
		return found
	})
}

func TestOverlapAgreesWithBruteForce(t *testing.T) {
	eachPlacing(t, func(t *testing.T, d dice, tree *Octree, p placed) (found bool) {
		sphere := math3d.Sphere{Center: p.point, Radius: p.size}
		viewFromWorld := math3d.Rotation(math3d.AxisAngle(d.vec(), 2)).Mul(math3d.Translation(p.point.Neg()))
		frustum := math3d.NewFrustum(math3d.Perspective(1, 1, p.size/8, p.size*8).Mul(viewFromWorld))
		for _, shape := range []Shape{Sphere(sphere), Box(sphere.Bounds()), NewConvex(frustum[:]...)} {
			want := []int{7} // what the slice held before stays
			for i, triangle := range p.world {
				if triangle.IsFinite() && shape.OverlapsTriangle(triangle) {
					want, found = append(want, i), true
				}
			}
			if got := tree.Overlap([]int{7}, p.worldFromTree, shape); !slices.Equal(got, want) {
				t.Fatalf("%v overlaps\n%v, want\n%v", shape, got, want)
			}
		}
		return found
	})
}
