package step

import (
	"go/ast"
	"go/token"
	"strings"
)

// inScope walks some code, whose variables then go out of scope. The code may not run, so what it reported does not count afterwards.
func (x *instrumenter) inScope(walk func()) {
	visible, reported := len(x.visible), x.scope.reported
	walk()
	x.visible, x.scope.reported = x.visible[:visible], reported
}

func (x *instrumenter) statements(list []ast.Stmt) {
	for _, stmt := range list {
		// The step comes after a label, where a goto arrives, unless break or continue may need that label.
		for labelled, ok := stmt.(*ast.LabeledStmt); ok && !isBreakable(labelled.Stmt); labelled, ok = stmt.(*ast.LabeledStmt) {
			stmt = labelled.Stmt
		}
		if takesStep(stmt) && x.at(stmt.End()-1).Source != nil {
			x.stepBefore(stmt)
		}
		x.statement(stmt)
	}
}

// takesStep is false for a statement that does nothing when the program runs.
func takesStep(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case *ast.EmptyStmt:
		return false
	case *ast.DeclStmt:
		return variableSpecs(s.Decl) != nil
	case *ast.LabeledStmt:
		return takesStep(s.Stmt)
	}
	return true
}

func (x *instrumenter) stepBefore(stmt ast.Stmt) {
	var here site
	typed := stmt.Pos()
	switch s := stmt.(type) {
	case *ast.IfStmt:
		if s.Init == nil {
			here.guards = s.Body
		}
	case *ast.ReturnStmt:
		here.isReturn = true
	case *ast.AssignStmt:
		if x.at(typed).Source == nil { // a bare value, which has been given _ =
			typed = s.Rhs[0].Pos()
		}
	}
	x.insert(stmt.Pos(), "_ = %s; ", x.step(typed, here))
	if mayExit(stmt) {
		x.insert(stmt.Pos(), "_ = %s.MayExit(%s); ", ProbeName, x.scope.frame)
	}
}

func isBreakable(stmt ast.Stmt) bool {
	switch stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// mayExit reports whether a statement is a call such as os.Exit or log.Fatalf.
func mayExit(stmt ast.Stmt) bool {
	selector, ok := callee(stmt).(*ast.SelectorExpr)
	return ok && (selector.Sel.Name == "Exit" || strings.HasPrefix(selector.Sel.Name, "Fatal"))
}

// callee returns the function of a statement that is a call, or nil.
func callee(stmt ast.Stmt) ast.Expr {
	if s, ok := stmt.(*ast.ExprStmt); ok {
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok {
			return ast.Unparen(call.Fun)
		}
	}
	return nil
}

// statement walks the parts of a statement, which may be nil, and declares its variables.
func (x *instrumenter) statement(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.LabeledStmt:
		x.statement(s.Stmt)
	case *ast.AssignStmt:
		x.expressions(s)
		if s.Tok == token.DEFINE {
			x.declare(s.Lhs...)
		}
	case *ast.DeclStmt:
		for _, spec := range variableSpecs(s.Decl) {
			x.expressions(spec)
			for _, id := range spec.Names {
				x.declare(id)
			}
		}
	case *ast.BlockStmt:
		x.block(s, false)
	case *ast.IfStmt:
		x.ifStatement(s, s.Init != nil)
	case *ast.ForStmt:
		x.inScope(func() {
			x.statement(s.Init)
			if s.Cond != nil {
				x.condition(s.Cond, s.Body)
			}
			x.statement(s.Post)
			x.block(s.Body, s.Cond == nil)
		})
	case *ast.RangeStmt:
		x.inScope(func() {
			x.expressions(s.X, s.Key, s.Value)
			if s.Tok == token.DEFINE {
				x.declare(s.Key, s.Value)
			}
			x.block(s.Body, true)
		})
	case *ast.SwitchStmt:
		x.inScope(func() {
			x.statement(s.Init)
			x.expressions(s.Tag)
			x.clauses(s.Body)
		})
	case *ast.TypeSwitchStmt:
		x.inScope(func() {
			x.statement(s.Init)
			x.statement(s.Assign)
			x.clauses(s.Body)
		})
	case *ast.SelectStmt:
		x.clauses(s.Body)
	default:
		x.expressions(stmt)
	}
}

// ifStatement gives the condition a step of its own unless the step before the statement serves.
func (x *instrumenter) ifStatement(s *ast.IfStmt, needsStep bool) {
	x.inScope(func() {
		x.statement(s.Init)
		if needsStep {
			x.condition(s.Cond, s.Body)
		} else {
			x.expressions(s.Cond)
		}
		x.block(s.Body, false)
		if next, isElseIf := s.Else.(*ast.IfStmt); isElseIf {
			x.ifStatement(next, true)
		} else {
			x.statement(s.Else)
		}
	})
}

// condition compares with 0 to get an untyped bool, which suits any condition.
func (x *instrumenter) condition(cond ast.Expr, body *ast.BlockStmt) {
	x.insert(cond.Pos(), "%s == 0 && (", x.step(cond.Pos(), site{header: true, guards: body}))
	x.expressions(cond)
	x.insert(cond.End(), ")")
}

func (x *instrumenter) clauses(body *ast.BlockStmt) {
	for _, clause := range body.List {
		x.inScope(func() {
			switch c := clause.(type) {
			case *ast.CaseClause:
				for _, e := range c.List {
					x.expressions(e)
				}
				x.statements(c.Body)
			case *ast.CommClause:
				x.statement(c.Comm)
				x.statements(c.Body)
			}
		})
	}
}

// block walks one that is not a function's. A loop with no condition takes a step as each pass begins.
func (x *instrumenter) block(block *ast.BlockStmt, beginsPass bool) {
	x.inScope(func() {
		if beginsPass {
			x.insert(block.Lbrace+1, "_ = %s; ", x.step(block.Lbrace, site{header: true}))
		}
		before := len(x.visible)
		x.statements(block.List)
		// The brace gets a step too, for a last look at the block's variables.
		if len(x.visible) > before && x.at(block.Rbrace).Source != nil && canBeFollowed(block.List, false) {
			x.insert(block.Rbrace, "; _ = %s", x.step(block.Rbrace, site{closing: true}))
		}
	})
}

// canBeFollowed is false if the last of some statements could be the one that ends a function with results, which nothing may follow.
func canBeFollowed(list []ast.Stmt, hasNoResults bool) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.DeclStmt, *ast.SendStmt, *ast.DeferStmt, *ast.RangeStmt:
		return true
	case *ast.ExprStmt:
		id, _ := callee(last).(*ast.Ident)
		return id == nil || id.Name != "panic"
	}
	return hasNoResults
}
