package render_test

import (
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// cube has 12 triangles. With a negative reach, they face inward.
func cube(center math3d.Vec3, reach float32) *render.Primitive {
	p := &render.Primitive{Indices: []uint32{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5}}
	for i := range 8 {
		p.Positions = append(p.Positions, center.Add(v3(float32(i&1*2-1), float32(i&2-1), float32(i&4/2-1)).Scale(reach)))
	}
	return p
}

func TestCapsCloseExactlyTheSolid(t *testing.T) {
	open := cube(v3(90, -20, 0), 8)
	open.Indices = open.Indices[3:]
	f := frame(screen(100, 80), cube(v3(40, -40, 0), 30), open, cube(v3(40, -40, 0), 4))
	hollow := f.Instances[0].Mesh
	hollow.Primitives = append(hollow.Primitives, cube(v3(40, -40, 0), -10))
	f.Sections = []math3d.Plane{{Normal: v3(0, 0, -2), D: 4}, {Normal: v3(1, 0, 0), D: -15}}
	for _, o := range withEachSampleCount(plain) {
		o.Caps, o.Buffers = true, new(render.Buffers)
		img := draw(t, o, f, 100, 80)
		for p := range pixels(img.Rect) {
			within := func(reach int) bool { return max(2*p.X-79, 79-2*p.X, 2*p.Y-79, 79-2*p.Y) < 2*reach }
			want, at := int32(-1), p.Y*100+p.X
			if within(4) {
				want = 2
			} else if within(30) && !within(10) && p.X >= 15 {
				want = 0
			}
			id, depth := o.Buffers.IDs[at], o.Buffers.Depth[at]
			if capped := id.Primitive < 0 && id.Instance >= 0; capped != (want >= 0) || capped && (id.Instance != want || max(depth-98, 98-depth) > 1e-3) {
				t.Fatalf("pixel %v shows %+v at %v, want the cap of %d", p, id, depth, want)
			}
			if c := img.NRGBAAt(p.X, p.Y); want >= 0 && (c.A != 255 || max(c.R, c.B)-min(c.R, c.B) < 20) {
				t.Fatalf("pixel %v of a cap is %v", p, c)
			}
		}
	}
}

func TestCracksAreNoHoles(t *testing.T) {
	for name, c := range map[string]struct {
		change func(p *render.Primitive)
		closed bool
	}{
		"whole":      {func(*render.Primitive) {}, true},
		"T-junction": {func(p *render.Primitive) { splitFirstTriangle(p, math3d.Vec3{}) }, true},
		"hairline":   {func(p *render.Primitive) { splitFirstTriangle(p, v3(1e-5, 0, 0)) }, true},
		"slit":       {func(p *render.Primitive) { splitFirstTriangle(p, v3(0.01, 0, 0)) }, true},
		"gash":       {func(p *render.Primitive) { splitFirstTriangle(p, v3(1, 0, 0)) }, false},
		"tube":       {func(p *render.Primitive) { p.Indices = p.Indices[12:] }, false},
		"flipped":    {func(p *render.Primitive) { p.Indices[0], p.Indices[1] = p.Indices[1], p.Indices[0] }, true},
		"all faces apart": {func(p *render.Primitive) {
			var apart []math3d.Vec3
			for i, corner := range p.Indices {
				apart = append(apart, p.Positions[corner].Add([]math3d.Vec3{{Z: -1}, {Z: 1}, {Y: -1}, {Y: 1}, {X: -1}, {X: 1}}[i/6]))
			}
			p.Positions, p.Indices = apart, nil
		}, false},
	} {
		for _, scale := range []float32{1e-20, 1, 1e15} {
			p := cube(v3(3, 1, 2), 1)
			c.change(p)
			for i := range p.Positions {
				p.Positions[i] = p.Positions[i].Scale(scale)
			}
			if got := (&render.Mesh{Primitives: []*render.Primitive{p}}).IsClosed(); got != c.closed {
				t.Errorf("%s at a scale of %v: closed is %v", name, scale, got)
			}
		}
	}
}

// splitFirstTriangle gives a cube a vertex that is some way off the middle of an edge, on one side of it only.
func splitFirstTriangle(p *render.Primitive, off math3d.Vec3) {
	p.Positions = append(p.Positions, p.Positions[0].Lerp(p.Positions[2], 0.5).Add(off))
	p.Indices = append(p.Indices[3:], 0, 8, 1, 8, 2, 1)
}
