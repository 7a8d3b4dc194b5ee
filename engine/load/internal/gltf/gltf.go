// Package gltf reads glTF 2.0 files, as JSON or as GLB.
//
// It borrows the document types of github.com/qmuntal/gltf but none of its readers, which trust
// their input. Every index, offset and count is checked where it is used, so a part of a file that
// the chosen scene does not need is neither read nor judged.
package gltf

import (
	"bytes"
	"encoding/json"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/tangent"
	"github.com/facet/facet/render"
)

// A loader is the state of one load.
type loader struct {
	src  *source.Source
	file *source.File
	doc  document
	uris [][]byte // see scanner

	heldExtras    cache[item, []byte] // see scanner
	compactExtras cache[item, json.RawMessage]

	restarts bool // the file declares primitive restart

	input, made int64 // bytes of the files, and of what has been made from them

	files           cache[string, sibling]
	places          cache[int, source.Place] // of the buffers
	buffers, views  cache[int, []byte]
	decodedFloats   cache[accessorUse, []float32]
	decodedIntegers cache[accessorUse, []uint32]
	geometries      cache[string, *geometry]
	meshes          cache[int, *loadedMesh]
	usedMeshes      []int    // in the order that validateScene met them
	renumbering     []uint32 // compact's scratch memory, all zeros between calls

	materials          cache[int, loadedMaterial]
	textureKeys        cache[int, textureKey]
	images, viewImages cache[int, *source.Image]
	pending            []pendingMap
	trackers           cache[*render.UVTransform, *tangent.Tracker] // of the transforms that clips may drive

	scene    *engine.Scene
	placed   [][]placement // for each of the file's nodes
	parents  []int         // see loader.parent
	lights   []*render.Light
	variants []engine.Variant // just their names
	skins    cache[int, *engine.Skin]
	rising   cache[int, bool] // for accessors of times

	cameras   cache[int, *engine.Camera]
	driven    cache[item, map[string]*property] // the items that pointers drive, and their properties by path
	meshUsers map[int][]int                     // see loader.nodesOfMesh
}

// Load reads the scene of this name or number, or the file's default one if which is empty.
func Load(src *source.Source, f *source.File, which string) *engine.Scene {
	l := &loader{src: src, file: f, scene: engine.NewScene()}
	l.parse(l.readJSON())
	l.input = l.inputBytes()
	l.findAnimated()

	// Nothing large is read until all that the scene declares has been held to the limits.
	roots := l.validateScene(l.chooseScene(which))
	src.StartImages()
	if l.decompressDraco() { // it may have held more than was declared
		l.validateScene(roots)
	}

	l.readLights()
	l.src.Optional(variants+" is ignored", l.readVariantNames)
	l.placed = make([][]placement, len(l.doc.Nodes))
	for _, root := range roots {
		l.addNode(l.scene.Root(), root)
	}
	for i := range l.placed {
		l.bindSkin(i)
	}
	for i := range l.doc.Animations {
		l.scene.Animations = append(l.scene.Animations, l.readAnimation(i))
	}
	l.releaseBuffers()
	l.finishMaps()
	for i, mesh := range l.meshes {
		l.separateBackToBack(i, mesh)
	}
	l.completeTangents()
	return l.scene
}

// MentionFiles mentions the file of every "uri". It looks only at the JSON's strings, so it also finds
// those of extensions that are not supported, and of a document that is broken.
func MentionFiles(src *source.Source, f *source.File) {
	text := scan.Text((&loader{src: src, file: f}).readJSON())
	var previous []byte
	for count := 0; ; count++ {
		start := bytes.IndexByte(text, '"')
		if src.Poll(count); start < 0 {
			return
		}
		between, token := text[:start], text[start:start+tokenLength(text[start:])]
		if bytes.EqualFold(previous, []byte(`"uri"`)) && string(bytes.TrimSpace(between)) == ":" && !isDataURI(token[1:]) {
			var uri string
			if json.Unmarshal(token, &uri) != nil {
				uri = string(bytes.Trim(token, `"`)) // such as a Windows path whose backslashes are not escaped
			}
			src.Mention(f.Name, uri)
			fail.On(src.Err())
		}
		previous, text = token, text[start+len(token):]
	}
}
