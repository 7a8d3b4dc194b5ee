package batch

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A shooter renders stages into files. It keeps its memory from one model to the next.
type shooter struct {
	renderer engine.Renderer
	picture  *image.NRGBA
	light    *render.LinearImage // takes the picture's place for a linear output
	buffers  render.Buffers
	files    output.Files // which the shooter's owner must discard
}

// A shoot is a shooter at work on one model.
type shoot struct {
	*shooter
	*job
	stage   *setup.Stage
	bar     *progressbar.ProgressBar
	gif     *output.GIF // nil unless one is being made
	check   pictureCheck
	unsaved []string // what has been warned of, since the frames of a sequence all lose the same
}

// shoot draws the job's takes. Their files appear together, or not at all; but a run that can be
// resumed keeps each frame as soon as it is done.
func (sh *shooter) shoot(ctx context.Context, j *job, stage *setup.Stage) (err error) {
	s := shoot{shooter: sh, job: j, stage: stage, bar: newBar(j.progress, len(j.takes)*stage.Frames)}
	s.files.Stdout = j.stdout
	defer func() {
		if err != nil {
			s.files.Discard()
		}
	}()
	defer s.bar.Close()
	for _, t := range j.takes {
		if err := s.take(ctx, t); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	s.check.warn(j.warn)
	return s.files.Commit()
}

func (s *shoot) take(ctx context.Context, t take) error {
	c := s.config
	restyled := c.NamesByVariant() && t.subject.Variant != s.stage.Variant
	if restyled {
		if err := s.stage.SetVariant(t.subject.Variant); err != nil {
			return err
		}
	}
	if restyled || t.subject.View != s.stage.View { // a variant may need another exposure
		if err := s.stage.Aim(ctx, t.subject.View); err != nil {
			return err
		}
	}
	s.renderer.Options, s.gif = s.stage.Options, nil
	if t.gif {
		if err := s.startGIF(ctx); err != nil {
			return err
		}
	}
	if c.Depth+c.Normals+c.IDs+c.Buffers != "" {
		s.renderer.Buffers = &s.buffers
	}
	for i := range s.stage.Frames {
		if _, undone := slices.BinarySearch(t.frames, i); undone || t.gif {
			if err := s.frame(ctx, s.at(t.subject, i), undone); err != nil {
				return err
			}
		}
		_ = s.bar.Add(1) // a bar that cannot be drawn spoils no file
	}
	if !t.gif {
		return nil
	}
	if err := s.files.Write(output.Name(c.Output, t.subject), s.gif.Encode); err != nil {
		return err
	}
	return s.keepProgress()
}

func (s *shoot) keepProgress() error {
	if s.config.SkipExisting {
		return s.files.Commit()
	}
	return nil
}

// startGIF chooses the palette from a few frames, so that all need not be kept in full color.
func (s *shoot) startGIF(ctx context.Context) error {
	frames, size, limit := s.stage.Frames, s.config.Size, 4*s.config.OutputPixels // the bytes of the largest picture
	if int64(frames)*int64(size.X)*int64(size.Y) > limit {
		return fmt.Errorf("a GIF of %d frames of this size is past the limit of %d pixels (4 × --limit OutputPixels)", frames, limit)
	}
	s.gif = &output.GIF{Seconds: float64(s.stage.Step)}
	samples := min(frames, 8)
	for i := range samples {
		if _, err := s.render(ctx, i*frames/samples); err != nil {
			return err
		}
		s.gif.Sample(s.picture)
	}
	return nil
}

// render draws a frame into s.picture or s.light, and returns its camera.
func (s *shoot) render(ctx context.Context, frame int) (engine.Camera, error) {
	camera, bounds := s.stage.Frame(frame), image.Rectangle{Max: s.config.FrameSize(frame)}
	local, _, restore := s.stage.Recenter(camera, frame)
	defer restore()
	if s.threads != nil {
		s.renderer.Threads = s.threads()
	}
	if slices.Contains(output.LinearFormats, output.Format(s.config.Output)) {
		if s.light == nil || s.light.Rect != bounds {
			s.light = render.NewLinearImage(bounds)
		}
		return camera, s.renderer.Render(ctx, s.light, s.stage.Scene, local)
	}
	if s.picture == nil || s.picture.Rect != bounds {
		s.picture = image.NewNRGBA(bounds)
	}
	return camera, s.renderer.Render(ctx, s.picture, s.stage.Scene, local)
}

// frame draws a frame for the GIF, if there is one, and for its own files if they are undone.
func (s *shoot) frame(ctx context.Context, subject output.Subject, undone bool) error {
	c := s.config
	if c.SavesModel() {
		if err := s.saveModel(ctx, subject); err != nil {
			return err
		}
		if len(c.Files()) == 1 { // no extra output needs a picture
			return s.keepProgress()
		}
	}
	camera, err := s.render(ctx, subject.Frame)
	if err != nil {
		return err
	}
	empty, err := s.isEmpty(ctx, camera)
	if s.check.pictures++; empty {
		s.check.empty++
	}
	write := func(pattern string, encode func(w io.Writer, format string, b *render.Buffers) error) {
		if pattern != "" && undone && err == nil {
			err = s.files.Write(output.Name(pattern, subject), func(w io.Writer) error { return encode(w, output.Format(pattern), &s.buffers) })
		}
	}
	if s.gif != nil {
		s.gif.Add(s.picture)
	} else if !c.MakesGIF() && !c.SavesModel() {
		write(c.Output, func(w io.Writer, format string, _ *render.Buffers) error {
			switch {
			case s.light != nil:
				return output.Linear(w, format, s.light)
			case format == ".png":
				return output.PNG(w, s.picture)
			}
			return output.JPEG(w, s.picture)
		})
	}
	write(c.Depth, func(w io.Writer, format string, b *render.Buffers) error {
		if format == ".png" && c.DepthScale > 0 {
			far, lost, err := output.MetricDepth(w, b, c.DepthScale)
			s.check.farthest, s.check.lostDepths = max(s.check.farthest, far), s.check.lostDepths || lost
			return err
		}
		return output.Depth(w, format, b)
	})
	write(c.Normals, output.Normals)
	write(c.IDs, output.IDs)
	write(c.Buffers, func(w io.Writer, _ string, b *render.Buffers) error {
		return engine.WriteNPZ(w, b, s.stage.Scene, camera)
	})
	if err != nil {
		return err
	}
	return s.keepProgress()
}

// saveModel writes the model as it is posed in a frame.
func (s *shoot) saveModel(ctx context.Context, subject output.Subject) error {
	s.stage.Frame(subject.Frame)
	return s.files.Write(output.Name(s.config.Output, subject), func(w io.Writer) error {
		warnings, err := s.stage.WriteModel(ctx, w, output.Format(s.config.Output))
		for _, warning := range warnings {
			if !slices.Contains(s.unsaved, warning) {
				s.unsaved = append(s.unsaved, warning)
				s.warn(warning)
			}
		}
		return err
	})
}

// newBar returns a progress bar, which shows only for several steps and on a terminal.
func newBar(w io.Writer, steps int) *progressbar.ProgressBar {
	return progressbar.NewOptions(steps,
		progressbar.OptionSetVisibility(steps > 1 && isTerminal(w)),
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription("Rendering"),
		progressbar.OptionShowCount(),
		progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(time.Second/10),
	)
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
