package render_test

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// everything returns a frame with each kind of material, primitive and light.
func everything() *render.Frame {
	maps := render.Map{Texture: &render.Texture{Image: texels(2, color.NRGBA{200, 120, 250, 255}, color.NRGBA{100, 150, 220, 40}).Image}}
	f := frame(lookAt(v3(0, 2, 6), v3(0, 0, 0)),
		floor(&render.Material{BaseColor: white, BaseColorMap: maps, NormalMap: maps, MetallicRoughnessMap: maps, Roughness: 1}, -1, 3),
		ball(&render.Material{BaseColor: white, BaseColorMap: maps, AlphaMode: render.Mask, DoubleSided: true}, v3(-2, 0, 0), 1),
		ball(&render.Material{BaseColor: faded(red, 0.6), AlphaMode: render.Blend, Sheen: &render.Sheen{Color: white}}, v3(-1, 0, 1), 1),
		ball(&render.Material{BaseColor: white, Transmission: &render.Transmission{Strength: 1, Thickness: 1}}, v3(1, 0, 1), 1),
		ball(&render.Material{BaseColor: red, Transmission: &render.Transmission{Strength: 1}}, v3(1, 0, 1), 0.5),
		ball(&render.Material{Clearcoat: &render.Clearcoat{Strength: 1}, Anisotropy: &render.Anisotropy{Strength: 1}}, v3(2, 0, 0), 1),
		ball(&render.Material{Shader: render.ShaderFunc(func(b *render.Batch) { b.Sample(maps.Texture); b.Light() })}, v3(0, 1, 0), 0.5),
		&render.Primitive{Topology: render.Lines, Positions: []math3d.Vec3{v3(-3, 1, 0), v3(3, 1, 9)}},
		&render.Primitive{Topology: render.Points, Positions: []math3d.Vec3{v3(0, 2, 0)}},
		randomSplats(83, 16, 0.3),
	)
	f.Lights = []render.PlacedLight{{Light: render.Light{Kind: render.SpotLight, Color: white, Intensity: 20, OuterCone: 0.8}, Position: v3(0, 4, 0), Direction: v3(0, -1, 0)}}
	f.Sections = []math3d.Plane{{Normal: v3(-1, 0, 0), D: 2.5}}
	return f
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	f, img := everything(), image.NewNRGBA(image.Rect(0, 0, 100, 70))
	r := render.Renderer{Options: render.Options{Shadows: true, Ground: true, Buffers: new(render.Buffers), Threads: 1}}
	if n := testing.AllocsPerRun(2, func() {
		if err := r.Render(t.Context(), img, f); err != nil {
			t.Fatal(err)
		}
	}); n > 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}

func TestEarlierFramesAndOtherRenderersLeaveNoTrace(t *testing.T) {
	o := render.Options{Shadows: true, Ground: true}
	want, shared := draw(t, o, everything(), 100, 70), everything()
	var all sync.WaitGroup
	for i := range 3 {
		all.Go(func() {
			r := render.Renderer{Options: render.Options{Samples: 16, Shading: render.Gouraud + render.Shading(i)}}
			img := image.NewNRGBA(want.Rect)
			err := r.Render(t.Context(), image.NewNRGBA(image.Rect(0, 0, 30+20*i, 66)), shared)
			r.Options = o
			if err = errors.Join(err, r.Render(t.Context(), img, shared)); err != nil || !bytes.Equal(img.Pix, want.Pix) {
				t.Errorf("renderer %d drew another picture (error: %v)", i, err)
			}
		})
	}
	all.Wait()
}

func TestCancelledFrameStopsAndLeavesNoTrace(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, calls := unlit(faded(red, 0.5)), 0
	m.Shader = render.ShaderFunc(func(*render.Batch) { calls++; cancel() })
	r, img := render.Renderer{Options: plain}, image.NewNRGBA(image.Rect(0, 0, 200, 200))
	r.Threads = 1
	if err := r.Render(ctx, img, frame(screen(200, 200), rectangle(m, 0, 0, 200, 200, 0))); !errors.Is(err, context.Canceled) || calls != 1 {
		t.Fatalf("got %v after %d batches", err, calls)
	}
	if err := r.Render(t.Context(), img, frame(screen(200, 200))); err != nil {
		t.Fatal(err)
	}
	wantCovered(t, img, image.Rectangle{})
}

func TestChangesShowInTheNextFrame(t *testing.T) {
	m := unlit(white)
	m.BaseColorMap.Texture = texels(1, color.NRGBA{255, 0, 0, 255})
	f := frame(screen(8, 8), rectangle(m, 0, 0, 4, 4, 0))
	wantCovered(t, draw(t, plain, f, 8, 8), image.Rect(0, 0, 4, 4))

	mesh, texture := f.Instances[0].Mesh, m.BaseColorMap.Texture
	mesh.Primitives[0].Positions = rectangle(m, 2, 2, 8, 8, 0).Positions
	mesh.Changed()
	texture.Image.(*image.NRGBA).Pix[1] = 255
	texture.Changed()
	img := draw(t, plain, f, 8, 8)
	wantCovered(t, img, image.Rect(2, 2, 8, 8))
	wantPixel(t, img, 5, 5, color.NRGBA{255, 255, 0, 255}, 0)
}

// watched is an image that notes whether it has been read.
type watched struct {
	image.Image
	read atomic.Bool
}

func (w *watched) At(x, y int) color.Color {
	w.read.Store(true)
	return w.Image.At(x, y)
}

func TestHiddenTexturesAreNotRead(t *testing.T) {
	img, m := &watched{Image: image.NewGray(image.Rect(0, 0, 2, 2))}, unlit(white)
	m.BaseColorMap.Texture = &render.Texture{Image: img}
	for _, z := range []float32{-1, 1} {
		draw(t, plain, frame(screen(8, 8), rectangle(m, 0, 0, 8, 8, z), rectangle(nil, 0, 0, 8, 8, 0)), 8, 8)
		if img.read.Load() != (z > 0) {
			t.Errorf("at z = %v, read is %v", z, img.read.Load())
		}
	}
}

func TestDeformMorphsAndThenSkins(t *testing.T) {
	p := rectangle(unlit(white), 0, 0, 2, 2, 0)
	p.Targets = []render.MorphTarget{{Positions: []math3d.Vec3{{}, {}, {X: 4}, {X: 4}}}}
	p.Influences = [][]render.Influence{make([]render.Influence, 4)}
	for i := range 4 {
		p.Influences[0][i] = render.Influence{Joints: [4]uint16{0, 1, 999}, Weights: [4]float32{0.5, 0.5}}
	}
	f, posed := frame(screen(16, 16), p), new(render.Mesh)
	joints := []math3d.Mat4{math3d.Translation(v3(2, 0, 0)), math3d.Compose(v3(0, -4, 0), math3d.Quat{W: 1}, v3(3, 1, 1))}
	if err := f.Instances[0].Mesh.Deform(posed, joints[:1], nil); err == nil {
		t.Error("a missing joint is no error")
	}
	if err := f.Instances[0].Mesh.Deform(posed, joints, []float32{0.5}); err != nil {
		t.Fatal(err)
	}
	f.Instances[0].Mesh = posed
	wantCovered(t, draw(t, plain, f, 16, 16), image.Rect(1, 2, 9, 4))
}

func TestFaultsAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*render.Renderer, *render.Frame, *render.Primitive){
		"index 7":     func(_ *render.Renderer, _ *render.Frame, p *render.Primitive) { p.Indices[1] = 7 },
		"no multiple": func(_ *render.Renderer, _ *render.Frame, p *render.Primitive) { p.Indices = p.Indices[:4] },
		"1 normals":   func(_ *render.Renderer, _ *render.Frame, p *render.Primitive) { p.Normals = p.Positions[:1] },
		"nil": func(_ *render.Renderer, f *render.Frame, _ *render.Primitive) {
			f.Instances[0].Mesh.Primitives[0] = nil
		},
		"image is empty": func(_ *render.Renderer, _ *render.Frame, p *render.Primitive) {
			p.Material = unlit(white)
			p.Material.BaseColorMap.Texture = &render.Texture{Image: new(image.Gray)}
		},
		"near":       func(_ *render.Renderer, f *render.Frame, _ *render.Primitive) { f.View.Near = 300 },
		"1, 4 or 16": func(r *render.Renderer, _ *render.Frame, _ *render.Primitive) { r.Samples = 2 },
	} {
		var r render.Renderer
		p := rectangle(nil, 0, 0, 1, 1, 0)
		f := frame(screen(1, 1), p)
		spoil(&r, f, p)
		if err := r.Render(t.Context(), image.NewNRGBA(image.Rect(0, 0, 1, 1)), f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
