package main

import (
	"image/png"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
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
