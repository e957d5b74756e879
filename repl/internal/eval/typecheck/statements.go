package typecheck

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/source"
)

// statementRun counts the leading items that can share one function body: up to
// a := that declares nothing new there, which at a prompt starts afresh.
func (c *Checker) statementRun(items []*Item) int {
	declared := map[string]bool{}
	for i, item := range items {
		names := declaredNames(item.Node)
		if item.Kind != source.Statement || len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !declared[name] }) {
			return i
		}
		for _, name := range names {
			declared[name] = true
		}
	}
	return len(items)
}

// reusable returns the earlier variables that a := would assign to if the
// session were one function, as err in "b, err := g()".
func (c *Checker) reusable(items []*Item, names map[string]types.Object) (reused []*ast.Ident) {
	declared := map[string]bool{}
	for _, item := range items {
		var old []*ast.Ident
		anyNew := false
		for _, name := range declaredIdents(item.Node) {
			v, isVariable := names[name.Name].(*types.Var)
			switch {
			case declared[name.Name]:
			case isVariable && v.Pkg().Path() == "main" && v != c.result:
				old = append(old, name)
			default:
				anyNew = true
			}
			declared[name.Name] = true
		}
		if anyNew {
			reused = append(reused, old...)
		}
	}
	return reused
}

// MayReuse reports whether source, coming after the units, has a := that reuses a variable of theirs if its type fits.
func (c *Checker) MayReuse(src *source.Source, units []*Unit) bool {
	names := map[string]types.Object{}
	for _, u := range units {
		for _, item := range u.Items {
			for _, obj := range item.Declares {
				names[qualifiedName(obj)] = obj
			}
		}
	}
	items, _ := c.items(src)
	return c.reusable(slices.DeleteFunc(items, func(item *Item) bool { return item.Kind != source.Statement }), names) != nil
}

// statements checks items as the body of a function, and then makes that body's own variables global.
func (c *Checker) statements(items []*Item) ([]*Unit, error) {
	u := &Unit{Items: items, Files: []*ast.File{items[0].file}, Marks: []Mark{c.mark()}}
	wrapper := items[0].file.Decls[0].(*ast.FuncDecl)
	wrapper.Name.Name = "·input"
	for _, item := range items {
		if problem := c.misplacedReturn(item.Node); problem != nil {
			return nil, problem
		}
		_, item.Shown = item.Node.(*ast.ExprStmt)
	}
	reused := c.reusable(items, c.names)
	for {
		around := c.surroundings(u.nodes()...)
		wrapper.Body.List = append(c.standIns(reused, around), c.body(items)...)
		errs := slices.DeleteFunc(c.typeCheck(u, around, false), u.isUnusedAtTop)
		if len(errs) == 0 {
			break
		}
		// Only checking tells which calls have no value to show, and whether the reused variables' types fit.
		if !u.unshowEmptyCalls() {
			if reused == nil {
				return nil, c.explain(u, errs)
			}
			reused = nil
		}
	}
	u.redirect(reused, c.names)
	for _, item := range items {
		if item.Shown && isPrintCall(item.Node.(*ast.ExprStmt).X, u.Info) {
			item.Shown = false
			wrapper.Body.List[slices.IndexFunc(wrapper.Body.List, func(s ast.Stmt) bool { return s.Pos() == item.Node.Pos() })] = item.Node.(ast.Stmt)
		}
	}
	if err := c.adopt(u); err != nil {
		return nil, err
	}
	u.Body = u.Info.Defs[wrapper.Name].(*types.Func)
	u.adoptFunction(u.Body)
	c.noteStaleUsers(u)
	for _, item := range items {
		for _, obj := range item.Declares {
			u.declareGlobal(obj.(*types.Var))
			c.bind(obj)
		}
		c.recordUses(u, item)
		u.Marks = append(u.Marks, c.mark())
	}
	return []*Unit{u}, nil
}

func (c *Checker) misplacedReturn(node ast.Node) (problem *source.Error) {
	ast.Inspect(node, func(n ast.Node) bool {
		if _, ok := n.(*ast.ReturnStmt); ok && problem == nil {
			problem = c.Errorf(n.Pos(), "return is not in a function")
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
	return problem
}

func (c *Checker) body(items []*Item) (list []ast.Stmt) {
	call := func(hook *types.Func, pos token.Pos, arg ast.Expr) ast.Stmt {
		return &ast.ExprStmt{X: &ast.CallExpr{Fun: &ast.Ident{NamePos: pos, Name: hook.Name()}, Lparen: pos, Args: []ast.Expr{arg}, Rparen: arg.End()}}
	}
	for i, item := range items {
		statement := item.Node.(ast.Stmt)
		if item.Shown {
			statement = call(c.Show, statement.Pos(), statement.(*ast.ExprStmt).X)
		}
		end := item.Node.End()
		list = append(list, statement, call(c.Reached, end, &ast.BasicLit{ValuePos: end, Kind: token.INT, Value: strconv.Itoa(i + 1)}))
	}
	return list
}

// standIns declares a local twin of each reused variable, for := to find in its own scope.
func (c *Checker) standIns(reused []*ast.Ident, around *types.Scope) (list []ast.Stmt) {
	for _, name := range reused {
		typeName := types.NewTypeName(token.NoPos, c.Package, "·"+name.Name, c.names[name.Name].Type())
		around.Insert(typeName)
		spec := &ast.ValueSpec{Names: []*ast.Ident{{NamePos: name.Pos(), Name: name.Name}}, Type: ast.NewIdent(typeName.Name())}
		list = append(list, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}})
	}
	return list
}

// redirect makes every use of a stand-in a use of the real variable.
func (u *Unit) redirect(reused []*ast.Ident, names map[string]types.Object) {
	for _, name := range reused {
		standIn := u.Info.Uses[name]
		for use, obj := range u.Info.Uses {
			if obj == standIn {
				u.Info.Uses[use] = names[name.Name]
			}
		}
	}
}

func (u *Unit) isUnusedAtTop(err types.Error) bool {
	return strings.HasPrefix(err.Msg, "declared and not used") && slices.ContainsFunc(u.Items, func(item *Item) bool {
		return slices.ContainsFunc(declaredIdents(item.Node), func(name *ast.Ident) bool { return name.Pos() == err.Pos })
	})
}

func (u *Unit) unshowEmptyCalls() (changed bool) {
	for _, item := range u.Items {
		if item.Shown && u.Info.Types[item.Node.(*ast.ExprStmt).X].IsVoid() {
			item.Shown, changed = false, true
		}
	}
	return changed
}

// isPrintCall recognises fmt.Print and its kin, whose results nobody wants to see.
func isPrintCall(x ast.Expr, info *types.Info) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	if !ok {
		return false
	}
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	fn, ok := info.Uses[name].(*types.Func)
	return ok && (strings.HasPrefix(fn.FullName(), "fmt.Print") || strings.HasPrefix(fn.FullName(), "fmt.Fprint"))
}
