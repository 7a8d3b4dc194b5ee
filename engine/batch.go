package engine

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/facet/facet/engine/internal/world"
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
	filter := s.filter(&f)
	return s.castBatch(ctx, len(hits), rays, f, false, func(c *world.Caster, first, end int, settled, found uint32) {
		hits := hits[first:end]
		clear(hits)
		for ; found != 0; found &= found - 1 {
			i := bits.TrailingZeros32(found)
			slot, primitive, triangle, distance, point, barycentric := c.Hit(i)
			h := &hits[i]
			h.Node, h.Primitive, h.Triangle = s.nodes[slot], primitive, triangle
			h.Distance, h.Point, h.Barycentric = distance, point, barycentric
		}
		for left := ^settled & (1<<len(hits) - 1); left != 0; left &= left - 1 {
			i := bits.TrailingZeros32(left)
			s.raycast(&hits[i], rays[first+i], &f, &filter)
		}
	})
}

// RaycastAnyBatch is [Scene.RaycastAny] for many rays, in the way of [Scene.RaycastBatch].
func (s *Scene) RaycastAnyBatch(ctx context.Context, blocked []bool, rays []Ray, f Filter) error {
	return s.castBatch(ctx, len(blocked), rays, f, true, func(_ *world.Caster, first, end int, settled, found uint32) {
		for i := range end - first {
			blocked[first+i] = found>>i&1 != 0 || settled>>i&1 == 0 && s.RaycastAny(rays[first+i], f)
		}
	})
}

// ClosestPointBatch is [Scene.ClosestPoint] for many points, in the way of [Scene.RaycastBatch].
func (s *Scene) ClosestPointBatch(ctx context.Context, nearest []Hit, points []math3d.Vec3, within float32, f Filter) error {
	return s.batch(ctx, 0, len(nearest), len(points), func(_, first, end int) {
		for i := first; i < end; i++ {
			nearest[i], _ = s.ClosestPoint(points[i], within, f)
		}
	})
}

// castBatch casts the rays a packet at a time. Answer gets each one's range of rays, with the
// results of [world.Cast].
func (s *Scene) castBatch(ctx context.Context, answers int, rays []Ray, f Filter, any bool,
	answer func(c *world.Caster, first, end int, settled, found uint32),
) error {
	filter, casters := s.filter(&f), make([]*world.Caster, parallel.Workers(0))
	return s.batch(ctx, len(casters), answers, len(rays), func(worker, first, end int) {
		if casters[worker] == nil {
			casters[worker] = s.snapshot().NewCaster(&filter, any)
		}
		for ; first < end; first += world.PacketSize {
			packet := rays[first:min(first+world.PacketSize, end)]
			var settled, found uint32
			if !f.Caps { // which only single rays find
				settled, found = world.Cast(casters[worker], packet)
			}
			answer(casters[worker], first, first+len(packet), settled, found)
		}
	})
}

// batch deals out the queries from 0 up to n among so many threads, in ranges.
func (s *Scene) batch(ctx context.Context, threads, answers, n int, do func(worker, first, end int)) error {
	const piece = 32 * world.PacketSize // queries that are worth a look at the context
	if answers != n {
		return fmt.Errorf("engine: a batch of %d queries has room for %d answers", n, answers)
	}
	if err := s.update(ctx, threads); err != nil {
		return err
	}
	job := func(worker, i int) { do(worker, i*piece, min((i+1)*piece, n)) }
	return new(parallel.Group).Run(ctx, threads, (n+piece-1)/piece, parallel.Func(job))
}
