package splat

import (
	"math"
	"math/bits"
	"slices"

	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Tile is a worker's place to blend splats, for one square of the picture after another.
type Tile struct {
	shade.Overlays
	// Depths and Numbers are what [Tile.FindSurface] finds.
	Depths  [raster.Pixels]float32
	Numbers [raster.Pixels]int32

	view   *View
	x, y   int // the picture's pixel at the top left
	last   raster.Offset
	peeled []raster.VisibilityBuffer // as in a raster.Tile

	// The spans of row are columns, and those of sorted are rows. A splat of the strip has a bit for
	// each block that it reaches in place of a span, and a depth that it does not exceed.
	row, sorted, strip list
	nearest            []float32
	stripRow           int
	block              []int32

	entries [2][]uint64 // a key above a number
	counts  [1 << 11]int32
}

// A list holds n splats by their numbers, and has room for a vector more.
type list struct {
	numbers []int32
	spans   []span
	n       int
}

// Start sorts the splats that may reach a tile, and reports whether there are any.
func (t *Tile) Start(v *View, r *raster.Tile) bool {
	if t.view != v || t.y != r.Y { // workers keep to a row
		t.row.filter(list{spans: v.rows, n: v.size}, r.Y/4, r.Y/4+raster.Blocks-1)
		t.row.lookUp(v.columns)
	}
	t.view, t.x, t.y, t.last, t.peeled, t.stripRow = v, r.X, r.Y, r.Last, r.Peeled, -1
	t.Linear, t.Splats = v.linear, t
	t.sorted.filter(t.row, r.X/4, r.X/4+raster.Blocks-1)
	t.sort(t.sorted.numbers[:t.sorted.n])
	t.sorted.lookUp(v.rows)
	return t.sorted.n > 0
}

// Release lets go of the view. It must come between frames.
func (t *Tile) Release() { t.view, t.peeled = nil, nil }

// filter takes the numbers of another list whose spans meet the blocks from first to last. A list
// without numbers counts from 0.
func (l *list) filter(from list, first, last int) {
	l.n = 0
	for start := 0; start < from.n; start += chunkSize {
		n := min(from.n-start, chunkSize)
		l.numbers = shade.WithRoom(l.numbers, l.n+n)
		l.n += appendMeeting(l.numbers[l.n:], from.numbers, from.spans, start, n, int32(first), int32(last))
	}
	l.spans = shade.WithRoom(l.spans, l.n)
}

//lanes:kernel appendMeeting
func appendMeetingLanes(dst, numbers []int32, spans []span, start, n int, first, last int32) (found int) {
	for i := range lanes.Each(n) {
		number, s := int32(start+i), spans[start+i]
		if len(numbers) > 0 {
			number = numbers[start+i]
		}
		found = lanes.Append(dst, found, number, i < n && s&0xffff <= last && s>>16 >= first)
	}
	return found
}

func (l *list) lookUp(spans []span) {
	for i, number := range l.numbers[:l.n] {
		l.spans[i] = spans[number]
	}
}

// sort orders ascending numbers by their keys. It is a stable radix sort, of the bits in which they differ.
func (t *Tile) sort(numbers []int32) {
	const passes, few = 3, 64
	n, least, most := len(numbers), uint32(math.MaxUint32), uint32(0)
	t.entries = [2][]uint64{shade.WithRoom(t.entries[0], n), shade.WithRoom(t.entries[1], n)}
	from, to, ellipses := t.entries[0][:n], t.entries[1][:n], t.view.ellipses
	for i, number := range numbers {
		key := ellipses[number].key
		from[i], least, most = uint64(key)<<32|uint64(number), min(least, key), max(most, key)
	}
	if n <= few {
		slices.Sort(from)
	}
	width := (bits.Len32(most-least) + passes - 1) / passes
	for pass := 0; pass < passes && n > few; pass++ {
		counts, shift := t.counts[:1<<width], pass*width&31
		digit := func(entry uint64) uint32 { return (uint32(entry>>32) - least) >> shift & uint32(len(counts)-1) }
		clear(counts)
		for _, entry := range from {
			counts[digit(entry)]++
		}
		var before int32
		for d, count := range counts {
			counts[d], before = before, before+count
		}
		for _, entry := range from {
			place := &counts[digit(entry)]
			to[*place] = entry
			*place++
		}
		from, to = to, from
	}
	for i, entry := range from {
		numbers[i] = int32(entry)
	}
}

// useStrip lists the splats of one of the tile's rows of blocks.
func (t *Tile) useStrip(row int) {
	if row != t.stripRow {
		t.strip.filter(t.sorted, t.y/4+row, t.y/4+row)
		t.stripRow, t.nearest, t.block = row, shade.WithRoom(t.nearest, t.strip.n), shade.WithRoom(t.block, t.strip.n)
		measureStrip(t)
	}
}

// measureStrip finds where the ellipses cross the strip's four rows of pixels.
//
//lanes:kernel measureStrip
func measureStripLanes(t *Tile) {
	ellipses, l, nearest := t.view.ellipses, &t.strip, t.nearest
	for i := range lanes.Each(l.n) {
		e := ellipses[lanes.Select(i < l.n, l.numbers[i], 0)]
		left, right := float32(math.MaxFloat32), float32(-math.MaxFloat32) // times ux
		for row := range 4 {
			y := float32(t.y + 4*t.stripRow + row)
			v, middle := mad(e.vy, y, e.v0), -mad(e.uy, y, e.u0)
			square := mad(-v, v, e.limit+vertex)
			half := lanes.Sqrt(lanes.Max(square, 0))
			left, right = lanes.Select(square > 0, lanes.Min(left, middle-half), left), lanes.Select(square > 0, lanes.Max(right, middle+half), right)
		}
		width := 1 / e.ux
		first := int32(-lanes.Floor(-lanes.Clamp(mad(left, width, -float32(t.x)), 0, raster.Size))) >> 2
		last := int32(lanes.Floor(lanes.Clamp(mad(right, width, -float32(t.x)), -1, raster.Size-1))) >> 2
		l.spans[i] = (1<<uint32(last+1) - 1) &^ (1<<uint32(first) - 1)
		nearest[i] = mad(lanes.Abs(e.depthU)+lanes.Abs(e.depthV), gaussian.Cutoff*deviation, e.depth)
	}
}

// listBlock lists the strip's splats that reach a block and may be nearer than a depth. It returns
// their number, and fills their last group with empty ones.
func (t *Tile) listBlock(column int, depth float32) (n int) {
	l, nearest, block, bit := t.strip, t.nearest, t.block, int32(1)<<column
	for i := range lanes.Each(l.n) {
		n = lanes.Append(block, n, l.numbers[i], i < l.n && l.spans[i]&bit != 0 && nearest[i] >= depth)
	}
	for j := range group - 1 {
		block[n+j] = 0
	}
	return n
}
