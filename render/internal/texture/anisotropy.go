package texture

import "github.com/facet/facet/internal/lanes"

// A pixel covers an ellipse of a texture. Anisotropic filtering picks the level of detail by the
// ellipse's width, not its length, and averages a row of probes along it (McCormack et
// al., "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping"). The coarser of the two levels
// has texels that are twice as long, and so gets half as many probes.

// probes are the rows of a batch.
type probes struct {
	first               Coords
	stepU, stepV, count lanes.Floats
	// placed is how many of squares a pixel reads, which is the same for a whole vector of them.
	placed  lanes.Ints
	squares [maxProbes + maxProbes/2]struct {
		squares
		weight lanes.Floats
	}
}

const maxProbes = 16

// probesPerWidth is below 1 because a trilinear probe reaches beyond its width.
const probesPerWidth = 0.75

// LocateStretched is [Packed.Locate] for footprints up to maxRatio times as long as they are wide,
// which must be maxProbes at most. Samplers that ask for nearest texels or no mipmaps get what they ask.
func (s *Packed) LocateStretched(f *Footprint, c *Coords, n int, maxRatio float32) {
	if maxRatio <= 1 || s.sampler.Min != Linear || s.last == 0 {
		s.Locate(f, c, n)
		return
	}
	stretched := planProbes(s, &f.probes, c, wholeVectors(n), maxRatio)
	s.Locate(f, &f.probes.first, n)
	if stretched {
		f.stretched = true
		placeProbes(s, f)
	}
}

// planProbes reports whether any pixel needs more than one.
//
//lanes:kernel planProbes
func planProbesLanes(s *Packed, p *probes, c *Coords, n int, maxRatio float32) bool {
	width, height := float32(s.width), float32(s.height)
	perWidth, perHeight, leastWidth, most := 1/width, 1/height, 1/maxRatio, float32(1)
	for i := range lanes.Each(n) {
		// The ellipse's axes are the eigenvectors of the Jacobian times its transpose.
		ux, uy, vx, vy := c.DuDx[i]*width, c.DuDy[i]*width, c.DvDx[i]*height, c.DvDy[i]*height
		uu, vv, uv := squaredLength(ux, uy), squaredLength(vx, vy), float32(ux*vx)+float32(uy*vy)
		mean, half := float32((uu+vv)*0.5), float32((uu-vv)*0.5)
		spread := lanes.Sqrt(squaredLength(half, uv))
		long := lanes.Sqrt(lanes.Max(mean+spread, 1))
		short := lanes.Max(lanes.Sqrt(lanes.Max(mean-spread, 1)), long*leastWidth)
		count, du, dv := float32(1), float32(0), float32(0)
		if stretched := long*probesPerWidth > short; lanes.Any(stretched) {
			count = lanes.Select(stretched, -lanes.Floor(-lanes.Clamp(long/short*probesPerWidth, 1, maxRatio)), 1)
			du, dv = lanes.Select(half > 0, spread+half, uv), lanes.Select(half > 0, uv, spread-half)
			step := long / (count * lanes.Sqrt(squaredLength(du, dv)))
			du, dv = lanes.Select(count > 1, du*step*perWidth, 0), lanes.Select(count > 1, dv*step*perHeight, 0)
		}
		back := float32((count - 1) * 0.5)
		p.first.U[i], p.first.V[i] = c.U[i]-float32(du*back), c.V[i]-float32(dv*back)
		p.first.DuDx[i] = short * perWidth // the other derivatives stay zero
		p.stepU[i], p.stepV[i], p.count[i] = du, dv, count
		most = lanes.Max(most, count)
	}
	return lanes.Greatest(most) > 1
}

// placeProbes finds the addresses and weights of all probes, so that fetching need not wait for them.
//
//lanes:kernel placeProbes
func placeProbesLanes(s *Packed, f *Footprint) {
	p := &f.probes
	for i := range lanes.Each(f.n) {
		count, level := p.count[i], f.level[i]
		// Each tap of a further probe drops a fraction, which a little more weight makes up for.
		fewer, same := lanes.Floor(float32(count*0.5)+0.5), lanes.All(level == lanes.First(level))
		whole, perCount := lanes.MulAdd(count+fewer-2, 6, fullWeight), 1/count
		coarse := float32(f.blend[i] * whole)
		weight := float32((whole - coarse) * perCount)
		p.squares[0].set(i, f.fine.at(i))
		p.squares[0].weight[i] = weight
		placed := s.placeRow(p, i, 1, s.level(level, same), 1, 1, count-1, weight)
		if lanes.Any(coarse > 0) {
			spacing := count / fewer
			placed = s.placeRow(p, i, placed, s.level(min(level+1, s.last), same), float32((spacing-1)*0.5), spacing, fewer, float32(coarse*perCount*spacing))
		}
		p.placed[i] = placed
	}
}

// placeRow adds probes in one level to those that pixel i has, and returns how many that makes. Their
// places are counted in steps.
func (s *Packed) placeRow(p *probes, i int, placed int32, l level, first, spacing, count, weight float32) int32 {
	most := lanes.Greatest(int32(count))
	for k := int32(0); k < most; k++ {
		steps, to := lanes.MulAdd(float32(k), spacing, first), &p.squares[placed+k]
		u, v := lanes.MulAdd(p.stepU[i], steps, p.first.U[i]), lanes.MulAdd(p.stepV[i], steps, p.first.V[i])
		to.set(i, l.square(wrap(u, s.sampler.WrapU), wrap(v, s.sampler.WrapV)))
		to.weight[i] = lanes.Select(float32(k) < count, weight, 0)
	}
	return placed + most
}

// filter sums the taps of all of pixel i's probes.
func (p *probes) filter(i int, words []uint32, twoWords bool) (sum taps) {
	for k := int32(0); k < p.placed[lanes.First(i)]; k++ {
		sum = sum.addSquare(words, twoWords, p.squares[k].at(i), p.squares[k].weight[i])
	}
	return sum
}
