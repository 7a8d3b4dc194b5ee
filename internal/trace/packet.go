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

	leastCosine = 0.95 // it does not start unless some rays run within this of the first
)

// A Packet is [Ray] for several at once, with a lane for each, and finds exactly the same hits. Rays
// that run alike go through a tree as one [beam], and only triangles in that meet each ray.
//
// Whatever is hard, it leaves to a Ray: see Unsettled.
type Packet struct {
	origin, direction vectors
	near, far         [PacketSize]float32
	inverse           vectors // with pad, the rays' probes
	pad               [PacketSize]float32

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

	// Farthest is the greatest Far of the rays, and negative once there is nothing left to do.
	Farthest float32
	// Unsettled has a bit for each ray whose answer is not known, and Found for each that has a hit.
	Unsettled, Found uint32

	any   bool
	waste int32
}

// vectors are rows of X, Y and Z.
type vectors [3 * PacketSize]float32

func (v *vectors) at(i int) math3d.Vec3 {
	return math3d.Vec3{X: v[i], Y: v[PacketSize+i], Z: v[2*PacketSize+i]}
}

func (v *vectors) renamed(x, y, z int32, i int) math3d.Vec3 {
	return math3d.Vec3{X: v[int(x)*PacketSize+i], Y: v[int(y)*PacketSize+i], Z: v[int(z)*PacketSize+i]}
}

func (v *vectors) set(i int, to math3d.Vec3) {
	v[i], v[PacketSize+i], v[2*PacketSize+i] = to.X, to.Y, to.Z
}

// A Segment is a ray, with the range of its parameter.
type Segment struct {
	math3d.Ray
	Near, Far float32
}

// Load starts anew with 1 to [PacketSize] rays, for trees within some bounds of the world. A Far of
// zero stands for zeroFar. With any, a hit ends its ray, and its T is not kept.
//
// It reports whether all rays are finite, with unit directions and ranges from zero or more. If they
// are not, each must be made so or given a negative Far, and loaded again.
func (p *Packet) Load(rays []Segment, zeroFar float32, bounds *math3d.Box, any bool) (plain bool) {
	p.any, p.Unsettled, p.Found = any, 0, 0
	return load(p, rays, zeroFar, bounds)
}

//lanes:kernel load
func loadLanes(p *Packet, rays []Segment, zeroFar float32, bounds *math3d.Box) bool {
	var odd, alike, met uint32
	for i := range lanes.Each(PacketSize) {
		s := rays[min(i, len(rays)-1)]
		far := lanes.Select(s.Far == 0, zeroFar, lanes.Min(math.MaxFloat32, s.Far))
		odd |= lanes.Bits(!(s.Origin.IsFinite() && IsUnit(s.Direction) && s.Near >= 0 && s.Near <= far))
		p.origin.set(i, s.Origin)
		p.direction.set(i, s.Direction)
		p.inverse.set(i, inverseOf(s.Direction))
		p.pad[i], p.near[i], p.far[i] = padFor(s.Origin, *bounds), s.Near, lanes.Select(i < len(rays), far, ended)
		p.owner[i] = math.MaxInt32
		_, meets := p.Enters(i, *bounds)
		met |= lanes.Bits(meets)
		alike |= lanes.Bits(s.Direction.Dot(rays[0].Direction) > leastCosine) << lanes.First(i)
	}
	p.waste, p.Farthest = 0, lanes.Select[float32](met != 0, math.MaxFloat32, ended)
	if met != 0 && bits.OnesCount32(alike) < PacketSize/4 {
		p.waste, p.Farthest = mostWaste+1, ended
	}
	return odd == 0
}

// IsUnit reports whether a direction's length is 1, to within rounding.
func IsUnit(v math3d.Vec3) bool {
	square := v.Dot(v)
	return square > 1-0x1p-21 && square < 1+0x1p-21
}

// Ray returns one of the rays.
func (p *Packet) Ray(i int) math3d.Ray {
	return math3d.Ray{Origin: p.origin.at(i), Direction: p.direction.at(i)}
}

// Enters is [Probe.Enters] for a ray, within its range.
func (p *Packet) Enters(i int, box math3d.Box) (first float32, ok bool) {
	return probeAt(p.origin.at(i), p.pad[i], p.inverse.at(i)).Enters(box, p.near[i], p.far[i])
}

// Hit returns what a ray has found.
func (p *Packet) Hit(i int) Hit {
	return Hit{int(p.triangle[i]), p.far[i], p.weights.at(i), signBit(p.facing[i]) != 0}
}

// Owner returns that of the tree that a ray's hit is in.
func (p *Packet) Owner(i int) int32 { return p.owner[i] }

// GaveUp reports whether the rays proved so unlike that none has its answer.
func (p *Packet) GaveUp() bool { return p.waste > mostWaste }

// Cast searches a tree, whose triangles are in a box of the world. The rays that meet the box of a
// tree with no blocks are left unsettled.
func (p *Packet) Cast(t *Tree, space *Space, owner int32, box *math3d.Box) {
	castPacket(p, t, space, owner, box)
	if p.GaveUp() {
		p.Farthest = ended
	}
}

//lanes:kernel castPacket
func castPacketLanes(p *Packet, t *Tree, space *Space, owner int32, box *math3d.Box) {
	var left uint32
	for i := range lanes.Each(PacketSize) {
		_, meets := p.Enters(i, *box)
		ray := space.Bring(p.Ray(i))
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
		left &^= b.members
		if bits.OnesCount32(b.members) <= fewRays {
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
	stale := 1 // as in Ray
	for {
		for ; at.Count > 0; at = at.Rest() {
			k := &t.Blocks[at.Index]
			if candidates := b.touched(k) & at.Present(); candidates != 0 {
				if p.test(k, candidates, b, owner) {
					p.shorten(b)
					stale = depth
				}
			}
		}
		if depth == 0 || p.GaveUp() {
			return
		}
		depth--
		index, children := p.stack[depth].node, p.stack[depth].children
		if depth < stale {
			stale = depth
			children &= b.entered(&t.Nodes[index])
		}
		for children != 0 {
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

// test crosses some of a block's triangles with each of a beam's rays, and reports whether any meet.
func (p *Packet) test(k *Block, candidates uint32, b *beam, owner int32) bool {
	var useful uint32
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
	}
	p.waste += int32(bits.OnesCount32(candidates &^ useful))
	return useful != 0
}

// shorten ends a beam where the last of its rays now does.
func (p *Packet) shorten(b *beam) {
	deepest := float32(ended)
	for i := range lanes.Each(PacketSize) {
		deepest = lanes.Max(deepest, lanes.Greatest(lanes.Select(p.course[i] == b.course, p.depthAt(b, i, p.far[i]), ended)))
	}
	b.far = deepest + b.slack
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
