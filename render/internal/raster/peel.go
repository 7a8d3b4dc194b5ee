package raster

import (
	"math"

	"github.com/facet/facet/internal/lanes"
)

// Peel is a step of depth peeling (Everitt, "Interactive order-independent transparency"). It moves what
// has been drawn over solid from drawn to peeled, which the first step empties, and reports whether there
// was anything.
//
//lanes:kernel Peel
func peelLanes(peeled, drawn, solid []VisibilityBuffer, first bool) bool {
	found := uint32(0)
	for s := range len(drawn) {
		to, from, under := &peeled[s], &drawn[s], &solid[s]
		for i := range lanes.Each(Pixels) {
			over := from.ID[i] != under.ID[i]
			to.Depth[i] = lanes.Select(over, from.Depth[i], lanes.Select(first, math.MaxInt32-1, to.Depth[i]))
			to.ID[i] = lanes.Select(over, from.ID[i], to.ID[i])
			from.Depth[i], from.ID[i] = under.Depth[i], under.ID[i]
			found |= lanes.Bits(over)
		}
	}
	return found != 0
}
