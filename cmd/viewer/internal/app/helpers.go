package app

import (
	"image/color"
	"math"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// helpers are the lines and marks that the viewer adds to a scene, so that surfaces can hide them.
type helpers struct {
	*session
	grid, axes bool
	octree     octreeView

	node  *engine.Node
	drawn helperState // what node shows
}

// helperState is all that decides what the helpers look like.
type helperState struct {
	grid, axes, section   bool
	octree                octreeMode
	depth, edits, choices int
	scale                 float32
	faults                *engine.Inspection
}

// update also draws the frame of a section and an inspection's faults, unless they are nil.
func (h *helpers) update(cut *math3d.Plane, faults *engine.Inspection) {
	state := helperState{grid: h.grid, axes: h.axes, section: cut != nil, octree: h.octree.mode, faults: faults}
	if state != (helperState{}) {
		state.edits, state.scale = h.doc.edits, h.in.Scale
	}
	if h.octree.mode != noOctree {
		state.depth, state.choices = h.octree.depth, h.octree.selection.choices
	}
	if state == h.drawn {
		return
	}
	h.doc.edit()
	h.drawn = state
	if state != (helperState{}) {
		h.drawn.edits = h.doc.edits // this edit is no reason for another
	}
	if h.node == nil {
		h.node = engine.NewNode("viewer", nil)
		h.node.SetHelper(true)
		_ = h.doc.Scene.Add(h.node) // a new node makes no cycle
	}
	thin, thick, onTop := h.newLines(1, 0.001), h.newLines(2, 0.002), h.newLines(1.5, 1)
	if h.grid {
		h.addGrid(thin)
	}
	if h.axes {
		for i, axis := range axes {
			thick.add(hud.Axes[i], math3d.Vec3{}, axis.Scale(h.doc.size()/2))
		}
	}
	if cut != nil {
		polygon := crossSection(*cut, h.doc.Scene.Bounds().Grow(h.doc.size()/50))
		for i, p := range polygon {
			thick.add(hud.Accent, p, polygon[(i+1)%len(polygon)])
		}
	}
	h.octree.addCells(thin, onTop)

	all := []*render.Primitive{thin.Primitive, thick.Primitive, onTop.Primitive}
	if state.faults != nil {
		all = append(all, h.faultMarks(state.faults)...)
	}
	h.node.SetMesh(&render.Mesh{Primitives: slices.DeleteFunc(all, func(p *render.Primitive) bool { return p.Len() == 0 })})
}

// lines is a primitive of colored lines in the making.
type lines struct{ *render.Primitive }

func (h *helpers) newLines(width, depthOffset float32) lines {
	return lines{&render.Primitive{Topology: render.Lines, Material: &render.Material{
		BaseColor: render.SRGB(color.White), Unlit: true, AlphaMode: render.Blend, Width: width * h.in.Scale, DepthOffset: depthOffset,
	}}}
}

func (l lines) add(paint color.NRGBA, from, to math3d.Vec3) {
	c := render.SRGB(paint)
	l.Positions, l.Colors = append(l.Positions, from, to), append(l.Colors, c, c)
}

// gridStep returns the side of the grid's squares: a power of ten, halved or doubled, that suits the model.
func (h *helpers) gridStep() float32 {
	rough := float64(h.doc.size()) / 8
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{5, 2} {
		if factor*step <= rough {
			return float32(factor * step)
		}
	}
	return float32(step)
}

// addGrid draws a disc of squares under the model, which fades toward its rim.
func (h *helpers) addGrid(l lines) {
	up, step := h.doc.Scene.Up, h.gridStep()
	u := math3d.V3(up.Y, up.Z, up.X).Abs()
	v := u.Cross(up).Abs()
	center := h.doc.extent.Center()
	floor := center.Dot(up) - h.doc.extent.Size().Dot(up.Abs())/2
	snap := func(axis math3d.Vec3) int { return int(math.Round(float64(center.Dot(axis) / step))) }
	radius, cu, cv := int(h.doc.size()/step)+1, snap(u), snap(v)
	at := func(i, j int) math3d.Vec3 {
		return up.Scale(floor).Add(u.Scale(float32(cu+i) * step)).Add(v.Scale(float32(cv+j) * step))
	}
	segment := func(i, j, toI, toJ, number int) {
		strength := 1 - math.Hypot(float64(i+toI), float64(j+toJ))/float64(2*radius)
		if number%5 != 0 {
			strength /= 2
		}
		if strength > 0 {
			l.add(color.NRGBA{150, 156, 168, uint8(min(255, 300*strength))}, at(i, j), at(toI, toJ))
		}
	}
	for i := -radius; i <= radius; i++ {
		for j := -radius; j < radius; j++ {
			segment(i, j, i, j+1, cu+i)
			segment(j, i, j+1, i, cv+i)
		}
	}
}
