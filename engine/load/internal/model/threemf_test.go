package model_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/threemf"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var threemfFormat = Format{Name: "file.3mf", Load: threemf.Load}

// zipped returns an archive of names and contents.
func zipped(method uint16, entries ...string) string {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for ; len(entries) > 0; entries = entries[2:] {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: entries[0], Method: method})
		_, _ = entry.Write([]byte(entries[1]))
	}
	_ = w.Close()
	return data.String()
}

func pack(model string, others ...string) string {
	return zipped(zip.Deflate, append([]string{"3D/3dmodel.model", model}, others...)...)
}

func document(attributes, resources, build string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><model ` + attributes + `><resources>` + resources + `</resources><build>` + build + `</build></model>`
}

// triangles returns an object with a copy of one triangle for each of the sets of attributes.
func triangles(object string, each ...string) string {
	text := `<object ` + object + `><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/></vertices><triangles>`
	for _, attributes := range each {
		text += `<triangle v1="0" v2="1" v3="2" ` + attributes + `/>`
	}
	return text + `</triangles></mesh></object>`
}

const item, shape = `<item objectid="1"/>`, "{0 0 0}{1 0 0}{0 2 0}"

var plain = document("", triangles(`id="1"`, ""), item)

// placed spells out each mesh's name, and where its vertices are in the world.
func placed(r Result) (text string) {
	for _, n := range r.Nodes() {
		text += n.Name
		for _, p := range n.Mesh().Primitives[0].Positions {
			text += fmt.Sprintf("%.4g", n.WorldMatrix().Point(p).Add(math3d.Vec3{}))
		}
		text += ";"
	}
	return text
}

func TestUnitsBecomeMillimeters(t *testing.T) {
	for unit, want := range map[string]float32{"micron": 0.001, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1000} {
		r := threemfFormat.Read(t, pack(document(`unit="`+unit+`"`, triangles(`id="1"`, ""), `<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 3"/>`)))
		Equal(t, r.Scene.Bounds().Max, math3d.V3(1, 2, 3).Scale(want))
		Equal(t, r.Scene.Up, math3d.V3(0, 0, 1))
	}
}

// assembly turns a triangle by a right angle about Z, and takes another from a part in centimeters.
var assembly = []string{
	"_rels/.rels", `<Relationships><Relationship Target="/a.png" Type="x/thumbnail"/><Relationship Target="/3d/My%20Model.model" Type="x/3dmodel"/></Relationships>`,
	"3D/My Model.model", document(`xmlns:q="x/production/2015/06" requiredextensions="q"`, triangles(`id="1" name="bolt &amp; nut"`, "")+
		`<object id="2" name="pair"><components><component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/>`+
		`<component q:path="/3D/Objects/o.model" objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 1"/></components></object>`,
		`<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 0"/><item objectid="1"/>`),
	`3D\Objects\o.model`, document(`unit="centimeter"`, triangles(`id="1"`, ""), ""),
}

func TestComponents(t *testing.T) {
	r := threemfFormat.Read(t, zipped(zip.Deflate, assembly...))
	Equal(t, placed(r), "bolt & nut{10 0 0}{10 2 0}{6 0 0};pair{0 0 2}{20 0 2}{0 40 2};bolt & nut"+shape+";")
	Equal(t, r.Nodes()[0].Mesh(), r.Nodes()[2].Mesh())
	Equal(t, len(r.Warnings), 0)
}

func TestSlicersFiles(t *testing.T) {
	data, err := os.ReadFile("testdata/prusaslicer.3mf")
	if err != nil {
		t.Fatal(err)
	}
	r := threemfFormat.Read(t, string(data))
	Equal(t, len(r.Nodes()), 2)
	for _, n := range r.Nodes() {
		if size := n.Bounds().Size(); n.Name != "wedge.obj" || size.Sub(math3d.V3(10, 20, 30)).Len() > 1e-3 {
			t.Errorf("%s measures %v", n.Name, size)
		}
	}
	r = threemfFormat.Read(t, pack(
		document("", triangles(`id="1"`, "")+`<object id="2"><components><component objectid="1"/></components></object>`, `<item objectid="2"/>`),
		"Metadata/model_settings.config", `<config><object id="2"><metadata key="extruder" value="1"/><metadata key="name" value="whole"/>
			<part id="1"><metadata key="name" value="piece"/></part></object><plate><metadata key="name" value="plate"/></plate></config>`))
	Equal(t, r.Nodes()[0].Parent().Name+"/"+r.Nodes()[0].Name, "whole/piece")
}

func TestEveryWayToWriteTheXML(t *testing.T) {
	for _, edits := range [][]string{
		{}, {`"`, `'`}, {`z="0"/>`, `z="0"></vertex>`}, {`x="1"`, "x = \" +1.0e+000 \"\r\n"}, {`x="1"`, `x="&#49;"`}, {`y="2"`, `y="2,0"`},
		{`y="2"`, `y=2`, `v3="2"`, `v3=2`},
		{"<?xml", "\ufeff<?xml"}, {"UTF-8", "utf-16"}, {"<vertex", "<!-- <vertex x=\"7\"/> -->\n\t<c:vertex"}, {"<triangle ", `<triangle s:paint="/>" `},
		{"<resources>", `<metadata name="a">R&D</metadata><resources><s:slicestack><s:vertices><s:vertex x="1" y="1"/></s:vertices></s:slicestack>`},
	} {
		threemfFormat.Read(t, pack(strings.NewReplacer(edits...).Replace(plain))).Want(t, "file: "+shape)
	}
	for written, name := range map[string]string{"a &amp; &#98;": "a & b", "nuts&notes": "nuts&notes", "it's <3>": "it's <3>"} {
		threemfFormat.Read(t, pack(strings.Replace(plain, `id="1">`, `id="1" name="`+written+`">`, 1))).Want(t, name+": "+shape)
	}
	// Lists that are longer than any buffer read the same in either kind of quotes.
	long := threemfTerrain(40)
	Equal(t, threemfFormat.Read(t, pack(long)).Shape(), threemfFormat.Read(t, pack(strings.ReplaceAll(long, `"`, `'`))).Shape())
}

const properties = `<basematerials id="10"><base name="red" displaycolor="#FF000000"/><base name="glass" displaycolor="#0000ff33"/></basematerials>
	<m:colorgroup id="11"><m:color color="#00FF00"/><m:color color="#80808010"/></m:colorgroup>
	<m:texture2d id="12" path="/3D/t.png" tilestyleu="mirror" tilestylev="none" filter="nearest"/>
	<m:texture2dgroup id="13" texid="12"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0.25"/></m:texture2dgroup>
	<m:compositematerials id="14" matid="10" matindices="1 0"><m:composite values="0.1 0.3"/></m:compositematerials>`

func picture() string {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 3, 1)))
	return data.String()
}

func TestProperties(t *testing.T) {
	const gray, green = "{0.216 0.216 0.216 1}", "{0 1 0 1}"
	for _, c := range [][3]string{
		{``, ``, "{0.6 0.6 0.6 1}"},
		{`pid="10" pindex="0"`, ``, "red{1 0 0 1}"},
		{`pid="10" pindex="0"`, `p1="1"`, "glass{0 0 1 0.2} blended"},
		{`pid="11" pindex="1"`, ``, gray},
		{`pid="10" pindex="0"`, `pid="11" p1="0" p2="1" p3="0"`, "{1 1 1 1}" + green + gray + green},
		{``, `pid="11" p1="0" p2="1"`, "{1 1 1 1}" + green + green + green},
		{``, `pid="13" p1="0" p2="1" p3="1"`, "{1 1 1 1}{0 1}{1 0.75}{1 0.75}"},
		{`pid="14" pindex="0"`, ``, "{0.75 0 0.25 1}"},
	} {
		r := threemfFormat.Read(t, pack(document("", properties+triangles(`id="1" `+c[0], c[1]), item), "3D/T.png", picture()))
		r.Want(t, "file: "+shape)
		p := r.Primitives()[0]
		got := fmt.Sprintf("%s%.3g", p.Material.Name, p.Material.BaseColor) + AtCorners(p, p.Colors) + AtCorners(p, p.UVs[0])
		if p.Material.AlphaMode == render.Blend {
			got += " blended"
		}
		Equal(t, got, c[2])
		if x := p.Material.BaseColorMap.Texture; (x != nil) != (p.UVs[0] != nil) ||
			x != nil && (x.Image.Bounds().Dx() != 3 || x.WrapU != render.Mirror || x.WrapV != render.Clamp || x.MagFilter != render.Nearest) {
			t.Errorf("%s: the texture is %+v", c[1], x)
		}
	}
}

func TestAssemblyColorsWhatIsUnpainted(t *testing.T) {
	r := threemfFormat.Read(t, pack(document("", properties+triangles(`id="2"`, "", `pid="11" p1="0"`)+
		`<object id="1" pid="10" pindex="0"><components><component objectid="2"/></components></object>`, item+`<item objectid="2"/>`),
		"3D/t.png", picture()))
	var got string
	for _, p := range r.Primitives() {
		got += fmt.Sprint(p.Material.BaseColor, len(p.Colors), ";")
	}
	Equal(t, got, "{1 0 0 1} 0;{1 1 1 1} 3;{0.6 0.6 0.6 1} 0;{1 1 1 1} 3;")
}

func TestWhatCanBeDoneWithoutIsAWarning(t *testing.T) {
	layers := `<m:multiproperties id="15" pids="10 11"><m:multi pindices="1"/></m:multiproperties>`
	r := threemfFormat.Read(t, pack(document(`requiredextensions="b" xmlns:b="x/beamlattice"`,
		properties+layers+triangles(`id="1"`, `pid="15" p1="0"`, `pid="99" p1="0"`), item)))
	r.Want(t, "file: "+shape+" | "+shape, "x/beamlattice is not supported", "not defined", `"/3D/t.png" is left out: the package has no such part`)
	Equal(t, r.Primitives()[0].Colors[0], render.RGB(0, 1, 0))
	beams := `<object id="1"><mesh><vertices/><b:beamlattice/></mesh></object>`
	threemfFormat.Refuses(t, source.Limits{}, pack(document("", beams, item)), "beam lattices is not supported")
}

// doubling returns objects that each hold the one before twice.
func doubling(levels int) string {
	objects := triangles(`id="0"`, "")
	for i := range levels {
		objects += fmt.Sprintf(`<object id="%d"><components><component objectid="%d"/><component objectid="%[2]d"/></components></object>`, i+1, i)
	}
	return pack(document("", objects, fmt.Sprintf(`<item objectid="%d"/>`, levels)))
}

func Test3MFRefusals(t *testing.T) {
	edited := func(edits ...string) string { return pack(strings.NewReplacer(edits...).Replace(plain)) }
	for want, data := range map[string]string{
		"cut short or broken":                     pack(plain)[:100],
		"without a 3MF model":                     zipped(zip.Deflate, "model.obj", "v 0 0 0"),
		"checksum":                                strings.Replace(zipped(zip.Store, "3D/3dmodel.model", plain), `y="2"`, `y="3"`, 1),
		"the XML is cut short":                    edited("</model>", ""),
		"the XML is broken":                       edited("<build>", "<<"),
		"invalid UTF-8":                           edited(`id="1">`, "id=\"1\" name=\"gr\xfcn\">"),
		"no items":                                edited(item, ""),
		"no geometry":                             pack(document("", triangles(`id="1"`), item)),
		"has no object 2":                         edited(`objectid="1"`, `objectid="2"`),
		"/etc/hosts: the package has no":          edited(`<item`, `<item p:path="/etc/hosts"`),
		"object 1: there is no vertex 3":          edited(`v3="2"`, `v3="3"`),
		"object 1: there is no vertex -1":         edited(`v3="2"`, `v3="-4"`),
		`y of a <vertex>: "two" is not a number`:  edited(`y="2"`, `y="two"`),
		"v3 of a <triangle>: a number is missing": edited(`v3="2"`, ``),
		`"mile" is not micron`:                    edited(`<model`, `<model unit="mile"`),
		"3 numbers, not 12":                       edited(`<item`, `<item transform="1 2 3"`),
		`"red" is not #RRGGBB`:                    edited(`<object`, `<colorgroup id="5"><color color="red"/></colorgroup><object`),
		"component of itself":                     edited(`</mesh>`, `</mesh><components><component objectid="1"/></components>`),
		"Limits.Nodes":                            doubling(90),
	} {
		threemfFormat.Refuses(t, source.Limits{}, data, want)
	}
	threemfFormat.Refuses(t, source.Limits{Triangles: 15}, doubling(4), "Limits.Triangles")
	threemfFormat.Refuses(t, source.Limits{Nesting: 4}, doubling(4), "Limits.Nesting")
	bomb := pack(strings.Replace(plain, "<build>", "<!--"+strings.Repeat(" ", 34<<20)+"--><build>", 1))
	threemfFormat.Refuses(t, source.Limits{Expansion: 20}, bomb, "Limits.Expansion")
	threemfFormat.Refuses(t, source.Limits{FileBytes: 1 << 20}, bomb, "Limits.FileBytes")
	threemfFormat.Refuses(t, source.Limits{MemoryBytes: 8 << 20}, bomb, "Limits.MemoryBytes")
}

func Test3MFStopsAnywhere(t *testing.T) {
	threemfFormat.StopsAnywhere(t, zipped(zip.Deflate, assembly...))
}

// Fuzz3MF varies a package's bytes if they start as one, and otherwise its model.
func Fuzz3MF(f *testing.F) {
	f.Add(zipped(zip.Store, assembly...))
	f.Add(assembly[3])
	f.Add(document("", properties+`<multiproperties id="15" pids="10 13"><multi pindices="0 1"/></multiproperties>`+
		triangles(`id="1" pid="14"`, "", `pid="13" p1="0" p2="1" p3="1"`, `pid="11" p1="1"`, `pid="15" p1="0"`, `paint_color="0C48946"`), item))
	image := picture()
	f.Fuzz(func(t *testing.T, data string) {
		if !strings.HasPrefix(data, "PK") {
			data = zipped(zip.Store, "3D/3dmodel.model", data, assembly[4], assembly[5], "3D/t.png", image, "Metadata/model_settings.config", data)
		}
		threemfFormat.Fuzz(t, data)
	})
}

func threemfTerrain(side int) string {
	var text strings.Builder
	points, squares := Terrain(side)
	for _, p := range points {
		fmt.Fprintf(&text, "     <vertex x=\"%g\" y=\"%g\" z=\"%g\"/>\n", p[0], p[1], p[2])
	}
	text.WriteString("</vertices><triangles>")
	for _, s := range squares {
		fmt.Fprintf(&text, "     <triangle v1=\"%d\" v2=\"%d\" v3=\"%d\"/>\n     <triangle v1=\"%[1]d\" v2=\"%[3]d\" v3=\"%d\"/>\n", s[0], s[1], s[2], s[3])
	}
	return document("", `<object id="1"><mesh><vertices>`+text.String()+`</triangles></mesh></object>`, item)
}

func Benchmark3MF(b *testing.B) { threemfFormat.Benchmark(b, pack(threemfTerrain(500))) }
