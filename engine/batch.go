package engine

import (
	"context"
	"fmt"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// RaycastBatch is [Scene.Raycast] for many rays, on all cores. It sets hits[i] for rays[i], to the
// zero Hit for a miss. The answers are exactly those of single rays, in any order. They come fastest
// where each 16 rays in a row start close together and run nearly alike, as those of 4×4 pixels do.
//
// All cores call the filter's Accept at once. A batch fails if the slices differ in length, or if
// ctx ends, which leaves some of the answers as they were.
func (s *Scene) RaycastBatch(ctx context.Context, hits []Hit, rays []Ray, f Filter) error {
	return s.batch(ctx, len(hits), len(rays), func(first, end int) {
		for i := first; i < end; i++ {
			hits[i], _ = s.Raycast(rays[i], f)
		}
	})
}

// RaycastAnyBatch is [Scene.RaycastAny] for many rays, in the way of [Scene.RaycastBatch].
func (s *Scene) RaycastAnyBatch(ctx context.Context, blocked []bool, rays []Ray, f Filter) error {
	return s.batch(ctx, len(blocked), len(rays), func(first, end int) {
		for i := first; i < end; i++ {
			blocked[i] = s.RaycastAny(rays[i], f)
		}
	})
}

// ClosestPointBatch is [Scene.ClosestPoint] for many points, in the way of [Scene.RaycastBatch].
func (s *Scene) ClosestPointBatch(ctx context.Context, nearest []Hit, points []math3d.Vec3, within float32, f Filter) error {
	return s.batch(ctx, len(nearest), len(points), func(first, end int) {
		for i := first; i < end; i++ {
			nearest[i], _ = s.ClosestPoint(points[i], within, f)
		}
	})
}

// batch deals out the queries from 0 up to n among the cores, in ranges.
func (s *Scene) batch(ctx context.Context, answers, n int, do func(first, end int)) error {
	const piece = 512 // queries that are worth a look at the context
	if answers != n {
		return fmt.Errorf("engine: a batch of %d queries has room for %d answers", n, answers)
	}
	if _, err := s.snapshotWithin(ctx, 0); err != nil {
		return err
	}
	return parallel.For(ctx, (n+piece-1)/piece, func(i int) { do(i*piece, min((i+1)*piece, n)) })
}
