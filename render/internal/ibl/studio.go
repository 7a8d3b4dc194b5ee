package ibl

import (
	"context"
	"sync"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// Studio returns the built-in environment: a gray room with soft boxes, the strongest of them above
// and to the left of a camera on +Z. It lights no surface by much more than 1, so that white keeps its form.
func Studio() *Environment { return sharedStudio() }

var sharedStudio = sync.OnceValue(func() *Environment { return newStudio().inGray() })

func newStudio() *Environment {
	s := studio{
		newSoftBox(math3d.V3(-0.5, 0.72, 0.55), 0.36, 0.28, 7.5),  // key
		newSoftBox(math3d.V3(0.85, 0.2, 0.5), 0.26, 0.42, 1.8),    // fill
		newSoftBox(math3d.V3(0.45, 0.55, -0.75), 0.5, 0.16, 3.5),  // rim
		newSoftBox(math3d.V3(-0.85, 0.15, -0.5), 0.14, 0.45, 2.8), // strip
	}
	e := new(Environment)
	_ = e.prepare(context.Background(), softDepth, s.paint) // only the context could stop it
	return e
}

type studio [4]softBox

// A softBox is a glowing rectangle at distance 1. Right and up are divided by its half extents.
type softBox struct {
	toward, right, up math3d.Vec3
	radiance          float32
}

func newSoftBox(toward math3d.Vec3, halfWidth, halfHeight, radiance float32) softBox {
	toward = unit(toward)
	right := unit(toward.Cross(math3d.V3(0, 1, 0)))
	return softBox{toward, right.Scale(1 / halfWidth), right.Cross(toward).Scale(1 / halfHeight), radiance}
}

func (s *studio) paint(face int, cells *faceCells) {
	for y := range mirrorSide {
		down := across(y, mirrorSide)
		paintRow(s, cells[y*mirrorSide:], &[2]math3d.Vec3{onFace(face, -1, down), onFace(face, 1, down)}, int32(y))
	}
}

// paintRow fills row y of a face, whose ends on the cube are given.
//
//lanes:kernel paintRow
func paintRowLanes(s *studio, row []cell, ends *[2]math3d.Vec3, y int32) {
	const last = mirrorSide - 1
	for x := range lanes.Each(mirrorSide) {
		p := mix(ends[0], ends[1], float32(x)/last)
		nearness := 1 / lanes.Sqrt(p.Dot(p))
		d := p.Scale(nearness)
		radiance := roomGlow(d)
		for k := range 4 {
			radiance += s[k].glow(d)
		}
		// Half of an edge's cell is on the next face.
		width, height := lanes.Select(x == 0 || x == last, float32(1), 2), lanes.Select(y == 0 || y == last, float32(1), 2)
		area := width * height * (1.0 / (last * last)) * nearness * nearness * nearness
		row[x] = cell{math3d.Vec3{X: radiance, Y: radiance, Z: radiance}.Scale(area), area}
	}
}

// roomGlow returns the radiance of the walls and the floor. It varies everywhere, so that even flat
// metal shows its form.
func roomGlow(d math3d.Vec3) float32 {
	floor := 0.15 + float32(0.2*smoothStep(0, -1, d.Y))
	wall := 0.27 + float32(0.2*smoothStep(0, 1, d.Y)) + float32(0.17*d.X*d.X)
	return lerp(floor, wall, smoothStep(-0.25, 0.05, d.Y))
}

// glow returns the box's radiance from the unit direction d. It fades toward rounded edges.
func (b *softBox) glow(d math3d.Vec3) float32 {
	scale := 1 / lanes.Max(d.Dot(b.toward), 0.1)
	x, y := d.Dot(b.right)*scale, d.Dot(b.up)*scale
	inside := smoothStep(1.1, 0.85, lanes.Abs(x)) * smoothStep(1.1, 0.85, lanes.Abs(y))
	hotSpot := 1 - float32(0.15*(float32(x*x)+float32(y*y)))
	return lanes.Select(d.Dot(b.toward) > 0.1, float32(b.radiance*inside*hotSpot), 0)
}

// smoothStep eases from 0 at x = from to 1 at x = to.
func smoothStep(from, to, x float32) float32 {
	t := lanes.Clamp((x-from)*(1/(to-from)), 0, 1)
	return t * t * (3 - float32(2*t))
}
