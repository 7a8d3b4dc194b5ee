package pipeline

import (
	"image"
	"math/bits"

	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A tileSet is some of a shadow map's tiles, with a word for each row and a bit for each column.
type tileSet [sunMapSide / raster.Size]uint32

// rowsOf returns the rows of the tiles that hold some pixels, and the bits of their columns.
func (s *tileSet) rowsOf(pixels image.Rectangle) (rows []uint32, columns uint32) {
	if pixels.Empty() {
		return nil, 0
	}
	return s[pixels.Min.Y/raster.Size : tiles(pixels.Max.Y)], uint32(uint64(1)<<tiles(pixels.Max.X) - 1<<(pixels.Min.X/raster.Size))
}

func (s *tileSet) remove(pixels image.Rectangle) {
	rows, columns := s.rowsOf(pixels)
	for y := range rows {
		rows[y] &^= columns
	}
}

func (s tileSet) without(other *tileSet) tileSet {
	for y := range s {
		s[y] &^= other[y]
	}
	return s
}

// count returns how many tiles of the set hold any of some pixels.
func (s *tileSet) count(pixels image.Rectangle) (n int) {
	rows, columns := s.rowsOf(pixels)
	for _, row := range rows {
		n += bits.OnesCount32(row & columns)
	}
	return n
}

// A shadowMap is what a pass knows of the depths that it has drawn before. A tile's depths depend
// only on the view and on the casters that reach it, so one that is kept has the bits of a new one.
type shadowMap struct {
	view   View
	camera Camera
	drawn  tileSet
	// reduced is set if the map's pyramid, for soft shadows, is that of its depths.
	reduced bool
	// tinted is set if it has a tint, and tintKnown if that, or the lack of one, is up to date.
	tinted, tintKnown bool
}

// lacking returns the tiles of some pixels that are not drawn.
func (m *shadowMap) lacking(pixels image.Rectangle) (s tileSet) {
	rows, columns := s.rowsOf(pixels)
	for y := range rows {
		rows[y] = columns
	}
	return s.without(&m.drawn)
}

func (c *Camera) bounds() image.Rectangle { return image.Rect(0, 0, c.Width, c.Height) }

// pixelsOf returns the pixels within margin of what a box of the world may cover, for a camera with
// no shift.
func (c *Camera) pixelsOf(box math3d.Box, margin float32) image.Rectangle {
	const rounding = 1.0 / (1 << 20)
	center, size, m := box.Min.Add(box.Max).Scale(0.5), box.Max.Sub(box.Min), &c.PictureFromEye
	extent := size.Scale(0.5).Add(center.Abs().Add(c.Eye.Abs()).Add(size).Scale(rounding))
	middle := m.Vector(center.Sub(c.Eye))
	reach := math3d.V3(m.X.XYZ().Abs().Dot(extent), m.Y.XYZ().Abs().Dot(extent), m.Z.XYZ().Abs().Dot(extent))
	low, high := middle.Sub(reach), middle.Add(reach)
	switch {
	case !low.Add(high).IsFinite():
		return c.bounds()
	case high.Z < c.Near || low.Z > c.Far:
		return image.Rectangle{}
	case c.Perspective != 0:
		near, far := 1/max(low.Z, c.Near), 1/high.Z
		low, high = low.Scale(near).Min(low.Scale(far)), high.Scale(near).Max(high.Scale(far))
	}
	return c.pixelsBetween(low, high, margin+2)
}

// pixelsBetween returns the picture's pixels within margin of a box in picture space.
func (c *Camera) pixelsBetween(low, high math3d.Vec3, margin float32) image.Rectangle {
	pixel := func(x float32, size int) int { return int(lanes.Clamp(x+float32(float32(size)/2), 0, float32(size))) }
	return image.Rectangle{
		image.Pt(pixel(low.X-margin, c.Width), pixel(low.Y-margin, c.Height)),
		image.Pt(pixel(high.X+margin, c.Width), pixel(high.Y+margin, c.Height)),
	}
}

// A lightShadow is the maps of one light.
type lightShadow struct {
	shade.Shadow
	maps  [6]shadowMap
	tints [6]tint
}

// forget marks the tiles that boxes may reach as not drawn.
func (s *lightShadow) forget(boxes []math3d.Box) {
	for k := range s.maps {
		for m, i := &s.maps[k], 0; i < len(boxes) && (m.tintKnown || m.drawn != (tileSet{})); i++ {
			pixels := m.camera.pixelsOf(boxes[i], 0)
			m.drawn.remove(pixels)
			m.tintKnown = m.tintKnown && pixels.Empty()
		}
	}
}

// start empties the list of maps, and makes room for a number of them, unless the frame fails.
func (s *lightShadow) start(r *Runner, f *Frame, side int32, count int) {
	if side != s.Size || (f.Softness > 0) != (s.Spread > 0) {
		*s = lightShadow{}
	}
	// Rows that are a power of two apart would compete for a few cache sets.
	s.Maps, s.Size, s.Stride, s.Spread, s.Tinted = s.Maps[:0], side, side+lanes.Widest, lightRadius*f.Softness, false
	depths, blockers := count*int(side*s.Stride), lanes.Select(s.Spread > 0, count*s.LayOutPyramid(), 0)
	failed := r.Fail(r.memory.Spend(s, int64(4*depths+8*blockers)))
	if !failed && (depths > len(s.Depths) || blockers > len(s.Blockers)) {
		s.maps, s.Depths, s.Blockers = [6]shadowMap{}, huge.Make[float32](depths), huge.Make[shade.Blockers](blockers)
	}
}

// next gives the map that add will complete a view. It forgets what it has drawn from another.
func (s *lightShadow) next(v View) *shadowMap {
	m := &s.maps[len(s.Maps)]
	if m.view != v {
		*m = shadowMap{view: v, camera: NewCamera(v, int(s.Size), int(s.Size))}
	}
	return m
}

// add draws the missing tiles of the next map, and lists it for lookups within some pixels.
func (p *ShadowPass) add(r *Runner, f *Frame, s *lightShadow, needed image.Rectangle, missing tileSet, reach float32) {
	index := len(s.Maps)
	m, soft := &s.maps[index], s.Spread > 0 && !needed.Empty()
	c := &m.camera
	if soft { // a wide filter reads far and wide
		needed, missing = c.bounds(), m.lacking(c.bounds())
	}
	listed := shade.ShadowMap{
		FromWorld: c.pictureFrom(f.Camera.Eye), Texel: 1 / c.Scale, Reach: reach,
		Left: float32(needed.Min.X), Top: float32(needed.Min.Y), Right: float32(needed.Max.X), Bottom: float32(needed.Max.Y),
	}
	listed.DepthA, listed.DepthB = c.DepthMapping(0)
	s.Maps = append(s.Maps, listed)

	job := &p.drawing
	*job = mapJob{shadow: &s.Shadow, index: index, missing: missing}
	if missing != (tileSet{}) {
		m.reduced = false
		r.rasterize(rasterJob{frame: f, camera: *c, items: f.Casters, boxes: p.casters.boxes, tiles: &job.missing, blendCutoff: solidCaster, output: job})
		for y := 0; y < len(missing) && r.Err() == nil; y++ {
			m.drawn[y] |= missing[y]
		}
	}
	if soft && !m.reduced {
		for job.level = 1; job.level <= s.Levels; job.level++ {
			r.EachRow(s.Rows(job.level), job)
		}
		m.reduced = r.Err() == nil
	}
	if !m.tintKnown && !needed.Empty() {
		m.tinted = s.tints[index].draw(r, f, m, p.casters.boxes, soft)
		m.tintKnown = r.Err() == nil
	}
	s.Tints[index] = nil
	if m.tinted && !needed.Empty() {
		s.Tinted, s.Tints[index] = true, &s.tints[index].Pyramid
	}
}

// A mapJob draws the missing tiles of one map.
type mapJob struct {
	shadow       *shade.Shadow
	index, level int // of the map, and of its pyramid
	missing      tileSet
}

func (j *mapJob) store(t tile) {
	t.copyDepths(j.shadow.Depths[j.index*int(j.shadow.Size*j.shadow.Stride):], int(j.shadow.Stride))
}

// Row computes a row of the map's pyramid.
func (j *mapJob) Row(y int) { shade.ReduceBlockers(j.shadow, j.index, j.level, y) }
