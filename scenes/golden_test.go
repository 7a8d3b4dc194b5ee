package scenes_test

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/internal/simd"
	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/scenes"
)

var update = flag.Bool("update", false, "rewrite the golden pictures and picks in testdata")

// The size is no multiple of a tile or a vector, so that the ends of both are drawn.
var bounds = image.Rect(0, 0, 203, 114)

// TestGolden holds every SIMD level, thread count and architecture to the same bytes. After a
// change that is meant to show, run "go test ./scenes -update" and look at the pictures.
func TestGolden(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	threads, fastest := []int{1, 2, 7}, simd.Current()
	if testing.Short() {
		threads = []int{3}
	}
	for _, name := range scenes.Names() {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join("testdata", name)
			if *update {
				stage := load(t, name)
				save(t, path, shoot(t, stage, 0), picks(stage))
				return
			}
			wantPicture, wantPicks := open(t, path)
			turn := 0
			compare := func(t *testing.T) {
				// Environments and octrees are made anew at each level, on another number of cores.
				counts := threads[turn%len(threads):][:1]
				runtime.GOMAXPROCS(counts[0])
				turn++
				if simd.Current() == fastest {
					counts = threads
				}
				stage := load(t, name)
				for _, n := range counts {
					if got := shoot(t, stage, n); !bytes.Equal(got.Pix, wantPicture.Pix) {
						t.Errorf("on %d threads, %s", n, difference(got, wantPicture))
					}
				}
				if got := picks(stage); got != wantPicks {
					t.Errorf("got the picks\n%swant\n%s", got, wantPicks)
				}
			}
			if testing.Short() && name != "materials" { // plain Go is slow, and this scene has most of the kernels
				compare(t)
			} else {
				simdtest.EachLevel(t, compare)
			}
		})
	}
}

func load(t testing.TB, name string) *scenes.Stage {
	t.Helper()
	stage, err := scenes.Load(name)
	check(t, err)
	return stage
}

func shoot(t *testing.T, stage *scenes.Stage, threads int) *image.NRGBA {
	img, r := image.NewNRGBA(bounds), engine.Renderer{Options: stage.Options}
	r.Threads = threads
	check(t, r.Render(t.Context(), img, stage.Scene, stage.Camera))
	return img
}

// picks describes what a grid of pixels shows, with enough digits to tell any two float32s apart.
func picks(stage *scenes.Stage) string {
	var text bytes.Buffer
	for y := 20; y < bounds.Dy(); y += 20 {
		for x := 21; x < bounds.Dx(); x += 40 {
			if s, ok := stage.Scene.Pick(stage.Camera.Ray(x, y, bounds)); ok {
				fmt.Fprintf(&text, "%d,%d: %q %d %d %v %v %v %v\n", x, y, s.Node.Name, s.Primitive, s.Triangle, s.Distance, s.Point, s.Normal, s.UV)
			}
		}
	}
	return text.String()
}

func difference(got, want *image.NRGBA) string {
	count, worst, at := 0, 0, 0
	for i := range got.Pix {
		d := int(max(got.Pix[i], want.Pix[i]) - min(got.Pix[i], want.Pix[i]))
		count += min(d, 1)
		if d > worst {
			worst, at = d, i/4
		}
	}
	return fmt.Sprintf("%d bytes of the picture differ, by up to %d at (%d, %d)", count, worst, at%bounds.Dx(), at/bounds.Dx())
}

func save(t *testing.T, path string, picture image.Image, picks string) {
	var file bytes.Buffer
	check(t, png.Encode(&file, picture))
	check(t, os.WriteFile(path+".png", file.Bytes(), 0o666))
	check(t, os.WriteFile(path+".txt", []byte(picks), 0o666))
}

func open(t *testing.T, path string) (picture *image.NRGBA, picks string) {
	file, err := os.ReadFile(path + ".png")
	check(t, err)
	decoded, err := png.Decode(bytes.NewReader(file))
	check(t, err)
	picture = image.NewNRGBA(bounds)
	draw.Draw(picture, bounds, decoded, image.Point{}, draw.Src)
	text, err := os.ReadFile(path + ".txt")
	check(t, err)
	return picture, string(bytes.ReplaceAll(text, []byte("\r"), nil)) // as Git may write it on Windows
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
