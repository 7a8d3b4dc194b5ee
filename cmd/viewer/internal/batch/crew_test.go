package batch

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/facet/facet/cmd/viewer/internal/setup"
)

func parse(t *testing.T, line string) *setup.Config {
	t.Helper()
	c, err := setup.Parse(strings.Fields(line))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPicturesAndTheMemoryLimitBoundTheJobsAtOnce(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for _, c := range []struct {
		flags string
		limit int64
		want  int
	}{
		{"--size 1920x1080", 64 << 30, 8}, {"--size 2048x2048", 64 << 30, 4}, {"--size 2500x2500", 64 << 30, 1},
		{"--frames 2000 -o {name}.gif", 64 << 30, 1}, {"--size 64x64", 512 << 20, 2}, {"--size 64x64", 100 << 20, 1},
	} {
		debug.SetMemoryLimit(c.limit)
		w := newCrew(parse(t, "a b --threads 8 -o {name}.png "+c.flags))
		if got := cap(w.seats) / w.seatsFor("a"); got != c.want {
			t.Errorf("%s within %d MiB: %d at once, want %d", c.flags, c.limit>>20, got, c.want)
		}
	}
}

func TestASmallFileWithLargeTexturesWaitsToBeAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	var texture bytes.Buffer
	if err := png.Encode(&texture, image.NewNRGBA(image.Rect(0, 0, 1024, 1024))); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"m.obj": "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", "m.mtl": "newmtl m\nmap_Kd t.png", "t.png": texture.String()} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	b, err := New(t.Context(), parse(t, "m.obj --threads 2 --info"), io.Discard, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	for share, want := range map[int64]bool{1 << 20: true, 64 << 20: false} {
		w, j, alone := newCrew(b.config), b.job(b.models[0]), false
		w.loadBytes = share
		j.answer = func(any) error { alone = !w.together.TryRLock(); return nil }
		if err := w.await(1).run(t.Context(), j); err != nil || alone != want {
			t.Errorf("with a share of %d bytes: %v, and alone is %v", share, err, alone)
		}
	}
}
