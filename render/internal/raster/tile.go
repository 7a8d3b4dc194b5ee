package raster

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A tile's pixels are stored in blocks of 4×4, one widest vector each, with the blocks row by row.
const (
	// Size is a tile's side in pixels.
	Size = 64
	// Blocks is a tile's side in blocks.
	Blocks = Size / 4
	// Pixels is the number of pixels in a tile.
	Pixels = Size * Size
	// BlockPixels is the number of pixels in a block.
	BlockPixels = 16

	maxSamples = 16
	subpixels  = 256 // vertices snap to this fraction of a pixel
)

// Index returns where a tile stores pixel (x, y).
func Index(x, y int) int { return int(pixelIndex(int32(x), int32(y))) }

func pixelIndex(x, y int32) int32 { return y&^3*Size | x&^3<<2 | y&3<<2 | x&3 }

// Position is the inverse of [Index].
func Position(index int32) (x, y int32) {
	block := index >> 4
	return block&(Blocks-1)<<2 | index&3, int32(uint32(block)/Blocks)<<2 | index>>2&3
}

// A VisibilityBuffer holds one sample of each pixel of a tile.
type VisibilityBuffer struct {
	// Depth holds the bits of a positive float that grows toward the eye.
	Depth [Pixels]int32
	_     [5 * lanes.Widest]int32 // keeps a pixel's two entries out of one cache set
	// ID is 0 where there is no surface.
	ID [Pixels]int32
}

// An Offset is a sample's place relative to its pixel's center, in sixteenths of a pixel.
type Offset struct{ X, Y int32 }

// patterns holds Vulkan's standard sample positions, in which no two share a row or a column.
// The sixteen are listed a quarter of the pixel at a time.
var patterns = map[int][]Offset{
	1: {{0, 0}},
	4: {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}},
	16: {
		{-1, -3}, {-5, -2}, {-4, -6}, {-7, -8}, {4, -1}, {3, -5}, {0, -7}, {7, -4},
		{-3, 2}, {-2, 6}, {-6, 4}, {-8, 0}, {1, 1}, {2, 5}, {5, 3}, {6, 7},
	},
}

// Pattern returns the positions of 1, 4 or 16 samples, and nil for any other number.
func Pattern(samples int) []Offset { return patterns[samples] }

// A Rect is a range of pixels or blocks, with both ends included.
type Rect struct{ Left, Top, Right, Bottom int32 }

// Empty reports whether r holds nothing.
func (r Rect) Empty() bool { return r.Left > r.Right || r.Top > r.Bottom }

// NoRect returns an empty Rect that adds nothing to a union.
func NoRect() Rect { return Rect{math.MaxInt32, math.MaxInt32, -1, -1} }

// Union returns the smallest Rect that holds r and s.
func (r Rect) Union(s Rect) Rect {
	return Rect{min(r.Left, s.Left), min(r.Top, s.Top), max(r.Right, s.Right), max(r.Bottom, s.Bottom)}
}

// Intersect returns what r and s share.
func (r Rect) Intersect(s Rect) Rect {
	return Rect{max(r.Left, s.Left), max(r.Top, s.Top), min(r.Right, s.Right), min(r.Bottom, s.Bottom)}
}

// Area returns how many pixels or blocks r holds, if it is not empty.
func (r Rect) Area() int { return int(r.Right-r.Left+1) * int(r.Bottom-r.Top+1) }

// Halves splits r across its longer side.
func (r Rect) Halves() (a, b Rect) {
	a, b = r, r
	if r.Right-r.Left > r.Bottom-r.Top {
		a.Right = (r.Left + r.Right) / 2
		b.Left = a.Right + 1
	} else {
		a.Bottom = (r.Top + r.Bottom) / 2
		b.Top = a.Bottom + 1
	}
	return a, b
}

// Blocks returns the blocks that hold r's pixels.
func (r Rect) Blocks() Rect { return Rect{r.Left >> 2, r.Top >> 2, r.Right >> 2, r.Bottom >> 2} }

// A View is what all tiles of a picture share.
type View struct {
	Width, Height int
	// Perspective is 1 for a perspective view, and 0 for an orthographic one.
	Perspective float32
	Near, Far   float32
	Samples     []Offset
	// Sections cut away what is on their negative sides. They are in picture space, which is tile
	// space about the picture's center.
	Sections []math3d.Plane
}

// w returns the divisor of X and Y at distance z.
func (v *View) w(z float32) float32 { return float32(z*v.Perspective) + (1 - v.Perspective) }

// Divisor returns the row that gives w, for a transform to picture space.
func (v *View) Divisor(m *Rows) math3d.Vec4 {
	return m.Z.Scale(v.Perspective).Add(math3d.Vec4{W: 1 - v.Perspective})
}

// DepthMapping returns a and b such that (a*z + b) / w is the depth of distance z, pulled toward
// the eye by offset. Depth is reversed, so that a float's precision is spread evenly.
func (v *View) DepthMapping(offset float32) (a, b float32) {
	if v.Perspective != 0 {
		return 0, v.Near / lanes.Max(1-offset, 1e-12)
	}
	a = -1 / (v.Far - v.Near)
	return a, offset - float32(a*v.Far)
}

// Distance returns the distance along the view's direction at which a sample of d has the given depth.
func (v *View) Distance(d *Draw, depth int32) float32 {
	a, b := d.depthA, d.depthB
	if v.Perspective != 0 {
		return b / math.Float32frombits(uint32(depth))
	}
	return (math.Float32frombits(uint32(depth)) - b) / a
}

// A Tile is a worker's place to rasterize one square of a picture after another.
type Tile struct {
	// Arrays come first, where they are aligned for vectors.
	staged, widened triangles
	setup           setup
	small           smallPixels
	blocks          blockList
	boxes           [maxLevels]footprints

	View
	// X and Y are the picture's pixel at the tile's top left.
	X, Y int
	// Last is the last pixel of the tile that is inside the picture.
	Last Offset
	// Own is the pixels that are this tile's to store, where tiles overlap.
	Own Rect
	// Scissor is the pixels to draw: whole blocks, as far as they are inside the picture.
	Scissor Rect
	// Target has a visibility buffer for each sample, which hides and receives what is drawn.
	Target []VisibilityBuffer
	// Peeled is empty, or has a buffer for each sample too. Only what is behind that is drawn.
	Peeled []VisibilityBuffer
	// Sink, if set, receives it instead: a fragment for each sample if EachSample is set, and
	// otherwise one for each pixel, of at most four samples, that has any in Slab.
	Sink       Sink
	EachSample bool
	Slab       Slab
	// Stop ends drawing early when it closes.
	Stop <-chan struct{}
	// Drawn counts the triangles that this tile was the first to rasterize.
	Drawn int

	center   math3d.Vec2 // in picture space
	sections []math3d.Plane
	placed   Draw // the current draw, moved to tile space
	touched  Rect
	listed   Listed
	refused  bool // the sink wants no more of the current draw
	polygons [2][]math3d.Vec3
}

// Start moves the tile to pixel (x, y) of the view's picture.
func (t *Tile) Start(v *View, x, y int) {
	t.View, t.X, t.Y = *v, x, y
	t.Last = Offset{int32(min(Size, v.Width-x) - 1), int32(min(Size, v.Height-y) - 1)}
	t.Scissor = Rect{0, 0, t.Last.X, t.Last.Y}
	t.Own, t.Peeled = t.Scissor, nil
	t.center = math3d.V2(float32(2*x+Size-v.Width), float32(2*y+Size-v.Height)).Scale(0.5)
	t.sections = t.sections[:0]
	for _, p := range v.Sections {
		shift := t.center.Dot(math3d.V2(p.Normal.X, p.Normal.Y))
		p.Normal.Z += float32(shift * v.Perspective)
		p.D += float32(shift * (1 - v.Perspective))
		t.sections = append(t.sections, p)
	}
}

// LeaveApron takes some pixels off each side of Own that has a neighbor.
func (t *Tile) LeaveApron(pixels int32) {
	t.Own.Left, t.Own.Top = lanes.Select(t.X > 0, pixels, 0), lanes.Select(t.Y > 0, pixels, 0)
	t.Own.Right -= lanes.Select(t.X+Size < t.Width, pixels, 0)
	t.Own.Bottom -= lanes.Select(t.Y+Size < t.Height, pixels, 0)
}

// Release lets go of the last view and draw.
func (t *Tile) Release() { t.View, t.placed, t.Stop = View{}, Draw{}, nil }

// Clear empties planes, leaving the depth of the far plane, and outside the picture one that
// nothing can beat.
func (t *Tile) Clear(buffers []VisibilityBuffer) {
	a, b := t.DepthMapping(0)
	far := lanes.Max((float32(a*t.Far)+b)/t.w(t.Far), 0) // 0 for an infinite distance
	if t.Perspective == 0 {
		far = 0
	}
	clearBuffers(buffers, int32(math.Float32bits(far)), t.Last.X, t.Last.Y)
}

//lanes:kernel clearBuffers
func clearBuffersLanes(buffers []VisibilityBuffer, far, lastX, lastY int32) {
	for s := range len(buffers) {
		p := &buffers[s]
		for i := range lanes.Each(Pixels) {
			depth := far
			if min(lastX, lastY) < Size-1 {
				x, y := Position(int32(i))
				depth = lanes.Select(x > lastX || y > lastY, math.MaxInt32, far)
			}
			p.Depth[i], p.ID[i] = depth, 0
		}
	}
}
