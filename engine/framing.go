package engine

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
)

// A Framing says how [Renderer.Fit] fills a picture.
type Framing struct {
	// Margin is the share of the picture that stays free on each side, from 0 to below 0.5.
	Margin float32
	// FOV, if set, becomes the camera's.
	FOV float32
	// Target, if set, stays in the middle of the picture.
	Target *math3d.Vec3
	// Turntable keeps all in the picture while the camera circles the target about the scene's Up.
	Turntable bool
	// Pose, if set, is called with numbers from 0 to below Poses, and all that it shows is framed.
	// The last call is with 0.
	Pose  func(i int)
	Poses int
}

// Fit moves a camera, without turning it, until what shows fills a picture with the given bounds.
// That leaves out shadows, wholly transparent surfaces, what sections cut away and the few points
// that stray far from a cloud. It returns the point to turn the camera about.
func (r *Renderer) Fit(ctx context.Context, c *Camera, s *Scene, bounds image.Rectangle, f Framing) (target math3d.Vec3, err error) {
	if !(f.Margin >= 0 && f.Margin < 0.5) {
		return target, fmt.Errorf("engine: a margin of %v is not from 0 to below 0.5", f.Margin)
	}
	sub := subject{ctx: ctx, scene: s, Framing: f, tiny: s.Bounds().Size().Len() / 64, accept: Except(r.Omit...).Accept}
	box := sub.bounds()
	if tiny := box.Size().Len() / 64; tiny < sub.tiny/2 { // most of the scene's bounds hold nothing that shows
		sub.tiny = tiny
		box = sub.bounds()
	}
	target = *cmp.Or(f.Target, new(box.Center()))
	c.MinAspect, c.Near, c.Far, c.Intrinsics = float32(aspect(bounds)), 0, 0, Intrinsics{}
	c.FOV = cmp.Or(f.FOV, c.FOV)
	if box.Size() == (math3d.Vec3{}) {
		c.fitSphere(target, target.Sub(box.Center()).Len())
		return target, ctx.Err()
	}
	sub.origin, sub.spin = target, f.Turntable
	if r.Paint.SolidClouds && r.Paint.PointSize == 0 {
		sub.padding = s.PointWidth() / 2
	}

	// The picture's sides are at these slopes from the view's direction. An orthographic view has none.
	half := vec2(bounds.Size()).Max(math3d.V2(1, 1)).Scale(0.5 - f.Margin)
	var slope math3d.Vec2
	if pixel, _ := c.pixelGrid(bounds); c.OrthoHeight <= 0 {
		slope = half.Mul(pixel)
	}
	x, y := sub.sides(*c, slope)
	eye := math3d.V3(x.middle(slope.X), y.middle(slope.Y), box.Extend(target).Size().Len())
	if c.OrthoHeight > 0 {
		size := max(x.halfWidth(0)/half.X, y.halfWidth(0)/half.Y) * float32(bounds.Dy())
		c.OrthoHeight, eye.Z = cmp.Or(size, eye.Z), 2*eye.Z
	} else {
		// The eye stays clear of a subject that points at it, such as a line.
		nearest := max(x[0].Y, x[1].Y, y[0].Y, y[1].Y) + float32(eye.Z/64)
		eye.Z = max(x.halfWidth(slope.X)/slope.X, y.halfWidth(slope.Y)/slope.Y, nearest)
		// One pair of sides has room to spare. Closing it in on the subject centers that.
		slope = math3d.V2(x.slopeFrom(eye.Z), y.slopeFrom(eye.Z))
		x, y = sub.sides(*c, slope)
		eye.X, eye.Y = x.middle(slope.X), y.middle(slope.Y)
	}
	c.Position = target.Add(c.turn(eye))
	return target, ctx.Err()
}

// PointWidth returns the greatest [render.Mesh.PointWidth] of what shows, in the world's units. With
// half of it as the Radius of a [Tolerance], no ray passes between the points of a solid cloud.
func (s *Scene) PointWidth() (width float32) {
	for n := range s.root.withMeshes(world.Shown) {
		body := n.body()
		width = max(width, body.WorldFromMesh.Vector(math3d.V3(body.Geometry.Mesh.PointWidth(), 0, 0)).Len())
	}
	return width
}

// A span is the two points that touch opposite sides of a view. Their X is how far out they are
// toward their own side, and their Y how far toward the eye.
type span [2]math3d.Vec2

// halfWidth returns half the width, at the target's depth, between sides of a slope through the points.
func (s span) halfWidth(slope float32) float32 { return s[0].Add(s[1]).Dot(math3d.V2(1, slope)) / 2 }

// middle returns where the middle between those sides is.
func (s span) middle(slope float32) float32 {
	return float32(s[0].Sub(s[1]).Dot(math3d.V2(1, slope)) / 2)
}

// slopeFrom returns the slope of the sides that meet at a distance from the target.
func (s span) slopeFrom(distance float32) float32 {
	return (s[0].X + s[1].X) / max((distance-s[0].Y)+(distance-s[1].Y), 0x1p-126)
}

// A subject is all that a framing has to show.
type subject struct {
	Framing
	ctx     context.Context
	scene   *Scene
	accept  func(*Node) bool
	tiny    float32     // a smaller mesh goes by its box, which spares the vertices of a field of instances
	origin  math3d.Vec3 // of the points that it returns
	spin    bool        // each point stands for its whole circle about the up axis
	padding float32     // by which points reach out to the sides
}

func (sub *subject) bounds() math3d.Box {
	box := math3d.EmptyBox()
	for _, p := range sub.extremes([]math3d.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}}) {
		box = box.Extend(p)
	}
	return box
}

// sides finds what touches the sides of a view with these slopes.
func (sub *subject) sides(c Camera, slope math3d.Vec2) (x, y span) {
	out, back := []math3d.Vec3{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}, c.Forward().Neg()
	var normals []math3d.Vec3
	for i, tilt := range [...]float32{slope.X, slope.X, slope.Y, slope.Y} {
		out[i] = c.turn(out[i])
		normals = append(normals, out[i].Add(back.Scale(tilt)))
	}
	var spans [2]span
	for i, p := range sub.extremes(normals) {
		spans[i/2][i%2] = math3d.V2(p.Dot(out[i])+sub.padding, p.Dot(back))
	}
	for i, s := range spans {
		if sub.Target != nil { // the farther point then counts for both sides
			if s.middle([...]float32{slope.X, slope.Y}[i]) < 0 {
				s[0] = s[1]
			}
			spans[i] = span{s[0], s[0]}
		}
	}
	return spans[0], spans[1]
}

// extremes returns the subject's farthest point in each direction, or zero if there is no subject.
func (sub *subject) extremes(directions []math3d.Vec3) []math3d.Vec3 {
	best, distances := make([]math3d.Vec3, len(directions)), slices.Repeat([]float32{-infinity}, len(directions))
	up, level := upOr(sub.scene.Up), make([]math3d.Vec3, len(directions))
	for i, d := range directions {
		level[i] = d.Sub(up.Scale(d.Dot(up))).Normalize()
	}
	offer := func(p math3d.Vec3, keep bool) (farther bool) {
		p = p.Sub(sub.origin)
		var onAxis math3d.Vec3
		var radius float32
		if sub.spin {
			onAxis = up.Scale(p.Dot(up))
			radius = p.Sub(onAxis).Len()
		}
		for i, d := range directions {
			if sub.spin {
				p = onAxis.Add(level[i].Scale(radius))
			}
			if along := p.Dot(d); along > distances[i] {
				farther = true
				if keep {
					best[i], distances[i] = p, along
				}
			}
		}
		return farther
	}
	for pose := max(sub.Poses, 1) - 1; pose >= 0 && sub.ctx.Err() == nil; pose-- {
		if sub.Pose != nil {
			sub.Pose(pose)
		}
		sub.visit(offer)
	}
	return best
}

// visit offers the points of what shows. Offering one says whether it matters, and keeps it if told to.
func (sub *subject) visit(offer func(p math3d.Vec3, keep bool) bool) {
	sections := sub.scene.Sections
	offerCorners := func(b math3d.Box, m math3d.Mat4, keep bool) (matters bool) {
		for corner := range 8 {
			matters = offer(m.Point(b.Corner(corner)), keep) || matters
		}
		return matters && sub.ctx.Err() == nil
	}
	matters := func(b math3d.Box) bool { return offerCorners(b, math3d.Identity(), false) }
	var polygon, spare []math3d.Vec3
	offerElement := func(t math3d.Triangle) {
		polygon = slices.Compact(append(polygon[:0], t.A, t.B, t.C))
		for _, plane := range sections {
			polygon, spare = plane.ClipPolygon(spare[:0], polygon), polygon
		}
		for _, corner := range polygon {
			offer(corner, true)
		}
	}
	var shows []bool
	for n := range sub.scene.root.withMeshes(world.Shown) {
		body := n.body()
		g, place := body.Geometry, body.WorldFromMesh
		if !offerCorners(g.Bounds, place, false) || !sub.accept(n) {
			continue
		}
		shows = body.AppendShows(shows[:0])
		if !slices.Contains(shows, true) {
			continue
		}
		box := g.Bounds.Transform(place)
		cut := slices.ContainsFunc(sections, func(p math3d.Plane) bool { return !p.Flip().ExcludesBox(box) })
		if size := box.Size().Len(); size > 0 && size < sub.tiny && !cut {
			offerCorners(g.Bounds, place, true)
			continue
		}
		for i, t := range body.Within(&g.Triangles, matters) {
			if primitive, _ := g.Triangles.Locate(i); shows[primitive] && t.A != t.B && t.B != t.C && t.C != t.A {
				offerElement(t)
			}
		}
		fence := strayFence(g).Transform(place)
		for i, t := range body.Within(&g.LinesAndPoints, matters) {
			if primitive, _ := g.LinesAndPoints.Locate(i); shows[primitive] && (t.A != t.C || fence.Contains(t.A)) {
				offerElement(t)
			}
		}
	}
}

// strayFence returns the box outside which a cloud's points are strays: that which holds all but
// the outer hundredths of a sample, grown by half its diagonal.
func strayFence(g *world.Geometry) math3d.Box {
	var x, y, z []float32
	for i, n := 0, min(g.LinesAndPoints.Len(), 4096); i < n; i++ {
		if at := g.LinesAndPoints.Triangle(int(int64(i) * int64(g.LinesAndPoints.Len()) / int64(n))).A; at.IsFinite() {
			x, y, z = append(x, at.X), append(y, at.Y), append(z, at.Z)
		}
	}
	if len(x) == 0 {
		return g.Bounds
	}
	slices.Sort(x)
	slices.Sort(y)
	slices.Sort(z)
	low, high := len(x)/100, len(x)-1-len(x)/100
	box := math3d.Box{Min: math3d.V3(x[low], y[low], z[low]), Max: math3d.V3(x[high], y[high], z[high])}
	return box.Grow(halfDiagonal(box))
}
