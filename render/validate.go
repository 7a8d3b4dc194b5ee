package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A meshSummary is what one look at all of a mesh's indices and vertices finds.
type meshSummary struct {
	err    error
	bounds math3d.Box
	skins  []skin // for each primitive
}

// Validate reports the first fault of a mesh that cannot be drawn, such as an index out of range.
// Positions that are not finite are no fault: their triangles are left out.
func (m *Mesh) Validate() error { return m.summarize().err }

// Bounds returns the box around the finite vertices in use, and all that splats reach. It is empty if the mesh is not valid.
func (m *Mesh) Bounds() math3d.Box { return m.summarize().bounds }

func (m *Mesh) summarize() *meshSummary {
	s, _ := m.summary.Get(context.Background(), m.version, func(s *meshSummary) error {
		*s = meshSummary{err: m.check(m.rest == nil), bounds: math3d.EmptyBox(), skins: s.skins[:0]}
		if s.err == nil {
			for _, p := range m.Primitives {
				s.bounds, s.skins = s.bounds.Union(p.bounds()), append(s.skins, newSkin(p))
			}
		}
		return nil
	})
	return s
}

// check looks at the lengths of the primitives' lists, and if it should, at every index.
func (m *Mesh) check(indices bool) error {
	for i, p := range m.Primitives {
		if err := p.check(indices); err != nil {
			return fmt.Errorf("mesh %q, primitive %d: %w", m.Name, i, err)
		}
	}
	return nil
}

// maxVertices keeps offsets into a primitive's lists within the 32 bits of a lane.
const maxVertices = math.MaxInt32 / 8

func (p *Primitive) check(indices bool) error {
	if p == nil {
		return errors.New("it is nil")
	}
	n := len(p.Positions)
	fits := func(lengths ...int) bool {
		return !slices.ContainsFunc(lengths, func(length int) bool { return length != 0 && length != n })
	}
	switch {
	case p.Topology > Points:
		return fmt.Errorf("topology %d is unknown", p.Topology)
	case max(n, len(p.Indices)) > maxVertices:
		return fmt.Errorf("it has more than %d vertices or indices", maxVertices)
	case len(p.Indices)%p.Topology.corners() != 0:
		return fmt.Errorf("%d indices are no multiple of %d", len(p.Indices), p.Topology.corners())
	case !fits(len(p.Normals), len(p.Tangents), len(p.UVs[0]), len(p.UVs[1]), len(p.Colors)):
		return fmt.Errorf("it has %d positions, but %d normals, %d tangents, %d and %d UVs and %d colors",
			n, len(p.Normals), len(p.Tangents), len(p.UVs[0]), len(p.UVs[1]), len(p.Colors))
	case !fits(len(p.Sizes)):
		return fmt.Errorf("it has %d positions, but %d sizes", n, len(p.Sizes))
	case slices.ContainsFunc(p.Influences, func(set []Influence) bool { return !fits(len(set)) }):
		return fmt.Errorf("a set of influences is not as long as its %d positions", n)
	case slices.ContainsFunc(p.Targets, func(t MorphTarget) bool { return !fits(len(t.Positions), len(t.Normals), len(t.Tangents)) }):
		return fmt.Errorf("a morph target is not as long as its %d positions", n)
	case len(p.Indices) > 0 && (n == 0 || indices && slices.Max(p.Indices) >= uint32(n)):
		return fmt.Errorf("index %d is beyond its %d positions", slices.Max(p.Indices), n)
	case p.Splats != nil:
		return p.Splats.check(p)
	}
	return nil
}

func (p *Primitive) bounds() math3d.Box {
	box, n := math3d.EmptyBox(), p.Len()*p.Topology.corners()
	whole := n &^ (lanes.Widest - 1)
	splats := cmp.Or(p.Splats, &noSplats)
	extendBox(&box, p.Positions, p.Indices, splats, 0, whole)
	extendBoxLanes(&box, p.Positions, p.Indices, splats, whole, n-whole)
	if reach := p.spriteReach(); reach > 0 && !box.IsEmpty() {
		return box.Grow(reach)
	}
	return box
}

var noSplats Splats

// extendBox adds n corners or splats to box, from first on.
//
//lanes:kernel extendBox
func extendBoxLanes(box *math3d.Box, positions []math3d.Vec3, indices []uint32, splats *Splats, first, n int) {
	all := *box
	for i := range lanes.Each(n) {
		vertex := uint32(first + i)
		if len(indices) > 0 {
			vertex = min(indices[first+i], uint32(len(positions)-1))
		}
		p := positions[vertex].Add(math3d.Vec3{}) // turns -0 into 0, so that order cannot show
		from, to := p, p
		if len(splats.Scales) > 0 {
			extent := gaussian.Extent(splats.Scales[vertex], splats.Rotations[vertex])
			from, to = p.Sub(extent), p.Add(extent)
		}
		finite := to.Sub(to).Dot(math3d.Vec3{X: 1, Y: 1, Z: 1}) == 0
		all = lanes.Select(finite, raster.Extend(all, from, to), all)
	}
	box.Min, box.Max = raster.AcrossLanes(all)
}
