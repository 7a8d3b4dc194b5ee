package main

import (
	"errors"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/facet/facet/engine/load"
)

const square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"

func post(s *service, query, model string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/thumbnail?"+query, strings.NewReader(model)))
	return w
}

func TestAModelGivesAPicture(t *testing.T) {
	w := post(newService(), "size=32", square)
	img, err := png.Decode(w.Body)
	if err != nil {
		t.Fatalf("status %d: %v", w.Code, err)
	}
	_, _, _, middle := img.At(16, 16).RGBA()
	_, _, _, corner := img.At(0, 0).RGBA()
	if img.Bounds().Dx() != 32 || middle != 0xffff || corner != 0 {
		t.Errorf("the picture is %v, with alpha %d in the middle and %d in a corner", img.Bounds(), middle, corner)
	}
}

func TestAModelCannotReadTheServersFiles(t *testing.T) {
	const model = `{"asset": {"version": "2.0"}, "buffers": [{"uri": "secret.bin", "byteLength": 36}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}`
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("secret.bin", make([]byte, 36), 0o600), os.WriteFile("model.gltf", []byte(model), 0o600)); err != nil {
		t.Fatal(err)
	}
	if _, err := load.File("model.gltf"); err != nil {
		t.Fatalf("the model does not even load when it is trusted: %v", err)
	}
	if w := post(newService(), "", model); w.Code != http.StatusUnprocessableEntity {
		t.Errorf("got %d", w.Code)
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, query, model string
		prepare            func(*service)
		want               int
	}{
		{"a huge picture", "size=5000", square, func(*service) {}, http.StatusBadRequest},
		{"no model", "", "\x00\x01\x02", func(*service) {}, http.StatusUnprocessableEntity},
		{"a long body", "", square, func(s *service) { s.limits.FileBytes = 10 }, http.StatusRequestEntityTooLarge},
		{"many triangles", "", square, func(s *service) { s.limits.Triangles = 1 }, http.StatusRequestEntityTooLarge},
		{"no free turn", "", square, func(s *service) { s.turns, s.timeout = nil, time.Millisecond }, http.StatusServiceUnavailable},
	} {
		s := newService()
		c.prepare(s)
		if w := post(s, c.query, c.model); w.Code != c.want {
			t.Errorf("%s: got %d %q, want %d", c.name, w.Code, w.Body, c.want)
		}
	}
}
