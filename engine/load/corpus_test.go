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
	rows := regexp.MustCompile("(?m)^\\| `([^`]+\\.(?i:gltf|glb|obj|stl|ply))` \\| ([\\d,]+) \\| ([^|]*)").FindAllStringSubmatch(string(readme), -1)
	if len(rows) == 0 {
		t.Fatal("the README lists no models")
	}
	for _, row := range rows {
		t.Run(row[1], func(t *testing.T) {
			names, _ := filepath.Glob(filepath.Join(dir, "*", row[1]))
			if len(names) != 1 {
				t.Fatalf("the files of this name are %q", names)
			}
			scene, err := load.Options{Root: dir}.File(t.Context(), names[0])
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
			wantEqual(t, "triangles", scene.Counts().Triangles, want)
			lacksFiles := strings.Contains(row[3], "is absent") || strings.Contains(row[3], "do not exist")
			if (len(scene.Warnings) > 0) != lacksFiles {
				t.Errorf("the warnings are %q", scene.Warnings)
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
