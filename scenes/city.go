package scenes

import (
	"math/rand/v2"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// The city's measures, in meters.
const (
	blocks     = 56 // along each side
	blockPitch = 64
	cityWidth  = blocks * blockPitch
	lotWidth   = 24
	storey     = 3.5
	facadeGrid = 32 // windows along each side of a facade's texture
)

// city is thousands of instances of a few dozen buildings at sunset. Its animation drives the cars.
func city(s *Stage) {
	random := rand.New(rand.NewPCG(2, 2))
	facades := []*render.Material{facade(0xcdbba2), facade(0x9c5f48), facade(0xd8d8d4), facade(0x3c5a74), facade(0x2a3038)}
	var buildings []*render.Mesh // from low to tall
	for i := range 60 {
		buildings = append(buildings, building(3+i/4+i*i*i/4500, facades[i%3+i/24], random))
	}
	streets := paint(0xffffff, 0.8)
	streets.BaseColorMap = repeat(picture(128, street), blocks, blocks)
	streets.Emissive, streets.EmissiveMap = render.RGB(1, 1, 1), repeat(picture(128, lamplight), blocks, blocks)
	s.place("Streets", engine.NewPlane(cityWidth, cityWidth, streets), v3(0, 0, 0))

	// Each block has two by two lots, and the towers crowd downtown.
	lot := func(i int) float32 { return float32(i/2*blockPitch + 19 + i%2*26 - cityWidth/2) }
	for i := range 4 * blocks * blocks {
		at := v3(lot(i%(2*blocks)), 0, lot(i/(2*blocks)))
		tallest := mix(0.3, 1, ramp(800, 60, at.Len()))
		luck := hash(i, 3)
		n := s.place("Building", buildings[int(luck*mix(luck, 1, 0.4)*tallest*float32(len(buildings)))], at)
		n.SetRotation(math3d.AxisAngle(up, float32(random.IntN(4))*90*degree))
	}

	car := engine.NewBox(v3(2, 1.4, 4.4), paint(0xb8bcc4, 0.3))
	stack(car, engine.NewBox(v3(1.9, 0.7, 0.6), &render.Material{Emissive: brighten(hex(0xfff2d0), 9)}), v3(0, 0.2, -2.2))
	stack(car, engine.NewBox(v3(1.9, 0.7, 0.6), &render.Material{Emissive: brighten(hex(0xff1808), 4)}), v3(0, 0.2, 2.2))
	traffic := &engine.Animation{Name: "Traffic"}
	for i := range 3000 {
		heading := math3d.AxisAngle(up, float32(i%4)*90*degree)
		lane := v3(float32((random.IntN(24)-12)*blockPitch+3), 0.8, float32(random.IntN(1600)-700))
		from, to := heading.Rotate(lane), heading.Rotate(lane.Sub(v3(0, 0, 200)))
		n := s.place("Car", car, from)
		n.SetRotation(heading)
		traffic.Channels = append(traffic.Channels, engine.Channel{
			Node: n, Path: engine.PositionPath, Times: []float32{0, 15}, Values: []float32{from.X, from.Y, from.Z, to.X, to.Y, to.Z},
		})
	}
	s.Scene.Animations = append(s.Scene.Animations, traffic)

	s.outdoors(sky{
		sun: v3(-0.85, 0.16, -0.5), zenith: hex(0x34508f), horizon: hex(0xb08fae),
		glow: brighten(hex(0xffa860), 1.8), cloud: hex(0xd890a0), ground: hex(0x2c2a3c),
	}, hex(0xffa25c), 4)
	s.look(v3(330, 190, 640), v3(0, 85, 0), 38*degree)
}

// building returns up to three tiers, each narrower than the last, with a hut on the roof.
func building(storeys int, walls *render.Material, random *rand.Rand) *render.Mesh {
	mesh, roof := new(render.Mesh), paint(0x5c5a5e, 0.9)
	width, base := float32(lotWidth), float32(0)
	for storeys > 0 {
		tier := min(storeys, max(storeys*2/3, 8))
		height := float32(float32(tier) * storey)
		box := engine.NewBox(v3(width, height, width), walls)
		// Windows keep their size, and each tier shows another part of the texture.
		start := math3d.V2(float32(random.IntN(facadeGrid)), float32(random.IntN(facadeGrid)))
		for i, uv := range box.Primitives[0].UVs[0] {
			box.Primitives[0].UVs[0][i] = uv.Mul(math3d.V2(width/3, float32(tier))).Add(start).Scale(1.0 / facadeGrid)
		}
		stack(mesh, box, v3(0, mad(height, 0.5, base), 0))
		stack(mesh, engine.NewBox(v3(width+0.4, 0.8, width+0.4), roof), v3(0, base+height, 0))
		storeys, width, base = storeys-tier, width-6, base+height
	}
	stack(mesh, engine.NewBox(v3(6, 3, 4), roof), v3(2, base+1.5, 1))
	return mesh
}

// facade returns a wall with mirroring windows, some of them lit.
func facade(rgb uint32) *render.Material {
	windows := func(wall render.Color, pane func(luck float32) render.Color) render.Map {
		return picture(8*facadeGrid, func(u, v float32) render.Color {
			i, across := cell(u * facadeGrid)
			j, down := cell(v * facadeGrid)
			if abs(across-0.5) > 0.35 || abs(down-0.45) > 0.3 {
				return wall
			}
			return pane(mix(hash(i, j), hash(i/4, j+int(rgb)), 0.5))
		})
	}
	m, pane, lamp := metal(0xffffff, 1), hex(0x7890a8), hex(0xffc878)
	m.BaseColorMap = windows(hex(rgb), func(float32) render.Color { return pane })
	m.MetallicRoughnessMap = windows(render.RGB(0, 0.7, 0), func(float32) render.Color { return render.RGB(0, 0.05, 1) })
	m.Emissive = render.RGB(1.6, 1.6, 1.6)
	m.EmissiveMap = windows(render.Color{}, func(luck float32) render.Color { return brighten(lamp, ramp(0.6, 0.8, luck)) })
	return m
}

// fromStreet returns the meters from a point of a block to the middle of the nearest street.
func fromStreet(u, v float32) float32 { return float32(blockPitch * min(u, 1-u, v, 1-v)) }

func street(u, v float32) render.Color {
	return brighten(render.RGB(1, 1, 1), mix(0.04, 0.25, ramp(5, 5.5, fromStreet(u, v))))
}

func lamplight(u, v float32) render.Color {
	return brighten(render.RGB(0.5, 0.25, 0.08), ramp(9, 0, fromStreet(u, v)))
}
