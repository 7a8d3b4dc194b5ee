// Package stl reads STL files, text and binary.
package stl

import (
	"bytes"
	"encoding/binary"
	"regexp"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var facetStart = regexp.MustCompile(`(?i)facet\s+normal\s|outer\s+loop\s`)

// Load reads an STL file. Its facets' normals are ignored, since they are often zero or stale and
// can only be flat: equal vertices are joined, and normals made from the shape.
func Load(src *source.Source, f *source.File) *engine.Scene {
	m := model.New(src, model.Name(f.Name))
	var material *render.Material
	if isText(f) {
		readText(m, f)
	} else {
		material = readBinary(m, f)
	}
	if material != nil && material.BaseColor == model.Gray {
		material = nil // the file has no color
	}
	// Triangles that hardly touch have nothing to be smooth with, and normals would double their size.
	m.Flat = len(m.Positions) > len(m.Faces.Corners)/10*9+9
	scene := m.Scene([]*render.Material{material})
	scene.Up = math3d.V3(0, 0, 1) // as on a printer's bed
	return scene
}

// CountExplains reports whether a file has just the size of a binary STL file with its header.
// Nothing else marks one: it starts with any text.
func CountExplains(f *source.File) bool {
	head := f.Peek(headerSize)
	return len(head) == headerSize && f.Size == headerSize+facetSize*int64(binary.LittleEndian.Uint32(head[countAt:]))
}

// isText tells the two kinds apart by more than "solid", with which many binary files start too.
func isText(f *source.File) bool {
	text := scan.Text(f.Peek(4096))
	return !CountExplains(f) && (facetStart.Match(text) || !bytes.ContainsFunc(text, func(r rune) bool { return r < '\t' }))
}
