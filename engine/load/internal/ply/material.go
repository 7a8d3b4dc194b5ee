package ply

import (
	"image"
	"math"
	"slices"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/splat"
	"github.com/facet/facet/render"
)

// colors collects the colors of one element's rows.
type colors struct {
	values []render.Color
	full   float32 // the value of white, or 0 if the values must tell
	varied bool

	minAlpha, maxAlpha float32
}

func rowColor(e *element, r *row) render.Color {
	c := render.RGB(float32(r.numbers[red]), float32(r.numbers[green]), float32(r.numbers[blue]))
	if k := e.kinds[alpha]; k.size > 0 {
		c.A = float32(r.numbers[alpha])
		if c.A > 255 {
			c.A /= 65535
		} else if c.A > 1 || !k.float {
			c.A /= 255
		}
		c.A = model.Unit(c.A)
	}
	return c
}

// splatColor returns the color of a Gaussian splat, averaged over all directions.
func splatColor(r *row) render.Color {
	channel := func(of role) float32 { return model.Unit(float32(0.5 + float64(splat.ConstantHarmonic*r.numbers[of]))) }
	return render.RGB(channel(splatRed), channel(splatGreen), channel(splatBlue))
}

func (c *colors) add(m *model.Model, e *element, r *row) {
	color := rowColor(e, r)
	if len(c.values) == 0 {
		c.minAlpha = color.A
		if e.kinds[red].size == 1 {
			c.full = 255
		}
	}
	c.values = model.Append(m, c.values, color)
	c.varied = c.varied || color != c.values[0]
	c.minAlpha, c.maxAlpha = min(c.minAlpha, color.A), max(c.maxAlpha, color.A)
}

// addOnce returns the index of the row's color, which is the last one's if they are equal.
func (c *colors) addOnce(m *model.Model, e *element, r *row) uint32 {
	if len(c.values) == 0 || c.values[len(c.values)-1] != rowColor(e, r) {
		c.add(m, e, r)
	}
	return uint32(len(c.values) - 1)
}

// translucent reports whether alpha is in use. Writers that have none to give may leave it at 0.
func (c *colors) translucent() bool { return c.maxAlpha > 0 && c.minAlpha < 1 }

// chooseColors gives a list its own colors or its vertices'. MeshLab writes both, whichever was
// painted, so those that vary win. It returns the ones it chose.
func (r *reader) chooseColors(l *model.List, own *colors) *colors {
	if len(own.values) > 0 && (own.varied || len(r.vertexColors.values) == 0) {
		r.model.DecodeColors(own.values, own.full)
		l.Colors.Values = own.values
		return own
	}
	l.Colors = model.Attribute[render.Color]{Values: r.vertexColors.values}
	return &r.vertexColors
}

// materials hands the rows' attributes to the model, and returns a material for each texture and
// then one for what has none.
func (r *reader) materials(images []*source.Image) []*render.Material {
	m := r.model
	m.DecodeColors(r.vertexColors.values, r.vertexColors.full)
	m.Faces.Normals.Values, m.Points.Normals.Values = r.normals, r.normals
	if m.Faces.UVs.Index == nil {
		m.Faces.UVs.Values = r.uvs
	}
	m.Points.Colors.Values = r.vertexColors.values
	faces, edges := r.chooseColors(&m.Faces, &r.faceColors), r.chooseColors(&m.Lines, &r.edgeColors)

	var plain *render.Material
	if faces.translucent() || edges.translucent() {
		plain = model.Material(model.White)
		plain.AlphaMode = render.Blend
	}
	var materials []*render.Material
	textured := map[image.Image]*render.Material{}
	for _, pending := range images {
		img := pending.Wait()
		if img == nil || len(m.Faces.UVs.Values) == 0 || len(m.Faces.Corners) == 0 {
			materials = append(materials, plain)
			continue
		}
		if textured[img] == nil {
			textured[img] = model.Material(model.White)
			textured[img].BaseColorMap.Texture = r.source.Share(&render.Texture{Image: img})
		}
		materials = append(materials, textured[img])
		// A scan's colors are the same paint as its texture, and would darken it twice.
		m.Faces.Colors = model.Attribute[render.Color]{}
	}
	return append(materials, plain)
}

// showIntensities colors a cloud in grays by the strength of its returns, if it has no colors or, as
// converters write for none, only black. Scanners agree on no range, so the grays span the cloud's
// own, but for the hundredth at each end, where reflectors and dropouts are.
func (r *reader) showIntensities() {
	m, c := r.model, &r.vertexColors
	if len(m.Points.Corners) == 0 || c.varied || len(c.values) > 0 && c.values[0] != (render.Color{A: c.values[0].A}) {
		return
	}
	var sample []float32
	for i := 0; i < len(r.intensities); i += 1 + len(r.intensities)>>16 {
		if math.Abs(float64(r.intensities[i])) <= math.MaxFloat32 {
			sample = append(sample, r.intensities[i])
		}
	}
	slices.Sort(sample)
	if len(sample) == 0 || sample[0] == sample[len(sample)-1] {
		return
	}
	low, high := sample[len(sample)/100], sample[len(sample)-1-len(sample)/100]
	*c = colors{full: 1}
	for _, value := range r.intensities {
		const darkest = 0.15 // which still shows a shape's shading
		gray := darkest + float32((1-darkest)*model.Unit((value-low)/(high-low)))
		c.values = model.Append(m, c.values, render.RGB(gray, gray, gray))
	}
}
