package prepared

import (
	"context"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/render/internal/texture"
)

// A Texture is a render.Texture as it is during a frame. Without an Image it is no texture.
type Texture struct {
	Image       image.Image
	Sampler     texture.Sampler
	LinearColor bool
	Version     derived.Version
	Packings    *Packings
}

// Packings are the packed textures that start with one texture. It owns them, so they go when it
// does. The zero value is empty.
type Packings struct {
	id   atomic.Uint64 // stands for the texture in keys, which thus keep no texture alive
	mu   sync.Mutex
	last *packing // a linked list, as a slice would keep render.Texture from being comparable
}

type packing struct {
	before *packing
	key    packingKey
	packed derived.Cache[*texture.Packed]
}

// A packingKey says which textures are interleaved: the color's, then one for each byte of data.
type packingKey struct {
	ids   [5]uint64
	parts [4]texture.Part
}

var lastTextureID atomic.Uint64

func (p *Packings) textureID() uint64 {
	if p.id.Load() == 0 {
		p.id.CompareAndSwap(0, lastTextureID.Add(1))
	}
	return p.id.Load()
}

// maxCombinations is how many packed textures may join one texture with others. Without a bound,
// materials that mix and match a few images would take memory for every combination.
const maxCombinations = 4

// find returns the entry for a key, which it adds if need be. It returns nil if the key joins other
// textures with this one, which is in maxCombinations already.
func (p *Packings) find(key packingKey) *packing {
	p.mu.Lock()
	defer p.mu.Unlock()
	count := 0
	for e := p.last; e != nil; e, count = e.before, count+1 {
		if e.key == key {
			return e
		}
	}
	joins := slices.ContainsFunc(key.ids[:], func(id uint64) bool { return id != 0 && id != p.textureID() })
	if joins && count >= maxCombinations {
		return nil
	}
	p.last = &packing{before: p.last, key: key}
	return p.last
}

// pack returns textures interleaved as in a [packingKey]. It returns nil if the first is in too many
// combinations, and the caller must then ask for each texture by itself.
func pack(ctx context.Context, memory *Allowance, textures *[5]*Texture, parts [4]texture.Part) (*texture.Packed, error) {
	first := textures[0]
	if first == nil {
		first = textures[1]
	}
	key, layout := packingKey{parts: parts}, texture.Layout{LinearColor: first.LinearColor, Sampler: first.Sampler}
	var version derived.Version // the sum grows whenever any of them does
	for i, t := range textures {
		if t == nil {
			continue
		}
		key.ids[i] = t.Packings.textureID()
		version += t.Version
		if i == 0 {
			layout.Color = t.Image
		} else {
			layout.Data[i-1] = texture.Channel{Image: t.Image, Part: parts[i-1]}
		}
	}
	entry := first.Packings.find(key)
	if entry == nil {
		return nil, nil
	}
	if err := memory.Spend(entry, layout.Bytes()); err != nil {
		return nil, err
	}
	packed, err := entry.packed.Get(ctx, version, func(packed **texture.Packed) (err error) {
		*packed, err = texture.Pack(ctx, layout, *packed != nil) // one that changes may do so in every frame
		return err
	})
	if err != nil {
		return nil, err
	}
	return *packed, nil
}
