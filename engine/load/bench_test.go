package load_test

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
)

// writeHills writes a binary STL file of side by side squares, without holding it in memory.
func writeHills(name string, side int) error {
	f, err := os.Create(name)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(f) // keeps its first error for Flush
	_, _ = out.Write(binary.LittleEndian.AppendUint32(make([]byte, 80), uint32(2*side*side)))
	wave := make([]float32, side+1)
	for i := range wave {
		wave[i] = float32(math.Sin(9 * float64(i) / float64(side)))
	}
	halves := [2][3]image.Point{{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}}
	var facet [50]byte
	for i := range 2 * side * side {
		numbers := facet[12:12]
		for _, corner := range halves[i%2] {
			x, y := i/2%side+corner.X, i/2/side+corner.Y
			for _, v := range [...]float32{float32(x), float32(y), wave[x] * wave[y] * float32(side) / 8} {
				numbers = binary.LittleEndian.AppendUint32(numbers, math.Float32bits(v))
			}
		}
		_, _ = out.Write(facet[:])
	}
	return errors.Join(out.Flush(), f.Close())
}

// BenchmarkFileToPicture shows how time and memory grow with an STL file. The memory is all that
// the process has taken from the system so far, so run it alone and with -benchtime 1x.
func BenchmarkFileToPicture(b *testing.B) {
	for _, millions := range []int{1, 10} {
		b.Run(fmt.Sprint(millions, "M"), func(b *testing.B) {
			name := filepath.Join(b.TempDir(), "hills.stl")
			if err := writeHills(name, int(math.Ceil(math.Sqrt(float64(millions)*5e5)))); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				scene, err := load.File(name)
				if err != nil {
					b.Fatal(err)
				}
				img := image.NewNRGBA(image.Rect(0, 0, 1280, 720))
				if err := new(engine.Renderer).Render(b.Context(), img, scene, engine.Frame(scene)); err != nil {
					b.Fatal(err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
