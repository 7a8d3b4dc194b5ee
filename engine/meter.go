package engine

import (
	"cmp"
	"context"
	"image"
	"image/draw"
	"slices"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Meter returns the exposure that suits a picture of the scene with the given bounds, whatever the
// units of its lights. It compares a small picture's light with its base colors, as an incident
// light meter would, so that a dark model stays dark. An interior has no background to be dark
// against, and is brought toward middle gray. Where nothing is lit, it returns 1.
func (r *Renderer) Meter(ctx context.Context, s *Scene, c Camera, bounds image.Rectangle) (float32, error) {
	const (
		darkest, brightest = 0.25, 0.9 // what glows may have no base color, and white needs room for its highlights
		interiorMean       = 0.3       // middle gray, once occlusion and the tone map have taken their share
		interiorGain       = 4         // at most
	)
	o := r.Options
	o.Shading = render.PBR
	light, err := r.readLight(ctx, o, s, c, bounds)
	if err != nil || light.highlights < 1e-8 {
		return 1, err
	}
	o.Shading, o.Shadows = render.Unlit, false
	color, err := r.readLight(ctx, o, s, c, bounds)
	exposure := min(max(color.highlights, darkest), brightest) / light.highlights
	if s.Surrounds(c.Position) {
		exposure = max(exposure, min(interiorMean/light.mean, brightest/light.highlights, interiorGain*exposure))
	}
	return exposure, err
}

// AutoExposure returns the exposure that the options' Metering chooses for a picture, whatever it
// holds now. It returns zero, without measuring, for a picture that is of no concern to the mode.
func (r *Renderer) AutoExposure(ctx context.Context, s *Scene, c Camera, bounds image.Rectangle) (float32, error) {
	if err := s.update(ctx, r.Threads); err != nil {
		return 0, err
	}
	mode, lights := r.Metering.Mode, s.hasLights(r.Lighting)
	switch {
	case mode == render.MeterEverything, mode == render.MeterLightsAndInteriors && (lights || s.Surrounds(c.Position)):
		return r.Meter(ctx, s, c, bounds)
	case mode == render.MeterNothing, !lights && r.hasSafeEnvironment(s):
		return 0, nil
	}
	if blownOut, err := r.isBlownOut(ctx, s, c, bounds); err != nil || !blownOut {
		return 1, err
	}
	exposure, err := r.Meter(ctx, s, c, bounds)
	return min(exposure, 1), err
}

// hasSafeEnvironment reports whether the environment is one of the engine's own, which blow nothing out.
func (r *Renderer) hasSafeEnvironment(s *Scene) bool {
	if l := r.Lighting; l.Environment != nil {
		return l.Intensity <= 1 && l.Environment == evenLight()
	}
	return s.Environment == nil && max(s.EnvironmentIntensity, r.Lighting.Intensity) <= 1
}

// isBlownOut reports whether the scene's light would burn a picture out at an exposure of 1.
func (r *Renderer) isBlownOut(ctx context.Context, s *Scene, c Camera, bounds image.Rectangle) (bool, error) {
	const tolerated = 0.2 // a fifth of the model may be a stop too bright, or its glints far more
	o := r.Options
	o.Shading, o.Shadows = render.PBR, false // shadows are costly and only darken, so most pictures pass without
	lit, err := r.readLight(ctx, o, s, c, bounds)
	if err == nil && lit.overexposure > tolerated && r.Shadows {
		o.Shadows = true
		lit, err = r.readLight(ctx, o, s, c, bounds)
	}
	if err != nil || lit.overexposure <= tolerated {
		return false, err
	}
	// What glows by itself is meant to burn.
	o.Shadows, o.Lighting = false, render.Lighting{NoLights: true, NoEnvironment: true}
	glow, err := r.readLight(ctx, o, s, c, bounds)
	return lit.overexposure-glow.overexposure > tolerated, err
}

// optionsFor returns the options with all that depends on the scene and the camera settled: the
// daylight, the exposure and the fill light.
func (r *Renderer) optionsFor(ctx context.Context, dst draw.Image, s *Scene, c Camera) (o render.Options, err error) {
	o = r.Options
	o.Lighting = r.lighting(s, c.Position)
	_, linear := dst.(*render.LinearImage)
	if m := o.Metering.Mode; o.Exposure != 0 || m == render.MeterNothing || m == render.MeterBlownOut && linear {
		return o, nil
	}
	o.Exposure = o.Metering.Held
	if o.Exposure == 0 {
		o.Exposure, err = r.AutoExposure(ctx, s, c, dst.Bounds())
	}
	builtIn := s.Environment == nil && o.Lighting.Environment == nil
	if builtIn && s.EnvironmentIntensity == 0 && o.Lighting.Intensity == 0 {
		o.Lighting.Intensity = max(1, o.Metering.Fill/cmp.Or(o.Exposure, 1))
	}
	return o, err
}

// A lightMeter measures light in small pictures. It keeps its memory from one to the next.
type lightMeter struct {
	renderer *Renderer
	picture  render.LinearImage
	levels   []float32
}

// A reading describes the pixels that a scene covers, each by its brightest channel.
type reading struct {
	// highlights is the level that a fiftieth of them exceed. That leaves out glints and small lamps.
	highlights float32
	mean       float32
	// overexposure is the mean number of stops by which they exceed twice white, up to which
	// the tone map keeps colors.
	overexposure float32
}

// readLight measures what the options would show in a picture with the given bounds, at an exposure of 1.
func (r *Renderer) readLight(ctx context.Context, o render.Options, s *Scene, c Camera, bounds image.Rectangle) (reading, error) {
	const side = 96
	m := &r.meter
	if c.calibrated() && c.Intrinsics.Size == (image.Point{}) {
		c.Intrinsics.Size = bounds.Size()
	}
	size := bounds.Size().Mul(side).Div(max(bounds.Dx(), bounds.Dy(), 1))
	size = image.Pt(max(size.X, 1), max(size.Y, 1))
	if m.renderer == nil {
		m.renderer, m.picture.Pix = new(Renderer), make([]math3d.Vec4, side*side)
	}
	m.picture = render.LinearImage{Pix: m.picture.Pix[:size.X*size.Y], Rect: image.Rectangle{Max: size}}
	o.Exposure, o.Samples, o.Background, o.BackgroundColor, o.Buffers = 1, 1, render.Solid, render.Color{}, nil
	o.Ground, o.Occlusion, o.Edges = false, false, false
	m.renderer.Options, m.renderer.Omit = o, r.Omit
	if err := m.renderer.Render(ctx, &m.picture, s, c); err != nil {
		return reading{}, err
	}

	m.levels = m.levels[:0]
	var sum, stops float64
	for _, p := range m.picture.Pix {
		if p.W > 0.1 {
			level := max(p.X, p.Y, p.Z) / p.W
			m.levels, sum = append(m.levels, level), sum+float64(level)
			if level > 2 {
				stops += fmath.Log2(float64(level)) - 1
			}
		}
	}
	n := len(m.levels)
	if n == 0 {
		return reading{}, nil
	}
	slices.Sort(m.levels)
	return reading{m.levels[n-1-n/50], float32(sum / float64(n)), float32(stops / float64(n))}, nil
}
