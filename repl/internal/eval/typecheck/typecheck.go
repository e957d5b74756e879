package typecheck

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/source"
)

// surroundings returns a scope with the earlier names that the nodes mention.
// It holds no others, so that an input costs the same however long the session.
func (c *Checker) surroundings(nodes ...ast.Node) *types.Scope {
	scope := types.NewScope(types.Universe, token.NoPos, token.NoPos, "")
	scope.Insert(c.Show)
	scope.Insert(c.Reached)
	selected := map[string][]string{} // possible package → members wanted
	for _, root := range nodes {
		for n := range ast.Preorder(root) {
			switch n := n.(type) {
			case *ast.Ident:
				if obj, ok := c.names[n.Name]; ok {
					scope.Insert(obj)
				}
			case *ast.SelectorExpr:
				if x, ok := n.X.(*ast.Ident); ok {
					selected[x.Name] = append(selected[x.Name], n.Sel.Name)
				}
			}
		}
	}
	for name, members := range selected {
		if pkg := c.Implicit(name, members...); pkg != nil {
			scope.Insert(types.NewPkgName(token.NoPos, c.Package, name, pkg))
		}
	}
	return scope
}

// Implicit returns the package that name means without an import, or nil. The members
// choose between two with one name.
func (c *Checker) Implicit(name string, members ...string) (found *types.Package) {
	if _, declared := c.names[name]; declared {
		return nil
	}
	paths := source.Guess(name, members...)
	if name == "rand" && c.rand != "" && source.MayHold(c.rand, members) {
		paths = []string{c.rand}
	}
	if paths != nil {
		found, _ = c.Importer.Import(paths[0]) // one that is not on offer is refused where it is used
	}
	return found
}

// keepRand makes later inputs mean the package rand that the units use. Once one is
// chosen, only an input that makes or takes a generator of the other changes that.
func (c *Checker) keepRand(units []*Unit) {
	for _, u := range units {
		for _, obj := range u.Info.Uses {
			if pkg := obj.Pkg(); pkg != nil && otherRand[pkg.Path()] != "" && (c.rand == "" || obj.Name() == "New" || obj.Name() == "Rand") {
				c.rand = pkg.Path()
			}
		}
	}
}

var otherRand = map[string]string{"math/rand": "math/rand/v2", "math/rand/v2": "math/rand"}

func (c *Checker) resetScope(around *types.Scope) {
	*c.Package.Scope() = *types.NewScope(around, token.NoPos, token.NoPos, "package")
}

func (u *Unit) nodes() (nodes []ast.Node) {
	for _, item := range u.Items {
		nodes = append(nodes, item.Node)
	}
	return nodes
}

// typeCheck fills in u.Info. It can be repeated.
func (c *Checker) typeCheck(u *Unit, around *types.Scope, signaturesOnly bool) []types.Error {
	c.resetScope(around)
	return c.checkAs(c.Package, source.GoVersion, u, signaturesOnly)
}

func (c *Checker) checkAs(pkg *types.Package, goVersion string, u *Unit, signaturesOnly bool) (errs []types.Error) {
	u.Info = host.NewInfo()
	config := &types.Config{
		GoVersion: goVersion, Importer: c, Sizes: types.SizesFor("gc", runtime.GOARCH), IgnoreFuncBodies: signaturesOnly,
		Error: func(err error) {
			var typeError types.Error
			if errors.As(err, &typeError) {
				errs = append(errs, typeError)
			}
		},
	}
	_ = types.NewChecker(config, c.Fset, pkg, u.Info).Files(u.Files) // its error is errs[0]
	for name, obj := range u.Info.Uses {
		if slices.Contains(c.Hidden, name.Name) && c.names[name.Name] == obj && obj.Pos() < c.LoadStart {
			errs = append(errs, types.Error{Fset: c.Fset, Pos: name.Pos(), Msg: "undefined: " + name.Name})
		}
	}
	return errs
}

// adopt lists what the unit's items declare, and moves its variables and functions to a package of its own.
func (c *Checker) adopt(u *Unit) error {
	u.Package = cmp.Or(u.Package, types.NewPackage("main", "main"))
	for _, item := range u.Items {
		if decl, ok := item.Node.(*ast.FuncDecl); ok && decl.Body == nil {
			return c.Errorf(decl.Name.Pos(), "missing function body")
		}
		for _, name := range declaredIdents(item.Node) {
			switch obj := u.Info.Defs[name].(type) {
			case nil:
				continue // := reused it
			case *types.Var:
				*obj = *types.NewVar(obj.Pos(), u.Package, obj.Name(), obj.Type())
			case *types.Func:
				u.adoptFunction(obj)
			}
			item.Declares = append(item.Declares, u.Info.Defs[name])
		}
	}
	return nil
}

func (u *Unit) adoptFunction(fn *types.Func) {
	*fn = *types.NewFunc(fn.Pos(), u.Package, fn.Name(), fn.Signature())
	if fn.Name() != "_" {
		u.Functions = append(u.Functions, fn)
	}
}

// declareGlobal tells the SSA builder that v is a package-level variable, wherever it was declared.
func (u *Unit) declareGlobal(v *types.Var) {
	name := ast.NewIdent(v.Name())
	u.Info.Defs[name] = v
	file := u.Files[0]
	file.Decls = append(file.Decls, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{name}}}})
}

// declaredIdents returns the names that a top-level declaration or statement may declare.
func declaredIdents(node ast.Node) (names []*ast.Ident) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{node.Name}
	case *ast.LabeledStmt:
		return declaredIdents(node.Stmt)
	case *ast.AssignStmt:
		for _, left := range node.Lhs {
			if name, ok := left.(*ast.Ident); ok && node.Tok == token.DEFINE && name.Name != "_" {
				names = append(names, name)
			}
		}
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			switch spec := spec.(type) {
			case *ast.ValueSpec:
				names = append(names, spec.Names...)
			case *ast.TypeSpec:
				names = append(names, spec.Name)
			}
		}
	}
	return names
}

// declaredNames is declaredIdents as text, with a method as Type.Method.
func declaredNames(node ast.Node) (names []string) {
	for _, name := range declaredIdents(node) {
		if receiver := receiverName(node); receiver != "" {
			names = append(names, receiver+"."+name.Name)
		} else if name.Name != "_" && name.Name != "init" {
			names = append(names, name.Name)
		}
	}
	return names
}

// receiverName returns the name of a method's type, or "" if node is no method.
func receiverName(node ast.Node) string {
	if decl, ok := node.(*ast.FuncDecl); ok && decl.Recv != nil && len(decl.Recv.List) > 0 {
		for n := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return ""
}

// Expression checks an expression or a type without running it. If that is a
// name, or selects one, it also returns the object named.
func (c *Checker) Expression(text string) (types.TypeAndValue, types.Object, error) {
	src := &source.Source{Name: "expression", Text: text}
	start := token.Pos(c.Fset.Base())
	expr, err := parser.ParseExprFrom(c.Fset, src.Name, text, parser.SkipObjectResolution)
	c.origins[c.Fset.File(start)] = origin{source.Chunk{Source: src, End: len(text)}, start}
	if err != nil {
		return types.TypeAndValue{}, nil, err
	}
	if name, ok := expr.(*ast.Ident); ok {
		if pkg := c.Implicit(name.Name); pkg != nil {
			return types.TypeAndValue{}, types.NewPkgName(token.NoPos, c.Package, name.Name, pkg), nil
		}
		if obj, ok := c.names[name.Name].(*types.PkgName); ok {
			return types.TypeAndValue{}, obj, nil
		}
	}
	c.resetScope(c.surroundings(expr))
	u := &Unit{Info: host.NewInfo(), Items: []*Item{{Node: expr}}}
	var typeError types.Error
	if errors.As(types.CheckExpr(c.Fset, c.Package, token.NoPos, expr, u.Info), &typeError) {
		return types.TypeAndValue{}, nil, c.explain(u, []types.Error{typeError})
	}
	name, _ := expr.(*ast.Ident)
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	return u.Info.Types[expr], u.Info.Uses[name], nil
}

// TypeWithin returns the type of text[start:], which ends an unfinished block
// and may use the block's own names. It returns nil if it cannot tell.
func (c *Checker) TypeWithin(text string, start int) types.Type {
	closers := ""
	tokens, _ := lexer.Tokens(text)
	for _, t := range tokens {
		if n := t.Nesting(); n > 0 {
			closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}[t.Token] + closers
		} else if n < 0 && closers != "" {
			closers = closers[1:]
		}
	}
	// The header of an if, for or switch needs a body as well.
	for _, ending := range []string{closers, strings.Replace(closers+"}", "}", "{}}", 1)[:len(closers)+2]} {
		chunks := source.Split(&source.Source{Text: text + ending})
		if len(chunks) == 0 {
			return nil
		}
		item, err := c.item(chunks[len(chunks)-1])
		if err != nil || item.Node == nil {
			continue
		}
		u := &Unit{Files: []*ast.File{item.file}}
		c.typeCheck(u, c.surroundings(item.Node), false)
		for n := range ast.Preorder(item.Node) {
			if expr, ok := n.(ast.Expr); ok && c.Position(n.Pos()).Offset == start && c.Position(n.End()).Offset == len(text) {
				return u.Info.TypeOf(expr)
			}
		}
	}
	return nil
}
