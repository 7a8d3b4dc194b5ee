package spatial

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// The tree's shape. BenchmarkNearest and BenchmarkBuild weigh these; docs/geometry.md gives the reasons.
const (
	leafSize  = 192 // a cell with no more triangles is a leaf
	shortSide = 0.5 // a side no longer than this share of the longest is not divided

	// All leaves together hold at most copies·n + spareCopies triangles, so memory is linear in n.
	copies      = 8
	spareCopies = 1 << 14
)

const (
	maxTriangles = 1 << 28 // keeps every count and index within 32 bits
	batch        = 1 << 12 // triangles worth a goroutine, and between looks at the context
)

// Build indexes triangles, on all cores. Queries name a triangle by its index in the slice, which
// the tree does not keep. Triangles with a coordinate that is NaN or beyond ±1e36 are left out.
//
// The tree is the same for any number of cores. Build fails only if ctx ends, or if there are more
// than 2²⁸ triangles.
func Build(ctx context.Context, triangles []math3d.Triangle) (*Octree, error) {
	return (&builder{triangles: triangles}).build(ctx)
}

func (b *builder) build(ctx context.Context) (*Octree, error) {
	if len(b.triangles) > maxTriangles {
		return nil, fmt.Errorf("%d triangles are over an octree's limit of %d", len(b.triangles), maxTriangles)
	}
	b.stop = ctx.Done()
	root, err := b.measure(ctx)
	if err != nil {
		return nil, err
	}
	if len(root.members) == 0 {
		return &Octree{}, nil
	}
	b.size = trace.Longest(root.bounds.Size())
	b.divide(&root, 0, copies*int64(len(root.members))+spareCopies, new(scratch))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return pack(ctx, &root, b.triangles)
}

// draft is a cell of a tree that is being built. It has either members or children.
type draft struct {
	bounds   math3d.Box
	members  []uint32 // triangle indices, ascending
	children *[eight]draft
}

type builder struct {
	stop      <-chan struct{}
	mesh      *Mesh // if set, measure fills triangles from it
	triangles []math3d.Triangle
	normals   []math3d.Vec3
	size      float32 // the root's longest side
}

// scratch is one goroutine's working memory.
type scratch struct {
	split
	masks []uint8
}

// measure finds the normals, and returns a root that holds every usable triangle.
func (b *builder) measure(ctx context.Context) (draft, error) {
	n := len(b.triangles)
	b.normals = huge.Make[math3d.Vec3](n)
	members, parts := huge.Make[uint32](n), make([]draft, (n+batch-1)/batch)
	err := parallel.For(ctx, len(parts), func(piece int) {
		first := piece * batch
		part := draft{bounds: math3d.EmptyBox(), members: members[first:first]}
		for i := first; i < min(first+batch, n); i++ {
			if b.mesh != nil {
				b.triangles[i] = b.mesh.Triangle(i)
			}
			if t := &b.triangles[i]; trace.Usable(t.A) && trace.Usable(t.B) && trace.Usable(t.C) {
				b.normals[i] = planeNormal(t)
				part.bounds.Min = part.bounds.Min.Min(t.A).Min(t.B).Min(t.C)
				part.bounds.Max = part.bounds.Max.Max(t.A).Max(t.B).Max(t.C)
				part.members = append(part.members, uint32(i))
			}
		}
		parts[piece] = part
	})
	root := draft{bounds: math3d.EmptyBox(), members: members[:0]}
	for _, part := range parts {
		root.bounds, root.members = root.bounds.Union(part.bounds), append(root.members, part.members...)
	}
	return root, err
}

// divide grows the subtree of cell, whose leaves may hold budget triangles in all.
func (b *builder) divide(cell *draft, depth int, budget int64, s *scratch) {
	if len(cell.members) <= leafSize || depth == trace.MaxDepth || !b.classify(cell, s) {
		return
	}
	var total int64
	for _, count := range s.count {
		total += int64(count)
	}
	if total == 0 || total > budget {
		return
	}
	b.deal(cell, s, total)

	var others sync.WaitGroup
	for i := range cell.children {
		child := &cell.children[i]
		share := budget * int64(len(child.members)) / total
		if len(child.members) >= batch/4 {
			others.Go(func() { b.divide(child, depth+1, share, new(scratch)) })
		} else {
			b.divide(child, depth+1, share, s)
		}
	}
	others.Wait()
}

// classify finds the children of each of cell's members. It reports false if the build has stopped.
func (b *builder) classify(cell *draft, s *scratch) bool {
	n := len(cell.members)
	s.start(cell.bounds, b.size)
	s.masks = append(s.masks[:0], make([]uint8, n)...)
	for first := 0; first < n; first += batch {
		if parallel.Stopped(b.stop) {
			return false
		}
		classify(&s.split, b.triangles, b.normals, cell.members[first:min(first+batch, n)], s.masks[first:])
	}
	return true
}

// deal hands the classified members of cell to new children, which get total between them.
func (b *builder) deal(cell *draft, s *scratch, total int64) {
	children, dealt := new([eight]draft), huge.Make[uint32](int(total))
	var next [eight]int
	for i, first := 0, 0; i < eight; i++ {
		end := first + int(s.count[i])
		children[i] = draft{bounds: math3d.EmptyBox(), members: dealt[first:end]}
		if end > first {
			children[i].bounds = s.bounds(cell.bounds, i)
		}
		next[i], first = first, end
	}
	for i, member := range cell.members {
		if i%batch == batch-1 && parallel.Stopped(b.stop) {
			break
		}
		for mask := s.masks[i]; mask != 0; mask &= mask - 1 {
			child := bits.TrailingZeros8(mask) % eight
			dealt[next[child]] = member
			next[child]++
		}
	}
	cell.members, cell.children = nil, children
}

// packer lays a finished draft out in arrays, depth first.
type packer struct {
	nodes  []trace.Node
	leaves []placedLeaf
	blocks int // so far
}

type placedLeaf struct {
	*draft
	firstBlock, node int
}

func pack(ctx context.Context, root *draft, triangles []math3d.Triangle) (*Octree, error) {
	nodes, blocks := root.size()
	p := packer{nodes: huge.Make[trace.Node](nodes)[:0]}
	o := &Octree{trace.Tree{Bounds: root.bounds, Root: p.place(root), Blocks: huge.Make[trace.Block](blocks)}}
	o.tree.Nodes = p.nodes
	pieces := slices.Collect(slices.Chunk(p.leaves, batch/leafSize))
	err := parallel.For(ctx, len(pieces), func(piece int) {
		g := grouper{tree: &o.tree, triangles: triangles}
		for _, leaf := range pieces[piece] {
			g.fill(leaf)
		}
	})
	if err != nil {
		return nil, err
	}
	return o, nil
}

func (d *draft) size() (nodes, blocks int) {
	if d.children == nil {
		blocks = (len(d.members) + eight - 1) / eight
		return min(blocks/2, 1), blocks
	}
	for i := range d.children {
		n, b := d.children[i].size()
		nodes, blocks = nodes+n, blocks+b
	}
	return nodes + 1, blocks
}

func (p *packer) place(cell *draft) trace.Link {
	if cell.children == nil {
		leaf := trace.Link{Index: uint32(p.blocks), Count: int32(len(cell.members))}
		p.leaves = append(p.leaves, placedLeaf{cell, p.blocks, len(p.nodes)})
		if leaf.Count > eight {
			leaf = trace.Link{Index: uint32(len(p.nodes)), Count: -leaf.Count}
			p.nodes = p.nodes[:len(p.nodes)+1]
		}
		p.blocks += (len(cell.members) + eight - 1) / eight
		return leaf
	}
	index := len(p.nodes)
	p.nodes = p.nodes[:index+1]
	n := &p.nodes[index]
	for i := range cell.children {
		var to trace.Link
		if child := &cell.children[i]; !child.bounds.IsEmpty() {
			to = p.place(child)
		}
		n.Set(i, to, cell.children[i].bounds)
	}
	return trace.Link{Index: uint32(index)}
}
