package world

import (
	"sync"
	"sync/atomic"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Pose is what bends a mesh, as [render.Mesh.Deform] takes it. The world keeps the slices. The zero
// value is the mesh at rest.
type Pose struct {
	Joints  []math3d.Mat4
	Weights []float32
	// Skinned says that the joints take the mesh to the world, in place of its instance.
	Skinned bool
}

// A posedCopy is a body's own mesh, which is made when a picture or a query first needs it.
type posedCopy struct {
	Pose
	geometry Geometry
	made     atomic.Bool
	mu       sync.Mutex // held while it is made
}

func (b *Body) setPose(pose *Pose) {
	if b.pose == nil {
		b.pose = &posedCopy{geometry: Geometry{Mesh: new(render.Mesh)}}
	}
	p := b.pose
	p.Pose, p.geometry.Err, p.geometry.Hidden = *pose, nil, b.rest.Hidden
	p.made.Store(false)
	p.geometry.octree.Store(nil)
	b.Geometry, b.Mesh = &p.geometry, p.geometry.Mesh
	switch box, bounded := b.rest.bounder.bounds(pose.Joints, pose.Weights, b.rest.Bounds); {
	case !bounded || b.rest.Err != nil: // only posing it at once can tell
		b.Box = b.posed().Geometry.Bounds.Transform(b.WorldFromMesh)
	case pose.Skinned:
		b.Box = box
	default:
		b.Box = box.Transform(b.WorldFromMesh)
	}
}

// skinSpace returns what a skinned mesh keeps of its node's world matrix: the mirroring, which
// turns its triangles' fronts around, and the mean scale.
func skinSpace(m *math3d.Mat4) math3d.Mat4 {
	length := func(axis int) float32 { return math3d.V3(m[4*axis], m[4*axis+1], m[4*axis+2]).Len() }
	scale := (length(0) + length(1) + length(2)) / 3
	if !(scale > 0x1p-30 && scale < 0x1p30) || scale > 0.999 && scale < 1.001 {
		scale = 1
	}
	if m.Mirrors() {
		return math3d.Scaling(math3d.V3(-scale, scale, scale))
	}
	return math3d.Scaling(math3d.V3(scale, scale, scale))
}

// posed returns the body once its posed copy, if it needs one, is made.
func (b *Body) posed() *Body {
	if b.pose != nil && !b.pose.made.Load() {
		b.deform()
	}
	return b
}

func (b *Body) deform() {
	p := b.pose
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.made.Load() {
		return
	}
	err := b.rest.Mesh.Deform(p.geometry.Mesh, p.Joints, p.Weights)
	if m := &b.WorldFromMesh; err == nil && p.Skinned && m[0] != 1 {
		unscale(p.geometry.Mesh, math3d.V3(m[0], m[5], m[10]))
	}
	p.geometry.measure(err)
	p.made.Store(true)
}

// unscale brings a skinned copy from the world to its instance's space.
func unscale(mesh *render.Mesh, scale math3d.Vec3) {
	inverse := math3d.V3(1/scale.X, 1/scale.Y, 1/scale.Z)
	for _, p := range mesh.Primitives {
		for i, position := range p.Positions {
			p.Positions[i] = position.Mul(inverse)
		}
		for i := 0; scale.X < 0 && i < len(p.Normals); i++ {
			p.Normals[i].X = -p.Normals[i].X
		}
		for i := 0; scale.X < 0 && i < len(p.Tangents); i++ {
			p.Tangents[i].X = -p.Tangents[i].X
		}
	}
}

// IsPosed reports whether a slot's mesh has been posed, or needs no posing.
func (s Snapshot) IsPosed(slot Slot) bool {
	p := s.w.bodies[slot].pose
	return p == nil || p.made.Load()
}

// PrepareToDraw poses a slot's mesh, and gives the copy its source's materials, which change
// without notice.
func (s Snapshot) PrepareToDraw(slot Slot) {
	b := s.w.bodies[slot].posed()
	if b.pose == nil {
		return
	}
	b.pose.mu.Lock()
	defer b.pose.mu.Unlock()
	sources, copies := b.rest.Mesh.Primitives, b.Mesh.Primitives
	for i, source := range sources[:min(len(sources), len(copies))] {
		if copies[i].Material != source.Material {
			copies[i].Material = source.Material
		}
	}
}
