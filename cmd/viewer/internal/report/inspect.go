package report

import (
	"cmp"
	"context"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Inspect describes a scene's measures, its faults as a solid, its sections and its tree of nodes.
func Inspect(ctx context.Context, scene *engine.Scene) (any, error) {
	root, in, err := branchOf(ctx, scene.Root())
	if err != nil {
		return nil, err
	}
	type section struct {
		Area   number `json:"area"`
		Length number `json:"length"`
		Loops  int    `json:"loops"`
	}
	var sections []section
	for _, plane := range scene.Sections {
		s, err := scene.Root().Section(ctx, plane)
		if err != nil {
			return nil, err
		}
		sections = append(sections, section{number(s.Area), number(s.Length), len(s.Loops)})
	}
	return struct {
		Size [3]number `json:"size"`
		measures
		Shells           int       `json:"shells"`
		OpenEdges        int       `json:"open_edges"`
		NonManifoldEdges int       `json:"non_manifold_edges"`
		FlippedFaces     int       `json:"flipped_faces"`
		Sections         []section `json:"sections,omitzero"`
		Tree             []branch  `json:"tree"`
	}{triple(in.Size), root.measures, in.Shells, in.OpenEdges, in.NonManifoldEdges, in.FlippedFaces, sections, root.Children}, nil
}

// Clashes lists the pairs of parts that are at most a gap apart. It adds an origin to their points.
func Clashes(ctx context.Context, scene *engine.Scene, gap float32, origin math3d.Vec3) (any, error) {
	type clash struct {
		Nodes    [2]string `json:"nodes"`
		NodeIDs  [2]int32  `json:"node_ids"`
		Distance number    `json:"distance"`
		Overlap  number    `json:"overlap"`
		Points   [2]any    `json:"points"`
	}
	found, err := scene.Root().Clashes(ctx, gap)
	list := []clash{}
	for _, c := range found {
		a, b := c.Nodes[0], c.Nodes[1]
		list = append(list, clash{
			[2]string{Label(a), Label(b)}, [2]int32{a.ID(), b.ID()},
			number(c.Distance), number(c.Overlap), [2]any{offsetBy(origin, triple(c.Points[0])), offsetBy(origin, triple(c.Points[1]))},
		})
	}
	return map[string][]clash{"clashes": list}, err
}

// Label returns a node's name or, if it has none, its mesh's.
func Label(n *engine.Node) string {
	if n.Name == "" && n.Mesh() != nil {
		return n.Mesh().Name
	}
	return n.Name
}

// measures are those of a node with all that is below it.
type measures struct {
	Area       number  `json:"area"`
	Volume     *number `json:"volume"`
	Watertight bool    `json:"watertight"`
}

type branch struct {
	NodeID    int32    `json:"node_id"`
	Name      string   `json:"name"`
	Mesh      *string  `json:"mesh"`
	Materials []string `json:"materials"`
	measures
	Children []branch `json:"children"`
}

func branchOf(ctx context.Context, n *engine.Node) (b branch, in *engine.Inspection, err error) {
	b = branch{NodeID: n.ID(), Name: Label(n), Materials: []string{}, Children: []branch{}}
	if mesh := n.Mesh(); mesh != nil {
		b.Mesh = &mesh.Name
		for _, p := range mesh.Primitives {
			b.Materials = append(b.Materials, cmp.Or(n.Material(), p.Material, new(render.Material)).Name)
		}
	}
	var filled []*engine.Inspection
	for child := range n.Children() {
		below, in, err := branchOf(ctx, child)
		if err != nil {
			return b, nil, err
		}
		b.Children = append(b.Children, below)
		if in.Size != (math3d.Vec3{}) {
			filled = append(filled, in)
		}
	}
	if len(filled) == 1 && n.Mesh() == nil { // files often wrap a model in several such nodes
		in = filled[0]
	} else if in, err = n.Inspect(ctx); err != nil {
		return b, nil, err
	}
	b.measures = measures{Area: number(in.Area), Watertight: in.Watertight}
	if in.Volume > 0 || in.Area == 0 {
		b.Volume = new(number(in.Volume))
	}
	return b, in, nil
}
