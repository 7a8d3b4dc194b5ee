package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
)

// A chooser is the dialog that asks for a file. It is drawn like all else, so it needs no desktop.
type chooser struct {
	*session
	verb       string
	extensions []string // of the files that it lists
	saving     bool     // the name may be a new one, and each extension has a button
	name       field
	chosen     func(path string)

	folder         string
	folders, files []string // in it
}

// show opens the dialog at a folder, or stays where it is if that cannot be read.
func (c *chooser) show(folder string) {
	c.dialog = c
	entries, err := os.ReadDir(folder)
	if err != nil {
		c.fail(err)
		return
	}
	c.folder, c.folders, c.files, c.notice = folder, nil, nil, notice{}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int {
		return strings.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
	})
	for _, e := range entries {
		switch name := e.Name(); {
		case strings.HasPrefix(name, "."):
		case e.IsDir() || !e.Type().IsRegular() && isFolder(filepath.Join(folder, name)):
			c.folders = append(c.folders, name)
		case slices.Contains(c.extensions, output.Format(name)), !c.saving && load.Options{}.IsModel(c.ctx, filepath.Join(folder, name)):
			c.files = append(c.files, name)
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// take goes into a folder, or answers with a file. The name may be a path.
func (c *chooser) take(name string) {
	path := filepath.Join(c.folder, name)
	if rest, ok := strings.CutPrefix(name+"/", "~/"); ok {
		home, _ := os.UserHomeDir() // without one, the path is not found
		path = filepath.Join(home, rest)
	} else if filepath.IsAbs(name) {
		path = filepath.Clean(name)
	}
	if !isFolder(path) {
		c.dialog = nil
		c.chosen(path)
		return
	}
	if !c.saving || name == c.name.text {
		c.name.text = ""
	}
	c.show(path)
}

// narrowed returns the names that hold what has been typed, if that is to find a file.
func (c *chooser) narrowed(names []string) []string {
	typed := strings.ToLower(c.name.text)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !c.saving && !strings.Contains(strings.ToLower(name), typed) })
}

// accept takes the name that has been typed, or the only one that it leaves in the list.
func (c *chooser) accept() {
	name := c.name.text
	_, err := os.Stat(filepath.Join(c.folder, name))
	if left := c.narrowed(slices.Concat(c.folders, c.files)); err != nil && !c.saving && len(left) == 1 {
		name = left[0]
	}
	c.take(name)
}

func (c *chooser) takeKeys() {
	c.name.edit(c.session)
	if c.in.Pressed(engine.KeyEnter) {
		c.accept()
	}
}

func (c *chooser) panel() hud.Panel {
	const leastRows = 12 // so that the panel keeps its size and place from folder to folder
	cancel := func() { c.dialog = nil }
	place := hud.Widget{Parts: []hud.Widget{
		{Icon: upIcon, Tip: "The folder above", Click: func() { c.take("..") }},
		{Icon: homeIcon, Tip: "Home", Click: func() { c.take("~") }},
		{Text: report.Plain(c.folder), Color: hud.Dim, KeepEnd: true, Stretch: true},
	}}
	name := hud.Widget{Filled: true, Parts: []hud.Widget{c.name.widget("", true)}}
	for _, extension := range c.extensions {
		if c.saving {
			name.Parts = append(name.Parts, hud.Widget{Text: extension, On: output.Format(c.name.text) == extension, Click: func() {
				c.name.text = strings.TrimSuffix(c.name.text, filepath.Ext(c.name.text)) + extension
			}})
		}
	}
	folders := c.narrowed(c.folders)
	names := append(folders, c.narrowed(c.files)...)
	return hud.Panel{
		Name: c.folder, Width: 520, RowHeight: 26, Len: max(len(names), leastRows), MostRows: leastRows,
		Head: []hud.Widget{heading(c.verb, cancel), place},
		Foot: []hud.Widget{name, {Parts: []hud.Widget{button("Cancel", false, cancel), button(c.verb, true, c.accept)}}},
		Row: func(i int) hud.Widget {
			if i >= len(names) {
				return hud.Widget{}
			}
			return c.row(names[i], i < len(folders))
		},
	}
}

func (c *chooser) row(name string, folder bool) hud.Widget {
	icon := hud.Widget{Icon: cubeIcon, Color: hud.Dim}
	if folder {
		icon = hud.Widget{Icon: folderIcon, Color: hud.Accent}
	}
	return hud.Widget{Parts: []hud.Widget{icon, {Text: report.Plain(name), Stretch: true}}, On: name == c.name.text, Click: func() {
		switch {
		case c.in.Clicks == 2: // the first click has put another row here
		case c.saving && !folder:
			c.name.text = name
		default:
			c.take(name)
		}
	}}
}
