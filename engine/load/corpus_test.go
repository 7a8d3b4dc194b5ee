package load_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/facet/facet/engine/load"
)

// corpus returns the folder of real models, whose README has a table of them.
func corpus(t testing.TB) string {
	dir := os.Getenv("FACET_CORPUS")
	if dir == "" {
		t.Skip("FACET_CORPUS does not name a folder of real models, which are not part of the project")
	}
	return dir
}

func TestCorpus(t *testing.T) {
	dir := corpus(t)
	readme, err := os.ReadFile(filepath.Join(dir, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| `([^`]+\\.gl(?:tf|b))` \\| ([\\d,]+) \\| ([^|]*)").FindAllStringSubmatch(string(readme), -1)
	if len(rows) == 0 {
		t.Fatal("the README lists no glTF files")
	}
	for _, row := range rows {
		t.Run(row[1], func(t *testing.T) {
			name := filepath.Join(dir, "gltf", row[1])
			if _, err := os.Stat(name); err != nil {
				name = filepath.Join(dir, "bench", row[1])
			}
			scene, err := load.Options{Root: dir}.File(t.Context(), name)
			for _, extension := range []string{"draco_mesh_compression", "texture_basisu"} {
				if strings.Contains(row[3], extension+"!") {
					wantError(t, err, "KHR_"+extension, "convert")
					return
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			want, _ := strconv.Atoi(strings.ReplaceAll(row[2], ",", ""))
			if got := scene.Counts().Triangles; got != want || len(scene.Warnings) > 0 {
				t.Errorf("%d triangles and warnings %q, want %d and none", got, scene.Warnings, want)
			}
		})
	}
}

func BenchmarkCorpus(b *testing.B) {
	dir := corpus(b)
	for _, name := range []string{"Sponza/Sponza.gltf", "DamagedHelmet/DamagedHelmet.glb", "bunny/bunny.glb"} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := load.File(filepath.Join(dir, "bench", name)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
