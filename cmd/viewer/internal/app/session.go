package app

import (
	"context"
	"fmt"
	"image/color"
	"io"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A session is what all tools share: the open model, this frame's input, and the ways to answer.
type session struct {
	ctx            context.Context
	window         Window
	stdout, stderr io.Writer

	doc    *document // nil until the first model has loaded
	in     *engine.Input
	wait   time.Duration // how soon the next frame is due without input
	notice notice
	dialog dialog // nil for none
}

// again asks for another frame within some seconds, even if there is no input.
func (s *session) again(seconds float64) {
	s.wait = min(s.wait, time.Duration(max(seconds, 0)*float64(time.Second)))
}

func (s *session) shift() bool { return s.in.Down(engine.KeyShift) }

// pickRadius is how many points the cursor may be from a line or a point that it picks.
const pickRadius = 4

// pick returns what the picture shows along a ray. It finds a ghost only if there is nothing else.
func (s *session) pick(ray engine.Ray) (engine.Surface, bool) {
	const mostLayers = 32 // of ghosts within a mesh that also has solid primitives
	d := s.doc
	filter := d.Filter(pickRadius*s.in.Scale, s.in.Bounds())
	filter.Accept = isSolid
	for beyond, i := ray, 0; i < mostLayers; i++ {
		at, found := d.Scene.PickWith(beyond, filter)
		if !found {
			break
		}
		if !(part{Node: at.Node, Primitive: at.Primitive}).Ghosted() {
			return at, true
		}
		beyond.Near = 1.0001 * at.Distance
	}
	filter.Accept, filter.Caps = nil, false // a ghost is drawn without one
	return d.Scene.PickWith(ray, filter)
}

// frustum is a little wider than the window, so that a cut edge does not show.
func (s *session) frustum() math3d.Frustum {
	return s.doc.Camera.Frustum(s.in.Bounds().Inset(-8), s.in.Bounds())
}

func (s *session) project(point math3d.Vec3) math3d.Vec2 {
	p, _ := s.doc.Camera.Project(point, s.in.Bounds())
	return p
}

// A notice is a message at the top of the window.
type notice struct {
	text   string
	color  color.NRGBA
	until  float64
	sticky bool // it stays until a click, Esc or the next notice
}

func (s *session) say(format string, args ...any) {
	s.notice = notice{text: fmt.Sprintf(format, args...), until: s.in.Time + 2}
}

// warnOf prints warnings, and shows the first.
func (s *session) warnOf(warnings []string) {
	for _, warning := range warnings {
		report.Warning(s.stderr, warning)
		s.notice = notice{text: warnings[0], color: hud.Accent, until: s.in.Time + 8}
	}
	if len(warnings) > 1 {
		s.notice.text += fmt.Sprintf(" (and %d more warnings)", len(warnings)-1)
	}
}

// fail shows an error that the viewer outlives.
func (s *session) fail(err error) {
	if s.notice.text != err.Error() {
		fmt.Fprintln(s.stderr, "viewer:", report.Plain(err.Error()))
	}
	s.notice = notice{text: err.Error(), color: hud.Alarm, sticky: true}
}

// toggle switches something over, and says so.
func (s *session) toggle(name string, on *bool) {
	*on = !*on
	s.say("%s %s", name, map[bool]string{false: "off", true: "on"}[*on])
}
