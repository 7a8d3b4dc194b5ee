package setup

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A Part is a node with all below it, or one primitive of its mesh.
type Part struct {
	Node      *engine.Node
	Primitive int
}

// wholeNode stands for a part's primitive when the part is a node.
const wholeNode = -1

// Whole returns the part that is a node.
func Whole(n *engine.Node) Part { return Part{n, wholeNode} }

// IsPrimitive reports whether the part is one, and not a node.
func (p Part) IsPrimitive() bool { return p.Primitive != wholeNode }

// Primitives returns the parts of a node's own mesh.
func Primitives(n *engine.Node) (parts []Part) {
	for i := 0; n.Mesh() != nil && i < len(n.Mesh().Primitives); i++ {
		parts = append(parts, Part{n, i})
	}
	return parts
}

// ghostTint leaves so little of a surface that a part shows through several others. It is blue, since
// any gray would vanish against some background.
var ghostTint = render.Color{R: 0.14, G: 0.28, B: 0.6, A: 0.2}

// Hidden reports whether the part itself is, whatever the nodes above it are.
func (p Part) Hidden() bool {
	if !p.IsPrimitive() {
		return p.Node.Hidden()
	}
	return p.Node.Override(p.Primitive).Hidden
}

// SetHidden hides or shows the part.
func (p Part) SetHidden(hidden bool) {
	if !p.IsPrimitive() {
		p.Node.SetHidden(hidden)
		return
	}
	p.override(func(o *render.Override) { o.Hidden = hidden })
}

// SetGhosted makes each of the part's primitives see-through, or brings it back.
func (p Part) SetGhosted(ghosted bool) {
	p.override(func(o *render.Override) {
		o.Tint = render.Color{}
		if ghosted {
			o.Tint = ghostTint
		}
	})
}

// Ghosted reports whether the part has primitives, and all of them are ghosted.
func (p Part) Ghosted() (ghosted bool) {
	for q := range p.primitives() {
		ghosted = q.Node.Override(q.Primitive).Tint == ghostTint
		if !ghosted {
			break
		}
	}
	return ghosted
}

func (p Part) override(change func(*render.Override)) {
	for q := range p.primitives() {
		o := q.Node.Override(q.Primitive)
		change(&o)
		_ = q.Node.SetOverride(q.Primitive, o) // the primitive exists
	}
}

// primitives yields all those that the part stands for.
func (p Part) primitives() iter.Seq[Part] {
	if p.IsPrimitive() {
		return slices.Values([]Part{p})
	}
	return func(yield func(Part) bool) {
		for n := range p.Node.All() {
			for _, q := range Primitives(n) {
				if !yield(q) {
					return
				}
			}
		}
	}
}

// AllBut returns the fewest parts that hold all of a scene's meshes but some. They hold no light,
// so that hiding them leaves the rest lit as it was.
func AllBut(scene *engine.Scene, kept []Part) (others []Part) {
	keeps, needed := map[Part]bool{}, map[*engine.Node]bool{}
	need := func(n *engine.Node) {
		for ; n != nil && !needed[n]; n = n.Parent() {
			needed[n] = true
		}
	}
	for _, p := range kept {
		keeps[p] = true
		need(p.Node)
	}
	for n := range scene.Root().All() {
		if n.Light() != nil {
			need(n)
		}
	}
	for n := range scene.Root().All() {
		switch {
		case keeps[Whole(n)] || keeps[Whole(n.Parent())]:
			keeps[Whole(n)] = true
		case needed[n]:
			others = append(others, slices.DeleteFunc(Primitives(n), func(p Part) bool { return keeps[p] })...)
		case needed[n.Parent()] && !n.Helper():
			others = append(others, Whole(n))
		}
	}
	return others
}

// chooseParts applies --only, --hide and --ghost.
func (c *Config) chooseParts(scene *engine.Scene) error {
	only, badOnly := findParts(scene, "only", c.Only...)
	hidden, badHide := findParts(scene, "hide", c.Hide...)
	ghosts, badGhost := findParts(scene, "ghost", c.Ghost...)
	if only != nil {
		hidden = append(hidden, AllBut(scene, only)...)
	}
	for _, p := range hidden {
		p.SetHidden(true)
	}
	for _, p := range ghosts {
		p.SetGhosted(true)
	}
	return cmp.Or(badOnly, badHide, badGhost)
}

// findParts returns the parts that a flag's lists name. A list that is itself a name is not split at its commas.
func findParts(scene *engine.Scene, flag string, lists ...string) (parts []Part, err error) {
	if len(lists) == 0 {
		return nil, nil
	}
	byName := map[string][]Part{}
	for n := range scene.Root().All() {
		if name := report.Label(n); name != "" {
			byName[name] = append(byName[name], Whole(n))
		}
	}
	for _, list := range lists {
		words := []string{list}
		if byName[list] == nil {
			words = strings.Split(list, ",")
		}
		for _, word := range words {
			if byName[word] == nil {
				word = strings.TrimSpace(word)
			}
			numbered, isID := partByID(scene, word)
			switch named := byName[word]; {
			case isID && (named == nil || word[0] == '#'):
				parts = append(parts, numbered)
			case isID && !slices.Equal(named, []Part{numbered}):
				return nil, fmt.Errorf("--%s: %s is both a node_id and a name: write '#%[2]s' for the first, or '#%d' for the node of that name", flag, word, named[0].Node.ID())
			case named != nil:
				parts = append(parts, named...)
			default:
				matches := partsLike(word, byName)
				if matches == nil {
					return nil, fmt.Errorf("--%s: no part matches %q: --inspect lists their names and node_ids", flag, word)
				}
				parts = append(parts, matches...)
			}
		}
	}
	return parts, nil
}

// partByID finds the part that is written as ID or ID:PRIMITIVE, with or without a # before it.
func partByID(scene *engine.Scene, word string) (p Part, found bool) {
	node, primitive, hasPrimitive := strings.Cut(strings.TrimPrefix(word, "#"), ":")
	id, err := strconv.ParseUint(node, 10, 31)
	p = Whole(scene.Node(int32(id)))
	if err != nil || p.Node == nil || !hasPrimitive {
		return p, err == nil && p.Node != nil
	}
	p.Primitive, err = whole(0, len(cmp.Or(p.Node.Mesh(), new(render.Mesh)).Primitives)-1)(primitive)
	return p, err == nil
}

// partsLike returns the parts whose names match a pattern, in which only * is special.
func partsLike(pattern string, byName map[string][]Part) (parts []Part) {
	like, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	for name, named := range byName {
		if err == nil && like.MatchString(name) { // a pattern that is not UTF-8 matches nothing
			parts = append(parts, named...)
		}
	}
	return parts
}
