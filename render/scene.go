package render

import (
	"cmp"
	"image/color"
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

var backdropTop, backdropBottom = SRGB(color.NRGBA{78, 81, 88, 255}), SRGB(color.NRGBA{138, 141, 146, 255})

// addLight sets up what lights all pixels: the environment and the lights.
func (b *frameBuilder) addLight(o *Options, f *Frame) {
	out, s := &b.frame, &b.frame.Scene
	s.PictureFromWorld = out.Camera.PictureFromEye
	s.Exposure, s.ToneMap = cmp.Or(o.Exposure, 1), shade.ToneMap(o.ToneMap)
	b.environment = f.Environment.orStudio().Scaled(cmp.Or(f.EnvironmentIntensity, 1))
	up, q := f.up(), math3d.Upright(f.up())
	if f.EnvironmentRotation != 0 {
		q = math3d.AxisAngle(up, f.EnvironmentRotation).Mul(q)
	}
	s.Environment, s.Tilted = &b.environment, up != math3d.V3(0, 1, 0) || f.EnvironmentRotation != 0
	s.EnvironmentFromWorld = raster.Linear(q.Rotate(math3d.V3(1, 0, 0)), up, q.Rotate(math3d.V3(0, 0, 1)))
	out.WorldFromEnvironment, out.LightsCorners = q, o.Shading == Gouraud
	for _, l := range f.Lights {
		out.Lights, out.LightingNeeds = append(out.Lights, l.seenFrom(out.Camera.Eye)), shade.NeedPosition
	}
	if o.Shadows {
		out.LightingNeeds = shade.NeedPosition | shade.NeedFace
	}
}

// addBackground sets up the background, and a color for wireframes that stands out against it.
func (b *frameBuilder) addBackground(o *Options) {
	out := &b.frame
	b.wire = Material{BaseColor: RGB(0.85, 0.85, 0.85), DoubleSided: true, Width: 1}
	switch c := o.BackgroundColor; o.Background {
	case Backdrop:
		step := backdropBottom.rgba().Sub(backdropTop.rgba()).Scale(1 / float32(out.Camera.Height))
		out.Background = shade.Background{Top: backdropTop.rgba(), Step: step}
	case Solid:
		unit := func(x float32) float32 { return lanes.Clamp(x, 0, 1) }
		out.Background = shade.Background{Top: math3d.V4(unit(c.R), unit(c.G), unit(c.B), 1).Scale(unit(c.A))}
		if c.A < 0.5 || c.G > 0.3 {
			b.wire.BaseColor = RGB(0.02, 0.02, 0.02)
		}
	case Sky:
		out.Background = shade.Background{Sky: true, Rays: out.Camera.Rays()}
	}
}

func (l PlacedLight) seenFrom(eye math3d.Vec3) pipeline.Light {
	out := pipeline.Light{Origin: l.Position, Shadowless: l.Shadowless, Light: shade.Light{
		Toward: cmp.Or(l.Direction, math3d.V3(0, 0, -1)).Normalize().Neg(), Radiance: cmp.Or(l.Color, RGB(1, 1, 1)).rgb().Scale(l.Intensity),
		Local: l.Kind != DirectionalLight, Position: l.Position.Sub(eye), ConeOffset: 1,
	}}
	if out.Local && l.Range > 0 {
		out.Range, out.InverseRangeSquared = l.Range, 1/(l.Range*l.Range)
	}
	if l.Kind == SpotLight {
		out.Cone = cmp.Or(l.OuterCone, max(l.InnerCone, math.Pi/4))
		inner, outer := fmath.Cos(float64(l.InnerCone)), fmath.Cos(float64(out.Cone))
		scale := 1 / max(inner-outer, 0.001)
		out.ConeScale, out.ConeOffset = float32(scale), float32(-outer*scale)
	}
	return out
}
