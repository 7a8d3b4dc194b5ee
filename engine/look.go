package engine

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/facet/facet/render"
)

// A Look is a way to present a model: options of the renderer, and a framing. It changes no scene,
// so any number of renderers may show one scene in different looks at once.
type Look string

// The looks.
const (
	// Plain shows the scene as it is, and so does the zero value. It only lowers the exposure of a
	// picture that would be blown out.
	Plain Look = "plain"
	// Studio is a product shot, with ambient occlusion and soft shadows on a ground.
	Studio Look = "studio"
	// Technical is a CAD view, with edges, capped sections and an even light in place of the scene's.
	Technical Look = "technical"
)

// Options returns all that draws a scene in the look, from any camera.
func (l Look) Options() render.Options {
	const fill = 0.4
	ink := render.RGB(0.02, 0.02, 0.02) // lines are not lit, and must show on surfaces and on the background
	switch l {
	case Studio:
		return render.Options{
			Occlusion: true, Anisotropy: 16, Shadows: true, Softness: 1, Ground: true,
			Background: render.Solid, BackgroundColor: render.SRGB(color.NRGBA{0xdf, 0xe1, 0xe5, 0xff}), // shows shadows, and white models too
			Paint:    render.Paint{Surfaces: render.RGB(0.52, 0.27, 0.15), Lines: ink, SolidClouds: true},
			Lighting: render.Lighting{Daylight: render.DaylightIndoors, BuiltInRotation: math.Pi / 8}, // turned so that the shadow falls behind
			Metering: render.Metering{Mode: render.MeterLightsAndInteriors, Fill: fill},
		}
	case Technical:
		return render.Options{
			Occlusion: true, Anisotropy: 16, Edges: true, Caps: true,
			Background: render.Solid, BackgroundColor: render.RGB(1, 1, 1), // dark lines need paper
			Paint:    render.Paint{Surfaces: render.RGB(0.4, 0.48, 0.6), Lines: ink, SolidClouds: true},
			Lighting: render.Lighting{Environment: evenLight(), NoLights: true},
			Metering: render.Metering{Mode: render.MeterLightsAndInteriors},
		}
	}
	return render.Options{Metering: render.Metering{Mode: render.MeterBlownOut, Fill: fill}}
}

// Framing returns how the look fills a picture, for [Renderer.Fit]. The plain look has none: its
// camera is that of [Frame].
func (l Look) Framing() (f Framing, ok bool) {
	if l != Studio && l != Technical {
		return Framing{}, false
	}
	return Framing{Margin: 0.06, FOV: math.Pi / 6}, true // a lens that is long enough not to distort what is so near
}

// Present gives the renderer a look's options, and returns a camera that frames the scene in a
// picture with the given bounds. If that picture has to be metered, the options hold its exposure for
// all that follow. It keeps the renderer's Samples, Threads, MemoryBytes and Buffers, and after an
// error all of its options.
func (r *Renderer) Present(ctx context.Context, look Look, s *Scene, bounds image.Rectangle) (Camera, error) {
	if !slices.Contains([]Look{"", Plain, Studio, Technical}, look) {
		return Camera{}, fmt.Errorf("engine: no look is named %q", look)
	}
	old, c := r.Options, Frame(s)
	r.Options = look.Options()
	r.Samples, r.Threads, r.MemoryBytes, r.Buffers = old.Samples, old.Threads, old.MemoryBytes, old.Buffers
	var err error
	if f, ok := look.Framing(); ok {
		_, err = r.Fit(ctx, &c, s, bounds, f)
	}
	if err == nil {
		r.Metering.Held, err = r.AutoExposure(ctx, s, c, bounds)
	}
	if err != nil {
		r.Options = old
	}
	return c, err
}
