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

	given       *surface // the triangles as they came
	topology    *topology
	boundary    *surface
	looseArea   float64 // of the triangles that are no part of it
	looseVolume float64 // what those would hold with a lid
	inverted    bool    // all its shells face inward, as if it were another mesh's cavity
	simple      bool    // no shell can overlap another
	union       derived.Cache[float64]
}

// Closed reports whether the mesh bounds a solid, and leaves nothing open but strays.
func (m *Mesh) Closed() bool {
	return closed(m.given.area, m.looseArea, m.boundary.volume, m.looseVolume)
}

// closed reports whether loose triangles are mere strays, and not a solid with a hole.
func closed(area, looseArea, volume, looseVolume float64) bool {
	return volume > 0 && looseArea < area/2 && looseVolume <= volume/100
}

// OfMesh is [Mend] for a *render.Mesh, which keeps the result until it changes. Package render sets it,
// so that pictures and queries share that work.
var OfMesh func(ctx context.Context, mesh any) (*Mesh, error)

// Mend finds the solid that the finite ones of some triangles bound. It takes the slices over, and
// fails only if ctx ends. The mesh from before an edit, which may be nil, only spares it work.
func Mend(ctx context.Context, vertices []math3d.Vec3, triangles []Corners, earlier *Mesh) (*Mesh, error) {
	if earlier != nil && earlier.topology.exact {
		return earlier.Posed(ctx, vertices, triangles)
	}
	return mend(ctx, vertices, triangles, nil)
}

// Posed is [Mend] for m in another pose. If the same corners meet, its cracks stay zipped as they are in m.
func (m *Mesh) Posed(ctx context.Context, vertices []math3d.Vec3, triangles []Corners) (*Mesh, error) {
	return mend(ctx, vertices, triangles, m.topology)
}

// mend uses a topology if that fits.
func mend(ctx context.Context, vertices []math3d.Vec3, triangles []Corners, t *topology) (*Mesh, error) {
	if slices.ContainsFunc(vertices, func(v math3d.Vec3) bool { return !v.IsFinite() }) {
		triangles = slices.DeleteFunc(triangles, func(c Corners) bool { return !triangleAt(vertices, c).IsFinite() })
	}
	given := newSurface(vertices, triangles)
	welds, err := weld(ctx, given)
	if err == nil && !t.fits(given.triangles, welds) {
		t, err = newTopology(ctx, given, welds)
	}
	if err != nil {
		return nil, err
	}
	m := &Mesh{Shells: len(t.seeds), NonManifold: t.nonManifold, given: given, topology: t}
	for _, e := range t.open {
		m.Open = append(m.Open, [2]math3d.Vec3{vertices[e[0]], vertices[e[1]]})
	}
	turned := m.makeBoundary(ctx, m.closedShells())
	var flipped []int32
	for i, s := range t.shells {
		for _, f := range s.faces {
			if f.flipped != turned[i] {
				flipped = append(flipped, f.source)
			}
		}
	}
	slices.Sort(flipped)
	for _, source := range slices.Compact(flipped) { // a triangle may be in pieces
		m.Flipped = append(m.Flipped, triangleAt(vertices, given.triangles[source]))
	}
	return m, ctx.Err()
}

// A closedShell is the surface of one of a topology's shells.
type closedShell struct {
	*surface
	index int
}

// closedShells returns those that hold something and have no holes but pinholes, the largest first.
// It counts the others as loose.
func (m *Mesh) closedShells() (shells []closedShell) {
	const pinhole = 0.02 // of a shell's area
	for i, shell := range m.topology.shells {
		s := newSurface(m.given.vertices, shell.triangles)
		lids, allLids, widestLid := map[int32]float64{}, 0.0, 0.0
		for _, c := range shell.triangles[len(shell.faces):] {
			area := widen(triangleAt(s.vertices, c)).area()
			lids[c[0]] += area
			allLids, widestLid = allLids+area, max(widestLid, lids[c[0]])
		}
		if widestLid < pinhole*s.area && math.Abs(s.volume) > s.area*tolerance(s.bounds)/16 {
			shells = append(shells, closedShell{s, i})
		} else {
			m.looseArea, m.looseVolume = m.looseArea+s.area-allLids, m.looseVolume+math.Abs(s.volume)
		}
	}
	slices.SortStableFunc(shells, func(a, b closedShell) int { return cmp.Compare(math.Abs(b.volume), math.Abs(a.volume)) })
	return shells
}

// makeBoundary turns shells to face outward, but for cavities: those that face the other way from the
// largest, within one that does not. It reports which of the topology's shells it has turned.
func (m *Mesh) makeBoundary(ctx context.Context, shells []closedShell) (turned []bool) {
	m.inverted = len(shells) > 0 && !slices.ContainsFunc(shells, func(s closedShell) bool { return s.volume > 0 })
	contrary := func(s closedShell) bool { return s.volume < 0 != (shells[0].volume < 0) }
	var outer, solid []*instance
	for _, s := range shells {
		if !contrary(s) {
			outer = append(outer, inPlace(s.surface))
		}
	}
	var boundary []Corners
	hosts, branches := newSet(outer...), false
	turned = make([]bool, len(m.topology.shells))
	for _, s := range shells {
		cavity := contrary(s) && ctx.Err() == nil && hosts.around(inPlace(s.surface)) >= 0
		if !cavity {
			solid = append(solid, inPlace(s.surface))
		}
		turned[s.index], boundary = s.volume < 0 != cavity, slices.Grow(boundary, len(s.triangles))
		for _, c := range s.triangles {
			boundary = append(boundary, c.reversedIf(turned[s.index]))
		}
		branches = branches || m.topology.shells[s.index].patches > 1
	}
	if len(shells) == 1 && !turned[shells[0].index] {
		m.boundary = shells[0].surface
	} else {
		m.boundary = newSurface(m.given.vertices, boundary)
	}
	m.simple = !branches && !slices.ContainsFunc(solid, newSet(solid...).overlapsAnother)
	return turned
}
