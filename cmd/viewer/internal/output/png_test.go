package output

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"runtime"
	"testing"
)

// grainy returns gradients with some noise, which compress about as a detailed rendering does.
func grainy(width, height int, opaque bool) *image.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y, grain := i%width, i/width, random.IntN(6)
		c := color.NRGBA{uint8(x/4 + grain), uint8(y/4 + grain), uint8(x*y/4096 + grain), uint8(x + y)}
		if opaque {
			c.A = 255
		}
		picture.SetNRGBA(x, y, c)
	}
	return picture
}

func TestPNGDecodesToTheSamePixelsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, picture := range []*image.NRGBA{
		grainy(1, 1, true), grainy(1, 1, false), grainy(613, 401, true), grainy(613, 401, false), grainy(70000, 3, false),
	} {
		var one, many bytes.Buffer
		runtime.GOMAXPROCS(1)
		must(t, PNG(&one, picture))
		runtime.GOMAXPROCS(3)
		must(t, PNG(&many, picture))
		if !bytes.Equal(one.Bytes(), many.Bytes()) {
			t.Errorf("%v: the file depends on the number of cores", picture.Rect)
		}
		decoded, err := png.Decode(&many)
		must(t, err)
		got := image.NewNRGBA(decoded.Bounds())
		draw.Draw(got, got.Rect, decoded, image.Point{}, draw.Src)
		if got.Rect != picture.Rect || !bytes.Equal(got.Pix, picture.Pix) {
			t.Errorf("%v: the pixels changed", picture.Rect)
		}
	}
}

func BenchmarkPNG(b *testing.B) {
	picture := grainy(1024, 1024, true)
	run := func(name string, encode func(*bytes.Buffer) error) {
		b.Run(name, func(b *testing.B) {
			var file bytes.Buffer
			for b.Loop() {
				if file.Reset(); encode(&file) != nil {
					b.Fatal("cannot encode")
				}
			}
			b.ReportMetric(float64(file.Len()), "bytes/file")
		})
	}
	run("ours", func(w *bytes.Buffer) error { return PNG(w, picture) })
	run("standard", func(w *bytes.Buffer) error { return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) })
}
