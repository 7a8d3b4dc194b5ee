package batch

import (
	"cmp"
	"context"
	"image"
	"runtime"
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
	casting, hits := timeRays(ctx, s, grid, false)
	picking, _ := timeRays(ctx, s, grid, true)
	batching, batchHits, err := timeBatch(ctx, s, grid)
	if err != nil {
		return nil, err
	}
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
	}, nil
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

// timeRays casts a ray through each pixel, or picks along it, and returns millions of rays a second.
// It makes them a row at a time, off the clock.
func timeRays(ctx context.Context, s *setup.Stage, bounds image.Rectangle, pick bool) (rate float32, hits int) {
	var total time.Duration
	row := make([]engine.Ray, bounds.Dx())
	for y := 0; y < bounds.Dy() && ctx.Err() == nil; y++ {
		for x := range row {
			row[x] = s.Camera.Ray(x, y, bounds)
		}
		start := time.Now()
		for _, ray := range row {
			if pick {
				s.Scene.Pick(ray)
			} else if _, hit := s.Scene.Raycast(ray, engine.Filter{}); hit {
				hits++
			}
		}
		total += time.Since(start)
	}
	return millionsPerSecond(bounds, total), hits
}

// timeBatch casts the same rays in batches, on one thread. It makes them four rows at a time and
// column by column, so that each 16 in a row are those of 4×4 pixels.
func timeBatch(ctx context.Context, s *setup.Stage, bounds image.Rectangle) (rate float32, hits int, err error) {
	const rows = 4
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var total time.Duration
	rays, answers := make([]engine.Ray, rows*bounds.Dx()), make([]engine.Hit, rows*bounds.Dx())
	for top := 0; top < bounds.Dy(); top += rows {
		height := min(rows, bounds.Dy()-top)
		n := height * bounds.Dx()
		for i := range n {
			rays[i] = s.Camera.Ray(i/height, top+i%height, bounds)
		}
		start := time.Now()
		if err := s.Scene.RaycastBatch(ctx, answers[:n], rays[:n], engine.Filter{}); err != nil {
			return 0, 0, err
		}
		total += time.Since(start)
		for _, hit := range answers[:n] {
			if hit.Node != nil {
				hits++
			}
		}
	}
	return millionsPerSecond(bounds, total), hits, nil
}

func millionsPerSecond(pixels image.Rectangle, spent time.Duration) float32 {
	return float32(float64(pixels.Dx()) * float64(pixels.Dy()) / 1e6 / max(spent, 1).Seconds())
}
