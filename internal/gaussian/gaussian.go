// Package gaussian holds what pictures and rays must agree on about a Gaussian splat.
package gaussian

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

const (
	// Cutoff is the number of standard deviations at which a splat ends.
	Cutoff = 3
	// Faintest is the alpha at which it ends, if that comes first. Scans are trained with both.
	Faintest = 1.0 / 255
	// Solid is the share of light that still passes where splats count as a surface.
	Solid = 0.5
)

// Blur returns the variance in square pixels that a picture adds to each splat, as its training did.
func Blur(antialiased bool) float32 { return lanes.Select(antialiased, float32(0.1), 0.3) }

// Axes returns a splat's axes, each one standard deviation long. Their outer products sum to its
// covariance. The rotation may have any length. Kernels may call it.
func Axes(scale math3d.Vec3, q math3d.Quat) [3]math3d.Vec3 {
	v := math3d.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	twice := v.Scale(2 / lanes.Max(v.Dot(v)+float32(q.W*q.W), 1e-36))
	x, y, z, w := twice.Scale(q.X), twice.Scale(q.Y), twice.Scale(q.Z), twice.Scale(q.W)
	return [3]math3d.Vec3{
		math3d.Vec3{X: 1 - y.Y - z.Z, Y: x.Y + w.Z, Z: x.Z - w.Y}.Scale(scale.X),
		math3d.Vec3{X: x.Y - w.Z, Y: 1 - x.X - z.Z, Z: y.Z + w.X}.Scale(scale.Y),
		math3d.Vec3{X: x.Z + w.Y, Y: y.Z - w.X, Z: 1 - x.X - y.Y}.Scale(scale.Z),
	}
}

// Extent returns how far a splat reaches from its center along X, Y and Z. Kernels may call it.
func Extent(scale math3d.Vec3, q math3d.Quat) math3d.Vec3 {
	a := Axes(scale, q)
	variance := a[0].Mul(a[0]).Add(a[1].Mul(a[1])).Add(a[2].Mul(a[2]))
	return math3d.Vec3{X: lanes.Sqrt(variance.X), Y: lanes.Sqrt(variance.Y), Z: lanes.Sqrt(variance.Z)}.Scale(Cutoff)
}

// Normal returns the direction in which a splat is thinnest. Its sign means nothing.
func Normal(scale math3d.Vec3, q math3d.Quat) math3d.Vec3 {
	s, axes := scale.Abs(), Axes(math3d.V3(1, 1, 1), q)
	switch min(s.X, s.Y, s.Z) {
	case s.Z:
		return axes[2]
	case s.Y:
		return axes[1]
	}
	return axes[0]
}
