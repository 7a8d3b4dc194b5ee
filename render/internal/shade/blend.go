package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A layer is a piece while its block is blended.
type layer struct {
	depths [4][raster.BlockPixels]int32
	// reaching is the share of the piece's light that reaches the eye from each sample.
	reaching [4][raster.BlockPixels]float32
	// farthest is the least depth in each pixel, of this layer and all before it.
	farthest  [raster.BlockPixels]int32
	fragments [raster.BlockPixels]int32
}

// weight sums the light that reaches the eye from the samples of pixel i.
func (l *layer) weight(i int) (sum float32) {
	for s := range 4 {
		sum += lanes.Max(l.reaching[s][i]-negligible, 0)
	}
	return sum
}

// negligible light counts as none, since smaller numbers would grow slow to multiply.
const negligible = 1e-9

// Blend adds the fragments, all of which are in the given blocks, to a color buffer, and drops them.
// It dims each sample's transmittance by them. A sample is share of its pixel. In a tile with splats,
// the fragments go to their overlays instead.
func (a *ABuffer) Blend(c *ColorBuffer, o *Overlays, s *Scene, blocks raster.Rect, target []raster.VisibilityBuffer, transmittances []raster.Transmittance, share float32) {
	for _, list := range [...]*[]int32{&a.depths, &a.ids, &a.unsorted, &a.ranks, &a.order} {
		*list = WithRoom(*list, len(a.pieces))
	}
	for row := blocks.Top; row <= blocks.Bottom; row++ {
		for column := blocks.Left; column <= blocks.Right; column++ {
			block := row*raster.Blocks + column
			if a.heads[block] == 0 {
				continue
			}
			n := sortBlock(a, block)
			a.layers = WithRoom(a.layers, n)
			if a.grouped {
				hideOverlaps(a, n, block, target)
			}
			weighLayers(a, n, block, transmittances)
			if o != nil {
				o.sumLayers(a, s, n, share)
			} else {
				sumLayers(a, c, s, n, block, share)
			}
		}
	}
	a.Clear()
}

// sortBlock lists a block's pieces in a.order, by their middles from front to back, and returns how many
// there are. It puts each after as many as are in front of it. That takes quadratic time, but has no
// branch that could be mispredicted.
//
//lanes:kernel sortBlock
func sortBlockLanes(a *ABuffer, block int32) (n int) {
	pieces, depths, ids, unsorted, ranks, order := a.pieces, a.depths, a.ids, a.unsorted, a.ranks, a.order
	for at := a.heads[block] - 1; at >= 0; n++ {
		p := &pieces[at]
		depths[n], ids[n], unsorted[n], at = p.Middle.Depth, p.Middle.ID, at, p.Next-1
	}
	for i := range lanes.Each(n) {
		depth, id, rank := depths[i], ids[i], int32(0)
		for j := range n {
			rank += lanes.Select(raster.InFront(depths[j], ids[j], depth, id), int32(1), 0)
		}
		ranks[i], order[i] = rank, -1
	}
	for j := range n {
		at := ranks[j]
		for order[at] >= 0 { // parts of one triangle may tie
			at++
		}
		order[at] = unsorted[j]
	}
	return n
}

// piece returns the piece that is number k in a block's order.
func (a *ABuffer) piece(k int) *raster.Piece { return &a.pieces[a.order[k]] }

// hideOverlaps takes from n sorted pieces the samples where the piece before is of the same group.
//
//lanes:kernel hideOverlaps
func hideOverlapsLanes(a *ABuffer, n int, block int32, target []raster.VisibilityBuffer) {
	for i := range lanes.Each(raster.BlockPixels) {
		pixel, x, y := raster.InBlock(block, i)
		var last [4]int32
		for k := range n {
			p := a.piece(k)
			for s := range 4 {
				if s < len(target) {
					// Whether a piece behind an opaque one was listed is a matter of chance, so it must have no say.
					shows := p.Shows(i, s) && !target[s].Hides(pixel, p.Depth(x, y, s), p.Middle.ID)
					p.Hide(i, s, !shows || p.Group != 0 && p.Group == last[s])
					last[s] = lanes.Select(shows, p.Group, last[s])
				}
			}
		}
	}
}

// weighLayers finds how much light reaches the eye from each sample of n sorted pieces. Nearly always
// a piece is behind all before it, and gets what they let through. Where surfaces cross, it overtakes
// some, so the result is that of the exact order at each sample.
//
//lanes:kernel weighLayers
func weighLayersLanes(a *ABuffer, n int, block int32, transmittances []raster.Transmittance) {
	layers, samples := a.layers, len(transmittances)
	for i := range lanes.Each(raster.BlockPixels) {
		pixel, x, y := raster.InBlock(block, i)
		var passed [4]float32
		var last [4]raster.Key // the farthest so far
		for s := range 4 {
			last[s].Depth = math.MaxInt32 - 1
			if s < samples {
				passed[s] = transmittances[s][pixel]
			}
		}
		for k := range n {
			p, l := a.piece(k), &layers[k]
			fragment, id, crosses := p.Fragment(i), p.Middle.ID, false
			passing := 1 - lanes.Nearby(a.shaded[opacityRow], fragment)
			l.fragments[i] = fragment
			for s := range 4 {
				shows := p.Shows(i, s)
				depth := lanes.Select(shows, p.Depth(x, y, s), -2)
				ahead := raster.InFront(depth, id, last[s].Depth, last[s].ID)
				crosses, last[s] = crosses || ahead, lanes.Select(shows && !ahead, raster.Key{Depth: depth, ID: id}, last[s])
				l.depths[s][i], l.reaching[s][i] = depth, lanes.Select(shows, passed[s], 0)
				passed[s] = lanes.Select(shows, lanes.Max(passed[s]*passing, negligible), passed[s])
			}
			l.farthest[i], a.ids[k] = min(last[0].Depth, last[1].Depth, last[2].Depth, last[3].Depth), id
			if lanes.Any(crosses) {
				a.overtake(i, k, passing, crosses)
			}
		}
		for s := range 4 {
			if s < samples {
				transmittances[s][pixel] = lanes.Select(passed[s] > negligible, passed[s], 0)
			}
		}
	}
}

// overtake dims the earlier layers at the samples where layer k is in front of them. The light only
// falls from front to back, so as much reaches the eye from k as did from the brightest of those.
func (a *ABuffer) overtake(i, k int, passing float32, crosses bool) {
	l := &a.layers[k]
	var reaching [4]float32
	var depths [4]int32
	for s := range 4 {
		reaching[s], depths[s] = l.reaching[s][i], l.depths[s][i]
	}
	nearest := lanes.Select(crosses, max(depths[0], depths[1], depths[2], depths[3]), -1)
	for j := k - 1; j >= 0; j-- {
		earlier := &a.layers[j]
		if !lanes.Any(nearest >= earlier.farthest[i]) {
			break
		}
		for s := range 4 {
			ahead, before := raster.InFront(depths[s], a.ids[k], earlier.depths[s][i], a.ids[j]), earlier.reaching[s][i]
			reaching[s] = lanes.Select(ahead, lanes.Max(reaching[s], before), reaching[s])
			earlier.reaching[s][i] = lanes.Select(ahead, before*passing, before)
		}
	}
	for s := range 4 {
		l.reaching[s][i] = reaching[s]
	}
}

// value returns a row's number for pixel i of weighed layer k.
func (a *ABuffer) value(row, k, i int) float32 {
	return lanes.Nearby(a.shaded[row], a.layers[k].fragments[i])
}

func (a *ABuffer) color(s *Scene, k, i int) math3d.Vec4 {
	return math3d.Vec4{X: a.value(0, k, i), Y: a.value(1, k, i), Z: a.value(2, k, i), W: a.value(lanes.Select(s.fades(), alphaRow, opacityRow), k, i)}
}

// sumLayers adds n weighed layers to a block of pixels.
//
//lanes:kernel sumLayers
func sumLayersLanes(a *ABuffer, c *ColorBuffer, scene *Scene, n int, block int32, share float32) {
	for i := range lanes.Each(raster.BlockPixels) {
		var sum math3d.Vec4
		var lit float32
		for k := range n {
			color, weight := a.color(scene, k, i), a.layers[k].weight(i)
			sum = withAlpha(madVector(color.XYZ(), weight, sum.XYZ()), mad(color.W, weight, sum.W))
			if scene.ToneMap == Linear {
				lit = mad(a.value(litRow, k, i), weight, lit)
			}
		}
		c.addToPixel(int(block)*raster.BlockPixels+i, sum.Scale(share), lit*share, scene.ToneMap)
	}
}
