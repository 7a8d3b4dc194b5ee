package gltf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/source"
	"github.com/facet/facet/engine/load/internal/tangent"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A textureKey is an image and a sampler. Equal ones share a [render.Texture].
type textureKey struct {
	image, fallback int // or noImage
	wrapS, wrapT    gltf.WrappingMode
	mag             gltf.MagFilter
	min             gltf.MinFilter
}

const noImage = -1

// A pendingMap gets its texture once the image has been decoded.
type pendingMap struct {
	dst *render.Map
	textureKey
}

// Texture lays the named texture, if there is one, on a map, and asks for its image.
func (o object) Texture(name string, dst *render.Map) bool {
	info := o.child(name)
	if !info.exists() {
		return false
	}
	var index int
	info.get("index", &index)
	key := o.textureKeys.get(index, o.readTextureKey)
	if key.image == noImage {
		return false
	}
	transform := info.extension("KHR_texture_transform")
	info.get("texCoord", &dst.UVSet)
	if transform.get("texCoord", &dst.UVSet); dst.UVSet < 0 {
		fail.With("texCoord cannot be %d", dst.UVSet)
	}
	t, tracker := new(render.UVTransform), new(tangent.Tracker)
	if o.animated() {
		o.trackers.set(t, tracker)
	}
	reshape := func() {
		t.Scale = model.UVScale(t.Scale)
		tracker.Update()
	}
	transform.read("offset", numbers(finite, &t.Offset.X, &t.Offset.Y), 0)
	transform.read("rotation", numbers(finite, &t.Rotation).then(reshape), 0)
	transform.read("scale", numbers(finite, &t.Scale.X, &t.Scale.Y).then(reshape), 1)
	if *t != (render.UVTransform{Scale: math3d.V2(1, 1)}) || o.animated() {
		dst.Transform = t
	}
	o.images.get(key.image, o.requestImage)
	o.maps, o.pending = append(o.maps, dst), append(o.pending, pendingMap{dst, key})
	return true
}

// ScaledTexture is Texture for one that holds a factor of its own. A factor of 0 is the same as no map.
func (o object) ScaledTexture(name string, dst *render.Map, factorName string, factor *float32, limit func(float64) float32) {
	var index *int
	info := o.child(name)
	if info.get("index", &index); index != nil {
		if info.Number(factorName, factor, nonzero(limit), 1); o.Shows(*factor) {
			o.Texture(name, dst)
		}
	}
}

// assignUVSets fits the sets of coordinates that the material's maps use into the renderer's two,
// and returns the file's numbers for those.
func (r *itemReader) assignUVSets() [2]int {
	var used []int
	for _, m := range r.maps {
		if !slices.Contains(used, m.UVSet) {
			used = append(used, m.UVSet)
		}
	}
	if len(used) > 2 {
		r.src.Warn("a material uses more than two sets of texture coordinates; its first set stands in for the others")
	}
	if len(used) == 0 || slices.Max(used) < 2 {
		return [2]int{0, 1}
	}
	sets := [2]int(append(used, 0))
	for _, m := range r.maps {
		m.UVSet = max(slices.Index(sets[:], m.UVSet), 0)
	}
	return sets
}

func (l *loader) readTextureKey(texture int) textureKey {
	t, s := at(l.doc.Textures, texture, "texture"), textureKey{image: noImage, fallback: noImage}
	defer fail.In("texture", texture)
	// The last source that there is is the image, and the one before it the fallback.
	in := func(name string) *int {
		var e struct{ Source *int }
		extension(t.Extensions, name, &e)
		return e.Source
	}
	// These take a decoder that the program has registered, so they come after the texture's own.
	own := cmp.Or(t.Source, in("EXT_texture_avif"), in("MSFT_texture_dds"), in("EXT_texture_astc"))
	for _, i := range []*int{own, in("EXT_texture_webp"), in("KHR_texture_basisu")} {
		if i != nil {
			at(l.doc.Images, *i, "image")
			s.image, s.fallback = *i, s.image
		}
	}
	if s.image == noImage {
		l.src.Warn("a texture has no image that can be read, and is left out")
	}
	if t.Sampler != nil {
		sampler := at(l.doc.Samplers, *t.Sampler, "sampler")
		s.wrapS, s.wrapT, s.mag, s.min = sampler.WrapS, sampler.WrapT, sampler.MagFilter, sampler.MinFilter
	}
	return s
}

func (l *loader) requestImage(i int) *source.Image {
	defer fail.In("image", i)
	img := l.doc.Images[i]
	name, uri := cmp.Or(img.Name, fmt.Sprint("image ", i)), l.dataURI(img.URI)
	switch {
	case img.BufferView != nil:
		data := l.view(*img.BufferView)
		return l.viewImages.get(*img.BufferView, func(int) *source.Image {
			asked := l.src.ImageFrom(name, func() []byte { return data })
			if v := l.doc.BufferViews[*img.BufferView]; len(v.Extensions) == 0 { // not compressed
				asked.Place = l.places[v.Buffer]
				asked.Place.Offset += int64(v.ByteOffset)
			}
			return asked
		})
	case img.URI != "" && uri == nil:
		return l.src.ImageFile(l.file.Name, img.URI)
	}
	return l.src.ImageFrom(name, func() []byte {
		if uri == nil {
			fail.With("it has no URI and no buffer view")
		}
		return l.decodeDataURI(uri)
	})
}

// finishMaps waits for the images. A map whose image is missing or broken is cleared.
func (l *loader) finishMaps() {
	var textures cache[textureKey, *render.Texture]
	for _, m := range l.pending {
		if m.dst.Texture = textures.get(m.textureKey, l.texture); m.dst.Texture == nil {
			*m.dst = render.Map{}
		}
	}
}

var wraps = map[gltf.WrappingMode]render.Wrap{
	gltf.WrapClampToEdge:    render.Clamp,
	gltf.WrapMirroredRepeat: render.Mirror,
}

// minFilters gives the filters within a level of detail and between levels.
var minFilters = map[gltf.MinFilter][2]render.TextureFilter{
	gltf.MinNearest:              {render.Nearest, render.NoMipmaps},
	gltf.MinLinear:               {render.Linear, render.NoMipmaps},
	gltf.MinNearestMipMapNearest: {render.Nearest, render.Nearest},
	gltf.MinLinearMipMapNearest:  {render.Linear, render.Nearest},
	gltf.MinNearestMipMapLinear:  {render.Nearest, render.Linear},
}

// texture returns nil if neither the image nor its fallback can be had.
func (l *loader) texture(s textureKey) *render.Texture {
	t := &render.Texture{WrapU: wraps[s.wrapS], WrapV: wraps[s.wrapT], MinFilter: minFilters[s.min][0], MipFilter: minFilters[s.min][1]}
	if s.mag == gltf.MagNearest {
		t.MagFilter = render.Nearest
	}
	for _, i := range []int{s.image, s.fallback} {
		if i == noImage {
			break
		}
		if t.Image = l.images.get(i, l.requestImage).Wait(); t.Image != nil {
			return l.src.Share(t)
		}
	}
	return nil
}
