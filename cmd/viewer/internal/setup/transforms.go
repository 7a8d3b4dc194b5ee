package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A transformsFrame is what Nerfstudio's transforms.json says of one camera. A frame is decoded over
// the file's own fields, and so inherits those that it leaves out.
type transformsFrame struct {
	focus
	W, H   float64
	CX, CY float32     // NaN until they are given
	Path   string      `json:"file_path"`
	Matrix [][]float32 `json:"transform_matrix"`
	// Depth and Mask are the paths of more that was captured. They are only kept from harm.
	Depth any `json:"depth_file_path"`
	Mask  any `json:"mask_path"`

	Model                  string `json:"camera_model"`
	Fisheye                bool   `json:"is_fisheye"`
	K1, K2, K3, K4, P1, P2 float64
	Distortion             [16]float64 `json:"distortion_params"`
}

// A focus gives the focal lengths in either of two forms. A frame's overrules the file's, in whichever.
type focus struct {
	FX     float32 `json:"fl_x"`
	FY     float32 `json:"fl_y"`
	AngleX float32 `json:"camera_angle_x"`
	AngleY float32 `json:"camera_angle_y"`
}

var pictureName = regexp.MustCompile(`(?i)\.(png|jpe?g|webp|tiff?|bmp|exr|hdr)$`)

// ReadCameras reads the file of --cameras, if there is one, into Calibrated. Each camera's name is
// the path of its picture.
func (c *Config) ReadCameras() error {
	if c.Cameras == "" {
		return nil
	}
	data, err := os.ReadFile(c.Cameras)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell writes UTF-16
	}
	if err != nil {
		return err
	}
	nan := float32(math.NaN())
	file := struct {
		transformsFrame
		Frames []json.RawMessage
	}{transformsFrame: transformsFrame{W: float64(c.Size.X), H: float64(c.Size.Y), CX: nan, CY: nan}}
	if err := json.Unmarshal(data, &file); err != nil {
		return fmt.Errorf("%s is not a transforms.json file: %w", c.Cameras, err)
	}
	if len(file.Frames) == 0 || len(file.Frames) > MaxFrames {
		return fmt.Errorf("%s has %d frames: want 1 to %d", c.Cameras, len(file.Frames), MaxFrames)
	}
	for i, text := range file.Frames {
		f := file.transformsFrame
		f.focus, f.Matrix, f.Path, f.Depth, f.Mask = focus{}, nil, "", nil, nil
		unread := json.Unmarshal(text, &f)
		for _, value := range []any{f.Path, f.Depth, f.Mask} {
			if name, _ := value.(string); name != "" {
				c.photographs = append(c.photographs, name)
			}
		}
		f.Path = cmp.Or(f.Path, fmt.Sprint(i))
		camera, err := f.camera(file.focus)
		c.Calibrated = append(c.Calibrated, camera)
		if err := cmp.Or(unread, f.checkPinhole(), err, c.checkPixels(c.FrameSize(i))); err != nil {
			return fmt.Errorf("%s: frame %d: %w", c.Cameras, i, err)
		}
	}
	c.Frames, c.Size = len(c.Calibrated), c.FrameSize(0)
	if err := cmp.Or(c.checkPicks(), c.checkFiles()); err != nil {
		return UsageError{err}
	}
	return nil
}

// KeepPhotographs tells a guard of the files that the cameras file names. Its paths start from its own
// folder or, as some programs write them, from the working one, and may leave the extension out.
func (c *Config) KeepPhotographs(g *output.Guard) {
	what := "a photograph that " + c.Cameras + " names"
	keep := func(name string) (exists bool) {
		exists = g.KeepPhotograph(name, what)
		if !pictureName.MatchString(name) {
			for _, extension := range []string{".png", ".jpg", ".jpeg", ".hdr"} {
				exists = g.KeepPhotograph(name+extension, what) || exists
			}
		}
		return exists
	}
	for _, name := range c.photographs {
		name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
		// Join would clean away a "..", which may follow a link.
		if folder, _ := filepath.Split(c.Cameras); !keep(cmp.Or(folder, "./")+name) || filepath.IsAbs(name) {
			keep(name)
		}
	}
}

// FrameSize returns the size of a frame's picture. All of a GIF's have the size of the first.
func (c *Config) FrameSize(frame int) image.Point {
	if c.Calibrated == nil || c.given("size") {
		return c.Size
	} else if c.MakesGIF() {
		frame = 0
	}
	return c.Calibrated[frame].Intrinsics.Size
}

// camera returns the frame's camera, named after its picture.
func (f *transformsFrame) camera(file focus) (c engine.Camera, err error) {
	c.Name = strings.TrimPrefix(path.Clean(strings.ReplaceAll(f.Path, `\`, "/")), "/")
	if !pictureName.MatchString(c.Name) {
		c.Name += ".png"
	}
	w, h := f.W, f.H
	if min(w, h) < 1 || max(w, h) > maxSide || w != math.Floor(w) || h != math.Floor(h) {
		return c, fmt.Errorf("w and h are %g and %g: want whole numbers from 1 to %d", w, h, maxSide)
	}
	half := math3d.V2(float32(w), float32(h)).Scale(0.5)
	focal := func(pixels, angle, half float32) float32 {
		if pixels == 0 && angle != 0 {
			return half * halfCotangent(angle)
		}
		return pixels
	}
	fx := cmp.Or(focal(f.FX, f.AngleX, half.X), focal(file.FX, file.AngleX, half.X))
	fy := cmp.Or(focal(f.FY, f.AngleY, half.Y), focal(file.FY, file.AngleY, half.Y), fx)
	if fx = cmp.Or(fx, fy); !(fx > 0 && fy > 0) {
		return c, errors.New("it needs a positive fl_x or camera_angle_x")
	}
	c.Intrinsics = engine.Intrinsics{FX: fx, FY: fy, CX: givenOr(f.CX, half.X), CY: givenOr(f.CY, half.Y), Size: image.Pt(int(w), int(h))}

	m := f.Matrix
	if len(m) != 3 && len(m) != 4 || slices.ContainsFunc(m, func(row []float32) bool { return len(row) != 4 }) {
		return c, errors.New("its transform_matrix must be four rows of four numbers")
	}
	column := func(i int) math3d.Vec3 { return math3d.V3(m[0][i], m[1][i], m[2][i]) }
	right, up, back := column(0).Normalize(), column(1).Normalize(), column(2).Normalize()
	if right.Cross(up).Dot(back) < 0.999 || len(m) == 4 && math3d.V3(m[3][0], m[3][1], m[3][2]).Len() > 1e-3 {
		return c, errors.New("its transform_matrix is not a rotation and a translation, row by row")
	}
	c.Position, c.Rotation = column(3), math3d.LookRotation(back.Neg(), up)
	return c, nil
}

func givenOr(x, otherwise float32) float32 {
	if math.IsNaN(float64(x)) {
		return otherwise
	}
	return x
}

func (f *transformsFrame) checkPinhole() error {
	const advice = "undistort the pictures, and give their pinhole camera"
	if !slices.Contains([]string{"", "PINHOLE", "SIMPLE_PINHOLE", "OPENCV", "RADIAL", "SIMPLE_RADIAL"}, strings.ToUpper(f.Model)) {
		return fmt.Errorf("its camera_model %q is not drawn: %s", f.Model, advice)
	}
	distorts := map[string]bool{
		"k1": f.K1 != 0, "k2": f.K2 != 0, "k3": f.K3 != 0, "k4": f.K4 != 0, "p1": f.P1 != 0, "p2": f.P2 != 0,
		"distortion_params": cmp.Or(f.Distortion[:]...) != 0, "is_fisheye": f.Fisheye,
	}
	if named := slices.DeleteFunc(slices.Sorted(maps.Keys(distorts)), func(name string) bool { return !distorts[name] }); len(named) > 0 {
		return fmt.Errorf("lens distortion (%s) is not drawn: %s", strings.Join(named, ", "), advice)
	}
	return nil
}
