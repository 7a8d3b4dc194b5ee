package gltf

import (
	"encoding/json"
	"math"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/render"
)

const punctual = schema.Punctual

var lightKinds = map[string]render.LightKind{"directional": render.DirectionalLight, "point": render.PointLight, "spot": render.SpotLight}

// readLights reads the file's list of lights.
func (l *loader) readLights() {
	var e struct{ Lights []json.RawMessage }
	extension(l.doc.Extensions, punctual, &e)
	for i, text := range e.Lights {
		l.lights = append(l.lights, l.readLight(i, text))
	}
}

// readLight returns nil for a light of an unknown type.
func (l *loader) readLight(i int, text json.RawMessage) *render.Light {
	defer fail.In("light", i)
	o := l.object(item{lightList, i}, text)
	var name string
	o.get("type", &name)
	kind, ok := lightKinds[name]
	if !ok {
		o.src.Warn("lights of type %q are not supported, and are left out", name)
		return nil
	}
	light := &render.Light{Kind: kind}
	o.read("color", color(&light.Color), 1)
	o.Number("intensity", &light.Intensity, positive, 1)
	if kind != render.DirectionalLight {
		o.Number("range", &light.Range, positive, 0)
	}
	if spot := o.child("spot"); kind == render.SpotLight {
		coneAngle := func(v float64) float32 { return min(positive(v), math.Pi/2) }
		spot.Number("outerConeAngle", &light.OuterCone, nonzero(coneAngle), math.Pi/4)
		spot.Number("innerConeAngle", &light.InnerCone, coneAngle, 0)
		light.InnerCone = min(light.InnerCone, max(light.OuterCone, 0))
	}
	return light
}
