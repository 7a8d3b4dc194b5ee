package main

import "go/types"

// sizes holds for arm64 as well.
var sizes = types.SizesFor("gc", "amd64")

// mostLeaves bounds the size of a struct or an array that is used as a value.
const mostLeaves = 1024

// A leaf is one number in a value that has been taken apart. A slice is a pointer and a length.
type leaf struct {
	offset int64
	region // the kind has no size if kernels cannot use the type
}

// A region is what Go's types reveal about the memory that an access may touch.
type region struct {
	kind    kind
	field   string // the innermost struct field around it, if that is known
	element bool   // whether it is an element of an array
}

func (r region) overlaps(s region) bool {
	switch {
	case r.kind != s.kind:
		return false
	case r.field != "" && s.field != "":
		return r.field == s.field
	case r.field != "":
		return r.element || !s.element
	case s.field != "":
		return s.element || !r.element
	}
	return true
}

// fieldRegion goes by the struct's text, since pointers convert between structs that look alike.
func fieldRegion(s *types.Struct, i int) region {
	name := s.Field(i).Name() + " of"
	for f := range s.Fields() {
		name += " " + f.Name()
	}
	return region{field: name}
}

func fieldOffset(s *types.Struct, i int) int64 {
	fields := make([]*types.Var, i+1)
	for j := range fields {
		fields[j] = s.Field(j)
	}
	return sizes.Offsetsof(fields)[i]
}

func kindOf(t types.Type) kind {
	switch t := types.Default(t).Underlying().(type) {
	case *types.Pointer:
		return pointerKind
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsBoolean != 0:
			return boolKind
		case info&types.IsInteger != 0:
			return kind{size: sizes.Sizeof(t), signed: info&types.IsUnsigned == 0}
		case t.Kind() == types.Float32:
			return floatKind
		}
	}
	return kind{}
}

// leaves takes apart a t that lies in the given region.
func (c *compiler) leaves(t types.Type, in region) (all []leaf) {
	add := func(t types.Type, offset int64, in region) {
		for _, l := range c.leaves(t, in) {
			all = append(all, leaf{l.offset + offset, l.region})
		}
		if len(all) > mostLeaves {
			c.fail("this value is too large to copy: use a pointer")
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			add(u.Field(i).Type(), fieldOffset(u, i), fieldRegion(u, i))
		}
	case *types.Array:
		for i := range u.Len() {
			add(u.Elem(), i*sizes.Sizeof(u.Elem()), region{field: in.field, element: true})
		}
	case *types.Tuple:
		for v := range u.Variables() {
			add(v.Type(), 0, in)
		}
	case *types.Slice:
		return []leaf{{0, region{pointerKind, in.field, in.element}}, {8, region{intKind, in.field, in.element}}}
	default:
		return []leaf{{0, region{kindOf(t), in.field, in.element}}}
	}
	return all
}

func (c *compiler) leafCount(t types.Type) int { return len(c.leaves(t, region{})) }

// concrete replaces the type parameters of the function that is being inlined.
func (c *compiler) concrete(t types.Type) types.Type {
	if len(c.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return c.typeArgs[t.Index()]
	case *types.Pointer:
		return types.NewPointer(c.concrete(t.Elem()))
	case *types.Slice:
		return types.NewSlice(c.concrete(t.Elem()))
	case *types.Array:
		return types.NewArray(c.concrete(t.Elem()), t.Len())
	case *types.Tuple:
		var vars []*types.Var
		for v := range t.Variables() {
			vars = append(vars, types.NewParam(v.Pos(), v.Pkg(), v.Name(), c.concrete(v.Type())))
		}
		return types.NewTuple(vars...)
	case *types.Named:
		if t.TypeArgs().Len() > 0 {
			instance, _ := types.Instantiate(nil, t.Origin(), c.concreteList(t.TypeArgs()), false) // only validation fails
			return instance
		}
	}
	return t
}

func (c *compiler) concreteList(list *types.TypeList) (all []types.Type) {
	for t := range list.Types() {
		all = append(all, c.concrete(t))
	}
	return all
}
