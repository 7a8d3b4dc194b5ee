package gltf

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/render"
)

// An object is a JSON object in a material, a light or a camera: the items whose numbers pointers
// can drive. Reading a number also makes it a property. A missing object has only defaults.
// It is the reader's [schema.Object].
type object struct {
	*itemReader
	path    string // to its members, as in a JSON pointer
	members map[string]json.RawMessage
}

// An itemReader is what the objects of one item share.
type itemReader struct {
	*loader
	properties map[string]*property // nil unless a pointer drives the item
	maps       []*render.Map
}

func (l *loader) object(of item, text json.RawMessage) object {
	o := object{itemReader: &itemReader{loader: l, properties: l.driven[of]}}
	if text != nil {
		fail.On(inFileTerms(json.Unmarshal(text, &o.members)))
	}
	return o
}

// get decodes a member, if it is there, over the default in dst.
func (o object) get(name string, dst any) {
	if text := o.members[name]; text != nil {
		if err := json.Unmarshal(text, dst); err != nil {
			fail.With("%s%w", strings.ReplaceAll(o.path+name, "/", "."), inFileTerms(err))
		}
	}
}

func (o object) child(name string) object {
	c := object{itemReader: o.itemReader, path: o.path + name + "/"}
	o.get(name, &c.members)
	return c
}

func (o object) extension(name string) object {
	e := o.child("extensions").child(strings.ToLower(name))
	e.path = o.path + "extensions/" + name + "/"
	return e
}

func (o object) exists() bool   { return o.members != nil }
func (o object) animated() bool { return o.properties != nil }

// Shows reports whether a factor has an effect, or may get one from an animation.
func (o object) Shows(factor float32) bool {
	return factor != 0 && factor != model.AlmostZero || o.animated()
}

// read sets a property from a number or a list of them. Those that are missing are fallback.
func (o object) read(name string, p *property, fallback float64) {
	value := slices.Repeat([]float64{fallback}, len(p.numbers))
	if len(value) == 1 {
		o.get(name, &value[0])
	} else {
		var given []float64
		o.get(name, &given)
		copy(value, given)
	}
	if set(p, value); o.animated() {
		o.charge(channelBytes)
		o.properties[o.path+name] = p
	}
}

func (o object) Number(name string, dst *float32, limit func(float64) float32, fallback float64) {
	o.read(name, numbers(limit, dst), fallback)
}

func (o object) Color(name string, dst *render.Color, fallback float64, _ *render.Map) {
	o.read(name, color(dst), fallback)
}

// Factor is Number for one that multiplies a texture, beside which the renderer would take 0 for 1.
func (o object) Factor(name string, dst *float32, limit func(float64) float32, fallback float64, texture string, _ *render.Map) {
	if o.members[texture] != nil {
		limit = nonzero(limit)
	}
	o.Number(name, dst, limit, fallback)
}
