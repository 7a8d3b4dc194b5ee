package scenes_test

import (
	"image"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/scenes"
)

// BenchmarkOrbit draws each scene as a window does while the user drags.
func BenchmarkOrbit(b *testing.B) {
	for _, name := range scenes.Names() {
		b.Run(name, func(b *testing.B) {
			stage, img := load(b, name), image.NewNRGBA(image.Rect(0, 0, 1280, 720))
			r, orbit := engine.Renderer{Options: stage.Options}, engine.Orbit{Target: stage.Target}
			r.Samples = 1
			check(b, r.Render(b.Context(), img, stage.Scene, stage.Camera))
			for b.Loop() {
				orbit.Turn(&stage.Camera, 0.002, 0)
				check(b, r.Render(b.Context(), img, stage.Scene, stage.Camera))
			}
			b.ReportMetric(float64(r.Stats().Drawn), "triangles")
		})
	}
}
