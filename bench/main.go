// Bench races the viewer against Mesa's llvmpipe (frames) and Embree (rays) on static models.
// Run it with make, which builds the programs first.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"
)

const usage = `Usage: make race ARGS="[flags] [MODEL ...]"

MODEL is a static .gltf or .glb file, or a .splat file. Without one, five scenes are generated:
opaque, translucent, masked, many-meshes and knots of splats.

`

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	var r race
	pflag.StringVar(&r.programs, "programs", "", "the `folder` with viewer, llvmpipe and embree; pictures go there too")
	pflag.StringVar(&r.mesa, "mesa", "", "a conda `environment` that holds Mesa, in place of the system's")
	pflag.IntVar(&r.rounds, "rounds", 3, "turns for each contender, of which the best counts")
	pflag.IntVar(&r.frames, "frames", 16, "frames in a turn around the model")
	pflag.IntVar(&r.samples, "samples", 1, "samples for each pixel: 1 or 4")
	pflag.StringVar(&r.look, "look", "plain", "the viewer's `look`; llvmpipe always draws the bare model")
	pflag.StringVar(&r.size, "size", "1920x1080", "pixels in a frame, `WxH`")
	pflag.StringVar(&r.eye, "eye", "", "the camera's position, `X,Y,Z` (default from the model's bounds)")
	pflag.StringVar(&r.target, "target", "", "the point that it looks at and turns around, `X,Y,Z`")
	pflag.Float64Var(&r.fov, "fov", 45, "the vertical field of view, in degrees")
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()
	if r.programs == "" || r.rounds < 1 || r.frames < 1 {
		pflag.Usage()
		os.Exit(2)
	}

	models := pflag.Args()
	if len(models) == 0 {
		for _, s := range scenes {
			path := filepath.Join(r.programs, s.name+".glb")
			if err := s.write(path, 1024); err != nil {
				log.Fatal(err)
			}
			models = append(models, path)
		}
		path := filepath.Join(r.programs, "knots.splat")
		if err := writeSplats(path); err != nil {
			log.Fatal(err)
		}
		models = append(models, path)
	}
	for _, r.model = range models {
		if err := r.run(os.Stdout); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("Above 1x, Facet is ahead. The pictures are in %s.\n", r.programs)
}
