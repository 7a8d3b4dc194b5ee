package batch

import (
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A pictureCheck notices the pictures that are most likely not what their maker wanted.
type pictureCheck struct {
	pictures, empty int
	farthest        float32 // of the depths that go to a PNG at a scale
	lostDepths      bool
}

// isEmpty judges the picture that has just been drawn. It draws again only to confirm a suspicion.
func (s *shoot) isEmpty(ctx context.Context, camera engine.Camera) (bool, error) {
	var bounds image.Rectangle
	switch {
	case s.renderer.Stats().Instances == 0:
		return true, nil
	case s.light != nil && rowsAreEven(s.light.Pix, s.light.Rect.Dx(), 1):
		bounds = s.light.Rect
	case s.light == nil && rowsAreEven(s.picture.Pix, s.picture.Stride, 4):
		bounds = s.picture.Rect
	default:
		return false, nil
	}
	// A wall that fills the picture is even too.
	probe, coverage := engine.Renderer{Options: s.renderer.Options}, image.NewNRGBA(bounds)
	probe.Background, probe.BackgroundColor, probe.Buffers = render.Solid, render.Color{}, nil
	err := probe.Render(ctx, coverage, s.stage.Scene, camera)
	return slices.Max(coverage.Pix) == 0, err
}

// rowsAreEven reports whether each row is of one color, as the backdrop's are.
func rowsAreEven[T comparable](values []T, perRow, perPixel int) bool {
	for row := range slices.Chunk(values, perRow) {
		if !slices.Equal(row[perPixel:], row[:perRow-perPixel]) {
			return false
		}
	}
	return true
}

func (c *pictureCheck) warn(warn func(string)) {
	const causes = "the model is out of view, cut away, transparent, or seen from behind its single-sided faces"
	if c.pictures == 1 && c.empty == 1 {
		warn("the picture is empty: " + causes)
	} else if c.empty > 0 {
		warn(fmt.Sprintf("%d of %d pictures are empty: %s", c.empty, c.pictures, causes))
	}
	if c.lostDepths {
		warn("some depths are outside the 1 to 65535 that a PNG holds, and are written as 0: the farthest fits at --depth-scale " + output.DepthScaleFor(c.farthest))
	}
}
