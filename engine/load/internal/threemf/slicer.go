package threemf

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/render"
)

// Slicers keep names, filaments and what is not to be printed beside the model, in files that have no
// specification. Bambu Studio and OrcaSlicer make each piece of an object a component, and call it a
// part. PrusaSlicer joins the pieces in one mesh, and calls each range of its triangles a volume.

// A project is what a slicer's files say.
type project struct {
	filaments []uint32             // their materials. Slicers count them from 1.
	objects   map[uint32]*settings // by their IDs in the root part
}

// settings are those of an object, a part or a volume.
type settings struct {
	name     string
	filament int  // or 0 for that of what it belongs to
	helper   bool // it is a modifier, a support blocker or enforcer, or a negative volume

	parts       map[uint32][]*settings // of an object, by the IDs that its components name, which may repeat
	volumes     []*settings            // of an object
	first, last uint32                 // a volume's triangles
}

// readProject reads the slicer's files, if there are any.
func (l *loader) readProject() {
	l.project.objects = map[uint32]*settings{}
	for _, file := range []struct {
		name string
		read func(name string)
	}{
		{"Metadata/project_settings.config", l.readBambuFilaments},
		{"Metadata/Slic3r_PE.config", l.readPrusaFilaments},
		{"Metadata/model_settings.config", l.readSettings},
		{"Metadata/Slic3r_PE_model.config", l.readSettings},
	} {
		if l.archive.Has(file.name) {
			l.src.Optional("the slicer's "+file.name+" is ignored", func() { file.read(file.name) })
		}
	}
}

func (l *loader) readText(name string) []byte {
	const copies = 16 // that reading it and listing its colors may make
	data := l.archive.ReadAll(name)
	l.src.Reserve(copies * int64(len(data)))
	return scan.Text(data)
}

func (l *loader) readBambuFilaments(name string) {
	var all struct {
		Colors []string `json:"filament_colour"`
	}
	fail.On(json.Unmarshal(l.readText(name), &all))
	l.setFilaments(all.Colors)
}

// readPrusaFilaments reads lines like `; filament_colour = #FF8000;#DB5182`. An extruder's own color,
// where it has one, is what PrusaSlicer shows.
func (l *loader) readPrusaFilaments(name string) {
	text := l.readText(name)
	list := func(key string) []string {
		if line := regexp.MustCompile(`(?:^|[\r\n])[; \t]*` + key + `[ \t]*=([^\r\n]*)`).FindSubmatch(text); line != nil {
			return strings.Split(string(line[1]), ";")
		}
		return nil
	}
	colors := list("filament_colour")
	for i, own := range list("extruder_colour") {
		if i == len(colors) {
			colors = append(colors, own)
		} else if strings.Contains(own, "#") {
			colors[i] = own
		}
	}
	l.setFilaments(colors)
}

// setFilaments makes them opaque, as slicers write an alpha of 0 for what is only translucent.
func (l *loader) setFilaments(colors []string) {
	l.src.Reserve(bytesPerEntity * int64(len(colors)))
	l.project.filaments = make([]uint32, len(colors))
	for i, text := range colors {
		if c, ok := parseColor([]byte(strings.Trim(text, `" `))); ok {
			l.project.filaments[i] = l.palette.solid(render.RGB(c.R, c.G, c.B))
		}
	}
}

// filament returns the material of a filament. As in the slicers, one that is not there is the first.
func (p *project) filament(number int) uint32 {
	switch {
	case number == 0 || len(p.filaments) == 0:
		return unpainted
	case number > len(p.filaments):
		return p.filaments[0]
	}
	return p.filaments[number-1]
}

// helperKinds are the subtypes of parts, and the types of volumes, that are not printed.
var helperKinds = []string{
	"modifier_part", "negative_part", "support_blocker", "support_enforcer",
	"ParameterModifier", "NegativeVolume", "SupportBlocker", "SupportEnforcer",
}

func (l *loader) readSettings(name string) {
	var object, current *settings
	l.readXML(name, func(t *tag) {
		switch element := string(t.name); {
		case t.is("object"):
			object = &settings{parts: map[uint32][]*settings{}}
			current, l.project.objects[t.index("id")] = object, object
		case object == nil:
			return
		case t.is("part"):
			current = &settings{helper: slices.Contains(helperKinds, t.text("subtype"))}
			object.parts[t.index("id")] = append(object.parts[t.index("id")], current)
		case t.is("volume"):
			current = &settings{first: t.index("firstid"), last: t.index("lastid")}
			object.volumes = append(object.volumes, current)
		case t.is("metadata"):
			current.set(t)
		case element == "part" || element == "volume":
			current = object
		case element == "object":
			object = nil
		}
		l.src.Reserve(bytesPerEntity + int64(len(t.value("value"))))
	})
}

func (s *settings) set(t *tag) {
	switch value := t.text("value"); t.text("key") {
	case "name":
		s.name = value
	case "extruder":
		if number := t.index("value"); number != model.None {
			s.filament = int(min(number, 1<<20))
		}
	case "volume_type":
		s.helper = slices.Contains(helperKinds, value)
	case "modifier":
		s.helper = s.helper || value == "1"
	}
}

// volumesOf returns the volumes of an object, in the order of their triangles.
func (p *project) volumesOf(id uint32) []*settings {
	if p.objects[id] == nil {
		return nil
	}
	return slices.SortedStableFunc(slices.Values(p.objects[id].volumes), func(a, b *settings) int { return cmp.Compare(a.first, b.first) })
}

// apply gives the root part's objects and components their names and filaments, and removes the
// components that are helpers. What the model itself says comes first.
func (p *project) apply(root *part) {
	for id, s := range p.objects {
		o := root.objects[id]
		if o == nil {
			continue
		}
		if own := s.parts[id]; len(own) == 1 && len(o.components) == 0 { // the object is its only part
			s.filament = cmp.Or(own[0].filament, s.filament)
		}
		o.name, o.material = cmp.Or(o.name, s.name), cmp.Or(o.material, p.filament(s.filament))
		kept := o.components[:0]
		for _, c := range o.components {
			piece := new(settings)
			if queue := s.parts[c.id]; len(queue) > 0 {
				piece, s.parts[c.id] = queue[0], queue[1:]
			}
			c.name, c.material = piece.name, p.filament(piece.filament)
			if !piece.helper {
				kept = append(kept, c)
			}
		}
		o.components = kept
	}
}
