package pipeline

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/shade"
)

// occlusionJob finds how much of the environment each texel of a small picture sees.
type occlusionJob struct {
	*shade.ScreenSpace
	slices shade.Slices
	spare  []float32 // what a blur writes
	blur   blur
}

// A blur's taps are spacing apart, along an axis.
type blur struct{ axis, spacing int }

const (
	// occlusionReach is how far surfaces shade each other, as a share of the picture's shorter side.
	occlusionReach = 1.0 / 5
	// thickness is how deep things are taken to be, as a share of the reach, besides half their
	// distance in the picture. With less, walls let light through, and with more, posts wear halos.
	thickness = 0.7
	// wideBlur spaces the taps of a second blur, which smooths the far taps' echoes of outlines.
	wideBlur = 3
)

func occlusionReachOf(c *Camera) float32 {
	return max(float32(min(c.Width, c.Height))*occlusionReach, 2)
}

// occlusionBorder returns how far beyond a camera's picture the taps read.
func occlusionBorder(c *Camera) int { return max(int(occlusionReachOf(c))+1, 2*wideBlur) }

// run fills Open from the depths, which a camera has drawn.
func (j *occlusionJob) run(r *Runner, c *Camera) {
	j.layOutTaps(occlusionReachOf(c), c.Stretch)
	r.EachRow(c.Height, (*findingOcclusion)(j))
	// On a narrow surface, a blur across it leaves streaks. The narrow ones come last, and smooth those.
	for _, j.blur = range [...]blur{{0, wideBlur}, {1, wideBlur}, {0, 1}, {1, 1}} {
		r.EachRow(c.Height, j)
		j.Open, j.spare = j.spare, j.Open
	}
}

// layOutTaps spreads the slices of all rows evenly around, and their taps at growing distances.
func (j *occlusionJob) layOutTaps(reach, stretch float32) {
	const count = shade.PatternRows * shade.SlicesPerRow
	for n := range count {
		s := &j.slices[n%shade.PatternRows][n/shade.PatternRows]
		sin, cos := fmath.Sincos(math.Pi * (float64(n) + 0.5) / count)
		s.Direction = math3d.V2(float32(cos), float32(sin))
		for k := range s.Taps {
			stagger := (float32(n*7%count) + 0.5) / count // 7 sets neighbors far apart
			along := (float32(k) + float32(stagger)) / shade.TapsPerSlice
			distance := 1 + float32((reach-1)*along*(float32(0.7*along)+0.3))
			x := lanes.Round(lanes.Clamp(s.Direction.X*distance*stretch, -reach, reach))
			y := lanes.Round(s.Direction.Y * distance)
			distance = max(math3d.V2(float32(x)/stretch, float32(y)).Len(), 1)
			reaches := reach / distance
			s.Taps[k] = shade.Tap{
				X: float32(x), Y: float32(y), Offset: y*int32(j.Stride) + x, InverseDistance: 1 / distance,
				Limit: lanes.Sqrt(max(float32(reaches*reaches)-1, 0)), Thickness: float32(thickness*reaches) + 0.5,
			}
		}
	}
}

type findingOcclusion occlusionJob

func (j *findingOcclusion) Row(y int) { shade.FindOcclusion(j.ScreenSpace, &j.slices, y) }

// Row does a row of the current blur.
func (j *occlusionJob) Row(y int) {
	shade.BlurOcclusion(j.ScreenSpace, j.spare, j.Open, y, j.blur.axis, j.blur.spacing)
}
