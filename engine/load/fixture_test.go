package load_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"reflect"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A fixture is the binary part of a glTF file. Tests write the rest as JSON, broken if they like.
type fixture struct {
	bin              []byte
	views, accessors []string
}

var corners = []math3d.Vec3{{}, {X: 1}, {Y: 1}}

// triangle returns a fixture whose accessor 0 holds corners.
func triangle() *fixture { return new(fixture).add("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}) }

const (
	oneMesh = `"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}]`
	oneNode = `"nodes":[{"mesh":0}],"scenes":[{"nodes":[0]}]`
	plain   = oneMesh + "," + oneNode
)

// primitive returns a scene of one primitive, which has these members.
func primitive(members string) string {
	return `"meshes":[{"primitives":[{` + members + `}]}],` + oneNode
}

// view adds a buffer view of a slice of numbers, with more JSON members.
func (f *fixture) view(numbers any, members ...string) *fixture {
	start := len(f.bin)
	f.bin, _ = binary.Append(f.bin, binary.LittleEndian, numbers)
	f.views = append(f.views, object(fmt.Sprintf(`"buffer":0,"byteOffset":%d,"byteLength":%d`, start, len(f.bin)-start), members))
	f.bin = append(f.bin, make([]byte, -len(f.bin)&3)...)
	return f
}

func (f *fixture) accessor(members string) *fixture {
	f.accessors = append(f.accessors, "{"+members+"}")
	return f
}

// add adds a buffer view, and an accessor of all of it. Later members override earlier ones.
func (f *fixture) add(kind string, numbers any, members ...string) *fixture {
	v := reflect.ValueOf(numbers)
	component := map[reflect.Kind]int{
		reflect.Int8: 5120, reflect.Uint8: 5121, reflect.Int16: 5122, reflect.Uint16: 5123, reflect.Uint32: 5125, reflect.Float32: 5126,
	}[v.Type().Elem().Kind()]
	width := map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[kind]
	first := fmt.Sprintf(`"bufferView":%d,"componentType":%d,"type":%q,"count":%d`, len(f.views), component, kind, v.Len()/width)
	f.accessors = append(f.accessors, object(first, members))
	return f.view(numbers)
}

func object(first string, more []string) string {
	return "{" + strings.Join(append([]string{first}, more...), ",") + "}"
}

// json returns the document, with the buffer at uri.
func (f *fixture) json(uri, body string) []byte {
	return fmt.Appendf(nil, "{\"asset\":{\"version\":\"2.0\"},\n"+`"buffers":[{"uri":%q,"byteLength":%d}],"bufferViews":[%s],"accessors":[%s],`+"\n%s}",
		uri, len(f.bin), strings.Join(f.views, ","), strings.Join(f.accessors, ","), body)
}

func (f *fixture) gltf(body string) []byte {
	return f.json(dataURI("application/octet-stream", f.bin), body)
}

func (f *fixture) glb(body string) []byte {
	text := bytes.Replace(f.json("", body), []byte(`"uri":"",`), nil, 1)
	return glb(chunk("JSON", append(text, "   "[:-len(text)&3]...)), chunk("BIN\x00", f.bin))
}

func glb(chunks ...[]byte) []byte {
	body := bytes.Join(chunks, nil)
	return append(binary.LittleEndian.AppendUint32([]byte("glTF\x02\x00\x00\x00"), uint32(12+len(body))), body...)
}

func chunk(kind string, data []byte) []byte {
	return append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(data))), kind...), data...)
}

func dataURI(mediaType string, data []byte) string {
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// pngOf returns a picture of one pixel.
func pngOf(c color.NRGBA) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	img.SetNRGBA(0, 0, c)
	var out bytes.Buffer
	_ = png.Encode(&out, img) // memory has no write errors
	return out.Bytes()
}

var red, blue = color.NRGBA{R: 255, A: 255}, color.NRGBA{B: 255, A: 255}

// textured returns a scene whose triangle shows the image at uri.
func textured(uri string) string {
	return primitive(`"attributes":{"POSITION":0},"material":0`) + fmt.Sprintf(
		`,"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"uri":%q}]`, uri)
}

func open(t testing.TB, data []byte) (*engine.Scene, error) {
	return load.Options{}.Bytes(t.Context(), "model.gltf", data)
}

// mustOpen loads data, which must give one warning for each of the words, in order.
func mustOpen(t testing.TB, data []byte, warnings ...string) *engine.Scene {
	t.Helper()
	scene, err := open(t, data)
	if err != nil {
		t.Fatal(err)
	}
	wantWarnings(t, scene, warnings...)
	return scene
}

func wantWarnings(t testing.TB, scene *engine.Scene, words ...string) {
	t.Helper()
	ok := len(scene.Warnings) == len(words)
	for i := 0; ok && i < len(words); i++ {
		ok = strings.Contains(scene.Warnings[i], words[i])
	}
	if !ok {
		t.Errorf("the warnings are %q, want ones with %q", scene.Warnings, words)
	}
}

func wantError(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("the error is %v, want one with %q", err, word)
		}
	}
}

func wantEqual[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantNear(t testing.TB, what string, got, want math3d.Vec3) {
	t.Helper()
	if !(got.Sub(want).Len() < 1e-4) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func firstPrimitive(t testing.TB, scene *engine.Scene) *render.Primitive {
	t.Helper()
	for n := range scene.Root().All() {
		if n.Mesh() != nil {
			return n.Mesh().Primitives[0]
		}
	}
	t.Fatal("the scene has no mesh")
	return nil
}

// shown returns the first pixel of a map's image, or nothing.
func shown(m render.Map) color.NRGBA {
	if m.Texture == nil {
		return color.NRGBA{}
	}
	return color.NRGBAModel.Convert(m.Texture.Image.At(0, 0)).(color.NRGBA)
}
