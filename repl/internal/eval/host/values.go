package host

import (
	"go/constant"
	"go/types"
	"os"
	"reflect"
	"runtime"
	"sync"

	"queenslab/repl/internal/eval/host/catalog"
	"queenslab/repl/symbols"
)

// Members are written as yaegi wants them: a function as itself, a variable
// addressable, and a type as a nil pointer to it.
type members = map[string]reflect.Value

var built sync.Map // import path → members

func membersOf(path string) members {
	if m, ok := built.Load(path); ok {
		return m.(members)
	}
	entry, ok := catalog.ByPath(path)
	if !ok {
		return nil
	}
	var m members
	switch {
	case entry.InPlugin():
		m = symbols.Symbols[path+"/"+entry.Name()]
	case entry.Ours():
		m = ours(path)
	default:
		m = standard(path)
	}
	built.Store(path, m)
	return m
}

// Value returns the compiled function or variable that obj stands for.
func Value(obj types.Object) (reflect.Value, bool) {
	v, ok := membersOf(obj.Pkg().Path())[obj.Name()]
	return v, ok
}

// Type returns the compiled type that obj names, or nil if there is none.
func Type(obj *types.TypeName) reflect.Type {
	if v, ok := Value(obj); ok {
		return v.Type().Elem()
	}
	return indirectTypes()[obj.Pkg().Path()+"."+obj.Name()]
}

// indirectTypes finds the types that an API mentions without offering their
// names: unexported ones, and those of other packages.
var indirectTypes = sync.OnceValue(func() map[string]reflect.Type {
	named, seen := map[string]reflect.Type{}, map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		if seen[t] {
			return
		}
		seen[t] = true
		if t.Name() != "" {
			named[t.PkgPath()+"."+t.Name()] = t
			visit(reflect.PointerTo(t))
		}
		for m := range t.Methods() {
			visit(m.Type)
		}
		switch t.Kind() {
		case reflect.Map:
			visit(t.Key())
			visit(t.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
			visit(t.Elem())
		case reflect.Struct:
			for f := range t.Fields() {
				if f.IsExported() || f.Anonymous {
					visit(f.Type)
				}
			}
		case reflect.Func:
			for in := range t.Ins() {
				visit(in)
			}
			for out := range t.Outs() {
				visit(out)
			}
		}
	}
	for _, entry := range catalog.Packages {
		for _, v := range membersOf(entry.Path) {
			visit(v.Type())
		}
	}
	return named
})

// localiseConstants corrects the constants that depend on the platform, since
// the embedded types were recorded on one platform for all.
func localiseConstants(pkg *types.Package) {
	var local map[string]any
	switch pkg.Path() {
	case "os":
		local = map[string]any{
			"O_RDONLY": int64(os.O_RDONLY), "O_WRONLY": int64(os.O_WRONLY), "O_RDWR": int64(os.O_RDWR),
			"O_APPEND": int64(os.O_APPEND), "O_CREATE": int64(os.O_CREATE), "O_EXCL": int64(os.O_EXCL),
			"O_SYNC": int64(os.O_SYNC), "O_TRUNC": int64(os.O_TRUNC), "DevNull": os.DevNull,
			"PathSeparator": int64(os.PathSeparator), "PathListSeparator": int64(os.PathListSeparator),
		}
	case "runtime":
		local = map[string]any{"GOOS": runtime.GOOS, "GOARCH": runtime.GOARCH}
	}
	for name, value := range local {
		c := pkg.Scope().Lookup(name).(*types.Const)
		*c = *types.NewConst(c.Pos(), pkg, name, c.Type(), constant.Make(value))
	}
}
