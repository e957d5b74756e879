package typecheck

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"queenslab/repl/source"
)

// recordMeanings notes what each name that a function takes from outside itself means now.
func (c *Checker) recordMeanings(u *Unit, item *Item) {
	decl, isFunction := item.Node.(*ast.FuncDecl)
	if !isFunction || len(item.Declares) != 1 {
		return
	}
	meanings := map[string]types.Object{}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		name, _ := n.(*ast.Ident)
		used := u.Info.Uses[name]
		if used == nil || decl.Pos() <= used.Pos() && used.Pos() < decl.End() {
			return true
		}
		field, _ := used.(*types.Var)
		selector, _ := stack[len(stack)-1].(*ast.SelectorExpr)
		if (field == nil || !field.IsField()) && (selector == nil || selector.Sel != name) {
			meanings[name.Name] = used
		}
		return true
	})
	c.meanings[item.Declares[0]] = meanings
}

// Repeatable returns the session's functions and methods that would mean the same if they were entered again, in the
// order in which they were. It also returns the names of the other functions, and of the variables that hold one.
func (c *Checker) Repeatable() (functions []source.Chunk, others []string) {
	for _, obj := range slices.SortedFunc(maps.Keys(c.meanings), func(a, b types.Object) int { return int(a.Pos() - b.Pos()) }) {
		if !c.isCurrent(obj) {
			continue
		}
		// A generic type is made anew for each method that it is given, and its values would no longer fit.
		if owner := Receiver(obj); (owner == nil || owner.TypeParams().Len() == 0) && c.meansTheSame(c.meanings[obj]) {
			functions = append(functions, c.chunks[obj])
		} else {
			others = append(others, obj.Name())
		}
	}
	for _, name := range c.Variables() {
		if _, isFunction := c.names[name].Type().Underlying().(*types.Signature); isFunction {
			others = append(others, name)
		}
	}
	return functions, others
}

func (c *Checker) meansTheSame(meanings map[string]types.Object) bool {
	for name, then := range meanings {
		now, isDeclared := c.names[name]
		imported, isPackage := then.(*types.PkgName)
		switch {
		case isPackage && isDeclared:
			if pkg, ok := now.(*types.PkgName); !ok || pkg.Imported() != imported.Imported() {
				return false
			}
		case isPackage:
			if c.Implicit(name) != imported.Imported() {
				return false
			}
		case then.Parent() == types.Universe:
			if isDeclared {
				return false
			}
		case !isDeclared || c.identity(now) != c.identity(then):
			return false
		}
	}
	return true
}

// Variables returns the names of the session's own, in order.
func (c *Checker) Variables() (names []string) {
	for _, obj := range c.Names() {
		if _, isVariable := obj.(*types.Var); isVariable && obj.Pkg().Path() == "main" {
			names = append(names, obj.Name())
		}
	}
	return names
}
