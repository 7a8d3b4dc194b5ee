package gltf

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A vertexReader reads the attributes of one primitive.
type vertexReader struct {
	*loader
	count int      // vertices in the file
	kept  []uint32 // those in use, or nil for all
}

// attribute returns the named attribute of the vertices in use, or nil if it is missing or empty.
// A T must be made of just the element's float32s.
func attribute[T any](v *vertexReader, all gltf.PrimitiveAttributes, name string, s elementType) []T {
	return readAttribute(v, all, name, func(i int) []T { return regroup[T](v.floats(i, s)) })
}

func readAttribute[T any](v *vertexReader, all gltf.PrimitiveAttributes, name string, read func(int) []T) []T {
	i, ok := all[name]
	if !ok {
		return nil
	}
	defer fail.In(name)
	if count := v.accessor(i).Count; count == 0 {
		return nil
	} else if count != v.count {
		fail.With("accessor %d has %d elements, where the other attributes have %d", i, count, v.count)
	}
	if v.kept != nil {
		return gather(v.loader, read(i), v.kept)
	}
	return read(i)
}

// gather returns the values at the places, which must be in range.
func gather[T any](l *loader, values []T, places []uint32) []T {
	l.charge(int64(len(places)) * int64(unsafe.Sizeof(*new(T))))
	out := make([]T, len(places))
	for i, place := range places {
		l.src.Poll(i)
		out[i] = values[place]
	}
	return out
}

func (v *vertexReader) morphTarget(all gltf.PrimitiveAttributes, g *geometry) render.MorphTarget {
	t := render.MorphTarget{Positions: attribute[math3d.Vec3](v, all, gltf.POSITION, vec3)}
	if g.Normals != nil {
		t.Normals = attribute[math3d.Vec3](v, all, gltf.NORMAL, vec3Fraction)
	}
	if g.Tangents != nil {
		t.Tangents = attribute[math3d.Vec3](v, all, gltf.TANGENT, vec3Fraction)
	}
	for _, name := range []string{gltf.TEXCOORD_0, gltf.TEXCOORD_1, gltf.COLOR_0} {
		if _, ok := all[name]; ok {
			v.src.Warn("morph targets of %s are not supported, and are ignored", name)
		}
	}
	return t
}

// influences reads the sets of joints and weights, and returns how many joints they need.
func (v *vertexReader) influences(all gltf.PrimitiveAttributes) (sets [][]render.Influence, needed int) {
	for {
		number := strconv.Itoa(len(sets))
		joints := readAttribute(v, all, "JOINTS_"+number, func(i int) [][4]uint32 { return regroup[[4]uint32](v.integers(i, vec4)) })
		weights := attribute[[4]float32](v, all, "WEIGHTS_"+number, vec4Fraction)
		if len(joints) == 0 || len(weights) == 0 {
			break
		}
		v.charge(int64(len(joints)) * int64(unsafe.Sizeof(render.Influence{})))
		set := make([]render.Influence, len(joints))
		for i := range set {
			v.src.Poll(i)
			for k, w := range weights[i] {
				// A joint without weight may be anything, and exporters leave rubbish there.
				if w > 0 && w <= math.MaxFloat32 {
					set[i].Joints[k], set[i].Weights[k] = uint16(min(joints[i][k], math.MaxUint16)), w
					needed = max(needed, int(set[i].Joints[k]))
				}
			}
		}
		sets = append(sets, set)
	}
	if len(sets) == 0 {
		return nil, 0
	}
	v.normalize(sets)
	return sets, needed + 1
}

// normalize makes each vertex's weights add up to 1. One with none follows the first joint.
func (l *loader) normalize(sets [][]render.Influence) {
	for i := range sets[0] {
		l.src.Poll(i)
		var sum float64
		for _, set := range sets {
			for _, w := range set[i].Weights {
				sum += float64(w)
			}
		}
		if sum == 0 {
			sets[0][i].Weights[0] = 1
			continue
		}
		for _, set := range sets {
			for k, w := range set[i].Weights {
				set[i].Weights[k] = float32(float64(w) / sum)
			}
		}
	}
}
