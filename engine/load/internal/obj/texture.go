package obj

import (
	"image"
	"image/color"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// bumpHeight is how high white is above black in a height map, as a share of the map's width. The
// format gives no unit.
const bumpHeight = 1.0 / 128

// textures turns MTL's maps, one image for each quantity, into the renderer's, which pack several
// into one. Materials that ask for the same texture share it.
type textures struct {
	source *source.Source
	made   map[derivation]image.Image
}

// A derivation says how an image is made, and from which channels of others.
type derivation struct {
	use           string
	first, second channel
}

// A channel is one quantity in an image: r, g, b, m (its alpha) or else its luminance.
type channel struct {
	image image.Image
	name  string
}

// image waits for a map's image. It is nil if there is no map, or the image cannot be had.
func (t *textures) image(m *textureMap) image.Image {
	if m == nil {
		return nil
	}
	return m.image.Wait()
}

func (t *textures) channel(m *textureMap) channel {
	if img := t.image(m); img != nil {
		return channel{img, m.channel}
	}
	return channel{}
}

// place lays img on the surface as m's options say.
func (t *textures) place(img image.Image, m *textureMap) render.Map {
	if img == nil {
		return render.Map{}
	}
	texture := &render.Texture{Image: img}
	if m.clamp {
		texture.WrapU, texture.WrapV = render.Clamp, render.Clamp
	}
	placed := render.Map{Texture: t.source.Share(texture)}
	if m.offset != (math3d.Vec2{}) || m.scale != math3d.V2(1, 1) {
		// The file's v runs upward, and the renderer's downward.
		placed.Transform = &render.UVTransform{Offset: math3d.V2(m.offset.X, 1-m.scale.Y-m.offset.Y), Scale: model.UVScale(m.scale)}
	}
	return placed
}

func (t *textures) plain(m *textureMap) render.Map { return t.place(t.image(m), m) }

// withAlpha returns the color map with the opacity map in its alpha, and whether there is one.
func (t *textures) withAlpha(colors, opacity *textureMap) (render.Map, bool) {
	rgb, alpha := channel{image: t.image(colors)}, t.channel(opacity)
	if alpha.image == nil {
		return t.plain(colors), false
	}
	if alpha.name == "" {
		if o, ok := alpha.image.(interface{ Opaque() bool }); ok && !o.Opaque() {
			alpha.name = "m"
		} else if alpha.image == rgb.image {
			return t.plain(colors), false
		}
	}
	if alpha.image == rgb.image && alpha.name == "m" {
		return t.plain(colors), true
	}
	if rgb.image == nil {
		colors = opacity
	}
	return t.place(t.derive(derivation{"alpha", rgb, alpha}, func(at, size image.Point) color.NRGBA {
		c := rgb.color(at, size)
		c.A = alpha.value(at, size)
		return c
	}), colors), true
}

func (t *textures) metallicRoughness(metallic, roughness *textureMap) render.Map {
	blue, green := t.channel(metallic), t.channel(roughness)
	if green.image == nil {
		roughness = metallic
	}
	return t.place(t.derive(derivation{"metallicRoughness", blue, green}, func(at, size image.Point) color.NRGBA {
		return color.NRGBA{G: green.value(at, size), B: blue.value(at, size), A: 255}
	}), roughness)
}

// normals returns a normal map. Exporters put both those and height maps under "bump".
func (t *textures) normals(m *textureMap) render.Map {
	height := t.channel(m)
	if height.image == nil || height.isNormalMap() {
		return t.plain(m)
	}
	return t.place(t.derive(derivation{use: "bump", first: height}, func(at, size image.Point) color.NRGBA {
		rise := func(step image.Point) float32 {
			within := image.Rectangle{Max: size}
			return float32(height.value(at.Add(step).Mod(within), size)) - float32(height.value(at.Sub(step).Mod(within), size))
		}
		const slope = bumpHeight / (2 * 255)
		x, y := rise(image.Pt(1, 0))*float32(size.X)*slope, rise(image.Pt(0, 1))*float32(size.Y)*slope
		n := math3d.V3(-x, y, 1).Normalize().Scale(127.5) // green is up, against the image's y
		return color.NRGBA{R: uint8(n.X + 128), G: uint8(n.Y + 128), B: uint8(n.Z + 128), A: 255}
	}), m)
}

// derive returns the image of a derivation, as large as the larger of its sources, or nil if it has none.
func (t *textures) derive(r derivation, pixel func(at, size image.Point) color.NRGBA) image.Image {
	var size image.Point
	for _, c := range []channel{r.first, r.second} {
		if c.image != nil && c.image.Bounds().Dx()*c.image.Bounds().Dy() > size.X*size.Y {
			size = c.image.Bounds().Size()
		}
	}
	if t.made[r] == nil && size.X > 0 {
		t.made[r] = model.Paint(t.source, size, func(at image.Point) color.NRGBA { return pixel(at, size) })
	}
	return t.made[r]
}

// color returns the pixel at a place in the image, were it stretched to size. No image is white.
func (c channel) color(at, size image.Point) color.NRGBA {
	if c.image == nil {
		return color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	}
	return model.Texel(c.image, at, size)
}

func (c channel) value(at, size image.Point) uint8 {
	p := c.color(at, size)
	switch c.name {
	case "r":
		return p.R
	case "g":
		return p.G
	case "b":
		return p.B
	case "m":
		return p.A
	}
	return uint8((77*int(p.R) + 150*int(p.G) + 29*int(p.B)) >> 8)
}

// isNormalMap reports whether a sample of the image is on the whole near the blue of no tilt.
func (c channel) isNormalMap() bool {
	const side = 16
	var r, g, b int
	for i := range side * side {
		p := c.color(image.Pt(i%side, i/side), image.Pt(side, side))
		r, g, b = r+int(p.R), g+int(p.G), b+int(p.B)
	}
	return b > max(r, g)+32*side*side
}
