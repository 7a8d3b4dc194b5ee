package bvh

import (
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// rebuild makes the tree anew from all its keys, waiting or not.
func (t *Tree) rebuild() {
	t.items = t.items[:0]
	for key := range t.leaves {
		l := &t.leaves[key]
		if l.at >= 0 {
			l.home = t.nodes[l.at/width].box(int(l.at % width))
		}
		if l.at != absent {
			t.items = append(t.items, item{^int32(key), l.home})
		}
	}
	t.count, t.growth, t.nodes, t.free = len(t.items), 0, t.nodes[:0], t.free[:0]
	t.bounds = t.build(t.items, builtHeight).box
}

// build makes a node over some keys, with at most so many levels. It divides the costliest part of
// them until there is a part for each child.
func (t *Tree) build(keys []item, levels int) item {
	index := t.newNode()
	if len(keys) <= width {
		return t.fill(index, keys)
	}
	parts := [width]part{{items: keys}}
	for count := 1; count < width; count++ {
		costliest := &parts[0]
		for i := range count {
			if p := &parts[i]; len(p.items) > 1 && (len(costliest.items) == 1 || p.cost > costliest.cost) {
				costliest = p
			}
		}
		*costliest, parts[count] = divide(costliest.items)
	}
	var children [width]item
	for i, p := range parts {
		if uint64(len(keys)) > 1<<(3*(levels-1)) { // only equal parts are sure to fit in the levels left
			p.items = keys[i*len(keys)/width : (i+1)*len(keys)/width]
		}
		if children[i] = p.items[0]; len(p.items) > 1 {
			children[i] = t.build(p.items, levels-1)
		}
	}
	return t.fill(index, children[:])
}

// A part is some items, with what a ray may expect to spend on them.
type part struct {
	items []item
	cost  float64
}

// A bin is some items' count and bounds.
type bin struct {
	count int
	box   math3d.Box
}

func (b *bin) add(count int, box *math3d.Box) { b.count, b.box = b.count+count, b.box.Union(*box) }

// cost is the surface area heuristic (SAH): rays meet a box in proportion to its area.
func (b *bin) cost() float64 {
	size := fmath.Widen(b.box.Size())
	return float64(float64(b.count) * size.Dot(fmath.Vec3{X: size.Y, Y: size.Z, Z: size.X}))
}

// divide parts two or more items by their centers, along the axis on which those spread the most,
// where that costs least (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies").
func divide(items []item) (lower, upper part) {
	const bins = 16
	spread := math3d.EmptyBox()
	for i := range items {
		spread = spread.Extend(items[i].box.Center())
	}
	axis, size := math3d.V3(bins/spread.Size().X, 0, 0), spread.Size()
	if size.Z > max(size.X, size.Y) {
		axis = math3d.V3(0, 0, bins/size.Z)
	} else if size.Y > size.X {
		axis = math3d.V3(0, bins/size.Y, 0)
	}
	binOf := func(i int) int { return int(lanes.Clamp(items[i].box.Center().Sub(spread.Min).Dot(axis), 0, bins-1)) }
	var below [bins]bin
	for i := range below {
		below[i].box = math3d.EmptyBox()
	}
	for i := range items {
		below[binOf(i)].add(1, &items[i].box)
	}
	above := below
	for i := 1; i < bins; i++ {
		below[i].add(below[i-1].count, &below[i-1].box)
		above[bins-1-i].add(above[bins-i].count, &above[bins-i].box)
	}
	cut := 0 // the first bin of the upper part
	for i := 1; i < bins; i++ {
		a, b := below[i-1].cost(), above[i].cost()
		if below[i-1].count > 0 && above[i].count > 0 && (cut == 0 || a+b < lower.cost+upper.cost) {
			cut, lower.cost, upper.cost = i, a, b
		}
	}
	if cut == 0 { // the centers are all in one place
		half, cost := len(items)/2, above[0].cost()/2
		return part{items[:half], cost}, part{items[half:], cost}
	}
	count := 0
	for i := range items {
		if binOf(i) < cut {
			items[i], items[count] = items[count], items[i]
			count++
		}
	}
	lower.items, upper.items = items[:count], items[count:]
	return lower, upper
}
