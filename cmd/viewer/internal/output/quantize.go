package output

import (
	"cmp"
	"math"
	"slices"
)

type rgb [3]uint8

// wide is a color or a difference with room for arithmetic.
type wide [3]int64

func (c rgb) wide() wide         { return wide{int64(c[0]), int64(c[1]), int64(c[2])} }
func (a wide) minus(b wide) wide { return wide{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a wide) dot(b wide) int64  { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func nearest(colors []rgb, c wide) (index uint8) {
	least := int64(math.MaxInt64)
	for i, entry := range colors {
		if d := entry.wide().minus(c); d.dot(d) < least {
			least, index = d.dot(d), uint8(i)
		}
	}
	return index
}

// A cluster is a set of colors that one palette entry, their mean, stands for.
type cluster struct {
	members []counted
	mean    rgb
	axis    int   // the channel that varies most
	spread  int64 // the squared error along it
}

type counted struct {
	color rgb
	count int64
}

func newCluster(members []counted) cluster {
	var sum, spread wide
	var total int64
	for _, m := range members {
		total += m.count
		for k, v := range m.color.wide() {
			sum[k] += m.count * v
		}
	}
	c := cluster{members: members}
	for k := range sum {
		c.mean[k] = uint8(sum[k] / max(total, 1)) // rounded down, so that a member lies above it
	}
	for _, m := range members {
		for k, d := range m.color.wide().minus(c.mean.wide()) {
			spread[k] += m.count * d * d
		}
	}
	c.spread = slices.Max(spread[:])
	c.axis = slices.Index(spread[:], c.spread)
	return c
}

// quantize chooses from one to n colors for a histogram, by splitting the cluster with the largest
// error at its mean again and again (after Wan, Prusinkiewicz and Wong, "Variance-based color
// image quantization", 1990). The arithmetic is exact, so the map's order does not matter.
func quantize(counts map[rgb]int, n int) []rgb {
	all := make([]counted, 0, len(counts))
	for c, count := range counts {
		all = append(all, counted{c, int64(count)})
	}
	clusters := []cluster{newCluster(all)}
	for len(clusters) < n {
		slices.SortStableFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		worst := clusters[0]
		if worst.spread == 0 {
			break
		}
		low := 0
		for i, m := range worst.members {
			if m.color[worst.axis] <= worst.mean[worst.axis] {
				worst.members[i], worst.members[low] = worst.members[low], m
				low++
			}
		}
		clusters[0] = newCluster(worst.members[:low])
		clusters = append(clusters, newCluster(worst.members[low:]))
	}
	colors := make([]rgb, len(clusters))
	for i, c := range clusters {
		colors[i] = c.mean
	}
	return colors
}
