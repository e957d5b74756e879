package lower

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"math"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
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

// bulky reports whether a type is too large to be spelled in an expression. yaegi
// would make room for one in each frame, even to reach a small part through a pointer.
func bulky(rep reflect.Type) bool { return rep.Size() > 256 }

// pointerTo returns a variable or constant that points to the place, which holds a rep.
func (w *writer) pointerTo(p place, rep reflect.Type) string {
	if p.pointer {
		return p.expr
	}
	return w.assign(reflect.PointerTo(rep), "&%s", p)
}

// offset returns the place that is so many steps after what a pointer or a slice points to.
func (w *writer) offset(base, steps string, step uintptr, rep reflect.Type) place {
	return place{expr: w.invoke(rt.Offset(step, reflect.PointerTo(rep)), base, steps)[0], pointer: true}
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
	w.checkNotNil(v, x, rt.NilPointer)
	return place{expr: w.open(x, t), pointer: true}
}

// checkNotNil checks x, which holds v, unless that is known.
func (w *writer) checkNotNil(v ssa.Value, x string, fault rt.Fault) {
	switch v.(type) {
	case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.MakeMap:
		return
	case *ssa.FreeVar:
		if !isWrapper(w.fn) {
			return
		}
	}
	w.checkOnce(fact{"not nil", [2]ssa.Value{v}}, func() { w.failIf(x+" == nil", fault, "0", "0") })
}

func (w *writer) checkOnce(f fact, check func()) {
	w.once(f, func() string { check(); return "" })
}

func (w *writer) global(obj types.Object, t *erase.Type) place {
	var v reflect.Value
	p := place{pointer: true}
	if host.IsUsers(obj.Pkg()) {
		v, _ = w.Variable(obj)
	} else {
		v = w.library.Variable(obj)
		if erase.Plain(v.Type()) {
			v = erase.Cast(v, t.Rep)
		} else {
			p.stored = v.Type()
		}
	}
	p.expr = w.export("K", obj, v.Addr)
	return p
}

// address returns a pointer of type t to the place.
func (w *writer) address(p place, t *erase.Type) string {
	if p.stored != nil {
		panic(erase.Unsupported("the address of a compiled variable or field of type " + p.stored.String()))
	}
	return w.close(w.pointerTo(p, t.Elem.Rep), t)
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
	return w.invoke(rt.Cast(to), x)[0]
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
		w.convertible(p.stored)
		return w.invoke(rt.LoadCompiled(t), p.expr)[0]
	}
	if p.pointer && bulky(t.Rep) {
		return w.invoke(rt.Load(t.Rep), p.expr)[0]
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
	if rep := w.typeOf(instr.Val).Rep; p.pointer && bulky(rep) {
		if _, isZero := instr.Val.(*ssa.Const); isZero {
			w.invoke(rt.Store(), p.expr, w.constant(reflect.Zero(rep)))
		} else {
			w.invoke(rt.Store(), p.expr, w.atom(instr.Val))
		}
		return
	}
	if value := w.atom(instr.Val); value != p.String() {
		w.emit("%s = %s", p, value)
	}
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
	case (v.Heap || bulky(t.Elem.Rep)) && !onlyAppended(v):
		pointer := w.assign(t.View, "new(%s)", w.typeName(t.Elem.Rep))
		w.places[v] = (place{expr: pointer, pointer: true})
		if !onlyAccessed(v, false) {
			w.atoms[v] = w.close(pointer, t)
		}
	case !w.machine.Plain && unchangedParameter(v) != nil && !w.isConstant(w.atoms[unchangedParameter(v)]):
		w.places[v] = place{expr: w.atoms[unchangedParameter(v)]}
	default:
		w.places[v] = place{expr: w.fresh(t.Elem.Rep)}
		if !v.Heap {
			w.emit("%s = %s", w.places[v], w.zero(t.Elem.Rep))
		}
	}
}

// unchangedParameter returns the parameter of which v is a copy that is only ever read, as a method's receiver often is, or nil.
func unchangedParameter(v *ssa.Alloc) *ssa.Parameter {
	users := *v.Referrers()
	if len(users) == 0 || v.Heap {
		return nil
	}
	store, ok := users[0].(*ssa.Store)
	if !ok || store.Addr != v || store.Block().Index != 0 || !onlyRead(users[1:]) {
		return nil
	}
	param, _ := store.Val.(*ssa.Parameter)
	if param == nil || param.Pos() != v.Pos() {
		return nil
	}
	return param
}

func onlyRead(users []ssa.Instruction) bool {
	return !slices.ContainsFunc(users, func(user ssa.Instruction) bool {
		switch user.(type) {
		case *ssa.UnOp:
			return false
		case *ssa.FieldAddr, *ssa.IndexAddr:
			return !onlyRead(*user.(ssa.Value).Referrers())
		}
		return true
	})
}

// onlyAppended recognises the array in append(s, x, y), which need not outlive the call.
func onlyAppended(array ssa.Value) bool {
	v, ok := array.(*ssa.Alloc)
	return ok && v.Comment == "varargs" && slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		slice, ok := user.(*ssa.Slice)
		if !ok || len(*slice.Referrers()) != 1 {
			return false
		}
		call, ok := (*slice.Referrers())[0].(*ssa.Call)
		return ok && builtinName(&call.Call) == "append" && call.Call.Args[1] == slice
	})
}

// field returns field i, of type t, of the struct at p.
func (w *writer) field(p place, owner *erase.Type, i int, t *erase.Type) place {
	var field reflect.StructField
	if owner.Compiled {
		field = owner.CompiledField(i)
	} else {
		field = owner.Rep.Field(i)
	}
	if field.IsExported() && field.Type == t.Rep && !bulky(t.Rep) {
		return place{expr: p.expr + "." + field.Name}
	}
	var stored reflect.Type
	if !erase.Plain(field.Type) {
		stored = field.Type
	}
	out := w.offset(w.pointerTo(p, owner.Rep), "1", field.Offset, cmp.Or(stored, t.Rep))
	out.stored = stored
	return out
}

// asSlice returns a slice of all the array at p, to which x points.
func (w *writer) asSlice(x ssa.Value, p place) string {
	t := w.typeOf(x)
	slice := w.types.Of(types.NewSlice(t.Elem.Elem.Go))
	name := w.fresh(slice.View)
	if global := w.symbols[p.expr]; global.IsValid() {
		w.hoist(name, w.constant(global.Elem().Slice(0, t.Elem.Rep.Len())))
	} else {
		w.callInto([]string{name}, rt.Slice(t, slice, 1), []string{w.pointerTo(p, t.Elem.Rep), "0"})
	}
	return name
}

func hasFixedLength(x ssa.Value) bool {
	switch t := x.Type().Underlying().(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return t.Info()&types.IsString != 0
	}
	return false
}

// length returns a variable with the length of a slice or a string.
func (w *writer) length(x ssa.Value) string {
	return w.once(fact{"length", [2]ssa.Value{x}}, func() string { return w.lasting(intRep, "len(%s)", w.variable(x)) })
}

// measureEarly takes the length of a new slice at once if later blocks need it, since they may be in a loop.
func (w *writer) measureEarly(x ssa.Value) {
	if w.loops && w.atoms[x] != "" && hasFixedLength(x) && slices.ContainsFunc(*x.Referrers(), func(user ssa.Instruction) bool {
		call, isCall := user.(*ssa.Call)
		_, indexes := user.(*ssa.IndexAddr)
		return user.Block() != w.block && (indexes || isCall && builtinName(&call.Call) == "len")
	}) {
		w.length(x)
	}
}

// element returns x[index], for an array, a pointer to one, a slice or a string.
func (w *writer) element(x, index ssa.Value) place {
	t := w.typeOf(x)
	var base string
	switch t.Kind {
	case reflect.Pointer:
		p := w.place(x)
		t = t.Elem
		if bulky(t.Rep) {
			base = w.once(fact{"elements", [2]ssa.Value{x}}, func() string { return w.asSlice(x, p) })
		} else {
			base = p.expr
			if p.pointer {
				base = "(*" + base + ")"
			}
		}
	default:
		base = w.open(w.variable(x), t)
	}
	i := w.checkIndex(x, index, t)
	if t.Kind == reflect.String || !bulky(t.Elem.Rep) {
		return place{expr: fmt.Sprintf("%s[%s]", base, i)}
	}
	if w.typeOf(x).Kind == reflect.Array {
		base = w.pointerTo(place{expr: base}, t.Rep)
	}
	return w.offset(base, i, t.Elem.Rep.Size(), t.Elem.Rep)
}

// checkIndex returns the index as an int, once it is known to be in x, which is or points to a value of type t.
func (w *writer) checkIndex(x, index ssa.Value, t *erase.Type) string {
	length := func() string { return w.length(x) }
	if t.Kind == reflect.Array {
		if isConstant(index, between(0, int64(t.Rep.Len())-1)) {
			return w.integer(index)
		}
		length = func() string { return strconv.Itoa(t.Rep.Len()) }
	}
	i, isInt := w.integer(index), w.typeOf(index).Rep == intRep
	if isInt && (t.Kind == reflect.Array || !isConstant(index, between(0, math.MaxInt32))) {
		i = w.variable(index)
	}
	if !isInt || !notNegative(index, 0, nil) {
		w.checkOnce(fact{"not negative", [2]ssa.Value{index}}, func() { w.failIf(i+" < 0", rt.BadIndex, i, length()) })
	}
	if !w.belowLength(index, x) {
		w.checkOnce(fact{"in range", [2]ssa.Value{x, index}}, func() { w.failIf(i+" >= "+length(), rt.BadIndex, i, length()) })
	}
	return i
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
	if onlyAppended(v.X) {
		return "" // append takes the array itself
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
	w.checkNotNil(v.Map, m, rt.NilMap)
	if nativeMap(t) {
		w.emit("%s[%s] = %s", m, w.variable(v.Key), w.variable(v.Value))
	} else {
		w.invoke(rt.MapUpdate(t), m, w.atom(v.Key), w.atom(v.Value))
	}
}
