// Package scenes makes Facet's built-in scenes from code alone. Each is the same on every machine,
// and its source is an example of the engine's API.
package scenes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Stage is a scene, and the way to show it at its best.
type Stage struct {
	Scene  *engine.Scene
	Camera engine.Camera
	// Target is what the camera looks at, and the point to orbit about.
	Target math3d.Vec3
	// Options sets only Shadows, Ground and the background.
	Options render.Options
}

var catalog = []struct {
	name  string
	build func(*Stage)
}{
	{"showcase", showcase},
	{"materials", materials},
	{"terrain", terrain},
	{"city", city},
	{"geometry", geometry},
	{"part", part},
	{"splats", splats},
}

// Names lists the scenes. The first is the default.
func Names() []string {
	var names []string
	for _, entry := range catalog {
		names = append(names, entry.name)
	}
	return names
}

// Load makes the named scene afresh, or the default one if the name is empty.
func Load(name string) (*Stage, error) {
	for _, entry := range catalog {
		if entry.name == cmp.Or(name, catalog[0].name) {
			s := &Stage{Scene: engine.NewScene()}
			entry.build(s)
			return s, nil
		}
	}
	return nil, fmt.Errorf("no built-in scene is named %q: choose from %s", name, strings.Join(Names(), ", "))
}
