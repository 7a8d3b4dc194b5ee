package render

import "image"

// Wrap says what a texture shows outside [0, 1].
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// TextureFilter says how a texture is read between texels, or between levels of detail.
type TextureFilter uint8

// The filters.
const (
	Linear TextureFilter = iota
	Nearest
	// NoMipmaps, as a texture's MipFilter, always reads the full-size image.
	NoMipmaps
)

// A Texture is an image and the way to sample it; by default it repeats and is filtered
// trilinearly. Maps of color read the image as sRGB, and other maps as plain numbers. Change it
// only while nothing renders it, and then call [Texture.Changed].
type Texture struct {
	Image                           image.Image
	WrapU, WrapV                    Wrap
	MagFilter, MinFilter, MipFilter TextureFilter
	// LinearColor makes maps of color read the image as linear light, not as sRGB.
	LinearColor bool

	version uint64
	cache   textureCache
}

// Changed tells the renderer that the texture's fields or pixels have changed.
func (t *Texture) Changed() { t.version++ }
