package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
)

// paths gives, for each property that a channel can drive, the shape of its accessor.
var paths = map[string]struct {
	path engine.Path
	shape
}{
	"translation": {engine.PositionPath, vec3},
	"rotation":    {engine.RotationPath, vec4Fraction},
	"scale":       {engine.ScalePath, vec3},
	"weights":     {engine.WeightsPath, shape{kind: gltf.AccessorScalar, fraction: true}},
}

var interpolations = map[string]engine.Interpolation{
	"": engine.Linear, "LINEAR": engine.Linear, "STEP": engine.Step, "CUBICSPLINE": engine.Cubic,
}

// readAnimations keeps every clip, even one that drives nothing in this scene, so that their
// numbers are the file's.
func (l *loader) readAnimations() error {
	for i, in := range l.doc.Animations {
		clip := &engine.Animation{Name: in.Name}
		for k := range in.Channels {
			if err := l.addChannel(clip, in, k); err != nil {
				return within("animation", i, within("channel", k, err))
			}
		}
		l.scene.Animations = append(l.scene.Animations, clip)
	}
	return nil
}

func (l *loader) addChannel(clip *engine.Animation, in *animation, k int) error {
	target := in.Channels[k].Target
	property, ok := paths[target.Path]
	if !ok && len(target.Extensions) == 0 { // an extension has had its warning
		l.src.Warn("animations of %q are not supported, and are ignored", target.Path)
	}
	if !ok || target.Node == nil {
		return nil
	}
	placements, err := at(l.placed, *target.Node, "node")
	if err != nil || len(placements) == 0 {
		return err
	}
	width := property.kind.Components()
	if property.path == engine.WeightsPath {
		if placements[0].mesh == nil || placements[0].mesh.targets == 0 {
			return nil
		}
		width = placements[0].mesh.targets
	}
	c := engine.Channel{Path: property.path}
	if err := l.readKeys(&c, in, in.Channels[k].Sampler, property.shape, width); err != nil || len(c.Times) == 0 {
		return err
	}
	for _, p := range placements {
		nodes := []*engine.Node{p.node}
		if c.Path == engine.WeightsPath {
			nodes = p.bodies
		}
		if err := l.charge(int64(max(len(nodes), 1)) * (channelBytes + 4*int64(width))); err != nil {
			return err
		}
		for _, c.Node = range nodes {
			clip.Channels = append(clip.Channels, c)
		}
	}
	return nil
}

// readKeys fills in the curve of sampler i, whose values have width numbers. It leaves one that
// cannot be played without times.
func (l *loader) readKeys(c *engine.Channel, in *animation, i int, s shape, width int) error {
	sampler, err := at(in.Samplers, i, "sampler")
	if err != nil {
		return err
	}
	var known bool
	if c.Interpolation, known = interpolations[sampler.Interpolation]; !known {
		l.src.Warn("the interpolation %q is not supported, and its channels are ignored", sampler.Interpolation)
		return nil
	}
	if c.Times, err = l.floats(sampler.Input, scalar); err != nil {
		return err
	}
	if c.Values, err = l.floats(sampler.Output, s); err != nil {
		return err
	}
	if c.Interpolation == engine.Cubic {
		width *= 3
	}
	if needed := int64(len(c.Times)) * int64(width); int64(len(c.Values)) != needed {
		return fmt.Errorf("its %d keys need %d numbers, and accessor %d has %d", len(c.Times), needed, sampler.Output, len(c.Values))
	}
	if ok, _ := l.rising.get(sampler.Input, func(int) (bool, error) { return rises(c.Times), nil }); !ok {
		l.src.Warn("the times of some animation channels do not rise, and those are ignored")
		c.Times = nil
	}
	return nil
}

// rises reports whether the times are finite and in order.
func rises(times []float32) bool {
	finite := !slices.ContainsFunc(times, func(t float32) bool { return !(t >= -math.MaxFloat32 && t <= math.MaxFloat32) })
	return finite && slices.IsSorted(times)
}
