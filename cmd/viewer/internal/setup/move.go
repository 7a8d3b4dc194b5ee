package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A Move carries a list of parts some way through the world.
type Move struct {
	Parts string
	By    math3d.Vec3
}

func parseMove(s string) (m Move, err error) {
	at := strings.LastIndexByte(s, '=')
	if at < 1 {
		return m, errors.New("want PARTS=X,Y,Z")
	}
	m.Parts = s[:at]
	m.By, err = parsePoint(s[at+1:])
	return m, err
}

// moveParts applies --move, in the pose that the picture will have.
func (s *Stage) moveParts() error {
	for _, m := range s.config.Moves {
		parts, err := findParts(s.Scene, []string{m.Parts})
		if err != nil {
			return fmt.Errorf("--move: %w", err)
		}
		var nodes []*engine.Node
		for _, p := range parts {
			nodes = append(nodes, p.Node)
		}
		s.Pose(0)
		for n := range Carriers(nodes...) {
			MoveBy(n, m.By)
		}
	}
	return nil
}

// Carriers returns the fewest nodes that must move to move some. Only its joints place a skinned
// mesh, so their topmost ancestors stand for it.
func Carriers(nodes ...*engine.Node) map[*engine.Node]bool {
	carriers := map[*engine.Node]bool{}
	for _, n := range nodes {
		if n.Skin() == nil {
			carriers[n] = true
			continue
		}
		for _, joint := range n.Skin().Joints {
			for joint != nil && joint.Parent() != nil && joint.Parent().Parent() != nil {
				joint = joint.Parent()
			}
			if joint != nil {
				carriers[joint] = true
			}
		}
	}
	for n := range carriers {
		for above := n.Parent(); above != nil; above = above.Parent() {
			if carriers[above] {
				delete(carriers, n)
			}
		}
	}
	return carriers
}

// MoveBy moves a node some way through the world, unless its parent flattens it.
func MoveBy(n *engine.Node, by math3d.Vec3) {
	if n.Parent() != nil {
		parentFromWorld, ok := n.Parent().WorldMatrix().Inverse()
		if !ok {
			return
		}
		by = parentFromWorld.Vector(by)
	}
	MoveTo(n, n.Position().Add(by))
}
