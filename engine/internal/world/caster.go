package world

import (
	"cmp"
	"math"
	"math/bits"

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
	// After a packet that gave up, so many are skipped. The pause grows while that goes on.
	skip, pause int
}

// NewCaster returns a caster for nearest hits, or for any.
func (s Snapshot) NewCaster(f *Filter, any bool) *Caster {
	return &Caster{packet: new(trace.Packet), snapshot: s, filter: f, any: any}
}

// Cast casts up to [PacketSize] rays. It returns a bit for each that it has settled, and for each of
// those that has a [Caster.Hit]. The rest are for the caller to cast one by one.
func Cast[R ~struct {
	Origin, Direction math3d.Vec3
	Near, Far         float32
}](c *Caster, rays []R) (settled, found uint32) {
	p, f := c.packet, c.filter
	if c.skip > 0 || c.snapshot.findsOthers(f) {
		c.skip--
		return 0, 0
	}
	p.Start(c.any)
	for i := range rays {
		if ray := Ray(rays[i]); ray.isPlain() && len(f.Sections) == 0 {
			p.Set(i, math3d.Ray{Origin: ray.Origin, Direction: ray.Direction}, 0, math.MaxFloat32)
		} else {
			segment, _ := ray.Clip(f.Sections)
			p.Set(i, segment.Ray, segment.Near, segment.Far)
		}
	}
	for i := len(rays); i < PacketSize; i++ {
		p.Set(i, math3d.Ray{}, 0, -1)
	}
	return c.cast()
}

func (c *Caster) cast() (settled, found uint32) {
	p, f := c.packet, c.filter
	for layer := Shown; layer < layers; layer = f.after(layer) {
		c.search(layer)
	}
	if p.GaveUp() {
		c.skip, c.pause = c.pause, min(4*c.pause+1, longestPause)
	} else {
		c.pause /= 2
	}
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
	bounds := w.index[layer].Bounds()
	w.index[layer].SearchPacket(c.packet, func(slot Slot) {
		if b, target := &w.bodies[slot], &w.targets[slot]; b.triangles > 0 && c.filter.admits(slot) {
			// A tree without blocks leaves its rays to go one by one, which builds the octree in time.
			c.packet.Cast(cmp.Or(target.Octree.Load(), &noTree), &target.Space, slot, &b.Box, &bounds)
		}
	})
}

var noTree trace.Tree

// Hit sets a zero hit to the nearest of one of the last rays.
func (c *Caster) Hit(hit *Hit, i int) {
	ray, _, _ := c.packet.Ray(i)
	found := c.packet.Hit(i)
	hit.setOnRay(&c.snapshot.w.bodies[c.packet.Owner(i)], &ray, &found)
}
