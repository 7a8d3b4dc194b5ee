package pipeline

import (
	"math"

	"github.com/facet/facet/render/internal/raster"
)

// A Cap is a square on a section's plane that shows only inside a closed mesh.
type Cap struct {
	// Section is an index into the frame's, below [MaxCappedSections].
	Section int
	// The frame's items from First up to End are the mesh's.
	First, End int
}

// MaxCappedSections is how many sections can be told apart in [raster.Draw].Uncut.
const MaxCappedSections = 63

// A stencil is the sink for a cap. It first counts the mesh's surfaces behind the plane at each
// sample, those that face the eye against those that face away, as a stencil buffer would. The
// plane is inside the mesh where they do not cancel, and there it lets the cap through.
type stencil struct {
	winding [][raster.Pixels]int32
	// open hides nothing, since surfaces count whether they show or not.
	open []raster.VisibilityBuffer
	// step is what each fragment adds to winding. At 0, fragments are the cap's, and go to target.
	step   int32
	target []raster.VisibilityBuffer
}

func (s *stencil) Take(f *raster.Listed) bool {
	for i, location := range f.Location[:f.Len] {
		sample, pixel := raster.SampleOf(location), int(location&(raster.Pixels-1))
		s.winding[sample][pixel] += s.step
		if s.step == 0 {
			s.target[sample].Write(pixel, f.Depth[i], f.ID[i], s.winding[sample][pixel] != 0)
		}
	}
	return true
}

// drawCap adds a cap to the solid surfaces, and returns the blocks where it may show.
func (t tile) drawCap(d *draw) raster.Rect {
	r, s, c, pixels := &t.raster, &t.stencil, d.item.Cap, raster.NoRect()
	for i := c.First; i < c.End; i++ {
		if !t.pass.footprints[i].Empty() && !r.Reach(&t.pass.draws[i].Draw).Empty() {
			pixels = pixels.Union(r.Reach(&t.pass.draws[i].Draw))
		}
	}
	if pixels.Empty() {
		return pixels
	}
	if len(s.open) != len(t.solid) {
		s.winding, s.open = make([][raster.Pixels]int32, len(t.solid)), make([]raster.VisibilityBuffer, len(t.solid))
		for i := range len(s.open) * raster.Pixels {
			s.open[i/raster.Pixels].Depth[i%raster.Pixels] = math.MinInt32
		}
	}
	clear(s.winding)
	far, scissor := r.Far, r.Scissor
	r.Sink, r.EachSample, r.Target, r.Far = s, true, s.open, float32(math.Inf(1))
	for i := c.First; i < c.End; i++ {
		if surface := t.pass.draws[i].Draw; !t.pass.footprints[i].Empty() && surface.Edges == 0 {
			surface.Uncut, surface.Seen = ^uint64(1<<c.Section), nil
			for _, s.step = range [...]int32{1, -1} {
				surface.Facing = float32(s.step)
				r.Draw(&surface)
			}
		}
	}
	r.Target, r.Far, r.Scissor, s.step, s.target = t.solid, far, pixels, 0, t.solid
	blocks := r.Draw(&d.Draw)
	r.Sink, r.Scissor = nil, scissor
	return blocks
}
