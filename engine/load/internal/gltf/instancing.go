package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

const instancing = "EXT_mesh_gpu_instancing"

// instancing returns the attributes of a node's instances, or nil, and how many they claim.
func (l *loader) instancing(in *gltf.Node) (gltf.PrimitiveAttributes, int, error) {
	var e struct{ Attributes gltf.PrimitiveAttributes }
	if _, err := extension(in.Extensions, instancing, &e); err != nil || len(e.Attributes) == 0 {
		return nil, 0, err
	}
	a, err := l.accessor(e.Attributes[slices.Min(slices.Collect(maps.Keys(e.Attributes)))])
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", instancing, err)
	}
	return e.Attributes, a.Count, nil
}

// addInstances gives n a child of the same name for each instance, and returns them. Without
// instancing it returns n itself.
func (l *loader) addInstances(n *engine.Node, in *gltf.Node) ([]*engine.Node, error) {
	attributes, count, err := l.instancing(in)
	if err != nil || attributes == nil {
		return []*engine.Node{n}, err
	}
	if _, ok := attributes["_COLOR_0"]; ok {
		l.src.Warn("the colors of instances (_COLOR_0) are not supported, and are ignored")
	}
	v := vertexReader{loader: l, count: count}
	positions := attribute[math3d.Vec3](&v, attributes, "TRANSLATION", vec3)
	rotations := attribute[math3d.Quat](&v, attributes, "ROTATION", vec4Fraction)
	scales := attribute[math3d.Vec3](&v, attributes, "SCALE", vec3)
	if v.err != nil {
		return nil, v.err
	}
	var instances []*engine.Node
	for i := range count {
		if err := l.charge(nodeBytes); err != nil {
			return nil, err
		}
		instance := engine.NewNode(in.Name, nil)
		if positions != nil {
			instance.SetPosition(positions[i])
		}
		if rotations != nil {
			instance.SetRotation(rotations[i].Normalize())
		}
		if scales != nil {
			instance.SetScale(scales[i])
		}
		if err := n.Add(instance); err != nil {
			return nil, err
		}
		instances = append(instances, instance)
	}
	return instances, nil
}
