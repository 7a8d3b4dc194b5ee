package setup

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/facet/facet/scenes"
)

const introduction = `Usage: viewer [flags] [MODEL | FOLDER | SCENE]...

Shows a glTF, OBJ, STL, PLY or 3MF model, or Gaussian splats, in a window.
There, H lists the controls.
Built-in scenes: %s.

  viewer helmet.glb
  viewer helmet.glb --look studio -o helmet.png
  viewer part.stl --look technical --view top --ortho -o part.png --inspect
  viewer models/ --look studio --view front,iso -o 'thumbs/{name}-{view}.png'
  viewer helmet.glb --turntable --size 480x480 -o spin.gif
  viewer fox.glb --animation Run --frames 24 -o run%%03d.png
  viewer scan.ply --info --pick 640,360
`

// Help returns the text of --help.
func Help() string {
	var help strings.Builder
	fmt.Fprintf(&help, introduction, strings.Join(scenes.Names(), ", "))
	for _, g := range new(Config).flagGroups() {
		fmt.Fprintf(&help, "\n%s\n", g.Name())
		g.VisitAll(func(f *pflag.Flag) { // pflag's own table would put [=true|false] after each switch
			short := ""
			if f.Shorthand != "" {
				short = "-" + f.Shorthand + ","
			}
			value, meaning, _ := strings.Cut(f.Usage, "\t")
			fmt.Fprintf(&help, "%5s --%-17s %s\n", short, strings.Replace(f.Name+" "+value, " [", "[", 1), meaning)
		})
	}
	return help.String()
}

// flagGroups defines the flags that set c, under their headings in the help. A flag's usage is the
// form of its value, a tab, and its meaning.
func (c *Config) flagGroups() (groups []*pflag.FlagSet) {
	group := func(heading string) *pflag.FlagSet {
		f := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		f.SortFlags, groups = false, append(groups, f)
		return f
	}

	f := group("Without a window")
	f.FuncP("output", "o", "FILE\t.png .jpg .gif .pfm .hdr .npy .glb .stl; - is stdout", file(&c.Output, ".png", ".jpg", ".jpeg", ".gif", ".pfm", ".hdr", ".npy", ".glb", ".stl"))
	f.Func("depth", "FILE\t.npy, .pfm or .png", file(&c.Depth, ".npy", ".pfm", ".png"))
	f.Func("depth-scale", "F\ta depth PNG holds depth x F: 1000 for millimeters", into(&c.DepthScale, parsePositive))
	f.Func("normals", "FILE\t.npy, .pfm or .png", file(&c.Normals, ".npy", ".pfm", ".png"))
	f.Func("ids", "FILE\tnode, primitive and triangle (.npy), or node (.png)", file(&c.IDs, ".npy", ".png"))
	f.Func("buffers", "FILE\tall three and the camera's matrices (.npz)", file(&c.Buffers, ".npz"))
	f.BoolVar(&c.SkipExisting, "skip-existing", false, "\tresume a run: draw only the frames that are not done")
	f.BoolVar(&c.Overwrite, "overwrite", false, "\treplace the photographs that --cameras names")
	f.Func("pick", "X,Y\tprint what is under a pixel, as JSON; repeatable", each(&c.Picks, parsePixel))
	f.BoolVar(&c.Info, "info", false, "\tprint what the scene holds, as JSON")
	f.BoolVar(&c.Inspect, "inspect", false, "\tprint its size, volume, faults and nodes, as JSON")
	f.Func("clashes", "[=GAP]\tprint the parts at most GAP (0) apart, as JSON", optional(&c.Clashes, parseIntensity))
	f.Lookup("clashes").NoOptDefVal = "0"
	f.Func("bench", "N\ttime N frames, the octrees and rays, as JSON", into(&c.Bench, whole(1, MaxFrames)))

	f = group("Camera (by default it frames the whole model)")
	f.Func("size", "WxH\tpixels (1280x720)", into(&c.Size, parseSize))
	f.Func("eye", "X,Y,Z\twhere it is", precisePoint(&c.Eye, &c.preciseEye))
	f.Func("target", "X,Y,Z\twhere it looks", precisePoint(&c.Target, &c.preciseTarget))
	f.Func("roll", "DEGREES\tturns it counter-clockwise about its line of sight (0)", into(&c.Roll, parseNumber))
	f.Func("fov", "DEGREES\tvertical (45)", optional(&c.FOV, parseFOV))
	f.Func("view", "NAME,...\tfront, back, right, left, top, bottom or iso", into(&c.Views, parseViews))
	f.Func("margin", "F\tframe tightly, with this share free on each side", optional(&c.Margin, parseMargin))
	f.BoolVar(&c.Ortho, "ortho", false, "\torthographic")
	f.Func("camera", "NAME|N\ta camera of the file", into(&c.Camera, parseName))
	f.Func("cameras", "FILE\ta sequence of calibrated cameras (transforms.json)", into(&c.Cameras, parseName))
	f.Func("cameras-world", "W\tthe model's: saved, original, nerfstudio or a FILE", into(&c.CamerasWorld, parseName))
	f.Func("scene", "NAME|N\ta scene of the file", into(&c.Load.Scene, parseName))
	f.Func("up", "AXIS\tx, y, z, -x, -y or -z (y; STL, 3MF: z; splats: -y)", into(&c.Up, parseAxis))

	f = group("Look")
	f.Func("look", "NAME\tplain, studio or technical (plain; studio in a window)", into(&c.Look, parseLook))
	f.Func("shading", "MODE\tpbr, unlit, gouraud, flat, wireframe or normals (pbr)", text(&c.Render.Shading))
	f.Func("samples", "N\tanti-aliasing: 1, 4 or 16 (4)", into(&c.Render.Samples, oneOf(map[string]int{"1": 1, "4": 4, "16": 16})))
	f.Func("anisotropy", "N\tanisotropic filtering, up to 16 (1)", into(&c.Render.Anisotropy, whole(1, 16)))
	f.Func("env", "FILE.hdr\timage-based light (a built-in studio)", into(&c.Env, parseName))
	f.Func("env-rotation", "DEG\tturns it about the up axis (0)", c.setEnvRotation)
	f.Func("env-intensity", "F\tmultiplies its light (1)", c.setEnvIntensity)
	f.Func("exposure", "F|auto\tmultiplies all light (1)", into(&c.Render.Exposure, orAuto(parsePositive)))
	f.Func("tonemap", "NAME\tneutral, aces or none (neutral)", text(&c.Render.ToneMap))
	f.Func("background", "WHAT\t'#rrggbb', transparent or env (a neutral backdrop)", c.setBackground)
	f.BoolVar(&c.Render.Shadows, "shadows", false, "\tcast shadows")
	f.Func("softness", "F\thow soft they are, from 0 to 4 (0)", into(&c.Render.Softness, parseSoftness))
	f.BoolVar(&c.Render.Ground, "ground", false, "\tadd a floor that only catches shadows")
	f.BoolVar(&c.Render.Occlusion, "occlusion", false, "\tambient occlusion, and depth shading of point clouds")
	f.BoolVar(&c.Render.Edges, "edges", false, "\tlines along creases, borders and outlines")
	f.Func("variant", "NAME|N\ta variant of the file's materials", into(&c.Variant, parseName))
	f.Func("color", "'#rrggbb'\tfor surfaces that have no material or color", c.setColor)
	f.Func("point-size", "N|auto\tpixels, or enough for a solid cloud (2)", c.setPointSize)
	f.Func("clip", "A,B,C,D\tkeep ax + by + cz + d >= 0; repeatable", each(&c.Clips, parsePlane))
	f.BoolVar(&c.Render.Caps, "caps", false, "\tclose those cuts")

	f = group("Parts (names, patterns with * or node_ids, with commas between; repeatable)")
	f.Func("hide", "PARTS\tleave them out", each(&c.Hide, parseName))
	f.Func("only", "PARTS\tleave all others out", each(&c.Only, parseName))
	f.Func("ghost", "PARTS\tdraw them see-through", each(&c.Ghost, parseName))
	f.Func("move", "PARTS=X,Y,Z\tmove them by so much", each(&c.Moves, parseMove))
	f.Func("explode", "F\tmove each out by F times its distance from the center", into(&c.Explode, parseExplode))

	f = group("Motion (stills show the rest pose)")
	f.Func("animation", "NAME|N\tpose or play a clip", into(&c.Animation, parseName))
	f.Func("time", "SECONDS\twhere in the clip", optional(&c.Time, parseNumber))
	f.BoolVar(&c.Turntable, "turntable", false, "\tgo once around the model")
	f.Func("frames", "N\ta sequence, to out%03d.png or a GIF", into(&c.Frames, whole(1, MaxFrames)))
	f.Func("fps", "F\tits frames a second (25)", optional(&c.FPS, parsePositive))

	f = group("Limits and speed")
	f.Func("root", "DIR\tthe model may read DIR alone (its own folder)", into(&c.Load.Root, parseName))
	f.Func("limit", "NAME=N\tchange a limit, by the name that a refusal gives", c.setLimit)
	f.Func("threads", "N\tthreads that draw (all cores)", into(&c.Render.Threads, whole(0, 1024)))
	f.Func("simd", "LEVEL\tavx512, avx2, neon or none (the best)", into(&c.SIMD, parseName))
	f.Func("cpuprofile", "FILE\twrite a profile for go tool pprof", into(&c.CPUProfile, parseName))
	f.BoolVarP(&c.Quiet, "quiet", "q", false, "\tno warnings or progress")
	f.BoolVarP(&c.Help, "help", "h", false, "\tprint this")
	f.BoolVar(&c.Version, "version", false, "\tprint the version and the SIMD level")
	return groups
}
