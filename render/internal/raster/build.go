package raster

import (
	"context"
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// An item is a triangle while it is being grouped: its box's center on a grid, and its number.
type item struct {
	at       [3]uint32
	triangle uint32
}

// key orders items along an axis. No two keys are equal, so splits stay even.
func (it *item) key(axis int) uint64 { return uint64(it.at[axis])<<32 | uint64(it.triangle) }

// Build groups the triangles by splitting them again and again across their longest side, always
// at a whole number of packets or nodes, so that the tree needs no pointers.
func (g *Geometry) Build(ctx context.Context) error {
	items, err := g.items(ctx)
	if err != nil {
		return err
	}
	// Large parts are split a level at a time, which gives every core work and lets ctx stop it.
	const small = 1 << 13
	for parts := [][]item{items}; len(parts) > 0; {
		halves := make([][]item, 2*len(parts))
		err := parallel.For(ctx, len(parts), func(i int) {
			if len(parts[i]) <= small {
				group(parts[i])
			} else {
				halves[2*i], halves[2*i+1] = split(parts[i], ctx.Done())
			}
		})
		if err != nil {
			return err
		}
		parts = parts[:0]
		for _, half := range halves {
			if half != nil {
				parts = append(parts, half)
			}
		}
	}

	g.order = make([]int32, (len(items)+Fanout-1)/Fanout*Fanout)
	if !g.makeRoom() {
		return nil
	}
	err = inChunks(ctx, len(g.order), func(from, to int) {
		for i := from; i < to; i++ {
			g.order[i] = int32(items[min(i, len(items)-1)].triangle)
		}
		fitPackets(g, from/Fanout, to/Fanout)
	})
	g.fitNodes()
	return err
}

func inChunks(ctx context.Context, n int, do func(from, to int)) error {
	const chunk = 1 << 15
	return parallel.For(ctx, (n+chunk-1)/chunk, func(i int) { do(i*chunk, min(n, (i+1)*chunk)) })
}

func (g *Geometry) items(ctx context.Context) ([]item, error) {
	all := NoBox()
	for i := range g.Vertices {
		if p := g.Vertices[i].Position; norm1(p) < vast {
			all = Extend(all, p, p)
		}
	}
	const cells = 1 << 30
	size := all.Max.Sub(all.Min)
	scale := cells / 2 / max(size.X, size.Y, size.Z)
	cell := func(x float32) uint32 { return uint32(lanes.Clamp(x, 0, cells)) }

	items := make([]item, len(g.Triangles))
	return items, inChunks(ctx, len(items), func(from, to int) {
		for i := from; i < to; i++ {
			t := g.Triangles[i]
			own := math3d.Triangle{A: g.Vertices[t.A].Position, B: g.Vertices[t.B].Position, C: g.Vertices[t.C].Position}.Bounds()
			at := own.Min.Sub(all.Min).Add(own.Max.Sub(all.Min)).Scale(scale)
			items[i] = item{[3]uint32{cell(at.X), cell(at.Y), cell(at.Z)}, uint32(i)}
		}
	})
}

func group(items []item) {
	for len(items) > Fanout {
		var rest []item
		rest, items = split(items, nil)
		group(rest)
	}
}

// split divides more than a packet of items near their median.
func split(items []item, stop <-chan struct{}) (low, high []item) {
	// A sample is enough to find the longest side.
	lo, hi := [3]uint32{math.MaxUint32, math.MaxUint32, math.MaxUint32}, [3]uint32{}
	for i := 0; i < len(items); i += 1 + len(items)/64 {
		for axis, x := range items[i].at {
			lo[axis], hi[axis] = min(lo[axis], x), max(hi[axis], x)
		}
	}
	longest := 0
	for axis := range lo {
		if hi[axis]-lo[axis] > hi[longest]-lo[longest] {
			longest = axis
		}
	}
	child := Fanout
	for child*Fanout < len(items) {
		child *= Fanout
	}
	middle := (len(items) + child - 1) / child / 2 * child
	selectLeast(items, middle, longest, stop)
	return items[:middle], items[middle:]
}

// selectLeast moves the n items that are least along axis to the front (Hoare's quickselect).
func selectLeast(items []item, n, axis int, stop <-chan struct{}) {
	random := uint64(len(items))
	pick := func() uint64 {
		random = random*6364136223846793005 + 1442695040888963407
		return items[(random>>32)*uint64(len(items))>>32].key(axis)
	}
	for n > 0 && n < len(items) && !parallel.Stopped(stop) {
		a, b, c := pick(), pick(), pick()
		pivot := max(min(a, b), min(max(a, b), c))
		// Swapping every item costs less than a branch that cannot be predicted.
		less := 0
		for i := range items {
			step := 0
			if items[i].key(axis) < pivot {
				step = 1
			}
			items[i], items[less] = items[less], items[i]
			less += step
		}
		if n <= less {
			items = items[:less]
		} else {
			items, n = items[less:], n-less
		}
	}
}
