package engine

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// Add makes the children the node's last, taking each from its old parent. They keep their own
// transforms, and so follow the new parent's, and within a scene their IDs. Add changes nothing and
// fails if a child is nil, is the node itself or above it, or is a scene's root: [Scene.Place] adds
// a whole model.
func (n *Node) Add(children ...*Node) error {
	if n == nil {
		return errors.New("engine: cannot add to a nil node, or to a scene that NewScene did not make")
	}
	for _, child := range children {
		switch {
		case child == nil:
			return errors.New("engine: cannot add a nil node")
		case child.Contains(n):
			return fmt.Errorf("engine: adding node %q to %q would make a cycle", child.Name, n.Name)
		case child.scene != nil && child == child.scene.root:
			return errors.New("engine: adding a scene's root would empty that scene: use Scene.Place for a copy, or Remove the root first")
		}
	}
	for _, child := range children {
		if child.scene != n.scene {
			child.Remove()
		}
		child.unlink()
		n.link(child)
		if n.scene != nil {
			n.scene.adopt(child)
		}
	}
	return nil
}

// Insert is [Node.Add] for a child that is to have so many siblings before it.
func (n *Node) Insert(index int, child *Node) error {
	if n == nil {
		return n.Add(child) // which says what is wrong
	}
	siblings := slices.DeleteFunc(slices.Collect(n.Children()), func(c *Node) bool { return c == child })
	if index < 0 || index > len(siblings) {
		return fmt.Errorf("engine: cannot insert at %d among the %d children of node %q", index, len(siblings), n.Name)
	}
	if err := n.Add(child); err != nil {
		return err
	}
	for _, later := range siblings[index:] {
		later.unlink()
		n.link(later)
	}
	return nil
}

// Attach is [Node.Add] for a child that is to stay where it is in the world. It also fails if the
// node is scaled flat.
func (n *Node) Attach(child *Node) error {
	if n == nil || child == nil {
		return n.Add(child) // which says what is wrong
	}
	nodeFromWorld, ok := n.WorldMatrix().Inverse()
	if !ok {
		return fmt.Errorf("engine: nothing can keep its pose below node %q, which is scaled flat", n.Name)
	}
	nodeFromChild := nodeFromWorld.Mul(child.WorldMatrix())
	if err := n.Add(child); err != nil {
		return err
	}
	child.SetMatrix(nodeFromChild)
	return nil
}

// Remove takes the node, with all below it, from its parent and its scene. It can be added again.
// A scene that loses its root gets a new one.
func (n *Node) Remove() {
	n.unlink()
	if s := n.scene; s != nil {
		s.release(n)
		if n == s.root {
			s.newRoot()
		}
	}
}

func (n *Node) link(child *Node) {
	child.parent, child.prev = n, n.last
	if n.last != nil {
		n.last.next = child
	} else {
		n.first = child
	}
	n.last = child
}

func (n *Node) unlink() {
	if n.parent == nil {
		return
	}
	if n.prev != nil {
		n.prev.next = n.next
	} else {
		n.parent.first = n.next
	}
	if n.next != nil {
		n.next.prev = n.prev
	} else {
		n.parent.last = n.prev
	}
	n.parent, n.prev, n.next = nil, nil, nil
}

// Parent returns the node above, or nil.
func (n *Node) Parent() *Node { return n.parent }

// Contains reports whether other is the node or is below it.
func (n *Node) Contains(other *Node) bool {
	if n.first == nil { // spares the climb, so that building a long chain takes linear time
		return other == n
	}
	for other != nil && other != n {
		other = other.parent
	}
	return other == n
}

// Children yields the nodes directly below, in order. The loop may remove the one it was given.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for child := n.first; child != nil; {
			next := child.next
			if !yield(child) {
				return
			}
			child = next
		}
	}
}

// All yields the node and all below it, parents first, at any depth. To add or remove nodes in the
// loop, range over [slices.Collect] of it.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		at := n
		for at != nil && yield(at) {
			at = at.successor(n)
		}
	}
}

// successor returns the node after n in a walk of the tree under top, or nil.
func (n *Node) successor(top *Node) *Node {
	if n.first != nil {
		return n.first
	}
	for ; n != nil && n != top; n = n.parent {
		if n.next != nil {
			return n.next
		}
	}
	return nil
}

// Find returns the first of [Node.All] that has the name, or nil.
func (n *Node) Find(name string) *Node {
	for at := range n.All() {
		if at.Name == name {
			return at
		}
	}
	return nil
}
