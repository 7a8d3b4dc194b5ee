package threemf

import (
	"cmp"
	"strings"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/math3d"
)

// bytesPerEntity is about what a component, an item or a property takes, besides its text.
const bytesPerEntity = 512

var millimetersIn = map[string]float32{
	"": 1, "micron": 0.001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1000,
}

// A partReader is the state of a model part at the current tag.
type partReader struct {
	*loader
	*part
	groups   map[uint32]*group
	textures map[uint32]*texture
	group    *group // that is being read
	isRoot   bool

	object        *object // that is being read
	objectID      uint32
	defaultGroup  uint32
	face          model.Face
	corners       [3][3]uint32 // room for the face's positions, colors and UVs
	highestVertex uint32
	triangle      uint32          // the number of the next one
	volumes       []*settings     // that do not end before it
	midpoints     map[side]uint32 // the vertices that paint has added
}

func (l *loader) readPart(name string) *part {
	defer fail.In(name)
	r := &partReader{
		loader: l, part: &part{name: name, millimeters: 1, objects: map[uint32]*object{}},
		groups: map[uint32]*group{}, textures: map[uint32]*texture{}, group: new(group), isRoot: len(l.parts) == 0,
	}
	err := fail.Try(func() { l.readXML(name, r.visit) })
	if err != nil && r.object != nil {
		fail.With("object %d: %w", r.objectID, err)
	}
	return fail.Or(r.part, err)
}

func (r *partReader) visit(t *tag) {
	switch o := r.object; {
	case t.end && o != nil && string(t.name) == "object":
		r.endObject()
	case t.end:
	case t.is("vertex") && o != nil:
		o.geometry.AddPosition(t.number("x"), t.number("y"), t.number("z"))
	case t.is("triangle") && o != nil:
		r.addTriangle(t)
	case t.is("beamlattice") && r.ignored == "":
		r.ignore("for beam lattices")
	case t.is("model"):
		r.readRoot(t)
	case t.is("object") && o != nil:
		fail.With("it holds object %d", t.index("id"))
	case t.is("object"):
		r.src.Reserve(bytesPerNode + int64(len(t.value("name"))))
		r.startObject(t)
	case t.is("component") && o != nil:
		o.components = append(o.components, r.readReference(t))
	case t.is("item"):
		r.build = append(r.build, r.readReference(t))
	default:
		r.readResource(t)
	}
}

func (r *partReader) readRoot(t *tag) {
	if r.millimeters = millimetersIn[strings.ToLower(t.text("unit"))]; r.millimeters == 0 {
		t.fail("unit", "%.40q is not micron, millimeter, centimeter, inch, foot or meter", t.value("unit"))
	}
	// A printer must refuse what it does not know, but a viewer can still show the meshes.
	prefixes := strings.Fields(t.text("requiredextensions"))
	for _, prefix := range prefixes[:min(len(prefixes), 16)] {
		if uri := t.text(prefix); !strings.Contains(uri, "/material/") && !strings.Contains(uri, "/production/") {
			r.ignore(cmp.Or(uri, prefix))
		}
	}
}

func (r *partReader) readReference(t *tag) reference {
	r.src.Reserve(bytesPerEntity + int64(len(t.value("path"))))
	ref := reference{part: t.text("path"), id: model.Index(t.number("objectid")), transform: math3d.Identity()}
	numbers := t.numbers("transform")
	if len(numbers) != 0 && len(numbers) != 12 {
		t.fail("transform", "it has %d numbers, not 12", len(numbers))
	}
	// The file's four rows of three multiply row vectors, so they are the matrix's columns.
	for i, v := range numbers {
		ref.transform[i/3*4+i%3] = float32(v)
	}
	if !ref.transform.IsFinite() {
		t.fail("transform", "it is not finite")
	}
	return ref
}

func (r *partReader) startObject(t *tag) {
	r.object = &object{name: t.text("name"), geometry: model.New(r.src, "")}
	r.objectID, r.defaultGroup, r.highestVertex = model.Index(t.number("id")), t.index("pid"), 0
	r.objects[r.objectID], r.triangle, r.volumes, r.midpoints = r.object, 0, nil, map[side]uint32{}
	if r.isRoot {
		r.volumes = r.project.volumesOf(r.objectID)
	}
	if r.defaultGroup == model.None {
		return
	}
	index := t.index("pindex")
	if index == model.None {
		index = 0
	}
	r.object.material = r.palette.whole(r.property(r.defaultGroup, index))
}

func (r *partReader) addTriangle(t *tag) {
	m, f := r.object.geometry, &r.face
	positions, colors, uvs := &r.corners[0], &r.corners[1], &r.corners[2]
	*positions = [3]uint32{model.Index(t.number("v1")), model.Index(t.number("v2")), model.Index(t.number("v3"))}
	r.highestVertex = max(r.highestVertex, positions[0], positions[1], positions[2])
	*f, m.Part.Material = model.Face{Positions: positions[:]}, r.object.material
	if volume := r.nextVolume(); volume != nil {
		if volume.helper {
			return
		}
		m.Part.Material = cmp.Or(m.Part.Material, r.project.filament(volume.filament))
	}
	if len(t.attributes) > len(positions) && r.addPainted(t, *positions, m.Part.Material) {
		return
	}

	if first, groupID := t.index("p1"), t.index("pid"); first != model.None {
		if groupID == model.None {
			groupID = r.defaultGroup
		}
		indices := [3]uint32{first, t.index("p2"), t.index("p3")}
		if indices[1] == model.None || indices[2] == model.None {
			indices = [3]uint32{first, first, first}
		}
		for corner := 2; corner >= 0; corner-- { // the first corner's material counts
			p := r.property(groupID, indices[corner])
			m.Part.Material, colors[corner], uvs[corner] = p.material, p.color, p.uv
		}
		if colors[0] != model.None {
			f.Colors = colors[:]
			r.object.gradients = r.object.gradients || colors[0] != colors[1] || colors[0] != colors[2]
		}
		if uvs[0] != model.None {
			f.UVs = uvs[:]
		}
	}
	m.AddFace(f)
}

// nextVolume moves on by a triangle, and returns the slicer's volume that it belongs to, or nil.
func (r *partReader) nextVolume() *settings {
	number := r.triangle
	for r.triangle++; len(r.volumes) > 0 && r.volumes[0].last < number; {
		r.volumes = r.volumes[1:]
	}
	if len(r.volumes) == 0 || number < r.volumes[0].first {
		return nil
	}
	return r.volumes[0]
}

// checkVertices fails unless the object has those of all its triangles so far.
func (r *partReader) checkVertices() {
	if count := len(r.object.geometry.Positions) - len(r.midpoints); r.triangle > 0 && r.highestVertex >= uint32(count) {
		fail.With("there is no vertex %d: it has %d, counted from 0", int32(r.highestVertex), count)
	}
}

func (r *partReader) endObject() {
	m := r.object.geometry
	r.checkVertices()
	r.closeSeams()
	r.object.triangles = int64(len(m.Faces.Corners) / 3)
	if m.Faces.Colors.Index != nil {
		m.Faces.Colors.Values = r.palette.colors
	}
	if m.Faces.UVs.Index != nil {
		m.Faces.UVs.Values = r.palette.uvs
	}
	r.object = nil
}
