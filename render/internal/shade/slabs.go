package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
)

// The shadow of a flat blocker on a flat floor is its outline, blurred by a width that grows with the
// gap between them (Soler and Sillion, "Fast Calculation of Soft Shadow Textures Using Convolution").
// So the casters are cut into slabs, each twice as far from the floor as the last and with texels
// twice as large. All get the same small blur. No blocker hides another, as it does in a shadow map.

const (
	// SlabSide is the side of the nearest slab's picture, at its finest.
	SlabSide = 512
	// slabCount then leaves the last slab one texel for each tile.
	slabCount = 7
	// slabBorder is the zeros around a picture, and slabRadius the disc that blurs as much as the filter.
	slabBorder, slabRadius = 2, 2.4
)

// Slabs are the casters as one light sees them.
type Slabs struct {
	Projection
	// Floor is the floor's depth at a pixel (x, y, 1), and Spread the light's radius over its distance.
	Floor  vec3
	Spread float32
	// Contact takes each caster for a column that rises from there, and finds how much sky they hide.
	Contact bool

	// Side is that of the nearest slab in use. A smaller one leaves out the finer slabs.
	Side           int32
	cover, blurred [][]float32
}

// A SlabTile is how much of each pixel of a tile each slab covers.
type SlabTile [raster.Pixels][slabCount + 1]float32

func slabIndex(side, x, y int32) int32 { return (y+slabBorder)*(side+2*slabBorder) + x + slabBorder }

// Clear removes all casters, and sets the side.
func (s *Slabs) Clear(side int32) {
	if side != s.Side {
		s.Side, s.cover, s.blurred = side, nil, nil
		for ; side >= SlabSide>>slabCount; side /= 2 { // the last one stays empty
			size := slabIndex(side, side, side+slabBorder) + lanes.Widest
			s.cover, s.blurred = append(s.cover, make([]float32, size)), append(s.blurred, make([]float32, size))
		}
	}
	for _, cover := range s.cover {
		clear(cover)
	}
}

func (s *Slabs) count() int { return len(s.cover) - 1 }

// Add puts each fragment of a batch, which has been through [Absorb], into the two nearest slabs.
func (s *Slabs) Add(to *SlabTile, b *Batch, depths []int32, t *raster.Tile) {
	for i := range b.Len {
		x, y := b.InPicture(t, i)
		depth := floatOf(depths[i])
		gap := float32((depth - s.Floor.Dot(vec3{X: float32(x), Y: float32(y), Z: 1})) * s.pixelsPerDepth(depth))
		level := lanes.Min(roughLog2(gap*s.Spread*(1/slabRadius)), float32(s.count()-1))
		slab, stopped := int(level), b.Light.At(i).Dot(gray(1.0/3))
		beyond, pair := float32(2*(level-float32(slab))), to[b.Location[i]&(raster.Pixels-1)][slab:][:2]
		pair[0], pair[1] = max(pair[0], min(2-beyond, 1)*stopped), max(pair[1], min(beyond, 1)*stopped)
	}
}

// Store moves a tile into the slabs' pictures.
func (s *Slabs) Store(from *SlabTile, t *raster.Tile) {
	for i := range from {
		if from[i] == [slabCount + 1]float32{} {
			continue
		}
		column, row := raster.Position(int32(i))
		var below float32
		for k, cover := range from[i][:s.count()] {
			if s.Contact {
				// What is translucent must not pass for a thin post, so this undoes what the blur does for those.
				small := contacts[k+slabCount-s.count()].small
				below = max(cover, below)
				cover = below * small / (1 + small - below)
			}
			if cover > 0 {
				s.cover[k][slabIndex(s.Side>>k, (int32(t.X)+column)>>k, (int32(t.Y)+row)>>k)] += cover / float32(int(1)<<(2*k))
			}
		}
	}
	clear(from[:])
}

// Blur blurs the slabs, and lays them over each other.
func (s *Slabs) Blur() {
	for k := s.count() - 1; k >= 0; k-- {
		contact := contacts[k+slabCount-s.count()]
		blurSlab(s.blurred[k], s.cover[k], s.blurred[k+1], s.Side>>k, lanes.Select(s.Contact, contact.sky, 0), contact.small)
	}
}

// contacts say how much of the sky each slab can hide. A thin post hides far more of it than its share
// of the blur, so a small share counts half.
var contacts = [slabCount]struct{ sky, small float32 }{{0.45, 0.1}, {0.4, 0.07}, {0.3, 0.07}, {0.22, 0.15}, {0.18, 0.5}, {0.15, 2}, {0.08, 8}}

//lanes:kernel blurSlab
func blurSlabLanes(dst, cover, farther []float32, side int32, sky, small float32) {
	for y := int32(0); y < side; y++ {
		for x := range lanes.Each(int(side)) {
			at, blurred := x+int(slabIndex(side, 0, y)), float32(0)
			for row, down := range [5]float32{1, 4, 6, 4, 1} {
				for k, across := range [5]float32{1, 4, 6, 4, 1} {
					blurred = mad(cover[at+(row-2)*int(side+2*slabBorder)+k-2], across*down*(1.0/256), blurred)
				}
			}
			rest := readSlab(farther, side/2, mad(float32(x), 0.5, -0.25), mad(float32(y), 0.5, -0.25))
			hidden := mix(rest, 1, sky*(1+small)*blurred/(blurred+small))
			if x < int(side) {
				dst[at] = lanes.Select(sky > 0, hidden, lanes.Max(rest, blurred))
			}
		}
	}
}

// readSlab interpolates a picture with a border. A texel's center is whole.
func readSlab(texels []float32, side int32, x, y float32) float32 {
	x, y = lanes.Clamp(x+1, 0, float32(side+1)), lanes.Clamp(y+1, 0, float32(side+1))
	at, across := slabIndex(side, int32(x)-1, int32(y)-1), x-lanes.Floor(x)
	upper, lower := [2]float32(texels[at:]), [2]float32(texels[at+side+2*slabBorder:])
	return mix(mix(upper[0], upper[1], across), mix(lower[0], lower[1], across), y-lanes.Floor(y))
}
