// Package threemf reads 3MF packages: the core specification, the colors and textures of the
// materials extension, the production extension's objects in other parts, and slicers' projects.
package threemf

import (
	"cmp"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/archive"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
)

// bytesPerNode is about what the engine keeps for a node, and this reader for an object.
const bytesPerNode = 1024

// A loader is the state of one load.
type loader struct {
	src     *source.Source
	archive *archive.Archive
	parts   map[string]*part // by folded name
	palette palette
	project project

	ignored   string // the first extension that was
	splinters int64  // the triangles that paint has made
}

// A part is one model file in the package.
type part struct {
	name        string
	millimeters float32 // in its unit
	objects     map[uint32]*object
	build       []reference
}

// An object is a mesh, or an assembly of other objects.
type object struct {
	name       string
	material   uint32 // of triangles that name none
	geometry   *model.Model
	gradients  bool        // some triangle has corners of different colors
	shape      *shape      // takes the place of the geometry
	origin     math3d.Vec3 // of the shape
	components []reference

	// What one instance amounts to, with all below it.
	triangles, nodes, depth int64
	measuring, measured     bool
}

// A reference places an object: it is a component, or an item of the build.
type reference struct {
	part      string
	id        uint32
	transform math3d.Mat4
	object    *object // once it has been found
	// A slicer gives these to a component, and not to its object.
	name     string
	material uint32
}

// Load reads a 3MF file. Its scene is in millimeters, whatever unit the file has.
func Load(src *source.Source, f *source.File) *engine.Scene {
	l := &loader{src: src, archive: archive.Open(src, f, "3MF"), parts: map[string]*part{}, palette: newPalette()}
	l.readProject()
	name := l.rootName()
	if !l.archive.Has(name) {
		fail.With("the file is a zip archive without a 3MF model (%s): if it holds another kind of model, unpack it", name)
	}
	root := l.part(name)
	l.project.apply(root)
	if len(root.build) == 0 {
		fail.With("the file has no geometry: its build has no items")
	}
	// Objects can be used many times, so nothing is made until the whole is known to be within limits.
	build := &object{components: root.build}
	if l.measure(build, root, 0); build.triangles == 0 {
		if l.ignored != "" {
			fail.With("the file has no triangles, and the 3MF extension %s is not supported", l.ignored)
		}
		fail.With("the file has no geometry")
	}
	src.Reserve(build.nodes * bytesPerNode)
	l.palette.awaitTextures(src)

	scene := engine.NewScene()
	scene.Up = math3d.V3(0, 0, 1)
	for _, item := range build.components {
		item.transform = scaling(root.millimeters).Mul(item.transform)
		l.place(scene.Root(), item, model.Name(f.Name), l.project.filament(1))
	}
	return scene
}

func scaling(factor float32) math3d.Mat4 { return math3d.Scaling(math3d.V3(factor, factor, factor)) }

// rootName returns that of the model that the package's relationships point to.
func (l *loader) rootName() string {
	const relationships = "_rels/.rels"
	defer fail.In(relationships)
	name := "3D/3dmodel.model"
	if l.archive.Has(relationships) {
		l.readXML(relationships, func(t *tag) {
			if t.is("Relationship") && strings.HasSuffix(t.text("Type"), "/3dmodel") {
				name = t.text("Target")
			}
		})
	}
	return name
}

// part reads the named part, once.
func (l *loader) part(name string) *part {
	if l.parts[archive.Fold(name)] == nil {
		l.parts[archive.Fold(name)] = l.readPart(name)
	}
	return l.parts[archive.Fold(name)]
}

// measure finds the components of an object of the part in, and counts what it amounts to.
func (l *loader) measure(o *object, in *part, depth int64) {
	limits := &l.src.Limits
	if fail.On(l.src.Err(), limits.CheckNesting(depth+o.depth)); o.measured {
		return
	}
	if o.measuring {
		fail.With("an object is a component of itself")
	}
	o.measuring = true
	for i := range o.components {
		c := &o.components[i]
		p := l.part(cmp.Or(c.part, in.name))
		if c.object = p.objects[c.id]; c.object == nil {
			fail.With("%s has no object %d", p.name, c.id)
		}
		c.transform = c.transform.Mul(scaling(p.millimeters / in.millimeters))
		l.measure(c.object, p, depth+1)
		o.triangles, o.nodes, o.depth = o.triangles+c.object.triangles, o.nodes+c.object.nodes+1, max(o.depth, c.object.depth+1)
		fail.On(limits.CheckTriangles(o.triangles), limits.CheckNodes(o.nodes))
	}
	o.measured = true
}

// place adds an instance of an object. Without a name or a material, it takes its parent's.
func (l *loader) place(parent *engine.Node, ref reference, name string, material uint32) {
	o := ref.object
	name, material = cmp.Or(o.name, ref.name, name), cmp.Or(o.material, ref.material, material)
	if o.shape == nil && len(o.geometry.Faces.Corners) > 0 {
		mesh, origin := o.geometry.Mesh(l.palette.materials)
		for _, p := range mesh.Primitives {
			p.MixColorsInSRGB = o.gradients
		}
		o.shape, o.origin, o.geometry = l.newShape(mesh, name, material), origin, nil
	}
	node := engine.NewNode(name, nil)
	node.SetMatrix(ref.transform.Mul(math3d.Translation(o.origin)))
	if fail.On(l.src.Err(), parent.Add(node)); o.shape != nil {
		l.show(node, o.shape, material)
	}
	for _, component := range o.components {
		component.transform = math3d.Translation(o.origin.Scale(-1)).Mul(component.transform)
		l.place(node, component, name, material)
	}
}

// ignore warns of an extension.
func (l *loader) ignore(extension string) {
	l.ignored = cmp.Or(l.ignored, extension)
	l.src.Warn("the 3MF extension %s is not supported, and is ignored", extension)
}
