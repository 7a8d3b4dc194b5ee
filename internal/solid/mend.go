package solid

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/math3d"
)

// A Mesh is triangles, with the solid that they bound. Goroutines may share it.
type Mesh struct {
	// Shells counts the sets of triangles that are joined by edges.
	Shells int
	// Open edges border one triangle, and NonManifold counts those that border more than two.
	Open        [][2]math3d.Vec3
	NonManifold int
	// Flipped triangles face into their solid, or the other way from most of an open shell.
	Flipped []math3d.Triangle

	given *surface // the triangles as they came
	seeds []vec    // a vertex of each shell
	skin  *surface
	measures
	simple   bool // no shell can overlap another, so its volume is their sum
	inverted bool // all its shells face inward, as if it were another mesh's cavity
	union    derived.Cache[float64]
}

// measures are those of a skin, and of the loose triangles that are no part of it.
type measures struct {
	area, volume           float64 // where shells overlap, each counts
	looseArea, looseVolume float64 // the latter is about what they would hold with a lid
}

// closed reports whether the loose triangles are mere strays, and not a solid with a hole.
func (m *measures) closed() bool {
	return m.volume > 0 && m.looseArea < m.area && m.looseVolume <= m.volume/100
}

// Closed reports whether the mesh bounds a solid, and leaves nothing open but strays.
func (m *Mesh) Closed() bool { return m.closed() }

// crack is the width of the widest that is zipped, as a share of a mesh's diagonal.
const crack = 1.0 / 2048

// Mend finds the solid that the finite ones of some triangles bound. It takes the slice over, and
// fails only if ctx ends.
func Mend(ctx context.Context, given []math3d.Triangle) (*Mesh, error) {
	given = slices.DeleteFunc(given, func(t math3d.Triangle) bool { return !t.IsFinite() })
	m := &Mesh{given: newSurface(given)}
	n := weld(ctx, m.given)
	// The narrowest cracks go first, so that a wider reach cannot mistake one neighbor for another.
	for _, width := range []float64{n.bounds.times(2 * rounding), crack * n.bounds.size().Len()} {
		if ctx.Err() == nil && len(n.open()) > 0 {
			n.zip(width)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	q := n.quilt()
	m.Shells = len(q.patches)
	for _, p := range q.patches {
		m.seeds = append(m.seeds, q.triangle(p.faces[0])[0])
	}
	for _, h := range n.open() {
		from, to := n.ends(h)
		m.Open = append(m.Open, [2]math3d.Vec3{n.vertices[from].Narrow(), n.vertices[to].Narrow()})
	}
	for h, next := range n.ring {
		if next < int32(h) && n.ring[next] != int32(h) {
			m.NonManifold++
		}
	}
	q = q.fillPinholes()
	m.sortOut(ctx, q, q.shells())

	flipped := make([]bool, len(given))
	for f, face := range q.faces {
		if face.source >= 0 && q.turned(int32(f)) && !flipped[face.source] {
			flipped[face.source], m.Flipped = true, append(m.Flipped, given[face.source])
		}
	}
	return m, ctx.Err()
}

// A shell is patches that are closed together.
type shell struct {
	patches []int32
	*surface
	volume float64 // negative if it faces inward
	cavity bool
}

// shells returns those that hold anything, the largest first.
func (q *quilt) shells() (shells []*shell) {
	for _, set := range q.balance() {
		s, area := &shell{patches: set}, 0.0
		var triangles []math3d.Triangle
		apex := q.triangle(q.patches[set[0]].faces[0])[0]
		for _, i := range set {
			triangles, area = slices.Grow(triangles, len(q.patches[i].faces)), area+q.patches[i].area
			for _, f := range q.patches[i].faces {
				t := q.mended(f)
				triangles, s.volume = append(triangles, t.narrow()), s.volume+t.cone(apex)
			}
		}
		if s.surface = newSurface(triangles); math.Abs(s.volume) > area*s.bounds.times(rounding/16) {
			shells = append(shells, s)
			continue
		}
		for _, i := range set { // it is a sheet with two sides
			q.patches[i].sign = 0
		}
	}
	slices.SortStableFunc(shells, func(a, b *shell) int { return cmp.Compare(math.Abs(b.volume), math.Abs(a.volume)) })
	return shells
}

// findCavities marks each shell that faces the other way from the nearest around it, unless that is a
// cavity. So a hollow stays one if the whole mesh is inside out.
func findCavities(ctx context.Context, shells []*shell) {
	facing := map[bool][]*shell{}
	for _, s := range shells {
		facing[s.volume < 0] = append(facing[s.volume < 0], s)
	}
	if len(facing) < 2 {
		return
	}
	trees := map[bool]tree{}
	for inward, list := range facing {
		trees[inward] = newTree(len(list), func(i int) box { return list[i].bounds })
	}
	for _, s := range shells {
		nearest, others := -1, facing[s.volume > 0]
		for i := range trees[s.volume > 0].search(func(b *box) bool { return b.holds(&s.bounds) && ctx.Err() == nil }) {
			if around := others[i]; i > nearest && math.Abs(around.volume) > math.Abs(s.volume) && inPlace(around.surface).surrounds(inPlace(s.surface)) {
				nearest = i
			}
		}
		s.cavity = nearest >= 0 && !others[nearest].cavity
	}
}

// sortOut turns the shells the right way out, makes the skin of them, and measures it and the rest.
func (m *Mesh) sortOut(ctx context.Context, q *quilt, shells []*shell) {
	findCavities(ctx, shells)
	boxes := newTree(len(shells), func(i int) box { return shells[i].bounds })
	m.simple, m.inverted = true, len(shells) > 0
	var skin []math3d.Triangle
	for _, s := range shells {
		m.inverted, m.simple = m.inverted && s.volume < 0, m.simple && len(s.patches) == 1
		for i := range boxes.search(func(b *box) bool { return m.simple && b.overlaps(&s.bounds) }) {
			m.simple = shells[i] == s || shells[i].cavity != s.cavity
		}
		if s.volume < 0 != s.cavity {
			s.volume = -s.volume
			for _, i := range s.patches {
				q.patches[i].sign *= -1
			}
			for i, t := range s.triangles {
				s.triangles[i] = math3d.Triangle{A: t.A, B: t.C, C: t.B}
			}
		}
		skin, m.volume = append(skin, s.triangles...), m.volume+s.volume
	}
	m.skin = newSurface(skin)
	for _, p := range q.patches {
		if p.sign != 0 {
			m.area += p.area
			continue
		}
		apex, volume := q.triangle(p.faces[0])[0], 0.0
		if len(p.border) > 0 { // a lid would be about there
			from, _ := q.ends(p.border[0].edge)
			apex = q.vertices[from]
		}
		for _, f := range p.faces {
			t := q.mended(f)
			volume += t.cone(apex)
		}
		m.looseArea, m.looseVolume = m.looseArea+p.area, m.looseVolume+math.Abs(volume)
	}
}
