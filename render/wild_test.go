package render_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// passes has renderers that between them use every pass and mode.
func passes() []*render.Renderer {
	return []*render.Renderer{
		{Options: render.Options{Shadows: true, Softness: 1, Ground: true, Occlusion: true, Anisotropy: 16, Background: render.Solid}},
		{Options: render.Options{Edges: true, Caps: true, Fog: render.Fog{Start: 2, End: 12}, Samples: 16}, Effects: []render.Effect{render.Bloom(0.5, 1)}},
		{Options: render.Options{Shadows: true, Ground: true, Shading: render.Gouraud, Background: render.Sky, Samples: 1}},
		{Options: render.Options{Shading: render.Normals, Edges: true}},
		{Options: render.Options{Shading: render.Unlit, Occlusion: true}},
		{Options: render.Options{Shading: render.Flat, Shadows: true}},
		{Options: render.Options{Shading: render.Wireframe}},
	}
}

// rareFrame is [everything], and all else that has a kernel of its own.
func rareFrame(t *testing.T) *render.Frame {
	t.Helper()
	f, size := everything(), image.Rect(0, 0, 512, 512)
	photo := render.Map{Texture: &render.Texture{Image: image.NewYCbCr(size, image.YCbCrSubsampleRatio420)}}
	large := render.Map{Texture: &render.Texture{Image: image.NewGray(size)}, Transform: &render.UVTransform{Rotation: 1}}
	colored := floor(&render.Material{Iridescence: &render.Iridescence{Strength: 1}, DiffuseTransmission: &render.DiffuseTransmission{Strength: 1}}, 0, 1)
	colored.Colors, colored.MixColorsInSRGB = []render.Color{red, white, red, white}, true
	skinned := ball(&render.Material{Shader: render.ShaderFunc(func(b *render.Batch) { b.Shadow() })}, v3(0, 0, 2), 0.3)
	skinned.Targets = []render.MorphTarget{{Positions: skinned.Normals}}
	skinned.Influences = [][]render.Influence{slices.Repeat([]render.Influence{{Weights: [4]float32{1}}}, len(skinned.Positions))}
	f.Instances = append(f.Instances, frame(f.View, skinned, colored,
		floor(&render.Material{BaseColorMap: photo, NormalMap: large}, -0.9, 0.7), rectangle(&render.Material{BaseColorMap: large, AlphaMode: render.Mask}, -2, -2, 0, 0, -2),
		&render.Primitive{
			Topology: render.Lines, Positions: []math3d.Vec3{v3(-1, 1, 2), v3(0, 1, 2), v3(0, 1, 2), v3(0, 2, 2)},
			Material: &render.Material{BaseColor: faded(red, 0.5), AlphaMode: render.Blend, Width: 5},
		},
	).Instances...)
	return f
}

func TestEveryPassStaysInItsMemory(t *testing.T) {
	for i, r := range passes() {
		t.Run(strconv.Itoa(i), func(t *testing.T) { drawGuarded(t, r, rareFrame(t), image.Pt(70, 45), i%2 == 1) })
	}
}

// The portable path checks its bounds, so an address that depends on a wild number shows here.
func TestWildNumbersAreHarmless(t *testing.T) {
	for seed := range lanes.Select[uint64](testing.Short(), 2, 21) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random, f, all := rand.New(rand.NewPCG(seed, 5)), everything(), passes()
			spoil(f, random)
			drawGuarded(t, all[int(seed)%len(all)], f, image.Pt(1+random.IntN(70), 1+random.IntN(40)), seed%5 == 1)
		})
	}
}

// drawGuarded wants the same picture at each level, with every list between guard pages, which also
// catch the lanes that are switched off. Each level first draws from what the last one has prepared, and
// then prepares, poses and draws all anew.
func drawGuarded(t *testing.T, r *render.Renderer, f *render.Frame, size image.Point, atStart bool) {
	t.Helper()
	r.Threads, r.Buffers = 1, new(render.Buffers)
	img, rest, posed := image.NewNRGBA(image.Rectangle{Max: size}), make([]*render.Mesh, len(f.Instances)), make([]render.Mesh, len(f.Instances))
	for i, in := range f.Instances {
		rest[i] = in.Mesh
	}
	again := func(t *testing.T, anew bool) []byte {
		t.Helper()
		for i := 0; anew && i < len(rest); i++ {
			if rest[i].Changed(); rest[i].Primitives[0].Influences != nil {
				f.Instances[i].Mesh = &posed[i]
				if err := rest[i].Deform(&posed[i], []math3d.Mat4{math3d.Translation(v3(0, 0.1, 0))}, []float32{0.1}); err != nil {
					t.Fatal(err)
				}
			} else if m := rest[i].Primitives[0].Material; m != nil && m.BaseColorMap.Texture != nil {
				m.BaseColorMap.Texture = &render.Texture{Image: m.BaseColorMap.Texture.Image}
			}
		}
		if err := r.Render(t.Context(), img, f); err != nil {
			t.Fatal(err)
		}
		return img.Pix
	}
	want := bytes.Clone(again(t, true))
	allLevels := t // what one level makes may share a guarded list, and is still there for the next
	simdtest.EachLevel(t, func(t *testing.T) {
		if n := guardAll(allLevels, &struct {
			r   *render.Renderer
			f   *render.Frame
			img *image.NRGBA
		}{r, f, img}, atStart); n < 50 {
			t.Fatalf("only %d slices are guarded", n)
		}
		if !bytes.Equal(again(t, false), want) || !bytes.Equal(again(t, true), want) {
			t.Error("another picture")
		}
	})
}

// spoil puts numbers that make no sense all over a frame.
func spoil(f *render.Frame, random *rand.Rand) {
	inf := float32(math.Inf(1))
	wild := []float32{0, float32(math.NaN()), inf, -inf, 3e38, -1e20, 1e9, 1e-42, -1}
	oneIn := func(odds int, numbers ...*float32) {
		for _, x := range numbers {
			if random.IntN(odds) == 0 {
				*x = wild[random.IntN(len(wild))]
			}
		}
	}
	l := &f.Lights[0]
	oneIn(8, &l.Position.X, &l.Direction.Y, &l.Intensity, &l.Range, &l.OuterCone, &f.Sections[0].D, &f.Up.X)
	for i := range f.Instances {
		in := &f.Instances[i]
		oneIn(20, &in.WorldFromMesh[0], &in.WorldFromMesh[6], &in.WorldFromMesh[13])
		p := in.Mesh.Primitives[0]
		for k := range p.Normals {
			oneIn(50, &p.Positions[k].X, &p.Positions[k].Z, &p.Normals[k].Y, &p.UVs[0][k].X)
		}
		for k := 0; p.Splats != nil && k < len(p.Positions); k++ {
			s := p.Splats
			oneIn(30, &p.Positions[k].X, &p.Positions[k].Z, &s.Scales[k].Y, &s.Rotations[k].X, &s.Opacities[k], &s.Harmonics[5*k].Z)
		}
		if m := p.Material; m != nil {
			oneIn(8, &m.BaseColor.R, &m.BaseColor.A, &m.Roughness, &m.Metallic, &m.IOR, &m.NormalScale, &m.DepthOffset, &m.Width)
		}
	}
}
