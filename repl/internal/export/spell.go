package export

import (
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/host"
)

// CanName reports whether the program can write a type at the package level.
func (e *Excerpt) CanName(t types.Type) bool {
	_, ok := e.ownNames(types.Default(t))
	return ok
}

// ownNames returns the user's types that t mentions, by name, and whether t can be written at all.
func (e *Excerpt) ownNames(t types.Type) (own map[string]types.Object, ok bool) {
	own = map[string]types.Object{}
	for part := range partsOf(t) {
		switch part := part.(type) {
		case *types.TypeParam, *types.Tuple:
			return nil, false
		case *types.Basic:
			if part.Info()&types.IsUntyped != 0 || part.Kind() == types.Invalid {
				return nil, false
			}
		case interface{ Obj() *types.TypeName }:
			obj := part.Obj()
			if obj.Pkg() != nil && obj.Pkg().Path() == "main" {
				if _, declared := e.owners[e.key(obj)]; !declared || own[obj.Name()] != nil && e.key(own[obj.Name()]) != e.key(obj) {
					return nil, false
				}
				own[obj.Name()] = obj
			} else if obj.Pkg() != nil && (!obj.Exported() || host.IsUsers(obj.Pkg()) || strings.Contains(obj.Pkg().Path(), "internal/")) {
				return nil, false
			}
		}
	}
	return own, true
}

// spell writes a type with the program's names, and takes their declarations along.
func (e *Excerpt) spell(t types.Type) (text string, ok bool) {
	own, ok := e.ownNames(t)
	if !ok {
		return "", false
	}
	// TypeString lets us choose only what comes before a name. So our own are marked there, and then replaced.
	const mark = "\x00"
	text = types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			return mark
		}
		return e.qualifier(pkg)
	})
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(own))) { // TT before T
		e.take(own[name])
		text = strings.ReplaceAll(text, mark+"."+name, e.of(own[name]))
	}
	return text, true
}

// partsOf yields t and all the types that are written within it.
func partsOf(t types.Type) iter.Seq[types.Type] {
	return func(yield func(types.Type) bool) {
		for pending := []types.Type{t}; len(pending) > 0 && yield(pending[0]); pending = pending[1:] {
			var variables []*types.Var
			switch t := pending[0].(type) {
			case interface{ TypeArgs() *types.TypeList }:
				pending = slices.AppendSeq(pending, t.TypeArgs().Types())
			case *types.Map:
				pending = append(pending, t.Key(), t.Elem())
			case interface{ Elem() types.Type }:
				pending = append(pending, t.Elem())
			case *types.Struct:
				variables = slices.Collect(t.Fields())
			case *types.Signature:
				variables = slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
			case *types.Interface:
				pending = slices.AppendSeq(pending, t.EmbeddedTypes())
				for method := range t.ExplicitMethods() {
					pending = append(pending, method.Type())
				}
			}
			for _, v := range variables {
				pending = append(pending, v.Type())
			}
		}
	}
}
