package hdr

import (
	"errors"
	"fmt"
)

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
