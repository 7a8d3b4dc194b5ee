package scenes

import (
	"context"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A sky is a gradient with clouds, and a glow around the sun.
type sky struct {
	sun                          math3d.Vec3 // toward it
	zenith, horizon, glow, cloud render.Color
	ground                       render.Color
}

// outdoors puts the scene under a sky, in its sun's light.
func (s *Stage) outdoors(k sky, sunlight render.Color, lux float32) {
	k.sun = k.sun.Normalize()
	s.surround(k.toward)
	s.shine("Sun", render.Light{Color: sunlight, Intensity: lux}, k.sun)
	s.Options = render.Options{Shadows: true, Background: render.Sky}
}

// indoors lights the scene by a room, whose lamps stay out of the picture.
func (s *Stage) indoors(room func(math3d.Vec3) render.Color) {
	s.surround(room)
	s.Options = render.Options{Shadows: true, Background: render.Solid, BackgroundColor: hex(0x063344)}
}

// surround makes the light that comes from each direction the scene's environment.
func (s *Stage) surround(toward func(math3d.Vec3) render.Color) {
	const width, height = 1024, 512
	var compass [width]math3d.Vec2
	for column := range compass {
		compass[column] = v2(circle((float32(column) + 0.5 - width/2) / width))
	}
	rgb := make([]float32, 3*width*height)
	eachRow(height, func(row int) {
		y, level := circle((float32(row) + 0.5) / (2 * height))
		for column, way := range compass {
			c, at := toward(v3(float32(way.X*level), y, float32(way.Y*level))), 3*(row*width+column)
			rgb[at], rgb[at+1], rgb[at+2] = c.R, c.G, c.B
		}
	})
	s.Scene.Environment, _ = render.NewEnvironment(context.Background(), width, height, rgb) // the size is right
}

func (k *sky) toward(d math3d.Vec3) render.Color {
	sunward := ramp(-0.2, 1.3, d.Dot(k.sun))
	haze := blend(k.horizon, k.glow, sunward*sunward)
	if d.Y < 0 {
		return blend(haze, k.ground, ramp(0, -0.25, d.Y))
	}
	c := blend(k.zenith, haze, 1/mad(40*d.Y, d.Y, mad(3, d.Y, 1)))
	reach := 1.6 / (d.Y + 0.12) // to a layer that curves with the earth
	cover := ramp(0.52, 0.75, noise(d.X*reach, d.Z*reach, 5)) * ramp(0, 0.15, d.Y)
	return blend(c, blend(k.cloud, k.glow, sunward*sunward), cover)
}
