package setup

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// views holds each standard view's yaw and pitch, in degrees.
var views = map[string][2]float32{
	"front": {0, 0}, "back": {180, 0}, "right": {90, 0}, "left": {-90, 0},
	"top": {0, -90}, "bottom": {0, 90}, "iso": {45, -35.26439},
}

const degree = math.Pi / 180

// A Shot is a camera, and the point that it turns about.
type Shot struct {
	Camera engine.Camera
	Target math3d.Vec3
}

// ViewRotation returns the rotation of a standard view. With +Z up the front faces -Y, as in CAD.
func ViewRotation(view string, up math3d.Vec3) math3d.Quat {
	forward := math3d.V3(0, 0, -1)
	if up.Z != 0 {
		forward = math3d.V3(0, up.Z, 0)
	}
	return math3d.LookRotation(forward, up).Mul(math3d.Euler(views[view][0]*degree, views[view][1]*degree, 0))
}

// ShotFrom returns a shot through a camera, about the point ahead of it that is as deep as the
// middle of the box. Within the box, or facing away, that point stays some way off.
func ShotFrom(camera engine.Camera, box math3d.Box) Shot {
	depth := max(box.Center().Sub(camera.Position).Dot(camera.Forward()), box.Size().Len()/8)
	if depth == 0 {
		depth = 1
	}
	return Shot{camera, camera.Position.Add(camera.Forward().Scale(depth))}
}

// Fit moves the shot, without turning it, to show all of a box.
func (s *Shot) Fit(box math3d.Box) {
	s.Camera.MinAspect, s.Camera.Near, s.Camera.Far = 1, 0, 0
	s.Camera.Fit(box)
	s.Target = box.Center()
}

// FitScene is [Shot.Fit] for all that shows, which it frames more closely than its box.
func (s *Shot) FitScene(scene *engine.Scene) {
	s.Fit(scene.Bounds())
	s.Camera.FitScene(scene)
}

// Turned returns the shot swung about an axis through its target, counter-clockwise, by a number of turns.
func (s Shot) Turned(axis math3d.Vec3, turns float32) Shot {
	if turns != 0 {
		q := math3d.AxisAngle(axis, 2*math.Pi*turns)
		s.Camera.Position = s.Target.Add(q.Rotate(s.Camera.Position.Sub(s.Target)))
		s.Camera.Rotation = q.Mul(s.Camera.Rotation).Normalize()
	}
	return s
}

// SetOrtho changes the projection, and keeps the size of what is at the target.
func (s *Shot) SetOrtho(ortho bool) {
	c := &s.Camera
	if ortho == (c.OrthoHeight > 0) {
		return
	}
	if c.FOV == 0 {
		c.FOV = 45 * degree
	}
	focal := halfCotangent(c.FOV)
	depth := s.Target.Sub(c.Position).Dot(c.Forward())
	if ortho {
		c.OrthoHeight = 2 * max(depth, -depth) / focal
	} else {
		c.Position = c.Position.Add(c.Forward().Scale(depth - float32(c.OrthoHeight*focal/2)))
		c.OrthoHeight, c.Near, c.Far = 0, 0, 0
	}
}

// halfCotangent returns the cotangent of half an angle, with the same bits on every processor.
func halfCotangent(angle float32) float32 { return math3d.Perspective(angle, 1, 1, 2)[5] }

// Aim places the camera as the flags say, from a standard view unless that is empty, and exposes
// for what it sees.
func (s *Stage) Aim(ctx context.Context, view string) (err error) {
	c, box := s.config, s.sweptBounds()
	s.View, s.Shot = view, Shot{Camera: engine.Frame(s.Scene), Target: *cmp.Or(c.Target, new(box.Center()))}
	fit := false
	switch {
	case c.Calibrated != nil:
		camera, _ := s.calibrated(0)
		s.Shot = ShotFrom(camera, box)
	case c.Camera != "":
		cameras := s.Scene.Cameras()
		if s.fileCamera, err = choose("camera", c.Camera, cameras, func(c engine.Camera) string { return c.Name }); err != nil {
			return err
		}
		s.Shot = ShotFrom(cameras[s.fileCamera], box)
	case c.Eye != nil:
		if s.Target == *c.Eye {
			return errors.New("--eye is at the middle of the model: say where to look with --target")
		}
		s.Camera = engine.Camera{Position: *c.Eye}
		s.lookAt(&s.Camera, s.Target)
	case view != "":
		s.Camera.Rotation, fit = ViewRotation(view, s.Scene.Up), true
	case s.builtIn != nil && c.Target == nil:
		s.Shot, fit = Shot{s.builtIn.Camera, s.builtIn.Target}, c.Margin != nil
	default:
		fit = true
	}
	c.setLens(&s.Shot)
	if fit {
		if err := s.fit(ctx, box); err != nil {
			return err
		}
	}
	return s.expose(ctx)
}

// lookAt turns a camera toward a point, and applies --roll.
func (s *Stage) lookAt(camera *engine.Camera, target math3d.Vec3) {
	camera.LookAt(target, s.Scene.Up)
	if roll := s.config.Roll; roll != 0 {
		camera.Rotation = camera.Rotation.Mul(math3d.Euler(0, 0, roll*degree))
	}
}

// setLens applies --fov and --ortho.
func (c *Config) setLens(s *Shot) {
	if c.FOV != nil && s.Camera.OrthoHeight <= 0 {
		s.Camera.MinAspect = 0 // it would widen the angle in an upright picture
	}
	if c.FOV != nil {
		s.Camera.FOV = *c.FOV * degree
	}
	if c.Ortho {
		s.SetOrtho(true)
	}
}

// fit moves the camera to show all of the sequence, which keeps to a box.
func (s *Stage) fit(ctx context.Context, box math3d.Box) (err error) {
	c := s.config
	if f, ok := s.Look.Framing(); ok || c.Margin != nil {
		f.Margin, f.Target = *cmp.Or(c.Margin, &f.Margin), c.Target
		if c.FOV != nil {
			f.FOV = s.Camera.FOV
		}
		f.Turntable = s.Turntable && s.Frames > 1 || !c.Windowless() // in a window the user turns it
		f.Poses, f.Pose = s.samplePoses()
		r := engine.Renderer{Options: s.Options}
		s.Target, err = r.Fit(ctx, &s.Camera, s.Scene, image.Rectangle{Max: c.Size}, f)
		return err
	}
	s.Camera.MinAspect, s.Camera.Near, s.Camera.Far = 1, 0, 0
	if c.FOV != nil && !c.Ortho { // an upright picture is then seen from farther off, not through a wider angle
		s.Camera.MinAspect = min(1, float32(c.Size.X)/float32(c.Size.Y))
	}
	if moves := s.Clip != nil && (s.Frames > 1 || !c.Windowless()); moves || c.Target != nil {
		box = c.aboutTarget(box)
		s.Camera.Fit(box)
	} else {
		s.Camera.FitScene(s.Scene)
	}
	s.Target = box.Center()
	return nil
}

// aboutTarget grows a box until --target is its middle.
func (c *Config) aboutTarget(box math3d.Box) math3d.Box {
	if c.Target == nil {
		return box
	}
	box = box.Extend(*c.Target)
	half := box.Max.Sub(*c.Target).Max(c.Target.Sub(box.Min))
	return math3d.Box{Min: c.Target.Sub(half), Max: c.Target.Add(half)}
}
