package hud

import (
	"image"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/facet/facet/math3d"
)

// The sizes of letters and icons, in points.
const fontSize, iconSize = 13, 16

// mask returns the coverage of a shape, which it makes only if the last frame did not use it.
func (c *Canvas) mask(key any, rasterize func() *image.Alpha) *image.Alpha {
	if c.masks[key] == nil {
		c.masks[key] = c.older[key]
	}
	if c.masks[key] == nil {
		c.masks[key] = rasterize()
	}
	return c.masks[key]
}

// fonts holds the letters by whether they are bold.
var fonts = sync.OnceValue(func() map[bool]*opentype.Font {
	regular, _ := opentype.Parse(goregular.TTF) // the built-in fonts are sound
	medium, _ := opentype.Parse(gomedium.TTF)
	return map[bool]*opentype.Font{false: regular, true: medium}
})

// text returns the coverage of a widget's text, shortened to a width in pixels. Its capitals are
// centered on y = 0.
func (c *Canvas) text(w Widget, width int) *image.Alpha {
	size := max(c.Pixels(fontSize), 1)
	return c.mask([...]any{w.Text, w.Bold, w.KeepEnd, size, width}, func() *image.Alpha {
		face, _ := opentype.NewFace(fonts()[w.Bold], &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingFull})
		pen, s := font.Drawer{Src: image.Opaque, Face: face, Dot: fixed.P(0, (size*3+4)/8)}, w.Text
		for letters := []rune(s); len(letters) > 0 && pen.MeasureString(s).Ceil() > width; {
			if w.KeepEnd {
				letters = letters[1:]
				s = "…" + string(letters)
			} else {
				letters = letters[:len(letters)-1]
				s = string(letters) + "…"
			}
		}
		mask := image.NewAlpha(image.Rect(0, -size, pen.MeasureString(s).Ceil(), size))
		pen.Dst = mask
		pen.DrawString(s)
		return mask
	})
}

// disc returns the coverage of a disc about the origin, whose radius is in pixels.
func (c *Canvas) disc(radius float32) *image.Alpha {
	return c.mask(radius, func() *image.Alpha {
		n := int(radius) + 1
		return coverage(image.Rect(-n, -n, n, n), func(p math3d.Vec2) float32 { return p.Len() - radius })
	})
}

// An Icon is strokes in a square of 16 points. Each is a circle's x, y and radius, or else the x and y
// of one point after another.
type Icon [][]float32

// icon returns the coverage of an icon about the origin. Its points move onto the grid of pixels,
// so that level and upright strokes are sharp at any scale.
func (c *Canvas) icon(icon *Icon) *image.Alpha {
	return c.mask([...]any{icon, c.scale}, func() *image.Alpha {
		width, n := max(c.Pixels(1.3), 1), c.Pixels(iconSize/2+2)
		snap := func(x float32) float32 {
			return float32(math.Round(float64((x-iconSize/2)*c.scale))) - float32(width%2)/2
		}
		at := func(xy []float32) math3d.Vec2 { return math3d.V2(snap(xy[0]), snap(xy[1])) }
		return coverage(image.Rect(-n, -n, n, n), func(p math3d.Vec2) float32 {
			nearest := float32(n)
			for _, stroke := range *icon {
				if len(stroke) == 3 {
					beyond := p.Sub(at(stroke)).Len() - stroke[2]*c.scale
					nearest = min(nearest, max(beyond, -beyond))
				}
				for ; len(stroke) >= 4; stroke = stroke[2:] {
					from, along := at(stroke), at(stroke[2:]).Sub(at(stroke))
					share := min(max(p.Sub(from).Dot(along)/max(along.Dot(along), 1), 0), 1)
					nearest = min(nearest, p.Sub(from.Add(along.Scale(share))).Len())
				}
			}
			return nearest - float32(width)/2
		})
	})
}

// coverage rasterizes a shape from its signed distance.
func coverage(bounds image.Rectangle, distance func(math3d.Vec2) float32) *image.Alpha {
	mask := image.NewAlpha(bounds)
	for i := range mask.Pix {
		center := math3d.V2(float32(bounds.Min.X+i%mask.Stride)+0.5, float32(bounds.Min.Y+i/mask.Stride)+0.5)
		mask.Pix[i] = uint8(255 * min(max(0.5-distance(center), 0), 1))
	}
	return mask
}
