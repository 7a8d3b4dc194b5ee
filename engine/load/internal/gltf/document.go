package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/draco"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/scan"
)

// A document is the gltf package's, but for the enumerations in which that package reads an unknown
// value as a valid one.
type document struct {
	gltf.Document
	Materials  []json.RawMessage `json:"materials"` // see object
	Cameras    []json.RawMessage `json:"cameras"`
	Accessors  []*accessor       `json:"accessors"`
	Meshes     []*mesh           `json:"meshes"`
	Animations []*animation      `json:"animations"`
}

type accessor struct {
	gltf.Accessor
	ComponentType component `json:"componentType"`
	Sparse        *struct {
		gltf.Sparse
		Indices struct {
			gltf.SparseIndices
			ComponentType component `json:"componentType"`
		} `json:"indices"`
	} `json:"sparse"`

	decoded *draco.Attribute // stands for a buffer view; see loader.useDraco
}

type mesh struct {
	gltf.Mesh
	Primitives []*primitive `json:"primitives"`
}

type primitive struct {
	gltf.Primitive
	Mode *mode `json:"mode"`
}

type animation struct {
	gltf.Animation
	Samplers []struct {
		gltf.AnimationSampler
		Interpolation string `json:"interpolation"`
	} `json:"samplers"`
	Channels []struct {
		gltf.AnimationChannel
		Target channelTarget `json:"target"`
	} `json:"channels"`
}

type channelTarget struct {
	gltf.AnimationChannelTarget
	Path string `json:"path"`
}

// parse decodes the JSON, and checks its version and its extensions.
func (l *loader) parse(text []byte) {
	s := scanner{src: l.src}
	s.scan(scan.Text(text))
	l.uris, l.heldExtras = s.uris, s.extras

	err := json.Unmarshal(s.out, &l.doc)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		fail.With("line %d: the JSON is broken: %w", line(s.out[:min(int(e.Offset), len(s.out))]), e)
	}
	// Version 1 has objects where version 2 has lists, so its version explains its errors.
	switch asset := l.doc.Asset; {
	case len(l.doc.Meshes) == 0 && !isGLTF(s.out):
		fail.With(`the JSON is not glTF: it has no "asset" with a version, or no model`)
	case asset.Version != "" && !strings.HasPrefix(asset.Version+".", "2."):
		refuseVersion(fmt.Sprintf("glTF version %q", asset.Version), asset.Version < "2")
	case asset.Version == "" && isVersion1(s.out):
		refuseVersion(`glTF version "1.0"`, true)
	case err != nil:
		fail.On(inFileTerms(err))
	case asset.Version == "":
		fail.With(`the JSON is not glTF: it has no "asset" with a version`)
	case asset.MinVersion != "" && asset.MinVersion != "2.0":
		fail.With("the file needs glTF version %q, and only 2.0 is supported", asset.MinVersion)
	}
	l.checkExtensions(s.extensions)
}

// rootMembers are those that glTF defines for a document.
var rootMembers = strings.Fields(`accessors animations asset buffers bufferViews cameras extensions extensionsRequired
	extensionsUsed extras images materials meshes nodes samplers scene scenes skins textures`)

// isGLTF tells a model that is empty or of version 1 from other JSON. That may well have an "asset",
// as a tileset or a set of splats does.
func isGLTF(text []byte) bool {
	var members map[string]json.RawMessage
	var asset struct{ Version any }
	if json.Unmarshal(text, &members) != nil || members["meshes"] != nil {
		return true // the decoder's error says more
	}
	foreign := false
	for name := range members {
		foreign = foreign || !slices.Contains(rootMembers, name)
	}
	return json.Unmarshal(members["asset"], &asset) == nil && asset.Version != nil && (!foreign || members["scenes"] != nil)
}

// isVersion1 reports whether a document's meshes are an object. Such a file need not name its
// version, and its exporters often wrote a number in place of a string.
func isVersion1(text []byte) bool {
	var doc struct{ Meshes map[string]struct{} }
	return json.Unmarshal(text, &doc) == nil && doc.Meshes != nil
}

func refuseVersion(version string, older bool) {
	if older {
		fail.With(`%s is not supported; convert the file from glTF 1.0 to 2.0 with "assimp export IN out.glb", or "npx gltf-pipeline -i IN -o out.glb"`, version)
	}
	fail.With("%s is not supported, only version 2", version)
}

// inFileTerms rewords a decoding error that speaks of Go's types.
func inFileTerms(err error) error {
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	var path []string
	for name := range strings.SplitSeq(e.Field, ".") {
		if name != "" && name[0] >= 'a' { // embedded Go types have capitals
			path = append(path, name)
		}
	}
	return fmt.Errorf("%s cannot be this JSON value: %s", strings.Join(path, "."), e.Value)
}

// at returns item i of one of the document's lists, which holds things of this kind.
func at[T any](list []T, i int, kind string) T {
	if i < 0 || i >= len(list) {
		fail.With("%s %d does not exist: there are %d", kind, i, len(list))
	}
	return list[i]
}

// A cache makes each shared thing once. The zero value is ready to use.
type cache[K comparable, V any] map[K]V

func (c *cache[K, V]) get(key K, build func(K) V) V {
	v, ok := (*c)[key]
	if !ok {
		v = build(key)
		c.set(key, v)
	}
	return v
}

func (c *cache[K, V]) set(key K, v V) {
	if *c == nil {
		*c = cache[K, V]{}
	}
	(*c)[key] = v
}
