// Package splat draws Gaussian splats (Kerbl, Kopanas, Leimkühler and Drettakis, "3D Gaussian
// splatting for real-time radiance field rendering").
//
// A [View] projects all of a frame's splats to ellipses. A [Tile] then narrows them down in steps,
// each a pass of vectors over the last step's list: to its row of tiles, to itself, where they are
// sorted, to a strip of blocks, and to a block. That blends its list from front to back in registers,
// and stops once it is opaque. Nothing is binned ahead, so tiles share no memory that they write.
package splat

import (
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Source is the splats of one primitive of one instance. Its lists are those of valid render.Splats.
type Source struct {
	Centers, Scales, Harmonics      []math3d.Vec3
	Rotations                       []math3d.Quat
	Opacities                       []float32
	Linear, ByDistance, Antialiased bool

	WorldFromMesh *math3d.Mat4
	Tint          math3d.Vec4 // linear
	// These are as in a pipeline.Item.
	Instance, Primitive int32
	Helper              bool

	first int // the number of its first splat in the view
}

// A Camera is what splats are seen through.
type Camera struct {
	raster.View
	Eye, Back      math3d.Vec3
	PictureFromEye raster.Rows
	Fog            shade.Fog
}

// A View holds a frame's splats as its camera sees them. It is a job for all cores, after which it
// does not change.
type View struct {
	Sources []Source

	camera Camera
	// A frame has one order and one color space, which are the usual ones unless all sources agree.
	byDistance, linear bool
	// sections are planes in a pixel's column and row and a depth.
	sections []math3d.Plane
	// A splat's depth is (depthA*z + depthB) / w, as a triangle's is.
	depthA, depthB float32

	// These have an entry for each splat, after a vector of empty ones. Each source begins a vector.
	ellipses      []ellipse
	rows, columns []span // of blocks
	size          int
	chunks        []chunk
}

// A chunk is the splats of a source from one on, which are one piece of work.
type chunk struct{ source, first int }

const chunkSize = 4096

// Bytes is what a view and its tiles take for each splat.
const Bytes = 96

// maxSplats keeps offsets into the ellipses within the 32 bits of a lane.
const maxSplats = math.MaxInt32 / 16

// Start readies the view to project its sources, and returns the number of pieces of that job.
// The sections are in picture space.
func (v *View) Start(c Camera, sections []math3d.Plane) (pieces int, err error) {
	v.camera, v.chunks, v.size = c, v.chunks[:0], lanes.Widest
	v.byDistance = c.Perspective != 0 && !slices.ContainsFunc(v.Sources, func(s Source) bool { return !s.ByDistance })
	v.linear = !slices.ContainsFunc(v.Sources, func(s Source) bool { return !s.Linear })
	for i := range v.Sources {
		s := &v.Sources[i]
		s.first = v.size
		v.size += (len(s.Centers) + lanes.Widest - 1) &^ (lanes.Widest - 1)
		if v.size > maxSplats {
			return 0, errors.New("a frame cannot hold more than 2²⁷ splats")
		}
		for first := 0; first < len(s.Centers); first += chunkSize {
			v.chunks = append(v.chunks, chunk{i, first})
		}
	}
	if len(v.ellipses) < v.size {
		v.ellipses, v.rows, v.columns = huge.Make[ellipse](v.size), make([]span, v.size), make([]span, v.size)
		v.ellipses[0].limit = -math.MaxFloat32
		for i := range lanes.Widest {
			v.rows[i] = noSpan
		}
	}

	v.depthA, v.depthB = c.DepthMapping(0)
	v.sections = v.sections[:0]
	for _, p := range sections {
		n, constant := p.Normal, p.D
		if c.Perspective != 0 { // the plane's equation is divided by the distance
			n.Z, constant = constant/v.depthB, n.Z
		} else {
			n.Z /= v.depthA
			constant -= float32(n.Z * v.depthB)
		}
		v.sections = append(v.sections, math3d.Plane{Normal: n, D: constant - v.middle().Dot(math3d.V2(n.X, n.Y))})
	}
	return len(v.chunks), nil
}

// middle returns the column and the row of the picture's center.
func (v *View) middle() math3d.Vec2 {
	return math3d.Vec2{X: float32(v.camera.Width - 1), Y: float32(v.camera.Height - 1)}.Scale(0.5)
}

// Do projects one chunk.
func (v *View) Do(_, piece int) {
	c, at := &v.camera, v.chunks[piece]
	s := &v.Sources[at.source]
	meshFromWorld, _ := s.WorldFromMesh.Inverse() // if there is none, only the harmonics' first band counts
	p := placement{eyeFromMesh: raster.RowsOf(s.WorldFromMesh, c.Eye), eye: meshFromWorld.Point(c.Eye), perspective: c.Perspective}
	p.pictureFromMesh = c.PictureFromEye.Mul(&p.eyeFromMesh)
	if meshFromWorld == (math3d.Mat4{}) || c.Perspective == 0 {
		p.eye, p.perspective = meshFromWorld.Vector(c.Back).Normalize(), 0
	}
	p.tint = s.Tint.XYZ()
	if !s.Linear && p.tint != (vec3{X: 1, Y: 1, Z: 1}) {
		p.tint = shade.ToDisplay(p.tint)
	}
	coefficients := len(s.Harmonics) / len(s.Centers)
	project(v, s, &p, s.Harmonics[at.first*coefficients:], coefficients, at.first, min(len(s.Centers)-at.first, chunkSize))
}

// Release lets go of the sources.
func (v *View) Release() {
	clear(v.Sources)
	v.Sources = v.Sources[:0]
}

// Locate returns the source of the splat with a number, and its index there.
func (v *View) Locate(number int32) (*Source, int) {
	s := &v.Sources[sort.Search(len(v.Sources), func(i int) bool { return v.Sources[i].first > int(number) })-1]
	return s, int(number) - s.first
}

// Distance returns the distance along the view's direction at which a splat has a depth.
func (v *View) Distance(number int32, depth float32) float32 {
	if v.camera.Perspective == 0 {
		return (depth - v.depthB) / v.depthA
	}
	return v.depthB / max(depth, v.ellipses[number].depth/2) // the plane of a vast splat may pass the horizon
}
