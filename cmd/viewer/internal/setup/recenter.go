package setup

import (
	"strconv"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// precisePoint is [optional] for a point, which it also keeps in full precision.
func precisePoint(rounded **math3d.Vec3, precise *pose) func(string) error {
	return func(s string) error {
		v, _ := list(s, "X,Y,Z", ",", func(s string) (float64, error) { return strconv.ParseFloat(strings.TrimSpace(s), 64) })
		*precise = moving(v[0], v[1], v[2])
		return optional(rounded, parsePoint)(s) // which has the better errors
	}
}

// Recenter makes a frame exact that is far out, as in map coordinates, where float32 has steps of up to
// a meter. Until restore is called, it moves the scene so that the frame's camera is near the origin.
// It returns the camera to see the scene with meanwhile, and where the origin then is in the model.
func (s *Stage) Recenter(camera engine.Camera, frame int) (local engine.Camera, origin math3d.Vec3, restore func()) {
	c, root, sections, origin := s.config, s.Scene.Root(), s.Scene.Sections, camera.Position
	if origin.Len() < 1000 || origin.Len() < 16*s.Scene.Bounds().Center().Sub(origin).Len() {
		return camera, math3d.Vec3{}, func() {}
	}
	home, shift := root.Position(), moving(-float64(origin.X), -float64(origin.Y), -float64(origin.Z))
	root.SetPosition(home.Sub(origin))
	s.Scene.Sections = nil
	for _, p := range sections {
		plane := pose{{float64(p.Normal.X), float64(p.Normal.Y), float64(p.Normal.Z), float64(p.D)}}
		s.Scene.Sections = append(s.Scene.Sections, math3d.Plane{Normal: p.Normal, D: float32(plane.after(shift.inverse())[0][3])})
	}

	camera.Position = math3d.Vec3{}
	switch {
	case s.Turntable: // its eye is worked out in float32, and has lost the rest
	case c.Calibrated != nil:
		_, eye := s.calibrated(frame)
		camera.Position = shift.after(eye).column(3)
	case c.Camera != "" && s.fileCamera < len(s.Scene.Cameras()):
		camera.Position = s.Scene.Cameras()[s.fileCamera].Position
	case c.Eye != nil:
		target := s.Target.Sub(origin)
		if c.Target != nil {
			target = shift.after(c.preciseTarget).column(3)
		}
		camera.Position = shift.after(c.preciseEye).column(3)
		s.lookAt(&camera, target)
	}
	return camera, origin, func() {
		root.SetPosition(home)
		s.Scene.Sections = sections
	}
}
