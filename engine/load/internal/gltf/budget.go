package gltf

import "github.com/facet/facet/engine/load/internal/fail"

// About how many bytes the engine keeps for each of these, for drawing and picking too.
const (
	nodeBytes      = 700
	primitiveBytes = 512
	channelBytes   = 128
	jointBytes     = 64 // of one skinned node
	elementBytes   = 48 // a triangle, line or point of a mesh, even if its vertices are shared
	vertexBytes    = 40 // of a posed copy
)

// charge counts bytes that are about to be made against the limits. As accessors, meshes and nodes
// can be shared, the file's size alone bounds neither them nor the time that they take.
func (l *loader) charge(bytes int64) {
	l.made += bytes
	fail.On(l.src.Limits.CheckExpansion(l.made, l.input))
	l.src.Reserve(bytes)
}
