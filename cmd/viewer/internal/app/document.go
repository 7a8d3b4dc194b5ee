package app

import (
	"cmp"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A document is an open model, and the changes that the user has made to it.
type document struct {
	*setup.Stage
	config  *setup.Config
	sources []string // the model's file, and then those that it names
	counts  engine.Counts
	extent  math3d.Box // the model's bounds as loaded, which set the scale of things

	history []change
	kept    []map[*engine.Node]math3d.Vec3 // the moves as they were opened, and each time that they were saved

	// These count all changes to the scene, those to its shape, and those to what is hidden, so that
	// what is derived from it can tell that it is out of date.
	edits, reshapes, hidings int
	stopReaders              func()
}

// size returns the length of the model's diagonal.
func (d *document) size() float32 { return cmp.Or(d.extent.Size().Len(), 1) }

// edit must come before any change to the scene.
func (d *document) edit() {
	d.stopReaders()
	d.edits++
}

// reshape is edit for a change that moves, hides or shows some of the model.
func (d *document) reshape() {
	d.edit()
	d.reshapes++
}
