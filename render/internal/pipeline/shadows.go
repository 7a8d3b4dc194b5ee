package pipeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/shade"
)

// The sides of shadow maps. A smaller map gives a softer edge, which suits a broad light.
const (
	sunMapSide   = 2048
	keyMapSide   = 1024
	spotMapSide  = 1024
	pointMapSide = 512
)

// mapSide shrinks a map with a small picture, which could not show its detail, so that a lower
// resolution makes the whole frame cheaper.
func (f *Frame) mapSide(full int32) int32 {
	const least = 512
	for longest := max(f.Camera.Width, f.Camera.Height); longest < 900 && full > least; longest *= 2 {
		full /= 2
	}
	return full
}

// maxShadows is how many lights cast shadows, which bounds their memory. Later ones only shine.
const maxShadows = 16

// fewLights is how many have soft shadows of full size.
const fewLights = 4

// lightRadius is a light's radius over its distance at a softness of 1: the tangent of 10°.
const lightRadius = 0.176

// solidCaster is the share of the light from which a surface counts as stopping all of it.
const solidCaster = 0.98

// ShadowPass finds the lights that reach the view, and draws their shadow maps: the tiles that the
// view needs, and that it has not kept from an earlier frame.
type ShadowPass struct {
	shadows [maxShadows]lightShadow
	lights  []shade.Light
	casters casterLog
	// These are the box of each of the frame's items, and that of them all.
	receivers    []math3d.Box
	allReceivers Bounds
	drawing      mapJob
	// shrink divides the sides of maps. Among many soft shadows, none shows much detail.
	shrink int32
}

// Lights are those that reach the view, with their shadows.
type Lights struct {
	punctual []shade.Light
	// key is the environment's main light, which gets a shadow if the frame has no other.
	key shade.Light
	// shadows is how many of them have one.
	shadows int
}

// Draw returns the frame's lights.
func (p *ShadowPass) Draw(r *Runner, f *Frame) (lights Lights) {
	p.lights, p.receivers, p.allReceivers = p.lights[:0], p.receivers[:0], Bounds{math3d.EmptyBox()}
	if f.Shadows || slices.ContainsFunc(f.Lights, func(l Light) bool { return l.Range > 0 }) {
		for i := range f.Items {
			p.receivers = append(p.receivers, f.Items[i].bounds())
			p.allReceivers.Add(p.receivers[i])
		}
	}
	p.shrink = lanes.Select(f.Softness > 0 && len(f.Lights) > fewLights, int32(2), 1)
	var free []lightShadow
	if f.Shadows && f.CasterBounds.Diagonal() > 0 && !p.allReceivers.IsEmpty() && r.Err() == nil {
		free = p.shadows[:]
		p.casters.update(f)
		for i := range p.shadows {
			p.shadows[i].forget(p.casters.changed)
		}
	}
	if len(f.Lights) == 0 && free != nil {
		lights.key = f.key()
		lights.key.Shadow = &free[0].Shadow
		p.castFromAfar(r, f, &free[0], &Light{Light: lights.key}, f.mapSide(keyMapSide))
		free[0].Number, lights.shadows = 0, 1
	}
	view := f.Camera.frustum(f.Camera.Near, f.Camera.Far)
	for _, l := range f.Lights {
		var s *lightShadow
		if !l.Shadowless && len(free) > 0 { // one out of reach keeps its turn, and so its maps
			s, free = &free[0], free[1:]
			l.Shadow = &s.Shadow
		}
		switch {
		case !p.reaches(f, &l, &view):
			continue
		case s != nil && l.Local:
			p.castFromPoint(r, f, s, &l)
		case s != nil:
			p.castFromAfar(r, f, s, &l, f.mapSide(sunMapSide)/p.shrink)
		}
		if s != nil {
			s.Number = lights.shadows
			lights.shadows++
		}
		p.lights = append(p.lights, l.Light)
	}
	lights.punctual = p.lights
	return lights
}

// key returns the environment's main light if the frame has no other, and else the zero value.
func (f *Frame) key() shade.Light {
	if len(f.Lights) > 0 {
		return shade.Light{}
	}
	key := f.Scene.Environment.Key
	return shade.Light{Toward: f.WorldFromEnvironment.Rotate(key.Direction), Radiance: key.Irradiance}
}

// reaches reports whether a light's range may hold any place that is shaded.
func (p *ShadowPass) reaches(f *Frame, l *Light, view *math3d.Frustum) bool {
	reach := float32(l.Range * 1.01)
	outside := func(side math3d.Plane) bool { return side.Distance(l.Position) < -reach }
	return l.Range == 0 || p.allReceivers.ClosestPoint(l.Origin).Sub(l.Origin).Len() <= reach &&
		(f.LightsCorners || !slices.ContainsFunc(view[:], outside))
}

// widestSpot is the greatest cone that one map serves well.
const widestSpot = math.Pi / 3

// viewOfCasters returns a light's view of the casters and a margin around them, and whether it holds
// them all. A light among them looks down.
func (f *Frame) viewOfCasters(l *Light, margin float32) (v View, whole bool) {
	box := f.CasterBounds.snapped()
	size, up := box.Diagonal(), math3d.V3(0, 1, 0)
	if !l.Local {
		v = View{Eye: box.Center(), Rotation: math3d.LookRotation(l.Toward.Neg(), up), Near: -size, Far: size}
		_, halfWidth := box.span(v.Eye, v.Rotation.Rotate(math3d.V3(1, 0, 0)))
		_, halfHeight := box.span(v.Eye, v.Rotation.Rotate(up))
		v.OrthoHeight = 2 * (max(halfWidth, halfHeight, size/1024) + margin)
		return v, true
	}
	toCasters := box.Center().Sub(l.Origin)
	sine := float64((float32(size/2) + margin) / toCasters.Len())
	v = View{Eye: l.Origin, Near: powerOfTwo(size) / (1 << 18), Far: cmp.Or(l.Range, float32(math.Inf(1)))}
	if whole = sine < fmath.Sin(widestSpot); whole {
		v.Rotation, v.FOV = math3d.LookRotation(toCasters, up), float32(2*fmath.Atan2(sine, math.Sqrt(1-float64(sine*sine))))
	} else {
		v.Rotation, v.FOV = math3d.LookRotation(cmp.Or(f.Floor.Up, up).Neg(), up), 2.4
	}
	return v, whole
}

// castFromPoint gives a light one map, of the casters or of its cone, or else the six faces of a cube.
func (p *ShadowPass) castFromPoint(r *Runner, f *Frame, s *lightShadow, l *Light) {
	v, whole := f.viewOfCasters(l, float32(f.CasterBounds.Diagonal()*lightRadius*f.Softness))
	directions, halfAngle, side := []math3d.Vec3{l.Toward.Neg()}, float64(l.Cone), f.mapSide(spotMapSide)/p.shrink
	switch spot := l.Cone > 0 && l.Cone <= widestSpot; {
	case whole && !(spot && l.Cone < v.FOV/2):
		directions[0], halfAngle = v.Rotation.Rotate(math3d.V3(0, 0, -1)), float64(v.FOV/2)
	case !spot:
		directions, halfAngle, side = []math3d.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}, math.Pi/4, pointMapSide/p.shrink
	}
	s.start(r, f, side, len(directions))
	s.Perspective, s.Slack = 1, 0
	v.FOV = float32(2 * fmath.Atan2(fmath.Tan(halfAngle)*float64(side)/float64(side-2*shade.ShadowBorder), 1))
	for _, direction := range directions {
		v.Rotation = math3d.LookRotation(direction, math3d.V3(0, 1, 0))
		m := s.next(v)
		p.add(r, f, s, m.camera.bounds(), m.lacking(m.camera.bounds()), 0)
	}
}
