package world

import (
	"cmp"
	"math"
	"math/bits"
	"unsafe"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// PacketSize is the most rays that a [Caster] takes at once.
const PacketSize = trace.PacketSize

// longestPause is how many packets' rays go one by one before a caster tries a packet again.
const longestPause = 64

// A Caster casts rays in packets, for as long as that pays. Each goroutine needs its own.
type Caster struct {
	packet   *trace.Packet // apart, which aligns its vectors
	snapshot Snapshot
	filter   *Filter
	any      bool
	bounds   math3d.Box // of all that it may hit
	clipped  [PacketSize]Segment
	// After a packet that gave up, so many are skipped. The pause grows while that goes on.
	skip, pause int
}

// NewCaster returns a caster for nearest hits, or for any.
func (s Snapshot) NewCaster(f *Filter, any bool) *Caster {
	bounds := math3d.EmptyBox()
	for layer := Shown; layer < layers; layer = f.after(layer) {
		bounds = bounds.Union(s.Extent(layer))
	}
	return &Caster{packet: new(trace.Packet), snapshot: s, filter: f, any: any, bounds: bounds}
}

// Cast casts 1 to [PacketSize] rays. It returns a bit for each that it has settled, and for each of
// those that has a [Caster.Hit]. The rest are for the caller to cast one by one.
func Cast[R ~struct {
	Origin, Direction math3d.Vec3
	Near, Far         float32
}](c *Caster, rays []R) (settled, found uint32) {
	// The constraint gives R the layout of a segment.
	return c.cast(unsafe.Slice((*Segment)(unsafe.Pointer(&rays[0])), len(rays)))
}

// cast takes segments that are as yet a program's rays.
func (c *Caster) cast(rays []Segment) (settled, found uint32) {
	p, f := c.packet, c.filter
	if c.skip > 0 || c.snapshot.findsOthers(f) {
		c.skip--
		return 0, 0
	}
	if len(f.Sections) > 0 || !p.Load(rays, math.MaxFloat32, &c.bounds, c.any) {
		for i, r := range rays {
			c.clipped[i], _ = Ray{r.Origin, r.Direction, r.Near, r.Far}.Clip(f.Sections)
		}
		p.Load(c.clipped[:len(rays)], 0, &c.bounds, c.any)
	}
	for layer := Shown; layer < layers && p.Farthest >= 0; layer = f.after(layer) {
		c.search(layer)
	}
	if p.GaveUp() {
		c.skip, c.pause = c.pause, min(4*c.pause+1, longestPause)
		return 0, 0
	}
	c.pause /= 2
	// The packet has taken every hit. That is right unless the filter refuses the one that it ends with.
	for left := p.Found &^ p.Unsettled; left != 0 && (f.CullBacks || f.Holes); left &= left - 1 {
		if i := bits.TrailingZeros32(left); !c.snapshot.w.bodies[p.Owner(i)].stops(p.Hit(i), f) {
			p.Unsettled |= 1 << i
		}
	}
	return ^p.Unsettled, p.Found &^ p.Unsettled
}

func (c *Caster) search(layer Layer) {
	w := c.snapshot.w
	w.index[layer].SearchPacket(c.packet, func(slot Slot) {
		if b, target := &w.bodies[slot], &w.targets[slot]; b.triangles > 0 && c.filter.admits(slot) {
			// A tree without blocks leaves its rays to go one by one, which builds the octree in time.
			c.packet.Cast(cmp.Or(target.Octree.Load(), &noTree), &target.Space, slot, &b.Box)
		}
	})
}

var noTree trace.Tree

// Hit returns the nearest of one of the last rays, in pieces that stay in registers.
func (c *Caster) Hit(i int) (slot Slot, primitive, triangle int, distance float32, point, barycentric math3d.Vec3) {
	i &= PacketSize - 1 // spares the checks of bounds
	slot, found := c.packet.Owner(i), c.packet.Hit(i)
	primitive, triangle = c.snapshot.w.bodies[slot].Geometry.Triangles.Locate(found.Triangle)
	return slot, primitive, triangle, found.T, c.packet.Ray(i).At(found.T), found.Barycentric
}
