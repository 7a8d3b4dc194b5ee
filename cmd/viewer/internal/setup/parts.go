package setup

import (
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

// WholeNode stands for a part's primitive when the part is a node.
const WholeNode = -1

// ghostTint leaves so little of a surface that a part shows through several others, and darkens
// it so that a white one shows on the looks' light backgrounds.
var ghostTint = render.Color{R: 0.4, G: 0.45, B: 0.55, A: 0.12}

// Hidden reports whether the part itself is, whatever the nodes above it are.
func (p Part) Hidden() bool {
	if p.Primitive == WholeNode {
		return p.Node.Hidden()
	}
	return p.Node.Override(p.Primitive).Hidden
}

// SetHidden hides or shows the part.
func (p Part) SetHidden(hidden bool) {
	if p.Primitive == WholeNode {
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
	for n, i := range p.primitives() {
		ghosted = n.Override(i).Tint == ghostTint
		if !ghosted {
			break
		}
	}
	return ghosted
}

func (p Part) override(change func(*render.Override)) {
	for n, i := range p.primitives() {
		o := n.Override(i)
		change(&o)
		_ = n.SetOverride(i, o) // the primitive exists
	}
}

func (p Part) primitives() iter.Seq2[*engine.Node, int] {
	return func(yield func(*engine.Node, int) bool) {
		if p.Primitive != WholeNode {
			yield(p.Node, p.Primitive)
			return
		}
		for n := range p.Node.All() {
			for i := range primitiveCount(n) {
				if !yield(n, i) {
					return
				}
			}
		}
	}
}

func primitiveCount(n *engine.Node) int {
	if n.Mesh() == nil {
		return 0
	}
	return len(n.Mesh().Primitives)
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
		whole := Part{n, WholeNode}
		switch {
		case keeps[whole] || keeps[Part{n.Parent(), WholeNode}]:
			keeps[whole] = true
		case needed[n]:
			for i := range primitiveCount(n) {
				if !keeps[Part{n, i}] {
					others = append(others, Part{n, i})
				}
			}
		case needed[n.Parent()] && !n.Helper():
			others = append(others, whole)
		}
	}
	return others
}

// chooseParts applies --only, --hide and --ghost.
func (c *Config) chooseParts(scene *engine.Scene) error {
	for _, flag := range []struct {
		name  string
		lists []string
	}{{"only", c.Only}, {"hide", c.Hide}, {"ghost", c.Ghost}} {
		parts, err := findParts(scene, flag.lists)
		if err != nil {
			return fmt.Errorf("--%s: %w", flag.name, err)
		}
		if flag.name == "only" && len(parts) > 0 {
			parts = AllBut(scene, parts)
		}
		for _, p := range parts {
			if flag.name == "ghost" {
				p.SetGhosted(true)
			} else {
				p.SetHidden(true)
			}
		}
	}
	return nil
}

// findParts returns the parts that lists name. A list that is itself a name is not split at its commas.
func findParts(scene *engine.Scene, lists []string) (parts []Part, err error) {
	if len(lists) == 0 {
		return nil, nil
	}
	byName := map[string][]Part{}
	for n := range scene.Root().All() {
		if name := report.Label(n); name != "" {
			byName[name] = append(byName[name], Part{n, WholeNode})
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
				return nil, fmt.Errorf("%s is both a node_id and a name: write '#%[1]s' for the first, or '#%d' for the node of that name", word, named[0].Node.ID())
			case named != nil:
				parts = append(parts, named...)
			default:
				matches := partsLike(word, byName)
				if matches == nil {
					return nil, fmt.Errorf("no part matches %q: --inspect lists their names and node_ids", word)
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
	p = Part{scene.Node(int32(id)), WholeNode}
	if err != nil || p.Node == nil || !hasPrimitive {
		return p, err == nil && p.Node != nil
	}
	p.Primitive, err = whole(0, primitiveCount(p.Node)-1)(primitive)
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
