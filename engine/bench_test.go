package engine

import (
	"fmt"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

var fullHD = image.Rect(0, 0, 1920, 1080)

// A town is nodes on a square, some of which drive about. A camera over its middle sees
// about a fifth of them.
type town struct {
	*testWorld
	camera  Camera
	movers  []*Node
	headway []math3d.Vec3
}

func newTown(nodes, moving int) *town {
	t := &town{testWorld: newWorld(7, 0), camera: lookingAt(v3(0, 25, 0), v3(40, 0, 70))}
	reach := float32(3 * math.Sqrt(float64(nodes)))
	for i := range nodes {
		n := NewNode("", t.anyMesh())
		t.move(n)
		n.SetPosition(t.point(reach).Mul(v3(1, 0, 1)))
		_ = t.Add(n)
		if moving > 0 && i%(nodes/moving) == 0 {
			t.movers, t.headway = append(t.movers, n), append(t.headway, t.point(0.2).Mul(v3(1, 0, 1)))
		}
	}
	return t
}

func (t *town) step(frame int) {
	sign := float32(1 - frame/500%2*2)
	for i, n := range t.movers {
		n.SetPosition(n.Position().Add(t.headway[i].Scale(sign)))
	}
}

func eachTown(b *testing.B, run func(*testing.B, *town)) {
	for _, size := range []struct{ nodes, moving int }{{5_000, 100}, {50_000, 1_000}, {500_000, 1_000}, {500_000, 10_000}} {
		b.Run(fmt.Sprintf("nodes=%d/moving=%d", size.nodes, size.moving), func(b *testing.B) {
			t := newTown(size.nodes, size.moving)
			check(b, t.BuildOctrees(b.Context(), nil))
			b.ReportAllocs()
			run(b, t)
		})
	}
}

// BenchmarkUpdateAndCull is all of a frame's work before the rasterizer's.
func BenchmarkUpdateAndCull(b *testing.B) {
	eachTown(b, func(b *testing.B, t *town) {
		var r Renderer
		check(b, r.compose(b.Context(), t.Scene, t.camera, fullHD))
		for frame := 0; b.Loop(); frame++ {
			t.step(frame)
			r.release()
			check(b, r.compose(b.Context(), t.Scene, t.camera, fullHD))
		}
		b.ReportMetric(float64(len(r.frame.Instances)), "in-view")
	})
}

func BenchmarkPick(b *testing.B) {
	eachTown(b, func(b *testing.B, t *town) {
		for frame := range 100 {
			t.step(frame)
			t.snapshot()
		}
		hits := 0
		for b.Loop() {
			if _, ok := t.Pick(t.camera.Ray(t.random.IntN(1920), t.random.IntN(1080), fullHD)); ok {
				hits++
			}
		}
		b.ReportMetric(float64(hits)/float64(b.N), "hits/op")
	})
}

// BenchmarkRaycast shows what a scene adds to its one mesh's octree, and what the same triangles
// cost as a hundred nodes.
func BenchmarkRaycast(b *testing.B) {
	mesh, parts := new(render.Mesh), NewScene()
	for i := range 100 {
		ball := NewSphere(0.7, 48, nil)
		p := ball.Primitives[0]
		for j := range p.Positions {
			p.Positions[j] = p.Positions[j].Add(v3(float32(i%10), float32(i/10), 0))
		}
		mesh.Primitives = append(mesh.Primitives, p)
		check(b, parts.Add(NewNode("", ball)))
	}
	n := NewNode("", mesh)
	whole, c := sceneOf(n), lookingAt(v3(3, 4, 8), v3(4.5, 4.5, 0))
	const side = 512
	rays := make([]Ray, side*side)
	for i := range rays {
		rays[i] = c.Ray(i%side, i/side, image.Rect(0, 0, side, side))
	}
	tree := n.Octree()
	b.Run("octree", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			ray := &rays[i%(side*side)]
			tree.Nearest(math3d.Ray{Origin: ray.Origin, Direction: ray.Direction}, spatial.RayOptions{})
		}
	})
	for i, s := range []*Scene{whole, parts} {
		check(b, s.BuildOctrees(b.Context(), nil))
		b.Run([]string{"one-node", "100-nodes"}[i], func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				s.Raycast(rays[i%(side*side)], Filter{})
			}
		})
	}
}

// BenchmarkBatch times a picture's rays into a town: in squares of 4×4, shuffled, and one by one.
// Give it -cpu 1 to compare them.
func BenchmarkBatch(b *testing.B) {
	const side = 256
	t := newTown(10_000, 0)
	check(b, t.BuildOctrees(b.Context(), nil))
	squares, hits := make([]Ray, side*side), make([]Hit, side*side)
	for i := range squares {
		squares[i] = t.camera.Ray(832+i/4%side, 412+i/(4*side)*4+i%4, fullHD)
	}
	shuffled := slices.Clone(squares)
	t.random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for i, rays := range [][]Ray{squares, shuffled} {
		order := []string{"squares", "shuffled"}[i]
		b.Run(order+"/batch", func(b *testing.B) {
			for b.Loop() {
				check(b, t.RaycastBatch(b.Context(), hits, rays, Filter{}))
			}
		})
		b.Run(order+"/single", func(b *testing.B) {
			for b.Loop() {
				for i, ray := range rays {
					hits[i], _ = t.Raycast(ray, Filter{})
				}
			}
		})
	}
}

// BenchmarkClosestPoint searches a ball of 65,000 triangles from around it.
func BenchmarkClosestPoint(b *testing.B) {
	w, s := newWorld(1, 0), sceneOf(NewNode("", NewSphere(1, 256, nil)))
	check(b, s.BuildOctrees(b.Context(), nil))
	for b.Loop() {
		s.ClosestPoint(w.point(3), 0, Filter{})
	}
}

// newWorm returns a skinned body of about segments² triangles on 16 joints, and a clip for it.
func newWorm(segments int) (*Scene, *Animation) {
	const joints = 16
	body := NewNode("worm", NewSphere(1, segments, nil))
	s, skin, clip := sceneOf(body), new(Skin), new(Animation)
	parent := s.Root()
	for i := range joints {
		joint := nodeAt("", nil, v3(0, 0.5, 0))
		_ = parent.Add(joint)
		parent, skin.Joints = joint, append(skin.Joints, joint)
		skin.InverseBinds = append(skin.InverseBinds, math3d.Translation(v3(0, -0.5*float32(i+1), 0)))
		clip.Channels = append(clip.Channels, Channel{joint, RotationPath, Linear, []float32{0, 1}, []float32{0, 0, -0.03, 1, 0, 0, 0.03, 1}})
	}
	p := body.Mesh().Primitives[0]
	influences := make([]render.Influence, len(p.Positions))
	for i := range p.Positions {
		p.Positions[i].Y = 4 * (p.Positions[i].Y + 1)
		first := uint16(p.Positions[i].Y * 1.5)
		influences[i] = render.Influence{Joints: [4]uint16{first, first + 1, first + 2, first + 3}, Weights: [4]float32{.1, .4, .4, .1}}
	}
	p.Influences = [][]render.Influence{influences}
	body.SetSkin(skin)
	return s, clip
}

func BenchmarkSkin(b *testing.B) {
	s, clip := newWorm(256)
	c, img := Frame(s), image.NewNRGBA(fullHD)
	for _, state := range []string{"still", "moving"} {
		b.Run(state, func(b *testing.B) {
			var r Renderer
			for frame := 0; b.Loop(); frame++ {
				if state == "moving" {
					clip.Apply(float32(frame%20) / 20)
				}
				check(b, r.Render(b.Context(), img, s, c))
			}
		})
	}
}

// BenchmarkCrowd times a frame of 1,000 running characters of about 600 triangles, all in view. In
// its profile, the serial share is what "go tool pprof -ignore 'Group..work'" leaves.
func BenchmarkCrowd(b *testing.B) {
	s, bodies, clips := worms(1000, 26)
	for i, body := range bodies {
		body.Parent().SetPosition(v3(4*float32(i%40), 0, 6*float32(i/40)))
	}
	r, c, img := new(Renderer), lookingAt(v3(80, 90, 230), v3(80, 0, 90)), image.NewNRGBA(fullHD)
	for frame := 0; b.Loop(); frame++ {
		for i, clip := range clips {
			clip.Apply(float32((frame+i)%20) / 20)
		}
		check(b, r.Render(b.Context(), img, s, c))
	}
}

// BenchmarkFirstClick picks a mesh of ten million triangles that has just changed, and so has no
// octree. Noticing the change, which a frame would have done, is off the clock.
func BenchmarkFirstClick(b *testing.B) {
	mesh := NewSphere(1, 3163, nil)
	s := sceneOf(NewNode("", mesh))
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		mesh.Changed()
		s.Bounds()
		b.StartTimer()
		if _, ok := s.Pick(Ray{Origin: v3(0.1, 0.2, 5), Direction: v3(0, 0, -1)}); !ok {
			b.Fatal("nothing was hit")
		}
	}
	b.ReportMetric(float64(s.Counts().Triangles)/1e6, "Mtriangles")
}

// BenchmarkEditAndQuery moves a vertex of 100,000 triangles, and then asks some questions.
func BenchmarkEditAndQuery(b *testing.B) {
	mesh := NewSphere(1, 317, nil)
	s := sceneOf(NewNode("", mesh))
	b.ReportAllocs()
	for b.Loop() {
		editAndQuery(s, mesh)
	}
}
