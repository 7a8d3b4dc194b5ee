package spatial

import (
	"cmp"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Dividing space cannot part triangles that are long or that cross each other, as in machined parts
// and foliage. So a leaf of more than a block deals its triangles, by their centers, into as many
// as eight groups, whose boxes may overlap. A query tests those boxes as it does a node's cells.

// sortLimit is the most triangles that a leaf sorts into groups, which leaves 8 bits for an index.
// A larger one, which nothing could divide, groups them in the order of their numbers.
const sortLimit = 1 << 8

// A grouper is one goroutine's room for sorting a leaf's triangles.
type grouper struct {
	// A center has 10 bits for each axis. The lists have room for a last vector.
	centers, sortedCenters [sortLimit + eight]int32
	members, sortedMembers [sortLimit + eight]uint32
	keys                   [sortLimit + eight]int32

	tree      *trace.Tree
	triangles []math3d.Triangle
	leaf      placedLeaf
}

// fill writes a leaf's blocks, and its node if it has one.
func (g *grouper) fill(leaf placedLeaf) {
	g.leaf = leaf
	n := len(leaf.members)
	if n <= eight {
		g.fillGroup(0, leaf.members)
		return
	}
	if n <= sortLimit {
		copy(g.members[:], leaf.members)
		findCenters(g, n, g.triangles, &leaf.bounds)
	}
	for child := range eight {
		g.tree.Nodes[leaf.node].Set(child, trace.Link{}, math3d.EmptyBox())
	}
	g.group(0, n, 0, eight-1)
}

// group halves n triangles from first on, in whole blocks, among the children whose numbers differ
// from child in the free bits. Where it can, it gives a cut the bit of its axis, as cells have it, so
// that rays take the groups front to back.
func (g *grouper) group(first, n, child, free int) {
	members, bit := g.leaf.members, free&-free
	if len(members) <= sortLimit {
		members = g.members[:]
	}
	if free == 0 || n <= eight {
		to, bounds := g.fillGroup(first, members[first:first+n])
		g.tree.Nodes[g.leaf.node].Set(child, to, bounds)
		return
	}
	if len(g.leaf.members) <= sortLimit {
		bit = cmp.Or(free&(1<<sortAlongLongest(g, first, n)), bit)
		copy(g.centers[first:], g.sortedCenters[:n])
		copy(g.members[first:], g.sortedMembers[:n])
	}
	half := (n + eight - 1) / eight / 2 * eight
	g.group(first, half, child, free&^bit)
	g.group(first+half, n-half, child|bit, free&^bit)
}

// fillGroup writes the blocks of the leaf's triangles from first on.
func (g *grouper) fillGroup(first int, members []uint32) (trace.Link, math3d.Box) {
	to, bounds := trace.Link{Index: uint32(g.leaf.firstBlock + first/eight), Count: int32(len(members))}, g.leaf.bounds
	fillBlocks(g.tree.Blocks[to.Index:], members, g.triangles, &bounds)
	return to, bounds
}

// findCentersLanes places the part of each member that is in the cell, on a grid of equal steps.
//
//lanes:kernel findCenters width=8
func findCentersLanes(g *grouper, n int, triangles []math3d.Triangle, cell *math3d.Box) {
	scale := 512 / trace.Longest(cell.Max.Sub(cell.Min))
	for i := range lanes.Each(n) {
		part := within(cell, triangles[lanes.Select(i < n, g.members[i], g.members[0])])
		p := part.Min.Sub(cell.Min).Add(part.Max.Sub(cell.Min)).Scale(scale)
		g.centers[i] = int32(lanes.Clamp(p.X, 0, 1023)) | int32(lanes.Clamp(p.Y, 0, 1023))<<10 | int32(lanes.Clamp(p.Z, 0, 1023))<<20
	}
}

// within returns the part of a triangle's box that is in a cell.
func within(cell *math3d.Box, t math3d.Triangle) math3d.Box {
	box := boundsOf(t)
	return math3d.Box{Min: trace.Greater(box.Min, cell.Min), Max: trace.Lesser(box.Max, cell.Max)}
}

// boundsOf is [math3d.Triangle.Bounds], in fewer instructions.
func boundsOf(t math3d.Triangle) math3d.Box {
	return math3d.Box{Min: trace.Lesser(trace.Lesser(t.A, t.B), t.C), Max: trace.Greater(trace.Greater(t.A, t.B), t.C)}
}

// sortAlongLongestLanes sorts n triangles from first on into the sorted lists, along the axis on
// which their centers spread the most, and returns that. Each one's place is the count of those
// before it, which for so few is quicker than any branch.
//
//lanes:kernel sortAlongLongest width=8
func sortAlongLongestLanes(g *grouper, first, n int) (axis int32) {
	var widest int32 // the spread, and below it the axis
	for axis := range 3 {
		least, greatest := int32(1023), int32(0)
		for i := range lanes.Each(n) {
			along := lanes.Select(i < n, g.centers[first+i], g.centers[first]) >> (10 * axis) & 1023
			least, greatest = min(least, along), max(greatest, along)
		}
		widest = max(widest, (lanes.Greatest(greatest)-lanes.Least(least))<<2|int32(axis))
	}
	for i := range lanes.Each(n) {
		g.keys[i] = g.centers[first+i]>>uint32(widest&3*10)&1023<<8 | int32(i)
	}
	for i := range lanes.Each(n) {
		key, place := g.keys[i], int32(0)
		for j := 0; j < n; j++ {
			place -= (g.keys[j] - key) >> 31
		}
		place = lanes.Select(i < n, place, sortLimit)
		g.sortedCenters[place], g.sortedMembers[place] = g.centers[first+i], g.members[first+i]
	}
	return widest & 3
}

// fillBlocksLanes copies the members into blocks, and shrinks a cell's bounds to them.
//
//lanes:kernel fillBlocks width=8
func fillBlocksLanes(blocks []trace.Block, members []uint32, triangles []math3d.Triangle, cell *math3d.Box) {
	box := math3d.Box{Min: cell.Max, Max: cell.Min}
	for k := 0; k*eight < len(members); k++ {
		for lane := range lanes.Each(eight) {
			member := members[min(k*eight+lane, len(members)-1)]
			t := triangles[member]
			blocks[k].Set(lane, member, t)
			part := within(cell, t)
			box = math3d.Box{Min: trace.Lesser(part.Min, box.Min), Max: trace.Greater(part.Max, box.Max)}
		}
	}
	cell.Min = math3d.Vec3{X: lanes.Least(box.Min.X), Y: lanes.Least(box.Min.Y), Z: lanes.Least(box.Min.Z)}
	cell.Max = math3d.Vec3{X: lanes.Greatest(box.Max.X), Y: lanes.Greatest(box.Max.Y), Z: lanes.Greatest(box.Max.Z)}
}
