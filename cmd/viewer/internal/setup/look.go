package setup

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

var looks = []engine.Look{engine.Plain, engine.Studio, engine.Technical}

// firstLook returns the look that a model opens in.
func (c *Config) firstLook() engine.Look {
	if !c.given("look") && !c.Windowless() && !c.BuiltIn() {
		return engine.Studio
	}
	return c.Look
}

// SetLook sets Options anew for a look, but for what flags have fixed. It leaves the camera alone.
func (s *Stage) SetLook(ctx context.Context, look engine.Look) error {
	s.Look, s.Options = look, s.options(look)
	return s.expose(ctx)
}

// SetEnvironment lights the scene as --env does, in all looks.
func (s *Stage) SetEnvironment(ctx context.Context, environment *render.Environment) error {
	s.Environment = environment
	return s.expose(ctx)
}

// NextLook returns the look that follows the stage's, in a circle.
func (s *Stage) NextLook() engine.Look { return looks[(slices.Index(looks, s.Look)+1)%len(looks)] }

// expose holds one light for the whole sequence, that of its first frame, and one exposure: the
// least that any of a few of its frames needs.
func (s *Stage) expose(ctx context.Context) error {
	c, fresh := s.config, s.options(s.Look)
	s.Options.Lighting, s.Options.Metering = fresh.Lighting, fresh.Metering
	if l := &s.Options.Lighting; l.Daylight == render.DaylightIndoors && c.Windowless() {
		l.Daylight = render.NoDaylight
		if s.Scene.Surrounds(s.Frame(0).Position) {
			l.Daylight = render.DaylightAlways
		}
	}
	if s.Options.Exposure != 0 || s.Options.Metering.Mode == render.MeterNothing {
		return nil
	}
	r, frames := engine.Renderer{Options: s.Options}, min(s.Frames, 8)
	exposures, metered := make([]float32, frames), false
	for i := frames - 1; i >= 0; i-- { // which leaves the scene in its first pose
		frame := i * s.Frames / frames
		exposure, err := r.AutoExposure(ctx, s.Scene, s.Frame(frame), image.Rectangle{Max: c.FrameSize(frame)})
		if err != nil {
			return err
		}
		exposures[i], metered = cmp.Or(exposure, 1), metered || exposure != 0
	}
	if metered || c.Windowless() { // in a window, the user may yet walk into the model
		s.Options.Metering.Held = slices.Min(exposures)
	}
	return nil
}

// options returns a look's options, with the flags laid over them.
func (s *Stage) options(look engine.Look) render.Options {
	c, o := s.config, look.Options()
	if built := s.builtIn; built != nil && look != engine.Technical {
		// A built-in scene knows whether it has a floor or a sky of its own.
		o.Shadows, o.Ground = o.Shadows || built.Options.Shadows, built.Options.Ground
		if built.Options.Background != render.Backdrop {
			o.Background, o.BackgroundColor = built.Options.Background, built.Options.BackgroundColor
		}
	}
	flags := c.Render
	o.Shading, o.Samples, o.ToneMap, o.Threads = flags.Shading, flags.Samples, flags.ToneMap, flags.Threads
	o.Caps = o.Caps || !c.Windowless()
	ifGiven(c, "shadows", &o.Shadows, flags.Shadows)
	ifGiven(c, "occlusion", &o.Occlusion, flags.Occlusion)
	ifGiven(c, "edges", &o.Edges, flags.Edges)
	ifGiven(c, "caps", &o.Caps, flags.Caps)
	ifGiven(c, "softness", &o.Softness, flags.Softness)
	ifGiven(c, "anisotropy", &o.Anisotropy, flags.Anisotropy)
	ifGiven(c, "ground", &o.Ground, flags.Ground)
	ifGiven(c, "background", &o.Background, flags.Background)
	ifGiven(c, "background", &o.BackgroundColor, flags.BackgroundColor)
	ifGiven(c, "point-size", &o.Paint.PointSize, c.PointSize)
	ifGiven(c, "point-size", &o.Paint.SolidClouds, c.PointSize == 0)
	if c.Color != nil {
		o.Paint.Surfaces, o.Paint.Lines = *c.Color, *c.Color
	}
	if c.MakesGIF() && o.Background == render.Solid && o.BackgroundColor.A < 0.5 {
		o.Ground = false // a GIF's pixel is clear or opaque, so a soft shadow would break into black pieces
	}
	s.applyLightFlags(&o)
	return o
}

// applyLightFlags lays the flags for the environment and the exposure over a look's options.
func (s *Stage) applyLightFlags(o *render.Options) {
	c := s.config
	o.Lighting.Environment = cmp.Or(s.Environment, o.Lighting.Environment)
	if c.EnvRotation != nil {
		o.Lighting.Rotation, o.Lighting.BuiltInRotation = *c.EnvRotation*degree, 0
	}
	if c.EnvIntensity != nil {
		o.Lighting.Intensity, o.Lighting.NoEnvironment = *c.EnvIntensity, *c.EnvIntensity == 0
	}
	switch {
	case c.Windowless() && c.Output == "" && c.Bench == 0: // nothing will show the light
		o.Metering = render.Metering{}
	case c.AutoExposure && o.Metering.Mode == render.MeterBlownOut: // it is only a factor, as linear outputs need
		o.Metering = render.Metering{Mode: render.MeterEverything}
	case c.AutoExposure:
		o.Metering.Mode = render.MeterEverything
	case c.Render.Exposure > 0:
		o.Exposure = c.Render.Exposure
	case s.builtIn != nil && s.Environment == nil && c.EnvIntensity == nil: // its light is made for an exposure of 1
		o.Metering = render.Metering{}
	case s.builtIn != nil:
		o.Metering.Mode = render.MeterBlownOut
	}
}

func ifGiven[T any](c *Config, flag string, option *T, value T) {
	if c.given(flag) {
		*option = value
	}
}
