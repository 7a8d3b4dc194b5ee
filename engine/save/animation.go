package save

import (
	"fmt"
	"math"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var interpolations = map[engine.Interpolation]gltf.Interpolation{engine.Step: gltf.InterpolationStep, engine.Cubic: gltf.InterpolationCubicSpline}

// A curve is a channel on its way into a clip. Each of its values has width numbers.
type curve struct {
	engine.Channel
	clip  *gltf.Animation
	width int
}

func (w *writer) addAnimation(clip *engine.Animation) {
	out := &gltf.Animation{Name: clip.Name}
	for _, c := range clip.Channels {
		values := len(c.Times)
		if c.Interpolation == engine.Cubic {
			values *= 3
		}
		if c.Node != nil && values > 0 && len(c.Values) > 0 && len(c.Values)%values == 0 { // any other does nothing
			w.addChannel(curve{c, out, len(c.Values) / values})
		}
	}
	if out.Channels == nil {
		w.warn("clip %q is left out, since it drives nothing that is saved", clip.Name)
		return
	}
	add(&w.doc.Animations, out)
}

func (w *writer) addChannel(c curve) {
	node, saved := w.nodes[c.Node]
	switch {
	case c.Path == engine.PropertyPath:
		w.addPropertyChannel(c)
	case !saved:
	case c.Path == engine.PositionPath && c.width == 3:
		w.drive(c, w.addValues(c.Values, 3), gltf.AnimationChannelTarget{Node: &node, Path: gltf.TRSTranslation})
	case c.Path == engine.ScalePath && c.width == 3:
		w.drive(c, w.addValues(c.Values, 3), gltf.AnimationChannelTarget{Node: &node, Path: gltf.TRSScale})
	case c.Path == engine.RotationPath && c.width == 4:
		w.drive(c, w.addRotations(c), gltf.AnimationChannelTarget{Node: &node, Path: gltf.TRSRotation})
	case c.Path == engine.WeightsPath:
		w.addWeightChannels(c, node)
	case c.Path == engine.VisiblePath && c.width == 1 && w.doc.Nodes[node].Extensions[visibility] != nil:
		var visible []byte
		for key := range slices.Chunk(c.Values, len(c.Values)/len(c.Times)) { // a spline's value is between its tangents
			visible = append(visible, byte(unit(key[len(key)/2])+0.5))
		}
		c.Interpolation = engine.Step
		w.drive(c, w.addAccessor(visible, gltf.ComponentUbyte, 1, gltf.TargetNone), w.pointer("/nodes/%d/extensions/%s/visible", node, visibility))
	}
}

// drive adds a channel whose values are in an accessor.
func (w *writer) drive(c curve, values int, target gltf.AnimationChannelTarget) {
	times := shared(w, c.Times, "times", func() int {
		rising := mapped(c.Times, func(t float32) float32 { return max(t, 0) })
		for i := 1; i < len(rising); i++ { // glTF allows no two keys at one time
			rising[i] = max(rising[i], math.Nextafter32(rising[i-1], math.MaxFloat32))
		}
		return w.addBounded(rising, 1, gltf.TargetNone)
	})
	sampler := add(&c.clip.Samplers, &gltf.AnimationSampler{Input: times, Output: values, Interpolation: interpolations[c.Interpolation]})
	add(&c.clip.Channels, &gltf.AnimationChannel{Sampler: sampler, Target: target})
}

// pointer returns a target of KHR_animation_pointer. For its path, see [pointerPath].
func (w *writer) pointer(format string, args ...any) gltf.AnimationChannelTarget {
	target := gltf.AnimationChannelTarget{Path: gltf.TRSWeights}
	w.extend(&target.Extensions, schema.AnimationPointer, object{"pointer": fmt.Sprintf(format, args...)})
	return target
}

func (w *writer) addValues(values []float32, width int) int {
	return shared(w, values, fmt.Sprint("values of ", width), func() int { return w.addFloats(values, width, gltf.TargetNone) })
}

// addRotations gives the keys of a rotation the length 1, unless a spline's tangents are made for them.
func (w *writer) addRotations(c curve) int {
	if c.Interpolation == engine.Cubic {
		return w.addValues(c.Values, 4)
	}
	return shared(w, c.Values, "rotations", func() int {
		var keys []math3d.Quat
		for q := range slices.Chunk(c.Values, 4) {
			keys = append(keys, math3d.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Normalize())
		}
		return w.addFloats(floatsOf(keys), 4, gltf.TargetNone)
	})
}

// addWeightChannels drives all of a node's weights at once if it can, and otherwise one by one.
func (w *writer) addWeightChannels(c curve, node int) {
	targets, isNaN := w.targetsOf(w.doc.Nodes[node]), func(v float32) bool { return math.IsNaN(float64(v)) }
	if c.width == targets && !slices.ContainsFunc(c.Values, isNaN) {
		w.drive(c, w.addValues(c.Values, 1), gltf.AnimationChannelTarget{Node: &node, Path: gltf.TRSWeights})
		return
	}
	for k := range min(c.width, targets) {
		var column []float32
		for value := range slices.Chunk(c.Values, c.width) {
			column = append(column, value[k])
		}
		if !slices.ContainsFunc(column, isNaN) {
			w.drive(c, w.addValues(column, 1), w.pointer("/nodes/%d/weights/%d", node, k))
		}
	}
}

func (w *writer) addPropertyChannel(c curve) {
	t, loaded := c.Node.Data.(schema.Target)
	if !loaded || c.width > 4 {
		w.warn("the animation of the program's own property %q is not saved", c.Node.Name)
		return
	}
	for _, i := range w.indices[t.Item] {
		list := "cameras"
		switch t.Item.(type) {
		case *render.Light:
			list = "extensions/" + schema.Punctual + "/lights"
		case *render.Material:
			list = "materials"
			if !w.materials[i].hasTextureOf(t.Path) {
				continue
			}
		}
		w.drive(c, w.addValues(c.Values, c.width), w.pointer("/%s/%d/%s", list, i, t.Path))
	}
}
