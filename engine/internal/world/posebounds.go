package world

import (
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A poseBounder bounds any pose of a mesh without a look at its vertices. A skinned vertex is a
// weighted mean of where its joints alone would take it, so it is within the union of their boxes.
type poseBounder struct {
	joints  []jointBox   // in order
	targets []math3d.Box // around each morph target's offsets
	rigid   bool         // some primitive follows no joint
	// The range of the sums of a vertex's weights, which should all be 1. The least is negative if
	// any weight is.
	leastSum, greatestSum float32
}

// A jointBox holds the vertices at rest that a joint moves.
type jointBox struct {
	joint int
	box   math3d.Box
}

func (r *poseBounder) measure(mesh *render.Mesh) {
	*r = poseBounder{joints: r.joints[:0], targets: r.targets[:0], leastSum: 1, greatestSum: 1}
	var boxes []math3d.Box
	for _, p := range mesh.Primitives {
		for i, target := range p.Targets {
			if i == len(r.targets) {
				r.targets = append(r.targets, math3d.Box{})
			}
			for _, offset := range target.Positions {
				r.targets[i] = r.targets[i].Extend(offset)
			}
		}
		if slices.ContainsFunc(p.Influences, func(set []render.Influence) bool { return len(set) > 0 }) {
			boxes = r.addInfluences(boxes, p)
		} else {
			r.rigid = true
		}
	}
	for joint, box := range boxes {
		if !box.IsEmpty() {
			r.joints = append(r.joints, jointBox{joint, box})
		}
	}
}

// addInfluences extends each joint's box by the primitive's vertices that it moves.
func (r *poseBounder) addInfluences(boxes []math3d.Box, p *render.Primitive) []math3d.Box {
	for i, position := range p.Positions {
		var sum float32
		for _, set := range p.Influences {
			for k := 0; k < 4 && i < len(set); k++ {
				joint, weight := int(set[i].Joints[k]), set[i].Weights[k]
				if weight == 0 {
					continue
				}
				for joint >= len(boxes) {
					boxes = append(boxes, math3d.EmptyBox())
				}
				boxes[joint], sum = boxes[joint].Extend(position), sum+weight
				if weight < 0 {
					r.leastSum = -1
				}
			}
		}
		r.leastSum, r.greatestSum = min(r.leastSum, sum), max(r.greatestSum, sum)
	}
	return boxes
}

// bounds returns a box around what [render.Mesh.Deform] makes of a mesh with the given bounds at
// rest. It reports false if only the vertices can tell, or Deform would fail.
func (r *poseBounder) bounds(joints []math3d.Mat4, weights []float32, rest math3d.Box) (box math3d.Box, ok bool) {
	var morph math3d.Box
	for i := range min(len(weights), len(r.targets)) {
		morph = minkowskiSum(morph, scaled(r.targets[i], weights[i]))
	}
	morph = morph.Grow(rounding(rest) + rounding(morph))
	box = math3d.EmptyBox()
	if len(joints) > 0 {
		for _, j := range r.joints {
			if j.joint >= len(joints) {
				return box, false
			}
			moved := minkowskiSum(j.box, morph).Transform(joints[j.joint])
			if !moved.Min.Add(moved.Max).IsFinite() {
				return box, false
			}
			box = box.Union(moved)
		}
		box = scaled(box, r.leastSum).Union(scaled(box, r.greatestSum))
	}
	if len(joints) == 0 || r.rigid {
		box = box.Union(minkowskiSum(rest, morph))
	}
	box = box.Grow(rounding(box))
	return box, r.leastSum >= 0 && box.Min.IsFinite() && box.Max.IsFinite()
}

func minkowskiSum(a, b math3d.Box) math3d.Box {
	return math3d.Box{Min: a.Min.Add(b.Min), Max: a.Max.Add(b.Max)}
}

func scaled(b math3d.Box, factor float32) math3d.Box {
	return math3d.EmptyBox().Extend(b.Min.Scale(factor)).Extend(b.Max.Scale(factor))
}
