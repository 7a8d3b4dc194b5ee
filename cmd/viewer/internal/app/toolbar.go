package app

import (
	"image"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
)

// helpMenu is the menu that has all actions.
const helpMenu = "Help"

// The side of a toolbar's button, and the width of a menu, in points.
const buttonSize, menuWidth = 30, 270

func (a *app) toggleMenu(title string) {
	if a.menu == title {
		title = ""
	}
	a.menu = title
}

// control returns a widget that does an action and names its key. It has yet to be given a look.
func (a *app) control(act action) hud.Widget {
	w := hud.Widget{On: act.on, Tip: act.name}
	if act.keys != "" {
		w.Tip += "  (" + strings.Split(act.keys, ", ")[0] + ")"
	}
	if act.click != nil {
		act.run = act.click
	}
	if act.run != nil {
		w.Click = func() {
			was := a.menu
			act.run()
			if a.menu == was {
				a.menu = ""
			}
		}
	}
	return w
}

// buttons returns a row of buttons for the actions that have some names.
func (a *app) buttons(groups []group, names ...string) (row hud.Widget) {
	for _, name := range names {
		w := a.control(find(groups, func(act action) bool { return act.name == name }))
		row.Parts = append(row.Parts, button(name, w.On, w.Click))
		row.Parts[len(row.Parts)-1].Tip = w.Tip
	}
	return row
}

// toolbar returns the buttons of the groups and the actions that have icons, in as few rows as fit a
// width in pixels.
func (a *app) toolbar(groups []group, width int) hud.Panel {
	if a.hideToolbar {
		show := hud.Widget{Icon: downIcon, Tip: "Show the toolbar  (Shift+H)", Click: func() { a.hideToolbar = false }}
		return hud.Panel{RowHeight: 16, Head: []hud.Widget{show}}
	}
	var buttons []hud.Widget
	for _, g := range groups {
		if g.icon != nil {
			buttons = append(buttons, hud.Widget{Icon: g.icon, Tip: g.title, On: a.menu == g.title, Click: func() { a.toggleMenu(g.title) }})
		}
		for _, act := range g.actions {
			if w := a.control(act); act.icon != nil {
				w.Icon = act.icon
				buttons = append(buttons, w)
			}
		}
	}
	bar, most := hud.Panel{RowHeight: buttonSize}, max(width/max(a.canvas.Pixels(buttonSize), 1)-1, 1)
	for row := range slices.Chunk(buttons, divideUp(len(buttons), divideUp(len(buttons), most))) {
		bar.Head = append(bar.Head, hud.Widget{Parts: row})
	}
	return bar
}

func divideUp(n, by int) int { return (n + by - 1) / by }

// drawMenu draws the open menu, if there is one, at the top of some room.
func (a *app) drawMenu(groups []group, room image.Rectangle) {
	var rows []hud.Widget
	for _, g := range groups {
		if a.menu == helpMenu {
			rows = append(rows, heading(g.title, nil))
		}
		for _, act := range g.actions {
			if a.menu == helpMenu || a.menu == g.title && act.run != nil {
				w := a.control(act)
				w.Tip, w.Parts = "", []hud.Widget{{Text: act.name, Stretch: true}, {Text: act.keys, Color: hud.Dim}}
				rows = append(rows, w)
			}
		}
	}
	c, columns := &a.canvas, 1
	if a.menu == helpMenu {
		columns = min(max(room.Dx()/max(c.Pixels(menuWidth), 1), 1), 4)
	} else if i := slices.IndexFunc(c.Areas, func(area hud.Area) bool { return area.Tip == a.menu }); i >= 0 {
		left := max(min(c.Areas[i].Min.X, room.Max.X-c.Pixels(menuWidth)), room.Min.X) // under its button
		room.Min.X, room.Max.X = left, min(left+c.Pixels(menuWidth), room.Max.X)
	}
	height := divideUp(len(rows), columns)
	rows = append(rows, make([]hud.Widget, columns)...)
	c.Panel(hud.Panel{Name: a.menu, Width: float32(columns * menuWidth), Len: height, Row: func(i int) (row hud.Widget) {
		for column := range columns {
			cell := rows[column*height+i]
			cell.Stretch = true
			row.Parts = append(row.Parts, cell, hud.Widget{Width: float32(min(columns-1-column, 1) * 16)})
		}
		return row
	}}, room, 0.5, 0)
}
