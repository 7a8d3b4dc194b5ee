package main

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// deepestCall bounds inlining, which recursion would never end.
const deepestCall = 64

func calleeName(call *ast.CallExpr) *ast.Ident {
	for e := call.Fun; ; {
		switch f := ast.Unparen(e).(type) {
		case *ast.Ident:
			return f
		case *ast.SelectorExpr:
			return f.Sel
		case *ast.IndexExpr:
			e = f.X
		case *ast.IndexListExpr:
			e = f.X
		default:
			return nil
		}
	}
}

// callee returns the full name of what is called, if it has one.
func (c *compiler) callee(call *ast.CallExpr) string {
	switch f := c.info.Uses[calleeName(call)].(type) {
	case *types.Func:
		return f.Origin().FullName()
	case *types.Builtin:
		return f.Name()
	}
	return ""
}

func (c *compiler) call(e *ast.CallExpr) operand {
	name := c.callee(e)
	switch {
	case c.info.Types[e.Fun].IsType():
		return c.conversion(e.Args[0], c.typeOf(e))
	case name == "len":
		_, _, count := c.sequence(e.Args[0])
		return operand{count}
	}
	var args []operand
	typeArgs := c.concreteList(c.info.Instances[calleeName(e)].TypeArgs)
	if method, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); ok && c.info.Selections[method] != nil && name != "" {
		args, typeArgs = c.receiver(method)
	}
	args = append(args, c.exprs(e.Args)...)
	if result, ok := c.intrinsic(strings.Replace(name, lanesPath, "lanes", 1), e, args); ok {
		return result
	}
	f, _ := c.info.Uses[calleeName(e)].(*types.Func)
	if f == nil || c.funcs[f.Origin()] == nil || c.funcs[f.Origin()].Body == nil || f.Signature().Variadic() {
		c.fail("kernels cannot call " + types.ExprString(e.Fun))
	}
	return c.inline(f.Origin(), typeArgs, args)
}

func (c *compiler) receiver(method *ast.SelectorExpr) (args []operand, typeArgs []types.Type) {
	selection := c.info.Selections[method]
	if selection.Kind() != types.MethodVal {
		c.fail("kernels cannot use method expressions")
	}
	path := selection.Index()
	p, t := c.indirect(c.descend(method.X, path[:len(path)-1]))
	if named, ok := types.Unalias(t).(*types.Named); ok {
		typeArgs = c.concreteList(named.TypeArgs())
	}
	if kindOf(selection.Obj().(*types.Func).Signature().Recv().Type()).pointer {
		return []operand{{c.pointer(p)}}, typeArgs
	}
	return []operand{c.load(p, t)}, typeArgs
}

func (c *compiler) conversion(e ast.Expr, to types.Type) operand {
	values, from := c.expr(e), c.typeOf(e)
	_, fromSlice := from.Underlying().(*types.Slice)
	switch to.Underlying().(type) {
	case *types.Basic:
		return operand{c.convert(kindOf(from), kindOf(to), values[0])}
	case *types.Pointer:
		return values[:1]
	case *types.Array:
		if fromSlice {
			return c.load(c.pointee(values[0]), to)
		}
	case *types.Interface:
		c.fail("kernels cannot use interfaces")
	}
	return values
}

// A frame is a function that is being inlined.
type frame struct {
	depth    int
	typeArgs []types.Type
	locals   map[types.Object]place
	results  place
	returns  []state
	exits    []*exit
	called   *value // the lanes that were active at the call
}

func (c *compiler) inline(f *types.Func, typeArgs []types.Type, args []operand) operand {
	decl, signature := c.funcs[f], f.Signature()
	for _, err := range c.errors {
		if decl.Pos() <= err.Pos && err.Pos < decl.End() {
			panic(failure(err.Error()))
		}
	}
	if c.depth > deepestCall {
		c.fail("kernels cannot be recursive")
	}
	caller := c.frame
	c.frame = &frame{depth: c.depth + 1, typeArgs: typeArgs, locals: map[types.Object]place{}, called: c.active}
	params := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		params = slices.Insert(params, 0, signature.Recv())
	}
	for i, param := range params {
		c.locals[param] = c.allocate(c.concrete(param.Type()), args[i])
	}
	c.results = place{slot: len(c.kinds)}
	for result := range signature.Results().Variables() {
		c.locals[result] = c.allocate(c.concrete(result.Type()), nil)
	}
	first, end := c.results.slot, len(c.kinds)
	c.statements(decl.Body.List)
	if c.join(append(c.returns, c.suspend())...); c.block == nil {
		c.fail(f.Name() + " never returns")
	}
	c.frame = caller
	return slices.Clone(c.vars[first:end])
}
