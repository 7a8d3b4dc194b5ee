// Thumbnails is an HTTP service, on loopback, that answers a model with a picture of it.
//
//	go run ./examples/thumbnails
//	curl --data-binary @model.glb -o model.png 'http://127.0.0.1:8080/thumbnail?size=512'
//
// It bounds each upload's size, memory and time, and how many are handled at once. A slow upload
// holds its turn until the timeout, so a public service needs a buffering proxy in front.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"log"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/render"
)

const maxSize = 1024 // pixels on a side

type service struct {
	limits  load.Limits
	timeout time.Duration
	turns   chan struct{} // one for each request that may hold a model in memory
}

func newService() *service {
	return &service{
		limits:  load.Limits{FileBytes: 64 << 20, MemoryBytes: 512 << 20, Triangles: 5e6, Nodes: 100_000, TexturePixels: 8192 * 8192},
		timeout: 10 * time.Second,
		turns:   make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
}

func main() {
	port := flag.Int("port", 8080, "the port to listen on")
	flag.Parse()
	s := newService()
	http.Handle("POST /thumbnail", s)
	server := http.Server{Addr: fmt.Sprintf("127.0.0.1:%d", *port), ReadTimeout: s.timeout, WriteTimeout: 2 * s.timeout}
	log.Printf("POST a model to http://%s/thumbnail", server.Addr)
	log.Fatal(server.ListenAndServe())
}

func (s *service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	size, err := strconv.Atoi(cmp.Or(r.URL.Query().Get("size"), "256"))
	if err != nil || size < 1 || size > maxSize {
		http.Error(w, fmt.Sprintf("size must be from 1 to %d", maxSize), http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.timeout)
	defer cancel()
	img, err := s.thumbnail(ctx, http.MaxBytesReader(w, r.Body, s.limits.FileBytes), size)
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "image/png")
		_ = png.Encode(w, img) // it fails only if the client has gone
	case ctx.Err() != nil:
		http.Error(w, "out of time", http.StatusServiceUnavailable)
	case errors.Is(err, load.ErrLimit) || errors.Is(err, render.ErrLimit) || errors.As(err, new(*http.MaxBytesError)):
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	default:
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
	}
}

func (s *service) thumbnail(ctx context.Context, body io.Reader, size int) (image.Image, error) {
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, err
	}
	// With neither Root nor FS, a model can read no file of this computer.
	scene, err := load.Options{Limits: s.limits}.Bytes(ctx, "", data)
	if err != nil {
		return nil, err
	}
	img := image.NewNRGBA(image.Rect(0, 0, size, size))
	r := engine.Renderer{Options: render.Options{MemoryBytes: s.limits.MemoryBytes}}
	camera, err := r.Present(ctx, engine.Studio, scene, img.Bounds())
	if err != nil {
		return nil, err
	}
	r.BackgroundColor = render.Color{} // transparent
	return img, r.Render(ctx, img, scene, camera)
}
