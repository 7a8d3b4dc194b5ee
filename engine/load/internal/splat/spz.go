package splat

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

const spzMagic = "NGSP"

// An spzHeader starts every version. Before version 4 it is compressed with all the rest.
type spzHeader struct {
	Magic                                  [4]byte
	Version, Count                         uint32
	Degree, FractionalBits, Flags, Streams uint8
}

// LoadSPZ reads versions 2 to 4 of Niantic's format, which github.com/nianticlabs/spz describes.
func LoadSPZ(src *source.Source, f *source.File) *engine.Scene {
	var in io.Reader = f
	gzipped := !bytes.HasPrefix(f.Peek(4), []byte(spzMagic))
	if gzipped {
		var err error
		if in, err = gzip.NewReader(f); err != nil {
			fail.With("an SPZ file starts with %s or as a gzip stream, and this one does not", spzMagic)
		}
	}
	var h spzHeader
	failIfBroken(binary.Read(in, binary.LittleEndian, &h))
	switch {
	case string(h.Magic[:]) != spzMagic:
		fail.With("the gzip stream holds no SPZ file: unpack it, if it is a model of another format")
	case h.Version < 2 || h.Version > 4:
		fail.With("SPZ version %d is not supported, only 2 to 4", h.Version)
	case gzipped == (h.Version == 4) || h.Degree > 4 || h.FractionalBits > 24:
		fail.With("the header is broken: version %d, degree %d, %d fractional bits", h.Version, h.Degree, h.FractionalBits)
	}
	s := New(model.New(src, model.Name(f.Name)), int64(h.Count), int(h.Degree), f.Size)
	s.Antialiased = h.Flags&1 != 0
	var extensions []byte
	if !gzipped {
		// The streams follow one another in the order that the older versions have, so their table
		// of sizes is not needed.
		const headerSize, tableRow = 32, 16
		tableStart := binary.LittleEndian.Uint32(f.Take(headerSize - 16))
		extensions = f.Take(int64(tableStart) - headerSize)
		f.Take(tableRow * int64(h.Streams))
		longest := 3 * int64(h.Count) * int64(max(h.coefficients(), 3))
		src.Reserve(longest) // the decoder may keep a whole stream
		streams := fail.Or(zstd.NewReader(f, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(max(longest, 8<<20)))))
		defer streams.Close()
		in = streams
	}
	s.readSPZ(in, &h)
	rest, err := io.ReadAll(io.LimitReader(in, 1<<20)) // the checksum is compared at the end
	failIfBroken(err)
	if gzipped {
		extensions = rest
	}
	up, mirrored := spzAxes(extensions)
	scene := s.Scene(up)
	for node := range scene.Root().Children() {
		if mirrored {
			node.SetMatrix(math3d.Scaling(math3d.V3(-1, 1, 1)).Mul(node.Matrix()))
		}
	}
	return scene
}

// coefficients returns how many each splat has besides the constant one.
func (h *spzHeader) coefficients() int { return int(h.Degree) * (int(h.Degree) + 2) }

// readSPZ reads the attributes, each of which comes for all splats before the next.
func (s *Scan) readSPZ(in io.Reader, h *spzHeader) {
	s.eachRecord(in, 9, func(_ int, b []byte) {
		s.Positions = append(s.Positions, Vec(func(axis int) float64 {
			fixed := int32(b[3*axis]) | int32(b[3*axis+1])<<8 | int32(int8(b[3*axis+2]))<<16
			return float64(fixed) / float64(int32(1)<<h.FractionalBits)
		}))
	})
	s.eachRecord(in, 1, func(i int, b []byte) { s.Opacities[i] = float32(b[0]) / 255 })
	s.eachRecord(in, 3, func(i int, b []byte) {
		const colorScale = 0.15 // leaves room for colors that only the higher harmonics bring into range
		s.Colors(i)[0] = Vec(func(channel int) float64 { return (float64(b[channel])/255 - 0.5) / colorScale })
	})
	s.eachRecord(in, 3, func(i int, b []byte) {
		s.Scales[i] = Vec(func(axis int) float64 { return fmath.Exp((float64(b[axis]) - 160) / 16) })
	})
	if h.Version == 2 {
		s.eachRecord(in, 3, func(i int, b []byte) {
			v := fmath.Widen(Vec(func(axis int) float64 { return float64(b[axis])/127.5 - 1 }))
			s.Rotations[i] = WXYZ([4]float64{math.Sqrt(max(1-v.Dot(v), 0)), v.X, v.Y, v.Z})
		})
	} else {
		s.eachRecord(in, 4, func(i int, b []byte) {
			packed := binary.LittleEndian.Uint32(b)
			q := SmallestThree(int(packed>>30), Vec(func(k int) float64 {
				field := packed >> (20 - 10*k) // a sign, and nine bits of magnitude
				return float64(field&511) / 511 * [...]float64{1, -1}[field>>9&1]
			}))
			s.Rotations[i] = WXYZ([4]float64{q[3], q[0], q[1], q[2]})
		})
	}
	s.eachRecord(in, 3*h.coefficients(), func(i int, b []byte) {
		higher := s.Colors(i)[1:]
		for k := range higher {
			higher[k] = Vec(func(channel int) float64 { return centered(b[3*k+channel]) })
		}
	})
}

// spzAxes looks among extension records for SPZ_ADOBE_coordinate_system, and returns the file's up
// direction and whether its axes are left-handed.
func spzAxes(records []byte) (up math3d.Vec3, mirrored bool) {
	const coordinateSystem = 0xADBE0003
	for word := binary.LittleEndian.Uint32; len(records) >= 12; {
		// Less one, the value has a bit for each axis: right, up and forward. The next swaps Y and Z.
		if axes := word(records[8:]) - 1; word(records) == coordinateSystem && axes < 16 {
			ups := [...]math3d.Vec3{{Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}
			return ups[axes>>1&1|axes>>2&2], bits.OnesCount32(axes&7)%2 == 1
		}
		records = records[min(8+int64(word(records[4:])), int64(len(records))):]
	}
	return math3d.V3(0, 1, 0), false
}

// eachRecord reads size bytes for each splat, a batch at a time.
func (s *Scan) eachRecord(in io.Reader, size int, use func(i int, record []byte)) {
	const batch = 1024
	buffer := make([]byte, batch*size)
	for start := 0; start < len(s.Scales); start += batch {
		n := min(batch, len(s.Scales)-start)
		_, err := io.ReadFull(in, buffer[:n*size])
		fail.On(s.Err())
		failIfBroken(err)
		for k := range n {
			use(start+k, buffer[k*size:][:size])
		}
	}
}

func failIfBroken(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		fail.With("the file is cut short, or the header's count is wrong")
	} else if err != nil {
		fail.With("the file is broken: %w", err)
	}
}
