package erase

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/internal/eval/host"
)

// name spells t as the Go run time does, which differs from the type checker
// in its spaces and in having no byte, rune or any.
func (tb *Table) name(t types.Type, qualify types.Qualifier) string {
	of := func(t types.Type) string { return tb.name(t, qualify) }
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String()
	case *types.Named:
		text := t.Obj().Name()
		if pkg := t.Obj().Pkg(); pkg != nil {
			text = qualify(pkg) + "." + text
		}
		var lists []string
		for _, args := range [][]types.Type{tb.outerArguments(t.Obj()), slices.Collect(t.TypeArgs().Types())} {
			var names []string
			for _, arg := range args {
				names = append(names, tb.name(arg, host.ImportPath))
			}
			if names != nil {
				lists = append(lists, strings.Join(names, ","))
			}
		}
		if lists != nil {
			text += "[" + strings.Join(lists, ";") + "]"
		}
		return text
	case *types.Pointer:
		return "*" + of(t.Elem())
	case *types.Slice:
		return "[]" + of(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), of(t.Elem()))
	case *types.Map:
		return "map[" + of(t.Key()) + "]" + of(t.Elem())
	case *types.Chan:
		elem := of(t.Elem())
		if t.Dir() == types.SendRecv && strings.HasPrefix(elem, "<-") {
			elem = "(" + elem + ")"
		}
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + elem
	case *types.Signature:
		return "func" + signature(t, of)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			field := of(t.Field(i).Type())
			if !t.Field(i).Embedded() {
				field = t.Field(i).Name() + " " + field
			}
			if tag := t.Tag(i); tag != "" {
				field += " " + strconv.Quote(tag)
			}
			fields = append(fields, field)
		}
		return braces("struct", fields)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			method := m.Name() + signature(m.Signature(), of)
			if !m.Exported() {
				method = qualify(m.Pkg()) + "." + method
			}
			methods = append(methods, method)
		}
		return braces("interface", methods)
	}
	return t.String()
}

// An Instance is a generic function with its type arguments, which are part of the names of the types declared in it.
type Instance struct {
	Start, End token.Pos
	Arguments  []types.Type
}

// outerArguments relies on such a type being described first while its own instance is lowered.
func (tb *Table) outerArguments(obj *types.TypeName) []types.Type {
	if _, known := tb.outer[obj]; !known && tb.Lowering.Start <= obj.Pos() && obj.Pos() < tb.Lowering.End {
		if tb.outer == nil {
			tb.outer = map[*types.TypeName][]types.Type{}
		}
		tb.outer[obj] = tb.Lowering.Arguments
	}
	return tb.outer[obj]
}

func braces(keyword string, parts []string) string {
	if len(parts) == 0 {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(parts, "; ") + " }"
}

func signature(sig *types.Signature, of func(types.Type) string) string {
	list := func(tuple *types.Tuple) (names []string) {
		for v := range tuple.Variables() {
			names = append(names, of(v.Type()))
		}
		return names
	}
	params, results := list(sig.Params()), list(sig.Results())
	if last := len(params) - 1; sig.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}
