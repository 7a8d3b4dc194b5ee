package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/splat"
)

// Splats make each of a primitive's points the center of a Gaussian splat, as in glTF's
// KHR_gaussian_splatting. They are photographs: no material, light, exposure or tone map applies.
// An [Appearance] can tint or hide them, and its alpha multiplies each one's opacity.
//
// Their primitive has the topology [Points] and no indices. A splat with a number that is not
// finite is left out.
type Splats struct {
	// Scales are the standard deviations along each splat's own axes, in the mesh's units.
	Scales []math3d.Vec3
	// Rotations turn each splat's axes into the mesh's. They may have any length.
	Rotations []math3d.Quat
	// Opacities run from 0 to 1, and hold at the center.
	Opacities []float32
	// Harmonics holds 1, 4, 9 or 16 coefficients of spherical harmonics for one splat after another,
	// in glTF's order, with red in X, green in Y and blue in Z. A splat's color is 0.5 plus their sum
	// in the direction from the eye, in the mesh's space. With one coefficient c, that is 0.5 + 0.2821 c.
	Harmonics []math3d.Vec3
	// Linear says that the colors are linear light, and blend as such. Otherwise they are sRGB values,
	// and blend as those, which is how most scans are trained.
	Linear bool
	// SortByDistance blends the splats in the order of their centers' distances from the eye, and not
	// of their depths.
	SortByDistance bool
	// Antialiased is for scans that were trained with Mip-Splatting's filter: splats are blurred by 0.1
	// square pixels in place of 0.3, and grow fainter by as much as that makes them larger.
	Antialiased bool
}

// check reports why p cannot hold s.
func (s *Splats) check(p *Primitive) error {
	switch n := len(p.Positions); {
	case p.Topology != Points || p.Indices != nil:
		return errors.New("splats need points without indices")
	case len(s.Scales) != n || len(s.Rotations) != n || len(s.Opacities) != n:
		return fmt.Errorf("it has %d splats, but %d scales, %d rotations and %d opacities", n, len(s.Scales), len(s.Rotations), len(s.Opacities))
	case !slices.Contains([]int{n, 4 * n, 9 * n, 16 * n}, len(s.Harmonics)):
		return fmt.Errorf("%d harmonics are not 1, 4, 9 or 16 for each of its %d splats", len(s.Harmonics), n)
	}
	return nil
}

// addSplats adds the splats of an instance's primitive i to the frame.
func (b *frameBuilder) addSplats(run *pipeline.Runner, in *Instance, i int) {
	p, o := in.Mesh.Primitives[i], in.Override(i)
	s := p.Splats
	if o.Hidden || run.Fail(s.check(p)) { // kernels read its own lists, which may have changed without notice
		return
	}
	b.splats.Sources = append(b.splats.Sources, splat.Source{
		Centers: p.Positions, Scales: s.Scales, Rotations: s.Rotations, Opacities: s.Opacities, Harmonics: s.Harmonics,
		Linear: s.Linear, ByDistance: s.SortByDistance, Antialiased: s.Antialiased, Tint: cmp.Or(o.Tint, RGB(1, 1, 1)).rgba(),
		WorldFromMesh: &in.WorldFromMesh, Instance: in.ID, Primitive: int32(i), Helper: in.Helper,
	})
}
