package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In fmt.Println(n, next()), Go does not say whether n is read before or after
// the call. The SSA builder reads it before and the compiler after, and a
// student who tries both should not see two answers. The compiler makes an
// expression's calls first and evaluates the rest afterwards; this file moves
// reads to match.

// A span is an expression or statement whose calls come before its reads.
type span struct {
	start, end token.Pos
	own        token.Pos // if it is itself a call, the position of that, which comes last
}

// findReads records the span of each position at which a variable may be read.
func findReads(file *ast.File, info *types.Info, reads map[token.Pos]span) {
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		var pos token.Pos
		switch n := n.(type) {
		case *ast.Ident:
			if _, ok := info.Uses[n].(*types.Var); ok {
				pos = n.Pos()
			}
		case *ast.IndexExpr:
			pos = n.Lbrack
		case *ast.StarExpr:
			pos = n.Star
		}
		if pos.IsValid() {
			reads[pos] = enclosingSpan(n, stack, info)
		}
		return true
	})
}

func enclosingSpan(n ast.Node, stack []ast.Node, info *types.Info) span {
	whole := func(n ast.Node, own token.Pos) span { return span{n.Pos(), n.End(), own} }
	for i, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.CallExpr:
			if copiedEarly(parent, n, info) {
				return whole(n, token.NoPos)
			}
			if !info.Types[parent.Fun].IsType() || convertsText(parent, info) {
				return whole(parent, parent.Lparen)
			}
		case *ast.UnaryExpr:
			if parent.Op == token.ARROW {
				return whole(parent, parent.OpPos)
			}
		case *ast.BinaryExpr:
			if parent.Op == token.LAND || parent.Op == token.LOR {
				return whole(n, token.NoPos)
			}
		case *ast.KeyValueExpr:
			if _, ok := info.TypeOf(stack[i-1].(ast.Expr)).Underlying().(*types.Map); ok {
				return whole(parent, token.NoPos)
			}
		case *ast.ValueSpec:
			if i == 2 { // at package level, each value is a statement of its own
				return whole(n, token.NoPos)
			}
			return whole(parent, token.NoPos)
		case *ast.SliceExpr, *ast.TypeAssertExpr, *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.IncDecStmt:
			return whole(parent, token.NoPos)
		case ast.Stmt:
			return whole(n, token.NoPos)
		}
		n = parent
	}
	return span{}
}

func convertsText(conversion *ast.CallExpr, info *types.Info) bool {
	isSlice := func(e ast.Expr) bool { _, ok := info.TypeOf(e).Underlying().(*types.Slice); return ok }
	return isSlice(conversion) != isSlice(conversion.Args[0])
}

// hasEffect reports whether instr can change a variable, or wait while another goroutine does.
func hasEffect(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		return true
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	}
	return false
}

func isRead(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.UnOp:
		return instr.Op == token.MUL
	case *ssa.Lookup, *ssa.IndexAddr:
		return true
	}
	return false
}

// compilersOrder returns a block's instructions with each read, and what depends on it, after the calls of its span.
func (w *writer) compilersOrder(instrs []ssa.Instruction) []ssa.Instruction {
	var calls []int
	for i, instr := range instrs {
		if hasEffect(instr) {
			calls = append(calls, i)
		}
	}
	if len(calls) == 0 || !w.users {
		return instrs
	}
	out := make([]ssa.Instruction, 0, len(instrs))
	heldUntil := map[ssa.Value]int{}
	var held []ssa.Instruction
	var until []int
	release := func(now int) {
		kept := 0
		for i, instr := range held {
			if until[i] <= now {
				out = append(out, instr)
			} else {
				held[kept], until[kept] = instr, until[i]
				kept++
			}
		}
		held, until = held[:kept], until[:kept]
	}
	for i, instr := range instrs {
		wait := w.lastCall(instr, instrs, calls)
		for _, operand := range instr.Operands(nil) {
			wait = max(wait, heldUntil[*operand], heldUntil[root(*operand)])
		}
		if wait > i && hasEffect(instr) { // a call never moves, so what it needs cannot wait
			release(len(instrs))
			clear(heldUntil)
		} else if wait > i {
			held, until = append(held, instr), append(until, wait)
			if v, ok := instr.(ssa.Value); ok {
				heldUntil[v] = wait
			} else if store, ok := instr.(*ssa.Store); ok {
				heldUntil[root(store.Addr)] = wait // a literal under construction
			} else if update, ok := instr.(*ssa.MapUpdate); ok {
				heldUntil[update.Map] = wait
			}
			continue
		}
		out = append(out, instr)
		release(i)
	}
	return out
}

// lastCall returns the index of the last call that comes before instr in the compiler's order, or 0.
func (w *writer) lastCall(instr ssa.Instruction, instrs []ssa.Instruction, calls []int) (last int) {
	s, ok := w.reads[instr.Pos()]
	if !ok || !isRead(instr) {
		return 0
	}
	for _, i := range calls {
		if pos := instrs[i].Pos(); s.start <= pos && pos < s.end && pos != s.own && pos > instr.Pos() {
			last = i
		}
	}
	return last
}

// copiedEarly reports whether arg is a computed value that the compiler must put
// in memory to make an interface of it, which it does as soon as it meets it.
func copiedEarly(call *ast.CallExpr, arg ast.Node, info *types.Info) bool {
	i := slices.IndexFunc(call.Args, func(e ast.Expr) bool { return e == arg })
	sig, ok := info.TypeOf(call.Fun).(*types.Signature)
	if i < 0 || !ok || sig.Params().Len() == 0 {
		return false
	}
	last := sig.Params().Len() - 1
	param := sig.Params().At(min(i, last)).Type()
	if slice, ok := param.(*types.Slice); ok && sig.Variadic() && i >= last {
		param = slice.Elem()
	}
	value := info.Types[call.Args[i]]
	return types.IsInterface(param) && !value.Addressable() && needsMemory(value.Type)
}

// needsMemory is true unless the run time has a converter that takes the value in registers.
func needsMemory(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		return t.NumFields() != 1 || needsMemory(t.Field(0).Type())
	case *types.Array:
		return t.Len() != 1 || needsMemory(t.Elem())
	case *types.Basic:
		return t.Info()&(types.IsBoolean|types.IsComplex) != 0 || t.Kind() == types.Int8 || t.Kind() == types.Uint8
	}
	return false
}

// root returns the variable of which addr is a part.
func root(addr ssa.Value) ssa.Value {
	switch addr := addr.(type) {
	case *ssa.FieldAddr:
		return root(addr.X)
	case *ssa.IndexAddr:
		return root(addr.X)
	}
	return addr
}
