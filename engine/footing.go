package engine

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A footing is what is under a character's feet. Its FaceNormal points up, and its Node is nil if
// there is nothing.
type footing struct {
	Surface
	gap   float32 // from the feet down to the surface's plane
	holds bool    // it is near and level enough to stand on
}

// findFooting returns the ground under the body's axis or, if that is lower, the rim that the feet
// rest on: the edge of a plank, a ledge or a grate's bar.
func (m *characterMove) findFooting() footing {
	middle := m.footingUnder(m.head, 0)
	// A ball a little narrower than the body finds the rim, and passes a wall's skirting board.
	knees, radius := m.capsule().A, m.radius*7/8
	drop := m.up.Scale(-(m.step + m.radius + max(m.groundRange(), 0)))
	contact, ok := m.scene.Sweep(math3d.Capsule{A: knees, B: knees, Radius: radius}, drop, m.Filter)
	nearAxis := contact.Normal.Dot(m.up) >= minGroundCosine
	if !ok || middle.holds && !nearAxis {
		return middle
	}
	// The contact may be on either face of an edge. The upper one is just beyond it.
	beyond := contact.Point.Sub(m.level(contact.Normal).Scale(radius / 64))
	rim := m.footingUnder(beyond.Add(m.up.Scale(radius/16)), radius/8)
	if !rim.holds && nearAxis { // a bar too thin to have one
		rim = m.footingAt(contact.Surface(), m.up)
	}
	if !rim.holds || rim.gap < -m.step {
		return middle
	}
	if middle.holds {
		// On a ridge or in a valley, one of the two points is not above the other's plane.
		rise := min(middle.gap-rim.gap, contact.Point.Sub(middle.Point).Dot(middle.FaceNormal)/middle.FaceNormal.Dot(m.up))
		if rise <= skinOf(m.capsule()) {
			return middle
		}
		rim.gap = middle.gap - rise
	}
	return rim
}

// footingUnder returns the first surface below a point, within a distance unless that is zero.
func (m *characterMove) footingUnder(point math3d.Vec3, within float32) footing {
	hit, ok := m.scene.Raycast(Ray{Origin: point, Direction: m.up.Neg(), Far: within}, m.Filter)
	if !ok {
		return footing{}
	}
	surface := hit.Surface()
	return m.footingAt(surface, surface.FaceNormal)
}

func (m *characterMove) footingAt(s Surface, normal math3d.Vec3) footing {
	s.FaceNormal = normal
	if normal.Dot(m.up) < 0 {
		s.FaceNormal = normal.Neg()
	}
	cosine := s.FaceNormal.Dot(m.up)
	gap := m.head.Sub(s.Point).Dot(s.FaceNormal)/cosine - m.headHeight
	return footing{s, gap, cosine >= minGroundCosine && gap <= m.groundRange()}
}

// A ride is what a character stood on after its last move, as that was then.
type ride struct {
	on            Surface // its Node is nil in the air
	worldFromNode math3d.Mat4
	mesh          *render.Mesh
	version       uint64
	feet          math3d.Vec3
	velocity      math3d.Vec3 // which the character keeps when it jumps or steps off
}

func (r *ride) board(s Surface) {
	r.on, r.worldFromNode = s, s.Node.WorldMatrix()
	r.mesh, r.version = s.Node.mesh, s.Node.mesh.Version()
}

// motion returns how far the place of the feet has moved since: with the node, and with its pose.
func (r *ride) motion() (motion math3d.Vec3) {
	n := r.on.Node
	nodeFromWorld, invertible := r.worldFromNode.Inverse()
	withNode := func(p math3d.Vec3) math3d.Vec3 {
		if !invertible {
			return math3d.Vec3{}
		}
		p = nodeFromWorld.Point(p)
		return n.WorldMatrix().Point(p).Sub(r.worldFromNode.Point(p))
	}
	motion = withNode(r.feet)
	// After an edit, the triangle's number may be another's.
	if now := r.on.Surface(); n.mesh == r.mesh && r.mesh.Version() == r.version && now.Corners != (math3d.Triangle{}) {
		was := r.on.Corners.At(r.on.Barycentric)
		motion = motion.Add(now.Corners.At(r.on.Barycentric).Sub(was).Sub(withNode(was)))
	}
	return motion
}

// carry moves the body with what it stands on or, in the air, as that was moving. The seconds are
// all those since the last move.
func (m *characterMove) carry(seconds float32) {
	r := &m.ride
	if m.Position.Sub(r.feet).Len() > m.radius { // the program has put it elsewhere
		*r = ride{}
	}
	motion := r.velocity.Scale(m.elapsed)
	if r.on.Node != nil && r.on.Node.scene == m.scene {
		motion = r.motion()
	} else {
		seconds = m.elapsed
	}
	length := motion.Len()
	if !(length > 0 && length < infinity) {
		r.velocity = math3d.Vec3{}
		return
	}
	// A cabin's walls have moved already, and may have passed the body. So it skips to less than a
	// radius from its place, and slides only the rest, where a wall that stands still stops it.
	rest := motion.Scale(min(0.9*m.radius/length, 1))
	m.head = m.head.Add(motion.Sub(rest))
	share := m.slide(rest).Dot(rest.Normalize()) / rest.Len()
	if seconds > 0 {
		r.velocity = motion.Scale(min(max(share, 0), 1) / seconds)
	}
}
