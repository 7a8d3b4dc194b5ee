package render

import "cmp"

// An Appearance is how one instance differs from the others of its mesh.
type Appearance struct {
	// Tint, if set, multiplies the base colors. An alpha below 1 makes any material blend.
	Tint Color
	// Overrides change the primitives of the same indices. There may be fewer or more of them.
	Overrides []Override
}

// An Override changes one primitive of one instance. The zero value changes nothing.
type Override struct {
	// Material, if set, replaces the primitive's and the instance's.
	Material *Material
	// Tint, if set, applies on top of the instance's.
	Tint   Color
	Hidden bool
}

// Override returns all that the instance changes of a primitive, its own Material and tint included.
func (in *Instance) Override(primitive int) (o Override) {
	if a := in.Appearance; a != nil {
		if primitive < len(a.Overrides) {
			o = a.Overrides[primitive]
		}
		o.Tint = o.Tint.Tinted(a.Tint)
	}
	o.Material = cmp.Or(o.Material, in.Material)
	return o
}

// Tinted returns the product of two colors. One that is zero is not set, and leaves the other as it is.
func (c Color) Tinted(tint Color) Color {
	if c == (Color{}) || tint == (Color{}) {
		return cmp.Or(c, tint)
	}
	return cmp.Or(Color{c.R * tint.R, c.G * tint.G, c.B * tint.B, c.A * tint.A}, clearBlack)
}

// clearBlack looks like the zero color, and counts as set.
var clearBlack = Color{R: 0x1p-100}
