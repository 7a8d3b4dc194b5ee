package save

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var modes = [...]gltf.PrimitiveMode{render.Triangles: gltf.PrimitiveTriangles, render.Lines: gltf.PrimitiveLines, render.Points: gltf.PrimitivePoints}

// A part is a primitive as one node shows it.
type part struct {
	*render.Primitive
	material savedMaterial
	mappings []mapping
	// madeTangents says that its tangents differ between variants, so that no file has given them.
	madeTangents bool
}

// A mapping gives a primitive another material in some variants.
type mapping struct {
	Material int   `json:"material"`
	Variants []int `json:"variants"`
}

// findVariants notes the meshes of each variant. It tries them on a copy, as the scene must not change.
func (w *writer) findVariants() {
	if w.variants = w.scene.Root().Variants(); w.variants == nil {
		return
	}
	clone := w.scene.Root().Clone()
	nodes, copies := slices.Collect(w.scene.Root().All()), slices.Collect(clone.All())
	for v, name := range w.variants {
		_ = clone.UseVariant(name) // it has them all
		for i, n := range nodes {
			if mesh := copies[i].Mesh(); mesh != n.Mesh() {
				if w.otherMeshes[n] == nil {
					w.otherMeshes[n] = make([]*render.Mesh, len(w.variants))
				}
				w.otherMeshes[n][v] = mesh
			}
		}
	}
}

// addMesh returns the mesh of a node under a tint, or nil if nothing of it shows.
func (w *writer) addMesh(n *engine.Node, tint render.Color) *int {
	var parts []part
	mesh, key := n.Mesh(), fmt.Sprintf("%p", n.Mesh())
	for k, p := range mesh.Primitives {
		if n.Override(k).Hidden && !w.OnlyVisible {
			w.warn("the hidden primitives of node %q are left out", n.Name)
		}
		if !n.Override(k).Hidden && p.Len() > 0 {
			shown := w.partOf(n, k, tint)
			parts, key = append(parts, shown), fmt.Sprint(key, " ", k, shown.material, shown.mappings)
		}
	}
	return w.meshes.get(key, func() *int {
		out, targets := &gltf.Mesh{Name: mesh.Name}, 0
		for _, p := range parts {
			targets = max(targets, len(p.Targets))
		}
		for _, p := range parts {
			if primitive := w.primitive(p, targets); primitive != nil {
				out.Primitives = append(out.Primitives, primitive)
			}
		}
		if out.Primitives == nil {
			return nil
		}
		if len(mesh.TargetNames) > 0 {
			out.Extras = object{"targetNames": mesh.TargetNames}
		}
		return new(add(&w.doc.Meshes, out))
	})
}

func (w *writer) partOf(n *engine.Node, k int, tint render.Color) part {
	materialOf := func(p *render.Primitive) savedMaterial {
		o := n.Override(k)
		if p.Splats != nil {
			if o.Tint.Tinted(tint) != (render.Color{}) {
				w.warn("the tints of splats are not saved")
			}
			return savedMaterial{index: noMaterial}
		}
		return w.material(materialKey{cmp.Or(o.Material, n.Material(), p.Material), o.Tint.Tinted(tint), len(p.Colors) > 0})
	}
	p := part{Primitive: n.Mesh().Primitives[k]}
	p.material = materialOf(p.Primitive)
	for v, mesh := range w.otherMeshes[n] {
		if mesh == nil {
			continue
		}
		if len(mesh.Primitives) != len(n.Mesh().Primitives) || mesh.Validate() != nil || mesh.Bounds() != n.Mesh().Bounds() || mesh.Primitives[k].Len() != p.Len() {
			w.warn("variant %q changes the shape of node %q, which is not saved", w.variants[v], n.Name)
			continue
		}
		other := mesh.Primitives[k]
		p.madeTangents = p.madeTangents || !slices.Equal(other.Tangents, p.Tangents)
		m := materialOf(other)
		if m.index == p.material.index {
			continue
		}
		if m.index == noMaterial {
			m.index = add(&w.materials, object{})
		}
		i := slices.IndexFunc(p.mappings, func(known mapping) bool { return known.Material == m.index })
		if i < 0 {
			i = add(&p.mappings, mapping{Material: m.index})
		}
		p.mappings[i].Variants, p.material.uvSets = append(p.mappings[i].Variants, v), max(p.material.uvSets, m.uvSets)
	}
	return p
}

// primitive returns nil if no element is left. All primitives of a mesh must have its count of targets.
func (w *writer) primitive(p part, targets int) *gltf.Primitive {
	out := &gltf.Primitive{Mode: modes[p.Topology], Attributes: gltf.PrimitiveAttributes{}}
	if p.Splats != nil {
		w.addSplats(out, p.Primitive)
	} else if indices := drawnIndices(p.Primitive); indices == nil || len(indices) > 0 {
		if indices != nil {
			out.Indices = new(shared(w, indices, "indices", func() int { return w.addIndices(indices) }))
		}
		w.addVertices(out.Attributes, p)
	} else {
		return nil
	}
	out.Attributes[gltf.POSITION] = w.addPositions(p.Positions)
	for k := range targets {
		var t render.MorphTarget
		if k < len(p.Targets) {
			t = p.Targets[k]
		}
		if len(t.Positions) == 0 { // a target needs some attribute
			t.Positions = make([]math3d.Vec3, len(p.Positions))
		}
		target := gltf.PrimitiveAttributes{gltf.POSITION: w.addPositions(t.Positions)}
		if _, ok := out.Attributes[gltf.NORMAL]; ok {
			setAttribute(w, target, gltf.NORMAL, t.Normals, unchanged)
		}
		if _, ok := out.Attributes[gltf.TANGENT]; ok {
			setAttribute(w, target, gltf.TANGENT, t.Tangents, unchanged)
		}
		out.Targets = append(out.Targets, target)
	}
	if p.material.index != noMaterial {
		out.Material = &p.material.index
	}
	if p.mappings != nil {
		w.extend(&out.Extensions, schema.Variants, object{"mappings": p.mappings})
	}
	return out
}

// drawnIndices returns a primitive's indices, less the elements that are not drawn because a vertex is
// not finite. Nil stands for all vertices in order.
func drawnIndices(p *render.Primitive) []uint32 {
	corners := 3 - int(p.Topology)
	if !slices.ContainsFunc(p.Positions, func(v math3d.Vec3) bool { return !v.IsFinite() }) && (p.Indices != nil || len(p.Positions)%corners == 0) {
		return p.Indices
	}
	indices := []uint32{}
	for i := range p.Len() {
		if c, drawn := finiteCorners(p, i); drawn {
			indices = append(indices, c[:corners]...)
		}
	}
	return indices
}

func (w *writer) addPositions(positions []math3d.Vec3) int {
	return shared(w, positions, gltf.POSITION, func() int { return w.addBounded(floatsOf(positions), 3, gltf.TargetArrayBuffer) })
}

// setAttribute adds an attribute unless it is empty. Valid brings a value into the range that glTF demands.
func setAttribute[T any](w *writer, all gltf.PrimitiveAttributes, name string, values []T, valid func(T) T) {
	if len(values) > 0 {
		all[name] = shared(w, values, name, func() int { return addAttribute(w, mapped(values, valid)) })
	}
}

func unchanged[T any](v T) T { return v }

// direction returns v at length 1, with the same bits if it is that long already.
func direction(v math3d.Vec3) math3d.Vec3 {
	if math.Abs(float64(v.Len())-1) < 1e-5 {
		return v
	}
	if unit := v.Normalize(); unit.IsFinite() && unit != (math3d.Vec3{}) {
		return unit
	}
	return math3d.V3(0, 0, 1)
}

func (w *writer) addVertices(all gltf.PrimitiveAttributes, p part) {
	if slices.ContainsFunc(p.Normals, func(n math3d.Vec3) bool { return n.Len() > 0 }) {
		setAttribute(w, all, gltf.NORMAL, p.Normals, direction)
		if !p.madeTangents {
			setAttribute(w, all, gltf.TANGENT, p.Tangents, func(t math3d.Vec4) math3d.Vec4 {
				d := direction(math3d.V3(t.X, t.Y, t.Z))
				return math3d.V4(d.X, d.Y, d.Z, float32(math.Copysign(1, float64(t.W))))
			})
		}
	}
	for set, uvs := range p.UVs {
		if len(uvs) == 0 && (set < p.material.uvSets || len(p.UVs[1]) > 0) {
			uvs = make([]math3d.Vec2, len(p.Positions))
		}
		setAttribute(w, all, fmt.Sprint("TEXCOORD_", set), uvs, unchanged)
	}
	setAttribute(w, all, gltf.COLOR_0, p.Colors, unitColor)
	for set, influences := range slices.DeleteFunc(slices.Clone(p.Influences), func(set []render.Influence) bool { return len(set) == 0 }) {
		all[fmt.Sprint("JOINTS_", set)] = shared(w, influences, "joints", func() int {
			joints := make([]uint16, 0, 4*len(influences))
			for _, in := range influences {
				joints = append(joints, in.Joints[:]...)
			}
			return w.addShorts(joints, 4, gltf.TargetArrayBuffer)
		})
		all[fmt.Sprint("WEIGHTS_", set)] = shared(w, influences, "weights", func() int {
			return addAttribute(w, mapped(influences, func(in render.Influence) [4]float32 { return in.Weights }))
		})
	}
	if len(p.Sizes) > 0 {
		w.warn("sprites are saved as points")
	}
	if p.MixColorsInSRGB {
		w.warn("gradients that run in sRGB will run in linear light")
	}
}

func (w *writer) addSplats(out *gltf.Primitive, p *render.Primitive) {
	const prefix = schema.Splatting + ":"
	s, perSplat := p.Splats, len(p.Splats.Harmonics)/len(p.Positions)
	setAttribute(w, out.Attributes, prefix+"SCALE", s.Scales, math3d.Vec3.Abs)
	setAttribute(w, out.Attributes, prefix+"ROTATION", s.Rotations, math3d.Quat.Normalize)
	out.Attributes[prefix+"OPACITY"] = shared(w, s.Opacities, "opacities", func() int {
		opacities := mapped(s.Opacities, unit)
		for i := range opacities { // a splat that is not finite is not drawn, and the file cannot say so otherwise
			if !p.Positions[i].IsFinite() || !s.Scales[i].IsFinite() {
				opacities[i] = 0
			}
		}
		return addAttribute(w, opacities)
	})
	for k := range perSplat {
		degree := int(math.Sqrt(float64(k)))
		name := fmt.Sprintf("%sSH_DEGREE_%d_COEF_%d", prefix, degree, k-degree*degree)
		out.Attributes[name] = shared(w, s.Harmonics, name, func() int {
			column := make([]math3d.Vec3, len(p.Positions))
			for i := range column {
				column[i] = s.Harmonics[i*perSplat+k]
			}
			return addAttribute(w, column)
		})
	}
	e := object{"kernel": "ellipse", "colorSpace": "srgb_rec709_display"}
	if s.Antialiased {
		w.warn("glTF cannot say that splats were trained anti-aliased, so they will look a little bolder from afar")
	}
	if s.Linear {
		e["colorSpace"] = "lin_rec709_display"
	}
	if s.SortByDistance {
		e["sortingMethod"] = "cameraDistance"
	}
	w.extend(&out.Extensions, schema.Splatting, e)
}
