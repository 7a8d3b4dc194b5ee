package app

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

type octreeMode int

const (
	noOctree    octreeMode = iota
	octreeLevel            // the cells at one depth, and the leaves above it
	octreeRay              // the cells that the last pick searched
	octreeModes
)

// An octreeView shows the cells of the meshes' octrees.
type octreeView struct {
	*session
	selection *selection
	mode      octreeMode
	depth     int
	cellCount
}

// maxCells is about where more lines would only fill the picture.
const maxCells = 20_000

var depthColors = [...]color.NRGBA{
	{240, 82, 92, 255}, {255, 150, 60, 255}, {240, 214, 70, 255}, {110, 220, 100, 255},
	{60, 214, 214, 255}, {90, 150, 255, 255}, {190, 120, 255, 255}, {255, 120, 200, 255},
}

func (o *octreeView) nextMode() { o.mode = (o.mode + 1) % octreeModes }

func (o *octreeView) deepen(by int) {
	if o.mode == octreeLevel && (by < 0 || o.deeper) {
		o.depth = max(min(o.depth, o.deepest)+by, 0)
	}
	o.mode = octreeLevel
}

// cellCount describes the cells that are drawn.
type cellCount struct {
	cells, deepest int
	deeper         bool // some have children that are not drawn
}

func (o *octreeView) String() string {
	cells := plural(o.cells, "cell")
	if o.cells == maxCells {
		cells = "the first " + cells
	}
	switch {
	case o.mode == octreeLevel:
		return fmt.Sprintf("depth %d, %s; PgUp and PgDn", o.deepest, cells)
	case o.selection.ray == engine.Ray{}:
		return "click, then orbit to see the ray's cells"
	}
	return "the last pick searched " + cells
}

// addCells draws the cells of the selected nodes' octrees, or with no selection of all.
func (o *octreeView) addCells(level, onTop lines) {
	o.cellCount = cellCount{}
	pick, length := o.selection.ray, o.selection.rayLength
	if o.mode == noOctree || o.mode == octreeRay && pick == (engine.Ray{}) {
		return
	}
	far := cmp.Or(length, math.MaxFloat32)
	selected := map[*engine.Node]bool{}
	for _, p := range o.selection.parts {
		selected[p.Node] = true
	}
	for n := range shownNodes(o.doc.Scene.Root()) {
		_, worldFromMesh := n.PosedMesh()
		if o.mode == octreeRay {
			if meshFromWorld, ok := worldFromMesh.Inverse(); ok {
				ray := math3d.Ray{Origin: pick.Origin, Direction: pick.Direction}.Transform(meshFromWorld)
				n.Octree().WalkRay(ray, far, func(c spatial.Cell) { o.addCell(onTop, c, worldFromMesh) })
			}
		} else if len(o.selection.parts) == 0 || selected[n] || o.selection.ids.holds(setup.Whole(n)) {
			n.Octree().Walk(func(c spatial.Cell) bool {
				descend := c.Depth < o.depth && c.Triangles == 0
				if !descend {
					o.addCell(level, c, worldFromMesh)
				}
				return descend && o.cells < maxCells
			})
		}
	}
	if o.mode == octreeRay {
		length = cmp.Or(length, o.doc.extent.Center().Sub(pick.Origin).Len()+o.doc.size())
		onTop.add(hud.Bright, pick.Origin, pick.Line().At(length))
	}
}

func (o *octreeView) addCell(l lines, c spatial.Cell, worldFromMesh math3d.Mat4) {
	if o.cells == maxCells {
		return
	}
	o.cellCount = cellCount{o.cells + 1, max(o.deepest, c.Depth), o.deeper || c.Triangles == 0}
	for corner := range 8 {
		for _, along := range [...]int{1, 2, 4} {
			if corner&along == 0 {
				from, to := c.Bounds.Corner(corner), c.Bounds.Corner(corner|along)
				l.add(depthColors[c.Depth%len(depthColors)], worldFromMesh.Point(from), worldFromMesh.Point(to))
			}
		}
	}
}
