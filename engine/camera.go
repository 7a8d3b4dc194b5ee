package engine

import (
	"cmp"
	"image"
	"math"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Camera is a point of view. The zero value stands at the origin and looks down -Z.
type Camera struct {
	Name     string
	Position math3d.Vec3
	// Rotation turns a camera that looks down -Z, with +Y up. Set it with [Camera.LookAt], or from
	// angles with [math3d.Euler].
	Rotation math3d.Quat
	// FOV is the vertical angle of a perspective camera. Zero means 45°.
	FOV float32
	// OrthoHeight, if positive, makes the camera orthographic and its view this high.
	OrthoHeight float32
	// MinAspect, if set, is the narrowest shape, as width over height, to which a picture may crop
	// the view. A narrower picture shows more above and below instead.
	MinAspect float32
	// Near and Far limit what is seen, along the view's direction. If zero, they follow the scene
	// so that all that is in front of the camera shows.
	Near, Far float32
	// Intrinsics, if set, take the place of FOV and MinAspect in a perspective camera. Fitting the
	// camera to something clears them.
	Intrinsics Intrinsics
}

const defaultFOV = math.Pi / 4

var infinity = float32(math.Inf(1))

// Frame returns a camera that sees all of the scene, from the front right and a little above, in a
// picture of any shape. It goes on seeing all while it orbits the middle of [Scene.Bounds].
func Frame(s *Scene) Camera {
	c := Camera{Rotation: math3d.Upright(s.Up).Mul(math3d.Euler(math.Pi/6, -math.Pi/9, 0)), MinAspect: 1}
	c.FitScene(s)
	return c
}

// Fit moves the camera, without turning it, so that it looks at the box's center and would see all
// of the box from any side. That holds for pictures no narrower than square, or with MinAspect set.
func (c *Camera) Fit(box math3d.Box) { c.fitSphere(box.Center(), halfDiagonal(box)) }

// FitScene is [Camera.Fit] for the scene's bounds, but comes nearer if their corners are empty.
func (c *Camera) FitScene(s *Scene) {
	const margin = 1.08
	box := s.Bounds()
	c.fitSphere(box.Center(), min(halfDiagonal(box), margin*s.radius()))
}

func halfDiagonal(box math3d.Box) float32 { return box.Size().Scale(0.5).Len() }

func (c *Camera) fitSphere(center math3d.Vec3, radius float32) {
	c.Intrinsics = Intrinsics{}
	if radius == 0 {
		radius = max(1, center.Len()/1024)
	}
	if c.MinAspect > 0 && c.MinAspect < 1 {
		radius /= c.MinAspect
	}
	if c.OrthoHeight > 0 {
		c.OrthoHeight = 2 * radius
	}
	c.Position = center.Sub(c.Forward().Scale(radius / float32(fmath.Sin(c.fov()/2))))
}

// LookAt turns the camera toward a point, keeping up at the top of the picture. A zero up means
// +Y. The point may be straight above or below.
func (c *Camera) LookAt(target, up math3d.Vec3) {
	c.Rotation = math3d.LookRotation(target.Sub(c.Position), up)
}

// Forward returns the unit direction in which the camera looks.
func (c Camera) Forward() math3d.Vec3 { return c.turn(math3d.V3(0, 0, -1)) }

func (c Camera) turn(v math3d.Vec3) math3d.Vec3 { return c.Rotation.Normalize().Rotate(v) }

func (c Camera) fov() float64 { return float64(cmp.Or(c.FOV, defaultFOV)) }

// widening returns by how much MinAspect makes a picture's view taller.
func (c Camera) widening(bounds image.Rectangle) float64 {
	return max(1, float64(c.MinAspect)/aspect(bounds))
}

func aspect(bounds image.Rectangle) float64 {
	return float64(max(bounds.Dx(), 1)) / float64(max(bounds.Dy(), 1))
}

// pixelGrid returns a pixel's width and height, at a depth of 1 if the camera is not orthographic,
// and the point of the picture that is straight ahead.
func (c Camera) pixelGrid(bounds image.Rectangle) (size, ahead math3d.Vec2) {
	if in := c.Intrinsics; c.calibrated() {
		have, measured := vec2(bounds.Size()), vec2(cmp.Or(in.Size, bounds.Size()))
		zoom := math3d.V2(have.X/measured.X, have.Y/measured.Y)
		return math3d.V2(1/(in.FX*zoom.X), 1/(in.FY*zoom.Y)), vec2(bounds.Min).Add(math3d.V2(in.CX, in.CY).Mul(zoom))
	}
	height := float64(c.OrthoHeight)
	if height <= 0 {
		height = 2 * fmath.Tan(c.fov()/2)
	}
	side := float32(height * c.widening(bounds) / float64(max(bounds.Dy(), 1)))
	return math3d.V2(side, side), middle(bounds)
}

// offset returns where a point of the picture is in the camera's X and Y, as pixelGrid measures.
func (c Camera) offset(p math3d.Vec2, bounds image.Rectangle) math3d.Vec2 {
	size, ahead := c.pixelGrid(bounds)
	return p.Sub(ahead).Mul(math3d.V2(size.X, -size.Y))
}

func middle(bounds image.Rectangle) math3d.Vec2 { return vec2(bounds.Min.Add(bounds.Max)).Scale(0.5) }

func vec2(p image.Point) math3d.Vec2 { return math3d.V2(float32(p.X), float32(p.Y)) }

// floor rounds down, to an int on every processor.
func floor(x float32) int {
	if x != x {
		return 0
	}
	return int(math.Floor(float64(min(max(x, -1<<30), 1<<30))))
}

// Ray returns the ray through the center of a pixel of a picture with the given bounds. It starts
// at the eye, and is limited to what lies between the camera's Near and Far. Where a [Distortion]
// shows nothing, as in a fisheye's corners, the ray has no direction and hits nothing.
func (c Camera) Ray(x, y int, bounds image.Rectangle) Ray {
	return c.RayAt(vec2(image.Pt(x, y)).Add(math3d.V2(0.5, 0.5)), bounds)
}

// RayAt is [Camera.Ray] for any point of the picture, such as [Input].Cursor.
func (c Camera) RayAt(p math3d.Vec2, bounds image.Rectangle) Ray {
	p = c.offset(p, bounds)
	if c.OrthoHeight > 0 {
		behind := max(-c.Near, 0) // an orthographic view may begin behind the camera
		ray := Ray{Origin: c.Position.Add(c.turn(math3d.V3(p.X, p.Y, behind))), Direction: c.Forward(), Near: c.Near + behind}
		if c.Far != 0 {
			ray.Far = c.Far + behind
		}
		return ray
	}
	through := math3d.V3(p.X, p.Y, -1)
	slant := through.Len()
	if c.distorted() {
		through = c.Intrinsics.Distortion.direction(p)
		slant = 1 / max(through.Dot(cube[faceOf(through)]), 0.25) // Near and Far hold in each of a lens's faces
	}
	return Ray{Origin: c.Position, Direction: c.turn(through).Normalize(), Near: c.Near * slant, Far: c.Far * slant}
}

// Project returns where a point of the world falls in a picture, and its depth along the view's
// direction. The place means nothing unless the depth is positive, or the lens a fisheye.
//
// Like the pixels of [Camera.Ray], the place is in the image's own coordinates: in a sub-image, the
// top left is bounds.Min. A shader's [render.Pixel] and [render.Buffers] count from 0 there.
func (c Camera) Project(point math3d.Vec3, bounds image.Rectangle) (p math3d.Vec2, depth float32) {
	v := c.Rotation.Normalize().Inverse().Rotate(point.Sub(c.Position))
	size, ahead := c.pixelGrid(bounds)
	p = math3d.V2(v.X, v.Y)
	if c.distorted() {
		p = c.Intrinsics.Distortion.project(v)
	} else if c.OrthoHeight <= 0 {
		size = size.Scale(-v.Z)
	}
	return ahead.Add(math3d.V2(p.X/size.X, -p.Y/size.Y)), -v.Z
}

// Frustum returns the space that shows in a rectangle of a picture, for [Scene.InFrustum]. With a
// [Distortion], it is a pyramid around what shows in front of the camera.
func (c Camera) Frustum(rect, bounds image.Rectangle) math3d.Frustum {
	rect = rect.Canon()
	a, b := c.offset(vec2(rect.Min), bounds), c.offset(vec2(rect.Max), bounds)
	if c.distorted() {
		const steps = 32
		slopes := math3d.EmptyBox()
		for i := range (steps + 1) * (steps + 1) {
			share := vec2(image.Pt(i%(steps+1), i/(steps+1))).Scale(1.0 / steps)
			if d := c.Intrinsics.Distortion.direction(a.Add(b.Sub(a).Mul(share))); d != (math3d.Vec3{}) {
				slopes = slopes.Extend(d.Scale(1 / max(-d.Z, 1e-6)))
			}
		}
		a, b = math3d.V2(slopes.Min.X, slopes.Max.Y), math3d.V2(slopes.Max.X, slopes.Min.Y)
	}
	side := func(x, y, offset float32) math3d.Plane {
		if c.OrthoHeight > 0 {
			return math3d.Plane{Normal: math3d.V3(x, y, 0), D: offset}
		}
		return math3d.Plane{Normal: math3d.V3(x, y, -offset)}.Normalize()
	}
	f := math3d.Frustum{
		side(1, 0, -a.X), side(-1, 0, b.X), side(0, 1, -b.Y), side(0, -1, a.Y),
		{Normal: math3d.V3(0, 0, -1), D: -c.Near},
	}
	if c.Far > 0 && c.Far < infinity {
		f[5] = math3d.Plane{Normal: math3d.V3(0, 0, 1), D: c.Far}
	}
	for i, p := range f {
		normal := c.turn(p.Normal)
		f[i] = math3d.Plane{Normal: normal, D: p.D - normal.Dot(c.Position)}
	}
	return f
}

// ViewFromWorld returns the transform to the camera's space, where it looks down -Z.
func (c Camera) ViewFromWorld() math3d.Mat4 {
	return math3d.Rotation(c.Rotation.Normalize().Inverse()).Mul(math3d.Translation(c.Position.Neg()))
}

// ClipFromView returns the projection with which a picture of the scene is drawn, in the form that
// glTF and OpenGL use. No matrix holds a [Distortion], so that is left out.
func (c Camera) ClipFromView(s *Scene, bounds image.Rectangle) math3d.Mat4 {
	v, shape := c.view(s, bounds), float32(aspect(bounds))
	if v.OrthoHeight > 0 {
		return math3d.Orthographic(v.OrthoHeight*shape, v.OrthoHeight, v.Near, v.Far)
	}
	m := math3d.Perspective(v.FOV, shape, v.Near, v.Far)
	if c.calibrated() {
		m[0], m[8], m[9] = m[0]*v.Stretch, -2*v.Shift.X, 2*v.Shift.Y
	}
	return m
}

// view fills in what the camera leaves to the picture and to the scene.
func (c Camera) view(s *Scene, bounds image.Rectangle) render.View {
	v := render.View{Eye: c.Position, Rotation: c.Rotation.Normalize(), Near: c.Near, Far: c.Far}
	widening := c.widening(bounds)
	if c.OrthoHeight > 0 {
		v.OrthoHeight = c.OrthoHeight * float32(widening)
		// The depth's range is shared out evenly here, so it should be no longer than it must.
		box := s.snapshot().Extent(world.Shown).Union(s.snapshot().Extent(world.Helper))
		depth, margin := box.Center().Sub(c.Position).Dot(c.Forward()), max(box.Size().Len(), v.OrthoHeight)
		v.Near = cmp.Or(c.Near, max(0, min(depth-margin, cmp.Or(c.Far, infinity)-margin)))
		v.Far = cmp.Or(c.Far, max(depth, v.Near)+margin+float32(s.nearLimit(c.Position)))
		return v
	}
	v.FOV = float32(c.fov())
	if c.calibrated() {
		size, ahead := c.pixelGrid(bounds)
		v.FOV = float32(2 * fmath.Atan2(float64(size.Y)*float64(bounds.Dy()), 2))
		shift := ahead.Sub(middle(bounds))
		v.Stretch, v.Shift = size.Y/size.X, math3d.V2(shift.X/float32(bounds.Dx()), shift.Y/float32(bounds.Dy()))
	} else if widening > 1 {
		v.FOV = float32(2 * fmath.Atan2(fmath.Tan(c.fov()/2)*widening, 1))
	}
	v.Far = cmp.Or(c.Far, infinity)
	if c.Near <= 0 {
		v.Near = min(s.nearLimit(c.Position), v.Far/2)
	}
	return v
}

// nearLimit returns the automatic near distance from an eye. Depth is a reversed float, so it
// costs no precision to make this tiny: a millimeter in a scene of a million kilometers.
func (s *Scene) nearLimit(eye math3d.Vec3) float32 {
	return max(min(cmp.Or(s.snapshot().Farthest(eye), 1), math.MaxFloat32)/(1<<40), 0x1p-126)
}

// transformed returns the camera moved by m. As in glTF, a scale does not change what it sees.
func (c Camera) transformed(m math3d.Mat4) Camera {
	c.Position = m.Point(c.Position)
	c.Rotation = math3d.LookRotation(m.Vector(c.Forward()), m.Vector(c.turn(math3d.V3(0, 1, 0))))
	return c
}
