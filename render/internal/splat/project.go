package splat

import (
	"math"

	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

type vec3 = math3d.Vec3

func mad(a, b, c float32) float32 { return lanes.MulAdd(a, b, c) }

// An ellipse is a splat in the picture. It fills a cache line.
//
// At the pixel (x, y), u = ux*x + uy*y + u0 and v = vy*y + v0 are coordinates in which it is round, and
// one standard deviation is [deviation] long.
type ellipse struct {
	ux, uy, u0, vy float32
	v0, limit      float32 // it ends where u² + v² - vertex reaches limit
	// depth + depthU*u + depthV*v is the depth of its densest place along a pixel's ray. For a flat
	// splat, that is on its plane.
	depthU, depthV float32
	depth, opacity float32
	fogged         float32 // the share that the background fills in
	helper         int32
	color          vec3
	key            uint32 // grows with the distance
}

// With r = u² + v² - vertex, the eighth power of the parabola r² + lowest is the Gaussian: exactly at
// the center, and within 0.001 out to the cutoff. It is a minimax fit, and half the work of an exponential.
const (
	deviation = 0.20178418
	vertex    = 0.76246723
	lowest    = 1 - vertex*vertex
)

// A span is a range of blocks, with the first in its low half and the last in its high half.
type span = int32

const noSpan span = math.MaxInt16

// A placement is where a source is, for one camera.
type placement struct {
	eyeFromMesh, pictureFromMesh raster.Rows
	// In the mesh's space, a point p is seen in the direction p*perspective - eye.
	eye         vec3
	perspective float32
	tint        vec3 // in the source's color space
}

// project finds the ellipses and the spans of n splats of a source, from first on. Harmonics begins with theirs.
//
//lanes:kernel project
func projectLanes(v *View, s *Source, p *placement, harmonics []vec3, coefficients, first, n int) {
	// Far outside the picture, the projection's slope would smear a splat across it.
	const steepest = 1.3
	blur := gaussian.Blur(s.Antialiased)
	c, m, middle := &v.camera, &p.pictureFromMesh, v.middle()
	centers, scales, rotations, opacities := s.Centers[first:], s.Scales[first:], s.Rotations[first:], s.Opacities[first:]
	ellipses, rows, columns := v.ellipses[s.first+first:], v.rows[s.first+first:], v.columns[s.first+first:]
	for i := range lanes.Each((n + lanes.Widest - 1) &^ (lanes.Widest - 1)) {
		k := min(i, n-1)
		center, opacity := centers[k], float32(opacities[k]*s.Tint.W)
		at := m.Point(center)
		inverseW := 1 / mad(at.Z, c.Perspective, 1-c.Perspective)
		x, y := float32(at.X*inverseW), float32(at.Y*inverseW)

		// These hold how far each of the three axes reaches across, down and into the picture.
		axes := gaussian.Axes(scales[k], rotations[k])
		a0, a1, a2 := m.Vector(axes[0]), m.Vector(axes[1]), m.Vector(axes[2])
		across, down, into := vec3{X: a0.X, Y: a1.X, Z: a2.X}, vec3{X: a0.Y, Y: a1.Y, Z: a2.Y}, vec3{X: a0.Z, Y: a1.Z, Z: a2.Z}
		edge := middle.Add(math3d.Vec2{X: 0.5, Y: 0.5}).Scale(steepest * c.Perspective)
		across = across.Sub(into.Scale(lanes.Clamp(x, -edge.X, edge.X))).Scale(inverseW)
		down = down.Sub(into.Scale(lanes.Clamp(y, -edge.Y, edge.Y))).Scale(inverseW)
		varianceX, varianceY := across.Dot(across)+blur, down.Dot(down)+blur
		area := across.Cross(down) // by which a needle's determinant is a sum of squares, and does not cancel
		determinant := mad(blur, varianceX+varianceY-blur, area.Dot(area))
		if s.Antialiased {
			opacity *= lanes.Sqrt(area.Dot(area) / determinant)
		}

		// A float's bits are nearly its logarithm, and with this offset never less.
		log2 := mad(float32(int32(math.Float32bits(lanes.Clamp(opacity/gaussian.Faintest, 1, 256)))), 1.0/(1<<23), 0.0861-127)
		reach := lanes.Min(2*math.Ln2*log2, gaussian.Cutoff*gaussian.Cutoff) // squared
		x, y = x+middle.X, y+middle.Y
		spanX, inX := blocksWithin(x, lanes.Sqrt(reach*varianceX), c.Width)
		spanY, inY := blocksWithin(y, lanes.Sqrt(reach*varianceY), c.Height)
		shows := i < n && inX && inY && at.Z >= c.Near && at.Z <= c.Far && opacity >= gaussian.Faintest
		if !lanes.Any(shows) {
			rows[i] = noSpan
			continue
		}

		// This inverts the covariance's Cholesky factor.
		ux, vy, shear := lanes.Sqrt(varianceY/determinant), 1/lanes.Sqrt(varianceY), across.Dot(down)/varianceY
		e := ellipse{
			ux: ux * deviation, vy: vy * deviation, limit: mad(reach, deviation*deviation, -vertex),
			depth: mad(v.depthA, at.Z, v.depthB) * inverseW, opacity: lanes.Min(opacity, 1), helper: lanes.Select(s.Helper, int32(1), 0),
			key: math.Float32bits(lanes.Abs(at.Z - lanes.Min(c.Near, 0))),
		}
		e.uy = -shear * e.ux
		e.u0, e.v0 = -mad(e.ux, x, e.uy*y), -y*e.vy
		into = into.Scale(lanes.Select(c.Perspective != 0, -e.depth*inverseW, v.depthA) * (1 / deviation))
		e.depthU, e.depthV = into.Dot(across.Sub(down.Scale(shear)))*ux, into.Dot(down)*vy

		e.color = colorOf(harmonics, k*coefficients, coefficients, center.Scale(p.perspective).Sub(p.eye)).Mul(p.tint)
		sum := e.color.X + e.color.Y + e.color.Z + opacity + determinant + e.depthU + e.depthV
		shows = shows && sum-sum == 0
		e.color = vec3{X: lanes.Clamp(e.color.X, 0, brightest), Y: lanes.Clamp(e.color.Y, 0, brightest), Z: lanes.Clamp(e.color.Z, 0, brightest)}
		if s.Linear && !v.linear {
			e.color = shade.ToDisplay(e.color)
		}
		fromEye := p.eyeFromMesh.Point(center)
		if v.byDistance {
			e.key = math.Float32bits(fromEye.Dot(fromEye))
		}
		if c.Fog.End > 0 && !s.Helper {
			clarity := c.Fog.Visibility(lanes.Select(c.Perspective != 0, lanes.Sqrt(fromEye.Dot(fromEye)), at.Z))
			e.color, e.fogged = e.color.Scale(clarity), 1-clarity
		}
		ellipses[i], rows[i], columns[i] = e, lanes.Select(shows, spanY, noSpan), spanX
	}
}

// brightest bounds a color, which may exceed white.
const brightest = 16

// blocksWithin returns the blocks with a pixel within radius of center, along a side of the picture.
func blocksWithin(center, radius float32, side int) (blocks span, some bool) {
	first, last := -lanes.Floor(-lanes.Clamp(center-radius, 0, float32(side))), lanes.Floor(lanes.Clamp(center+radius, -1, float32(side-1)))
	return int32(first)>>2 | int32(last)>>2<<16, first <= last
}

// colorOf sums the n coefficients of real spherical harmonics from first on, in a direction of any length.
func colorOf(harmonics []vec3, first, n int, direction vec3) vec3 {
	sum := addTerm(vec3{X: 0.5, Y: 0.5, Z: 0.5}, harmonics[first], 0.2820947918)
	if n == 1 {
		return sum
	}
	d := direction.Scale(1 / lanes.Sqrt(lanes.Max(direction.Dot(direction), 1e-36)))
	x, y, z := d.X, d.Y, d.Z
	xx, yy, zz := float32(x*x), float32(y*y), float32(z*z)
	for j, basis := range [3]float32{-y, z, -x} {
		sum = addTerm(sum, harmonics[first+1+j], 0.4886025119*basis)
	}
	if n == 4 {
		return sum
	}
	for j, basis := range [5]float32{1.092548431 * x * y, -1.092548431 * y * z, 0.3153915653 * (zz - xx + (zz - yy)), -1.092548431 * x * z, 0.5462742153 * (xx - yy)} {
		sum = addTerm(sum, harmonics[first+4+j], basis)
	}
	if n == 9 {
		return sum
	}
	for j, basis := range [7]float32{
		-0.5900435899 * y * mad(3, xx, -yy), 2.890611443 * x * y * z, -0.4570457995 * y * mad(4, zz, -xx-yy),
		0.3731763326 * z * mad(-3, xx+yy, zz+zz),
		-0.4570457995 * x * mad(4, zz, -xx-yy), 1.445305721 * z * (xx - yy), -0.5900435899 * x * mad(-3, yy, xx),
	} {
		sum = addTerm(sum, harmonics[first+9+j], basis)
	}
	return sum
}

func addTerm(sum, color vec3, weight float32) vec3 {
	return vec3{X: mad(color.X, weight, sum.X), Y: mad(color.Y, weight, sum.Y), Z: mad(color.Z, weight, sum.Z)}
}
