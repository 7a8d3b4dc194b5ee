package app

import (
	"image/color"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

var openEdgeColor, flippedFaceColor = color.NRGBA{255, 64, 56, 255}, color.NRGBA{226, 84, 255, 255}

// An inspector shows what --inspect reports.
type inspector struct {
	*session
	open, marks bool
	result      analysis[*engine.Inspection]
}

func (i *inspector) toggle() { i.open, i.marks = !i.open, false }

func (i *inspector) toggleMarks() { i.open, i.marks = i.open || !i.marks, !i.marks }

func (i *inspector) update() {
	if i.open {
		i.result.update(i.session, i.doc.Scene.Inspect)
	}
}

// faults returns the inspection whose faults are to be marked, or nil.
func (i *inspector) faults() *engine.Inspection {
	if !i.marks {
		return nil
	}
	return i.result.value
}

func (i *inspector) card() card {
	in := i.result.value
	if !i.open {
		return nil
	}
	if in == nil {
		return card{heading("Inspecting…", i.toggle), hint("This waits while parts move")}
	}
	title, volume := "Watertight", number(in.Volume)
	if !in.Watertight {
		title = "Not watertight"
	}
	if in.OpenEdges > 0 && in.Volume == 0 {
		volume = "none, being open"
	}
	fault := func(label string, count int, paint color.NRGBA) hud.Widget {
		w := row(label, grouped(count))
		if count > 0 {
			w.Parts[1].Color = paint
		}
		return w
	}
	rows := card{
		heading(title, i.toggle),
		row("size", dimensions(in.Size)),
		row("area", number(in.Area)),
		row("volume", volume),
		row("shells", grouped(in.Shells)),
		fault("open edges", in.OpenEdges, openEdgeColor),
		fault("flipped faces", in.FlippedFaces, flippedFaceColor),
		fault("non-manifold", in.NonManifoldEdges, hud.Accent),
	}
	if in.OpenEdges+in.FlippedFaces > 0 {
		rows = append(rows, button("Mark the faults", i.marks, i.toggleMarks))
	}
	return rows
}

// faultMarks returns primitives that lie over the open edges and the flipped faces. Sections do not
// cut helpers, so they are cut here.
func (h *helpers) faultMarks(in *engine.Inspection) []*render.Primitive {
	edges := h.newLines(2.5, 0.004)
	for from, to := range in.Open() {
		shows := true
		for i := 0; i < len(h.doc.Scene.Sections) && shows; i++ {
			from, to, shows = h.doc.Scene.Sections[i].ClipSegment(from, to)
		}
		if shows {
			edges.add(openEdgeColor, from, to)
		}
	}
	faces := &render.Primitive{Material: &render.Material{
		BaseColor: render.SRGB(flippedFaceColor), Unlit: true, DoubleSided: true, DepthOffset: 0.001,
	}}
	for t := range in.Flipped() {
		for polygon := h.doc.cutBySections(t); len(polygon) > 2; polygon = polygon[:len(polygon)-1] {
			faces.Positions = append(faces.Positions, polygon[0], polygon[len(polygon)-2], polygon[len(polygon)-1])
		}
	}
	return []*render.Primitive{edges.Primitive, faces}
}
