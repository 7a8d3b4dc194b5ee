package load

import "github.com/facet/facet/engine/load/internal/source"

// ErrLimit is what [errors.Is] finds in an error that one of the [Limits] caused. The error's text
// names that limit.
var ErrLimit = source.ErrLimit

// Limits bound one load. A zero field means its default. What a file claims is checked before it is
// allocated, and anything else as soon as its count passes.
type Limits struct {
	// FileBytes bounds each file that is read or unpacked. The default is 16 GiB.
	FileBytes int64
	// MemoryBytes bounds an estimate of all that the load allocates: files, geometry, nodes and
	// decoded images. The default is 16 GiB.
	MemoryBytes int64
	// Expansion bounds the bytes of geometry and nodes that a glTF file or a file of splats makes, or
	// that an archive unpacks to, beyond the first 32 MiB, for each byte of it and of the files that
	// hold its data. The default is 1,000.
	Expansion int64
	// Triangles bounds triangles, lines, points and splats, counting each instance again. The default
	// is 500 million.
	Triangles int64
	// Nodes bounds nodes, instances and objects. The default is 2 million.
	Nodes int64
	// Nesting bounds the depth of the tree of nodes or components, and of JSON. The default is 1,000.
	Nesting int64
	// TexturePixels bounds the width times the height of each texture or environment. The default
	// is 16384×16384.
	TexturePixels int64
}
