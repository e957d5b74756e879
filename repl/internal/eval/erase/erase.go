// Package erase decides how values of each Go type are held while yaegi runs.
//
// yaegi never sees a named type. A value is held in the type's Rep: an unnamed
// reflect type with the same memory layout, in which every interface is any and
// every function is a pointer to a closure. Structs of compiled packages stay
// as they are. What erasure forgets, the Type remembers.
package erase

import (
	"fmt"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/types/typeutil"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/host"
)

// A Type describes a Go type. Identical types of one Table share one Type.
type Type struct {
	Go   types.Type
	Kind reflect.Kind // of the Go type, not of Rep
	Name string       // as %T prints it

	Rep reflect.Type
	// View differs from Rep for a reference that leads to a recursive type, which
	// reflect cannot build. Rep is then opaque, and View shows one level more.
	View reflect.Type
	// Exact is the same type in compiled code, or nil if compiled code has none.
	Exact reflect.Type
	// Plain says that Rep and Exact hold the same bits: no function or interface needs converting.
	Plain bool
	// Boxed says that an interface cannot hold the value as its Exact type.
	Boxed bool
	// Compiled marks a struct of a compiled package. Its Fields are not listed.
	Compiled bool
	// Comparable is Go's answer; a function's Rep, for one, would allow ==.
	Comparable bool

	Elem, Key       *Type
	Fields          []Field
	Params, Results []*Type
}

// A Field is a field of a struct that the user declared.
type Field struct {
	*types.Var
	Type *Type
}

// Unsupported is the panic with which the front end refuses a construct.
type Unsupported string

func (u Unsupported) Error() string { return string(u) + " " + diagnostic.NotSupported }

// Forbidden is the panic with which a sealed session refuses a name.
type Forbidden string

func (f Forbidden) Error() string {
	return string(f) + " " + diagnostic.NotAllowed + ": this program may use nothing of the computer but the files in its own folder"
}

// Reps of the kinds that erasure makes uniform.
var (
	Any     = reflect.TypeFor[any]()
	Pointer = reflect.TypeFor[unsafe.Pointer]()

	opaqueSlice = reflect.TypeFor[[]struct{}]()
)

// A Table interns Types. The zero Table is ready; it is not safe for concurrent use.
type Table struct {
	Lowering Instance

	types, reps, cyclic typeutil.Map
	outer               map[*types.TypeName][]types.Type
}

// Of returns the description of t.
func (tb *Table) Of(t types.Type) *Type {
	t = types.Default(types.Unalias(t))
	if known := tb.types.At(t); known != nil {
		return known.(*Type)
	}
	d := &Type{Go: t, Name: tb.name(t, (*types.Package).Name), Rep: tb.rep(t), View: tb.view(t), Exact: exact(t)}
	d.Kind, d.Comparable = d.View.Kind(), types.Comparable(t)
	if d.Exact != nil {
		d.Plain = Plain(d.Exact)
	}
	d.Boxed = d.Exact == nil || NeedsBox(d.Exact)
	tb.types.Set(t, d) // before its parts, which may lead back to it
	defer func() {
		if refusal := recover(); refusal != nil {
			tb.types.Delete(t)
			panic(refusal)
		}
	}()
	switch u := t.Underlying().(type) {
	case *types.Interface:
		d.Boxed = false
	case *types.Signature:
		d.Kind, d.Params, d.Results = reflect.Func, tb.Tuple(u.Params()), tb.Tuple(u.Results())
	case *types.Map:
		d.Key, d.Elem = tb.Of(u.Key()), tb.Of(u.Elem())
	case interface{ Elem() types.Type }:
		d.Elem = tb.Of(u.Elem())
	case *types.Struct:
		d.Compiled = compiledStruct(u) != nil
		if !d.Compiled {
			for f := range u.Fields() {
				d.Fields = append(d.Fields, Field{f, tb.Of(f.Type())})
			}
		}
	}
	return d
}

// Tuple describes each type of a parameter or result list.
func (tb *Table) Tuple(tuple *types.Tuple) []*Type {
	var list []*Type
	for v := range tuple.Variables() {
		list = append(list, tb.Of(v.Type()))
	}
	return list
}

// Reps returns the Rep of each type.
func Reps(list []*Type) []reflect.Type {
	reps := make([]reflect.Type, len(list))
	for i, t := range list {
		reps[i] = t.Rep
	}
	return reps
}

// FieldName is the name of a Rep struct's field. All are exported, so that reflect may set them.
func FieldName(i int) string { return fmt.Sprint("F", i) }

func (tb *Table) rep(t types.Type) reflect.Type {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan:
		if tb.leadsToCycle(t) {
			return Pointer
		}
	case *types.Slice:
		if tb.leadsToCycle(t) {
			return opaqueSlice
		}
	}
	return tb.view(t)
}

func (tb *Table) view(t types.Type) reflect.Type {
	if known := tb.reps.At(t); known != nil {
		return known.(reflect.Type)
	}
	var r reflect.Type
	switch u := t.Underlying().(type) {
	case *types.Basic:
		r = basic(u)
	case *types.Interface:
		r = Any
	case *types.Signature:
		r = Pointer
	case *types.Pointer:
		r = reflect.PointerTo(tb.rep(u.Elem()))
	case *types.Slice:
		r = reflect.SliceOf(tb.rep(u.Elem()))
	case *types.Array:
		elem := tb.rep(u.Elem())
		if float64(u.Len())*float64(elem.Size()) > 1<<46 {
			panic(Unsupported(fmt.Sprintf("an array or slice of %d elements", u.Len())))
		}
		r = reflect.ArrayOf(int(u.Len()), elem)
	case *types.Map:
		r = reflect.MapOf(tb.rep(u.Key()), tb.rep(u.Elem()))
	case *types.Chan:
		elem := tb.rep(u.Elem())
		if elem.Size() >= 1<<16 {
			panic(Unsupported("a channel element type of 64 kB or more"))
		}
		r = reflect.ChanOf(reflect.BothDir, elem)
	case *types.Struct:
		if named, ok := types.Unalias(t).(*types.Named); ok && named.TypeArgs().Len() > 0 && isCompiled(named.Obj().Pkg()) && !IsGA(named) {
			panic(Unsupported("the generic type " + tb.name(named, (*types.Package).Name)))
		}
		r = compiledStruct(u)
		if r == nil {
			fields := make([]reflect.StructField, u.NumFields())
			for i := range fields {
				fields[i] = reflect.StructField{Name: FieldName(i), Type: tb.rep(u.Field(i).Type())}
			}
			r = reflect.StructOf(fields)
		}
	default:
		panic(Unsupported("the type " + t.String()))
	}
	tb.reps.Set(t, r)
	return r
}

// leadsToCycle reports whether writing t out in full would never end.
// It depends on structure alone, so types that convert to each other agree.
func (tb *Table) leadsToCycle(t types.Type) bool {
	if known := tb.cyclic.At(t); known != nil {
		return known.(bool)
	}
	tb.cyclic.Set(t, true) // met again on the way down, t is on a cycle
	found := false
	switch u := t.Underlying().(type) {
	case *types.Map:
		found = tb.leadsToCycle(u.Key()) || tb.leadsToCycle(u.Elem())
	case interface{ Elem() types.Type }:
		found = tb.leadsToCycle(u.Elem())
	case *types.Struct:
		if compiledStruct(u) == nil {
			for f := range u.Fields() {
				found = found || tb.leadsToCycle(f.Type())
			}
		}
	}
	tb.cyclic.Set(t, found)
	return found
}

// GAPath is the one compiled package whose generic structs a program may use. All their fields are
// exported, so they are held like the program's own, and copied field by field for compiled code.
const GAPath = "queenslab/queens/ga"

// IsGA reports whether t is an instance of a generic type of that package.
func IsGA(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.TypeArgs().Len() > 0 && named.Obj().Pkg().Path() == GAPath
}

func isCompiled(pkg *types.Package) bool { return pkg != nil && !host.IsUsers(pkg) }

// compiledStruct returns the compiled type that declares s, if there is one.
func compiledStruct(s *types.Struct) reflect.Type {
	if s.NumFields() == 0 || !isCompiled(s.Field(0).Pkg()) {
		return nil
	}
	scope := s.Field(0).Pkg().Scope()
	for _, name := range scope.Names() {
		if obj, ok := scope.Lookup(name).(*types.TypeName); ok && obj.Type().Underlying() == s {
			return host.Type(obj)
		}
	}
	return nil
}

// CompiledField returns field i of a compiled struct. It goes by name: the
// embedded types may come from another Go release or platform than the code.
func (t *Type) CompiledField(i int) reflect.StructField {
	name := t.Go.Underlying().(*types.Struct).Field(i).Name()
	field, ok := t.Rep.FieldByName(name)
	if !ok || len(field.Index) != 1 {
		panic(Unsupported("the field " + name + " of " + t.Name))
	}
	return field
}

// FieldIndex returns the place in Rep of the struct's field i.
func (t *Type) FieldIndex(i int) int {
	if t.Compiled {
		return t.CompiledField(i).Index[0]
	}
	return i
}

// Cast returns v's bits as another type with the same layout. An addressable v is shared, not copied.
func Cast(v reflect.Value, to reflect.Type) reflect.Value {
	if v.Type() == to {
		return v
	}
	return reflect.NewAt(to, Addressable(v).Addr().UnsafePointer()).Elem()
}

// Addressable returns v if it is addressable, and otherwise a copy that is.
func Addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// Open returns a value of the type as its View, in which elements can be reached.
func (t *Type) Open(v reflect.Value) reflect.Value { return Cast(v, t.View) }

// Close undoes Open.
func (t *Type) Close(v reflect.Value) reflect.Value { return Cast(v, t.Rep) }

// Holds reports whether a value of type t has a part, not behind a reference, of one of the kinds.
func Holds(t reflect.Type, kinds ...reflect.Kind) bool {
	switch t.Kind() {
	case reflect.Array:
		return Holds(t.Elem(), kinds...)
	case reflect.Struct:
		for f := range t.Fields() {
			if Holds(f.Type, kinds...) {
				return true
			}
		}
	}
	for _, kind := range kinds {
		if t.Kind() == kind {
			return true
		}
	}
	return false
}
