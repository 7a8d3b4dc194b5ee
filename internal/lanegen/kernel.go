package main

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

const directive = "//lanes:kernel "

// plainName matches the names that the assembler cannot take for a register, such as g or R1.
var plainName = regexp.MustCompile(`^([a-fh-z]|g[a-zA-Z0-9])[a-zA-Z0-9]*$`)

// A kernel is a function with a directive.
type kernel struct {
	fn              *types.Func
	name            string // of its dispatcher
	width           int
	params, results []argument
	argumentSize    int64
	layouts         map[*types.Named]bool // the types that its assembly looks into
}

// An argument is a parameter or a result, where Go's assembly convention puts it.
type argument struct {
	*types.Var
	name   string
	offset int64
}

func (k *kernel) symbol(t *target) string {
	return strings.ToLower(k.name[:1]) + k.name[1:] + t.level
}

// kernels returns the kernels of a package, sorted by name.
func (p *program) kernels(pkg *types.Package) (all []*kernel, err error) {
	for fn, decl := range p.funcs {
		if fn.Pkg() != pkg || decl.Doc == nil {
			continue
		}
		for _, comment := range decl.Doc.List {
			if options, ok := strings.CutPrefix(comment.Text, directive); ok {
				k, err := newKernel(fn, strings.Fields(options))
				if err != nil {
					return nil, fmt.Errorf("%s: %w", p.fset.Position(comment.Pos()), err)
				}
				all = append(all, k)
			}
		}
	}
	slices.SortFunc(all, func(a, b *kernel) int { return cmp.Compare(a.name, b.name) })
	return all, nil
}

func newKernel(fn *types.Func, options []string) (*kernel, error) {
	signature := fn.Signature()
	switch {
	case len(options) == 0 || !token.IsIdentifier(options[0]) || len(options) > 1 && !slices.Equal(options[1:], []string{"width=8"}):
		return nil, fmt.Errorf("the directive is %sName [width=8]", directive)
	case fn.Pkg().Scope().Lookup(options[0]) != nil:
		return nil, fmt.Errorf("the name %s is taken", options[0])
	case signature.Recv() != nil || signature.TypeParams() != nil || signature.Variadic():
		return nil, fmt.Errorf("%s must not be a method, generic or variadic", fn.Name())
	}
	k := &kernel{fn: fn, name: options[0], width: pick(len(options) > 1, 8, 16), layouts: map[*types.Named]bool{}}
	add := func(list *[]argument, v *types.Var, name string) {
		k.argumentSize += -k.argumentSize & (sizes.Alignof(v.Type()) - 1)
		*list = append(*list, argument{v, name, k.argumentSize})
		k.argumentSize += sizes.Sizeof(v.Type())
	}
	for v := range signature.Params().Variables() {
		if _, slice := v.Type().Underlying().(*types.Slice); !slice && kindOf(v.Type()).size == 0 {
			return nil, fmt.Errorf("parameter %s must be a pointer, a slice or a scalar", v.Name())
		}
		add(&k.params, v, pick(plainName.MatchString(v.Name()), v.Name(), fmt.Sprint("arg", len(k.params))))
	}
	for v := range signature.Results().Variables() {
		if kind := kindOf(v.Type()); kind.size == 0 || kind.pointer {
			return nil, fmt.Errorf("the results of %s must be scalars", fn.Name())
		}
		if len(k.results) == 0 {
			k.argumentSize += -k.argumentSize & 7
		}
		add(&k.results, v, pick(len(k.results) == 0, "ret", fmt.Sprint("ret", len(k.results))))
	}
	return k, nil
}
