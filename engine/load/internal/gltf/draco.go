package gltf

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/draco"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/internal/parallel"
)

const dracoCompression = "KHR_draco_mesh_compression"

// A dracoPrimitive is a primitive with its extension, which gives Draco's ID for each attribute.
type dracoPrimitive struct {
	BufferView int
	Attributes map[string]int

	primitive *primitive
	place     string // for errors
}

// A dracoView is a buffer view of compressed data, and what has been made of it.
type dracoView struct {
	data      []byte
	mesh      *draco.Mesh
	err       error
	indices   int                // the accessor of the mesh's
	accessors cache[[2]int, int] // of its attributes, by their IDs and the file's accessors
}

// decompressDraco decodes the compressed primitives of the scene's meshes on all cores, and points
// them at new accessors that hold the results. It reports whether there were any.
func (l *loader) decompressDraco() bool {
	primitives := l.dracoPrimitives()
	var views cache[int, *dracoView]
	var queue []*dracoView
	for _, p := range primitives {
		views.get(p.BufferView, func(i int) *dracoView {
			defer fail.In(p.place)
			queue = append(queue, &dracoView{data: l.view(i)})
			return queue[len(queue)-1]
		})
	}
	// With the largest first, no core is left with a large one at the end.
	slices.SortStableFunc(queue, func(a, b *dracoView) int { return cmp.Compare(len(b.data), len(a.data)) })

	var mutex sync.Mutex
	var total int64
	budget := func(triangles, bytes int64) (err error) {
		defer fail.Catch(&err)
		mutex.Lock()
		defer mutex.Unlock()
		total += triangles
		l.charge(bytes)
		return l.src.Limits.CheckTriangles(total)
	}
	fail.On(parallel.For(l.src.Context(), len(queue), func(i int) {
		queue[i].mesh, queue[i].err = draco.Decode(l.src.Context(), queue[i].data, budget)
	}))
	for _, p := range primitives {
		l.useDraco(p, views[p.BufferView])
	}
	return len(primitives) > 0
}

// dracoPrimitives leaves out those that have an uncompressed copy, which is quicker to read.
func (l *loader) dracoPrimitives() (all []dracoPrimitive) {
	for _, i := range l.usedMeshes {
		l.eachPrimitive(i, func(k int, in *primitive) {
			p := dracoPrimitive{BufferView: -1, primitive: in}
			if _, ok := in.Attributes[gltf.POSITION]; ok && extension(in.Extensions, dracoCompression, &p) && !l.hasCopy(p) {
				p.place = fmt.Sprintf("mesh %d: primitive %d: %s", i, k, dracoCompression)
				all = append(all, p)
			}
		})
	}
	return all
}

// hasCopy reports whether all of a compressed primitive can be read uncompressed too. That copy is
// often in a buffer of its own, which is not shipped.
func (l *loader) hasCopy(p dracoPrimitive) bool {
	present := func(accessor int) bool {
		view := l.accessor(accessor).BufferView
		return view != nil && fail.Try(func() { l.view(*view) }) == nil
	}
	all := present(p.primitive.Attributes[gltf.POSITION]) && (p.primitive.Indices == nil || present(*p.primitive.Indices))
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		if accessor, ok := p.primitive.Attributes[name]; ok {
			all = all && present(accessor)
		}
	}
	return all
}

var vectorTypes = map[int]gltf.AccessorType{1: gltf.AccessorScalar, 2: gltf.AccessorVec2, 3: gltf.AccessorVec3, 4: gltf.AccessorVec4}

// useDraco goes by the decoded counts and types. Exporters often leave in the file's accessors those
// of the mesh before it was compressed, and share one accessor among different meshes.
func (l *loader) useDraco(p dracoPrimitive, v *dracoView) {
	defer fail.In(p.place)
	fail.On(v.err)
	if _, ok := p.Attributes[gltf.POSITION]; !ok {
		fail.With("%s is neither compressed nor in a buffer view", gltf.POSITION)
	}
	add := func(a accessor) int {
		l.doc.Accessors = append(l.doc.Accessors, &a)
		return len(l.doc.Accessors) - 1
	}
	if v.indices == 0 {
		v.indices = add(accessor{Accessor: gltf.Accessor{Count: len(v.mesh.Indices)}})
		l.decodedIntegers.set(accessorUse{v.indices, scalar}, v.mesh.Indices)
	}
	switch p.primitive.Indices = &v.indices; {
	case v.mesh.Indices == nil || p.primitive.mode() == points:
		p.primitive.Indices, p.primitive.Mode = nil, new(points)
	case p.primitive.mode() == triangleStrip:
		p.primitive.Mode = nil // Draco gives a list
	}
	for _, name := range slices.Sorted(maps.Keys(p.Attributes)) {
		declared, ok := p.primitive.Attributes[name]
		if !ok {
			continue
		}
		id := p.Attributes[name]
		p.primitive.Attributes[name] = v.accessors.get([2]int{id, declared}, func([2]int) int {
			defer fail.In(name)
			a, decoded := l.accessor(declared), v.mesh.Attributes[id]
			if decoded == nil {
				fail.With("the compressed data has no attribute %d", id)
			}
			return add(accessor{
				Accessor:      gltf.Accessor{Count: v.mesh.Points, Type: vectorTypes[decoded.Components], Normalized: a.Normalized},
				ComponentType: uint32s, decoded: decoded,
			})
		})
	}
}
