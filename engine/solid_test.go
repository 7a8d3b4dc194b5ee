package engine

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// boxCorners returns the 36 corners of a box's triangles.
func boxCorners(b math3d.Box) []math3d.Vec3 {
	corners := cubeCorners(1, math3d.Vec3{})
	for i, p := range corners {
		corners[i] = p.Mul(b.Size()).Add(b.Center())
	}
	return corners
}

func soupOf(corners ...[]math3d.Vec3) *Node {
	return NewNode("", trianglesMesh(nil, slices.Concat(corners...)...))
}

func wantClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// turnAndMove gives a node a transform that keeps lengths, and is a mirror half of the time.
func (w *testWorld) turnAndMove(n *Node) {
	w.move(n)
	n.SetScale(v3(1, n.Scale().Y/abs(n.Scale().Y), 1))
}

// faultyCubes returns ways in which files spoil the cube from -1 to 1, each as a list of meshes.
func faultyCubes() map[string][][]math3d.Vec3 {
	cube := cubeCorners(2, math3d.Vec3{}) // its first face is toward +X
	var quarters []math3d.Vec3
	for i := range 4 {
		quarters = append(quarters, cubeCorners(1, v3(0.5, float32(i/2)-0.5, float32(i%2)-0.5))[:6]...)
	}
	lifted := slices.Clone(quarters)
	for i := range lifted {
		lifted[i].X += 1e-5
	}
	fin := []math3d.Vec3{v3(1, -1, -1), v3(1, 1, -1), v3(2, 0, -2)}
	left, right := boxCorners(math3d.Box{Min: one.Neg(), Max: v3(0, 1, 1)}), boxCorners(math3d.Box{Min: v3(0, -1, -1), Max: one})
	return map[string][][]math3d.Vec3{
		"faultless":            {cube},
		"split by sides":       slices.Collect(slices.Chunk(cube, 6)),
		"split and flipped":    {cube[:6], reversed(cube[6:12]), cube[12:]},
		"T-junctions":          {slices.Concat(quarters, cube[6:])},
		"split at T-junctions": {reversed(quarters), cube[6:]},
		"cracked":              {slices.Concat(lifted, cube[6:])},
		"flipped face":         {slices.Concat(cube[:6], reversed(cube[6:12]), cube[12:])},
		"inside out":           {reversed(cube)},
		"fin":                  {slices.Concat(fin, cube)},
		"stray in a node":      {cube, {v3(0, 0, 0), v3(3, 0, 0), v3(0, 0.5, 0.5)}},
		"doubled triangle":     {slices.Concat(cube, cube[3:6])},
		"doubled mesh":         {slices.Concat(cube, cube)},
		"doubled node":         {cube, cube},
		"inner wall":           {slices.Concat(left, right[:6], right[12:])},
		"halves in one mesh":   {slices.Concat(left, right)},
		"halves in two nodes":  {left, right},
		"shell within":         {slices.Concat(cube, cubeCorners(1, v3(0.5, 0, 0)))},
	}
}

func TestAllAnswersStandFaults(t *testing.T) {
	w, cubes := newWorld(1, 0), faultyCubes()
	for _, name := range slices.Sorted(maps.Keys(cubes)) {
		t.Run(name, func(t *testing.T) {
			model, probe := NewNode("", nil), soupOf(cubeCorners(1, v3(-1.25, 0, 0)))
			for _, corners := range cubes[name] {
				check(t, model.Add(soupOf(corners)))
			}
			s := sceneOf(model, probe)
			probe.SetHidden(true)
			if meshes := cubes[name]; len(meshes) == 1 && !trianglesMesh(nil, meshes[0]...).IsClosed() {
				t.Error("it is not closed")
			}
			for range 3 {
				m := s.Root().WorldMatrix()
				in, err := model.Inspect(t.Context())
				check(t, err)
				wantClose(t, "the volume", in.Volume, 8, 1e-4)
				shared, err := model.Clearance(t.Context(), probe)
				check(t, err)
				wantClose(t, "the overlap", shared.Overlap, 0.25, 1e-5)
				for z, area := range map[float32]float64{0.3: 4, 0: 4, 1: 4, -1: 0, 1.5: 0} {
					cut, err := model.Section(t.Context(), math3d.PlaneAt(m.Point(v3(0, 0, z)), m.Vector(v3(0, 0, -1))))
					check(t, err)
					wantClose(t, fmt.Sprint("the area at ", z), cut.Area, area, 1e-4)
					wantClose(t, fmt.Sprint("the length at ", z), cut.Length, 2*area, 1e-4)
					if len(cut.Loops) != int(area/4) {
						t.Errorf("the loops at %v are %v", z, cut.Loops)
					}
				}
				for range 50 {
					if p := w.point(1.5); model.Encloses(m.Point(p)) != (math3d.Box{}).Grow(1).Contains(p) {
						t.Errorf("Encloses is wrong at %v", p)
					}
				}
				s.Sections = []math3d.Plane{math3d.PlaneAt(m.Point(v3(0, 0, 0.3)), m.Vector(v3(0, 0, -1)))}
				r, c := withBuffers(), Camera{Position: m.Point(v3(0, 0, 5)), OrthoHeight: 4}
				c.LookAt(m.Point(math3d.Vec3{}), m.Vector(v3(0, 1, 0)))
				r.Caps = true
				picture(t, r, s, c, 16, 16)
				if capped := slices.DeleteFunc(r.Buffers.IDs, func(id render.SurfaceID) bool { return id.Instance < 0 || id.Primitive >= 0 }); len(capped) != 64 {
					t.Errorf("the cap has %d pixels", len(capped))
				}
				w.turnAndMove(s.Root())
			}
		})
	}
}

// A lattice counts how many boxes with whole coordinates hold each unit cell.
type lattice map[[3]int]int

// addBox adds a random box to a lattice, so that many of their faces, edges and corners coincide.
func (w *testWorld) addBox(l lattice) math3d.Box {
	var low, high [3]int
	for i := range low {
		low[i] = w.random.IntN(5)
		high[i] = low[i] + 1 + w.random.IntN(3)
	}
	for x := low[0]; x < high[0]; x++ {
		for y := low[1]; y < high[1]; y++ {
			for z := low[2]; z < high[2]; z++ {
				l[[3]int{x, y, z}]++
			}
		}
	}
	return math3d.Box{Min: cellCorner(low), Max: cellCorner(high)}
}

func cellCorner(c [3]int) math3d.Vec3 { return v3(float32(c[0]), float32(c[1]), float32(c[2])) }

// cut returns the area and the outline's length of a layer of cells.
func (l lattice) cut(z int) (area, length float64) {
	for c := range l {
		if c[2] != z {
			continue
		}
		area++
		for _, step := range [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if l[[3]int{c[0] + step[0], c[1] + step[1], z}] == 0 {
				length++
			}
		}
	}
	return area, length
}

func TestUnionsAgainstCountedCells(t *testing.T) {
	for round := range rounds(30) {
		w, cells := newWorld(uint64(round), 0), lattice{}
		var shells [][]math3d.Vec3
		for range 2 + round%7 {
			shells = append(shells, boxCorners(w.addBox(cells)))
		}
		if round%2 == 0 {
			shells = [][]math3d.Vec3{slices.Concat(shells...)}
		}
		for _, corners := range shells {
			check(t, w.Add(soupOf(corners)))
		}
		if round%3 > 0 {
			w.turnAndMove(w.Root())
		}
		m, tolerance := w.Root().WorldMatrix(), 1e-4
		if slices.Max(slices.Collect(maps.Values(cells))) > 2 {
			tolerance = 0.001 * float64(len(cells)) // where three overlap, their share is estimated
		}
		in, err := w.Inspect(t.Context())
		check(t, err)
		wantClose(t, fmt.Sprint("the volume in round ", round), in.Volume, float64(len(cells)), tolerance)
		for half := range 14 { // every second cut is on faces
			cut, err := w.Root().Section(t.Context(), math3d.PlaneAt(m.Point(v3(0, 0, float32(half)/2)), m.Vector(v3(0, 0, 1))))
			check(t, err)
			area, length := cells.cut(half / 2)
			wantClose(t, fmt.Sprint("the area in round ", round), cut.Area, area, 1e-3)
			wantClose(t, fmt.Sprint("the length in round ", round), cut.Length, length, 1e-3)
			var around float32
			for _, loop := range cut.Loops {
				for i, p := range loop {
					around -= p.Cross(loop[(i+1)%len(loop)]).Dot(m.Vector(v3(0, 0, 0.5)))
				}
			}
			wantClose(t, fmt.Sprint("the loops' area in round ", round), float64(around), area, 1e-2)
		}
		for i := range 343 {
			if c := [3]int{i % 7, i / 7 % 7, i / 49}; w.Root().Encloses(m.Point(cellCorner(c).Add(one.Scale(0.5)))) != (cells[c] > 0) {
				t.Errorf("in round %d, Encloses is wrong about cell %v", round, c)
			}
		}
	}
}

func TestClashesOfBoxes(t *testing.T) {
	for round := range rounds(20) {
		w, gap := newWorld(uint64(round), 0), []float32{0, 1.5}[round%2]
		var boxes []math3d.Box
		for i := range 8 {
			boxes = append(boxes, w.addBox(lattice{}))
			check(t, w.Add(slab(boxes[i].Size(), boxes[i].Center())))
		}
		if round%3 > 0 {
			w.turnAndMove(w.Root())
		}
		clashes, err := w.Root().Clashes(t.Context(), gap)
		check(t, err)
		for i, a := range boxes {
			for j, b := range boxes[i+1:] {
				shared := a.Max.Min(b.Max).Sub(a.Min.Max(b.Min))
				distance, size := shared.Min(math3d.Vec3{}).Len(), shared.Max(math3d.Vec3{})
				if distance > gap {
					continue
				}
				if len(clashes) == 0 || clashes[0].Nodes != [2]*Node{w.Node(int32(i + 1)), w.Node(int32(i + j + 2))} {
					t.Fatalf("round %d misses %v and %v", round, a, b)
				}
				c, volume := clashes[0], float64(size.X*size.Y*size.Z)
				wantClose(t, "the distance", float64(c.Distance), float64(distance), 1e-5*float64(distance))
				wantClose(t, "the points' distance", float64(c.Points[0].Sub(c.Points[1]).Len()), float64(distance), 1e-5)
				wantClose(t, "the overlap", c.Overlap, volume, 1e-5*volume)
				clashes = clashes[1:]
			}
		}
		if len(clashes) > 0 {
			t.Errorf("round %d has too many: %v", round, clashes)
		}
	}
}

func TestClearanceAgainstBruteForce(t *testing.T) {
	w, apart := newWorld(5, 0), 0
	a, b := NewNode("", nil), NewNode("", nil)
	check(t, w.Add(a, b))
	for range rounds(20) {
		for _, n := range []*Node{a, b} {
			w.move(n)
			n.SetMesh(w.anyMesh())
		}
		want, others := infinity, facetsOf(w.Scene, Filter{Accept: b.Contains})
		for _, f := range facetsOf(w.Scene, Filter{Accept: a.Contains}) {
			for _, g := range others {
				p, q := f.ClosestPoints(g.Triangle)
				want = min(want, p.Sub(q).Len())
			}
		}
		got, err := a.Clearance(t.Context(), b)
		check(t, err)
		wantClose(t, "the distance", float64(got.Distance), float64(want), 1e-5)
		wantClose(t, "the points' distance", float64(got.Points[0].Sub(got.Points[1]).Len()), float64(want), 1e-5)
		for i, n := range got.Nodes {
			if _, on := w.ClosestPoint(got.Points[i], 1e-5, Filter{Accept: n.Contains}); !on {
				t.Errorf("point %d is not on its node", i)
			}
		}
		if want > 0 {
			apart++
		}
	}
	if _, err := a.Clearance(t.Context(), NewNode("", NewBox(one, nil))); err == nil {
		t.Error("a node outside a scene was measured as if it were empty")
	}
	if none, _ := a.Clearance(t.Context(), NewScene().Root()); apart == 0 || none.Distance != infinity {
		t.Errorf("%d pairs were apart, and nothing is %v away", apart, none.Distance)
	}
}

func TestBallsShareALens(t *testing.T) {
	for _, segments := range []int{40, 80} { // the union of the finer ones is estimated
		ball := NewSphere(1, segments, nil)
		a, b := NewNode("", ball), nodeAt("", ball, v3(0.6, 0, 0.8))
		s := sceneOf(a, b)
		c, err := a.Clearance(t.Context(), b)
		check(t, err)
		wantClose(t, "the lens", c.Overlap, 5*math.Pi/12, 40/float64(segments*segments))
		alone, err := a.Inspect(t.Context())
		check(t, err)
		both, err := s.Inspect(t.Context())
		check(t, err)
		wantClose(t, "the union", both.Volume, 2*alone.Volume-c.Overlap, 0.002)
	}
}

func TestSmallOverlapsAreToldFromResting(t *testing.T) {
	w := newWorld(3, 0)
	a, b := slab(one, math3d.Vec3{}), slab(one, math3d.Vec3{})
	check(t, w.Add(a, b))
	for range rounds(40) {
		w.turnAndMove(w.Root())
		for at, want := range map[math3d.Vec3]float64{v3(1, 0.3, 0.1): 0, v3(0.999, 0.999, 0.999): 1e-9, v3(0.9999, 0, 0): 1e-4} {
			b.SetPosition(at)
			c, err := a.Clearance(t.Context(), b)
			check(t, err)
			wantClose(t, "the overlap", c.Overlap+float64(c.Distance), want, want/50)
		}
	}
}

func TestAHollowIsOutsideEvenInANodeOfItsOwn(t *testing.T) {
	outer, inner := cubeCorners(4, math3d.Vec3{}), reversed(cubeCorners(2, math3d.Vec3{}))
	w := newWorld(2, 0)
	for _, s := range []*Scene{sceneOf(soupOf(outer, inner)), sceneOf(soupOf(inner), soupOf(outer[:6]), soupOf(outer[6:]))} {
		in, err := s.Inspect(t.Context())
		check(t, err)
		wantClose(t, "the volume", in.Volume, 56, 1e-9)
		for range 200 {
			p := w.point(3)
			fromCube := func(reach float32) float32 {
				d := p.Abs().Sub(one.Scale(reach))
				return d.Max(math3d.Vec3{}).Len() + min(max(d.X, d.Y, d.Z), 0)
			}
			wantClose(t, "the signed distance", float64(s.Root().SignedDistance(p)), float64(max(fromCube(2), -fromCube(1))), 1e-6)
		}
		check(t, s.Add(slab(one, math3d.Vec3{})))
		clashes, err := s.Root().Clashes(t.Context(), 1)
		if check(t, err); len(clashes) != 1 || clashes[0].Distance != 0.5 {
			t.Errorf("a part in the hollow has the clashes %v", clashes)
		}
	}
}

func TestHiddenPrimitivesAreNoPartOfASolid(t *testing.T) {
	n := slab(one, math3d.Vec3{})
	n.Mesh().Primitives = append(n.Mesh().Primitives, NewBox(v3(3, 1, 1), nil).Primitives...)
	sceneOf(n)
	for _, hidden := range []bool{false, true, false} {
		check(t, n.SetOverride(1, render.Override{Hidden: hidden}))
		if n.Encloses(v3(1, 0, 0)) == hidden || !n.Encloses(math3d.Vec3{}) {
			t.Errorf("the inside is wrong when hidden is %v", hidden)
		}
	}
}

func TestPinholesAndFlapsLeaveAScanSolid(t *testing.T) {
	whole, err := sceneOf(NewNode("", NewSphere(1, 32, nil))).Inspect(t.Context())
	check(t, err)
	mesh := NewSphere(1, 32, nil)
	p := mesh.Primitives[0]
	for i := 900; i > 100; i -= 100 {
		edge := slices.Clone(p.Indices[3*i+30:][:2])
		p.Indices = append(slices.Delete(p.Indices, 3*i, 3*i+3), edge[0], edge[1], p.Indices[3*i+38])
	}
	in, err := sceneOf(NewNode("", mesh)).Inspect(t.Context())
	check(t, err)
	if wantClose(t, "the volume", in.Volume, whole.Volume, 1e-3); in.Watertight || in.OpenEdges < 24 || in.NonManifoldEdges < 8 || !mesh.IsClosed() {
		t.Errorf("got %+v", in)
	}
}

func TestCapsArePickedWhereTheyAreDrawn(t *testing.T) {
	r, capped, wrong := withBuffers(), 0, 0
	r.Caps = true
	for round := range rounds(20) {
		w := newWorld(uint64(round), 25)
		for _, side := range faultyCubes()["split and flipped"] {
			check(t, w.Add(soupOf(side)))
		}
		w.Node(1 + int32(round)).SetTint(render.Color{R: 1, A: 0.5})
		// The nearer eyes have some of an outline behind them.
		c := lookingAt(w.point(1).Normalize().Scale([]float32{0.3, 2, 12}[round%3]), math3d.Vec3{})
		w.Sections = []math3d.Plane{math3d.PlaneAt(math3d.Vec3{}, c.Position.Normalize().Add(w.point(0.5)).Neg())}
		if round%4 == 3 {
			c.OrthoHeight, w.Sections = 8, append(w.Sections, math3d.PlaneAt(w.point(1), w.point(1)))
		}
		r.Samples = []int{1, 4}[round%2]
		bounds := picture(t, r, w.Scene, c, 70, 50).Rect
		for i, id := range r.Buffers.IDs {
			hit, _ := w.PickWith(c.Ray(i%70, i/70, bounds), Filter{Caps: true})
			drawn := id.Instance >= 0 && id.Primitive < 0
			if drawn {
				capped++
			}
			if hit.Cap != drawn || drawn && hit.Node.ID() != id.Instance {
				wrong++
			}
		}
	}
	if capped < rounds(20)*500 || wrong > capped/1000 {
		t.Errorf("%d pixels show caps, and %d picks disagree", capped, wrong)
	}
}

func TestOnlyPiecesAreJoined(t *testing.T) {
	ball := func(keep func(triangle int) bool) *Node {
		mesh := NewSphere(1, 32, nil)
		p := mesh.Primitives[0]
		indices := p.Indices
		p.Indices = nil
		for i := range len(indices) / 3 {
			if keep(i) {
				p.Indices = append(p.Indices, indices[3*i:][:3]...)
			}
		}
		return NewNode("", mesh)
	}
	body, label := func(i int) bool { return i != 300 }, func(i int) bool { return i == 300 }
	in, err := sceneOf(ball(body), ball(label)).Inspect(t.Context())
	if check(t, err); !in.Watertight {
		t.Errorf("a label does not close its pinhole: %+v", in)
	}
	clashes, err := sceneOf(ball(body), ball(body)).Root().Clashes(t.Context(), 0)
	if check(t, err); len(clashes) != 1 || clashes[0].Overlap < 4 {
		t.Errorf("two parts whose pinholes meet have the clashes %v", clashes)
	}
}

func TestSteadyCapsAllocateNothing(t *testing.T) {
	s, img := sceneOf(slab(one, math3d.Vec3{})), image.NewNRGBA(image.Rect(0, 0, 16, 16))
	s.Sections = []math3d.Plane{{Normal: v3(0, 0, -1)}}
	r, c := Renderer{Options: render.Options{Caps: true, Threads: 1, Exposure: 1}}, lookingAt(v3(0, 0, 3), math3d.Vec3{})
	if n := testing.AllocsPerRun(2, func() { check(t, r.Render(t.Context(), img, s, c)) }); n != 0 || img.NRGBAAt(8, 8).A != 255 {
		t.Errorf("%v allocations, and the cap is %v", n, img.NRGBAAt(8, 8))
	}
}

func TestPointsAreTestedWithoutAllocating(t *testing.T) {
	root := sceneOf(NewNode("", NewSphere(1, 16, nil))).Root()
	if n := testing.AllocsPerRun(3, func() { root.Encloses(one.Scale(0.7)); root.SignedDistance(math3d.Vec3{}) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestQuestionsAboutSolidsCanBeCanceled(t *testing.T) {
	a, b := slab(one, math3d.Vec3{}), slab(one, v3(0.5, 0, 0))
	root := sceneOf(a, b).Root()
	for range 2 { // before the solids are made, and after
		_, clearance := a.Clearance(canceled(), b)
		_, clashes := root.Clashes(canceled(), 0)
		_, section := root.Section(canceled(), math3d.Plane{Normal: one})
		if clearance == nil || clashes == nil || section == nil {
			t.Errorf("the errors are %v, %v and %v", clearance, clashes, section)
		}
		if found, err := root.Clashes(t.Context(), 0); err != nil || len(found) != 1 || found[0].Overlap != 0.5 {
			t.Errorf("then come %v, %v", found, err)
		}
	}
}

func TestOddNumbersMakeNoSolidPanic(t *testing.T) {
	w, r := newWorld(8, 0), &Renderer{Options: render.Options{Caps: true}}
	for round := range rounds(300) {
		s := NewScene()
		for i := range 4 {
			corners := cubeCorners(2, w.point(1))[6*(i%2):]
			corners[w.random.IntN(30)] = []math3d.Vec3{corners[0], w.oddPoint()}[round%2]
			n := soupOf([][]math3d.Vec3{corners, reversed(cubeCorners(w.odd(), w.oddPoint()))}[i/3])
			if check(t, s.Add(n)); w.random.IntN(2) == 0 {
				n.SetScale(w.oddPoint())
				n.SetPosition(w.oddPoint())
			}
		}
		s.Sections = []math3d.Plane{{Normal: w.oddPoint(), D: w.odd()}}
		_, err := s.Inspect(t.Context())
		check(t, err)
		_, err = s.Root().Clashes(t.Context(), w.odd())
		check(t, err)
		_, err = s.Root().Section(t.Context(), s.Sections[0])
		check(t, err)
		s.Root().SignedDistance(w.oddPoint())
		_ = r.Render(t.Context(), image.NewNRGBA(image.Rect(0, 0, 9, 7)), s, lookingAt(v3(1, 2, 9), math3d.Vec3{})) // it may refuse them
		s.PickWith(w.ray(), Filter{Caps: true})
	}
}

// BenchmarkCapsOfManyParts draws 10,000 cut parts without caps, with them, and while the section moves.
func BenchmarkCapsOfManyParts(b *testing.B) {
	s, ball := NewScene(), NewSphere(0.4, 8, nil)
	for i := range 10_000 {
		check(b, s.Add(nodeAt("", ball, v3(float32(i%100), float32(i/100), 0))))
	}
	img, c := image.NewNRGBA(fullHD), lookingAt(v3(50, 50, 110), v3(50, 50, 0))
	for _, name := range []string{"open", "capped", "moving"} {
		b.Run(name, func(b *testing.B) {
			r := Renderer{Options: render.Options{Caps: name != "open"}}
			s.Sections = []math3d.Plane{{Normal: v3(0, 0, -1), D: 0.1}}
			for b.Loop() {
				if name == "moving" {
					s.Sections[0].D *= -1
				}
				check(b, r.Render(b.Context(), img, s, c))
			}
		})
	}
}

// BenchmarkInspectShells measures 30,000 shells of one mesh, of which none or one faces inward.
func BenchmarkInspectShells(b *testing.B) {
	var corners []math3d.Vec3
	for i := range 30_000 {
		corners = append(corners, cubeCorners(1, cellCorner([3]int{i % 30, i / 30 % 30, i / 900}).Scale(2))...)
	}
	for _, name := range []string{"outward", "one inward"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := sceneOf(soupOf(corners)).Inspect(b.Context())
				check(b, err)
			}
		})
		slices.Reverse(corners[:36])
	}
}
