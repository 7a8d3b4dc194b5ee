package gltf

import (
	"cmp"
	"maps"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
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
func (l *loader) addInstances(n *engine.Node, in *gltf.Node, mesh *render.Mesh) []*engine.Node {
	attributes, count := l.instancing(in)
	if attributes == nil {
		return []*engine.Node{n}
	}
	defer fail.In(instancing)
	v := vertexReader{loader: l, count: count}
	positions := attribute[math3d.Vec3](&v, attributes, "TRANSLATION", vec3)
	rotations := attribute[math3d.Quat](&v, attributes, "ROTATION", vec4Fraction)
	scales := attribute[math3d.Vec3](&v, attributes, "SCALE", vec3)
	colors := attribute[render.Color](&v, attributes, "_COLOR_0", rgba) // as three.js writes them
	blends := !slices.ContainsFunc(mesh.Primitives, func(p *render.Primitive) bool { return p.Material == nil || p.Material.AlphaMode != render.Blend })
	var tints cache[render.Color, bool]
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
		if colors != nil {
			const materialBytes = 2048 // what the renderer makes for each color of a primitive
			tints.get(colors[i], func(render.Color) bool {
				l.charge(materialBytes * int64(len(mesh.Primitives)))
				return true
			})
			instance.SetTint(tintOf(colors[i], blends))
		}
		fail.On(n.Add(instance))
		instances = append(instances, instance)
	}
	return instances
}

// tintOf returns the tint for an instance's color. Its alpha does not make an opaque material blend.
func tintOf(c render.Color, blends bool) render.Color {
	if !blends {
		c.A = 1
	}
	return model.BaseColor(render.Color{R: model.Unit(c.R), G: model.Unit(c.G), B: model.Unit(c.B), A: model.Unit(c.A)})
}
