package pipeline

import (
	"math"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Floor is the place of a shadow catcher. The zero value is none.
type Floor struct {
	// WorldFromSquare places a square that faces +Y, with sides from -1 to 1.
	WorldFromSquare math3d.Mat4
	fromBelow       View
}

// NewFloor returns a floor just under the casters. A wide one holds the shadows of a low sun.
func NewFloor(casters Bounds, worldFromUpright math3d.Quat, up math3d.Vec3, wide bool) Floor {
	size := casters.Diagonal()
	low, _ := casters.span(casters.Center(), up)
	center := casters.Center().Add(up.Scale(low - float32(size/4096)))
	view := View{Eye: center, Rotation: math3d.LookRotation(up, worldFromUpright.Rotate(math3d.V3(0, 0, 1))), OrthoHeight: 1.5 * size, Far: size}
	reach := view.OrthoHeight / 2
	if wide {
		reach = 4 * size
	}
	return Floor{math3d.Compose(center, worldFromUpright, math3d.V3(reach, reach, reach)), view}
}

// GroundPass draws how near the casters come to each place of the floor.
type GroundPass struct {
	ground  shade.Ground
	contact pyramid
	casters casterLog
	drawn   View // that of contact, unless drawing it failed
}

// contactSide is the side of the picture from below.
const contactSide = 256

// Draw returns the ground, or nil if the frame has no floor.
func (p *GroundPass) Draw(r *Runner, f *Frame) *shade.Ground {
	if f.Floor == (Floor{}) {
		return nil
	}
	c := NewCamera(f.Floor.fromBelow, contactSide, contactSide)
	p.casters.update(f)
	if len(p.casters.changed) > 0 || p.drawn != f.Floor.fromBelow {
		p.drawn = View{}
		p.contact.Resize(contactSide, contactSide)
		r.rasterize(rasterJob{frame: f, camera: c, items: f.Casters, blendCutoff: castingAlpha, output: p})
		p.contact.reduce(r)
	}
	if r.Err() == nil {
		p.drawn = f.Floor.fromBelow
	}

	toUnit := raster.Rows{X: math3d.V4(1.0/contactSide, 0, 0, 0.5), Y: math3d.V4(0, 1.0/contactSide, 0, 0.5)}
	p.ground = shade.Ground{Contact: p.contact.Pyramid, FromWorld: toUnit.Mul(new(c.pictureFrom(f.Camera.Eye))), Shadowed: f.Shadows}
	if f.Softness > 0 {
		_, across := f.CasterBounds.span(f.CasterBounds.Center(), c.Right)
		_, down := f.CasterBounds.span(f.CasterBounds.Center(), c.Down)
		p.ground.Footprint, p.ground.Fade = math3d.V2(across, down).Scale(0.75/f.Floor.fromBelow.OrthoHeight), 4
	}
	return &p.ground
}

func (p *GroundPass) store(t tile) {
	for i := range int32(raster.Pixels) {
		var near math3d.Vec4
		if len(t.shown) > 0 {
			height := 1 - math.Float32frombits(uint32(t.solid[0].Depth[i])) // as a share of the size
			within := func(limit float32) float32 { return max(1-height/limit, 0) }
			near = math3d.V4(within(1.0/24), within(1.0/12), within(1.0/6), within(1.0/2))
		}
		x, y := raster.Position(i)
		p.contact.Texels[(t.raster.Y+int(y))*contactSide+t.raster.X+int(x)] = near
	}
}
