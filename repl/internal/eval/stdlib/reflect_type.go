package stdlib

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/rt"
)

// Package reflect would describe how the evaluator holds a value, and its calls would lead into the
// evaluator itself. So only a part of it is offered: what can be answered as the compiled program would.

// typeMethods are the methods of [reflect.Type] on offer. An ownType has just these.
var typeMethods = strings.Fields(`Bits Comparable Elem Field FieldByName In Key Kind Len
	Name NumField NumIn NumOut Out PkgPath Size String`)

// isHarmlessReflect reports whether the real function or method of package reflect can be left to answer.
func isHarmlessReflect(name string) bool {
	owner, method, _ := strings.Cut(name, ".")
	switch owner {
	case "Type", "rtype":
		return slices.Contains(typeMethods, method)
	case "Kind", "ChanDir", "StructTag", "StructField", "ValueError":
		return true
	}
	return false
}

// An ownType is the [reflect.Type] of a type that compiled code does not have.
type ownType struct {
	reflect.Type // nil: it only supplies the interface's private methods
	t            *erase.Type
	library      *Library
}

// typeFor returns what the program knows as the reflect.Type of t.
func (l *Library) typeFor(t *erase.Type) reflect.Type {
	if t.Exact != nil {
		return t.Exact
	}
	return ownType{t: t, library: l}
}

func typeOf(c rt.Call, x any) reflect.Type {
	switch x := x.(type) {
	case rt.Box:
		return library(c).typeFor(x.Type)
	case ownType:
		return reflect.TypeOf(contextType)
	case rt.RuntimeError:
		refuse("reflect on a " + rt.TypeName(x))
	}
	return reflect.TypeOf(x)
}

// refuse ends the program over what could not be refused before it ran.
func refuse(what string) { panic(rt.FatalError(erase.Unsupported(what).Error())) }

// GoType is for [rt.TypeName].
func (ownType) GoType() string { return "*reflect.rtype" }

func (o ownType) String() string     { return o.t.Name }
func (o ownType) Kind() reflect.Kind { return o.t.Kind }
func (o ownType) Comparable() bool   { return o.t.Comparable }
func (o ownType) Size() uintptr      { return o.t.Rep.Size() }
func (o ownType) Bits() int          { return o.t.Rep.Bits() }

func (o ownType) Name() string {
	if _, named := o.t.Go.(*types.Named); !named {
		return ""
	}
	_, name, _ := strings.Cut(o.t.Name, ".")
	return name
}

func (o ownType) PkgPath() string {
	if named, ok := o.t.Go.(*types.Named); ok {
		return host.ImportPath(named.Obj().Pkg())
	}
	return ""
}

// mustBe panics in the words of package reflect, which names the kind that a method wants.
func (o ownType) mustBe(kind reflect.Kind, method string) {
	if o.t.Kind != kind {
		panic("reflect: " + method + " of non-" + kind.String() + " type " + o.t.Name)
	}
}

func (o ownType) Elem() reflect.Type {
	if o.t.Elem == nil {
		panic("reflect: Elem of invalid type " + o.t.Name)
	}
	return o.library.typeFor(o.t.Elem)
}

func (o ownType) Key() reflect.Type {
	o.mustBe(reflect.Map, "Key")
	return o.library.typeFor(o.t.Key)
}

func (o ownType) Len() int {
	o.mustBe(reflect.Array, "Len")
	return o.t.Rep.Len()
}

func (o ownType) NumIn() int {
	o.mustBe(reflect.Func, "NumIn")
	return len(o.t.Params)
}

func (o ownType) NumOut() int {
	o.mustBe(reflect.Func, "NumOut")
	return len(o.t.Results)
}

func (o ownType) In(i int) reflect.Type {
	o.mustBe(reflect.Func, "In")
	return o.library.typeFor(o.t.Params[i])
}

func (o ownType) Out(i int) reflect.Type {
	o.mustBe(reflect.Func, "Out")
	return o.library.typeFor(o.t.Results[i])
}

func (o ownType) NumField() int {
	o.mustBe(reflect.Struct, "NumField")
	return o.t.Rep.NumField()
}

func (o ownType) Field(i int) reflect.StructField {
	o.mustBe(reflect.Struct, "Field")
	field := o.t.Rep.Field(i)
	if o.t.Compiled {
		return field
	}
	own := o.t.Fields[i]
	field.Name, field.Anonymous, field.Type = own.Name(), own.Embedded(), o.library.typeFor(own.Type)
	field.Tag = reflect.StructTag(o.t.Go.Underlying().(*types.Struct).Tag(i))
	if !own.Exported() {
		field.PkgPath = host.ImportPath(own.Pkg())
	}
	return field
}

func (o ownType) FieldByName(name string) (field reflect.StructField, found bool) {
	o.mustBe(reflect.Struct, "FieldByName")
	paths := fieldPaths(o, name, nil)
	slices.SortFunc(paths, func(a, b reflect.StructField) int { return len(a.Index) - len(b.Index) })
	if len(paths) == 0 || len(paths) > 1 && len(paths[0].Index) == len(paths[1].Index) {
		return field, false
	}
	return paths[0], true
}

// fieldPaths lists every field of that name in a struct and those that it embeds, each with its whole Index.
func fieldPaths(t reflect.Type, name string, within []reflect.Type) (found []reflect.StructField) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(within, t) {
		return nil
	}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Name == name {
			found = append(found, field)
		} else if field.Anonymous {
			for _, inner := range fieldPaths(field.Type, name, append(within, t)) {
				inner.Index = append([]int{i}, inner.Index...)
				found = append(found, inner)
			}
		}
	}
	return found
}
