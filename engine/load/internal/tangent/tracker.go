package tangent

import "github.com/facet/facet/render"

// A Tracker keeps made tangents in step with a map's transform that a clip drives.
type Tracker struct {
	jobs []*job
}

// Update makes the tangents anew if the transform has turned or stretched. It is slow for large
// meshes, and free for the usual clip, which only slides a map along.
func (t *Tracker) Update() {
	for _, j := range t.jobs {
		if shapeOf(j.guide) != j.shape {
			j.orient(func(n int, do func(start, end int)) { do(0, n) })
			j.deliver()
		}
	}
}

// shapeOf returns the part of a map's transform that tangents depend on.
func shapeOf(m *render.Map) render.UVTransform {
	if m.Transform == nil {
		return render.UVTransform{}
	}
	return render.UVTransform{Rotation: m.Transform.Rotation, Scale: m.Transform.Scale}
}
