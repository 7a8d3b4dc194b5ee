package setup

import (
	"errors"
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
	focal := math3d.Perspective(c.FOV, 1, 1, 2)[5] // the cotangent of half the angle
	depth := s.Target.Sub(c.Position).Dot(c.Forward())
	if ortho {
		c.OrthoHeight = 2 * max(depth, -depth) / focal
	} else {
		c.Position = c.Position.Add(c.Forward().Scale(depth - float32(c.OrthoHeight*focal/2)))
		c.OrthoHeight, c.Near, c.Far = 0, 0, 0
	}
}

// shot places the camera. suggested is a built-in scene's own, or nil.
func (c *Config) shot(stage *Stage, suggested *Shot) (Shot, error) {
	scene, box := stage.Scene, stage.sweptBounds()
	s := Shot{Camera: engine.Frame(scene), Target: box.Center()}
	fit := false
	switch {
	case c.Camera != "":
		cameras := scene.Cameras()
		i, err := choose("camera", c.Camera, cameras, func(c engine.Camera) string { return c.Name })
		if err != nil {
			return s, err
		}
		s = ShotFrom(cameras[i], box)
	case c.Eye != nil:
		if c.Target != nil {
			s.Target = *c.Target
		}
		if s.Target == *c.Eye {
			return s, errors.New("--eye is at the middle of the model: say where to look with --target")
		}
		s.Camera = engine.Camera{Position: *c.Eye}
		s.Camera.LookAt(s.Target, scene.Up)
	case c.View != "":
		s.Camera.Rotation, fit = ViewRotation(c.View, scene.Up), true
	case suggested != nil && c.Target == nil:
		s = *suggested
	default:
		fit = true
	}
	if c.FOV != nil {
		s.Camera.FOV = *c.FOV * degree
	}
	if c.Ortho {
		s.SetOrtho(true)
	}
	moves := stage.Clip != nil && (stage.Frames > 1 || !c.Windowless())
	if fit && (moves || c.Target != nil) {
		s.Fit(c.aboutTarget(box))
	} else if fit {
		s.FitScene(scene)
	}
	return s, nil
}

// aboutTarget grows a box until --target is its middle.
func (c *Config) aboutTarget(box math3d.Box) math3d.Box {
	if c.Target == nil {
		return box
	}
	box = box.Extend(*c.Target)
	reach := box.Max.Sub(*c.Target).Max(c.Target.Sub(box.Min))
	return math3d.Box{Min: c.Target.Sub(reach), Max: c.Target.Add(reach)}
}
