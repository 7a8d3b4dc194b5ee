package app

import (
	"image"
	"image/color"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A highlight marks parts through whatever covers them. It renders them alone, in a scene of its own,
// so that a new selection needs no new picture of the model.
type highlight struct {
	renderer engine.Renderer
	parts    []part
	surfaces surfaceSet
	scene    *engine.Scene
	view     view        // of the model, when alone was drawn
	alone    image.NRGBA // the parts' normals, and transparent elsewhere
}

// update brings the picture of the parts in line with that of the model.
func (h *highlight) update(s *session, parts []part, shown *picture) {
	if h.view.scene != shown.view.scene || h.view.edits != shown.view.edits || !slices.Equal(h.parts, parts) {
		h.parts, h.surfaces = slices.Clone(parts), surfacesOf(parts...)
		h.scene = sceneOf(s.doc, h.surfaces)
	} else if h.view == shown.view && h.alone.Rect == shown.image.Rect {
		return
	}
	h.view = shown.view
	resize(&h.alone, shown.image.Rect.Size())
	h.renderer.Options = render.Options{
		Shading: render.Normals, Samples: 1, Background: render.Solid, Caps: h.view.options.Caps, Threads: h.view.options.Threads,
	}
	if h.renderer.Render(s.ctx, &h.alone, h.scene, h.view.camera) != nil { // the model's own picture reports it
		clear(h.alone.Pix)
	}
}

// isGhost reports whether a pixel of the ID buffer shows one.
func (d *document) isGhost(id render.SurfaceID) bool {
	n := d.Scene.Node(id.Instance)
	return n != nil && part{Node: n, Primitive: max(int(id.Primitive), 0)}.Ghosted()
}

// sceneOf returns a scene with what shows of some surfaces, as they are posed and cut now.
func sceneOf(d *document, surfaces surfaceSet) *engine.Scene {
	scene := engine.NewScene()
	scene.Sections = d.Scene.Sections
	for n := range shownNodes(d.Scene.Root()) {
		var chosen []*render.Primitive
		mesh, worldFromMesh := n.PosedMesh()
		for _, p := range setup.Primitives(n) {
			if surfaces.holds(p) && !p.Hidden() {
				chosen = append(chosen, mesh.Primitives[p.Primitive])
			}
		}
		if len(chosen) == 0 {
			continue
		}
		if len(chosen) < len(mesh.Primitives) {
			mesh = &render.Mesh{Primitives: chosen}
		}
		copied := engine.NewNode("", mesh)
		copied.SetMatrix(worldFromMesh)
		_ = scene.Add(copied) // a new node makes no cycle
	}
	return scene
}

// draw outlines the parts, and shades them in where something else covers them.
func (h *highlight) draw(s *session, c *hud.Canvas, parts []part, shown *picture, paint color.NRGBA) {
	h.update(s, parts, shown)
	size, full, ahead := h.alone.Rect.Size(), s.in.Size, h.view.camera.Forward()
	corner := func(x, y int) image.Point { return image.Pt(x*full.X/size.X, y*full.Y/size.Y) }
	stamp := c.Stamp(paint, 1.1)
	last, covered := render.SurfaceID{Instance: -1}, false // neighbors mostly show one surface
	for y := 1; y < size.Y; y++ {
		above, row := h.alone.Pix[(y-1)*h.alone.Stride:], h.alone.Pix[y*h.alone.Stride:]
		for x := 1; x < size.X; x++ {
			inside := row[4*x+3] > 0
			if inside != (row[4*x-1] > 0) || inside != (above[4*x+3] > 0) {
				stamp(corner(x, y))
			}
			if !inside || !shown.hasIDs {
				continue
			}
			if id := shown.buffers.IDs[y*size.X+x]; !samePrimitive(id, last) {
				last, covered = id, id.Instance >= 0 && !h.surfaces.holds(s.doc.partOf(id)) && !s.doc.isGhost(id)
			}
			if covered {
				facing := math3d.V3(float32(row[4*x])-128, float32(row[4*x+1])-128, float32(row[4*x+2])-128).Dot(ahead)
				c.Wash(hud.Faded(paint, uint8(40+0.8*max(facing, -facing))), image.Rectangle{corner(x, y), corner(x+1, y+1)})
			}
		}
	}
}

// drawSilhouette stamps the pixel corners where surfaces end in front of something else. What only
// covers them gets no halo.
func (d *document) drawSilhouette(b *render.Buffers, surfaces surfaceSet, stamp func(image.Point)) {
	ends := func(inside, outside int) bool {
		if !surfaces.holds(d.partOf(b.IDs[inside])) || surfaces.holds(d.partOf(b.IDs[outside])) {
			return false
		}
		// Surfaces that touch differ in depth by about as much as either does from pixel to pixel.
		slope := func(at, next int) float32 {
			if uint(next) >= uint(len(b.IDs)) || b.IDs[at].Instance < 0 || !samePrimitive(b.IDs[at], b.IDs[next]) {
				return 0
			}
			return max(b.Depth[at]-b.Depth[next], b.Depth[next]-b.Depth[at])
		}
		step, gap := outside-inside, b.Depth[outside]-b.Depth[inside]
		slack := slope(inside, inside-step) + slope(outside, outside+step) + b.Depth[inside]/float32(b.Height)
		return gap > 2*slack
	}
	borders := func(i, j int) bool { return !samePrimitive(b.IDs[i], b.IDs[j]) && (ends(i, j) || ends(j, i)) }
	for y := 1; y < b.Height; y++ {
		above, row := b.IDs[(y-1)*b.Width:][:b.Width], b.IDs[y*b.Width:][:b.Width]
		for x := 1; x < len(row); x++ {
			if samePrimitive(row[x], row[x-1]) && samePrimitive(row[x], above[x]) {
				continue
			}
			if i := y*b.Width + x; borders(i, i-1) || borders(i, i-b.Width) {
				stamp(image.Pt(x, y))
			}
		}
	}
}

func samePrimitive(a, b render.SurfaceID) bool {
	return a.Instance == b.Instance && a.Primitive == b.Primitive
}

// drawTriangle marks a hit's triangle, on and beside the pixels that show it.
func (s *session) drawTriangle(c *hud.Canvas, shown *picture, h engine.Hit, fill, stroke color.NRGBA, width float32) {
	if h.Node == nil || h.Cap || h.Topology != render.Triangles || !shown.hasIDs {
		return
	}
	var polygon []math3d.Vec2
	for _, corner := range s.frustum().ClipPolygon(nil, s.doc.cutBySections(h.Surface().Corners)) {
		polygon = append(polygon, s.project(corner))
	}
	b, size := &shown.buffers, s.in.Size
	id := render.SurfaceID{Instance: h.Node.ID(), Primitive: int32(h.Primitive), Triangle: int32(h.Triangle)}
	c.Mask = func(p image.Point) bool {
		i := p.Y*b.Height/size.Y*b.Width + p.X*b.Width/size.X
		for _, near := range [...]int{i, i - 1, i + 1, i - b.Width, i + b.Width} {
			if uint(near) < uint(len(b.IDs)) && b.IDs[near] == id {
				return true
			}
		}
		return false
	}
	if fill.A > 0 {
		c.Fill(fill, polygon)
	}
	c.Stroke(stroke, width, polygon...)
	c.Mask = nil
}

// lacksCorners reports whether a hit lies on no triangle, line or point, as those on caps and splats do.
func lacksCorners(h engine.Hit) bool {
	if h.Topology != render.Points {
		return h.Cap
	}
	mesh := h.Node.Mesh()
	return mesh != nil && h.Primitive < len(mesh.Primitives) && mesh.Primitives[h.Primitive].Splats != nil
}

// currentPoint returns where a hit's point is now, after any move or pose.
func currentPoint(h engine.Hit) math3d.Vec3 {
	if corners := h.Surface().Corners; !lacksCorners(h) && corners != (math3d.Triangle{}) { // else it has been hidden
		return corners.At(h.Barycentric)
	}
	return h.Point
}

func (s *session) drawDot(c *hud.Canvas, point math3d.Vec3) {
	if s.frustum().Contains(point) {
		c.Disc(hud.Dark, s.project(point), 4.5)
		c.Disc(hud.Bright, s.project(point), 3)
	}
}

// drawDistance draws the line between two points, with its length.
func (s *session) drawDistance(c *hud.Canvas, paint color.NRGBA, from, to math3d.Vec3) {
	shownFrom, shownTo, ok := s.frustum().ClipSegment(from, to)
	if !ok {
		return
	}
	p, q := s.project(shownFrom), s.project(shownTo)
	c.Stroke(hud.Dark, 4, p, q)
	c.Stroke(paint, 2, p, q)
	s.drawDot(c, from)
	s.drawDot(c, to)
	c.Label(number(to.Sub(from).Len()), p.Lerp(q, 0.5))
}
