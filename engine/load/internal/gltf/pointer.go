package gltf

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/render"
)

const animationPointer = schema.AnimationPointer

// An item is a member of one of the document's lists, which is named as in a JSON pointer.
type item struct {
	list  string
	index int
}

const lightList = "extensions/" + punctual + "/lights"

var pointerParts = regexp.MustCompile(`^/(\D+)/(-?\d{1,9})/(.+)$`)

// parsePointer splits a JSON pointer into an item and the path to a property of it.
func parsePointer(pointer string) (of item, property string) {
	parts := pointerParts.FindStringSubmatch(pointer)
	if parts == nil {
		return item{}, ""
	}
	index, _ := strconv.Atoi(parts[2]) // so few digits always fit
	return item{parts[1], index}, parts[3]
}

// pointer returns the JSON pointer of a channel's target, or "".
func (t *channelTarget) pointer() string {
	var e struct{ Pointer string }
	_ = fail.Try(func() { extension(t.Extensions, animationPointer, &e) }) // addChannel warns of one that is unreadable
	return e.Pointer
}

// findAnimated notes the items that pointers drive. Their readers then list their properties, and
// keep what has no effect yet.
func (l *loader) findAnimated() {
	for _, a := range l.doc.Animations {
		for _, c := range a.Channels {
			if of, path := parsePointer(c.Target.pointer()); path != "" {
				l.driven.set(of, map[string]*property{})
			}
		}
	}
}

// addPointerChannel adds a channel that drives what a JSON pointer names.
func (l *loader) addPointerChannel(clip *engine.Animation, in *animation, sampler int, pointer string) {
	of, name := parsePointer(pointer)
	var driven any
	switch of.list {
	case "nodes":
		l.addNodeChannel(clip, in, sampler, of.index, strings.TrimPrefix(name, "extensions/KHR_node_visibility/"))
		return
	case "meshes": // the weights of the nodes that have none of their own
		for _, node := range l.nodesOfMesh(of.index) {
			if !strings.HasPrefix(name, "weights") {
				fail.On(errNotAnimatable)
			}
			l.addNodeChannel(clip, in, sampler, node, name)
		}
		return
	case "materials":
		at(l.doc.Materials, of.index, "material")
		driven = l.materials[of.index].Material
	case "cameras":
		at(l.doc.Cameras, of.index, "camera")
		driven = l.cameras[of.index]
	case lightList:
		driven = at(l.lights, of.index, "light")
	default:
		fail.On(errNotAnimatable)
	}
	if len(l.driven[of]) == 0 { // the scene does not use the item
		return
	}
	p := l.driven[of][name]
	if p == nil {
		fail.On(errNotAnimatable)
	}

	c, width := engine.Channel{Path: engine.PropertyPath}, len(p.numbers)
	if l.readKeys(&c, in, sampler, elementType{kind: vectorTypes[width], color: width == 4}, width); len(c.Times) == 0 {
		return
	}
	l.charge(nodeBytes + channelBytes)
	if p.standIn == nil {
		p.standIn = l.scene.Root().AddProperty(pointer, p.value(), func(value []float32) { set(p, value) })
		properties := l.driven[of]
		p.standIn.Data = schema.Target{Item: driven, Path: name, Value: func(path string) []float32 { return properties[path].value() }}
	}
	c.Node = p.standIn
	clip.Channels = append(clip.Channels, c)
}

// nodesOfMesh returns the scene's nodes that take their weights from a mesh.
func (l *loader) nodesOfMesh(mesh int) []int {
	if l.meshUsers == nil {
		l.meshUsers = map[int][]int{}
		for i, n := range l.doc.Nodes {
			if n.Mesh != nil && n.Weights == nil && len(l.placed[i]) > 0 {
				l.meshUsers[*n.Mesh] = append(l.meshUsers[*n.Mesh], i)
			}
		}
	}
	return l.meshUsers[mesh]
}

// A property is numbers of a material, a light or a camera that a channel can drive.
type property struct {
	numbers []*float32
	limit   func(float64) float32 // keeps a spline that overshoots within the valid range
	changed func()                // if set, it passes the numbers on to where they count
	standIn *engine.Node
}

func numbers(limit func(float64) float32, all ...*float32) *property {
	return &property{numbers: all, limit: limit}
}

// color is the property of a color's red, green and blue. It makes the color opaque.
func color(c *render.Color) *property {
	c.A = 1
	return numbers(positive, &c.R, &c.G, &c.B)
}

func (p *property) then(changed func()) *property {
	p.changed = changed
	return p
}

func (p *property) value() []float32 {
	if p == nil {
		return nil
	}
	value := make([]float32, len(p.numbers))
	for i, n := range p.numbers {
		value[i] = *n
	}
	return value
}

func set[F float32 | float64](p *property, value []F) {
	for i, v := range value {
		if !math.IsNaN(float64(v)) {
			*p.numbers[i] = p.limit(float64(v))
		}
	}
	if p.changed != nil {
		p.changed()
	}
}
