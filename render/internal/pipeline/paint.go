package pipeline

import (
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
)

// Lighting is the outputs of the passes that any surface's light is found from.
type Lighting struct {
	Lights Lights
	Ground shade.Ground
	Screen *shade.ScreenSpace
	// BehindGlass is the picture that transmissive surfaces refract.
	BehindGlass *shade.Pyramid
}

// paintJob returns a job whose tiles can be painted: the frame's items, lit, through its camera.
func paintJob(f *Frame, l Lighting) rasterJob {
	job := rasterJob{frame: f, camera: f.Camera, items: f.Items, scene: f.Scene, background: f.Background}
	job.background.Ground = l.Ground
	s := &job.scene
	s.Lights, s.Key, s.Screen, s.RefractionSource = l.Lights.punctual, l.Lights.key, l.Screen, l.BehindGlass
	s.SeeThrough = f.Transmissive && !f.Background.Opaque()
	if f.Edges {
		job.apron = shade.EdgeReach
	}
	return job
}

// paint shades the tile into the color buffer, front to back, and reports whether it may show
// anything. It returns the background that is left to put behind that: splats blend with theirs at once.
func (t tile) paint(background *shade.Background) (left *shade.Background, painted bool) {
	t.overlays = nil
	if t.sortSplats() {
		t.overlays = &t.splats.Overlays
	} else if len(t.shown)+len(t.blended) == 0 {
		return background, false
	}
	t.blend()
	if t.overlays != nil {
		t.blendSplats()
	}
	lined := t.pass.frame.Edges && len(t.shown)+len(t.blended) > 0
	if lined {
		t.surfaces = zeroed(t.surfaces, len(t.solid))
	}
	for _, p := range t.shown {
		for b := range t.batches(p, t.solid, t.pass.camera.shadedTogether()) {
			t.shade(p.item)
			shade.Accumulate(&t.colors, b, &t.pass.scene, &p.item.Program.Finish)
			if lined {
				t.noteSurfaces(p.item, p.item.Program.Model == prepared.PBR)
			}
		}
	}
	if t.overlays != nil {
		shade.Composite(t.overlays, &t.colors, background, &t.pass.scene, &t.raster)
		background = &noBackground
	}
	if lined {
		t.drawEdges()
	}
	return background, true
}

// shade finds the light and the alpha of the worker's batch.
func (t tile) shade(it *Item) {
	b, mesh, scene := &t.batch, &t.mesh, &t.pass.scene
	inputs := t.linked(it, &it.Program.Surface)
	m := &inputs.Material
	mesh.Needs = inputs.Needs
	if mesh.Needs&shade.NeedNormal != 0 {
		mesh.Needs |= t.pass.frame.LightingNeeds
	}
	fogged := scene.Fog.End > 0 && (!it.Helper || it.Program.Model == prepared.ShadowCatcher)
	eyeDomeLit := scene.Screen.Occludes() && isCloud(it)
	if fogged || eyeDomeLit {
		mesh.Needs |= shade.NeedNormal | shade.NeedPosition
	}
	shade.Interpolate(b, mesh, scene, m)
	if fogged {
		shade.FadeInFog(b, scene)
	}
	b.Surface(m, mesh)
	switch model := it.Program.Model; {
	case model == prepared.ShadowCatcher:
		b.CatchShadows(scene, m, mesh)
	case model == prepared.Normals:
		shade.ShowNormals(b)
	case it.Shader != nil:
		clear(b.Unfilled[:]) // unless the shader lights the batch
		t.runShader(it, it.Shader, m, true)
	case model == prepared.Unlit:
		shade.ShowUnlit(b, m)
	case model == prepared.Gouraud:
		b.IlluminateCorners(scene, m, mesh)
	default:
		b.Illuminate(scene, m, mesh, true)
	}
	if scene.SeeThrough && m.Has(shade.Transmission) {
		shade.LetBackgroundThrough(b, scene)
	}
	if eyeDomeLit {
		shade.ShadeByDepth(b, scene.Screen)
	}
}
