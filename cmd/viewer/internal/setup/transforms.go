package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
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
	Matrix [][]float64 `json:"transform_matrix"`
	// Depth and Mask are the paths of more that was captured. They are only kept from harm.
	Depth any `json:"depth_file_path"`
	Mask  any `json:"mask_path"`

	Model                          string `json:"camera_model"`
	Fisheye                        bool   `json:"is_fisheye"`
	K1, K2, K3, K4, K5, K6, P1, P2 float32
	Distortion                     []float32 `json:"distortion_params"`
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
	nan := float32(math.NaN())
	file := struct {
		transformsFrame
		capture
		Frames []json.RawMessage
	}{transformsFrame: transformsFrame{CX: nan, CY: nan}}
	if err := readJSON(c.Cameras, &file); err != nil {
		return err
	}
	c.capture = file.capture
	if len(file.Frames) == 0 || len(file.Frames) > MaxFrames {
		return fmt.Errorf("%s has %d frames: want 1 to %d", c.Cameras, len(file.Frames), MaxFrames)
	}
	for i, text := range file.Frames {
		f := file.transformsFrame
		f.focus, f.Matrix, f.Path, f.Depth, f.Mask = focus{}, nil, "", nil, nil
		f.Distortion = slices.Clone(f.Distortion) // or the frame's would be decoded into the file's
		unread := json.Unmarshal(text, &f)
		for _, value := range []any{f.Path, f.Depth, f.Mask} {
			if name, _ := value.(string); name != "" {
				c.photographs = append(c.photographs, name)
			}
		}
		unsized := c.fillInSize(&f)
		f.Path = cmp.Or(f.Path, fmt.Sprint(i))
		camera, err := f.camera(file.focus)
		pose, unplaced := poseOf("transform_matrix", f.Matrix)
		c.Calibrated, c.capture.poses = append(c.Calibrated, camera), append(c.capture.poses, pose)
		if err := cmp.Or(unread, unsized, err, unplaced, c.checkPixels(c.FrameSize(i))); err != nil {
			return fmt.Errorf("%s: frame %d: %w", c.Cameras, i, err)
		}
	}
	c.Frames, c.Size = len(c.Calibrated), c.FrameSize(0)
	if err := cmp.Or(c.checkPicks(), c.checkFiles()); err != nil {
		return UsageError{err}
	}
	return nil
}

func readJSON(name string, dst any) error {
	data, err := os.ReadFile(name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // PowerShell writes UTF-16
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, dst); err != nil {
		return fmt.Errorf("%s is not a transforms.json file: %w", name, err)
	}
	return nil
}

// placesOf returns the files that a path of the cameras file may mean. It starts from that file's
// folder or, as some programs write it, from the working one, and may leave the extension out.
func (c *Config) placesOf(name string) (beside, elsewhere []string) {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	extensions := []string{""}
	if !pictureName.MatchString(name) {
		extensions = append(extensions, ".png", ".jpg", ".jpeg", ".hdr", ".PNG", ".JPG", ".JPEG")
	}
	folder, _ := filepath.Split(c.Cameras) // Join would clean away a "..", which may follow a link
	for _, extension := range extensions {
		beside, elsewhere = append(beside, cmp.Or(folder, "./")+name+extension), append(elsewhere, name+extension)
	}
	return beside, elsewhere
}

// KeepPhotographs tells a guard of the files that the cameras file names.
func (c *Config) KeepPhotographs(g *output.Guard) {
	keep := func(names []string) (exists bool) {
		for _, name := range names {
			exists = g.KeepPhotograph(name, "a photograph that "+c.Cameras+" names") || exists
		}
		return exists
	}
	for _, name := range c.photographs {
		if beside, elsewhere := c.placesOf(name); !keep(beside) || filepath.IsAbs(elsewhere[0]) {
			keep(elsewhere)
		}
	}
}

// fillInSize gives a frame without w and h those of --size, or else of its photograph.
func (c *Config) fillInSize(f *transformsFrame) error {
	size, found := c.Size, c.given("size") || f.W != 0 && f.H != 0
	for _, name := range slices.Concat(c.placesOf(f.Path)) {
		if found {
			break
		}
		if file, err := openRegular(name); err == nil {
			picture, _, err := image.DecodeConfig(file)
			size, found = image.Pt(picture.Width, picture.Height), err == nil
			file.Close()
		}
	}
	if !found {
		return fmt.Errorf("it has no w and h, and no picture %q to take them from: give --size", f.Path)
	}
	f.W, f.H = cmp.Or(f.W, float64(size.X)), cmp.Or(f.H, float64(size.Y))
	return nil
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

// camera returns the frame's camera without its pose, named after its picture.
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
	c.Intrinsics.Distortion, err = f.distortion()
	return c, err
}

func givenOr(x, otherwise float32) float32 {
	if math.IsNaN(float64(x)) {
		return otherwise
	}
	return x
}

// distortion returns the frame's lens. To Nerfstudio k4 is one more radial term, and a fisheye has no others.
func (f *transformsFrame) distortion() (d engine.Distortion, err error) {
	if p := f.Distortion; p != nil {
		p = append(p, make([]float32, 6)...)
		if cmp.Or(p[6:]...) != 0 {
			return d, errors.New("its distortion_params have more than k1, k2, k3, k4, p1 and p2")
		}
		f.K1, f.K2, f.K3, f.K4, f.P1, f.P2 = p[0], p[1], p[2], p[3], p[4], p[5]
	}
	d = engine.Distortion{Radial: [4]float32{f.K1, f.K2, f.K3, f.K4}, Tangential: [2]float32{f.P1, f.P2}}
	switch model := strings.ToUpper(f.Model); {
	case f.Fisheye || slices.Contains([]string{"OPENCV_FISHEYE", "RADIAL_FISHEYE", "SIMPLE_RADIAL_FISHEYE"}, model):
		d.Fisheye, d.Tangential = true, [2]float32{}
	case model == "FULL_OPENCV" || f.K5 != 0 || f.K6 != 0:
		d.Radial[3], d.Rational = 0, [3]float32{f.K4, f.K5, f.K6}
	case !slices.Contains([]string{"", "PINHOLE", "SIMPLE_PINHOLE", "OPENCV", "RADIAL", "SIMPLE_RADIAL"}, model):
		return d, fmt.Errorf("its camera_model %q is not drawn: OPENCV, FULL_OPENCV and OPENCV_FISHEYE are", f.Model)
	}
	return d, nil
}
