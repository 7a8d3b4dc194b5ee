package raster

import (
	"math/bits"

	"github.com/facet/facet/internal/lanes"
)

// A fragment is the part of a pixel that one triangle covers. It is shaded once, however many
// samples it has.
type fragments struct {
	// Location holds the pixel's index and the center of the covered samples; see [Unpack].
	Location []int32
	ID       []int32
	// Weight is the fragment's share of the pixel.
	Weight []float32
}

// Fragments lists what a draw shows in a tile. Whole vectors of consecutive pixels come first,
// because they are the cheapest to shade and to store.
type Fragments struct {
	fragments
	// Len is the number of fragments. Repeats of the last one fill up the last vector.
	Len int

	whole int
	loose fragments
}

// Unpack returns a location's position relative to the tile's center. That is
// inside the triangle, so attributes are never extrapolated.
func Unpack(location int32) (x, y float32) {
	column, row := location<<5&(60<<7)|location<<7&(3<<7), location<<1&(60<<7)|location<<5&(3<<7) // [Position], times 128
	const center = (Size - 1) / 2.0
	return lanes.MulAdd(float32(column+location<<8>>24), 1.0/128, -center), lanes.MulAdd(float32(row+location>>24), 1.0/128, -center)
}

// A Transmittance holds, for one sample of each pixel, the share of light that translucent surfaces pass.
type Transmittance = [Pixels]float32

// Samples are some of each pixel's samples, which are shaded together.
type Samples struct {
	Buffers []VisibilityBuffer
	Offsets []Offset
	// Transmittances is empty, or has an entry for each plane.
	Transmittances []Transmittance
	// Share is how much of the pixel one sample stands for.
	Share float32
}

// Collect lists the fragments of d among the given blocks.
func (f *Fragments) Collect(d *Draw, blocks Rect, s Samples) {
	if size := Pixels*len(s.Buffers) + 2*lanes.Widest; len(f.ID) < size {
		for _, list := range [...]*fragments{&f.fragments, &f.loose} {
			*list = fragments{make([]int32, size), make([]int32, size), make([]float32, size)}
		}
	}
	end := d.FirstID + int32(len(d.Geometry.Triangles))
	loose := collect(f, &blocks, s.Buffers, s.Offsets[:len(s.Buffers)], s.Transmittances, s.Share, d.FirstID, end)
	copy(f.Location[f.whole:], f.loose.Location[:loose])
	copy(f.ID[f.whole:], f.loose.ID[:loose])
	copy(f.Weight[f.whole:], f.loose.Weight[:loose])
	f.Len = f.whole + loose
	pad(f.Location, f.ID, f.Len)
}

// pad repeats the last of n fragments up to a whole vector.
func pad(locations, ids []int32, n int) {
	for i := n; i%lanes.Widest != 0; i++ {
		locations[i], ids[i] = locations[i-1], ids[i-1]
	}
}

// collect sets f.whole and returns the number of loose fragments.
//
//lanes:kernel collect
func collectLanes(f *Fragments, blocks *Rect, buffers []VisibilityBuffer, offsets []Offset, transmittances []Transmittance, share float32, first, end int32) int {
	whole, loose := 0, 0
	for row := blocks.Top; row <= blocks.Bottom; row++ {
		for left := holding(buffers, row, blocks, first, end); left != 0; left &= left - 1 {
			start := (int(row)*Blocks + bits.TrailingZeros32(left)) * BlockPixels
			if len(buffers) == 1 && len(transmittances) == 0 {
				center := offsets[0].location()
				for i := range lanes.Each(BlockPixels) {
					id := buffers[0].ID[start+i]
					whole, loose = f.add(whole, loose, i, id >= first && id < end, center|int32(start+i), id, share)
				}
				continue
			}
			for i := range lanes.Each(BlockPixels) {
				// Each round takes every pixel's greatest ID below the last round's.
				for limit, round := end, 0; round < len(buffers); round++ {
					id := int32(0)
					for s := range len(buffers) {
						id = max(id, lanes.Select(buffers[s].ID[start+i] < limit, buffers[s].ID[start+i], 0))
					}
					if limit = id; !lanes.Any(id >= first) {
						break
					}
					center, weight := coverage(buffers, offsets, transmittances, start+i, id)
					whole, loose = f.add(whole, loose, i, id >= first, center|int32(start+i), id, weight*share)
				}
			}
		}
	}
	f.whole = whole
	return loose
}

// add lists the fragments that were found in the vector at i, and returns the lists' new lengths.
func (f *Fragments) add(whole, loose, i int, found bool, location, id int32, weight float32) (int, int) {
	if lanes.All(found) {
		at := whole + (i - lanes.First(i))
		f.Location[at], f.ID[at], f.Weight[at] = location, id, weight
		return whole + lanes.Greatest(i) - lanes.First(i) + 1, loose
	}
	lanes.Append(f.loose.Location, loose, location, found)
	lanes.Append(f.loose.ID, loose, id, found)
	return whole, lanes.Append(f.loose.Weight, loose, weight, found)
}

// holding returns a bit for each of a row's blocks that holds an ID from first up to end.
func holding(buffers []VisibilityBuffer, row int32, blocks *Rect, first, end int32) (columns uint32) {
	for s := range len(buffers) {
		for column := int(blocks.Left); column <= int(blocks.Right); column++ {
			found := uint32(0)
			for i := range lanes.Each(BlockPixels) {
				id := buffers[s].ID[(int(row)*Blocks+column)*BlockPixels+i]
				found |= lanes.Bits(id >= first && id < end)
			}
			columns |= min(found, 1) << column
		}
	}
	return columns
}

// coverage returns the center of a pixel's samples that hold id, placed as in a location, and the light
// that reaches the eye from them.
func coverage(buffers []VisibilityBuffer, offsets []Offset, transmittances []Transmittance, pixel int, id int32) (center int32, weight float32) {
	var c centroid
	for s := range len(buffers) {
		covered := buffers[s].ID[pixel] == id
		passed := float32(1)
		if len(transmittances) > 0 {
			passed = transmittances[s][pixel]
		}
		c, weight = c.add(offsets[s], covered), weight+lanes.Select(covered, passed, 0)
	}
	return c.location(), weight
}

// location returns the offset as it stands in a fragment's location, in 128ths of a pixel.
func (o Offset) location() int32 { return o.X*8&255<<16 | o.Y*8<<24 }

// A centroid sums some samples of a pixel: their number in the lowest three bits, and their offsets,
// each plus 8 so that none is negative, in the next two bytes.
type centroid int32

func (c centroid) add(o Offset, covered bool) centroid {
	return c + lanes.Select(covered, centroid(1|(o.X+8)<<3|(o.Y+8)<<11), 0)
}

// location returns the samples' mean offset, as [Offset.location] does.
func (c centroid) location() int32 {
	scale := 8 / float32(max(c&7, 1))
	return (lanes.Round(float32(c>>3&255)*scale)-64)&255<<16 | (lanes.Round(float32(c>>11)*scale)-64)<<24
}
