package setup

import (
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

func TestAnExplosionIsUndoneExactlyAndKeepsMoves(t *testing.T) {
	cube := engine.NewBox(math3d.V3(1, 1, 1), nil)
	sheared, moved, s := engine.NewNode("", cube), engine.NewNode("", cube), Stage{Scene: engine.NewScene()}
	shear := math3d.Compose(math3d.V3(0.1, 7.3, 0), math3d.Euler(1, 2, 3), math3d.V3(1, 1, 1))
	shear[4] += 0.3
	sheared.SetMatrix(shear)
	if err := s.Scene.Add(sheared, moved); err != nil {
		t.Fatal(err)
	}
	s.ways = explosionWays(s.Scene)
	for i := range 9 {
		s.SetExplode(float32(i) / 7)
	}
	apart := moved.Position()
	s.Clip = &engine.Animation{Channels: []engine.Channel{{Node: moved, Path: engine.PositionPath, Times: []float32{0}, Values: []float32{0, 0, 0}}}}
	if s.Pose(0); moved.Position() != apart || apart.Y > -3 {
		t.Errorf("the part went to %v, and a clip has put it at %v", apart, moved.Position())
	}
	s.Rearrange(func() { s.Moves = map[*engine.Node]math3d.Vec3{moved: {Z: 5}} })
	s.Pose(0) // which must not undo the move
	if s.SetExplode(0); sheared.Matrix() != shear || moved.Position().Sub(math3d.V3(0, 0, 5)).Len() > 1e-5 {
		t.Errorf("the parts came back to %v and %v", sheared.Matrix(), moved.Position())
	}
}
