package pipeline

import (
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/ibl"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
)

func TestOnlyWhatHasChangedIsDrawnAgain(t *testing.T) {
	var triangle prepared.Geometry
	if err := triangle.Update(t.Context(), &prepared.Primitive{Corners: 3, Positions: []math3d.Vec3{{X: -1, Z: 1}, {X: 1, Z: 1}, {Z: -1}}}); err != nil {
		t.Fatal(err)
	}
	floor, roof := math3d.Compose(math3d.Vec3{}, math3d.Quat{W: 1}, math3d.V3(9, 9, 9)), math3d.Translation(math3d.V3(0, 1, 0))
	program := &prepared.Program{Model: prepared.DepthOnly}
	items := []Item{{Geometry: &triangle, Program: program, WorldFromMesh: &floor, FirstID: 16}, {Geometry: &triangle, Program: program, WorldFromMesh: &roof, FirstID: 32}}
	view := View{Eye: math3d.V3(0, 30, 0), Rotation: math3d.LookRotation(math3d.V3(0, -1, 0), math3d.V3(0, 0, 1)), FOV: 1, Near: 1, Far: 99}
	f := &Frame{
		Camera: NewCamera(view, 64, 64), Items: items, Casters: items, Shadows: true, Scene: shade.Scene{Environment: new(ibl.Environment)},
		CasterBounds: Bounds{items[0].bounds().Union(items[1].bounds())},
		Lights: []Light{
			{Light: shade.Light{Toward: math3d.V3(0.6, 0.8, 0)}},
			{Light: shade.Light{Local: true}, Origin: math3d.V3(0, 6, 0)},
		},
	}
	var r Runner
	var p ShadowPass
	// draw returns how many depths of each light the pass writes.
	draw := func() (written [2]int) {
		const stale = -1
		r.Start(t.Context(), 1, nil)
		defer r.Finish()
		for i, l := range p.Draw(&r, f).punctual {
			for k, depth := range l.Shadow.Depths {
				if depth != stale {
					written[i]++
				}
				l.Shadow.Depths[k] = stale
			}
		}
		return written
	}
	all := draw()
	view.Eye.X += 0.1
	f.Camera = NewCamera(view, 64, 64)
	if got := draw(); got != [2]int{} {
		t.Errorf("a step of the eye draws %v depths again", got)
	}
	roof = math3d.Translation(math3d.V3(0.2, 1, 0))
	for i, got := range draw() {
		if got == 0 || got > all[i]/6 {
			t.Errorf("a small caster that moves draws %d of light %d's %d depths again", got, i, all[i])
		}
	}
}
