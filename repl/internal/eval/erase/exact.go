package erase

import (
	"go/types"
	"reflect"
	"slices"

	"queenslab/repl/internal/eval/host"
)

var basics = [...]any{
	types.Bool: false, types.String: "",
	types.Int: 0, types.Int8: int8(0), types.Int16: int16(0), types.Int32: int32(0), types.Int64: int64(0),
	types.Uint: uint(0), types.Uint8: uint8(0), types.Uint16: uint16(0), types.Uint32: uint32(0), types.Uint64: uint64(0),
	types.Uintptr: uintptr(0), types.Float32: float32(0), types.Float64: 0.0,
	types.Complex64: complex64(0), types.Complex128: 0i,
}

func basic(t *types.Basic) reflect.Type {
	if int(t.Kind()) >= len(basics) || t.Kind() == types.Invalid {
		return Pointer // unsafe.Pointer, untyped nil and the SSA builder's own handles
	}
	return reflect.TypeOf(basics[t.Kind()])
}

var directions = map[types.ChanDir]reflect.ChanDir{
	types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir,
}

// exact returns the type that compiled code would use for t, or nil if t involves a type of the user's.
func exact(t types.Type) reflect.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return basic(t)
	case *types.Named:
		if t.Obj() == types.Universe.Lookup("error") {
			return reflect.TypeFor[error]()
		}
		if isCompiled(t.Obj().Pkg()) && t.TypeArgs().Len() == 0 && t.Underlying() != types.Typ[types.UnsafePointer] {
			return host.Type(t.Obj())
		}
	case *types.Interface:
		if t.Empty() {
			return Any
		}
	case *types.Struct:
		if t.NumFields() == 0 {
			return reflect.TypeFor[struct{}]()
		}
	case *types.Signature:
		in, out := exactTuple(t.Params()), exactTuple(t.Results())
		if !slices.Contains(in, nil) && !slices.Contains(out, nil) && len(in)+len(out) <= 128 {
			return reflect.FuncOf(in, out, t.Variadic())
		}
	case *types.Map:
		if key, elem := exact(t.Key()), exact(t.Elem()); key != nil && elem != nil {
			return reflect.MapOf(key, elem)
		}
	case interface{ Elem() types.Type }:
		elem := exact(t.Elem())
		if elem == nil {
			return nil
		}
		switch t := t.(type) {
		case *types.Pointer:
			return reflect.PointerTo(elem)
		case *types.Slice:
			return reflect.SliceOf(elem)
		case *types.Array:
			return reflect.ArrayOf(int(t.Len()), elem)
		case *types.Chan:
			return reflect.ChanOf(directions[t.Dir()], elem)
		}
	}
	return nil
}

func exactTuple(tuple *types.Tuple) []reflect.Type {
	var list []reflect.Type
	for v := range tuple.Variables() {
		list = append(list, exact(v.Type()))
	}
	return list
}

// Plain reports whether values of a compiled type have the same bits when erased.
func Plain(t reflect.Type) bool {
	return !reaches(t, func(part reflect.Type) bool {
		return part.Kind() == reflect.Func || part.Kind() == reflect.Interface && part.NumMethod() > 0
	})
}

// NeedsBox reports whether an interface of the program cannot hold a value of a compiled type as itself.
func NeedsBox(t reflect.Type) bool { return t.Name() == "" && (!Plain(t) || holdsAny(t)) }

// holdsAny reports whether t has interface elements, in which a box could hide.
func holdsAny(t reflect.Type) bool {
	return reaches(t, func(part reflect.Type) bool { return part.Kind() == reflect.Interface })
}

// reaches looks through t's keys and elements, but not into structs, which are never erased.
func reaches(t reflect.Type, found func(reflect.Type) bool) bool {
	switch t.Kind() {
	case reflect.Map:
		return reaches(t.Key(), found) || reaches(t.Elem(), found)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		return reaches(t.Elem(), found)
	}
	return found(t)
}
