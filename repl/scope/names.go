package scope

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"queenslab/queens/draw/figure"
)

// A name is one declaration, with all that refers to it.
type name struct {
	id       int // its index in program.names
	text     string
	object   types.Object
	at       place
	kind     string    // "variable", "parameter", "function" and so on
	owner    *function // nil at package level
	block    string    // "if", "for" or the like, if it is not the function's outermost
	perPass  bool      // it is declared in the header of a loop
	hides    *name
	hidesToo string // what it hides, if the program does not declare that
	hidden   bool
	uses     []use
	colour   string
}

type useKind int

const (
	reading useKind = iota
	assigning
	reusing // on the left of a := that declares something else
	addressing
)

type use struct {
	at   place
	kind useKind
	in   *function
}

// A function is a declared function, a method or a literal.
type function struct {
	id       int // its index in program.functions
	title    string
	body     *ast.BlockStmt
	line     int // 0 for the main that holds loose statements
	literal  *ast.FuncLit
	parent   *function
	captures []*name

	returnsNothing bool
}

// isLoose reports whether f is the main that holds loose statements, or is inside it.
func (f *function) isLoose() bool { return f != nil && (f.line == 0 || f.parent.isLoose()) }

// isOutermost reports whether a loose statement declares n, outside any block.
func (n *name) isOutermost() bool { return n.owner != nil && n.owner.line == 0 && n.block == "" }

func (n *name) isVariable() bool { _, ok := n.object.(*types.Var); return ok }

func (n *name) captured(u use) bool {
	return n.isVariable() && n.owner != nil && u.in != n.owner && u.in != nil && u.in.literal != nil && !n.lent(u)
}

// lent reports whether only the prompt lets u see n.
func (n *name) lent(u use) bool {
	return n.isOutermost() && !u.in.isLoose()
}

// notable reports whether there is more to say of n than where it is used.
func (n *name) notable() bool {
	return n.hides != nil || n.hidesToo != "" || n.hidden ||
		slices.ContainsFunc(n.uses, func(u use) bool { return u.kind == reusing || n.captured(u) })
}

// resolve fills in the program's names and functions.
func (p *program) resolve() {
	p.byObject, p.byText = map[types.Object]*name{}, map[string][]*name{}
	within := map[ast.Node]*function{} // the function that a node is, or is part of
	ast.PreorderStack(p.file, nil, func(node ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			within[node] = within[stack[len(stack)-1]]
		}
		if f := p.newFunction(node, stack); f != nil {
			f.id, f.parent = len(p.functions), within[node]
			within[node], p.functions = f, append(p.functions, f)
		}
		if id, ok := node.(*ast.Ident); ok {
			p.declare(id, stack, within[id])
		}
		return true
	})
	slices.SortFunc(p.names, func(a, b *name) int { return a.at.compare(b.at) })
	for i, n := range p.names {
		n.id, p.byText[n.text] = i, append(p.byText[n.text], n)
	}
	ast.PreorderStack(p.file, nil, func(node ast.Node, stack []ast.Node) bool {
		if id, ok := node.(*ast.Ident); ok {
			p.refer(id, stack[len(stack)-1], within[id])
		}
		return true
	})
	for _, n := range p.names {
		slices.SortFunc(n.uses, func(a, b use) int { return a.at.compare(b.at) })
		p.findHidden(n)
	}
	p.paint()
}

func (p *program) newFunction(node ast.Node, stack []ast.Node) *function {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if node.Body != nil {
			return &function{title: node.Name.Name, body: node.Body, line: p.place(node.Pos()).line, returnsNothing: node.Type.Results == nil}
		}
	case *ast.FuncLit:
		f := &function{body: node.Body, literal: node, line: p.place(node.Pos()).line, returnsNothing: node.Type.Results == nil}
		f.title = fmt.Sprintf("the function on line %d", f.line)
		if s, ok := stack[len(stack)-1].(*ast.AssignStmt); ok && len(s.Lhs) == 1 {
			if id, ok := s.Lhs[0].(*ast.Ident); ok && id.Name != "_" {
				f.title = id.Name
			}
		}
		return f
	}
	return nil
}

func (p *program) declare(id *ast.Ident, stack []ast.Node, in *function) {
	object, defines := p.info.Defs[id]
	objects := []types.Object{object}
	if defines && object == nil && len(stack) > 1 {
		// The x of a type switch is a variable in each clause, but one declaration.
		if s, ok := stack[len(stack)-2].(*ast.TypeSwitchStmt); ok && len(s.Body.List) > 0 {
			objects = nil
			for _, clause := range s.Body.List {
				objects = append(objects, p.info.Implicits[clause])
			}
		}
	}
	object = objects[0]
	if object == nil || object.Parent() == nil || id.Name == "_" || p.place(id.Pos()).line == 0 {
		return // a field, a method, or nothing
	}
	n := &name{text: id.Name, object: object, at: p.place(id.Pos())}
	if object.Parent() != p.pkg.Scope() {
		n.owner = in
	}
	switch object := object.(type) {
	case *types.Var:
		n.kind = "variable"
		if kind := object.Kind(); kind == types.ParamVar || kind == types.RecvVar || kind == types.ResultVar {
			if in == nil || object.Parent().End() != in.body.End() {
				return // only a label in the type of a function
			}
			n.kind = map[types.VarKind]string{types.ParamVar: "parameter", types.RecvVar: "receiver", types.ResultVar: "result"}[kind]
		}
	case *types.Const:
		n.kind = "constant"
	case *types.TypeName:
		n.kind = "type"
	case *types.Func:
		n.kind = "function"
		if id.Name == "main" || id.Name == "init" {
			return
		}
	default:
		return
	}
	p.findBlock(n, stack)
	for _, object := range objects {
		p.byObject[object] = n
	}
	p.names = append(p.names, n)
}

// findBlock notes the statement whose end is also the end of n's scope.
func (p *program) findBlock(n *name, stack []ast.Node) {
	inBody := false
	for i := len(stack) - 1; i > 0 && n.block == "" && n.owner != nil; i-- {
		switch node := stack[i].(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return
		case *ast.BlockStmt:
			inBody = true
			switch parent := stack[i-1].(type) {
			case *ast.IfStmt:
				n.block = "if block"
				if parent.Else == node {
					n.block = "else block"
				}
			case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt:
				if p.place(node.Pos()).line == 0 {
					return // it only lets the prompt declare a name again
				}
				n.block = "block"
			}
		case *ast.ForStmt, *ast.RangeStmt:
			n.block, n.perPass = "loop", !inBody
		case *ast.IfStmt:
			n.block = "if statement"
		case *ast.SwitchStmt, *ast.TypeSwitchStmt:
			n.block = "switch"
		case *ast.CaseClause, *ast.CommClause:
			n.block = "case"
		}
	}
}

func (p *program) refer(id *ast.Ident, parent ast.Node, in *function) {
	u := use{at: p.place(id.Pos()), in: in}
	n := p.byObject[p.info.Uses[id]]
	undefined := func(e problem) bool { return e == problem{u.at.line, "undefined: " + id.Name} }
	if n == nil && p.info.Uses[id] == nil && slices.ContainsFunc(p.problems, undefined) {
		n = p.typedEarlier(id.Name, u.at, in)
		if n != nil {
			i := slices.IndexFunc(p.problems, undefined)
			p.problems = slices.Delete(p.problems, i, i+1)
		}
	}
	if n == nil || u.at.line == 0 {
		return
	}
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, ast.Expr(id)) {
			u.kind = assigning
			if parent.Tok == token.DEFINE {
				u.kind = reusing
			}
		}
	case *ast.IncDecStmt:
		u.kind = assigning
	case *ast.RangeStmt:
		if parent.X != id {
			u.kind = assigning
		}
	case *ast.UnaryExpr:
		if parent.Op == token.AND {
			u.kind = addressing
		}
	}
	n.uses = append(n.uses, u)
	for f := in; n.captured(u) && f != nil && f != n.owner && f.literal != nil; f = f.parent {
		if !slices.Contains(f.captures, n) {
			f.captures = append(f.captures, n)
		}
	}
}

// typedEarlier finds a variable of the loose statements for a declared function.
// At the prompt, the function sees it.
func (p *program) typedEarlier(text string, at place, in *function) *name {
	if !p.atPrompt || in.isLoose() {
		return nil
	}
	for _, n := range slices.Backward(p.byText[text]) {
		if n.at.compare(at) < 0 && n.isOutermost() {
			return n
		}
	}
	return nil
}

func (p *program) findHidden(n *name) {
	_, outer := n.object.Parent().Parent().LookupParent(n.text, n.object.Pos())
	n.hides = p.byObject[outer]
	if n.owner != nil && (n.hides == nil || n.hides.owner == nil) {
		if earlier := p.typedEarlier(n.text, n.at, n.owner); earlier != nil {
			n.hides = earlier
		}
	}
	switch _, isPackage := outer.(*types.PkgName); {
	case n.hides != nil:
		n.hides.hidden = true
	case isPackage:
		n.hidesToo = "the package " + n.text
	case outer != nil && outer.Parent() == types.Universe:
		n.hidesToo = "Go's built-in " + n.text
	}
}

// paint gives each notable name a colour, and never that of the name it hides.
func (p *program) paint() {
	palette, next := []string{figure.Blue, figure.Orange, figure.Purple, figure.Green}, 0
	for _, n := range p.names {
		n.colour = figure.Grey
		if n.notable() {
			if n.hides != nil && n.hides.colour == palette[next%len(palette)] {
				next++
			}
			n.colour, next = palette[next%len(palette)], next+1
		}
	}
}
