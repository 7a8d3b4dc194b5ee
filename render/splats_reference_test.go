package render_test

import (
	"cmp"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A plainSplat is a splat in the picture, by the formulas of KHR_gaussian_splatting in float64.
type plainSplat struct {
	id         render.SurfaceID
	center     fmath.Vec3 // its pixel, and its depth
	xx, xy, yy float64    // the covariance
	zx, zy     float64    // and that of the depth
	order      float64
	opacity    float64
	color      fmath.Vec3
}

// plainSplats returns a frame's splats from front to back.
func plainSplats(f *render.Frame, width, height int) (all []plainSplat) {
	v := f.View
	inView := func(p math3d.Vec3) fmath.Vec3 {
		return fmath.Widen(v.Rotation.Inverse().Rotate(p).Mul(v3(1, -1, -1)))
	}
	for _, in := range f.Instances {
		p := in.Mesh.Primitives[0]
		meshFromWorld, _ := in.WorldFromMesh.Inverse()
		for i := 0; p.Splats != nil && i < len(p.Positions); i++ {
			s, fromEye := p.Splats, in.WorldFromMesh.Point(p.Positions[i]).Sub(v.Eye)
			c, blur := inView(fromEye), map[bool]float64{false: 0.3, true: 0.1}[s.Antialiased]
			scale, slopeX, slopeY := float64(height)/2/math.Tan(float64(v.FOV)/2)/c.Z, c.X/c.Z, c.Y/c.Z
			if v.OrthoHeight > 0 {
				scale, slopeX, slopeY, fromEye = float64(height)/float64(v.OrthoHeight), 0, 0, v.Rotation.Rotate(v3(0, 0, -1))
			}
			e := plainSplat{
				id:     render.SurfaceID{Instance: in.ID, Triangle: int32(i)},
				center: fmath.Vec3{X: c.X*scale + float64(width)/2, Y: c.Y*scale + float64(height)/2, Z: c.Z},
				order:  map[bool]float64{false: c.Z, true: c.Len()}[s.SortByDistance], opacity: float64(s.Opacities[i]),
			}
			for _, axis := range []math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
				a := inView(in.WorldFromMesh.Vector(s.Rotations[i].Normalize().Rotate(axis.Mul(s.Scales[i]))))
				x, y := scale*(a.X-slopeX*a.Z), scale*(a.Y-slopeY*a.Z)
				e.xx, e.xy, e.yy, e.zx, e.zy = e.xx+x*x, e.xy+x*y, e.yy+y*y, e.zx+a.Z*x, e.zy+a.Z*y
			}
			sharp := e.xx*e.yy - e.xy*e.xy
			e.xx, e.yy = e.xx+blur, e.yy+blur
			if s.Antialiased {
				e.opacity *= math.Sqrt(sharp / (e.xx*e.yy - e.xy*e.xy))
			}
			n := len(s.Harmonics) / len(p.Positions)
			e.color = plainColor(s.Harmonics[i*n:][:n], fmath.Widen(meshFromWorld.Vector(fromEye)).Normalize())
			if c.Z > float64(v.Near) {
				all = append(all, e)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b plainSplat) int { return cmp.Compare(a.order, b.order) })
	return all
}

// plainColor sums real spherical harmonics by their definition, with the Condon-Shortley phase.
func plainColor(coefficients []math3d.Vec3, d fmath.Vec3) fmath.Vec3 {
	sum := fmath.Vec3{X: 0.5, Y: 0.5, Z: 0.5}
	for k, c := range coefficients {
		l := math.Floor(math.Sqrt(float64(k)))
		signed := float64(k) - l*l - l
		m := math.Abs(signed)
		before, legendre := 0.0, 1.0
		for j := 1.0; j <= m; j++ {
			legendre *= -(2*j - 1) * math.Hypot(d.X, d.Y)
		}
		for j := m + 1; j <= l; j++ {
			before, legendre = legendre, ((2*j-1)*d.Z*legendre-(j+m-1)*before)/(j-m)
		}
		y := legendre * math.Sqrt((2*l+1)/(4*math.Pi)*math.Gamma(l-m+1)/math.Gamma(l+m+1))
		if sin, cos := math.Sincos(m * math.Atan2(d.Y, d.X)); signed < 0 {
			y *= math.Sqrt2 * sin
		} else if signed > 0 {
			y *= math.Sqrt2 * cos
		}
		sum = sum.Add(fmath.Widen(c).Scale(y))
	}
	return fmath.Vec3{X: max(sum.X, 0), Y: max(sum.Y, 0), Z: max(sum.Z, 0)}
}

// A plainPixel is the splats of a pixel, blended.
type plainPixel struct {
	color  fmath.Vec3
	passed float64
	// These are of the splat that makes it half opaque.
	id    render.SurfaceID
	depth float64
}

// blendPlainly blends the splats whose depths at a pixel's center are between near and far.
func blendPlainly(splats []plainSplat, perspective bool, x, y int, near, far float64) plainPixel {
	p := plainPixel{passed: 1, id: render.SurfaceID{Instance: -1, Primitive: -1, Triangle: -1}, depth: math.Inf(1)}
	for _, e := range splats {
		dx, dy, det := float64(x)+0.5-e.center.X, float64(y)+0.5-e.center.Y, e.xx*e.yy-e.xy*e.xy
		wx, wy := (e.yy*dx-e.xy*dy)/det, (e.xx*dy-e.xy*dx)/det
		square, deeper := dx*wx+dy*wy, e.zx*wx+e.zy*wy
		if square > 9 {
			continue
		}
		alpha, depth := e.opacity*math.Exp(-square/2), e.center.Z+deeper
		if perspective { // a plane's inverse depth is linear
			depth = e.center.Z / (1 - deeper/e.center.Z)
		}
		if alpha < 1.0/255 || depth < near || depth > far {
			continue
		}
		if p.passed > 0.5 && p.passed*(1-alpha) <= 0.5 {
			p.id, p.depth = e.id, depth
		}
		p.color, p.passed = p.color.Add(e.color.Scale(alpha*p.passed)), p.passed*(1-alpha)
	}
	return p
}

// over returns the linear light of the pixel before a surface, blended in the display's encoding.
func (p plainPixel) over(c render.Color) fmath.Vec3 {
	mix := func(splats float64, light float32) float64 {
		return fmath.FromSRGB(splats + p.passed*fmath.ToSRGB(float64(light)))
	}
	return fmath.Vec3{X: mix(p.color.X, c.R), Y: mix(p.color.Y, c.G), Z: mix(p.color.Z, c.B)}
}
