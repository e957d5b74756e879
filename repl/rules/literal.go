package rules

import (
	"go/ast"
	"go/token"
	"slices"

	"queenslab/repl/notebook"
)

// isByHand reports whether a definition gives nothing but literals.
func isByHand(def notebook.Definition) bool {
	syntax, _ := def.Syntax()
	switch syntax := syntax.(type) {
	case *ast.FuncDecl:
		return givesLiterals(syntax.Body)
	case *ast.GenDecl:
		for _, spec := range syntax.Specs {
			if v, ok := spec.(*ast.ValueSpec); ok && !areLiterals(v.Values...) {
				return false
			}
		}
	}
	return true
}

// givesLiterals reports whether a body does nothing but return or assign literals.
func givesLiterals(body *ast.BlockStmt) bool {
	return body != nil && !slices.ContainsFunc(body.List, func(s ast.Stmt) bool {
		switch s := s.(type) {
		case *ast.ReturnStmt:
			return !areLiterals(s.Results...)
		case *ast.AssignStmt:
			return s.Tok != token.ASSIGN || !areLiterals(s.Rhs...)
		}
		return true
	})
}

func areLiterals(values ...ast.Expr) bool {
	return !slices.ContainsFunc(values, func(value ast.Expr) bool { return !isLiteral(value) })
}

func isLiteral(value ast.Expr) bool {
	switch v := ast.Unparen(value).(type) {
	case *ast.BasicLit:
		return true
	case *ast.Ident:
		return v.Name == "true" || v.Name == "false" || v.Name == "nil"
	case *ast.UnaryExpr:
		return (v.Op == token.SUB || v.Op == token.ADD) && isLiteral(v.X)
	case *ast.CompositeLit:
		return areLiterals(v.Elts...)
	case *ast.KeyValueExpr:
		_, isField := v.Key.(*ast.Ident)
		return (isField || isLiteral(v.Key)) && isLiteral(v.Value)
	case *ast.CallExpr: // a statement of a script, as [notebook.ReadScript] wraps it
		f, isFunction := v.Fun.(*ast.FuncLit)
		return isFunction && givesLiterals(f.Body)
	}
	return false
}
