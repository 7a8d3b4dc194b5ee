package load_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// package3MF returns a 3MF file that builds the objects with the given IDs, and has other parts by their names.
func package3MF(resources string, others map[string]string, items ...int) []byte {
	model := "<model><resources>" + resources + "</resources><build>"
	for _, id := range items {
		model += fmt.Sprintf(`<item objectid="%d"/>`, id)
	}
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	add := func(name, text string) { // memory has no write errors
		entry, _ := w.Create(name)
		_, _ = entry.Write([]byte(text))
	}
	add("3D/3dmodel.model", model+"</build></model>")
	for name, text := range others {
		add(name, text)
	}
	_ = w.Close()
	return data.Bytes()
}

func open3MF(t *testing.T, data []byte, warnings ...string) *engine.Scene {
	t.Helper()
	scene, err := load.Options{}.Bytes(t.Context(), "a.3mf", data)
	if err != nil {
		t.Fatal(err)
	}
	wantWarnings(t, scene, warnings...)
	return scene
}

// sheets returns an object with a triangle (0, 0), (8, 0), (0, 8) for each set of attributes, 10 apart along X.
func sheets(id int, each ...string) string {
	var vertices, triangles string
	for i, attributes := range each {
		vertices += fmt.Sprintf(`<vertex x="%d" y="0" z="0"/><vertex x="%d" y="0" z="0"/><vertex x="%[1]d" y="8" z="0"/>`, 10*i, 10*i+8)
		triangles += fmt.Sprintf(`<triangle v1="%d" v2="%d" v3="%d" %s/>`, 3*i, 3*i+1, 3*i+2, attributes)
	}
	return fmt.Sprintf(`<object id="%d"><mesh><vertices>%s</vertices><triangles>%s</triangles></mesh></object>`, id, vertices, triangles)
}

// wantColors looks down on a scene without light. Places are x and y, and an empty color is nothing.
func wantColors(t *testing.T, what string, scene *engine.Scene, want map[[2]float32]string) {
	t.Helper()
	r, img := engine.Renderer{Options: render.Options{Shading: render.Unlit, Background: render.Solid, Samples: 1}}, image.NewNRGBA(image.Rect(0, 0, 1, 1))
	for at, hex := range want {
		if err := r.Render(t.Context(), img, scene, engine.Camera{Position: math3d.V3(at[0], at[1], 9), OrthoHeight: 0.01}); err != nil {
			t.Fatal(err)
		}
		pixel := make([]byte, 4)
		if hex != "" {
			_, _ = fmt.Sscanf(hex+"FF", "%x", &pixel) // a wrong one fails below
		}
		if levelsApart(img.Pix, pixel) > 1 {
			t.Errorf("%s: the color at %v is %X, want %s", what, at, img.Pix, hex)
		}
	}
}

const first, second, third, fourth = "D02010", "20B040", "1030E0", "F0C000"

var bambuFilaments = fmt.Sprintf("\ufeff"+`{"extruder_colour":["#018001"],"filament_colour":["#%s","#%s00","#%s","#%s"]}`, first, second, third, fourth)

func TestBambuProjects(t *testing.T) {
	var components, parts string
	for i, part := range []string{ // all are one mesh, as copies are
		`subtype="normal_part">`, `subtype="modifier_part">`, `subtype="normal_part"><metadata key="extruder" value="2"/>`,
		`subtype="negative_part">`, `subtype="support_blocker">`, `subtype="support_enforcer">`,
		`subtype="normal_part"><mesh_stat/><metadata key="extruder" value="9"/>`,
	} {
		components += fmt.Sprintf(`<component objectid="1" transform="1 0 0 0 1 0 0 0 1 0 %d 0"/>`, 10*i)
		parts += `<part id="1" ` + part + `</part>`
	}
	scene := open3MF(t, package3MF(sheets(1, "", `paint_color="0C"`)+`<object id="2"><components>`+components+`</components></object>`, map[string]string{
		"Metadata/project_settings.config": bambuFilaments,
		"Metadata/model_settings.config": `<config><object id="2">` + parts + `<metadata key="extruder" value="4"/></object>
			<plate><metadata key="extruder" value="1"/></plate></config>`,
	}, 2))
	wantEqual(t, "triangles", scene.Counts().Triangles, 6)
	wantColors(t, "parts", scene, map[[2]float32]string{
		{1, 1}: fourth, {11, 1}: third, {1, 11}: "", {1, 21}: second, {11, 21}: third, {1, 31}: "", {1, 41}: "", {1, 51}: "", {1, 61}: first,
	})
}

func TestPrusaProjects(t *testing.T) {
	var volumes string
	for i, entry := range []string{
		`"volume_type" value="ModelPart"`, `"extruder" value="3"`, `"volume_type" value="ParameterModifier"`, `"volume_type" value="NegativeVolume"`,
		`"volume_type" value="SupportBlocker"`, `"volume_type" value="SupportEnforcer"`, `"modifier" value="1"`, `"extruder" value="0"`,
	} {
		volumes += fmt.Sprintf(`<volume firstid="%d" lastid="%[1]d"><metadata type="volume" key=%s/><mesh/></volume>`, i, entry)
	}
	scene := open3MF(t, package3MF(sheets(1, "", "", "", "", "", "", "", `slic3rpe:mmu_segmentation="4"`), map[string]string{
		"Metadata/Slic3r_PE.config": "; default_filament_colour = #000000\r\n" + `; extruder_colour = "";"#` + second + `";""` +
			"\r\n; filament_colour = #" + first + ";#FFFFFF;#" + third + "\r\n",
		"Metadata/Slic3r_PE_model.config": `<config><object id="1"><metadata type="object" key="extruder" value="2"/>` + volumes + `</object></config>`,
	}, 1))
	wantEqual(t, "triangles", scene.Counts().Triangles, 3)
	wantColors(t, "volumes", scene, map[[2]float32]string{{1, 1}: second, {11, 1}: third, {21, 1}: "", {71, 1}: first})
}

func TestPaintSplitsTriangles(t *testing.T) {
	for code, want := range map[string]map[[2]float32]string{
		"481":      {{4, 1}: first, {1, 4}: second},                                // from corner 0
		"485":      {{1, 6}: first, {1, 2}: second},                                // from corner 1
		"489":      {{2, 1}: first, {6, 1}: second},                                // from corner 2
		"480C2":    {{1, 1}: first, {4, 1}: second, {1, 6}: third},                 // two sides
		"480C6":    {{6, 1}: first, {3, 4}: second, {1, 2}: third},                 // two sides, from corner 1
		"480C1C3":  {{1, 1}: first, {6, 1}: second, {1, 6}: third, {3, 3}: fourth}, // three sides
		"80C10003": {{2, 1}: second, {1, 2}: third, {3, 3}: first},                 // the first of four pieces again
	} {
		for _, attribute := range []string{"paint_color", "slic3rpe:mmu_segmentation"} {
			file := package3MF(sheets(1, attribute+`="`+code+`"`), map[string]string{"Metadata/project_settings.config": bambuFilaments}, 1)
			wantColors(t, code, open3MF(t, file), want)
		}
	}
	var colors []string
	for i := range 40 {
		colors = append(colors, fmt.Sprintf(`"#%02X0000"`, 5*(i+1)))
	}
	many := package3MF(sheets(1, `paint_color="EC"`, `paint_color="EFC"`, `mmu_segmentation="08EC"`, `paint_color="8x3"`),
		map[string]string{"Metadata/project_settings.config": `{"filament_colour":[` + strings.Join(colors, ",") + `]}`}, 1)
	wantColors(t, "filaments 17, 32 and 25", open3MF(t, many, "paint on some triangles is broken"),
		map[[2]float32]string{{1, 1}: "550000", {11, 1}: "A00000", {21, 1}: "7D0000", {31, 1}: "050000"})
}

func randomPaint(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(4) == 0 {
		return [...]string{"0", "4", "8", "0C"}[random.IntN(4)]
	}
	sides, code := 1+random.IntN(3), ""
	for range sides + 1 {
		code += randomPaint(random, depth-1)
	}
	return fmt.Sprintf("%s%X", code, sides+4*(random.IntN(3)*min(3-sides, 1)))
}

func TestAPaintedSolidStaysClosed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		text := `<object id="1"><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="6" y="0" z="0"/><vertex x="0" y="5" z="0"/><vertex x="0" y="0" z="7"/></vertices><triangles>`
		for _, c := range [][3]int{{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {0, 3, 2}} {
			text += fmt.Sprintf(`<triangle v1="%d" v2="%d" v3="%d" paint_color="%s"/>`, c[0], c[1], c[2], randomPaint(random, 4))
		}
		sides, volume := map[[2]math3d.Vec3]int{}, 0.0
		for _, p := range open3MF(t, package3MF(text+`</triangles></mesh></object>`, nil, 1)).Find("a").Mesh().Primitives {
			for i := range p.Len() {
				c := p.Corners(i)
				volume += float64(p.Positions[c[0]].Dot(p.Positions[c[1]].Cross(p.Positions[c[2]]))) / 6
				for k := range c {
					sides[[2]math3d.Vec3{p.Positions[c[k]], p.Positions[c[(k+1)%3]]}]++
				}
			}
		}
		for side, count := range sides {
			if back := sides[[2]math3d.Vec3{side[1], side[0]}]; count != 1 || back != 1 || math.Abs(volume-35) > 1e-3 {
				t.Fatalf("the side %v is run %d times forth and %d back, and the volume is %v", side, count, back, volume)
			}
		}
	}
	deep := package3MF(sheets(1, `paint_color="`+strings.Repeat("3", 5000)+`"`), nil, 1)
	if _, err := (load.Options{Limits: load.Limits{Triangles: 100}}).Bytes(t.Context(), "a.3mf", deep); !errors.Is(err, load.ErrLimit) {
		t.Errorf("pieces past the limit give %v", err)
	}
}

func TestAPartInManyColorsIsNotCopied(t *testing.T) {
	for _, own := range []string{"", `pid="1" p1="0"`} {
		resources, want, items := `<basematerials id="1">`, map[[2]float32]string{}, []int(nil)
		for i := range 20 {
			resources += fmt.Sprintf(`<base displaycolor="#%02X8080"/>`, 10*i)
		}
		resources += `</basematerials>` + sheets(2, "", own)
		for i := range 20 {
			resources += fmt.Sprintf(`<object id="%d" pid="1" pindex="%d"><components><component objectid="2" transform="1 0 0 0 1 0 0 0 1 0 %d 0"/></components></object>`, i+3, i, 10*i)
			items, want[[2]float32{1, float32(10*i + 1)}] = append(items, i+3), fmt.Sprintf("%02X8080", 10*i)
			if own != "" {
				want[[2]float32{11, float32(10*i + 1)}] = "008080"
			}
		}
		scene, meshes := open3MF(t, package3MF(resources, nil, items...)), map[*render.Mesh]int{}
		wantColors(t, own, scene, want)
		for n := range scene.Root().All() {
			meshes[n.Mesh()]++
		}
		if len(meshes) > 4 || scene.Counts().Triangles != 40 { // nodes without a mesh count as one
			t.Errorf("there are %d meshes, and %d triangles in all", len(meshes), scene.Counts().Triangles)
		}
	}
}

func TestGradientsAndLayers(t *testing.T) {
	const groups = `<basematerials id="1"><base displaycolor="#FF0000"/></basematerials>
		<colorgroup id="2"><color color="#000000"/><color color="#FFFFFF"/><color color="#0000FF40"/><color color="#00FF0000"/><color color="#FF8000"/></colorgroup>
		<texture2d id="3" path="/a.png" tilestyleu="none" tilestylev="none" filter="nearest"/>
		<texture2dgroup id="4" texid="3"><tex2coord u="0" v="0"/><tex2coord u="2" v="0"/><tex2coord u="0" v="2"/></texture2dgroup>`
	for _, c := range []struct {
		layers  string
		corners [3]string
		want    map[[2]float32]string
	}{
		{`pids="2"`, [3]string{"0", "1", "0"}, map[[2]float32]string{{4, 1}: "808080", {2, 1}: "404040"}},
		{`pids="1 2"`, [3]string{"0 2", "0 2", "0 2"}, map[[2]float32]string{{1, 1}: "E00089"}},
		{`pids="1 2"`, [3]string{"0 3", "0 3", "0 3"}, map[[2]float32]string{{1, 1}: "FF0000"}},
		{`pids="1 4"`, [3]string{"0 0", "0 1", "0 2"}, map[[2]float32]string{{1, 1}: "FF8989", {6, 1}: "FF0000"}}, // a decal ends
		{`pids="2 4"`, [3]string{"0 0", "0 1", "0 2"}, map[[2]float32]string{{1, 1}: "898989", {1, 6}: "000000"}},
		{`pids="4 2" blendmethods="multiply"`, [3]string{"0 4", "1 4", "2 4"}, map[[2]float32]string{{1, 1}: "FF8000"}},
		{`pids="4 2" blendmethods="multiply"`, [3]string{"0 0", "1 1", "2 0"}, map[[2]float32]string{{4, 1}: "808080"}},
		{`pids="4 2"`, [3]string{"0 2", "1 2", "2 2"}, map[[2]float32]string{{1, 1}: "E0E0FF"}},
	} {
		layers := fmt.Sprintf(`<multiproperties id="5" %s><multi pindices="%s"/><multi pindices="%s"/><multi pindices="%s"/></multiproperties>`, c.layers, c.corners[0], c.corners[1], c.corners[2])
		file := package3MF(groups+layers+sheets(9, `pid="5" p1="0" p2="1" p3="2"`), map[string]string{"a.png": string(pngOf(color.NRGBA{255, 255, 255, 0x40}))}, 9)
		wantColors(t, fmt.Sprint(c.layers, c.corners), open3MF(t, file), c.want)
	}
}
