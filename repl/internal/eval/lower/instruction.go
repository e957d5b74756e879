package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// instruction writes anything but a branch or a jump.
func (w *writer) instruction(instr ssa.Instruction) {
	switch v := instr.(type) {
	case *ssa.Phi: // assigned on the way here
	case *ssa.Return:
		w.returnStatement(v)
	case *ssa.Panic:
		w.panic(v)
	case *ssa.RunDefers: // see returnStatement
	case *ssa.Call:
		w.results(v, w.call(&v.Call))
	case *ssa.Defer:
		stack := "stack"
		if v.DeferStack != nil { // from the body of a range over a function
			stack = w.atom(v.DeferStack)
		}
		w.invoke(rt.Defer(), append([]string{stack}, w.delayed(&v.Call)...)...)
	case *ssa.Go:
		w.invoke(rt.Go(), w.delayed(&v.Call)...)
	case *ssa.MakeClosure:
		w.closure(v)
	case *ssa.Extract:
		w.atoms[v] = w.tuples[v.Tuple][v.Index]

	case *ssa.Alloc:
		w.alloc(v)
	case *ssa.Store:
		w.store(v)
	case *ssa.FieldAddr:
		w.locate(v, w.field(w.place(v.X), w.typeOf(v.X).Elem, v.Field, w.typeOf(v).Elem))
	case *ssa.Field:
		w.atoms[v] = w.load(w.field(place{expr: w.variable(v.X)}, w.typeOf(v.X), v.Field, w.typeOf(v)), w.typeOf(v))
	case *ssa.IndexAddr:
		w.locate(v, w.element(v.X, v.Index))
	case *ssa.Index:
		w.atoms[v] = w.load(w.element(v.X, v.Index), w.typeOf(v))
	case *ssa.Slice:
		w.atoms[v] = w.slice(v)
	case *ssa.MakeSlice:
		w.results(v, w.invoke(rt.MakeSlice(w.typeOf(v)), w.integer(v.Len), w.integer(v.Cap)))
	case *ssa.MakeMap:
		w.results(v, w.invoke(rt.MakeMap(w.typeOf(v))))
	case *ssa.Lookup:
		w.lookup(v)
	case *ssa.MapUpdate:
		w.mapUpdate(v)
	case *ssa.Range:
		w.results(v, w.invoke(rt.Range(w.typeOf(v.X)), w.atom(v.X)))
	case *ssa.Next:
		w.results(v, w.invoke(rt.Next(w.typeOf(v.Iter.(*ssa.Range).X)), w.atom(v.Iter)))

	case *ssa.MakeChan:
		w.results(v, w.invoke(rt.MakeChan(w.typeOf(v)), w.integer(v.Size)))
	case *ssa.Send:
		w.invoke(rt.Send(w.typeOf(v.Chan)), w.atom(v.Chan), w.atom(v.X))
	case *ssa.Select:
		w.selectStatement(v)

	case *ssa.UnOp:
		w.unary(v)
	case *ssa.BinOp:
		w.binary(v)
	case *ssa.Convert:
		w.atoms[v] = w.conversion(v.X, w.typeOf(v))
	case *ssa.ChangeType:
		w.atoms[v] = w.changeType(v.X, w.typeOf(v))
	case *ssa.SliceToArrayPointer:
		w.results(v, w.invoke(rt.SliceToArrayPointer(w.typeOf(v.X), w.typeOf(v)), w.atom(v.X)))
	case *ssa.ChangeInterface:
		w.atoms[v] = w.atom(v.X)
	case *ssa.MakeInterface:
		if t := w.typeOf(v.X); !t.Boxed && t.Exact == t.Rep {
			w.atoms[v] = w.assign(erase.Any, "%s", w.variable(v.X))
		} else {
			w.results(v, w.invoke(w.helper(t, func() *rt.Function { return rt.MakeInterface(t) }), w.atom(v.X)))
		}
	case *ssa.TypeAssert:
		assertion := rt.Assertion{From: w.typeOf(v.X), To: w.types.Of(v.AssertedType), Methods: w.methodSpecs(v.AssertedType), CommaOk: v.CommaOk}
		w.results(v, w.invoke(assertion.Function(), w.atom(v.X)))
	default:
		panic(erase.Unsupported(fmt.Sprintf("the operation %q", instr)))
	}
}

// results binds v to what a call returned. A value that is no tuple takes the first.
func (w *writer) results(v ssa.Value, names []string) {
	if _, ok := v.Type().(*types.Tuple); ok {
		w.tuples[v] = names
	} else {
		w.atoms[v] = names[0]
	}
}

// returnStatement leaves a function with defers by the same way as a panic
// does: its results are in variables, which the recover block returns. The SSA
// builder's own RunDefers cannot be relied on: it is dropped when all the defer
// statements are inside a range over a function.
func (w *writer) returnStatement(v *ssa.Return) {
	if w.fn.Recover != nil && w.block != w.fn.Recover {
		w.emit("goto U")
		return
	}
	for i, result := range v.Results {
		w.emit("%s = %s", w.outputs[i], w.atom(result))
	}
	w.emit("goto %sE", w.label)
}

// iteratorFaults are the SSA builder's own panics, which the compiler words differently.
var iteratorFaults = map[string]rt.Fault{
	"yield function called after range loop exit": rt.YieldAfterExit,
	"iterator call did not preserve panic":        rt.IteratorRecovered,
}

func (w *writer) panic(v *ssa.Panic) {
	if boxed, ok := v.X.(*ssa.MakeInterface); ok && !v.Pos().IsValid() {
		if text, ok := boxed.X.(*ssa.Const); ok {
			if fault, ok := iteratorFaults[constant.StringVal(text.Value)]; ok {
				w.emit("Fail(f, %d, %d, 0, 0)\ngoto %sU", w.site(), fault, w.label)
				return
			}
		}
	}
	w.invoke(w.helper("panic", func() *rt.Function {
		return rt.Builtin("panic", rt.Signature{Params: []*erase.Type{w.typeOf(v.X)}})
	}), w.atom(v.X))
	w.emit("goto %sU", w.label)
}

func (w *writer) selectStatement(v *ssa.Select) {
	var cases []rt.SelectCase
	var args []string
	for _, state := range v.States {
		cases = append(cases, rt.SelectCase{Chan: w.typeOf(state.Chan), Send: state.Send != nil})
		args = append(args, w.atom(state.Chan))
		if state.Send != nil {
			args = append(args, w.atom(state.Send))
		}
	}
	w.results(v, w.invoke(rt.Select(cases, v.Blocking), args...))
}

func (w *writer) unary(v *ssa.UnOp) {
	switch v.Op {
	case token.MUL:
		switch p := w.place(v.X); {
		case len(*v.Referrers()) == 0: // as in "for i := range array"
		case !w.machine.Plain && readInPlace(v) && onlyArithmetic(w.next, (*v.Referrers())[0]):
			w.atoms[v] = p.String()
		default:
			w.atoms[v] = w.load(p, w.typeOf(v))
		}
	case token.ARROW:
		w.results(v, w.invoke(rt.Receive(w.typeOf(v.X)), w.atom(v.X)))
	default:
		t, x := w.typeOf(v), w.variable(v.X)
		if v.Op == token.SUB && !holdsFloat(t) { // yaegi cannot negate an unsigned number
			w.atoms[v] = w.assign(t.Rep, "%s - %s", w.zero(t.Rep), x)
		} else {
			w.atoms[v] = w.assign(t.Rep, "%s%s", v.Op, x)
		}
	}
}

// longestExpression, in bytes, keeps the syntax tree shallow.
const longestExpression = 120

func (w *writer) binary(v *ssa.BinOp) {
	t := w.typeOf(v)
	if t.Kind == reflect.Bool {
		if !feedsBranch(v) {
			w.atoms[v] = w.assign(boolRep, "%s", w.comparison(v, v.Op))
		}
		return
	}
	x, y := w.variable(v.X), w.atom(v.Y)
	switch v.Op {
	case token.ADD:
		if t.Kind == reflect.String {
			w.reserveToJoin(v.X, v.Y)
		}
	case token.QUO, token.REM:
		if !isConstant(v.Y, func(c constant.Value) bool { return constant.Sign(c) != 0 }) || holdsFloat(t) {
			y = w.variable(v.Y)
			if !holdsFloat(t) {
				w.failIf(y+" == 0", rt.DivideByZero, "0", "0")
			}
		}
	case token.SHL, token.SHR:
		if !isConstant(v.Y, between(0, 64)) {
			y = w.variable(v.Y)
			if reflect.Zero(w.typeOf(v.Y).Rep).CanInt() {
				w.failIf(y+" < 0", rt.NegativeShift, "0", "0")
			}
		}
	}
	switch result, coalesced := w.atoms[v]; {
	case !w.machine.Plain && isSubexpression(v) && len(x)+len(y) < longestExpression:
		w.atoms[v] = fmt.Sprintf("%s %s %s", x, v.Op, y)
	case !coalesced:
		w.atoms[v] = w.assign(t.Rep, "%s %s %s", x, v.Op, y)
	case result == x && v.Op == token.ADD && y == "1":
		w.emit("%s++", result)
	case result == x && (v.Op == token.ADD || v.Op == token.SUB):
		w.emit("%s %s= %s", result, v.Op, y)
	default:
		w.emit("%s = %s %s %s", result, x, v.Op, y)
	}
}

func isNil(v ssa.Value, t *erase.Type) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value == nil && t.Kind != reflect.Struct && t.Kind != reflect.Array
}

// comparison returns an expression.
func (w *writer) comparison(v *ssa.BinOp, op token.Token) string {
	t := w.typeOf(v.X)
	switch {
	case isNil(v.Y, t):
		return fmt.Sprintf("%s %s nil", w.variable(v.X), op)
	case isNil(v.X, t):
		return fmt.Sprintf("%s %s nil", w.variable(v.Y), op)
	}
	x, y := w.variable(v.X), w.cast(w.atom(v.Y), w.typeOf(v.Y).Rep, t.Rep)
	if !erase.Holds(t.Rep, reflect.Interface) {
		return fmt.Sprintf("%s %s %s", x, op, y)
	}
	equal := w.invoke(rt.Equal(t), x, y)[0]
	if op == token.NEQ {
		return "!" + equal
	}
	return equal
}

func (w *writer) conversion(x ssa.Value, to *erase.Type) string {
	switch from := w.typeOf(x); {
	case from.Rep == to.Rep:
		return w.atom(x)
	case from.Kind == reflect.String || to.Kind == reflect.String:
		return w.invoke(rt.ConvertText(from, to), w.atom(x))[0]
	}
	return w.convert(w.variable(x), to.Rep)
}

// changeType has work to do only between a compiled struct and the user's twin of it.
func (w *writer) changeType(x ssa.Value, to *erase.Type) string {
	from := w.typeOf(x)
	if from.Rep != to.Rep && (!sameBits(from.Rep) || !sameBits(to.Rep)) {
		panic(erase.Unsupported(fmt.Sprintf("converting %s to %s", from.Name, to.Name)))
	}
	return w.cast(w.atom(x), from.Rep, to.Rep)
}

func sameBits(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return true
	}
	for field := range t.Fields() {
		if !erase.Plain(field.Type) {
			return false
		}
	}
	return true
}
