package app

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// drawMarks draws what points things out in the scene. It is flat, so a new hover or selection
// needs no new rendering.
func (a *app) drawMarks() {
	c := &a.canvas
	if n := a.hover.Node; n != nil {
		if !a.isSelected(n.ID()) {
			a.outline(hud.Faded(hud.Bright, 110), 0.8, func(id int32) bool { return id == n.ID() })
		}
		c.Stroke(hud.Faded(hud.Bright, 150), 1, a.projectTriangle(a.hover)...)
	}
	if len(a.selected) > 0 {
		a.outline(hud.Accent, 1.1, a.isSelected)
	}
	if a.picked.Node != nil && a.tool != measureTool {
		polygon := a.projectTriangle(a.picked)
		c.Fill(hud.Faded(hud.Accent, 90), polygon)
		c.Stroke(hud.Accent, 1.5, polygon...)
		a.pin(follow(a.picked))
	}
	a.drawMeasure()
	if a.gesture.banding {
		r := a.band()
		x0, y0, x1, y1 := float32(r.Min.X)+0.5, float32(r.Min.Y)+0.5, float32(r.Max.X)+0.5, float32(r.Max.Y)+0.5
		corners := []math3d.Vec2{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}}
		c.Fill(hud.Faded(hud.Accent, 36), corners)
		c.Stroke(hud.Accent, 1, corners...)
	}
	a.drawCompass()
}

// outline traces the borders of the nodes that pass a test, as the picture's IDs show them.
func (a *app) outline(paint color.NRGBA, radius float32, marked func(id int32) bool) {
	if !a.painter.shown.hasIDs {
		return
	}
	b, size, stamp := &a.painter.shown.buffers, a.in.Size, a.canvas.Stamp(paint, radius)
	for y := 1; y < b.Height; y++ {
		above, row := b.IDs[(y-1)*b.Width:][:b.Width], b.IDs[y*b.Width:][:b.Width]
		for x := 1; x < len(row); x++ {
			id, left, up := row[x].Instance, row[x-1].Instance, above[x].Instance
			if id != left && (marked(id) || marked(left)) || id != up && (marked(id) || marked(up)) {
				stamp(image.Pt(x*size.X/b.Width, y*size.Y/b.Height))
			}
		}
	}
}

// follow returns where a hit's point is now, after any move or pose.
func follow(h engine.Hit) math3d.Vec3 { return h.Surface().Corners.At(h.Barycentric) }

// frustum is a little wider than the window, so that a cut edge does not show.
func (a *app) frustum() math3d.Frustum {
	return a.Camera.Frustum(a.in.Bounds().Inset(-8), a.in.Bounds())
}

func (a *app) project(point math3d.Vec3) math3d.Vec2 {
	p, _ := a.Camera.Project(point, a.in.Bounds())
	return p
}

// projectTriangle returns the part of a hit's triangle that is in view and not cut away.
func (a *app) projectTriangle(h engine.Hit) (polygon []math3d.Vec2) {
	t := h.Surface().Corners
	corners := a.frustum().ClipPolygon(nil, []math3d.Vec3{t.A, t.B, t.C})
	for _, section := range a.Scene.Sections {
		corners = section.ClipPolygon(nil, corners)
	}
	for _, corner := range corners {
		polygon = append(polygon, a.project(corner))
	}
	return polygon
}

func (a *app) pin(point math3d.Vec3) {
	cuts := func(section math3d.Plane) bool { return section.Distance(point) < 0 }
	if a.frustum().Contains(point) && !slices.ContainsFunc(a.Scene.Sections, cuts) {
		a.canvas.Disc(hud.Dark, a.project(point), 4.5)
		a.canvas.Disc(hud.Bright, a.project(point), 3)
	}
}

// ruler returns the ends of what is being measured. Until the second click, the cursor is one.
func (a *app) ruler() (ends []math3d.Vec3) {
	for _, h := range a.measured {
		ends = append(ends, follow(h))
	}
	if len(ends) == 1 && a.hover.Node != nil {
		ends = append(ends, follow(a.hover))
	}
	return ends
}

func (a *app) drawMeasure() {
	ends := a.ruler()
	if len(ends) == 2 {
		if from, to, ok := a.frustum().ClipSegment(ends[0], ends[1]); ok {
			p, q := a.project(from), a.project(to)
			a.canvas.Stroke(hud.Dark, 4, p, q)
			a.canvas.Stroke(hud.Accent, 2, p, q)
			a.canvas.Card(p.Lerp(q, 0.5), 0.5, 1.3, []hud.Row{{Text: number(ends[1].Sub(ends[0]).Len())}})
		}
	}
	for _, end := range ends {
		a.pin(end)
	}
}

// drawCompass shows in a corner which way the axes point.
func (a *app) drawCompass() {
	c, arm := &a.canvas, 30*a.in.Scale
	center := c.Anchor(1, 1).Sub(math3d.V2(arm, arm).Scale(1.4))
	c.Disc(hud.Faded(hud.Dark, 70), center, 42)
	seen := func(i int) math3d.Vec3 { return a.Camera.ViewFromWorld().Vector(axes[i]) }
	order := []int{0, 1, 2}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(seen(i).Z, seen(j).Z) })
	for _, i := range order {
		tip := center.Add(math3d.V2(seen(i).X, -seen(i).Y).Scale(arm))
		c.Stroke(hud.Axes[i], 2, center, tip)
		c.Disc(hud.Axes[i], tip, 8)
		c.Letter(hud.Faded(hud.Dark, 255), tip, "XYZ"[i:i+1])
	}
}
