// Package batch does the viewer's work without a window.
package batch

import (
	"context"
	"errors"
	"image"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
)

// A Batch is the models of a command line, and what is known of its files before any is written.
type Batch struct {
	config         *setup.Config
	models         []model
	guard          *output.Guard
	stdout, stderr io.Writer
}

// New finds the models that c names and all the files that they name, so that no output can replace
// an input of any of them. It refuses a run whose outputs would share a file.
func New(ctx context.Context, c *setup.Config, stdout, stderr io.Writer) (*Batch, error) {
	if slices.Contains(c.Files(), output.Stdout) && isTerminal(stdout) {
		return nil, errors.New("a PNG would garble the terminal: send it to a pipe or a file")
	}
	if err := c.ReadCameras(); err != nil {
		return nil, err
	}
	b := &Batch{c, findModels(c.Models), output.NewGuard(c.Overwrite), stdout, stderr}
	if len(c.Files()) == 0 && c.CPUProfile == "" {
		return b, nil
	}
	b.keepInputs(ctx)
	if c.CPUProfile != "" {
		b.guard.Claim(c.CPUProfile, output.Claim{Model: "--cpuprofile"})
		if err := b.guard.Check(c.CPUProfile); err != nil {
			return nil, err
		}
	}
	for i := 0; i < len(b.models) && c.Many() && ctx.Err() == nil; i++ { // a single model's job is early enough
		if b.models[i].err != nil {
			continue // it has no files, and fails in its turn
		}
		if err := b.job(b.models[i]).claimAhead(ctx); err != nil {
			return nil, err
		}
	}
	return b, ctx.Err()
}

// keepInputs tells the guard of all that the run reads or names, and notes when each model last changed.
func (b *Batch) keepInputs(ctx context.Context) {
	c, g := b.config, b.guard
	for what, name := range map[string]string{"the environment": c.Env, "the cameras file": c.Cameras, "the file of --cameras-world": c.CamerasWorld} {
		if name != "" {
			g.Keep(name, what)
		}
	}
	if file, ok := b.stdout.(*os.File); ok {
		g.KeepOpen(file, "where standard output goes")
	}
	c.KeepPhotographs(g)

	var group sync.WaitGroup
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(b.models)) && ctx.Err() == nil; i = taken.Add(1) - 1 {
				m := &b.models[i]
				what := "the model " + m.file
				for _, name := range b.configFor(*m).ModelFiles(ctx) {
					if changed := g.Keep(name, what); changed.After(m.changed) {
						m.changed = changed
					}
					what = "a file that " + m.file + " names"
				}
			}
		})
	}
	group.Wait()
}

func (b *Batch) configFor(m model) *setup.Config {
	c := *b.config
	c.Model, c.Load.Folder = m.file, m.folder
	return &c
}

func (b *Batch) job(m model) *job {
	j := &job{config: b.configFor(m), model: m, guard: b.guard, byCamera: b.config.NamesByFrame(), variants: []string{""}, progress: io.Discard}
	if b.config.NamesByVariant() {
		j.variants[0] = output.VariantWord
	}
	return j
}

// Run loads each model once, prints what the flags ask for, and writes its files.
func (b *Batch) Run(ctx context.Context) error {
	if b.config.Many() {
		return b.runMany(ctx)
	}
	j := b.job(b.models[0])
	j.stdout, j.progress = b.stdout, b.stderr
	j.answer = func(value any) error { return report.JSON(b.stdout, value) }
	j.warn = func(warning string) { report.Warning(b.stderr, warning) }
	var s shooter
	defer s.files.Discard()
	return j.run(ctx, &s)
}

// A job is the work on one model.
type job struct {
	config   *setup.Config
	model    model
	guard    *output.Guard
	byCamera bool // its files are named after the calibrated cameras
	// variants are those that its files are named after. Until the model is loaded, the word stands for them.
	variants []string

	answer           func(value any) error // takes each JSON object
	warn             func(string)
	stdout, progress io.Writer
	threads          func() int // if set, how many may draw the next frame

	takes   []take   // what is still to be drawn
	outputs []string // all its files, done or not
}

func (j *job) run(ctx context.Context, s *shooter) error {
	frames, known := j.config.KnownFrames()
	err := j.plan(frames) // before a long load, not after
	if err != nil || known && len(j.takes) == 0 && !j.config.Reports() && !j.config.NamesByVariant() {
		return err
	}
	stage, err := j.config.Open(ctx, nil)
	if err != nil {
		return err
	}
	for _, warning := range stage.Scene.Warnings {
		j.warn(warning)
	}
	if j.config.NamesByVariant() {
		j.variants = stage.VariantsToDraw()
	}
	if stage.Frames != frames || j.config.NamesByVariant() {
		if err := j.plan(stage.Frames); err != nil {
			return err
		}
	}
	if err := j.report(ctx, stage); err != nil {
		return err
	}
	if len(j.takes) > 0 {
		return s.shoot(ctx, j, stage)
	}
	return ctx.Err()
}

// report answers the questions that the flags ask.
func (j *job) report(ctx context.Context, stage *setup.Stage) error {
	c := j.config
	var err error
	ask := func(wanted bool, question func() (any, error)) {
		var value any
		if wanted && err == nil {
			if value, err = question(); err == nil {
				err = j.answer(value)
			}
		}
	}
	ask(c.Info, func() (any, error) { return report.Info(stage.Scene), nil })
	origin, restore := stage.CenterModel()
	ask(c.Inspect, func() (any, error) { return report.Inspect(ctx, stage.Scene) })
	ask(c.Clashes != nil, func() (any, error) { return report.Clashes(ctx, stage.Scene, *c.Clashes, origin) })
	restore()
	ask(c.Bench > 0, func() (any, error) { return bench(ctx, c, stage) }) // before the picks, which would build its octrees for it
	local := *stage
	camera, origin, restore := stage.Recenter(stage.Camera, 0)
	defer restore()
	local.Camera = camera
	for _, p := range c.Picks {
		ask(true, func() (any, error) {
			return report.Hit(local.Pick(p, image.Rectangle{Max: c.Size})).From(origin), ctx.Err()
		})
	}
	return err
}
