package setup

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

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
	o.Samples, o.Caps = 4, o.Caps || !c.Windowless()
	o.Lighting.Environment = cmp.Or(s.Environment, o.Lighting.Environment)
	o = c.repeat(o).Render
	if c.MakesGIF() && o.Background == render.Solid && o.BackgroundColor.A < 0.5 {
		o.Ground = false // a GIF's pixel is clear or opaque, so a soft shadow would break into black pieces
	}
	switch auto := c.given("exposure") && o.Exposure == 0; {
	case c.Windowless() && c.Output == "" && c.Bench == 0: // nothing will show the light
		o.Metering = render.Metering{}
	case auto && o.Metering.Mode == render.MeterBlownOut: // it is only a factor, as linear outputs need
		o.Metering = render.Metering{Mode: render.MeterEverything}
	case auto:
		o.Metering.Mode = render.MeterEverything
	case o.Exposure > 0 || s.builtIn == nil:
	case s.Environment == nil && !c.given("env-intensity"): // a built-in scene's light is made for an exposure of 1
		o.Metering = render.Metering{}
	default:
		o.Metering.Mode = render.MeterBlownOut
	}
	return o
}
