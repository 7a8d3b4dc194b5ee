package obj

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
)

// A description is what an MTL file says of one material, by keyword in lower case.
type description struct {
	name, file string
	blender    bool // wrote the file, as its first line says
	values     map[string][3]float32
	maps       map[string]*textureMap
}

// A textureMap is a statement such as "map_Kd -s 2 2 -clamp on bricks.png".
type textureMap struct {
	ref           string
	offset, scale math3d.Vec2
	clamp         bool
	bumpScale     float32
	channel       string
	image         *source.Image
}

// set takes in one statement.
func (d *description) set(keyword, arguments string) error {
	if d.values == nil {
		d.values, d.maps = map[string][3]float32{}, map[string]*textureMap{}
	}
	switch keyword {
	case "kd", "ks", "ke", "ns", "ni", "d", "tr", "pr", "pm", "ps", "pc", "pcr", "aniso", "anisor":
		value, err := parseValue(arguments)
		if err == nil {
			d.values[keyword] = value
		}
		return err
	case "map_kd", "map_ks", "map_ke", "map_d", "map_pr", "map_pm", "map_ps", "map_bump", "bump", "map_norm", "norm":
		if m := parseMap(arguments); m.ref != "" {
			d.maps[strings.TrimPrefix(keyword, "map_")] = m
		}
	}
	return nil
}

// parseValue reads one number, which stands for three equal ones, or three.
func parseValue(arguments string) (value [3]float32, err error) {
	words := strings.Fields(strings.TrimPrefix(trailingComment.ReplaceAllString(arguments, ""), "-halo"))
	if len(words) == 0 {
		return value, errors.New("a number is missing")
	}
	for i := range value {
		word := words[min(i, len(words)-1)]
		v, err := scan.ParseFloat([]byte(word))
		if err != nil {
			return value, err
		}
		if !(math.Abs(v) <= math.MaxFloat32) {
			return value, fmt.Errorf("%.40q is not finite", word)
		}
		value[i] = float32(v)
	}
	return value, nil
}

// optionSizes is the most arguments that each option of a map takes. After the first, all are numbers.
var optionSizes = map[string]int{
	"-o": 3, "-s": 3, "-t": 3, "-mm": 2, "-bm": 1, "-boost": 1, "-texres": 1, "-imfchan": 1,
	"-clamp": 1, "-blendu": 1, "-blendv": 1, "-cc": 1, "-type": 1, "-colorspace": 1,
}

func cutWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

// parseMap reads options and a file name, which may hold spaces. Some exporters put options last.
func parseMap(text string) *textureMap {
	m := &textureMap{scale: math3d.V2(1, 1), bumpScale: 1}
	for text != "" {
		word, rest := cutWord(text)
		option := strings.ToLower(word)
		if optionSizes[option] == 0 {
			m.ref, text = m.ref+text[:len(text)-len(rest)], rest
			continue
		}
		var arguments []string
		for text = rest; len(arguments) < optionSizes[option]; text = rest {
			word, rest = cutWord(text)
			if _, err := scan.ParseFloat([]byte(word)); err != nil && len(arguments) > 0 {
				break
			}
			arguments = append(arguments, word)
		}
		m.set(option, arguments)
	}
	m.ref = strings.TrimSpace(m.ref)
	return m
}

func (m *textureMap) set(option string, arguments []string) {
	numbers := func(targets ...*float32) {
		for i, word := range arguments[:min(len(arguments), len(targets))] {
			if v, err := parseValue(word); err == nil {
				*targets[i] = v[0]
			}
		}
	}
	switch option {
	case "-o":
		numbers(&m.offset.X, &m.offset.Y)
	case "-s":
		numbers(&m.scale.X, &m.scale.Y)
	case "-bm":
		numbers(&m.bumpScale)
	case "-clamp":
		m.clamp = strings.EqualFold(arguments[0], "on")
	case "-imfchan":
		m.channel = strings.ToLower(arguments[0])
	}
}

// startImages has the material's images decoded in the background.
func (d *description) startImages(src *source.Source) {
	for _, key := range slices.Sorted(maps.Keys(d.maps)) {
		m := d.maps[key]
		m.image = src.ImageFile(d.file, m.imageRef(src, d.file))
	}
}

// imageRef returns the name of the map's image. Unless a file is called so, quotes and a comment are
// no part of it.
func (m *textureMap) imageRef(src *source.Source, library string) string {
	if _, err := src.Find(library, m.ref); err != nil {
		return unquote(trailingComment.ReplaceAllString(m.ref, ""))
	}
	return m.ref
}
