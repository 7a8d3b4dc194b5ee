// Package tangent makes the tangents that a file leaves out, by the method of MikkTSpace (Mikkelsen,
// "Simulation of Wrinkled Surfaces Revisited", 2008), which glTF prescribes and bakers assume.
//
// Vertices with equal positions, normals and UVs count as one. Around each, the triangles that are
// joined by edges and are alike in being mirrored in the texture or not form a group. A group's
// tangent is the mean of its triangles' directions of rising U, each projected into the plane of
// the vertex's normal and weighted by its angle there. A vertex in several groups is split.
package tangent

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// About what making tangents allocates, for each vertex and each corner of a triangle.
const (
	bytesPerVertex = 64
	bytesPerCorner = 16
)

// Complete gives tangents to the primitives that need them and have none. Those without normals are
// flat, and the renderer's tangent for each triangle is right for them. Driven has a tracker for
// each transform that a clip may change.
func Complete(src *source.Source, meshes []*render.Mesh, driven map[*render.UVTransform]*Tracker) {
	var jobs []*job
	seen, byInput := map[*render.Mesh]bool{}, map[input]*job{}
	for _, mesh := range meshes {
		if seen[mesh] {
			continue
		}
		seen[mesh] = true
		for _, p := range mesh.Primitives {
			m := guide(p.Material)
			if m == nil || p.Topology != render.Triangles || p.Len() == 0 || len(p.Tangents) > 0 || len(p.Normals) == 0 || len(p.UVs[m.UVSet]) == 0 {
				continue
			}
			key := inputOf(p, m, driven[m.Transform])
			if byInput[key] == nil {
				byInput[key] = &job{Primitive: *p, src: src, guide: m}
				jobs = append(jobs, byInput[key])
			}
			byInput[key].users = append(byInput[key].users, user{mesh, p})
		}
	}
	fail.On(parallel.For(src.Context(), len(jobs), func(i int) { jobs[i].run() }))
	for _, j := range jobs {
		j.deliver()
		if t := driven[j.guide.Transform]; t != nil {
			j.src, t.jobs = nil, append(t.jobs, j) // the job outlasts the load
		}
	}
}

// An input is all that a job's result depends on. Primitives often differ only in their material.
type input struct {
	slices  [8]unsafe.Pointer
	counts  [3]int
	shape   render.UVTransform
	tracker *Tracker
}

func inputOf(p *render.Primitive, guide *render.Map, tracker *Tracker) input {
	return input{
		[...]unsafe.Pointer{
			address(p.Indices), address(p.Positions), address(p.Normals), address(p.UVs[0]), address(p.UVs[1]),
			address(p.Colors), address(p.Influences), address(p.Targets),
		},
		[...]int{p.Len(), len(p.Positions), guide.UVSet},
		shapeOf(guide), tracker,
	}
}

func address[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }

// guide returns the map whose coordinates a material's tangents follow, or nil if it needs none.
func guide(m *render.Material) *render.Map {
	switch {
	case m == nil:
	case m.NormalMap.Texture != nil:
		return &m.NormalMap
	case m.Clearcoat != nil && m.Clearcoat.NormalMap.Texture != nil:
		return &m.Clearcoat.NormalMap
	case m.Anisotropy != nil:
		return &m.Anisotropy.Map
	}
	return nil
}

// A job gives one primitive its tangents. The primitive's slices may be shared, so it replaces
// those that it has to change.
type job struct {
	render.Primitive
	users []user // that get the result
	src   *source.Source
	guide *render.Map
	shape render.UVTransform // of the guide, when the tangents were made
	flip  int8               // -1 if that mirrors the texture, and 1 if not

	uvs      []math3d.Vec2 // the guide's: as they are for finding the groups, and then as it reads them
	corners  []uint32      // each one's vertex
	mirrored []int8        // for each triangle: 1 if it is in the texture, -1 if not, 0 if it has no area there
	// The corners at each welded vertex are around[starts[v]:starts[v+1]].
	around, starts []uint32
	leaders        []uint32 // for each corner, the one that stands for its group
	groups         []uint32 // for each vertex, the leader of its group
}

// A user is a primitive of a mesh.
type user struct {
	mesh      *render.Mesh
	primitive *render.Primitive
}

// A spreader calls do for ranges that together cover n items.
type spreader func(n int, do func(start, end int))

func (j *job) run() {
	j.src.Reserve(int64(bytesPerVertex*len(j.Positions) + bytesPerCorner*3*j.Len()))
	j.uvs = j.UVs[j.guide.UVSet] // no transform changes the groups
	j.findGroups()
	j.splitVertices()
	// The corners stand for the time that a target takes.
	j.src.Reserve(int64(len(j.Targets)) * int64(int(unsafe.Sizeof(math3d.Vec3{}))*len(j.Positions)+len(j.corners)))
	j.orient(j.src.InParallel)
}

// orient makes the tangents for the guide's transform as it is now.
func (j *job) orient(spread spreader) {
	j.shape, j.flip = shapeOf(j.guide), 1
	if j.shape.Scale.X*j.shape.Scale.Y < 0 {
		j.flip = -1
	}
	j.uvs = transformed(j.UVs[j.guide.UVSet], j.shape)
	directions := j.directions(spread, j.Positions, j.Normals)
	j.Tangents = make([]math3d.Vec4, len(directions))
	for v, d := range directions {
		j.Tangents[v] = math3d.V4(d.X, d.Y, d.Z, 1)
		if j.groups[v] != none && j.flip*j.mirrored[j.groups[v]/3] > 0 {
			j.Tangents[v].W = -1
		}
	}
	j.followTargets(spread, directions)
}

// deliver gives the users the result. They keep their materials.
func (j *job) deliver() {
	for _, u := range j.users {
		j.Material = u.primitive.Material
		*u.primitive = j.Primitive
		u.mesh.Changed()
	}
}

// transformed returns coordinates as a map scales and turns them.
func transformed(uvs []math3d.Vec2, t render.UVTransform) []math3d.Vec2 {
	if t == (render.UVTransform{}) {
		return uvs
	}
	sin, cos := fmath.Sincos(float64(t.Rotation))
	scale := cmp.Or(t.Scale, math3d.V2(1, 1))
	u, v := math3d.V2(float32(cos), float32(sin)).Mul(scale), math3d.V2(float32(-sin), float32(cos)).Mul(scale)
	moved := make([]math3d.Vec2, len(uvs))
	for i, uv := range uvs {
		moved[i] = math3d.V2(u.Dot(uv), v.Dot(uv))
	}
	return moved
}

// directions returns each vertex's tangent, of unit length or zero, in a shape of the primitive.
func (j *job) directions(spread spreader, positions, normals []math3d.Vec3) []math3d.Vec3 {
	// A group's sum is kept at its leader's vertex, which belongs to no other group.
	sums, directions := make([]math3d.Vec3, len(positions)), make([]math3d.Vec3, len(positions))
	spread(len(j.starts)-1, func(start, end int) {
		for _, corner := range j.around[j.starts[start]:j.starts[end]] {
			sum := &sums[j.corners[j.leaders[corner]]]
			*sum = sum.Add(j.share(corner, positions, normals))
		}
	})
	spread(len(directions), func(start, end int) {
		for v := start; v < end; v++ {
			if leader := j.groups[v]; leader != none {
				directions[v] = unit(fmath.Widen(sums[j.corners[leader]])).Narrow()
			}
		}
	})
	return directions
}

// share returns what a corner adds to its group's tangent.
func (j *job) share(corner uint32, positions, normals []math3d.Vec3) math3d.Vec3 {
	a, b, c := j.corners[corner], j.corners[next(corner)], j.corners[next(next(corner))]
	normal, origin := fmath.Widen(normals[a]), fmath.Widen(positions[a])
	project := func(v fmath.Vec3) fmath.Vec3 { return v.Sub(normal.Scale(normal.Dot(v))) }
	toB, toC := project(fmath.Widen(positions[b]).Sub(origin)), project(fmath.Widen(positions[c]).Sub(origin))
	along := unit(toB.Scale(float64(j.uvs[c].Y - j.uvs[a].Y)).Sub(toC.Scale(float64(j.uvs[b].Y - j.uvs[a].Y))))
	cosine := toB.Dot(toC) / math.Sqrt(toB.Dot(toB)*toC.Dot(toC))
	if math.IsNaN(cosine) {
		return math3d.Vec3{}
	}
	return along.Scale(acos(cosine) * float64(j.flip*j.mirrored[corner/3])).Narrow()
}

// unit returns v's direction, or zero if it has none.
func unit(v fmath.Vec3) fmath.Vec3 {
	direction, _ := model.Direction(v)
	return direction
}

// acos is within 0.00007 of the angle, which is plenty for a weight (Abramowitz and Stegun, 4.4.45).
func acos(x float64) float64 {
	a := min(math.Abs(x), 1)
	angle := float64(math.Sqrt(1-a) * (1.5707288 + float64(a*(-0.2121144+float64(a*(0.0742610-float64(a*0.0187293)))))))
	if x < 0 {
		return math.Pi - angle
	}
	return angle
}

// followTargets gives each morph target the change in the tangents that its shape makes.
func (j *job) followTargets(spread spreader, base []math3d.Vec3) {
	j.Targets = slices.Clone(j.Targets)
	moved := func(values, changes []math3d.Vec3) []math3d.Vec3 {
		sums := slices.Clone(values)
		for i, change := range changes {
			sums[i] = sums[i].Add(change)
		}
		return sums
	}
	for i := range j.Targets {
		t := &j.Targets[i]
		normals := moved(j.Normals, t.Normals)
		for v := range t.Normals {
			normals[v] = unit(fmath.Widen(normals[v])).Narrow()
		}
		t.Tangents = j.directions(spread, moved(j.Positions, t.Positions), normals)
		for v, d := range base {
			t.Tangents[v] = t.Tangents[v].Sub(d)
		}
	}
}

// A Tracker keeps made tangents in step with a map's transform that a clip drives.
type Tracker struct {
	jobs []*job
}

// Update makes the tangents anew if the transform has turned or stretched. It is slow for large
// meshes, and free for the usual clip, which only slides a map along.
func (t *Tracker) Update() {
	for _, j := range t.jobs {
		if shapeOf(j.guide) != j.shape {
			j.orient(func(n int, do func(start, end int)) { do(0, n) })
			j.deliver()
		}
	}
}

// shapeOf returns the part of a map's transform that tangents depend on.
func shapeOf(m *render.Map) render.UVTransform {
	if m.Transform == nil {
		return render.UVTransform{}
	}
	return render.UVTransform{Rotation: m.Transform.Rotation, Scale: m.Transform.Scale}
}
