package drill

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"queenslab/repl/source"
)

// A program is a drill's, with its names resolved.
type program struct {
	text string
	file *ast.File
	info *types.Info
}

// parse takes the imports on trust, since no rewrite needs to know them.
func parse(text string) *program {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil {
		panic(err) // it has just been run
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("main", files, []*ast.File{file}, info)
	return &program{text, file, info}
}

// A rewriter collects changes to a program's text.
type rewriter struct {
	*program
	edits []source.Edit
}

func (p *program) rewritten(rewrite func(*rewriter)) string {
	r := &rewriter{program: p}
	rewrite(r)
	return source.Apply(p.text, r.edits)
}

func (p *program) between(from, to token.Pos) string {
	return p.text[from-p.file.FileStart : to-p.file.FileStart]
}

func (p *program) textOf(n ast.Node) string { return p.between(n.Pos(), n.End()) }

func (r *rewriter) edit(from, to token.Pos, text string) {
	r.edits = append(r.edits, source.Edit{Start: int(from - r.file.FileStart), End: int(to - r.file.FileStart), Text: text})
}

func (r *rewriter) insert(at token.Pos, text string) { r.edit(at, at, text) }

func (r *rewriter) replace(n ast.Node, text string) {
	r.edit(n.Pos(), n.End(), text)
}

func (r *rewriter) wrap(n ast.Node, before, after string) {
	r.insert(n.Pos(), before)
	r.insert(n.End(), after)
}

// dropColon turns the := at a position into =.
func (r *rewriter) dropColon(at token.Pos) { r.edit(at, at+1, "") }

// replaceUses puts some text in the place of every use of a variable.
func (r *rewriter) replaceUses(v *types.Var, text string) {
	for id, used := range r.info.Uses {
		if used == v {
			r.replace(id, text)
		}
	}
}

// each calls visit for every node of one type within root, with the nodes that enclose it, outermost first.
func each[Node ast.Node](root ast.Node, visit func(n Node, enclosing []ast.Node)) {
	ast.PreorderStack(root, nil, func(n ast.Node, enclosing []ast.Node) bool {
		if found, ok := n.(Node); ok {
			visit(found, enclosing)
		}
		return true
	})
}

// A function is a declared one or a literal.
type function struct {
	ast.Node
	kind *ast.FuncType
	body *ast.BlockStmt
}

// functionAround returns the innermost among some enclosing nodes.
func functionAround(enclosing []ast.Node) (f function) {
	for _, n := range enclosing {
		switch n := n.(type) {
		case *ast.FuncDecl:
			f = function{n, n.Type, n.Body}
		case *ast.FuncLit:
			f = function{n, n.Type, n.Body}
		}
	}
	return f
}

func declares(n ast.Node, v *types.Var) bool { return n.Pos() <= v.Pos() && v.Pos() < n.End() }

// variable returns the one that an expression names or declares, or nil.
func (p *program) variable(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	if v, ok := p.info.ObjectOf(id).(*types.Var); ok && !v.IsField() && v.Name() != "_" {
		return v
	}
	return nil
}

// hiddenBy returns the outer variable that a declaring name hides, or nil.
func (p *program) hiddenBy(e ast.Expr) *types.Var {
	v := p.variable(e)
	if v == nil || v.Pos() != e.Pos() || v.Parent() == nil {
		return nil
	}
	_, outer := v.Parent().Parent().LookupParent(v.Name(), v.Pos())
	hidden, _ := outer.(*types.Var)
	return hidden
}

// eachShadowing visits every x := … that hides an outer x.
func (p *program) eachShadowing(visit func(s *ast.AssignStmt, hidden *types.Var, enclosing []ast.Node)) {
	each(p.file, func(s *ast.AssignStmt, enclosing []ast.Node) {
		if hidden := p.hiddenBy(s.Lhs[0]); hidden != nil && len(s.Lhs) == 1 {
			visit(s, hidden, enclosing)
		}
	})
}

// eachTarget visits whatever some code assigns to, or steps up or down.
func eachTarget(root ast.Node, visit func(target ast.Expr, enclosing []ast.Node)) {
	each(root, func(s *ast.IncDecStmt, enclosing []ast.Node) { visit(s.X, enclosing) })
	each(root, func(s *ast.AssignStmt, enclosing []ast.Node) {
		for _, target := range s.Lhs {
			if s.Tok != token.DEFINE {
				visit(target, enclosing)
			}
		}
	})
}

// changes reports whether some code assigns to a variable, or to a field or an element of it.
func (p *program) changes(code ast.Node, v *types.Var) (does bool) {
	eachTarget(code, func(target ast.Expr, _ []ast.Node) {
		each(target, func(id *ast.Ident, _ []ast.Node) { does = does || id.Pos() == target.Pos() && p.variable(id) == v })
	})
	return does
}

// captured returns the local variables from outside a literal that it uses, in order.
func (p *program) captured(literal *ast.FuncLit) (variables []*types.Var) {
	each(literal.Body, func(id *ast.Ident, _ []ast.Node) {
		v := p.variable(id)
		if v != nil && v.Kind() != types.PackageVar && !declares(literal, v) && !slices.Contains(variables, v) {
			variables = append(variables, v)
		}
	})
	return variables
}

func typeOf(v *types.Var) string {
	return types.TypeString(v.Type(), func(*types.Package) string { return "" })
}
