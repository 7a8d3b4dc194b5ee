package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

func TestRatiosCompareEachSidesBestRound(t *testing.T) {
	var table strings.Builder
	printRatios(&table, []round{
		{result{FrameMs: 10, BuildMs: 8, MRaysPerS: 6, MPicksPerS: 4, BatchRate: 18}, result{FrameMs: 90}, result{BuildMs: 4, MRaysPerS: 4}, 100, 300},
		{result{FrameMs: 20, BuildMs: 9, MRaysPerS: 3}, result{FrameMs: 50}, result{BuildMs: 7, MRaysPerS: 5, BatchRate: 20}, 150, 200},
	})
	want := strings.Fields(`figure peer theirs Facet ratio
		frame_ms llvmpipe 50.00 10.00 5.00x
		still_ms llvmpipe 200.00 100.00 2.00x
		build_ms Embree 4.00 8.00 0.50x
		mrays_per_s Embree 5.00 6.00 1.20x
		batch_mrays_per_s Embree 20.00 18.00 0.90x
		mpicks_per_s Embree 5.00 4.00 0.80x`)
	if !slices.Equal(strings.Fields(table.String()), want) {
		t.Errorf("got\n%s", &table)
	}
}

func TestUnequalWorkIsRefused(t *testing.T) {
	for _, c := range []struct {
		triangles, hits int
		fair            bool
	}{{12, 100_000, true}, {12, 99_995, true}, {12, 99_000, false}, {12, 101_000, false}, {13, 100_000, false}} {
		r := round{viewer: result{Hits: c.hits}, embree: result{Triangles: 12, Hits: 100_000}}
		if err := r.check(c.triangles); (err == nil) != c.fair {
			t.Errorf("%+v: got %v", c, err)
		}
		r = round{viewer: result{BatchHits: c.hits}, embree: result{Triangles: 12, BatchHits: 100_000}}
		if err := r.check(c.triangles); (err == nil) != c.fair {
			t.Errorf("%+v, in a batch: got %v", c, err)
		}
	}
}

// A triangle that is wound against its normals would be culled, and the race would time too little.
func TestKnotsFaceTheWayOfTheirNormals(t *testing.T) {
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) { checkScene(t, s) })
	}
}

func checkScene(t *testing.T, s scene) {
	path := filepath.Join(t.TempDir(), "knots.glb")
	if err := s.write(path, 16); err != nil {
		t.Fatal(err)
	}
	doc, err := gltf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	vec := func(v [3]float32) math3d.Vec3 { return math3d.V3(v[0], v[1], v[2]) }
	triangles := 0
	for m, mesh := range doc.Meshes {
		p := mesh.Primitives[0]
		indices, err1 := modeler.ReadIndices(doc, doc.Accessors[*p.Indices], nil)
		positions, err2 := modeler.ReadPosition(doc, doc.Accessors[p.Attributes[gltf.POSITION]], nil)
		normals, err3 := modeler.ReadNormal(doc, doc.Accessors[p.Attributes[gltf.NORMAL]], nil)
		if err := errors.Join(err1, err2, err3); err != nil {
			t.Fatal(err)
		}
		var volume float32 // positive for a closed mesh that faces out
		for i := range slices.Chunk(indices, 3) {
			a, b, c := vec(positions[i[0]]), vec(positions[i[1]]), vec(positions[i[2]])
			if b.Sub(a).Cross(c.Sub(a)).Dot(vec(normals[i[0]])) <= 0 {
				t.Fatalf("triangle %v of mesh %d faces away from its normal", i, m)
			}
			volume += a.Dot(b.Cross(c)) / 6
			triangles++
		}
		if isGround := m == 0; isGround && normals[0][1] <= 0 || !isGround && volume <= 0 {
			t.Errorf("mesh %d is inside out", m)
		}
	}
	if triangles < 200_000 || len(doc.Meshes) != 1+s.side*s.side {
		t.Errorf("got %d triangles in %d meshes", triangles, len(doc.Meshes))
	}
}
