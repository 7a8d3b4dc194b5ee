package app

import (
	"fmt"
	"image/color"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/math3d"
)

// A notice is a message at the top of the window.
type notice struct {
	text   string
	color  color.NRGBA
	until  float64
	sticky bool // it stays until Esc or the next notice
}

func (a *app) say(format string, args ...any) {
	a.notice = notice{text: fmt.Sprintf(format, args...), until: a.in.Time + 2}
}

func (a *app) warn(format string, args ...any) {
	a.notice = notice{text: fmt.Sprintf(format, args...), color: hud.Accent, until: a.in.Time + 8}
}

// fail shows an error that the viewer outlives.
func (a *app) fail(err error) {
	if a.notice.text != err.Error() {
		fmt.Fprintln(a.stderr, "viewer:", report.Plain(err.Error()))
	}
	a.notice = notice{text: err.Error(), color: hud.Alarm, sticky: true}
}

func (a *app) drawNotice(at math3d.Vec2) {
	n := a.notice
	if !n.sticky {
		if a.in.Time >= n.until {
			return
		}
		a.again(n.until - a.in.Time)
	}
	a.canvas.Card(at, 0.5, 0, hud.Wrap(brief(n.text, 600), 64, n.color))
}
