package engine

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// ballCloud has random points on a unit sphere, each of them some times over.
func ballCloud(points, repeats int) *render.Primitive {
	p, random := &render.Primitive{Topology: render.Points}, rand.New(rand.NewPCG(1, 2))
	for range points {
		at := math3d.V3(float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())).Normalize()
		for range repeats {
			p.Positions = append(p.Positions, at)
		}
	}
	return p
}

func cloudScene(p *render.Primitive, scale float32) *Scene {
	n := NewNode("", &render.Mesh{Primitives: []*render.Primitive{p}})
	n.SetScale(math3d.V3(scale, scale, scale))
	return sceneOf(n)
}

func TestASolidCloudHidesItsFarSide(t *testing.T) {
	masked, strays := ballCloud(3000, 1), ballCloud(3000, 1)
	masked.Material = &render.Material{BaseColor: render.RGB(1, 1, 1), AlphaMode: render.Mask}
	for i := range 30 {
		strays.Positions[i] = strays.Positions[i].Scale(40).Sub(math3d.V3(0, 0, 50))
	}
	for name, c := range map[string]struct {
		cloud  *render.Primitive
		scale  float32
		camera Camera
	}{
		"plain":    {ballCloud(3000, 1), 1, Camera{Position: math3d.V3(0, 0, 3)}},
		"near":     {ballCloud(3000, 1), 1, Camera{Position: math3d.V3(0, 0, 1.4)}},
		"scaled":   {ballCloud(3000, 1), 100, Camera{Position: math3d.V3(0, 0, 300), OrthoHeight: 250}},
		"repeated": {ballCloud(3000, 4), 1, Camera{Position: math3d.V3(0, 0, 3)}},
		"masked":   {masked, 1, Camera{Position: math3d.V3(0, 0, 3)}},
		"strays":   {strays, 1, Camera{Position: math3d.V3(0, 0, 3)}},
	} {
		s := cloudScene(c.cloud, c.scale)
		nearShare := func(paint render.Paint) (share float32) {
			r := Renderer{Options: render.Options{Paint: paint, Buffers: new(render.Buffers)}}
			picture(t, &r, s, c.camera, 200, 200)
			for i := range 100 * 100 {
				if r.Buffers.Depth[(50+i/100)*200+50+i%100] < c.camera.Position.Z {
					share += 1e-4
				}
			}
			return share
		}
		solid, overruled := nearShare(render.Paint{SolidClouds: true}), nearShare(render.Paint{SolidClouds: true, PointSize: 2})
		// A mean spacing of the root of 4π/3000 is 0.065.
		if width := s.Root().first.Mesh().PointWidth(); solid < 0.98 || overruled > 0.5 || width > 3*0.065 {
			t.Errorf("%s: at a width of %v the near side has %v of the pixels, and at 2 pixels %v", name, width, solid, overruled)
		}
	}
	if width := (&render.Mesh{Primitives: []*render.Primitive{ballCloud(8, 1)}}).PointWidth(); width != 0 {
		t.Errorf("a handful of points are %v wide", width)
	}
}

func TestACloudsNormals(t *testing.T) {
	c, r := Camera{Position: math3d.V3(0, 0, 3)}, Renderer{Options: render.Options{Buffers: new(render.Buffers)}}
	r.Paint.SolidClouds = true
	bare, outward, mixed := ballCloud(1000, 1), ballCloud(1000, 1), ballCloud(1000, 1)
	outward.Normals = outward.Positions
	for i, p := range mixed.Positions {
		mixed.Normals = append(mixed.Normals, p.Scale(float32(i%2*2-1)))
	}
	want := picture(t, &r, cloudScene(outward, 1), c, 40, 40)
	if got := picture(t, &r, cloudScene(mixed, 1), c, 40, 40); !bytes.Equal(got.Pix, want.Pix) || r.Buffers.Normals[20*40+20].Z < 0.9 {
		t.Errorf("normals that point away are lit differently, or written as %v", r.Buffers.Normals[20*40+20])
	}
	picture(t, &r, cloudScene(bare, 1), c, 40, 40)
	if on, off := r.Buffers.Normals[20*40+20], r.Buffers.Normals[0]; on.IsFinite() || off != (math3d.Vec3{}) {
		t.Errorf("without normals, the cloud has %v and the background %v", on, off)
	}
}
