package pipeline

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/shade"
)

// Edges are no pass of their own: a painted tile finds them in the visibility buffer that it has anyway.

// linedAlpha is the alpha from which a blended surface has lines.
const linedAlpha = 1.0 / 16

// noteSurfaces keeps the normals and the part of the worker's batch. If smooth, the batch holds the
// mesh's own normals already.
func (t tile) noteSurfaces(it *Item, smooth bool) {
	if isNoSurface(it) {
		return
	}
	if !smooth {
		hadNormals := t.mesh.HasNormals
		t.mesh.Needs, t.mesh.HasNormals = shade.NeedNormal, it.Geometry.HasNormals // in flat shading too
		shade.Interpolate(&t.batch, &t.mesh, &t.pass.scene, &noInputs.Material)
		t.mesh.HasNormals = hadNormals
	}
	part := int32(uint32(it.Instance)%127 + 1)
	shade.PackSurfaces(t.surfaces, t.solid, &t.batch, lanes.Select(it.Program.Faint, -part, part))
}

// drawEdges inks the lines of the solid surfaces, as far as they show through blended ones, and then
// those of the nearest blended ones, which it adds to the visibility buffer for that.
func (t tile) drawEdges() {
	t.edges.Projection = t.pass.camera.projection()
	t.edges.Find(&t.colors, &t.raster, &t.pass.scene.Fog, t.surfaces, t.transmittances)
	solid := len(t.shown)
	for _, d := range t.blended {
		if !isNoSurface(d.item) && !d.item.Program.Finish.Additive {
			t.drawSolid(d, linedAlpha)
		}
	}
	if len(t.shown) == solid {
		return
	}
	for _, p := range t.shown[solid:] {
		for range t.batches(p, t.solid, t.pass.camera.shadedTogether()) {
			t.noteSurfaces(p.item, false)
		}
	}
	t.transmittances = t.transmittances[:0]
	if t.overlays != nil {
		t.blendSplats()
	}
	t.edges.Find(&t.colors, &t.raster, &t.pass.scene.Fog, t.surfaces, t.transmittances)
}
