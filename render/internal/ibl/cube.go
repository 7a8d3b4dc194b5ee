package ibl

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// Each level is a cube map whose outermost texels lie on the cube's edges. Faces that meet both
// hold those texels, so a lookup never leaves its face and there are no seams.
//
// Level k is for GGX roughness k/8; the sheen levels follow. The side halves with each level until
// it is roughSide. Levels are stored last to first, which lets arithmetic find them: the six faces
// of side s take the places from 2s² up to 8s², just where those of side 2s begin.
const (
	faces = 6

	mirrorSide      = 256
	firstRoughLevel = 3
	roughSide       = mirrorSide >> firstRoughLevel

	roughestLevel  = 8
	halfSheenLevel = 9 // for sheen roughness 1/2
	fullSheenLevel = 10
	levels         = 11

	// cubeOrigin is place 0. The levels after firstRoughLevel reach below it.
	cubeOrigin = ((levels-1-firstRoughLevel)*faces - 2) * roughSide * roughSide
	// A lookup on the very last row reads one row more, with no weight.
	cubeTexels = cubeOrigin + (2+faces)*mirrorSide*mirrorSide + mirrorSide + 1
)

// levelSide returns the number of texels along a face of a level.
func levelSide(level float32) float32 {
	halved := math.Float32frombits(math.Float32bits(mirrorSide) - uint32(int32(level))<<23)
	return lanes.Max(halved, roughSide)
}

// levelStart returns how many of its own faces a level lies past cubeOrigin.
func levelStart(level float32) float32 {
	return lanes.Min(2, lanes.MulAdd(level, -faces, 2+faces*firstRoughLevel))
}

// faceStart returns the index of a face's first texel.
func faceStart(level, face int) int {
	side := int(levelSide(float32(level)))
	return cubeOrigin + (int(levelStart(float32(level)))+face)*side*side
}

// face returns the texels of one face of a level, row by row.
func (e *Environment) face(level, face int) []texel {
	return e.cubes[faceStart(level, face):faceStart(level, face+1)]
}

// A cubePoint is a place on a face (+X, +Y, +Z, -X, -Y, -Z), with u and v from 0 to 1.
type cubePoint struct{ face, u, v float32 }

// locate returns where d meets the cube.
func locate(d math3d.Vec3) cubePoint {
	face, major, a, b := float32(2), d.Z, d.X, d.Y
	if lanes.Abs(d.Y) > lanes.Abs(major) {
		face, major, b = 1, d.Y, d.Z
	}
	if lanes.Abs(d.X) > lanes.Abs(major) {
		face, major, a, b = 0, d.X, d.Y, d.Z
	}
	if major < 0 {
		face += 3
	}
	scale := 0.5 / major
	return cubePoint{face, lanes.Clamp(lanes.MulAdd(a, scale, 0.5), 0, 1), lanes.Clamp(lanes.MulAdd(b, scale, 0.5), 0, 1)}
}

// onFace returns the point at (a, b) on a face of the cube from -1 to 1. It undoes locate.
func onFace(face int, a, b float32) math3d.Vec3 {
	major := float32(1)
	if face >= 3 {
		face, major, a, b = face-3, -1, -a, -b
	}
	switch face {
	case 0:
		return math3d.Vec3{X: major, Y: a, Z: b}
	case 1:
		return math3d.Vec3{X: a, Y: major, Z: b}
	}
	return math3d.Vec3{X: a, Y: b, Z: major}
}

// across returns the coordinate, from -1 to 1, of a face's row or column i.
func across(i, side int) float32 { return float32(float32(2*i-(side-1)) / float32(side-1)) }

// texelDirection returns the unit direction of a texel.
func texelDirection(face, x, y, side int) math3d.Vec3 {
	return unit(onFace(face, across(x, side), across(y, side)))
}

// unit is a quick Normalize for vectors of moderate length.
func unit(v math3d.Vec3) math3d.Vec3 { return v.Scale(1 / lanes.Sqrt(v.Dot(v))) }

// A square is four texels of a level: the top left one's index, the distance between rows, and the
// weights of the right column and the lower row.
type square struct {
	corner, stride int32
	right, down    float32
}

// around returns the square around a point in a level.
func (at cubePoint) around(level float32) square {
	side := levelSide(level)
	x, y := float32(at.u*(side-1)), float32(at.v*(side-1))
	column, row := lanes.Floor(x), lanes.Floor(y)
	// These are whole numbers below 2²⁴, so float32 is exact.
	place := lanes.MulAdd(lanes.MulAdd(levelStart(level)+at.face, side, row), side, column)
	return square{cubeOrigin + int32(place), int32(side), x - column, y - row}
}

func (e *Environment) read(q square) math3d.Vec3 {
	if len(e.grays) > 0 {
		return e.amplify(grayAt(e.grays, q))
	}
	return e.amplify(bilinear(e.cubes, q.corner, q.stride, q.right, q.down))
}

func (e *Environment) sample(at cubePoint, level float32) math3d.Vec3 {
	return e.read(at.around(level))
}

// stitch gives the copies of each texel on an edge of the cube one value.
func (e *Environment) stitch() {
	for level := range levels {
		side := int(levelSide(float32(level)))
		last := side - 1
		for face := range faces {
			texels := e.face(level, face)
			for i := range side {
				for _, p := range [...][2]int{{i, 0}, {i, last}, {0, i}, {last, i}} {
					owner := locate(onFace(face, across(p[0], side), across(p[1], side)))
					x, y := lanes.Round(owner.u*float32(last)), lanes.Round(owner.v*float32(last))
					texels[p[1]*side+p[0]] = e.face(level, int(owner.face))[int(y)*side+int(x)]
				}
			}
		}
	}
}
