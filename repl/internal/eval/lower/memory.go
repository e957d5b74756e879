package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A place is a variable, field or element, spelled so that it can be read and assigned.
type place struct {
	expr    string
	pointer bool         // expr points to the place, and is not nil
	stored  reflect.Type // set if compiled code owns it and its values need converting
}

func (p place) String() string {
	if p.pointer {
		return "*" + p.expr
	}
	return p.expr
}

// operand spells the place so that it can be indexed or sliced.
func (p place) operand() string {
	if p.pointer {
		return "(*" + p.expr + ")"
	}
	return p.expr
}

// onlyAccessed reports whether the pointer v is only ever followed, never kept.
func onlyAccessed(v ssa.Value, inOwnBlock bool) bool {
	for _, user := range *v.Referrers() {
		if inOwnBlock && user.Block() != v.(ssa.Instruction).Block() {
			return false
		}
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr:
		case *ssa.Store:
			if user.Val == v {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// place returns what the pointer v points to, checking first that it is not nil.
func (w *writer) place(v ssa.Value) place {
	if p, ok := w.places[v]; ok {
		return p
	}
	t := w.typeOf(v)
	if global, ok := v.(*ssa.Global); ok {
		return w.global(global.Object(), t.Elem)
	}
	x := w.variable(v)
	if !w.knownNotNil(v) {
		w.failIf(x+" == nil", rt.NilPointer, "0", "0")
		w.notNil[v] = w.block
	}
	return place{expr: w.open(x, t), pointer: true}
}

func (w *writer) knownNotNil(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.MakeClosure, *ssa.MakeMap, *ssa.Function:
		return true
	case *ssa.FreeVar:
		return !isWrapper(w.fn)
	}
	checked := w.notNil[v]
	return checked != nil && checked.Dominates(w.block)
}

func (w *writer) global(obj types.Object, t *erase.Type) place {
	var v reflect.Value
	p := place{pointer: true}
	if obj.Pkg().Path() == "main" {
		v, _ = w.Variable(obj)
	} else if v = w.machine.Variable(obj); erase.Plain(v.Type()) {
		v = erase.Cast(v, t.Rep)
	} else {
		p.stored = v.Type()
	}
	p.expr = w.export("K", obj, v.Addr)
	return p
}

// address returns a pointer of type t to the place.
func (w *writer) address(p place, t *erase.Type) string {
	switch {
	case p.stored != nil:
		panic(erase.Unsupported("the address of a compiled variable or field of type " + p.stored.String()))
	case p.pointer:
		return w.close(p.expr, t)
	}
	return w.close(w.assign(t.View, "&%s", p), t)
}

// open and close convert between a type's Rep and its View.
func (w *writer) open(x string, t *erase.Type) string  { return w.cast(x, t.Rep, t.View) }
func (w *writer) close(x string, t *erase.Type) string { return w.cast(x, t.View, t.Rep) }

func (w *writer) cast(x string, from, to reflect.Type) string {
	switch {
	case from == to:
		return x
	case from == erase.Pointer && to.Kind() == reflect.Pointer, to == erase.Pointer && from.Kind() == reflect.Pointer:
		return w.convert(x, to)
	}
	return w.invoke(w.helper([2]reflect.Type{from, to}, func() *rt.Function { return rt.Cast(from, to) }), x)[0]
}

// locate records where the pointer v points, and makes the pointer itself only if something keeps it.
func (w *writer) locate(v ssa.Value, p place) {
	if onlyAccessed(v, p.stored == nil) {
		w.places[v] = p
	} else {
		w.atoms[v] = w.address(p, w.typeOf(v))
	}
}

func (w *writer) load(p place, t *erase.Type) string {
	if p.stored != nil {
		return w.invoke(rt.LoadCompiled(t, w.convertible(p.stored)), p.expr)[0]
	}
	return w.assign(t.Rep, "%s", p)
}

func (w *writer) convertible(t reflect.Type) reflect.Type {
	// A slice would be converted to a copy, and writes to its elements lost.
	if !rt.Convertible(t) || t.Kind() == reflect.Slice {
		panic(erase.Unsupported("a compiled variable or field of type " + t.String()))
	}
	return t
}

func (w *writer) store(instr *ssa.Store) {
	p := w.place(instr.Addr)
	if isBlank(instr.Addr) {
		return // left at zero, blank fields cannot upset ==
	}
	if p.stored != nil {
		w.checkImplements(instr.Val, p.stored)
		w.invoke(rt.StoreCompiled(w.typeOf(instr.Val), w.convertible(p.stored)), p.expr, w.atom(instr.Val))
		return
	}
	w.emit("%s = %s", p, w.atom(instr.Val))
}

func isBlank(addr ssa.Value) bool {
	switch addr := addr.(type) {
	case *ssa.FieldAddr:
		return structOf(addr.X).Field(addr.Field).Name() == "_" || isBlank(addr.X)
	case *ssa.IndexAddr:
		return isBlank(addr.X)
	}
	return false
}

func structOf(pointer ssa.Value) *types.Struct {
	return pointer.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Struct)
}

// isMake recognises the array behind make([]T, n, c) for a constant c.
func isMake(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	return ok && alloc.Comment == "makeslice"
}

func (w *writer) alloc(v *ssa.Alloc) {
	if isMake(v) {
		return
	}
	t := w.typeOf(v)
	if size := t.Elem.Rep.Size(); size >= rt.LargeAllocation {
		w.invoke(rt.Reserve(size), "1")
	}
	switch {
	case t.Elem.Rep.Size() > rt.MaxMemory:
		w.atoms[v] = w.zero(t.Rep)
	case v.Heap && !onlyAppended(v):
		pointer := w.assign(t.View, "new(%s)", w.typeName(t.Elem.Rep))
		if w.places[v] = (place{expr: pointer, pointer: true}); !onlyAccessed(v, false) {
			w.atoms[v] = w.close(pointer, t)
		}
	default:
		w.places[v] = place{expr: w.fresh(t.Elem.Rep)}
		if w.loops && !v.Heap {
			w.emit("%s = %s", w.places[v], w.zero(t.Elem.Rep))
		}
	}
}

// onlyAppended recognises the array in append(s, x, y), which need not outlive the call.
func onlyAppended(v *ssa.Alloc) bool {
	return v.Comment == "varargs" && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		slice, ok := user.(*ssa.Slice)
		if !ok || len(*slice.Referrers()) != 1 {
			return false
		}
		call, ok := (*slice.Referrers())[0].(*ssa.Call)
		return ok && builtinName(&call.Call) == "append"
	})
}

// field returns field i, of type t, of the struct at p.
func (w *writer) field(p place, owner *erase.Type, i int, t *erase.Type) place {
	if !owner.Compiled {
		return place{expr: p.expr + "." + erase.FieldName(i)}
	}
	field := owner.CompiledField(i)
	if field.IsExported() && field.Type == t.Rep {
		return place{expr: p.expr + "." + field.Name}
	}
	out, rep := place{pointer: true}, t.Rep
	if !erase.Plain(field.Type) {
		out.stored, rep = field.Type, field.Type
	}
	if !p.pointer {
		p.expr = w.assign(reflect.PointerTo(owner.Rep), "&%s", p)
	}
	out.expr = w.invoke(rt.FieldPointer(owner.Rep, field.Offset, rep), p.expr)[0]
	return out
}

// element returns x[index], for an array, a pointer to one, a slice or a string.
func (w *writer) element(x, index ssa.Value) place {
	t := w.typeOf(x)
	var base, length string
	size := int64(math.MaxInt64)
	switch t.Kind {
	case reflect.Pointer:
		base, size = w.place(x).operand(), int64(t.Elem.Rep.Len())
	case reflect.Array:
		base, size = w.variable(x), int64(t.Rep.Len())
	default:
		base = w.open(w.variable(x), t)
	}
	if size != math.MaxInt64 {
		length = strconv.FormatInt(size, 10)
	}
	i := w.integer(index)
	inRange := isConstant(index, between(0, size-1))
	if inRange && length != "" {
		return place{expr: fmt.Sprintf("%s[%s]", base, i)}
	}
	if w.typeOf(index).Rep == intRep {
		i = w.variable(index)
	}
	tooLow, tooHigh := w.typeOf(index).Rep != intRep || !notNegative(index, 0, nil), !w.belowLength(index, x)
	if length == "" && (tooLow || tooHigh) {
		length = w.assign(intRep, "len(%s)", base)
	}
	if tooLow {
		w.failIf(i+" < 0", rt.BadIndex, i, length)
	}
	if tooHigh {
		w.failIf(i+" >= "+length, rt.BadIndex, i, length)
	}
	return place{expr: fmt.Sprintf("%s[%s]", base, i)}
}

// notNegative proves that v+offset ≥ 0 for an int that counts up in small steps
// from a small start, and so cannot overflow in anyone's lifetime.
func notNegative(v ssa.Value, offset int64, assumed map[*ssa.Phi]int64) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return isConstant(v, between(-offset, math.MaxInt32))
	case *ssa.BinOp:
		return v.Op == token.ADD && isConstant(v.Y, between(0, 16)) && notNegative(v.X, offset+v.Y.(*ssa.Const).Int64(), assumed)
	case *ssa.Phi:
		if earlier, ok := assumed[v]; ok {
			return offset >= earlier
		}
		if assumed == nil {
			assumed = map[*ssa.Phi]int64{}
		}
		assumed[v] = offset
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !notNegative(edge, offset, assumed) })
	}
	return false
}

// belowLength proves index < len(x) from a branch that was taken to get here.
func (w *writer) belowLength(index, x ssa.Value) bool {
	for block := w.block; block != nil; block = block.Idom() {
		if len(block.Preds) != 1 || block.Preds[0].Succs[0] != block {
			continue
		}
		before := block.Preds[0].Instrs
		branch, ok := before[len(before)-1].(*ssa.If)
		if !ok {
			continue
		}
		if less, ok := branch.Cond.(*ssa.BinOp); ok && less.Op == token.LSS && less.X == index {
			if call, ok := less.Y.(*ssa.Call); ok && builtinName(&call.Call) == "len" && call.Call.Args[0] == x {
				return true
			}
		}
	}
	return false
}

func (w *writer) slice(v *ssa.Slice) string {
	if isMake(v.X) {
		capacity := v.X.Type().(*types.Pointer).Elem().(*types.Array).Len()
		return w.invoke(rt.MakeSlice(w.typeOf(v)), w.integer(v.High), strconv.FormatInt(capacity, 10))[0]
	}
	from, to := w.typeOf(v.X), w.typeOf(v)
	if from.Kind == reflect.Pointer && v.Low == nil && v.High == nil {
		return w.close(w.assign(to.View, "%s[:]", w.place(v.X).operand()), to)
	}
	args := []string{w.atom(v.X), "0"}
	if v.Low != nil {
		args[1] = w.integer(v.Low)
	}
	for _, bound := range []ssa.Value{v.High, v.Max} {
		if bound != nil {
			args = append(args, w.integer(bound))
		}
	}
	return w.invoke(rt.Slice(from, to, len(args)-1), args...)[0]
}

// nativeMap reports whether yaegi can be left to index a map: no box can hide in its keys.
func nativeMap(t *erase.Type) bool {
	return t.Rep == t.View && !erase.Holds(t.Key.Rep, reflect.Interface)
}

func (w *writer) lookup(v *ssa.Lookup) {
	t := w.typeOf(v.X)
	switch {
	case t.Kind == reflect.String:
		w.atoms[v] = w.load(w.element(v.X, v.Index), w.typeOf(v))
	case !nativeMap(t):
		w.results(v, w.invoke(rt.MapLookup(t), w.atom(v.X), w.atom(v.Index)))
	case v.CommaOk: // on a miss yaegi leaves the value as it was
		elem, ok := w.assign(t.Elem.Rep, "%s", w.zero(t.Elem.Rep)), w.temp(boolRep)
		w.emit("%s, %s = %s[%s]", elem, ok, w.variable(v.X), w.variable(v.Index))
		w.tuples[v] = []string{elem, ok}
	default:
		w.atoms[v] = w.assign(t.Elem.Rep, "%s[%s]", w.variable(v.X), w.variable(v.Index))
	}
}

func (w *writer) mapUpdate(v *ssa.MapUpdate) {
	t, m := w.typeOf(v.Map), w.variable(v.Map)
	if !w.knownNotNil(v.Map) {
		w.failIf(m+" == nil", rt.NilMap, "0", "0")
		w.notNil[v.Map] = w.block
	}
	if nativeMap(t) {
		w.emit("%s[%s] = %s", m, w.variable(v.Key), w.variable(v.Value))
	} else {
		w.invoke(rt.MapUpdate(t), m, w.atom(v.Key), w.atom(v.Value))
	}
}
