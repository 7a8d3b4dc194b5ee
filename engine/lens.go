package engine

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A lens draws a distorted picture by resampling pinhole ones, so whatever can be drawn is drawn
// through it. Most lenses need one, straight ahead. A wide fisheye needs more of a cube's faces.
type lens struct {
	intrinsics Intrinsics
	size       image.Point
	taps       []tap                      // for each pixel
	faces      [len(cube)]image.Rectangle // what the taps need of each pinhole picture

	in, out film
	buffers render.Buffers
}

// A tap says where a pixel lies among the pinhole pictures, which have its camera's intrinsics.
type tap struct {
	face  int32 // -1 if the pixel has no ray
	at    math3d.Vec2
	depth float32 // along the camera's direction, for each unit along the face's
}

// cube holds the directions of the faces, in the camera's space.
var cube = [...]math3d.Vec3{{Z: -1}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {Z: 1}}

// faceOf returns the face that shows a direction. The first reaches out to 56°, to serve alone for all but fisheyes.
func faceOf(d math3d.Vec3) (face int) {
	if max(d.Abs().X, d.Abs().Y) > -1.5*d.Z {
		for i := range cube {
			if d.Dot(cube[i]) > d.Dot(cube[face]) {
				face = i
			}
		}
	}
	return face
}

// faceCamera returns the pinhole camera of a face, for a picture with the bounds that it has in l.faces.
func (l *lens) faceCamera(c Camera, face int) Camera {
	pixel, ahead := c.pixelGrid(image.Rectangle{Max: l.size})
	ahead = ahead.Sub(vec2(l.faces[face].Min))
	c.Intrinsics = Intrinsics{FX: 1 / pixel.X, FY: 1 / pixel.Y, CX: ahead.X, CY: ahead.Y}
	c.Rotation = c.Rotation.Normalize().Mul(math3d.LookRotation(cube[face], math3d.V3(0, 1, 0)))
	return c
}

// layOut finds the taps, unless it has them from the last frame.
func (l *lens) layOut(ctx context.Context, threads int, in Intrinsics, size image.Point) error {
	if l.intrinsics == in && l.size == size {
		return nil
	}
	l.intrinsics, l.size, l.taps = Intrinsics{}, size, resized(l.taps, size.X*size.Y)
	clear(l.faces[:])
	pixel, ahead := Camera{Intrinsics: in}.pixelGrid(image.Rectangle{Max: size})
	pixel.Y = -pixel.Y
	var faceFromView [len(cube)]math3d.Mat4
	for i := range cube {
		faceFromView[i] = l.faceCamera(Camera{}, i).ViewFromWorld()
	}
	err := l.eachPixel(ctx, threads, func(i int) {
		center := math3d.V2(float32(i%size.X)+0.5, float32(i/size.X)+0.5)
		d := in.Distortion.direction(center.Sub(ahead).Mul(pixel))
		v := faceFromView[faceOf(d)].Vector(d)
		l.taps[i] = tap{int32(faceOf(d)), ahead.Sub(math3d.V2(v.X/v.Z/pixel.X, v.Y/v.Z/pixel.Y)), d.Z / v.Z}
		if !(l.taps[i].at.Len() < 1<<20) { // it has no ray, or no exact place
			l.taps[i].face = -1
		}
	})
	if err != nil {
		return err
	}
	for _, t := range l.taps {
		if p := image.Pt(floor(t.at.X), floor(t.at.Y)); t.face >= 0 {
			l.faces[t.face] = l.faces[t.face].Union(image.Rectangle{p, p}.Inset(-widestFilter - 1))
		}
	}
	l.intrinsics = in
	return nil
}

func (l *lens) eachPixel(ctx context.Context, threads int, do func(i int)) error {
	return new(parallel.Group).Run(ctx, threads, l.size.Y, parallel.Func(func(_, y int) {
		for x := range l.size.X {
			do(y*l.size.X + x)
		}
	}))
}

// drawDistorted is [Renderer.drawPinhole] for a camera with a [Distortion].
func (r *Renderer) drawDistorted(ctx context.Context, dst draw.Image, s *Scene, c Camera, o render.Options) error {
	const bytesPerPixel = 64 // of the taps, a picture and its buffers
	l, size, buffers := &r.lens, dst.Bounds().Size(), o.Buffers
	fits := func(pixels image.Point) error {
		if n := int64(pixels.X) * int64(pixels.Y); n > 1<<28 || o.MemoryBytes > 0 && n*bytesPerPixel > o.MemoryBytes {
			return fmt.Errorf("engine: the lens needs a picture of %dx%d: %w", pixels.X, pixels.Y, render.ErrLimit)
		}
		return nil
	}
	if err := fits(size); err != nil {
		return err
	}
	if err := l.layOut(ctx, o.Threads, c.Intrinsics, size); err != nil {
		return err
	}
	if l.faces[0].Empty() {
		return fmt.Errorf("engine: nothing ahead shows through the lens %+v", c.Intrinsics)
	}
	joined := slices.ContainsFunc(l.faces[1:], func(face image.Rectangle) bool { return !face.Empty() })
	if o.Background == render.Backdrop && joined {
		o.Background, o.BackgroundColor = render.Solid, render.RGB(0.16, 0.17, 0.18) // its gradient would start anew in each face
	}
	if buffers != nil {
		n := len(l.taps)
		*buffers = render.Buffers{Width: size.X, Height: size.Y, Depth: resized(buffers.Depth, n), Normals: resized(buffers.Normals, n), IDs: resized(buffers.IDs, n)}
		o.Buffers = &l.buffers
	}
	l.out.load(dst, dst.Bounds())
	black := math3d.V4(0, 0, 0, lanes.Select(o.Background == render.Solid, o.BackgroundColor.A, 1))
	for face, bounds := range l.faces {
		if bounds.Empty() {
			continue
		}
		if err := fits(bounds.Size()); err != nil {
			return err
		}
		p := pinhole{bounds, s, l.faceCamera(c, face), &o}
		r.frame.Partial = joined
		if err := r.drawPinhole(ctx, l.in.load(dst, bounds), s, p.camera, o); err != nil {
			return err
		}
		if err := l.eachPixel(ctx, o.Threads, func(i int) {
			t, color, depth, normal, id := l.taps[i], black, infinity, math3d.Vec3{}, noSurface
			if int(t.face) == face {
				color = l.in.filter(t.at, l.filterRadius(i))
				if buffers != nil {
					depth, normal, id = p.surface(t)
				}
			} else if t.face >= 0 {
				return
			}
			l.out.set(i, color)
			if buffers != nil {
				buffers.Depth[i], buffers.Normals[i], buffers.IDs[i] = lanes.Select(id == noSurface, infinity, depth*t.depth), normal, id
			}
		}); err != nil {
			return err
		}
	}
	if linear, ok := dst.(*render.LinearImage); ok {
		copy(linear.Pix, l.out.light.Pix)
	} else {
		draw.Draw(dst, dst.Bounds(), &l.out.shown, dst.Bounds().Min, draw.Src)
	}
	return nil
}

// widestFilter is the greatest radius of a filter, in pixels of a pinhole picture.
const widestFilter = 3

// filterRadius returns how far a pixel's filter must reach, where the lens shrinks the picture, not to alias.
func (l *lens) filterRadius(i int) math3d.Vec2 {
	radius := math3d.V2(1, 1)
	for _, next := range [...]int{i + min(l.size.X-1-i%l.size.X, 1), i + l.size.X} {
		if next < len(l.taps) && l.taps[next].face == l.taps[i].face {
			radius = radius.Max(l.taps[next].at.Sub(l.taps[i].at).Abs().Scale(0.75))
		}
	}
	return radius.Min(math3d.V2(widestFilter, widestFilter))
}

// A film is a picture of linear light, or of what a display shows. Its pixels are premultiplied colors,
// numbered row by row.
type film struct {
	linear bool
	light  render.LinearImage
	shown  image.RGBA64
}

// load makes the film a picture of the same kind as another.
func (f *film) load(like draw.Image, bounds image.Rectangle) draw.Image {
	f.light.Rect, f.shown.Rect, f.shown.Stride = bounds, bounds, 8*bounds.Dx()
	_, f.linear = like.(*render.LinearImage)
	if f.linear {
		f.light.Pix = resized(f.light.Pix, bounds.Dx()*bounds.Dy())
		return &f.light
	}
	f.shown.Pix = resized(f.shown.Pix, f.shown.Stride*bounds.Dy())
	return &f.shown
}

func (f *film) at(i int) math3d.Vec4 {
	if f.linear {
		return f.light.Pix[i]
	}
	c := binary.BigEndian.Uint64(f.shown.Pix[8*i:])
	return math3d.Vec4{X: float32(uint16(c >> 48)), Y: float32(uint16(c >> 32)), Z: float32(uint16(c >> 16)), W: float32(uint16(c))}.Scale(1.0 / 0xffff)
}

func (f *film) set(i int, c math3d.Vec4) {
	if f.linear {
		f.light.Pix[i] = c
		return
	}
	for k, v := range [...]float32{c.X, c.Y, c.Z, c.W} {
		binary.BigEndian.PutUint16(f.shown.Pix[8*i+2*k:], uint16(float32(lanes.Clamp(v, 0, 1)*0xffff)+0.5))
	}
}

// filter returns the mean under a tent. With a radius of 1, that is bilinear.
func (f *film) filter(at, radius math3d.Vec2) math3d.Vec4 {
	var sum math3d.Vec4
	var total float32
	at = at.Sub(vec2(f.light.Rect.Min)).Sub(math3d.V2(0.5, 0.5))
	for y := int(at.Y-radius.Y) + 1; float32(y) < at.Y+radius.Y; y++ {
		for x := int(at.X-radius.X) + 1; float32(x) < at.X+radius.X; x++ {
			tent := radius.Sub(vec2(image.Pt(x, y)).Sub(at).Abs())
			weight := float32(tent.X * tent.Y)
			sum, total = sum.Add(f.at(y*f.light.Rect.Dx()+x).Scale(weight)), total+weight
		}
	}
	return sum.Scale(1 / total)
}

var noSurface = render.SurfaceID{Instance: -1, Primitive: -1, Triangle: -1}

// A pinhole is one face as it was drawn.
type pinhole struct {
	bounds  image.Rectangle
	scene   *Scene
	camera  Camera
	options *render.Options
}

// surface returns what the face's buffers would hold at a tap. Within a triangle, the four pixels around it
// tell that exactly. Between triangles its own ray does, so that masks agree with picks.
func (p *pinhole) surface(t tap) (depth float32, normal math3d.Vec3, id render.SurfaceID) {
	b, at := p.options.Buffers, t.at.Sub(vec2(p.bounds.Min)).Sub(math3d.V2(0.5, 0.5))
	first, share := int(at.Y)*b.Width+int(at.X), at.Sub(vec2(image.Pt(int(at.X), int(at.Y))))
	nearest, below := first+int(share.Y+0.5)*b.Width+int(share.X+0.5), first+b.Width
	ids := [...]render.SurfaceID{b.IDs[first], b.IDs[first+1], b.IDs[below], b.IDs[below+1]}
	depth, normal, id = b.Depth[nearest], b.Normals[nearest], b.IDs[nearest]
	switch {
	case ids == [...]render.SurfaceID{id, id, id, id}:
		left, right := math3d.V2(1/b.Depth[first], 1/b.Depth[below]), math3d.V2(1/b.Depth[first+1], 1/b.Depth[below+1])
		depth = 1 / left.Lerp(right, share.X).Dot(math3d.V2(1-share.Y, share.Y))
	case p.options.Shading != render.Wireframe && !slices.ContainsFunc(ids[:], p.isNoTriangle):
		ray := p.camera.RayAt(t.at, p.bounds)
		hit, found := p.scene.PickWith(ray, Filter{Caps: p.options.Caps, Accept: func(n *Node) bool {
			return slices.ContainsFunc(ids[:], func(id render.SurfaceID) bool { return id.Instance == n.id })
		}})
		if !found {
			return infinity, math3d.Vec3{}, noSurface
		}
		depth, normal = hit.Distance*ray.Direction.Dot(p.camera.Forward()), hit.Normal
		id = render.SurfaceID{Instance: hit.Node.id, Primitive: int32(hit.Primitive), Triangle: int32(hit.Triangle)}
		if hit.Cap {
			id.Primitive = -1
		}
	}
	return depth, normal, id
}

// isNoTriangle reports whether a surface is a line or a point, whose width a ray does not know.
func (p *pinhole) isNoTriangle(id render.SurfaceID) bool {
	return id.Primitive >= 0 && p.scene.Node(id.Instance).mesh.Primitives[id.Primitive].Topology != render.Triangles
}
