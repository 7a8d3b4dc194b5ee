package engine

import (
	"cmp"

	"github.com/facet/facet/math3d"
)

// A Character moves a body through a scene as a person walks: it follows the ground, stands still
// on slopes of up to 50°, climbs steps, stands over gaps, rides what it stands on, slides along
// walls and steeper slopes, jumps and falls. It draws nothing, so give a node its Position after each
// move. The zero value is ready to use.
type Character struct {
	// Position is where the feet are, in the world.
	Position math3d.Vec3
	// Height is from the feet to the top of the head. Zero means 1.8.
	Height float32
	// Radius is how near the body comes to a wall. Zero means a sixth of the height. The feet
	// reach seven eighths as far.
	Radius float32
	// StepHeight is the highest step that it walks up. Zero means a fifth of the height.
	StepHeight float32
	// Gravity is in units a second squared. Zero means 9.81 for each 1.8 of the height.
	Gravity float32
	// Up is against gravity. Zero means +Y.
	Up math3d.Vec3
	// Filter chooses what is solid. Leave the character's own model out of it with [Except].
	Filter Filter

	ride     ride
	rising   float32 // the speed along Up, besides the ride's
	grounded bool
	hovers   bool // it does not fall where there is nothing at all below
}

const (
	// minGroundCosine is the cosine of the steepest slope that holds the feet, about 50°.
	minGroundCosine = 0.64
	// climbSpeed spreads a step over a few frames. It is in step heights a second.
	climbSpeed = 16
	// longestMove, in seconds, keeps a stall from becoming a leap.
	longestMove = 0.1
)

// Grounded reports whether the character stood on something after its last move.
func (c *Character) Grounded() bool { return c.grounded }

// Jump sends the character up at a speed in units a second, if it is on the ground.
func (c *Character) Jump(speed float32) {
	if c.grounded {
		c.rising, c.grounded = speed, false
	}
}

// Move walks at a velocity, in units a second, for the elapsed seconds or at most a tenth of one,
// and applies gravity. It ignores the part of the velocity along Up, and returns how far the
// character got, carried or not. Call it every frame, after moving the scene's nodes, with a zero
// velocity to stand.
func (c *Character) Move(s *Scene, velocity math3d.Vec3, elapsed float32) (moved math3d.Vec3) {
	const defaultHeight, earthGravity = 1.8, 9.81
	height := cmp.Or(c.Height, defaultHeight)
	m := characterMove{
		Character: c, scene: s, up: upOr(c.Up), elapsed: min(elapsed, longestMove),
		radius: cmp.Or(c.Radius, height/6), step: cmp.Or(c.StepHeight, height/5),
		gravity: cmp.Or(c.Gravity, earthGravity/defaultHeight*height),
	}
	m.torso = max(height-m.step-float32(2*m.radius), 0)
	m.headHeight = m.step + m.radius + m.torso
	start := c.Position.Add(m.up.Scale(m.headHeight))
	m.head = start
	m.carry(elapsed)
	m.settle(m.advance(m.level(velocity).Scale(m.elapsed)))
	moved = m.head.Sub(start)
	c.Position = c.Position.Add(moved)
	c.ride.feet = c.Position
	return moved
}

// A characterMove is one frame's move, with the defaults filled in. The body is a capsule that
// floats one step over the feet, held there by its [footing]: so steps pass under it, and on a
// slope it touches nothing that it could slide down.
type characterMove struct {
	*Character
	scene *Scene
	up    math3d.Vec3
	// The capsule's axis runs from head, which is headHeight over the feet, down by torso.
	head                           math3d.Vec3
	headHeight, torso              float32
	radius, step, gravity, elapsed float32
}

func (m *characterMove) capsule() math3d.Capsule {
	return math3d.Capsule{A: m.head.Sub(m.up.Scale(m.torso)), B: m.head, Radius: m.radius}
}

// level returns v without its part along up.
func (m *characterMove) level(v math3d.Vec3) math3d.Vec3 { return v.Sub(m.up.Scale(v.Dot(m.up))) }

// advance walks, and returns what is then under the feet. The floating capsule would let them into
// the foot of a steep slope, so a walk that ends there is taken back, and goes along the slope.
func (m *characterMove) advance(motion math3d.Vec3) footing {
	var slopes [3]math3d.Vec3
	start, way := m.head, motion
	for i := 0; ; i++ {
		m.walk(way)
		f := m.findFooting()
		uphill := f.gap < 0 || f.gap <= m.step && way.Dot(f.FaceNormal) < 0
		if f.holds || f.Node == nil || !uphill || !m.grounded || m.ride.on.Node == nil || way == (math3d.Vec3{}) {
			return f
		}
		m.head, way = start, math3d.Vec3{}
		if i < len(slopes) {
			slopes[i] = m.level(f.FaceNormal).Normalize()
			way = alongWalls(motion, slopes[:i+1]).Add(slopes[i].Scale(skinOf(m.capsule())))
		}
	}
}

// walk is slide, but takes a ledge or a steep slope for an upright wall. The capsule's round end
// would otherwise ride up it, the higher the faster it goes.
func (m *characterMove) walk(motion math3d.Vec3) {
	var walls [3]math3d.Vec3
	for i := range walls {
		contact, ok := m.scene.Sweep(m.capsule(), motion, m.Filter)
		cosine := contact.Normal.Dot(m.up)
		if !ok || cosine <= 0 {
			break
		}
		alignment := contact.Surface().FaceNormal.Dot(contact.Normal) // it is less than 1 at an edge
		if cosine >= minGroundCosine && max(alignment, -alignment) >= 0.999 {
			break
		}
		free := motion.Normalize().Scale(contact.Distance)
		m.slide(free)
		walls[i] = m.level(contact.Normal).Normalize()
		motion = alongWalls(motion.Sub(free), walls[:i+1])
	}
	m.slide(motion)
}

func (m *characterMove) slide(motion math3d.Vec3) (moved math3d.Vec3) {
	moved = m.scene.Slide(m.capsule(), motion, m.Filter)
	m.head = m.head.Add(moved)
	return moved
}

// groundRange returns how far below the feet the ground may be, for them to end this move on it.
func (m *characterMove) groundRange() float32 {
	if m.grounded { // going down stairs or a slope is not falling
		return max(m.fall(), m.step)
	}
	return m.fall()
}

// fall returns how far the body drops in this move, if nothing holds it.
func (m *characterMove) fall() float32 {
	return float32((float32(m.gravity*m.elapsed) - m.rising) * m.elapsed)
}

// settle keeps the feet on the ground, or lets the body fall.
func (m *characterMove) settle(f footing) {
	fall := m.fall()
	m.ride.on = Surface{}
	switch {
	case f.Node == nil && m.hovers && m.rising <= 0:
		m.rising, m.grounded, m.ride = 0, false, ride{}
	case f.holds && fall >= 0:
		limit := max(fall, float32(climbSpeed*m.step*m.elapsed))
		if max(f.gap, -f.gap) > skinOf(math3d.Capsule{A: m.head, Radius: m.headHeight}) {
			m.slide(m.up.Scale(-min(max(f.gap, -limit), limit)))
		}
		m.rising, m.grounded = 0, true
		m.ride.board(f.Surface)
	default:
		// A ceiling ends a jump, and a cleft too narrow for the body holds it.
		m.rising -= float32(m.gravity * m.elapsed)
		fell := -m.slide(m.up.Scale(-fall)).Dot(m.up)
		blocked := fall != 0 && fell/fall < 0.1
		if blocked {
			m.rising = 0
		}
		m.grounded = blocked && fall > 0
	}
}
