package engine

import "github.com/facet/facet/math3d"

// A Ray is a half line in the world, or a stretch of one.
type Ray struct {
	// Direction may have any length but zero.
	Origin, Direction math3d.Vec3
	// Near and Far limit the distance of hits from the origin. A Far of zero is no limit.
	Near, Far float32
}

// Line returns the ray's whole line, with distance as its parameter, to meet planes and lines with.
func (r Ray) Line() math3d.Line3 {
	return math3d.Line3{Origin: r.Origin, Direction: r.Direction.Normalize()}
}
