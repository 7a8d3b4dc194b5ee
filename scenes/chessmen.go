package scenes

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A slice is an ellipse across a solid. One axis runs from back to front in the XY plane, and the
// other is along Z.
type slice struct {
	back, front math3d.Vec2
	halfWidth   float32
}

// loft returns a smooth skin over slices that are listed from the bottom up. It rounds corners off,
// as Chaikin's algorithm does.
func loft(slices ...slice) *render.Mesh {
	const segments = 32
	for range 2 {
		finer := []slice{slices[0]}
		for i, b := range slices[1:] {
			for _, t := range [...]float32{0.25, 0.75} {
				a := slices[i]
				finer = append(finer, slice{a.back.Lerp(b.back, t), a.front.Lerp(b.front, t), mix(a.halfWidth, b.halfWidth, t)})
			}
		}
		slices = append(finer, slices[len(slices)-1])
	}
	last := len(slices) - 1
	at := func(column, row int) math3d.Vec3 {
		s := slices[last-min(max(row, 0), last)]
		cos, sin := circle(float32((column+segments)%segments) / segments)
		p := s.back.Lerp(s.front, mad(cos, 0.5, 0.5))
		return v3(p.X, p.Y, float32(-sin*s.halfWidth))
	}
	mesh := engine.NewHeightField(1, 1, segments, last, func(_, _ float32) float32 { return 0 }, nil)
	p := mesh.Primitives[0]
	for i := range p.Positions {
		column, row := i%(segments+1), i/(segments+1)
		ring := min(max(row, 1), last-1) // an end may be a point
		around, down := at(column+1, ring).Sub(at(column-1, ring)), at(column, row+1).Sub(at(column, row-1))
		p.Positions[i], p.Normals[i] = at(column, row), down.Cross(around).Normalize()
	}
	return mesh
}

// turned returns a round chessman on a foot of some radius. The rest of its outline is pairs of a
// radius and a height. All measures are in hundredths of a square.
func turned(foot float32, outline ...float32) *render.Mesh {
	outline = append([]float32{foot - 2, 0, foot, 1, foot, 7, foot - 4, 8.5, foot - 1, 12, foot - 4, 18, foot - 11, 21, foot - 9, 25}, outline...)
	var slices []slice
	for i := 0; i < len(outline); i += 2 {
		radius, y := outline[i], outline[i+1]
		slices = append(slices, slice{v2(-radius, y), v2(radius, y), radius})
	}
	return loft(slices...)
}

// ring adds copies of a part around the Y axis.
func ring(whole *render.Mesh, count int, radius, height float32, part func() *render.Mesh) {
	for i := range count {
		turn := math3d.Rotation(math3d.AxisAngle(up, 360*degree*float32(i)/float32(count)))
		graft(whole, part(), turn.Mul(math3d.Translation(v3(radius, height, 0))))
	}
}

// A chessman is a kind of piece.
type chessman struct {
	name string
	mesh *render.Mesh
}

// chessmen returns the six kinds by their letters.
func chessmen() map[rune]chessman {
	pawn := turned(30, 13, 29, 8, 44, 7.5, 56, 18, 58, 18, 62, 6, 65, 0, 66)
	stack(pawn, engine.NewSphere(15, 32, nil), v3(0, 77, 0))

	rook := turned(35, 21, 29, 17, 48, 16, 72, 23, 76, 19, 80, 26, 84, 26, 87, 26, 97, 25, 98, 0, 98)
	ring(rook, 6, 20.5, 102, func() *render.Mesh { return engine.NewBox(v3(8, 12, 14), nil) })

	knight := turned(35, 22, 27, 0, 28)
	stack(knight, loft(
		slice{v2(-21, 24), v2(20, 24), 15}, slice{v2(-25, 40), v2(29, 38), 17}, slice{v2(-29, 64), v2(17, 58), 14},
		slice{v2(-27, 92), v2(2, 76), 11}, slice{v2(-10, 117), v2(4, 80), 11}, slice{v2(14, 114), v2(9, 76), 13},
		slice{v2(29, 97), v2(21, 78), 8}, slice{v2(44, 85), v2(31, 68), 8}, slice{v2(45, 76), v2(38, 68), 6},
		slice{v2(42, 72), v2(42, 72), 0},
	), math3d.Vec3{})
	stack(knight, loft( // the mane
		slice{v2(-25, 26), v2(0, 26), 3}, slice{v2(-37, 62), v2(0, 56), 5}, slice{v2(-36, 98), v2(0, 80), 5},
		slice{v2(-14, 122), v2(0, 90), 4}, slice{v2(4, 114), v2(4, 100), 0},
	), math3d.Vec3{})
	for _, side := range [...]float32{-1, 1} {
		stack(knight, engine.NewCylinder(5, 0, 20, 12, nil), v3(2, 117, 5*side))
		stack(knight, engine.NewSphere(2.6, 12, nil), v3(16, 100, 8.6*side))
	}

	bishop := turned(34, 15, 30, 9, 52, 8, 74, 21, 77, 21, 81, 10, 83, 15, 87, 8, 90, 19, 100, 17, 114, 3, 132, 0, 132)
	stack(bishop, engine.NewSphere(5.5, 20, nil), v3(0, 134, 0))

	queen := turned(39, 18, 30, 11, 58, 9, 96, 25, 99, 25, 103, 12, 106, 18, 110, 11, 114, 14, 132, 25, 146, 22, 148, 14, 145, 11, 155, 0, 158)
	ring(queen, 10, 22, 149, func() *render.Mesh { return engine.NewSphere(3.6, 12, nil) })
	stack(queen, engine.NewSphere(6, 20, nil), v3(0, 161, 0))

	king := turned(40, 19, 30, 12, 62, 10, 104, 26, 107, 26, 111, 13, 114, 19, 118, 12, 122, 16, 140, 25, 155, 20, 159, 7, 161, 9, 166, 0, 168)
	stack(king, engine.NewBox(v3(6, 28, 7.5), nil), v3(0, 179, 0))
	stack(king, engine.NewBox(v3(5.9, 7.5, 22), nil), v3(0, 182, 0))

	return map[rune]chessman{
		'p': {"pawn", pawn}, 'r': {"rook", rook}, 'n': {"knight", knight},
		'b': {"bishop", bishop}, 'q': {"queen", queen}, 'k': {"king", king},
	}
}
