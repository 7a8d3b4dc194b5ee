package trace

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// PacketSize is the number of a packet's rays.
const PacketSize = lanes.Widest

// A packet gives up once it has wasted about as much as its rays would cost one by one. The unit
// is a triangle that all rays miss. BenchmarkBatch in package engine weighs these.
const (
	mostWaste = 256
	fewRays   = 2  // a beam of no more costs more than the rays do alone,
	beamWaste = 16 // by about this
)

// A Packet is [Ray] for several at once, with a lane for each, and finds exactly the same hits. Rays
// that run alike go through a tree as one [beam], and only triangles in that meet each ray.
//
// Whatever is hard, it leaves to a Ray: see Unsettled.
type Packet struct {
	origin, direction vectors
	near, far         [PacketSize]float32

	// The hits, which are at far.
	weights         vectors
	facing          [PacketSize]float32
	triangle, owner [PacketSize]int32

	// The rays in the current tree.
	from, along, shear vectors
	// A ray's course is twice its longest axis, plus 1 if it runs down that. It is negative for a
	// ray that stays out.
	course [PacketSize]int32
	stack  [MaxDepth + 1]pending

	// Farthest is the greatest Far of the rays, and negative once the packet has given up.
	Farthest float32
	// Unsettled has a bit for each ray whose answer is not known, and Found for each that has a hit.
	Unsettled, Found uint32

	any   bool
	waste int32
}

// vectors are rows of X, Y and Z.
type vectors [3 * PacketSize]float32

func (v *vectors) at(i int) math3d.Vec3 { return v.renamed(0, 1, 2, i) }

func (v *vectors) renamed(x, y, z int32, i int) math3d.Vec3 {
	return math3d.Vec3{X: v[int(x)*PacketSize+i], Y: v[int(y)*PacketSize+i], Z: v[int(z)*PacketSize+i]}
}

func (v *vectors) set(i int, to math3d.Vec3) {
	v[i], v[PacketSize+i], v[2*PacketSize+i] = to.X, to.Y, to.Z
}

// Start readies the packet for new rays, which all must be set. With any, a hit ends its ray, and
// its T is not kept.
func (p *Packet) Start(any bool) {
	p.any, p.waste, p.Farthest, p.Unsettled, p.Found = any, 0, math.MaxFloat32, 0, 0
}

// Set sets a ray, with a finite range that does not start below 0. If far is less, it is no ray.
func (p *Packet) Set(i int, ray math3d.Ray, near, far float32) {
	p.origin.set(i, ray.Origin)
	p.direction.set(i, ray.Direction)
	p.near[i], p.far[i], p.owner[i] = near, far, math.MaxInt32
}

// Ray returns a ray with its range, which a hit has shortened.
func (p *Packet) Ray(i int) (ray math3d.Ray, near, far float32) {
	return math3d.Ray{Origin: p.origin.at(i), Direction: p.direction.at(i)}, p.near[i], p.far[i]
}

// Hit returns what a ray has found.
func (p *Packet) Hit(i int) Hit {
	return Hit{int(p.triangle[i]), p.far[i], p.weights.at(i), signBit(p.facing[i]) != 0}
}

// Owner returns that of the tree that a ray's hit is in.
func (p *Packet) Owner(i int) int32 { return p.owner[i] }

// GaveUp reports whether the rays proved so unlike that they are all unsettled.
func (p *Packet) GaveUp() bool { return p.waste > mostWaste }

// Cast searches a tree, whose triangles are in a box of the world. The rays that meet the box of a
// tree with no blocks are left unsettled.
func (p *Packet) Cast(t *Tree, space *Space, owner int32, box, worldBounds *math3d.Box) {
	if castPacket(p, t, space, owner, box, worldBounds); p.GaveUp() {
		p.Farthest, p.Unsettled = ended, 1<<PacketSize-1
	}
}

//lanes:kernel castPacket
func castPacketLanes(p *Packet, t *Tree, space *Space, owner int32, box, worldBounds *math3d.Box) {
	var left uint32
	for i := range lanes.Each(PacketSize) {
		ray, near, far := p.Ray(i)
		_, meets := NewProbe(ray, *worldBounds).Enters(*box, near, far)
		ray = space.Bring(ray)
		size, axis := ray.Direction.Abs(), longestAxis(ray.Direction)
		// Within these limits, none of a beam's products overflows.
		tame := len(t.Blocks) > 0 && t.Slack(ray.Origin)+sum(ray.Origin.Scale(0)) < 1e9 && sum(size) > 1e-15 && sum(size) < 1e15
		p.from.set(i, ray.Origin)
		p.along.set(i, ray.Direction)
		p.course[i] = lanes.Select(meets && tame, 2*axis+octantOf(ray.Direction)>>axis&1, -1)
		left |= lanes.Bits(meets && tame) << lanes.First(i)
		p.Unsettled |= lanes.Bits(meets && !tame) << lanes.First(i)
	}
	for left != 0 && !p.GaveUp() {
		b := p.beamWith(bits.TrailingZeros32(left), t)
		if left &^= b.members; bits.OnesCount32(b.members) <= fewRays {
			p.waste += beamWaste
		}
		p.search(t, &b, owner)
	}
	farthest := float32(ended)
	for i := range lanes.Each(PacketSize) {
		farthest = lanes.Max(farthest, lanes.Greatest(p.far[i]))
	}
	p.Farthest = farthest
}

// search takes a beam through a tree, front to back.
func (p *Packet) search(t *Tree, b *beam, owner int32) {
	at, depth := t.Root, min(len(t.Nodes), 1)
	p.stack[0] = pending{0, 1<<Width - 1}
	for {
		for ; at.Count > 0; at = (Link{at.Index + 1, at.Count - Width}) {
			k := &t.Blocks[at.Index]
			if candidates := b.touched(k) & (1<<min(at.Count, Width) - 1); candidates != 0 {
				p.test(k, candidates, b, owner)
			}
		}
		if depth == 0 || p.GaveUp() {
			return
		}
		depth--
		index := p.stack[depth].node
		for children := p.stack[depth].children & b.entered(&t.Nodes[index]); children != 0; {
			child := predicted(octants[b.octant].first[uint8(children)])
			children &= ^(uint32(1) << child)
			p.stack[depth] = pending{index, children}
			depth += int(min(children, 1))
			if at = t.Nodes[index].Children[child]; at.Count > 0 {
				break
			}
			index, children = at.Index, b.entered(&t.Nodes[at.Index])
		}
	}
}

// test crosses some of a block's triangles with each of a beam's rays, and shortens the beam.
func (p *Packet) test(k *Block, candidates uint32, b *beam, owner int32) {
	useful, deepest := uint32(0), float32(ended)
	for i := range lanes.Each(PacketSize) {
		member, f := p.course[i] == b.course, frame{b.row, p.from.renamed(b.x, b.y, b.z, i), p.shear.at(i)}
		for left := candidates; left != 0; left &= left - 1 {
			lane := bits.TrailingZeros32(left)
			t := f.sheared(k, lane)
			if inside := member && !t.missed(); lanes.Any(inside) {
				c, sure := f.cross(t)
				p.Unsettled |= lanes.Bits(inside && !sure) << lanes.First(i)
				p.keep(i, inside && sure, c, owner, int32(k.Numbers[lane]))
				useful |= 1 << lane
			}
		}
		deepest = lanes.Max(deepest, lanes.Greatest(lanes.Select(member, p.depthAt(b, i, p.far[i]), ended)))
	}
	b.far = deepest + b.slack
	p.waste += int32(bits.OnesCount32(candidates &^ useful))
}

// keep takes a ray's crossing, if it is a hit and the best so far.
func (p *Packet) keep(i int, hit bool, c crossing, owner, triangle int32) {
	ranksFirst := owner < p.owner[i] || owner == p.owner[i] && triangle < p.triangle[i]
	best := hit && c.t >= p.near[i] && (c.t < p.far[i] || c.t == p.far[i] && ranksFirst)
	p.Found |= lanes.Bits(best) << lanes.First(i)
	p.far[i] = lanes.Select(best, lanes.Select(p.any, ended, c.t), p.far[i])
	p.owner[i], p.triangle[i] = lanes.Select(best, owner, p.owner[i]), lanes.Select(best, triangle, p.triangle[i])
	if best {
		p.weights.set(i, c.weights)
		p.facing[i] = c.facing
	}
}
