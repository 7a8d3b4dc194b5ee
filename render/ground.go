package render

import (
	"math"

	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// A ground is the floor of [Options].Ground.
type ground struct {
	shade.Ground
	instance Instance
	view     View // from below
	size     float32
}

// groundMesh is a white, matte square that faces +Y.
var groundMesh = Mesh{Primitives: []*Primitive{{
	Positions: []math3d.Vec3{{X: -1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}, {X: 1, Z: -1}},
	Indices:   []uint32{0, 1, 2, 0, 2, 3},
	Material:  &Material{BaseColor: RGB(1, 1, 1), Roughness: 1, IOR: 1, AlphaMode: Blend},
}}}

// contactSide is the side of the picture from below.
const contactSide = 256

// addGround puts the floor just under the casters.
func (r *Renderer) addGround() {
	g, s, up := &r.ground, &r.shadows, r.frame.up()
	if g.size = s.diagonal(); !r.Ground || g.size == 0 {
		return
	}
	low, _ := s.span(s.bounds.Center(), up)
	center, turn := s.bounds.Center().Add(up.Scale(low-float32(g.size/4096))), r.frame.uprightToWorld()
	g.view = View{Eye: center, Rotation: math3d.LookRotation(up, turn.Rotate(math3d.V3(0, 0, 1))), OrthoHeight: 1.5 * g.size, Far: g.size}
	reach := g.view.OrthoHeight / 2
	if r.Shadows {
		reach = 4 * g.size // for a low sun
	}
	g.instance = Instance{Mesh: &groundMesh, WorldFromMesh: math3d.Compose(center, turn, math3d.V3(reach, reach, reach)), Helper: true}
	r.parts = r.appendParts(r.parts, &g.instance, false)
}

// drawContact draws how near the casters come to each place of the floor.
func (r *Renderer) drawContact() {
	g := &r.ground
	if !r.Ground || g.size == 0 {
		return
	}
	l := newLens(g.view, contactSide, contactSide)
	toUnit := raster.Rows{X: math3d.V4(1.0/contactSide, 0, 0, 0.5), Y: math3d.V4(0, 1.0/contactSide, 0, 0.5)}
	g.FromWorld = toUnit.Mul(new(l.from(r.camera.eye)))
	g.Contact.Resize(contactSide, contactSide)
	r.run(pass{lens: l, parts: r.casters, cutoff: 0.5, finish: (*worker).storeContact})
	r.reduce(&g.Contact)
}

func (w *worker) storeContact() {
	t := &w.tile
	for i := range int32(raster.Pixels) {
		var near math3d.Vec4
		if len(w.shown) > 0 {
			height := 1 - math.Float32frombits(uint32(w.solid[0].Depth[i])) // as a share of the size
			within := func(limit float32) float32 { return max(1-height/limit, 0) }
			near = math3d.V4(within(1.0/24), within(1.0/12), within(1.0/6), within(1.0/2))
		}
		x, y := raster.Position(i)
		w.ground.Contact.Texels[(t.Y+int(y))*contactSide+t.X+int(x)] = near
	}
}
