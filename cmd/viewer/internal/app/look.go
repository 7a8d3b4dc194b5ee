package app

import (
	"cmp"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// setLook changes the look. The user's own environment outlasts it.
func (s *session) setLook(look engine.Look) {
	s.say("Look: %v", look)
	s.relight(func() error { return s.doc.SetLook(s.ctx, look) })
}

func (s *session) nextLook() {
	s.setLook(after(s.doc.Look, []engine.Look{engine.Plain, engine.Studio, engine.Technical}))
}

// after returns the item that follows one, in a circle.
func after[T comparable](item T, all []T) T { return all[(slices.Index(all, item)+1)%len(all)] }

// relight makes a change of look, light or materials. Metering it may pose the scene.
func (s *session) relight(change func() error) {
	s.doc.edit()
	if err := change(); err != nil {
		s.fail(err)
	}
}

// nextVariant goes through the material variants, and then back to the model's own materials.
func (s *session) nextVariant() {
	names := s.doc.Scene.Root().Variants()
	if len(names) == 0 {
		s.say("The model has no variants")
		return
	}
	next := after(s.doc.Variant, append(names, ""))
	s.say("Variant: %s", cmp.Or(next, "none"))
	s.relight(func() error { return s.doc.SetVariant(next) })
}

func (s *session) nextShading() {
	const modes = render.Normals + 1
	step := render.Shading(1)
	if s.shift() {
		step = modes - 1
	}
	s.doc.Options.Shading = (s.doc.Options.Shading + step) % modes
	s.say("Shading: %v", s.doc.Options.Shading)
}

func (s *session) toggleSky() {
	sky := s.doc.Options.Background == render.Sky
	s.toggle("Sky", &sky)
	switch o := &s.doc.Options; {
	case sky:
		o.Background = render.Sky
	case o.BackgroundColor != render.Color{} || s.doc.config.Render.Background == render.Solid:
		o.Background = render.Solid
	default:
		o.Background = render.Backdrop
	}
}
