package shade

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// Ambient occlusion is found from horizons in a depth map (Jimenez and others, "Practical Realtime
// Strategies for Accurate Indirect Occlusion"). Planes through a pixel's ray slice its hemisphere,
// and in each slice the light between the two horizons has a closed form.
//
// All pixels of a row look at the same offsets, so a vector of them needs plain loads only. The
// offsets repeat after four rows, and a blur of that height removes their pattern.

// The size of the pattern.
const (
	PatternRows  = 4
	SlicesPerRow = 4
	TapsPerSlice = 6
)

// A Slice is a direction in the picture, which is searched both ways.
type Slice struct {
	// Direction is a unit vector, in pixels that are as wide as high.
	Direction math3d.Vec2
	Taps      [TapsPerSlice]Tap
}

// A Tap is a place where a slice reads the depth.
type Tap struct {
	// X and Y are its offset in pixels, and Offset that in the depth map's list.
	X, Y            float32
	Offset          int32
	InverseDistance float32
	// Limit is the slope at which the tap leaves the reach, and Thickness the range of slopes that
	// a thing there is taken to fill.
	Limit, Thickness float32
}

// Slices are those of each row of the pattern.
type Slices [PatternRows][SlicesPerRow]Slice

// slope returns how the depth changes over a step across or down from a texel. A point has no slope of
// its own, and takes that toward the side that goes on straighter.
func (o *ScreenSpace) slope(at, axis int) float32 {
	slope, step := o.Slopes[axis][at], lanes.Select(axis == 0, 1, o.Stride)
	if lanes.Any(slope == noSlope) {
		before, after := o.Depths[at]-o.Depths[at-step], o.Depths[at+step]-o.Depths[at]
		bendBefore := lanes.Abs(o.Depths[at-step] - o.Depths[at-2*step] - before)
		bendAfter := lanes.Abs(o.Depths[at+2*step] - o.Depths[at+step] - after)
		straighter := lanes.Select(mad(lanes.Abs(before), 0.25, bendBefore) < mad(lanes.Abs(after), 0.25, bendAfter), before, after)
		slope = lanes.Select(slope == noSlope, straighter, slope)
	}
	return slope
}

// squash takes a slope to the range from -1 to 1, where it grows nearly as its angle does.
func squash(slope float32) float32 { return slope / (1 + lanes.Abs(slope)) }

// angleOf returns the angle of a squashed slope, within 0.001.
func angleOf(squashed float32) float32 {
	x := mad(lanes.Abs(squashed), 2, -1)
	angle := mad(mad(mad(0.0793, square(x), -0.2887), square(x), 0.9948), x, math.Pi/4)
	return lanes.Select(squashed < 0, -angle, angle)
}

// hiddenLight integrates the cosine-weighted light of one side of a slice, from the surface's own
// slope and angle up to a squashed horizon. The two sides hold 2 + 2*slope*angle in all.
func hiddenLight(slope, angle, horizon float32) float32 {
	run := 1 - lanes.Abs(horizon)
	return 1 - run*mad(slope, horizon, run)/(square(run)+square(horizon)) - float32(slope*(angleOf(horizon)-angle))
}

// raise lifts a squashed horizon by as much as a tap hides above it. The depth map shows only the
// fronts of things. Were each taken for a wall that runs back for ever, it would wear a halo.
func (t *Tap) raise(horizon, slope float32) float32 {
	front, back := squash(lanes.Min(slope, t.Limit)), squash(lanes.Max(slope-t.Thickness, -t.Limit))
	return horizon + lanes.Max(front-lanes.Max(back, horizon), 0)
}

// FindOcclusion fills a row of Open.
//
//lanes:kernel FindOcclusion
func findOcclusionLanes(o *ScreenSpace, pattern *Slices, y int) {
	first, slices := o.Index(0, y), &pattern[y&(PatternRows-1)]
	for x := range lanes.Each(o.Width) {
		at := first + x
		depth := o.Depths[at]
		if !lanes.Any(depth > 0) {
			o.Open[at] = 0
			continue
		}
		ray, across, down := o.ray(x, y), o.slope(at, 0), o.slope(at, 1)
		length := lanes.Sqrt(ray.Dot(ray))
		var hidden, all float32
		for k := 0; k < len(slices[:]); k++ {
			s := &slices[k]
			// Slopes are measured from the plane that is square to the ray, and rise toward the eye.
			lean := mad(ray.X, s.Direction.X, float32(ray.Y*s.Direction.Y)) / length
			upright := 1 / lanes.Sqrt(1-square(lean))
			toSlope := o.pixelsPerDepth(depth) * length * upright
			own := mad(across, s.Direction.X*(o.Scale.X/o.Scale.Y), float32(down*s.Direction.Y))
			own = lanes.Clamp(mad(own, toSlope, float32(-lean*upright)), -100, 100)
			ahead := squash(own)
			behind, angle := -ahead, angleOf(ahead)
			for j := range TapsPerSlice {
				t := &s.Taps[j]
				// Heights are taken over the surface's plane, since a tap is not exactly on the slice.
				rise, scale := mad(across, t.X, float32(down*t.Y)), toSlope*t.InverseDistance
				ahead = t.raise(ahead, mad(o.Depths[at+int(t.Offset)]-depth-rise, scale, own))
				behind = t.raise(behind, mad(o.Depths[at-int(t.Offset)]-depth+rise, scale, -own))
			}
			hidden += hiddenLight(own, angle, ahead) + hiddenLight(-own, -angle, behind)
			all += mad(own, angle, 1)
		}
		o.Open[at] = lanes.Select(depth > 0, saturate(1-hidden/(2*all)), 0)
	}
}

// BlurOcclusion fills a row of dst with the mean of five values of src that lie spacing pixels apart,
// across if axis is 0 and down if it is 1. Only those in a pixel's own plane count.
//
//lanes:kernel BlurOcclusion
func blurOcclusionLanes(o *ScreenSpace, dst, src []float32, y, axis, spacing int) {
	step := lanes.Select(axis == 0, 1, o.Stride)
	for x := range lanes.Each(o.Width) {
		at := o.Index(x, y)
		depth := o.Depths[at]
		if !lanes.Any(depth > 0) {
			dst[at] = 0
			continue
		}
		sum, total, slope, scale := src[at], float32(1), o.slope(at, axis), o.pixelsPerDepth(depth)*-0.5
		for k, distance := range [4]int{-spacing, spacing, -2 * spacing, 2 * spacing} {
			other := o.Depths[at+distance*step]
			weight := float32(saturate(mad(lanes.Abs(other-mad(slope, float32(distance), depth)), scale, 1)) * [2]float32{1, 0.5}[k>>1])
			weight = lanes.Select(other > 0, weight, 0)
			sum, total = mad(src[at+distance*step], weight, sum), total+weight
		}
		dst[at] = lanes.Select(depth > 0, sum/total, 0)
	}
}

// ShadeByDepth shows the shape of a cloud, which has no normals to light. It darkens the batch's
// points by their occlusion, and by how far their neighbors stand in front of them (Boucheny's
// eye-dome lighting).
//
//lanes:kernel ShadeByDepth
func shadeByDepthLanes(b *Batch, o *ScreenSpace) {
	const near, far = 2, 6
	for i := range lanes.Each(b.Len) {
		x, y, depth := o.locate(b.Position.At(i))
		at, scale := o.Index(int(lanes.Round(x)), int(lanes.Round(y))), o.pixelsPerDepth(depth)
		var cover float32
		for k, offset := range [4]int{near, near * o.Stride, far / 2 * (o.Stride + 1), far / 2 * (o.Stride - 1)} {
			toSlope := scale / [2]float32{near, far}[k>>1]
			cover += squash(lanes.Max((o.Depths[at+offset]-depth)*toSlope, 0)) + squash(lanes.Max((o.Depths[at-offset]-depth)*toSlope, 0))
		}
		b.Light.Set(i, b.Light.At(i).Scale(exp2(cover*-0.45)*lanes.Select(o.Depths[at] > 0, o.Open[at], 1)))
	}
}
