package engine

import (
	"encoding/binary"
	"hash/fnv"
	"image"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
)

// TestQueriesGiveTheSameBytesEverywhere holds builders, animation, cameras, controls and queries to
// one hash. Other tests say that the answers are right, so if a change moves it, note the new one.
func TestQueriesGiveTheSameBytesEverywhere(t *testing.T) {
	const want = 0x3c8c1c6540201be1
	simdtest.EachLevel(t, func(t *testing.T) {
		sum := fnv.New64a()
		add := func(values ...any) {
			for _, value := range values {
				check(t, binary.Write(sum, binary.LittleEndian, value))
			}
		}
		addHit := func(h Hit) { add(idOf(h), h.Distance, h.Point, h.Barycentric) }
		w := newGallery(9)
		camera, orbit, bounds := Frame(w.Scene), NewOrbit(w.Scene), image.Rect(0, 0, 24, 16)
		walk, walker := Walk{}, Camera{Position: v3(0, 6, 0)}
		wobble := clipOf(Channel{w.Node(2), RotationPath, Cubic, []float32{0, 1.3}, []float32{
			0, 0, 0, 0, 0, 0, 0, 1, .1, .2, .3, 0, .3, .1, .7, .2, .5, .5, .5, .5, 0, 0, 0, 0,
		}})
		for range 12 {
			w.change()
			wobble.Blend(w.between(0, 1), 0.7)
			in := Input{Size: bounds.Max, Cursor: v2(12, 8), Motion: v2(w.between(-3, 3), 0.3), Wheel: 0.5, Held: []Key{MouseLeft, 'W'}, Elapsed: 0.07}
			orbit.Update(&camera, &in)
			walk.Update(&walker, &in, w.Scene)
			add(camera.Position, walker.Position, w.Bounds())
			for i := range bounds.Dx() * bounds.Dy() {
				s, _ := w.Pick(camera.Ray(i%bounds.Dx(), i/bounds.Dx(), bounds))
				addHit(s.Hit)
				add(s.Normal, s.FaceNormal, s.UV)
			}
			closest, _ := w.ClosestPoint(w.point(5), infinity, Filter{})
			addHit(closest)
			add(w.Slide(math3d.Capsule{A: w.point(1), B: w.point(1), Radius: 0.3}, w.point(5), Filter{}))
		}
		if got := sum.Sum64(); got != want {
			t.Errorf("the hash is %#x, want %#x", got, uint64(want))
		}
	})
}
