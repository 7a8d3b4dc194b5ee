package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
)

// A clashList is the panel that lists the pairs of parts that touch or overlap, the worst first.
type clashList struct {
	*session
	selection *selection
	navigator *navigator
	open      bool
	result    analysis[[]engine.Clearance]
	ghosting  change // that shows the last pair
}

func (l *clashList) toggle() {
	l.open = !l.open
	l.unghost()
}

// unghost takes back the showing of a pair, unless the user has done more since.
func (l *clashList) unghost() {
	if l.ghosting != nil && l.doc.lastChange() == l.ghosting {
		l.doc.undo()
	}
	l.ghosting = nil
}

func (l *clashList) update() {
	if !l.open {
		return
	}
	root := l.doc.Scene.Root()
	l.result.update(l.session, func(ctx context.Context) ([]engine.Clearance, error) {
		clashes, err := root.Clashes(ctx, 0)
		slices.SortStableFunc(clashes, func(a, b engine.Clearance) int { return cmp.Compare(b.Overlap, a.Overlap) })
		return clashes, err
	})
}

// show selects a pair, frames it, and ghosts all else.
func (l *clashList) show(pair []part) {
	l.unghost()
	l.selection.choose(pair, false)
	l.ghosting = l.selection.ghostRest()
	l.navigator.focus(l.selection.bounds())
}

func (l *clashList) panel() hud.Panel {
	clashes, title := l.result.value, "Finding the clashes…"
	if l.result.ready {
		title = "Clashes: " + plural(len(clashes), "pair")
	}
	p := hud.Panel{Name: "clashes", Width: sideWidth, Head: []hud.Widget{heading(title, l.toggle)}, Len: len(clashes)}
	if p.Len > 0 {
		p.Head = append(p.Head, hud.Widget{Parts: []hud.Widget{{Text: "parts", Color: hud.Dim, Stretch: true}, hint("shared volume")}})
	}
	p.Row = func(i int) hud.Widget {
		c := clashes[i]
		pair := []part{setup.Whole(c.Nodes[0]), setup.Whole(c.Nodes[1])}
		overlap := hud.Widget{Text: "touch", Color: hud.Dim, Width: 68}
		if c.Overlap > 0 {
			overlap.Text, overlap.Color = number(c.Overlap), hud.Alarm
		}
		return hud.Widget{
			Parts: []hud.Widget{{Text: describe(pair[0]), Stretch: true}, {Text: describe(pair[1]), Stretch: true}, overlap},
			On:    slices.Equal(l.selection.parts, pair),
			Click: func() { l.show(pair) },
		}
	}
	return p
}
