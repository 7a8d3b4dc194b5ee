package app

import (
	"image/color"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var openEdgeColor, flippedFaceColor = color.NRGBA{255, 64, 56, 255}, color.NRGBA{226, 84, 255, 255}

func (a *app) toggleInspection() {
	if a.shift() {
		a.showFaults = !a.showFaults
		a.showInspection = a.showInspection || a.showFaults
	} else {
		a.showInspection, a.showFaults = !a.showInspection, false
	}
}

// inspect takes in a finished inspection, or starts one if it is wanted and the shapes are at rest.
func (a *app) inspect() {
	changing := a.playing && a.Clip != nil || a.gesture.move != nil
	if j := a.inspecting; j.finished() {
		a.inspection, a.inspecting = j.value, nil // it fails only by being canceled
		a.updateHelpers()
	} else if a.showInspection && a.inspection == nil && j == nil && !changing {
		a.inspecting = start(a.ctx, a.window.Wake, a.Scene.Inspect)
	}
}

func (a *app) inspectionRows() []hud.Row {
	in := a.inspection
	switch {
	case !a.showInspection:
		return nil
	case in == nil && a.inspecting == nil:
		return []hud.Row{hud.Heading("Inspection waits while things move")}
	case in == nil:
		return []hud.Row{hud.Heading("Inspecting…")}
	}
	heading, volume := "Watertight", number(in.Volume)
	if !in.Watertight {
		heading = "Not watertight"
	}
	if in.OpenEdges > 0 && in.Volume == 0 {
		volume = "none, being open"
	}
	fault := func(label string, count int, paint color.NRGBA) hud.Row {
		if count == 0 {
			paint = hud.Bright
		}
		return hud.Row{Label: label, Text: grouped(count), Color: paint}
	}
	rows := []hud.Row{
		hud.Heading(heading),
		row("size", "%s", dimensions(in.Size)),
		row("area", "%s", number(in.Area)),
		row("volume", "%s", volume),
		row("shells", "%s", grouped(in.Shells)),
		fault("open edges", in.OpenEdges, openEdgeColor),
		fault("flipped faces", in.FlippedFaces, flippedFaceColor),
		fault("non-manifold", in.NonManifoldEdges, hud.Accent),
	}
	if in.OpenEdges+in.FlippedFaces > 0 && !a.showFaults {
		rows = append(rows, row("Shift+R", "mark them"))
	}
	return rows
}

// faultMarks returns primitives that lie over the open edges and the flipped faces. Sections do not
// cut helpers, so they are cut here.
func (a *app) faultMarks(in *engine.Inspection) []*render.Primitive {
	edges := a.newLines(2.5, 0.004)
	for from, to := range in.Open() {
		shows := true
		for i := 0; i < len(a.Scene.Sections) && shows; i++ {
			from, to, shows = a.Scene.Sections[i].ClipSegment(from, to)
		}
		if shows {
			edges.add(openEdgeColor, from, to)
		}
	}
	faces := &render.Primitive{Material: &render.Material{
		BaseColor: render.SRGB(flippedFaceColor), Unlit: true, DoubleSided: true, DepthOffset: 0.001,
	}}
	for t := range in.Flipped() {
		for polygon := a.cutBySections(t); len(polygon) > 2; polygon = polygon[:len(polygon)-1] {
			faces.Positions = append(faces.Positions, polygon[0], polygon[len(polygon)-2], polygon[len(polygon)-1])
		}
	}
	return []*render.Primitive{edges.Primitive, faces}
}

func dimensions(size math3d.Vec3) string {
	return number(size.X) + " × " + number(size.Y) + " × " + number(size.Z)
}
