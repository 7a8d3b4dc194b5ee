package batch

import (
	"context"
	"fmt"
	"image"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A shooter renders a stage's frames into files.
type shooter struct {
	config   *setup.Config
	stage    *setup.Stage
	renderer engine.Renderer
	picture  *image.NRGBA
	files    output.Files
	gif      *output.GIF // nil unless the output is one
}

func shoot(ctx context.Context, c *setup.Config, stage *setup.Stage, stdout, stderr io.Writer) error {
	s := shooter{config: c, stage: stage, picture: image.NewNRGBA(image.Rectangle{Max: c.Size})}
	s.renderer.Options, s.files.Stdout = stage.Options, stdout
	defer s.files.Discard()
	bar := newBar(stderr, stage.Frames)
	defer bar.Close()

	if output.Format(c.Output) == ".gif" {
		if err := s.startGIF(ctx); err != nil {
			return err
		}
	}
	if c.Depth+c.Normals+c.IDs+c.Buffers != "" {
		s.renderer.Buffers = new(render.Buffers)
	}
	for i := range stage.Frames {
		if err := s.frame(ctx, i); err != nil {
			return err
		}
		_ = bar.Add(1) // a bar that cannot be drawn spoils no file
	}
	if s.gif != nil {
		if err := s.files.Write(c.Output, s.gif.Encode); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.files.Commit()
}

// startGIF chooses the palette from a few frames, so that all need not be kept in full color.
func (s *shooter) startGIF(ctx context.Context) error {
	frames, limit := s.stage.Frames, 4*s.config.OutputPixels // the bytes of the largest picture
	if int64(frames)*int64(len(s.picture.Pix)/4) > limit {
		return fmt.Errorf("a GIF of %d frames of this size is past the limit of %d pixels (4 × --limit OutputPixels)", frames, limit)
	}
	s.gif = &output.GIF{Seconds: float64(s.stage.Step)}
	studies := min(frames, 8)
	for i := range studies {
		if err := s.renderer.Render(ctx, s.picture, s.stage.Scene, s.stage.Frame(i*frames/studies)); err != nil {
			return err
		}
		s.gif.Study(s.picture)
	}
	return nil
}

func (s *shooter) frame(ctx context.Context, i int) error {
	camera := s.stage.Frame(i)
	err := s.renderer.Render(ctx, s.picture, s.stage.Scene, camera)
	write := func(name string, encode func(w io.Writer, format string, b *render.Buffers) error) {
		if name != "" && err == nil {
			err = s.files.Write(output.Numbered(name, i), func(w io.Writer) error {
				return encode(w, output.Format(name), s.renderer.Buffers)
			})
		}
	}
	c := s.config
	if s.gif != nil {
		s.gif.Add(s.picture)
	} else {
		write(c.Output, func(w io.Writer, format string, _ *render.Buffers) error {
			if format == ".png" {
				return output.PNG(w, s.picture)
			}
			return output.JPEG(w, s.picture)
		})
	}
	write(c.Depth, output.Depth)
	write(c.Normals, output.Normals)
	write(c.IDs, output.IDs)
	write(c.Buffers, func(w io.Writer, _ string, b *render.Buffers) error {
		return engine.WriteNPZ(w, b, s.stage.Scene, camera)
	})
	return err
}

// newBar returns a progress bar, which shows only for a sequence and on a terminal.
func newBar(w io.Writer, frames int) *progressbar.ProgressBar {
	return progressbar.NewOptions(frames,
		progressbar.OptionSetVisibility(frames > 1 && isTerminal(w)),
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
