package model

import (
	"cmp"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// AlmostZero stands for a file's zero, in every format as in glTF.
const AlmostZero = schema.AlmostZero

// UVScale returns a file's scale of texture coordinates as a [render.UVTransform] holds it.
func UVScale(scale math3d.Vec2) math3d.Vec2 { return cmp.Or(scale, math3d.V2(AlmostZero, 0)) }

// BaseColor returns a file's base color as a [render.Material] holds it.
func BaseColor(c render.Color) render.Color { return cmp.Or(c, render.Color{R: AlmostZero}) }
