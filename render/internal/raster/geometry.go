package raster

import (
	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// Fanout is the number of triangles in a packet, and of boxes in a node.
const Fanout = lanes.Widest

// A Vertex fills half a cache line with what nearly all shading reads.
type Vertex struct {
	Position math3d.Vec3
	UV       math3d.Vec2
	Normal   math3d.Vec3
}

// Corners are a triangle's vertex numbers. A line repeats B, and a point A.
type Corners struct {
	A, B, C int32
	_       int32 // makes the row one load
}

// Geometry is a list of triangles, ready to be drawn. Every corner must be one of its vertices.
type Geometry struct {
	Vertices  []Vertex
	Triangles []Corners

	order   []int32 // the triangles' numbers, packet by packet
	packets []triangles
	levels  [][]node // levels[0] holds the packets' boxes, and the last level is the root alone
	bounds  math3d.Box
}

// triangles is a packet of a few that lie close together, with their corners written out so that
// drawing needs no load for each lane. A geometry's last packet is filled up with repeats.
type triangles struct {
	x, y, z [3][Fanout]float32
	id      [Fanout]int32
}

func (p *triangles) corner(k, i int) math3d.Vec3 {
	return math3d.Vec3{X: p.x[k][i], Y: p.y[k][i], Z: p.z[k][i]}
}

func (p *triangles) setCorner(k, i int, v math3d.Vec3) {
	p.x[k][i], p.y[k][i], p.z[k][i] = v.X, v.Y, v.Z
}

// A node holds boxes by their corners. Box k of node j bounds item j*Fanout + k of the level below.
type node struct {
	min, max [3][Fanout]float32
}

func (n *node) box(i int) math3d.Box {
	return math3d.Box{
		Min: math3d.Vec3{X: n.min[0][i], Y: n.min[1][i], Z: n.min[2][i]},
		Max: math3d.Vec3{X: n.max[0][i], Y: n.max[1][i], Z: n.max[2][i]},
	}
}

// Bounds returns the box around the triangles.
func (g *Geometry) Bounds() math3d.Box { return g.bounds }

// children returns how many boxes a node holds.
func (g *Geometry) children(level, index int) int {
	below := len(g.packets)
	if level > 0 {
		below = len(g.levels[level-1])
	}
	return min(below-index*Fanout, Fanout)
}

// Walk visits the boxes of the BVH from the root down, and the ones within each that it enters.
// Packet is the number of the one that a box holds, or -1 if it holds other boxes.
func (g *Geometry) Walk(enter func(b math3d.Box, packet int) bool) {
	if len(g.packets) == 1 || len(g.packets) > 1 && enter(g.bounds, -1) {
		g.walk(len(g.levels)-1, 0, enter)
	}
}

func (g *Geometry) walk(level, index int, enter func(math3d.Box, int) bool) {
	for k := range g.children(level, index) {
		if child := index*Fanout + k; enter(g.levels[level][index].box(k), lanes.Select(level == 0, child, -1)) && level > 0 {
			g.walk(level-1, child, enter)
		}
	}
}

// Farthest returns the greatest dot product of a direction with any corner, or best if that is more.
func (g *Geometry) Farthest(direction math3d.Vec3, best float32) float32 {
	g.Walk(func(b math3d.Box, packet int) bool {
		if bound := b.Min.Mul(direction).Max(b.Max.Mul(direction)); b.IsEmpty() || bound.X+bound.Y+bound.Z <= best {
			return false
		}
		for i := 0; i < Fanout && packet >= 0; i++ {
			p := &g.packets[packet]
			if a, b, c := p.corner(0, i), p.corner(1, i), p.corner(2, i); finite(a, b, c) {
				best = max(best, a.Dot(direction), b.Dot(direction), c.Dot(direction))
			}
		}
		return true
	})
	return best
}

// Packets returns the number of packets.
func (g *Geometry) Packets() int { return len(g.packets) }

// Refit gives g the triangles of rest, grouped as they are there, with boxes that fit g's own
// vertices. That is far cheaper than [Geometry.Build] for a shape that has only bent.
func (g *Geometry) Refit(rest *Geometry) {
	g.Triangles, g.order = rest.Triangles, rest.order
	if g.makeRoom() {
		fitPackets(g, 0, len(g.packets))
		g.fitNodes()
	}
}

// Looseness is the summed size of the packets' boxes, relative to the whole. It grows when
// vertices move so far that the grouping no longer suits them.
func (g *Geometry) Looseness() float32 {
	span := func(b math3d.Box) float32 { d := b.Max.Sub(b.Min); return d.X + d.Y + d.Z }
	var sum float64
	for i := range g.packets {
		sum += float64(lanes.Max(span(g.levels[0][i/Fanout].box(i%Fanout)), 0))
	}
	return float32(sum) / span(g.bounds)
}

// makeRoom sizes the packets and the tree for g.order, and reports whether that holds anything.
func (g *Geometry) makeRoom() bool {
	if n := len(g.order) / Fanout; n != len(g.packets) {
		g.packets, g.levels = huge.Make[triangles](n), nil
		for n > 1 || g.levels == nil {
			n = (n + Fanout - 1) / Fanout
			g.levels = append(g.levels, make([]node, n))
		}
	}
	return len(g.packets) > 0
}

// fitNodes computes the boxes above those of the packets, from the bottom up.
func (g *Geometry) fitNodes() {
	count := len(g.packets)
	for level := 1; level < len(g.levels); level++ {
		fitNodes(g.levels[level], g.levels[level-1], count)
		count = len(g.levels[level-1])
	}
	var top [1]node
	fitNodes(top[:], g.levels[len(g.levels)-1], count)
	g.bounds = top[0].box(0)
}

// vast stands for infinity in boxes. Coordinates beyond it are not drawn.
const vast = 1e30

// NoBox returns an empty box that kernels can extend.
func NoBox() math3d.Box {
	return math3d.Box{Min: math3d.Vec3{X: vast, Y: vast, Z: vast}, Max: math3d.Vec3{X: -vast, Y: -vast, Z: -vast}}
}

// Extend returns the box around b and the box from low to high, for kernels. It passes over a NaN in those.
func Extend(b math3d.Box, low, high math3d.Vec3) math3d.Box {
	return math3d.Box{
		Min: math3d.Vec3{X: lanes.Min(low.X, b.Min.X), Y: lanes.Min(low.Y, b.Min.Y), Z: lanes.Min(low.Z, b.Min.Z)},
		Max: math3d.Vec3{X: lanes.Max(high.X, b.Max.X), Y: lanes.Max(high.Y, b.Max.Y), Z: lanes.Max(high.Z, b.Max.Z)},
	}
}

// AcrossLanes joins the boxes of all lanes, and returns the corners of that.
func AcrossLanes(b math3d.Box) (low, high math3d.Vec3) {
	return math3d.Vec3{X: lanes.Least(b.Min.X), Y: lanes.Least(b.Min.Y), Z: lanes.Least(b.Min.Z)},
		math3d.Vec3{X: lanes.Greatest(b.Max.X), Y: lanes.Greatest(b.Max.Y), Z: lanes.Greatest(b.Max.Z)}
}

func (n *node) setBox(i int, b math3d.Box) {
	n.min[0][i], n.min[1][i], n.min[2][i] = b.Min.X, b.Min.Y, b.Min.Z
	n.max[0][i], n.max[1][i], n.max[2][i] = b.Max.X, b.Max.Y, b.Max.Z
}

// finite reports whether all of a triangle's coordinates are numbers of a drawable size.
func finite(a, b, c math3d.Vec3) bool {
	return norm1(a)+norm1(b)+norm1(c) < vast
}

func norm1(v math3d.Vec3) float32 { return lanes.Abs(v.X) + lanes.Abs(v.Y) + lanes.Abs(v.Z) }

// fitPackets fills a range of the packets from the vertices, and finds their boxes.
//
//lanes:kernel fitPackets
func fitPacketsLanes(g *Geometry, from, to int) {
	parents := g.levels[0]
	for k := from; k < to; k++ {
		p, all := &g.packets[k], NoBox()
		for i := range lanes.Each(Fanout) {
			p.id[i] = g.order[k*Fanout+i]
			t := g.Triangles[p.id[i]]
			a, b, c := g.Vertices[t.A].Position, g.Vertices[t.B].Position, g.Vertices[t.C].Position
			p.setCorner(0, i, a)
			p.setCorner(1, i, b)
			p.setCorner(2, i, c)
			own := Extend(Extend(math3d.Box{Min: a, Max: a}, b, b), c, c)
			low, high := AcrossLanes(lanes.Select(finite(a, b, c), own, NoBox()))
			all = Extend(all, low, high)
		}
		parents[k/Fanout].setBox(k%Fanout, all)
	}
}

// fitNodes bounds each of children, which hold count boxes in all.
//
//lanes:kernel fitNodes
func fitNodesLanes(parents, children []node, count int) {
	for k := range len(children) {
		all := NoBox()
		for i := range lanes.Each(Fanout) {
			low, high := AcrossLanes(lanes.Select(i < count-k*Fanout, children[k].box(i), NoBox()))
			all = Extend(all, low, high)
		}
		parents[k/Fanout].setBox(k%Fanout, all)
	}
}
