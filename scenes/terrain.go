package scenes

import (
	"math/rand/v2"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const valleyWidth = 900 // meters

// terrain is a lake among woods and mountains, seen by someone who stands on a hill.
func terrain(s *Stage) {
	soil := paint(0xffffff, 1)
	soil.BaseColorMap = repeat(picture(256, func(u, v float32) render.Color {
		return brighten(hex(0xffffff), mix(0.45, 1.1, noise(24*u, 24*v, 4)))
	}), 40, 40)
	soil.BaseColorMap.Texture.WrapU, soil.BaseColorMap.Texture.WrapV = render.Mirror, render.Mirror
	land := engine.NewHeightField(valleyWidth, valleyWidth, 384, 384, altitude, soil)
	p := land.Primitives[0]
	cover := groundCover()
	for i, at := range p.Positions {
		p.Colors = append(p.Colors, cover(at, p.Normals[i]))
	}
	s.place("Land", land, v3(0, 0, 0))

	water := paint(0x0c4a5c, 0.12)
	water.NormalMap = repeat(relief(256, func(u, v float32) float32 { return float32(0.006 * noise(14*u, 40*v, 3)) }), 12, 12)
	s.place("Lake", engine.NewPlane(valleyWidth/2, valleyWidth/2, water), v3(0, 0, 0))

	trees := []*render.Mesh{fir(0x24502c), fir(0x35622e), fir(0x1c4430), fir(0xc08a28)}
	random := rand.New(rand.NewPCG(1, 1))
	for range 16000 {
		i := random.IntN(len(p.Positions))
		at := p.Positions[i]
		if at.Y > 1.5 && at.Y < mix(10, 70, hash(i, 0)) && p.Normals[i].Y > 0.8 && noise(at.X/60, at.Z/60, 2) > 0.42 {
			tree := s.place("Fir", trees[random.IntN(7*len(trees))/9], at)
			tree.SetScale(v3(1, 1, 1).Scale(mix(0.7, 1.5, hash(i, 1))))
		}
	}

	s.outdoors(sky{
		sun: v3(-0.8, 0.36, 0.1), zenith: hex(0x3f7fd8), horizon: hex(0xcfe2f2),
		glow: brighten(hex(0xffe6c0), 1.5), cloud: hex(0xffffff), ground: hex(0x55684a),
	}, hex(0xffe2b8), 4.5)
	const x, z = 20, 170
	s.look(v3(x, altitude(x, z)+1.7, z), v3(0, 22, 0), 45*degree)
}

// altitude is the height of the land over the lake.
func altitude(x, z float32) float32 {
	out := math3d.V2(x, z).Len()
	hills := mad(44, noise(mad(x, 0.009, 7), z/110, 5), mix(-40, -6, ramp(30, 200, out)))
	var ridges float32
	for _, size := range [...]float32{210, 95, 43, 19, 9} {
		ridges = mad(size, 0.5-abs(noise(x/size, mad(z, 1/size, size), 1)-0.5)*2, ridges)
	}
	return mad(ridges, ramp(150, 400, out), hills)
}

// groundCover returns a function that colors the land by its height and slope.
func groundCover() func(at, normal math3d.Vec3) render.Color {
	sand, grass, straw, rock, snow := hex(0xcbb98c), hex(0x4f7d2c), hex(0x9aa03e), hex(0x77726e), hex(0xf6f8ff)
	return func(at, normal math3d.Vec3) render.Color {
		patch := noise(at.X/25, at.Z/25, 4)
		c := blend(sand, blend(grass, straw, ramp(0.35, 0.8, patch)), ramp(0.4, 1.6, at.Y))
		c = blend(c, rock, max(ramp(0.86, 0.74, normal.Y), ramp(70, 100, mad(50, patch, at.Y))))
		return blend(c, snow, ramp(185, 200, mad(50, patch, mad(70, normal.Y, at.Y))))
	}
}

// fir returns a trunk and three cones, about seven meters tall.
func fir(rgb uint32) *render.Mesh {
	tree := engine.NewCylinder(0.22, 0.16, 3, 5, paint(0x4a3424, 1))
	for tier := range 3 {
		boughs := engine.NewCylinder(mad(-0.45, float32(tier), 1.8), 0, 3, 8, paint(rgb, 1))
		stack(tree, boughs, v3(0, mad(1.5, float32(tier), 2.5), 0))
	}
	return tree
}
