package scenes

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// materials is a gallery of balls on steps. Each is named for its material.
func materials(s *Stage) {
	brushed := metal(0xe6e8ec, 0.3)
	brushed.Anisotropy = &render.Anisotropy{Strength: 0.85}
	steps := [][]struct {
		name     string
		material *render.Material
	}{{
		{"Clear glass", glass(0xffffff, 0, 0.3)},
		{"Frosted glass", glass(0x9fe8d8, 0.2, 0.3)},
		{"Lava", lava()},
		{"Marble", marble(0xf2efe9, 0x4a5058)},
		{"Wood", wood()},
	}, {
		{"Red lacquer", lacquer(0xc4161c)},
		{"Blue velvet", velvet(0x14286e, 0x7fa8ff)},
		{"Yellow plastic", paint(0xf2b21b, 0.3)},
		{"Plum velvet", velvet(0x4a0f3c, 0xff9ad0)},
		{"Green lacquer", lacquer(0x0b6b4a)},
	}, {
		{"Chrome", metal(0xf4f4f6, 0.03)},
		{"Gold", metal(0xffd88a, 0.2)},
		{"Brushed steel", brushed},
		{"Hammered copper", hammered(0xfabfa0)},
		{"Cast iron", metal(0x8a8c92, 0.6)},
	}}
	ball, ring := engine.NewSphere(0.5, 64, nil), engine.NewTorus(0.26, 0.05, 32, metal(0xf5cf8a, 0.3))
	tile := tiles()
	for row, step := range steps {
		top, z := float32(0.75*float32(row)), mad(-1.5, float32(row), 1.5)
		s.place("Step", tiled(v3(7.5, top+0.25, 1.5), tile), v3(0, mad(top, 0.5, -0.125), z))
		for column, sample := range step {
			x := mad(1.4, float32(column), -2.8)
			s.place("Stand", ring, v3(x, top+0.05, z))
			s.place(sample.name, ball, v3(x, top+0.53, z)).SetMaterial(sample.material)
		}
	}
	s.indoors(func(d math3d.Vec3) render.Color { return brighten(lounge(v3(d.Z, d.Y, -d.X)), 0.5) }) // turned to face +Z
	s.shine("Spot", render.Light{Kind: render.SpotLight, Color: hex(0xfff0dc), Intensity: 400, InnerCone: 14 * degree, OuterCone: 32 * degree}, v3(-6, 7, 4.5))
	s.look(v3(2.6, 5.2, 11), v3(0.05, 0.75, 0.1), 24*degree)
}

func tiles() *render.Material {
	m := paint(0xffffff, 0.7)
	shades := [...]render.Color{hex(0x56646e), hex(0x8e9496)}
	m.BaseColorMap = picture(64, func(u, v float32) render.Color { return shades[(int(2*u)+int(2*v))%2] })
	return m
}

// tiled returns a box on which a texture repeats twice in each unit of length.
func tiled(size math3d.Vec3, m *render.Material) *render.Mesh {
	box := engine.NewBox(size, m)
	p := box.Primitives[0]
	for i := 0; i < len(p.Positions); i += 4 { // a face's corners run right, then down
		span := v2(p.Positions[i+1].Sub(p.Positions[i]).Len(), p.Positions[i+2].Sub(p.Positions[i]).Len()).Scale(2)
		for corner := i; corner < i+4; corner++ {
			p.UVs[0][corner] = p.UVs[0][corner].Mul(span)
		}
	}
	return box
}

func lava() *render.Material {
	m, ember, flame := paint(0x16110f, 0.7), hex(0xe02800), hex(0xffb030)
	m.Emissive = render.RGB(3, 3, 3)
	m.EmissiveMap = picture(256, func(u, v float32) render.Color {
		heat := ramp(0.05, 0, abs(noise(16*u, 8*v, 3)-0.5))
		return brighten(blend(ember, flame, ramp(0.7, 1.2, heat)), heat*heat)
	})
	return m
}

func wood() *render.Material {
	m, early, late := paint(0xffffff, 0.5), hex(0xb87a44), hex(0x5e3218)
	m.Clearcoat = &render.Clearcoat{Strength: 0.6, Roughness: 0.15}
	m.BaseColorMap = picture(256, func(u, v float32) render.Color {
		ring, _ := circle(mad(16, v, 5*noise(8*abs(u-0.5), 5*v, 3)))
		return blend(early, late, ramp(-0.8, 1.4, ring))
	})
	return m
}

func hammered(rgb uint32) *render.Material {
	m := metal(rgb, 0.22)
	m.NormalMap = repeat(relief(64, func(u, v float32) float32 {
		_, u = cell(u)
		_, v = cell(v)
		// Dents lie at the middle and the corners.
		middle := math3d.V2(u-0.5, v-0.5).Abs()
		corner := middle.Sub(math3d.V2(0.5, 0.5))
		return float32(0.3 * min(middle.Dot(middle), corner.Dot(corner)))
	}), 16, 8)
	return m
}
