package pipeline

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/shade"
)

// OcclusionPass finds how much of the environment each visible place sees.
type OcclusionPass struct {
	occlusion shade.AmbientOcclusion
	spare     []float32 // what a blur writes
	blur      blur
}

// A blur's taps are spacing times step apart in the map's list.
type blur struct{ step, spacing int }

const (
	// occlusionReach is how far surfaces shade each other, as a share of the picture's shorter side.
	occlusionReach = 1.0 / 5
	// thickness is how deep things are taken to be, as a share of the reach, besides half their
	// distance in the picture. With less, walls let light through, and with more, posts wear halos.
	thickness = 0.7
	// occlusionPixels is the most that the depth map has. A larger picture gets a coarser map.
	occlusionPixels = 800 * 600
	// wideBlur spaces the taps of a second blur, which smooths the far taps' echoes of outlines.
	wideBlur = 3
)

func isCloud(it *Item) bool { return it.Geometry.Corners == 1 && !it.Helper }

func hidesNoLight(it *Item) bool { return isNoSurface(it) && !isCloud(it) }

// Draw returns the ambient occlusion, or nil if the frame asks for none.
func (p *OcclusionPass) Draw(r *Runner, f *Frame) *shade.AmbientOcclusion {
	if !f.Occlusion {
		return nil
	}
	c, o := f.Camera, &p.occlusion
	shrink := int(math.Ceil(math.Sqrt(float64(c.Width*c.Height) / occlusionPixels)))
	c = c.resampled(pieces(c.Width, shrink), pieces(c.Height, shrink), 1/float32(shrink), math3d.Vec2{})
	reach := max(float32(min(c.Width, c.Height))*occlusionReach, 2)
	if c.aim(&o.DepthMap, max(int(reach)+1, 2*wideBlur)) {
		o.Open, p.spare = zeroed(o.Open, len(o.Depths)), zeroed(p.spare, len(o.Depths))
	}
	p.layOutTaps(reach, c.Stretch)
	r.rasterize(rasterJob{frame: f, camera: c, items: f.Items, skip: hidesNoLight, blendCutoff: solidAlpha, output: (*mapping)(&o.DepthMap)})
	r.EachRow(c.Height, (*findingOcclusion)(p))
	// On a narrow surface, a blur across it leaves streaks. The narrow ones come last, and smooth those.
	for _, p.blur = range [...]blur{{1, wideBlur}, {o.Stride, wideBlur}, {1, 1}, {o.Stride, 1}} {
		r.EachRow(c.Height, p)
		o.Open, p.spare = p.spare, o.Open
	}
	return o
}

// layOutTaps spreads the slices of all rows evenly around, and their taps at growing distances.
func (p *OcclusionPass) layOutTaps(reach, stretch float32) {
	const count = shade.PatternRows * shade.SlicesPerRow
	o := &p.occlusion
	for n := range count {
		s := &o.Slices[n%shade.PatternRows][n/shade.PatternRows]
		sin, cos := fmath.Sincos(math.Pi * (float64(n) + 0.5) / count)
		s.Direction = math3d.V2(float32(cos), float32(sin))
		for j := range s.Taps {
			stagger := (float32(n*7%count) + 0.5) / count // 7 sets neighbors far apart
			along := (float32(j) + float32(stagger)) / shade.TapsPerSlice
			distance := 1 + float32((reach-1)*along*(float32(0.7*along)+0.3))
			x := lanes.Round(lanes.Clamp(s.Direction.X*distance*stretch, -reach, reach))
			y := lanes.Round(s.Direction.Y * distance)
			distance = max(math3d.V2(float32(x)/stretch, float32(y)).Len(), 1)
			reaches := reach / distance
			s.Taps[j] = shade.Tap{
				X: float32(x), Y: float32(y), Offset: y*int32(o.Stride) + x, InverseDistance: 1 / distance,
				Limit: lanes.Sqrt(max(float32(reaches*reaches)-1, 0)), Thickness: float32(thickness*reaches) + 0.5,
			}
		}
	}
}

type findingOcclusion OcclusionPass

func (p *findingOcclusion) Row(y int) { shade.FindOcclusion(&p.occlusion, y) }

// Row does a row of the current blur.
func (p *OcclusionPass) Row(y int) {
	shade.BlurOcclusion(&p.occlusion.DepthMap, p.spare, p.occlusion.Open, y, p.blur.step, p.blur.spacing)
}
