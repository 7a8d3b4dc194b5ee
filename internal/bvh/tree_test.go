package bvh

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

func TestAgainstAList(t *testing.T) { simdtest.EachLevel(t, checkAgainstAList) }

func checkAgainstAList(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	point := func(size float32) math3d.Vec3 {
		return math3d.V3(random.Float32(), random.Float32(), random.Float32()).Scale(size)
	}
	var tree Tree
	boxes := map[int32]math3d.Box{}
	for round := range 300 {
		for range random.IntN(1 + round%5*40) {
			key := random.Int32N(512)
			old, present := boxes[key]
			corner := point(100)
			switch choice := random.IntN(4); {
			case choice == 0 || round/50 == 3:
				tree.Remove(key)
				delete(boxes, key)
				continue
			case choice == 1 && present:
				corner = old.Min.Add(point(1))
			case choice == 2:
				corner = math3d.Vec3{}
			}
			boxes[key] = math3d.Box{Min: corner, Max: corner.Add(point(5))}
			tree.Set(key, boxes[key])
		}
		tree.Flush()
		if round%20 == 19 {
			tree.nodes = append(simdtest.Guarded[node](t, len(tree.nodes))[:0], tree.nodes...)
		}

		frustum := math3d.Frustum{math3d.PlaneAt(point(100), point(1)), 3: math3d.PlaneAt(point(100), point(-1))}
		all, culled := make([]uint64, 8), make([]uint64, 8)
		tree.Cull(nil, all)
		tree.Cull(&frustum, culled)
		from, union := point(100), math3d.EmptyBox()
		distance := func(b math3d.Box) float32 { return b.ClosestPoint(from).Sub(from).Len() }
		want, got := float32(1000), float32(1000)
		inside := slices.Collect(tree.Where(func(b math3d.Box) bool { return !frustum.ExcludesBox(b) }))
		for key := range int32(512) {
			box, present := boxes[key]
			marked := func(marks []uint64) bool { return marks[key/64]>>(key%64)&1 != 0 }
			if marked(all) != present || marked(culled) != (present && !frustum.ExcludesBox(box)) || marked(culled) != slices.Contains(inside, key) {
				t.Fatalf("round %d: key %d is marked wrongly", round, key)
			}
			if present {
				union, want = union.Union(box), min(want, distance(box))
			}
		}
		ray := math3d.Ray{Origin: from, Direction: point(2).Sub(math3d.V3(1, 1, 1)).Mul(math3d.V3(1, 1, float32(round%2)))}
		for key := range random.Int32N(512) { // most rays are aimed, as few would hit by chance
			if box, present := boxes[key]; present && round%2 == 1 {
				ray.Direction = box.Center().Sub(from).Normalize()
			}
		}
		path, met := Path{Ray: trace.Ray{World: ray, Near: 3, Far: 60}}, map[int32]int{}
		for key := path.Next(&tree, nil); key >= 0; key = path.Next(&tree, nil) {
			met[key]++
		}
		var packet trace.Packet
		bounds, metByPacket := tree.Bounds(), map[int32]int{}
		loaded := packet.Load([]trace.Segment{{Ray: ray, Near: path.Near, Far: path.Far}}, 0, &bounds, false)
		if loaded {
			tree.SearchPacket(&packet, func(key int32) { metByPacket[key]++ })
		}
		for key := range int32(512) {
			meets := func(margin float32) bool {
				box, present := boxes[key]
				enter, exit, ok := ray.IntersectBox(box.Grow(margin))
				return present && ok && enter <= path.Far && exit >= path.Near
			}
			if meets(0) && met[key] != 1 || !meets(0.01) && met[key] != 0 {
				t.Fatalf("round %d: the path meets key %d %d times", round, key, met[key])
			}
			if loaded && meets(0) && metByPacket[key] != 1 || !meets(0.01) && metByPacket[key] != 0 {
				t.Fatalf("round %d: the packet meets key %d %d times", round, key, metByPacket[key])
			}
		}
		tree.Search(&got, distance, func(key int32) { got = min(got, distance(boxes[key])) })
		if got != want || tree.Bounds() != union {
			t.Fatalf("round %d: nearest %v and bounds %v, want %v and %v", round, got, tree.Bounds(), want, union)
		}
	}
}

func TestStaysShallow(t *testing.T) {
	const count = 4096
	for name, spacing := range map[string]float32{"in a row": 1, "in one place": 0} {
		var tree Tree
		for key := range int32(count) {
			corner := math3d.V3(spacing*float32(key), 0, 0)
			tree.Set(key, math3d.Box{Min: corner, Max: corner}.Grow(0.5))
			tree.Flush()
		}
		height := 1
		for child := tree.nodes[0].children[0]; child >= 0; child = tree.nodes[child].children[0] {
			height++
		}
		if height > bits.Len(count)/2 {
			t.Errorf("boxes %s: the height is %d", name, height)
		}
	}
}
