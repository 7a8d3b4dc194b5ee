package tangent

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var bumpy = &render.Material{NormalMap: render.Map{Texture: &render.Texture{}}}

func try(ctx context.Context, limits source.Limits, primitives ...*render.Primitive) error {
	src := source.New(ctx, source.Options{Limits: limits})
	defer src.Close()
	return fail.Try(func() { Complete(src, []*render.Mesh{{Primitives: primitives}}, nil) })
}

func complete(tb testing.TB, primitives ...*render.Primitive) {
	tb.Helper()
	if err := try(tb.Context(), source.Limits{}, primitives...); err != nil {
		tb.Fatal(err)
	}
}

// flat returns triangles in the XY plane, from vertices given as x, y, u and v.
func flat(indices []uint32, vertices ...[4]float32) *render.Primitive {
	p := &render.Primitive{Indices: indices, Material: bumpy}
	for _, v := range vertices {
		p.Positions, p.Normals = append(p.Positions, math3d.V3(v[0], v[1], 0)), append(p.Normals, math3d.V3(0, 0, 1))
		p.UVs[0] = append(p.UVs[0], math3d.V2(v[2], v[3]))
	}
	return p
}

func wantAt(t *testing.T, p *render.Primitive, corner int, want math3d.Vec4) {
	t.Helper()
	got := p.Tangents[p.Corners(corner / 3)[corner%3]]
	if !(got.XYZ().Sub(want.XYZ().Normalize()).Len() < 1e-4) || got.W != want.W {
		t.Errorf("corner %d has the tangent %v, want %v", corner, got, want)
	}
}

// fan has a triangle of 90° whose U rises along (1, 0), and one of 45° whose U rises twice as
// slowly along (1, 1). They share the edge from the origin along Y.
var fan = [][4]float32{{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, -1}, {-2, 2, -1, -4}}

func TestTrianglesCountByTheirAngle(t *testing.T) {
	want := math3d.V4(2+math.Sqrt2/2, math.Sqrt2/2, 0, 1)
	indexed := flat([]uint32{0, 1, 2, 0, 2, 3}, fan...)
	loose := flat(nil, fan[0], fan[1], fan[2], fan[0], fan[2], fan[3]) // equal vertices count as one
	complete(t, indexed, loose)
	for _, p := range []*render.Primitive{indexed, loose} {
		wantAt(t, p, 0, want)
		wantAt(t, p, 3, want)
		wantAt(t, p, 1, math3d.V4(1, 0, 0, 1))
	}
}

func TestTangentsLieInThePlaneOfTheNormal(t *testing.T) {
	p := flat(nil, fan[:3]...)
	p.Normals[0] = math3d.V3(0.6, 0, 0.8)
	complete(t, p)
	wantAt(t, p, 0, math3d.V4(0.8, 0, -0.6, 1))
}

func TestAMirrorSplitsItsVertices(t *testing.T) {
	indices := []uint32{0, 1, 2, 0, 2, 3}
	p := flat(indices, fan[0], fan[1], fan[2], [4]float32{-1, 0, 1, 0})
	p.Colors = []render.Color{{R: 1}, {R: 2}, {R: 3}, {R: 4}}
	p.Influences = [][]render.Influence{{{}, {}, {Joints: [4]uint16{7}}, {}}}
	p.Targets = []render.MorphTarget{{Positions: []math3d.Vec3{2: {Y: 5}, 3: {}}}}
	other := *p
	complete(t, p, &other)
	for corner := range 3 {
		wantAt(t, p, corner, math3d.V4(1, 0, 0, 1))
		wantAt(t, p, 3+corner, math3d.V4(-1, 0, 0, -1))
	}
	if v := p.Indices[4]; len(p.Positions) != 6 || p.Colors[v].R != 3 || p.Influences[0][v].Joints[0] != 7 || p.Targets[0].Positions[v].Y != 5 {
		t.Errorf("the copies are not like their originals: %+v", p)
	}
	if !slices.Equal(indices, []uint32{0, 1, 2, 0, 2, 3}) || &other.Tangents[0] != &p.Tangents[0] {
		t.Error("shared indices changed, or shared vertices were done twice")
	}
}

func TestTrianglesThatOnlyTouchStayApart(t *testing.T) {
	p := flat([]uint32{0, 1, 2, 0, 3, 4}, fan[0], fan[1], fan[2], [4]float32{-1, 0, 1, 0}, [4]float32{0, -1, 0, -1})
	complete(t, p)
	wantAt(t, p, 0, math3d.V4(1, 0, 0, 1))
	wantAt(t, p, 3, math3d.V4(-1, 0, 0, 1))
}

func TestATriangleWithoutAreaBorrows(t *testing.T) {
	nan := float32(math.NaN())
	p := flat([]uint32{0, 2, 3, 0, 1, 2, 0, 3, 4}, fan[0], fan[1], fan[2], [4]float32{-1, 0, 0, 0}, [4]float32{nan, 0, nan, 0})
	complete(t, p)
	wantAt(t, p, 0, math3d.V4(1, 0, 0, 1))
	if len(p.Positions) != 5 || slices.ContainsFunc(p.Tangents, func(v math3d.Vec4) bool { return !v.XYZ().IsFinite() }) {
		t.Errorf("the tangents are %v", p.Tangents)
	}
}

func TestTangentsFollowTheMapAndTheMorphTargets(t *testing.T) {
	turned, morphed := flat(nil, fan[:3]...), flat(nil, fan[:3]...)
	turned.UVs = [2][]math3d.Vec2{1: turned.UVs[0]}
	turned.Material = &render.Material{Anisotropy: &render.Anisotropy{Strength: 1, Map: render.Map{
		UVSet: 1, Transform: &render.UVTransform{Rotation: math.Pi / 2, Scale: math3d.V2(1, 1)},
	}}}
	morphed.Targets = []render.MorphTarget{{Positions: []math3d.Vec3{{}, {X: -1, Y: 1}, {X: -1, Y: -1}}}} // a quarter turn
	complete(t, turned, morphed)
	wantAt(t, turned, 0, math3d.V4(0, -1, 0, 1)) // the map's U is now the file's V
	if got := morphed.Targets[0].Tangents[0]; got != math3d.V3(-1, 1, 0) {
		t.Errorf("the target changes the tangent by %v", got)
	}
}

func TestOnlyWhatNeedsTangentsGetsThem(t *testing.T) {
	plain, faceted, given := flat(nil, fan[:3]...), flat(nil, fan[:3]...), flat(nil, fan[:3]...)
	plain.Material, faceted.Normals, given.Tangents = &render.Material{}, nil, make([]math3d.Vec4, 3)
	complete(t, plain, faceted, given)
	if plain.Tangents != nil || faceted.Tangents != nil || given.Tangents[0] != (math3d.Vec4{}) {
		t.Error(plain.Tangents, faceted.Tangents, given.Tangents)
	}
}

// terrain returns hills of side by side squares, whose texture is mirrored down the middle.
func terrain(side int) *render.Primitive {
	p, row := flat(nil), uint32(side+1)
	for i := range row * row {
		x, y := float64(i%row)/float64(side), float64(i/row)/float64(side)
		p.Positions = append(p.Positions, math3d.V3(float32(x), float32(y), float32(math.Sin(9*x)*math.Cos(7*y)/8)))
		p.Normals, p.UVs[0] = append(p.Normals, math3d.V3(0, 0, 1)), append(p.UVs[0], math3d.V2(float32(math.Abs(x-0.5)), float32(y)))
		if i%row < row-1 && i/row < row-1 {
			p.Indices = append(p.Indices, i, i+1, i+row+1, i, i+row+1, i+row)
		}
	}
	return p
}

func TestLimitsAndCancellation(t *testing.T) {
	for memory := int64(1); ; memory += 1 + memory/256 {
		p := terrain(4)
		p.Targets = []render.MorphTarget{{Positions: p.Normals}}
		if err := try(t.Context(), source.Limits{MemoryBytes: memory}, p); err == nil && len(p.Targets[0].Tangents) == 30 {
			break
		} else if !errors.Is(err, source.ErrLimit) {
			t.Fatalf("with %d bytes: %v", memory, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := try(ctx, source.Limits{}, terrain(4)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load gave %v", err)
	}
}

func BenchmarkTangents(b *testing.B) {
	p := terrain(500)
	for b.Loop() {
		complete(b, new(*p))
	}
}

func TestClosedFansThatOnlyTouchStayApart(t *testing.T) {
	// Each goes all the way around vertex 0. U rises along X in one, and along Y in the other.
	p := flat([]uint32{0, 1, 2, 0, 2, 3, 0, 3, 1, 0, 4, 5, 0, 5, 6, 0, 6, 4}, [4]float32{},
		[4]float32{1, 0, 1, 0}, [4]float32{-1, 1, -1, -1}, [4]float32{-1, -1, -1, 1},
		[4]float32{2, 0, 0, 2}, [4]float32{-2, 2, 2, -2}, [4]float32{-2, -2, -2, -2})
	complete(t, p)
	wantAt(t, p, 0, math3d.V4(1, 0, 0, 1))
	wantAt(t, p, 9, math3d.V4(0, 1, 0, 1))
}
