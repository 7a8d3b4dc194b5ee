// Package report writes the viewer's results as lines of JSON, and its messages as plain text.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// JSON writes the fields of some objects, none of them empty, as one object on one line.
func JSON(w io.Writer, objects ...any) error {
	var fields []string
	for _, object := range objects {
		text, err := json.Marshal(object)
		if err != nil {
			return err
		}
		fields = append(fields, string(text[1:len(text)-1]))
	}
	// JSON lets through some characters that a terminal would obey.
	_, err := fmt.Fprintf(w, "{%s}\n", Plain(strings.Join(fields, ",")))
	return err
}

// Plain spells out the control characters of text that came from a file.
func Plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Warning writes one warning.
func Warning(w io.Writer, text string) { fmt.Fprintln(w, "viewer: warning:", Plain(text)) }

// A number is null in JSON if it is not finite, and never minus zero.
type number float32

func (n number) MarshalJSON() ([]byte, error) {
	switch x := float64(n); {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return []byte("null"), nil
	case x == 0:
		return []byte("0"), nil
	}
	return json.Marshal(float32(n))
}

func triple(v math3d.Vec3) [3]number { return [3]number{number(v.X), number(v.Y), number(v.Z)} }

// A PickResult is what a ray met, if it met anything.
type PickResult struct {
	Hit bool `json:"hit"`
	*surface
}

type surface struct {
	Node        string     `json:"node"`
	NodeID      int32      `json:"node_id"`
	Mesh        string     `json:"mesh"`
	Primitive   int        `json:"primitive"`
	Triangle    int        `json:"triangle"`
	Distance    number     `json:"distance"`
	Point       any        `json:"point"` // a [3]number, or from far out a [3]float64
	Normal      *[3]number `json:"normal"`
	UV          [2]number  `json:"uv"`
	Barycentric [3]number  `json:"barycentric"`
	Kind        string     `json:"kind,omitzero"`
}

// Hit describes the outcome of [engine.Scene.Pick].
func Hit(s engine.Surface, hit bool) PickResult {
	if !hit {
		return PickResult{}
	}
	kind := map[render.Topology]string{render.Lines: "line", render.Points: "point"}[s.Topology]
	if s.Cap {
		kind = "cap"
	}
	var normal *[3]number
	if s.Normal != (math3d.Vec3{}) {
		normal = new(triple(s.Normal))
	}
	return PickResult{true, &surface{
		s.Node.Name, s.Node.ID(), s.Node.Mesh().Name, s.Primitive, s.Triangle, number(s.Distance),
		triple(s.Point), normal, [2]number{number(s.UV.X), number(s.UV.Y)}, triple(s.Barycentric), kind,
	}}
}

// From adds an origin to the point of a hit, in full precision.
func (r PickResult) From(origin math3d.Vec3) PickResult {
	if r.Hit {
		r.Point = offsetBy(origin, r.Point.([3]number))
	}
	return r
}

// offsetBy adds an origin to a point. Unless that is zero, the result has double precision.
func offsetBy(origin math3d.Vec3, p [3]number) any {
	if origin == (math3d.Vec3{}) {
		return p
	}
	return [3]float64{float64(origin.X) + float64(p[0]), float64(origin.Y) + float64(p[1]), float64(origin.Z) + float64(p[2])}
}

// Measurement writes the distance between two points of a scene.
func Measurement(w io.Writer, from, to engine.Hit) error {
	type measurement struct {
		Distance number       `json:"distance"`
		Points   [2][3]number `json:"points"`
		Nodes    [2]string    `json:"nodes"`
		NodeIDs  [2]int32     `json:"node_ids"`
	}
	return JSON(w, map[string]measurement{"measurement": {
		number(to.Point.Sub(from.Point).Len()), [2][3]number{triple(from.Point), triple(to.Point)},
		[2]string{Label(from.Node), Label(to.Node)}, [2]int32{from.Node.ID(), to.Node.ID()},
	}})
}

// An InfoResult is what a scene holds.
type InfoResult struct {
	Triangles  int      `json:"triangles"`
	Lines      int      `json:"lines"`
	Points     int      `json:"points"`
	Nodes      int      `json:"nodes"`
	Instances  int      `json:"instances"`
	Lights     int      `json:"lights"`
	Bounds     bounds   `json:"bounds"`
	Cameras    []string `json:"cameras"`
	Animations []string `json:"animations"`
	Durations  []number `json:"durations"`
	Variants   []string `json:"variants"`
	Warnings   []string `json:"warnings,omitzero"`
}

type bounds struct {
	Min [3]number `json:"min"`
	Max [3]number `json:"max"`
}

// Info describes a scene.
func Info(scene *engine.Scene) InfoResult {
	counts, box := scene.Counts(), scene.Bounds()
	if box.IsEmpty() {
		box = math3d.Box{}
	}
	clips, durations, cameras := []string{}, []number{}, []string{}
	for _, a := range scene.Animations {
		clips, durations = append(clips, a.Name), append(durations, number(a.Duration()))
	}
	for _, c := range scene.Cameras() {
		cameras = append(cameras, c.Name)
	}
	return InfoResult{
		counts.Triangles, counts.Lines, counts.Points, counts.Nodes, counts.Instances, counts.Lights,
		bounds{triple(box.Min), triple(box.Max)}, cameras, clips, durations,
		append([]string{}, scene.Root().Variants()...), append([]string{}, scene.Warnings...),
	}
}
