package tangent

import (
	"hash/maphash"
	"math"
	"slices"
	"unsafe"

	"github.com/facet/facet/render"
)

const none = math.MaxUint32

// next returns the corner that follows one in its triangle.
func next(corner uint32) uint32 { return corner - corner%3 + (corner+1)%3 }

// weld returns, for each vertex, the first with the same position, normal and UV.
func (j *job) weld() []uint32 {
	key := func(v uint32) (bits [8]uint32) {
		p, n, uv := j.Positions[v], j.Normals[v], j.uvs[v]
		for i, number := range [...]float32{p.X, p.Y, p.Z, n.X, n.Y, n.Z, uv.X, uv.Y} {
			bits[i] = math.Float32bits(number + 0) // -0 becomes 0
		}
		return bits
	}
	// This hash table of indices, with linear probing, takes a fraction of a map's time and memory.
	seed, slots := maphash.MakeSeed(), make([]uint32, 2*len(j.Positions)) // 0, or 1 + a vertex
	firsts := make([]uint32, len(j.Positions))                            // each vertex's home slot, to begin with
	j.src.InParallel(len(firsts), func(start, end int) {
		for v := start; v < end; v++ {
			firsts[v] = uint32(maphash.Comparable(seed, key(uint32(v))) >> 32 * uint64(len(slots)) >> 32)
		}
	})
	for v := range uint32(len(firsts)) {
		j.src.Poll(int(v))
		at := int(firsts[v])
		for slots[at] != 0 && key(slots[at]-1) != key(v) {
			if at++; at == len(slots) {
				at = 0
			}
		}
		if slots[at] == 0 {
			slots[at] = v + 1
		}
		firsts[v] = slots[at] - 1
	}
	return firsts
}

// findGroups sorts the corners by welded vertex, and finds each one's leader.
func (j *job) findGroups() {
	if j.corners = j.Indices[:min(len(j.Indices), 3*j.Len())]; j.Indices == nil {
		j.corners = make([]uint32, 3*j.Len())
		for i := range j.corners {
			j.corners[i] = uint32(i)
		}
	}
	welded := j.weld()
	j.mirrored = make([]int8, j.Len())
	j.src.InParallel(j.Len(), func(start, end int) {
		for t := start; t < end; t++ {
			a, b, c := j.uvs[j.corners[3*t]], j.uvs[j.corners[3*t+1]], j.uvs[j.corners[3*t+2]]
			// V runs down the image, so a triangle that is not mirrored has a negative area there.
			if area := b.Sub(a).Cross(c.Sub(a)); area > 0 {
				j.mirrored[t] = 1
			} else if area < 0 {
				j.mirrored[t] = -1
			}
		}
	})
	j.starts, j.around = make([]uint32, len(welded)+1), make([]uint32, len(j.corners))
	for _, v := range j.corners {
		j.starts[welded[v]]++
	}
	for v := range welded {
		j.starts[v+1] += j.starts[v]
	}
	for corner, v := range slices.Backward(j.corners) {
		j.src.Poll(corner)
		start := &j.starts[welded[v]]
		*start--
		j.around[*start] = uint32(corner)
	}
	j.leaders = make([]uint32, len(j.corners))
	j.src.InParallel(len(welded), func(start, end int) {
		var edges []uint64
		for v := start; v < end; v++ {
			edges = j.group(j.around[j.starts[v]:j.starts[v+1]], welded, edges[:0])
		}
	})
}

// group finds the leaders of one vertex's corners, with a union-find. Edges is scratch memory.
func (j *job) group(corners, welded []uint32, edges []uint64) []uint64 {
	find := func(corner uint32) uint32 {
		for j.leaders[corner] != corner {
			j.leaders[corner] = j.leaders[j.leaders[corner]]
			corner = j.leaders[corner]
		}
		return corner
	}
	// An edge is its far vertex and its triangle's mirroring in the high half, and its corner in the low.
	first := uint32(none)
	for _, corner := range corners {
		j.leaders[corner] = corner
		if mirrored := j.mirrored[corner/3]; mirrored != 0 {
			rest := uint64(max(mirrored, 0))<<32 | uint64(corner)
			edges = append(edges, uint64(welded[j.corners[next(corner)]])<<33|rest, uint64(welded[j.corners[next(next(corner))]])<<33|rest)
			first = min(first, corner)
		}
	}
	slices.Sort(edges)
	for i := 1; i < len(edges); i++ {
		if edges[i]>>32 == edges[i-1]>>32 {
			j.leaders[find(uint32(edges[i]))] = find(uint32(edges[i-1]))
		}
	}
	for _, corner := range corners {
		if j.mirrored[corner/3] != 0 {
			j.leaders[corner] = find(corner)
		} else { // it has no tangent to give, and takes a neighbor's
			j.leaders[corner] = find(min(first, corners[len(corners)-1]))
		}
	}
	return edges
}

// splitVertices gives a vertex a copy for each further group that uses it.
func (j *job) splitVertices() {
	j.groups = slices.Repeat([]uint32{none}, len(j.Positions))
	var originals []uint32 // of the copies
	copies := map[[2]uint32]uint32{}
	for corner, leader := range j.leaders {
		j.src.Poll(corner)
		v := j.corners[corner]
		if j.groups[v] == none {
			j.groups[v] = leader
		}
		if j.groups[v] == leader {
			continue
		}
		if len(originals) == 0 {
			j.corners = slices.Clone(j.corners)
		}
		key := [2]uint32{v, leader}
		if copies[key] == 0 {
			j.src.Reserve(bytesPerVertex)
			copies[key], j.groups, originals = uint32(len(j.groups)), append(j.groups, leader), append(originals, v)
		}
		j.corners[corner] = copies[key]
	}
	if len(originals) == 0 {
		return
	}
	p := &j.Primitive
	p.Indices, p.Positions, p.Normals = j.corners, extend(j, p.Positions, originals), extend(j, p.Normals, originals)
	p.Colors = extend(j, p.Colors, originals)
	p.UVs[0], p.UVs[1] = extend(j, p.UVs[0], originals), extend(j, p.UVs[1], originals)
	p.Influences, p.Targets = slices.Clone(p.Influences), slices.Clone(p.Targets)
	for i, set := range p.Influences {
		p.Influences[i] = extend(j, set, originals)
	}
	for i, t := range p.Targets {
		p.Targets[i] = render.MorphTarget{Positions: extend(j, t.Positions, originals), Normals: extend(j, t.Normals, originals)}
	}
}

// extend returns an attribute's values, if it has any, followed by copies of the originals'.
func extend[T any](j *job, values []T, originals []uint32) []T {
	if len(values) == 0 {
		return nil
	}
	j.src.Reserve(int64(len(values)+len(originals)) * int64(unsafe.Sizeof(values[0])))
	longer := append(make([]T, 0, len(values)+len(originals)), values...)
	for _, v := range originals {
		longer = append(longer, values[v])
	}
	return longer
}
