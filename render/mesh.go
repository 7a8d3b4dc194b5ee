package render

import (
	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/internal/solid"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
)

// A Mesh is a shape made of primitives, each with its own material. Any number of instances and
// goroutines may share it. Change it only while nothing reads it, and then call [Mesh.Changed].
type Mesh struct {
	Name       string
	Primitives []*Primitive
	// TargetNames, if set, name the morph targets, in the order of their weights.
	TargetNames []string

	version    derived.Version
	summary    derived.Cache[meshSummary]
	mended     derived.Cache[*solid.Mesh]
	geometries derived.Cache[[]prepared.Geometry] // one for each primitive
	rest       *Mesh                              // what this mesh is a deformed copy of
}

// Changed tells the renderer and the scene's queries that the mesh's primitives, vertices or
// indices have changed. A change of material needs no call.
func (m *Mesh) Changed() {
	m.version.Edit()
	m.rest = nil
}

// Version returns a number that grows with each change, for caches of what is derived from m.
func (m *Mesh) Version() uint64 { return uint64(m.version) }

// Topology says how a primitive's vertices are joined.
type Topology uint8

// The topologies. Strips, fans and loops are written out as lists.
const (
	Triangles Topology = iota
	Lines
	Points
)

// A Primitive is a list of triangles, lines or points with one material. Each attribute is either
// empty or as long as Positions.
type Primitive struct {
	Topology Topology
	// Indices holds three vertices for each triangle, two for each line or one for each point. If
	// it is nil, the vertices are taken in order.
	Indices   []uint32
	Positions []math3d.Vec3
	// Normals may be left out: triangles are then flat, and lines and points show their
	// base color plus their emission.
	Normals []math3d.Vec3
	// Tangents have the bitangent's sign in W. If left out, they follow from the UVs.
	Tangents []math3d.Vec4
	// UVs are two sets of texture coordinates, with (0, 0) at the image's top left.
	UVs [2][]math3d.Vec2
	// Colors multiply the material's base color.
	Colors []Color
	// MixColorsInSRGB makes the colors, which are still linear, run from corner to corner as their
	// sRGB values would: halfway from black to white shows as 128. They count only from 0 to 1.
	MixColorsInSRGB bool
	// Sizes, if set, make each of the points a sprite: a square that faces the eye and shows the whole
	// of the material's maps. A size is its side in the mesh's units. Sprites cast no shadow, and are
	// picked as points.
	Sizes []float32
	// Splats, if set, make each of the points a Gaussian splat. Of the rest, only Positions then count.
	Splats *Splats
	// Influences holds one or more sets of four joints for each vertex; see [Mesh.Deform].
	Influences [][]Influence
	// Targets are the shapes that morph weights blend in; see [Mesh.Deform].
	Targets []MorphTarget
	// Material is nil for a plain light gray.
	Material *Material
}

// An Influence binds a vertex to four joints. A vertex's weights add up to 1 over all its sets.
type Influence struct {
	Joints  [4]uint16
	Weights [4]float32
}

// A MorphTarget holds what a weight of 1 adds to each vertex. Each list may be empty.
type MorphTarget struct {
	Positions, Normals, Tangents []math3d.Vec3
}

// Len returns the number of triangles, lines or points.
func (p *Primitive) Len() int {
	if p.Indices != nil {
		return len(p.Indices) / p.Topology.corners()
	}
	return len(p.Positions) / p.Topology.corners()
}

// Corners returns the vertices of element i. A line or a point repeats its last vertex.
func (p *Primitive) Corners(i int) [3]uint32 {
	a, b, c := p.corners(i)
	return [3]uint32{a, b, c}
}

// corners is Corners in registers.
func (p *Primitive) corners(i int) (a, b, c uint32) {
	n := p.Topology.corners()
	first, second, third := i*n, i*n+min(1, n-1), i*n+n-1
	if p.Indices == nil {
		return uint32(first), uint32(second), uint32(third)
	}
	return p.Indices[first], p.Indices[second], p.Indices[third]
}

func (t Topology) corners() int { return 3 - int(min(t, Points)) }
