package output

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"io"
	"runtime"
	"sync"

	"github.com/klauspost/compress/flate"
)

// stripBytes is about how much of a picture is compressed on its own. It does not depend on the
// number of cores, so neither does the file.
const stripBytes = 1 << 18

// PNG encodes a picture several times as fast as image/png, which would take longer than the
// rendering (BenchmarkPNG). It uses one filter for all rows, and compresses strips on all cores.
func PNG(w io.Writer, picture *image.NRGBA) error {
	size := picture.Rect.Size()
	channels, colorType := 4, byte(6)
	if picture.Opaque() {
		channels, colorType = 3, 2
	}
	rowBytes := 1 + channels*size.X
	rows, stripRows := make([]byte, rowBytes*size.Y), stripBytes/rowBytes+1
	strips := make([]bytes.Buffer, (size.Y+stripRows-1)/stripRows)

	var group sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(strips))
	for worker := range workers {
		group.Go(func() {
			// Neither the level nor writing to a buffer can fail.
			deflate, _ := flate.NewWriter(nil, flate.BestSpeed)
			for i := worker; i < len(strips); i += workers {
				top, bottom := i*stripRows, min((i+1)*stripRows, size.Y)
				for y := top; y < bottom; y++ {
					filterRow(rows[y*rowBytes:][:rowBytes], picture, y, channels)
				}
				deflate.Reset(&strips[i])
				_, _ = deflate.Write(rows[top*rowBytes : bottom*rowBytes])
				_ = deflate.Flush() // ends on a whole byte, so that the strips can be joined
			}
		})
	}
	group.Wait()

	be := binary.BigEndian
	_, err := io.WriteString(w, "\x89PNG\r\n\x1a\n")
	chunk := func(kind string, data []byte) {
		if err == nil {
			b := append(append(be.AppendUint32(nil, uint32(len(data))), kind...), data...)
			_, err = w.Write(be.AppendUint32(b, crc32.ChecksumIEEE(b[4:])))
		}
	}
	chunk("IHDR", append(be.AppendUint32(be.AppendUint32(nil, uint32(size.X)), uint32(size.Y)), 8, colorType, 0, 0, 0))
	chunk("IDAT", []byte{0x78, 0x01}) // zlib's header
	for i := range strips {
		chunk("IDAT", strips[i].Bytes())
	}
	chunk("IDAT", be.AppendUint32([]byte{0x03, 0x00}, adler32.Checksum(rows))) // an empty last block, and zlib's sum
	if err == nil {
		_, err = io.WriteString(w, pngMark.text+pngMark.end)
	}
	return err
}

// filterRow writes a row as its difference from the one above, which is PNG's filter 2.
func filterRow(dst []byte, picture *image.NRGBA, y, channels int) {
	row := picture.Pix[y*picture.Stride:][:4*picture.Rect.Dx()]
	var above []byte
	if y > 0 {
		above = picture.Pix[(y-1)*picture.Stride:][:len(row)]
	} else {
		above = make([]byte, len(row))
	}
	dst[0] = 2
	for i, o := 0, 1; i < len(row); i, o = i+4, o+channels {
		p, q, d := row[i:i+4:i+4], above[i:i+4:i+4], dst[o:o+3:o+3]
		d[0], d[1], d[2] = p[0]-q[0], p[1]-q[1], p[2]-q[2]
		if channels == 4 {
			dst[o+3] = p[3] - q[3]
		}
	}
}
