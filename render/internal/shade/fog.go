package shade

import "github.com/facet/facet/internal/lanes"

// Fog is a render.Fog.
type Fog struct{ Start, End float32 }

// Visibility returns how much shows of what is at a distance.
func (f *Fog) Visibility(distance float32) float32 {
	return smoothstep((f.End - distance) / (f.End - f.Start))
}

// FadeInFog takes from each fragment's weight what the scene's fog hides. The fragment hides as
// much as before, so it is the background that fills in the rest.
//
//lanes:kernel FadeInFog
func fadeInFogLanes(b *Batch, s *Scene) {
	for i := range lanes.Each(b.Len) {
		b.Weight[i] *= s.Fog.Visibility(-b.Position.At(i).Dot(b.View.At(i)))
	}
}
