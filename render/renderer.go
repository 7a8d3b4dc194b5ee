package render

import (
	"context"
	"errors"
	"fmt"
	"image/draw"

	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
)

// A Renderer draws frames. The zero value works. It keeps its memory, so that a frame like the last
// allocates nothing. It must not be copied after use, and draws one frame at a time: give each
// goroutine its own.
type Renderer struct {
	Options
	// Effects change each picture, one after another.
	Effects []Effect

	runner  pipeline.Runner
	builder frameBuilder
	stats   Stats

	shadows    pipeline.ShadowPass
	ground     pipeline.GroundPass
	screen     pipeline.ScreenSpacePass
	refraction pipeline.RefractionPass
	color      pipeline.ColorPass
	light      pipeline.LightPass
	bloom      pipeline.BloomPass
	buffers    pipeline.BuffersPass[SurfaceID]

	picture      Picture
	spareBuffers Buffers // for effects, if the options have none
}

// Render draws f into all of dst, fastest if that is an [image.NRGBA] or an [image.RGBA]. An
// [image.NRGBA64] or [image.RGBA64] gets 16 bits, and a [LinearImage] the light itself.
//
// It fails if ctx ends, if the options or the view make no sense, if a mesh or a texture in sight is
// built wrongly, or with [ErrLimit]. What dst then holds is unspecified. A panic of a [Shader], an
// [Effect] or a texture's image reaches the caller, on whichever goroutine it began, and leaves the
// renderer usable.
func (r *Renderer) Render(ctx context.Context, dst draw.Image, f *Frame) error {
	r.stats = Stats{}
	if dst == nil || f == nil {
		return errors.New("render: no image or no frame")
	}
	size := dst.Bounds().Size()
	if err := errors.Join(r.check(), f.check(size)); err != nil || dst.Bounds().Empty() {
		return err
	}
	memory := prepared.NewAllowance(r.MemoryBytes)
	if memory != nil {
		if err := memory.Spend(f, r.memoryFor(f, size)); err != nil {
			return fmt.Errorf("render: %w", err)
		}
	}
	run := &r.runner
	run.Start(ctx, r.Threads, memory)
	defer run.Finish()
	defer r.builder.release()
	frame := r.builder.build(run, &r.Options, f, size)

	lights := r.shadows.Draw(run, frame)
	ground := r.ground.Draw(run, frame)
	screen := r.screen.Draw(run, frame, lights)
	lighting := pipeline.Lighting{Lights: lights, Ground: ground, Screen: screen}
	lighting.BehindGlass = r.refraction.Draw(run, frame, lighting)

	r.drawBuffers(frame, r.Buffers)
	drawn := r.drawPicture(frame, lighting, dst)
	r.stats = Stats{Triangles: r.builder.triangles, Drawn: drawn}
	return run.Err()
}

// Stats describes the last frame.
func (r *Renderer) Stats() Stats { return r.stats }
