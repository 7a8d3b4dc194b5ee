package gltf

import (
	"fmt"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/splat"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const splatting = schema.Splatting

// splats returns the Gaussian splats of a primitive, or nil if it has none.
func (v *vertexReader) splats(p *primitive) *render.Splats {
	var e struct{ Kernel, ColorSpace, SortingMethod string }
	if !extension(p.Extensions, splatting, &e) || p.mode() != points {
		return nil
	}
	s := &render.Splats{
		Scales:    attribute[math3d.Vec3](v, p.Attributes, splatting+":SCALE", vec3),
		Rotations: attribute[math3d.Quat](v, p.Attributes, splatting+":ROTATION", vec4Fraction),
		Opacities: attribute[float32](v, p.Attributes, splatting+":OPACITY", elementType{kind: gltf.AccessorScalar, fraction: true}),
		Harmonics: v.harmonics(p.Attributes),
		Linear:    e.ColorSpace == "lin_rec709_display", SortByDistance: e.SortingMethod == "cameraDistance",
	}
	if s.Scales == nil || s.Rotations == nil || s.Opacities == nil || s.Harmonics == nil {
		v.src.Warn("Gaussian splats that lack the attributes of the ratified %s are drawn as points", splatting)
		return nil
	}
	if e.Kernel != "" && e.Kernel != "ellipse" {
		v.src.Warn("splats with the kernel %q are drawn as ellipses", e.Kernel)
	}
	return s
}

// harmonics interleaves the coefficients of the degrees that are complete. They are most of a scan,
// so they are decoded straight into their places.
func (v *vertexReader) harmonics(all gltf.PrimitiveAttributes) []math3d.Vec3 {
	var accessors []int
	for degree := 0; degree <= splat.MaxDegree && len(accessors) == degree*degree; degree++ {
		for k := range 2*degree + 1 {
			i, ok := all[fmt.Sprintf("%s:SH_DEGREE_%d_COEF_%d", splatting, degree, k)]
			if !ok {
				accessors = accessors[:degree*degree]
				break
			}
			accessors = append(accessors, i)
		}
	}
	n := len(accessors)
	v.charge(12 * int64(n) * int64(v.count))
	numbers := make([]float32, 3*n*v.count)
	for k, i := range accessors {
		func() {
			defer fail.In("accessor", i)
			a := v.accessor(i)
			if a.Count != v.count {
				fail.With("it has %d elements, where the other attributes have %d", a.Count, v.count)
			}
			decodeInto(v.loader, a, v.denseView(a, vec3), numbers[3*k:], 3*n, func(r *stridedView, dst []float32, e int) { r.floats(dst, e, a.Normalized) })
		}()
	}
	harmonics := regroup[math3d.Vec3](numbers)
	if v.kept == nil {
		return harmonics
	}
	v.charge(12 * int64(n) * int64(len(v.kept)))
	var kept []math3d.Vec3
	for _, i := range v.kept {
		kept = append(kept, harmonics[int(i)*n:][:n]...)
	}
	return kept
}
