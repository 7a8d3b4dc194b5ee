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

	given       *surface      // the triangles as they came
	seeds       []math3d.Vec3 // a vertex of each shell
	skin        *surface
	looseArea   float64 // of the triangles that are no part of it
	looseVolume float64 // what those would hold with a lid
	inverted    bool    // all its shells face inward, as if it were another mesh's cavity
	simple      bool    // no shell can overlap another
	union       derived.Cache[float64]
}

// Closed reports whether the mesh bounds a solid, and leaves nothing open but strays.
func (m *Mesh) Closed() bool { return closed(m.given.area, m.looseArea, m.skin.volume, m.looseVolume) }

// closed reports whether loose triangles are mere strays, and not a solid with a hole.
func closed(area, looseArea, volume, looseVolume float64) bool {
	return volume > 0 && looseArea < area/2 && looseVolume <= volume/100
}

// OfMesh is [Mend] for a *render.Mesh, which keeps the result until it changes. Package render sets it,
// so that pictures and queries share that work.
var OfMesh func(ctx context.Context, mesh any) (*Mesh, error)

// Mend finds the solid that the finite ones of some triangles bound. It takes the slice over, and
// fails only if ctx ends.
func Mend(ctx context.Context, given []math3d.Triangle) (*Mesh, error) {
	given = slices.DeleteFunc(given, func(t math3d.Triangle) bool { return !t.IsFinite() })
	m := &Mesh{given: newSurface(given)}
	n := weld(ctx, m.given)
	// The narrowest cracks go first, so that a wider reach cannot mistake one neighbor for another.
	for _, width := range []float64{2 * tolerance(m.given.bounds), crack * float64(m.given.bounds.Size().Len())} {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		n.zip(width)
	}
	for h, next := range n.ring {
		if from, to := n.ends(next); next == int32(h) {
			m.Open = append(m.Open, [2]math3d.Vec3{n.vertices[from], n.vertices[to]})
		} else if next < int32(h) && n.ring[next] != int32(h) { // a ring ascends but for one step
			m.NonManifold++
		}
	}
	patches := n.patches()
	m.Shells = len(patches)
	for _, p := range patches {
		m.seeds = append(m.seeds, n.triangle(n.faces[p.faces[0]]).A)
	}
	m.makeSkin(ctx, n, n.balance(patches))
	for _, f := range n.faces {
		if f.flipped {
			m.Flipped = append(m.Flipped, given[f.source])
		}
	}
	m.Flipped = slices.Compact(m.Flipped) // the pieces of a triangle are in a row
	return m, ctx.Err()
}

// A shell is patches that hang together, with a lid on each of their holes.
type shell struct {
	*surface
	patches         []*patch
	lids, widestLid float64 // their areas
}

// shell closes each circuit of edges whose flows do not cancel with a fan. That is the rim of a hole, or
// of a flap such as scanners leave. It borrows a forest in which no vertices are joined.
func (n *net) shell(patches []*patch, circuits forest) shell {
	s := shell{patches: patches}
	var rim []flow
	var triangles []math3d.Triangle
	for _, p := range patches {
		rim, triangles = append(rim, p.border...), slices.Grow(triangles, len(p.faces)+len(p.border))
		for _, f := range p.faces {
			triangles = append(triangles, n.triangle(n.faces[f]))
		}
	}
	rim = cancel(rim)
	for _, f := range rim {
		circuits.join(f.edge[0], f.edge[1])
	}
	lids := map[int32]float64{}
	for _, f := range rim {
		apex := circuits.find(f.edge[0])
		t := n.triangle(face{corners: [3]int32{f.edge[0], f.edge[1], apex}, flipped: f.count > 0})
		for range max(f.count, -f.count) {
			triangles, lids[apex], s.lids = append(triangles, t), lids[apex]+widen(t).area(), s.lids+widen(t).area()
		}
		s.widestLid = max(s.widestLid, lids[apex])
	}
	for _, f := range rim {
		circuits[f.edge[0]], circuits[f.edge[1]] = f.edge[0], f.edge[1]
	}
	s.surface = newSurface(triangles)
	return s
}

// makeSkin takes the shells that hold something and have no holes but pinholes. It turns them to face
// outward, but for cavities: those that face the other way from the largest, within one that does not.
func (m *Mesh) makeSkin(ctx context.Context, n *net, sets [][]*patch) {
	const pinhole = 0.02 // of a shell's area
	var shells []shell
	circuits := newForest(len(n.vertices))
	for _, patches := range sets {
		s := n.shell(patches, circuits)
		if s.widestLid < pinhole*s.area && math.Abs(s.volume) > s.area*tolerance(s.bounds)/16 {
			shells = append(shells, s)
		} else {
			m.looseArea, m.looseVolume = m.looseArea+s.area-s.lids, m.looseVolume+math.Abs(s.volume)
		}
	}
	slices.SortStableFunc(shells, func(a, b shell) int { return cmp.Compare(math.Abs(b.volume), math.Abs(a.volume)) })
	m.inverted = len(shells) > 0 && !slices.ContainsFunc(shells, func(s shell) bool { return s.volume > 0 })
	contrary := func(s shell) bool { return s.volume < 0 != (shells[0].volume < 0) }
	var outer, solid []*instance
	for _, s := range shells {
		if !contrary(s) {
			outer = append(outer, inPlace(s.surface))
		}
	}
	var skin []math3d.Triangle
	hosts := newCrowd(outer...)
	for _, s := range shells {
		cavity := contrary(s) && ctx.Err() == nil && hosts.around(inPlace(s.surface)) >= 0
		if !cavity {
			solid = append(solid, inPlace(s.surface))
		}
		if s.volume < 0 != cavity {
			n.turn(s.patches...)
			s = n.shell(s.patches, circuits)
		}
		skin = append(skin, s.triangles...)
	}
	m.skin = newSurface(skin)
	m.simple = !slices.ContainsFunc(solid, newCrowd(solid...).crowds) && !slices.ContainsFunc(shells, func(s shell) bool { return len(s.patches) > 1 })
}
