package spatial

import "github.com/facet/facet/math3d"

// Encloses reports whether p is inside the tree's triangles, which should form closed surfaces,
// or is on one to within rounding. Shells may overlap, hold hollows, or be inside out.
//
// It counts how often a ray from p leaves and enters. Where the ray meets an edge or a vertex
// exactly, which would count twice, another ray is tried.
func (o *Octree) Encloses(p math3d.Vec3) bool {
	slack := o.tree.Slack(p)
	if !p.IsFinite() || !o.Bounds().Grow(slack).Contains(p) {
		return false
	}
	if _, on := o.ClosestPoint(math3d.Identity(), p, slack); on {
		return true
	}
	var room [16]Hit
	// Multiples of these irrational numbers, wrapped to [-1, 1], never repeat a direction.
	step, across := math3d.V2(0.75487767, 0.5698403), math3d.Vec2{}
	for range 64 {
		across = across.Add(step)
		across = across.Sub(math3d.V2(float32(2*int(across.X)), float32(2*int(across.Y))))
		winding, clean := 0, true
		for _, hit := range o.All(room[:0], math3d.Ray{Origin: p, Direction: math3d.V3(across.X, across.Y, 1)}, RayOptions{}) {
			if winding++; hit.Front {
				winding -= 2
			}
			clean = clean && min(hit.Barycentric.X, hit.Barycentric.Y, hit.Barycentric.Z) > 0
		}
		if clean {
			return winding != 0
		}
	}
	return false
}
