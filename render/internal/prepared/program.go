package prepared

import (
	"encoding/binary"
	"hash/maphash"
	"math"

	"github.com/facet/facet/render/internal/shade"
)

// A Model is a way to turn a surface into light.
type Model uint8

// The models. The first six are those of render.Shading.
const (
	PBR Model = iota
	Unlit
	Gouraud
	Flat
	Wireframe
	Normals
	// Emitting is Unlit plus emission: glTF's rule for lines and points without normals.
	Emitting
	// ShadowCatcher shows only how much darker the scene makes the surface.
	ShadowCatcher
	// DepthOnly is for shadow casters, of which only the light that they let through matters.
	DepthOnly
)

// AlphaMode is render.AlphaMode.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque AlphaMode = iota
	Mask
	Blend
)

// A Program is a material under one model, in the terms of package shade.
type Program struct {
	Name  string
	Model Model
	// Surface is all that colors a fragment, and Alpha only what decides whether there is one.
	Surface, Alpha Inputs
	Finish         shade.Finish

	AlphaMode AlphaMode
	// AlphaCutoff is the least alpha that a Mask draws.
	AlphaCutoff float32
	// Translucent is set for a caster that may stop only some of the light. Its Alpha says how much.
	Translucent bool
	// Faint is set for a blended surface that hides little, whose edges should not hide much either.
	Faint       bool
	DoubleSided bool
	// Width and DepthOffset are the material's.
	Width, DepthOffset float32
}

var holesSeed = maphash.MakeSeed()

// Holes returns a hash of all that decides where the program lets light through, or 0 if it is opaque.
func (p *Program) Holes() uint64 {
	if p.AlphaMode == Opaque && !p.Translucent {
		return 0
	}
	var h maphash.Hash
	h.SetSeed(holesSeed)
	// Not maphash.WriteComparable, which allocates in a purego build.
	write := func(words ...uint64) {
		for _, word := range words {
			_, _ = h.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), word)) // it never fails
		}
	}
	pair := func(a, b float32) uint64 { return uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)) }
	write(pair(float32(p.AlphaMode), p.AlphaCutoff), pair(p.Alpha.F0, p.Alpha.Absorption.X), pair(p.Alpha.Absorption.Y, p.Alpha.Absorption.Z))
	for _, f := range p.Alpha.Factors {
		write(uint64(f.Slot), pair(f.Scale, f.Bias))
	}
	for i := range p.Alpha.mapped {
		m := &p.Alpha.mapped[i]
		write(m.Packings.textureID(), uint64(m.Version), uint64(m.UVs.Set))
		write(pair(m.UVs.U.X, m.UVs.U.Y), pair(m.UVs.V.X, m.UVs.V.Y), pair(m.UVs.Offset.X, m.UVs.Offset.Y))
	}
	return h.Sum64() | 1
}
