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
func (l *loader) addInstances(n *engine.Node, in *gltf.Node) []*engine.Node {
	attributes, count := l.instancing(in)
	if attributes == nil {
		return []*engine.Node{n}
	}
	defer fail.In(instancing)
	v := vertexReader{loader: l, count: count}
	positions := attribute[math3d.Vec3](&v, attributes, "TRANSLATION", vec3)
	rotations := attribute[math3d.Quat](&v, attributes, "ROTATION", vec4Fraction)
	scales := attribute[math3d.Vec3](&v, attributes, "SCALE", vec3)
	colors := attribute[render.Color](&v, attributes, "_COLOR_0", rgba)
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
	if colors != nil {
		l.tinted = append(l.tinted, tintedInstances{*in.Mesh, instances, colors})
	}
	return instances
}

// tintedInstances have colors of their own, as three.js writes them.
type tintedInstances struct {
	mesh   int
	nodes  []*engine.Node
	colors []render.Color
}

// tint gives each instance a copy of its mesh's material, which must be complete, in its color.
func (l *loader) tint(t tintedInstances) {
	const materialBytes = 2048 // with what the renderer makes of it
	mesh, primitives := l.meshes[t.mesh], l.doc.Meshes[t.mesh].Primitives
	if len(primitives) == 0 {
		return
	}
	own := mesh.Primitives[0].Material
	if len(mesh.variants) > 0 || l.driven[item{"materials", *cmp.Or(primitives[0].Material, new(-1))}] != nil ||
		slices.ContainsFunc(mesh.Primitives, func(p *render.Primitive) bool { return p.Material != own }) {
		l.src.Warn("the colors of instances are ignored where a mesh has several materials, or one that a clip drives")
		return
	}
	var copies cache[render.Color, *render.Material]
	for i, n := range t.nodes {
		n.SetMaterial(copies.get(t.colors[i], func(c render.Color) *render.Material {
			l.charge(materialBytes)
			m, base := new(*own), own.BaseColor
			scaled := func(a, b float32) float32 { return model.Unit(a * b) }
			m.BaseColor = render.Color{R: scaled(base.R, c.R), G: scaled(base.G, c.G), B: scaled(base.B, c.B), A: scaled(base.A, c.A)}
			m.BaseColor, m.Placeholder = model.BaseColor(m.BaseColor), false
			return m
		}))
	}
}
