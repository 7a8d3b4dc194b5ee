package save

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/render"
)

// A writer makes the document of a GLB file. Whatever the scene shares, the document does too.
type writer struct {
	*job
	doc  gltf.Document
	used map[string]bool // extensions

	views     [][]byte // the bytes of each buffer view
	accessors cache[accessorKey, int]
	meshes    cache[string, *int]

	materials      []object
	savedMaterials cache[materialKey, savedMaterial]
	textures       cache[*render.Texture, int]
	samplers       cache[samplerKey, int]
	unencoded      []savedImage
	imageIndices   cache[any, int]

	lights   []object
	skins    cache[*engine.Skin, *int]
	nodes    map[*engine.Node]int
	needs    map[*engine.Node]need
	variants []string
	// otherMeshes has, for each node that a variant changes, its mesh in each of the variants.
	otherMeshes map[*engine.Node][]*render.Mesh

	// indices says where each light, camera and material went. A tint makes copies of a material.
	indices map[any][]int
	targets map[any][]schema.Target // what clips drive of them
}

// writeGLB writes the whole file. An error in writing stays with out.
func (j *job) writeGLB(out *bufio.Writer) error {
	w := &writer{
		job: j, used: map[string]bool{}, nodes: map[*engine.Node]int{}, needs: map[*engine.Node]need{},
		otherMeshes: map[*engine.Node][]*render.Mesh{}, indices: map[any][]int{}, targets: map[any][]schema.Target{},
	}
	if j.scene.Environment != nil {
		w.warn("the environment is not saved")
	}
	w.doc.Asset.Generator = "Facet"
	w.findNeeds()
	w.findVariants()
	w.addScene()
	for _, clip := range j.scene.Animations {
		w.addAnimation(clip)
	}
	if err := cmp.Or(w.encodeImages(), w.finishLists()); err != nil {
		return err
	}
	size := 0
	for i, view := range w.doc.BufferViews {
		view.ByteOffset, view.ByteLength = size, len(w.views[i])
		size += view.ByteLength + padding(view.ByteLength)
	}
	if size > 0 {
		w.doc.Buffers = []*gltf.Buffer{{ByteLength: size}}
	}
	// Given a buffer without data, the encoder stops after the chunk's header. So the views need not
	// be copied into one.
	var head bytes.Buffer
	if err := gltf.NewEncoder(&head).Encode(&w.doc); err != nil {
		return err
	}
	if total := int64(head.Len()) + int64(size); total > math.MaxUint32 {
		return fmt.Errorf("%d bytes are more than a GLB file can hold", total)
	}
	_, _ = out.Write(pointerPath.ReplaceAll(head.Bytes(), []byte(`$1"pointer"`)))
	for _, view := range w.views {
		_, _ = out.Write(view)
		_, _ = out.Write(make([]byte, padding(len(view))))
	}
	return nil
}

// pointerPath finds the targets of KHR_animation_pointer. The gltf package cannot write their path,
// so they are given one of the same length, which is then replaced.
var pointerPath = regexp.MustCompile(`("` + schema.AnimationPointer + `":\{"pointer":"[^"]*"\}\},"path":)"weights"`)

// padding returns how many bytes must follow so many, for the next to be aligned.
func padding(length int) int { return -length & 3 }

// finishLists puts in the document what had to stay open for the clips.
func (w *writer) finishLists() error {
	w.doc.Extensions = gltf.Extensions{}
	if len(w.lights) > 0 {
		w.extend(&w.doc.Extensions, schema.Punctual, object{"lights": w.lights})
	}
	var variants []object
	for _, name := range w.variants {
		variants = append(variants, object{"name": name})
	}
	if variants != nil {
		w.extend(&w.doc.Extensions, schema.Variants, object{"variants": variants})
	}
	for _, m := range w.materials {
		m.noteExtensions(w.used)
	}
	w.doc.ExtensionsUsed = slices.Sorted(maps.Keys(w.used))
	text, err := json.Marshal(w.materials)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, &w.doc.Materials)
}

// extend adds an extension to an item.
func (w *writer) extend(item *gltf.Extensions, name string, value object) {
	if *item == nil {
		*item = gltf.Extensions{}
	}
	(*item)[name], w.used[name] = value, true
}

// An object is one of JSON's.
type object map[string]any

// at returns the object that a path with slashes leads to, and makes those that are missing.
func (o object) at(path string) object {
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if o[name] == nil {
			o[name] = object{}
		}
		o, _ = o[name].(object)
	}
	return o
}

func (o object) noteExtensions(used map[string]bool) {
	for name, value := range o {
		child, _ := value.(object)
		for member := range child {
			if name == "extensions" {
				used[member] = true
			}
		}
		child.noteExtensions(used)
	}
}
