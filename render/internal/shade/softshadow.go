package shade

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
)

// A soft shadow is filtered the more widely, the farther its blockers are from the surface
// (Fernando, "Percentage-Closer Soft Shadows"). Scattered taps would give noise or bands, so a wide
// filter is a smooth 4×4 one on a smaller level of a pyramid.

// Blockers stand for the depths under a texel of a pyramid, as a near and a far group.
type Blockers struct {
	near float32
	// rest is how far the far group is behind, as a float32 whose last bits are the near group's share.
	rest uint32
}

// texelsPerRadius is the size of the texels over which a spline blurs as much as a disc of radius 1 does.
const texelsPerRadius = 0.78

const wholeShare = 1<<11 - 1

func (b Blockers) far() float32 { return b.near - math.Float32frombits(b.rest|wholeShare) }

func (b Blockers) share() float32 {
	return float32(float32(int32(b.rest&wholeShare)) * (1.0 / wholeShare))
}

// blockerBorder is the texels around each level, which repeat the map's edge.
const blockerBorder = 4

// LayOutPyramid places the levels, down to 8×8, and returns how many texels they take for each map.
func (s *Shadow) LayOutPyramid() int {
	s.Levels, s.pyramidSize = bits.Len32(uint32(s.Size))-4, 0
	for n := 1; n <= s.Levels; n++ {
		side := s.Size>>n + 2*blockerBorder
		s.levels[n] = level{first: s.pyramidSize, width: side}
		s.pyramidSize += side * side
	}
	return int(s.pyramidSize)
}

// Rows returns the height of a level of the pyramids.
func (s *Shadow) Rows(level int) int { return int(s.levels[level].width) }

// ReduceBlockers computes a row of a level of one map's pyramid. Level 0 is the map's depths.
//
//lanes:kernel ReduceBlockers
func reduceBlockersLanes(s *Shadow, index, number, row int) {
	from, to, first := s.levels[number-1], s.levels[number], int32(index)*s.pyramidSize
	for i := range lanes.Each(int(to.width)) {
		column := min(int32(i), to.width-1)
		var four [4]Blockers
		for k := range 2 {
			if number == 1 {
				x, y := min(max(2*(column-blockerBorder), 0), s.Size-2), min(max(2*(int32(row)-blockerBorder), 0), s.Size-2)
				pair := [2]float32(s.Depths[(int32(index)*s.Size+y+int32(k))*s.Stride+x:])
				four[2*k], four[2*k+1] = Blockers{pair[0], wholeShare}, Blockers{pair[1], wholeShare}
			} else {
				x, y := min(max(2*column-blockerBorder, 0), from.width-2), min(max(2*int32(row)-blockerBorder, 0), from.width-2)
				pair := [2]Blockers(s.Blockers[first+from.first+(y+int32(k))*from.width+x:])
				four[2*k], four[2*k+1] = pair[0], pair[1]
			}
		}
		s.Blockers[first+to.first+int32(row)*to.width+column] = merge(four)
	}
}

// merge sorts the groups of four texels into two, at the middle of their depths.
func merge(four [4]Blockers) Blockers {
	nearest, farthest := four[0].near, four[0].near
	for k := range 4 {
		nearest, farthest = lanes.Max(nearest, four[k].near), lanes.Min(farthest, four[k].far())
	}
	// Sums are of distances behind the nearest, which keeps their precision.
	middle := float32((nearest - farthest) * 0.5)
	var nearShare, nearSum, farShare, farSum float32
	for k := range 8 {
		b := four[k/2]
		behind, share := nearest-lanes.Select(k%2 == 0, b.near, b.far()), lanes.Select(k%2 == 0, b.share(), 1-b.share())
		toNear := lanes.Select(behind <= middle, share, 0)
		nearShare, nearSum = nearShare+toNear, mad(behind, toNear, nearSum)
		farShare, farSum = farShare+(share-toNear), mad(behind, share-toNear, farSum)
	}
	near := nearSum / lanes.Max(nearShare, 1e-6)
	gap := lanes.Max(farSum/lanes.Max(farShare, 1e-6)-near, 1e-30)
	return Blockers{nearest - near, math.Float32bits(gap)&^wholeShare | uint32(lanes.Round(nearShare*(wholeShare/4.0)))}
}

// softenShadow blurs b.visibility for the fragments that want it. It goes down the pyramid, and each
// level's blockers tell which level suits their distance. Far blockers can hide near ones from that
// search, so a level whose own blockers suit it counts in any case. Every step is a blend, so the
// result has no seams.
//
//lanes:kernel softenShadow
func softenShadowLanes(b *Batch, scene *Scene, l *Light, s *Shadow) {
	levelAtOneTexel, list := log2(s.Spread*texelsPerRadius), &b.receivers
	n := b.listReceivers(scene, l, s)
	for i := range lanes.Each(n) {
		at := list.at(i)
		hidden := lanes.Min(log2(2*at.bias())+levelAtOneTexel, -1) // the levels down to blockers within the bias
		wanted, blocked, least := float32(s.Levels), float32(0), float32(0)
		for number := s.Levels; number > 0; number-- {
			here := float32(number)
			if !lanes.Any(i < n && (wanted < here+1 || blocked < 1)) {
				break
			}
			const few = 1.0 / 256
			cover, logSum := s.findBlockers(at, number)
			found := here + (mad(cover, levelAtOneTexel, logSum)+float32(few*hidden))/(cover+few)
			cover = saturate(cover * (1 + few))
			least = lanes.Max(least, cover*saturate(1.25-lanes.Abs(found-here)))
			weight := saturate(here + 1 - wanted)
			blocked = mix(blocked, cover, weight)
			wanted = mix(wanted, lanes.Clamp(found, -1, here), lanes.Min(weight, saturate(wanted-(here-1))))
		}
		fragment := list.fragment[i]
		if lit := lanes.Min(mix(b.visibility[fragment], 1-blocked, saturate(wanted)), 1-least); i < n {
			b.visibility[fragment] = saturate(lit)
		}
	}
}

// listReceivers fills b.receivers, and returns their number. They are few and scattered where most
// fragments have their shadows from a [ScreenSpace], so they are put side by side.
func (b *Batch) listReceivers(scene *Scene, l *Light, s *Shadow) (n int) {
	list := &b.receivers
	for i := range lanes.Each(b.Len) {
		wanted := b.shadowLookups.wanted[i] != 0
		if !lanes.Any(wanted) {
			continue
		}
		position := b.Position.At(i)
		toward, _ := l.incidence(position)
		index, m := s.choose(scene, position, toward)
		p := m.FromWorld.Point(position.Add(toward.Scale(b.shadowLookups.slack[i])))
		overW := 1 / mix(1, p.Z, s.Perspective)
		x, y, depth := p.X*overW, p.Y*overW, mad(p.Z, m.DepthA, m.DepthB)*overW

		// The surface's own plane is no blocker, however it slopes away from the light.
		const steepest = 16
		normal := m.FromWorld.Vector(b.Smooth.At(i))
		slope := m.Texel / mad(mad(normal.X, x, float32(normal.Y*y)), square(m.Texel)*s.Perspective, normal.Z)

		wanted = wanted && overW > 0 && m.Right > 0
		lanes.Append(list.x[:], n, x, wanted)
		lanes.Append(list.y[:], n, y, wanted)
		lanes.Append(list.depth[:], n, depth, wanted)
		lanes.Append(list.unit[:], n, m.Texel*lanes.Select(s.Perspective != 0, depth, -m.DepthA), wanted)
		lanes.Append(list.slopeX[:], n, lanes.Clamp(normal.X*slope, -steepest, steepest), wanted)
		lanes.Append(list.slopeY[:], n, lanes.Clamp(normal.Y*slope, -steepest, steepest), wanted)
		lanes.Append(list.first[:], n, index*s.pyramidSize, wanted)
		n = lanes.Append(list.fragment[:], n, int32(i), wanted)
	}
	for k := range lanes.Each(lanes.Widest) { // lanes past the end must stay in range
		list.first[n+k], list.fragment[n+k] = 0, 0
	}
	return n
}

// receivers list a [receiver] for some fragments of a batch.
type receivers struct {
	x, y, depth, unit, slopeX, slopeY column
	first, fragment                   [columnSize]int32
}

func (r *receivers) at(i int) receiver {
	return receiver{r.x[i], r.y[i], r.depth[i], r.first[i], r.unit[i], r.slopeX[i], r.slopeY[i]}
}

// A receiver is a point of a surface in a map.
type receiver struct {
	x, y, depth float32
	first       int32 // of the map's pyramid
	// unit is the depth of a step toward the light that is as long as a texel of the map is wide.
	unit float32
	// These are in such steps for each texel.
	slopeX, slopeY float32
}

// bias returns how many such steps a blocker must be in front, for each texel of a level.
func (r receiver) bias() float32 { return mad(lanes.Abs(r.slopeX)+lanes.Abs(r.slopeY), 0.5, 0.5) }

// findBlockers returns how much of the filter around a receiver is covered at one level, and that
// times the mean log₂ of the blockers' distances, in the level's texels.
func (s *Shadow) findBlockers(at receiver, number int) (cover, logSum float32) {
	l := s.levels[number]
	side := float32(l.width)
	shrink := (side - 2*blockerBorder) / float32(s.Size)
	x, y := mad(at.x, shrink, mad(side, 0.5, -1.5)), mad(at.y, shrink, mad(side, 0.5, -1.5))
	x, y = lanes.Clamp(x, 0, side-4), lanes.Clamp(y, 0, side-4)
	across, down := cubicSpline(x-lanes.Floor(x)), cubicSpline(y-lanes.Floor(y))
	first := at.first + l.first + int32(y)*l.width + int32(x)

	bias := at.unit * at.bias() / shrink
	stepX, stepY, perBias := float32(at.slopeX*at.unit/shrink), float32(at.slopeY*at.unit/shrink), 1/bias
	corner := mad(lanes.Floor(x)-x-1, stepX, mad(lanes.Floor(y)-y-1, stepY, at.depth))
	for row := range 4 {
		for half := range 2 {
			pair := [2]Blockers(s.Blockers[first+int32(row)*l.width+int32(2*half):])
			for k := range 2 {
				plane := lanes.Max(mad(float32(2*half+k), stepX, mad(float32(row), stepY, corner)), 0)
				near, far := float32((pair[k].near-plane)*perBias), float32((pair[k].far()-plane)*perBias)
				weight := float32(across[2*half+k] * down[row])
				nearWeight := float32(weight * pair[k].share())
				a, b := float32(nearWeight*saturate(near-1)), float32((weight-nearWeight)*saturate(far-1))
				cover, logSum = cover+a+b, mad(a, roughLog2(near), mad(b, roughLog2(far), logSum))
			}
		}
	}
	return cover, mad(cover, log2(at.bias()), logSum)
}

// cubicSpline returns the B-spline's weights for four taps, at t between the middle two.
func cubicSpline(t float32) [4]float32 {
	u := 1 - t
	return [4]float32{
		float32(square(u) * u * (1.0 / 6)), mad(square(t), mad(t, 0.5, -1), 2.0/3),
		mad(square(u), mad(u, 0.5, -1), 2.0/3), float32(square(t) * t * (1.0 / 6)),
	}
}

// roughLog2 is within 0.09 of log₂ x for x from 1 up: a float's bits are nearly its logarithm.
func roughLog2(x float32) float32 {
	return float32(float32(int32(math.Float32bits(lanes.Max(x, 1))-0x3f800000)) * 0x1p-23)
}
