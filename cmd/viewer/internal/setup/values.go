package setup

import (
	"encoding"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A parser reads a flag's value. The functions into, optional and each say where it goes.
type parser[T any] func(string) (T, error)

func into[T any](dst *T, parse parser[T]) func(string) error {
	return func(s string) (err error) {
		*dst, err = parse(s)
		return err
	}
}

func optional[T any](dst **T, parse parser[T]) func(string) error {
	return func(s string) error {
		*dst = new(T)
		return into(*dst, parse)(s)
	}
}

func each[T any](dst *[]T, parse parser[T]) func(string) error {
	return func(s string) error {
		v, err := parse(s)
		*dst = append(*dst, v)
		return err
	}
}

func text(dst encoding.TextUnmarshaler) func(string) error {
	return func(s string) error { return dst.UnmarshalText([]byte(s)) }
}

func file(dst *string, formats ...string) func(string) error {
	return func(name string) error {
		if *dst = name; !slices.Contains(formats, output.Format(name)) {
			return fmt.Errorf("the name must end in one of %s", strings.Join(formats, " "))
		}
		return output.CheckWords(name)
	}
}

// parseName refuses what is most likely a script's unset variable. As --root, it would confine nothing.
func parseName(s string) (string, error) {
	if s == "" {
		return "", errors.New("the name is empty")
	}
	return s, nil
}

func oneOf[T any](choices map[string]T) parser[T] {
	return func(s string) (none T, err error) {
		for name, v := range choices {
			if strings.EqualFold(name, s) {
				return v, nil
			}
		}
		return none, fmt.Errorf("choose from %s", strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
}

func whole(least, most int) parser[int] {
	return func(s string) (int, error) {
		n, err := strconv.Atoi(strings.TrimSpace(s))
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("want a whole number from %d to %d", least, most)
		}
		return n, nil
	}
}

func parseNumber(s string) (float32, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(s), 32)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%q is not a finite number", s)
	}
	return float32(x), nil
}

// numberIf reads a number that must meet a condition, which the error describes as wanted.
func numberIf(wanted string, ok func(float32) bool) parser[float32] {
	return func(s string) (float32, error) {
		x, err := parseNumber(s)
		if err == nil && !ok(x) {
			err = errors.New("want " + wanted)
		}
		return x, err
	}
}

var (
	parsePositive  = numberIf("more than 0", func(x float32) bool { return x > 0 })
	parseFOV       = numberIf("more than 0 and less than 180", func(x float32) bool { return x > 0 && x < 180 })
	parseMargin    = numberIf("a share from 0 to below 0.5, such as 0.05", func(x float32) bool { return x >= 0 && x < 0.5 })
	parseIntensity = numberIf("a number from 0 to 1e9", func(x float32) bool { return x >= 0 && x <= 1e9 })
	parseSoftness  = numberIf("a number from 0 to 4", func(x float32) bool { return x >= 0 && x <= 4 })
	parseExplode   = numberIf("a number from 0 to 1000", func(x float32) bool { return x >= 0 && x <= 1000 })
	parsePointSize = numberIf("more than 0 and up to 64, or auto", func(x float32) bool { return x > 0 && x <= 64 })
	parseLook      = oneOf(map[string]engine.Look{"plain": engine.Plain, "studio": engine.Studio, "technical": engine.Technical})
)

// orAuto also reads the word auto, as 0.
func orAuto(parse parser[float32]) parser[float32] {
	return func(s string) (float32, error) {
		if strings.EqualFold(s, "auto") {
			return 0, nil
		}
		return parse(s)
	}
}

// list reads as many values as a form such as "X,Y,Z" has. It returns that many even on an error.
func list[T any](s, form, separator string, parse parser[T]) ([]T, error) {
	values, fields := make([]T, strings.Count(form, separator)+1), strings.Split(s, separator)
	if len(fields) != len(values) {
		return values, fmt.Errorf("want %s", form)
	}
	for i, field := range fields {
		if err := into(&values[i], parse)(field); err != nil {
			return values, fmt.Errorf("in %s: %w", form, err)
		}
	}
	return values, nil
}

// maxSide is the limit on a picture's width and height.
const maxSide = 1 << 15

func parseSize(s string) (image.Point, error) {
	v, err := list(strings.NewReplacer("X", "x", "×", "x").Replace(s), "WxH", "x", whole(1, maxSide))
	return image.Pt(v[0], v[1]), err
}

func parsePixel(s string) (image.Point, error) {
	v, err := list(s, "X,Y", ",", whole(0, maxSide-1))
	return image.Pt(v[0], v[1]), err
}

func parsePoint(s string) (math3d.Vec3, error) {
	v, err := list(s, "X,Y,Z", ",", parseNumber)
	return math3d.V3(v[0], v[1], v[2]), err
}

func parsePlane(s string) (math3d.Plane, error) {
	v, err := list(s, "A,B,C,D", ",", parseNumber)
	plane := math3d.Plane{Normal: math3d.V3(v[0], v[1], v[2]), D: v[3]}
	if err == nil && plane.Normal == (math3d.Vec3{}) {
		err = errors.New("a plane's A, B and C cannot all be zero")
	}
	return plane.Normalize(), err
}

func parseAxis(s string) (math3d.Vec3, error) {
	return oneOf(map[string]math3d.Vec3{
		"x": {X: 1}, "y": {Y: 1}, "z": {Z: 1}, "-x": {X: -1}, "-y": {Y: -1}, "-z": {Z: -1},
	})(strings.TrimPrefix(s, "+"))
}

// A move carries a list of parts some way through the world.
type move struct {
	parts string
	by    math3d.Vec3
}

func parseMove(s string) (move, error) {
	at := strings.LastIndexByte(s, '=')
	if at < 1 {
		return move{}, errors.New("want PARTS=X,Y,Z")
	}
	by, err := parsePoint(s[at+1:])
	return move{s[:at], by}, err
}

func parseViews(s string) (names []string, err error) {
	for name := range strings.SplitSeq(strings.ToLower(s), ",") {
		name = strings.TrimSpace(name)
		if _, err := oneOf(views)(name); err != nil {
			return nil, err
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// setLimit reads NAME=N. The names are those that the loader's refusals give.
func (c *Config) setLimit(s string) error {
	l := &c.Load.Limits
	name, value, _ := strings.Cut(strings.TrimPrefix(s, "Limits."), "=")
	limit, err := oneOf(map[string]*int64{
		"FileBytes": &l.FileBytes, "MemoryBytes": &l.MemoryBytes, "Expansion": &l.Expansion, "Triangles": &l.Triangles,
		"Nodes": &l.Nodes, "Nesting": &l.Nesting, "TexturePixels": &l.TexturePixels, "OutputPixels": &c.OutputPixels,
	})(name)
	if err != nil {
		return err
	}
	n, err := strconv.ParseFloat(value, 64)
	if err != nil || !(n >= 1 && n <= 1e18) {
		return fmt.Errorf("want %s=N, with N from 1 to 1e18", name)
	}
	*limit = int64(n)
	return nil
}

func (c *Config) setEnvRotation(s string) error {
	degrees, err := parseNumber(s)
	c.Render.Lighting.Rotation, c.Render.Lighting.BuiltInRotation = degrees*degree, 0
	return err
}

func (c *Config) setEnvIntensity(s string) error {
	intensity, err := parseIntensity(s)
	c.Render.Lighting.Intensity, c.Render.Lighting.NoEnvironment = intensity, intensity == 0
	return err
}

func (c *Config) setPointSize(s string) error {
	size, err := orAuto(parsePointSize)(s)
	c.Render.Paint.PointSize, c.Render.Paint.SolidClouds = size, size == 0
	return err
}

func (c *Config) setColor(s string) error {
	paint, err := parseColor(s)
	c.Render.Paint.Surfaces, c.Render.Paint.Lines = paint, paint
	return err
}

var colorNames = map[string]string{"transparent": "00000000", "white": "ffffff", "black": "000000"}

func parseColor(s string) (render.Color, error) {
	s = strings.TrimPrefix(strings.ToLower(s), "#")
	if digits, ok := colorNames[s]; ok {
		s = digits
	} else if len(s) == 3 {
		s = string([]byte{s[0], s[0], s[1], s[1], s[2], s[2]})
	}
	b, err := hex.DecodeString(s + "ff")
	if err != nil || len(b) != 4 && len(b) != 5 {
		return render.Color{}, errors.New("want #rrggbb, white, black or transparent")
	}
	return render.SRGB(color.NRGBA{b[0], b[1], b[2], b[3]}), nil
}

func (c *Config) setBackground(s string) (err error) {
	if kind, err := oneOf(map[string]render.Background{"env": render.Sky, "backdrop": render.Backdrop})(s); err == nil {
		c.Render.Background, c.Render.BackgroundColor = kind, render.Color{}
		return nil
	}
	c.Render.Background = render.Solid
	if c.Render.BackgroundColor, err = parseColor(s); err != nil {
		return fmt.Errorf("%w, or env or backdrop", err)
	}
	return nil
}
