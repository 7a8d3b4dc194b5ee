package save

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"reflect"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/render"
)

type samplerKey struct {
	wrapU, wrapV  render.Wrap
	mag, min, mip render.TextureFilter
}

var wraps = map[render.Wrap]gltf.WrappingMode{render.Clamp: gltf.WrapClampToEdge, render.Mirror: gltf.WrapMirroredRepeat}

// minFilters is by the filters within a level of detail and between levels.
var minFilters = map[[2]render.TextureFilter]gltf.MinFilter{
	{render.Nearest, render.NoMipmaps}: gltf.MinNearest,
	{render.Linear, render.NoMipmaps}:  gltf.MinLinear,
	{render.Nearest, render.Nearest}:   gltf.MinNearestMipMapNearest,
	{render.Linear, render.Nearest}:    gltf.MinLinearMipMapNearest,
	{render.Nearest, render.Linear}:    gltf.MinNearestMipMapLinear,
	{render.Linear, render.Linear}:     gltf.MinLinearMipMapLinear,
}

// A savedImage is pixels, and the buffer view for their file. That is empty until they are encoded.
type savedImage struct {
	pixels image.Image
	view   int
}

func (w *writer) texture(t *render.Texture) int {
	return w.textures.get(t, func() int {
		sampler := w.samplers.get(samplerKey{t.WrapU, t.WrapV, t.MagFilter, t.MinFilter, t.MipFilter}, func() int {
			s := &gltf.Sampler{WrapS: wraps[t.WrapU], WrapT: wraps[t.WrapV], MagFilter: gltf.MagLinear, MinFilter: minFilters[[...]render.TextureFilter{t.MinFilter, t.MipFilter}]}
			if t.MagFilter == render.Nearest {
				s.MagFilter = gltf.MagNearest
			}
			return add(&w.doc.Samplers, s)
		})
		if t.LinearColor {
			w.warn("the colors of a linear texture will be read as sRGB")
		}
		var key any = t.Image
		if !reflect.ValueOf(key).Comparable() { // a program's own type of image
			key = t
		}
		source := w.imageIndices.get(key, func() int { return w.addImage(t) })
		return add(&w.doc.Textures, &gltf.Texture{Sampler: &sampler, Source: &source})
	})
}

func (w *writer) addImage(t *render.Texture) int {
	var file []byte
	if t.Encoded != nil {
		var err error
		if file, err = t.Encoded(t.Image); err != nil {
			file = nil
			w.warn("a texture is encoded anew as PNG: %v", err)
		}
	}
	img := &gltf.Image{MimeType: "image/png", BufferView: new(add(&w.doc.BufferViews, new(gltf.BufferView)))}
	if bytes.HasPrefix(file, []byte("\xff\xd8")) {
		img.MimeType = "image/jpeg"
	}
	w.views = append(w.views, file)
	if file == nil {
		w.unencoded = append(w.unencoded, savedImage{t.Image, *img.BufferView})
	}
	return add(&w.doc.Images, img)
}

// encodeImages makes PNG files of the images that have no file, on all cores.
func (w *writer) encodeImages() error {
	failures := make([]error, len(w.unencoded))
	stopped := parallel.For(w.ctx, len(w.unencoded), func(i int) {
		pixels := w.unencoded[i].pixels
		switch pixels.(type) {
		case *image.YCbCr, *image.NYCbCrA, *image.CMYK: // which the encoder would give 16 bits a channel
			plain := image.NewNRGBA(pixels.Bounds())
			draw.Draw(plain, plain.Rect, pixels, plain.Rect.Min, draw.Src)
			pixels = plain
		}
		var file bytes.Buffer
		if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, pixels); err != nil {
			failures[i] = fmt.Errorf("a texture cannot be encoded: %w", err)
		}
		w.views[w.unencoded[i].view] = file.Bytes()
	})
	return cmp.Or(stopped, cmp.Or(failures...))
}
