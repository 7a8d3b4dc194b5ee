package setup

import (
	"fmt"
	"image"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// changeable are the flags that a command line has as the stage is now. All others are as they were given.
var changeable = strings.Fields(viewFlags + " size fov margin ortho look shading shadows ground")

// CommandLine returns a line for a POSIX shell that draws what the stage shows now, in a picture of some
// size. Env is the file of the stage's environment, if it has one.
func (s *Stage) CommandLine(size image.Point, env, output string) string {
	args := slices.DeleteFunc(slices.Clone(s.config.arguments), func(a argument) bool { return slices.Contains(changeable, a.flag) })
	add := func(when bool, flag string, value any) {
		if when {
			args = append(args, argument{flag, fmt.Sprint(value)})
		}
	}
	add(true, "size", fmt.Sprintf("%dx%d", size.X, size.Y))
	args = append(args, s.cameraArguments(size)...)

	o, c := s.Options, s.config
	add(true, "look", s.Look)
	add(o.Shading != render.PBR, "shading", o.Shading)
	add(o.Shadows != s.Look.Options().Shadows || s.builtIn != nil, "shadows", o.Shadows)
	add(o.Ground != s.Look.Options().Ground || s.builtIn != nil, "ground", o.Ground)
	add(o.Background != s.options(s.Look).Background, "background", map[render.Background]string{render.Sky: "env", render.Backdrop: "backdrop"}[o.Background])
	add(env != "", "env", env)
	if held := o.Metering.Held; o.Exposure == 0 && held != 0 { // metering anew from here would give another
		builtIn := s.Scene.Environment == nil && o.Lighting.Environment == nil && s.Scene.EnvironmentIntensity == 0
		add(true, "exposure", held)
		add(builtIn && !c.given("env-intensity") && o.Metering.Fill > held, "env-intensity", o.Metering.Fill/held)
	}
	add(s.Variant != "", "variant", s.Variant)
	if i := slices.Index(s.Scene.Animations, s.Clip); i >= 0 {
		add(true, "animation", choice(i, s.Scene.Animations, func(a *engine.Animation) string { return a.Name }))
		add(true, "time", s.Time)
	}
	for _, p := range s.Scene.Sections {
		add(true, "clip", commas(p.Normal.X, p.Normal.Y, p.Normal.Z, p.D))
	}
	add(len(s.Scene.Sections) > 0 && o.Caps, "caps", true)
	args = append(args, s.partArguments()...)
	add(s.Explode() != 0, "explode", s.Explode())
	add(true, "output", output)

	line := "viewer " + quoted(c.Model)
	for _, a := range args {
		line += " --" + a.flag
		if a.value != "true" || c.flags.Lookup(a.flag).NoOptDefVal != "true" {
			line += "=" + quoted(a.value)
		}
	}
	return line
}

// cameraArguments describe the camera as it sees a picture of some size.
func (s *Stage) cameraArguments(size image.Point) []argument {
	camera, cameras := s.Camera, s.Scene.Cameras()
	if i := slices.Index(cameras, camera); i >= 0 {
		return []argument{{"camera", choice(i, cameras, func(c engine.Camera) string { return c.Name })}}
	}
	eye, depth := camera.Position, max(s.Target.Sub(camera.Position).Len(), s.Scene.Bounds().Size().Len()/8)
	target, upright := eye.Add(camera.Forward().Scale(depth)), camera
	upright.LookAt(target, s.Scene.Up)
	top := upright.Rotation.Inverse().Mul(camera.Rotation).Normalize().Rotate(math3d.V3(0, 1, 0))
	roll := math.Atan2(float64(-top.X), float64(top.Y)) / degree

	args := []argument{{"eye", commas(eye.X, eye.Y, eye.Z)}, {"target", commas(target.X, target.Y, target.Z)}}
	if math.Abs(roll) > 1e-3 {
		args = append(args, argument{"roll", commas(float32(roll))})
	}
	focal := camera.ClipFromView(s.Scene, image.Rectangle{Max: size})[5]
	if camera.OrthoHeight > 0 { // --ortho keeps the size of what is at the target
		focal, args = focal*depth, append(args, argument{"ortho", "true"})
	}
	return append(args, argument{"fov", fmt.Sprintf("%.6g", 2*math.Atan2(1, float64(focal))/degree)})
}

// partArguments describe what is hidden, ghosted and moved.
func (s *Stage) partArguments() (args []argument) {
	const mostNames = 8 // past which a list of numbers is easier to read
	uses := map[string]int{}
	for n := range s.Scene.Root().All() {
		uses[report.Label(n)]++
	}
	word := func(p Part, byName bool) string {
		name := report.Label(p.Node)
		_, isID := partByID(s.Scene, name)
		switch {
		case p.IsPrimitive():
			return fmt.Sprintf("#%d:%d", p.Node.ID(), p.Primitive)
		case byName && name != "" && uses[name] == 1 && !isID && isPrintable(name):
			return name
		}
		return fmt.Sprint("#", p.Node.ID())
	}
	list := func(flag string, parts []Part) {
		var words []string
		for _, p := range parts {
			words = append(words, word(p, len(parts) <= mostNames))
		}
		if len(parts) > mostNames {
			words = []string{strings.Join(words, ",")}
		}
		for _, w := range words {
			args = append(args, argument{flag, w})
		}
	}
	list("hide", topmost(s.Scene, Part.Hidden))
	list("ghost", topmost(s.Scene, Part.Ghosted))
	for _, n := range slices.SortedFunc(maps.Keys(s.Moves), func(a, b *engine.Node) int { return int(a.ID() - b.ID()) }) {
		by := s.Moves[n]
		args = append(args, argument{"move", word(Whole(n), true) + "=" + commas(by.X, by.Y, by.Z)})
	}
	return args
}

// topmost returns the parts that meet a condition, but not those below them.
func topmost(scene *engine.Scene, meets func(Part) bool) (parts []Part) {
	covered := map[*engine.Node]bool{}
	for n := range scene.Root().All() {
		if covered[n.Parent()] || n.Helper() {
			covered[n] = true
		} else if meets(Whole(n)) {
			covered[n], parts = true, append(parts, Whole(n))
		}
		for _, p := range Primitives(n) {
			if !covered[n] && meets(p) {
				parts = append(parts, p)
			}
		}
	}
	return parts
}

// choice returns the word for which [choose] finds an item.
func choice[T any](i int, items []T, name func(T) string) string {
	if found, _ := choose("", name(items[i]), items, name); found == i && name(items[i]) != "" {
		return name(items[i])
	}
	return strconv.Itoa(i)
}

func commas(numbers ...float32) string {
	var words []string
	for _, x := range numbers {
		words = append(words, fmt.Sprint(x+0)) // adding zero drops the sign of -0
	}
	return strings.Join(words, ",")
}

func isPrintable(s string) bool { return utf8.ValidString(s) && report.Plain(s) == s }

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quoted returns text as one word that a shell does not interpret, nor a terminal obey.
func quoted(s string) string {
	switch {
	case bareWord.MatchString(s):
		return s
	case isPrintable(s):
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var escaped strings.Builder
	for _, b := range []byte(s) {
		fmt.Fprintf(&escaped, `\%03o`, b)
	}
	return "$'" + escaped.String() + "'"
}
