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
	origin, restore = s.centerOn(camera.Position, s.Scene.Bounds().Center().Sub(camera.Position).Len())
	if origin == (math3d.Vec3{}) {
		return camera, origin, restore
	}
	c, shift := s.config, moving(-float64(origin.X), -float64(origin.Y), -float64(origin.Z))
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
	return camera, origin, restore
}

// CenterModel is [Stage.Recenter] for measuring: it brings the middle of the model to the origin.
func (s *Stage) CenterModel() (origin math3d.Vec3, restore func()) {
	return s.centerOn(s.Scene.Bounds().Center(), s.Scene.Bounds().Size().Len())
}

// centerOn moves the scene and its sections so that a point is the origin, if the point is far out
// compared with the reach of what matters around it.
func (s *Stage) centerOn(point math3d.Vec3, reach float32) (origin math3d.Vec3, restore func()) {
	if !point.IsFinite() || point.Len() < max(1000, 16*reach) {
		return math3d.Vec3{}, func() {}
	}
	root, sections := s.Scene.Root(), s.Scene.Sections
	home := root.Position()
	root.SetPosition(home.Sub(point))
	s.Scene.Sections = nil
	for _, p := range sections {
		product := func(a, b float32) float64 { return float64(float64(a) * float64(b)) }
		p.D = float32(product(p.Normal.X, point.X) + product(p.Normal.Y, point.Y) + product(p.Normal.Z, point.Z) + float64(p.D))
		s.Scene.Sections = append(s.Scene.Sections, p)
	}
	return point, func() {
		root.SetPosition(home)
		s.Scene.Sections = sections
	}
}
