package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
)

// paths gives, for each property that a channel can drive, the element type of its accessor.
var paths = map[string]struct {
	path engine.Path
	elementType
}{
	"translation": {engine.PositionPath, vec3},
	"rotation":    {engine.RotationPath, vec4Fraction},
	"scale":       {engine.ScalePath, vec3},
	"weights":     {engine.WeightsPath, elementType{kind: gltf.AccessorScalar, fraction: true}},
	"visible":     {engine.VisiblePath, scalar}, // only by a pointer
}

var interpolations = map[string]engine.Interpolation{
	"": engine.Linear, "LINEAR": engine.Linear, "STEP": engine.Step, "CUBICSPLINE": engine.Cubic,
}

// readAnimation keeps even a clip that drives nothing in this scene, so that clips have the file's numbers.
func (l *loader) readAnimation(i int) *engine.Animation {
	defer fail.In("animation", i)
	in := l.doc.Animations[i]
	clip := &engine.Animation{Name: in.Name}
	for k := range in.Channels {
		l.addChannel(clip, in, k)
	}
	return clip
}

// errNotAnimatable is the error of a channel whose target is unknown.
var errNotAnimatable = errors.New("it names no property that can be animated")

func (l *loader) addChannel(clip *engine.Animation, in *animation, k int) {
	defer fail.In("channel", k)
	c := &in.Channels[k]
	switch property, known := paths[c.Target.Path]; {
	case hasExtension(c.Target.Extensions, animationPointer):
		pointer := c.Target.pointer()
		l.src.Optional(fmt.Sprintf("the %s %q is ignored", animationPointer, pointer), func() { l.addPointerChannel(clip, in, c.Sampler, pointer) })
	case !known || property.path == engine.VisiblePath:
		if len(c.Target.Extensions) == 0 { // an extension has had its warning
			l.src.Warn("animations of %q are not supported, and are ignored", c.Target.Path)
		}
	case c.Target.Node != nil:
		l.addNodeChannel(clip, in, c.Sampler, *c.Target.Node, c.Target.Path)
	}
}

// addNodeChannel drives one of the paths, or one morph weight, as in "weights/2".
func (l *loader) addNodeChannel(clip *engine.Animation, in *animation, sampler, node int, name string) {
	name, element, single := strings.Cut(name, "/")
	property, ok := paths[name]
	if !ok || single && property.path != engine.WeightsPath {
		fail.On(errNotAnimatable)
	}
	placements, width := at(l.placed, node, "node"), property.kind.Components()
	if len(placements) == 0 {
		return
	}
	if property.path == engine.WeightsPath {
		if placements[0].mesh == nil || placements[0].mesh.targets == 0 {
			return
		}
		width = placements[0].mesh.targets
	}
	c := engine.Channel{Path: property.path}
	if single {
		l.readKeys(&c, in, sampler, scalar, 1)
		c.Values = l.amongWeights(c.Values, element, width)
	} else {
		l.readKeys(&c, in, sampler, property.elementType, width)
	}
	if len(c.Times) == 0 {
		return
	}
	for _, p := range placements {
		nodes := []*engine.Node{p.node}
		if c.Path == engine.WeightsPath {
			nodes = p.meshNodes
		}
		l.charge(int64(max(len(nodes), 1)) * (channelBytes + 4*int64(width)))
		for _, c.Node = range nodes {
			clip.Channels = append(clip.Channels, c)
		}
	}
}

// amongWeights returns the keys of one morph weight as keys of all, with the others left alone.
func (l *loader) amongWeights(values []float32, element string, width int) []float32 {
	k, err := strconv.Atoi(element)
	if err != nil || k < 0 || k >= width {
		fail.On(errNotAnimatable)
	}
	l.charge(4 * int64(len(values)) * int64(width))
	all := slices.Repeat([]float32{float32(math.NaN())}, len(values)*width)
	for i, v := range values {
		all[i*width+k] = v
	}
	return all
}

// readKeys fills in the curve of sampler i, whose values have width numbers. It leaves one that
// cannot be played without times.
func (l *loader) readKeys(c *engine.Channel, in *animation, i int, s elementType, width int) {
	sampler := at(in.Samplers, i, "sampler")
	var known bool
	if c.Interpolation, known = interpolations[sampler.Interpolation]; !known {
		l.src.Warn("the interpolation %q is not supported, and its channels are ignored", sampler.Interpolation)
		return
	}
	c.Times, c.Values = l.floats(sampler.Input, scalar), l.floats(sampler.Output, s)
	if len(c.Times) == 0 || len(c.Values) == 0 {
		c.Times, c.Values = nil, nil
		return
	}
	if c.Interpolation == engine.Cubic {
		width *= 3
	}
	if needed := int64(len(c.Times)) * int64(width); int64(len(c.Values)) != needed {
		fail.With("its %d keys need %d numbers, and accessor %d has %d", len(c.Times), needed, sampler.Output, len(c.Values))
	}
	if !l.rising.get(sampler.Input, func(int) bool { return rises(c.Times) }) {
		l.src.Warn("the times of some animation channels do not rise, and those are ignored")
		c.Times = nil
	}
}

// rises reports whether the times are finite and in order.
func rises(times []float32) bool {
	finite := !slices.ContainsFunc(times, func(t float32) bool { return !(t >= -math.MaxFloat32 && t <= math.MaxFloat32) })
	return finite && slices.IsSorted(times)
}
