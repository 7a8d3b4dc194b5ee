package pipeline

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Floor is the place of the ground. The zero value is none.
type Floor struct {
	Center, Up math3d.Vec3
	// Partial says that it goes on in other pictures, beyond this one's border.
	Partial bool
	// sides lead from the center to two sides of the part that soft shadows darken.
	sides [2]math3d.Vec3
	// margin is how far that reaches beyond the casters.
	margin float32
	// texels is the side of the bake.
	texels int32
}

// NewFloor returns a floor just under the casters, in as much detail as a camera's picture can show.
func NewFloor(casters Bounds, up math3d.Vec3, c *Camera) Floor {
	size, center := casters.Diagonal(), casters.Center()
	low, _ := casters.span(center, up)
	f := Floor{Center: center.Add(up.Scale(low - float32(size/4096))), Up: up, margin: float32(0.3 * size), texels: shade.SlabSide}
	for f.texels > raster.Size && int(f.texels) > 2*max(c.Width, c.Height) {
		f.texels /= 2
	}
	for k, axis := range [...]math3d.Vec3{{X: 1}, {Z: 1}} {
		axis = math3d.Upright(up).Rotate(axis)
		_, reach := casters.span(center, axis)
		f.sides[k] = axis.Scale(reach + f.margin)
	}
	return f
}

// fromTexel returns the transform of a bake's texel (u, v, 0) to an offset from origin.
func (f *Floor) fromTexel(origin math3d.Vec3) raster.Rows {
	u, v := f.sides[0].Scale(2/float32(f.texels-1)), f.sides[1].Scale(2/float32(f.texels-1))
	first := f.Center.Sub(origin).Sub(f.sides[0]).Sub(f.sides[1])
	return raster.Rows{X: math3d.V4(u.X, v.X, 0, first.X), Y: math3d.V4(u.Y, v.Y, 0, first.Y), Z: math3d.V4(u.Z, v.Z, 0, first.Z)}
}

// GroundPass bakes the floor's contact shadow and soft shadows. They do not depend on the view, so it
// keeps them until the casters or the lights change.
type GroundPass struct {
	bake    shade.GroundBake
	casters casterLog
	// These are what the bake was made from, unless that failed.
	baked       groundSetting
	bakedLights []Light

	lights   []Light
	light    *Light // the one whose rows are being added, or nil for the contact
	shadowed bool
}

type groundSetting struct {
	floor             Floor
	ambient, softness float32
}

// Draw returns the ground, as the frame's camera sees it.
func (p *GroundPass) Draw(r *Runner, f *Frame) shade.Ground {
	if f.Floor == (Floor{}) {
		return shade.Ground{}
	}
	setting := groundSetting{floor: f.Floor, softness: lanes.Select(f.Shadows, f.Softness, 0)}
	p.lights = p.lights[:0]
	if setting.softness > 0 {
		var key Light
		key.Light, setting.ambient = f.Scene.LightOnFloor(f.Floor.Up, f.key())
		p.lights = append(append(p.lights, key), f.Lights...)
	}
	for i := range p.lights {
		p.lights[i].Position = p.lights[i].Origin.Sub(f.Floor.Center)
	}
	p.casters.update(f)
	if len(p.casters.changed) > 0 || p.baked != setting || !slices.Equal(p.lights, p.bakedLights) {
		p.baked = groundSetting{}
		if p.drawBake(r, f, setting); r.Err() == nil {
			p.baked, p.bakedLights = setting, append(p.bakedLights[:0], p.lights...)
		}
	}
	return p.seenThrough(&f.Camera, &f.Floor, setting.softness > 0)
}

func (p *GroundPass) drawBake(r *Runner, f *Frame, setting groundSetting) {
	floor, g, shadows := &f.Floor, &p.bake, 0
	g.Start(floor.texels, setting.ambient)
	g.FromTexel, g.Up = floor.fromTexel(floor.Center), floor.Up
	g.Fade = math3d.V2(floor.sides[0].Len(), floor.sides[1].Len()).Scale(2 / (floor.margin * float32(floor.texels)))
	for i := range p.lights {
		l := &p.lights[i]
		above := lanes.Select(l.Local, l.Position, l.Toward).Dot(floor.Up) > 0
		if p.light, p.shadowed = l, above && !l.Shadowless && shadows < maxShadows; p.shadowed {
			p.drawSlabs(r, f, l, lightRadius*setting.softness)
			shadows++
		}
		r.EachRow(int(floor.texels), p)
	}
	p.light = nil
	p.drawSlabs(r, f, &Light{Light: shade.Light{Toward: floor.Up}}, 1)
	r.EachRow(int(floor.texels), p)
}

// drawSlabs draws the casters as a light sees them.
func (p *GroundPass) drawSlabs(r *Runner, f *Frame, l *Light, spread float32) {
	view, _ := f.viewOfCasters(l, float32(f.CasterBounds.Diagonal()*lanes.Clamp(spread, 0.1, 0.35)))
	c, g := NewCamera(view, int(f.Floor.texels), int(f.Floor.texels)), &p.bake
	g.Projection, g.Spread, g.Contact = c.projection(), spread, p.light == nil
	g.PictureFromTexel = c.PictureFromEye.Mul(new(f.Floor.fromTexel(c.Eye)))
	// A pixel's w is one over its distance in perspective, and its depth is linear in either.
	toTexel, z := c.toPlane(&g.PictureFromTexel), g.PictureFromTexel.Z
	distance := toTexel.X.XYZ().Scale(z.X).Add(toTexel.Y.XYZ().Scale(z.Y)).Add(toTexel.Z.XYZ().Scale(z.W))
	g.Floor = distance.Scale(g.DepthA).Add(toTexel.Z.XYZ().Scale(g.DepthB))
	g.Clear(f.Floor.texels)
	r.rasterize(rasterJob{frame: f, camera: c, items: f.Casters, unoccluded: true, output: p})
	g.Blur()
}

func (p *GroundPass) store(t tile) {
	if len(t.blended) > 0 {
		if t.slabs == nil {
			t.slabs = new(shade.SlabTile)
		}
		for _, d := range t.blended {
			t.drawSamples(d, p)
		}
		p.bake.Store(t.slabs, &t.raster)
	}
}

func (p *GroundPass) take(t tile, it *Item, depths []int32) {
	t.findAlpha(it, true)
	p.bake.Add(t.slabs, &t.batch, depths, &t.raster)
}

// Row adds the current light, or at last the contact, to a row of the bake.
func (p *GroundPass) Row(y int) {
	if p.light == nil {
		shade.FinishGround(&p.bake, y)
	} else {
		shade.LightGround(&p.bake, &p.light.Light, y, p.shadowed)
	}
}

// borderFade is the share of a picture's width and height within which soft shadows end at its border, so
// that it can stand on a page of the background's color.
const borderFade = 0.125

func (p *GroundPass) seenThrough(c *Camera, floor *Floor, soft bool) shade.Ground {
	if lanes.Select(c.Perspective != 0, c.Eye.Sub(floor.Center), c.Back).Dot(floor.Up) <= 0 {
		return shade.Ground{}
	}
	g := shade.Ground{
		Darkness: p.bake.Darkness, Side: floor.texels, WorldFromTexel: floor.fromTexel(c.Eye),
		Corner: math3d.V2(float32(c.Width-1), float32(c.Height-1)), Fade: math3d.V2(2, 2),
	}
	if soft && !floor.Partial {
		g.Fade = math3d.V2(1/float32(c.Width), 1/float32(c.Height)).Scale(1 / borderFade)
	}
	g.FromPicture = c.toPlane(new(c.PictureFromEye.Mul(&g.WorldFromTexel)))
	return g
}

// toPlane inverts a transform of (u, v, 0) to picture space. The result takes a pixel (x, y, 1) to
// (u·w, v·w, w), where w is one over the distance in perspective, and 1 otherwise.
func (c *Camera) toPlane(m *raster.Rows) raster.Rows {
	row := func(r math3d.Vec4) math3d.Vec3 { return math3d.V3(r.X, r.Y, r.W) }
	w := lanes.Select(c.Perspective != 0, row(m.Z), math3d.Vec3{Z: 1})
	unit, center := 1/w.Len(), math3d.V2(float32(c.Width-1), float32(c.Height-1)).Scale(0.5) // unit keeps products in range
	x, y := row(m.X).Add(w.Scale(center.X)).Scale(unit), row(m.Y).Add(w.Scale(center.Y)).Scale(unit)
	w = w.Scale(unit)
	scale := unit / x.Cross(y).Dot(w)
	a, b, d := y.Cross(w).Scale(scale), w.Cross(x).Scale(scale), x.Cross(y).Scale(scale)
	return raster.Linear(math3d.V3(a.X, b.X, d.X), math3d.V3(a.Y, b.Y, d.Y), math3d.V3(a.Z, b.Z, d.Z))
}
