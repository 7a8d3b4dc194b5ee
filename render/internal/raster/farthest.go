package raster

import "github.com/facet/facet/math3d"

// Farthest returns the greatest dot product of a direction with any corner, or atLeast if that is more.
func (g *Geometry) Farthest(direction math3d.Vec3, atLeast float32) float32 {
	if len(g.packets) == 0 {
		return atLeast
	}
	return g.farthest(len(g.levels)-1, 0, direction, atLeast)
}

func (g *Geometry) farthest(level, index int, direction math3d.Vec3, best float32) float32 {
	count := len(g.packets)
	if level > 0 {
		count = len(g.levels[level-1])
	}
	for k := range min(count-index*Fanout, Fanout) {
		b, child := g.levels[level][index].box(k), index*Fanout+k
		switch bound := b.min.Mul(direction).Max(b.max.Mul(direction)); {
		case b.min.X > b.max.X || bound.X+bound.Y+bound.Z <= best:
		case level > 0:
			best = g.farthest(level-1, child, direction, best)
		default:
			for i := range Fanout {
				p := &g.packets[child]
				if a, b, c := p.corner(0, i), p.corner(1, i), p.corner(2, i); finite(a, b, c) {
					best = max(best, a.Dot(direction), b.Dot(direction), c.Dot(direction))
				}
			}
		}
	}
	return best
}
