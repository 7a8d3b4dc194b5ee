package engine

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// addShell adds n flat splats that lie evenly on a sphere, and overlap by spread.
func addShell(p *render.Primitive, n int, center math3d.Vec3, radius, spread, opacity float32) {
	if p.Splats == nil {
		p.Topology, p.Splats = render.Points, new(render.Splats)
	}
	s, random := p.Splats, rand.New(rand.NewPCG(1, 2))
	for i := range n {
		y := 1 - (2*float64(i)+1)/float64(n)
		sin, cos := math.Sincos(2.399963 * float64(i))
		normal := v3(float32(sin*math.Sqrt(1-y*y)), float32(y), float32(cos*math.Sqrt(1-y*y)))
		size := spread * radius / float32(math.Sqrt(float64(n)))
		p.Positions, s.Scales = append(p.Positions, center.Add(normal.Scale(radius))), append(s.Scales, v3(size, size*(0.5+2*random.Float32()), 0))
		s.Rotations, s.Opacities = append(s.Rotations, math3d.LookRotation(normal, v3(0, 1, 0))), append(s.Opacities, opacity)
		s.Harmonics = append(s.Harmonics, normal)
	}
}

func splatBall(n int) *render.Mesh {
	p := new(render.Primitive)
	addShell(p, n, v3(0, 0, 0), 1, 2, 0.8)
	return &render.Mesh{Primitives: []*render.Primitive{p}}
}

func TestPicksOfSplatsAgreeWithTheBuffers(t *testing.T) {
	for _, orthoHeight := range []float32{0, 3} {
		mesh := splatBall(400)
		addShell(mesh.Primitives[0], 30, v3(0, 0, 0), 1.6, 1, 0.05) // a haze
		egg, box := nodeAt("egg", mesh, v3(0.8, 0, 0.3)), nodeAt("box", NewBox(v3(1, 0.5, 3), nil), v3(-0.5, 0, 0))
		egg.SetScale(v3(-0.5, 1.3, 0.8))
		egg.SetRotation(math3d.Euler(1, 2, 3))
		s, c := sceneOf(NewNode("ball", mesh), egg, box), lookingAt(v3(0.5, 1, 5), v3(0, 0, 0))
		c.OrthoHeight, s.Sections = orthoHeight, []math3d.Plane{{Normal: v3(0, -0.6, -0.8), D: 0.7}}
		r := withBuffers()
		bounds := picture(t, r, s, c, 50, 50).Rect
		var rays []Ray
		same, splats := 0, 0
		for i := 0; i < 50*50; i += 7 {
			ray := c.Ray(i%50, i/50, bounds)
			hit, found := s.PickWith(ray, Filter{Sight: c.Sight(bounds)})
			rays = append(rays, ray)
			_, depth := c.Project(hit.Point, bounds)
			if id := r.Buffers.IDs[i]; !found && id.Instance < 0 || found && hit.Node.ID() == id.Instance && abs(depth-r.Buffers.Depth[i]) < 0.02 {
				same++
			}
			if found && hit.Topology == render.Points && idOf(hit.Hit) == r.Buffers.IDs[i] {
				splats++
				wantNear(t, "the normal", hit.Normal.Abs(), r.Buffers.Normals[i].Abs(), 1e-4)
			}
		}
		if same < len(rays)*99/100 || splats < 80 {
			t.Errorf("%d of %d picks agree with the buffers, and %d name their splat", same, len(rays), splats)
		}
		checkBatches(t, s, rays, Filter{Visible: true})
	}
}

func TestRaysStopWhereSplatsAreHalfOpaque(t *testing.T) {
	// Each sheet passes 80%, so the fourth is the first behind which less than half is left.
	sheet, s := &render.Primitive{Topology: render.Points, Positions: make([]math3d.Vec3, 1), Splats: &render.Splats{
		Scales: []math3d.Vec3{{X: 1, Y: 1}}, Rotations: make([]math3d.Quat, 1), Opacities: []float32{0.2}, Harmonics: make([]math3d.Vec3, 1),
	}}, NewScene()
	mesh := &render.Mesh{Primitives: []*render.Primitive{sheet}}
	var nodes []*Node
	for i := range 5 {
		nodes = append(nodes, nodeAt("", mesh, v3(0, 0, float32(i+1))))
	}
	check(t, s.Add(nodes...))
	want := func(ray Ray, distance float32) {
		t.Helper()
		ray.Direction = v3(0, 0, 1)
		f := Filter{LinesAndPoints: Tolerance{Radius: 5}}
		hit, found := s.Raycast(ray, f)
		if abs(hit.Distance-distance) > 1e-5 || found != s.RaycastAny(ray, Filter{}) || found != (len(s.RaycastAll(ray, f)) == 1) {
			t.Errorf("%+v hits at %v, want %v", ray, hit.Distance, distance)
		}
	}
	want(Ray{}, 4)
	want(Ray{Far: 3.5}, 0)
	want(Ray{Near: 1.5}, 5)
	want(Ray{Origin: v3(0.8, 0, 0)}, 5) // each has an alpha of 0.145 there
	want(Ray{Origin: v3(1, 0, 0)}, 0)
	nodes[0].SetHidden(true)
	want(Ray{}, 5)
	nodes[1].Remove()
	want(Ray{}, 0)
}

func TestFramingLeavesOutFloatersAndSky(t *testing.T) {
	bounds := image.Rect(0, 0, 300, 200)
	for _, n := range []int{300, 20_000} {
		mesh := splatBall(n)
		p := mesh.Primitives[0]
		addShell(p, n/2, v3(0, 0, 0), 40, 2, 1)
		addShell(p, 5, v3(3, 4, 0), 9, 0.01, 1)
		addShell(p, 4, v3(0, 0, 0), 1.4, 0.1, 0.03)
		addShell(p, n/4, v3(6, 0, 0), 0.5, 2, 0.8) // a second subject is no floater
		s := sceneOf(NewNode("", mesh))
		wantNear(t, "the bounds' least corner", s.Bounds().Min, v3(-1.1, -1.1, -1.1), 0.3)
		wantNear(t, "the bounds' greatest corner", s.Bounds().Max, v3(6.6, 1.1, 1.1), 0.3)
		for _, look := range []Look{Plain, Studio} {
			c, err := new(Renderer).Present(t.Context(), look, s, bounds)
			check(t, err)
			left, _ := c.Project(v3(-1, 0, 0), bounds)
			right, _ := c.Project(v3(6.5, 0, 0), bounds)
			if left.X < 0 || right.X > 300 || right.X-left.X < 100 {
				t.Errorf("in the %s look, %d splats reach from %v to %v", look, n, left.X, right.X)
			}
		}
	}
}
