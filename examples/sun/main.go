// Sun maps the hours of direct sun on the streets and roofs of the built-in city, into sun.png.
//
//	go run ./examples/sun [-latitude 48] [-day 80]
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"log"
	"math"
	"os"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/scenes"
)

const (
	degree = math.Pi / 180
	step   = 0.25 // hours between two places of the sun
)

// sunPath returns the directions toward the sun while it is up, on a day of the year. Up is +Y and
// north is -Z.
func sunPath(latitude float64, day int) (path []math3d.Vec3) {
	declination := -23.44 * degree * math.Cos(2*math.Pi*float64(day+10)/365)
	toHorizon := math3d.AxisAngle(math3d.V3(1, 0, 0), float32(latitude*degree))
	for hour := step / 2; hour < 24; hour += step {
		sin, cos := math.Sincos((hour - 12) * 15 * degree)
		atEquator := math3d.V3(float32(-sin), float32(cos), float32(-math.Tan(declination))).Normalize()
		if sun := toHorizon.Rotate(atEquator); sun.Y > 0 {
			path = append(path, sun)
		}
	}
	return path
}

// sunHours returns how long the sun shines on what lies under each pixel of a camera.
func sunHours(ctx context.Context, scene *engine.Scene, camera engine.Camera, pixels []image.Point, bounds image.Rectangle, path []math3d.Vec3) ([]float64, error) {
	light := engine.Filter{Holes: true} // it passes a fence's holes, but not the back of a roof
	rays, hits := make([]engine.Ray, len(pixels)), make([]engine.Hit, len(pixels))
	for i, p := range pixels {
		rays[i] = camera.Ray(p.X, p.Y, bounds)
	}
	if err := scene.RaycastBatch(ctx, hits, rays, light); err != nil {
		return nil, err
	}
	hours, shaded := make([]float64, len(pixels)), make([]bool, len(pixels))
	for _, sun := range path {
		for i, hit := range hits {
			// It starts a centimeter above the surface, which would otherwise shade itself.
			rays[i] = engine.Ray{Origin: hit.Point.Add(scene.Up.Scale(0.01)), Direction: sun}
		}
		if err := scene.RaycastAnyBatch(ctx, shaded, rays, light); err != nil {
			return nil, err
		}
		for i := range hours {
			if hits[i].Node != nil && !shaded[i] {
				hours[i] += step
			}
		}
	}
	return hours, nil
}

// plan returns a camera that looks down on a square around the origin, with north at the top.
func plan(meters float32) engine.Camera {
	camera := engine.Camera{Position: math3d.V3(0, 1000, 0), OrthoHeight: meters}
	camera.LookAt(math3d.Vec3{}, math3d.V3(0, 0, -1))
	return camera
}

// inBlocks lists a square's pixels 4×4 at a time, since a batch is fastest where 16 rays in a row are alike.
func inBlocks(side int) (pixels []image.Point) {
	for i := range side * side {
		block := i / 16
		pixels = append(pixels, image.Pt(block%(side/4)*4+i%4, block/(side/4)*4+i/4%4))
	}
	return pixels
}

func main() {
	latitude, day := flag.Float64("latitude", 48, "degrees north"), flag.Int("day", 80, "of the year")
	flag.Parse()
	city, err := scenes.Load("city")
	check(err)

	const side = 512
	img, pixels, path := image.NewNRGBA(image.Rect(0, 0, side, side)), inBlocks(side), sunPath(*latitude, *day)
	hours, err := sunHours(context.Background(), city.Scene, plan(400), pixels, img.Rect, path)
	check(err)

	daylight := step * float64(len(path))
	for i, p := range pixels {
		share := hours[i] / max(daylight, step)
		img.SetNRGBA(p.X, p.Y, color.NRGBA{R: uint8(255 * math.Sqrt(share)), G: uint8(20 + 215*share), B: uint8(110 - 70*share), A: 255})
	}
	engine.Text{Size: 16}.Draw(img, image.Pt(8, 8), fmt.Sprintf("Hours of sun: blue 0, yellow %g", daylight))
	var file bytes.Buffer
	check(png.Encode(&file, img))
	check(os.WriteFile("sun.png", file.Bytes(), 0o666))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
