package pipeline

import "github.com/facet/facet/render/internal/shade"

// Lighting is the outputs of the passes that any surface's light is found from.
type Lighting struct {
	Lights Lights
	Ground shade.Ground
	Screen *shade.ScreenSpace
}

// paintJob returns a job whose tiles can be painted: the frame's items, lit, through its camera.
func paintJob(f *Frame, l Lighting, behindGlass RefractionSource) rasterJob {
	job := rasterJob{frame: f, camera: f.Camera, items: f.Items, scene: f.Scene, background: f.Background}
	job.background.Ground = l.Ground
	s := &job.scene
	s.Lights, s.Key, s.Screen, s.RefractionSource = l.Lights.punctual, l.Lights.key, l.Screen, behindGlass.picture
	s.SeeThrough = f.Transmissive && !f.Background.Opaque()
	if f.Edges {
		job.apron = shade.EdgeReach
	}
	return job
}
