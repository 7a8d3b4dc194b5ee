package render_test

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/render"
)

// The portable path checks its bounds and draw compares the others with it, so an address that
// depends on a wild number shows here. Guard pages catch those of the lanes that are switched off.
func TestWildNumbersAreHarmless(t *testing.T) {
	rounds := 24
	if testing.Short() {
		rounds = 2
	}
	for seed := range uint64(rounds) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 5))
			f := everything()
			spoil(f, random)
			o := render.Options{Shadows: seed%3 == 0, Ground: seed%4 == 0, Shading: render.Shading(seed / 2 % 6 * (seed % 2))}
			o.Background = render.Background((seed + 1) % 3)
			want := draw(t, o, f, 1+random.IntN(70), 1+random.IntN(40))

			o.Threads, o.Buffers = 1, new(render.Buffers)
			r, img := &render.Renderer{Options: o}, image.NewNRGBA(want.Rect)
			again := func(t *testing.T) {
				if err := r.Render(t.Context(), img, f); err != nil || !bytes.Equal(img.Pix, want.Pix) {
					t.Fatalf("another picture (error: %v)", err)
				}
			}
			again(t) // so that the renderer has all its memory
			if n := guardAll(t, &struct {
				r   *render.Renderer
				f   *render.Frame
				img *image.NRGBA
			}{r, f, img}, seed%5 == 1); n < 50 {
				t.Fatalf("only %d slices are guarded", n)
			}
			simdtest.EachLevel(t, again)
		})
	}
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
