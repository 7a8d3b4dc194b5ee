package ktx2

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// folder holds KTX2 files and their digests.json. Set FACET_KTX2 to try others: testdata/make.mjs
// prints the digests.
func folder() string {
	if dir := os.Getenv("FACET_KTX2"); dir != "" {
		return dir
	}
	return "testdata"
}

func read(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(folder(), name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func digests(tb testing.TB) (byName map[string]string) {
	tb.Helper()
	if err := json.Unmarshal(read(tb, "digests.json"), &byName); err != nil || len(byName) == 0 {
		tb.Fatalf("%d digests: %v", len(byName), err)
	}
	return byName
}

func TestPixelsAreTheBasisTranscoders(t *testing.T) {
	for name, want := range digests(t) {
		data := read(t, name)
		img, err := Decode(t.Context(), data)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		hash := sha256.New()
		for y := range img.Rect.Dy() {
			hash.Write(img.Pix[y*img.Stride:][:4*img.Rect.Dx()])
		}
		if size, _ := Size(data[:HeaderSize]); fmt.Sprintf("%x", hash.Sum(nil)) != want || size != img.Rect.Max {
			t.Errorf("%s: the %v pixels are not the transcoder's", name, size)
		}
	}
}

// Places in the header.
const widthAt, facesAt, schemeAt, levelOffsetAt, levelLengthAt = 20, 36, 44, 80, 88

func with(data []byte, at int, value uint32) []byte {
	data = slices.Clone(data)
	binary.LittleEndian.PutUint32(data[at:], value)
	return data
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	etc1s, uastc, packed := read(t, "etc1s.ktx2"), read(t, "uastc.ktx2"), read(t, "uastc-alpha-zstd-mipmaps.ktx2")
	encoder, _ := zstd.NewWriter(nil)
	bomb := encoder.EncodeAll(make([]byte, 8<<20), nil)
	const reservedMode = 0x45
	for want, data := range map[string][]byte{
		"ends within its header":       etc1s[:HeaderSize-1],
		"its picture needs":            etc1s[:len(etc1s)-1],
		"a cube map":                   with(etc1s, facesAt, 6),
		"cannot be 0x120":              with(etc1s, widthAt, 0),
		"slice is broken":              with(etc1s, widthAt, 4000),
		"bytes of UASTC blocks":        with(uastc, widthAt, 4000),
		"reserved mode":                with(uastc, len(uastc)-uastcBlockSize, reservedMode),
		"supercompression 3":           with(uastc, schemeAt, 3),
		"Zstandard data is broken":     with(uastc, schemeAt, schemeZstandard),
		"decompressed size exceeds co": append(with(with(packed, levelOffsetAt, uint32(len(packed))), levelLengthAt, uint32(len(bomb))), bomb...),
	} {
		if _, err := Decode(t.Context(), data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTwoChannelsAreRedAndGreen(t *testing.T) {
	const descriptorAt = 48
	for _, c := range []struct {
		name                 string
		at, channel, greenAt int
	}{
		{"etc1s-alpha-mipmaps.ktx2", 47, 4, 3}, // RRR and GGG
		{"uastc-every-mode.ktx2", 31, 5, 3},    // RRRG
		{"uastc-every-mode.ktx2", 31, 6, 1},    // RG
	} {
		data := read(t, c.name)
		four, err1 := Decode(t.Context(), data)
		data[int(binary.LittleEndian.Uint32(data[descriptorAt:]))+c.at] = byte(c.channel)
		two, err2 := Decode(t.Context(), data)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(two.Pix); i += 4 {
			if want := [4]byte{four.Pix[i], four.Pix[i+c.greenAt], 0, 255}; [4]byte(two.Pix[i:]) != want {
				t.Fatalf("%+v: pixel %d is %v, want %v", c, i/4, two.Pix[i:i+4], want)
			}
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name := range digests(t) {
		if _, err := Decode(ctx, read(t, name)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for name := range digests(f) {
		f.Add(read(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		size, err := Size(data)
		if err != nil || max(size.X, size.Y) > 512 {
			return
		}
		if img, err := Decode(t.Context(), data); err == nil && img.Rect != (image.Rectangle{Max: size}) {
			t.Fatalf("a picture of %v came out as %v", size, img.Rect)
		}
	})
}

// BenchmarkDecode times each file beside the same picture as a PNG.
func BenchmarkDecode(b *testing.B) {
	for name := range digests(b) {
		data := read(b, name)
		var asPNG bytes.Buffer
		img, err := Decode(b.Context(), data)
		if err := errors.Join(err, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&asPNG, img)); err != nil {
			b.Fatal(err)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Decode(b.Context(), data)
			}
		})
		b.Run(name+".png", func(b *testing.B) {
			for b.Loop() {
				_, _ = png.Decode(bytes.NewReader(asPNG.Bytes()))
			}
		})
	}
}
