package trace

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A beam holds the rays of a packet that have one course. It is a central ray with a rectangle
// around it, which widens with the depth: that is the distance from the central ray's origin along
// the longest axis. A beam tests eight boxes or triangles at once, as a single ray does.
type beam struct {
	members        uint32 // a bit for each ray
	course, octant int32
	x, y, z        int32 // the renamed axes

	frame                     // of the central ray, with the depth as its parameter
	inverse       math3d.Vec2 // of its direction
	radius, flare math3d.Vec2 // half the rectangle at depth 0, and its growth for each unit
	near, far     float32     // the range of depths
	slack         float32     // more than all rounding, of the beam and of its rays' hits
}

// beamWith returns the beam of the rays that share the course of one, and works out their shears.
func (p *Packet) beamWith(first int, t *Tree) (b beam) {
	b.course, b.octant = p.course[first], octantOf(p.along.at(first))
	b.z = b.course >> 1
	b.x, b.y = axesAfter(b.z)
	b.row = [3]int32{Width * b.x, Width * b.y, Width * b.z}
	b.origin.Z, b.shear.Z = p.from.renamed(b.x, b.y, b.z, first).Z, WithSign(1, p.along.renamed(b.x, b.y, b.z, first).Z)

	none := interval{math.MaxFloat32, -math.MaxFloat32}
	startX, startY, shearX, shearY, near, far, slack := none, none, none, none, none, none, none
	for i := range lanes.Each(PacketSize) {
		member, from, along := p.course[i] == b.course, p.from.renamed(b.x, b.y, b.z, i), p.along.renamed(b.x, b.y, b.z, i)
		shear, back := shearOf(along.X, along.Y, along.Z), from.Z-b.origin.Z
		p.shear.set(i, shear)
		b.members |= lanes.Bits(member) << lanes.First(i)
		startX.include(member, from.X-float32(back*shear.X))
		startY.include(member, from.Y-float32(back*shear.Y))
		shearX.include(member, shear.X)
		shearY.include(member, shear.Y)
		near.include(member, p.depthAt(&b, i, p.near[i]))
		far.include(member, p.depthAt(&b, i, p.far[i]))
		slack.include(member, t.Slack(p.from.at(i)))
	}
	b.slack = float32(4 * slack.high)
	b.near, b.far = near.low-b.slack, far.high+b.slack
	b.origin.X, b.origin.Y, b.shear.X, b.shear.Y = startX.middle(), startY.middle(), shearX.middle(), shearY.middle()
	b.radius, b.flare = math3d.V2(startX.half()+b.slack, startY.half()+b.slack), math3d.V2(shearX.half(), shearY.half())
	b.inverse = math3d.V2(b.shear.Z/b.shear.X, b.shear.Z/b.shear.Y)
	return b
}

// An interval is the range of a number over some rays.
type interval struct{ low, high float32 }

func (v *interval) include(member bool, x float32) {
	v.low = lanes.Min(v.low, lanes.Least(lanes.Select(member, x, math.MaxFloat32)))
	v.high = lanes.Max(v.high, lanes.Greatest(lanes.Select(member, x, -math.MaxFloat32)))
}

func (v *interval) middle() float32 { return float32((v.high + v.low) * 0.5) }
func (v *interval) half() float32   { return float32((v.high - v.low) * 0.5) }

// depthAt returns the depth of a ray's point at t.
func (p *Packet) depthAt(b *beam, i int, t float32) float32 {
	z := int(b.z)*PacketSize + i
	return float32((p.from[z] - b.origin.Z + float32(t*p.along[z])) * b.shear.Z)
}

// widest returns the half size of the beam at its widest between two depths.
func (b *beam) widest(from, to float32) math3d.Vec2 {
	return b.radius.Add(b.flare.Scale(lanes.Max(to, -from)))
}

// entered returns a bit for each child whose box some ray may meet within its range. That is where
// the central ray meets the box, grown by the beam.
func (b *beam) entered(n *Node) (children uint32) {
	down := int(b.course & 1)
	entryRow, exitRow := int(b.row[2])+3*Width*down, int(b.row[2])+3*Width*(1-down)
	for i := range lanes.Each(Width) {
		from := lanes.Max(float32((n.bounds[entryRow+i]-b.origin.Z)*b.shear.Z)-b.slack, b.near)
		to := lanes.Min(float32((n.bounds[exitRow+i]-b.origin.Z)*b.shear.Z)+b.slack, b.far)
		low, high := pick(n.bounds[:], &b.row, i).Sub(b.origin), pick(n.bounds[3*Width:], &b.row, i).Sub(b.origin)
		r := b.widest(from, to)
		p, q := math3d.V2(low.X, low.Y).Sub(r).Mul(b.inverse), math3d.V2(high.X, high.Y).Add(r).Mul(b.inverse)
		// A missing child's NaNs give way to from and to, which are in the wrong order.
		first := lanes.Max(lanes.Max(lanes.Min(p.X, q.X), lanes.Min(p.Y, q.Y)), from)
		last := lanes.Min(lanes.Min(lanes.Max(p.X, q.X), lanes.Max(p.Y, q.Y)), to)
		children |= lanes.Bits(first <= last) << lanes.First(i)
	}
	return children & (1<<Width - 1)
}

// touched returns a bit for each of a block's triangles that some ray may hit, and perhaps higher
// bits too. Each ray sees a corner within the beam's half size of where the central ray does, which
// bounds how far its sides of the edges differ.
func (b *beam) touched(k *Block) (triangles uint32) {
	for i := range lanes.Each(Width) {
		t := b.sheared(k, i)
		depths, x, y := t.depths.Scale(-b.shear.Z), math3d.V3(t.a.X, t.b.X, t.c.X), math3d.V3(t.a.Y, t.b.Y, t.c.Y)
		from, to := least(depths), Longest(depths)
		r := b.widest(from, to)
		near := from <= b.far && to >= b.near && lanes.Max(least(x), -Longest(x)) <= r.X && lanes.Max(least(y), -Longest(y)) <= r.Y

		// The last term keeps a doubt from vanishing where products underflow.
		share := lanes.MulAdd(r.X, r.Y, Underflow)
		corner := x.Abs().Scale(r.Y).Add(y.Abs().Scale(r.X)).Add(math3d.V3(share, share, share))
		doubt := math3d.V3(corner.Y+corner.Z, corner.Z+corner.X, corner.X+corner.Y)
		missed := least(t.sides().Add(doubt)) < 0 && Longest(t.sides().Sub(doubt)) > 0
		triangles |= lanes.Bits(near && !missed) << lanes.First(i)
	}
	return triangles
}
