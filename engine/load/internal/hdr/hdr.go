// Package hdr decodes Radiance pictures (Ward, "Real Pixels", Graphics Gems II).
package hdr

import (
	"errors"
	"fmt"
	"math"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
)

// Decode returns a picture's linear RGB triples, top row first. As in other glTF viewers, values
// are used as stored: EXPOSURE, COLORCORR and PRIMARIES in the header change nothing.
func Decode(src *source.Source, f *source.File) (width, height int, rgb []float32) {
	l := readHeader(f)
	fail.On(src.Limits.CheckPixels(l.width, l.height))
	data := f.ReadAll()
	// Runs let few bytes stand for many pixels, so only a dry run shows that all are there.
	eachScanline(src, data, l, func(int, []pixel) {})
	values := 3 * int64(l.width) * int64(l.height)
	if src.Reserve(4 * values); values > math.MaxInt/4 {
		fail.With("%dx%d pixels do not fit in memory", l.width, l.height)
	}

	var scales [256]float32 // exponent 0 is black
	for exponent := 1; exponent < len(scales); exponent++ {
		scales[exponent] = float32(math.Ldexp(1, exponent-128-8))
	}
	rgb = make([]float32, values)
	eachScanline(src, data, l, func(number int, line []pixel) {
		at := l.first + number*l.lines.step
		for _, p := range line {
			out, scale := rgb[3*at:][:3], scales[p[3]]
			out[0], out[1], out[2] = float32(p[0])*scale, float32(p[1])*scale, float32(p[2])*scale
			at += l.pixels.step
		}
	})
	return l.width, l.height, rgb
}

func eachScanline(src *source.Source, data []byte, l layout, visit func(number int, line []pixel)) {
	line := make([]pixel, l.pixels.count)
	for number := range l.lines.count {
		fail.On(src.Err())
		var err error
		if data, err = readScanline(line, data); err != nil {
			fail.With("scanline %d of %d: %w", number+1, l.lines.count, err)
		}
		visit(number, line)
	}
}

// A pixel is red, green and blue mantissas and their shared exponent.
type pixel [4]byte

var (
	errShort = errors.New("the file ends early")
	errRun   = errors.New("a run does not fit the scanline")
)

// readScanline fills line from the start of data, and returns the rest.
func readScanline(line []pixel, data []byte) ([]byte, error) {
	// No normalized pixel looks like this mark, since one of its mantissas is at least 128.
	if len(line) < 8 || len(data) < 4 || data[0] != 2 || data[1] != 2 || data[2] >= 128 {
		return readWholePixels(line, data)
	}
	if length := int(data[2])<<8 | int(data[3]); length != len(line) {
		return nil, fmt.Errorf("it has %d pixels, not %d", length, len(line))
	}
	return readChannels(line, data[4:])
}

// readChannels reads the usual encoding: each channel in turn, as runs and literal stretches.
func readChannels(line []pixel, data []byte) ([]byte, error) {
	for channel := range len(pixel{}) {
		for rest := line; len(rest) > 0; {
			if len(data) == 0 {
				return nil, errShort
			}
			count, size, step := int(data[0]), int(data[0]), 1
			if count > 128 {
				count, size, step = count-128, 1, 0
			}
			if count > len(rest) {
				return nil, errRun
			}
			if 1+size > len(data) {
				return nil, errShort
			}
			if count == 0 {
				return nil, errors.New("a run is empty")
			}
			for i := range rest[:count] {
				rest[i][channel] = data[1+i*step]
			}
			rest, data = rest[count:], data[1+size:]
		}
	}
	return data, nil
}

// readWholePixels reads flat pixels and the old runs, where (1, 1, 1, n) repeats the last pixel n
// times, and each such mark straight after another counts 256 times as much.
func readWholePixels(line []pixel, data []byte) ([]byte, error) {
	for done, shift := 0, 0; done < len(line); data = data[4:] {
		if len(data) < 4 {
			return nil, errShort
		}
		p := pixel(data)
		if p[0] != 1 || p[1] != 1 || p[2] != 1 {
			line[done] = p
			done, shift = done+1, 0
			continue
		}
		count := int(p[3]) << shift
		if done == 0 || shift > 8 || count > len(line)-done {
			return nil, errRun
		}
		for i := range count {
			line[done+i] = line[done-1]
		}
		done, shift = done+count, shift+8
	}
	return data, nil
}
