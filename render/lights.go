package render

import (
	"cmp"
	"image/color"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

var backdropTop, backdropBottom = SRGB(color.NRGBA{78, 81, 88, 255}), SRGB(color.NRGBA{138, 141, 146, 255})

// light sets up what all pixels share: the lights, the environment and the background.
func (r *Renderer) light() {
	f, s := r.frame, &r.scene
	*s = shade.Scene{
		Backward: r.camera.back, PictureFromWorld: r.camera.fromEye,
		Environment: f.Environment.orStudio(), Lights: s.Lights[:0], Behind: s.Behind,
		Exposure: cmp.Or(r.Exposure, 1), ToneMap: shade.ToneMap(r.ToneMap),
	}
	if up := f.up(); up != math3d.V3(0, 1, 0) {
		q := f.uprightToWorld()
		s.Tilted, s.Upright = true, raster.Linear(q.Rotate(math3d.V3(1, 0, 0)), up, q.Rotate(math3d.V3(0, 0, 1)))
	}
	r.lighting = 0
	for _, l := range f.Lights {
		s.Lights = append(s.Lights, l.seenFrom(r.camera.eye))
		r.lighting = shade.NeedPosition
	}
	if r.Shadows {
		r.lighting = shade.NeedPosition | shade.NeedFace
	}

	r.wire = Material{BaseColor: RGB(0.85, 0.85, 0.85), DoubleSided: true, Width: 1}
	switch c := r.BackgroundColor; r.Background {
	case Backdrop:
		step := backdropBottom.rgba().Sub(backdropTop.rgba()).Scale(1 / float32(r.camera.Height))
		r.background = shade.Background{Top: backdropTop.rgba(), Step: step}
	case Solid:
		unit := func(x float32) float32 { return lanes.Clamp(x, 0, 1) }
		r.background = shade.Background{Top: math3d.V4(unit(c.R), unit(c.G), unit(c.B), 1).Scale(unit(c.A))}
		if c.A < 0.5 || c.G > 0.3 {
			r.wire.BaseColor = RGB(0.02, 0.02, 0.02)
		}
	case Sky:
		r.background = shade.Background{Sky: true, Rays: r.camera.rays()}
	}
}

func (l PlacedLight) seenFrom(eye math3d.Vec3) shade.Light {
	out := shade.Light{
		Toward: l.Direction.Normalize().Neg(), Radiance: cmp.Or(l.Color, RGB(1, 1, 1)).rgb().Scale(l.Intensity),
		Local: l.Kind != DirectionalLight, Position: l.Position.Sub(eye), ConeOffset: 1,
	}
	if l.Range > 0 {
		out.InverseRangeSquared = 1 / (l.Range * l.Range)
	}
	if l.Kind == SpotLight {
		inner, outer := fmath.Cos(float64(l.InnerCone)), fmath.Cos(float64(l.OuterCone))
		scale := 1 / max(inner-outer, 0.001)
		out.ConeScale, out.ConeOffset = float32(scale), float32(-outer*scale)
	}
	return out
}

func (f *Frame) up() math3d.Vec3 {
	if up := f.Up.Normalize(); up.IsFinite() && up != (math3d.Vec3{}) {
		return up
	}
	return math3d.V3(0, 1, 0)
}

// uprightToWorld returns the least rotation that takes +Y to the frame's up.
func (f *Frame) uprightToWorld() math3d.Quat {
	up := f.up()
	if up.Y < -0.9999 {
		return math3d.Quat{X: 1}
	}
	return math3d.Quat{X: up.Z, Z: -up.X, W: 1 + up.Y}.Normalize()
}
