package pipeline

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A Cap is a square on a section's plane that shows only inside the outline of a cut.
type Cap struct {
	// Section is an index into the frame's, below [MaxCappedSections].
	Section int
	// Outline holds the two ends of each segment, measured from Origin. They close into loops.
	Outline []math3d.Vec3
	Origin  math3d.Vec3
	// Around takes the item's square to a smaller one that still holds the outline.
	Around math3d.Mat4
}

// MaxCappedSections is how many sections can be told apart in [raster.Draw].Uncut.
const MaxCappedSections = 63

// narrow shrinks the footprint of a cap's located draw to its outline, and reports whether any is left.
func (c *Cap) narrow(camera *Camera, d *raster.Draw) bool {
	small := *d
	small.FromMesh = camera.PictureFromEye.Mul(new(raster.RowsOf(&c.Around, camera.Eye)))
	visible := camera.Locate(&small)
	d.Footprint.Rect = d.Footprint.Intersect(small.Footprint.Rect)
	return visible && !d.Footprint.Empty()
}

// A stencil takes a cap's samples. It lets through those that the outline winds around.
type stencil struct {
	pixels  raster.Rect
	winding [][raster.Size][raster.Size + 1]int32 // by sample, row and column
}

func (s *stencil) take(t tile, _ *Item, depths []int32) {
	for i, location := range t.batch.Location[:t.batch.Len] {
		sample, pixel := raster.SampleOf(location), location&(raster.Pixels-1)
		if x, y := raster.Position(pixel); !s.pixels.Intersect(raster.Rect{Left: x, Top: y, Right: x, Bottom: y}).Empty() {
			t.solid[sample].Write(int(pixel), depths[i], t.batch.ID[i], s.winding[sample][y][x] != 0)
		}
	}
}

// fill finds the winding numbers of the stencil's pixels, a row of samples at a time.
func (s *stencil) fill(r *raster.Tile, outline []math3d.Vec3, tileFromOutline *raster.Rows) {
	if len(s.winding) < len(r.Samples) {
		s.winding = make([][raster.Size][raster.Size + 1]int32, len(r.Samples))
	}
	p := s.pixels
	for k := range r.Samples {
		for y := p.Top; y <= p.Bottom; y++ {
			clear(s.winding[k][y][p.Left : p.Right+2])
		}
	}
	// These points have the divisor of X and Y for their Z.
	project := func(v math3d.Vec3) fmath.Vec3 {
		v = tileFromOutline.Point(v)
		v.Z = float32(v.Z*r.Perspective) + (1 - r.Perspective)
		return fmath.Widen(v)
	}
	for i := 0; i < len(outline); i += 2 {
		s.cross(r.Samples, project(outline[i]), project(outline[i+1]))
	}
	for k := range r.Samples {
		for y := p.Top; y <= p.Bottom; y++ {
			for x, row := p.Left, &s.winding[k][y]; x < p.Right; x++ {
				row[x+1] += row[x]
			}
		}
	}
}

// cross notes where a segment changes the winding number along each row. It counts for the samples
// on its left or, where it is behind the eye, on its right. So it needs no clipping.
func (s *stencil) cross(samples []raster.Offset, a, b fmath.Vec3) {
	const middle = (raster.Size - 1) / 2.0 // the tile's, in pixels
	within := func(x float64, low, high int32) int32 {
		if !(x > float64(low)) {
			return low
		}
		return int32(min(math.Ceil(x), float64(high)))
	}
	top, end := s.pixels.Top, s.pixels.Bottom+1
	if a.Z > 0 && b.Z > 0 {
		from, to := a.Y/a.Z+middle, b.Y/b.Z+middle
		top, end = within(min(from, to)-1, top, end), within(max(from, to)+1, top, end)
	}
	for y := top; y < end; y++ {
		for k, offset := range samples {
			row := float64(16*y+offset.Y-16*middle) / 16
			belowA, belowB := a.Y-float64(row*a.Z), b.Y-float64(row*b.Z)
			if belowA > 0 == (belowB > 0) {
				continue
			}
			step, winding := int32(1), &s.winding[k][y]
			if belowA > 0 {
				step = -1
			}
			at, _ := fmath.MeetPlane(a, b.Sub(a), belowA, belowB-belowA)
			if at.Z >= 0 {
				winding[s.pixels.Left] += step
				step = -step
			}
			winding[within(at.X/at.Z+middle-float64(float64(offset.X)/16), s.pixels.Left, s.pixels.Right+1)] += step
		}
	}
}

// drawCap adds a cap to the solid surfaces, and returns the blocks where it may show.
func (t tile) drawCap(d *draw) raster.Rect {
	r, s, c := &t.raster, &t.stencil, d.item.Cap
	if s.pixels = r.Reach(&d.Draw); s.pixels.Empty() {
		return s.pixels
	}
	s.fill(r, c.Outline, new(r.FromMesh(&raster.Draw{FromMesh: t.pass.camera.pictureFrom(c.Origin)})))
	scissor, p := r.Scissor, s.pixels
	r.Scissor = scissor.Intersect(raster.Rect{Left: p.Left &^ 3, Top: p.Top &^ 3, Right: p.Right | 3, Bottom: p.Bottom | 3})
	blocks := t.drawSamples(d, s)
	r.Scissor = scissor
	return blocks
}
