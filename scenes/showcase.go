package scenes

import (
	"unicode"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// position is the end of Anderssen against Kieseritzky, London 1851, from Black's side to White's.
var position = [8]string{
	"r.bk...r",
	"p..pBpNp",
	"n....n..",
	".p.NP..P",
	"......P.",
	"...P....",
	"P.P.K...",
	"q.....b.",
}

// showcase is a game of chess on polished stone. The board mirrors the pieces by an old trick: it
// is a little translucent, and each piece has a twin that hangs below it, inside the plinth.
func showcase(s *Stage) {
	kinds, gold, ruby := chessmen(), metal(0xffd488, 0.17), lacquer(0x9c0c18)
	for row, rank := range position {
		for column, letter := range rank {
			kind, ok := kinds[unicode.ToLower(letter)]
			if !ok {
				continue
			}
			side, material := "Red ", ruby
			if unicode.IsUpper(letter) {
				side, material = "Gold ", gold
			}
			piece := s.place(side+kind.name, kind.mesh, v3(float32(column)-3.5, 0, float32(row)-3.5))
			piece.SetScale(v3(0.01, 0.01, 0.01))
			piece.SetRotation(math3d.AxisAngle(up, 90*degree))
			piece.SetMaterial(material)
			twin := engine.NewNode("Reflection", kind.mesh)
			twin.SetScale(v3(1, -1, 1))
			twin.SetMaterial(material)
			_ = piece.Add(twin)
		}
	}
	s.place("Board", engine.NewPlane(8, 8, squares()), v3(0, 0, 0))
	s.place("Inlay", frame(8, 0.1, 0.02, gold), v3(0, 0.005, 0))
	stone := paint(0x10161c, 0.55)
	s.place("Plinth", frame(8.02, 0.55, 2.2, stone), v3(0, -1.1, 0))
	s.place("Foot", engine.NewBox(v3(9.3, 0.1, 9.3), gold), v3(0, -2.25, 0))

	s.indoors(lounge)
	s.shine("Key", render.Light{Kind: render.SpotLight, Color: hex(0xffe6c8), Intensity: 850, InnerCone: 14 * degree, OuterCone: 26 * degree}, v3(-2, 10, -12))
	s.look(v3(9.7, 2.9, 2.4), v3(0.4, 0.38, -1.32), 21.2*degree)
}

// frame returns four bars around a square opening.
func frame(opening, width, height float32, m *render.Material) *render.Mesh {
	mesh := new(render.Mesh)
	ring(mesh, 4, (opening+width)/2, 0, func() *render.Mesh {
		bar := new(render.Mesh)
		stack(bar, engine.NewBox(v3(width, height, opening+width), m), v3(0, 0, width/2))
		return bar
	})
	return mesh
}

// squares is a board of two marbles.
func squares() *render.Material {
	m := paint(0xffffff, 0.12)
	m.BaseColor.A, m.AlphaMode = 0.72, render.Blend
	stones := [2][2]render.Color{{hex(0xd8d2c6), hex(0x8c8880)}, {hex(0x0a1418), hex(0x3c5058)}}
	m.BaseColorMap = picture(768, func(u, v float32) render.Color {
		column, x := cell(8 * u)
		row, y := cell(8 * v)
		stone := stones[(column+row)%2]
		grain := noise(mad(1.3, x, mad(0.9, y, float32(7*column))), mad(0.9, y, float32(5*row)), 4)
		return blend(stone[0], stone[1], mad(0.45, ramp(0.025, 0, abs(grain-0.5)), 0.4*ramp(0.2, 0, abs(grain-0.5))))
	})
	return m
}

// lounge is a dark room with a few soft lamps, over a floor that mirrors them.
func lounge(d math3d.Vec3) render.Color {
	height := abs(d.Y)
	lamp := func(x, z, wide, low, high float32) float32 {
		facing := v2(d.X, d.Z).Normalize().Dot(v2(x, z).Normalize())
		return float32(ramp(1-wide, mad(-0.7, wide, 1), facing) * ramp(low, low+0.08, height) * ramp(high, high-0.08, height))
	}
	glow := ramp(0.55, 1.2, d.Dot(v3(-0.93, -0.12, -0.35)))
	light := v3(0.006, 0.011, 0.02).Add(v3(0.02, 0.1, 0.15).Scale(glow * glow))
	light = light.Add(v3(0.32, 0.26, 0.2).Scale(ramp(0.5, -0.9, -d.X) * ramp(-0.3, 0.5, height)))
	light = light.Add(v3(9, 7.6, 6).Scale(lamp(0.2, -1, 0.08, 0.15, 0.75)))
	light = light.Add(v3(4, 3.8, 3.6).Scale(lamp(0.6, 1, 0.1, 0.2, 0.7)))
	light = light.Add(v3(2, 4.5, 8).Scale(lamp(-0.7, 1, 0.04, 0.02, 0.7)))
	light = light.Add(v3(1.5, 1.4, 1.3).Scale(ramp(0.85, 0.92, height)))
	light = light.Scale(mix(0.55, 1, ramp(-0.5, 0, d.Y)))
	return render.RGB(light.X, light.Y, light.Z)
}
