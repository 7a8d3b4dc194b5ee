package pipeline

import (
	"image"
	"math"
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/shade"
)

// A directional light has one map of all the casters, and finer ones for slices of the view
// (cascaded shadow maps). The slices end at powers of four, and the maps' sizes and places come in
// coarse steps, so that edges do not crawl and an eye that moves a little keeps its maps.
const (
	maxCascades = 4 // six maps in all would be taken for a cube
	// cascadeSteps is how many steps move a map by its own width.
	cascadeSteps = 8
)

// A cascade is a map for a slice of the view.
type cascade struct {
	view        View
	from, reach float32
}

func (p *ShadowPass) castFromAfar(r *Runner, f *Frame, s *lightShadow, l *Light, side int32) {
	box, c := f.CasterBounds.snapped(), &f.Camera
	whole, _ := f.viewOfCasters(l, 0)
	light := NewCamera(View{Eye: whole.Eye, Rotation: whole.Rotation, OrthoHeight: 1}, 1, 1) // its picture space is in the world's units
	widening := float32(side) / float32(side-2*shadowMargin)
	whole.OrthoHeight *= widening
	eye := light.PictureFromEye.Vector(c.Eye.Sub(whole.Eye))

	cascades, from := make([]cascade, 0, maxCascades+1), c.Near
	_, far := p.allReceivers.span(c.Eye, c.Back.Neg())
	far = min(c.Far, far+float32(p.allReceivers.Diagonal()/1024))
	reach := max(powerOfTwo(p.casters.nearestDetail(c.Eye)), powerOfTwo(from))
	if _, exponent := math.Frexp(float64(reach)); exponent%2 == 0 {
		reach *= 2
	}
	if c.Perspective == 0 {
		reach = far
	}
	for ; from < far && len(cascades) < maxCascades && !f.LightsCorners; reach *= 4 {
		seen := c.sliceOf(p.allReceivers, from, min(reach, far), &light)
		width := c.cascadeWidth(seen, reach) * widening * cascadeSteps / (cascadeSteps - 1)
		if c.Perspective == 0 && f.Softness > 0 {
			width *= 2 // it fits the view tightly, and penumbras reach in from beyond that
		}
		if !seen.IsEmpty() {
			if !(width < 0.6*whole.OrthoHeight) {
				break
			}
			v, step, center := whole, width/widening/cascadeSteps, eye.Add(seen.Center())
			snap := func(x float32) float32 { return lanes.Floor(x/step+0.5) * step }
			v.Eye, v.OrthoHeight = v.Eye.Add(light.Right.Scale(snap(center.X))).Add(light.Down.Scale(snap(center.Y))), width
			cascades = append(cascades, cascade{v, from, min(reach, far)})
		}
		from = min(reach, far)
	}
	cascades = append(cascades, cascade{whole, from, far})

	s.start(r, f, side, len(cascades))
	s.Perspective, s.Slack = 0, box.Diagonal()/(1<<21)
	for i, k := range slices.Backward(cascades) { // the finest come and go, so they are last
		m := s.next(k.view)
		needed := m.camera.bounds()
		if !f.LightsCorners {
			needed = k.pixelsFor(p.allReceivers, c, &m.camera).Intersect(m.camera.pixelsOf(box.Box, shadowMargin))
		}
		missing := m.lacking(needed)
		if i < len(cascades)-1 && s.Spread == 0 {
			missing = k.underItems(f, p.receivers, &m.camera, missing)
		}
		p.add(r, f, s, needed, missing, lanes.Select(k.reach == far, math.MaxFloat32, k.reach))
	}
}

// pixelsFor returns the pixels of its map that the part of a box in the cascade's slice looks up.
func (k *cascade) pixelsFor(b Bounds, eye, light *Camera) image.Rectangle {
	seen := eye.sliceOf(b, k.from, k.reach, light)
	if seen.IsEmpty() || k.from >= k.reach {
		return image.Rectangle{}
	}
	offset := light.PictureFromEye.Vector(eye.Eye.Sub(light.Eye))
	return light.pixelsBetween(seen.Min.Add(offset), seen.Max.Add(offset), shadowMargin)
}

// underItems returns those of some tiles that items in the cascade's slice may look up. Most of a
// slice is empty air.
func (k *cascade) underItems(f *Frame, boxes []math3d.Box, light *Camera, all tileSet) tileSet {
	const few, many = 4, 32 // tiles
	c, unused := &f.Camera, all
	slack := float32(max(k.reach, -k.from) / 1024)
	slice := c.frustum(k.from-slack, k.reach+slack)
	outside := func(b math3d.Box) bool {
		return slice.ExcludesBox(math3d.Box{Min: b.Min.Sub(c.Eye), Max: b.Max.Sub(c.Eye)})
	}
	for i := 0; i < len(f.Items) && unused != (tileSet{}); i++ {
		it := &f.Items[i]
		if it.Geometry.Segments { // a wide one shows from outside the view
			unused.remove(light.pixelsOf(boxes[i], shadowMargin))
		} else if !outside(boxes[i]) {
			it.Geometry.Walk(func(b math3d.Box, packet int) bool {
				if b = b.Transform(*it.WorldFromMesh); outside(b) {
					return false
				}
				pixels := light.pixelsOf(b, shadowMargin)
				if n := unused.count(pixels); n > few && packet < 0 {
					return true
				} else if n > many {
					pixels = k.pixelsFor(Bounds{b}, c, light)
				}
				unused.remove(pixels)
				return false
			})
		}
	}
	return all.without(&unused)
}

// shadowMargin is the texels that a map has around what it is made for.
const shadowMargin = shade.ShadowBorder + 2

// cascadeWidth returns how wide a map must be for what is seen of the view as far as reach. In
// perspective that stays the same while the view turns, unless a far smaller map will do.
func (c *Camera) cascadeWidth(seen math3d.Box, reach float32) float32 {
	fitted := max(seen.Size().X, seen.Size().Y)
	slope := c.halfSize().Add(c.Principal.Abs()).Len() / (c.Scale * min(c.Stretch, 1))
	if c.Perspective == 0 {
		step := powerOfTwo(max(fitted, slope)) / 8
		return float32((lanes.Floor(max(fitted, slope)/step) + 1) * step)
	}
	fitted = powerOfTwo(max(fitted, reach*slope/2))
	if diameter := reach * max(2*slope, math3d.V2(1, slope).Len()); 4*fitted > diameter {
		return diameter
	}
	return fitted
}

// halfSize returns half the picture's size, with room for fragments that reach past its edge.
func (c *Camera) halfSize() math3d.Vec2 {
	return math3d.V2(float32(c.Width+4), float32(c.Height+4)).Scale(0.5)
}

// frustum returns the view between two distances, measured from the eye.
func (c *Camera) frustum(from, to float32) math3d.Frustum {
	m, half := &c.PictureFromEye, c.halfSize()
	w := c.Divisor(m)
	var f math3d.Frustum
	for i, v := range [...]math3d.Vec4{
		w.Scale(half.X).Add(m.X), w.Scale(half.X).Sub(m.X), w.Scale(half.Y).Add(m.Y), w.Scale(half.Y).Sub(m.Y),
		m.Z.Sub(math3d.Vec4{W: from}), math3d.Vec4{W: to}.Sub(m.Z),
	} {
		length := v.XYZ().Len()
		f[i] = math3d.Plane{Normal: v.XYZ().Scale(1 / length), D: v.W / length}
	}
	return f
}

// sliceOf bounds the part of a box that the camera sees between two distances. The result is in a
// light's axes, and measured from the camera's eye.
func (c *Camera) sliceOf(b Bounds, from, to float32, light *Camera) math3d.Box {
	box := math3d.Box{Min: b.Min.Sub(c.Eye), Max: b.Max.Sub(c.Eye)}.Grow(float32(b.Diagonal() / (1 << 16)))
	seen, frustum := math3d.EmptyBox(), c.frustum(from, to)
	// The corners of that part are those of the box's clipped faces, and the slice's own in the box.
	var room [16]math3d.Vec3
	for _, k := range [...][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}} {
		face := [...]math3d.Vec3{box.Corner(k[0]), box.Corner(k[1]), box.Corner(k[2]), box.Corner(k[3])}
		for _, p := range frustum.ClipPolygon(room[:0], face[:]) {
			seen = seen.Extend(light.PictureFromEye.Vector(p))
		}
	}
	half := c.halfSize()
	corners := math3d.Box{Min: math3d.V3(-half.X, -half.Y, from), Max: math3d.V3(half.X, half.Y, to)}
	for i := range 8 {
		at := corners.Corner(i)
		units := lanes.Select(c.Perspective != 0, at.Z, 1) / c.Scale
		p := c.Right.Scale((at.X - c.Principal.X) * units / c.Stretch).Add(c.Down.Scale((at.Y - c.Principal.Y) * units)).Sub(c.Back.Scale(at.Z))
		if box.Contains(p) {
			seen = seen.Extend(light.PictureFromEye.Vector(p))
		}
	}
	return seen
}

// snapped grows the box to a coarse grid, so that it seldom changes while things move.
func (b Bounds) snapped() Bounds {
	step := powerOfTwo(b.Diagonal() / 128)
	down := func(v math3d.Vec3) math3d.Vec3 {
		return math3d.V3(lanes.Floor(v.X/step), lanes.Floor(v.Y/step), lanes.Floor(v.Z/step)).Scale(step)
	}
	return Bounds{math3d.Box{Min: down(b.Min), Max: down(b.Max.Neg()).Neg()}}
}

// powerOfTwo returns the least one above x, and no less than 2⁻¹⁰⁰.
func powerOfTwo(x float32) float32 {
	_, exponent := math.Frexp(float64(lanes.Max(x, 0x1p-101)))
	return float32(math.Ldexp(1, exponent))
}
