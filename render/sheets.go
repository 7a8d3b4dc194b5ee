package render

import (
	"context"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/texture"
)

// A recipe says which textures are interleaved in a sheet.
type recipe struct {
	textures [5]*Texture // the color, then the four bytes of data
	parts    [4]texture.Part
}

// A textureCache holds the sheets whose recipes start with its texture, so they go when it does.
type textureCache struct {
	packing parallel.Lock
	sheets  atomic.Pointer[[]packed] // replaced, never changed
}

type packed struct {
	textures [5]weak.Pointer[Texture]
	versions [5]uint64
	parts    [4]texture.Part
	sheet    *texture.Sheet
}

// maxBlends is how many sheets may join a texture with others. Without a bound, materials that mix
// and match a few images would take memory for every combination.
const maxBlends = 4

func (r *recipe) first() *Texture {
	if r.textures[0] != nil {
		return r.textures[0]
	}
	return r.textures[1]
}

// sheet returns the recipe's sheet. If that would be a blend too many it returns nil, and the
// caller must ask for each texture by itself.
func (r *recipe) sheet(ctx context.Context) (*texture.Sheet, error) {
	first := r.first()
	c := &first.cache
	if s := r.find(c.list()); s != nil {
		return s, nil
	}
	if err := c.packing.Acquire(ctx); err != nil {
		return nil, err
	}
	defer c.packing.Release()
	list := c.list()
	if s := r.find(list); s != nil {
		return s, nil
	}
	if slices.ContainsFunc(list, packed.stale) {
		list = slices.DeleteFunc(slices.Clone(list), packed.stale)
	}
	if len(list) >= maxBlends && slices.ContainsFunc(r.textures[:], func(t *Texture) bool { return t != nil && t != first }) {
		return nil, nil
	}

	entry := packed{parts: r.parts}
	layout := texture.Layout{LinearColor: first.LinearColor, Sampler: first.sampler()}
	for i, t := range r.textures {
		if t == nil {
			continue
		}
		entry.textures[i], entry.versions[i] = weak.Make(t), t.version
		if i == 0 {
			layout.Color = t.Image
		} else {
			layout.Data[i-1] = texture.Channel{Image: t.Image, Part: r.parts[i-1]}
		}
	}
	var err error
	if entry.sheet, err = texture.Pack(ctx, layout); err != nil {
		return nil, err
	}
	c.sheets.Store(new(append(slices.Clip(list), entry)))
	return entry.sheet, nil
}

func (c *textureCache) list() []packed {
	if list := c.sheets.Load(); list != nil {
		return *list
	}
	return nil
}

func (r *recipe) find(list []packed) *texture.Sheet {
	for _, p := range list {
		known := recipe{parts: p.parts}
		for i, t := range p.textures {
			known.textures[i] = t.Value()
		}
		if known == *r && !p.stale() {
			return p.sheet
		}
	}
	return nil
}

// stale reports whether one of the sheet's textures has changed or is gone.
func (p packed) stale() bool {
	for i, pointer := range p.textures {
		if t := pointer.Value(); pointer != (weak.Pointer[Texture]{}) && (t == nil || t.version != p.versions[i]) {
			return true
		}
	}
	return false
}

func (t *Texture) sampler() texture.Sampler {
	return texture.Sampler{
		WrapU: texture.Wrap(t.WrapU), WrapV: texture.Wrap(t.WrapV),
		Mag: texture.Filter(t.MagFilter), Min: texture.Filter(t.MinFilter), Mip: texture.Filter(t.MipFilter),
	}
}
