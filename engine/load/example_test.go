package load_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/facet/facet/engine/load"
)

// A model that lacks a file it names still loads, with a warning.
func ExampleOptions_File() {
	files := fstest.MapFS{"tile.obj": {Data: []byte("mtllib tile.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")}}
	scene, err := load.Options{FS: files}.File(context.Background(), "tile.obj")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scene.Counts().Triangles, "triangles")
	fmt.Println(scene.Warnings[0])
	// Output:
	// 2 triangles
	// material library "tile.mtl" is left out: file does not exist
}

// An upload gets a deadline and low limits, and can read no file.
func ExampleOptions_Bytes() {
	upload := []byte("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	o := load.Options{Limits: load.Limits{MemoryBytes: 500 << 20, Triangles: 1}}
	if _, err := o.Bytes(ctx, "upload.obj", upload); errors.Is(err, load.ErrLimit) {
		fmt.Println(err)
	}
	// Output: upload.obj: 2 triangles, lines and points: over the limit of 1 (Limits.Triangles)
}
