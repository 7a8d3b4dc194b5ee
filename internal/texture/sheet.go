package texture

import "math/bits"

// Wrap says what a texture shows outside [0, 1].
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Filter says how a texture is read between texels, or between levels of detail.
type Filter uint8

// The filters.
const (
	Linear Filter = iota
	Nearest
	// NoMipmaps, as a sampler's Mip, always reads the full-size image.
	NoMipmaps
)

// A Sampler is a way to read an image. The zero value repeats and filters trilinearly.
type Sampler struct {
	WrapU, WrapV  Wrap
	Mag, Min, Mip Filter
}

// A Sheet is up to five maps of one size, interleaved and mipmapped. It never changes, so any
// number of goroutines may sample it.
type Sheet struct {
	shape
	words             []uint32
	hasColor, hasData bool
	// The filtered bytes of the data word become numbers as sum*scale + bias.
	scale, bias [4]float32
}

// SameShape reports whether a [Footprint] that one of the sheets has located serves the other.
func (s *Sheet) SameShape(other *Sheet) bool { return s.shape == other.shape }

// Bytes returns how much memory the sheet's texels take.
func (s *Sheet) Bytes() int { return 4 * len(s.words) }

// wordsPerTexel is one or two.
func (s *Sheet) wordsPerTexel() int {
	if s.hasColor && s.hasData {
		return 2
	}
	return 1
}

// shape is all that decides a sample's addresses, which count texels.
type shape struct {
	width, height int32
	last          int32 // the number of the smallest level
	// With its border, level l takes at most wh/4^l + 3(w+h)/2^l + 9 texels. The levels after it
	// therefore fit in area/4^l + rim/2^l, and levelSlack for each.
	area, rim int32
	sampler   Sampler
}

// levelSlack covers a level's corners, and what the shifts in [shape.level] round away.
const levelSlack = 16

func newShape(width, height int, sampler Sampler) shape {
	s := shape{width: int32(width), height: int32(height), sampler: sampler}
	if sampler.Mip != NoMipmaps {
		s.last = int32(bits.Len(uint(max(width, height))) - 1)
		s.area = s.width*s.height/3 + 1
		s.rim = 3 * (s.width + s.height)
	}
	return s
}

// level is the place of one level of detail in a sheet.
type level struct {
	start         int32 // the address of the border's top left corner
	width, height int32 // without the border
}

// level returns level l, where 0 is the full size. The smallest comes first in memory.
func (s *shape) level(l int32) level {
	shift := uint32(l)
	return level{
		start:  (s.area>>shift+s.rim)>>shift + (s.last-l)*levelSlack,
		width:  max(s.width>>shift, 1),
		height: max(s.height>>shift, 1),
	}
}

// pitch is the distance between rows.
func (l level) pitch() int32 { return l.width + 2 }

// row returns the words of row y of l with the border at both ends. Rows -1 and l.height are border.
func (s *Sheet) row(l level, y int) []uint32 {
	pitch, words := int(l.pitch()), s.wordsPerTexel()
	return s.words[(int(l.start)+(y+1)*pitch)*words:][:pitch*words]
}
