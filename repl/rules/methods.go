package rules

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// useOfMethod finds where an answer names a method, given as pkg.Type.Method or as the
// notebook's Type.Method. Only types can tell it from another method or a field of that name.
func useOfMethod(p *notebook.Program, name string, answer []notebook.Definition, importer types.Importer) (at source.Position, found bool) {
	dot := strings.LastIndex(name, ".")
	selected := name[dot+1:]
	if dot < 0 || !slices.ContainsFunc(answer, func(def notebook.Definition) bool { return def.Selects(selected) }) {
		return source.Position{}, false
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", p.Source.Text, parser.SkipObjectResolution)
	if err != nil {
		return source.Position{}, false
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer, Error: func(error) {}} // errors are for the engine to tell
	own, _ := config.Check("main", files, []*ast.File{file}, info)
	owner := typeNamed(name[:dot], own, importer)
	if owner == nil {
		return source.Position{}, false
	}
	method, _, _ := types.LookupFieldOrMethod(owner, true, own, selected)
	hasNamesake := slices.ContainsFunc(answer, func(def notebook.Definition) bool {
		_, declared := def.Receiver()
		return declared == selected && !def.Declares(name)
	})
	for node := range ast.Preorder(file) {
		id, _ := node.(*ast.Ident)
		used, isFunction := info.Uses[id].(*types.Func)
		if !isFunction || id.Name != selected {
			continue
		}
		// Through an interface it may be any type's. It is taken for this one's only if the answer has no other.
		if used.Origin() != method && (hasNamesake || !isInterfaceTo(used, owner)) {
			continue
		}
		at = p.Source.At(int(id.Pos() - file.FileStart))
		if slices.ContainsFunc(answer, func(def notebook.Definition) bool { return def.Contains(at) }) {
			return at, true
		}
	}
	return source.Position{}, false
}

// typeNamed returns nil if there is none.
func typeNamed(name string, own *types.Package, importer types.Importer) types.Type {
	scopes := []*types.Scope{own.Scope()}
	if qualifier, member, isQualified := strings.Cut(name, "."); isQualified {
		name, scopes = member, nil
		for _, path := range source.Guess(qualifier, member) {
			if pkg, err := importer.Import(path); err == nil {
				scopes = append(scopes, pkg.Scope())
			}
		}
	}
	for _, scope := range scopes {
		if found, isType := scope.Lookup(name).(*types.TypeName); isType {
			return found.Type()
		}
	}
	return nil
}

// isInterfaceTo reports whether a method is that of an interface which owner satisfies.
func isInterfaceTo(method *types.Func, owner types.Type) bool {
	receiver := method.Signature().Recv()
	if receiver == nil {
		return false
	}
	wanted, isInterface := receiver.Type().Underlying().(*types.Interface)
	return isInterface && (types.Satisfies(owner, wanted) || types.Satisfies(types.NewPointer(owner), wanted))
}
