package batch

import (
	"cmp"
	"context"
	"image"
	"runtime"
	"slices"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

func bench(ctx context.Context, c *setup.Config, s *setup.Stage) (any, error) {
	turn, err := timeTurn(ctx, c, s)
	if err != nil {
		return nil, err
	}
	s.Pose(0)
	s.Scene.Bounds() // posing is no part of the build

	start := time.Now()
	if err := s.Scene.BuildOctrees(ctx, nil); err != nil {
		return nil, err
	}
	build := time.Since(start)

	grid := image.Rectangle{Max: c.Size}
	if s.Scene.Counts().Splats > 0 { // a ray adds up hundreds of them, so one for each pixel would take minutes
		grid.Max = c.Size.Add(image.Pt(31, 31)).Div(32)
	}
	answers := make([]engine.Hit, 4*grid.Dx())
	casting, hits := timeRays(ctx, s.Camera, grid, 1, func(rays []engine.Ray) (hits int) {
		for _, ray := range rays {
			if _, hit := s.Scene.Raycast(ray, engine.Filter{}); hit {
				hits++
			}
		}
		return hits
	})
	picking, _ := timeRays(ctx, s.Camera, grid, 1, func(rays []engine.Ray) int {
		for _, ray := range rays {
			s.Scene.Pick(ray)
		}
		return 0
	})
	cores := runtime.GOMAXPROCS(1)
	batching, batchHits := timeRays(ctx, s.Camera, grid, 4, func(rays []engine.Ray) (hits int) { // each 16 rays are 4×4 pixels
		err = cmp.Or(err, s.Scene.RaycastBatch(ctx, answers[:len(rays)], rays, engine.Filter{}))
		for i := range rays {
			if answers[i].Node != nil {
				hits++
			}
		}
		return hits
	})
	runtime.GOMAXPROCS(cores)
	return struct {
		FrameMS    float32 `json:"frame_ms"`
		BuildMS    float32 `json:"build_ms"`
		MRaysPerS  float32 `json:"mrays_per_s"`
		MPicksPerS float32 `json:"mpicks_per_s"`
		Hits       int     `json:"hits"`
		BatchRate  float32 `json:"batch_mrays_per_s"`
		BatchHits  int     `json:"batch_hits"`
		SIMD       string  `json:"simd"`
		Threads    int     `json:"threads"`
	}{
		float32(1e3 * turn.Seconds() / float64(c.Bench)), float32(1e3 * build.Seconds()),
		casting, picking, hits, batching, batchHits,
		engine.SIMD(), cmp.Or(s.Options.Threads, runtime.GOMAXPROCS(0)),
	}, cmp.Or(err, ctx.Err())
}

// timeTurn goes twice around the target, and times the second turn. An animation with no --time
// plays once in each.
func timeTurn(ctx context.Context, c *setup.Config, s *setup.Stage) (time.Duration, error) {
	r := engine.Renderer{Options: s.Options}
	picture := image.NewNRGBA(image.Rectangle{Max: c.Size})
	var start time.Time
	for range 2 {
		runtime.GC() // what loading left behind is no part of a frame
		start = time.Now()
		for i := range c.Bench {
			share := float32(i) / float32(c.Bench)
			if s.Clip != nil && c.Time == nil {
				s.Pose(share * s.Clip.Duration())
			}
			if err := r.Render(ctx, picture, s.Scene, s.Turned(math3d.V3(0, 1, 0), share).Camera); err != nil {
				return 0, err
			}
		}
	}
	return time.Since(start), nil
}

// timeRays has a ray cast through each pixel, in strips of some rows that run column by column, and
// returns millions of rays a second. It makes many strips at a time, off the clock: after each pause,
// a processor takes a while to bring its widest vectors up to speed.
func timeRays(ctx context.Context, camera engine.Camera, bounds image.Rectangle, rows int, cast func([]engine.Ray) (hits int)) (rate float32, hits int) {
	const raysAtOnce = 1 << 17
	var spent time.Duration
	var rays []engine.Ray
	for top := 0; top < bounds.Dy() && ctx.Err() == nil; {
		for rays = rays[:0]; top < bounds.Dy() && len(rays) < raysAtOnce; top += rows {
			height := min(rows, bounds.Dy()-top)
			for i := range height * bounds.Dx() {
				rays = append(rays, camera.Ray(i/height, top+i%height, bounds))
			}
		}
		start := time.Now()
		for strip := range slices.Chunk(rays, rows*bounds.Dx()) {
			hits += cast(strip)
		}
		spent += time.Since(start)
	}
	return float32(float64(bounds.Dx()) * float64(bounds.Dy()) / 1e6 / max(spent, 1).Seconds()), hits
}
