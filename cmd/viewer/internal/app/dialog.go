package app

import (
	"strings"
	"unicode/utf8"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
)

// A dialog has the mouse and the keyboard until it is answered, or Esc closes it.
type dialog interface {
	panel() hud.Panel
	takeKeys()
}

// A question is a dialog with a button for each answer.
type question struct {
	*session
	title, text string
	answers     []answer
	marked      int // what Enter answers. The first is the one that loses nothing.
}

type answer struct {
	label string
	then  func()
}

func (q *question) answer(i int) {
	q.dialog = nil
	q.answers[i].then()
}

func (q *question) takeKeys() {
	switch in, n := q.in, len(q.answers); {
	case in.Pressed(engine.KeyEnter):
		q.answer(q.marked)
	case in.Pressed(engine.KeyTab) || in.Pressed(engine.KeyRight):
		q.marked = (q.marked + 1) % n
	case in.Pressed(engine.KeyLeft):
		q.marked = (q.marked + n - 1) % n
	}
}

func (q *question) panel() hud.Panel {
	var buttons hud.Widget
	for i, a := range q.answers {
		buttons.Parts = append(buttons.Parts, button(a.label, i == q.marked, func() {
			if q.in.Clicks != 2 { // else the first click has brought the question up
				q.answer(i)
			}
		}))
	}
	p := hud.List(q.title, 380, wrap(q.text, 52, hud.Bright)...)
	p.Head, p.Foot, p.RowHeight = []hud.Widget{heading(q.title, nil)}, []hud.Widget{buttons}, 28
	return p
}

// A field is a line of text that the user types, at its end.
type field struct {
	text     string
	repeatAt float64 // when a held Backspace next deletes
}

// edit takes this frame's keys, and reports whether they changed the text.
func (f *field) edit(s *session) bool {
	const delay, interval, longest = 0.4, 0.03, 1000
	in, before := s.in, f.text
	if pressed := in.Pressed(engine.KeyBackspace); pressed || in.Down(engine.KeyBackspace) && in.Time >= f.repeatAt {
		_, last := utf8.DecodeLastRuneInString(f.text)
		f.text, f.repeatAt = f.text[:len(f.text)-last], in.Time+interval
		if pressed {
			f.repeatAt = in.Time + delay
		}
	}
	if in.Down(engine.KeyBackspace) {
		s.again(f.repeatAt - in.Time)
	}
	typed := in.Text
	if in.Down(engine.KeyControl) && in.Pressed('V') {
		typed = strings.TrimSpace(s.window.Clipboard())
	}
	if len(f.text+typed) <= longest {
		f.text += typed
	}
	return f.text != before
}

// widget shows the text, or while there is none what it is for.
func (f *field) widget(purpose string, focused bool) hud.Widget {
	w := hud.Widget{Text: report.Plain(f.text), KeepEnd: true, Stretch: true}
	if focused {
		w.Text += "|"
	} else if f.text == "" {
		w.Text, w.Color = purpose, hud.Dim
	}
	return w
}
