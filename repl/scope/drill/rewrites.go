package drill

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// Each of these makes one belief true throughout a program. The names that they add end in an underscore.

func innerDefineAssigns(r *rewriter) {
	r.eachShadowing(func(s *ast.AssignStmt, _ *types.Var, _ []ast.Node) { r.dropColon(s.TokPos) })
}

// assignMakesLocal gives a function its own copy of each outer variable that it assigns to.
func assignMakesLocal(r *rewriter) {
	copies := map[*ast.BlockStmt]string{}
	eachTarget(r.file, func(target ast.Expr, enclosing []ast.Node) {
		f, v := functionAround(enclosing), r.variable(target)
		if v == nil || declares(f, v) {
			return
		}
		copies[f.body] += fmt.Sprintf("{ %s := %[1]s; _ = %[1]s; ", v.Name())
	})
	// In blocks of their own, the copies clash with nothing that the function declares.
	for body, opening := range copies {
		r.wrap(body, opening, strings.Repeat(" }", strings.Count(opening, "{")))
	}
}

func closureCopies(r *rewriter) {
	each(r.file, func(literal *ast.FuncLit, _ []ast.Node) {
		copies := ""
		for _, v := range r.captured(literal) {
			copies += fmt.Sprintf("%s := %[1]s; _ = %[1]s; ", v.Name())
		}
		if copies != "" {
			r.wrap(literal, fmt.Sprintf("func() %s { %sreturn ", r.textOf(literal.Type), copies), " }()")
		}
	})
}

// dynamicScope has an inner declaration lend its value to the outer variable for as long as it lasts, so that whatever is called sees it.
func dynamicScope(r *rewriter) {
	lend := func(name string) string {
		return fmt.Sprintf("saved_ := %s; defer func() { %[1]s = saved_ }(); ", name)
	}
	r.eachShadowing(func(s *ast.AssignStmt, hidden *types.Var, enclosing []ast.Node) {
		r.dropColon(s.TokPos)
		block, isInBlock := enclosing[len(enclosing)-1].(*ast.BlockStmt)
		if isInBlock && block == functionAround(enclosing).body {
			r.insert(s.Pos(), lend(hidden.Name()))
			return
		}
		end := enclosing[len(enclosing)-1].End() // of a case
		if isInBlock {
			end = block.Rbrace
		}
		r.insert(s.Pos(), "saved_ := "+hidden.Name()+"; ")
		r.insert(end, "\n"+hidden.Name()+" = saved_\n")
	})
	each(r.file, func(f *ast.FuncDecl, _ []ast.Node) {
		for _, field := range f.Type.Params.List {
			if name := field.Names[0]; r.hiddenBy(name) != nil {
				r.replace(name, "given_")
				r.insert(f.Body.Lbrace+1, lend(name.Name)+name.Name+" = given_;")
			}
		}
	})
}

// hoisting moves to the top of its function each declaration that hides a variable from outside that.
func hoisting(r *rewriter) {
	r.eachShadowing(func(s *ast.AssignStmt, hidden *types.Var, enclosing []ast.Node) {
		if f := functionAround(enclosing); !declares(f, hidden) {
			r.insert(f.body.Lbrace+1, fmt.Sprintf("var %s %s;", hidden.Name(), typeOf(hidden)))
			r.dropColon(s.TokPos)
		}
	})
}

// loopShares declares above its loop each variable that outlives its turn.
func loopShares(r *rewriter) {
	share := func(loop ast.Node, colon token.Pos, names ...ast.Expr) {
		declarations, outlives := "", false
		for _, name := range names {
			v := r.variable(name)
			if v == nil {
				continue
			}
			declarations += fmt.Sprintf("var %s %s; ", v.Name(), typeOf(v))
			each(loop, func(literal *ast.FuncLit, _ []ast.Node) {
				outlives = outlives || slices.Contains(r.captured(literal), v)
			})
			each(loop, func(e *ast.UnaryExpr, _ []ast.Node) { outlives = outlives || e.Op == token.AND && r.variable(e.X) == v })
		}
		if outlives {
			r.wrap(loop, "{ "+declarations, " }")
			r.dropColon(colon)
		}
	}
	each(r.file, func(loop *ast.RangeStmt, _ []ast.Node) { share(loop, loop.TokPos, loop.Key, loop.Value) })
	each(r.file, func(loop *ast.ForStmt, _ []ast.Node) {
		if start, ok := loop.Init.(*ast.AssignStmt); ok {
			share(loop, start.TokPos, start.Lhs...)
		}
	})
}

// makerShares lifts to the package whatever a returned closure captures.
func makerShares(r *rewriter) {
	each(r.file, func(literal *ast.FuncLit, enclosing []ast.Node) {
		if _, isReturned := enclosing[len(enclosing)-1].(*ast.ReturnStmt); !isReturned {
			return
		}
		for _, v := range r.captured(literal) {
			lifted := fmt.Sprint(v.Name(), int(v.Pos()), "_")
			r.insert(r.file.FileEnd, fmt.Sprintf("var %s %s\n", lifted, typeOf(v)))
			r.insert(enclosing[len(enclosing)-1].Pos(), fmt.Sprintf("%s = %s; ", lifted, v.Name()))
			each(literal, func(id *ast.Ident, _ []ast.Node) {
				if r.variable(id) == v {
					r.replace(id, lifted)
				}
			})
		}
	})
}

func severalReuseOuter(r *rewriter) {
	each(r.file, func(s *ast.AssignStmt, _ []ast.Node) {
		for _, name := range s.Lhs {
			if hidden := r.hiddenBy(name); hidden != nil && len(s.Lhs) > 1 {
				r.replace(name, hidden.Name()+"_")
				r.insert(s.End(), fmt.Sprintf("; %s = %[1]s_", hidden.Name()))
			}
		}
	})
}

// parameterShares passes a pointer for each parameter, other than a slice, that its function changes.
func parameterShares(r *rewriter) {
	share := func(name *ast.Ident, f function) {
		position := 0
		for _, field := range f.kind.Params.List {
			v := r.variable(field.Names[0])
			if isSlice(v.Type()) || !r.changes(f.body, v) {
				position += len(field.Names)
				continue
			}
			r.insert(field.Type.Pos(), "*")
			for _, parameter := range field.Names {
				r.replaceUses(r.variable(parameter), "(*"+parameter.Name+")")
				r.passPointers(name, position)
				position++
			}
		}
	}
	each(r.file, func(f *ast.FuncDecl, _ []ast.Node) { share(f.Name, function{f, f.Type, f.Body}) })
	each(r.file, func(s *ast.AssignStmt, _ []ast.Node) {
		if literal, isLiteral := s.Rhs[0].(*ast.FuncLit); isLiteral {
			share(s.Lhs[0].(*ast.Ident), function{literal, literal.Type, literal.Body})
		}
	})
}

func (r *rewriter) passPointers(function *ast.Ident, position int) {
	each(r.file, func(call *ast.CallExpr, _ []ast.Node) {
		callee, _ := call.Fun.(*ast.Ident)
		if callee == nil || r.info.ObjectOf(callee) != r.info.ObjectOf(function) {
			return
		}
		if _, isNumber := call.Args[position].(*ast.BasicLit); isNumber {
			r.wrap(call.Args[position], "new(", ")")
		} else {
			r.insert(call.Args[position].Pos(), "&")
		}
	})
}

func isSlice(t types.Type) bool {
	_, is := t.(*types.Slice)
	return is
}

func sliceCopies(r *rewriter) {
	clone := func(values ...ast.Expr) {
		for _, value := range values {
			_, isPart := value.(*ast.SliceExpr)
			if t := r.info.TypeOf(value); isSlice(t) && (isPart || r.variable(value) != nil) {
				r.wrap(value, fmt.Sprintf("append(%v(nil), ", t), "...)")
			}
		}
	}
	each(r.file, func(s *ast.AssignStmt, _ []ast.Node) { clone(s.Rhs...) })
	each(r.file, func(call *ast.CallExpr, _ []ast.Node) {
		if callee, _ := call.Fun.(*ast.Ident); callee != nil && types.Universe.Lookup(callee.Name) == nil {
			clone(call.Args...)
		}
	})
}

func valueShares(r *rewriter) {
	each(r.file, func(s *ast.AssignStmt, _ []ast.Node) {
		original := r.variable(s.Rhs[0])
		if original == nil || s.Tok != token.DEFINE {
			return
		}
		switch original.Type().Underlying().(type) {
		case *types.Array, *types.Struct:
			r.insert(s.Rhs[0].Pos(), "&")
			r.replaceUses(r.variable(s.Lhs[0]), "(*"+r.textOf(s.Lhs[0])+")")
		}
	})
}

func deferReadsLate(r *rewriter) {
	each(r.file, func(s *ast.DeferStmt, _ []ast.Node) {
		if len(s.Call.Args) > 0 {
			r.wrap(s.Call, "func() { ", " }()")
		}
	})
}

func rangeShares(r *rewriter) {
	each(r.file, func(loop *ast.RangeStmt, _ []ast.Node) {
		value := r.variable(loop.Value)
		if value == nil || !r.changes(loop.Body, value) {
			return
		}
		index := strings.Replace(r.textOf(loop.Key), "_", "index_", 1)
		r.edit(loop.Key.Pos(), loop.Value.End(), index)
		r.replaceUses(value, r.textOf(loop.X)+"["+index+"]")
	})
}
