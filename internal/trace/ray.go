package trace

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A Ray looks for the nearest hit in one tree after another. Each tree has an owner: of equally near
// hits, that with the lowest owner wins, and then that on the lowest triangle.
//
// Set the first group of fields in a zero Ray, and call [Ray.Cast] for each tree.
type Ray struct {
	World     math3d.Ray
	Near, Far float32 // the range of t, which is finite; each hit lowers Far
	Any       bool    // the first hit ends the search, and is not kept
	Asks      bool    // an accept function must be asked, so kernels may not keep hits

	Hit  Hit    // the nearest so far, if [Ray.Found]
	rank uint64 // of that hit: 0 for none, and otherwise the complement of its owner and triangle

	owner int32
	local [3]float32 // room to rename a vector's axes
	frame
	unturned bool // the set-up is for the world's direction, and serves all trees that do not turn

	// For boxes. The two origins are moved apart, which widens every box at no cost.
	entryOrigin, exitOrigin math3d.Vec3
	inverse                 math3d.Vec3 // of the opposite direction
	octant                  int32       // the direction's sign bits

	// Where the last cell with groups hangs, and the stack's depth outside it.
	parent, child uint32
	cellDepth     int32

	// What is left to search.
	candidates uint32 // of the block before leaf, as test returns them
	leaf       Link
	depth      int32
	floor      int32 // the stack's entries below this cannot hold a nearer hit
	stale      int32 // those below this were pushed before Far last shrank
	stack      [MaxDepth + 1]pending

	// The crossings of the last block's triangles.
	t, facing [Width]float32
	weights   [3 * Width]float32
}

// pending is a node, with a bit for each child that the ray has yet to visit.
type pending struct{ node, children uint32 }

// An octant is what all rays share whose directions have the same signs.
type octant struct {
	entryRow, exitRow [3]int32
	first             [1 << Width]uint8 // of each set of children: the least by number XOR signs
}

var octants = func() (table [Width]octant) {
	for signs := range table {
		o := &table[signs]
		for axis := range int32(3) {
			down := int32(signs) >> axis & 1
			o.entryRow[axis], o.exitRow[axis] = Width*(axis+3*down), Width*(axis+3-3*down)
		}
		for set := range o.first {
			for rank := Width - 1; rank >= 0; rank-- {
				if child := rank ^ signs; set>>child&1 != 0 {
					o.first[set] = uint8(child)
				}
			}
		}
	}
	return table
}()

func octantOf(v math3d.Vec3) int32 { return signBit(v.X) | signBit(v.Y)<<1 | signBit(v.Z)<<2 }

// Found reports whether the ray has hit anything.
func (r *Ray) Found() bool { return r.rank != 0 }

// Owner returns that of the tree that Hit is in.
func (r *Ray) Owner() int32 { return int32(^r.rank >> 32) }

// Cast searches a tree. If the ray Asks, accept can refuse hits.
func (r *Ray) Cast(t *Tree, space *Space, owner int32, accept func(Hit) bool) {
	if r.Begin(t, space, owner) {
		r.Finish(t, accept)
	}
}

// Begin is [Ray.Enter] for callers that are no kernels.
func (r *Ray) Begin(t *Tree, space *Space, owner int32) (unfinished bool) {
	return enter(r, t, space, owner)
}

//lanes:kernel enter width=8
func enterLanes(r *Ray, t *Tree, space *Space, owner int32) bool { return r.Enter(t, space, owner) }

// Enter is the part of [Ray.Cast] that a kernel can do. It reports whether [Ray.Finish] must follow.
func (r *Ray) Enter(t *Tree, space *Space, owner int32) (unfinished bool) {
	ray := space.Bring(r.World)
	from, along := ray.Origin, ray.Direction
	if !isFinite(ray) { // it would enter the empty boxes of missing children
		return false
	}
	if space.Turns || !r.unturned {
		r.aim(along)
		r.unturned = !space.Turns
	}
	slack := t.Slack(from)
	shift := math3d.V3(WithSign(slack, along.X), WithSign(slack, along.Y), WithSign(slack, along.Z))
	r.entryOrigin, r.exitOrigin = from.Add(shift), from.Sub(shift)
	r.start(from)

	r.owner, r.cellDepth, r.floor = owner, 0, 0
	r.leaf, r.stack[0], r.depth, r.stale = t.Root, pending{0, 1<<Width - 1}, int32(min(len(t.Nodes), 1)), 1
	return advanceLanes(r, t)
}

// aim works out what depends on the direction alone.
func (r *Ray) aim(along math3d.Vec3) {
	r.inverse, r.octant = math3d.V3(-1/along.X, -1/along.Y, -1/along.Z), octantOf(along)
	k := longestAxis(along)
	i, j := axesAfter(k)
	r.local[0], r.local[1], r.local[2] = along.X, along.Y, along.Z
	r.row[0], r.row[1], r.row[2] = Width*i, Width*j, Width*k
	r.shear = shearOf(r.local[i], r.local[j], r.local[k])
}

// start gives the frame its origin, after aim.
func (r *Ray) start(from math3d.Vec3) {
	r.local[0], r.local[1], r.local[2] = from.X, from.Y, from.Z
	r.origin = math3d.V3(r.local[uint32(r.row[0])/Width], r.local[uint32(r.row[1])/Width], r.local[uint32(r.row[2])/Width])
}

// isFinite reports whether a ray is, and its distance from any vertex too.
func isFinite(ray math3d.Ray) bool { return sum(ray.Origin.Abs())+sum(ray.Direction.Scale(0)) < 1e38 }

// advanceLanes goes on, front to back, until the tree is done. It stops early, and reports so, with
// r.leaf just past a block with candidates that it may not keep, or at a leaf that has no blocks.
//
//lanes:kernel advance width=8
func advanceLanes(r *Ray, t *Tree) (unfinished bool) {
	at, depth := r.leaf, r.depth
	for {
		if len(t.Blocks) == 0 {
			if at.Count > 0 {
				r.leaf, r.depth, r.candidates = at, depth, 0
				return true
			}
		}
		for at.Count > 0 {
			k := &t.Blocks[at.Index]
			candidates := r.test(k, at)
			at = at.Rest()
			for ; candidates != 0; candidates &= candidates - 1 {
				if r.Asks || candidates>>Width != 0 {
					r.leaf, r.depth, r.candidates = at, depth, candidates
					return true
				}
				lane := bits.TrailingZeros32(candidates)
				r.keep(t, r.crossing(lane).hit(k.Numbers[lane]), depth)
			}
		}
		if depth <= r.floor {
			return false
		}
		depth--
		index, children := r.stack[depth].node, r.stack[depth].children
		if depth < r.stale {
			r.stale = depth
			children &= r.entered(&t.Nodes[index])
		}
		for children != 0 {
			child := predicted(octants[r.octant].first[uint8(children)])
			children &= ^(uint32(1) << child)
			r.stack[depth] = pending{index, children}
			depth += int32(min(children, 1))
			if at = t.Nodes[index].Children[child]; at.Count > 0 {
				break
			}
			if at.Count < 0 {
				r.parent, r.child, r.cellDepth = index, child, depth
			}
			index, children = at.Index, r.entered(&t.Nodes[at.Index])
		}
	}
}

// Finish does what [Ray.Enter] left of a tree.
func (r *Ray) Finish(t *Tree, accept func(Hit) bool) {
	offer := func(c crossing, number uint32) {
		if r.inRange(c.t) && (!r.Asks || accept(c.hit(number))) {
			r.keep(t, c.hit(number), r.depth)
		}
	}
	for more := true; more; more = (r.leaf.Count > 0 || r.depth > r.floor) && advance(r, t) {
		for left := uint8(r.candidates); left != 0; left &= left - 1 {
			k, lane := &t.Blocks[r.leaf.Index-1], bits.TrailingZeros8(left)
			if sure := r.candidates>>(Width+lane)&1 == 0; sure {
				offer(r.crossing(lane), k.Numbers[lane])
			} else if c, meets := r.crossExactly(r.sheared(k, lane)); meets {
				offer(c, k.Numbers[lane])
			}
		}
		if t.Source != nil {
			r.testRun(t, offer)
		}
	}
}

// testRun tests the triangles of a leaf that has no blocks, one by one.
func (r *Ray) testRun(t *Tree, offer func(c crossing, number uint32)) {
	var k Block
	t.EachInLeaf(r.leaf, func(number int, triangle math3d.Triangle) bool {
		k.Set(0, 0, triangle)
		if c, meets := r.meet(&k); meets {
			offer(c, uint32(number))
		}
		return true
	})
	r.leaf = Link{}
}

// Intersect returns where a ray's line meets a triangle, exactly as in a tree.
func Intersect(ray math3d.Ray, triangle math3d.Triangle) (Hit, bool) {
	var r Ray
	var k Block
	r.aim(ray.Direction)
	r.start(ray.Origin)
	k.Set(0, 0, triangle)
	c, meets := r.meet(&k)
	return c.hit(0), meets && isFinite(ray)
}

// Keep takes a hit that is no nearer than Near, and reports whether it is the best so far.
func (r *Ray) Keep(hit Hit, owner int32) bool {
	rank := ^(uint64(owner)<<32 | uint64(hit.Triangle))
	if hit.T >= r.Far { // which is rare, and so a branch of its own
		if hit.T > r.Far || rank < r.rank {
			return false
		}
	}
	r.rank = rank
	if r.Any {
		r.Far, r.floor = ended, math.MaxInt32
		return false
	}
	r.Hit, r.Far = hit, hit.T
	return true
}

// ended is the Far of a ray that looks no further.
const ended = -math.MaxFloat32

// keep is Keep in the current tree. If the hit is within the last cell with groups, the rest of the
// stack can go: each later cell starts, along some axis, where that one ends or beyond.
func (r *Ray) keep(t *Tree, hit Hit, depth int32) {
	if !r.Keep(hit, r.owner) {
		return
	}
	r.stale = depth
	if r.cellDepth == 0 {
		return
	}
	exit := r.entryOrigin.Sub(pick(t.Nodes[r.parent].bounds[:], &octants[r.octant].exitRow, int(r.child))).Mul(r.inverse)
	if hit.T < exit.X && hit.T < exit.Y && hit.T < exit.Z {
		r.floor = r.cellDepth
	}
}

// predicted returns child, by way of branches. The processor guesses those from earlier rays, and
// so starts on the next node before this one's test has come out.
func predicted(child uint8) (same uint32) {
	for bit := range 3 {
		if uint32(child)&(1<<bit) != 0 {
			same += 1 << bit
		}
	}
	return same
}

// entered returns a bit for each child whose box the ray meets within its range.
func (r *Ray) entered(n *Node) (children uint32) {
	for i := range lanes.Each(Width) {
		entry := r.entryOrigin.Sub(pick(n.bounds[:], &octants[r.octant].entryRow, i)).Mul(r.inverse)
		exit := r.exitOrigin.Sub(pick(n.bounds[:], &octants[r.octant].exitRow, i)).Mul(r.inverse)
		first, last := overlap(entry, exit, r.Near, r.Far)
		children |= lanes.Bits(first <= last) << lanes.First(i)
	}
	return children
}

// test crosses the triangles of a leaf's first block. It returns a bit for each that
// is hit or may be, and a bit Width higher for each that only may be.
func (r *Ray) test(k *Block, leaf Link) (candidates uint32) {
	for i := range lanes.Each(Width) {
		t := r.sheared(k, i)
		if missed := t.missed(); !lanes.All(missed) {
			left := leaf.Present() >> lanes.First(i) & lanes.Bits(!missed)
			c, sure := r.cross(t)
			r.t[i], r.facing[i] = c.t, c.facing
			SetColumn(r.weights[:], i, c.weights)
			unsure := left &^ lanes.Bits(sure)
			candidates |= (left&lanes.Bits(r.inRange(c.t)) | unsure | unsure<<Width) << lanes.First(i)
		}
	}
	return candidates
}

func (r *Ray) inRange(t float32) bool { return t >= r.Near && t <= r.Far }

// crossing returns what test found for a lane.
func (r *Ray) crossing(lane int) crossing {
	return crossing{r.t[lane], Column(r.weights[:], lane), r.facing[lane]}
}
