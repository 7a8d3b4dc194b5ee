package load_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/facet/facet/engine/load"
)

// list returns a JSON array of n items.
func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func repeated(n int, item string) string { return list(n, func(int) string { return item }) }

// chain returns n nodes, each of which lists the next as its child a number of times.
func chain(n, times int) string {
	return `"nodes":` + list(n, func(i int) string {
		if i == n-1 {
			return `{"mesh":0}`
		}
		return `{"children":` + repeated(times, fmt.Sprint(i+1)) + `}`
	}) + "," + oneMesh
}

// claimedPNG returns a PNG file of so many bytes whose header claims a square of this side.
func claimedPNG(side uint32, size int) []byte {
	data := pngOf(red)
	binary.BigEndian.PutUint32(data[16:], side)
	binary.BigEndian.PutUint32(data[20:], side)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return append(data, make([]byte, size-len(data))...)
}

func TestLimitsAreExact(t *testing.T) {
	small := triangle().glb(plain)
	for name, c := range map[string]struct {
		data   []byte
		enough int64
		limits func(int64) load.Limits
	}{
		"FileBytes":     {small, int64(len(small)), func(n int64) load.Limits { return load.Limits{FileBytes: n} }},
		"Triangles":     {triangle().glb(chain(4, 2)), 8, func(n int64) load.Limits { return load.Limits{Triangles: n} }},
		"Nodes":         {instanced(), 3, func(n int64) load.Limits { return load.Limits{Nodes: n} }},
		"Nesting":       {triangle().glb(chain(20, 1)), 20, func(n int64) load.Limits { return load.Limits{Nesting: n} }},
		"TexturePixels": {triangle().glb(textured(dataURI("", webp(t)))), 48 * 16, func(n int64) load.Limits { return load.Limits{TexturePixels: n} }},
	} {
		if _, err := (load.Options{Limits: c.limits(c.enough)}).Bytes(t.Context(), "", c.data); err != nil {
			t.Errorf("%s at its limit: %v", name, err)
		}
		_, err := load.Options{Limits: c.limits(c.enough - 1)}.Bytes(t.Context(), "", c.data)
		wantError(t, err, "Limits."+name)
		wantEqual(t, "it is ErrLimit", errors.Is(err, load.ErrLimit), true)
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestBombsAreRefusedBeforeTheyAreAllocated(t *testing.T) {
	zeros := func(count int) *fixture {
		return triangle().accessor(fmt.Sprintf(`"type":"VEC3","componentType":5126,"count":%d`, count))
	}
	instances := `"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}`
	large := func() *fixture { return new(fixture).add("VEC3", make([]float32, 9*20_000)) }
	overlapping := large()
	overlapping.accessors = slices.Repeat(overlapping.accessors, 2000)
	images := textured("") + `,"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1}}],"textures":[{"source":0},{"source":1}],"images":`

	for name, c := range map[string]struct {
		data  []byte
		limit string
	}{
		"nodes that double":    {triangle().glb(chain(100, 2)), "Nodes"},
		"fewer that double":    {triangle().glb(chain(20, 2)), "Expansion"},
		"a long chain":         {triangle().glb(chain(5000, 1)), "Nesting"},
		"deep JSON":            {triangle().glb(`"extras":` + strings.Repeat("[", 1e6)), "Nesting"},
		"many nodes":           {triangle().glb(`"nodes":` + repeated(2_000_001, "{}")), "Nodes"},
		"vertices of zeros":    {zeros(1e9).glb(primitive(`"attributes":{"POSITION":1}`)), "Expansion"},
		"triangles of zeros":   {zeros(2e9).glb(primitive(`"attributes":{"POSITION":1}`)), "Triangles"},
		"instances of zeros":   {zeros(2e9).glb(oneMesh + `,"nodes":[{"mesh":0,` + instances + `}]`), "Nodes"},
		"fewer instances":      {zeros(1e6).glb(oneMesh + `,"nodes":[{"mesh":0,` + instances + `}]`), "Expansion"},
		"instances of a lot":   {large().accessor(`"type":"VEC3","componentType":5126,"count":30000`).glb(oneMesh + `,"nodes":[{"mesh":0,` + instances + `}]`), "Triangles"},
		"one accessor, often":  {large().glb(`"meshes":[{"primitives":` + repeated(5000, `{"attributes":{"POSITION":0}}`) + `}]`), "Expansion"},
		"accessors of a view":  {overlapping.glb(primitive(`"attributes":{"POSITION":0},"targets":` + list(2000, func(i int) string { return fmt.Sprintf(`{"POSITION":%d}`, i) }))), "Expansion"},
		"posed copies":         {large().glb(primitive(`"attributes":{"POSITION":0},"targets":[{"POSITION":0}]`) + `,"scenes":[],"nodes":` + repeated(5000, `{"mesh":0,"weights":[1]}`)), "Expansion"},
		"a huge image, second": {triangle().view(claimedPNG(16384, 40_000)).view(claimedPNG(30000, 100)).glb(images + `[{"bufferView":1},{"bufferView":2}]`), "TexturePixels"},
	} {
		var err error
		if bytes := allocated(func() { _, err = open(t, c.data) }); bytes > 100<<20 {
			t.Errorf("%s: %d MB were allocated", name, bytes>>20)
		}
		wantError(t, fmt.Errorf("%s: %w", name, err), "Limits."+c.limit)
	}

	if bytes := allocated(func() {
		_, err := load.Options{Limits: load.Limits{MemoryBytes: 1 << 29}}.Bytes(t.Context(), "", triangle().glb(textured(dataURI("", claimedPNG(16384, 40_000)))))
		wantError(t, err, "Limits.MemoryBytes")
		mustOpen(t, triangle().glb(textured(dataURI("", claimedPNG(16384, 100)))), "100 bytes cannot hold")
	}); bytes > 10<<20 {
		t.Errorf("images' claims allocated %d MB", bytes>>20)
	}
}

func TestALargeGLBIsRefusedUnread(t *testing.T) {
	f := new(fixture).add("VEC3", make([]float32, 9*200_000))
	files := fstest.MapFS{"m.glb": {Data: f.glb(plain)}}
	if bytes := allocated(func() {
		_, err := load.Options{FS: files, Limits: load.Limits{Triangles: 1000}}.File(t.Context(), "m.glb")
		wantError(t, err, "Limits.Triangles")
	}); bytes > uint64(len(f.bin))/4 {
		t.Errorf("%d bytes were allocated", bytes)
	}
}

// The claims pass the default limits, and fail only for want of the bytes.
func TestDefaultLimitsAllowRealUse(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "m.gltf"), new(fixture).add("VEC3", []float32{}, `"count":150000000`).json("m.bin", plain))
	write(t, filepath.Join(dir, "m.bin"), nil)
	if err := os.Truncate(filepath.Join(dir, "m.bin"), 8<<20); err != nil {
		t.Fatal(err)
	}
	_, err := load.File(filepath.Join(dir, "m.gltf"))
	wantError(t, err, "150000000 elements", "do not fit")
	mustOpen(t, triangle().glb(textured(dataURI("", claimedPNG(16384, 100)))), "cannot hold 16384x16384")
}

// largeModel is a file with a large buffer and a texture beside it.
func largeModel() fstest.MapFS {
	f := new(fixture).add("VEC3", make([]float32, 9*400_000))
	return fstest.MapFS{"m.gltf": {Data: f.json("m.bin", textured("a.png"))}, "m.bin": {Data: f.bin}, "a.png": {Data: pngOf(red)}}
}

func TestProgressRisesToOne(t *testing.T) {
	var steps []float64
	if _, err := (load.Options{FS: largeModel(), Progress: func(f float64) { steps = append(steps, f) }}).File(t.Context(), "m.gltf"); err != nil {
		t.Fatal(err)
	}
	if len(steps) < 4 || !slices.IsSorted(steps) || steps[0] > 0.5 || steps[len(steps)-1] != 1 {
		t.Errorf("progress went %v", steps)
	}
}

func TestALoadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var steps int
	o := load.Options{FS: largeModel(), Progress: func(float64) { steps++; cancel() }}
	for range 2 { // while it runs, and before it starts
		if scene, err := o.File(ctx, "m.gltf"); scene != nil || !errors.Is(err, context.Canceled) || steps != 1 {
			t.Errorf("got %v after %d steps", err, steps)
		}
	}
}

func TestTheSceneDoesNotKeepTheBytes(t *testing.T) {
	data := withMaterial(`"name":"paint","normalTexture":{"index":7}`)
	p := firstPrimitive(t, mustOpen(t, data))
	clear(data)
	wantEqual(t, "the model", []any{p.Positions, p.Material.Name, shown(p.Material.NormalMap).R}, []any{corners, "paint", uint8(7)})
}

func TestAThousandLoadsLeakNothing(t *testing.T) {
	dir := t.TempDir()
	good := triangle().json("m.bin", textured("a.png"))
	for name, data := range map[string][]byte{
		"0.gltf": good, "1.gltf": bytes.Replace(good, []byte(`"count":3`), []byte(`"count":6`), 1),
		"m.bin": triangle().bin, "a.png": pngOf(red),
	} {
		write(t, filepath.Join(dir, name), data)
	}
	loads := func(n int) (files, goroutines int, heap uint64) {
		for i := range n {
			scene, err := load.Options{Root: dir}.File(t.Context(), filepath.Join(dir, fmt.Sprint(i%2, ".gltf")))
			if (err != nil) != (i%2 == 1) {
				t.Fatal(i, err)
			}
			if scene != nil {
				look(t, scene)
			}
		}
		open, _ := os.ReadDir("/dev/fd") // before finalizers close what was left; nothing on Windows
		var stats runtime.MemStats
		for range 3 {
			runtime.GC()
			time.Sleep(time.Millisecond) // goroutines that are done end
		}
		runtime.ReadMemStats(&stats)
		return len(open), runtime.NumGoroutine(), stats.HeapAlloc
	}
	n := 1000
	if testing.Short() {
		n = 50
	}
	files, goroutines, heap := loads(10)
	if f, g, h := loads(n); f > files || g > goroutines || h > heap+200<<10 {
		t.Errorf("open files went from %d to %d, goroutines from %d to %d, and bytes from %d to %d", files, f, goroutines, g, heap, h)
	}
}
