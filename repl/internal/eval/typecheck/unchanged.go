package typecheck

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"reflect"
	"slices"

	"queenslab/repl/source"
)

// Declaring a type again makes a new type, which the existing variables do not fit. When a file is
// loaded a second time, most of its types have not changed. So the declaration of an unchanged type is
// left out, and its methods are redefined like any others that come after their type.

// withoutUnchangedTypes returns the declarations that still have to be checked.
func (c *Checker) withoutUnchangedTypes(items []*Item) []*Item {
	if c.Follows != nil {
		return items // the caller declares the dependants again itself
	}
	declared := append(namesOf(items), c.Upcoming...)
	unchanged := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool {
		decl, ok := item.Node.(*ast.GenDecl)
		return !ok || decl.Tok != token.TYPE || slices.ContainsFunc(declaredNames(decl), func(name string) bool { return !c.mayKeep(name, declared) })
	})
	// Types can refer to each other, so suppose that all are unchanged, and strike out those that differ even then.
	for before := -1; len(unchanged) > 0 && len(unchanged) != before; {
		before = len(unchanged)
		unchanged = c.stillSame(items, unchanged)
	}
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return slices.Contains(unchanged, item) })
}

// mayKeep reports whether name is a type that is not generic, and whose methods are all declared again.
// Otherwise one that was deleted from a file would live on.
func (c *Checker) mayKeep(name string, declared []string) bool {
	obj, ok := c.names[name].(*types.TypeName)
	if !ok || obj.Pkg() != c.Package {
		return false
	}
	named, ok := obj.Type().(*types.Named)
	return ok && named.TypeParams().Len() == 0 &&
		!slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return !slices.Contains(declared, name+"."+m.Name()) })
}

// stillSame makes a trial check of the items, and returns those of the supposed
// declarations whose types are as before, if each of them is taken for its namesake.
func (c *Checker) stillSame(items, supposed []*Item) []*Item {
	trial := &Unit{Items: items}
	for _, item := range items {
		trial.Files = append(trial.Files, item.file)
	}
	c.typeCheck(trial, c.surroundings(trial.nodes()...), true) // its errors will come again
	trialType := func(name *ast.Ident) *types.Named {
		if obj := trial.Info.Defs[name]; obj != nil {
			if named, ok := obj.Type().(*types.Named); ok && named.TypeParams().Len() == 0 {
				return named
			}
		}
		return nil
	}
	for _, item := range supposed {
		for _, name := range declaredIdents(item.Node) {
			old, isType := c.names[name.Name].(*types.TypeName)
			if named := trialType(name); named != nil && isType {
				// Named types are identical if they have one TypeName.
				reflect.ValueOf(named).Elem().Set(reflect.ValueOf(types.NewNamed(old, named.Underlying(), nil)).Elem())
			}
		}
	}
	return slices.DeleteFunc(supposed, func(item *Item) bool {
		return slices.ContainsFunc(declaredIdents(item.Node), func(name *ast.Ident) bool {
			named, old := trialType(name), c.names[name.Name]
			return named == nil || old == nil || !types.Identical(named.Underlying(), old.Type().Underlying())
		})
	})
}

// reload declares a package, which has been found valid, as the prompt would its declarations. It returns nil, and
// changes nothing, if that keeps no type or might not mean the same.
func (c *Checker) reload(p source.Package, checked *Unit) []*Unit {
	if p.GoVersion != "" && version.Compare(p.GoVersion, "go1.22") < 0 {
		return nil // its loop variables are shared
	}
	imports := map[string]*types.PkgName{}
	for _, file := range checked.Files {
		for _, spec := range file.Imports {
			name := checked.Info.PkgNameOf(spec)
			if other := imports[name.Name()]; name.Name() == "." || other != nil && name.Name() != "_" && other.Imported() != name.Imported() {
				return nil // the session has only one scope for all the files' imports
			}
			imports[name.Name()] = name
		}
	}
	for name, obj := range checked.Info.Uses {
		if obj.Parent() == types.Universe && c.names[name.Name] != nil {
			return nil // the session hides a built-in name that it uses
		}
	}
	var items []*Item
	for _, original := range checked.Items {
		if decl, ok := original.Node.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
			continue
		}
		item, err := c.item(original.Chunk)
		if err != nil {
			return nil
		}
		items = append(items, item)
	}
	for name := range maps.Values(imports) {
		c.bind(name)
	}
	if rest := c.withoutUnchangedTypes(items); 0 < len(rest) && len(rest) < len(items) {
		if units, err := c.declarations(rest); err == nil {
			return units
		}
	}
	c.Rollback(0)
	return nil
}
