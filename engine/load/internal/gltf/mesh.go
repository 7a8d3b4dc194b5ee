package gltf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/tangent"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var (
	scalar       = elementType{kind: gltf.AccessorScalar}
	vec2         = elementType{kind: gltf.AccessorVec2}
	vec3         = elementType{kind: gltf.AccessorVec3}
	vec4         = elementType{kind: gltf.AccessorVec4}
	mat4         = elementType{kind: gltf.AccessorMat4}
	vec3Fraction = elementType{kind: gltf.AccessorVec3, fraction: true}
	vec4Fraction = elementType{kind: gltf.AccessorVec4, fraction: true}
	rgba         = elementType{kind: gltf.AccessorVec4, fraction: true, color: true}
)

// A loadedMesh is a mesh, with what its nodes need to know of it.
type loadedMesh struct {
	*render.Mesh
	bytes    int64 // of a posed copy
	targets  int   // the most morph targets in a primitive
	joints   int   // how many a skin must have; 0 if no vertex is bound to one
	variants []engine.Variant
}

// A geometry is a primitive, and how many joints a skin must have for it.
type geometry struct {
	render.Primitive
	joints int
}

// eachPrimitive visits the primitives of mesh i, and says in an error which one it arose in.
func (l *loader) eachPrimitive(i int, visit func(k int, p *primitive)) {
	defer fail.In("mesh", i)
	for k, p := range l.doc.Meshes[i].Primitives {
		func() {
			defer fail.In("primitive", k)
			visit(k, p)
		}()
	}
}

func (l *loader) readMesh(i int) *loadedMesh {
	m := &loadedMesh{Mesh: &render.Mesh{Name: l.doc.Meshes[i].Name, TargetNames: l.targetNames(i)}}
	l.eachPrimitive(i, func(_ int, p *primitive) {
		g := l.primitive(p, p.Material)
		m.Primitives = append(m.Primitives, &g.Primitive)
		m.bytes += primitiveBytes + int64(len(g.Positions))*vertexBytes + int64(g.Len())*elementBytes
		m.targets, m.joints = max(m.targets, len(g.Targets)), max(m.joints, g.joints)
		l.charge(int64(g.Len())*elementBytes + int64(len(g.Positions))*int64(len(g.Targets)+len(g.Influences)))
	})
	l.src.Optional(variants+" is ignored", func() { m.variants = l.readVariants(m.Mesh, i) })
	return m
}

// primitive returns p with one of the file's materials. Equal primitives share their vertices.
func (l *loader) primitive(p *primitive, materialIndex *int) geometry {
	l.charge(primitiveBytes)
	material := l.material(materialIndex)
	key := fmt.Sprintf("%#v", []any{p.Attributes, p.Targets, p.Indices == nil, *cmp.Or(p.Indices, new(0)), p.mode(), material.uvSets, p.Extensions[strings.ToLower(splatting)]})
	g := *l.geometries.get(key, func(string) *geometry { return l.readGeometry(p, material.uvSets) })
	g.Material = material.Material
	return g
}

func (l *loader) readGeometry(p *primitive, uvSets [2]int) *geometry {
	if p.mode() < points || p.mode() > triangleFan {
		fail.With("unknown mode %d", p.mode())
	}
	g := new(geometry)
	g.Topology, _ = p.mode().topology()
	position, ok := p.Attributes[gltf.POSITION]
	if !ok {
		// It stays, empty, so that picks name the other primitives as the file does.
		l.src.Warn("a primitive has no POSITION, and is not drawn")
		return g
	}
	v := vertexReader{loader: l, count: l.accessor(position).Count}
	if v.count == 0 { // exporters leave such primitives where all faces were deleted
		return g
	}
	// Reading the positions first proves that there are as many as claimed.
	attribute[math3d.Vec3](&v, p.Attributes, gltf.POSITION, vec3)
	g.Indices, v.kept = l.readIndices(p, v.count)

	g.Positions = attribute[math3d.Vec3](&v, p.Attributes, gltf.POSITION, vec3)
	if slices.ContainsFunc(g.Positions, func(p math3d.Vec3) bool { return !p.IsFinite() }) {
		l.src.Warn("some vertices are NaN or infinite, and what uses them is not drawn")
	}
	if g.Splats = v.splats(p); g.Splats != nil {
		g.Indices = nil // the vertices are those in use, and their order does not count
		return g
	}
	g.Normals = attribute[math3d.Vec3](&v, p.Attributes, gltf.NORMAL, vec3Fraction)
	if g.Normals != nil { // without them, the specification has tangents ignored
		g.Tangents = attribute[math3d.Vec4](&v, p.Attributes, gltf.TANGENT, vec4Fraction)
	}
	for slot, set := range uvSets {
		g.UVs[slot] = attribute[math3d.Vec2](&v, p.Attributes, "TEXCOORD_"+strconv.Itoa(set), vec2)
	}
	g.Colors = attribute[render.Color](&v, p.Attributes, gltf.COLOR_0, rgba)
	for _, target := range p.Targets {
		g.Targets = append(g.Targets, v.morphTarget(target, g))
	}
	g.Influences, g.joints = v.influences(p.Attributes)
	return g
}

func (l *loader) readIndices(p *primitive, vertices int) (indices, kept []uint32) {
	defer fail.In("indices")
	if p.Indices != nil {
		indices = l.integers(*p.Indices, scalar)
	}
	if restart, ok := l.restartIndex(p, vertices); ok && slices.Contains(indices, restart) {
		indices = l.listRuns(p.mode(), indices, restart)
	} else if indices = l.list(p.mode(), indices, vertices); indices == nil {
		return nil, nil
	}
	l.charge(int64(len(indices))) // for the time that compact takes
	return l.compact(indices, vertices)
}

// completeTangents makes the tangents that the meshes lack, with those of variants that no node shows yet.
func (l *loader) completeTangents() {
	var meshes []*render.Mesh
	for _, m := range l.meshes {
		meshes = append(meshes, m.Mesh)
		for _, v := range m.variants {
			meshes = append(meshes, v.Mesh)
		}
	}
	tangent.Complete(l.src, meshes, l.trackers)
}
