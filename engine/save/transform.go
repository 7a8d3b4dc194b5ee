package save

import (
	"math"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

// place gives out the transform of n, and returns the index of the node that its parent is to hold.
// glTF allows no shear in one node, so a sheared one gets a parent that turns and stretches it.
func (w *writer) place(n *engine.Node, out *gltf.Node) int {
	m := n.Matrix()
	if w.needs[n].moved || !isSheared(m) { // a clip would end the shear
		setTransform(out, n.Position(), n.Rotation(), n.Scale())
		if n.Position().IsFinite() {
			out.Translation[0], out.Translation[1], out.Translation[2] = n.PrecisePosition()
		}
		return w.nodes[n]
	}
	outer, inner := unshear(m)
	_, turn, _ := inner.Decompose()
	setTransform(out, math3d.Vec3{}, turn, math3d.V3(1, 1, 1))
	parent := &gltf.Node{Children: []int{w.nodes[n]}}
	position, rotation, scale := outer.Decompose()
	setTransform(parent, position, rotation, scale)
	return add(&w.doc.Nodes, parent)
}

func widen(numbers []float32) []float64 {
	return mapped(numbers, func(v float32) float64 { return float64(finite(v)) })
}

func setTransform(n *gltf.Node, position math3d.Vec3, rotation math3d.Quat, scale math3d.Vec3) {
	copy(n.Translation[:], widen(floatsOf([]math3d.Vec3{position})))
	copy(n.Rotation[:], widen(floatsOf([]math3d.Quat{rotation.Normalize()})))
	copy(n.Scale[:], widen(floatsOf([]math3d.Vec3{scale})))
	if n.Scale == [3]float64{} { // the gltf package would take it for unset; as a float32, this is 0
		n.Scale[0] = 1e-50
	}
}

func axesOf(m math3d.Mat4) (axes [3]fmath.Vec3) {
	for i := range axes {
		axes[i] = fmath.Widen(math3d.V3(m[4*i], m[4*i+1], m[4*i+2]))
	}
	return axes
}

// isSheared reports whether the axes are further from square than a file's rounding explains.
func isSheared(m math3d.Mat4) bool {
	axes := axesOf(m)
	x, y, z := axes[0].Normalize(), axes[1].Normalize(), axes[2].Normalize()
	return max(math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))) > 1e-4
}

// unshear splits m into outer × inner, where outer has square axes and inner is a rotation. That is a
// singular value decomposition by Hestenes's method: pairs of axes are turned until all are square.
func unshear(m math3d.Mat4) (outer, inner math3d.Mat4) {
	const sweeps = 8 // each at least doubles the digits that are right
	axes, turned := axesOf(m), axesOf(math3d.Identity())
	for step := range 3 * sweeps {
		i, k := step%3, (step+1)%3
		sin, cos := fmath.Sincos(fmath.Atan2(2*axes[i].Dot(axes[k]), axes[i].Dot(axes[i])-axes[k].Dot(axes[k])) / 2)
		if math.Abs(sin) > cos { // the smaller of the two turns that would do, which swaps no axes
			sin, cos = -math.Copysign(cos, sin), math.Abs(sin)
		}
		for _, v := range []*[3]fmath.Vec3{&axes, &turned} {
			v[i], v[k] = v[i].Scale(cos).Add(v[k].Scale(sin)), v[k].Scale(cos).Sub(v[i].Scale(sin))
		}
	}
	outer, inner = m, math3d.Identity()
	for i := range axes {
		a, t := axes[i].Narrow(), turned[i].Narrow()
		outer[4*i], outer[4*i+1], outer[4*i+2] = a.X, a.Y, a.Z
		inner[i], inner[4+i], inner[8+i] = t.X, t.Y, t.Z
	}
	return outer, inner
}
