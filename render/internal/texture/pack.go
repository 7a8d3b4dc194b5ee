package texture

import (
	"context"
	"errors"
	"fmt"
	"image"
	"reflect"
	"slices"

	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
)

// Part is a number that each pixel of an image holds.
type Part uint8

// The parts. NormalX and NormalY are those of a normal map's vector, brought to unit length.
// Where blue is 0, as in a map of two channels, Z is whatever makes it so.
// Mask is alpha for an alpha test, and must be alone in its packed texture.
const (
	Red Part = iota
	Green
	Blue
	Alpha
	Mask
	NormalX
	NormalY
)

// A Channel is one part of an image.
type Channel struct {
	Image image.Image
	Part  Part
}

// A Layout says what goes into a packed texture. Its images have one size, and any but one may be nil.
type Layout struct {
	Color       image.Image
	LinearColor bool // Color holds linear light, not sRGB
	Data        [4]Channel
	Sampler     Sampler
}

// These limits keep addresses within 32 bits, and a texel many steps of a float32 wide.
const (
	maxSide   = 1 << 16
	maxTexels = 1 << 28
)

// bandTexels is about how many texels make one piece of parallel work.
const bandTexels = 1 << 15

// leastDeferred is the number of texels from which leaving a level out saves more than it costs.
const leastDeferred = 1 << 18

// Pack makes a packed texture on all cores. It reads images at eight bits a channel, with straight
// alpha. Unless it is eager, it leaves the full-size level of a large one to [Packed.Covers].
func Pack(ctx context.Context, l Layout, eager bool) (*Packed, error) {
	planned, err := l.plan()
	if err != nil {
		return nil, err
	}
	s := &planned
	s.words = make([]uint32, int(s.size)*s.texelWords())
	p, shrink, first := newPacker(s, l), shrinkRow, 1
	if l.isMask() {
		shrink, first = pickRow, 1+maskBias
	}
	if !eager && !l.isMask() && s.last > 0 && s.width*s.height >= leastDeferred {
		s.deferred = &deferred{layout: l}
		huge.Advise(s.words[:int(s.levels[0].start)*s.texelWords()])
	} else {
		err = p.fillFullSize(ctx)
	}
	for n := first; n <= int(s.last) && err == nil; n++ {
		left, right := beyond(int(s.levels[n].width), l.Sampler.WrapU)
		err = p.fill(ctx, s.levels[n], func(w *scratch, row, y int) {
			from := s
			if n == 1 && s.deferred != nil {
				from = p.rowsUnder(w, y)
			}
			shrink(s, from, n, row, int32(y), int32(left), int32(right))
		})
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Bytes returns the memory that a packed texture of l takes at most, or 0 if there can be none.
func (l Layout) Bytes() int64 {
	s, _ := l.plan()
	return 4 * int64(s.texelWords()) * int64(s.size)
}

func (l Layout) isMask() bool { return l.Data[0].Part == Mask }

// images returns the color's image and then those of the data.
func (l Layout) images() [5]image.Image {
	return [...]image.Image{l.Color, l.Data[0].Image, l.Data[1].Image, l.Data[2].Image, l.Data[3].Image}
}

// plan returns a packed texture that lacks only its words.
func (l Layout) plan() (Packed, error) {
	size, err := l.size()
	s := Packed{hasColor: l.Color != nil}
	for k, c := range l.Data {
		s.hasData = s.hasData || c.Image != nil
		s.scale[k], s.bias[k] = c.Part.decoding()
	}
	if err == nil {
		s.layOut(size.X, size.Y, l.Sampler, l.isMask())
	}
	return s, err
}

// size returns that of the images.
func (l Layout) size() (size image.Point, err error) {
	for _, img := range l.images() {
		if img == nil {
			continue
		}
		own := img.Bounds().Size()
		if err := checkSize(own); err != nil {
			return image.Point{}, err
		}
		if size.X > 0 && own != size {
			return image.Point{}, fmt.Errorf("texture images differ in size: %dx%d and %dx%d", size.X, size.Y, own.X, own.Y)
		}
		size = own
	}
	return size, nil
}

// checkSize says why an image of some size cannot be a texture, if it cannot.
func checkSize(size image.Point) error {
	if size.X <= 0 || size.Y <= 0 {
		return errors.New("texture image is empty")
	}
	if max(size.X, size.Y) > maxSide || int64(size.X)*int64(size.Y) > maxTexels {
		return fmt.Errorf("texture image of %dx%d is too large: the limit is %d pixels a side and %d in all", size.X, size.Y, maxSide, maxTexels)
	}
	return nil
}

// A packer fills the levels of a packed texture.
type packer struct {
	*Packed
	layout  Layout
	scratch []scratch // for each worker
	group   parallel.Group
}

// scratch is one worker's rows.
type scratch struct {
	readers []*reader  // one for each image, however many channels it feeds
	sources [5]*reader // by the images of the layout
	data    []uint32
	window  Packed // see rowsUnder
}

func newPacker(s *Packed, l Layout) *packer {
	return &packer{Packed: s, layout: l, scratch: make([]scratch, parallel.Workers(0))}
}

func (w *scratch) start(p *packer) {
	w.data = make([]uint32, p.width+3*pitch)
	for k, img := range p.layout.images() {
		if img == nil {
			continue
		}
		i := slices.IndexFunc(w.readers, func(r *reader) bool { return reflect.ValueOf(img).Comparable() && r.image == img })
		if i < 0 {
			i, w.readers = len(w.readers), append(w.readers, newReader(img))
		}
		w.sources[k] = w.readers[i]
	}
}

// fill has makeRow write each row of a level and of its border, and tells it which y that shows.
func (p *packer) fill(ctx context.Context, l level, makeRow func(w *scratch, row, y int)) error {
	height, rows := int(l.height), max(bandTexels/int(l.width), 1)
	above, below := beyond(height, p.sampler.WrapV)
	return p.group.Run(ctx, len(p.scratch), (height+1)/rows+1, parallel.Func(func(worker, band int) {
		for row := band * rows; row < min((band+1)*rows, height+2); row++ {
			makeRow(&p.scratch[worker], row, bordered(row, height, above, below))
		}
	}))
}

func (p *packer) fillFullSize(ctx context.Context) error {
	huge.Advise(p.words)
	return p.fill(ctx, p.levels[0], func(w *scratch, row, y int) { p.packRow(w, p.Packed, row, y) })
}

// bordered returns which of size texels shows at a place that counts the border as 0.
func bordered[T int | int32](place, size, before, after T) T {
	return lanes.Select(place == 0, before, lanes.Select(place > size, after, place-1))
}

// beyond returns which of size texels show just before the first and just after the last.
func beyond(size int, mode Wrap) (before, after int) {
	if mode == Repeat {
		return size - 1, 0
	}
	return 0, size - 1
}

// packRow writes a row of the full-size level of to from row y of the images.
func (p *packer) packRow(w *scratch, to *Packed, row, y int) {
	if w.data == nil {
		w.start(p)
	}
	width := int(p.width)
	left, right := beyond(width, p.sampler.WrapU)
	for _, r := range w.readers {
		r.read(y)
		r.bordered[0], r.pixels[width] = r.pixels[left], r.pixels[right]
	}
	clear(w.data)
	for k, r := range w.sources[1:] {
		if r != nil {
			addPart(w.data, r.bordered, p.layout.Data[k].Part, uint32(8*k), width+2)
		}
	}
	if p.hasColor { // its reader is the first
		encodeColors(w.readers[0].bordered, p.layout.LinearColor, width+2)
	}
	storeRow(to, row, lanes.Select(p.hasColor, w.readers[0].bordered, w.data), w.data)
}

// encodeColors turns n pixels into color words.
//
//lanes:kernel encodeColors
func encodeColorsLanes(pixels []uint32, linear bool, n int) {
	for i := range lanes.Each(n) {
		pixels[i] = uint32(rootOf(byteAt(pixels[i], 0), linear) | rootOf(byteAt(pixels[i], 1), linear)<<10 | rootOf(byteAt(pixels[i], 2), linear)<<20)
	}
}

// storeRow cuts a row of texels into strips. Second holds their second words, if they have any.
//
//lanes:kernel storeRow
func storeRowLanes(s *Packed, row int, first, second []uint32) {
	l := s.levels[0]
	for strip := range int(l.strips()) {
		x, address := strip*(pitch-1), int(l.start)+strip*int(l.strip)+row*pitch
		if s.twoWords() {
			for i := range lanes.Each(2 * pitch) {
				at := int32(x) + int32(i)>>1
				s.words[2*address+i] = lanes.Select(i&1 == 0, lanes.Nearby(first, at), lanes.Nearby(second, at))
			}
		} else {
			for i := range lanes.Each(pitch) {
				s.words[address+i] = first[x+i]
			}
		}
	}
}

// addPart puts a part of each pixel into the byte of data at shift.
//
//lanes:kernel addPart
func addPartLanes(data, pixels []uint32, part Part, shift uint32, n int) {
	for i := range lanes.Each(n) {
		pixel := pixels[i]
		var value int32
		if part < NormalX {
			value = byteAt(pixel, int(min(part, Alpha)))
		} else {
			// No byte is the middle, so the length is never zero.
			const middle = 127.5
			x, y, z := float32(byteAt(pixel, 0))-middle, float32(byteAt(pixel, 1))-middle, float32(byteAt(pixel, 2))-middle
			z = lanes.Select(z > -middle, z, lanes.Sqrt(lanes.Max(middle*middle-squaredLength(x, y), 0)))
			length := lanes.Sqrt(squaredLength(x, y) + float32(z*z))
			value = normalZero + lanes.Round(lanes.Select(part == NormalX, x, y)*normalUnit/length)
		}
		data[i] |= uint32(value) << shift
	}
}
