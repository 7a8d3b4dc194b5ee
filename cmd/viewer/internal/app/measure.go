package app

import (
	"cmp"
	"image"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// A ruler is the measuring tool.
type ruler struct {
	*session
	measured [][2]snap
	start    snap // of the measurement that is under way; Node is nil for none
	snapped  snap // where a click would put an end; Node is nil for nowhere
}

// A snap is a point that a measure can end at.
type snap struct {
	engine.Hit
	kind   snapKind
	origin math3d.Vec3 // where its node was
}

// now returns where the point is after any move or pose. One without corners to follow goes with its node.
func (s snap) now() math3d.Vec3 {
	if lacksCorners(s.Hit) {
		return s.Point.Add(s.Node.WorldPosition().Sub(s.origin))
	}
	return currentPoint(s.Hit)
}

// A snapKind says what a snap lies on. The earlier kinds win.
type snapKind int

const (
	onVertex snapKind = iota
	onEdge
	onFace
)

func (k snapKind) String() string { return [...]string{"vertex", "edge", "face"}[k] }

const (
	snapRadius = 8 // points
	// Past these counts the triangles are far smaller than pixels, and snapping would only stall.
	maxSnapTests, maxSightTests = 10_000, 200
)

// follow follows the cursor, whose ray has met hit, and takes a click as an end.
func (r *ruler) follow(ray engine.Ray, hit engine.Hit) error {
	r.snapped = snap{Hit: hit, kind: onFace}
	if !r.shift() {
		r.snapped = r.snap(ray, hit)
	}
	if r.snapped.Node == nil {
		return nil
	}
	r.snapped.origin = r.snapped.Node.WorldPosition()
	if r.in.Clicks != 1 {
		return nil
	}
	if r.start.Node == nil {
		r.start = r.snapped
		return nil
	}
	from, to := r.start, r.snapped
	r.measured, r.start = append(r.measured, [2]snap{from, to}), snap{}
	from.Point = from.now()
	return report.Measurement(r.stdout, from.Hit, to.Hit)
}

func (r *ruler) clear() { r.measured, r.start = nil, snap{} }

// pin parts the measurements from their nodes, and leaves them where they are now.
func (r *ruler) pin() {
	for i, ends := range r.measured {
		for j, end := range ends {
			r.measured[i][j].Hit = engine.Hit{Point: end.now()}
		}
	}
	r.start = snap{}
}

// snap returns the nearest vertex in sight that is close to the cursor, or else the nearest point
// of such an edge, or else the hit itself. The ray need not hit anything.
func (r *ruler) snap(ray engine.Ray, hit engine.Hit) snap {
	pixel := r.in.Pixel()
	around := image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))}.Inset(-int(snapRadius*r.in.Scale + 0.5))
	frustum := r.doc.Camera.Frustum(around, r.in.Bounds())

	type candidate struct {
		snap
		rank float32
	}
	var candidates []candidate
	offer := func(h engine.Hit, point math3d.Vec3, kind snapKind) {
		if frustum.Contains(point) {
			h.Point, h.Distance = point, point.Sub(ray.Origin).Len()
			// Depth breaks the tie between points that show at one place.
			rank := r.project(point).Sub(r.in.Cursor).Len() + h.Distance/r.doc.size()
			candidates = append(candidates, candidate{snap{Hit: h, kind: kind}, rank})
		}
	}
	for ends, e := range r.edgesOf(append(r.trianglesIn(frustum), hit)) {
		offer(e.Hit, ends[0], onVertex)
		offer(e.Hit, ends[1], onVertex)
		line := math3d.Line3Through(ends[0], ends[1])
		if t, _, unique := line.ClosestToLine(ray.Line()); unique && !e.flat && t > 0 && t < 1 {
			offer(e.Hit, line.At(t), onEdge)
		}
	}
	slices.SortFunc(candidates, func(p, q candidate) int { return cmp.Or(int(p.kind-q.kind), cmp.Compare(p.rank, q.rank)) })
	candidates = slices.CompactFunc(candidates, func(p, q candidate) bool { return p.Point == q.Point })
	for _, c := range candidates[:min(len(candidates), maxSightTests)] {
		if r.inSight(c.Point) {
			_, c.Barycentric = c.Surface().Corners.ClosestPoint(c.Point)
			return c.snap
		}
	}
	return snap{Hit: hit, kind: onFace}
}

// trianglesIn returns the triangles that reach into a frustum, covered or not, but for those of ghosts.
func (r *ruler) trianglesIn(frustum math3d.Frustum) (hits []engine.Hit) {
	shape := &limitedShape{spatial.NewConvex(frustum[:]...), maxSnapTests}
	for _, n := range r.doc.Scene.InFrustum(frustum, engine.Filter{Visible: true, Accept: isSolid}) {
		mesh, worldFromMesh := n.PosedMesh()
		primitive, first := 0, 0 // the octree numbers triangles through the primitives
		for _, number := range n.Octree().Overlap(nil, worldFromMesh, shape) {
			for p := mesh.Primitives; p[primitive].Topology != render.Triangles || number >= first+p[primitive].Len(); primitive++ {
				if p[primitive].Topology == render.Triangles {
					first += p[primitive].Len()
				}
			}
			hits = append(hits, engine.Hit{Node: n, Primitive: primitive, Triangle: number - first})
		}
	}
	return hits
}

// A limitedShape overlaps nothing more once it has been tested against a number of triangles.
type limitedShape struct {
	spatial.Shape
	testsLeft int
}

func (s *limitedShape) OverlapsBox(b math3d.Box) bool {
	return s.testsLeft > 0 && s.Shape.OverlapsBox(b)
}

func (s *limitedShape) OverlapsTriangle(t math3d.Triangle) bool {
	s.testsLeft--
	return s.testsLeft >= 0 && s.Shape.OverlapsTriangle(t)
}

// An edge belongs to a hit's triangle, line or point.
type edge struct {
	engine.Hit
	normal math3d.Vec3
	flat   bool // it only splits a face into triangles, so nothing shows there
}

// edgesOf returns the edges of what the sections leave of the hits, by their ends. The rim of a cut,
// and so of a cap, is among them.
func (r *ruler) edgesOf(hits []engine.Hit) map[[2]math3d.Vec3]edge {
	edges := map[[2]math3d.Vec3]edge{}
	for _, h := range hits {
		if h.Node == nil || lacksCorners(h) {
			continue
		}
		s := h.Surface()
		polygon := r.doc.cutBySections(s.Corners)
		for i, from := range polygon {
			to := polygon[(i+1)%len(polygon)]
			if twin, shared := edges[[2]math3d.Vec3{to, from}]; shared {
				twin.flat = twin.normal.Dot(s.FaceNormal) > 0.99999
				edges[[2]math3d.Vec3{to, from}] = twin
			} else if _, known := edges[[2]math3d.Vec3{from, to}]; !known {
				edges[[2]math3d.Vec3{from, to}] = edge{Hit: h, normal: s.FaceNormal}
			}
		}
	}
	return edges
}

// inSight reports whether nothing but ghosts covers a point.
func (r *ruler) inSight(point math3d.Vec3) bool {
	ray := r.doc.Camera.RayAt(r.project(point), r.in.Bounds())
	ray.Far = 0.999 * point.Sub(ray.Origin).Len() // short of the point's own surface
	_, covered := r.doc.Scene.PickWith(ray, engine.Filter{Caps: r.doc.Options.Caps, Accept: isSolid})
	return !covered
}

// all returns the measurements, and last the one that is under way, which ends at the cursor.
func (r *ruler) all() [][2]snap {
	if r.start.Node == nil {
		return r.measured
	}
	return append(slices.Clip(r.measured), [2]snap{r.start, cmp.Or(r.snapped, r.start)})
}

func (r *ruler) draw(c *hud.Canvas) {
	if s := r.snapped; s.Node != nil && s.kind != onFace {
		c.Disc(hud.Faded(hud.Accent, 150), r.project(s.Point), snapRadius)
		r.drawDot(c, s.Point)
	}
	for _, ends := range r.all() {
		r.drawDistance(c, hud.Accent, ends[0].now(), ends[1].now())
	}
}

// card describes the last measurement, and lists the others.
func (r *ruler) card(inUse bool) card {
	all := r.all()
	if len(all) == 0 && !inUse {
		return nil
	}
	if len(all) == 0 {
		return card{heading("Measure", nil), hint("Click two points; Shift keeps from snapping")}
	}
	rows := card{heading("Measure", nil)}
	for i, ends := range slices.Backward(all) {
		from, to := ends[0].now(), ends[1].now()
		distance := row("distance", number(to.Sub(from).Len()))
		if i < len(r.measured) {
			remove := func() { r.measured = slices.DeleteFunc(r.measured, func(other [2]snap) bool { return other == ends }) }
			distance.Parts = append(distance.Parts, hud.Widget{Icon: closeIcon, Color: hud.Dim, Tip: "Remove", Click: remove})
		}
		rows = append(rows, distance)
		if i == len(all)-1 {
			rows = append(rows, row("  from "+ends[0].kind.String(), triple(from)), row("  to "+ends[1].kind.String(), triple(to)), row("  span", triple(to.Sub(from))))
		}
	}
	return append(rows, button("Clear", false, r.clear))
}
