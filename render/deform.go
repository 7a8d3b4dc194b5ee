package render

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// Deform makes dst a copy of m that is morphed by weights, one for each target, and then, unless
// joints is empty, moved by the joints that influence each vertex. It reuses the memory of an
// earlier result in dst, which shares all that does not bend with m, and needs no [Mesh.Changed].
func (m *Mesh) Deform(dst *Mesh, joints []math3d.Mat4, weights []float32) error {
	c := m.summarize()
	if err := errors.Join(c.err, m.check(false)); err != nil {
		return err
	}
	if dst == m || len(c.skins) != len(m.Primitives) {
		return fmt.Errorf("mesh %q is deformed into itself, or has changed without notice", m.Name)
	}
	if dst.rest == nil {
		dst.Primitives = nil // they may share their memory with anything
	}
	dst.Name, dst.rest = m.Name, m
	dst.version++
	for len(dst.Primitives) < len(m.Primitives) {
		dst.Primitives = append(dst.Primitives, new(Primitive))
	}
	dst.Primitives = dst.Primitives[:len(m.Primitives)]

	for i, p := range m.Primitives {
		q, s := dst.Primitives[i], &c.skins[i]
		*q = Primitive{
			Topology: p.Topology, Indices: p.Indices, UVs: p.UVs, Sizes: p.Sizes, Splats: p.Splats, Material: p.Material,
			Colors: p.Colors, MixColorsInSRGB: p.MixColorsInSRGB,
			Positions: paddedCopy(q.Positions, p.Positions),
			Normals:   paddedCopy(q.Normals, p.Normals),
			Tangents:  paddedCopy(q.Tangents, p.Tangents),
		}
		for k := range min(len(p.Targets), len(weights)) {
			q.morph(&p.Targets[k], weights[k])
		}
		if len(joints) == 0 || len(s.weights) == 0 {
			continue
		}
		if int(s.lastJoint) >= len(joints) || s.vertices != len(q.Positions) {
			return fmt.Errorf("mesh %q, primitive %d: %d vertices follow joints up to %d, but there are %d vertices and %d joints",
				m.Name, i, s.vertices, s.lastJoint, len(q.Positions), len(joints))
		}
		moveVertices(s, joints, q.Positions, q.Normals, q.Tangents)
	}
	return nil
}

// paddedCopy copies src, with room for a kernel to run past its end.
func paddedCopy[T any](dst, src []T) []T {
	return append(slices.Grow(dst[:0], len(src)+lanes.Widest), src...)
}

func (p *Primitive) morph(t *MorphTarget, weight float32) {
	if weight == 0 {
		return
	}
	addVectors(p.Positions, t.Positions, weight)
	addVectors(p.Normals, t.Normals, weight)
	for i, d := range t.Tangents[:min(len(t.Tangents), len(p.Tangents))] {
		p.Tangents[i] = p.Tangents[i].Add(math3d.V4(d.X, d.Y, d.Z, 0).Scale(weight))
	}
}

func addVectors(dst, src []math3d.Vec3, weight float32) {
	if len(dst) == 0 || len(src) == 0 {
		return
	}
	to, from := unsafe.Slice(&dst[0].X, 3*len(dst)), unsafe.Slice(&src[0].X, 3*len(src))
	whole := len(to) &^ (lanes.Widest - 1)
	addScaled(to[:whole], from, weight)
	addScaledLanes(to[whole:], from[whole:], weight)
}

//lanes:kernel addScaled
func addScaledLanes(dst, src []float32, weight float32) {
	for i := range lanes.Each(len(dst)) {
		dst[i] += float32(src[i] * weight)
	}
}

// A skin is a primitive's influences in rows: each vertex's first joint, then each one's second...
type skin struct {
	joints           []int32
	weights          []float32
	vertices, stride int
	lastJoint        int32
}

func newSkin(p *Primitive) skin {
	s := skin{vertices: len(p.Positions), stride: (len(p.Positions) + lanes.Widest - 1) &^ (lanes.Widest - 1)}
	for _, set := range p.Influences {
		if len(set) == 0 {
			continue
		}
		first := len(s.joints)
		s.joints, s.weights = append(s.joints, make([]int32, 4*s.stride)...), append(s.weights, make([]float32, 4*s.stride)...)
		for i, in := range set {
			for k, weight := range in.Weights {
				if at := first + k*s.stride + i; weight != 0 { // exporters leave any joint beside a zero
					s.joints[at], s.weights[at] = int32(in.Joints[k]), weight
					s.lastJoint = max(s.lastJoint, s.joints[at])
				}
			}
		}
	}
	return s
}

//lanes:kernel moveVertices
func moveVerticesLanes(s *skin, joints []math3d.Mat4, positions, normals []math3d.Vec3, tangents []math3d.Vec4) {
	for i := range lanes.Each(s.vertices) {
		var m raster.Rows
		for row := 0; row < len(s.weights); row += s.stride {
			if weight := s.weights[row+i]; lanes.Any(weight != 0) {
				joint := raster.RowsOf(&joints[s.joints[row+i]], math3d.Vec3{})
				sum := raster.Rows{X: m.X.Add(joint.X.Scale(weight)), Y: m.Y.Add(joint.Y.Scale(weight)), Z: m.Z.Add(joint.Z.Scale(weight))}
				m = lanes.Select(weight != 0, sum, m)
			}
		}
		positions[i] = m.Point(positions[i])
		if len(normals) > 0 {
			forNormals := m.ForNormals()
			n := forNormals.Vector(normals[i])
			normals[i] = n.Scale(1 / lanes.Sqrt(lanes.Max(n.Dot(n), 1e-36)))
		}
		if len(tangents) > 0 {
			t := m.Vector(tangents[i].XYZ())
			tangents[i] = math3d.Vec4{X: t.X, Y: t.Y, Z: t.Z, W: tangents[i].W}
		}
	}
}
