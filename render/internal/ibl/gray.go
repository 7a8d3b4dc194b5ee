package ibl

import (
	"github.com/facet/facet/internal/huge"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A graySquare is a texel of gray light with its neighbors to the right, below, and both, in 16 bits
// each. A lookup is then one small load and one channel, so the built-in light is cheaper than a photograph.
type graySquare struct{ upper, lower uint32 }

// graySteps is a radiance of 1 in a graySquare, which thus holds up to 16.
const graySteps = 1 << 12

// inGray returns the environment with squares of its green in place of its texels.
func (e Environment) inGray() *Environment {
	steps := func(t texel) uint32 { return uint32(int32(float32(t.green*graySteps) + 0.5)) }
	e.grays = huge.Make[graySquare](cubeTexels)
	for level := range levels {
		side, first := int(levelSide(float32(level))), faceStart(level, 0)
		for i := first; i < first+faces*side*side; i++ { // neighbors beyond a face get no weight
			upper, lower := e.cubes[i:i+2], e.cubes[i+side:i+side+2]
			e.grays[i] = graySquare{steps(upper[0]) | steps(upper[1])<<16, steps(lower[0]) | steps(lower[1])<<16}
		}
	}
	e.cubes = nil
	return &e
}

func grayAt(squares []graySquare, q square) math3d.Vec3 {
	var s graySquare
	if lanes.All(q.corner == lanes.First(q.corner)) { // as in pairAt
		s = squares[lanes.First(q.corner)]
	} else {
		s = squares[q.corner]
	}
	upper := lerp(float32(int32(s.upper&0xffff)), float32(int32(s.upper>>16)), q.right)
	lower := lerp(float32(int32(s.lower&0xffff)), float32(int32(s.lower>>16)), q.right)
	gray := float32(lerp(upper, lower, q.down) * (1.0 / graySteps))
	return math3d.Vec3{X: gray, Y: gray, Z: gray}
}
