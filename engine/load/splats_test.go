package load_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A gaussian is a splat as the formats' specifications speak of it.
type gaussian struct {
	center, logScale [3]float64
	wxyz             [4]float64 // with w over 0.2
	opacity          float64
	harmonics        [][3]float64
}

type scan []gaussian

func randomScan(count, degree int) (s scan) {
	r := rand.New(rand.NewPCG(1, 2))
	triple := func(middle, reach float64) (v [3]float64) {
		for i := range v {
			v[i] = middle + reach*(2*r.Float64()-1)
		}
		return v
	}
	for range count {
		v, w := triple(0, 1), 0.4+r.Float64()/2
		length := math.Sqrt(w*w + v[0]*v[0] + v[1]*v[1] + v[2]*v[2])
		g := gaussian{triple(0, 1), triple(-3, 1), [4]float64{w / length, v[0] / length, v[1] / length, v[2] / length}, 0.05 + 0.9*r.Float64(), nil}
		for range (degree + 1) * (degree + 1) {
			g.harmonics = append(g.harmonics, triple(0, 0.9))
		}
		s = append(s, g)
	}
	return s
}

func (s scan) degree() int { return int(math.Sqrt(float64(len(s[0].harmonics)))) - 1 }

// level returns v's place between low and high in this many bits.
func level(v, low, high float64, bits int) uint32 {
	return uint32(math.Round((v - low) / (high - low) * float64(int(1)<<bits-1)))
}

func octet(v, low, high float64) byte { return byte(level(v, low, high, 8)) }

func octets(v [3]float64, low, high float64) []byte {
	return []byte{octet(v[0], low, high), octet(v[1], low, high), octet(v[2], low, high)}
}

func smallestThree(q [4]float64) (largest uint32, others [3]float64) {
	for i := range q {
		if math.Abs(q[i]) > math.Abs(q[largest]) {
			largest = uint32(i)
		}
	}
	sign := math.Copysign(math.Sqrt2, q[largest])
	for i, v := range slices.Delete(q[:], int(largest), int(largest)+1) {
		others[i] = v * sign
	}
	return largest, others
}

func littleEndian(values ...any) (data []byte) {
	for _, v := range values {
		data, _ = binary.Append(data, binary.LittleEndian, v)
	}
	return data
}

func plyElement(name string, count int, kind, columns string) string {
	text := fmt.Sprintln("element", name, count)
	for _, column := range strings.Fields(columns) {
		text += fmt.Sprintln("property", kind, column)
	}
	return text
}

func (g gaussian) rest() (names string, values []float64) {
	for channel := range 3 {
		for _, h := range g.harmonics[1:] {
			names, values = names+fmt.Sprint(" f_rest_", len(values)), append(values, h[channel])
		}
	}
	return names, values
}

func (s scan) ply(format string) []byte {
	names, _ := s[0].rest()
	data := []byte("ply\nformat " + format + " 1.0\n" + plyElement("vertex", len(s), "float",
		"x y z nx f_dc_0 f_dc_1 f_dc_2"+names+" opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3") + "end_header\n")
	for _, g := range s {
		_, rest := g.rest()
		for _, v := range slices.Concat(g.center[:], []float64{0}, g.harmonics[0][:], rest, []float64{math.Log(g.opacity / (1 - g.opacity))}, g.logScale[:], g.wxyz[:]) {
			switch format {
			case "ascii":
				data = fmt.Append(data, float32(v), " ")
			case "binary_big_endian":
				data = binary.BigEndian.AppendUint32(data, math.Float32bits(float32(v)))
			default:
				data = append(data, littleEndian(float32(v))...)
			}
		}
		if format == "ascii" {
			data = append(data, "\r\n"...)
		}
	}
	return data
}

func (s scan) compressedPLY() []byte {
	names, _ := s[0].rest()
	chunks := (len(s) + 255) / 256
	data := []byte("ply\nformat binary_little_endian 1.0\n" + plyElement("chunk", chunks, "float", `min_x min_y min_z max_x max_y max_z
		min_scale_x min_scale_y min_scale_z max_scale_x max_scale_y max_scale_z min_r min_g min_b max_r max_g max_b`) +
		plyElement("vertex", len(s), "uint", "packed_position packed_rotation packed_scale packed_color") + plyElement("sh", len(s), "uchar", names) + "end_header\n")
	for i := range chunks {
		r := 1 + float32(i)/10
		data = append(data, littleEndian([]float32{-r, -r, -r, r, r, r, -4, -4, -4, -2, -2, -2, 0, 0, 0, r, r, r})...)
	}
	vector := func(v [3]float64, low, high float64) uint32 {
		return level(v[0], low, high, 11)<<21 | level(v[1], low, high, 10)<<11 | level(v[2], low, high, 11)
	}
	for i, g := range s {
		r := 1 + float64(i/256)/10
		largest, q := smallestThree(g.wxyz)
		c := octets(g.harmonics[0], -0.5/0.2820948, (r-0.5)/0.2820948)
		data = append(data, littleEndian(vector(g.center, -r, r), largest<<30|level(q[0], -1, 1, 10)<<20|level(q[1], -1, 1, 10)<<10|level(q[2], -1, 1, 10),
			vector(g.logScale, -4, -2), []byte{octet(g.opacity, 0, 1), c[2], c[1], c[0]})...)
	}
	for _, g := range s {
		_, rest := g.rest()
		for _, v := range rest {
			data = append(data, byte((v/8+0.5)*256))
		}
	}
	return data
}

func (s scan) dotSplat() (data []byte) {
	for _, g := range s {
		for _, v := range append(g.center[:], math.Exp(g.logScale[0]), math.Exp(g.logScale[1]), math.Exp(g.logScale[2])) {
			data = append(data, littleEndian(float32(v))...)
		}
		data = append(append(data, octets(g.harmonics[0], -0.5/0.2820948, 0.5/0.2820948)...), octet(g.opacity, 0, 1))
		for _, v := range g.wxyz {
			data = append(data, byte(min(v*128+128.5, 255)))
		}
	}
	return data
}

func (s scan) spzStreams(version uint32) (streams [6][]byte) {
	add := func(stream int, data ...byte) { streams[stream] = append(streams[stream], data...) }
	for _, g := range s {
		for _, v := range g.center {
			add(0, littleEndian(int32(math.Round(v * 4096)))[:3]...)
		}
		add(1, octet(g.opacity, 0, 1))
		add(2, octets(g.harmonics[0], -0.5/0.15, 0.5/0.15)...)
		add(3, octets(g.logScale, -10, 255.0/16-10)...)
		if packed, q := smallestThree([4]float64(append(g.wxyz[1:], g.wxyz[0]))); version == 2 {
			add(4, octets([3]float64(g.wxyz[1:]), -1, 1)...)
		} else {
			for _, v := range q {
				packed = packed<<10 | uint32(math.Float64bits(v)>>63)<<9 | level(math.Abs(v), 0, 1, 9)
			}
			add(4, littleEndian(packed)...)
		}
		for _, h := range g.harmonics[1:] {
			add(5, octets(h, -1, 127.0/128)...)
		}
	}
	return streams
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

// plainSPZ returns what versions before 4 compress.
func (s scan) plainSPZ(version uint32) []byte {
	streams := s.spzStreams(version)
	return littleEndian([]byte("NGSP"), version, uint32(len(s)), []byte{byte(s.degree()), 12, 0, 0}, slices.Concat(streams[:]...))
}

func (s scan) spz4(extensions ...uint32) []byte {
	data := littleEndian([]byte("NGSP"), []uint32{4, uint32(len(s))}, []byte{byte(s.degree()), 12, 2, 6}, []uint32{uint32(32 + 4*len(extensions)), 0, 0, 0}, extensions)
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	var frames []byte
	for _, stream := range s.spzStreams(4) {
		frame := encoder.EncodeAll(stream, nil)
		data, frames = append(data, littleEndian(uint64(len(frame)), uint64(len(stream)))...), append(frames, frame...)
	}
	return append(data, frames...)
}

// sog returns the files of an unpacked SOG. Its palette is in the splats' reverse order.
func (s scan) sog(version int) map[string][]byte {
	texels, higher := map[string][]byte{}, len(s[0].harmonics)-1
	add := func(name string, rgb []byte, alpha byte) { texels[name] = append(append(texels[name], rgb...), alpha) }
	for i, g := range s {
		var low, high []byte
		for _, v := range g.center {
			n := level(math.Copysign(math.Log1p(math.Abs(v)), v), -1, 2, 16)
			low, high = append(low, byte(n)), append(high, byte(n>>8))
		}
		add("low", low, 255)
		add("high", high, 255)
		add("scales", octets(g.logScale, -4, 1), 255)
		if largest, others := smallestThree(g.wxyz); version == 2 {
			add("quats", octets(others, -1, 1), 252+byte(largest))
			add("sh0", octets(g.harmonics[0], -4, 1), octet(g.opacity, 0, 1))
		} else {
			half := math.Acos(g.wxyz[0])
			unit := math.Sin(half) / half * math.Pi / 2
			add("quats", octets([3]float64(g.wxyz[1:]), -unit*128/127, unit), 255)
			add("sh0", octets(g.harmonics[0], -4, 1), byte(math.Round(204*math.Sqrt(g.opacity))))
		}
		add("labels", littleEndian(uint32(len(s) - 1 - i))[:3], 255)
		for _, h := range s[len(s)-1-i].harmonics[1:] {
			add("palette", octets(h, -4, 1), 255)
		}
	}
	files := map[string][]byte{}
	for name, pixels := range texels {
		width := 20
		if name == "palette" {
			width = 64 * higher
		}
		img := image.NewNRGBA(image.Rect(0, 0, width, (len(pixels)/4+width-1)/width))
		copy(img.Pix, pixels)
		var out bytes.Buffer
		_ = png.Encode(&out, img)
		files[name+".png"] = out.Bytes()
	}
	codebook := make([]float32, 256)
	for i := range codebook {
		codebook[i] = -4 + 5*float32(i)/255
	}
	book, _ := json.Marshal(codebook)
	index := fmt.Sprintf(`{"version":%d,"count":%d,"means":{"mins":[-1,-1,-1],"maxs":[2,2,2],"files":["low.png","high.png"]},"quats":{"files":["quats.png"]},
		"scales":{"codebook":%s,"files":["scales.png"]},"sh0":{"codebook":%[3]s,"files":["sh0.png"]}`, version, len(s), book)
	if higher > 0 {
		index += fmt.Sprintf(`,"shN":{"bands":%d,"codebook":%s,"files":["palette.png","labels.png"]}`, s.degree(), book)
	}
	files["meta.json"] = []byte(index + "}")
	return files
}

func zipped(files map[string][]byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, _ := w.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = f.Write(files[name])
	}
	_ = w.Close()
	return out.Bytes()
}

// glb returns a file whose primitive has more members, which start with a comma. Accessor 0 holds
// the indices 2 and 0.
func (s scan) glb(more string) []byte {
	f, attributes := new(fixture).add("SCALAR", []uint8{2, 0}), ""
	add := func(name, kind string, of func(g gaussian) []float64) {
		var values []float32
		for _, g := range s {
			for _, v := range of(g) {
				values = append(values, float32(v))
			}
		}
		attributes += fmt.Sprintf(`,"%s":%d`, name, strings.Count(attributes, ",")+1)
		f = f.add(kind, values)
	}
	const prefix = "KHR_gaussian_splatting:"
	add("POSITION", "VEC3", func(g gaussian) []float64 { return g.center[:] })
	add(prefix+"ROTATION", "VEC4", func(g gaussian) []float64 { return append(g.wxyz[1:], g.wxyz[0]) })
	add(prefix+"OPACITY", "SCALAR", func(g gaussian) []float64 { return []float64{g.opacity} })
	add(prefix+"SCALE", "VEC3", func(g gaussian) []float64 {
		return []float64{math.Exp(g.logScale[0]), math.Exp(g.logScale[1]), math.Exp(g.logScale[2])}
	})
	for k := range s[0].harmonics {
		degree := int(math.Sqrt(float64(k)))
		add(fmt.Sprintf("%sSH_DEGREE_%d_COEF_%d", prefix, degree, k-degree*degree), "VEC3", func(g gaussian) []float64 { return g.harmonics[k][:] })
	}
	return f.glb(`"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"mode":0,"attributes":{` + attributes[1:] +
		`},"extensions":{"KHR_gaussian_splatting":{"kernel":"ellipse","colorSpace":"lin_rec709_display"}}` + more + `}]}]`)
}

// files returns the scan in every format, by a name for it.
func (s scan) files() map[string][]byte {
	return map[string][]byte{
		"text.ply": s.ply("ascii"), "little.ply": s.ply("binary_little_endian"), "big.ply": s.ply("binary_big_endian"), "compressed.ply": s.compressedPLY(),
		"2.spz": gzipped(s.plainSPZ(2)), "3.spz": gzipped(s.plainSPZ(3)), "4.spz": s.spz4(),
		"2.sog": zipped(s.sog(2)), "3.sog": zipped(s.sog(3)), "s.splat": s.dotSplat(), "s.glb": s.glb(""),
	}
}

// openUnnamed leaves the format to be told from the data.
func openUnnamed(t *testing.T, data []byte) *engine.Scene {
	t.Helper()
	scene, err := load.Options{}.Bytes(t.Context(), "", data)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func splatsOf(t *testing.T, scene *engine.Scene) *render.Primitive {
	t.Helper()
	for n := range scene.Root().Children() {
		if p := n.Mesh().Primitives[0]; p.Splats != nil && n.Mesh().Validate() == nil {
			return p
		}
	}
	t.Fatal("the scene has no valid splats")
	return nil
}

// check compares what was loaded with the scan, to within the coarsest format's steps.
func (s scan) check(t *testing.T, p *render.Primitive, coefficients int) {
	t.Helper()
	if len(p.Positions) != len(s) || len(p.Splats.Harmonics) != coefficients*len(s) {
		t.Fatalf("%d splats with %d coefficients, want %d with %d each", len(p.Positions), len(p.Splats.Harmonics), len(s), coefficients)
	}
	for i, g := range s {
		near := func(what string, got math3d.Vec3, want [3]float64, within float32) {
			if !(got.Sub(math3d.V3(float32(want[0]), float32(want[1]), float32(want[2]))).Len() < within) {
				t.Fatalf("splat %d has the %s %v, want %v", i, what, got, want)
			}
		}
		size, q := p.Splats.Scales[i], p.Splats.Rotations[i]
		log := func(v float32) float32 { return float32(math.Log(float64(v))) }
		near("center", p.Positions[i], g.center, 0.004)
		near("scale", math3d.V3(log(size.X), log(size.Y), log(size.Z)), g.logScale, 0.06)
		near("opacity", math3d.V3(p.Splats.Opacities[i], 0, 0), [3]float64{g.opacity}, 0.005)
		near("rotation's W", math3d.V3(max(q.W, -q.W), 0, 0), [3]float64{g.wxyz[0]}, 0.03)
		near("axis", math3d.V3(q.X, q.Y, q.Z).Scale(q.W/max(q.W, -q.W)), [3]float64(g.wxyz[1:]), 0.015)
		for k := range coefficients {
			near(fmt.Sprint("coefficient ", k), p.Splats.Harmonics[i*coefficients+k], g.harmonics[k], 0.03)
		}
	}
}

func TestEveryFormatHoldsTheSameSplats(t *testing.T) {
	for degree := range 5 {
		s := randomScan([]int{1100, 300, 5, 70, 5}[degree], degree) // past a batch, a chunk and a palette's row
		for name, data := range s.files() {
			t.Run(fmt.Sprint(degree, "/", name), func(t *testing.T) {
				scene, err := load.Options{}.Bytes(t.Context(), name, data)
				if err != nil {
					t.Fatal(err)
				}
				coefficients, up := min(len(s[0].harmonics), 16), float32(-1)
				switch filepath.Ext(name) {
				case ".splat":
					coefficients = 1
				case ".spz", ".glb":
					up = 1
				}
				s.check(t, splatsOf(t, scene), coefficients)
				if got := math3d.Upright(scene.Up).Rotate(math3d.V3(0, 1, 0)).Y; got != up {
					t.Errorf("up is %v", scene.Up)
				}
				if warned := len(scene.Warnings) > 0; warned != (degree == 4 && name[0] != 's') {
					t.Errorf("warnings: %q", scene.Warnings)
				}
			})
		}
	}
}

func TestSplatsAreKnownWithoutTheirExtension(t *testing.T) {
	s := randomScan(3, 0)
	files := s.sog(2)
	files["a.webp"] = nil
	for _, data := range [][]byte{s.spz4(), gzipped(s.plainSPZ(3)), zipped(files)} {
		s.check(t, splatsOf(t, openUnnamed(t, data)), 1)
	}
}

func TestGLTFSplatsFollowTheirIndices(t *testing.T) {
	s := randomScan(3, 1)
	p := splatsOf(t, openUnnamed(t, s.glb(`,"indices":0`)))
	scan{s[2], s[0]}.check(t, p, 4)
	if !p.Splats.Linear {
		t.Error("the color space is lost")
	}
}

func TestPLYSplatsMayBeFlatOrHavePlainOpacities(t *testing.T) {
	text := "ply\nformat ascii 1.0\n" + plyElement("vertex", 1, "float", "x y z f_dc_0 f_dc_1 f_dc_2 rot_0 rot_1 rot_2 rot_3 scale_0 scale_1 opacity opacity_linear") +
		"end_header\n0 0 0 0 0 0 1 0 0 0 0 0 9 0.25\n"
	if s := splatsOf(t, openUnnamed(t, []byte(text))).Splats; s.Scales[0] != math3d.V3(1, 1, 0) || s.Opacities[0] != 0.25 {
		t.Errorf("got %+v", s)
	}
}

func TestSplatsSayHowTheyWereTrained(t *testing.T) {
	s := randomScan(2, 0)
	commented := func(comment string) []byte {
		return bytes.Replace(s.ply("ascii"), []byte("element"), []byte("comment "+comment+"\r\nelement"), 1)
	}
	spz, sog := s.spz4(), s.sog(3)
	spz[14] |= 1
	sog["meta.json"], sog["a.webp"] = bytes.Replace(sog["meta.json"], []byte("{"), []byte(`{"model":"antialiased",`), 1), nil
	for i, data := range [][]byte{commented("SplatRenderMode: default"), s.spz4(), spz, zipped(sog), commented("SplatRenderMode: mip"), commented("postshot.anti_aliasing=1")} {
		wantEqual(t, fmt.Sprint("file ", i), splatsOf(t, openUnnamed(t, data)).Splats.Antialiased, i > 1)
	}
	wantEqual(t, "Nerfstudio's up", openUnnamed(t, commented("Vertical Axis: z")).Up, math3d.V3(0, 0, 1))
}

func TestSplatsSurviveSaving(t *testing.T) {
	s := randomScan(20, 3)
	s.check(t, splatsOf(t, resaved(t, openUnnamed(t, s.spz4()))), 16)
}

func TestSPZNamesItsAxes(t *testing.T) {
	for value, want := range map[uint32]struct {
		up   math3d.Vec3
		left bool
	}{4: {math3d.V3(0, 1, 0), false}, 6: {math3d.V3(0, -1, 0), false}, 8: {math3d.V3(0, 1, 0), true}, 12: {math3d.V3(0, 0, 1), false}} { // RUB, RDF, RUF, RFU
		scene := openUnnamed(t, randomScan(2, 0).spz4(0xADBE0002, 8, 0, 0, 0xADBE0003, 4, value))
		for n := range scene.Root().Children() {
			if left := n.Matrix()[0] < 0; scene.Up != want.up || left != want.left {
				t.Errorf("system %d: up is %v and left-handed %v", value, scene.Up, left)
			}
		}
	}
}

func TestUnpackedSOG(t *testing.T) {
	s, dir := randomScan(30, 1), filepath.Join(t.TempDir(), "robot")
	files := fstest.MapFS{"other/meta.json": {Data: []byte(`{"version":2}`)}}
	for name, data := range s.sog(3) {
		files[name] = &fstest.MapFile{Data: data}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	var o load.Options
	index := filepath.Join(dir, "meta.json")
	scene, err := o.File(t.Context(), index)
	if err != nil || scene.Find("robot") == nil {
		t.Fatalf("no node is named after the folder: %v", err)
	}
	s.check(t, splatsOf(t, scene), 4)
	if named := o.Files(t.Context(), index); len(named) != 8 {
		t.Errorf("it depends on %q", named)
	}
	for name := range files {
		if got := o.IsModel(t.Context(), filepath.Join(dir, name)); got != (name == "meta.json") {
			t.Errorf("IsModel(%s) = %v", name, got)
		}
	}
	// Its images are confined as textures are.
	if err := errors.Join(os.Rename(filepath.Join(dir, "low.png"), filepath.Join(dir, "../outside.png")),
		os.WriteFile(index, bytes.Replace(files["meta.json"].Data, []byte("low.png"), []byte("../outside.png"), 1), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := o.File(t.Context(), index); err == nil || !strings.Contains(err.Error(), "outside.png") {
		t.Errorf("got %v", err)
	}
}

func TestASOGThatIsZippedAgain(t *testing.T) {
	s := randomScan(30, 1)
	for _, folder := range []string{"Robot/", "scans/robot/", `robot\`} {
		files := map[string][]byte{"__MACOSX/Robot/._meta.json": {0}, "scans/": nil}
		for name, data := range s.sog(3) {
			files[folder+strings.ToUpper(name)] = data
		}
		scene, err := load.Options{}.Bytes(t.Context(), "s.SOG", zipped(files))
		if err != nil {
			t.Fatalf("in %s: %v", folder, err)
		}
		s.check(t, splatsOf(t, scene), 4)
		files["other/meta.json"] = files[folder+"META.JSON"]
		if _, err := (load.Options{}).Bytes(t.Context(), "s.sog", zipped(files)); err == nil {
			t.Errorf("%s was chosen among two scans", folder)
		}
	}
}

func TestDamagedSplatsAreRefused(t *testing.T) {
	s := randomScan(40, 1)
	refused := func(name string, data []byte, cause string) {
		t.Helper()
		if _, err := (load.Options{}).Bytes(t.Context(), name, data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", name, err, cause)
		}
	}
	for name, data := range s.files() {
		if name != "s.glb" {
			refused(name, data[:len(data)-30], "cut short")
		}
		_, err := load.Options{Limits: load.Limits{Triangles: 39}}.Bytes(t.Context(), name, data)
		if !errors.Is(err, load.ErrLimit) {
			t.Errorf("%s, with too many splats: %v", name, err)
		}
	}
	flipped := gzipped(s.plainSPZ(3))
	flipped[len(flipped)-6]++
	refused("checksum.spz", flipped, "broken")
	refused("old.spz", gzipped(s.plainSPZ(1)), "version 1 is not supported")
	refused("bomb.spz", gzipped(littleEndian([]byte("NGSP"), []uint32{3, 10_000_000, 3})), "Limits.Expansion")
	var blank bytes.Buffer
	_ = png.Encode(&blank, image.NewPaletted(image.Rect(0, 0, 2048, 2048), color.Palette{color.Black}))
	bomb := s.sog(2)
	for _, name := range strings.Fields("low high scales quats sh0 labels") {
		bomb[name+".png"] = blank.Bytes()
	}
	refused("bomb.sog", zipped(bomb), "Limits.Expansion")
	refused("model.ply.gz", gzipped(s.ply("ascii")), "unpack it")
	refused("chunks.ply", bytes.Replace(s.compressedPLY(), []byte("chunk 1"), []byte("chunk 0"), 1), "chunks")
	for _, edit := range [][3]string{
		{`"version":2`, `"version":4`, "version 4"}, {`"version":2,`, "", "version 1"}, {`"count":40`, `"count":41`, "40 pixels for 41 splats"},
		{`"count":40`, `"count":-1`, "no splats"}, {`"codebook":[-4,`, `"codebook":[`, "255 items"}, {`"bands":1`, `"bands":2`, "192 pixels wide"},
		{"labels.png", "sh0.png", "past the end"}, {"quats.png", "gone.png", "gone.png"}, {"quats.png", "meta.json", "not a PNG"}, {"{", "[", "is broken"},
	} {
		files := s.sog(2)
		files["meta.json"] = bytes.Replace(files["meta.json"], []byte(edit[0]), []byte(edit[1]), 1)
		refused("edited.sog", zipped(files), edit[2])
	}
}

// The corpus has one scan that other programs wrote in each format, some in another order.
func TestCorpusScansAgree(t *testing.T) {
	dir := corpus(t)
	open := func(name string) *render.Primitive {
		scene, err := load.File(filepath.Join(dir, "splat", name))
		if err != nil {
			t.Fatal(err)
		}
		return splatsOf(t, scene)
	}
	want := open("small.ply")
	for _, name := range strings.Fields("small.compressed.ply small.sog small-v3.sog small-v3.spz small-v4.spz small.splat") {
		got := open(name)
		perSplat, colorError := len(got.Splats.Harmonics)/len(got.Positions), float32(0)
		for i := 0; i < len(got.Positions); i += 100 {
			j := slices.IndexFunc(want.Positions, func(p math3d.Vec3) bool { return p.Sub(got.Positions[i]).Len() < 0.001 })
			if j < 0 {
				t.Fatalf("%s: no splat is at %v", name, got.Positions[i])
			}
			a, b := got.Splats, want.Splats
			axes := func(s *render.Splats, i int) math3d.Vec3 { return s.Rotations[i].Normalize().Rotate(s.Scales[i]) }
			if axes(a, i).Sub(axes(b, j)).Len() > 0.06*b.Scales[j].Len() || math.Abs(float64(a.Opacities[i]-b.Opacities[j])) > 0.01 {
				t.Errorf("%s: splat %d differs", name, i)
			}
			for k := range perSplat {
				white := math3d.V3(1.77, 1.77, 1.77) // a .splat file has nothing brighter
				shown := func(c math3d.Vec3) math3d.Vec3 { return c.Min(white).Max(white.Neg()) }
				colorError += shown(a.Harmonics[i*perSplat+k]).Sub(shown(b.Harmonics[j*9+k])).Len() / float32(perSplat*len(got.Positions)/100)
			}
		}
		if colorError > 0.07 {
			t.Errorf("%s: the coefficients are %v off on average", name, colorError)
		}
	}
}

// fuzzSplats loads data under a name, after wrap, if set, has packed it.
func fuzzSplats(f *testing.F, name string, wrap func([]byte) []byte, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if wrap != nil {
			data = wrap(data)
		}
		if scene, err := tight.Bytes(t.Context(), name, data); err == nil {
			look(t, scene)
		}
	})
}

func FuzzSplatPLY(f *testing.F) {
	s := randomScan(2, 1)
	fuzzSplats(f, "s.ply", nil, s.ply("ascii"), s.ply("binary_little_endian"), s.compressedPLY())
}

func FuzzDotSplat(f *testing.F) { fuzzSplats(f, "s.splat", nil, randomScan(2, 0).dotSplat()) }

func FuzzSPZ(f *testing.F) { fuzzSplats(f, "s.spz", nil, randomScan(2, 1).spz4(0xADBE0003, 4, 6)) }

func FuzzGzippedSPZ(f *testing.F) {
	fuzzSplats(f, "s.spz", gzipped, randomScan(2, 1).plainSPZ(2), randomScan(2, 1).plainSPZ(3))
}

func FuzzSOG(f *testing.F) {
	files := randomScan(2, 1).sog(3)
	fuzzSplats(f, "s.sog", func(index []byte) []byte {
		files["meta.json"] = index
		return zipped(files)
	}, files["meta.json"], randomScan(2, 1).sog(2)["meta.json"])
}
