package load_test

import (
	"slices"
	"testing"
)

func TestNodesKeepTheirExtrasAndIndices(t *testing.T) {
	s := mustOpen(t, triangle().glb(`"scenes":[{"nodes":[3,1,0,2], "extras":{"level":1}}],
		"meshes":[{"extras":[1,2]},{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0}],"extras":{}}],"extras":{"targetNames":["smile"]}}],
		"nodes":[{"name":"text","extras":"a, b"},{"name":"none","mesh":1,"scale":[1,2,3]},{"name":"broken","extras":{"a":NaN}},
			{"name":"object","extras": {"id": 12345678901234567890, "Extensions":{"A":[null, 2.0,"}"]}}}]`), "extras")
	for i, want := range [][2]string{{"text", `"a, b"`}, {"none"}, {"broken"}, {"object", `{"id":12345678901234567890,"Extensions":{"A":[null,2.0,"}"]}}`}} {
		if n := s.Find(want[0]).Clone(); string(n.Extras) != want[1] || n.FileIndex != i {
			t.Errorf("%s is node %d, with extras %s", n.Name, n.FileIndex, n.Extras)
		}
	}
	if root := s.Root(); string(root.Extras) != `{"level":1}` || root.FileIndex != -1 {
		t.Errorf("the root is node %d, with extras %s", root.FileIndex, root.Extras)
	}
	if names := s.Find("none").Mesh().TargetNames; !slices.Equal(names, []string{"smile"}) {
		t.Errorf("the morph targets are %q", names)
	}
}

func TestExtrasAreUTF8(t *testing.T) {
	s := mustOpen(t, triangle().glb(`"nodes":[{"name":"n","extras":["caf`+"\xe9"+`"]}]`))
	if got := string(s.Find("n").Extras); got != "[\"caf\uFFFD\"]" {
		t.Errorf("got %q", got)
	}
}
