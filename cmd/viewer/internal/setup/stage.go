package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/scenes"
)

// A Stage is a scene that is lit, cut, posed and framed as the flags say.
type Stage struct {
	Scene *engine.Scene
	Shot
	// View is the standard view that the shot is from, if any.
	View    string
	Look    engine.Look
	Options render.Options
	// Variant is the name of the material variant that shows, if any.
	Variant string
	// Environment is the user's, which lights all looks, or nil.
	Environment *render.Environment
	// Clip is the animation that poses the scene at Time, or nil for the rest pose.
	Clip *engine.Animation
	Time float32
	// Frames is the length of the sequence, 1 for a still, and Step the seconds between its frames.
	Frames int
	Step   float32
	// Turntable says that the sequence goes once around the scene.
	Turntable bool
	// Moves are how far through the world nodes are moved, each with those below it. A change
	// takes effect with [Stage.Rearrange].
	Moves map[*engine.Node]math3d.Vec3

	config *Config
	arrangement
	builtIn    *scenes.Stage // nil for a file
	frozen     bool          // time stands still during the sequence
	fileCamera int           // the index that --camera chose

	modelFromCapture pose // for calibrated cameras
}

// Open loads c.Model, and the environment meanwhile. Progress may be nil.
func (c *Config) Open(ctx context.Context, progress func(share float64)) (*Stage, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &Stage{config: c, Environment: c.sharedEnv}
	lit := make(chan error, 1)
	go func() {
		var err error
		if c.Env != "" && s.Environment == nil {
			s.Environment, err = c.OpenEnv(ctx)
		}
		lit <- err
	}()

	err := c.openModel(ctx, s, progress)
	if err == nil {
		err = <-lit
	}
	if err == nil {
		err = cmp.Or(c.useVariant(s), c.chooseParts(s.Scene), s.arrange(), c.plan(s), s.lineUp())
	}
	if err != nil {
		return nil, err
	}
	s.Scene.Sections = append(s.Scene.Sections, c.Clips...)
	s.Scene.Up = cmp.Or(c.Up, s.Scene.Up, math3d.V3(0, 1, 0))
	s.Look = c.Look
	if !c.given("look") && !c.Windowless() && !c.BuiltIn() {
		s.Look = engine.Studio
	}
	s.Options = s.options(s.Look)
	return s, s.Aim(ctx, c.Views[0])
}

// OpenEnv loads c.Env. The user chose it, not the model, so --root does not bind it.
func (c *Config) OpenEnv(ctx context.Context) (*render.Environment, error) {
	options := c.Load
	options.Root = ""
	return options.Environment(ctx, c.Env)
}

// ShareEnv loads c.Env, if there is one, once for all the models that c and its copies will open.
func (c *Config) ShareEnv(ctx context.Context) (err error) {
	if c.Env != "" {
		c.sharedEnv, err = c.OpenEnv(ctx)
	}
	return err
}

func (c *Config) openModel(ctx context.Context, s *Stage, progress func(float64)) (err error) {
	if !c.BuiltIn() {
		options := c.Load
		options.Progress = progress
		s.Scene, err = options.File(ctx, c.Model)
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(c.Model, `./\`) {
			err = fmt.Errorf("%w; the built-in scenes are %s", err, strings.Join(scenes.Names(), ", "))
		}
		// A large file's bytes are garbage now. Left to itself, the collector would find that out only
		// after the first frame had taken its memory on top of them.
		if info, err := os.Stat(c.Model); err == nil && info.Size() > 32<<20 {
			runtime.GC()
		}
		return err
	}
	if c.Load.Scene != "" {
		return errors.New("--scene chooses among the scenes of a glTF file; name a built-in scene without it")
	}
	if s.builtIn, err = scenes.Load(c.Model); err == nil {
		s.Scene = s.builtIn.Scene
	}
	return err
}

func (c *Config) useVariant(s *Stage) error {
	if c.Variant == "" {
		return nil
	}
	names := s.Scene.Root().Variants()
	i, err := choose("variant", c.Variant, names, func(name string) string { return name })
	if err != nil {
		return err
	}
	return s.SetVariant(names[i])
}

// SetVariant shows a variant of the model's materials, or with "" its own.
func (s *Stage) SetVariant(name string) error {
	s.Variant = name
	return s.Scene.Root().UseVariant(name)
}

// VariantsToDraw returns all of the model's variants, unless it has none or --variant has chosen one.
func (s *Stage) VariantsToDraw() []string {
	if names := s.Scene.Root().Variants(); len(names) > 0 && s.config.Variant == "" {
		return names
	}
	return []string{s.Variant}
}

// Filter returns the one with which a pick finds what the picture shows, and lines and points that
// are some pixels off.
func (s *Stage) Filter(pixels float32, bounds image.Rectangle) engine.Filter {
	near := s.Camera.Tolerance(max(s.Options.Paint.PointSize/2, pixels), bounds)
	if s.Options.Paint.SolidClouds {
		near.Radius = max(near.Radius, s.Scene.PointWidth()/2)
	}
	return engine.Filter{Caps: s.Options.Caps, Sight: s.Camera.Sight(bounds), LinesAndPoints: near}
}

// Pick returns what a pixel shows. In the plain look, lines and points do not count.
func (s *Stage) Pick(pixel image.Point, bounds image.Rectangle) (engine.Surface, bool) {
	f := s.Filter(2, bounds)
	if s.Look == engine.Plain {
		f.LinesAndPoints = engine.Tolerance{}
	}
	return s.Scene.PickWith(s.Camera.Ray(pixel.X, pixel.Y, bounds), f)
}

const (
	defaultFPS      = 25 // a whole number of a GIF's hundredths
	turntableFrames = 72
)

// plan chooses the animation and the frames.
func (c *Config) plan(s *Stage) error {
	s.Frames, s.Step, s.Turntable = c.Frames, 1.0/defaultFPS, c.Turntable
	clips := s.Scene.Animations
	// A sequence with nothing said to move plays the first animation, or failing that turns.
	unsaid := c.Frames > 1 && !c.Turntable && c.Animation == "" && c.Cameras == ""
	if c.Animation != "" || len(clips) > 0 && (c.Time != nil || unsaid) {
		i, err := choose("animation", cmp.Or(c.Animation, "0"), clips, func(a *engine.Animation) string { return a.Name })
		if err != nil {
			return err
		}
		s.Clip = clips[i]
	}
	s.Turntable = s.Turntable || unsaid && s.Clip == nil
	if c.Time != nil {
		s.Time = *c.Time
	}
	if c.FPS != nil {
		s.Step = 1 / *c.FPS
	}

	roomy, plays := c.holdsSequence(), s.Clip != nil && s.Clip.Duration() > 0
	switch {
	case s.Frames > 0:
	case roomy && plays && (c.Turntable || c.Time == nil && c.Output != "-"):
		frames := math.Round(float64(s.Clip.Duration()) / float64(s.Step))
		if !(frames <= MaxFrames) {
			return fmt.Errorf("the animation is past the limit of %d frames: give --frames", MaxFrames)
		}
		s.Frames = max(int(frames), 1)
	case roomy && c.Turntable:
		s.Frames = turntableFrames
	default:
		s.Frames = 1
	}
	if plays && c.FPS == nil {
		s.Step = s.Clip.Duration() / float32(s.Frames)
	}
	s.frozen = c.Cameras != "" && c.Time != nil && c.FPS == nil
	return nil
}

// Pose poses the scene some seconds after s.Time. The animation loops if that takes it past its end.
func (s *Stage) Pose(later float32) {
	if s.Clip == nil {
		return
	}
	t := s.Time + float32(later)
	if length := s.Clip.Duration(); later != 0 && length > 0 {
		t = float32(math.Mod(float64(t), float64(length)))
	}
	s.Rearrange(func() { s.Clip.Apply(t) })
}

// Frame poses the scene for a frame of the sequence, and returns that frame's camera.
func (s *Stage) Frame(i int) engine.Camera {
	s.poseFrame(i)
	if s.config.Calibrated != nil {
		camera, _ := s.calibrated(i)
		return camera
	}
	shot := s.Shot
	if s.config.Camera != "" && s.Clip != nil { // the clip may move the camera too
		if cameras := s.Scene.Cameras(); s.fileCamera < len(cameras) {
			shot.Camera = cameras[s.fileCamera]
			s.config.setLens(&shot)
		}
	}
	if s.Turntable {
		shot = shot.Turned(s.Scene.Up, float32(i)/float32(s.Frames))
	}
	return shot.Camera
}

// samplePoses returns how many poses stand for the sequence, and a function that takes one of them.
func (s *Stage) samplePoses() (poses int, pose func(i int)) {
	poses = 1
	if s.Clip != nil {
		poses = min(s.Frames, 48)
	}
	return poses, func(i int) { s.poseFrame(i * s.Frames / poses) }
}

func (s *Stage) poseFrame(i int) {
	if s.frozen {
		i = 0
	}
	s.Pose(float32(i) * s.Step)
}

// sweptBounds returns the box that the scene keeps to during the sequence. It leaves the scene in
// its first pose.
func (s *Stage) sweptBounds() math3d.Box {
	box := math3d.EmptyBox()
	poses, pose := s.samplePoses()
	for i := poses - 1; i >= 0; i-- {
		pose(i)
		box = box.Union(s.Scene.Bounds())
	}
	return box
}

// choose finds an item by its name, or else by its number from 0.
func choose[T any](kind, wanted string, items []T, name func(T) string) (int, error) {
	if i := slices.IndexFunc(items, func(item T) bool { return name(item) == wanted }); i >= 0 {
		return i, nil
	}
	if i, err := strconv.Atoi(wanted); err == nil && i >= 0 && i < len(items) {
		return i, nil
	}
	var known []string
	for i, item := range items[:min(len(items), 20)] {
		known = append(known, fmt.Sprintf("%d %q", i, name(item)))
	}
	if len(known) < len(items) {
		known = append(known, fmt.Sprintf("and %d more", len(items)-len(known)))
	}
	return 0, fmt.Errorf("no %s %q: the model has %s", kind, wanted, cmp.Or(strings.Join(known, ", "), "none"))
}
