package raster

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A strokeCorner lies so many radii along a segment and across it, from its start or from its end.
type strokeCorner struct {
	fromEnd       bool
	along, across float32
}

// A strokeShape is the triangles that draw a segment.
type strokeShape [][3]strokeCorner

var (
	// squareStroke reaches a radius past both ends.
	squareStroke = strokeShape{
		{{false, -1, -1}, {true, 1, 1}, {false, -1, 1}},
		{{false, -1, -1}, {true, 1, 1}, {true, 1, -1}},
	}
	// Round ends make smooth joins at any angle, with no need to know the next segment.
	roundStroke, finelyRoundStroke = newRoundStroke(4), newRoundStroke(12)
)

// newRoundStroke returns a rectangle with a half circle of so many sides at each end.
func newRoundStroke(sides int) strokeShape {
	shape := strokeShape{
		{{false, 0, -1}, {true, 0, 1}, {false, 0, 1}},
		{{false, 0, -1}, {true, 0, 1}, {true, 0, -1}},
	}
	for _, along := range [...]float32{-1, 1} {
		corner := func(k int) strokeCorner {
			sin, cos := fmath.Sincos(math.Pi * float64(k) / float64(sides))
			return strokeCorner{along > 0, along * float32(sin), float32(cos)}
		}
		for k := 1; k < sides; k++ {
			shape = append(shape, [3]strokeCorner{corner(0), corner(k), corner(k + 1)})
		}
	}
	return shape
}

func (d *Draw) strokeShape() strokeShape {
	switch {
	case d.Points || d.Radius <= 1:
		return squareStroke
	case d.Radius <= 3:
		return roundStroke
	}
	return finelyRoundStroke
}

// stroke draws the staged triangles' edges.
func (t *Tile) stroke(whole, cut uint32) (reached bool) {
	if t.placed.Points && t.Sink == nil {
		return fillPoints(t, whole) // a point that is cut at all is gone
	}
	for edge := range t.placed.Edges {
		ends := t.staged
		for _, axis := range [...]*[3][Fanout]float32{&ends.x, &ends.y, &ends.z} {
			axis[0], axis[1] = axis[edge], axis[(edge+1)%3]
		}
		live := whole
		for rest := cut; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros32(rest)
			a, b, left := ends.corner(0, i), ends.corner(1, i), true
			for plane := range t.clipPlanes {
				if a, b, left = plane.ClipSegment(a, b); !left {
					break
				}
			}
			if left {
				ends.setCorner(0, i, a)
				ends.setCorner(1, i, b)
				live |= 1 << i
			}
		}
		shape := t.placed.strokeShape()
		for k := range shape {
			widen(t, &ends, &shape[k])
			reached = t.fill(&t.widened, live) || reached
		}
	}
	return reached
}

// widen makes one triangle of each segment's shape.
//
//lanes:kernel widen
func widenLanes(t *Tile, ends *triangles, corners *[3]strokeCorner) {
	for i := range lanes.Each(Fanout) {
		a, b := ends.corner(0, i), ends.corner(1, i)
		wa, wb := t.w(a.Z), t.w(b.Z)
		dx, dy := b.X/wb-a.X/wa, b.Y/wb-a.Y/wa
		length := lanes.Sqrt(float32(dx*dx) + float32(dy*dy))
		direction := lanes.Select(length > 1e-6, math3d.Vec3{X: dx / length, Y: dy / length}, math3d.Vec3{X: 1})
		along := direction.Scale(t.placed.radiusAt(1 / wa))
		across := math3d.Vec3{X: -along.Y, Y: along.X}
		for k := range 3 {
			c := corners[k]
			offset := along.Scale(c.along).Add(across.Scale(c.across))
			t.widened.setCorner(k, i, lanes.Select(c.fromEnd, b, a).Add(offset.Scale(lanes.Select(c.fromEnd, wb, wa))))
		}
		t.widened.id[i] = ends.id[i]
	}
}

// fillPoints writes the staged points as squares. They are upright and level, so need no edge
// functions and have one depth.
//
//lanes:kernel fillPoints
func fillPointsLanes(t *Tile, live uint32) bool {
	s, reached := &t.setup, uint32(0)
	for sample := range len(t.Samples) {
		left := uint32(0)
		for i := range lanes.Each(Fanout) {
			center := t.staged.corner(0, i)
			p, radius := t.snap(center), lanes.Round(t.placed.radiusAt(1/t.w(center.Z))*subpixels)
			r := t.pixelBounds(Rect{p.x - radius, p.y - radius, p.x + radius - 1, p.y + radius - 1}, t.Samples[sample], t.Samples[sample])
			s.left[i], s.top[i], s.right[i], s.bottom[i] = r.Left, r.Top, r.Right, r.Bottom
			t.small.depth[i] = int32(math.Float32bits(p.depth))
			left |= lanes.Bits(!r.Empty()) << lanes.First(i) & live
		}
		for reached |= left; left != 0; left &= left - 1 {
			k := bits.TrailingZeros32(left)
			for y := s.top[k]; y <= s.bottom[k]; y++ {
				for x := s.left[k]; x <= s.right[k]; x++ {
					t.Target[sample].Write(int(pixelIndex(x, y)), t.small.depth[k], t.staged.id[k], true)
				}
			}
		}
	}
	return reached != 0
}
