package gltf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/math3d"
)

const instancing = "EXT_mesh_gpu_instancing"

// instancing returns the attributes of a node's instances, or nil, and how many they claim.
func (l *loader) instancing(in *gltf.Node) (gltf.PrimitiveAttributes, int) {
	var e struct{ Attributes gltf.PrimitiveAttributes }
	if !extension(in.Extensions, instancing, &e) || len(e.Attributes) == 0 {
		return nil, 0
	}
	defer fail.In(instancing)
	count := 0
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		count = cmp.Or(count, l.accessor(e.Attributes[name]).Count)
	}
	return e.Attributes, count
}

// addInstances gives n a child of the same name for each instance, and returns them. Without
// instancing it returns n itself.
func (l *loader) addInstances(n *engine.Node, in *gltf.Node) []*engine.Node {
	attributes, count := l.instancing(in)
	if attributes == nil {
		return []*engine.Node{n}
	}
	defer fail.In(instancing)
	if _, ok := attributes["_COLOR_0"]; ok {
		l.src.Warn("the colors of instances (_COLOR_0) are not supported, and are ignored")
	}
	v := vertexReader{loader: l, count: count}
	positions := attribute[math3d.Vec3](&v, attributes, "TRANSLATION", vec3)
	rotations := attribute[math3d.Quat](&v, attributes, "ROTATION", vec4Fraction)
	scales := attribute[math3d.Vec3](&v, attributes, "SCALE", vec3)
	var instances []*engine.Node
	for i := range count {
		l.charge(nodeBytes)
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
		fail.On(n.Add(instance))
		instances = append(instances, instance)
	}
	return instances
}
