// Package setup reads the command line, and makes from it a scene that is ready to draw.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/scenes"
)

// Config is what the command line asks for. A nil pointer or an empty name is a flag left out.
type Config struct {
	// Models are files, folders and built-in scenes, and Model is the one to open.
	Models []string
	Model  string
	Load   load.Options
	Env    string
	Up     math3d.Vec3
	Clips  []math3d.Plane

	// Hide, Only and Ghost hold lists of parts.
	Hide, Only, Ghost []string
	Explode           float32
	Moves             []move

	Size        image.Point
	Eye, Target *math3d.Vec3
	FOV         *float32 // in degrees
	Roll        float32  // likewise
	Views       []string // at least one, which may be empty
	Margin      *float32
	Ortho       bool
	Camera      string
	// Cameras is the file of Calibrated, which [Config.ReadCameras] fills in.
	Cameras     string
	Calibrated  []engine.Camera
	photographs []string // the paths that it names
	capture     capture
	// CamerasWorld says which of a capture's coordinates the model is in.
	CamerasWorld string

	Variant string
	Look    engine.Look
	// Render is what the flags say by themselves. A stage lays them over its look's options.
	Render render.Options

	Animation string
	Time, FPS *float32
	Frames    int
	Turntable bool

	// Output is the picture's file, and the rest are the extra outputs'.
	Output, Depth, Normals, IDs, Buffers string
	DepthScale                           float32
	SkipExisting, Overwrite              bool

	Picks         []image.Point
	Info, Inspect bool
	Clashes       *float32 // the widest gap
	Bench         int

	OutputPixels     int64 // the limit on Size
	SIMD, CPUProfile string
	Quiet            bool
	Help, Version    bool

	preciseEye, preciseTarget pose

	flags     *pflag.FlagSet
	arguments []argument          // the flags as they were given
	sharedEnv *render.Environment // Env, if it is loaded already
}

// A UsageError is a fault of the command line that shows only once the work has begun.
type UsageError struct{ error }

// UsageErrorf formats a [UsageError].
func UsageErrorf(format string, a ...any) error { return UsageError{fmt.Errorf(format, a...)} }

// MaxFrames limits --frames and --bench, and so the time that a slip of the finger can cost.
const MaxFrames = 1_000_000

// Parse reads the arguments that follow the program's name. Any error is one of usage.
func Parse(args []string) (*Config, error) {
	c := newConfig()
	if err := c.flags.ParseAll(args, c.set); err != nil || c.Help || c.Version {
		return c, err
	}
	if c.Models = c.flags.Args(); len(c.Models) == 0 {
		c.Models = scenes.Names()[:1]
	}
	c.Model = c.Models[0]
	if slices.Contains(c.Models, "") { // a script's unset variable, most likely
		return c, errors.New("the model's name is empty")
	}
	return c, cmp.Or(c.checkCamera(), c.checkPixels(c.Size), c.checkPicks(), c.checkFiles(), c.checkMany())
}

// newConfig returns the defaults, and flags that change them.
func newConfig() *Config {
	c := &Config{Size: image.Pt(1280, 720), Look: engine.Plain, OutputPixels: 1 << 28, Views: []string{""}}
	c.flags = pflag.NewFlagSet("viewer", pflag.ContinueOnError)
	c.flags.SetOutput(io.Discard)
	for _, g := range c.flagGroups() {
		c.flags.AddFlagSet(g)
	}
	return c
}

// An argument is a flag and its value.
type argument struct{ flag, value string }

func (c *Config) set(f *pflag.Flag, value string) error {
	c.arguments = append(c.arguments, argument{f.Name, value})
	return c.flags.Set(f.Name, value)
}

// repeat returns the configuration that c's flags, but for some, make when they start from other options.
func (c *Config) repeat(options render.Options, leftOut ...string) *Config {
	other := newConfig()
	other.Render = options
	for _, a := range c.arguments {
		if !slices.Contains(leftOut, a.flag) {
			_ = other.set(other.flags.Lookup(a.flag), a.value) // it has been accepted once
		}
	}
	return other
}

func (c *Config) given(flag string) bool { return c.flags.Changed(flag) }

// Many says whether the command line is one for many models or views, however few it then finds.
// Each model then gets a line of JSON.
func (c *Config) Many() bool {
	return !c.oneModel() || len(c.Views) > 1 || c.SkipExisting || c.NamesByVariant() ||
		!c.NamesByFrame() && output.Placeholders(strings.Join(c.Files(), "/")) != nil
}

// NamesByFrame says whether {name} stands for the picture of a calibrated camera, not for the model.
func (c *Config) NamesByFrame() bool { return c.Cameras != "" && c.oneModel() }

// NamesByVariant says whether there is to be a picture of each material variant.
func (c *Config) NamesByVariant() bool {
	return slices.ContainsFunc(c.Files(), func(name string) bool { return strings.Contains(name, output.VariantWord) })
}

func (c *Config) oneModel() bool { return len(c.Models) == 1 && !IsFolder(c.Models[0]) }

// IsFolder reports whether an argument stands for a folder.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir() && !slices.Contains(scenes.Names(), name)
}

// BuiltIn says whether the model is a built-in scene. A file of such a name is given as ./name.
func (c *Config) BuiltIn() bool { return slices.Contains(scenes.Names(), c.Model) }

// ModelFiles returns the model's file and then those that it names, or nothing for a built-in scene.
func (c *Config) ModelFiles(ctx context.Context) []string {
	if c.BuiltIn() {
		return nil
	}
	return c.Load.Files(ctx, c.Model)
}

// Title returns the model's name without its folder.
func (c *Config) Title() string { return filepath.Base(c.Model) }

// viewFlags make one view of one model. The window changes what they set.
const viewFlags = "eye target roll view camera env variant clip hide only ghost move explode animation time turntable fps cpuprofile"

// For returns the configuration for another model, without the flags that could only suit this one.
func (c *Config) For(model string) *Config {
	other := c.repeat(render.Options{}, strings.Fields(viewFlags+" scene up")...)
	other.Model = model
	return other
}

// Files returns the patterns that name the outputs.
func (c *Config) Files() []string {
	return slices.DeleteFunc([]string{c.Output, c.Depth, c.Normals, c.IDs, c.Buffers}, func(name string) bool { return name == "" })
}

// FrameFiles returns those of [Config.Files] that take one frame at a time, which a GIF does not.
func (c *Config) FrameFiles() []string {
	if c.MakesGIF() {
		return c.Files()[1:]
	}
	return c.Files()
}

// KnownFrames returns how many frames have files of their own, as far as the flags say. If that
// depends on the length of the model's clip, it returns 1 and false.
func (c *Config) KnownFrames() (frames int, known bool) {
	switch {
	case c.Frames > 0:
		return c.Frames, true
	case len(c.FrameFiles()) == 0 || !c.holdsSequence():
		return 1, true
	case c.Animation != "" || c.Time != nil:
		return 1, false
	case c.Turntable:
		return turntableFrames, true
	}
	return 1, true
}

// holdsSequence says whether there are outputs, and each can take many frames.
func (c *Config) holdsSequence() bool {
	return len(c.Files()) > 0 && !slices.ContainsFunc(c.Files(), func(name string) bool { return !output.HoldsSequence(name) })
}

// MakesGIF says whether the pictures go to a GIF.
func (c *Config) MakesGIF() bool { return output.Format(c.Output) == ".gif" }

// Reports says whether there is JSON to print.
func (c *Config) Reports() bool {
	return c.Info || c.Inspect || c.Clashes != nil || c.Bench > 0 || len(c.Picks) > 0
}

// Windowless says whether the work is done without a window.
func (c *Config) Windowless() bool { return c.Reports() || len(c.Files()) > 0 }

// clashingFlags gives for some flags what they do, and the others that they leave no say.
var clashingFlags = []struct{ flag, does, others string }{
	{"cameras", "gives every frame's camera", "camera eye target view fov ortho margin turntable frames"},
	{"camera", "places the camera itself", "eye target view"},
	{"eye", "says where to look from", "view"},
	{"margin", "moves the camera", "eye camera"},
}

func (c *Config) checkCamera() error {
	for _, clash := range clashingFlags {
		for other := range strings.FieldsSeq(clash.others) {
			if c.given(clash.flag) && c.given(other) {
				return fmt.Errorf("--%s %s: leave out --%s", clash.flag, clash.does, other)
			}
		}
	}
	switch {
	case c.Cameras == "" && c.CamerasWorld != "":
		return errors.New("--cameras-world needs --cameras")
	case c.Cameras != "" && !c.Windowless():
		return errors.New("--cameras needs an output, such as -o '{name}.png'")
	case c.Eye == nil && c.given("roll"):
		return errors.New("--roll needs --eye")
	case c.Eye != nil && c.Target != nil && *c.Eye == *c.Target:
		return errors.New("--eye and --target are the same point")
	}
	return nil
}

func (c *Config) checkPixels(size image.Point) error {
	if int64(size.X)*int64(size.Y) > c.OutputPixels {
		return fmt.Errorf("a size of %dx%d is past the limit of %d pixels (--limit OutputPixels=N)", size.X, size.Y, c.OutputPixels)
	}
	return nil
}

func (c *Config) checkPicks() error {
	if c.Cameras != "" && c.Calibrated == nil {
		return nil // the size is not known yet
	}
	for _, p := range c.Picks {
		if !p.In(image.Rectangle{Max: c.Size}) {
			return fmt.Errorf("--pick %d,%d is outside the picture, which is %dx%d", p.X, p.Y, c.Size.X, c.Size.Y)
		}
	}
	return nil
}

func (c *Config) checkFiles() error {
	files := c.Files()
	for i, name := range files {
		switch {
		case slices.ContainsFunc(files[:i], func(other string) bool { return filepath.Clean(other) == filepath.Clean(name) }):
			return fmt.Errorf("two outputs are both named %s", name)
		case name == output.Stdout && c.Reports():
			return errors.New("a picture and JSON cannot share standard output: give the picture a file")
		case (c.Frames > 1 || c.Turntable && c.Frames == 0) && !output.HoldsSequence(name) && (!c.NamesByFrame() || output.Placeholders(name) == nil):
			dot := strings.LastIndex(name, ".")
			return fmt.Errorf("a sequence needs a GIF or numbered files, such as %s%%03d%s", name[:dot], name[dot:])
		}
	}
	if c.CPUProfile == output.Stdout {
		return errors.New("--cpuprofile needs a file")
	}
	if c.DepthScale > 0 && output.Format(c.Depth) != ".png" {
		return errors.New("--depth-scale is for a depth PNG, such as --depth depth.png")
	}
	if c.given("frames") && len(files) == 0 {
		return errors.New("--frames needs an output, such as -o out%03d.png or -o out.gif")
	}
	return nil
}

func (c *Config) checkMany() error {
	switch {
	case !c.Many():
	case !c.Windowless():
		return errors.New("a window shows one model from one view: for more, add an output such as -o '{name}-{view}.png'")
	case slices.Contains(c.Files(), output.Stdout):
		return errors.New("many models or views print JSON, which cannot share standard output with a picture")
	case len(c.Views) > 1 && (c.Picks != nil || c.Bench > 0):
		return errors.New("--pick and --bench take one --view")
	}
	return nil
}
