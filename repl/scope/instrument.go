package scope

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"queenslab/repl/internal/probe"
	"queenslab/repl/source"
)

// A site is a place where the running program reports to the probe.
type site struct {
	pos     token.Pos
	line    int
	guards  *ast.BlockStmt // the block that runs next if the condition here holds
	in      *function
	closing bool    // at the brace that ends a block
	header  bool    // partway through the first line of an if or a loop
	hidden  []*name // the variables in scope that another declaration hides
}

// An instrumenter inserts calls of the probe into a program. It adds no newline,
// so a panic reports the user's own line.
type instrumenter struct {
	*program
	sites []site
	edits []source.Edit
}

// The names that instrumented code uses, which no program is likely to.
const probePackage, probeFrame = "probeᐧ", "frameᐧ"

func (p *program) instrument() (code string, sites []site) {
	x := &instrumenter{program: p}
	x.insert(p.file.Name.End(), "; import %s %q", probePackage, probe.Path)
	for _, decl := range p.file.Decls {
		for _, n := range p.names {
			if n.owner == nil && n.isVariable() && decl.Pos() <= n.object.Pos() && n.object.Pos() < decl.End() {
				x.insert(decl.End(), "; var _ = %s.Global(%d, &%s)", probePackage, n.id, n.text)
			}
		}
	}
	for _, f := range p.functions {
		x.function(f)
	}
	return source.Apply(p.code, x.edits), x.sites
}

func (x *instrumenter) insertion(pos token.Pos, format string, args ...any) source.Edit {
	return source.Insert(int(pos-x.file.FileStart), fmt.Sprintf(format, args...))
}

func (x *instrumenter) insert(pos token.Pos, format string, args ...any) {
	x.edits = append(x.edits, x.insertion(pos, format, args...))
}

// Functions come outermost first, so the text before a statement is inserted
// before the text round a literal that starts it.
func (x *instrumenter) function(f *function) {
	if f.literal != nil {
		captured := ""
		for _, n := range f.captures {
			captured += fmt.Sprintf(", %d, &%s", n.id, n.text)
		}
		x.insert(f.literal.Pos(), "%s.Closure(", probePackage)
		// This must come before whatever else is inserted after the literal.
		x.edits = slices.Insert(x.edits, 0, x.insertion(f.literal.End(), ", %d%s)", f.line, captured))
	}
	x.insert(f.body.Lbrace+1, "%s := %s.Enter(%d); defer %[2]s.Leave(%[1]s); %[4]s;", probeFrame, probePackage, f.id, x.report("Note", f.body.Lbrace, site{in: f}))
	ast.PreorderStack(f.body, nil, func(node ast.Node, stack []ast.Node) bool {
		switch s := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BlockStmt:
			x.statements(f, s.List)
			x.closing(f, s)
		case *ast.CaseClause:
			x.statements(f, s.Body)
		case *ast.CommClause:
			x.statements(f, s.Body)
		case *ast.IfStmt:
			if _, isElse := stack[len(stack)-1].(*ast.IfStmt); isElse || s.Init != nil {
				x.condition(f, s.Cond, s.Body)
			}
		case *ast.ForStmt:
			if s.Cond != nil {
				x.condition(f, s.Cond, s.Body)
			} else {
				x.insert(s.Body.Lbrace+1, "%s;", x.report("At", s.Body.Lbrace, site{in: f, header: true}))
			}
		case *ast.RangeStmt:
			x.insert(s.Body.Lbrace+1, "%s;", x.report("At", s.Body.Lbrace, site{in: f, header: true}))
		}
		return true
	})
}

func (x *instrumenter) statements(f *function, list []ast.Stmt) {
	for _, stmt := range list {
		// Report after a label, where a goto arrives, unless break or continue may need it.
		for labelled, ok := stmt.(*ast.LabeledStmt); ok; labelled, ok = stmt.(*ast.LabeledStmt) {
			if breakable(labelled.Stmt) {
				break
			}
			stmt = labelled.Stmt
		}
		here := site{in: f}
		switch s := stmt.(type) {
		case *ast.CaseClause, *ast.CommClause, *ast.EmptyStmt:
			continue
		case *ast.IfStmt:
			if s.Init == nil {
				here.guards = s.Body
			}
		}
		if x.place(stmt.Pos()).line > 0 {
			x.insert(stmt.Pos(), "%s;", x.report("At", stmt.Pos(), here))
		}
	}
}

func breakable(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// condition compares with 0 to get an untyped bool, which suits any condition.
func (x *instrumenter) condition(f *function, cond ast.Expr, body *ast.BlockStmt) {
	x.insert(cond.Pos(), "%s == 0 && (", x.report("At", cond.Pos(), site{in: f, header: true, guards: body}))
	x.insert(cond.End(), ")")
}

// closing gives a last look at a block's variables before they go.
func (x *instrumenter) closing(f *function, block *ast.BlockStmt) {
	if len(block.List) == 0 {
		return
	}
	// Nothing may follow a statement that could be the one that ends a function.
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt, *ast.SendStmt, *ast.DeferStmt, *ast.RangeStmt:
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(last.X).(*ast.CallExpr); ok {
			if id, ok := ast.Unparen(call.Fun).(*ast.Ident); ok && id.Name == "panic" {
				return
			}
		}
	case *ast.CaseClause, *ast.CommClause:
		return
	default:
		if block != f.body || !f.returnsNothing {
			return
		}
	}
	if scope := x.info.Scopes[block]; block == f.body || x.place(block.Rbrace).line == 0 {
		if _, wrapped := block.List[len(block.List)-1].(*ast.BlockStmt); !wrapped || f.line > 0 {
			x.insert(block.Rbrace, ";%s", x.report("Note", block.Rbrace, site{in: f}))
		}
	} else if scope != nil && scope.Len() > 0 {
		x.insert(block.Rbrace, ";%s", x.report("At", block.Rbrace, site{in: f, closing: true}))
	}
}

// report makes a site, and returns the call that tells the probe of its variables.
func (x *instrumenter) report(method string, pos token.Pos, s site) string {
	s.pos, s.line = pos, x.place(pos).line
	innermost := x.pkg.Scope().Innermost(pos)
	var inScope []*name
	for scope := innermost; scope != nil; scope = scope.Parent() {
		for _, text := range scope.Names() {
			// A name that is declared further on is not in scope yet.
			declaring, object := scope.LookupParent(text, pos)
			if n := x.byObject[object]; declaring == scope && n != nil && n.isVariable() {
				inScope = append(inScope, n)
				if _, meant := innermost.LookupParent(text, pos); meant != object {
					s.hidden = append(s.hidden, n)
				}
			}
		}
	}
	slices.SortFunc(inScope, func(a, b *name) int { return a.id - b.id })
	call := fmt.Sprintf("%s.%s(%s, %d", probePackage, method, probeFrame, len(x.sites))
	for _, n := range inScope {
		switch {
		case n.owner != s.in && !slices.Contains(s.in.captures, n):
		case slices.Contains(s.hidden, n):
			call += fmt.Sprintf(", %d, 0", n.id)
		default:
			call += fmt.Sprintf(", %d, &%s", n.id, n.text)
		}
	}
	x.sites = append(x.sites, s)
	return call + ")"
}
