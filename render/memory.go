package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/splat"
)

// ErrLimit is in the error of a frame that would take more than [Options].MemoryBytes.
var ErrLimit = prepared.ErrLimit

// memoryFor estimates the bytes that a frame takes. Textures and shadow maps count themselves, once
// they turn out to be needed.
func (r *Renderer) memoryFor(f *Frame, size image.Point) (bytes int64) {
	// An item is also listed for each row of tiles, and a sprite has four vertices and two triangles.
	const item, listed, vertex, triangle, sprite, pixelOfPass = 640, 16, 72, 80, 768, 32
	instances, seen, glass := f.Instances, map[*Mesh]bool{nil: true}, false
	if r.Shadows || r.Ground {
		instances = slices.Concat(instances, f.casters())
	}
	for _, in := range instances {
		for i := 0; in.Mesh != nil && i < len(in.Mesh.Primitives); i++ {
			p := in.Mesh.Primitives[i]
			if p == nil {
				continue
			}
			n := int64(p.Len())
			if p.Splats != nil {
				bytes += splat.Bytes * n
				continue
			}
			bytes += item + listed*int64(size.Y/64) + lanes.Select(p.hasSprites(), sprite*n, 0)
			if !seen[in.Mesh] {
				bytes += vertex*min(int64(len(p.Positions)), 3*n) + triangle*n
			}
			glass = glass || cmp.Or(in.Override(i).Material, p.Material, &plainMaterial).Transmission != nil
		}
		seen[in.Mesh] = true
	}
	for _, on := range [...]bool{glass, glass, r.Occlusion, r.Buffers != nil || r.Effects != nil, r.Effects != nil} {
		bytes += lanes.Select(on, pixelOfPass*int64(size.X)*int64(size.Y), 0)
	}
	return bytes
}
